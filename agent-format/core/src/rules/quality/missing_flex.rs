use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::record::Record;
use crate::model::{Item, Key};
use crate::rules::Context;

rule! {
    /// A day with no flex block.
    ///
    /// A choice lets the day bend to weather and energy. On a day that is all travel, allow the rule with a
    /// comment: `// oitin: allow missing-flex -- a travel day`.
    ///
    /// Bad:
    /// ```kdl
    /// day "2027-04-16" { txt "Walk the Ribeira"; }
    /// ```
    /// Good:
    /// ```kdl
    /// day "2027-04-16" { flex { txt "Walk the Ribeira"; txt "Tour a port cellar if it rains"; }; }
    /// ```
    RULE = "missing-flex", Quality, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for day in context.timeline.trip.days.iter().filter(|day| !day.is_unknown(Key::Item)) {
        if !day.items.iter().any(|item| matches!(item, Item::Flex(_))) {
            let name =
                if day.is_unknown(Key::Date) { "this day".to_owned() } else { format!("day {}", day.date) };
            let finding = Diagnostic::new(&RULE, day.span(), format!("{name} has no flex block"));
            findings.push(finding.help(context.in_its_notation(
                "add a `flex` block with two or three options to choose from",
                r#"add an item {"type": "flex", "opts": […]} with two or three options to choose from"#,
            )));
        }
    }
}

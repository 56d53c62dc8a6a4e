use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::model::record::visit_texts;
use crate::rules::Context;

rule! {
    /// `TODO`, `TBD`, `<name>` or `...` left as a value.
    ///
    /// Bad:
    /// ```kdl
    /// stop hotel "<hotel name>" "Sleep near the river" addr=TBD
    /// ```
    /// Good:
    /// ```kdl
    /// stop hotel "Pestana Vintage" "Sleep near the river" addr="Praça da Ribeira 1, Porto"
    /// ```
    RULE = "placeholder-text", Quality, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    visit_texts(context.timeline.trip, &mut |record, field, text| {
        if field.key != Key::Code && is_placeholder(text.trim()) {
            let finding = Diagnostic::new(
                &RULE,
                record.locate(field.key),
                format!("`{}` is a placeholder: {}", field.name, quoted(text)),
            );
            findings.push(finding.help(if field.required {
                "write the real value"
            } else {
                "write the real value, or leave the field out"
            }));
        }
    });
}

fn is_placeholder(text: &str) -> bool {
    let is_slot = |open: &str, close: &str| {
        let inside = text.strip_prefix(open).and_then(|text| text.strip_suffix(close));
        inside.is_some_and(|inside| !inside.contains(close) && inside.contains(char::is_alphabetic))
    };
    let is_alone = |word: &str| text.trim_end_matches(['.', '!']).eq_ignore_ascii_case(word);
    // In capitals only: "todo" is an everyday word in Spanish and Portuguese.
    let opens_with = |word: &str| text.strip_prefix(word).is_some_and(|rest| rest.starts_with([':', ' ']));
    (!text.is_empty() && text.chars().all(|c| matches!(c, '.' | '…' | '?')))
        || ["todo", "tbd", "tba", "tbc", "fixme", "xxx", "placeholder", "lorem ipsum"]
            .into_iter()
            .any(is_alone)
        || ["TODO", "TBD", "FIXME", "Lorem ipsum"].into_iter().any(opens_with)
        || is_slot("<", ">")
        || is_slot("[", "]")
        || is_slot("{{", "}}")
}

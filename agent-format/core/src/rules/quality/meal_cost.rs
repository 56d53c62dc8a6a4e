use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::record::Record;
use crate::model::{Category, Key};
use crate::rules::Context;

rule! {
    /// A meal whose price contradicts the class that its text names.
    ///
    /// The format's guide prices meals in US dollars: budget 15 to 25, mid-range 30 to 60, fine dining 80 and
    /// up. Only food stops priced in USD are checked, and only if their text names exactly one class.
    ///
    /// Bad:
    /// ```kdl
    /// stop dinner "Swan Oyster Depot" "Have a budget dinner" cat=food cost=95 cur=USD
    /// ```
    /// Good:
    /// ```kdl
    /// stop dinner "La Taqueria" "Have a budget dinner" cat=food cost=18 cur=USD
    /// ```
    RULE = "meal-cost", Quality, Advice
}

const CLASSES: [(&str, f64, f64, &str); 3] = [
    ("budget", 15.0, 25.0, "15 to 25"),
    ("mid-range", 30.0, 60.0, "30 to 60"),
    ("fine dining", 80.0, f64::INFINITY, "80 and up"),
];

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let trip = context.timeline.trip;
    for stop in trip.stops.iter().filter(|stop| stop.cat == Some(Category::Food)) {
        let Some(cost) =
            stop.cost.as_ref().filter(|cost| trip.money(cost.amt, cost.cur).currency.as_str() == "USD")
        else {
            continue;
        };
        let squeezed = |text: &str| text.to_lowercase().replace([' ', '-'], "");
        // "Budget 90 minutes" and "over budget" name no class.
        let text = format!("{} {} {}", stop.name, stop.goal, stop.note.as_deref().unwrap_or_default())
            .to_lowercase();
        let is_class = |(offset, _): (usize, &str)| {
            let before = text[..offset].trim_end();
            let after = text[offset + "budget".len()..].trim_start();
            !after.starts_with(|c: char| c.is_ascii_digit() || c == '$')
                && !["over", "your", "the"].iter().any(|word| before.ends_with(word))
        };
        let is_named = |class: &str| {
            if class == "budget" {
                text.match_indices(class).any(is_class)
            } else {
                squeezed(&text).contains(&squeezed(class))
            }
        };
        let named: Vec<_> = CLASSES.iter().filter(|(class, ..)| is_named(class)).collect();
        if let [(class, least, most, range)] = named[..]
            && !(*least..=*most).contains(&cost.amt.to_f64())
        {
            let message = format!("stop {} is called {class}, but costs {} USD", quoted(&stop.id), cost.amt);
            findings.push(
                Diagnostic::new(&RULE, cost.locate(Key::Amt), message)
                    .help(format!("a {class} meal is {range} USD; correct the cost or the wording")),
            );
        }
    }
}

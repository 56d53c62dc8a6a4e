mod facts;
mod listings;

use std::collections::HashSet;

pub use facts::{Restored, restore};

use crate::diagnostic::wording::listed;
use crate::diagnostic::{Diagnostic, Severity, Span, Stored, rule};
use crate::model::record::Record;
use crate::model::{Item, Itinerary};
use facts::{Edit, Topic};

rule! {
    /// With `--since`: an error that went away only because a fact was changed.
    ///
    /// The facts of the earlier version are put back, and the plan is checked again. [Requests](requests.md#honest-repairs)
    /// lists them. If a fact really was wrong, `// oitin: allow weakened -- REASON` makes this advice that shows the reason.
    /// The examples follow a version in which the museum closed on Fridays.
    ///
    /// Bad:
    /// ```kdl
    /// stop serralves "Serralves" "See the art" hours="Mo-Su 10:00-18:00"
    /// day "2027-04-16" { stop serralves; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop serralves "Serralves" "See the art" hours="Sa-Th 10:00-18:00"
    /// day "2027-04-17" { stop serralves; }
    /// ```
    RULE = "weakened", Policy, Error
}

pub const NAME: &str = "weakened";
const MOST_EDITS_NAMED: usize = 3;

/// Whether a finding keeps a plan from being what it claims to be.
pub fn counts(finding: &Stored) -> bool {
    finding.severity == Severity::Error
        || matches!(finding.shared.rule.name(), "misses-sunset" | "missing-rate")
}

fn finding(span: Span, edit: &str, error: &Diagnostic) -> Diagnostic {
    let message = format!("this passes only because {edit}; otherwise {}", error.message);
    Diagnostic::new(&RULE, span, message)
        .related(error.span, error.rule.name())
        .help("undo that, and change the plan; if the fact was wrong, add // oitin: allow weakened -- REASON")
}

/// For an error that a new `allow` comment silences.
pub fn by_comment(comment: Span, error: &Diagnostic) -> Diagnostic {
    finding(comment, &format!("`{}` is now allowed", error.rule.name()), error)
}

/// With the reason that answers it.
pub fn answered(finding: Diagnostic, reason: &str) -> Diagnostic {
    let message = crate::words::plain(&format!("{}; allowed: {reason}", finding.message));
    Diagnostic { message, help: None, ..finding }.severity(Severity::Advice)
}

impl Restored {
    /// For an error that the old facts bring back. `None` if it only says that an old fact was wrong.
    pub fn blame(&self, error: &Diagnostic) -> Option<Diagnostic> {
        let topic = match error.rule.name() {
            "over-budget" | "missing-rate" => Topic::Money,
            "request-mismatch" => Topic::Request,
            _ => Topic::World,
        };
        let (own, near) = neighbours(&self.trip, error.span);
        // A request holds limits for money too.
        let of_topic = || {
            self.edits
                .iter()
                .filter(|edit| edit.topic == topic || (topic, edit.topic) == (Topic::Money, Topic::Request))
        };
        let among = |spans: &HashSet<Span>| {
            of_topic().filter(|edit| spans.contains(&edit.owner)).collect::<Vec<&Edit>>()
        };
        let choices = [among(&own), among(&near), of_topic().collect(), self.edits.iter().collect()];
        let edits = choices.into_iter().find(|edits| !edits.is_empty())?;
        let is_about_a_fact = matches!(
            error.rule.name(),
            "wrong-zone" | "misplaced-stop" | "unknown-airport" | "no-land-route"
        );
        if is_about_a_fact && edits.iter().all(|edit| !edit.is_a_removal) {
            return None;
        }
        Some(finding(
            edits[0].span,
            &listed(edits.iter().take(MOST_EDITS_NAMED).map(|edit| &edit.said), "and"),
            error,
        ))
    }
}

/// The stop, route or day that a place in the text belongs to, and those that share a day with it. Each is given by its span.
fn neighbours(trip: &Itinerary, place: Span) -> (HashSet<Span>, HashSet<Span>) {
    let records = trip
        .stops
        .iter()
        .map(|it| it.span())
        .chain(trip.routes.iter().map(|it| it.span()))
        .chain(trip.days.iter().map(|it| it.span()));
    let own = records.filter(|head| head.start() <= place.start()).max_by_key(|head| head.start());
    let stops = trip.stops.iter().map(|it| ((false, &it.id), it.span()));
    let heads: std::collections::HashMap<_, _> =
        stops.chain(trip.routes.iter().map(|it| ((true, &it.id), it.span()))).collect();
    let mut near = HashSet::new();
    for day in &trip.days {
        let items = day.items.iter().flat_map(Item::flattened);
        let listed = items
            .filter_map(|item| heads.get(&(matches!(item, Item::Route(_)), &item.listing()?.id)).copied());
        let together: Vec<Span> = listed.chain([day.spans().head]).collect();
        near.extend(together.iter().filter(|_| own.is_some_and(|own| together.contains(&own))));
    }
    (own.into_iter().collect(), near)
}

use jiff::civil::Weekday;

use crate::diagnostic::wording::WEEKDAYS;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::model::record::Record;
use crate::rules::Context;

rule! {
    /// A day's note that opens with a weekday that is not its date's.
    ///
    /// It often means that the plan was made for another year, and that its opening hours are wrong too. The
    /// weekdays are read in English.
    ///
    /// Bad:
    /// ```kdl
    /// day "2027-04-16" note="Sunday: markets"
    /// ```
    /// Good:
    /// ```kdl
    /// day "2027-04-16" note="Friday: markets"
    /// ```
    RULE = "wrong-weekday", Schedule, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for day in context.timeline.trip.days.iter().filter(|day| !day.is_unknown(Key::Date)) {
        let named = day.note.as_deref().and_then(opening_weekday);
        if let Some((name, _)) = named.filter(|(_, weekday)| *weekday != day.date.weekday()) {
            let message = format!("the note says {name}, but {} is a {}", day.date, day.date.strftime("%A"));
            let finding = Diagnostic::new(&RULE, day.locate(Key::Note), message)
                .related(day.locate(Key::Date), day.date.strftime("a %A").to_string());
            findings
                .push(finding.help("correct the date or the note, and check what is open on that weekday"));
        }
    }
}

fn opening_weekday(note: &str) -> Option<(&'static str, Weekday)> {
    let note = note.trim_start();
    let (word, rest) = note.split_at(note.find(|c: char| !c.is_alphabetic()).unwrap_or(note.len()));
    // "Sun and sand" and "Saturday's leftovers" do not name the day.
    let is_abbreviation = word.len() >= 3
        && (rest.starts_with(':')
            || rest.trim_start_matches([' ', ',', '.']).starts_with(|c: char| c.is_ascii_digit()));
    let names_it =
        |name: &str| name.eq_ignore_ascii_case(word) || (is_abbreviation && name.starts_with(word));
    WEEKDAYS
        .into_iter()
        .zip(Weekday::Monday.cycle_forward())
        .find(|(name, _)| names_it(name) && !rest.starts_with(['\'', '’']))
}

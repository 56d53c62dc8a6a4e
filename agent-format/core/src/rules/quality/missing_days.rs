use crate::diagnostic::wording::counted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::model::record::Record;
use crate::place_names::words::is_among;
use crate::rules::Context;

rule! {
    /// A trip whose name or summary promises more days than it has.
    ///
    /// A model that runs out of room often stops early and closes the file. The words are read in English.
    ///
    /// Bad:
    /// ```kdl
    /// summary "A three-day trip to Porto."
    /// day "2027-04-16" { txt "Ribeira"; }
    /// ```
    /// Good:
    /// ```kdl
    /// summary "A one-day trip to Porto."
    /// day "2027-04-16" { txt "Ribeira"; }
    /// ```
    RULE = "missing-days", Quality, Warning
}

const NUMBERS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen";
/// With one of these words, the file may be only part of the trip.
const OF_A_PART: &str = "part first second last final remaining rest leg half excerpt extract";
/// Shortly after a number of days, one of these says that it is not the trip's length.
const OF_SOMETHING_ELSE: &str =
    "pass passes ticket tickets card visa permit ahead advance before after later earlier ago notice per";
const TRIPS: &str = "trip itinerary tour holiday vacation plan journey getaway break stay visit";

/// The length that a text gives the trip: as it is written, and as the fewest dates that would do.
fn promised(text: &str, is_a_title: bool) -> Option<(String, usize)> {
    let lower = text.to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).take(60).collect();
    if words.iter().any(|word| is_among(word, OF_A_PART)) {
        return None;
    }
    let length_at = |index: usize| {
        let word = words[index];
        let number = word.parse().ok().or_else(|| Some(NUMBERS.split(' ').position(|it| it == word)? + 1))?;
        let unit = words.get(index + 1)?.trim_end_matches('s');
        let dates = match unit {
            "day" | "night" => number,
            // A working week is a week too.
            "week" => usize::checked_mul(number, 7)?.saturating_sub(2),
            _ => return None,
        };
        let after = || words[index + 2..].iter().take(3);
        // "5 to 7 days", "day 2 of 7 days" and "2027 day trips" promise nothing.
        let before = index.checked_sub(1).map(|before| words[before]);
        let is_loose = number > 366
            || before.is_some_and(|it| is_among(it, "to or of in within every") || it.parse::<u32>().is_ok());
        let is_the_trip = is_a_title || index == 0 || after().any(|word| is_among(word, TRIPS));
        let counts_outings =
            words.get(index + 2).is_some_and(|next| is_among(next, "trips tours hikes walks"));
        let is_something_else =
            is_loose || counts_outings || after().any(|word| is_among(word, OF_SOMETHING_ELSE));
        (is_the_trip && !is_something_else).then(|| (counted(number, unit), dates))
    };
    (0..words.len()).find_map(length_at)
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let trip = context.timeline.trip;
    if trip.is_unknown(Key::Day) || trip.days.iter().any(|day| day.is_unknown(Key::Date)) {
        return;
    }
    let texts = [(Key::Name, Some(&trip.name)), (Key::Summary, trip.summary.as_ref())];
    let mut promises =
        texts.into_iter().filter_map(|(key, text)| Some((key, promised(text?, key == Key::Name)?)));
    let Some((key, (length, least))) = promises.next() else { return };
    // A night flight home reaches into a date that the trip need not list.
    let ends = context.timeline.entries().filter_map(|(_, entry)| Some(entry.end.as_ref()?.local().date()));
    let dates = || trip.days.iter().map(|day| day.date);
    let Some((first, last)) = dates().min().zip(dates().chain(ends).max()) else { return };
    let covered = trip.days.len().max((last - first).get_days().unsigned_abs() as usize + 1);
    if covered < least {
        let message = format!("the {key} says {length}, but the plan covers {}", counted(covered, "day"));
        findings.push(
            Diagnostic::new(&RULE, trip.locate(key), message)
                .help(format!("add the other days, or correct the {key}")),
        );
    }
}

//! The weekdays on which a stop's own note says that it is closed, in English.

use jiff::civil::Weekday;

use crate::diagnostic::wording::WEEKDAYS;

/// Words that may stand before "closed" without making it about something else, such as the café.
const OF_THE_PLACE: &[&str] =
    &["it", "its", "is", "s", "the", "note", "that", "museum", "always", "but", "and", "also"];
const IN_A_LIST: &[&str] =
    &["on", "at", "every", "all", "day", "and", "or", "both", "public", "bank", "holidays"];
/// Words that make an exception, or limit it to a season.
const LIMITS: &[&str] = &[
    "except",
    "unless",
    "winter",
    "summer",
    "season",
    "only",
    "during",
    "from",
    "until",
    "if",
    "some",
    "sometimes",
];

pub(crate) fn closed_weekdays(note: &str, name: &str) -> Vec<Weekday> {
    let mut found = Vec::new();
    let note = note
        .to_lowercase()
        .replace("shut", "closed")
        .replace("not open", "closed")
        .replace("daily except", ", closed");
    if !note.contains("closed") {
        return found;
    }
    let name = name.to_lowercase();
    for sentence in note.split(['.', ';', '!', '(', ')', '\n', '—']) {
        if words(sentence).any(|word| LIMITS.contains(&word)) {
            continue;
        }
        let clauses: Vec<&str> = sentence.split([',', ':']).collect();
        for (index, clause) in clauses.iter().enumerate() {
            let Some((before, after)) = clause.split_once("closed") else { continue };
            let is_of_the_place =
                words(before).all(|word| OF_THE_PLACE.contains(&word) || words(&name).any(|own| own == word));
            if is_of_the_place {
                // A list may go on after a comma, and stops at the first clause that is something else.
                let after = after.split(" so ").next().unwrap_or_default();
                found.extend(
                    [after].iter().chain(&clauses[index + 1..]).map_while(|part| weekdays(part)).flatten(),
                );
            } else if words(after).next().is_none() {
                found.extend(weekdays(before).unwrap_or_default());
            }
        }
    }
    found
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The days of a list such as "on Mondays and Tuesdays" or "Mon-Wed". `None` if it has any other word.
fn weekdays(list: &str) -> Option<Vec<Weekday>> {
    let list = list.replace(['-', '–'], " to ");
    let mut days: Vec<Weekday> = Vec::new();
    let mut is_range = false;
    for word in words(&list).filter(|word| !IN_A_LIST.contains(word)) {
        let stem = if word.len() > 4 { word.trim_end_matches('s') } else { word };
        let named = WEEKDAYS
            .iter()
            .zip(Weekday::Monday.cycle_forward())
            .find(|(name, _)| stem.len() > 2 && name.to_lowercase().starts_with(stem));
        match (named, days.last()) {
            (Some((_, day)), Some(first)) if is_range => {
                let between: Vec<Weekday> = first.cycle_forward().take_while(|other| *other != day).collect();
                days.extend(between.into_iter().chain([day]));
            }
            (Some((_, day)), _) => days.push(day),
            _ if stem == "weekend" => days.extend([Weekday::Saturday, Weekday::Sunday]),
            _ if word == "to" || word == "through" => {}
            _ => return None,
        }
        is_range = word == "to" || word == "through";
    }
    Some(days)
}

#[cfg(test)]
mod tests {
    fn days(note: &str) -> String {
        let mut days: Vec<i8> =
            super::closed_weekdays(note, "The Louvre").iter().map(|day| day.to_monday_one_offset()).collect();
        days.dedup();
        days.iter().map(i8::to_string).collect()
    }

    #[test]
    fn reads_the_usual_wordings() {
        for (note, expected) in [
            ("Closed on Tuesdays; book ahead.", "2"),
            ("The Louvre is closed Tue, so go on Wednesday", "2"),
            ("Book online (closed Mondays and public holidays)", "1"),
            ("Shut Sun, Mon and Tues.", "712"),
            ("Closed Mon-Wed", "123"),
            ("Open daily except Mondays", "1"),
            ("Not open at weekends", "67"),
            ("Mondays closed.", "1"),
        ] {
            assert_eq!(days(note), expected, "{note}");
        }
    }

    #[test]
    fn leaves_what_is_about_something_else_or_has_a_limit() {
        for note in [
            "The café is closed on Mondays.",
            "Closed on Monday mornings.",
            "Closed on Mondays in winter.",
            "Closed on the first Monday of the month.",
            "Never closed on Mondays.",
            "Closed on Mondays, except in August.",
            "Most other museums are closed on Mondays.",
            "The road is closed to cars on Sundays.",
            "The shuttle runs on Mondays.",
        ] {
            assert_eq!(days(note), "", "{note}");
        }
    }
}

//! Opening hours as people write them: `Tue–Sun 10:00 – 18:00`.

use super::Verdict;
use crate::diagnostic::wording::WEEKDAYS;
use crate::model::OpeningHours;

pub(super) fn judge(text: &str) -> Option<Verdict> {
    // What is in quotes is a comment, and must stay as it is.
    if text.contains('"') {
        return None;
    }
    let dashed = text.replace(['–', '—', '‑', '−'], "-").replace(" - ", "-");
    let words = dashed.split_inclusive(|c: char| !c.is_ascii_alphabetic());
    let standard: String = words.map(standard_word).collect();
    let standard = standard.trim_end_matches([';', ' ']);
    standard.parse::<OpeningHours>().is_ok().then(|| Verdict::text(standard))
}

/// `piece` is a word with the character that follows it.
fn standard_word(piece: &str) -> String {
    let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
    let lower = word.to_ascii_lowercase();
    let weekday = WEEKDAYS.iter().find(|day| word.len() > 2 && day.to_ascii_lowercase().starts_with(&lower));
    let standard = match weekday {
        Some(day) => &day[..2],
        None if lower == "daily" => "Mo-Su",
        None => word,
    };
    format!("{standard}{}", &piece[word.len()..])
}

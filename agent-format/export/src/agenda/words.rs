//! Notes, prices and sums, as every part of the agenda words them.

use oitin_core::diagnostic::wording::counted;
use oitin_core::model::{CostBasis, Itinerary, StatedTime};
use oitin_core::timeline::{Costs, Subject};
use oitin_core::words::{plain, spoken_time};

pub(super) fn plain_if_any(text: Option<&str>) -> Option<String> {
    text.map(plain).filter(|text| !text.is_empty())
}

/// `€160.00 + CHF 27.00 to CHF 59.00 (3 items unpriced)`.
pub fn total(costs: &Costs) -> String {
    let unpriced = if costs.unpriced > 0 {
        format!(" ({} unpriced)", counted(costs.unpriced, "item"))
    } else {
        String::new()
    };
    costs.totals.iter().map(ToString::to_string).collect::<Vec<_>>().join(" + ") + &unpriced
}

/// A note on one line, with a mark between its facts, and its timestamps in words.
pub(crate) fn prose(text: &str) -> String {
    let mut joined = String::new();
    for line in text.lines().map(plain).filter(|line| !line.is_empty()) {
        let runs_on =
            joined.ends_with(['.', ',', ';', ':', '!', '?', '。']) || line.starts_with(char::is_lowercase);
        joined += if joined.is_empty() {
            ""
        } else if runs_on {
            " "
        } else {
            " · "
        };
        joined += &line;
    }
    let in_words = |word: &str| {
        let time = word.get(10..11).filter(|mark| *mark == "T").and_then(|_| word.parse::<StatedTime>().ok());
        time.map_or_else(|| word.to_owned(), |time| spoken_time(&time))
    };
    if joined.contains('T') { joined.split(' ').map(in_words).collect::<Vec<_>>().join(" ") } else { joined }
}

/// `€120.00 a night`.
pub fn price(trip: &Itinerary, subject: Subject<'_>) -> Option<String> {
    let cost = subject.cost()?;
    let is_bed = subject.stop().is_some_and(|stop| stop.is_accommodation());
    let basis = match cost.per {
        Some(CostBasis::Trip) => " in all",
        Some(CostBasis::Night) => " a night",
        Some(CostBasis::Person) if is_bed => " a person a night",
        Some(CostBasis::Person) => " a person",
        None if is_bed => " a night",
        _ => "",
    };
    Some(format!("{}{basis}", trip.money(cost.amt, cost.cur)))
}

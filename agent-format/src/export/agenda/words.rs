//! Text, times, journeys and sums, as every part of the agenda words them.

use crate::diagnostic::wording::{counted, is_unprintable, printable};
use crate::model::{CostBasis, Itinerary, Mode, StatedTime, Stop, offset_text};
use crate::timeline::{Costs, Leg, Moment, Subject};

/// `text` on one line. Marks that only say which way text runs are kept, as Arabic and Hebrew need them.
pub(crate) fn plain(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in
        text.split([' ', '\n', '\r', '\t', '\u{85}', '\u{2028}', '\u{2029}']).filter(|word| !word.is_empty())
    {
        line.extend((!line.is_empty()).then_some(' '));
        for c in word.chars() {
            match c {
                '\u{fffe}' | '\u{ffff}' => line.push(char::REPLACEMENT_CHARACTER),
                c if is_unprintable(c) && !matches!(c, '\u{200e}' | '\u{200f}') => {
                    line.push_str(&printable(c.encode_utf8(&mut [0; 4])))
                }
                c => line.push(c),
            }
        }
    }
    line
}

pub(super) fn plain_if_any(text: Option<&str>) -> Option<String> {
    text.map(plain).filter(|text| !text.is_empty())
}

/// `€160.00 + CHF 27.00 to CHF 59.00 (3 items unpriced)`.
pub(crate) fn total(costs: &Costs) -> String {
    let unpriced = if costs.unpriced > 0 {
        format!(" ({} unpriced)", counted(costs.unpriced, "item"))
    } else {
        String::new()
    };
    costs.totals.iter().map(ToString::to_string).collect::<Vec<_>>().join(" + ") + &unpriced
}

/// `11 Apr 2027, 18:00 (UTC+02:00)`.
pub(crate) fn spoken_time(time: &StatedTime) -> String {
    let date = time.date().map(|date| date.strftime("%-d %b %Y, ").to_string()).unwrap_or_default();
    let offset = time.offset().map(|offset| format!(" (UTC{})", offset_text(offset))).unwrap_or_default();
    format!("{date}{}{offset}", time.time().strftime("%H:%M"))
}

/// `Walk to the castle`, or for a journey that is booked by its ends, `Flight UA512: SFO → ORD`.
pub(crate) fn journey(leg: Leg<'_>) -> String {
    let (name, names_both_ends) = match leg.route.mode {
        Mode::Fly => ("Flight", true),
        Mode::Train => ("Train", true),
        Mode::Bus => ("Bus", false),
        Mode::Ferry => ("Ferry", false),
        Mode::Drive => ("Drive", false),
        Mode::Walk => ("Walk", false),
        Mode::Bike => ("Cycle", false),
        Mode::Transit => ("Transit", false),
        Mode::Other => ("Travel", false),
    };
    let number = leg
        .route
        .bookings()
        .find_map(|booking| booking.number.as_ref())
        .map(|number| format!(" {number}"))
        .unwrap_or_default();
    let [from, to] = leg.end_names();
    let to = leg.to.map_or(to, Stop::place_name);
    plain(&if names_both_ends {
        format!("{name}{number}: {from} → {to}")
    } else {
        format!("{name}{number} to {to}")
    })
}

/// A stop's name, or a route in words.
pub(crate) fn name(subject: Subject<'_>) -> String {
    subject.leg().map(journey).or(subject.stop().map(|stop| plain(&stop.name))).unwrap_or_default()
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

/// `Tue 11 May, 15:20`.
pub(crate) fn spoken_moment(moment: &Moment) -> String {
    let about = if moment.is_stated() { "" } else { "about " };
    let clock = if moment.is_only_utc() { " UTC" } else { "" };
    format!("{}, {about}{}{clock}", moment.local().strftime("%a %-d %b"), moment.clock())
}

/// `€120.00 a night`.
pub(crate) fn price(trip: &Itinerary, subject: Subject<'_>) -> Option<String> {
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

//! Text, times, journeys and sums, as every part of the agenda words them.

use crate::diagnostic::wording::{counted, is_unprintable, printable};
use crate::model::{Mode, StatedTime, offset_text};
use crate::timeline::{Costs, Leg, Subject};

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

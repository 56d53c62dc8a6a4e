//! The plain names of things: text, times and journeys as a person reads them.

use crate::diagnostic::wording::{is_unprintable, printable};
use crate::model::{Connection, Mode, Ride, StatedTime, Stop, offset_text};
use crate::timeline::{Leg, Moment, Subject};

/// `text` on one line. Marks that only say which way text runs are kept, as Arabic and Hebrew need them.
pub fn plain(text: &str) -> String {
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

/// `11 Apr 2027, 18:00 (UTC+02:00)`.
pub fn spoken_time(time: &StatedTime) -> String {
    if let Some(date) = time.date().filter(|_| time.is_only_a_date()) {
        return date.strftime("%-d %b %Y").to_string();
    }
    let date = time.date().map(|date| date.strftime("%-d %b %Y, ").to_string()).unwrap_or_default();
    let offset = time.offset().map(|offset| format!(" (UTC{})", offset_text(offset))).unwrap_or_default();
    format!("{date}{}{offset}", time.time().strftime("%H:%M"))
}

/// `Walk to the castle`, or for a journey that is booked by its ends, `Flight UA512: SFO → ORD`.
pub fn journey(leg: Leg<'_>) -> String {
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
pub fn name(subject: Subject<'_>) -> String {
    subject.leg().map(journey).or(subject.stop().map(|stop| plain(&stop.name))).unwrap_or_default()
}

/// `Tue 11 May`.
pub fn spoken_date(date: jiff::civil::Date) -> String {
    date.strftime("%a %-d %b").to_string()
}

/// `Tue 11 May, 15:20`.
pub fn spoken_moment(moment: &Moment) -> String {
    let about = if moment.is_stated() { "" } else { "about " };
    let clock = if moment.is_only_utc() { " UTC" } else { "" };
    format!("{}, {about}{}{clock}", spoken_date(moment.local().date()), moment.clock())
}

/// A line for each vehicle, as in "Tram 4 from Lasipalatsi at 10:12 to Ooppera at 10:18", and one for the journey's note.
pub fn rides(journey: &Connection) -> Vec<String> {
    let line = |Ride { line, from, dep, to, arr, note, .. }: &Ride| {
        let [dep, arr] = [dep, arr].map(|time| time.time().strftime("%H:%M"));
        let note = note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
        plain(&format!("{line} from {from} at {dep} to {to} at {arr}{note}"))
    };
    // The plan's own time says when to go, unless that is an arrival or a long wait follows it.
    let wait =
        journey.dep.local().zip(journey.at.local()).map_or(0, |(dep, at)| dep.duration_since(at).as_mins());
    let start =
        (!(0..15).contains(&wait)).then(|| journey.dep.time().strftime("Set out by %H:%M").to_string());
    start
        .into_iter()
        .chain(journey.rides.iter().map(line))
        .chain(journey.note.as_deref().map(plain))
        .collect()
}

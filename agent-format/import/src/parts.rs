//! The stops, durations, bookings and notes that several imports make in the same way.

use super::Format;
use oitin_core::diagnostic::Span;
use oitin_core::model::record::Spans;
use oitin_core::model::{
    Booking, Category, Coord, Duration, Hours, Latitude, Longitude, Mode, Origin, StatedTime, Stop,
};
use oitin_core::read::spelling;
use oitin_core::syntax::parse_number;

/// A stop with the fields that every one has. `goal` names its kind, as an import knows no better reason to go.
pub(super) fn stop(name: impl Into<String>, goal: &str, cat: Option<Category>, span: Span) -> Stop {
    Stop { name: name.into(), goal: goal.to_owned(), cat, spans: Spans::at(span), ..Stop::default() }
}

/// An end of a journey, written `SFO`, `San Francisco (SFO)` or `Paris Nord`.
pub(super) fn terminal(name: &str, mode: Mode, span: Span) -> Stop {
    let (goal, cat) = match mode {
        Mode::Fly => ("Airport", Some(Category::Transport)),
        Mode::Train | Mode::Bus => ("Station", Some(Category::Transport)),
        Mode::Ferry => ("Port", Some(Category::Transport)),
        _ => ("Start or end of a journey", None),
    };
    let name = name.trim();
    let code = name.strip_suffix(')').and_then(|name| name.rsplit_once('(')).map_or(name, |(_, code)| code);
    let is_code = code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_uppercase());
    Stop { code: is_code.then(|| code.to_owned()), ..stop(name, goal, cat, span) }
}

/// Degrees north and east. 0, 0 is what some writers give for a place that they do not know.
pub(super) fn position(lat: &str, lng: &str, span: Span) -> Option<Coord> {
    let [lat, lng] = [parse_number(lat.trim())?, parse_number(lng.trim())?];
    if lat.is_zero() && lng.is_zero() {
        return None;
    }
    Some(Coord {
        lat: Latitude::new(lat)?,
        lng: Longitude::new(lng)?,
        spans: Spans::at(span),
        ..Coord::default()
    })
}

/// `BOS → LIS`, `BOS -> LIS`, `BOS-LIS` or `Boston to Lisbon`.
pub(super) fn split_route(text: &str) -> Option<[&str; 2]> {
    let mut splits =
        ["→", "->", "=>", " to ", " – ", " - ", "–"].iter().filter_map(|arrow| text.split_once(arrow));
    let codes = || text.split_once('-').filter(|(from, to)| from.len() == 3 && to.len() == 3);
    splits
        .next()
        .or_else(codes)
        .map(|(from, to)| [from.trim(), to.trim()])
        .filter(|ends| ends.iter().all(|end| !end.is_empty()))
}

/// `2h`, `35–45 min` or `~30 min (estimate)`. A bare number could be hours or minutes, so it is none.
pub(super) fn duration(text: &str, span: Span) -> Option<Duration> {
    let text = text
        .split('(')
        .next()?
        .trim_start_matches(['~', '≈'])
        .trim_start_matches("about ")
        .trim_start_matches("approx. ");
    let (min, max) = spelling::hours_range(text)
        .filter(|(min, max)| min <= max && text.contains(|c: char| c.is_alphabetic() || c == ':'))?;
    Some(Duration { min: Some(Hours::new(min)?), max: Some(Hours::new(max)?), spans: Spans::at(span) })
}

/// `09:00-11:00`, `9–11am` or `9am to 1pm`.
pub(super) fn time_range(text: &str) -> Option<[StatedTime; 2]> {
    let (from, to) = ["–", "—", "-", " to "].iter().find_map(|dash| text.split_once(dash))?;
    let end = spelling::clock_time(to)?;
    let half = ["am", "pm"].into_iter().find(|half| to.trim().to_lowercase().ends_with(half));
    // In "2:00-4:00pm", both are in the afternoon. In "11-1pm", they cannot be.
    let in_half = |half: &str| spelling::clock_time(&format!("{from}{half}")).filter(|start| *start <= end);
    let start = half
        .and_then(|half| in_half(half).or_else(|| in_half("am")))
        .or_else(|| spelling::clock_time(from))?;
    Some([start, end].map(StatedTime::clock))
}

/// Whether an event runs past a whole night, so that other things will happen before its end.
pub(super) fn lasts_for_days(start: &StatedTime, end: &StatedTime) -> bool {
    let local = |time: &StatedTime| Some(time.date()?.to_datetime(time.time()));
    local(end).zip(local(start)).is_some_and(|(end, start)| end.duration_since(start).as_hours() >= 24)
}

/// `None` for a booking that says nothing.
pub(super) fn booking(booking: Booking) -> Option<Booking> {
    (booking != Booking::default()).then_some(booking)
}

pub(super) fn origin(kind: Format, uid: Option<String>) -> Option<Origin> {
    Some(Origin { kind: kind.name().to_owned(), uid: uid?, ..Origin::default() })
}

/// Lines of text as one note.
pub(super) fn note(lines: impl IntoIterator<Item = String>) -> Option<String> {
    Some(lines.into_iter().collect::<Vec<_>>().join("\n")).filter(|note| !note.is_empty())
}

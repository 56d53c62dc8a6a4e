//! What TripIt says in an event's title and description: its kind, its trip, and its local clocks.

use std::collections::{HashMap, HashSet};

use jiff::civil::Time;
use jiff::tz::Offset;

use super::event::{Event, Role, When};
use super::{booking_text, wordings};
use crate::parts::{self, split_route};
use crate::patterns::pattern;
use oitin_core::model::{Booking, Category, Mode};
use oitin_core::read::spelling::clock_time;

/// The printed zones whose clock really is UTC's.
const ZERO_OFFSET_ZONES: &[&str] = &["", "GMT", "UTC", "WET", "Z", "AZOST", "+00"];

/// `10:50 PM PST`, and the `Thu, Mar 11` above it.
#[derive(Clone)]
struct Printed {
    time: Time,
    zone: String,
    day_of_month: Option<i8>,
}

/// The offsets that the feed shows its zone abbreviations to have, and the events whose times float.
#[derive(Default)]
pub(super) struct Clocks {
    /// `None` for an abbreviation that has stood for two offsets.
    offsets: HashMap<String, Option<Offset>>,
    floating: Vec<(usize, String)>,
}

#[derive(Default)]
struct Description {
    trip_id: Option<String>,
    /// The kind in brackets, and the rest of that line.
    marker: Option<(String, String)>,
    clocks: [Option<Printed>; 2],
    departs: Option<String>,
    arrives: Option<String>,
    /// The lines that say something of their own.
    rest: Vec<String>,
}

fn printed_day(line: &str) -> Option<i8> {
    let [weekday, month, day] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    if weekday.len() == 4 && weekday.ends_with(',') && month.len() == 3 { day.parse().ok() } else { None }
}

fn printed_clock(line: &str) -> Option<(Time, String)> {
    let (clock, zone) =
        line.rsplit_once(char::is_whitespace).filter(|_| clock_time(line).is_none()).unwrap_or((line, ""));
    Some((clock_time(clock).filter(|_| clock.contains(':'))?, zone.to_owned()))
}

pattern! {
    /// The date, and a journey's two clocks: `6/15/2027 … dep SEA 8:10pm PDT arr DEN 11:50pm MDT`.
    ONE_LINE = r"^\s*(?:[0-9]+/([0-9]+)/[0-9]+)?.*?\bdep .*?([0-9]{1,2}:[0-9]{2} ?(?:[ap]m)?)(?: ([A-Z]{3,5}))?(?:.*?\barr .*?([0-9]{1,2}:[0-9]{2} ?(?:[ap]m)?)(?: ([A-Z]{3,5}))?)?"
}
pattern!(ONE_LINE_AIRLINE = r"^[0-9/]+ ([^(;]+)\([A-Z0-9]{2}\) #");

/// Old feeds put the clocks on the marker's line.
fn read_one_line_layout(line: &str, description: &mut Description) {
    let Some(parts) = ONE_LINE.captures(line) else { return };
    let text = |group: usize| parts.get(group).map_or("", |it| it.as_str());
    let printed = |group: usize, day_of_month| {
        Some(Printed { time: clock_time(text(group))?, zone: text(group + 1).to_owned(), day_of_month })
    };
    description.clocks = [printed(2, text(1).parse().ok()), printed(4, None)];
}

fn describe(text: &str) -> Description {
    let text = text.replace('\u{a0}', " ");
    let mut description = Description::default();
    let mut day_of_month = None;
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    while let Some(line) = lines.next() {
        let marker = if description.marker.is_none() {
            line.strip_prefix('[').and_then(|line| line.split_once(']'))
        } else {
            None
        };
        let clock = printed_clock(line);
        let is_arrival =
            description.marker.is_some() && lines.peek().is_some_and(|next| next.starts_with("Arrive "));
        if let Some((_, link)) = line.split_once("trip/show") {
            description.trip_id = link
                .split(|c: char| !c.is_ascii_digit())
                .find(|digits| !digits.is_empty())
                .map(str::to_owned);
        } else if let Some((kind, rest)) = marker {
            read_one_line_layout(rest, &mut description);
            description.marker = Some((kind.trim().to_owned(), rest.trim().to_owned()));
        } else if let Some(day) = printed_day(line) {
            day_of_month = Some(day);
        } else if let Some((time, zone)) =
            clock.filter(|_| is_arrival || (description.marker.is_none() && description.clocks[0].is_none()))
        {
            description.clocks[usize::from(is_arrival)] = Some(Printed { time, zone, day_of_month });
        } else if let Some(place) = line.strip_prefix("Arrive ").filter(|_| description.arrives.is_none()) {
            description.arrives = Some(place.to_owned());
        } else if let Some(place) = line.strip_prefix("Depart ").filter(|_| description.departs.is_none()) {
            description.departs = Some(place.to_owned());
        } else if !line.starts_with("TripIt - organize") {
            let filled: Vec<&str> =
                line.split(',').filter(|part| !matches!(part.trim(), "Terminal" | "Gate")).collect();
            description.rest.extend(Some(filled.join(",").trim().to_owned()).filter(|line| !line.is_empty()));
        }
    }
    description
}

/// The offset at which a UTC time shows the printed clock. Near the date line two fit, and the printed date decides.
fn local(when: &When, printed: &Printed) -> Option<When> {
    let difference = printed.time.duration_since(when.local.time()).as_mins();
    let offsets = [-1440, 0, 1440]
        .into_iter()
        .map(|day| difference + day)
        .filter(|minutes| (-720..=840).contains(minutes) && minutes % 15 == 0);
    let candidates: Vec<When> = offsets
        .filter_map(|minutes| when.with_offset(Offset::from_seconds(minutes as i32 * 60).ok()?))
        .collect();
    match &candidates[..] {
        [only] => Some(only.clone()),
        _ => candidates.into_iter().find(|candidate| Some(candidate.local.day()) == printed.day_of_month),
    }
}

impl Clocks {
    /// `kind` is a cached record's `type`, and `index` the place that the event will have among the events.
    pub(super) fn interpret(&mut self, event: &mut Event, kind: Option<String>, index: usize) {
        let mut description = describe(&event.details.private_note.take().unwrap_or_default());
        event.trip_id = description.trip_id.take();
        let is_trip = kind.as_deref().map_or(
            event.start.is_date && !event.uid.as_ref().is_some_and(|uid| uid.contains("item-")),
            |kind| kind == "Trip",
        );
        if is_trip {
            event.role = Role::Trip;
            event.details.private_note = parts::note(description.rest);
            return;
        }
        self.set_clock(&mut event.start, description.clocks[0].as_ref());
        event.end.iter_mut().for_each(|end| self.set_clock(end, description.clocks[1].as_ref()));
        if let Some(printed) = description.clocks[0].take()
            && event.start.offset.is_none()
        {
            self.floating.push((index, printed.zone));
        }

        let (marked, headline) = description.marker.take().unwrap_or_default();
        let kind = kind.filter(|kind| kind != "Unknown").unwrap_or(marked);
        // Old feeds put everything on the marker's line.
        if !headline.is_empty()
            && headline.split(' ').filter(|word| !event.details.name.contains(word)).count() > 1
        {
            description.rest.insert(0, headline.clone());
        }
        match kind.as_str() {
            "Flight" | "Air" => journey(event, Mode::Fly, &mut description),
            "Rail" => journey(event, Mode::Train, &mut description),
            "Ferry" => journey(event, Mode::Ferry, &mut description),
            _ => wordings::recognise(event, &HashSet::new()),
        }
        if !matches!(event.role, Role::Journey(..)) {
            stay_in_place(event, &kind);
            let places = [("Depart", description.departs), ("Arrive", description.arrives)];
            description
                .rest
                .extend(places.into_iter().filter_map(|(verb, place)| Some(format!("{verb} {}", place?))));
        }
        let is_news = |line: &String| {
            Some(line) != event.details.addr.as_ref()
                && !line.starts_with("Check-In:")
                && !line.starts_with("Check-Out:")
        };
        let (boarding, rest): (Vec<_>, Vec<_>) =
            description.rest.into_iter().filter(is_news).partition(|line| {
                (line.contains("Terminal ") || line.contains("Gate ")) && !ONE_LINE.is_match(line)
            });
        event.details.note = parts::note(boarding);
        event.details.private_note = parts::note(rest);
        booking_text::read(event);
    }

    fn set_clock(&mut self, when: &mut When, printed: Option<&Printed>) {
        let Some(printed) = printed else { return };
        if let Some(local) = when.is_bare_utc.then(|| local(when, printed)).flatten() {
            // The cache stamps a floating time as UTC, which the printed zone gives away.
            let is_false_utc =
                local.offset == Some(Offset::UTC) && !ZERO_OFFSET_ZONES.contains(&printed.zone.as_str());
            *when = When { offset: local.offset.filter(|_| !is_false_utc), is_printed: true, ..local };
        }
        if let Some(offset) = when.offset
            && !when.is_bare_utc
            && !printed.zone.is_empty()
        {
            self.offsets
                .entry(printed.zone.clone())
                .and_modify(|known| *known = known.filter(|known| *known == offset))
                .or_insert(Some(offset));
        }
    }

    /// A floating `8:30 AM EST` is at the offset that the same feed shows EST to have.
    pub(super) fn place_floating_times(self, events: &mut [Event]) {
        for (index, zone) in &self.floating {
            let (Some(offset), event) = (self.offsets.get(zone).copied().flatten(), &mut events[*index])
            else {
                continue;
            };
            let is_in_place = !matches!(event.role, Role::Journey(..));
            event.start.offset = Some(offset);
            event
                .end
                .iter_mut()
                .filter(|end| is_in_place && end.offset.is_none())
                .for_each(|end| end.offset = Some(offset));
        }
    }
}

/// An event that goes nowhere ends on the clock on which it starts.
fn stay_in_place(event: &mut Event, kind: &str) {
    let start = &event.start;
    event.end = event.end.take().and_then(|end| match start.offset {
        Some(_) if start.is_bare_utc => Some(end),
        Some(offset) => end.with_offset(offset).map(|end| When { is_printed: start.is_printed, ..end }),
        None => Some(When { offset: None, is_bare_utc: false, ..end }),
    });
    // For these TripIt makes up an hour, which is no duration.
    event.end.take_if(|_| matches!(kind, "Lodging" | "Car Rental" | "Directions"));
    event.details.cat = match kind {
        "Car Rental" | "Flight" | "Rail" | "Ferry" | "Transportation" | "Ground Transportation" => {
            Some(Category::Transport)
        }
        "Restaurant" => Some(Category::Food),
        "Activity" => Some(Category::Activity),
        _ => None,
    };
    if !kind.is_empty() {
        event.details.goal = kind.to_owned();
    }
}

/// `UA512 SFO to ORD`, or `Eurostar - Amsterdam Centraal to Paris Nord`.
fn journey(event: &mut Event, mode: Mode, description: &mut Description) {
    let details = &mut event.details;
    let title = details.name.clone();
    let split = if mode == Mode::Fly { title.split_once(' ') } else { title.split_once(" - ") };
    let (carrier, route) = split
        .filter(|(_, route)| route.contains(" to "))
        .map_or((None, title.as_str()), |(carrier, route)| (Some(carrier.to_owned()), route));
    let Some([from, to]) = route
        .split_once(" to ")
        .map(|(from, to)| [from.trim(), to.trim()])
        .or_else(|| split_route(route))
        .filter(|ends| !ends.contains(&""))
    else {
        return;
    };
    let booking = if mode == Mode::Fly {
        // A flight's GEO is where it lands, although its LOCATION is where it leaves.
        event.destination = details.coord.take();
        description.departs = details.addr.take_if(|location| location.contains(from));
        let airline = description.rest.first().and_then(|line| line.split(',').next()?.rsplit_once(' '));
        let airline =
            airline.filter(|(_, digits)| carrier.as_ref().is_some_and(|number| number.ends_with(digits)));
        let in_one_line = || Some(ONE_LINE_AIRLINE.captures(description.rest.first()?)?[1].trim().to_owned());
        Booking {
            provider: in_one_line().or(airline.map(|(name, _)| name.to_owned())),
            number: carrier,
            ..Booking::default()
        }
    } else {
        Booking { provider: carrier, ..Booking::default() }
    };
    details.booking = parts::booking(booking);
    let (from, from_address) = name_and_address(from, description.departs.take());
    let (to, to_address) = name_and_address(to, description.arrives.take());
    details.addr = from_address.or(details.addr.take());
    event.destination_addr = to_address;
    event.role = Role::Journey(mode, [from, to]);
}

/// `full` is a longer name, as in `Boston (BOS)`, or an address with the name before it and after it.
fn name_and_address(short: &str, full: Option<String>) -> (String, Option<String>) {
    match full.filter(|full| full.contains(short)) {
        Some(full)
            if !full.ends_with(')')
                && full.replace(short, "").contains(|c: char| c == ',' || c.is_ascii_digit()) =>
        {
            let address = full.strip_suffix(short).unwrap_or(&full);
            let address = address.strip_prefix(short).unwrap_or(address).trim_matches([' ', ',']);
            (short.to_owned(), Some(address.to_owned()).filter(|address| !address.is_empty()))
        }
        full => (full.unwrap_or_else(|| short.to_owned()), None),
    }
}

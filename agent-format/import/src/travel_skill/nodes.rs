//! One node, as a stop or a route.

use std::collections::HashMap;

use jiff::civil::Date;

use super::fields::{self, locate, time, zone};
use crate::Format;
use crate::builder::Builder;
use crate::parts::{self, note, origin, terminal};
use crate::patterns::pattern;
use crate::sift::append;
use crate::source::At;
use oitin_core::diagnostic::Span;
use oitin_core::model::{Category, CostBasis, Id, Mode, Route, StatedTime, Status, Stop, Visibility};

const VISIBILITIES: &[(&str, Visibility)] = &[
    ("team_share", Visibility::Shared),
    ("admin_only", Visibility::Admin),
    ("internal", Visibility::Private),
    ("private", Visibility::Private),
];

/// The fields that anyone who may see the node may read. Any key that is not known goes into the private note.
const OPEN_FACTS: &[&str] = &[
    "departure_terminal",
    "arrival_terminal",
    "baggage_allowance",
    "coach",
    "fare_class",
    "agenda",
    "materials",
    "opening_hours",
    "party_size",
    "under_name",
    "dress_code",
    "entry_requirements",
    "owner",
    "suggestions",
];

pattern!(NUMBER_AND_ENDS = r"^([A-Z0-9]{2,3} ?[0-9]{1,5}) [^0-9→:;,.()]+ → [^0-9→:;,.()]+$");

pub(super) struct Node {
    pub(super) uid: Option<String>,
    pub(super) span: Span,
    pub(super) start: Option<StatedTime>,
    pub(super) visibility: Visibility,
    pub(super) status: Option<Status>,
    pub(super) built: Built,
    /// What its location is called, and its address.
    place: (Option<String>, Option<String>),
    /// A journey's two ends, until they are given their stops.
    loose_ends: Option<[Stop; 2]>,
}

pub(super) enum Built {
    Stop(Id),
    /// With the dates of check-in and check-out.
    Stay(Id, (Date, Date)),
    /// Not yet added, as it gets its id when it is listed.
    Route(Box<Route>),
}

impl Node {
    pub(super) fn is_called_off(&self) -> bool {
        self.status.is_some_and(Status::is_called_off)
    }

    /// Its stop, if that is at this end of a journey, and would not hide the journey from anyone.
    fn stop_at(&self, end: &Stop) -> Option<Id> {
        let Built::Stop(id) = &self.built else { return None };
        let (name, address) = &self.place;
        let is_here = name.as_ref()?.to_lowercase() == end.name.to_lowercase()
            && (end.addr.is_none() || end.addr == *address)
            && end.code.is_none();
        let is_as_open = self.visibility <= end.visibility.unwrap_or_default();
        (is_here && is_as_open && !self.is_called_off()).then(|| id.clone())
    }

    /// The stops at which it starts and ends.
    pub(super) fn ends(&self) -> [&Id; 2] {
        match &self.built {
            Built::Stop(id) | Built::Stay(id, _) => [id, id],
            Built::Route(route) => [&route.from, &route.to],
        }
    }
}

pub(super) fn read_day(
    day: At<'_>,
    date: Date,
    scans: &HashMap<String, String>,
    builder: &mut Builder,
) -> Vec<Node> {
    let nodes: Vec<At<'_>> = day.get("nodes").list().collect();
    let mut starts: Vec<_> =
        nodes.iter().filter_map(|node| Some(fields::times(*node, date)[0].as_ref()?.time())).collect();
    starts.sort_unstable();
    let holds_another = |from: &StatedTime, to: &StatedTime| {
        starts
            .partition_point(|start| *start < to.time())
            .saturating_sub(starts.partition_point(|start| *start < from.time()))
            > 1
    };
    let mut nodes: Vec<Node> =
        nodes.into_iter().filter_map(|node| read(node, date, &holds_another, scans, builder)).collect();
    for index in 0..nodes.len() {
        let Some([from, to]) = nodes[index].loose_ends.take() else { continue };
        let neighbours = [index.checked_sub(1), Some(index + 1)].map(|index| nodes.get(index?));
        let [from, to] = [(from, neighbours[0]), (to, neighbours[1])].map(|(end, node)| {
            node.and_then(|node| node.stop_at(&end)).unwrap_or_else(|| builder.place(end))
        });
        if let Built::Route(route) = &mut nodes[index].built {
            route.from = from;
            route.to = to;
        }
    }
    nodes
}

fn category(kind: &str, subtype: &str) -> Category {
    match (kind, subtype) {
        ("travel" | "transfer", _) => Category::Transport,
        ("stay", _) => Category::Accommodation,
        ("restaurant", "drinks" | "coffee") => Category::Drink,
        ("restaurant", _) => Category::Food,
        ("poi", "shopping") => Category::Shopping,
        ("poi", "activity") | ("event", _) => Category::Activity,
        ("poi", _) => Category::Attraction,
        ("free_time", _) => Category::Rest,
        _ => Category::Other,
    }
}

/// `Meeting: site visit`.
fn goal(kind: &str, subtype: &str) -> String {
    let kind = if kind == "poi" { "sight" } else { kind };
    let mut goal =
        if subtype.is_empty() { kind.to_owned() } else { format!("{kind}: {subtype}") }.replace('_', " ");
    goal.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    goal.trim().to_owned()
}

fn read(
    at: At<'_>,
    date: Date,
    holds_another: &dyn Fn(&StatedTime, &StatedTime) -> bool,
    scans: &HashMap<String, String>,
    builder: &mut Builder,
) -> Option<Node> {
    let kind = at
        .get("type")
        .text()
        .filter(|kind| kind.contains(char::is_alphabetic))
        .unwrap_or_else(|| "other".to_owned())
        .to_lowercase();
    let subtype = at.get("subtype").text().unwrap_or_default().to_lowercase();
    let uid = at.get("id").text();
    let title = at.get("title").text();
    let visibility = at.get("visibility").choice(VISIBILITIES).unwrap_or(Visibility::Private);
    let [start, end] = fields::times(at, date);

    // Every node is read as a stop first, as a route has the same bookings fields.
    let mut stop = parts::stop("", &goal(&kind, &subtype), Some(category(&kind, &subtype)), at.span);
    let contact_details;
    (stop.with, contact_details) = fields::met(at.get("meeting_with"));
    stop.who = ["participants", "guests", "attending_from_travel_party"]
        .iter()
        .flat_map(|key| at.get(key).texts())
        .collect();
    stop.booking = fields::booking(at, date);
    stop.cost = fields::cost(at.get("cost"));
    let is_booked = stop.booking.as_ref().is_some_and(|booking| booking.reference.is_some());
    stop.status = at.get("status").value().or(is_booked.then_some(Status::Confirmed));
    stop.visibility = Some(visibility).filter(|visibility| *visibility != Visibility::Shared);
    stop.origin = origin(Format::TravelSkill, uid.clone());
    let is_journey = matches!(kind.as_str(), "travel" | "transfer");
    stop.due = if is_journey { None } else { fields::deadline(at.get("due_at"), date) };
    let due_in_words = if stop.due.is_none() { at.facts(&["due_at"]) } else { Vec::new() };
    let mut lines: Vec<String> = ["notes", "body"]
        .iter()
        .filter_map(|key| at.get(key).prose())
        .chain(at.facts(OPEN_FACTS))
        .chain(due_in_words)
        .collect();
    let private = |at: At<'_>| {
        let said = at.get("private_notes").prose();
        let sources = Some(at.get("source_refs"))
            .filter(|it| it.is(oitin_core::syntax::NodeKind::Array))
            .into_iter()
            .flat_map(At::list);
        let doubts = sources.filter_map(|source| scans.get(&source.peek()?).cloned());
        note(said.into_iter().chain(doubts).chain(contact_details).chain(at.leftovers_except("source_refs")))
    };

    let status = stop.status;
    let span = at.span;
    let loose_ends = is_journey
        .then(|| journey_ends(at, &subtype, title.as_deref(), &stop, [&start, &end], &mut lines))
        .flatten();
    let mut location = (None, None);
    let built = if loose_ends.is_some() {
        let Stop { url, cost, status, visibility, booking, who, with, origin, spans, .. } = stop;
        let mut route = Route {
            dep: start.clone(),
            arr: end,
            url,
            cost,
            status,
            visibility,
            booking,
            who,
            with,
            origin,
            spans,
            ..Route::default()
        };
        lines.extend(fields::way(
            at.get("route"),
            at.get("mode").text().or(Some(subtype).filter(|name| !name.is_empty())),
            &mut route,
        ));
        // A title such as "ZZ12 OSL → EWR" says only what the route does, once that has the number.
        let number = title.as_deref().and_then(|title| Some(NUMBER_AND_ENDS.captures(title)?[1].to_owned()));
        let says_no_more = number.is_some_and(|number| {
            *route.booking.get_or_insert_default().number.get_or_insert(number.clone()) == number
        });
        route.note = note(title.filter(|_| !says_no_more).into_iter().chain(lines));
        append(&mut route.private_note, private(at));
        Built::Route(Box::new(route))
    } else {
        let place = locate(at.any(&["location", "location_start"]), &mut stop);
        let property = if kind == "stay" { at.get("property_name").text().or(place.clone()) } else { None };
        stop.name = property
            .or(title.clone())
            .or(place.clone())
            .or_else(|| at.require("title", "this node").text())?;
        location = (place.clone().or(Some(stop.name.clone())), stop.addr.clone());
        stop.venue = place.filter(|place| *place != stop.name);
        stop.addr = address(&stop, at.get("address"));
        stop.tz = zone(at, "timezone_start", start.as_ref());
        lines.splice(..0, title.filter(|title| !title.contains(&stop.name)));
        let nights = (kind == "stay").then(|| stay(at, date, [start.clone(), end.clone()], &mut stop));
        if nights.is_none() {
            lines.extend(set_times(
                &mut stop,
                start.clone(),
                end,
                matches!(kind.as_str(), "free_time" | "note" | "admin"),
                holds_another,
            ));
        }
        stop.note = note(lines);
        stop.private_note = private(at);
        let id = builder.add_stop(stop);
        if nights.is_some() && !status.is_some_and(Status::is_called_off) {
            builder.share(&id);
        }
        nights.map_or(Built::Stop(id.clone()), |nights| Built::Stay(id, nights))
    };
    Some(Node { uid, span, start, visibility, status, built, place: location, loose_ends })
}

fn address(stop: &Stop, own: At<'_>) -> Option<String> {
    let street = stop.addr.clone().or(own.peek());
    if street == own.peek() {
        own.skip();
    }
    street
}

/// Times that other nodes fall within would make those seem impossible, so they are returned as text instead:
/// those of free time with something planned in it, and the end of anything that lasts for days.
fn set_times(
    stop: &mut Stop,
    start: Option<StatedTime>,
    end: Option<StatedTime>,
    is_loose: bool,
    holds_another: &dyn Fn(&StatedTime, &StatedTime) -> bool,
) -> Option<String> {
    match (start, end) {
        (Some(start), Some(end)) if is_loose && holds_another(&start, &end) => {
            return Some(format!("From {start} until {end}"));
        }
        (Some(start), Some(end)) if parts::lasts_for_days(&start, &end) => {
            stop.arr = Some(start);
            return Some(format!("Until {end}"));
        }
        times => (stop.arr, stop.dep) = times,
    }
    None
}

/// Gives a stay its times and price, and returns the dates of check-in and check-out.
fn stay(at: At<'_>, date: Date, [start, end]: [Option<StatedTime>; 2], stop: &mut Stop) -> (Date, Date) {
    let date_of = |time: &Option<StatedTime>, key: &str| {
        time.as_ref().and_then(StatedTime::date).or_else(|| at.get(key).value_if_clear())
    };
    let check_in = date_of(&start, "starts_at").unwrap_or(date);
    let nights = at
        .get("nights")
        .value_if_clear::<oitin_core::model::Pick>()
        .map_or(1, |nights| nights.get().min(1000));
    let check_out = date_of(&end, "ends_at")
        .unwrap_or_else(|| check_in.saturating_add(jiff::Span::new().days(nights as i64)));
    let by_clock_in = time(at.get("check_in"), check_in);
    let by_clock_out = time(at.get("check_out"), check_out);
    stop.arr = start.or(by_clock_in);
    stop.dep = end.or(by_clock_out);
    stop.cost.iter_mut().for_each(|cost| cost.per = Some(CostBasis::Trip));
    // Someone who arrives in the small hours sleeps there the night before.
    (if date < check_in && (check_in - date).get_days() == 1 { date } else { check_in }, check_out)
}

/// The two ends of a journey, if it has two. A hire car is kept, and not travelled in one go.
fn journey_ends(
    at: At<'_>,
    subtype: &str,
    title: Option<&str>,
    node: &Stop,
    times: [&Option<StatedTime>; 2],
    lines: &mut Vec<String>,
) -> Option<[Stop; 2]> {
    let keys = [
        ["location_start", "departure_airport", "departure_station", "timezone_start"],
        ["location_end", "arrival_airport", "arrival_station", "timezone_end"],
    ];
    let from_title = title.filter(|title| title.contains('→')).and_then(parts::split_route);
    if subtype == "car_rental"
        || (from_title.is_none() && !keys.iter().all(|keys| at.any(&keys[..3]).exists()))
    {
        return None;
    }
    let mode = fields::mode(Some(subtype)).unwrap_or(Mode::Other);
    Some([0, 1].map(|side| {
        let [location, airport, station, own_zone] = keys[side];
        let mut details = Stop::default();
        let named = locate(at.get(location), &mut details);
        let other = at.any(&[airport, station]).text();
        let name = named
            .or(other.clone())
            .or(details.code.clone())
            .or(details.addr.clone())
            .or(from_title.map(|ends| ends[side].to_owned()));
        let mut end = terminal(name.as_deref().unwrap_or("Unnamed place"), mode, at.get(location).span);
        end.code = details.code.or(end.code).or_else(|| terminal(other.as_deref()?, mode, at.span).code);
        let terminal = at
            .get(location)
            .is(oitin_core::syntax::NodeKind::Object)
            .then(|| at.get(location).get("terminal").text())
            .flatten();
        lines.extend(
            terminal.map(|terminal| format!("{} terminal: {terminal}", ["Departure", "Arrival"][side])),
        );
        Stop {
            addr: details.addr,
            coord: details.coord,
            place_id: details.place_id,
            tz: zone(at, own_zone, times[side].as_ref()),
            visibility: node.visibility,
            ..end
        }
    }))
}

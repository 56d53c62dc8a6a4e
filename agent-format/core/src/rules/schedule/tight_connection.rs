use jiff::SignedDuration;

use crate::diagnostic::wording::{quoted, shortened};
use crate::diagnostic::{Diagnostic, Findings, Span, rule};
use crate::model::{Booking, Key, Mode, Stop};
use crate::rules::Context;
use crate::timeline::catalogue::Catalogue;
use crate::timeline::distance::time_at;
use crate::timeline::durations::spoken;
use crate::timeline::intent::Words;
use crate::timeline::{Entry, Leg, Moment, Subject};
use crate::world::Airport;

rule! {
    /// Too little time to change planes, to change airports, or to be at the airport before a flight.
    ///
    /// The limits are those below which hardly any airport works. Helicopters, seaplanes, scenic flights and hops of
    /// under 90 km are not checked, nor a stop at which the same aircraft flies on.
    ///
    /// | To | Minutes |
    /// |---|---|
    /// | Be at the airport before take-off | 40 |
    /// | Change planes | 35, or 25 on one booking |
    /// | Enter a country and fly on inside it | 75, or 60 on one booking |
    /// | Enter the Schengen area and fly on inside it | 45, or 25 on one booking |
    /// | Change airports | 40 to get out, 20 more after a border, the way there, and 40 before take-off |
    ///
    /// Bad:
    /// ```kdl
    /// stop opo "Porto" "Fly"; stop lis "Lisbon" "Change"; stop fnc "Madeira" "Land"
    /// route first opo lis fly dep="08:00" arr="09:00"; route second lis fnc fly dep="09:10" arr="10:55"
    /// ```
    /// Good:
    /// ```kdl
    /// stop opo "Porto" "Fly"; stop lis "Lisbon" "Change"; stop fnc "Madeira" "Land"
    /// route first opo lis fly dep="08:00" arr="09:00"; route second lis fnc fly dep="10:30" arr="12:15"
    /// ```
    RULE = "tight-connection", Schedule, Warning
}

/// Check-in and bag drop close about now.
pub(crate) const BEFORE_TAKE_OFF: SignedDuration = SignedDuration::from_mins(40);
const TO_GET_OUT: SignedDuration = SignedDuration::from_mins(40);
const AT_THE_BORDER: SignedDuration = SignedDuration::from_mins(20);
const SHORTEST_TRANSFER: SignedDuration = SignedDuration::from_mins(20);
/// In a straight line, across or around a city.
const TRANSFER_SPEED: f64 = 45.0;
/// Shorter flights join islands, from airstrips where one walks up to the plane.
const SHORTEST_AIRLINE_FLIGHT_KM: f64 = 90.0;
const SAME_AIRCRAFT: &[&str] = &[
    "same aircraft",
    "same plane",
    "stay on board",
    "remain on board",
    "stay aboard",
    "technical stop",
    "refuel*",
];
/// The terminals of one airport lie within this distance.
const ONE_AIRPORT_KM: f64 = 6.0;
/// How many items before a flight are looked at. It keeps the work linear.
const MOST_ITEMS: usize = 32;

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    if !timeline.trip.routes.iter().any(|route| route.mode == Mode::Fly) {
        return;
    }
    for group in &timeline.groups {
        let way: Vec<&Entry<'_>> = timeline.way_of(*group).map(|(_, entry)| entry).collect();
        for (index, entry) in way.iter().enumerate() {
            let Some(leg) = entry.subject.leg().filter(|leg| is_airline_flight(&timeline.catalogue, *leg))
            else {
                continue;
            };
            let Some(take_off) = entry.start.as_ref().filter(|start| start.is_stated()) else { continue };
            let flight =
                Flight { catalogue: &timeline.catalogue, leg, take_off, span: entry.locate(Key::Dep) };
            let before = &way[index.saturating_sub(MOST_ITEMS)..index];
            match flight.after_landing(before) {
                Some(Connection::Made) => {}
                Some(Connection::Tight(finding)) => findings.push(*finding),
                None => findings.extend(flight.after_the_way_there(before)),
            }
        }
    }
}

pub(crate) fn is_airline_flight(catalogue: &Catalogue<'_>, leg: Leg<'_>) -> bool {
    let small =
        ["heli*", "seaplane*", "floatplane*", "balloon*", "scenic", "charter*", "private jet", "airstrip*"];
    let is_a_hop = || catalogue.km(leg).is_some_and(|km| km < SHORTEST_AIRLINE_FLIGHT_KM);
    leg.route.mode == Mode::Fly
        && leg.route.from != leg.route.to
        && !is_a_hop()
        && !Words::of_route(leg).has_any(&small)
}

enum Connection {
    /// Without leaving the airport.
    Made,
    Tight(Box<Diagnostic>),
}

struct Flight<'t, 'a> {
    catalogue: &'t Catalogue<'a>,
    leg: Leg<'a>,
    take_off: &'t Moment,
    span: Span,
}

impl<'a> Flight<'_, 'a> {
    /// `None` unless this is a connection that settles the matter.
    fn after_landing(&self, before: &[&Entry<'a>]) -> Option<Connection> {
        let index = before
            .iter()
            .rposition(|entry| entry.subject.leg().is_some_and(|leg| leg.route.mode == Mode::Fly))?;
        let inbound = before[index].subject.leg()?;
        let landing = before[index].end.as_ref()?;
        let gap = self.take_off.since(landing).filter(|gap| !gap.is_negative())?;
        let (from, to) = inbound.to.zip(self.leg.from)?;
        let rides: Vec<&Entry<'a>> = before[index + 1..]
            .iter()
            .copied()
            .filter(|entry| entry.subject.leg().is_some_and(|leg| leg.route.mode != Mode::Walk))
            .collect();
        let km = self.catalogue.position(from).zip(self.catalogue.position(to)).map(|(a, b)| a.km_to(b));
        let are_two = match (from.code.as_ref().zip(to.code.as_ref()), km) {
            _ if from.id == to.id => false,
            (Some((a, b)), _) => !a.eq_ignore_ascii_case(b),
            (None, Some(km)) => km > ONE_AIRPORT_KM,
            (None, None) => {
                !rides.is_empty()
                    && ![from, to].iter().all(|stop| Words::of([stop.name.as_str()]).has_any(&["terminal"]))
            }
        };
        let (needed, task) = if are_two {
            let by_routes =
                rides.iter().filter_map(|ride| ride.stated_length.or(self.catalogue.shortest(ride.subject)));
            let by_distance =
                km.map(|km| time_at(km, TRANSFER_SPEED)).unwrap_or_default().max(SHORTEST_TRANSFER);
            let transfer = by_routes.reduce(SignedDuration::saturating_add).unwrap_or(by_distance);
            let to_get_out = if self.crosses_border(inbound) == Some(true) {
                TO_GET_OUT + AT_THE_BORDER
            } else {
                TO_GET_OUT
            };
            let task = format!(
                "to change airports: {} to get out, {} to {} and 40 min before take-off",
                spoken(to_get_out),
                spoken(transfer),
                shortened(&to.name)
            );
            (to_get_out + transfer + BEFORE_TAKE_OFF, task)
        } else {
            let (needed, task) = self.time_to_change(inbound);
            (needed, format!("to {task}, which takes {} at the very least", spoken(needed)))
        };
        if gap >= needed {
            let stays_inside = !are_two && (from.id != to.id || rides.is_empty());
            return stays_inside.then_some(Connection::Made);
        }
        let date = self.take_off.local().date();
        let message = format!(
            "route {} lands {} and {} leaves {}: {} {task}",
            quoted(&inbound.route.id),
            landing.clock_on(date),
            quoted(&self.leg.route.id),
            self.take_off.clock(),
            spoken(gap)
        );
        let earliest = self.take_off.plus(needed - gap).clock_on(date);
        let finding =
            Diagnostic::new(&RULE, self.span, message).related(before[index].locate(Key::Arr), "lands here");
        Some(Connection::Tight(Box::new(
            finding.help(format!("take a flight at {earliest} or later; a large airport needs an hour more")),
        )))
    }

    /// `None` unless both of its airports are known.
    fn crosses_border(&self, leg: Leg<'a>) -> Option<bool> {
        Some(self.catalogue.airport(leg.to?)?.checks_passports_from(self.catalogue.airport(leg.from?)?))
    }

    /// The least time between two flights at one airport, and what it is needed for.
    fn time_to_change(&self, inbound: Leg<'a>) -> (SignedDuration, &'static str) {
        let shares = |field: fn(&Booking) -> &Option<String>| {
            let [first, second] = [inbound, self.leg].map(|leg| {
                let value = leg.route.bookings().find_map(|booking| field(booking).as_ref());
                value.map(|value| value.replace(' ', "").to_uppercase())
            });
            first.is_some() && first == second
        };
        let says_same_aircraft =
            [inbound, self.leg].iter().any(|leg| Words::of_route(*leg).has_any(SAME_AIRCRAFT));
        if shares(|booking| &booking.number) || says_same_aircraft {
            return (SignedDuration::ZERO, "fly on");
        }
        let is_one_booking = shares(|booking| &booking.reference);
        let enters =
            self.crosses_border(inbound) == Some(true) && self.crosses_border(self.leg) == Some(false);
        let is_in_schengen =
            self.leg.from.and_then(|hub| self.catalogue.airport(hub)).is_some_and(Airport::is_in_schengen);
        let minutes = match (enters, is_one_booking) {
            (true, true) if !is_in_schengen => 60,
            (true, false) if !is_in_schengen => 75,
            (true, false) => 45,
            (false, false) => 35,
            // Vienna sells connections this short.
            (_, true) => 25,
        };
        let task = if enters { "pass the border and change planes" } else { "change planes" };
        (SignedDuration::from_mins(minutes), task)
    }

    fn after_the_way_there(&self, before: &[&Entry<'a>]) -> Option<Diagnostic> {
        let airport = self.leg.from?;
        let (entry, there) = self.arrival(before, airport)?;
        let lead =
            self.take_off.since(there).filter(|lead| !lead.is_negative() && *lead < BEFORE_TAKE_OFF)?;
        let date = self.take_off.local().date();
        let message = format!(
            "you reach {} at {}{}, {} before route {} leaves at {}, and check-in closes 40 min before or earlier",
            shortened(&airport.name),
            there.clock_on(date),
            if there.is_stated() { "" } else { " at the earliest" },
            spoken(lead),
            quoted(&self.leg.route.id),
            self.take_off.clock()
        );
        let usual = self.take_off.plus(SignedDuration::from_hours(-2)).clock_on(date);
        let finding = Diagnostic::new(&RULE, self.span, message).related(entry.span(), "after this");
        Some(finding.help(format!("set out earlier; most airlines ask you to be there by {usual}")))
    }

    /// The earliest that the traveller is at the airport, with the item that says so.
    fn arrival<'e>(&self, before: &[&'e Entry<'a>], airport: &Stop) -> Option<(&'e Entry<'a>, &'e Moment)> {
        let is_inside = |stop: &Stop| {
            let inside =
                ["airport", "terminal", "lounge", "gate", "check in", "security", "airside", "duty free"];
            stop.id == airport.id || Words::of([stop.name.as_str()]).has_any(&inside)
        };
        let mut first_inside = None;
        let mut last_outside = None;
        for entry in before.iter().copied().rev() {
            match entry.subject {
                Subject::Route(leg) if leg.from.is_some_and(is_inside) && leg.route.mode == Mode::Walk => {}
                Subject::Route(leg) => {
                    if last_outside.is_none() || leg.to.is_some_and(is_inside) {
                        last_outside = Some(entry);
                    }
                    break;
                }
                Subject::Stop(stop) if is_inside(stop) => {
                    first_inside = Some(entry);
                    last_outside = None;
                }
                Subject::Stop(stop) if stop.is_accommodation() && entry.end.is_none() => break,
                Subject::Stop(_) => last_outside = last_outside.or(Some(entry)),
                _ => {}
            }
        }
        let inside = first_inside.and_then(|entry| Some((entry, entry.start.as_ref()?)));
        inside.or_else(|| last_outside.and_then(|entry| Some((entry, entry.end.as_ref()?))))
    }
}

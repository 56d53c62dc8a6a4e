use jiff::SignedDuration;

use crate::diagnostic::wording::{quoted, shortened};
use crate::diagnostic::{Diagnostic, Findings, Span, rule};
use crate::model::{Key, Mode, Stop};
use crate::rules::Context;
use crate::rules::words::Words;
use crate::timeline::catalogue::Catalogue;
use crate::timeline::distance::time_at;
use crate::timeline::durations::spoken;
use crate::timeline::{Entry, Leg, Moment, Subject};

rule! {
    /// Too little time to change planes, to change airports, or to be at the airport before a flight.
    ///
    /// The limits are those below which hardly any airport works: 35 minutes to change planes, or 25 on one
    /// booking, and 40 minutes at the airport before take-off. Changing airports adds 30 minutes to get out, and
    /// the journey between. Helicopters, seaplanes and scenic flights are not checked.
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

const TO_CHANGE: SignedDuration = SignedDuration::from_mins(35);
/// Vienna sells connections this short.
const TO_CHANGE_ON_ONE_BOOKING: SignedDuration = SignedDuration::from_mins(25);
/// Check-in and bag drop close about now.
const BEFORE_TAKE_OFF: SignedDuration = SignedDuration::from_mins(40);
const TO_GET_OUT: SignedDuration = SignedDuration::from_mins(30);
const SHORTEST_TRANSFER: SignedDuration = SignedDuration::from_mins(20);
/// In a straight line, on an empty road.
const TRANSFER_SPEED: f64 = 70.0;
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
            let Some(leg) = entry.subject.leg().filter(|leg| is_airline_flight(*leg)) else { continue };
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

fn is_airline_flight(leg: Leg<'_>) -> bool {
    let route = leg.route;
    let [from, to] = leg.end_names();
    let words = || Words::of([route.id.as_str(), from, to, route.note.as_deref().unwrap_or_default()]);
    let small =
        ["heli*", "seaplane*", "floatplane*", "balloon*", "scenic", "charter*", "private jet", "airstrip*"];
    route.mode == Mode::Fly && route.from != route.to && !words().has_any(&small)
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
            let task = format!(
                "to change airports: 30 min to get out, {} to {} and 40 min before take-off",
                spoken(transfer),
                shortened(&to.name)
            );
            (TO_GET_OUT + transfer + BEFORE_TAKE_OFF, task)
        } else {
            let needed = self.time_to_change(inbound);
            (needed, format!("to change planes, which takes {} at the very least", spoken(needed)))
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

    fn time_to_change(&self, inbound: Leg<'a>) -> SignedDuration {
        let Some((first, second)) = inbound.route.booking.as_ref().zip(self.leg.route.booking.as_ref())
        else {
            return TO_CHANGE;
        };
        if first.number.is_some() && first.number == second.number {
            SignedDuration::ZERO
        } else if first.reference.is_some() && first.reference == second.reference {
            TO_CHANGE_ON_ONE_BOOKING
        } else {
            TO_CHANGE
        }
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

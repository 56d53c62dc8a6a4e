use std::collections::{HashMap, HashSet};
use std::ops::Range;

use jiff::civil::Date;

use crate::diagnostic::wording::{counted, quoted, shortened};
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::{Id, Mode, Status, Stop};
use crate::rules::Context;
use crate::timeline::clock::day_after;
use crate::timeline::nights::booked_nights;
use crate::timeline::party::Party;
use crate::timeline::{Entry, Leg, Subject, TimedDay, Timeline};

rule! {
    /// Two beds for one traveller and night, or one journey booked or listed twice.
    ///
    /// Tentative beds and the options of a flex block are choices, and are not counted. A journey is booked
    /// twice if nothing brings the traveller back in between, and the two share a `ref` or leave within a day.
    ///
    /// Bad:
    /// ```kdl
    /// stop bolsa "Hotel da Bolsa" "Sleep" cat=accommodation arr="2027-04-16T15:00" dep="2027-04-17T11:00"
    /// stop yeatman "The Yeatman" "Sleep" cat=accommodation arr="2027-04-16T15:00" dep="2027-04-17T12:00"
    /// ```
    /// Good:
    /// ```kdl
    /// stop bolsa "Hotel da Bolsa" "Sleep" cat=accommodation arr="2027-04-16T15:00" dep="2027-04-17T11:00"
    /// stop yeatman "The Yeatman" "Sleep" cat=accommodation arr="2027-04-16T15:00" dep="2027-04-17T12:00" status=cancelled
    /// ```
    RULE = "double-booked", Schedule, Warning
}

/// How many beds that overlap one another are compared. It keeps the work linear.
const MOST_AT_ONCE: usize = 64;

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    let mut beds = beds(timeline);
    beds.sort_by_key(|bed| bed.nights.start);
    for (index, bed) in beds.iter().enumerate() {
        let mut earlier = beds[..index].iter().rev().take(MOST_AT_ONCE);
        findings.extend(earlier.find_map(|other| shares_a_night(timeline, other, bed)));
    }
    for group in &timeline.groups {
        journeys(timeline, *group, findings);
    }
}

struct Bed<'a> {
    stop: &'a Stop,
    nights: Range<Date>,
}

/// The nights for which each bed is held.
fn beds<'a>(timeline: &Timeline<'a>) -> Vec<Bed<'a>> {
    let is_held = |stop: &Stop| {
        stop.is_accommodation()
            && matches!(stop.status, None | Some(Status::Confirmed | Status::Done))
            && !timeline.catalogue.is_only_an_option(stop)
    };
    let date = |index: usize| timeline.trip.days[index].date;
    let slept = timeline.stays.iter().filter(|stay| !stay.days.is_empty());
    let slept_at: HashSet<&Id> = slept.clone().map(|stay| &stay.stop.id).collect();
    let mut beds: Vec<Bed<'a>> = slept
        .filter(|stay| is_held(stay.stop) && booked_nights(stay.stop).is_none())
        .map(|stay| Bed {
            stop: stay.stop,
            nights: date(stay.days.start)..day_after(date(stay.days.end - 1)),
        })
        .collect();
    for stop in timeline.trip.stops.iter().filter(|stop| is_held(stop)) {
        let listings = timeline.catalogue.listings(stop);
        let is_confirmed = stop.status.is_some();
        let nights = match (booked_nights(stop), listings.first().zip(listings.last())) {
            (Some(nights), listed) if is_confirmed || listed.is_some() => nights,
            // A trip may begin by checking out.
            (None, Some((first, last)))
                if is_confirmed && !slept_at.contains(&stop.id) && *last != (0, 0) =>
            {
                date(first.0)..date(last.0).max(day_after(date(first.0)))
            }
            _ => continue,
        };
        beds.push(Bed { stop, nights });
    }
    beds
}

fn shares_a_night<'a>(timeline: &Timeline<'a>, first: &Bed<'a>, second: &Bed<'a>) -> Option<Diagnostic> {
    let catalogue = &timeline.catalogue;
    let count =
        usize::try_from((first.nights.end.min(second.nights.end) - second.nights.start).get_days()).ok()?;
    let party = catalogue.party(Subject::Stop(first.stop)).among(catalogue.party(Subject::Stop(second.stop)));
    let are_rooms = party.size() > 1
        && (first.stop.name == second.stop.name
            || (first.stop.addr.is_some() && first.stop.addr == second.stop.addr));
    if count == 0 || party == Party::NOBODY || are_rooms || first.stop.id == second.stop.id {
        return None;
    }
    let message = format!(
        "{} and {} are both held{} for {} from {}",
        shortened(&first.stop.name),
        shortened(&second.stop.name),
        catalogue.travellers.for_whom(party),
        counted(count, "night"),
        second.nights.start
    );
    let finding =
        Diagnostic::new(&RULE, second.stop.span(), message).related(first.stop.span(), "the other bed");
    Some(
        finding.help("cancel one and mark it `cancelled`, or correct its dates, or say `who` sleeps in each"),
    )
}

fn journeys<'a>(timeline: &Timeline<'a>, group: Party, findings: &mut Findings) {
    // By the stop that each left, until something brings the traveller back there.
    let mut gone: HashMap<&str, (&TimedDay<'a>, &Entry<'a>)> = HashMap::new();
    let place = |stop: &'a Stop| stop.code.as_deref().unwrap_or(stop.id.as_str());
    for (day, entry) in timeline.way_of(group) {
        for back in entry.with_options().filter_map(|it| it.subject.leg()?.to) {
            gone.remove(place(back));
        }
        let is_ticketed =
            |leg: &Leg<'_>| matches!(leg.route.mode, Mode::Fly | Mode::Train | Mode::Bus | Mode::Ferry);
        let Some(leg) = entry.subject.leg().filter(is_ticketed) else { continue };
        let Some((from, to)) = leg.from.zip(leg.to).filter(|(from, to)| place(from) != place(to)) else {
            continue;
        };
        let Some((earlier_day, earlier)) = gone.insert(place(from), (day, entry)) else { continue };
        let Some(first) = earlier.subject.leg().filter(|first| first.to.map(place) == Some(place(to))) else {
            continue;
        };
        if first.route.id == leg.route.id {
            findings.extend(listed_twice(earlier_day, earlier, day, entry));
        } else if is_rebooking(earlier_day, first, day, leg) {
            let message = format!(
                "routes {} and {} are both booked from {} to {}, and nothing goes back in between",
                quoted(&first.route.id),
                quoted(&leg.route.id),
                shortened(&from.name),
                shortened(&to.name)
            );
            let finding =
                Diagnostic::new(&RULE, entry.span(), message).related(earlier.span(), "the other journey");
            findings
                .push(finding.help("mark the one that was replaced `cancelled`, or say `who` takes each"));
        }
    }
}

fn is_rebooking(
    first_day: &TimedDay<'_>,
    first: Leg<'_>,
    second_day: &TimedDay<'_>,
    second: Leg<'_>,
) -> bool {
    let [first, second] = [first, second].map(Subject::Route);
    let reference = |subject: Subject<'_>| subject.booking().and_then(|booking| booking.reference.clone());

    let is_one_booking = reference(first).is_some() && reference(first) == reference(second);
    first.is_booked()
        && second.is_booked()
        && (is_one_booking || second_day.day.date <= day_after(first_day.day.date))
}

/// A night journey that is listed again on the day that it arrives, where its times would make it a second one.
fn listed_twice(
    first_day: &TimedDay<'_>,
    first: &Entry<'_>,
    day: &TimedDay<'_>,
    second: &Entry<'_>,
) -> Option<Diagnostic> {
    let date = day.day.date;
    let arrival = first.end.as_ref().filter(|end| end.local().date() == date && first_day.day.date < date)?;
    let again = second.start.as_ref().filter(|start| start.is_stated())?;
    let message = format!(
        "{} arrives at {} on {date}, and listing it again makes it leave once more at {}",
        second.subject.describe(),
        arrival.clock(),
        again.clock()
    );
    let finding =
        Diagnostic::new(&RULE, second.span(), message).related(first.span(), "the journey that arrives");
    Some(finding.help("list a night journey only on the day that it leaves, and start this day with the stop that it reaches"))
}

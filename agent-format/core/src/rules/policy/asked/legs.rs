//! The legs and the nights of a trip-intent file.

use std::collections::HashSet;

use jiff::civil::Date;

use super::super::request_mismatch::RULE;
use super::super::{RequestedLeg, RequestedStay};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::listed;
use crate::model::Stop;
use crate::rules::Context;
use crate::timeline::{Leg, Night, Timeline};

/// IATA codes that stand for a city, with the airports that serve it.
const CITIES: &[(&str, &[&str])] = &[
    ("BJS", &["PEK", "PKX"]),
    ("BUE", &["EZE", "AEP"]),
    ("CHI", &["ORD", "MDW"]),
    ("LON", &["LHR", "LGW", "STN", "LTN", "LCY", "SEN"]),
    ("MIL", &["MXP", "LIN", "BGY"]),
    ("MOW", &["SVO", "DME", "VKO"]),
    ("NYC", &["JFK", "LGA", "EWR"]),
    ("OSA", &["KIX", "ITM"]),
    ("PAR", &["CDG", "ORY"]),
    ("RIO", &["GIG", "SDU"]),
    ("ROM", &["FCO", "CIA"]),
    ("SAO", &["GRU", "CGH", "VCP"]),
    ("SEL", &["ICN", "GMP"]),
    ("STO", &["ARN", "BMA"]),
    ("TYO", &["HND", "NRT"]),
    ("WAS", &["IAD", "DCA", "BWI"]),
    ("YTO", &["YYZ", "YTZ"]),
];

/// A journey with changes has no more legs than this.
const MOST_LEGS: usize = 8;

pub(super) fn check(context: &Context<'_>, findings: &mut Vec<Diagnostic>) {
    let (Some(request), timeline) = (context.request, context.timeline) else { return };
    let entries = timeline.entries().filter(|(_, entry)| !entry.subject.is_called_off());
    let legs: Vec<(Date, Leg<'_>)> = entries
        .filter_map(|(day, entry)| {
            Some((
                entry.start.as_ref().map_or(day.day.date, |start| start.local().date()),
                entry.subject.leg()?,
            ))
        })
        .collect();
    findings.extend(request.legs.iter().filter_map(|wanted| missing_leg(timeline, &legs, wanted)));
    let nights: HashSet<Date> = timeline
        .days
        .iter()
        .filter(|day| !matches!(day.night, Night::Unknown))
        .map(|day| day.day.date)
        .collect();
    findings.extend(request.stays.iter().filter_map(|wanted| missing_nights(timeline, &nights, wanted)));
}

/// True also where the two cannot be compared.
fn may_be(stop: Option<&Stop>, code: Option<&str>) -> bool {
    let (Some(stop), Some(code)) = (stop, code) else { return true };
    let is_code = |word: &&str| word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let in_name = stop.name.split(|c: char| !c.is_alphanumeric()).filter(is_code);
    let mut codes = stop.code.as_deref().into_iter().chain(in_name).peekable();
    let serves = |city: &str, airport: &str| {
        CITIES.iter().any(|(name, airports)| *name == city && airports.contains(&airport))
    };
    codes.peek().is_none()
        || codes.any(|own| own.eq_ignore_ascii_case(code) || serves(code, own) || serves(own, code))
}

fn missing_leg(
    timeline: &Timeline<'_>,
    legs: &[(Date, Leg<'_>)],
    wanted: &RequestedLeg,
) -> Option<Diagnostic> {
    let from = wanted.from.as_deref();
    let to = wanted.to.as_deref();
    let leads_there = |index: usize| {
        let (date, first) = legs[index];
        let onward =
            legs[index..].iter().take(MOST_LEGS).take_while(|(later, _)| (*later - date).get_days() <= 1);
        first.route.mode == wanted.mode
            && may_be(first.from, from)
            && onward.filter(|(_, leg)| leg.route.mode == wanted.mode).any(|(_, leg)| may_be(leg.to, to))
    };
    let candidates: Vec<_> =
        (0..legs.len()).filter(|index| leads_there(*index)).map(|index| legs[index]).collect();
    if candidates.iter().any(|(date, _)| *date == wanted.date) {
        return None;
    }
    let message = format!(
        "the request has a `{}` leg from {} to {} on {}, which the itinerary lacks",
        wanted.mode,
        from.unwrap_or("anywhere"),
        to.unwrap_or("anywhere"),
        wanted.date
    );
    Some(match candidates.iter().min_by_key(|(date, _)| (*date - wanted.date).get_days().abs()) {
        Some((date, leg)) => Diagnostic::new(&RULE, leg.route.span(), message)
            .label(format!("this one is on {date}"))
            .help(format!("move it to {}", wanted.date)),
        None => Diagnostic::new(&RULE, timeline.trip.span(), message)
            .help("add that route, and list it on that day"),
    })
}

fn missing_nights(
    timeline: &Timeline<'_>,
    nights: &HashSet<Date>,
    wanted: &RequestedStay,
) -> Option<Diagnostic> {
    let dates = wanted.check_in.series(jiff::Span::new().days(1)).take_while(|date| *date < wanted.check_out);
    let missing: Vec<Date> = dates.filter(|date| !nights.contains(date)).collect();
    let dates = match missing[..] {
        [] => return None,
        [first, _, _, .., last] => format!("{} nights between {first} and {last}", missing.len()),
        _ => listed(&missing, "and"),
    };
    let place = wanted.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
    let message = format!(
        "the request has a stay{place} from {} to {}, but the itinerary has no bed for {dates}",
        wanted.check_in, wanted.check_out
    );
    let day = timeline.trip.days.iter().find(|day| day.date == missing[0]);
    Some(
        Diagnostic::new(&RULE, day.map_or(timeline.trip.span(), |day| day.span()), message)
            .help("end each of those days at a stop whose `cat` is accommodation"),
    )
}

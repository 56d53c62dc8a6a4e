//! Holding a plan to its request. What the plan says too little about is a gap, and never a breach.

mod area;
pub(crate) mod daily;
mod legs;
mod matching;
mod offers;
pub(crate) mod places;

pub(crate) use offers::ruled_out;

use std::collections::HashSet;

use super::request_mismatch::RULE;
use crate::diagnostic::wording::{counted, listed, quoted};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::record::Record;
use crate::model::{Key, Mode, Stop, TripRequest};
use crate::rules::Context;
use crate::rules::schedule::reaches;
use crate::timeline::intent::is_a_taxi;
use crate::timeline::{Entry, Timeline};

#[derive(Default)]
pub(super) struct Review {
    pub(super) breaches: Vec<Diagnostic>,
    pub(super) gaps: Vec<String>,
}

/// All that may happen, the options of flex blocks too.
fn possible<'t, 'a>(timeline: &'t Timeline<'a>) -> impl Iterator<Item = &'t Entry<'a>> {
    timeline.entries().map(|(_, entry)| entry).filter(|entry| !entry.subject.is_called_off())
}

/// The stops of these entries, each once.
fn stops<'t, 'a: 't>(entries: impl Iterator<Item = &'t Entry<'a>>) -> Vec<&'a Stop> {
    let mut seen = HashSet::new();
    entries
        .flat_map(|entry| [entry.first_place(), entry.last_place()])
        .flatten()
        .filter(|stop| seen.insert(&stop.id))
        .collect()
}

/// A date within the trip that has no day, and that no journey or trek fills.
fn first_missing_date(timeline: &Timeline<'_>) -> Option<jiff::civil::Date> {
    let mut days: Vec<_> = timeline.days.iter().collect();
    days.sort_by_key(|day| day.day.date);
    days.windows(2)
        .find_map(|pair| reaches(timeline, pair[0]).tomorrow().ok().filter(|it| *it < pair[1].day.date))
}

impl Review {
    pub(super) fn of(context: &Context<'_>) -> Self {
        let mut review = Self::default();
        legs::check(context, &mut review.breaches);
        if let Some(request) = context.asked() {
            let timeline = context.timeline;
            review.dates(timeline, request);
            review.party(timeline, request);
            review.places(timeline, request);
            review.modes(timeline, request);
            review.offers(timeline, request);
            request.daily.iter().for_each(|daily| review.daily(timeline, daily));
        }
        review
    }

    fn breach(&mut self, span: Span, asked: String, planned: String, help: &str) {
        self.breaches
            .push(Diagnostic::new(&RULE, span, format!("the request {asked}, but {planned}")).help(help));
    }

    fn dates(&mut self, timeline: &Timeline<'_>, request: &TripRequest) {
        let dates = || timeline.trip.days.iter().map(|day| day.date);
        let Some((first, last)) = dates().min().zip(dates().max()) else { return };
        // A night journey home may count as a further day, or not.
        let arrivals = possible(timeline).filter_map(|entry| Some(entry.end.as_ref()?.local().date()));
        let home = arrivals.fold(last, Ord::max);
        if let Some(start) = request.start.filter(|start| *start != first) {
            self.breach(
                request.locate(Key::Start),
                format!("starts on {start}"),
                format!("the plan starts on {first}"),
                "move the days",
            );
        }
        if let Some(end) = request.end.filter(|end| !(last..=home).contains(end)) {
            self.breach(
                request.locate(Key::End),
                format!("ends on {end}"),
                format!("the plan ends on {last}"),
                "add, drop or move days",
            );
        }
        let [length, longest] = [last, home].map(|end| (end - first).get_days().unsigned_abs() as usize + 1);
        let fits = |days: &usize| (length..=longest.max(timeline.trip.days.len())).contains(days);
        if let Some(days) =
            request.days.and_then(|days| usize::try_from(days).ok()).filter(|days| !fits(days))
        {
            self.breach(
                request.locate(Key::Days),
                format!("is for {}", counted(days, "day")),
                format!("the plan has {length}"),
                "add or drop days",
            );
        } else if let Some((days, date)) = request.days.zip(first_missing_date(timeline)) {
            let asked = format!("is for {days} days");
            self.breach(
                request.locate(Key::Days),
                asked,
                format!("the plan has no day {date}"),
                "add that day",
            );
        }
    }

    fn party(&mut self, timeline: &Timeline<'_>, request: &TripRequest) {
        let named = timeline.trip.people.len();
        let asked = request.travellers.and_then(|count| usize::try_from(count).ok());
        if let Some(asked) = asked.filter(|asked| named > 0 && *asked != named) {
            let span = request.locate(Key::Travellers);
            self.breach(
                span,
                format!("is for {}", counted(asked, "traveller")),
                format!("the plan names {named}"),
                "give one `person` for each",
            );
        }
    }

    fn modes(&mut self, timeline: &Timeline<'_>, request: &TripRequest) {
        let legs = possible(timeline).filter_map(|entry| entry.subject.leg());
        let routes = legs.map(|leg| leg.route).filter(|route| !is_a_taxi(route));
        for route in routes.filter(|route| request.without.iter().any(|mode| mode == route.mode.as_str())) {
            let planned = format!("route {} has that mode", quoted(&route.id));
            self.breach(
                route.locate(Key::Mode),
                format!("rules out `{}`", route.mode),
                planned,
                if route.mode == Mode::Drive {
                    "go another way; if someone else drives, say \"taxi\" in its note"
                } else {
                    "go another way, or somewhere else"
                },
            );
        }
    }

    fn unknown_places(&mut self, names: Vec<&String>) {
        let names = (!names.is_empty()).then(|| listed(names.into_iter().map(quoted), "and"));
        self.gaps.extend(names.map(|names| format!("{names} of the request (add `addr` or `coord`)")));
    }
}

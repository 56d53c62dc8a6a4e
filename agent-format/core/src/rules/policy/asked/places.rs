//! Where a trip starts and ends, what it must visit, and what it must not.

use super::area::Area;
use super::matching::{Described, Is, Wanted};
use super::offers::Several;
use super::{Review, possible, stops};
use crate::diagnostic::wording::quoted;
use crate::model::record::Record;
use crate::model::{Category, Key, Mode, Stop, TripRequest};
use crate::timeline::{Entry, Subject, Timeline};

/// Each name is compared with every stop, and nobody asks for more.
const MOST_NAMES: usize = 100;

/// No drive home from the edge of a town takes this long.
const FAR_FROM_HOME: jiff::SignedDuration = jiff::SignedDuration::from_hours(3);

/// What happens whatever is chosen.
pub(super) fn certain<'t, 'a>(timeline: &'t Timeline<'a>) -> impl Iterator<Item = &'t Entry<'a>> {
    timeline.days.iter().flat_map(|day| day.happening()).flat_map(|entry| {
        let options = entry.options.iter().filter(|option| !option.subject.is_called_off());
        let takes_all =
            matches!(entry.subject, Subject::Flex(flex) if flex.pick.get() >= options.clone().count());
        std::iter::once(entry).chain(options.filter(move |_| takes_all))
    })
}

/// Those of a `must` or an `avoid` that name a place.
fn names(list: &[String]) -> impl Iterator<Item = &String> {
    list.iter().take(MOST_NAMES).filter(|name| !name.trim().is_empty() && Several::asked_by(name).is_none())
}

/// The stops that a request may mean by `must`. A town needs no one of its stops, unless it has only one.
pub(crate) fn musts<'a>(timeline: &Timeline<'a>) -> Vec<&'a Stop> {
    musts_among(timeline, &[])
}

/// The same, if these ideas were in the plan too.
pub(crate) fn musts_among<'a>(timeline: &Timeline<'a>, ideas: &[&'a Stop]) -> Vec<&'a Stop> {
    let Some(request) = timeline.trip.request.as_ref().filter(|it| !it.must.is_empty()) else {
        return Vec::new();
    };
    let describe = |stop| Described::new(stop, &timeline.catalogue);
    let all: Vec<Described<'a>> =
        stops(possible(timeline)).into_iter().chain(ideas.iter().copied()).map(describe).collect();
    let meant = |name: &String| {
        let wanted = Wanted::new(name);
        let there: Vec<&Stop> =
            all.iter().filter(|stop| wanted.has(stop) >= Is::Likely).map(|it| it.stop).collect();
        if wanted.area().is_none() || there.len() == 1 { there } else { Vec::new() }
    };
    names(&request.must).flat_map(meant).collect()
}

/// The name in the request's `avoid` that means this stop.
pub(super) fn avoided<'r, 'a>(
    timeline: &Timeline<'a>,
    request: &'r TripRequest,
    stop: &'a Stop,
) -> Option<&'r String> {
    names(&request.avoid)
        .find(|name| Wanted::new(name).has(&Described::new(stop, &timeline.catalogue)) == Is::Surely)
}

impl Review {
    pub(super) fn places(&mut self, timeline: &Timeline<'_>, request: &TripRequest) {
        if request.must.is_empty()
            && request.avoid.is_empty()
            && request.from.is_none()
            && request.to.is_none()
        {
            return;
        }
        let all: Vec<Described<'_>> = stops(possible(timeline))
            .into_iter()
            .map(|stop| Described::new(stop, &timeline.catalogue))
            .collect();
        let mut unknown: Vec<&String> = request
            .must
            .iter()
            .skip(MOST_NAMES)
            .chain(request.avoid.iter().skip(MOST_NAMES))
            .take(3)
            .collect();
        // "A, B" is a place in a town, or a list that should have been two strings.
        let may_be_a_list = |name: &&String| {
            let is_unknown = |part: Wanted<'_>| {
                part.area().is_none() && !all.iter().any(|stop| part.has(stop) == Is::Surely)
            };
            name.split(',').skip(1).take(8).map(Wanted::new).any(is_unknown)
        };
        unknown.extend(request.must.iter().chain(&request.avoid).take(MOST_NAMES).filter(may_be_a_list));
        for name in names(&request.must) {
            unknown.extend((!self.must(timeline, request, name, &all)).then_some(name));
        }
        for name in names(&request.avoid) {
            unknown.extend((!self.avoid(name, &all)).then_some(name));
        }
        for (key, name) in [(Key::From, &request.from), (Key::To, &request.to)] {
            unknown.extend(name.as_ref().filter(|name| !self.end(timeline, request, key, name, &all)));
        }
        unknown.dedup();
        self.unknown_places(unknown);
    }

    /// False if the plan says too little.
    fn avoid(&mut self, name: &str, all: &[Described<'_>]) -> bool {
        let wanted = Wanted::new(name);
        let there: Vec<_> = all.iter().filter(|stop| wanted.has(stop) == Is::Surely).collect();
        for Described { stop, .. } in &there {
            let planned = format!("the plan has {}", quoted(&stop.name));
            self.breach(stop.span(), format!("avoids {}", quoted(name)), planned, "go somewhere else");
        }
        !there.is_empty() || all.iter().all(|stop| wanted.has(stop) == Is::Not)
    }

    /// False if the plan says too little.
    fn must(
        &mut self,
        timeline: &Timeline<'_>,
        request: &TripRequest,
        name: &str,
        all: &[Described<'_>],
    ) -> bool {
        let wanted = Wanted::new(name);
        let there: Vec<&Stop> =
            all.iter().filter(|stop| wanted.has(stop) >= Is::Likely).map(|it| it.stop).collect();
        let is_there = |entry: &Entry<'_>| {
            [entry.first_place(), entry.last_place()]
                .iter()
                .flatten()
                .any(|stop| there.iter().any(|it| it.id == stop.id))
        };
        let has_no_way_out = |entry: &Entry<'_>| match entry.subject {
            Subject::Flex(flex) => {
                entry.options.iter().filter(|it| !is_there(it) && !it.subject.is_called_off()).count()
                    < flex.pick.get()
            }
            _ => is_there(entry),
        };
        if !there.is_empty() && certain(timeline).any(has_no_way_out) {
            return true;
        }
        let asked = format!("must visit {}", quoted(name));
        if let Some(option) = there.first() {
            self.breach(
                option.span(),
                asked,
                format!("{} is only an option", quoted(&option.name)),
                "list it outside the flex block",
            );
            return true;
        }
        // Stops with no address may be in that town, and a stop may be named for only a part of that place.
        let notes = timeline.trip.days.iter().filter_map(|day| day.note.as_deref());
        let is_mentioned =
            notes.chain(all.iter().map(|it| it.stop.goal.as_str())).any(|text| wanted.is_mentioned_in(text));
        let is_likely_there =
            wanted.is_mentioned_in(&timeline.trip.name) || wanted.area().is_some_and(Area::is_large);
        let may_be_there = |stop: &Described<'_>| {
            wanted.has(stop) == Is::Unknown
                && (is_likely_there || stop.lying.is_known() || wanted.is_mentioned_in(&stop.stop.name))
        };
        if is_mentioned || all.iter().any(|stop| wanted.resembles(stop) || may_be_there(stop)) {
            return false;
        }
        let help = "add it to a day or, if a stop is there already, put that name in its `name` or `addr`";
        self.breach(request.locate(Key::Must), asked, "no day does".to_owned(), help);
        true
    }

    /// Holds the first place to `from`, or the last to `to`. False if the plan says too little.
    fn end(
        &mut self,
        timeline: &Timeline<'_>,
        request: &TripRequest,
        key: Key,
        name: &str,
        all: &[Described<'_>],
    ) -> bool {
        let wanted = Wanted::new(name);
        let mut entries: Vec<&Entry<'_>> =
            certain(timeline).filter(|entry| entry.first_place().is_some()).collect();
        let is_start = key == Key::From;
        if !is_start {
            entries.reverse();
        }
        // From that end inwards, each place with whether a long journey lies between it and that end.
        let mut places = Vec::new();
        let mut has_travelled = false;
        for entry in entries {
            let [near, far] = if is_start {
                [entry.first_place(), entry.last_place()]
            } else {
                [entry.last_place(), entry.first_place()]
            };
            places.extend(near.map(|stop| (stop, has_travelled)));
            has_travelled |= entry
                .subject
                .leg()
                .is_some_and(|leg| matches!(leg.route.mode, Mode::Fly | Mode::Train | Mode::Ferry))
                || timeline
                    .catalogue
                    .shortest(entry.subject)
                    .is_some_and(|it| entry.subject.leg().is_some() && it >= FAR_FROM_HOME);
            places.extend(far.map(|stop| (stop, has_travelled)));
        }
        let described = |stop: &Stop| all.iter().find(|it| it.stop.id == stop.id);
        let Some(end) = places.first().and_then(|(stop, _)| described(stop)) else { return false };
        // Any airport within reach may serve a town.
        let is_there = wanted.has(end);
        if is_there >= Is::Likely || (is_there == Is::Unknown && end.lying.airport.is_some()) {
            return true;
        }
        let there: Vec<&Stop> =
            all.iter().filter(|stop| wanted.has(stop) >= Is::Likely).map(|it| it.stop).collect();
        let reached = places.iter().find(|(stop, _)| there.iter().any(|it| it.id == stop.id));
        let is_a_visit =
            end.stop.is_sight() || matches!(end.stop.cat, Some(Category::Accommodation | Category::Food));
        let zone = end.stop.tz.as_ref().or(timeline.trip.tz.as_ref().filter(|_| is_a_visit));
        let has_another_zone = wanted.area().zip(zone).is_some_and(|(area, zone)| area.lacks(zone));
        // A small town's airport may have another name, and a stop such as "Home" may be anywhere.
        let is_placed_elsewhere = is_there == Is::Not
            && end.is_placed()
            && (wanted.area().is_some() || (end.stop.code.is_none() && end.stop.addr.is_some()));
        if !is_placed_elsewhere
            && !has_another_zone
            && !reached.is_some_and(|(_, has_travelled)| *has_travelled)
        {
            return false;
        }
        let (verb, help) = if is_start {
            ("starts", "add the journey from there")
        } else {
            ("ends", "add the journey there")
        };
        self.breach(
            request.locate(key),
            format!("{verb} in {}", quoted(name)),
            format!("the plan {verb} at {}", quoted(&end.stop.name)),
            help,
        );
        true
    }
}

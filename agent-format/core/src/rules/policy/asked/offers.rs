//! What a request wants of its stops: that all offer something, that some do, or that none does.

use super::places::certain;
use super::{Review, possible, stops};
use crate::diagnostic::wording::{counted, quoted};
use crate::model::record::Record;
use crate::model::{Category, Key, Need, Stop, TripRequest, tagged};
use crate::timeline::Timeline;
use crate::timeline::whereabouts::SAME_TOWN_KM;
use crate::world::Position;

/// A `must` that asks for a number of something, and for no one place.
#[derive(Clone, Copy)]
pub(super) enum Several<'r> {
    Towns(usize),
    Offering(usize, &'r str),
}

impl<'r> Several<'r> {
    /// `3 towns`, `food:thai` or `2 food:thai`.
    pub(super) fn asked_by(name: &'r str) -> Option<Self> {
        let numbered = name.split_once(' ').and_then(|(count, rest)| Some((count.parse().ok()?, rest)));
        match numbered.unwrap_or((1, name)) {
            (count, "town" | "towns" | "city" | "cities") if numbered.is_some() => Some(Self::Towns(count)),
            (count, tag) => tagged(tag).map(|_| Self::Offering(count, tag)),
        }
    }
}

/// `None` if the stop does not say.
fn offers(stop: &Stop, need: &str) -> Option<bool> {
    let has = |list: &[String], need: &str| list.iter().any(|it| it == need);
    // What is vegan is vegetarian too.
    let [vegan, vegetarian] = [Need::Vegan, Need::Vegetarian].map(|it| it.as_str());
    if has(&stop.lacks, need) || (need == vegan && has(&stop.lacks, vegetarian)) {
        return Some(false);
    }
    (has(&stop.offers, need) || (need == vegetarian && has(&stop.offers, vegan))).then_some(true)
}

fn matters_at(stop: &Stop, need: &str) -> bool {
    match tagged(need) {
        Some(cat) => stop.cat == Some(cat),
        None => need == Need::Wheelchair.as_str() || matches!(stop.cat, None | Some(Category::Food)),
    }
}

/// Why the request keeps a stop out of the plan.
pub(crate) fn ruled_out<'a>(timeline: &Timeline<'a>, stop: &'a Stop) -> Option<String> {
    let request = timeline.trip.request.as_ref()?;
    let is = |need: &&String, offered: bool| matters_at(stop, need) && offers(stop, need) == Some(offered);
    let lacked = request
        .needs
        .iter()
        .find(|need| is(need, false))
        .map(|need| format!("the request needs `{need}`, which it lacks"));
    let by_its_tag = request.avoid.iter().find(|tag| tagged(tag).is_some() && is(tag, true));
    lacked.or_else(|| {
        Some(format!(
            "the request avoids {}",
            quoted(by_its_tag.or(super::places::avoided(timeline, request, stop))?)
        ))
    })
}

impl Review {
    pub(super) fn offers(&mut self, timeline: &Timeline<'_>, request: &TripRequest) {
        let avoided = request.avoid.iter().filter(|it| tagged(it).is_some());
        for (need, is_wanted) in
            request.needs.iter().map(|it| (it, true)).chain(avoided.map(|it| (it, false)))
        {
            let mut stops = stops(possible(timeline));
            stops.retain(|stop| matters_at(stop, need));
            let (verb, key, fault, help) = match is_wanted {
                true => ("needs", Key::Lacks, "lacks", "choose a place that offers it"),
                false => ("avoids", Key::Offers, "offers", "choose another place"),
            };
            for stop in stops.iter().filter(|stop| offers(stop, need) == Some(!is_wanted)) {
                let planned = format!("{} {fault} that", quoted(&stop.name));
                self.breach(stop.locate(key), format!("{verb} `{need}`"), planned, help);
            }
            self.unsaid(&stops, need);
        }
        for wanted in request.must.iter().filter_map(|it| Several::asked_by(it)) {
            match wanted {
                Several::Towns(count) => self.towns(timeline, request, count),
                Several::Offering(count, tag) => self.some_offer(timeline, request, count, tag),
            }
        }
    }

    fn unsaid(&mut self, stops: &[&Stop], need: &str) {
        let unknown = stops.iter().filter(|stop| offers(stop, need).is_none()).count();
        self.gaps.extend(
            (unknown > 0)
                .then(|| format!("`{need}` at {} (add `offers` or `lacks`)", counted(unknown, "stop"))),
        );
    }

    fn some_offer(&mut self, timeline: &Timeline<'_>, request: &TripRequest, count: usize, tag: &str) {
        let mut stops = stops(certain(timeline));
        stops.retain(|stop| matters_at(stop, tag));
        let found = stops.iter().filter(|stop| offers(stop, tag) == Some(true)).count();
        // A restaurant that lists its cuisines serves no others.
        stops.retain(|stop| {
            offers(stop, tag).is_none() && !stop.offers.iter().any(|it| tagged(it) == tagged(tag))
        });
        if found + stops.len() < count {
            let asked = format!("wants {} with `{tag}`", counted(count, "stop"));
            self.breach(
                request.locate(Key::Must),
                asked,
                format!("the plan has {found}"),
                "add one that `offers` it",
            );
        } else if found < count {
            self.unsaid(&stops, tag);
        }
    }

    /// A town counts if the plan sleeps there or sees something.
    fn towns(&mut self, timeline: &Timeline<'_>, request: &TripRequest, count: usize) {
        let mut stops = stops(certain(timeline));
        stops.retain(|stop| {
            stop.is_sight() || stop.is_accommodation() || (stop.cat.is_none() && stop.code.is_none())
        });
        let discs: Vec<_> = stops.iter().filter_map(|stop| timeline.catalogue.disc(stop)).collect();
        let mut towns: Vec<Position> = Vec::new();
        for disc in &discs {
            if towns.len() < count && towns.iter().all(|town| town.km_to(disc.middle) > SAME_TOWN_KM) {
                towns.push(disc.middle);
            }
        }
        if towns.len() + stops.len() - discs.len() < count {
            let planned = format!("the plan has {}", towns.len());
            self.breach(
                request.locate(Key::Must),
                format!("wants {}", counted(count, "town")),
                planned,
                "go to another",
            );
        } else if towns.len() < count {
            self.gaps.push("the number of towns (add `addr` or `coord`)".to_owned());
        }
    }
}

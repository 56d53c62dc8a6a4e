//! What an event shows, as a small itinerary for the importer. A description cannot say which of its words are private.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;

use oitin_core::model::{Day, Id, Item, Itinerary, Stop, Visibility};
use oitin_core::timeline::{Subject, TimedDay};
use oitin_core::write::kdl::{self, Style};

pub(super) struct Data {
    trip: Itinerary,
    /// The index of each stop.
    stops: HashMap<Id, usize>,
    routes: HashSet<Id>,
}

/// Whether a definition keeps its `arr` and `dep`. Where it has an event of its own, that has the times.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Times {
    Kept,
    Dropped,
}

impl Data {
    pub(super) fn new(trip: &Itinerary, date: Date, day: Option<&TimedDay<'_>>) -> Self {
        let day = Day { tz: day.and_then(|day| day.zone.cloned()), ..Day::new(date, Vec::new()) };
        let trip = Itinerary { cur: trip.cur, days: vec![day], ..Itinerary::new("Event") };
        Self { trip, stops: Default::default(), routes: Default::default() }
    }

    pub(super) fn list(&mut self, item: Item) {
        self.trip.days[0].items.push(item);
    }

    pub(super) fn define(&mut self, subject: Subject<'_>, times: Times) {
        match subject {
            Subject::Stop(stop) => {
                let has_times = times == Times::Kept && !stop.is_accommodation();
                let known = self.stop(stop);
                *known = if has_times {
                    stop.clone()
                } else {
                    Stop { arr: known.arr.take(), dep: known.dep.take(), ..stop.clone() }
                };
            }
            Subject::Route(leg) if self.routes.insert(leg.route.id.clone()) => {
                let mut route = leg.route.clone();
                if times == Times::Dropped {
                    route.arr = None;
                    route.dep = None;
                }
                route.visibility =
                    Some(subject.visibility()).filter(|visibility| *visibility != Visibility::Shared);
                self.trip.routes.push(route);
                [leg.from, leg.to].into_iter().flatten().for_each(|end| _ = self.stop(end));
            }
            _ => {}
        }
    }

    /// The stop with this one's id. A new one has only what a route shows of its end.
    fn stop(&mut self, stop: &Stop) -> &mut Stop {
        let stops = &mut self.trip.stops;
        let index = *self.stops.entry(stop.id.clone()).or_insert_with(|| {
            stops.push(Stop {
                cat: stop.cat,
                tz: stop.tz.clone(),
                code: stop.code.clone(),
                visibility: stop.visibility,
                ..Stop::new(stop.id.clone(), &stop.name, &stop.goal)
            });
            stops.len() - 1
        });
        &mut stops[index]
    }

    pub(super) fn text(&self) -> String {
        kdl::write(&self.trip, Style::Dense, &[], &mut Default::default())
    }
}

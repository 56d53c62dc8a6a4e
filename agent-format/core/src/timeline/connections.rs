//! Which of a route's journeys holds for a listing of it. One that was looked up for another time holds for none.

use std::collections::HashSet;

use super::{Entry, Moment, TimedDay, Timeline};
use crate::model::{Connection, Mode, Route};

impl Route {
    pub(crate) fn journey_at(&self, moment: &Moment) -> Option<&Connection> {
        self.journeys.iter().find(|it| it.at.local() == Some(moment.local()))
    }
}

impl<'a> TimedDay<'a> {
    /// The time that a route's journey goes by, and whether that is when it must end.
    pub(crate) fn time_to_travel<'e>(&'e self, entry: &'e Entry<'a>) -> Option<(&'e Moment, bool)> {
        let stated = |moment: &'e Option<Moment>| moment.as_ref().filter(|it| it.is_stated());
        let names_a_vehicle =
            entry.subject.leg()?.route.mode != Mode::Transit && stated(&entry.end).is_some();
        if let Some(start) = entry.start.as_ref().filter(|it| it.is_stated() || !names_a_vehicle) {
            return Some((start, false));
        }
        Some((stated(&entry.end).or_else(|| stated(&self.after(entry).next()?.start))?, true))
    }

    /// What the travellers of an entry do later that day.
    pub(crate) fn after<'e>(&'e self, entry: &'e Entry<'a>) -> impl Iterator<Item = &'e Entry<'a>> {
        let later = self.entries.iter().skip_while(move |it| !std::ptr::eq(*it, entry)).skip(1);
        later
            .filter(|it| it.party.meets(entry.party) && (it.subject.id().is_some() || !it.options.is_empty()))
    }

    #[doc(hidden)]
    pub fn journey(&self, entry: &Entry<'a>) -> Option<&'a Connection> {
        let route = entry.subject.leg().map(|leg| leg.route).filter(|it| !it.journeys.is_empty())?;
        route.journey_at(self.time_to_travel(entry)?.0).filter(|_| route.mode.is_public())
    }
}

impl<'a> Timeline<'a> {
    /// Each with the index of its route, and its own there.
    #[doc(hidden)]
    pub fn stale_journeys(&self) -> Vec<(usize, usize)> {
        let routes = &self.trip.routes;
        if routes.iter().all(|route| route.journeys.is_empty()) {
            return Vec::new();
        }
        let held: HashSet<_> =
            self.entries().filter_map(|(day, entry)| day.journey(entry)).map(std::ptr::from_ref).collect();
        let all = routes
            .iter()
            .enumerate()
            .flat_map(|(route, it)| (0..it.journeys.len()).map(move |own| (route, own)));
        all.filter(|(route, own)| !held.contains(&std::ptr::from_ref(&routes[*route].journeys[*own])))
            .collect()
    }
}

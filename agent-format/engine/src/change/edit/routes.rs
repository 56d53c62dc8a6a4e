//! What an edit does to routes: listing a new one, and taking away those that lead nowhere any more.

use super::listings::{is_no_note, spoken_dates};
use super::{Editor, Fault, is_same};
use oitin_core::model::{Id, Item, Itinerary, Listing, Route};

fn is_a_place(item: &Item) -> bool {
    matches!(item, Item::Stop(_) | Item::Flex(_))
}

impl Editor {
    /// Lists a new route wherever its ends are neighbours.
    pub(super) fn add_route(&mut self, route: Route) {
        let [from, to] = [&route.from, &route.to].map(|id| Item::stop(id.clone()));
        let item = Item::route(route.id.clone());
        for day in &mut self.trip.days {
            let steps: Vec<usize> =
                (0..day.items.len()).filter(|index| is_no_note(&&day.items[*index])).collect();
            let is_the_gap =
                |pair: &&[usize]| is_same(&day.items[pair[0]], &from) && is_same(&day.items[pair[1]], &to);
            if let Some(pair) = steps.windows(2).find(is_the_gap) {
                day.items.insert(pair[1], item.clone());
            }
        }
        self.trip.routes.push(route.clone());
        let dates = self.dates_with(&item);
        self.tell("added", &route.id, format!("{}: on {}", self.title(&item), spoken_dates(&dates)));
        self.touched.extend(dates);
    }

    /// Takes a route off its days. An end that only it showed is listed in its place.
    fn unlist_route(&mut self, route: &Route, needs_another: bool) {
        let item = Item::route(route.id.clone());
        self.unlist_options(&item);
        for day in &mut self.trip.days {
            while let Some(index) = day.items.iter().position(|it| is_same(it, &item)) {
                let dep =
                    day.items.remove(index).listing().and_then(|it| it.dep.clone()).or(route.dep.clone());
                if !day.items[index..].iter().find(is_no_note).is_some_and(is_a_place) {
                    day.items.insert(index, Item::stop(route.to.clone()));
                }
                if !day.items[..index].iter().rfind(is_no_note).is_some_and(is_a_place) {
                    day.items.insert(index, Item::stop(route.from.clone()));
                }
                // The time of setting out may be the only one that the day has.
                let mut before = day.items.iter_mut().take(index + 1).filter(|it| is_no_note(&&**it));
                if let Some(Item::Stop(Listing { id, dep: own @ None, .. })) = before.next()
                    && *id == route.from
                {
                    *own = dep;
                }
                self.wishes.cut_off.extend(needs_another.then(|| (day.date, route.to.to_string())));
                self.touched.insert(day.date);
            }
        }
    }

    /// Takes the routes to and from a stop off their days, and gives those routes.
    pub(super) fn cut_off(&mut self, id: &Id) -> Result<Vec<Route>, Fault> {
        let routes: Vec<Route> =
            self.trip.routes.iter().filter(|it| it.from == *id || it.to == *id).cloned().collect();
        for route in &routes {
            let item = Item::route(route.id.clone());
            self.ensure_unbooked(&item)?;
            if !self.with_subject(&item, |subject| subject.is_called_off()) {
                self.unlist_route(route, true);
            }
        }
        Ok(routes)
    }

    pub(super) fn remove_route(&mut self, id: &str, needs_another: bool) -> Result<(), Fault> {
        let Some(route) = self.trip.route(id).cloned() else { return Ok(()) };
        self.ensure_unbooked(&Item::route(route.id.clone()))?;
        self.unlist_route(&route, needs_another);
        self.delete_route(&route.id);
        Ok(())
    }

    pub(super) fn delete_route(&mut self, id: &Id) {
        self.tell("removed", id, self.with_what_it_held(&Item::route(id.clone())));
        self.trip.routes.retain(|route| route.id != *id);
    }

    /// A route that is travelled no more goes, unless it holds something that a person put there.
    pub(super) fn remove_routes_unlisted_since(&mut self, old: &Itinerary) {
        let listed = old.days.iter().flat_map(|day| &day.items).flat_map(Item::flattened);
        for item in listed.filter(|item| matches!(item, Item::Route(_))) {
            let Some(route) = item.listing().and_then(|it| self.trip.route(it.id.as_str())).cloned() else {
                continue;
            };
            let is_told = self
                .steps
                .iter()
                .any(|step| step.kind == "removed" && step.id.as_deref() == Some(route.id.as_str()));
            if is_told || !self.dates_with(item).is_empty() {
                continue;
            }
            if route.booking.is_some() || route.private_note.is_some() || route.origin.is_some() {
                self.tell(
                    "removed",
                    &route.id,
                    format!("{}; it stays in the file, on no day", self.title(item)),
                );
            } else {
                self.delete_route(&route.id);
            }
        }
    }
}

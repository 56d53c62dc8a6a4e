//! Building a trip in code, and finding its parts by id.

use jiff::civil::Date;

use super::record::Record;
use super::{
    Alt, Amount, Coord, Cost, Day, Duration, Flex, Hours, Id, Item, Itinerary, Key, Latitude, Longitude,
    Mode, Route, Stop,
};
use crate::diagnostic::Span;

/// What an id names. A stop and a route may have the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IdKind {
    /// A stop.
    Stop,
    /// A route.
    Route,
}

/// An id at one of its places in the text.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub kind: IdKind,
    pub id: &'a Id,
    pub span: Span,
}

impl Itinerary {
    /// A trip with nothing in it yet. It needs a stop and a day to be [valid](Self::check).
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The stop with this id.
    pub fn stop(&self, id: &str) -> Option<&Stop> {
        self.stops.iter().find(|stop| stop.id.as_str() == id)
    }

    /// The stop with this id, to change.
    pub fn stop_mut(&mut self, id: &str) -> Option<&mut Stop> {
        self.stops.iter_mut().find(|stop| stop.id.as_str() == id)
    }

    /// The route with this id.
    pub fn route(&self, id: &str) -> Option<&Route> {
        self.routes.iter().find(|route| route.id.as_str() == id)
    }

    /// The route with this id, to change.
    pub fn route_mut(&mut self, id: &str) -> Option<&mut Route> {
        self.routes.iter_mut().find(|route| route.id.as_str() == id)
    }

    /// The id of each stop and each route.
    #[doc(hidden)]
    pub fn definitions(&self) -> impl Iterator<Item = Mention<'_>> {
        let stops =
            self.stops.iter().map(|it| Mention { kind: IdKind::Stop, id: &it.id, span: it.locate(Key::Id) });
        let routes = self.routes.iter().map(|it| Mention {
            kind: IdKind::Route,
            id: &it.id,
            span: it.locate(Key::Id),
        });
        stops.chain(routes)
    }

    /// Each end of a route, and each listing.
    #[doc(hidden)]
    pub fn references(&self) -> impl Iterator<Item = Mention<'_>> {
        let ends = self.routes.iter().flat_map(|route| {
            [(&route.from, Key::From), (&route.to, Key::To)].map(|(id, key)| Mention {
                kind: IdKind::Stop,
                id,
                span: route.locate(key),
            })
        });
        let items = self.days.iter().flat_map(|day| &day.items).flat_map(Item::flattened);
        ends.chain(items.filter_map(|item| {
            let listing = item.listing()?;
            let kind = if matches!(item, Item::Route(_)) { IdKind::Route } else { IdKind::Stop };
            Some(Mention { kind, id: &listing.id, span: listing.locate(Key::Ref) })
        }))
    }
}

impl Stop {
    /// A stop with the fields that every one needs.
    pub fn new(id: Id, name: impl Into<String>, goal: impl Into<String>) -> Self {
        Self { id, name: name.into(), goal: goal.into(), ..Self::default() }
    }
}

impl Alt {
    /// An alternative with the fields that every one needs.
    pub fn new(name: impl Into<String>, goal: impl Into<String>) -> Self {
        Self { name: name.into(), goal: goal.into(), ..Self::default() }
    }
}

impl Route {
    /// A route with the fields that every one needs.
    pub fn new(id: Id, from: Id, to: Id, mode: Mode) -> Self {
        Self { id, from, to, mode, ..Self::default() }
    }
}

impl Day {
    /// A day that lists these items.
    pub fn new(date: Date, items: Vec<Item>) -> Self {
        Self { date, items, ..Self::default() }
    }
}

impl Flex {
    /// A choice of one among these options.
    pub fn new(options: Vec<Item>) -> Self {
        Self { options, ..Self::default() }
    }
}

impl Duration {
    /// A range of hours.
    pub fn new(min: Option<Hours>, max: Option<Hours>) -> Self {
        Self { min, max, ..Self::default() }
    }
}

impl Cost {
    /// A price in the trip's currency.
    pub fn new(amt: Amount) -> Self {
        Self { amt, ..Self::default() }
    }
}

impl Coord {
    /// A position from no named source.
    pub fn new(lat: Latitude, lng: Longitude) -> Self {
        Self { lat, lng, ..Self::default() }
    }
}

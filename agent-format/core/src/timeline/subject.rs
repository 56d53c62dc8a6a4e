//! What an item refers to, and the fields that stops and routes have in common.

use crate::model::record::Record;
use crate::model::{
    Booking, Cost, CostBasis, Duration, Flex, Id, Origin, Route, StatedTime, Status, Stop, Url, Visibility,
};

/// What an item of a day refers to.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// A stop of the catalogue.
    Stop(&'a Stop),
    /// A route of the catalogue.
    Route(Leg<'a>),
    /// A line of text.
    Note(&'a str),
    /// A choice.
    Flex(&'a Flex),
    /// An id that names nothing, or more than one thing.
    Unknown,
}

/// A route with the stops at its ends, where their ids name any.
#[derive(Clone, Copy, Debug)]
pub struct Leg<'a> {
    /// The route.
    pub route: &'a Route,
    /// Where it starts.
    pub from: Option<&'a Stop>,
    /// Where it ends.
    pub to: Option<&'a Stop>,
}

impl<'a> Leg<'a> {
    #[doc(hidden)]
    pub fn new(route: &'a Route, from: Option<&'a Stop>, to: Option<&'a Stop>) -> Self {
        Self { route, from, to }
    }

    /// The names of its two ends.
    #[doc(hidden)]
    pub fn end_names(self) -> [&'a str; 2] {
        [(self.from, &self.route.from), (self.to, &self.route.to)]
            .map(|(stop, id)| stop.map_or(id.as_str(), |stop| &stop.name))
    }
}

macro_rules! shared_fields {
    ($($name:ident -> $type:ty = |$record:ident| $value:expr;)+) => {
        $(pub fn $name(self) -> Option<$type> {
            match self {
                Self::Stop($record) => $value,
                Self::Route(Leg { route: $record, .. }) => $value,
                _ => None,
            }
        })+
    };
}

impl<'a> Subject<'a> {
    shared_fields! {
        id -> &'a Id = |it| Some(&it.id);
        record -> &'a dyn Record = |it| Some(it);
        dur -> &'a Duration = |it| it.dur.as_ref();
        cost -> &'a Cost = |it| it.cost.as_ref();
        dep -> &'a StatedTime = |it| it.dep.as_ref();
        arr -> &'a StatedTime = |it| it.arr.as_ref();
        url -> &'a Url = |it| it.url.as_ref();
        note -> &'a str = |it| it.note.as_deref();
        status -> Status = |it| it.status;
        fixed -> bool = |it| it.fixed;
        booking -> &'a Booking = |it| it.booking.as_ref();
        more_bookings -> &'a [Booking] = |it| Some(&it.more_bookings);
        who -> &'a [String] = |it| Some(&it.who);
        with -> &'a [String] = |it| Some(&it.with);
        private_note -> &'a str = |it| it.private_note.as_deref();
        origin -> &'a Origin = |it| it.origin.as_ref();
    }

    #[doc(hidden)]
    pub fn bookings(self) -> impl Iterator<Item = &'a Booking> + Clone {
        self.booking().into_iter().chain(self.more_bookings().unwrap_or_default())
    }

    /// Who may see it. A route would give its ends away, so it is no more open than they are.
    #[doc(hidden)]
    pub fn visibility(self) -> Visibility {
        let visibility = match self {
            Self::Stop(stop) => stop.visibility,
            Self::Route(leg) => [leg.from, leg.to]
                .into_iter()
                .flatten()
                .map(|end| end.visibility)
                .fold(leg.route.visibility, Option::max),
            _ => None,
        };
        visibility.unwrap_or_default()
    }

    /// Tells it from every other stop and route: whether it is a route, and its id.
    #[doc(hidden)]
    pub fn key(self) -> Option<(bool, &'a str)> {
        Some((self.leg().is_some(), self.id()?.as_str()))
    }

    /// Whether its price is paid once, however many days list it: a booking, or a stay at the car park between two dates.
    #[doc(hidden)]
    pub fn is_paid_once(self) -> bool {
        let is_bed = self.stop().is_some_and(Stop::is_accommodation);
        let is_dated =
            [self.arr(), self.dep()].into_iter().all(|time| time.is_some_and(|it| it.date().is_some()));
        match self.cost().and_then(|cost| cost.per) {
            Some(CostBasis::Trip) => true,
            Some(CostBasis::Visit | CostBasis::Night) => false,
            _ => !is_bed && (is_dated || self.bookings().any(|booking| booking.reference.is_some())),
        }
    }

    #[doc(hidden)]
    pub fn is_called_off(self) -> bool {
        self.status().is_some_and(Status::is_called_off)
    }

    #[doc(hidden)]
    pub fn stop(self) -> Option<&'a Stop> {
        if let Self::Stop(stop) = self { Some(stop) } else { None }
    }

    #[doc(hidden)]
    pub fn leg(self) -> Option<Leg<'a>> {
        if let Self::Route(leg) = self { Some(leg) } else { None }
    }

    /// `stop "castle"` or `route "tram"`, for a message.
    pub(crate) fn describe(self) -> String {
        let noun = self.record().map_or("item", |record| record.shape().name);
        match self.id().filter(|id| !id.as_str().is_empty()) {
            Some(id) => format!("{noun} {}", crate::diagnostic::wording::quoted(id)),
            None => format!("this {noun}"),
        }
    }
}

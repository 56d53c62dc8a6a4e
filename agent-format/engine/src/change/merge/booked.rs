//! A stop or a route on its date, with what is needed to tell whether it is another one.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::{Range, RangeInclusive};

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

use super::fields::Fields;
use super::matching::is_of_one_event;
use super::travellers::is_about;
use oitin_core::matching::same::code;
use oitin_core::model::{
    Booking, Cost, Day, Id, Item, Itinerary, Mode, Origin, Route, StatedTime, Status, Stop, Zone,
};
use oitin_core::read::Version;
use oitin_core::timeline::nights::booked_nights;
use oitin_core::timeline::{Leg, Subject, Timeline};
use oitin_core::words::{name, spoken_date};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Journey(Mode),
    Stay,
    Visit,
}

/// A stop or a route of the trip.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Stop(Id),
    Route(Id),
}

impl Key {
    pub(super) fn of(item: &Item) -> Option<Self> {
        let id = item.listing()?.id.clone();
        Some(if matches!(item, Item::Route(_)) { Self::Route(id) } else { Self::Stop(id) })
    }

    pub(super) fn of_subject(subject: Subject<'_>) -> Option<Self> {
        subject.id().cloned().map(if subject.leg().is_some() { Self::Route } else { Self::Stop })
    }

    pub(super) fn item(&self) -> Item {
        match self {
            Self::Stop(id) => Item::stop(id.clone()),
            Self::Route(id) => Item::route(id.clone()),
        }
    }

    pub(super) fn is_listed_as(&self, item: &Item) -> bool {
        matches!(item, Item::Route(_)) == matches!(self, Self::Route(_))
            && item.listing().is_some_and(|it| it.id == *self.id())
    }
    pub(super) fn id(&self) -> &Id {
        let (Self::Stop(id) | Self::Route(id)) = self;
        id
    }

    /// A route comes without its ends.
    pub(super) fn subject_in<'t>(&self, trip: &'t Itinerary) -> Option<Subject<'t>> {
        match self {
            Self::Stop(id) => trip.stop(id.as_str()).map(Subject::Stop),
            Self::Route(id) => {
                trip.route(id.as_str()).map(|route| Subject::Route(Leg::new(route, None, None)))
            }
        }
    }
}

/// A stated time, with the clock that it is on if that is known.
#[derive(Clone)]
pub(super) struct Clock {
    pub(super) local: DateTime,
    zone: Option<TimeZone>,
}

impl Clock {
    pub(super) fn of(time: &StatedTime, date: Date, zone: Option<&Zone>) -> Self {
        Self {
            local: time.date().unwrap_or(date).to_datetime(time.time()),
            zone: time.offset().map(TimeZone::fixed).or(zone.map(|zone| zone.rules().clone())),
        }
    }
    pub(super) fn instant(&self) -> Option<Timestamp> {
        self.zone.as_ref()?.to_timestamp(self.local).ok()
    }

    /// Whether it shows the same time of day, as written or on the other's clock.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        let converted =
            other.instant().zip(self.zone.as_ref()).map(|(instant, zone)| zone.to_datetime(instant).time());
        self.local.time() == other.local.time() || converted == Some(self.local.time())
    }

    fn is_at(&self, other: &Self) -> bool {
        self.instant().is_some() && self.instant() == other.instant()
    }
}

/// Copies, with each zone and currency filled in, so that it means the same in another trip.
#[derive(Clone)]
pub(super) struct Booked {
    pub(super) kind: Kind,
    /// The stop itself, or a route's two ends.
    pub(super) places: Vec<Stop>,
    pub(super) route: Option<Route>,
    /// The day that lists it, or a stay's first night.
    pub(super) date: Date,
    /// Empty unless it is a stay.
    pub(super) nights: Range<Date>,
    /// Its start and its end.
    pub(super) times: [Option<Clock>; 2],
    /// Whether other days list it too, so that its times are not this day's alone.
    pub(super) is_repeated: bool,
    /// Whether some route starts or ends at it.
    pub(super) is_an_end: bool,
    /// Whether it is from a calendar that is being synchronised, and so is how things stand now.
    pub(super) is_current: bool,
    /// Whether it is a further date of its event, and so no change to another.
    pub(super) is_added: bool,
}

impl Booked {
    pub(super) fn all(trip: &Itinerary) -> Vec<Self> {
        let timeline = Timeline::new(trip);
        let mut nights: HashMap<&Id, Range<Date>> = HashMap::new();
        let stays = timeline.stays.iter().filter(|stay| !Subject::Stop(stay.stop).is_called_off());
        for (stop, dates) in
            stays.map(|stay| (stay.stop, timeline.dates_of(stay))).chain(timeline.former_stays())
        {
            nights.entry(&stop.id).or_insert(dates.nights);
        }
        let ends: HashSet<&Id> = trip.routes.iter().flat_map(|route| [&route.from, &route.to]).collect();
        let mut dates: HashMap<(bool, &str), HashSet<Date>> = HashMap::new();
        let mut found = Vec::new();
        for (day, entry) in
            timeline.entries().flat_map(|(day, entry)| entry.with_options().map(move |it| (day, it)))
        {
            let Some(key) = entry.subject.key() else { continue };
            let seen = dates.entry(key).or_default();
            let is_bed = entry.subject.stop().is_some_and(Stop::is_accommodation);
            if seen.insert(day.day.date) && (seen.len() == 1 || !is_bed) {
                found.push((key, day.day, entry));
            }
        }
        let booked = |(key, day, entry): ((bool, &str), &Day, &oitin_core::timeline::Entry<'_>)| {
            let mut booked = Self::new(&timeline, day, entry.subject, entry.item.listing()?)?;
            booked.is_repeated = booked.kind != Kind::Stay && dates[&key].len() > 1;
            booked.is_an_end = !key.0 && ends.contains(booked.id());
            if booked.kind == Kind::Stay {
                let stop = &booked.places[0];
                let nights = booked_nights(stop).or_else(|| nights.get(&stop.id).cloned());
                booked.nights = nights.unwrap_or(day.date..day.date.tomorrow().unwrap_or(day.date));
                booked.date = booked.nights.start;
            }
            Some(booked)
        };
        found.into_iter().filter_map(booked).collect()
    }

    fn new(
        timeline: &Timeline<'_>,
        day: &Day,
        subject: Subject<'_>,
        listing: &oitin_core::model::Listing,
    ) -> Option<Self> {
        let trip = timeline.trip;
        let in_own_currency =
            |cost: &mut Option<Cost>| cost.iter_mut().for_each(|cost| cost.cur = cost.cur.or(trip.cur));
        let place = |stop: &Stop| {
            let mut stop =
                Stop { tz: stop.tz.clone().or(day.tz.clone()).or(trip.tz.clone()), ..stop.clone() };
            in_own_currency(&mut stop.cost);
            stop
        };
        let [arr, dep] = [listing.arr.as_ref().or(subject.arr()), listing.dep.as_ref().or(subject.dep())]
            .map(Option::<&_>::cloned);
        let (kind, places, route, times) = match subject {
            Subject::Route(leg) => {
                let mut route = Route { arr: arr.clone(), dep: dep.clone(), ..leg.route.clone() };
                in_own_currency(&mut route.cost);
                (Kind::Journey(route.mode), vec![place(leg.from?), place(leg.to?)], Some(route), [dep, arr])
            }
            _ => {
                let stop = Stop { arr: arr.clone(), dep: dep.clone(), ..place(subject.stop()?) };
                (if stop.is_accommodation() { Kind::Stay } else { Kind::Visit }, vec![stop], None, [arr, dep])
            }
        };
        let mut booked = Self {
            kind,
            places,
            route,
            date: day.date,
            nights: day.date..day.date,
            times: [None, None],
            is_repeated: false,
            is_an_end: false,
            is_current: false,
            is_added: false,
        };
        booked.set_times(times);
        Some(booked)
    }

    /// Its start and its end. A time with no date is on its own.
    pub(super) fn set_times(&mut self, times: [Option<StatedTime>; 2]) {
        let ends = [self.places.first(), self.places.last()];
        self.times =
            [0, 1].map(|side| Some(Clock::of(times[side].as_ref()?, self.date, ends[side]?.tz.as_ref())));
        Fields::of(self).times.into_iter().zip(times).for_each(|(slot, time)| *slot = time);
    }

    pub(super) fn subject(&self) -> Subject<'_> {
        match &self.route {
            Some(route) => Subject::Route(Leg::new(route, self.places.first(), self.places.last())),
            None => Subject::Stop(&self.places[0]),
        }
    }

    pub(super) fn id(&self) -> &Id {
        self.route.as_ref().map_or(&self.places[0].id, |route| &route.id)
    }

    pub(super) fn is_called_off(&self) -> bool {
        self.subject().is_called_off()
    }

    pub(super) fn origin(&self) -> Option<&Origin> {
        self.subject().origin()
    }

    pub(super) fn key(&self) -> Key {
        if self.route.is_some() { Key::Route(self.id().clone()) } else { Key::Stop(self.id().clone()) }
    }

    pub(super) fn version(&self) -> Version {
        self.version_of(|_| true)
    }

    /// That of the newest message about some of its bookings.
    pub(super) fn version_of(&self, is_meant: impl Fn(&Booking) -> bool) -> Version {
        let modified = if self.bookings().any(|booking| booking.modified.is_some()) {
            self.bookings()
                .filter(|it| is_meant(it))
                .filter_map(|it| Some(it.modified.as_ref()?.instant()))
                .max()
        } else {
            self.origin().and_then(|origin| Some(origin.modified.as_ref()?.instant()))
        };
        Version { sequence: self.origin().and_then(|origin| origin.sequence).unwrap_or_default(), modified }
    }

    /// Its version as far as a message is concerned. Only the sequence of one event can be compared.
    pub(super) fn version_beside(&self, new: &Self) -> Version {
        let own = self.version_of(|own| is_about(new, own));
        if is_of_one_event(self, new) { own } else { Version { sequence: new.version().sequence, ..own } }
    }

    /// Its own, or confirmed if it has a reference.
    pub(super) fn status(&self) -> Option<Status> {
        self.subject().status().or(self.is_firm().then_some(Status::Confirmed))
    }

    pub(super) fn is_between(&self, dates: &RangeInclusive<Date>) -> bool {
        let last = self.times[1].as_ref().map_or(self.date, |end| end.local.date()).max(self.nights.end);
        self.date <= *dates.end() && *dates.start() <= last
    }

    pub(super) fn bookings(&self) -> impl Iterator<Item = &Booking> {
        self.subject().bookings()
    }

    pub(super) fn references(&self) -> impl Iterator<Item = String> {
        self.bookings().filter_map(|booking| booking.reference.as_deref().map(code))
    }

    pub(super) fn who(&self) -> &[String] {
        self.subject().who().unwrap_or_default()
    }

    pub(super) fn number(&self) -> Option<&str> {
        self.bookings().find_map(|booking| booking.number.as_deref())
    }

    /// Whether a supplier knows of it, so that a change to it is an amendment.
    pub(super) fn is_firm(&self) -> bool {
        self.subject().is_with_a_supplier()
    }

    pub(super) fn is_worth_merging(&self) -> bool {
        let subject = self.subject();
        subject.booking().is_some() || subject.origin().is_some() || subject.status().is_some()
    }

    pub(super) fn is_on_the_date_of(&self, other: &Self) -> bool {
        self.date == other.date
            || self.times[0].as_ref().zip(other.times[0].as_ref()).is_some_and(|(a, b)| a.is_at(b))
    }
}

/// `Flight ZZ88: LIS → FNC on Mon 22 Mar at 09:00`.
impl fmt::Display for Booked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = name(self.subject());
        let date = spoken_date(self.date);
        match &self.times[0] {
            _ if self.kind == Kind::Stay => {
                write!(f, "{name} from {date} to {}", spoken_date(self.nights.end))
            }
            Some(start) => write!(f, "{name} on {date} at {}", start.local.strftime("%H:%M")),
            None => write!(f, "{name} on {date}"),
        }
    }
}

//! The records of Open Itinerary 0.2. Fields stand in the order in which they are written.

use jiff::civil::Date;

use super::declare::record;
use super::request::{RATES, Rate, TripRequest, needs};
use super::shape::{Field, Seen, field};
use super::{
    Amount, Booking, Budget, Category, Connection, Contact, CoordSource, CostBasis, Currency, Expense, Hours,
    Id, Item, Key, Kilometres, Latitude, Longitude, Mode, Money, OpeningHours, Origin, Person, PlaceId,
    Purpose, Revision, StatedTime, Status, Timestamp, TripStatus, Url, Visibility, Zone,
};

const ADDR: Field = field(Key::Addr, Seen::AsAddress).also(&["address"]);
pub(super) const ARR: Field =
    field(Key::Arr, Seen::ByAll).also(&["arrival", "arrive", "arrives", "arrival_time"]);
pub(super) const AMT: Field = field(Key::Amt, Seen::ByAdmin).required().also(&["amount"]);
pub(super) const CAT: Field = field(Key::Cat, Seen::ByAll).also(&["category"]);
pub(super) const CUR: Field = field(Key::Cur, Seen::ByAll).also(&["currency"]);
pub(super) const DEP: Field =
    field(Key::Dep, Seen::ByAll).also(&["departure", "depart", "departs", "departure_time"]);
const DUR: Field = field(Key::Dur, Seen::ByAll).also(&["duration", "duration_hours"]);
pub(super) const NOTE: Field = field(Key::Note, Seen::ByAll).also(&["notes"]);
const TZ: Field = field(Key::Tz, Seen::ByAll).also(&["timezone"]);

pub const MAP_CREDIT: &str =
    "Map data © OpenStreetMap contributors, under the ODbL: openstreetmap.org/copyright";

record! {
    /// A trip: catalogues of stops and routes, and the days that list them.
    Itinerary, "itinerary", Block {
        /// The trip's title.
        name: String = field(Key::Name, Seen::ByAll).argument(),
        /// The trip in a sentence or two.
        summary: Option<String> = field(Key::Summary, Seen::ByAll),
        /// The zone of every day and stop that has none of its own.
        tz: Option<Zone> = TZ,
        /// The currency of every amount that has none of its own.
        cur: Option<Currency> = CUR,
        /// Labels to find the trip by.
        tags: Vec<String> = field(Key::Tags, Seen::ByAll).comma_separated().also(&["tag"]),
        /// The model or program that wrote it.
        generated_by: Option<String> = field(Key::GeneratedBy, Seen::ByAll),
        /// When it was written.
        created_at: Option<Timestamp> = field(Key::CreatedAt, Seen::ByAll),
        /// How far along the trip is.
        status: Option<TripStatus> = field(Key::Status, Seen::ByAll).extension(),
        /// Anything else about the trip.
        note: Option<String> = NOTE.extension(),
        /// Text that no shared copy holds.
        private_note: Option<String> = field(Key::PrivateNote, Seen::ByNobody).extension().also(&["private_notes"]),
        /// The most that the trip should cost.
        budget: Option<Budget> = field(Key::Budget, Seen::ByAdmin).extension(),
        /// What the traveller asked for.
        request: Option<TripRequest> = field(Key::Request, Seen::ByNobody).extension(),
        /// What other currencies are worth.
        rates: Vec<Rate> = RATES.extension(),
        /// The travellers.
        people: Vec<Person> = field(Key::Person, Seen::ByAll).json("people").extension(),
        /// Whom to reach in an emergency.
        contacts: Vec<Contact> = field(Key::Contact, Seen::ByAdmin).json("contacts").extension(),
        /// Money spent so far.
        expenses: Vec<Expense> = field(Key::Expense, Seen::ByAdmin).json("expenses").extension(),
        /// The messages that overrule older ones, which may yet be merged.
        revisions: Vec<Revision> = field(Key::Revision, Seen::ByNobody).json("revisions").extension(),
        /// Every place of the trip.
        stops: Vec<Stop> = field(Key::Stop, Seen::ByAll).json("stops").required(),
        /// Every journey between two stops.
        routes: Vec<Route> = field(Key::Route, Seen::ByAll).json("routes"),
        /// The days, in order.
        days: Vec<Day> = field(Key::Day, Seen::ByAll).json("days").required(),
    }
}

record! {
    /// A place where time is spent.
    Stop, "stop", Block {
        /// Unique among stops.
        id: Id = field(Key::Id, Seen::ByAll).argument(),
        /// What a traveller would search for.
        name: String = field(Key::Name, Seen::ByAll).required(),
        /// Why to go.
        goal: String = field(Key::Goal, Seen::ByAll).required(),
        /// What kind of place it is.
        cat: Option<Category> = CAT,
        /// Its street address.
        addr: Option<String> = ADDR,
        /// Its position.
        coord: Option<Coord> = field(Key::Coord, Seen::AsAddress).json("coords").also(&["coordinates", "coordinate"]),
        /// Its id in another database.
        place_id: Option<PlaceId> = field(Key::PlaceId, Seen::AsAddress),
        /// Its zone, where that is not the day's.
        tz: Option<Zone> = TZ,
        /// How long to stay.
        dur: Option<Duration> = DUR,
        /// The price: for a night at accommodation, else for a day's visit.
        cost: Option<Cost> = field(Key::Cost, Seen::ByAdmin),
        /// When to leave. On accommodation, check-out.
        dep: Option<StatedTime> = DEP,
        /// When to be there. On accommodation, check-in.
        arr: Option<StatedTime> = ARR,
        /// Where to read more or to book.
        url: Option<Url> = field(Key::Url, Seen::ByAll),
        /// A concrete tip.
        note: Option<String> = NOTE,
        /// An airport or station code.
        code: Option<String> = field(Key::Code, Seen::ByAll).extension(),
        /// The name of the place, where the stop is named for what happens there.
        venue: Option<String> = field(Key::Venue, Seen::ByAll).extension(),
        /// When it is open, in OpenStreetMap's opening_hours syntax.
        hours: Option<OpeningHours> = field(Key::Hours, Seen::ByAll).extension().also(&["opening_hours"]),
        /// What it is for, where its words do not say so in English.
        intent: Option<Purpose> = field(Key::Intent, Seen::ByAll).extension(),
        /// The needs that it meets.
        offers: Vec<String> = needs(Key::Offers, Seen::ByAll).extension(),
        /// The needs that it does not meet.
        lacks: Vec<String> = needs(Key::Lacks, Seen::ByAll).extension(),
        /// When it must be done by, if it is a task.
        due: Option<StatedTime> = field(Key::Due, Seen::ByAll).extension().or_a_date().also(&["due_at"]),
        /// How firm it is.
        status: Option<Status> = field(Key::Status, Seen::ByAll).extension(),
        /// Whether its day and its times must stay when the trip is arranged.
        fixed: Option<bool> = field(Key::Fixed, Seen::ByAll).extension(),
        /// Who may see it. Without this it is shared.
        visibility: Option<Visibility> = field(Key::Visibility, Seen::ByAll).extension(),
        /// Its reservation.
        booking: Option<Booking> = field(Key::Booking, Seen::ByAll).extension(),
        /// Its reservations after the first, such as another traveller's.
        more_bookings: Vec<Booking> = field(Key::MoreBookings, Seen::ByAll).repeating(Key::Booking).extension(),
        /// The travellers who go.
        who: Vec<String> = field(Key::Who, Seen::ByAll).extension(),
        /// The people whom they meet.
        with: Vec<String> = field(Key::With, Seen::ByAll).extension(),
        /// Text that no shared copy holds.
        private_note: Option<String> = field(Key::PrivateNote, Seen::ByNobody).extension().also(&["private_notes"]),
        /// The record that it was imported from.
        origin: Option<Origin> = field(Key::Origin, Seen::ByNobody).extension(),
        /// Places to go instead.
        alts: Vec<Alt> = field(Key::Alt, Seen::ByAll).json("alts").also(&["alternative", "alternatives"]),
    }
}

record! {
    /// A place to go instead of a stop.
    Alt, "alt", Block {
        /// What a traveller would search for.
        name: String = field(Key::Name, Seen::ByAll).required(),
        /// Why to choose it.
        goal: String = field(Key::Goal, Seen::ByAll).required(),
        /// What kind of place it is.
        cat: Option<Category> = CAT,
        /// Its street address.
        addr: Option<String> = ADDR,
        /// How long to stay.
        dur: Option<Duration> = DUR,
        /// A concrete tip.
        note: Option<String> = NOTE,
    }
}

record! {
    /// A journey between two stops.
    Route, "route", Block {
        /// Unique among routes.
        id: Id = field(Key::Id, Seen::ByAll).argument(),
        /// The stop where it starts.
        from: Id = field(Key::From, Seen::ByAll).required(),
        /// The stop where it ends.
        to: Id = field(Key::To, Seen::ByAll).required(),
        /// How it is travelled.
        mode: Mode = field(Key::Mode, Seen::ByAll).required(),
        /// How long it takes.
        dur: Option<Duration> = DUR,
        /// How far it is, in kilometres.
        dist: Option<Kilometres> = field(Key::Dist, Seen::ByAll).also(&["distance", "distance_km"]),
        /// When it leaves, by the clock at its start.
        dep: Option<StatedTime> = DEP,
        /// When it arrives, by the clock at its end.
        arr: Option<StatedTime> = ARR,
        /// The price of one journey.
        cost: Option<Cost> = field(Key::Cost, Seen::ByAdmin),
        /// A timetable, or where to book.
        url: Option<Url> = field(Key::Url, Seen::ByAll),
        /// A concrete tip.
        note: Option<String> = NOTE,
        /// How firm it is.
        status: Option<Status> = field(Key::Status, Seen::ByAll).extension(),
        /// Whether its day and its times must stay when the trip is arranged.
        fixed: Option<bool> = field(Key::Fixed, Seen::ByAll).extension(),
        /// Who may see it. Without this it is shared.
        visibility: Option<Visibility> = field(Key::Visibility, Seen::ByAll).extension(),
        /// Its reservation.
        booking: Option<Booking> = field(Key::Booking, Seen::ByAll).extension(),
        /// Its reservations after the first, such as another traveller's.
        more_bookings: Vec<Booking> = field(Key::MoreBookings, Seen::ByAll).repeating(Key::Booking).extension(),
        /// The travellers who go.
        who: Vec<String> = field(Key::Who, Seen::ByAll).extension(),
        /// The people whom they meet.
        with: Vec<String> = field(Key::With, Seen::ByAll).extension(),
        /// Text that no shared copy holds.
        private_note: Option<String> = field(Key::PrivateNote, Seen::ByNobody).extension().also(&["private_notes"]),
        /// The record that it was imported from.
        origin: Option<Origin> = field(Key::Origin, Seen::ByNobody).extension(),
        /// What a timetable gave for each time that it is travelled. Its stops tell where the route's ends are.
        journeys: Vec<Connection> = field(Key::Journey, Seen::AsAddress).json("journeys").extension(),
    }
}

record! {
    /// One date of the trip.
    Day, "day", Block {
        /// The local date.
        date: Date = field(Key::Date, Seen::ByAll).required().property(),
        /// The day in a few words.
        note: Option<String> = NOTE,
        /// Its zone, where that is not the itinerary's.
        tz: Option<Zone> = TZ,
        /// What happens, in order.
        items: Vec<Item> = field(Key::Item, Seen::ByAll).json("items"),
    }
}

record! {
    /// A range of decimal hours. Either end may be left open.
    Duration, "dur", Spread {
        /// The shortest.
        min: Option<Hours> = field(Key::Min, Seen::ByAll).also(&["minimum", "min_hours"]),
        /// The longest.
        max: Option<Hours> = field(Key::Max, Seen::ByAll).also(&["maximum", "max_hours"]),
    }
}

record! {
    /// A price.
    Cost, "cost", Spread {
        /// How much.
        amt: Amount = AMT.spread_as("cost"),
        /// The currency, where that is not the itinerary's.
        cur: Option<Currency> = CUR,
        /// What it is the price of, where that is not the usual for its item.
        per: Option<CostBasis> = field(Key::Per, Seen::ByAdmin).extension(),
    }
}

record! {
    /// A position in WGS 84.
    Coord, "coord", Spread {
        /// Degrees north.
        lat: Latitude = field(Key::Lat, Seen::ByAll).argument().also(&["latitude"]),
        /// Degrees east.
        lng: Longitude = field(Key::Lng, Seen::ByAll).argument().also(&["longitude", "lon", "long"]),
        /// Where the position came from.
        source: CoordSource = field(Key::Source, Seen::ByAll).default("manual"),
        /// When it was looked up.
        geocoded_at: Option<Timestamp> = field(Key::GeocodedAt, Seen::ByAll),
    }
}

impl Itinerary {
    /// An amount in its own currency, or else the trip's.
    pub fn money(&self, amount: Amount, currency: Option<Currency>) -> Money {
        Money::new(amount.value(), currency.or(self.cur).unwrap_or_default())
    }

    /// A trip must have a day, so a list of places with no dates gets an empty one on this date.
    #[doc(hidden)]
    pub const NO_DATE: Date = jiff::civil::date(2000, 1, 1);

    /// Whether it has the day that only stands in for dates.
    #[doc(hidden)]
    pub fn has_stand_in_day(&self) -> bool {
        self.days.first().is_some_and(|day| day.date == Self::NO_DATE && day.items.is_empty())
    }

    /// The credit that OpenStreetMap's licence asks for, if any stop is from there.
    #[doc(hidden)]
    pub fn map_credit(&self) -> Option<&'static str> {
        let is_from_the_map = |stop: &Stop| {
            stop.place_id.as_ref().is_some_and(|id| id.as_str().starts_with("osm:"))
                || stop
                    .coord
                    .as_ref()
                    .is_some_and(|coord| matches!(coord.source, CoordSource::Nominatim | CoordSource::Photon))
        };
        self.stops.iter().any(is_from_the_map).then_some(MAP_CREDIT)
    }

    /// A line that names the timetables which its journeys are from.
    #[doc(hidden)]
    pub fn timetable_credit(&self) -> Option<String> {
        let providers =
            self.routes.iter().flat_map(|route| &route.journeys).filter_map(|it| it.provider.as_deref());
        let names: std::collections::BTreeSet<&str> = providers.flat_map(|it| it.split("; ")).collect();
        (!names.is_empty()).then(|| format!("Timetables: {}", Vec::from_iter(names).join("; ")))
    }
}

impl Stop {
    /// The `goal` that an import gives a meeting, as the format has no category for one.
    #[doc(hidden)]
    pub const MEETING: &str = "Meeting";

    /// What the place is called.
    #[doc(hidden)]
    pub fn place_name(&self) -> &str {
        self.venue.as_ref().unwrap_or(&self.name)
    }

    /// Its venue and its address.
    #[doc(hidden)]
    pub fn whereabouts(&self) -> Option<String> {
        self.venue.iter().chain(&self.addr).cloned().reduce(|venue, addr| format!("{venue}, {addr}"))
    }

    #[doc(hidden)]
    pub fn is_meeting(&self) -> bool {
        !self.with.is_empty() || self.goal.starts_with(Self::MEETING)
    }

    /// Whether its `goal` only names its kind, as that of an import does.
    #[doc(hidden)]
    pub fn has_filler_goal(&self) -> bool {
        const KINDS: &str = "Airport,Station,Port,Start or end of a journey,Stay,Accommodation,Lodging,Event,Note,Other,\
            Reservation,Booking,Meal,Restaurant,Activity,Sight,Travel,Transfer,Flight,Car hire,Car Rental,Admin,Free time";
        let (kind, subtype) = self.goal.split_once(": ").unwrap_or((&self.goal, ""));
        KINDS.split(',').any(|known| known == kind)
            && subtype.split(' ').filter(|word| *word != "of").count() <= 2
            && subtype == subtype.to_lowercase()
    }

    #[doc(hidden)]
    pub fn is_sight(&self) -> bool {
        use Category::{Activity, Attraction, Nature, Shopping, Viewpoint};
        matches!(self.cat, Some(Attraction | Nature | Viewpoint | Shopping | Activity))
    }

    /// Whether it is only where journeys start and end, and no plan of its own.
    #[doc(hidden)]
    pub fn is_only_a_terminal(&self) -> bool {
        self.cat == Some(Category::Transport)
            && self.who.is_empty()
            && self.booking.is_none()
            && (&self.arr, &self.dep, &self.dur, &self.cost, self.status)
                == (&None, &None, &None, &None, None)
    }

    #[doc(hidden)]
    pub fn is_accommodation(&self) -> bool {
        self.cat == Some(Category::Accommodation)
    }
}

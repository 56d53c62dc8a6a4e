//! The names of the fields, as values that the compiler checks.

macro_rules! keys {
    ($($variant:ident = $name:literal,)+) => {
        /// A field, in whatever record has one of that name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Key {
            $($variant,)+
        }

        impl Key {
            /// The name in KDL.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

keys! {
    Addr = "addr",
    Alt = "alt",
    Amt = "amt",
    Arr = "arr",
    At = "at",
Avoid = "avoid",
    Booking = "booking",
    Budget = "budget",
    Calendar = "calendar",
    CancelBy = "cancel_by",
    Cat = "cat",
    Code = "code",
    Contact = "contact",
    Coord = "coord",
    Cost = "cost",
    CreatedAt = "created_at",
    Cur = "cur",
    Daily = "daily",
    Date = "date",
    Day = "day",
    Days = "days",
    Dep = "dep",
    Dist = "dist",
    Drive = "drive",
    Due = "due",
    Dur = "dur",
    Earliest = "earliest",
    Email = "email",
    End = "end",
    Expense = "expense",
    Feed = "feed",
    Fixed = "fixed",
    From = "from",
    GeneratedBy = "generated_by",
    GeocodedAt = "geocoded_at",
    Goal = "goal",
    HeldUntil = "held_until",
    Hours = "hours",
    Id = "id",
    Intent = "intent",
    Item = "item",
    Journey = "journey",
Kind = "kind",
    Lacks = "lacks",
    Lat = "lat",
    Latest = "latest",
    Line = "line",
Lng = "lng",
    Max = "max",
    Min = "min",
    Mode = "mode",
    Modified = "modified",
    MoreBookings = "more_bookings",
    Must = "must",
    Name = "name",
    Needs = "needs",
    Night = "night",
    Note = "note",
    Number = "number",
    Offers = "offers",
    Onward = "onward",
    Option = "option",
    Origin = "origin",
    Per = "per",
    Person = "person",
    Phone = "phone",
    Pick = "pick",
    PlaceId = "place_id",
    PriceModified = "price_modified",
    PrivateNote = "private_note",
    Provider = "provider",
    Rate = "rate",
    Ref = "ref",
    Refundable = "refundable",
    Request = "request",
    Revision = "revision",
    Ride = "ride",
Role = "role",
    Route = "route",
    Seat = "seat",
    SeatModified = "seat_modified",
    Sequence = "sequence",
    Share = "share",
    Source = "source",
    Start = "start",
    Status = "status",
    Stop = "stop",
    Stops = "stops",
    Summary = "summary",
    Tags = "tags",
    To = "to",
    Travellers = "travellers",
    Txt = "txt",
    Tz = "tz",
    Uid = "uid",
    Url = "url",
    Value = "value",
    Venue = "venue",
    Visibility = "visibility",
    Walk = "walk",
    Who = "who",
    With = "with",
    Without = "without",
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

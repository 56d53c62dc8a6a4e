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
    Date = "date",
    Day = "day",
    Dep = "dep",
    Dist = "dist",
    Due = "due",
    Dur = "dur",
    Email = "email",
    Expense = "expense",
    From = "from",
    GeneratedBy = "generated_by",
    GeocodedAt = "geocoded_at",
    Goal = "goal",
    HeldUntil = "held_until",
    Hours = "hours",
    Id = "id",
    Item = "item",
    Kind = "kind",
    Lat = "lat",
    Lng = "lng",
    Max = "max",
    Min = "min",
    Mode = "mode",
    Modified = "modified",
    MoreBookings = "more_bookings",
    Name = "name",
    Note = "note",
    Number = "number",
    Option = "option",
    Origin = "origin",
    Per = "per",
    Person = "person",
    Phone = "phone",
    Pick = "pick",
    PlaceId = "place_id",
    PrivateNote = "private_note",
    Provider = "provider",
    Ref = "ref",
    Refundable = "refundable",
    Role = "role",
    Route = "route",
    Seat = "seat",
    Sequence = "sequence",
    Share = "share",
    Source = "source",
    Status = "status",
    Stop = "stop",
    Summary = "summary",
    Tags = "tags",
    To = "to",
    Txt = "txt",
    Tz = "tz",
    Uid = "uid",
    Url = "url",
    Venue = "venue",
    Visibility = "visibility",
    Who = "who",
    With = "with",
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

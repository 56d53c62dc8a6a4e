//! Arbitrary trips, for the property tests.

use oitin_engine::model::*;
use oitin_engine::rust_decimal::Decimal;
use proptest::collection::vec;
use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::{Index, select};

pub const AWKWARD: &[&str] = &[
    "true", "-.5", "1.5h", "a: b", "'x'", "“x”", "//", "/*", "#", "\"", "\\", "\n", "\r", "\x1b", "\u{2028}",
    "\u{202e}", "\u{feff}", "😀", "{", "}", "```", "note", "r", "a,b", " ", "=", "<b>", "京都",
];

fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        select(AWKWARD).prop_map(str::to_owned),
        "[a-zA-Z-]{1,8}",
        any::<char>().prop_map(String::from)
    ];
    vec(piece, 1..4)
        .prop_map(|pieces| pieces.concat())
        .prop_filter("not blank", |text| !text.trim().is_empty())
}

fn parsed<T: std::str::FromStr<Err: std::fmt::Debug> + std::fmt::Debug>(
    texts: &'static [&'static str],
) -> impl Strategy<Value = Option<T>> {
    of(select(texts).prop_map(|text| text.parse().unwrap()))
}

fn number() -> impl Strategy<Value = Decimal> {
    (0..90_000_000_000_000_i64, 12..18_u32).prop_map(|(digits, scale)| Decimal::new(digits, scale))
}

const TIMES: &[&str] =
    &["00:00", "23:59", "2027-03-28T02:30", "2027-04-16T09:30:15.5Z", "2027-04-16T09:30-03:30"];

prop_compose! {
    fn duration()(min in of(number()), extra in of(number())) -> Duration {
        let max = extra.and_then(|extra| Hours::new(min.unwrap_or_default() + extra));
        Duration { min: min.and_then(Hours::new), max, ..Duration::default() }
    }
}

prop_compose! {
    fn cost()(amt in number(), cur in parsed(&["JPY", "KWD"]), per in parsed(&["night", "trip"])) -> Cost {
        Cost { amt: Amount::new(amt).unwrap(), cur, per, ..Cost::default() }
    }
}

prop_compose! {
    fn coord()(lat in number(), lng in number(), source in parsed(&["photon", "manual"]), at in parsed(&["2027-01-02T03:04:05+01:00"])) -> Coord {
        Coord {
            lat: Latitude::new(-lat).unwrap(),
            lng: Longitude::new(lng * Decimal::TWO).unwrap(),
            source: source.unwrap_or_default(),
            geocoded_at: at,
            ..Coord::default()
        }
    }
}

prop_compose! {
    fn booking()(reference in of(text()), refundable in of(any::<bool>()), cancel_by in parsed(TIMES)) -> Booking {
        Booking { reference, refundable, cancel_by, ..Booking::default() }
    }
}

prop_compose! {
    fn stop()(
        texts in (text(), text(), text(), of(text()), vec(text(), 0..3)),
        records in (of(coord()), of(duration()), of(cost()), of(booking())),
        values in (parsed(&["accommodation", "food"]), parsed(&["Asia/Kolkata", "UTC"]), parsed(TIMES), parsed(TIMES), parsed(&["cancelled", "done"])),
        links in (parsed(&["https://example.org/a(b)?c=d#e", "javascript:x"]), parsed(&["osm:node/1"]), parsed(&["24/7", "Mo-Fr 09:00-17:00 \"ring\""])),
        alts in vec((text(), text(), of(duration())), 0..2),
    ) -> Stop {
        let (id, name, goal, note, who) = texts;
        let mut stop = Stop { id: id.parse().unwrap(), name, goal, note, who, ..Stop::default() };
        (stop.coord, stop.dur, stop.cost, stop.booking) = records;
        (stop.cat, stop.tz, stop.dep, stop.arr, stop.status) = values;
        (stop.url, stop.place_id, stop.hours) = links;
        for parts in alts {
            let mut alt = Alt::default();
            (alt.name, alt.goal, alt.dur) = parts;
            stop.alts.push(alt);
        }
        stop
    }
}

prop_compose! {
    pub fn itinerary()(
        texts in (text(), of(text()), vec(text(), 0..3)),
        mut stops in vec(stop(), 1..4),
        journey in (of(duration()), of(cost()), parsed(TIMES), parsed(TIMES), of(text()), parsed(&["fly", "walk"])),
        days in vec((0..9_i64, of(text()), vec((0..4, any::<Index>(), text(), parsed(TIMES)), 0..5)), 1..4),
    ) -> Itinerary {
        stops.sort_by(|a, b| a.id.cmp(&b.id));
        stops.dedup_by(|a, b| a.id == b.id);
        let route = Route {
            id: stops[0].id.clone(),
            from: stops[0].id.clone(),
            to: stops[stops.len() - 1].id.clone(),
            dur: journey.0,
            cost: journey.1,
            dep: journey.2,
            arr: journey.3,
            note: journey.4,
            mode: journey.5.unwrap_or_default(),
            ..Route::default()
        };
        let mut trip = Itinerary::default();
        for (offset, note, items) in days {
            let date = oitin_engine::jiff::civil::date(2027, 3, 20 + offset as i8);
            let mut day = Day { date, note, ..Day::default() };
            for (kind, index, text, time) in items {
                let flex = Flex {
                    pick: Pick::new(1 + index.index(2)).unwrap(),
                    options: vec![Item::note(&text), Item::stop(index.get(&stops).id.clone())],
                    ..Flex::default()
                };
                day.items.push([Item::stop(index.get(&stops).id.clone()), Item::route(route.id.clone()), Item::note(text), Item::Flex(flex)][kind as usize].clone());
                if let Some(Item::Stop(listing) | Item::Route(listing)) = day.items.last_mut() {
                    listing.arr = time;
                }
            }
            trip.days.push(day);
        }
        (trip.name, trip.summary, trip.tags) = texts;
        trip.stops = stops;
        trip.routes = vec![route];
        trip
    }
}

//! The router against trying every vehicle after every other, on feeds that are made at random and written untidily.
#![allow(clippy::unwrap_used)]

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Write};

use fastrand::Rng;
use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use oitin_transit::{Door, Goals, Kind, Network, Query, metres_between, read, seconds_to_walk};

const HOUR: i32 = 3600;
/// Platforms 0 and 1 are of one station, and so are 2 and 3. Those stations are the stops 8 and 9.
const STOPS: usize = 8;
/// The clocks go forward on its Sunday.
const MONDAY: Date = date(2027, 3, 22);
const TYPES: [(u32, Kind); 4] = [(704, Kind::Bus), (109, Kind::Train), (0, Kind::Tram), (1700, Kind::Other)];

struct Call {
    stop: usize,
    /// Since the trip's start. Its vehicle stands for a minute, unless the feed leaves the time blank.
    time: i32,
    is_blank: bool,
    on: u8,
    off: u8,
}

struct Trip {
    line: usize,
    service: usize,
    start: i32,
    calls: Vec<Call>,
    /// The end, the headway, and whether that is exact.
    repeat: Option<(i32, i32, bool)>,
}

/// A stop or a station, with a line or a trip.
type Side = (usize, Option<usize>, Option<usize>);

struct World {
    trips: Vec<Trip>,
    /// For each service, the weekdays, a day that is added and one that is taken away.
    services: Vec<(u8, i64, i64)>,
    /// The type and the least time.
    rules: BTreeMap<[Side; 2], (u8, i32)>,
}

fn zone() -> TimeZone {
    TimeZone::get("Europe/Lisbon").unwrap()
}

fn point(stop: usize) -> [f64; 2] {
    [39.0 + 0.03 * (stop / 2) as f64, -8.0 + [0.0, 0.0, 0.0, 0.006, 0.0, 0.003, 0.0, 0.02][stop % STOPS]]
}

fn station(stop: usize) -> usize {
    if stop < 4 { STOPS + stop / 2 } else { stop }
}

impl Call {
    fn leaves(&self, position: usize) -> i32 {
        self.time + if self.is_blank || position == 0 { 0 } else { 60 }
    }
}

fn trip(rng: &mut Rng, ways: &[Vec<usize>]) -> Trip {
    let (line, pace, is_plain) = (rng.usize(..ways.len()), 120 * rng.i32(2..20), rng.bool());
    let mut call = |(position, stop): (usize, &usize)| {
        let mut leave = || if is_plain { 0 } else { *rng.choice(&[0, 0, 0, 1, 2, 3]).unwrap() };
        Call {
            stop: *stop,
            time: pace * position as i32,
            is_blank: position == 1 && line % 2 == 0,
            on: leave(),
            off: leave(),
        }
    };
    let calls = ways[line].iter().enumerate().map(&mut call).collect();
    let start = 60 * if rng.u8(..4) == 0 { rng.i32(0..52 * 60) } else { rng.i32(7 * 60..11 * 60) };
    let repeat = (rng.u8(..5) == 0).then(|| (start + 2 * HOUR, 600 * rng.i32(1..5), rng.bool()));
    Trip { line, service: rng.usize(..3), start, calls, repeat }
}

impl World {
    fn new(rng: &mut Rng) -> Self {
        let ways: Vec<Vec<usize>> =
            TYPES.iter().map(|_| (0..rng.usize(3..6)).map(|_| rng.usize(..STOPS)).collect()).collect();
        let trips: Vec<Trip> = (0..24).map(|_| trip(rng, &ways)).collect();
        let mut rules = BTreeMap::new();
        for _ in 0..14 {
            let [from, to] = [(); 2].map(|()| rng.usize(..trips.len()));
            let mut side = |trip: usize| {
                let (stop, scope) = (rng.choice(&trips[trip].calls).unwrap().stop, rng.u8(..3));
                (
                    if rng.bool() { station(stop) } else { stop },
                    (scope == 1).then_some(trips[trip].line),
                    (scope == 2).then_some(trip),
                )
            };
            rules.insert([side(from), side(to)], (rng.u8(..4), 60 * rng.i32(0..30)));
            let ends = [(from, trips[from].calls.last().unwrap().stop), (to, trips[to].calls[0].stop)];
            let is_there_once = |(trip, stop): &(usize, usize)| {
                trips[*trip].calls.iter().filter(|it| it.stop == *stop).count() == 1
            };
            if ends.iter().all(is_there_once) && rng.bool() {
                rules.entry(ends.map(|(trip, stop)| (stop, None, Some(trip)))).or_insert((rng.u8(4..6), 0));
            }
        }
        Self {
            trips,
            rules,
            services: (0..3).map(|_| (rng.u8(..128) | rng.u8(..128), rng.i64(3..6), rng.i64(6..9))).collect(),
        }
    }

    fn tables(&self) -> Vec<(&str, &str, Vec<String>)> {
        let clock = |time: i32| format!("{}:{:02}:{:02}", time / HOUR, time / 60 % 60, time % 60);
        let day = |days: i64| MONDAY.checked_add(days.days()).unwrap().strftime("%Y%m%d");
        let (trips, services) = (self.trips.iter().enumerate(), self.services.iter().enumerate());
        let id = |it: Option<usize>| it.map(|it| it.to_string()).unwrap_or_default();
        let stop = |stop: usize| {
            let [lat, lng] = point(if stop < STOPS { stop } else { 2 * (stop - STOPS) });
            let (parent, zone) = (
                id((stop < 4).then(|| station(stop))),
                if [1, 9].contains(&stop) { "Europe/Madrid" } else { "" },
            );
            format!("{stop},\"Stop, {stop}\",{lat},{lng},{},{parent},{zone}", u8::from(stop >= STOPS))
        };
        let calls = trips.clone().flat_map(|(number, trip)| {
            trip.calls.iter().enumerate().map(move |(position, it)| {
                let start = if trip.repeat.is_some() { 0 } else { trip.start };
                let [arrives, leaves] = [it.time, it.leaves(position)]
                    .map(|time| if it.is_blank { String::new() } else { clock(start + time) });
                let distance = if number % 2 == 0 { position.to_string() } else { String::new() };
                format!(
                    "{number},{arrives},{leaves},{},{},{},{},{distance}",
                    it.stop,
                    3 + 4 * position,
                    it.on,
                    it.off
                )
            })
        });
        let repeat = |(number, trip): (usize, &Trip)| {
            trip.repeat.map(|(end, every, is_exact)| {
                format!("{number},{},{},{every},{}", clock(trip.start), clock(end), u8::from(is_exact))
            })
        };
        let week = |days: u8| (0..7).map(|day| (days >> day & 1).to_string()).collect::<Vec<_>>().join(",");
        let rule = |([from, to], (kind, least)): (&[Side; 2], &(u8, i32))| {
            format!(
                "{},{},{},{},{},{},{kind},{least}",
                from.0,
                id(from.1),
                id(from.2),
                to.0,
                id(to.1),
                id(to.2)
            )
        };
        vec![
            ("agency", "agency_timezone,agency_name", vec!["Europe/Lisbon,Lines".to_owned()]),
            (
                "stops",
                "stop_id, stop_name,stop_lat,stop_lon,location_type,parent_station,stop_timezone",
                (0..STOPS + 2).map(stop).collect(),
            ),
            (
                "routes",
                "route_id,route_short_name,route_type",
                TYPES.iter().enumerate().map(|(line, it)| format!("{line},{line},{}", it.0)).collect(),
            ),
            (
                "trips",
                "trip_id,route_id,service_id",
                trips.clone().map(|(number, it)| format!("{number},{},{}", it.line, it.service)).collect(),
            ),
            (
                "stop_times",
                "trip_id,arrival_time,departure_time,stop_id,stop_sequence,pickup_type,drop_off_type,shape_dist_traveled",
                calls.collect(),
            ),
            (
                "frequencies",
                "trip_id,start_time,end_time,headway_secs,exact_times",
                trips.filter_map(repeat).collect(),
            ),
            (
                "calendar",
                "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date",
                services
                    .clone()
                    .map(|(number, it)| format!("{number},{},{},{}", week(it.0), day(-28), day(41)))
                    .collect(),
            ),
            (
                "calendar_dates",
                "service_id,date,exception_type",
                services
                    .flat_map(|(number, it)| {
                        [format!("{number},{},1", day(it.1)), format!("{number},{},2", day(it.2))]
                    })
                    .collect(),
            ),
            (
                "transfers",
                "from_stop_id,from_route_id,from_trip_id,to_stop_id,to_route_id,to_trip_id,transfer_type,min_transfer_time",
                self.rules.iter().map(rule).collect(),
            ),
        ]
    }

    fn network(&self, rng: &mut Rng) -> Network {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let (folder, mark, end) = if rng.bool() { ("feed/", "\u{feff}", "\r\n") } else { ("", "", "\n") };
        for (name, headings, mut rows) in self.tables() {
            rng.shuffle(&mut rows[..]);
            rows.sort_by_key(|row| (name == "stops").then(|| row.clone()));
            zip.start_file(format!("{folder}{name}.txt"), zip::write::SimpleFileOptions::default()).unwrap();
            write!(zip, "{mark}{headings}{end}{}", rows.join(end)).unwrap();
        }
        let (feed, skipped) = read(zip.finish().unwrap()).unwrap();
        assert_eq!((skipped, feed.is_sound()), (Vec::new(), true));
        Network::new(vec![feed])
    }

    /// The time to change, and whether one stays seated.
    fn change(&self, from: (usize, usize), to: (usize, usize)) -> Option<(i32, bool)> {
        let weight = |side: &Side, (trip, stop): (usize, usize)| {
            let fits = [stop, station(stop)].contains(&side.0)
                && side.1.is_none_or(|it| it == self.trips[trip].line)
                && side.2.is_none_or(|it| it == trip);
            fits.then(|| (3 * u8::from(side.2.is_some()) + u8::from(side.1.is_some()), side.0 == stop))
        };
        let weighed = self.rules.iter().filter(|it| it.1.0 != 5).filter_map(|(sides, rule)| {
            let (first, second) = (weight(&sides[0], from)?, weight(&sides[1], to)?);
            Some(((first.0 + second.0, first.0, first.1, second.1), *rule))
        });
        let metres = metres_between(point(from.1), point(to.1));
        let usual = (60 + seconds_to_walk(metres)).max(180);
        match weighed.max().map(|it| it.1) {
            None => (metres <= 400.0 || station(from.1) == station(to.1)).then_some((usual, false)),
            Some((0, _)) => Some((usual, false)),
            Some((kind @ (1 | 4), _)) => Some((0, kind == 4)),
            Some((2, least)) => Some((least, false)),
            Some(_) => None,
        }
    }

    /// When a trip starts, if it is boarded at this position by someone who is ready then.
    fn start(&self, trip: &Trip, position: usize, ready: i32, today: i64) -> Option<i32> {
        let (weekdays, added, removed) = self.services[trip.service];
        let runs = |day: &i64| *day == added || (*day != removed && weekdays >> day.rem_euclid(7) & 1 == 1);
        let wanted = ready - trip.calls[position].leaves(position);
        let on_a_day = |day: i64| {
            let noon = zone().to_timestamp(MONDAY.checked_add(day.days()).unwrap().at(12, 0, 0, 0)).unwrap();
            let begins = noon.duration_since(midnight(today)).as_secs() as i32 - 12 * HOUR;
            let (end, every, is_exact) = trip.repeat.unwrap_or((trip.start + 1, 1, true));
            let start = (begins + trip.start..begins + end)
                .step_by(every as usize)
                .find(|it| *it >= wanted)
                .filter(|it| *it < 40 * HOUR)?;
            Some(if is_exact || start == begins + trip.start { start } else { wanted + every })
        };
        (today - 3..=today + 1).filter(runs).filter_map(on_a_day).min()
    }

    fn earliest(&self, from: usize, start: i32, today: i64) -> Vec<Option<i32>> {
        let mut arrivals: HashMap<(usize, usize), i32> = HashMap::new();
        for _ in 0..8 {
            let before = arrivals.clone();
            for (number, trip) in self.trips.iter().enumerate() {
                for (position, call) in trip.calls.iter().enumerate() {
                    let by_a_change = before.iter().filter_map(|(&(other, at), time)| {
                        let left = &self.trips[other].calls[at];
                        let (seconds, is_seated) = self.change((other, left.stop), (number, call.stop))?;
                        (is_seated || (left.off != 1 && call.on != 1)).then_some(time + seconds)
                    });
                    let ready = by_a_change.chain((call.stop == from && call.on != 1).then_some(start)).min();
                    let Some(start) = ready.and_then(|ready| self.start(trip, position, ready, today)) else {
                        continue;
                    };
                    for (later, call) in trip.calls.iter().enumerate().skip(position + 1) {
                        let known = arrivals.entry((number, later)).or_insert(i32::MAX);
                        *known = (*known).min(start + call.time);
                    }
                }
            }
        }
        let is_at = |stop: usize, (trip, at): &(usize, usize)| {
            self.trips[*trip].calls[*at].stop == stop && self.trips[*trip].calls[*at].off != 1
        };
        (0..STOPS).map(|stop| arrivals.iter().filter(|it| is_at(stop, it.0)).map(|it| *it.1).min()).collect()
    }
}

fn midnight(day: i64) -> Timestamp {
    zone().to_timestamp(MONDAY.checked_add(day.days()).unwrap().into()).unwrap()
}

#[test]
fn arrives_when_a_plain_search_does() {
    let (mut rides, mut seated) = (0, 0);
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let world = World::new(&mut rng);
        let network = world.network(&mut rng);
        let doors: Vec<Vec<Door>> =
            (0..STOPS).map(|stop| network.platform(&format!("Stop, {stop}"))).collect();
        for today in [2, 5, 6, 7] {
            let day = network.day(MONDAY.checked_add(today.days()).unwrap(), midnight(today), false);
            let (from, start) =
                (rng.usize(..STOPS), 60 * rng.i32(3 * 60..11 * 60) + if rng.bool() { 0 } else { 14 * HOUR });
            let query = Query { day: &day, from: &doors[from], start, night: i32::MAX, kinds: u8::MAX };
            let found = network.quickest(query, &Goals::new(doors.iter().map(Vec::as_slice)));
            let arrivals: Vec<Option<i32>> = found.iter().map(|it| it.map(|it| it[1])).collect();
            assert_eq!(arrivals, world.earliest(from, start, today), "seed {seed}, day {today}");
            for (to, arrival) in arrivals.into_iter().enumerate() {
                let journeys = network.journeys(query, &doors[to]);
                assert_eq!(journeys.last().map(|it| day.seconds(it.arrives)), arrival, "seed {seed}");
                for ride in journeys.iter().flat_map(|it| &it.rides) {
                    assert_eq!(ride.kind, TYPES[ride.line.parse::<usize>().unwrap()].1);
                    // A platform keeps the clock of its station, whatever it says itself.
                    let is_in_spain = ["Stop, 2", "Stop, 3"].contains(&&*ride.from);
                    assert_eq!(ride.leaves.time_zone().iana_name() == Some("Europe/Madrid"), is_in_spain);
                    (rides, seated) = (rides + 1, seated + u32::from(ride.is_seated));
                }
            }
        }
    }
    assert!(rides > 2000 && seated > 20, "{rides} rides, {seated} of them seated");
}

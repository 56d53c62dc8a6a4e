//! Timetables, beside ferrobus and nigiri. The feed is of an invented city around central Helsinki, whose streets are real.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{BufReader, Cursor, Write};

use anyhow::{Context, Result, ensure};
use oitin::jiff::civil::date;
use oitin::model::Mode;
use oitin_core::world::Position;
use oitin_core::world::timetables::{Passage, Travel};
use oitin_maps::{Index, Label, MapSet};

use crate::OITIN;
use crate::arranging::{Numbers, WEEK, clock};
use crate::maps::run;
use crate::measure::{Call, side_by_side};

const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/agent-format/benches/compare/transit_peers.py");
const CENTRE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/helsinki/centre.osm.pbf");
/// The same without the ways that its edge cuts, on which ferrobus panics.
const STREETS: &str = "whole-ways.osm.pbf";
/// Stops along a side of a city, 330 m apart.
const SIDE: usize = 24;

/// Each city has a line each way along every other street of its grid, every 8 to 14 minutes from 05:00 to midnight.
fn write_feed(cities: usize) -> Result<String> {
    let (mut stops, mut routes, mut trips, mut times) =
        (String::new(), String::new(), String::new(), String::new());
    for city in 0..cities {
        for stop in 0..SIDE * SIDE {
            let (lat, lng) =
                (60.135 + 0.003 * (stop / SIDE) as f64, 24.873 + city as f64 + 0.006 * (stop % SIDE) as f64);
            writeln!(stops, "{city}-{stop},Stop {stop},{lat:.4},{lng:.4}")?;
        }
        for line in 0..2 * SIDE {
            writeln!(routes, "{city}-{line},city,{line},3")?;
            let (street, is_north, is_back) = (line / 4 * 2 + 1, line % 2 == 0, line % 4 > 1);
            for start in (300 + line % 7..1440).step_by(8 + line % 7) {
                writeln!(trips, "{city}-{line},daily,{city}-{line}-{start}")?;
                for call in 0..SIDE {
                    let along = if is_back { SIDE - 1 - call } else { call };
                    let (stop, time) = (
                        if is_north { along * SIDE + street } else { street * SIDE + along },
                        clock(start + call),
                    );
                    writeln!(times, "{city}-{line}-{start},{time}:00,{time}:00,{city}-{stop},{call}")?;
                }
            }
        }
    }
    let tables = [
        (
            "agency",
            "agency_id,agency_name,agency_url,agency_timezone",
            "city,City,https://city.example,Europe/Helsinki\n",
        ),
        (
            "calendar",
            "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date",
            "daily,1,1,1,1,1,1,1,20270901,20270930\n",
        ),
        ("stops", "stop_id,stop_name,stop_lat,stop_lon", &stops),
        ("routes", "route_id,agency_id,route_short_name,route_type", &routes),
        ("trips", "route_id,service_id,trip_id", &trips),
        ("stop_times", "trip_id,arrival_time,departure_time,stop_id,stop_sequence", &times),
    ];
    let path = format!("city-{cities}.zip");
    let mut zip = zip::ZipWriter::new(File::create(&path)?);
    for (name, headings, rows) in tables {
        zip.start_file(format!("{name}.txt"), zip::write::SimpleFileOptions::default())?;
        zip.write_all(format!("{headings}\n{rows}").as_bytes())?;
    }
    zip.finish()?;
    Ok(path)
}

/// The process that is measured: from a feed and the streets to the journeys between 30 places, for each of 18 hours.
pub fn every_hour(feed: &str) -> Result<()> {
    let label = Label { name: "city".to_owned(), source: String::new(), date: String::new(), licence: None };
    let [mut streets, mut timetable] = [Vec::new(), Vec::new()];
    oitin_maps::build(File::open(STREETS)?, label.clone(), &mut streets, &|_| {})?;
    oitin_maps::build_timetable(BufReader::new(File::open(feed)?), label, &mut timetable)?;
    let maps = MapSet::given(vec![Index::open(Cursor::new(streets))?, Index::open(Cursor::new(timetable))?]);
    let place = |it: u32| Position {
        lat: 60.166 + 0.0022 * f64::from(it / 5),
        lng: 24.938 + 0.003 * f64::from(it % 5),
    };
    let travel = Travel { places: (0..30).map(place).collect(), ..Travel::default() };
    let (timetables, mut count) = (maps.timetables(&travel)?, 0);
    for hour in 6..24 {
        let start = date(2027, 9, 7).at(hour, 0, 0, 0).in_tz("Europe/Helsinki")?;
        let pairs = travel.places.iter().flat_map(|from| travel.places.iter().map(|to| [*from, *to]));
        count += pairs
            .filter_map(|ends| timetables.quickest(Passage { ends, mode: Mode::Transit }, &start))
            .count();
    }
    ensure!(count > 15_000, "only {count} journeys were found");
    Ok(())
}

/// Five sights a day all over the city, by transit. Each day has one that is shut.
fn write_week() -> Result<()> {
    let (mut numbers, mut stops, mut days) = (Numbers(7), String::new(), String::new());
    for day in 0..7 {
        let mut here = "inn".to_owned();
        write!(days, "day \"2027-09-{:02}\" {{ stop inn", 6 + day)?;
        for slot in 0..5 {
            let (id, shut) = (format!("s{day}-{slot}"), WEEK[(day + slot) % 7]);
            let (lat, lng) =
                (60.15 + 0.0004 * numbers.below(100) as f64, 24.9 + 0.0008 * numbers.below(100) as f64);
            writeln!(
                stops,
                "stop {id} {id} Go min=1 hours=\"09:00-20:00; {shut} off\" lat={lat:.4} lng={lng:.4}"
            )?;
            writeln!(stops, "route to-{id} {here} {id} transit")?;
            write!(days, "; route to-{id}; stop {id} arr=\"{}:00\"", 10 + 2 * slot)?;
            here = id;
        }
        writeln!(stops, "route home-{day} {here} inn transit")?;
        writeln!(days, "; route home-{day}; stop inn; }}")?;
    }
    let inn = "stop inn Inn Sleep cat=accommodation lat=60.168 lng=24.945";
    Ok(fs::write("week.kdl", format!("itinerary Week tz=\"Europe/Helsinki\" {{\n{inn}\n{stops}{days}}}\n"))?)
}

pub fn measure() -> Result<()> {
    run(
        "test -d transit || { python3 -m venv transit && transit/bin/pip install --quiet 'ferrobus==0.2.*' 'pynigiri==0.1.*'; }",
    )?;
    let ([city, cities], own) = ([write_feed(1)?, write_feed(10)?], std::env::current_exe()?);
    write_week()?;
    run(&format!(
        "osmium check-refs -i {CENTRE} | grep -o 'w[0-9]*' | osmium removeid -i - {CENTRE} -O -o {STREETS}"
    ))?;
    let with_store = |store: &str, words: &[&str]| {
        Call::new(&[&["env", &format!("OITIN_MAPS={store}"), OITIN], words].concat(), 0)
    };
    let add = |feed: &str| with_store(&format!("{feed}.store"), &["maps", "add", feed]);
    let mend = |store: &str| with_store(store, &["arrange", "--diff", "week.kdl"]);
    let peer = |name: &str| Call::new(&["transit/bin/python", PEERS, name, &city, STREETS], 0);
    println!("\n| Job | oitin | Beside it | That takes | oitin's time over it |\n|---|---|---|---|---|");
    for (job, other, calls) in [
        (
            "30 places, every hour",
            "ferrobus",
            [Call::new(&[own.to_str().context("a path")?, "--every-hour", &city], 0), peer("ferrobus")],
        ),
        ("Loading the feed", "nigiri", [add(&city), peer("nigiri")]),
        ("Loading ten times the feed", "The feed", [add(&cities), add(&city)]),
        ("Mending a week", "With no timetable", [mend(&format!("{city}.store")), mend("")]),
    ] {
        let measured = side_by_side(&calls)?;
        println!(
            "| {job} | {} | {other} | {} | {:.2}× |",
            measured[0],
            measured[1],
            measured[0].seconds / measured[1].seconds
        );
    }
    Ok(())
}

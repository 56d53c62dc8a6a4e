//! Travel times from the invented streets of `fixtures/map`, in `locate` and in `arrange`.

use crate::locate::locate;
use crate::{Folder, NAME, in_repository};

const STOPS: &str = "stop west Q1 Go lat=41.15 lng=-8.61; stop east Q2 Go lat=41.15 lng=-8.6
    stop near Q3 Go lat=41.15 lng=-8.608; stop far Q4 Go lat=41.15 lng=-8.602
    stop foot Q5 Go lat=41.153 lng=-8.61; stop hill Q6 Go lat=41.156 lng=-8.61; stop yard Q7 Go lat=41.1531 lng=-8.605
    stop island Q8 Go lat=41.14 lng=-8.609; stop town Q9 Go lat=41.453 lng=-8.6; stop bank Q10 Go lat=41.15 lng=-8.62
    stop sea Q11 Go lat=41.15 lng=-8.7";
const MAP: &str = "--map streets.osm.pbf";

fn with_map(inside: &str) -> Folder {
    let folder = Folder::with(&[(
        NAME,
        &format!("// oitin: allow quality\nitinerary T tz=\"Europe/Lisbon\" {{\n{inside}\n}}\n"),
    )]);
    std::fs::copy(in_repository("fixtures/map/streets.osm.pbf"), folder.path("streets.osm.pbf")).unwrap();
    folder
}

/// The result and the message for the route `r`.
fn measured(lines: &str) -> String {
    let report = locate(&with_map(&format!("{STOPS}\n{lines}\nday \"2027-04-20\"")), MAP).1;
    ["result", "message"].map(|key| report["routes"][0][key].as_str().unwrap()).join(": ")
}

#[test]
fn each_traveller_takes_the_way_that_is_open_to_them() {
    for (lines, expected) in [
        ("route r west east drive", "found: 0.84 km, 2 min to drive"),
        // Round the block, as the street is one-way and the shortcut has a bollard.
        ("route r east west drive", "found: 1.5 km, 4 min to drive"),
        ("route r near far drive", "found: 0.5 km, 2 min to drive"),
        ("route r far near drive", "found: 1.8 km, 4 min to drive"),
        ("route r far near walk", "found: 0.5 km, 7 min to walk"),
        ("route r east foot bike", "found: 0.9 km, 4 min to bike"),
        ("route r foot hill walk", "found: 0.33 km, 8 min to walk"),
        ("request { needs wheelchair; }; route r foot hill walk", "found: 1.7 km, 27 min to walk"),
        ("route r yard foot walk", "found: 0.43 km, 6 min to walk"),
        ("route r west bank walk", "found: 8.9 km, 1 h 55 to walk"),
        ("route r west town drive", "found: 34.5 km, 31 min to drive"),
        ("route r west east walk visibility=private", "found: 0.84 km, 11 min to walk"),
    ] {
        assert_eq!(measured(lines), expected, "{lines}");
    }
}

#[test]
fn no_time_is_guessed() {
    assert_eq!(
        measured("route r west island drive"),
        "no-road: the map has no way to drive between its stops without a ferry"
    );
    assert!(measured("route r west sea walk").starts_with("skipped: it has no time, as it leaves the map"));
    assert!(measured("route r west east train").starts_with("skipped"));
    assert_eq!(
        measured("route r west bank walk max=0.3"),
        "too-slow: 8.9 km, 1 h 55 to walk, but its `max` is 18 min"
    );
}

const CLOSED_FIRST: &str = r#"stop west Q1 Go lat=41.15 lng=-8.61 cat=accommodation
    stop east Q2 Go lat=41.15 lng=-8.6 min=1 hours="14:00-15:00"; stop hill Q6 Go lat=41.156 lng=-8.61 min=1 hours="10:00-11:00"
    route a west east walk min=0.2; route b east hill walk min=0.3
    day "2027-04-20" { stop west; route a; stop east; route b; stop hill; }"#;

#[test]
fn arrange_takes_new_ways_from_the_map() {
    let folder = with_map(CLOSED_FIRST);
    let out = folder.run(&format!("arrange {NAME} {MAP}")).out;
    assert!(
        out.contains("added      walk from Q1 to Q6, 12 min") && out.contains("© OpenStreetMap"),
        "{out}"
    );
    assert!(
        folder.read(NAME).contains("west hill walk min=0.2 dist=0.7 note=\"Estimated from OpenStreetMap"),
        "{}",
        folder.read(NAME)
    );
}

#[test]
fn a_broken_map_changes_nothing() {
    let folder = with_map(CLOSED_FIRST);
    let (before, map) = (folder.read(NAME), std::fs::read(folder.path("streets.osm.pbf")).unwrap());
    for (bytes, reason) in [(&map[..map.len() - 9], "cut short"), (b"<osm/>", "not an OpenStreetMap extract")]
    {
        std::fs::write(folder.path("streets.osm.pbf"), bytes).unwrap();
        let output = folder.run(&format!("arrange {NAME} {MAP}"));
        assert_eq!((output.status, &folder.read(NAME)), (2, &before));
        assert!(output.err.contains(reason), "{}", output.err);
    }
}

#[test]
fn signs_squares_and_kerbs_count_and_a_street_of_two_maps_counts_once() {
    let stops = "stop south Q1 Go lat=41.147 lng=-8.6; stop west Q2 Go lat=41.15 lng=-8.604; stop corner Q3 Go lat=41.152 lng=-8.607
        stop beyond Q4 Go lat=41.152 lng=-8.609; stop a Q5 Go lat=41.151 lng=-8.605; stop b Q6 Go lat=41.151 lng=-8.606";
    for (lines, expected) in [
        ("route r south west drive", "1.6 km"),
        ("route r west south drive", "0.67 km"),
        ("route r south west bike", "0.67 km"),
        ("route r west corner walk", "0.34 km"),
        ("route r a b walk", "0.08 km"),
        ("route r a corner walk", "0.2 km"),
        ("route r corner beyond walk", "0.17 km"),
        ("request { needs wheelchair; }; route r corner beyond walk", "0.48 km"),
    ] {
        let folder = with_map(&format!("{stops}\n{lines}\nday \"2027-04-20\""));
        std::fs::copy(in_repository("fixtures/map/turns.osm.pbf"), folder.path("turns.osm.pbf")).unwrap();
        let [once, twice] =
            ["--map turns.osm.pbf --refresh", "--map turns.osm.pbf --map turns.osm.pbf --refresh"]
                .map(|flags| locate(&folder, flags).1["routes"][0]["message"].as_str().unwrap().to_owned());
        assert!(once.starts_with(expected) && once == twice, "{lines}: {once}, {twice}");
    }
}

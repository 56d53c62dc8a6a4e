//! `locate` with no server: airports, and the invented town of `fixtures/map`.

use serde_json::Value;

use crate::{Folder, NAME, in_repository};

/// A day in the town, with a stop for each of these lines.
pub fn trip(stops: &[&str]) -> String {
    let id = |line: &&str| line.split(' ').next().unwrap().to_owned();
    let defined: String = stops.iter().map(|line| format!("  stop {line}\n")).collect();
    let listed: String = stops.iter().map(|line| format!("    stop {}\n", id(line))).collect();
    format!(
        "// oitin: allow quality\nitinerary Town tz=\"Europe/Lisbon\" {{\n{defined}  day \"2027-04-20\" {{\n{listed}  }}\n}}\n"
    )
}

fn in_town(stops: &[&str]) -> Folder {
    let folder = Folder::with(&[(NAME, &trip(stops))]);
    std::fs::copy(in_repository("fixtures/map/town.osm.pbf"), folder.path("town.osm.pbf")).unwrap();
    folder
}

/// The exit status and the JSON report.
pub fn locate(folder: &Folder, flags: &str) -> (i32, Value) {
    let output = folder.run(format!("locate {NAME} --format json {flags}").trim());
    (output.status, serde_json::from_str(&output.out).unwrap_or_else(|_| panic!("{output:?}")))
}

const MAP: &str = "--map town.osm.pbf";

#[test]
fn names_as_models_write_them_find_the_place_and_not_its_tram_stop() {
    for (name, id) in [
        ("Museu da Mare", "osm:way/100"),
        ("Visit the Tide Museum", "osm:way/100"),
        ("Lunch at Cafe Alvorada", "osm:node/11"),
        ("Hotel Sao Telmo", "osm:node/12"),
        ("Jardim das Garças", "osm:relation/200"),
    ] {
        let folder = in_town(&[&format!("a \"{name}\" Go")]);
        let (status, report) = locate(&folder, MAP);
        assert_eq!(status, 0, "{name}");
        assert_eq!(report["stops"][0]["result"], "found", "{name}");
        assert!(folder.read(NAME).contains(id), "{name}");
    }
}

#[test]
fn it_adds_once_keeps_what_is_there_and_replaces_only_on_refresh() {
    let folder = in_town(&[r#"a "Tide Museum" Go hours="24/7" // asked by phone"#]);
    let before = folder.read(NAME);
    let preview = folder.run(&format!("locate {NAME} --diff {MAP}"));
    assert!(preview.out.contains("osm:way/100"), "{preview:?}");
    assert_eq!(folder.read(NAME), before);

    locate(&folder, MAP);
    let located = folder.read(NAME);
    for part in ["41.1503", "-8.6095", "Cais Velho", "\"24/7\"", "// asked by phone"] {
        assert!(located.contains(part), "{part} in {located}");
    }
    let again = locate(&folder, &format!("{MAP} {MAP}")).1;
    assert_eq!(again["stops"][0]["result"], "kept");
    assert!(
        again["stops"][0]["message"]
            .as_str()
            .unwrap()
            .contains("differ from the map's, \"Tu-Su 10:00-18:00\"")
    );
    assert_eq!(folder.read(NAME), located);

    locate(&folder, &format!("{MAP} --refresh"));
    assert_eq!(folder.read(NAME), located.replace("24/7", "Tu-Su 10:00-18:00"));
}

#[test]
fn what_needs_a_person_is_reported_and_left_alone() {
    for (stop, result, candidates) in [
        (r#"a "Padaria Trigal" Go"#, "ambiguous", 2),
        (r#"a "Zeppelin Hangar" Go"#, "not-found", 0),
        (r#"a "Taberna do Sargo" Go"#, "conflict", 1),
        (r#"a "Tide Museum" Go { coord 41.3 -8.6; }"#, "conflict", 1),
    ] {
        let folder = in_town(&[stop]);
        let (status, report) = locate(&folder, MAP);
        assert_eq!(status, 1, "{stop}");
        assert_eq!(report["stops"][0]["result"], result, "{stop}");
        assert_eq!(report["stops"][0]["candidates"].as_array().unwrap().len(), candidates, "{stop}");
        assert_eq!(folder.read(NAME), trip(&[stop]));
    }
}

#[test]
fn an_address_or_an_id_settles_which_branch_is_meant() {
    for clue in [r#"addr="Avenida do Molhe 88""#, r#"place_id="osm:node/14""#] {
        let folder = in_town(&[&format!("a \"Padaria Trigal\" Go {clue}")]);
        assert_eq!(locate(&folder, MAP).0, 0);
        assert!(folder.read(NAME).contains("41.159"), "{clue}");
    }
}

#[test]
fn text_from_the_map_stays_text_and_unreadable_hours_stay_out() {
    let folder = in_town(&[r#"a "Livraria Buzio" Go"#]);
    let output = folder.run(&format!("locate {NAME} {MAP}"));
    assert!(!output.out.contains('\u{1b}'));
    let stop =
        oitin_engine::parse(&folder.read(NAME), &Default::default()).unwrap().itinerary.stops.remove(0);
    assert!(stop.addr.unwrap().contains("Rua \"Torta\" } [31m"));
    assert_eq!(stop.hours, None);
}

#[test]
fn an_airport_needs_no_source() {
    let folder = Folder::with(&[(NAME, &trip(&[r#"a "Narita Airport" Land code=NRT"#]))]);
    assert_eq!(locate(&folder, "").1["stops"][0]["written"], serde_json::json!(["coord", "tz"]));
    assert!(folder.read(NAME).contains("Asia/Tokyo"));
}

#[test]
fn an_extract_that_is_cut_short_or_is_none_changes_nothing() {
    let stops = [r#"a "Cafe Alvorada" Go"#];
    let folder = in_town(&stops);
    let whole = std::fs::read(folder.path("town.osm.pbf")).unwrap();
    let with_a_begun_block = [&whole[..], &[0, 0]].concat();
    for bytes in
        [&whole[..0], &whole[..9], &whole[..200], &whole[..whole.len() - 1], &with_a_begun_block, b"<osm/>"]
    {
        std::fs::write(folder.path("town.osm.pbf"), bytes).unwrap();
        let output = folder.run(&format!("locate {NAME} {MAP}"));
        assert_eq!(output.status, 2, "{output:?}");
        assert!(output.err.contains("cannot read the map town.osm.pbf"), "{output:?}");
        assert_eq!(folder.read(NAME), trip(&stops));
    }
}

#[test]
fn copies_credit_the_map_and_a_calendar_reads_back_without_the_credit() {
    let folder = in_town(&[r#"a "Tide Museum" Go arr="11:00" note="Take the lift.""#]);
    let copy = |target: &str| folder.run(&format!("convert {NAME} --to {target}")).out;
    assert!(!copy("md").contains("OpenStreetMap"));
    locate(&folder, MAP);
    for target in ["md", "html", "ics", "geojson", "gpx"] {
        assert!(copy(target).replace("\r\n ", "").contains("OpenStreetMap contributors"), "{target}");
    }
    let back = folder.pipe("convert - --to kdl", &copy("ics")).out;
    assert!(back.contains("Take the lift."), "{back}");
    assert_eq!(
        folder.pipe("convert - --to md", &back).out.matches("OpenStreetMap contributors").count(),
        1,
        "{back}"
    );
}

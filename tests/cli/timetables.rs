//! Journeys on the timetable of an invented island, from the feed to the copies.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::Value;

use crate::store::Site;
use crate::{Folder, NAME, in_repository};

/// Bus 5 leaves the quay at 20 past from 08:20 to 15:20, and the lighthouse at 10 to from 08:50 to 15:50. It takes 20 minutes,
/// and runs in summer 2027 but not on Sundays. The 10:20 has steps. `changes` are lines to add to a table.
pub fn island(changes: &[(&str, &str)]) -> Vec<u8> {
    let (mut trips, mut times) = (String::new(), String::new());
    for hour in 8..16 {
        trips += &format!(
            "\nout{hour},5,summer,Cape,{}\nback{hour},5,summer,Town,1",
            if hour == 10 { 2 } else { 1 }
        );
        times += &format!("\nout{hour},{hour}:20:00,quay,1\nout{hour},{hour}:40:00,light,2");
        times += &format!("\nback{hour},{hour}:50:00,light,1\nback{hour},{}:10:00,quay,2", hour + 1);
    }
    let week = "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date";
    let tables = [
        ("agency", "agency_name,agency_timezone\nIsle <Lines>,Atlantic/Azores".to_owned()),
        (
            "stops",
            "stop_id,stop_name,stop_lat,stop_lon\nquay,The Quay,38.5,-28.6\nlight,Lighthouse Road,38.6,-28.6"
                .to_owned(),
        ),
        ("routes", "route_id,route_short_name,route_type\n5,5,3".to_owned()),
        ("calendar", format!("{week}\nsummer,1,1.0,1,1,1,1,0,20270601,20270831")),
        ("trips", format!("trip_id,route_id,service_id,trip_headsign,wheelchair_accessible{trips}")),
        ("stop_times", format!("trip_id,departure_time,stop_id,stop_sequence{times}")),
    ];
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, table) in tables {
        zip.start_file(format!("{name}.txt"), zip::write::SimpleFileOptions::default()).unwrap();
        let more = changes.iter().filter(|it| it.0 == name).map(|it| it.1);
        zip.write_all([&*table].into_iter().chain(more).collect::<Vec<_>>().join("\n").as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Only the first of its feeds is open, current and near the island.
pub fn catalogue(site: &str) -> String {
    let corners = ["minimum_latitude", "maximum_latitude", "minimum_longitude", "maximum_longitude"]
        .map(|it| format!("location.bounding_box.{it}"));
    let rows =
        [("active", 0, 38), ("deprecated", 0, 38), ("active", 1, 38), ("active", 0, 10)].into_iter().zip(1..);
    let row = |((status, key, south), id)| {
        format!(
            "\nmdb-{id},gtfs,Isle,{status},{key},{site}/mdb-{id}/latest.zip,https://isle.example/terms,{south},{},-29,-28",
            south + 1
        )
    };
    format!(
        "id,data_type,provider,status,urls.authentication_type,urls.latest,urls.license,{}",
        corners.join(",")
    ) + &String::from_iter(rows.map(row))
}

fn trip(inside: &str) -> String {
    format!(
        "// oitin: allow quality\nitinerary Isle tz=\"Atlantic/Azores\" {{
        stop inn Inn Sleep cat=accommodation lat=38.5 lng=-28.6
        stop light Lighthouse Climb cat=attraction min=1 lat=38.6 lng=-28.6
        {inside}\n}}"
    )
}

fn on_the_island(inside: &str) -> Folder {
    let folder = Folder::with(&[(NAME, &trip(inside))]);
    fs::write(folder.path("isle.zip"), island(&[])).unwrap();
    assert!(folder.run("maps add isle.zip").out.contains("Isle <Lines> for 2027-06-01 to 2027-08-31"));
    folder
}

fn text(folder: &Folder) -> String {
    fs::read_to_string(folder.path(NAME)).unwrap()
}

/// The result and the message of each route.
fn located(folder: &Folder) -> Vec<String> {
    let report: Value =
        serde_json::from_str(&folder.run(&format!("locate {NAME} --format json")).out).unwrap();
    let told =
        |it: &Value| format!("{}: {}", it["result"].as_str().unwrap(), it["message"].as_str().unwrap());
    report["routes"].as_array().unwrap().iter().map(told).collect()
}

#[test]
fn only_what_the_feed_knows_is_a_fault() {
    let folder = on_the_island("");
    for (route, date, expected) in [
        (
            "inn light transit dep=\"09:00\"",
            "06-15",
            "found: Set out by 09:20. Bus 5 from The Quay at 09:20 to Lighthouse Road at 09:40",
        ),
        ("inn light transit arr=\"11:00\"", "06-15", "found: Set out by 10:20"),
        ("inn light transit dep=\"09:00\" arr=\"09:25\"", "06-15", "too-slow: Set out by 09:20"),
        ("inn light bus dep=\"09:20\"", "06-15", "found: Bus 5"),
        (
            "inn light bus dep=\"09:45\"",
            "06-15",
            "no-service: Isle <Lines> has no bus there at 09:45; the nearest are at 09:20 and 10:20",
        ),
        (
            "light inn transit dep=\"16:00\"",
            "06-15",
            "no-service: the last departure by Isle <Lines> is at 15:50",
        ),
        ("inn light bus dep=\"09:20\"", "06-13", "no-service: Isle <Lines> has no bus there on Sun 13 Jun"),
        ("inn light bus dep=\"09:45\" status=confirmed", "06-15", "skipped: it is booked"),
        ("inn light ferry dep=\"09:45\"", "06-15", "skipped: no timetable here serves"),
        ("inn light bus dep=\"09:45\"", "11-16", "skipped: the timetable does not reach this date"),
        ("inn light transit", "06-15", "skipped: the plan does not say when"),
    ] {
        fs::write(folder.path(NAME), trip(&format!("route r {route}\nday \"2027-{date}\" {{ route r; }}")))
            .unwrap();
        let told = located(&folder).remove(0);
        assert!(told.starts_with(expected), "{route} on {date}: {told}");
    }
}

const OUTING: &str = "route out inn light transit; route back light inn transit
    day \"2027-06-15\" { stop inn dep=\"10:00\"; route out; stop light; route back; stop inn; }";

#[test]
fn each_journey_follows_the_last_and_every_copy_has_it_with_its_credit() {
    let folder = on_the_island(OUTING);
    assert!(located(&folder)[1].starts_with("found: Bus 5 from Lighthouse Road at 11:50"));
    assert!(located(&folder).iter().all(|it| it.starts_with("kept")));
    folder.run("maps remove isle");
    for target in ["text", "md", "ics", "html"] {
        let copy = folder.run(&format!("convert {NAME} --to {target}")).out.replace("\r\n ", "");
        assert!(copy.contains("Bus 5 from The Quay at 10:20") && copy.contains("Timetables: Isle"), "{copy}");
        assert!(target != "html" || !copy.contains("<Lines>"));
    }
    assert!(!folder.run(&format!("convert {NAME} --to md --audience exec")).out.contains("Lighthouse Road"));
}

#[test]
fn a_wheelchair_waits_for_the_next_bus_and_a_later_date_is_typical() {
    let folder =
        on_the_island(&format!("request {{ needs wheelchair; }}\n{}", OUTING.replace("06-15", "11-16")));
    let told = located(&folder).remove(0);
    assert!(told.contains("at 11:20") && told.contains("typical"), "{told}");
}

#[test]
fn a_walk_is_called_best_only_where_the_vehicles_are_known() {
    let ways = "stop pier Pier See lat=38.501 lng=-28.6\nroute r inn pier transit dep=\"09:00\"\nday \"2027-11-14\" { route r; }";
    assert!(located(&on_the_island(ways))[0].starts_with("skipped"));
    assert!(
        located(&on_the_island(&ways.replace("11-14", "06-15")))[0]
            .starts_with("found: Walking is best at this time.")
    );
}

#[test]
fn no_ride_survives_a_move() {
    let folder = on_the_island(OUTING);
    located(&folder);
    let before = text(&folder);
    fs::write(folder.path(NAME), before.replace("dep=\"10:00\"", "dep=\"12:00\"")).unwrap();
    assert!(folder.run(&format!("validate {NAME}")).out.contains("stale-journey"));
    assert!(!folder.run(&format!("show {NAME}")).out.contains("Bus 5"));

    fs::write(folder.path(NAME), &before).unwrap();
    assert!(
        folder
            .run(&format!("shift {NAME} --days 1"))
            .err
            .contains("the rides of \"out\" and \"back\" no longer hold")
    );
    assert!(!text(&folder).contains("Bus 5"));

    fs::write(folder.path(NAME), &before).unwrap();
    let edited = crate::run_in(&folder.path(""), &["edit", NAME, "stop light min=2"], "");
    assert!(text(&folder).contains("T12:50") && !text(&folder).contains("T11:50"), "{edited:?}");
}

#[test]
fn arranging_and_filling_catch_the_last_bus() {
    let late = "route out inn light transit; route back light inn transit
        day \"2027-06-15\" { stop inn; route out; stop light arr=\"16:00\"; route back; stop inn; }";
    let empty = "day \"2027-06-13\" { stop inn; stop inn; }\nday \"2027-06-14\" { stop inn; stop inn; }";
    for (inside, flag, ride) in [(late, "", "2027-06-15T15:50"), (empty, " --fill", "2027-06-14T")] {
        let folder = on_the_island(inside);
        let done = folder.run(&format!("arrange {NAME}{flag}"));
        assert!(done.status == 0 && text(&folder).contains(ride), "{done:?}\n{}", text(&folder));
        assert!(located(&folder).iter().all(|it| it.starts_with("kept")), "{:?}", located(&folder));
        assert!(folder.run(&format!("arrange {NAME}")).out.contains("Nothing to arrange"));
    }
}

#[test]
fn arranging_names_a_bus_that_it_may_not_move_and_that_does_not_run() {
    let folder = on_the_island("route r inn light bus dep=\"09:45\"\nday \"2027-06-15\" { route r; }");
    assert!(folder.run(&format!("arrange {NAME}")).err.contains("has no bus there at 09:45"));
}

#[test]
fn whoever_has_missed_the_last_bus_is_told_so() {
    let folder = on_the_island(OUTING);
    let at = |time: &str| folder.run(&format!("arrange {NAME} --diff --at light --now 2027-06-15T{time}"));
    assert_eq!(at("15:00").status, 0);
    assert!(
        at("16:00").out.contains("For Inn, the last departure by Isle <Lines> is at 15:50"),
        "{:?}",
        at("16:00")
    );
}

#[test]
fn a_bad_row_is_named_and_a_bad_feed_is_refused() {
    let folder = Folder::with(&[(NAME, &trip(OUTING)), ("page.zip", "<html>")]);
    let odd = [
        ("stop_times", "out9,noon,quay,3"),
        ("stop_times", "out10,09:00:00,quay,3"),
        ("stops", "x,X,north,0"),
    ];
    fs::write(folder.path("odd.zip"), island(&odd)).unwrap();
    let done = folder.run(&format!("locate {NAME} --timetable odd.zip"));
    for part in [
        "row 34 of stop_times.txt is skipped: its departure_time \"noon\"",
        "\"out10\" is skipped: its times run backwards",
        "row 4 of stops.txt",
    ] {
        assert!(done.err.contains(part), "{done:?}");
    }
    assert!(done.out.contains("The Quay at 11:20"), "{done:?}");

    // The directory at the end of the archive says what each table unpacks to.
    let mut huge = island(&[]);
    let entry = huge.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    huge[entry + 24..entry + 28].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    fs::write(folder.path("huge.zip"), huge).unwrap();
    for (name, cause) in [("page.zip", "is no zip file"), ("huge.zip", "the most is 2000 MB")] {
        let done = folder.run(&format!("maps add {name}"));
        assert!(done.status == 2 && done.err.contains(name) && done.err.contains(cause), "{done:?}");
    }
}

#[test]
fn only_a_yes_fetches_the_open_feeds_around_the_trip() {
    let (site, folder) = (Site::new(false), Folder::with(&[(NAME, &trip(OUTING))]));
    assert!(site.run(&folder, &format!("locate {NAME}")).err.contains("There are no timetables"));
    assert_eq!(site.fetched(), [""; 0]);
    site.run(&folder, &format!("locate {NAME} --download"));
    assert_eq!(
        site.fetched().into_iter().filter(|it| it.ends_with(".zip")).collect::<Vec<_>>(),
        ["GET /mdb-1/latest.zip"]
    );
    assert!(folder.run(&format!("show {NAME}")).out.contains("https://isle.example/terms"));
}

#[test]
fn reads_a_timetable_and_a_trip_that_the_first_release_with_them_stored() {
    let stored = in_repository("fixtures/released/store-1");
    let folder = Folder::with(&[(NAME, &fs::read_to_string(stored.join("isle.kdl")).unwrap())]);
    fs::create_dir_all(folder.path(".cache/maps")).unwrap();
    fs::copy(stored.join("isle.map"), folder.path(".cache/maps/isle.map")).unwrap();
    assert!(located(&folder).iter().all(|it| it.starts_with("kept") && it.contains("Bus 5")));
}

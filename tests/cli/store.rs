//! The maps that are kept, with a stand-in for Geofabrik on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::{Folder, NAME, Output, command, finish, in_repository};

const TOWN: &str = include_str!("../../fixtures/map/town.oitinerary.kdl");
const STORED: &str = ".cache/maps/town.map";

/// It serves the invented town as the region "porto", and notes each request.
pub struct Site {
    url: String,
    asked: Arc<Mutex<Vec<String>>>,
}

impl Site {
    pub fn new(breaks_off: bool) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { url: format!("http://{}", listener.local_addr().unwrap()), asked: Arc::default() };
        let region = |id: &str, parent: Option<&str>, [west, south, east, north]: [f64; 4]| {
            let ring = [[west, south], [east, south], [east, north], [west, north], [west, south]];
            let urls = json!({"pbf": format!("{}/{id}-latest.osm.pbf", site.url)});
            json!({"geometry": {"type": "MultiPolygon", "coordinates": [[ring]]}, "properties": {"id": id, "name": id, "parent": parent, "urls": urls}})
        };
        let regions = [
            region("europe", None, [-30.0, 30.0, 40.0, 70.0]),
            region("porto", Some("portugal"), [-9.0, 41.0, -8.0, 42.0]),
            region("portugal", Some("europe"), [-10.0, 36.0, -6.0, 43.0]),
        ];
        let (catalogue, asked) = (json!({"features": regions}).to_string().into_bytes(), site.asked.clone());
        let map = fs::read(in_repository("fixtures/map/town.osm.pbf")).unwrap();
        let (feeds, feed) = (crate::timetables::catalogue(&site.url), crate::timetables::island(&[]));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let lines: Vec<String> = BufReader::new(&stream)
                    .lines()
                    .map(Result::unwrap)
                    .take_while(|it| !it.is_empty())
                    .collect();
                let request = lines[0].trim_end_matches(" HTTP/1.1").to_owned();
                let (status, body) = match request.split_once(' ').unwrap().1 {
                    "/index-v1.json" => ("200 OK", &catalogue[..]),
                    "/porto-latest.osm.pbf" => ("302 Found\r\nLocation: /porto-270101.osm.pbf", &[][..]),
                    "/feeds.csv" => ("200 OK", feeds.as_bytes()),
                    "/mdb-1/latest.zip" => ("200 OK", &feed[..]),
                    "/porto-270101.osm.pbf" => ("200 OK", &map[..]),
                    _ => ("404 Not Found", &[][..]),
                };
                let sent = if request.starts_with("HEAD") {
                    0
                } else {
                    body.len() / if breaks_off && body == map { 2 } else { 1 }
                };
                asked.lock().unwrap().push(request);
                let head = format!(
                    "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
                    body.len()
                );
                _ = stream.write_all(&[head.as_bytes(), &body[..sent]].concat());
            }
        });
        site
    }

    pub fn run(&self, folder: &Folder, line: &str) -> Output {
        let mut command = command(&folder.path(""));
        command.env("OITIN_MAPS_INDEX", format!("{}/index-v1.json", self.url));
        command.env("OITIN_FEEDS_INDEX", format!("{}/feeds.csv", self.url));
        finish(command, &folder.path(""), &line.split(' ').collect::<Vec<_>>(), "")
    }

    pub fn fetched(&self) -> Vec<String> {
        self.asked.lock().unwrap().drain(..).filter(|it| it.starts_with("GET")).collect()
    }
}

fn in_porto() -> Folder {
    Folder::with(&[(NAME, &TOWN.replacen("itinerary \"", "itinerary \"Porto: ", 1))])
}

fn with_the_town() -> Folder {
    let folder = Folder::with(&[(NAME, TOWN)]);
    fs::copy(in_repository("fixtures/map/town.osm.pbf"), folder.path("town.osm.pbf")).unwrap();
    assert_eq!(folder.run("maps add town.osm.pbf").status, 0);
    folder
}

fn files(folder: &Folder) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder.path(".cache/maps"))
        .unwrap()
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn only_a_yes_fetches_the_smallest_region_and_only_once() {
    let (site, folder) = (Site::new(false), in_porto());
    let unasked = site.run(&folder, &format!("locate {NAME}"));
    assert!(
        unasked.err.contains("This trip is in Porto") && unasked.err.contains("--download"),
        "{unasked:?}"
    );
    assert_eq!((site.run(&folder, "maps add Porto").status, site.asked.lock().unwrap().len()), (1, 0));

    site.run(&folder, &format!("locate {NAME} --download"));
    assert_eq!(
        site.fetched(),
        ["GET /index-v1.json", "GET /porto-latest.osm.pbf", "GET /porto-270101.osm.pbf"]
    );
    assert!(folder.read(NAME).contains("osm:way/100"));
    site.run(&folder, &format!("locate {NAME} --download"));
    assert_eq!(site.fetched(), [""; 0]);
    assert!(folder.run("maps list").out.contains("ODbL"));

    assert_eq!(site.run(&folder, "maps update").status, 1);
    assert_eq!(site.run(&folder, "maps update porto --download").status, 0);
    assert_eq!((site.fetched().len(), files(&folder)), (2, vec!["lock".to_owned(), "porto.map".to_owned()]));
}

#[test]
fn a_download_that_breaks_off_or_a_store_that_cannot_be_written_changes_nothing() {
    let (folder, before) = (in_porto(), in_porto().read(NAME));
    let broken = Site::new(true).run(&folder, &format!("locate {NAME} --download"));
    assert!(broken.status == 2 && broken.err.contains("cannot download"), "{broken:?}");
    assert_eq!((folder.read(NAME), files(&folder)), (before, vec!["lock".to_owned()]));

    // Writing to this device fails as on a full disk.
    #[cfg(target_os = "linux")]
    {
        let folder = with_the_town();
        let before = fs::read(folder.path(STORED)).unwrap();
        std::os::unix::fs::symlink("/dev/full", folder.path(".cache/maps/adding.part")).unwrap();
        let full = folder.run("maps update");
        assert!(full.status == 2 && full.err.contains("cannot write to"), "{full:?}");
        assert_eq!((fs::read(folder.path(STORED)).unwrap(), files(&folder).len()), (before, 2));
    }
}

#[test]
fn two_runs_at_once_fetch_one_map() {
    let (site, folder) = (Site::new(false), in_porto());
    std::thread::scope(|scope| {
        for run in [0, 1].map(|_| scope.spawn(|| site.run(&folder, "maps add Porto --download"))) {
            assert_eq!(run.join().unwrap().status, 0);
        }
    });
    assert_eq!(site.fetched().iter().filter(|it| it.contains("270101")).count(), 1);
}

#[test]
fn a_stored_map_gives_what_its_extract_gives_and_only_where_it_is() {
    let (kept, given) = (with_the_town(), with_the_town());
    fs::remove_file(kept.path("town.osm.pbf")).unwrap();
    kept.run(&format!("locate {NAME}"));
    given.run(&format!("locate {NAME} --map town.osm.pbf"));
    assert!(
        kept.read(NAME) == given.read(NAME) && kept.read(NAME).contains("cat=attraction"),
        "{}",
        kept.read(NAME)
    );

    // Lisbon has the same clock, and may have a museum of the same name.
    let in_lisbon = TOWN.replacen("itinerary \"", "itinerary \"Lisbon: ", 1);
    fs::write(kept.path(NAME), &in_lisbon).unwrap();
    kept.run(&format!("locate {NAME}"));
    assert_eq!(kept.read(NAME), in_lisbon);
}

#[test]
fn damage_anywhere_in_a_map_is_named_or_does_no_harm() {
    let folder = with_the_town();
    let (whole, locate) = (fs::read(folder.path(STORED)).unwrap(), format!("locate {NAME} --diff"));
    let sound = folder.run(&locate).out;
    let mut named = 0;
    for at in (0..whole.len()).step_by(whole.len() / 30) {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x80;
        for bytes in [&damaged[..], &whole[..at]] {
            fs::write(folder.path(STORED), bytes).unwrap();
            let output = folder.run(&locate);
            assert!(
                output.out == sound || (output.status == 2 && output.err.contains("town")),
                "{at}: {output:?}"
            );
            named += usize::from(output.status == 2);
        }
    }
    assert!(named > 40, "{named}");
    assert_eq!((folder.run("maps update town").status, folder.run(&locate).out), (0, sound));
}

#[test]
fn a_map_of_an_earlier_format_is_made_anew_and_one_of_this_still_opens() {
    let folder = with_the_town();
    let locate = format!("locate {NAME} --diff");
    let (sound, whole) = (folder.run(&locate).out, fs::read(folder.path(STORED)).unwrap());
    let with_version = |version: u8| {
        let mut bytes = whole.clone();
        bytes[b"oitinmap....{\"version\":".len()] = version;
        fs::write(folder.path(STORED), bytes).unwrap();
        folder.run(&locate)
    };
    assert!(with_version(b'9').err.contains("has format 9"));
    assert_eq!((with_version(b'0').out, fs::read(folder.path(STORED)).unwrap()), (sound.clone(), whole));
    fs::copy(in_repository("fixtures/released/store-1/town.map"), folder.path(STORED)).unwrap();
    assert_eq!(folder.run(&locate).out, sound);
}

#[test]
fn two_extracts_of_one_name_are_both_kept() {
    let folder = with_the_town();
    fs::create_dir(folder.path("other")).unwrap();
    fs::copy(in_repository("fixtures/map/streets.osm.pbf"), folder.path("other/town.osm.pbf")).unwrap();
    folder.run("maps add other/town.osm.pbf town.osm.pbf");
    assert_eq!(files(&folder), ["lock", "town-2.map", "town.map"]);
    assert_eq!(
        (folder.run("maps remove town nowhere").status, folder.run("maps remove town-2").status),
        (2, 0)
    );
    assert_eq!(files(&folder), ["lock", "town.map"]);
}

#[test]
fn the_hook_writes_in_what_the_map_knows_and_tells_the_model() {
    let folder = with_the_town();
    let event = json!({"tool_input": {"file_path": folder.path(NAME)}}).to_string();
    let told = folder.pipe("hook --fix --locate", &event);
    assert!(
        told.status == 2 && told.err.contains("error[closed]") && told.err.contains("Read it again"),
        "{told:?}"
    );
    assert!(!folder.pipe("hook --fix --locate", &event).err.contains("Read it again"));
}

/// The tests that need a real town share one index of it.
fn in_helsinki() -> Folder {
    let folder =
        Folder::with(&[(NAME, &fs::read_to_string(in_repository("examples/helsinki/draft.kdl")).unwrap())]);
    fs::copy(in_repository("examples/helsinki/centre.osm.pbf"), folder.path("centre.osm.pbf")).unwrap();
    folder.run("maps add centre.osm.pbf");
    folder
}

#[test]
fn real_places_are_found_by_name_kind_and_hour() {
    let folder = in_helsinki();
    let find = |words: &str| {
        let output = folder.run(&format!("find {words} --format json"));
        let found: Value = serde_json::from_str(&output.out).unwrap_or_else(|_| panic!("{output:?}"));
        found["places"].as_array().unwrap().clone()
    };
    let names = |words: &str| {
        find(words).iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(names("museums --near Ateneum --open 2027-05-11T11:00")[0], "Ateneum");
    assert!(!names("museum --near Ateneum --open 2027-05-10T11:00").contains(&"Ateneum".to_owned()));
    assert_eq!(names("kiasma")[0], "Kiasma");
    let sushi = find("sushi --near 60.17,24.94 --limit 4");
    assert!(
        sushi.len() == 4
            && sushi.is_sorted_by_key(|it| it["km"].as_f64())
            && sushi.iter().all(|it| it["cat"] == "food"),
        "{sushi:?}"
    );
    for (words, reason) in
        [("museum", "say where"), ("museum --near Paris", "no map of"), ("museum --near 91,0", "no latitude")]
    {
        let output = folder.run(&format!("find {words}"));
        assert!(output.status == 2 && output.err.contains(reason), "{output:?}");
    }
}

#[test]
fn the_page_has_the_streets_and_a_shared_copy_none_of_a_private_stop() {
    let folder = in_helsinki();
    folder.run(&format!("locate {NAME}"));
    let page = |flags: &str| folder.run(format!("convert {NAME} --to html {flags}").trim()).out;
    let whole = page("");
    assert!(
        [">Mikonkatu<", "class=\"green\"", "© OpenStreetMap"].iter().all(|it| whole.contains(it))
            && whole.len() < 200_000
    );
    let walk = whole.split("class=\"leg walk\" points=\"").nth(1).unwrap().split('"').next().unwrap();
    assert!(walk.split(' ').count() > 4, "{walk}");

    // Wherever the private stop is, the copy is the same.
    let private = folder.read(NAME).replace(
        "stop chapel \"Kamppi Chapel\" \"Sit in silence\"",
        "stop chapel Clinic Go visibility=private",
    );
    let copies = [private.clone(), private.replace("lat=60.169", "lat=60.176")].map(|text| {
        fs::write(folder.path(NAME), text).unwrap();
        (page(""), page("--audience team"))
    });
    assert!(copies[0].0 != copies[1].0 && copies[0].1.contains("class=\"street\""));
}

#[test]
fn plans_the_example_list_on_its_map() {
    let folder = Folder::with(&[]);
    let [list, map] =
        ["wish-list.txt", "centre.osm.pbf"].map(|it| in_repository("examples/helsinki").join(it));
    let plan = |output: &str| {
        let dates = ["--start", "2027-05-11", "--days", "3", "--stay", "Hotel Kämp"];
        let files = ["plan", list.to_str().unwrap(), "--map", map.to_str().unwrap(), "-o", output];
        crate::run_in(&folder.path(""), &[&files[..], &dates].concat(), "")
    };
    let done = plan("trip.oitinerary.kdl");
    let report = done.out + &done.err;
    assert!(done.status == 0 && report.contains("Placed 19 of 20 ideas: 0 errors, 0 warnings"), "{report}");
    assert!(report.contains("Fazer Café: 5 places fit"), "{report}");
    assert_eq!(crate::run_in(&folder.path(""), &["validate", "--strict"], "").status, 0);
    assert!(plan("trip.oitinerary.kdl").err.contains("--force replaces it"));
    assert!(plan("trip.html").err.contains("saved as .kdl or .json"));
}

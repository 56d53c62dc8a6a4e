//! `locate` as a client of servers on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use crate::locate::{locate, trip};
use crate::{Folder, NAME};

const MUSEUM: &str = r#"[{"osm_type": "way", "osm_id": 100, "lat": "41.1503", "lon": "-8.6095", "category": "tourism",
    "type": "museum", "name": "Museu da Maré", "display_name": "Museu da Maré, Portugal",
    "namedetails": {"name:en": "Tide Museum"}, "extratags": {"opening_hours": "We-Su 10:00-18:00"}}]"#;
const STOP: &str = r#"a "Tide Museum" Go arr="11:00""#;

struct Server {
    url: String,
    /// The head of each request.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Gives these replies in turn, and then the last again. Each is a status with any headers, and a body.
    fn replying(replies: &[(&str, &str)]) -> Self {
        let reply = |(head, body): &(&str, &str)| {
            format!("HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
        };
        let replies: Vec<String> = replies.iter().map(reply).collect();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for (turn, mut stream) in listener.incoming().flatten().enumerate() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                requests.lock().unwrap().push(lines.take_while(|line| !line.is_empty()).collect());
                // The client may hang up on a long reply.
                stream.write_all(replies[turn.min(replies.len() - 1)].as_bytes()).ok();
            }
        });
        server
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

#[test]
fn a_geocoder_is_asked_once_by_name_and_its_facts_are_checked() {
    let server = Server::replying(&[("200 OK", MUSEUM)]);
    let folder = Folder::with(&[(NAME, &trip(&[STOP]))]);
    let command = format!("locate {NAME} --diff --geocoder {}", server.url);
    let output = folder.run(&command);
    assert_eq!(output.status, 1);
    assert!(output.out.contains("Tide Museum is closed on Tuesday"), "{output:?}");
    let requests = server.requests();
    assert!(requests[0].starts_with("GET /search?q=Tide+Museum&"), "{requests:?}");
    assert!(requests[0].contains("user-agent: oitin/"), "{requests:?}");

    assert_eq!(folder.run(&command).out, output.out);
    assert_eq!(server.requests(), requests, "the second run is served from the cache");
}

#[test]
fn a_place_with_no_further_tags_is_found() {
    for tags in [r#", "extratags": null"#, r#", "extratags": []"#, ""] {
        let reply = MUSEUM.replace(r#", "extratags": {"opening_hours": "We-Su 10:00-18:00"}"#, tags);
        let server = Server::replying(&[("200 OK", &reply)]);
        let folder = Folder::with(&[(NAME, &trip(&[STOP]))]);
        assert_eq!(locate(&folder, &format!("--geocoder {}", server.url)).1["stops"][0]["result"], "found");
    }
}

#[test]
fn a_walk_that_needs_a_ferry_gets_no_time() {
    let server = Server::replying(&[(
        "200 OK",
        r#"{"trip": {"summary": {"length": 3, "time": 900, "has_ferry": true}}}"#,
    )]);
    let text = r#"itinerary T { stop a A G lat=38.706 lng=-9.144; stop b B G lat=38.688 lng=-9.148
        route r a b walk; day "2027-04-20" { route r; }; }"#;
    let folder = Folder::with(&[(NAME, text)]);
    let route = &locate(&folder, &format!("--router {}", server.url)).1["routes"][0];
    assert_eq!(route["result"], "no-road");
    assert!(route["message"].as_str().unwrap().contains("ferry"));
    assert!(!folder.read(NAME).contains("min"));
}

#[test]
fn a_private_stop_is_sent_only_with_the_flag() {
    let server = Server::replying(&[("200 OK", MUSEUM)]);
    let folder = Folder::with(&[(NAME, &trip(&[&format!("{STOP} visibility=private")]))]);
    let flags = format!("--geocoder {}", server.url);
    assert_eq!(locate(&folder, &flags).1["stops"][0]["result"], "skipped");
    assert_eq!(server.requests().len(), 0);
    assert_eq!(locate(&folder, &format!("{flags} --send-private")).1["stops"][0]["result"], "found");
}

#[test]
fn a_busy_server_is_asked_again_when_it_says() {
    let server = Server::replying(&[("429 Busy\r\nRetry-After: 0", ""), ("200 OK", MUSEUM)]);
    let folder = Folder::with(&[(NAME, &trip(&[STOP]))]);
    assert_eq!(locate(&folder, &format!("--geocoder {}", server.url)).1["stops"][0]["result"], "found");
}

#[test]
fn a_failing_server_is_asked_no_more_and_is_never_a_place_not_found() {
    let endless = format!("[{}]", " ".repeat(5 << 20));
    for (reply, cause) in [
        (("403 Forbidden", ""), "403"),
        (("429 Busy\r\nRetry-After: 3600", ""), "a wait of 3600 s"),
        (("302 Found\r\nLocation: /elsewhere", ""), "moved"),
        (("200 OK", "<html>"), "no answer of a Nominatim server"),
        (("200 OK", &endless), "limit"),
    ] {
        let server = Server::replying(&[reply]);
        let text = trip(&[STOP, r#"b "Cafe Alvorada" Eat"#]);
        let folder = Folder::with(&[(NAME, &text)]);
        let output = folder.run(&format!("locate {NAME} --geocoder {}", server.url));
        assert_eq!(output.status, 2, "{output:?}");
        assert!(output.err.contains(cause), "{output:?}");
        assert_eq!(server.requests().len(), 1);
        assert_eq!(folder.read(NAME), text);
    }
}

#[test]
fn a_router_fills_in_a_walk_or_contradicts_it() {
    let forty_minutes = ("200 OK", r#"{"trip": {"summary": {"length": 3.21, "time": 2410}}}"#);
    let no_path = ("400 Bad Request", r#"{"error_code": 442, "error": "No path could be found for input"}"#);
    for (reply, duration, result, status) in [
        (forty_minutes, "", "found", 0),
        (forty_minutes, "dur max=0.25;", "too-slow", 1),
        (no_path, "", "no-road", 1),
    ] {
        let text = format!(
            "// oitin: allow quality\nitinerary T {{ stop a A Go {{ coord 41.15 -8.61; }}; stop b B Go {{ coord 41.17 -8.61; }}
            route r from=a to=b mode=walk {{ {duration} }}; day \"2027-04-20\" {{ stop a; route r; stop b; }}; }}"
        );
        let folder = Folder::with(&[(NAME, &text)]);
        let (exit, report) = locate(&folder, &format!("--router {}", Server::replying(&[reply]).url));
        assert_eq!(report["routes"][0]["result"], result);
        assert_eq!(exit, status, "{result}");
        if result == "found" {
            let route = oitin_engine::parse(&folder.read(NAME), &Default::default())
                .unwrap()
                .itinerary
                .routes
                .remove(0);
            assert_eq!(route.dist.unwrap().to_string(), "3.2");
            assert_eq!(route.dur.unwrap().min.unwrap().duration().as_mins(), 40);
        }
    }
}

#[test]
#[ignore = "needs the servers that .ci/real-servers.sh starts"]
fn real_servers_place_a_day_in_helsinki() {
    let text = r#"itinerary Helsinki tz="Europe/Helsinki" {
      stop hotel "Hotel Kamp" Sleep cat=accommodation
      stop art "Ateneum Art Museum" Look cat=attraction arr="11:00"
      stop lunch "Lunch at Café Engel" Eat cat=food
      stop nowhere "Zeppelin Hangar of Atlantis" Dream
      route to-art from=hotel to=art mode=walk
      route to-lunch from=art to=lunch mode=walk { dur max=0.02; }
      day "2027-04-19" { stop hotel; route to-art; stop art; route to-lunch; stop lunch; stop nowhere; }
    }"#;
    let [geocoder, router] = ["OITIN_GEOCODER", "OITIN_ROUTER"].map(|name| std::env::var(name).unwrap());
    let folder = Folder::with(&[(NAME, text)]);
    let (_, report) = locate(&folder, &format!("--geocoder {geocoder} --router {router}"));
    let results =
        |key: &str| report[key].as_array().unwrap().iter().map(|it| it["result"].clone()).collect::<Vec<_>>();
    assert_eq!(results("stops"), ["found", "found", "found", "not-found"], "{report:#}");
    assert_eq!(results("routes"), ["found", "too-slow"], "{report:#}");
    assert!(folder.read(NAME).contains("osm:way/8033120"));
    assert!(folder.run(&format!("validate {NAME}")).out.contains("is closed on Monday"));
}

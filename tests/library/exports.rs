//! Each target, as snapshots and by what it promises.

use oitin_engine::{Audience, ConvertOptions, Target};

use crate::invariants::convert;
use crate::{TRIP, edited, read, snapshot, trip};

fn unfolded(calendar: &str) -> String {
    calendar.replace("\r\n ", "")
}

fn values<'a>(calendar: &'a str, name: &str) -> Vec<&'a str> {
    calendar.split("\r\n").filter_map(|line| line.strip_prefix(name)).collect()
}

#[test]
fn snapshots_of_every_target() {
    let plain = trip(TRIP);
    let booked = trip(&read("examples/copenhagen-booked.oitinerary.kdl"));
    for target in Target::ALL {
        let without_style =
            |text: String| text.split_once("<body>").map_or(text.clone(), |(_, body)| body.to_owned());
        snapshot("exports", target.name(), &without_style(convert(&plain, *target)));
    }
    for target in [Target::Markdown, Target::Text, Target::Dense] {
        snapshot("exports", &format!("{}-booked", target.name()), &convert(&booked, target));
    }
    snapshot(
        "exports",
        "show-booked",
        &oitin_engine::show(&booked, &crate::invariants::audience(Audience::Internal)).unwrap().text,
    );
    snapshot(
        "exports",
        "show-json",
        &oitin_engine::show_json(&plain, &crate::invariants::audience(Audience::Internal)).unwrap().text,
    );
}

#[test]
fn standard_kdl_is_written_as_the_formatter_would_lay_it_out() {
    assert_eq!(convert(&trip(TRIP), Target::Kdl), TRIP);
}

#[test]
fn a_lone_tag_with_a_comma_is_named() {
    let mut trip = trip(TRIP);
    trip.tags = vec!["food, drink".to_owned()];
    assert!(
        oitin_engine::convert(&trip, Target::Kdl, &ConvertOptions::default()).unwrap().notices[0]
            .contains("\"food, drink\"")
    );
}

#[test]
fn portable_leaves_the_extension_out_and_says_so() {
    let booked = trip(&read("examples/copenhagen-booked.oitinerary.kdl"));
    assert!(convert(&booked, Target::Json).contains("urn:oitin:schema:bookings:1"));
    let mut options = ConvertOptions::default();
    let mut checks = oitin_engine::Options::default();
    options.portable = true;
    checks.portable = true;
    let plain = oitin_engine::convert(&booked, Target::Json, &options).unwrap();
    assert!(plain.text.contains("open-itin.schema.json"));
    assert!(plain.notices[0].contains("`booking`"));
    assert!(
        crate::invariants::validate(&plain.text, &checks)
            .diagnostics
            .iter()
            .all(|finding| finding.rule.name() != "not-portable")
    );
}

#[test]
fn show_fits_eighty_columns_with_wide_text() {
    let text =
        edited(&read("examples/vancouver-tokyo.oitinerary.kdl"), "浅草寺 Sensō-ji", &"浅草寺".repeat(30));
    let shown =
        oitin_engine::show(&trip(&text), &crate::invariants::audience(Audience::Internal)).unwrap().text;
    let width = unicode_width::UnicodeWidthStr::width;
    assert!(shown.lines().all(|line| width(line) <= 80));
    let priced = shown.lines().filter(|line| line.ends_with("¥1,000") || line.ends_with("¥1,380"));
    assert_eq!(priced.map(width).collect::<Vec<_>>(), [80, 80, 80]);
}

#[test]
fn a_calendar_has_each_end_in_its_own_zone() {
    let calendar = convert(&trip(&read("examples/vancouver-tokyo.oitinerary.kdl")), Target::Ics);
    assert!(calendar.contains(
        "DTSTART;TZID=Asia/Tokyo:20270514T173500\r\nDTEND;TZID=America/Vancouver:20270514T102000\r\n"
    ));
    assert_eq!(values(&calendar, "TZID:"), ["America/Vancouver", "Asia/Tokyo"]);
    assert!(calendar.split("\r\n").all(|line| line.len() <= 75 && !line.contains('\n')));
    assert!(unfolded(&calendar).contains("sentō ♨️"));
}

#[test]
fn a_very_long_note_is_folded_whole() {
    let note = "長い, long; ".repeat(2000);
    let calendar = convert(&trip(&edited(TRIP, "Cross at the Grasbrug.", &note)), Target::Ics);
    assert!(calendar.split("\r\n").all(|line| line.len() <= 75));
    assert!(unfolded(&calendar).contains(note.replace(',', "\\,").replace(';', "\\;").trim()));
}

#[test]
fn uids_survive_new_times_and_new_items() {
    let changed = edited(
        &edited(TRIP, "13:00", "13:45"),
        "    item type=\"route\" ref=\"inn-castle\"",
        "    txt Pack\n    item type=\"route\" ref=\"inn-castle\"",
    );
    let [before, after] = [TRIP, &changed].map(|text| unfolded(&convert(&trip(text), Target::Ics)));
    assert_eq!(values(&before, "UID:"), values(&after, "UID:"));
}

#[test]
fn a_pacific_crossing_is_cut_at_the_antimeridian() {
    let map: serde_json::Value = serde_json::from_str(&convert(
        &trip(&read("examples/vancouver-tokyo.oitinerary.kdl")),
        Target::GeoJson,
    ))
    .unwrap();
    let flight = map["features"]
        .as_array()
        .unwrap()
        .iter()
        .find(|feature| feature["properties"]["id"] == "outbound")
        .unwrap();
    let [west, east] = &flight["geometry"]["coordinates"].as_array().unwrap()[..] else { panic!("{flight}") };
    let last = west.as_array().unwrap().last().unwrap();
    let first = &east[0];
    assert_eq!((last[0].as_f64(), first[0].as_f64(), &last[1]), (Some(-180.0), Some(180.0), &first[1]));
}

#[test]
fn stops_without_coordinates_are_counted() {
    let trip = trip(&edited(TRIP, "    coord 51.0561 3.7217\n", ""));
    for target in [Target::GeoJson, Target::Gpx] {
        assert_eq!(
            oitin_engine::convert(&trip, target, &ConvertOptions::default()).unwrap().notices[1..],
            ["left out 1 stop with no coordinates, and 1 route to or from them".into()]
        );
    }
}

#[test]
fn text_stays_text_in_every_target() {
    let hostile =
        r#"1. <script>x</script> [a](javascript:y) *b* http://c.example \r\nBEGIN:VEVENT\r\n# d \u{1b}[2J"#;
    let mut text = edited(TRIP, "https://example.org/tickets?site=castle&lang=en", "javascript:z");
    for old in [
        "Ghent by foot",
        "Two days of canals and altarpieces.",
        "Het Gravensteen",
        "Poel 25, Gent",
        "Stay indoors",
        "Cross at the Grasbrug.",
        "Friday: arrive",
        "Climb the belfry",
    ] {
        text = edited(&text, old, hostile);
    }
    let hostile = trip(&text);
    let clean = trip(TRIP);
    for target in Target::ALL {
        assert!(!convert(&hostile, *target).contains('\x1b'), "{target:?}");
    }
    for markup in [Target::Html, Target::Gpx].map(|target| convert(&hostile, target)) {
        assert!(!markup.contains("<script"));
        assert!(!markup.contains("href=\"javascript"));
    }
    let markdown = convert(&hostile, Target::Markdown);
    assert!(markdown.contains(
        r"1\. \<script\>x\</script\> \[a\](javascript:y) \*b\* http\://c.example BEGIN:VEVENT \# d"
    ));
    assert!(!markdown.contains("<script>"));
    assert!(!markdown.contains("javascript:z"));
    let events = |trip| values(&convert(trip, Target::Ics), "BEGIN:VEVENT").len();
    assert_eq!(events(&hostile), events(&clean));
}

#[test]
fn a_view_that_would_be_huge_is_refused_and_one_that_repeats_nothing_is_not() {
    let mut trip = trip(TRIP);
    trip.stops[1].note = Some("Mind the step. ".repeat(20_000));
    let castle = trip.days[1].items[2].clone();
    trip.days[1].items.extend(vec![castle; 300]);
    let options = ConvertOptions::default();
    for target in [Target::Ics, Target::TripFile] {
        let error = oitin_engine::convert(&trip, target, &options).unwrap_err();
        assert_eq!(error.diagnostics()[0].rule.name(), "input-limit");
    }
    assert_eq!(convert(&trip, Target::Markdown).matches("Mind the step.").count(), 20_000);
}

#[test]
fn what_is_on_no_day_is_given_or_counted() {
    let mut trip = trip(TRIP);
    trip.days[1].items.drain(3..5);
    for target in [Target::Markdown, Target::Html, Target::Ics] {
        assert!(unfolded(&convert(&trip, target)).contains("Order the waterzooi"), "{target:?}");
    }
    for target in [Target::Text, Target::TripFile] {
        let notices = oitin_engine::convert(&trip, target, &ConvertOptions::default()).unwrap().notices;
        assert!(notices.contains(&"left out 2 items on no day".into()), "{notices:?}");
    }
}

//! Opening hours, zones, positions, the sun and holidays.

use oitin_engine::{Checker, Edit};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{faults, gives, in_lisbon, seeded, trip};

/// 6 September 2027 is a Monday.
fn visit(hours: &str, fields: &str, date: &str) -> String {
    format!("stop m Museum G hours=#\"{hours}\"# {fields}\nday \"2027-{date}\" {{ stop m; }}")
}

#[test]
fn closed_says_when_it_is_open_and_which_day_would_do() {
    let inside =
        visit("We-Su 10:00-13:00,14:00-18:00", "", "09-06") + "\nday \"2027-09-07\"\nday \"2027-09-08\"";
    gives(&inside, &["error[closed] Wednesday 8 September, when it is open 10:00–13:00 and 14:00–18:00"]);
}

#[test]
fn hours_are_read_at_their_most_generous() {
    let porto = "lat=41.15 lng=-8.61";
    for (hours, fields, date) in [
        ("10:00-18:00", r#"arr="09:30" min=2"#, "09-06"),
        ("10:00-18:00", r#"arr="16:10" min=2"#, "09-06"),
        ("10:00-13:00,14:00-18:00", "min=6", "09-06"),
        ("19:00-22:00", r#"cat=food arr="21:00" min=1.5"#, "09-06"),
        ("Su 20:00-03:00; Mo off", r#"arr="01:00""#, "09-06"),
        ("Mo 18:00+", r#"arr="23:50" min=2"#, "09-06"),
        ("Tu 00:30-05:00", "", "09-06"),
        ("Tu-Su 10:00-18:00; SH Mo 10:00-18:00", "", "09-06"),
        ("Tu-Su 10:00-18:00 || \"by appointment\"", "", "09-06"),
        ("sunrise-sunset", r#"arr="22:00""#, "09-06"),
        ("sunrise-sunset", &format!(r#"arr="20:30" {porto}"#), "06-21"),
        // A holiday of the city only, which the place may or may not keep.
        ("Su,PH 10:00-18:00", porto, "06-24"),
        ("Mo-Su 10:00-18:00; PH off", porto, "06-24"),
        ("Tu-Su 10:00-18:00", "status=done", "09-06"),
        ("Tu-Su 10:00-18:00", "cat=accommodation", "09-06"),
    ] {
        gives(&visit(hours, fields, date), &[]);
    }
    gives(&visit("Tu-Su 10:00-18:00", "", "09-06").replace(" G ", " \"See the facade\" "), &[]);
}

#[test]
fn only_a_visit_that_cannot_happen_at_all_is_an_error() {
    for (hours, fields, expected) in [
        ("10:00-18:00", r#"arr="18:00""#, "error[closed]"),
        ("10:00-18:00", r#"arr="09:00" min=3"#, "warning[closed]"),
        ("10:00-18:00", r#"arr="15:00" dep="19:00""#, "warning[closed] runs 1 h past closing"),
        ("10:00-12:00", "min=4", "warning[closed]"),
        (
            "12:00-14:30,19:00-23:00",
            r#"arr="16:00" min=1"#,
            "error[closed] between 12:00 and 13:30 or between 19:00 and 22:00",
        ),
        ("Su 20:00-03:00", "", "error[closed] closed on Monday"),
        ("Tu-Su 00:00-24:00", "", "error[closed] closed on Monday"),
        ("10:00-18:00; Mo off \"but not in summer\"", "", "warning[closed]"),
        ("sunrise-sunset", r#"arr="21:00" lat=41.15 lng=-8.61"#, "error[closed] 07:06–20:01"),
    ] {
        gives(&visit(hours, fields, "09-06"), &[expected]);
    }
}

#[test]
fn the_doors_hold_up_a_day_that_has_no_time_before_them() {
    let inside = r#"stop m Museum G min=2 hours="10:00-18:00"; stop train Station G arr="09:30"
        day "2027-09-06" { stop m; stop train; }"#;
    gives(inside, &["error[not-enough-time] Museum opens 10:00, 2 h at Museum: 12:00 at the earliest"]);
}

#[test]
fn a_holiday_is_that_of_the_country_at_the_position() {
    let at = |zone: &str, position: &str, date: &str| {
        format!("tz=\"{zone}\" {{\n{}", visit("24/7; PH off", position, date))
    };
    let closed = ["advice[public-holiday]", "error[closed]"];
    gives(&at("Europe/Rome", "lat=41.890 lng=12.492", "06-02"), &closed);
    gives(&at("Europe/Rome", "lat=41.9035 lng=12.452", "06-02"), &[]);
    gives(&at("Europe/Vienna", "lat=45.434 lng=12.340", "10-26"), &[]);
    // Hanoi keeps Bangkok's zone, and not its holidays.
    gives(&at("Asia/Bangkok", "lat=21.028 lng=105.835", "12-10"), &[]);
    gives(&at("Asia/Bangkok", "lat=13.750 lng=100.491", "12-10"), &closed);
    gives(&at("Europe/Lisbon", "", "10-05"), &["advice[public-holiday] Republic Day", "warning[closed]"]);
}

#[test]
fn hours_in_plain_words_are_respelt() {
    let fixed = |hours: &str| {
        crate::invariants::fix(&in_lisbon(&visit(hours, "", "09-07")), &Default::default()).text
    };
    assert!(fixed("Tues–Sunday 10:00 – 18:00;").contains(r#""Tu-Su 10:00-18:00""#));
    assert!(fixed("Daily 09:00-17:00").contains(r#""Mo-Su 09:00-17:00""#));
    gives(&visit("9 to 5", "", "09-07"), &["error[invalid-value]"]);
}

/// The text after the first finding's suggestion.
fn as_suggested(text: &str, rule: &str) -> String {
    let found = crate::invariants::validate(text, &Default::default()).diagnostics;
    let finding = found.iter().find(|it| it.rule.name() == rule).unwrap();
    assert_eq!(finding.fix, None);
    Edit::apply(text, &finding.suggestion.as_ref().unwrap().edits)
}

#[test]
fn a_zone_and_a_position_are_suggested_in_every_form() {
    let wrong = trip(&in_lisbon(
        r#"stop a Vigo G lat=42.24 lng=-8.727; stop b Faro G lat=37.02 lng=7.93; day "2027-01-12" { stop a; stop b; }"#,
    ));
    for target in [oitin_engine::Target::Kdl, oitin_engine::Target::Dense, oitin_engine::Target::Json] {
        let text = oitin_engine::convert(&wrong, target, &Default::default()).unwrap().text;
        let mended = trip(&as_suggested(&as_suggested(&text, "wrong-zone"), "misplaced-stop"));
        assert_eq!(mended.stops[0].tz.as_ref().unwrap().as_str(), "Europe/Madrid");
        assert_eq!(mended.stops[1].coord.as_ref().unwrap().lng.to_f64(), -7.93);
    }
}

#[test]
fn a_clock_is_wrong_only_if_its_offset_is_on_that_date() {
    let at = |zone: &str, fields: &str, date: &str| {
        format!("tz=\"{zone}\" {{\nstop a A G {fields}\nday \"2027-{date}\" {{ stop a; }}")
    };
    gives(&at("America/Denver", "lat=33.45 lng=-112.07", "01-12"), &[]);
    gives(&at("America/Denver", "lat=33.45 lng=-112.07", "07-13"), &["warning[wrong-zone] America/Phoenix"]);
    // The Iguazu Falls from the Brazilian side, and Hoover Dam.
    gives(&at("America/Argentina/Cordoba", "lat=-25.69 lng=-54.44", "07-13"), &[]);
    gives(&at("America/Los_Angeles", "lat=36.016 lng=-114.735", "01-12"), &[]);
    gives(&at("Europe/Lisbon", r#"lat=40.42 lng=-3.70 arr="2027-07-13T10:00+02:00""#, "07-13"), &[]);
    gives(
        &at("Europe/Madrid", r#"lat=40.42 lng=-3.70 arr="2027-07-13T10:00+01:00""#, "07-13"),
        &["warning[wrong-zone] +02:00"],
    );
}

#[test]
fn a_position_is_held_against_the_sea_its_airport_and_its_neighbours() {
    let alone = |stop: &str| format!("stop a {stop}\nday \"2027-09-07\" {{ stop a; }}");
    gives(&alone("Castle G lat=0 lng=0"), &["warning[misplaced-stop] open ocean"]);
    gives(&alone(r#""At sea" G lat=35 lng=-15"#), &[]);
    gives(&alone("Berlengas G lat=39.41 lng=-9.51"), &[]);
    let flight = r#"stop a Porto G code=OPO lat=38.77 lng=-9.13; stop b Funchal G code=FNC; route r a b fly
        day "2027-09-07" { route r; }"#;
    gives(flight, &["warning[misplaced-stop] 278 km from"]);
    let athens = r#"tz="Europe/Athens" {
        stop a Agora G lat=37.975 lng=23.722; stop b Acropolis G lat=23.726 lng=37.971; stop c Plaka G lat=37.972 lng=23.730
        day "2027-09-07" { stop a; stop c; }"#;
    gives(athens, &["warning[misplaced-stop] swapped"]);
}

#[test]
fn the_sun_matters_only_where_it_is_the_point() {
    let at = |name: &str, goal: &str, fields: &str| {
        format!("stop a \"{name}\" \"{goal}\" lat=37.02 lng=-8.99 {fields}\nday \"2027-12-14\" {{ stop a; }}")
    };
    gives(&at("Cape", "See the sunset", r#"arr="20:00""#), &["warning[misses-sunset] is at 17:20"]);
    gives(
        &at("Sunset at the cape", "Look", r#"arr="12:00" min=1"#),
        &["warning[misses-sunset] over by 14:00"],
    );
    for (name, goal) in [
        ("Sunset Bar", "Have a drink"),
        ("Cape", "Leave before sunset"),
        ("Cape", "Walk along Sunset Beach"),
        ("Cape", "See the sunrise or the sunset"),
    ] {
        gives(&at(name, goal, r#"arr="12:00" min=1 max=1"#), &[]);
    }
    gives(&at("Cape", "See the sunset", ""), &[]);
    gives(&at("Cliffs", "Walk", r#"cat=nature arr="19:00""#), &["warning[after-dark]"]);
    gives(&at("Cliffs", "See the stars", r#"cat=nature arr="22:00""#), &[]);
    gives(&at("Fort", "Start the tour", r#"cat=attraction arr="02:30""#), &["advice[odd-hours] 14:30"]);
    let north = r#"tz="Europe/Oslo" {
        stop a "North Cape" "Watch the sunset" lat=71.17 lng=25.78
        day "2027-06-22" { stop a; }"#;
    gives(north, &["warning[misses-sunset] does not set"]);
}

#[test]
fn show_gives_the_sun_on_the_local_date() {
    let text = in_lisbon(
        "tz=\"Pacific/Kiritimati\" {\nstop a A G lat=1.87 lng=-157.43\nday \"2027-03-21\" { stop a; }",
    );
    let shown: serde_json::Value = serde_json::from_str(
        &oitin_engine::show_json(&trip(&text), &crate::invariants::audience(Default::default()))
            .unwrap()
            .text,
    )
    .unwrap();
    assert_eq!(shown["days"][0]["sunrise"], "2027-03-21T06:34:00+14:00");
    assert_eq!(shown["days"][0]["sunset"], "2027-03-21T18:41:00+14:00");
}

#[test]
fn a_pass_says_what_it_did_not_cover() {
    let gaps = |text: &str| Checker::default().check("trip", text).not_checked();
    let bare = r#"itinerary T cur=EUR { budget 10; stop a A G arr="10:00" min=1 cost=5 cur=CHF; day "2027-09-07" { stop a; }; }"#;
    assert_eq!(
        gaps(bare),
        [
            "the position of 1 stop (add `coord`)",
            "the opening hours of 1 stop (add `hours`)",
            "the zone of 1 timed item (add `tz`)",
            "costs in CHF against the budget (add a `rate`)",
            "prices and timetables",
        ]
    );
    assert_eq!(
        gaps(&bare.replace("cur=CHF", r#"tz="Europe/Lisbon" hours="24/7" lat=41.1 lng=-8.6"#)),
        ["prices and timetables"]
    );
    assert_eq!(gaps("hello"), [""; 0]);
}

const DAYS: &[&str] = &[
    "",
    "Mo-Fr",
    "Su[-1] +3 days",
    "PH -1 day",
    "SH",
    "Feb 30",
    "Dec 31-Jan 01",
    "easter -9999 days",
    "9999 Dec 31 +9999 days",
    "week 53",
    "week 01-53/255",
    "1900-9999/9999",
    "Feb 29+",
    "Mar Su[5]-Oct Su[-5]",
    "Jan 31-01",
    "2027 Oct 01 -Mo-Nov 31",
];
const TIMES: &[&str] = &[
    "",
    "off",
    "00:00-48:00",
    "23:59-23:59",
    "10:00-16:00/90",
    "sunset-sunrise",
    "(sunset+23:59)-30:00",
    "(dawn-23:59)-(dusk+23:59)",
    "dusk+",
    "(sunset-23:00)-00:00",
    "unknown",
];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_hours_give_at_most_one_finding_on_a_visit(
        rules in proptest::collection::vec((select(DAYS), select(TIMES)), 1..3),
        date in select(&["0001-01-02", "1899-12-31", "2027-02-28", "2027-06-21", "2027-12-31", "9998-12-31"][..]),
        lat in select(&[0, 66, 89][..]),
    ) {
        let hours: Vec<String> = rules.iter().map(|(days, times)| format!("{days} {times}").trim().to_owned()).collect();
        let inside = visit(&hours.join("; "), &format!("lat={lat} lng=25 arr=\"12:00\""), "").replace("2027-\"", &format!("{date}\""));
        let found = faults(&inside);
        prop_assert!(found.iter().filter(|it| matches!(it.rule.name(), "closed" | "invalid-value")).count() <= 1);
    }
}

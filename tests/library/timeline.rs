//! Times, nights and costs, as spec/timeline.md has them.

use oitin_engine::timeline::{Night, Timeline};

use crate::{findings, read, trip};

fn lisbon(body: &str) -> String {
    format!("// oitin: allow quality\nitinerary T tz=\"Europe/Lisbon\" cur=EUR {{\n{body}\n}}")
}

fn rules(body: &str) -> Vec<&'static str> {
    crate::rules(&lisbon(body))
}

/// Each entry's start and end, an inferred one with a ~.
fn times(text: &str) -> Vec<String> {
    let trip = trip(text);
    let shown = |moment: &Option<oitin_engine::timeline::Moment>| {
        moment.as_ref().map_or("-".to_owned(), |it| format!("{}{it}", if it.is_stated() { "" } else { "~" }))
    };
    Timeline::new(&trip)
        .days
        .iter()
        .flat_map(|day| &day.entries)
        .map(|entry| format!("{} {}", shown(&entry.start), shown(&entry.end)))
        .collect()
}

fn nights(text: &str) -> Vec<String> {
    let trip = trip(text);
    let name = |night| match night {
        Night::At(stop) => stop.id.to_string(),
        Night::Travelling(leg) => format!("on {}", leg.route.id),
        _ => "-".to_owned(),
    };
    Timeline::new(&trip).days.iter().map(|day| name(day.night)).collect()
}

fn costs(body: &str) -> (Vec<String>, usize) {
    let trip = trip(&lisbon(body));
    let costs = Timeline::new(&trip).costs;
    (costs.totals.iter().map(ToString::to_string).collect(), costs.unpriced)
}

#[test]
fn the_date_line_both_ways() {
    let text = read("examples/vancouver-tokyo.oitinerary.kdl");
    assert!(times(&text).contains(&"2027-05-10T13:15:00-07:00 2027-05-11T15:20:00+09:00".to_owned()));
    assert!(times(&text).contains(&"2027-05-14T17:35:00+09:00 2027-05-14T10:20:00-07:00".to_owned()));
    assert_eq!(nights(&text), ["on outbound", "hotel", "hotel", "hotel", "-"]);
}

#[test]
fn a_day_is_untimed_until_its_first_stated_time_and_inferred_after() {
    let body = "stop a A Go min=1\nstop b B Go arr=\"10:00\" min=0.33\nstop c C Go min=2\nstop d D Go min=1\nday \"2027-01-10\" { stop a; stop b; txt Note; flex { stop c; stop d; }; }";
    assert_eq!(
        times(&lisbon(body)),
        [
            "- -",
            "2027-01-10T10:00:00+00:00 ~2027-01-10T10:20:00+00:00",
            "- -",
            "~2027-01-10T10:20:00+00:00 ~2027-01-10T11:20:00+00:00"
        ]
    );
}

#[test]
fn durations_are_real_hours_across_a_clock_change() {
    let body = "stop a A Go arr=\"23:00\" min=4\nday \"2027-03-27\" { stop a; }";
    assert_eq!(times(&lisbon(body)), ["2027-03-27T23:00:00+00:00 ~2027-03-28T04:00:00+01:00"]);
}

#[test]
fn dur_settles_the_date_of_a_long_leg() {
    let body = "stop a A Go\nstop b B Go\nroute r a b train dep=\"14:00\" arr=\"16:00\" min=49 max=51\nday \"2027-01-10\" { route r; }";
    assert_eq!(times(&lisbon(body)), ["2027-01-10T14:00:00+00:00 2027-01-12T16:00:00+00:00"]);
    assert_eq!(rules(body), [""; 0]);
}

#[test]
fn a_destination_with_no_zone_takes_that_of_the_day_that_lists_it_next() {
    let body = "stop a A Go\nstop b B Go\nroute r a b fly dep=\"22:00\" arr=\"11:00\" min=9 max=9\nday \"2027-01-10\" { route r; }\nday \"2027-01-11\" tz=\"Asia/Dubai\" { stop b; }";
    assert_eq!(times(&lisbon(body))[0], "2027-01-10T22:00:00+00:00 2027-01-11T11:00:00+04:00");
}

#[test]
fn with_no_zones_times_float_and_a_flight_is_not_judged() {
    let text = "// oitin: allow quality\nitinerary T { stop a A Go; stop b B Go arr=\"15:00\"\nroute r a b fly dep=\"11:45\" min=7.5\nday \"2027-01-10\" { route r; stop b; }; }";
    assert_eq!(times(text), ["2027-01-10T11:45:00 -", "2027-01-10T15:00:00 -"]);
    assert_eq!(findings(text), []);
}

#[test]
fn a_time_with_no_offset_takes_the_last_one_known() {
    let text = "itinerary T { stop a A Go arr=\"2027-01-10T09:00+05:30\"; stop b B Go arr=\"11:00\"; day \"2027-01-10\" { stop a; stop b; }; }";
    assert_eq!(times(text)[1], "2027-01-10T11:00:00+05:30 -");
}

#[test]
fn five_minutes_are_forgiven_and_six_are_not() {
    let body = |arr: &str| {
        format!(
            "stop a A Go arr=\"10:00\" min=1\nstop b B Go arr=\"{arr}\"\nday \"2027-01-10\" {{ stop a; stop b; }}"
        )
    };
    assert_eq!(rules(&body("10:55")), [""; 0]);
    assert_eq!(rules(&body("10:54")), ["not-enough-time"]);
}

#[test]
fn the_clock_carries_over_a_night_but_not_over_a_day_order_error() {
    let body = |second: &str| {
        format!(
            "stop a A Go\nstop b B Go min=1\nstop c C Go arr=\"08:45\"\nroute r a b train dep=\"21:00\" arr=\"08:30\"\nday \"2027-01-10\" {{ route r; }}\nday \"{second}\" {{ stop b; stop c; }}"
        )
    };
    assert_eq!(rules(&body("2027-01-11")), ["not-enough-time"]);
    assert_eq!(rules(&body("2027-01-09")), ["day-order"]);
}

#[test]
fn times_that_pin_nothing_cause_no_error() {
    for first in
        ["cat=accommodation arr=\"15:00\" dep=\"11:00\" min=8", "status=cancelled arr=\"15:00\" min=8"]
    {
        assert_eq!(
            rules(&format!(
                "stop a A Go {first}\nstop b B Go arr=\"09:00\"\nday \"2027-01-10\" {{ stop a; stop b; }}"
            )),
            [""; 0]
        );
    }
    let revisited = "stop a A Go arr=\"08:00\"\nstop b B Go arr=\"12:00\"\nday \"2027-01-10\" { stop a; stop b; stop a; }";
    assert_eq!(rules(revisited), [""; 0]);
}

#[test]
fn a_trek_needs_room_in_the_days() {
    let body = |next: &str| {
        format!(
            "itinerary T {{ stop trek Trek Walk min=60 note=\"Huts only.\"\nday \"2027-01-10\" {{ stop trek; }}\nday \"{next}\"\n}}"
        )
    };
    assert!(!crate::rules(&body("2027-01-13")).contains(&"duration-in-minutes"));
    assert!(crate::rules(&body("2027-01-11")).contains(&"duration-in-minutes"));
}

#[test]
fn where_nights_are_spent() {
    let stops =
        "stop h H Go cat=accommodation\nstop k K Go cat=accommodation\nstop x X Go\nroute out k x walk";
    let days = "day \"2027-01-10\" { stop x; stop h; flex { stop x; }; }\nday \"2027-01-11\" { stop h; stop x; }\nday \"2027-01-12\" { route out; stop h; stop x; }\nday \"2027-01-13\" { stop x; }\nday \"2027-01-14\" { stop x; }";
    assert_eq!(nights(&lisbon(&format!("{stops}\n{days}"))), ["h", "k", "h", "-", "-"]);
    assert_eq!(nights(&lisbon(&format!("{stops}\nday \"2027-01-10\" {{ stop h; stop x; }}"))), ["-"]);
}

#[test]
fn costs_are_exact_per_currency_and_counted_by_kind() {
    let catalogue = "stop h H Go cat=accommodation cost=100.1\nstop m M Go cost=0.2\nstop y Y Go cost=4000 cur=JPY\nstop free F Go\nstop off O Go cost=999 status=skipped\nroute r h m walk cost=1";
    let days = "day \"2027-01-10\" { stop m; stop m; stop off; stop free; route r; route r; stop h; }\nday \"2027-01-11\" { stop m; flex { stop y; txt Rest; }; stop h; }";
    assert_eq!(
        costs(&format!("{catalogue}\n{days}")),
        (vec!["€202.60".to_owned(), "¥0 to ¥4,000".to_owned()], 1)
    );
}

#[test]
fn a_price_for_the_whole_trip_counts_once_and_covers_the_other_legs() {
    let catalogue = "stop a A Go cost=0\nroute out a a fly cost=300 per=trip { booking ref=X1; }\nroute back a a fly { booking ref=X1; }";
    assert_eq!(
        costs(&format!("{catalogue}\nday \"2027-01-10\" {{ route out; route out; route back; }}")),
        (vec!["€300.00".to_owned()], 0)
    );
}

#[test]
fn both_ends_are_named_when_either_could_have_its_coordinates_swapped() {
    let body = "stop a A Go lat=41.149 lng=-8.611\nstop b B Go lat=-8.427 lng=41.55\nroute r a b train dist=54\nday \"2027-01-10\" { stop a; route r; stop b; }";
    let found = findings(&lisbon(body));
    let help = found.iter().find(|it| it.rule.name() == "distance-too-short").unwrap().help.as_ref();
    assert!(help.unwrap().contains("\"a\" or \"b\" look swapped"), "{help:?}");
}

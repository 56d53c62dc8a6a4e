//! Model-written trips that are unusual: sound ones that must pass, each beside a ruined one that must not.

use oitin_engine::Audience;

use crate::{gives, in_lisbon, trip};

/// The trip passes, and gets exactly these findings once `from` is replaced by `to`.
#[track_caller]
fn sound_until(inside: &str, (from, to): (&str, &str), expected: &[&str]) {
    gives(inside, &[]);
    assert!(inside.contains(from));
    gives(&inside.replace(from, to), expected);
}

#[test]
fn a_ticket_opens_the_doors_late_but_not_on_a_day_off() {
    let inside = r#"stop m Palace "Hear the concert" arr="20:30" min=1.5 status=confirmed hours="Tu-Su 10:00-18:00"
        day "2027-09-07" { stop m; }"#;
    sound_until(inside, ("09-07", "09-06"), &["error[closed]"]);
    sound_until(inside, ("confirmed", "tentative"), &["error[closed]"]);
}

#[test]
fn only_a_visit_that_stays_outside_ignores_the_hours() {
    let inside =
        r#"stop m Church "See the tiled facade" hours="Tu-Su 10:00-18:00"; day "2027-09-06" { stop m; }"#;
    for goal in
        ["See the facade and the nave\"", "Tour the church and its facade\"", "See the facade\" min=2"]
    {
        sound_until(inside, ("See the tiled facade\"", goal), &["error[closed]"]);
    }
    gives(&inside.replace("See the tiled facade", "See the facade; no need to go inside"), &[]);
}

#[test]
fn the_day_that_is_suggested_is_spent_in_the_same_town() {
    let inside = r#"stop m Museum G lat=41.148 lng=-8.622 hours="Tu-Su 10:00-18:00"
        stop far Sanctuary G lat=41.34 lng=-8.56; stop near Market G lat=41.149 lng=-8.607
        day "2027-09-06" { stop m; }; day "2027-09-07" { stop far; }; day "2027-09-08" { stop near; }"#;
    gives(inside, &["error[closed] move it to Wednesday"]);
    let unplaced = r#"stop m Museum G hours="Tu-Su 10:00-18:00"; stop far Coimbra G; route r m far train
        day "2027-09-06" { stop m; route r; }; day "2027-09-07" { stop far; }"#;
    gives(unplaced, &["error[closed] choose another place"]);
}

#[test]
fn a_working_holiday_closes_nothing() {
    let inside = r#"tz="Europe/Amsterdam" {
        stop m Shop G lat=52.09 lng=5.12 hours="09:00-18:00; PH off"
        day "2028-04-14" { stop m; }"#;
    sound_until(inside, ("04-14", "04-17"), &["advice[public-holiday]", "error[closed]"]);
}

#[test]
fn a_note_about_mondays_gives_way_to_hours_for_holidays() {
    let inside = r#"stop m Museum G lat=41.15 lng=-8.61 hours="Tu-Su,PH 10:00-18:00" note="Closed on Mondays."
        day "2027-11-01" { stop m; }"#;
    gives(inside, &["advice[public-holiday]"]);
}

#[test]
fn airports_keep_the_clock_of_their_position() {
    let inside = r#"tz="America/Fortaleza" {
        stop a Natal G code=NAT; stop b Noronha G code=FEN tz="America/Noronha"
        route f a b fly dep="10:00" arr="12:10"; day "2027-09-08" { route f; }"#;
    sound_until(inside, (r#" tz="America/Noronha""#, ""), &["warning[wrong-zone] America/Noronha"]);
    sound_until(inside, ("FEN", "QQQ"), &["advice[unknown-airport] QQQ"]);
    sound_until(
        inside,
        (r#"FEN tz="America/Noronha""#, "QQQ"),
        &["warning[unknown-airport] give Noronha its `tz`"],
    );
}

#[test]
fn an_import_names_an_airport_whose_clock_it_does_not_know() {
    let flight = r#"{"@context": "https://schema.org", "@type": "FlightReservation", "reservationFor": {"@type": "Flight",
        "departureTime": "2027-09-08T10:00:00+01:00", "arrivalTime": "2027-09-08T14:00:00",
        "departureAirport": {"iataCode": "OPO"}, "arrivalAirport": {"iataCode": "QQQ"}}}"#;
    assert!(
        oitin_engine::parse(flight, &Default::default())
            .unwrap()
            .notices
            .iter()
            .any(|it| it.contains("\"QQQ\" is not known"))
    );
}

#[test]
fn a_copy_doubts_the_times_only_where_the_rules_find_an_error() {
    let notices = |arr: &str| {
        let inside = format!(
            r#"stop a Porto G; stop b Vigo G tz="Europe/Madrid"; route t a b train dep="08:13" arr="{arr}" min=2.3 max=2.5
            day "2027-09-08" {{ route t; }}"#
        );
        oitin_engine::show(&trip(&in_lisbon(&inside)), &crate::invariants::audience(Audience::Internal))
            .unwrap()
            .notices
    };
    assert!(notices("11:35").is_empty());
    assert!(notices("10:35")[0].contains("cannot all hold"));
}

#[test]
fn a_maglev_is_transit() {
    let inside = r#"stop a Airport G; stop b Station G; route r a b transit dist=30.5 dep="09:00" arr="09:08"
        day "2027-09-08" { route r; }"#;
    sound_until(inside, ("09:08", "09:05"), &["error[implausible-speed]"]);
}

#[test]
fn a_cabin_goes_where_the_ship_goes() {
    let inside = r#"stop bed "Stateroom 512" Sleep cat=accommodation lat=38.71 lng=-9.12; stop f Funchal G lat=32.65 lng=-16.91
        day "2027-09-08" { stop bed; }; day "2027-09-09" { stop f; stop bed; }"#;
    sound_until(inside, ("Stateroom 512", "Hotel"), &["warning[missing-route]", "warning[missing-route]"]);
}

#[test]
fn an_island_hop_needs_no_long_check_in() {
    let inside = r#"tz="Atlantic/Azores" {
        stop a Corvo G code=CVU arr="10:00"; stop b Elsewhere G code=FLW
        route f a b fly dep="10:20"; day "2027-09-08" { stop a; route f; }"#;
    sound_until(inside, ("FLW", "PDL"), &["warning[tight-connection]"]);
}

#[test]
fn a_connection_allows_for_the_border_and_for_the_same_aircraft() {
    let inside = r#"tz="America/Toronto" {
        stop a Lisbon G code=LIS tz="Europe/Lisbon"; stop b Montreal G code=YUL; stop c Toronto G code=YYZ
        route in a b fly dep="10:00" arr="12:40"; route on b c fly dep="13:30" arr="15:00" note="Stay on board."
        day "2027-09-08" { route in; route on; }"#;
    sound_until(inside, ("Stay on board.", "Gate 4."), &["warning[tight-connection] pass the border"]);
    let from_halifax = inside
        .replace("Stay on board.", "Gate 4.")
        .replace(r#"LIS tz="Europe/Lisbon""#, r#"YHZ tz="America/Halifax""#);
    gives(&from_halifax, &[]);
}

#[test]
fn changing_airports_takes_hours() {
    let inside = r#"tz="Europe/Paris" {
        stop a Nice G code=NCE; stop b Orly G code=ORY; stop c Roissy G code=CDG; stop d Oslo G code=OSL
        route in a b fly dep="08:00" arr="09:30"; route bus b c bus; route on c d fly dep="12:30" arr="14:50"
        day "2027-09-08" { route in; route bus; route on; }"#;
    sound_until(inside, (r#"dep="12:30""#, r#"dep="11:25""#), &["warning[tight-connection] change airports"]);
}

#[test]
fn a_place_across_the_meridian_is_no_lost_sign() {
    let inside = r#"tz="Europe/Paris" {
        stop a Blois G lat=47.586 lng=1.331; stop b Chambord G lat=47.616 lng=1.517
        stop c Nantes G lat=47.216 lng=-1.549; route r b c drive; day "2027-09-08" { stop a; stop b; route r; stop c; }"#;
    sound_until(inside, ("lat=47.216", "lat=-47.216"), &["warning[misplaced-stop]"]);
}

#[test]
fn a_place_may_keep_the_clock_next_door_but_not_that_of_another_country() {
    let inside = r#"tz="America/Phoenix" {
        stop a Canyon G lat=36.862 lng=-111.374 arr="09:00"; day "2027-07-08" { stop a; }"#;
    gives(inside, &[]);
    gives(
        r#"stop a Badajoz G lat=38.879 lng=-6.970 arr="09:00"; day "2027-07-08" { stop a; }"#,
        &["warning[wrong-zone]"],
    );
}

#[test]
fn no_road_allows_a_racing_average() {
    let by_dist = r#"stop a Porto G; stop b Lisbon G; route r a b drive dist=313 max=2.75; day "2027-09-08" { route r; }"#;
    sound_until(by_dist, ("max=2.75", "max=2.1"), &["warning[implausible-speed] no road allows"]);
    let by_position = r#"stop a Porto G lat=41.15 lng=-8.61; stop b Lisbon G lat=38.72 lng=-9.14
        route r a b drive min=3; day "2027-09-08" { route r; }"#;
    sound_until(by_position, ("min=3", "min=0.5"), &["warning[implausible-speed] in a straight line"]);
}

#[test]
fn a_taxi_from_an_airport_is_measured_too() {
    let inside = r#"stop a Faro G code=FAO; stop b Porto G code=OPO; stop h Hotel G lat=41.15 lng=-8.61
        route f a b fly; route taxi b h drive max=0.5; day "2027-09-08" { route f; route taxi; }"#;
    sound_until(
        inside,
        ("lat=41.15 lng=-8.61", r#"lat=40.42 lng=-3.70 tz="Europe/Madrid""#),
        &["error[implausible-speed]"],
    );
}

#[test]
fn a_tunnel_or_a_ferry_crosses_the_sea_and_a_road_does_not() {
    let inside = r#"tz="Europe/London" {
        stop a London G lat=51.53 lng=-0.13; stop b There G lat=48.88 lng=2.36 tz="Europe/Paris"
        route r a b train; day "2027-09-08" { route r; }"#;
    let iceland =
        (r#"lat=48.88 lng=2.36 tz="Europe/Paris""#, r#"lat=65.26 lng=-14.0 tz="Atlantic/Reykjavik""#);
    sound_until(inside, iceland, &["warning[no-land-route]"]);
    gives(&inside.replace(iceland.0, iceland.1).replace("train", r#"drive note="By the car ferry.""#), &[]);
}

#[test]
fn an_afternoon_on_the_twelve_hour_clock_is_found_and_a_late_night_is_not() {
    let inside = r#"stop a Lunch G arr="13:00"; stop b Tea G cat=food arr="16:00"; stop c Dinner G arr="20:00"
        day "2027-09-08" { stop a; stop b; stop c; }"#;
    sound_until(inside, ("16:00", "04:00"), &["warning[odd-hours] write \"16:00\""]);
    gives(&inside.replace("13:00", "22:00").replace("16:00", "01:00").replace("20:00", "03:00"), &[]);
}

#[test]
fn the_aurora_needs_a_dark_night() {
    let inside = r#"tz="Atlantic/Reykjavik" {
        stop a Grótta "Look for the aurora" lat=64.164 lng=-22.02 arr="23:00"
        day "2027-10-08" { stop a; }"#;
    sound_until(inside, ("10-08", "07-20"), &["warning[no-darkness] does not get dark"]);
    let svalbard = inside
        .replace("lat=64.164 lng=-22.02", "lat=78.22 lng=15.65")
        .replace("Atlantic/Reykjavik", "Arctic/Longyearbyen");
    gives(&svalbard.replace("10-08", "12-20").replace("23:00", "13:00"), &[]);
}

#[test]
fn a_diver_waits_before_flying() {
    let inside = r#"stop d Reef "Make a night dive" arr="19:00" dep="21:00"; stop a Madeira G; stop b Lisbon G
        route f a b fly dep="12:00"; day "2027-09-08" { stop d; }; day "2027-09-09" { stop a; route f; }"#;
    sound_until(inside, ("12:00", "07:00"), &["warning[flight-after-dive] 10 h after"]);
    sound_until(inside, ("a night dive", "two dives"), &["warning[flight-after-dive] 18 hours"]);
}

fn rules_of(inside: &str) -> Vec<String> {
    let found = crate::invariants::validate(&in_lisbon(inside), &Default::default()).diagnostics;
    found.iter().map(|it| format!("{}[{}]", it.severity.name(), it.rule.name())).collect()
}

#[test]
fn a_night_between_two_bookings_needs_a_bed() {
    let inside = r#"stop a Inn G cat=accommodation status=confirmed; stop b Farm G cat=accommodation status=confirmed; stop w Walk G
        day "2027-09-08" { stop a; }; day "2027-09-09" { stop a; stop w; }; day "2027-09-10" { stop w; stop b; }"#;
    assert!(rules_of(inside).contains(&"warning[no-lodging]".to_owned()));
    assert!(rules_of(&inside.replace("confirmed", "tentative")).contains(&"advice[no-lodging]".to_owned()));
}

#[test]
fn a_place_is_known_again_under_a_new_id() {
    let is_repeated = |first: &str, second: &str| {
        let inside = format!(
            r#"stop a {first} cat=attraction; stop b {second} cat=attraction
            day "2027-09-08" {{ stop a; }}; day "2027-09-09" {{ stop b; }}"#
        );
        rules_of(&inside).contains(&"advice[repeated-visit]".to_owned())
    };
    assert!(is_repeated(r#"Sé G place_id="osm:way/1""#, r#"Cathedral G place_id="osm:way/1""#));
    assert!(is_repeated("Sé G lat=41.1428 lng=-8.6112", "Sé G lat=41.143 lng=-8.611"));
    assert!(!is_repeated("Sé G lat=41.1428 lng=-8.6112", "Sé G lat=41.55 lng=-8.427"));
}

//! A shared copy withholds by shape, and what is private stays so through every format.

use oitin_engine::model::Itinerary;
use oitin_engine::timeline::Timeline;
use oitin_engine::{Audience, ConvertOptions, Target};
use proptest::prelude::*;
use proptest::sample::select;

use super::{copy, options, plan, whole};
use crate::{seeded, trip};

fn shared(trip: &Itinerary) -> String {
    [Audience::Team, Audience::Exec]
        .map(|audience| copy(trip, Target::Dense, &options(audience, None)))
        .concat()
}

fn with_note(note: &str) -> Itinerary {
    whole(&format!("stop a Flat Sleep note=\"{note}\"; day \"2027-06-14\" {{ stop a; }}"))
}

/// The names of the stops that no shared copy may hold, and that have no namesake.
fn private_names(trip: &Itinerary) -> Vec<&str> {
    trip.stops.iter().filter(|stop| stop.visibility.is_some()).map(|stop| stop.name.as_str()).collect()
}

const SUMS: [&str; 14] = [
    "€# for the three nights",
    "# €",
    "USD #",
    "$#.50 or so",
    "#,- in all",
    "Paid # by card",
    "the deposit is #",
    "Total: #",
    "# per night",
    "# each",
    "costs about #",
    "£12–#",
    "#円",
    "we owe them #",
];

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_sum_of_money_is_withheld(wording in select(&SUMS[..]), amount in 30..99_999_u32) {
        let note = format!("Quiet. {}.", wording.replace('#', &amount.to_string()));
        let copies = shared(&with_note(&note)).replace("2027-06-14", "");
        prop_assert!(!copies.contains(&amount.to_string()) && copies.contains("Quiet."), "{}", copies);
    }

    #[test]
    fn a_code_is_withheld_after_any_label(label in "Z[a-z]{5,9}:?", code in "[3-9][0-9]{3,7}|[A-Z]{2}[0-9]{2}[A-Z]{2}|[a-z]{4,8}[0-9]{2}") {
        let copies = shared(&with_note(&format!("Go up. {label} {code}, then left.")));
        prop_assert!(!copies.contains(&code) && copies.contains("then left"), "{}", copies);
    }

    #[test]
    fn a_link_with_an_identifier_is_withheld(
        link in select(&["https://stay.example/r/#", "https://stay.example/view?b=#", "stay.example/x/#/details", "https://stay.example/maps/#"][..]),
        id in "[3-9][0-9]{4,9}|[A-Z]{6,10}|[a-f][0-9][a-f0-9]{6,30}[a-f]|([a-z][A-Z]){4}",
    ) {
        let mut trip = with_note(&format!("See {} today.", link.replace('#', &id)));
        trip.stops[0].url = link.replace('#', &id).parse().ok();
        prop_assert!(!shared(&trip).contains(&id), "{}", shared(&trip));
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn what_is_private_stays_so_through_every_format_that_is_read(inside in plan()) {
        let original = whole(&inside);
        for target in [Target::Ics, Target::TripFile, Target::Csv, Target::Kml, Target::Gpx, Target::GeoJson] {
            let copies = shared(&trip(&copy(&original, target, &Default::default())));
            for name in private_names(&original) {
                prop_assert!(!copies.contains(name), "{:?} shares {}", target, name);
            }
        }
    }

    #[test]
    fn a_portable_copy_has_only_the_shared_plan_and_costs_what_that_does(inside in plan()) {
        let original = whole(&inside);
        let options = ConvertOptions { portable: true, ..Default::default() };
        let plain = trip(&copy(&original, Target::Json, &options));
        let mut open = original.clone();
        open.stops.retain(|stop| stop.visibility.is_none() && !stop.status.is_some_and(|it| it.is_called_off()));
        let names = |trip: &Itinerary| trip.stops.iter().map(|stop| stop.name.clone()).collect::<Vec<_>>();
        prop_assert_eq!(names(&plain), names(&open));
        let most = |trip| Timeline::new(trip).costs.totals.iter().map(|it| (it.currency, it.max)).collect::<Vec<_>>();
        prop_assert_eq!(most(&plain), most(&open));
    }
}

#[test]
fn what_only_looks_like_a_secret_stays() {
    for note in [
        "Take bus 728 or tram 15E; Room 1204 is on the 12th floor.",
        "Built in 1755, 1914-1918 in the annex, 2027-05-11 at 14h30.",
        "Climb 1200 steps to 3776m, and allow 90-minute queues.",
        "Flight TP1234 leaves from gate 42. Dress code: smart. Wifi: free.",
        "Book a table for 4 at 19:30, and pay at the door.",
        "Read https://museum.example/en/visit/tram-28?lang=en first.",
    ] {
        assert!(shared(&with_note(note)).contains(note), "{}", shared(&with_note(note)));
    }
}

#[test]
fn every_cell_of_a_private_row_is_private() {
    let sheet = "Date,Morning,Afternoon,From,To,Hotel,Type,Activity,Private
2027-06-14,Clinic,Interview,Alba,Bela,Tryst,,,yes
2027-06-15,,,,,,note,Ring Sam,TRUE
2027-06-15,,,,,,day,Secret day,x
2027-06-16,Castle,,,,,,,no\n";
    let copies = shared(&trip(sheet));
    assert!(copies.contains("Castle"));
    for secret in ["Clinic", "Interview", "Alba", "Bela", "Tryst", "Ring Sam", "Secret day"] {
        assert!(!copies.contains(secret), "{secret}: {copies}");
        assert!(copy(&trip(sheet), Target::Dense, &Default::default()).contains(secret), "{secret} is lost");
    }
}

#[test]
fn hidden_rows_and_columns_are_private() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Plan & more").unwrap();
    let rows = [
        ["Date", "Activity", "Notes"],
        ["2027-06-14", "Castle", "Meet the rival"],
        ["2027-06-14", "Clinic", ""],
    ];
    sheet.write_row_matrix(0, 0, rows).unwrap().set_row_hidden(2).unwrap().set_column_hidden(2).unwrap();
    let read = trip(oitin_engine::decode(workbook.save_to_buffer().unwrap()).unwrap().text());
    assert_eq!(read.stops[0].private_note.as_deref(), Some("Notes: Meet the rival"));
    let copies = shared(&read);
    assert!(copies.contains("Castle") && !copies.contains("Clinic") && !copies.contains("rival"), "{copies}");
}

#[test]
fn geojson_escapes_what_a_terminal_would_act_on() {
    let trip = whole(r#"stop a "A\u{202e}B\u{9b}C\u{7f}" Go lat=1 lng=2; day "2027-06-14" { stop a; }"#);
    assert!(copy(&trip, Target::GeoJson, &Default::default()).contains(r#""A\u202eB\u009bC\u007f""#));
}

#[test]
fn no_copy_of_a_list_with_no_dates_shows_one() {
    let list = trip("Name,Latitude,Longitude\nTower,38.7,-9.1\n");
    for target in Target::ALL.iter().filter(|it| !matches!(it, Target::Kdl | Target::Dense | Target::Json)) {
        let text =
            oitin_engine::convert(&list, *target, &Default::default()).map(|it| it.text).unwrap_or_default();
        assert!(!text.contains("2000"), "{target:?}: {text}");
    }
    assert!(copy(&list, Target::Html, &Default::default()).contains("Tower"));
    assert!(oitin_engine::convert(&list, Target::Ics, &Default::default()).is_err());
    let dated = super::merged(&list, "Date,Activity\n2027-06-14,Castle\n").trip;
    assert_eq!(dated.days.iter().map(|day| day.date.year()).collect::<Vec<_>>(), [2027]);
}

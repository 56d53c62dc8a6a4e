//! What oitin wrote merges back as no change, and an edited copy brings exactly its edits.

use oitin_engine::change::Fate;
use oitin_engine::model::{Item, Itinerary};
use oitin_engine::{Audience, Target};
use proptest::prelude::*;

use super::{copy, merged, options, plan, whole};
use crate::{edited, read, seeded, trip};

const READ_BACK: [Target; 9] = [
    Target::Kdl,
    Target::Dense,
    Target::Json,
    Target::Ics,
    Target::TripFile,
    Target::Csv,
    Target::Kml,
    Target::Gpx,
    Target::GeoJson,
];

const PLAN: &str = r#"person Ana; person Rui
stop inn Inn Sleep cat=accommodation cost=100 arr="15:00"
stop fort "Sea Fort" Explore min=3.5 max=4.5 arr="09:00" note="Entry is €5. Use gate 2." lat=38.7 lng=-9.1
stop boat "Boat Trip" Sail arr="14:00" cost=25 per=person
stop fado Fado Listen arr="21:00" status=confirmed { booking ref=K7Q2ZX; }
day "2027-05-11" { stop fort; stop boat; stop inn; }
day "2027-05-12" { stop fado; stop inn; }"#;

fn sheet(trip: &Itinerary) -> String {
    copy(trip, Target::Csv, &Default::default())
}

fn workbook(trip: &Itinerary) -> String {
    oitin_engine::decode(oitin_engine::to_xlsx(trip, &Default::default()).unwrap().0)
        .unwrap()
        .text()
        .to_owned()
}

/// The edits of a copy must give what the same edits of the trip's text do, however often it is merged.
#[track_caller]
fn brings(target: Target, in_the_copy: (&str, &str), in_the_trip: &[(&str, &str)]) {
    let source = edited(&copy(&whole(PLAN), target, &Default::default()), in_the_copy.0, in_the_copy.1);
    let expected =
        whole(&in_the_trip.iter().fold(PLAN.to_owned(), |text, (old, new)| edited(&text, old, new)));
    let once = merged(&whole(PLAN), &source);
    let dense = |trip| copy(trip, Target::Dense, &Default::default());
    assert_eq!(dense(&once.trip), dense(&expected), "{:?}", once.reports);
    assert!(!once.needs_a_person(), "{:?}", once.reports);
    let twice = merged(&once.trip, &source);
    assert_eq!(twice.trip, expected);
    assert!(twice.reports.iter().all(|it| it.outcome == Fate::Unchanged), "{:?}", twice.reports);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_copy_merges_back_as_no_change(inside in plan(), audience in 0..4_usize, traveller in prop::option::of(Just("Ana"))) {
        let trip = whole(&inside);
        for options in [Default::default(), options(Audience::ALL[audience], traveller)] {
            for target in READ_BACK {
                let back = merged(&trip, &copy(&trip, target, &options));
                prop_assert_eq!(&back.trip, &trip, "{:?}: {:?}", target, back.reports);
                prop_assert!(back.reports.iter().all(|it| it.outcome == Fate::Unchanged), "{:?}: {:?}", target, back.reports);
            }
        }
        prop_assert_eq!(merged(&trip, &workbook(&trip)).trip, trip);
    }

    #[test]
    fn an_old_sheet_or_calendar_undoes_nothing_that_was_done_since(inside in plan()) {
        let before = whole(&inside);
        let mut after = whole(&inside.replace(":00\" ", ":20\" ").replace("Ring twice.", "Knock."));
        after.days[0].items.retain(|item| !matches!(item, Item::Note(_)));
        for source in [sheet(&before), workbook(&before), copy(&before, Target::Ics, &Default::default())] {
            prop_assert_eq!(&merged(&after, &source).trip, &after, "{}", source);
        }
    }

    #[test]
    fn a_changed_cell_changes_only_its_field(inside in plan(), minutes in 1..50_u32) {
        let trip = whole(&inside);
        let source = edited(&sheet(&trip), ",Alba Station,transport,,,,", &format!(",Alba Station,transport,,,{} min,", 6 * minutes));
        let expected = edited(&inside, "note=\"Platform 4.\"", &format!("note=\"Platform 4.\" min={}", f64::from(minutes) / 10.0));
        prop_assert_eq!(merged(&trip, &source).trip, whole(&expected));
    }
}

#[test]
fn each_edit_of_a_sheet_is_taken_and_nothing_else() {
    let brings = |in_the_copy, in_the_trip: &[_]| brings(Target::Csv, in_the_copy, in_the_trip);
    brings(("210–270 min", "5h"), &[("min=3.5 max=4.5", "min=5")]);
    brings(("09:00,,Sea Fort", "9:30 AM,,Old Fort"), &[("09:00", "09:30"), ("Sea Fort", "Old Fort")]);
    brings(("Use gate 2.", "Use gate 3."), &[("gate 2", "gate 3")]);
    brings(
        ("2027-05-11,14:00", "2027-05-12,14:00"),
        &[("stop boat; ", ""), ("{ stop fado;", "{ stop boat; stop fado;")],
    );
    brings((",50,EUR,", ",8000,JPY,"), &[("cost=25", "cost=4000 cur=JPY")]);
    brings((",50,EUR,", ",CHF 60,EUR,"), &[("cost=25", "cost=30 cur=CHF")]);
    brings((",100,EUR,", ",130,EUR,"), &[("cost=100", "cost=230 per=trip")]);
    brings(("confirmed,K7Q2ZX", "cancelled,K7Q2ZY"), &[("confirmed", "cancelled"), ("K7Q2ZX", "K7Q2ZY")]);
}

#[test]
fn a_deleted_row_leaves_an_idea_but_a_booking_needs_a_person() {
    let without = |name: &str| {
        sheet(&whole(PLAN)).split_inclusive('\n').filter(|row| !row.contains(name)).collect::<String>()
    };
    let dropped = merged(&whole(PLAN), &without("Boat Trip"));
    assert_eq!(dropped.trip, whole(&edited(PLAN, "stop boat; ", "")));
    assert_eq!(dropped.reports[0].outcome, Fate::Dropped);
    let kept = merged(&whole(PLAN), &without("Fado"));
    assert_eq!((kept.needs_a_person(), kept.trip), (true, whole(PLAN)));
}

#[test]
fn rows_that_are_typed_in_or_copied_are_added_once() {
    let own = sheet(&whole(PLAN));
    let copied = own
        .lines()
        .find(|row| row.contains("Boat Trip"))
        .unwrap()
        .replace("Boat Trip", "Tram Ride")
        .replace("14:00", "17:00");
    let source = format!("{own}{copied}\r\n2027-05-12,12:00,,Picnic\r\n2027-05-12,,,Take a coat,note\r\n");
    let once = merged(&whole(PLAN), &source).trip;
    let names: Vec<&str> = once.stops.iter().map(|stop| stop.name.as_str()).collect();
    assert_eq!(names, ["Inn", "Sea Fort", "Boat Trip", "Fado", "Tram Ride", "Picnic"]);
    assert!(once.days[1].items.contains(&Item::note("Take a coat")));
    assert_eq!(merged(&once, &source).trip, once);
}

#[test]
fn a_cell_that_cannot_be_read_is_named() {
    let result = merged(&whole(PLAN), &edited(&sheet(&whole(PLAN)), "210–270 min", "ages"));
    assert!(
        result.needs_a_person() && result.reports[0].message.starts_with("Sea Fort: could not take Duration"),
        "{:?}",
        result.reports
    );
    assert_eq!(result.trip, whole(PLAN));
}

#[test]
fn an_edit_in_a_calendar_or_a_map_is_taken_and_nothing_else() {
    brings(Target::Ics, ("20270511T140000", "20270511T150000"), &[("14:00", "15:00")]);
    let moved = [("stop boat; ", ""), ("{ stop fado;", "{ stop boat; stop fado;")];
    brings(Target::Ics, ("20270511T140000", "20270512T140000"), &moved);
    brings(Target::Ics, ("SUMMARY:Boat Trip", "SUMMARY:Ferry Ride"), &[("Boat Trip", "Ferry Ride")]);
    brings(Target::Gpx, ("<name>Sea Fort", "<name>Old Fort"), &[("Sea Fort", "Old Fort")]);
    brings(Target::Kml, ("-9.1,38.7", "-9.11,38.7"), &[("lng=-9.1", "lng=-9.11")]);
}

#[test]
fn another_trips_sheet_is_merged_as_any_sheet_is() {
    let other = whole(r#"stop fort Citadel Climb; day "2027-05-11" { stop fort; }"#);
    let after = merged(&whole(PLAN), &sheet(&other)).trip;
    assert_eq!((after.stops.len(), after.stop("fort").unwrap().name.as_str()), (5, "Sea Fort"));
}

#[test]
fn the_sheets_of_the_last_release_merge_back_as_no_change() {
    let booked = trip(&read("fixtures/released/f2bebb1/standard.kdl"));
    for name in ["workbook.xlsx", "sheet.csv", "calendar.ics", "log.yaml"] {
        let bytes =
            std::fs::read(crate::in_repository(&format!("fixtures/released/f2bebb1/{name}"))).unwrap();
        assert_eq!(merged(&booked, oitin_engine::decode(bytes).unwrap().text()).trip, booked, "{name}");
    }
}

#[test]
fn a_row_of_anyones_sheet_moves_with_its_date() {
    let sheet =
        |date: &str| format!("Date,Time,Activity,Cost\n2027-05-11,08:00,Run,\n{date},17:00,Tram Ride,€50\n");
    let moved = merged(&merged(&whole(PLAN), &sheet("2027-05-11")).trip, &sheet("2027-05-12")).trip;
    let is_there = |day: usize| moved.days[day].items.contains(&Item::stop("tram-ride".parse().unwrap()));
    assert_eq!((moved.stops.len(), is_there(0), is_there(1)), (6, false, true));
}

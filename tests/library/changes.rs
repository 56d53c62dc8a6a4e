//! Merging, comparing and shifting trips, and updating their calendars.

use oitin_engine::change::{self, Fate};
use oitin_engine::model::{Item, Itinerary, Status, Visibility};
use oitin_engine::timeline::Timeline;
use oitin_engine::{Audience, ConvertOptions, Severity, Target};
use serde_json::{Value, json};

const TRIP: &str = include_str!("../../fixtures/change/madeira.oitinerary.kdl");
const BOOKED: &str = include_str!("../../fixtures/confirmations/flight.eml");
const REBOOKED: &str = include_str!("../../fixtures/change/rebooked.eml");

fn trip(text: &str) -> Itinerary {
    oitin_engine::parse(text, &Default::default()).unwrap().itinerary
}

/// Merges each source in turn, through the text, and requires that doing it again changes nothing.
fn merged(text: &str, sources: &[&str]) -> (Itinerary, Vec<Fate>) {
    let mut text = text.to_owned();
    let mut outcomes = Vec::new();
    for source in sources {
        let document = oitin_engine::Document::read(&text, &Default::default());
        let merged = change::merge(document.trip(), source, &Default::default()).unwrap();
        outcomes.extend(merged.reports.iter().map(|report| report.outcome));
        assert_eq!(change::merge(Some(&merged.trip), source, &Default::default()).unwrap().trip, merged.trip);
        text = oitin_engine::Edit::apply(&text, &document.update(&merged.trip).unwrap());
    }
    let checked = oitin_engine::Checker::default().check("", &text);
    assert_eq!(checked.count(Severity::Error), 0, "{text}{:?}", checked.diagnostics().collect::<Vec<_>>());
    (trip(&text), outcomes)
}

fn listed(trip: &Itinerary, day: usize) -> Vec<&str> {
    let id = |item| if let &Item::Stop(ref it) | &Item::Route(ref it) = item { it.id.as_str() } else { "" };
    trip.days[day].items.iter().map(id).collect()
}

fn table(name: &str, time: &str) -> String {
    json!({"@type": "FoodEstablishmentReservation", "reservationId": "T-1", "startTime": time, "reservationFor": name}).to_string()
}

fn room(last: &str, more: Value) -> String {
    let mut room = json!({"@type": "LodgingReservation", "reservationId": "Q-77", "checkinTime": "2027-05-07T15:00",
        "checkoutTime": format!("{last}T11:00"), "reservationFor": "Hotel Quinta do Vale"});
    room.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    room.to_string()
}

#[test]
fn a_rebooking_amends_and_an_older_message_does_not_undo_it() {
    let (after, outcomes) = merged(TRIP, &[BOOKED, REBOOKED, BOOKED]);
    assert_eq!(outcomes, [Fate::Updated, Fate::Amended, Fate::Outdated]);
    assert_eq!(listed(&after, 0), ["out", "out-2", "fnc", "dinner", "inn"]);
    assert_eq!(after.routes[0].status, Some(Status::Cancelled));
    assert!(after.routes[0].private_note.as_ref().unwrap().ends_with("Replaced by route out-2."));
    assert_eq!(after.routes[0].bookings().count(), 2);
    assert_eq!(Timeline::new(&after).costs.totals[0].to_string(), "€358.00");

    let undated = |mail: &str| mail.replace("Date:", "X-Date:");
    let (_, outcomes) = merged(TRIP, &[&undated(REBOOKED), &undated(BOOKED)]);
    assert_eq!(outcomes, [Fate::Amended, Fate::Outdated]);
}

#[test]
fn an_amendment_stays_as_private_as_its_item() {
    let (after, _) =
        merged(&TRIP.replace("status=confirmed", "status=confirmed visibility=private"), &[REBOOKED]);
    assert_eq!(after.routes[1].visibility, Some(Visibility::Private));
}

#[test]
fn a_booking_confirms_its_plan_or_takes_its_place_in_time_order() {
    let (after, outcomes) = merged(TRIP, &[&table("Restaurante Tasca da Levada", "2027-05-07T20:00")]);
    assert_eq!(outcomes, [Fate::Confirmed]);
    let dinner = after.stop("dinner").unwrap();
    assert_eq!((dinner.status, dinner.goal.as_str()), (Some(Status::Confirmed), "Eat espetada"));
    assert_eq!(dinner.arr.as_ref().unwrap().as_str(), "2027-05-07T20:00");

    let (after, _) = merged(TRIP, &[&table("Mercado", "2027-05-07T13:00")]);
    assert_eq!(listed(&after, 0), ["out", "fnc", "mercado", "dinner", "inn"]);
    let home = REBOOKED
        .replace("LIS", "X")
        .replace("FNC", "LIS")
        .replace("\"X\"", "\"FNC\"")
        .replace("05-07", "05-08");
    let (after, outcomes) = merged(TRIP, &[&home]);
    assert_eq!(outcomes, [Fate::Added]);
    assert_eq!(listed(&after, 1), ["inn", "fnc", "fnc-lis"]);
    assert_eq!(after.stops.len(), 4);
}

#[test]
fn a_doubtful_match_changes_nothing() {
    let only_sam =
        json!({"@type": "FlightReservation", "reservationId": "NOSUCH", "reservationStatus": "Cancelled"});
    for source in [table("Tasca da Levada", "2027-05-08T20:00"), only_sam.to_string()] {
        assert_eq!(merged(TRIP, &[&source]), (trip(TRIP), vec![Fate::Doubtful]));
    }
}

#[test]
fn a_stay_is_confirmed_extended_and_cancelled_for_good() {
    let first = room("2027-05-08", json!({"modifiedTime": "2027-01-01T10:00Z"}));
    let longer = room("2027-05-09", json!({"modifiedTime": "2027-01-02T10:00Z"}));
    let (after, outcomes) = merged(TRIP, &[&first, &longer]);
    assert_eq!(outcomes, [Fate::Confirmed, Fate::Amended]);
    let beds: Vec<_> =
        Timeline::new(&after).days.iter().map(|day| day.night.stop().unwrap().id.to_string()).collect();
    assert_eq!(beds, ["inn", "inn"]);

    let off = json!({"@type": "LodgingReservation", "reservationId": "q77", "reservationStatus": "Cancelled", "modifiedTime": "2027-01-03T10:00Z"});
    let (_, outcomes) = merged(TRIP, &[&first, &off.to_string(), &longer, &first]);
    assert_eq!(outcomes, [Fate::Confirmed, Fate::Cancelled, Fate::Outdated, Fate::Outdated]);
}

#[test]
fn a_calendar_event_is_followed_by_its_uid() {
    let calendar = |head: &str, lines: &str| {
        format!("BEGIN:VCALENDAR\n{head}BEGIN:VEVENT\nUID:u1\n{lines}END:VEVENT\nEND:VCALENDAR\n")
    };
    let sources = [
        calendar("", "SUMMARY:Tour\nDTSTART:20270507T130000\n"),
        calendar("", "SUMMARY:Tour\nDTSTART:20270507T160000\n"),
        calendar("METHOD:CANCEL\n", ""),
    ];
    let (after, outcomes) = merged(TRIP, &sources.each_ref().map(String::as_str));
    assert_eq!(outcomes, [Fate::Added, Fate::Amended, Fate::Cancelled]);
    assert_eq!(after.stop("tour-2").unwrap().status, Some(Status::Cancelled));
}

#[test]
fn every_import_merges_into_its_own_trip_without_change() {
    for path in
        ["ics/outlook.ics", "trip-file/krakow.yaml", "travel-skill/oslo.yaml", "trip-intent/madeira.json"]
    {
        let text =
            std::fs::read_to_string(format!("{}/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let first = change::merge(None, &text, &Default::default()).unwrap().trip;
        let again = change::merge(Some(&first), &text, &Default::default()).unwrap();
        assert!(again.reports.iter().all(|it| it.outcome == Fate::Unchanged), "{again:?}");
        assert_eq!(again.trip, first, "{path}");
    }
}

fn difference(old: &str, new: &str) -> String {
    change::diff(&trip(TRIP), &trip(&TRIP.replace(old, new)), Audience::Internal).to_string()
}

#[test]
fn a_diff_speaks_of_the_trip() {
    assert_eq!(difference("dinner", "supper"), "No change.\n");
    assert_eq!(difference("\"19:30\"", "\"2027-05-07T18:30Z\""), "No change.\n");
    for (old, new, said) in [
        ("19:30", "21:00", "Fri 7 May 2027\n  retimed   Tasca da Levada: 19:30 → 21:00\n"),
        ("    stop dinner\n", "", "dropped   Tasca da Levada: 19:30"),
        (
            "    stop dinner\n    stop inn\n  }\n  day \"2027-05-08\" {",
            "stop inn; }; day \"2027-05-08\" { stop dinner;",
            "moved     Tasca da Levada: from Fri 7 May",
        ),
        ("Tasca da Levada", "O Forte", "added     O Forte"),
        ("cost=120", "cost=150", "Cost: €358.00 → €388.00, €30.00 more"),
        ("cost=120", "cost=120 status=cancelled", "Nights with a bed: 1 → 0"),
        (
            "number=ZZ41",
            "number=ZZ41 seat=\"2A\"",
            "Booked\n  Fri 7 May   changed   Flight ZZ41: Lisbon Airport → Madeira Airport: seat none → 2A",
        ),
        ("min=1.5", "min=1.5 note=Cash", "note none → Cash"),
    ] {
        assert!(difference(old, new).contains(said), "{}", difference(old, new));
    }
}

#[test]
fn a_diff_for_the_team_withholds_what_either_version_keeps_private() {
    let new = trip(&TRIP.replace("19:30\"", "21:00\" visibility=private").replace("cost=120", "cost=150"));
    assert!(change::diff(&trip(TRIP), &new, Audience::Team).is_empty());
}

#[test]
fn a_shift_keeps_local_clocks_and_leaves_deadlines_and_expenses() {
    let text = TRIP
        .replace("\"19:30\"", "\"2027-05-07T19:30:00+01:00\"")
        .replace("\"09:10\"", "\"2027-05-07T08:10Z\"")
        .replace("number=ZZ41", "cancel_by=\"2027-05-01T12:00\"")
        .replace("  stop lis", "  expense Visa 10 date=\"2027-01-02\"\n  stop lis");
    let old = trip(&text);
    let shifted = change::shift_to(&old, "2027-11-05".parse().unwrap()).unwrap();
    let new = &shifted.trip;
    assert_eq!(new.stop("dinner").unwrap().arr.as_ref().unwrap().as_str(), "2027-11-05T19:30:00+00:00");
    assert_eq!(new.routes[0].dep.as_ref().unwrap().as_str(), "2027-11-05T09:10Z");
    assert_eq!(new.routes[0].status, Some(Status::Tentative));
    assert_eq!(new.routes[0].booking, old.routes[0].booking);
    assert_eq!(new.expenses, old.expenses);
    assert_eq!(shifted.to_rebook, ["Flight: Lisbon Airport → Madeira Airport, HK4M2P"]);
    assert!(change::shift(&old, i32::MAX).is_err());
}

#[test]
fn a_shift_keeps_the_spelling_of_a_time_and_names_the_words_that_it_leaves() {
    for time in ["T19:30+0100", "T19:30:15+01", "T19:30:15.5+01:00", ""] {
        let due = format!("min=1.5 due=\"2027-05-07{time}\"");
        let shifted = change::shift(&trip(&TRIP.replace("min=1.5", &due)), 2).unwrap().trip;
        assert_eq!(
            shifted.stop("dinner").unwrap().due.as_ref().unwrap().as_str(),
            format!("2027-05-09{time}")
        );
    }
    let notices = |note: &str, days| {
        change::shift(&trip(&TRIP.replace("min=1.5", &format!("min=1.5 note=\"{note}\""))), days)
            .unwrap()
            .notices
            .len()
    };
    assert_eq!(
        [notices("Fado on Friday", 1), notices("Fado on Friday", 7), notices("Booked for 7 May", 7)],
        [1, 0, 1]
    );
}

fn calendar(text: &str, previous: Option<&str>, audience: Audience) -> String {
    let options = ConvertOptions { audience, ..Default::default() };
    let converted =
        previous.map(|previous| change::update_calendar(&trip(text), previous, &options).unwrap());
    converted.unwrap_or_else(|| oitin_engine::convert(&trip(text), Target::Ics, &options).unwrap()).text
}

fn event<'c>(calendar: &'c str, uid: &str) -> &'c str {
    calendar
        .split("BEGIN:VEVENT")
        .find(|event| event.contains(&format!(".{uid}@oitin")))
        .unwrap_or_else(|| panic!("{uid}: {calendar}"))
}

#[test]
fn a_calendar_update_counts_each_change_once() {
    let first = calendar(TRIP, None, Audience::Internal);
    assert_eq!(calendar(TRIP, Some(&first), Audience::Internal), first);
    let changed = TRIP.replace("09:10", "09:20").replace("    stop dinner\n", "");
    let second = calendar(&changed, Some(&first), Audience::Internal);
    assert!(event(&second, "route.out.1").contains("DTSTAMP:19700101T000001Z\r\nSEQUENCE:1"));
    assert!(event(&second, "stop.dinner.1").contains("STATUS:CANCELLED"));
    assert_eq!(calendar(&changed, Some(&second), Audience::Internal), second);
    assert!(
        event(&calendar(TRIP, Some(&second), Audience::Internal), "stop.dinner.1").contains("SEQUENCE:2")
    );
    assert_eq!(trip(&second).stops.iter().filter(|stop| stop.name.contains("Tasca")).count(), 1);
}

#[test]
fn a_calendar_update_shows_the_team_nothing_that_it_never_had() {
    let private = TRIP.replace("min=1.5", "min=1.5 visibility=private");
    let whole = calendar(&private, None, Audience::Internal);
    assert!(!calendar(&private, Some(&whole), Audience::Team).contains("dinner"));
    let update = calendar(&private, Some(&calendar(TRIP, None, Audience::Team)), Audience::Team);
    assert!(event(&update, "stop.dinner.1").contains("SUMMARY:Cancelled"));
    assert!(!update.contains("Tasca"));
}

#[test]
fn a_cancelled_hotel_keeps_its_dates_beside_the_one_that_replaces_it() {
    let text = TRIP
        .replace("cost=120", "status=cancelled\n  stop new New Sleep cat=accommodation")
        .replace("    stop inn\n", "    stop inn\n    stop new\n");
    let calendar = calendar(&text, None, Audience::Internal);
    for (uid, start) in [("check-in.inn.1", "20270507T150000"), ("check-out.inn.1", "20270508T110000")] {
        assert!(event(&calendar, uid).contains(start));
        assert!(event(&calendar, uid).contains("STATUS:CANCELLED"));
    }
}

#[test]
fn expenses_count_towards_the_budget_unless_they_pay_for_the_plan() {
    let is_over = |expense: &str| {
        let text = TRIP.replace("  stop lis", &format!("  budget 400\n  expense {expense}\n  stop lis"));
        oitin_engine::Checker::default()
            .check("", &text)
            .diagnostics()
            .any(|it| it.rule.name() == "over-budget")
    };
    assert!(is_over("Souvenirs 50"));
    assert!(!is_over("Souvenirs 50 cur=USD"));
    assert!(!is_over("\"Quinta do Vale, paid\" 120"));
    assert!(!is_over("Tickets 238 cat=transport"));
}

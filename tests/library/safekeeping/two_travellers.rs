//! A trip of two survives its messages in any order, with a right copy for each.

use oitin_engine::model::Itinerary;
use oitin_engine::timeline::Timeline;
use oitin_engine::{Audience, Target};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{calendar, copy, merged, options, whole};
use crate::seeded;

const PLAN: &str = r#"person "Maren Okafor" email="maren@corp.example" phone="+44 20 7946 0111"
person "Rui Melo" email="rui@corp.example" phone="+351 912 000 222"
stop fair "Design Fair" "Meet the makers" arr="10:00" dep="12:00" tz="America/New_York" note="Rui is on +351 912 000 222."
day "2027-05-04" tz="America/New_York" { stop fair; }"#;

fn reservation(kind: &str, name: &str, reference: &str, sent: u8, more: Value) -> Value {
    let mut message = json!({"@type": format!("{kind}Reservation"), "reservationNumber": reference, "underName": name,
        "modifiedTime": format!("2027-01-{sent:02}T10:00:00Z")});
    message.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    message
}

fn flight(number: &str, ends: [&str; 2], times: [&str; 2], seat: Option<&str>, total: Option<u32>) -> Value {
    json!({"airplaneSeat": seat, "totalPrice": total, "priceCurrency": total.map(|_| "EUR"), "reservationFor": {"flightNumber": number,
        "departureAirport": {"iataCode": ends[0]}, "arrivalAirport": {"iataCode": ends[1]},
        "departureTime": format!("2027-05-{}", times[0]), "arrivalTime": format!("2027-05-{}", times[1])}})
}

fn room(hotel: &str, total: u32) -> Value {
    json!({"reservationFor": hotel, "checkinTime": "2027-05-03T16:00-04:00", "checkoutTime": "2027-05-06T11:00-04:00",
        "totalPrice": total, "priceCurrency": "EUR"})
}

fn messages() -> Vec<String> {
    let (maren, rui) = ("OKAFOR/MAREN MS", "MELO/RUI MR");
    let out = |seat, total| flight("ZZ1", ["LIS", "JFK"], ["03T09:40+01:00", "03T12:35-04:00"], seat, total);
    let later = |seat| flight("ZZ1", ["LIS", "JFK"], ["03T10:10+01:00", "03T13:05-04:00"], seat, None);
    let night = |total| flight("ZZ2", ["JFK", "LIS"], ["06T18:00-04:00", "07T06:10+01:00"], None, total);
    let day = flight("ZZ4", ["JFK", "LIS"], ["06T12:30-04:00", "06T23:55+01:00"], Some("7C"), Some(3250));
    let ticket = |name, reference, sent, leg| reservation("Flight", name, reference, sent, leg);
    let invitation =
        |lines: &str| calendar("METHOD:REQUEST", &[&format!("DTSTAMP:20270120T000000Z|{lines}")]);
    let at_two = "DTSTART;TZID=America/New_York:20270504T140000|DURATION:PT1H";
    let reservations = [
        json!([
            ticket(maren, "MM11AA", 1, out(Some("2A"), Some(3000))),
            ticket(maren, "MM11AA", 1, night(Some(3000)))
        ]),
        json!([
            ticket(rui, "RR22BB", 2, out(Some("30F"), Some(900))),
            ticket(rui, "RR22BB", 2, night(Some(900)))
        ]),
        ticket(maren, "MM11AA", 3, out(Some("3D"), None)),
        ticket(maren, "MM11AA", 4, day),
        json!([ticket(maren, "MM11AA", 5, later(None)), ticket(rui, "RR22BB", 5, later(None))]),
        reservation("Lodging", "Maren Okafor", "HK-1001", 6, room("Hotel Kiyomi", 800)),
        reservation("Lodging", "Rui Melo", "HK-2002", 7, room("Hotel Kiyomi", 700)),
        reservation("Lodging", "Rui Melo", "HK-2002", 8, json!({"reservationStatus": "Cancelled"})),
        reservation("Lodging", "R. Melo", "GL-3003", 9, room("Ginza Lodge", 500)),
        reservation(
            "Taxi",
            "Maren Okafor",
            "CAR-4004",
            10,
            json!({"pickupLocation": "Terminal Eight", "pickupTime": "2027-05-03T14:00-04:00"}),
        ),
    ];
    let invitations = [
        invitation(&format!(
            "UID:1|SUMMARY:Cardiology|CLASS:PRIVATE|{at_two}|ATTENDEE:mailto:Maren@corp.example"
        )),
        invitation(&format!(
            "UID:2|SUMMARY:Term sheet|{at_two}|ORGANIZER;CN=Priya Raman:mailto:p@client.example|ATTENDEE;CN=\"Melo, Rui\":mailto:r@home.example"
        )),
    ];
    reservations.iter().map(Value::to_string).chain(invitations).collect()
}

/// What stands in a traveller's copy, and all that is in it in any format.
fn copies(trip: &Itinerary, name: &str) -> (String, String) {
    let options = options(Audience::Internal, Some(name));
    let text = copy(trip, Target::Markdown, &options);
    let mut is_struck = false;
    let stands = |line: &&str| {
        is_struck = if line.starts_with(' ') { is_struck } else { line.contains("~~") };
        !is_struck
    };
    let all = Target::ALL.iter().map(|target| copy(trip, *target, &options).replace("\r\n ", ""));
    (text.lines().filter(stands).collect::<Vec<_>>().join("\n"), all.collect())
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn each_gets_a_right_copy_after_a_dozen_messages_in_any_order(messages in Just(messages()).prop_shuffle()) {
        let trip = messages.iter().fold(whole(PLAN), |trip, message| merged(&trip, message).trip);
        let text = copy(&trip, Target::Dense, &Default::default());
        prop_assert_eq!(Timeline::new(&trip).total().unwrap().min, (3250 + 900 + 800 + 500).into(), "{}", text);
        let faults: Vec<_> = crate::findings(&format!("// oitin: allow quality\n{text}")).into_iter().map(|it| it.message).collect();
        prop_assert_eq!(faults, [""; 0], "{}", text);
        let marens = ["MM11AA", "seat 3D", "ZZ4", "seat 7C", "HK-1001", "CAR-4004", "Cardiology", "7946 0111"];
        let ruis = ["RR22BB", "seat 30F", "Arrive at LIS", "Ginza", "GL-3003", "Term sheet", "Priya Raman", "912 000 222"];
        for (name, own, others) in [("Maren", marens, ruis), ("Rui Melo", ruis, marens)] {
            let (standing, all) = copies(&trip, name);
            for fact in own.into_iter().chain(["10:10–13:05", "Design Fair"]) {
                prop_assert!(standing.contains(fact), "{} lacks {}: {}\n{}", name, fact, standing, text);
            }
            for fact in others {
                prop_assert!(!all.contains(fact), "{} has {}: {}\n{}", name, fact, standing, text);
            }
            prop_assert!(!standing.contains("Total:") && !standing.contains("seat 2A"), "{}", standing);
        }
    }
}

#[test]
fn a_table_for_two_and_a_booking_by_an_assistant_are_everyones() {
    let table = json!({"reservationFor": "Tasca", "startTime": "2027-05-04T19:00", "partySize": 2});
    for message in [
        reservation("FoodEstablishment", "Rui Melo", "T1", 1, table),
        reservation("Lodging", "Jo Lund", "H1", 1, room("Inn", 9)),
    ] {
        assert_eq!(merged(&whole(PLAN), &message.to_string()).trip.stops[1].who, [""; 0]);
    }
}

#[test]
fn one_who_is_taken_off_a_meeting_leaves_it_to_the_other_in_any_order() {
    let event = "UID:1|SUMMARY:Review|DTSTART:20270504T180000Z|ATTENDEE:mailto:rui@corp.example";
    let invited = calendar("METHOD:REQUEST", &[&format!("{event}|ATTENDEE:mailto:maren@corp.example")]);
    let uninvited = calendar("METHOD:CANCEL", &[&format!("{event}|SEQUENCE:1")]);
    for messages in [[&invited, &uninvited], [&uninvited, &invited]] {
        let trip = messages.iter().fold(whole(PLAN), |trip, message| merged(&trip, message).trip);
        assert_eq!((&trip.stops[1].who[..], trip.stops[1].status), (&["Maren Okafor".to_owned()][..], None));
    }
}

#[test]
fn a_private_event_of_no_known_owner_is_in_neither_copy() {
    let trip = merged(
        &whole(PLAN),
        &calendar("", &["UID:1|SUMMARY:Cardiology|CLASS:PRIVATE|DTSTART:20270504T180000Z"]),
    )
    .trip;
    assert!(["Maren", "Rui"].iter().all(|name| !copies(&trip, name).1.contains("Cardiology")));
}

#[test]
fn a_night_flight_that_is_rebooked_leaves_no_arrival_behind() {
    let ticket = |sent, leg| reservation("Flight", "Rui Melo", "RR22BB", sent, leg).to_string();
    let night = ticket(1, flight("ZZ2", ["JFK", "LIS"], ["06T18:00-04:00", "07T06:10+01:00"], None, None));
    let day = ticket(2, flight("ZZ4", ["JFK", "LIS"], ["06T08:00-04:00", "06T20:00+01:00"], None, None));
    let trip = merged(&merged(&whole(PLAN), &night).trip, &day).trip;
    assert_eq!(trip.days.last().unwrap().date.day(), 6);
}

#[test]
fn a_booked_hotel_takes_the_nights_and_the_ways_of_the_planned_one_and_no_others() {
    let plan = r#"stop old "Old Inn" Sleep cat=accommodation; stop art Gallery Look
        route out old art walk min=0.2; route home art old walk min=0.2
        day "2027-05-10" { stop art; route home; stop old; }
        day "2027-05-11" { stop old; route out; stop art; route home; stop old; }
        day "2027-05-12" { stop old; route out; stop art; }"#;
    let trip = merged(&whole(plan), "Date,Hotel,Confirmation\n2027-05-11,New Lodge,NL-1234\n").trip;
    let timeline = Timeline::new(&trip);
    let legs = timeline.days.iter().flat_map(|day| &day.entries).filter_map(|entry| entry.subject.leg());
    let ways: Vec<String> =
        legs.map(|leg| format!("{} {} {}", leg.route.from, leg.route.to, leg.route.dur.is_some())).collect();
    assert_eq!(ways, ["art old true", "old art true", "art new-lodge false", "new-lodge art false"]);
    let beds: Vec<_> = timeline.days.iter().filter_map(|day| Some(day.night.stop()?.id.as_str())).collect();
    assert_eq!(beds, ["old", "new-lodge"]);
}

//! schema.org reservations, pages and emails, and several bookings on one item.

use oitin_engine::model::Itinerary;
use oitin_engine::{Audience, ConvertOptions, Target};
use serde_json::{Value, json};

const MAIL: &str = include_str!("../../fixtures/confirmations/flight.eml");

fn trip(text: &str) -> Itinerary {
    oitin_engine::parse(text, &Default::default()).unwrap_or_else(|error| panic!("{error}: {text}")).itinerary
}

fn dense(value: Value) -> String {
    oitin_engine::convert(&trip(&value.to_string()), Target::Dense, &Default::default()).unwrap().text
}

#[test]
fn passengers_on_one_leg_make_one_route_that_survives_every_form() {
    let read = trip(MAIL);
    let [route] = &read.routes[..] else { panic!("{read:?}") };
    let seats: Vec<_> =
        route.bookings().map(|it| (it.who.as_deref().unwrap(), it.seat.as_deref().unwrap())).collect();
    assert_eq!(seats, [("Noor Example", "11A"), ("Sam Example", "11B")]);
    assert_eq!(route.dep.as_ref().unwrap().as_str(), "2027-05-07T09:10+01:00");
    for target in [Target::Kdl, Target::Dense, Target::Json] {
        assert_eq!(trip(&oitin_engine::convert(&read, target, &Default::default()).unwrap().text), read);
    }
}

#[test]
fn a_document_gains_and_loses_bookings_in_place() {
    let text =
        r#"itinerary T { stop a A Go { booking ref=ONE; booking ref=TWO; }; day "2027-05-07" { stop a; }; }"#;
    let document = oitin_engine::Document::read(text, &Default::default());
    let old = trip(text);
    let [one, two] = [0, 1].map(|index| old.stops[0].bookings().nth(index).unwrap().clone());
    for bookings in [vec![], vec![two.clone()], vec![two.clone(), one.clone(), two]] {
        let mut new = old.clone();
        new.stops[0].set_bookings(bookings);
        assert_eq!(trip(&oitin_engine::Edit::apply(text, &document.update(&new).unwrap())), new);
    }
    let mut headless = old;
    headless.stops[0].booking = None;
    assert!(headless.check().is_err());
}

#[test]
fn tokens_and_links_that_sign_in_reach_no_shared_copy() {
    for audience in [Audience::Team, Audience::Admin, Audience::Exec] {
        let options = ConvertOptions { audience, ..Default::default() };
        for target in Target::ALL {
            let copy =
                oitin_engine::convert(&trip(MAIL), *target, &options).unwrap().text.replace("\r\n ", "");
            assert!(!copy.contains("s3cr3t") && !copy.contains("M1EXAMPLE"), "{copy}");
        }
    }
    assert!(trip(MAIL).routes[0].private_note.as_ref().unwrap().contains("s3cr3t"));
}

#[test]
fn every_kind_of_reservation_is_read() {
    let leg = |kind: &str, end: &str| {
        json!({"@type": kind, "reservationFor": {format!("departure{end}"): "Split", format!("arrival{end}"): {"name": "Hvar"},
            "departureTime": "2027-05-07T23:00+2:00", "arrivalTime": "2027-05-07T01:00+02:00"}})
    };
    for (reservation, parts) in [
        (leg("TrainReservation", "Station"), &["split hvar train", "arr=\"2027-05-08T01:00+02:00\""][..]),
        (leg("schema:BusReservation", "BusStop"), &["split hvar bus"]),
        (leg("https://schema.org/BoatReservation", "BoatTerminal"), &["split hvar ferry"]),
        (
            json!({"@type": ["Thing", "LodgingReservation"], "checkinDate": "2027-05-07", "checkinTime": "15:00", "checkoutDate": "2027-05-09",
                "reservationStatus": "ReservationHold", "price": 310, "priceCurrency": "EUR", "reservationFor": [{"name": "Casa", "address": "Rua 1"}]}),
            &[
                "Casa Stay",
                "addr=\"Rua 1\"",
                "arr=\"2027-05-07T15:00\"",
                "tentative",
                "cost=310",
                "day \"2027-05-08\"",
            ],
        ),
        (
            json!({"@type": "FoodEstablishmentReservation", "startTime": "23-05-2027 20:40", "partySize": 4, "reservationFor": "Tasca"}),
            &["Tasca Meal", "2027-05-23T20:40", "Party of 4"],
        ),
        (
            json!({"@type": "EventReservation", "reservedTicket": [{"ticketedSeat": {"seatNumber": 4, "seatRow": "F"}}, {"ticketNumber": "T-2"}],
                "reservationFor": {"name": "Tosca", "location": {"name": "Opera", "address": {"streetAddress": "Ring 2"}},
                "startDate": {"@type": "QDateTime", "@value": "2027-05-07T19:00:00", "timezone": "Europe/Vienna"}}}),
            &["Tosca Event", "Opera, Ring 2", "2027-05-07T19:00+02:00", "4, row F", "Ticket T-2"],
        ),
        (
            json!({"@type": "RentalCarReservation", "pickupLocation": "Quay", "pickupTime": "2027-05-07T10:00", "dropoffTime": "2027-05-09T10:00"}),
            &["Pick up the hire car: Quay", "Return the hire car: Quay"],
        ),
    ] {
        let text = dense(reservation);
        parts.iter().for_each(|part| assert!(text.contains(part), "{part} in {text}"));
    }
}

const TABLE: &str = r#"{"@type": "FoodEstablishmentReservation", "startTime": "2027-05-07T20:00", "reservationFor": "Café Zé",}"#;

#[test]
fn careless_json_and_microdata_read_like_clean_json() {
    let clean = trip(&TABLE.replace(",}", "}"));
    let microdata = r#"<table><div itemscope itemtype="http://schema.org/FoodEstablishmentReservation"><b>
        <time itemprop=startTime datetime="2027-05-07T20:00">8 pm</time>
        <span itemprop=reservationFor itemscope><i itemprop=name>Caf&eacute;
        Zé</span></div>"#;
    for text in [TABLE, &format!("<script type='application/ld+json'>{TABLE}{TABLE}</script>"), microdata] {
        assert_eq!(trip(text), clean, "{text}");
    }
}

#[test]
fn an_email_is_read_in_its_own_charset_and_inside_a_forwarding_one() {
    let mail = format!(
        "From: a@example.org\nContent-Type: text/html; charset=iso-8859-1\n\n<script type=\"application/ld+json\">{TABLE}</script>\n"
    );
    let latin = mail.chars().map(|c| c as u8).collect();
    let forwarded = format!("From: b@example.org\nContent-Type: message/rfc822\n\n{mail}");
    for text in [oitin_engine::decode(latin).unwrap().text(), &mail, &forwarded] {
        assert_eq!(trip(text).stops[0].name, "Café Zé", "{text}");
    }
}

#[test]
fn an_attached_calendar_adds_only_what_the_reservations_lack() {
    let event = |title: &str, time: &str| {
        format!("BEGIN:VEVENT\nSUMMARY:{title}\nDTSTART:20270507T{time}00\nEND:VEVENT\n")
    };
    let mail = format!(
        "From: a@example.org\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html\n\n\
         <script type=\"application/ld+json\">{TABLE}</script>\n--b\nContent-Type: application/octet-stream\n\n\
         BEGIN:VCALENDAR\n{}{}END:VCALENDAR\n--b--\n",
        event("Dinner", "2000"),
        event("Fado", "2230")
    );
    assert_eq!(trip(&mail).stops.iter().map(|stop| &stop.name).collect::<Vec<_>>(), ["Café Zé", "Fado"]);
}

#[test]
fn what_holds_no_booking_says_so() {
    let cancellation = r#"{"@type": "LodgingReservation", "reservationId": "H-1", "reservationStatus": "ReservationCancelled"}"#;
    for (text, words) in [
        ("From: a@example.org\nSubject: Booked\n\nFlight ZZ1 at nine.", "email holds no reservation"),
        ("<html><p>Booked!</p></html>", "holds no reservation"),
        (r#"{"@type": "FlightReservation", "reservationId": "X1"}"#, "lacks its date or its place"),
        (cancellation, "cancels the booking \"H-1\""),
        (&format!("<html>{}", "<br>".repeat(20_001)), "limit of 20,000 elements"),
        (&format!("<html>{}", "<div><!--</div>-->".repeat(600)), "limit of 512 elements within each other"),
    ] {
        let error = oitin_engine::parse(text, &Default::default()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_business_trip_has_deadlines_and_no_invented_hour() {
    let yaml = "trip:\n  title: T\n  days:\n    - date: 2027-05-07\n      nodes:
        - {id: m, type: meeting, title: Review, starts_at: '10:00-12:00', location: {name: Works}}
        - {id: t, type: transfer, location_start: {name: Works}, location_end: {name: Quay}}
        - {id: s, type: poi, title: Tower}
        - {id: v, type: admin, title: Visa, due_at: 2027-04-01}";
    let read = trip(yaml);
    assert_eq!(read.routes[0].from.as_str(), "review");
    let shown: Value = serde_json::from_str(
        &oitin_engine::show_json(&read, &crate::invariants::audience(Audience::Internal)).unwrap().text,
    )
    .unwrap();
    let items = shown["days"][0]["items"].as_array().unwrap();
    assert_eq!(items[0]["end"], "2027-05-07T12:00:00");
    assert_eq!(items.iter().find(|item| item["name"] == "Tower").unwrap()["start"], Value::Null);
    assert_eq!(
        shown["deadline_items"],
        json!([{"kind": "due", "at": "2027-04-01T23:59", "type": "stop", "ref": "visa", "name": "Visa", "uid": "v"}])
    );
}

//! Confirmations that change, for one traveller and for several.

use oitin_engine::change::{self, Fate, MergeOptions, Merger};
use oitin_engine::model::{Itinerary, Status};
use oitin_engine::timeline::Timeline;
use serde_json::{Value, json};

use crate::{in_lisbon, rules, trip};

const TWO_SEATS: &str = r#"stop opo Porto Fly code=OPO; stop pdl Azores Fly code=PDL tz="Atlantic/Azores"
route out opo pdl fly dep="07:30" cost=310 status=confirmed note="Left side." private_note="Rui meets us." {
  booking ref=AAA111 number=ZZ10 who="Ines Melo" seat="3A" cancel_by="2027-05-01"
  booking ref=BBB222 number=ZZ10 who="Tom Berg" seat="9F"
}
day "2027-06-04" { route out; }"#;

fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

fn flight(reference: &str, number: &str, time: &str, more: Value) -> Value {
    let leg = json!({"flightNumber": number, "departureAirport": {"iataCode": "OPO"}, "arrivalAirport": {"iataCode": "PDL"},
        "departureTime": format!("2027-06-04{time}")});
    with(json!({"@type": "FlightReservation", "reservationId": reference, "reservationFor": leg}), more)
}

fn price(amount: u32) -> Value {
    json!({"totalPrice": amount, "priceCurrency": "EUR"})
}

fn merged(inside: &str, sources: &[Value]) -> change::Merged {
    let mut merger = Merger::new(Some(trip(&in_lisbon(inside))));
    let notices: Vec<_> = sources
        .iter()
        .flat_map(|it| merger.add(&it.to_string(), &MergeOptions::default()).unwrap())
        .collect();
    let mut merged = merger.finish().unwrap();
    merged.notices.extend(notices);
    merged
}

/// `ZZ10 Tom Berg 9F`, for each booking that stands.
fn seats(trip: &Itinerary) -> Vec<String> {
    let standing =
        trip.routes.iter().filter(|it| it.status != Some(Status::Cancelled)).flat_map(|it| it.bookings());
    standing
        .map(|it| {
            [&it.number, &it.who, &it.seat].into_iter().flatten().cloned().collect::<Vec<_>>().join(" ")
        })
        .collect()
}

fn total(trip: &Itinerary) -> String {
    Timeline::new(trip).costs.totals.iter().map(ToString::to_string).collect()
}

const MUSEUM: &str = r#"stop m Museum Look; day "2027-06-05" { stop m; }"#;

#[test]
fn one_traveller_moves_with_her_notes_and_the_other_stays() {
    let after =
        merged(TWO_SEATS, &[flight("aaa111", "ZZ14", "T15:00", json!({"underName": "MELO/INES MRS"}))]);
    assert_eq!(seats(&after.trip), ["ZZ10 Tom Berg 9F", "ZZ14 Ines Melo"]);
    let new = after.trip.routes.last().unwrap();
    assert_eq!(
        (new.note.as_deref(), new.private_note.as_deref()),
        (Some("Left side."), Some("Rui meets us."))
    );
    assert_eq!(new.booking.as_ref().unwrap().cancel_by.as_ref().unwrap().as_str(), "2027-05-01");
    assert_eq!(
        (&after.trip.routes[0].who[..], &new.who[..]),
        (&["Tom Berg".to_owned()][..], &["Ines Melo".to_owned()][..])
    );
    let notices = after.notices.words(Default::default()).concat();
    assert!(notices.contains("no longer has seat 3A") && notices.contains("€310.00 stays"), "{notices}");
    let text =
        oitin_engine::convert(&after.trip, oitin_engine::Target::Kdl, &Default::default()).unwrap().text;
    assert!(rules(&text).iter().all(|rule| rule.starts_with("missing-")), "{:?}", rules(&text));
}

#[test]
fn a_cancellation_with_only_a_reference_and_a_name_is_for_that_traveller() {
    let one_booking = TWO_SEATS.replace("BBB222", "AAA111");
    let off = json!({"@type": "FlightReservation", "reservationId": "AAA111", "reservationStatus": "Cancelled", "underName": "Tom Berg"});
    assert_eq!(seats(&merged(&one_booking, &[off]).trip), ["ZZ10 Ines Melo 3A"]);
}

#[test]
fn separate_tickets_add_up_and_each_takes_its_price_along() {
    let ticket = |reference, who: &str, amount| {
        flight(reference, "ZZ10", "T07:30", with(price(amount), json!({"underName": who})))
    };
    let both = [ticket("AAA111", "Ines Melo", 140), ticket("BBB222", "Tom Berg", 170)];
    assert_eq!(total(&merged(MUSEUM, &both).trip), "€310.00");
    let off = flight("AAA111", "ZZ10", "T07:30", json!({"reservationStatus": "Cancelled"}));
    assert_eq!(total(&merged(MUSEUM, &[both[0].clone(), both[1].clone(), off.clone()]).trip), "€170.00");
    assert_eq!(total(&merged(MUSEUM, &[json!(both), off]).trip), "€170.00");
}

#[test]
fn a_rebooking_keeps_the_price_or_names_the_one_that_it_replaces() {
    let first = flight("AAA111", "ZZ10", "T07:30", price(140));
    assert_eq!(
        total(&merged(MUSEUM, &[first.clone(), flight("AAA111", "ZZ14", "T15:00", json!({}))]).trip),
        "€140.00"
    );
    let after = merged(MUSEUM, &[first, flight("AAA111", "ZZ14", "T15:00", price(195))]);
    assert_eq!(total(&after.trip), "€195.00");
    assert!(
        after.notices.words(Default::default()).concat().contains("no longer has the price €140.00"),
        "{:?}",
        after.notices
    );
}

#[test]
fn a_boarding_pass_and_its_confirmation_make_one_flight_in_either_order() {
    let booked =
        flight("AAA111", "ZZ10", "T07:30", with(price(140), json!({"modifiedTime": "2027-01-01T00:00Z"})));
    let pass =
        flight("AAA111", "ZZ10", "", json!({"modifiedTime": "2027-06-03T00:00Z", "airplaneSeat": "3A"}));
    for sources in
        [vec![booked.clone(), pass.clone()], vec![pass.clone(), booked.clone()], vec![json!([pass, booked])]]
    {
        let after = merged(MUSEUM, &sources).trip;
        assert_eq!((seats(&after), total(&after)), (vec!["ZZ10 3A".to_owned()], "€140.00".to_owned()));
        assert_eq!(after.routes[0].dep.as_ref().unwrap().time().to_string(), "07:30:00");
    }
}

#[test]
fn an_older_booking_for_two_still_adds_the_one_who_has_not_changed() {
    let at = |number, time, who: &str, month: u8| {
        flight(
            "AAA111",
            number,
            time,
            json!({"underName": who, "modifiedTime": format!("2027-0{month}-01T00:00Z")}),
        )
    };
    let both = json!([at("ZZ10", "T07:30", "Ines Melo", 1), at("ZZ10", "T07:30", "Tom Berg", 1)]);
    assert_eq!(
        seats(&merged(MUSEUM, &[at("ZZ14", "T15:00", "Ines Melo", 2), both]).trip),
        ["ZZ14 Ines Melo", "ZZ10 Tom Berg"]
    );
}

#[test]
fn a_dated_cancellation_waits_for_its_booking() {
    let off = json!({"@type": "FlightReservation", "reservationId": "AAA111", "reservationStatus": "Cancelled", "modifiedTime": "2027-02-01T00:00Z"});
    let after = merged(
        MUSEUM,
        &[off, flight("AAA111", "ZZ10", "T07:30", json!({"modifiedTime": "2027-01-01T00:00Z"}))],
    );
    assert_eq!(after.reports.iter().map(|it| it.outcome).collect::<Vec<_>>(), [Fate::Added, Fate::Cancelled]);
}

fn room(last: &str) -> Value {
    json!({"@type": "LodgingReservation", "reservationFor": "Casa Azul", "checkinDate": "2027-06-04", "checkoutDate": last})
}

#[test]
fn a_package_has_one_price_and_is_cancelled_as_a_whole() {
    let mut leg = flight("", "ZZ10", "T07:30", json!({}));
    leg["reservationId"] = Value::Null;
    let package = with(json!({"@type": "ReservationPackage", "reservationId": "PK-1"}), price(900));
    let booked = with(package.clone(), json!({"subReservation": [leg, room("2027-06-06")]}));
    assert_eq!(total(&merged(MUSEUM, std::slice::from_ref(&booked)).trip), "€900.00");
    for whole in [package, booked.clone()] {
        let after =
            merged(MUSEUM, &[booked.clone(), with(whole, json!({"reservationStatus": "Cancelled"}))]).trip;
        assert_eq!(
            [after.routes[0].status, after.stop("casa-azul").unwrap().status],
            [Some(Status::Cancelled); 2]
        );
    }
}

#[test]
fn a_stay_grows_and_shrinks_in_place() {
    let until = |last| with(room(last), json!({"reservationId": "H-1"}));
    for (sources, nights) in
        [([until("2027-06-05"), until("2027-06-07")], 3), ([until("2027-06-07"), until("2027-06-05")], 1)]
    {
        let after = merged(MUSEUM, &sources).trip;
        assert_eq!(after.stops.len(), 2);
        assert_eq!(
            Timeline::new(&after).days.iter().filter(|day| day.night.stop().is_some()).count(),
            nights
        );
    }
}

#[test]
fn a_cancelled_concert_cancels_its_ticket() {
    let concert = |status: &str| {
        json!({"@type": "EventReservation", "reservationId": "E-1",
            "reservationFor": {"name": "Organ recital", "startDate": "2027-06-05T19:00", "eventStatus": status}})
    };
    let after =
        merged(MUSEUM, &[concert("EventScheduled"), concert("https://schema.org/EventCancelled")]).trip;
    assert_eq!(after.stop("organ-recital").unwrap().status, Some(Status::Cancelled));
}

#[test]
fn things_are_found_by_their_id_and_past_the_end_of_a_paragraph() {
    let graph = json!({"@graph": [{"@id": "_:inn", "name": "Casa Azul", "containedIn": {"@id": "_:inn"}},
        with(room("2027-06-06"), json!({"reservationFor": {"@id": "_:inn"}}))]});
    let page = r#"<html><p itemscope itemtype="https://schema.org/LodgingReservation"><div itemprop="reservationFor">Casa Azul</div>
        <meta itemprop="checkinDate" content="2027-06-04"></p>"#;
    for text in [&graph.to_string(), page] {
        assert_eq!(trip(text).stops[0].name, "Casa Azul");
    }
}

#[test]
fn a_forwarded_email_is_read_in_its_own_charset() {
    let inner = format!(
        "From: b@example.org\nContent-Type: text/html; charset=latin1\n\n<script type=application/ld+json>{}</script>",
        room("2027-06-06")
    );
    let mail = format!(
        "From: a@example.org\nContent-Type: multipart/mixed; boundary=x\n\n--x\nContent-Type: message/rfc822\n\n{inner}\n--x--\n"
    );
    let bytes =
        mail.replace("Azul", "Az~l").bytes().map(|byte| if byte == b'~' { 0xfc } else { byte }).collect();
    assert_eq!(trip(oitin_engine::decode(bytes).unwrap().text()).stops[0].name, "Casa Azül");
}

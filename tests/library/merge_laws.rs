//! The laws of `merge`, over generated histories of bookings, changes and cancellations for several travellers.

use std::collections::BTreeMap;

use oitin_engine::change::{self, Merged};
use oitin_engine::model::{Itinerary, Status};
use oitin_engine::timeline::{Subject, Timeline};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::seeded;

const TRIP: &str = r#"itinerary T tz="Europe/Lisbon" cur=EUR {
  stop museum Museum Look
  day "2027-03-23" { stop museum; }
}"#;
const TRAVELLERS: [&str; 3] = ["Ana Reis", "Ben Okoro", "Cy Lund"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Leg {
    Out,
    Home,
    Hotel,
}

#[derive(Clone, Debug)]
struct Message {
    traveller: usize,
    reference: String,
    leg: Leg,
    /// Which flight it is, or how many nights more than one.
    version: usize,
    is_cancelled: bool,
    has_details: bool,
    /// Its place in the history, which also makes its price, seat and ticket its own.
    number: usize,
}

impl Message {
    fn flight(&self) -> String {
        format!("ZZ{}{}", self.leg as usize + 1, self.version)
    }

    fn price(&self) -> String {
        format!("{}", 700 + self.number)
    }

    fn seat(&self) -> String {
        format!("{}K", 10 + self.number)
    }

    fn ticket(&self) -> String {
        format!("TK-{}", 5000 + self.number)
    }

    /// How the trip shows this version.
    fn shown(&self) -> String {
        if self.leg == Leg::Hotel { format!("2027-03-{}", 23 + self.version) } else { self.flight() }
    }

    fn facts(&self) -> Vec<String> {
        let details = [self.price(), self.seat(), self.ticket()].into_iter().filter(|_| self.has_details);
        details.chain([self.reference.clone()]).collect()
    }

    fn text(&self) -> String {
        let (from, to, day) = if self.leg == Leg::Out { ("LIS", "FNC", 22) } else { ("FNC", "LIS", 27) };
        let mut message = match self.leg {
            Leg::Hotel => json!({"@type": "LodgingReservation", "reservationFor": "Hotel Marigold",
                "checkinTime": "2027-03-22T18:00", "checkoutTime": format!("{}T11:00", self.shown())}),
            _ => json!({"@type": "FlightReservation", "reservationFor": {"flightNumber": self.flight(),
                "departureAirport": {"iataCode": from}, "arrivalAirport": {"iataCode": to},
                "departureTime": format!("2027-03-{}T{:02}:00", day - self.version / 2, 8 + 3 * self.version)}}),
        };
        let mut set = |key: &str, value: Value| message[key] = value;
        set("reservationNumber", json!(self.reference));
        set("underName", json!(TRAVELLERS[self.traveller]));
        set("modifiedTime", json!(format!("2027-01-01T10:{:02}:00Z", self.number)));
        set("reservationStatus", json!(if self.is_cancelled { "Cancelled" } else { "Confirmed" }));
        if self.has_details {
            set("totalPrice", json!({"price": self.price(), "priceCurrency": "EUR"}));
            set("reservedTicket", json!({"ticketNumber": self.ticket(), "ticketedSeat": self.seat()}));
        }
        message.to_string()
    }
}

/// Messages in the order in which they were sent. A cancellation is of the version that stood then.
fn history() -> impl Strategy<Value = Vec<Message>> {
    let leg = prop_oneof![3 => Just(Leg::Out), 1 => Just(Leg::Home), 1 => Just(Leg::Hotel)];
    let step = (0..TRAVELLERS.len(), leg, 0..3_usize, prop::bool::weighted(0.3), prop::bool::weighted(0.7));
    (vec(step, 1..9), any::<bool>()).prop_map(|(steps, is_one_booking)| {
        let mut messages: Vec<Message> = Vec::new();
        for (number, (traveller, leg, version, cancels, has_details)) in steps.into_iter().enumerate() {
            let last = messages.iter().rfind(|it| (it.traveller, it.leg) == (traveller, leg));
            let cancelled = last.filter(|last| cancels && !last.is_cancelled).map(|last| last.version);
            let reference = format!(
                "{}REF{}",
                if leg == Leg::Hotel { "H" } else { "F" },
                if is_one_booking { 9 } else { traveller }
            );
            let (version, is_cancelled) = (cancelled.unwrap_or(version), cancelled.is_some());
            messages.push(Message { traveller, reference, leg, version, is_cancelled, has_details, number });
        }
        messages
    })
}

fn in_any_order() -> impl Strategy<Value = Vec<Message>> {
    history().prop_flat_map(|messages| Just(messages).prop_shuffle())
}

/// Through the file's text, as the command does.
fn merge(text: &str, message: &Message) -> (String, Merged) {
    let document = oitin_engine::Document::read(text, &Default::default());
    let merged = change::merge(document.trip(), &message.text(), &Default::default()).unwrap();
    (oitin_engine::Edit::apply(text, &document.update(&merged.trip).unwrap()), merged)
}

fn trip(text: &str) -> Itinerary {
    oitin_engine::parse(text, &Default::default()).unwrap().itinerary
}

/// A booking that stands.
#[derive(Debug, PartialEq)]
struct Held {
    version: String,
    seat: Option<String>,
    note: Option<String>,
}

/// By traveller and leg, each booking that stands, with all that its item says.
fn standing(text: &str) -> BTreeMap<(usize, Leg), (Held, String)> {
    let trip = trip(text);
    let timeline = Timeline::new(&trip);
    let mut found = BTreeMap::new();
    for subject in timeline.catalogue.definitions().filter(|it| it.status() == Some(Status::Confirmed)) {
        for booking in subject.bookings() {
            let (leg, version) = match subject {
                Subject::Stop(stop) => (Leg::Hotel, stop.dep.as_ref().unwrap().date().unwrap().to_string()),
                _ => {
                    let number = booking.number.clone().unwrap();
                    (if number.starts_with("ZZ1") { Leg::Out } else { Leg::Home }, number)
                }
            };
            let traveller = TRAVELLERS.iter().position(|name| booking.who.as_deref() == Some(name)).unwrap();
            let held = Held { version, seat: booking.seat.clone(), note: booking.note.clone() };
            let values =
                subject.bookings().map(|it| format!("{:?}", (&it.reference, &it.seat, &it.note, it.share)));
            let said = format!("{:?} {}", subject.cost().map(|it| it.amt), values.collect::<String>());
            assert!(found.insert((traveller, leg), (held, said)).is_none(), "booked twice: {text}");
        }
    }
    found
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn merging_twice_is_merging_once(messages in in_any_order()) {
        let mut text = TRIP.to_owned();
        for message in &messages {
            text = merge(&text, message).0;
            prop_assert_eq!(&merge(&text, message).0, &text);
        }
    }

    #[test]
    fn the_last_message_sent_decides_in_any_order(messages in in_any_order()) {
        let text = messages.iter().fold(TRIP.to_owned(), |text, message| merge(&text, message).0);
        let mut sent: Vec<&Message> = messages.iter().collect();
        sent.sort_by_key(|it| it.number);
        let mut last: BTreeMap<_, _> = sent.into_iter().map(|it| ((it.traveller, it.leg), it)).collect();
        last.retain(|_, it| !it.is_cancelled);
        let expected: Vec<_> = last.into_iter().map(|(key, it)| (key, it.shown())).collect();
        let found: Vec<_> = standing(&text).into_iter().map(|(key, (held, _))| (key, held.version)).collect();
        prop_assert_eq!(found, expected, "{}", text);
    }

    #[test]
    fn every_fact_stays_on_what_stands_or_is_named(messages in in_any_order()) {
        let mut text = TRIP.to_owned();
        let mut notices = String::new();
        for (index, message) in messages.iter().enumerate() {
            let before = standing(&text);
            let (after, merged) = merge(&text, message);
            text = after;
            notices += &merged.notices.words(Default::default()).concat();
            let after = standing(&text);
            for fact in messages[..=index].iter().flat_map(Message::facts) {
                prop_assert!(text.contains(&fact) || notices.contains(&fact), "{fact} is lost: {text}");
                for (key, (_, said)) in before.iter().filter(|(_, (_, said))| said.contains(&fact)) {
                    // What another traveller takes along to another flight, or cancels, is theirs.
                    let is_theirs = messages.iter().any(|it| (it.traveller, it.leg) == *key && it.facts().contains(&fact));
                    let has_left = after.get(key).is_some_and(|(_, now)| !now.contains(&fact));
                    prop_assert!(!is_theirs || !has_left || notices.contains(&fact), "{fact} has left {said}: {text}");
                }
            }
        }
    }

    #[test]
    fn a_message_changes_no_other_traveller_or_leg(messages in in_any_order()) {
        let mut text = TRIP.to_owned();
        for message in &messages {
            let others = |text: &str| {
                let all = standing(text).into_iter().map(|(key, (held, _))| (key, held));
                all.filter(|(key, _)| *key != (message.traveller, message.leg)).collect::<Vec<_>>()
            };
            let before = others(&text);
            text = merge(&text, message).0;
            prop_assert_eq!(others(&text), before, "{}", text);
        }
    }
}

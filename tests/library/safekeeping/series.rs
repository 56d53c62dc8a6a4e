//! The messages about one event leave the same dates standing in any order.

use std::collections::BTreeMap;

use oitin_engine::change::MergeOptions;
use oitin_engine::model::{Itinerary, Status};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{calendar, merged, merged_with, whole};
use crate::seeded;

const MUSEUM: &str = r#"stop m Museum Look; day "2027-04-12" { stop m; }"#;

#[derive(Clone, Copy, Debug)]
enum Step {
    /// The event as a whole, on this many days. One is no series.
    Whole(u8),
    Move(u8),
    MoveOnward(u8),
    Cancel(u8),
    CancelOnward(u8),
    CancelAll,
    Add,
}

/// The messages, and the hour at which each day's event then stands.
fn history(first: u8, steps: Vec<Step>) -> (Vec<String>, BTreeMap<u8, u8>) {
    let at = |name: &str, day: u8, hour: u8| format!("{name};TZID=Europe/Lisbon:202704{day}T{hour:02}0000");
    let (mut messages, mut standing, mut last) = (Vec::new(), BTreeMap::new(), 0);
    for (number, step) in (0..).zip([Step::Whole(first)].into_iter().chain(steps)) {
        let (hour, range) = (10 + number, ";RANGE=THISANDFUTURE");
        let date = |day: u8, range: &str, hour: u8| {
            format!("{}|{}", at(&format!("RECURRENCE-ID{range}"), day, 9), at("DTSTART", day, hour))
        };
        let is_of_the_series = |day: &u8| last > 12 && *day <= last && standing.contains_key(day);
        let (method, lines) = match step {
            Step::Whole(days) => {
                last = 11 + days;
                standing = (12..=last).map(|day| (day, 9)).collect();
                let rule = if days > 1 { format!("|RRULE:FREQ=DAILY;COUNT={days}") } else { String::new() };
                ("REQUEST", at("DTSTART", 12, 9) + &rule)
            }
            Step::Move(day) if is_of_the_series(&day) => {
                standing.insert(day, hour);
                ("REQUEST", date(day, "", hour))
            }
            Step::MoveOnward(day) if is_of_the_series(&day) => {
                standing.range_mut(day..).for_each(|(_, own)| *own = hour);
                ("REQUEST", date(day, range, hour))
            }
            Step::Cancel(day) if is_of_the_series(&day) => {
                standing.remove(&day);
                ("CANCEL", date(day, "", 9))
            }
            Step::CancelOnward(day) if is_of_the_series(&day) => {
                standing.split_off(&day);
                ("CANCEL", date(day, range, 9))
            }
            Step::CancelAll => {
                standing.clear();
                ("CANCEL", at("DTSTART", 12, 9))
            }
            Step::Add if !standing.is_empty() => {
                standing.insert(20 + number, 9);
                ("ADD", at("DTSTART", 20 + number, 9))
            }
            _ => continue,
        };
        let event =
            format!("UID:a|SUMMARY:Class|SEQUENCE:{number}|DTSTAMP:202701{}T000000Z|{lines}", 10 + number);
        messages.push(calendar(&format!("METHOD:{method}"), &[&event]));
    }
    (messages, standing)
}

fn standing(trip: &Itinerary) -> Vec<(u8, u8)> {
    let on = trip
        .stops
        .iter()
        .filter(|stop| stop.status != Some(Status::Cancelled))
        .filter_map(|stop| stop.arr.as_ref());
    let mut found: Vec<_> =
        on.map(|arr| (arr.date().unwrap().day() as u8, arr.time().hour() as u8)).collect();
    found.sort_unstable();
    found
}

fn in_any_order() -> impl Strategy<Value = (Vec<String>, BTreeMap<u8, u8>)> {
    let day = || 12..16_u8;
    let step = prop_oneof![
        2 => (1..5_u8).prop_map(Step::Whole),
        2 => day().prop_map(Step::Move),
        3 => day().prop_map(Step::MoveOnward),
        1 => day().prop_map(Step::Cancel),
        2 => day().prop_map(Step::CancelOnward),
        1 => Just(Step::CancelAll),
        2 => Just(Step::Add),
    ];
    (1..5_u8, vec(step, 1..6)).prop_flat_map(|(first, steps)| {
        let (messages, standing) = history(first, steps);
        (Just(messages).prop_shuffle(), Just(standing))
    })
}

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn the_messages_about_an_event_leave_the_same_dates_in_any_order((messages, expected) in in_any_order()) {
        let mut trip = whole(MUSEUM);
        for message in &messages {
            trip = merged(&trip, message).trip;
            prop_assert_eq!(standing(&merged(&trip, message).trip), standing(&trip));
        }
        prop_assert_eq!(standing(&trip), expected.into_iter().collect::<Vec<_>>());
    }
}

fn synced(trip: &Itinerary, path: &str, head: &str, events: &[(u8, &str)], today: &str) -> Itinerary {
    let events: Vec<String> = events
        .iter()
        .map(|(day, more)| format!("UID:{day}|SUMMARY:Call {day}|DTSTART:202704{day}T090000Z{more}"))
        .collect();
    let mut options = MergeOptions::default();
    (options.sync, options.path, options.today) = (true, Some(path.to_owned()), today.parse().ok());
    let events: Vec<&str> = events.iter().map(String::as_str).collect();
    merged_with(trip, &calendar(&format!("X-WR-CALNAME:Work{head}"), &events), &options).trip
}

#[test]
fn synchronising_cancels_only_what_is_to_come_and_came_from_that_calendar() {
    let days = |trip: &Itinerary| standing(trip).into_iter().map(|(day, _)| day).collect::<Vec<_>>();
    let first = synced(&whole(MUSEUM), "a.ics", "|X-WR-RELCALID:1", &[(12, ""), (14, ""), (16, "")], "");
    assert_eq!(days(&synced(&first, "a (1).ics", "", &[(16, "")], "")), [16]);
    assert_eq!(days(&synced(&first, "a.ics", "|X-WR-RELCALID:1", &[(17, "")], "")), [17]);
    assert_eq!(days(&synced(&first, "a.ics", "", &[(16, "")], "2027-04-13")), [12, 16]);
    assert_eq!(days(&synced(&first, "a.ics", "", &[(16, "|DTSTAMP:20270415T000000Z")], "")), [12, 14, 16]);
    assert_eq!(days(&synced(&first, "b.ics", "", &[(17, "")], "")), [12, 14, 16, 17]);
    assert_eq!(days(&synced(&first, "a.ics", "|X-WR-RELCALID:2", &[(16, "")], "")), [12, 14, 16]);
}

#[test]
fn a_zone_may_change_its_clocks_on_a_fixed_day_of_the_month() {
    let part = |kind: &str, start: &str, rule: &str, offset: &str| {
        format!("BEGIN:{kind}|DTSTART:{start}T000000|RRULE:FREQ=YEARLY{rule}|TZOFFSETTO:{offset}|END:{kind}")
    };
    let summer = part("DAYLIGHT", "20000322", ";BYMONTH=3;BYMONTHDAY=22", "+0430");
    let zone = format!(
        "BEGIN:VTIMEZONE|TZID:Own|{summer}|{}|END:VTIMEZONE",
        part("STANDARD", "20000922", "", "+0330")
    );
    for (date, offset) in [("0321", "+03:30"), ("0322", "+04:30"), ("0922", "+03:30")] {
        let trip = crate::trip(&calendar(
            &zone,
            &[&format!("UID:1|SUMMARY:Tea|DTSTART;TZID=Own:2027{date}T090000")],
        ));
        assert!(trip.stops[0].arr.as_ref().unwrap().as_str().ends_with(offset), "{trip:?}");
    }
}

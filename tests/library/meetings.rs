//! Calendars that change, by RFC 5545 and RFC 5546.

use oitin_engine::change::{MergeOptions, Merger};
use oitin_engine::model::{Itinerary, Mode, Status};

use crate::{in_lisbon, trip};

const CLASS: &str =
    "UID:c|SUMMARY:Class|DTSTART;TZID=Europe/Lisbon:20270326T090000|DURATION:PT1H|RRULE:FREQ=DAILY;COUNT=4";
const MUSEUM: &str = r#"stop m Museum Look; day "2027-03-26" { stop m; }"#;

/// `|` stands for the end of a line.
fn calendar(head: &str, events: &[&str]) -> String {
    let events: String = events.iter().map(|event| format!("BEGIN:VEVENT|{event}|END:VEVENT|")).collect();
    format!("BEGIN:VCALENDAR|{head}|{events}END:VCALENDAR|").replace('|', "\r\n")
}

fn merged_with(inside: &str, sources: &[&str], options: &MergeOptions) -> Itinerary {
    let merge = |trip: Itinerary, source: &&str| {
        let mut merger = Merger::new(Some(trip));
        merger.add(source, options).unwrap();
        merger.finish().unwrap().trip
    };
    let after = sources.iter().fold(trip(&in_lisbon(inside)), merge);
    assert_eq!(merge(after.clone(), sources.last().unwrap()), after);
    after
}

/// `Class 26 09:00`, for each event that stands.
fn events(trip: &Itinerary) -> Vec<String> {
    let standing = trip.stops.iter().filter(|stop| stop.status != Some(Status::Cancelled));
    let mut timed: Vec<_> =
        standing.filter_map(|stop| Some((stop.arr.as_ref()?.as_str(), &stop.name))).collect();
    timed.sort();
    timed.iter().map(|(arr, name)| format!("{name} {} {}", &arr[8..10], &arr[11..16])).collect()
}

#[track_caller]
fn leaves(sources: &[&str], expected: &[&str]) {
    assert_eq!(events(&merged_with(MUSEUM, sources, &MergeOptions::default())), expected);
}

#[test]
fn the_sequence_decides_before_the_stamp_and_an_attendee_moves_nothing() {
    let at = |head, hour: u8, sequence: u8, month: u8| {
        calendar(
            head,
            &[&format!(
                "UID:r|SUMMARY:Review|SEQUENCE:{sequence}|DTSTAMP:20270{month}01T000000Z|DTSTART:20270326T{hour}0000"
            )],
        )
    };
    leaves(&[&at("", 10, 2, 1), &at("", 11, 1, 2)], &["Review 26 10:00"]);
    leaves(&[&at("", 11, 1, 2), &at("", 10, 2, 1)], &["Review 26 10:00"]);
    leaves(&[&at("", 10, 2, 1), &at("", 11, 2, 2)], &["Review 26 11:00"]);
    for method in ["METHOD:COUNTER", "METHOD:REPLY"] {
        leaves(&[&at("", 10, 2, 1), &at(method, 11, 3, 2)], &["Review 26 10:00"]);
    }
}

#[test]
fn a_series_is_shortened_moved_and_cancelled() {
    let first = calendar("", &[CLASS]);
    let shorter = calendar(
        "",
        &[&format!("{}|SEQUENCE:1|EXDATE:20270327T090000Z", CLASS.replace("COUNT=4", "COUNT=3"))],
    );
    leaves(&[&first, &shorter], &["Class 26 09:00", "Class 28 09:00"]);
    leaves(&[&shorter, &first], &["Class 26 09:00", "Class 28 09:00"]);
    let later = calendar(
        "",
        &[&format!("{}|SEQUENCE:1", CLASS.replace("T0900", "T1100").replace("COUNT=4", "COUNT=2"))],
    );
    leaves(&[&first, &later], &["Class 26 11:00", "Class 27 11:00"]);
    let one_date = calendar("METHOD:CANCEL", &["UID:c|SEQUENCE:1|RECURRENCE-ID;VALUE=DATE:20270328"]);
    leaves(&[&first, &one_date], &["Class 26 09:00", "Class 27 09:00", "Class 29 09:00"]);
    leaves(&[&first, &calendar("METHOD:CANCEL", &["UID:c|SEQUENCE:1|DTSTART:20270326T090000Z"])], &[]);
}

#[test]
fn a_change_from_one_date_on_keeps_the_wall_clock_across_a_clock_change() {
    let onward = "UID:c|SEQUENCE:1|SUMMARY:Class|RECURRENCE-ID;RANGE=THISANDFUTURE;TZID=Europe/Lisbon:20270327T090000|\
        DTSTART;TZID=Europe/Lisbon:20270327T143000";
    let expected = ["Class 26 09:00", "Class 27 14:30", "Class 28 14:30", "Class 29 14:30"];
    leaves(&[&calendar("", &[CLASS, onward])], &expected);
    leaves(&[&calendar("", &[CLASS]), &calendar("METHOD:REQUEST", &[onward])], &expected);
    leaves(&[&calendar("", &[CLASS]), &calendar("METHOD:CANCEL", &[onward])], &expected[..1]);
}

#[test]
fn a_moved_meeting_loses_the_position_of_its_old_address() {
    let at = |place: &str| calendar("", &[&format!("UID:r|SUMMARY:Review|DTSTART:20270326T100000|{place}")]);
    let after = merged_with(
        MUSEUM,
        &[&at("LOCATION:Cais 1|GEO:38.7;-9.1"), &at("LOCATION:Largo 2")],
        &MergeOptions::default(),
    );
    let review = after.stop("review").unwrap();
    assert_eq!((review.addr.as_deref(), &review.coord), (Some("Largo 2"), &None));
}

#[test]
fn a_meeting_in_utc_is_on_the_clock_of_where_the_traveller_then_is() {
    let flight = r#"stop lis Lisbon Fly code=LIS; stop dxb Dubai Fly code=DXB
        route out lis dxb fly dep="2027-03-26T08:00Z" arr="2027-03-26T20:00+04:00"; day "2027-03-26" { route out; }"#;
    let calls = calendar(
        "X-WR-TIMEZONE:America/Denver",
        &["UID:a|SUMMARY:Before|DTSTART:20270326T060000Z", "UID:b|SUMMARY:After|DTSTART:20270326T210000Z"],
    );
    assert_eq!(
        events(&merged_with(flight, &[&calls], &MergeOptions::default())),
        ["Before 26 06:00", "After 27 01:00"]
    );
}

#[test]
fn a_sync_cancels_what_has_left_that_calendar_within_those_dates() {
    let event = |name: &str, day: u8| format!("UID:{name}|SUMMARY:{name}|DTSTART:202703{day}T120000");
    let mut options = MergeOptions { sync: true, ..Default::default() };
    let [a, b, c] = [event("A", 26), event("B", 27), event("C", 28)];
    let whole = calendar("NAME:Work", &[&a, &b, &c]);
    let home = calendar("NAME:Home", &[&event("H", 29)]);
    let only_a = calendar("NAME:Work", &[&a]);
    assert_eq!(
        events(&merged_with(MUSEUM, &[&whole, &home, &only_a], &options)),
        ["A 26 12:00", "H 29 12:00"]
    );
    assert_eq!(events(&merged_with(MUSEUM, &[&whole, &only_a, &whole], &options)).len(), 3);
    let unreadable = calendar("NAME:Work", &[&a, &b.replace("T12", "T99"), &c]);
    assert_eq!(events(&merged_with(MUSEUM, &[&whole, &unreadable], &options)).len(), 3);

    let mut merger = Merger::new(Some(merged_with(MUSEUM, &[&whole], &options)));
    assert!(merger.add(&calendar("NAME:Work|METHOD:REQUEST", &[&a]), &options).is_err());
    options.read.between = Some("2027-03-26".parse().unwrap()..="2027-03-27".parse().unwrap());
    let daily = "UID:d|SUMMARY:Daily|DTSTART:20200101T080000|RRULE:FREQ=DAILY";
    merger.add(&calendar("NAME:Work", &[&event("A", 31), daily]), &options).unwrap();
    assert_eq!(events(&merger.finish().unwrap().trip), ["Daily 26 08:00", "Daily 27 08:00", "C 28 12:00"]);
}

#[test]
fn periods_all_day_series_and_old_zone_rules_are_read() {
    let periods = trip(&calendar(
        "",
        &["UID:p|SUMMARY:Lab|DTSTART:20270326T090000|RDATE;VALUE=PERIOD:20270327T100000/PT45M"],
    ));
    assert_eq!(periods.stops[1].dep.as_ref().unwrap().as_str(), "2027-03-27T10:45");

    let fair = "UID:f|SUMMARY:Fair|DTSTART;TZID=Tokyo Standard Time:20270326T000000|X-MICROSOFT-CDO-ALLDAYEVENT:TRUE|\
        RRULE:FREQ=DAILY;UNTIL=20270328T150000Z|EXDATE:20270326T150000Z";
    let days: Vec<_> = trip(&calendar("", &[fair])).days.iter().map(|day| day.date.day()).collect();
    assert_eq!(days, [26, 28, 29]);

    let change = |kind: &str, month: u8, to: &str| {
        format!(
            "BEGIN:{kind}|DTSTART:1996{month:02}28T020000|RRULE:FREQ=YEARLY;BYMONTH={month};BYDAY=SU;BYMONTHDAY=-7,-6,-5,-4,-3,-2,-1|TZOFFSETTO:{to}|END:{kind}"
        )
    };
    let zone = format!(
        "BEGIN:VTIMEZONE|TZID:Ours|{}|{}|END:VTIMEZONE",
        change("DAYLIGHT", 3, "+0200"),
        change("STANDARD", 10, "+0100")
    );
    let read = trip(&calendar(
        &zone,
        &["UID:z|SUMMARY:Z|DTSTART;TZID=Ours:20270327T090000|RRULE:FREQ=DAILY;COUNT=2"],
    ));
    let starts: Vec<_> = read.stops.iter().map(|stop| stop.arr.as_ref().unwrap().as_str()).collect();
    assert_eq!(starts, ["2027-03-27T09:00+01:00", "2027-03-28T09:00+02:00"]);
}

#[test]
fn a_train_or_a_hotel_is_known_only_where_the_event_is_clear() {
    let timed = |title: &str, text: &str| {
        trip(&calendar("", &[&format!("SUMMARY:{title}|DTSTART:20270326T090000|DESCRIPTION:{text}")]))
    };
    assert_eq!(timed("Köln Hbf -> Basel SBB", "ICE 107").routes[0].mode, Mode::Train);
    assert!(timed("Ines -> Tom", "Ines and Tom talk about ICE 107").routes.is_empty());
    let is_a_stay = |title: &str| {
        trip(&calendar(
            "",
            &[&format!("SUMMARY:{title}|DTSTART;VALUE=DATE:20270326|DTEND;VALUE=DATE:20270329")],
        ))
        .stops[0]
            .is_accommodation()
    };
    assert!(["Harbour Inn", "Hotel do Norte"].into_iter().all(is_a_stay));
    assert!(!["Hotel Expo", "Meeting at Hotel Norte", "Compare hotel prices"].into_iter().any(is_a_stay));
}

#[test]
fn an_event_in_utc_gets_one_clock_whatever_the_order_of_merging() {
    let events_in_utc = calendar(
        "",
        &[
            "UID:c|SUMMARY:Call|DTSTART:20270328T020000Z|DTEND:20270328T030000Z",
            "UID:v|SUMMARY:Visit|DTSTART:20270327T180000Z|LOCATION:9 W 57th St\\, New York",
        ],
    );
    let flight = r#"itinerary F { stop lis LIS Fly code=LIS tz="Europe/Lisbon"; stop jfk JFK Fly code=JFK tz="America/New_York"
        route out lis jfk fly dep="18:00" arr="22:00" status=confirmed; day "2027-03-26" { route out; }; }"#;
    for sources in [[&events_in_utc, flight], [flight, &events_in_utc]] {
        let merged = merged_with(MUSEUM, &sources, &MergeOptions::default());
        assert_eq!(events(&merged), ["Visit 27 14:00", "Call 27 22:00"]);
        assert_eq!(merged.days.iter().find(|day| day.date.day() == 27).unwrap().items.len(), 2);
    }
}

//! Calendars from anyone: wordings, clocks, series and faults.

use oitin_engine::Parsed;

/// Events with a blank line between them.
fn read(head: &str, events: &str) -> Parsed {
    let events: String = events.split("\n\n").map(|it| format!("BEGIN:VEVENT\n{it}\nEND:VEVENT\n")).collect();
    oitin_engine::parse(&format!("BEGIN:VCALENDAR\n{head}\n{events}END:VCALENDAR\n"), &Default::default())
        .unwrap()
}

fn titled(title: &str) -> Parsed {
    read("", &format!("SUMMARY:{title}\nLOCATION:Porto OPO\nDTSTART:20270614T090000\nDTEND:20270614T150000"))
}

/// The times of each stop that has one.
fn times(parsed: &Parsed) -> Vec<String> {
    let stops = parsed.itinerary.stops.iter();
    let text = |stop: &oitin_engine::model::Stop| {
        stop.arr.iter().chain(&stop.dep).map(|it| it.as_str()).collect::<Vec<_>>().join(" ")
    };
    stops.map(text).filter(|text| !text.is_empty()).collect()
}

fn says(parsed: &Parsed, words: &str) -> bool {
    parsed.notices.iter().any(|notice| notice.contains(words))
}

#[test]
fn the_usual_titles_of_a_journey_give_its_mode_ends_and_number() {
    for (title, expected) in [
        ("Flight ZZ 12 from OPO to BCN", "fly|OPO|BCN|ZZ 12"),
        ("Flight: ZZ12 from Porto (OPO) to Barcelona (BCN)", "fly|Porto (OPO)|Barcelona (BCN)|ZZ12"),
        ("Flight to Barcelona (ZZ 12)", "fly|Porto (OPO)|Barcelona|ZZ 12"),
        ("Your flight from Porto to São Paulo", "fly|Porto|São Paulo|"),
        ("Example Air flight 12 Porto to Barcelona", "fly|Porto|Barcelona|"),
        ("ZZ12 OPO-BCN", "fly|OPO|BCN|ZZ12"),
        ("ZZ12: OPO → BCN", "fly|OPO|BCN|ZZ12"),
        ("OPO ✈ BCN", "fly|OPO|BCN|"),
        ("✈️ OPO→BCN • ZZ 12", "fly|OPO|BCN|ZZ 12"),
        ("OPO to BCN (ZZ12)", "fly|OPO|BCN|ZZ12"),
        ("Porto (OPO) - Barcelona (BCN)", "fly|Porto (OPO)|Barcelona (BCN)|"),
        ("Flug ZZ 12 von Porto nach München", "fly|Porto|München|ZZ 12"),
        ("Vol ZZ12 de Porto à Paris", "fly|Porto|Paris|ZZ12"),
        ("ICE 597: Berlin Hbf → Ulm Hbf", "train|Berlin Hbf|Ulm Hbf|ICE 597"),
        ("Berlin Hbf -> Ulm Hbf", "train|Berlin Hbf|Ulm Hbf|"),
        ("Train from York to Stoke-on-Trent", "train|York|Stoke-on-Trent|"),
        ("Train: Lyon Part-Dieu - Paris Gare de Lyon", "train|Lyon Part-Dieu|Paris Gare de Lyon|"),
        ("Train 5186 from Nîmes to Lyon", "train|Nîmes|Lyon|"),
        ("Eurostar London to Paris", "train|London|Paris|"),
        ("🚆 Wien → Graz", "train|Wien|Graz|"),
        ("Ferry Piraeus to Naxos", "ferry|Piraeus|Naxos|"),
        ("FlixBus: Porto → Lisbon", "bus|Porto|Lisbon|"),
    ] {
        let trip = titled(title).itinerary;
        let route = trip.routes.first().unwrap_or_else(|| panic!("{title}"));
        let [from, to] = [&route.from, &route.to].map(|id| &trip.stop(id.as_str()).unwrap().name);
        let number = route.booking.as_ref().and_then(|it| it.number.as_deref()).unwrap_or_default();
        assert_eq!(format!("{}|{from}|{to}|{number}", route.mode), expected, "{title}");
    }
}

#[test]
fn a_title_that_only_mentions_travel_stays_a_plain_stop() {
    for title in [
        "Book flight from OPO to BCN",
        "Check in for flight ZZ12 OPO to BCN",
        "Check-in: flight ZZ12",
        "Taxi to the airport for the flight",
        "Train the trainer: intro to Rust",
        "Flight simulator from 9 to 5",
        "Wine flight at Graham's",
        "Coach to Client: Weekly Sync",
        "API to SDK",
        "Q3 Review - Sales",
        "Check in with Ana",
        "Stay at home",
        "Walk from Ribeira to Foz",
        "Trip to Barcelona",
    ] {
        let trip = titled(title).itinerary;
        assert_eq!(trip.routes, [], "{title}");
        assert_eq!(trip.stops[0].name, title);
        assert_eq!(trip.stops[0].cat, None, "{title}");
    }
}

#[test]
fn the_usual_titles_of_a_stay_give_its_nights() {
    let pair = |first: &str, last: &str| {
        format!("SUMMARY:{first}\nDTSTART:20270614T150000\n\nSUMMARY:{last}\nDTSTART:20270616T110000")
    };
    let whole =
        |title: &str| format!("SUMMARY:{title}\nDTSTART;VALUE=DATE:20270614\nDTEND;VALUE=DATE:20270616");
    for events in [
        pair("Check in at Casa Azul", "Check out of Casa Azul"),
        pair("Hotel check-in - Casa Azul", "Hotel check-out - Casa Azul"),
        whole("Stay at Casa Azul"),
        whole("Hotel: Casa Azul"),
        whole("Aufenthalt: Casa Azul"),
    ] {
        let trip = read("", &events).itinerary;
        let timeline = oitin_engine::timeline::Timeline::new(&trip);
        assert_eq!(timeline.stays[0].stop.name, "Casa Azul", "{events}");
        assert_eq!(timeline.stays[0].days.len(), 2, "{events}");
    }
}

#[test]
fn a_description_gives_the_booking_and_a_total_counts_once() {
    let leg = |title: &str, day: u8| {
        format!(
            "SUMMARY:{title}\nDTSTART:202706{day}T090000\nDESCRIPTION:Confirmation number: HK4M2P\\nSeat: 11A\\nTotal: EUR 238.00\\nBring a coat"
        )
    };
    let trip = read("", &[leg("ZZ1 OPO to BCN", 14), leg("ZZ2 BCN to OPO", 16)].join("\n\n")).itinerary;
    let booking = trip.routes[0].booking.as_ref().unwrap();
    assert_eq!(booking.reference.as_deref(), Some("HK4M2P"));
    assert_eq!(booking.seat.as_deref(), Some("11A"));
    assert_eq!(trip.routes[0].private_note.as_deref(), Some("Bring a coat"));
    assert_eq!(oitin_engine::timeline::Timeline::new(&trip).costs.totals[0].to_string(), "€238.00");
}

#[test]
fn utc_becomes_local_by_position_then_by_the_last_landing_and_last_by_the_owner() {
    let parsed = read(
        "X-WR-TIMEZONE:Europe/Lisbon",
        "SUMMARY:Before\nDTSTART:20270613T120000Z\n\n\
         SUMMARY:ZZ1 LIS to HEL\nDTSTART:20270614T060000Z\nDTEND:20270614T104000Z\n\n\
         SUMMARY:After\nDTSTART:20270614T150000Z\n\n\
         SUMMARY:In Haparanda\nGEO:65.9;23.5\nDTSTART:20270615T150000Z",
    );
    assert_eq!(
        times(&parsed),
        ["2027-06-13T13:00+01:00", "2027-06-14T18:00+03:00", "2027-06-15T17:00+02:00"]
    );
    assert!(says(&parsed, "1 event, so the times there are in the calendar owner's zone"));
}

#[test]
fn a_time_that_stays_in_utc_says_so_in_every_copy() {
    let trip = read("", "SUMMARY:Call\nDTSTART:20270613T120000Z").itinerary;
    for target in [
        oitin_engine::Target::Text,
        oitin_engine::Target::Markdown,
        oitin_engine::Target::Html,
        oitin_engine::Target::TripFile,
    ] {
        assert!(
            oitin_engine::convert(&trip, target, &Default::default()).unwrap().text.contains("UTC"),
            "{target:?}"
        );
    }
}

#[test]
fn zones_durations_and_gaps_follow_the_standard() {
    for (lines, expected) in [
        ("DTSTART;TZID=Tokyo Standard Time:20270614T090000", "2027-06-14T09:00+09:00"),
        ("DTSTART;TZID=\"(UTC+01:00) Amsterdam, Berlin\":20270614T090000", "2027-06-14T09:00+02:00"),
        ("DTSTART;TZID=UTC-3:20270614T090000", "2027-06-14T09:00-03:00"),
        ("DTSTART;TZID=CET:20270114T090000", "2027-01-14T09:00+01:00"),
        ("DTSTART;TZID=Middle Earth:20270614T090000", "2027-06-14T09:00"),
        ("DTSTART;TZID=Europe/Rome:20270328T023000", "2027-03-28T03:30+02:00"),
        (
            "DTSTART;TZID=Europe/Rome:20270327T120000\nDURATION:P1D",
            "2027-03-27T12:00+01:00 2027-03-28T12:00+02:00",
        ),
        (
            "DTSTART;TZID=Europe/Rome:20270327T120000\nDURATION:PT24H",
            "2027-03-27T12:00+01:00 2027-03-28T13:00+02:00",
        ),
    ] {
        assert_eq!(times(&read("", &format!("SUMMARY:A\n{lines}"))), [expected], "{lines}");
    }
}

#[test]
fn names_escapes_and_all_day_marks_are_read() {
    let trip = read(
        "NAME:Summer",
        "SUMMARY;ENCODING=QUOTED-PRINTABLE;CHARSET=ISO-8859-1:M=E1l=\naga\nATTENDEE;CN=Jo ^'JJ^' Ray:mailto:jo@example.org\n\
         X-MICROSOFT-CDO-ALLDAYEVENT:TRUE\nDTSTART:20270613T220000Z\nDTEND:20270614T220000Z",
    )
    .itinerary;
    assert_eq!(trip.name, "Summer");
    assert_eq!(trip.stops[0].name, "Málaga");
    assert_eq!(trip.stops[0].with, ["Jo \"JJ\" Ray"]);
    assert_eq!(trip.stops[0].arr, None);
    assert_eq!(trip.days[0].date.to_string(), "2027-06-14");
}

#[test]
fn a_fault_costs_its_event_and_is_named() {
    for fault in [
        "DTSTART:soon",
        "DTSTART:20270614T090000\nCLASS PRIVATE",
        "UID:1",
        "DTSTART:20270614T090000\nBEGIN:VEVENT\nUID:2",
    ] {
        let parsed = read("", &format!("SUMMARY:Broken\n{fault}\n\nSUMMARY:Sound\nDTSTART:20270615T090000"));
        assert_eq!(times(&parsed), ["2027-06-15T09:00"], "{fault}");
        assert!(says(&parsed, "left out \"Broken\""), "{:?}", parsed.notices);
    }
}

#[test]
fn a_series_keeps_its_wall_clock_and_stays_within_the_trip() {
    let parsed = read(
        "",
        "UID:a\nSUMMARY:Stand-up\nDTSTART;TZID=Europe/Rome:20200106T090000\nRRULE:FREQ=WEEKLY;BYDAY=MO,FR\nEXDATE:20270402T070000Z\n\n\
         SUMMARY:Fair\nDTSTART;VALUE=DATE:20270326\nDTEND;VALUE=DATE:20270405",
    );
    assert_eq!(times(&parsed), ["2027-03-26T09:00+01:00", "2027-03-29T09:00+02:00"]);
    assert!(says(&parsed, "repeats beyond the trip's dates"));
    assert_eq!(times(&read("", "SUMMARY:A\nDTSTART:20270101T090000\nRRULE:FREQ=HOURLY")).len(), 366);
}

#[test]
fn a_long_event_keeps_its_end_and_makes_nothing_within_it_impossible() {
    let fair = "SUMMARY:Fair\nDTSTART:20270614T090000\nDTEND:20270616T170000";
    assert_eq!(times(&read("", fair)), ["2027-06-14T09:00 2027-06-16T17:00"]);
    let trip = read("", &format!("{fair}\n\nSUMMARY:Dinner\nDTSTART:20270615T190000")).itinerary;
    assert_eq!(trip.stops[0].note.as_deref(), Some("Until 2027-06-16T17:00"));
}

//! Copies as their readers get them: layouts, one traveller's copy, and what a calendar adds.

use oitin_engine::{Audience, ConvertOptions, Layout, Target};

const TRIP: &str = r#"itinerary Fair tz="Europe/Rome" cur=EUR {
  person Ada phone="+39 06 5550 101" note="No nuts"; person Bo note="Back trouble"
  budget 1000; expense Taxi 40
  stop jfk "New York" Airport code=JFK tz="America/New_York" cat=transport
  stop fco Rome Airport code=FCO cat=transport
  stop inn Albergo Stay cat=accommodation arr="15:00" dep="11:00" cost=200 status=confirmed { booking ref=AB12CD cancel_by="12:00"; }
  stop talk Talks "Meeting: the contract" arr="14:00" dep="15:00" { who Ada; }
  stop zoo Zoo "See the lemurs" arr="14:00" min=1 { who Bo; }
  stop forum Forum "Walk the ruins" cat=attraction
  stop meal Dinner Eat arr="20:00" status=tentative cat=food addr="Via Po 1, 00198 Roma"
  stop boat Boat Sail cost=30 status=cancelled
  route out jfk fco fly dep="18:00" arr="08:30"
  route home inn fco train dep="07:00" arr="07:40"
  day "2027-05-10" { stop jfk; route out; flex { txt Sleep; txt Read; }; }
  day "2027-05-11" { stop fco; stop talk; stop zoo; stop forum; stop meal; flex { stop boat; txt Rest; txt Stroll; }; stop inn; }
  day "2027-05-12" { stop inn; route home; }
}"#;

fn copy(target: Target, set: impl FnOnce(&mut ConvertOptions)) -> String {
    let mut options = ConvertOptions::default();
    set(&mut options);
    oitin_engine::convert(
        &oitin_engine::parse(TRIP, &Default::default()).unwrap().itinerary,
        target,
        &options,
    )
    .unwrap()
    .text
}

#[test]
fn the_days_read_plainly() {
    let text = copy(Target::Markdown, |_| {});
    for part in [
        "Lands Tue 11 May, 08:30",
        "\n- Choose 1 of 2\n    - Sleep",
        "- 08:30 Arrive at Rome",
        "**To schedule**\n\n- **Forum** · [Map](https://www.google.com/maps/search/?api=1&query=Forum%2C%20Roma)",
        "Check out of Albergo by 11:00",
        "~~€30.00~~",
        "cancel by 11 May 2027, 12:00",
        "## Still to book\n\n- Mon 10 May: Flight: New York → Rome\n- Tue 11 May: Dinner",
        "with €200.00 booked, €40.00 spent and €760.00 left",
        "Talks: it is a meeting with nobody to meet",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    for filler in ["- Airport", "- Stay", "+1", "to spare", "Not checked", "of 3"] {
        assert!(!text.contains(filler), "{filler} in {text}");
    }
}

#[test]
fn the_layouts_have_their_tables_and_keep_to_their_audience() {
    let summary = copy(Target::Markdown, |it| it.layout = Layout::Summary);
    assert!(summary.contains("| Tue 11 May | Arrive at Rome | Talks; Dinner | Albergo |"), "{summary}");
    let bookings = copy(Target::Markdown, |it| it.layout = Layout::Bookings);
    assert!(bookings.contains("| Hotel (confirmed) | Tue 11 May, 1 night | Albergo | AB12CD | €200.00 a night | 11 May 2027, 12:00 |"), "{bookings}");
    for target in [Target::Markdown, Target::Html] {
        let for_the_boss = copy(target, |it| (it.layout, it.audience) = (Layout::Bookings, Audience::Exec));
        assert!(!for_the_boss.contains("AB12") && !for_the_boss.contains('€'), "{for_the_boss}");
    }
}

#[test]
fn a_summary_of_a_long_trip_stays_short() {
    let days: String = (1..=28).map(|day| format!("stop s{day} \"Sight number {day}\" See cat=attraction arr=\"10:00\"\nday \"2027-05-{day:02}\" {{ stop s{day}; }}\n")).collect();
    let options = ConvertOptions { layout: Layout::Summary, ..Default::default() };
    let text = oitin_engine::convert(
        &oitin_engine::parse(&format!("itinerary Long {{\n{days}}}"), &Default::default()).unwrap().itinerary,
        Target::Markdown,
        &options,
    )
    .unwrap()
    .text;
    assert_eq!(text.lines().filter(|line| line.contains(" May |")).count(), 10, "{text}");
}

#[test]
fn one_travellers_copy_has_only_their_own_and_the_chat_says_who_goes() {
    for target in Target::ALL {
        let text = copy(*target, |it| it.traveller = Some("ada".to_owned())).replace("\r\n ", "");
        assert!(!text.contains("Zoo") && !text.contains("Back trouble"), "{text}");
    }
    assert!(copy(Target::Text, |it| it.traveller = Some("Ada".to_owned())).contains("Talks"));
    assert!(copy(Target::Text, |_| {}).contains("14:00 Zoo (Bo)"));
    let options = ConvertOptions { traveller: Some("Cy".to_owned()), ..Default::default() };
    assert!(
        oitin_engine::convert(
            &oitin_engine::parse(TRIP, &Default::default()).unwrap().itinerary,
            Target::Text,
            &options
        )
        .is_err()
    );
}

#[test]
fn the_calendar_has_deadlines_yearly_zones_and_a_check_out_before_leaving() {
    let text = copy(Target::Ics, |_| {});
    let event = |kind: &str| {
        text.split("BEGIN:VEVENT").find(|event| event.contains(&format!("KIND:{kind}"))).unwrap()
    };
    assert!(event("deadline").contains("DTSTART;TZID=Europe/Rome:20270511T120000"));
    assert!(event("deadline").contains("TRIGGER:-P1D"));
    assert!(event("check-out").contains("DTEND;TZID=Europe/Rome:20270512T070000"));
    for rule in
        ["BYMONTH=3;BYDAY=-1SU", "BYMONTH=10;BYDAY=-1SU", "BYMONTH=3;BYDAY=2SU", "BYMONTH=11;BYDAY=1SU"]
    {
        assert!(text.contains(rule), "{rule}");
    }
    let back = oitin_engine::parse(&text, &Default::default()).unwrap().itinerary;
    assert_eq!(back.stop("inn").unwrap().dep.as_ref().unwrap().as_str(), "2027-05-12T11:00+02:00");
    assert!(back.stops.iter().all(|stop| !stop.name.contains("Deadline")));
}

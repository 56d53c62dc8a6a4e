//! What the reader of a copy needs: towns, sunsets, nights, the way home and what is still open.

use oitin_engine::timeline::Timeline;
use oitin_engine::{ConvertOptions, Layout, Target};

use crate::{faults, gives, in_lisbon, trip};

fn copy(inside: &str, target: Target, layout: Layout) -> String {
    let options = ConvertOptions { layout, ..Default::default() };
    oitin_engine::convert(&trip(&in_lisbon(inside)), target, &options).unwrap().text
}

#[track_caller]
fn says(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part} in {text}")).1;
    }
}

#[test]
fn a_map_link_searches_the_town_between_two_journeys() {
    let towns = r#"stop a Cafe Eat addr="Rua A 1, Braga"; stop b Cathedral See; stop c Castle See; route r b c bus
        day "2027-05-10" { stop a; stop b; route r; stop c; }"#;
    says(&copy(towns, Target::Markdown, Layout::Days), &["query=Cathedral%2C%20Braga)", "query=Castle)"]);
}

#[test]
fn the_sun_sets_where_the_traveller_is_by_then() {
    let sunset = |dep: &str, arr: &str| {
        let trip = trip(&in_lisbon(&format!(
            r#"stop opo Porto Fly code=OPO; stop osl Oslo Fly code=OSL tz="Europe/Oslo"
            route r opo osl fly dep="{dep}" arr="{arr}"; day "2027-12-10" {{ route r; }}"#
        )));
        let timeline = Timeline::new(&trip);
        timeline.daylight(&timeline.days[0])[1].as_ref().unwrap().local().hour()
    };
    assert_eq!([sunset("07:00", "11:40"), sunset("18:00", "22:40")], [15, 17]);
}

#[test]
fn a_night_is_gained_only_by_landing_on_the_day_before() {
    let nights = |dep: &str, arr: &str| {
        let trip = trip(&in_lisbon(&format!(
            r#"tz="Pacific/Tahiti" {{
            stop akl Auckland Fly code=AKL tz="Pacific/Auckland"; stop ppt Papeete Fly code=PPT
            stop inn Fare Sleep cat=accommodation; route r akl ppt fly dep="{dep}" arr="{arr}"
            day "2027-07-10" {{ route r; stop inn; }}; day "2027-07-10" {{ stop inn; }}; day "2027-07-11" {{ txt Pack; }}"#
        )));
        let timeline = Timeline::new(&trip);
        timeline.dates_of(&timeline.stays[0]).nights.start.to_string()
    };
    assert_eq!([nights("09:00", "16:00"), nights("23:00", "06:00")], ["2027-07-09", "2027-07-10"]);
}

#[test]
fn the_summary_has_every_leg_of_the_way_home() {
    let day_away = r#"stop a Faro Fly; stop b Porto Fly; stop c Lisbon Fly; stop d Tavira Go
        route out a b fly dep="06:00" arr="07:10"; route hop b c fly dep="18:00" arr="19:00"
        route back c a fly dep="21:00" arr="21:45"; route last a d train dep="23:30" arr="00:15"
        day "2027-05-10" { route out; route hop; route back; route last; }"#;
    let parts = [
        "Arrive:** Mon 10 May, 07:10",
        "Leave:** Mon 10 May, 18:00",
        "Then:** Mon 10 May, 21:00",
        "Tavira, arriving Tue 11 May, 00:15",
    ];
    says(&copy(day_away, Target::Markdown, Layout::Summary), &parts);
}

#[test]
fn a_copy_says_what_is_open_and_puts_what_is_cancelled_last() {
    let inside = r#"stop a Faro Fly; stop b Porto Fly; stop inn Inn Sleep cat=accommodation; stop t Tasca Eat addr="Rua B 2"
        route old a b fly dep="06:00" status=cancelled { booking number=ZZ1; }
        route new a b fly dep="08:00" { booking number=ZZ2 ref=K4MZ8P cancel_by="2027-05-01"; }
        day "2027-05-10" { route old; route new; stop t; stop inn; }; day "2027-05-11" { stop t; }; day "2027-05-12" { txt Home; }"#;
    let parts = [
        "ZZ2",
        "cancel by 1 May 2027\n",
        "ZZ1",
        "Day 2",
        "Rua B 2",
        "**Night:** no bed is listed",
        "## Still to book\n\n- Mon 10 May: Inn\n\n",
    ];
    says(&copy(inside, Target::Markdown, Layout::Days), &parts);
    says(&copy(inside, Target::Ics, Layout::Days), &["DTSTART;VALUE=DATE:20270501"]);
}

#[test]
fn only_a_deadline_may_be_a_date_alone() {
    gives(r#"stop a Visa Apply due="2027-05-01"; day "2027-05-10" { stop a; }"#, &[]);
    gives(
        r#"stop a Visa Apply due="1 May 2027"; day "2027-05-10" { stop a; }"#,
        &["warning[nonstandard-spelling] \"1 May 2027\" is not the standard spelling"],
    );
    gives(
        r#"stop a Visa Apply arr="2027-05-10"; day "2027-05-10" { stop a; }"#,
        &["error[invalid-value] not a time"],
    );
}

#[test]
fn each_region_has_its_own_map() {
    let two_towns = r#"stop a Castle See lat=38.71 lng=-9.13; stop b Park See lat=40.78 lng=-73.97; stop c Zoo See lat=40.85 lng=-73.88
        route r a b fly; day "2027-05-10" { stop a; route r; stop b; stop c; }"#;
    let page = copy(two_towns, Target::Html, Layout::Days);
    assert_eq!((page.matches("<svg class=\"map\"").count(), page.matches("<polyline").count()), (2, 0));
}

#[test]
fn a_length_counts_only_where_it_is_that_of_the_trip() {
    let is_short = |summary: &str| {
        let inside = format!(
            r#"summary "{summary}"; stop a A Go; day "2027-05-10" {{ stop a; }}; day "2027-05-12" {{ stop a; }}"#
        );
        faults(&inside).iter().any(|it| it.rule.name() == "missing-days")
    };
    assert!(
        ["Five days in Porto.", "A relaxed 10-day tour.", "Two weeks by train."].into_iter().all(is_short)
    );
    let sound = [
        "Three days in Porto.",
        "Buy a 7-day rail pass.",
        "The first part of a 10-day trip.",
        "Book 30 days ahead of the trip.",
        "A 3 to 5 day trip.",
    ];
    assert!(!sound.into_iter().any(is_short));
}

//! Where the traveller is, going by addresses alone.

use oitin_engine::{ConvertOptions, Target};

use crate::{gives, in_lisbon, trip};

#[test]
fn the_way_between_two_towns_takes_time() {
    let day = |between: &str| {
        format!(
            r#"stop a A Go addr="Rua Augusta 1, Lisboa" arr="09:00" min=0.5; stop b B Go addr="Porto" arr="10:15"
            stop cafe Cafe Eat; route r a b drive min=0.5 max=0.75; day "2027-06-08" {{ stop a; {between} stop b; }}"#
        )
    };
    gives(&day("stop cafe;"), &["warning[not-enough-time] km from A to B", "error[implausible-speed]"]);
    gives(&day("route r;"), &["error[implausible-speed] in a straight line"]);
}

#[test]
fn a_booking_is_stranded_by_a_flight_that_moved() {
    let plan = |dinner: &str| {
        format!(
            r#"stop lis LIS Fly code=LIS; stop jfk JFK Fly code=JFK tz="America/New_York"
            stop eat Dinner Eat addr="55 E 52nd St, New York" tz="America/New_York" status=confirmed
            route out lis jfk fly; route back jfk lis fly
            day "2027-06-07" {{ {} }}; day "2027-06-08" {{ route out; {} }}
            day "2027-06-10" {{ route back; }}; day "2027-06-11" {{ {} }}"#,
            if dinner == "before" { "stop eat;" } else { "txt Pack;" },
            if dinner == "there" { "stop jfk; stop eat;" } else { "" },
            if dinner == "after" { "stop eat;" } else { "txt Rest;" },
        )
    };
    gives(&plan("before"), &["warning[wrong-town] goes there on Tue 8 Jun"]);
    gives(&plan("there"), &[]);
    gives(&plan("after"), &["warning[wrong-town] has left there on Thu 10 Jun"]);
}

#[test]
fn a_long_drive_is_no_quicker_than_a_motorway_allows() {
    let drive = |hours: f64| {
        format!(
            r#"tz="America/Los_Angeles" {{
            stop a A Go lat=34.05 lng=-118.24; stop b B Go lat=37.77 lng=-122.42
            route r a b drive min={hours}; day "2027-06-08" {{ route r; }}"#
        )
    };
    gives(&drive(5.0), &["warning[implausible-speed] no road allows"]);
    gives(&drive(6.0), &[]);
}

#[test]
fn the_stars_need_a_night_without_a_full_moon() {
    // The moon is full on 18 July 2027, and new on 2 August.
    let night = |goal: &str, date: &str| format!(r#"stop a Dunes "{goal}"; day "{date}" {{ stop a; }}"#);
    gives(&night("See the Milky Way", "2027-07-18"), &["warning[no-darkness] the moon is full"]);
    gives(&night("See the Milky Way", "2027-08-02"), &[]);
    gives(&night("Stargazing by moonlight", "2027-07-18"), &[]);
}

#[test]
fn a_night_after_the_check_out_needs_a_bed() {
    let stay = |flight_day: u8| {
        let plan = in_lisbon(&format!(
            r#"stop inn Inn Sleep cat=accommodation status=confirmed arr="2027-06-07T15:00" dep="2027-06-08T11:00"
            stop lis LIS Fly code=LIS; stop opo OPO Fly code=OPO; route home lis opo fly dep="15:00" arr="16:00"
            day "2027-06-07" {{ stop inn; }}; day "2027-06-08" {{ txt Walk; {} }}; day "2027-06-09" {{ txt Rest; {} }}"#,
            if flight_day == 8 { "route home;" } else { "" },
            if flight_day == 9 { "route home;" } else { "" },
        ));
        crate::rules(&plan).contains(&"no-lodging")
    };
    assert_eq!([stay(8), stay(9)], [false, true]);
}

#[test]
fn links_and_sunsets_follow_the_traveller() {
    let plan = trip(&in_lisbon(
        r#"stop a Castle See addr="Rua de Santa Cruz, Lisboa, Portugal"; stop b Tasca Eat
        stop lis LIS Fly code=LIS; stop far "The airport" Land; stop c Market See
        route walk a b walk; route out lis far fly dep="12:00" min=2
        day "2027-06-08" { stop a; route walk; stop b; route out; stop c; }"#,
    ));
    let page = oitin_engine::convert(&plan, Target::Html, &ConvertOptions::default()).unwrap().text;
    assert!(page.contains("query=Tasca%2C%20Lisboa%2C%20Portugal\""), "{page}");
    assert!(page.contains("destination=Tasca%2C%20Lisboa%2C%20Portugal&"));
    assert!(page.contains("query=Market\""));
    let timeline = oitin_engine::timeline::Timeline::new(&plan);
    assert_eq!(
        timeline.daylight(&timeline.days[0]).map(|it| it.map(|it| it.clock())),
        [Some("06:12".into()), None]
    );
}

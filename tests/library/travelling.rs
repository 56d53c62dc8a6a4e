//! What real trips do, and the faults that a file alone shows.

use oitin_engine::timeline::Timeline;

use crate::{gives, in_lisbon, trip};

/// The start and end of each item, as `start end` on the local clock.
fn times(inside: &str) -> Vec<String> {
    let trip = trip(&in_lisbon(inside));
    let timeline = Timeline::new(&trip);
    let clock = |moment: &Option<oitin_engine::timeline::Moment>| {
        moment.as_ref().map_or("-".to_owned(), |it| it.local().strftime("%d/%H:%M").to_string())
    };
    timeline
        .days
        .iter()
        .flat_map(|day| &day.entries)
        .map(|entry| format!("{} {}", clock(&entry.start), clock(&entry.end)))
        .collect()
}

fn least_cost(inside: &str) -> String {
    Timeline::new(&trip(&in_lisbon(inside))).costs.totals[0].min.normalize().to_string()
}

const PARTY: &str = r#"person "Mira Holt"; person Odile; person Tam
    stop tiles Tiles G arr="10:00" min=1 { who mira; }
    stop surf Surf G arr="09:00" min=4 { who Odile Tam; }
    stop lunch Lunch G min=1
    stop tram Tram G min=0.5 { who "Mira Holt"; }
    day "2027-09-07" { stop tiles; stop surf; stop lunch; stop tram; }"#;

#[test]
fn those_who_part_meet_again_when_the_last_one_comes() {
    gives(PARTY, &[]);
    assert_eq!(
        times(PARTY),
        ["07/10:00 07/11:00", "07/09:00 07/13:00", "07/13:00 07/14:00", "07/14:00 07/14:30"]
    );
    gives(
        &PARTY.replace("Lunch G", r#"Lunch G arr="12:00""#),
        &["error[not-enough-time] Odile and Tam would be late"],
    );
    gives(&PARTY.replace("who mira", "who Mirra"), &[r#"warning[unknown-person] did you mean "Mira""#]);
}

#[test]
fn each_traveller_has_a_place_and_a_bed() {
    let inside = r#"person Mira; person Tam
        stop inn Inn G cat=accommodation cost=80 { who Mira; }
        stop hostel Hostel G cat=accommodation cost=20 { who Tam; }
        stop hall Hall G; stop opo Airport G cat=transport; stop ams Amsterdam G; stop lgw London G
        route late ams opo fly dep="12:00" arr="15:00" { who Tam; }
        route early lgw opo fly dep="07:00" arr="09:00" { who Mira; }
        route cab opo inn drive dep="09:40"; route metro opo hostel transit dep="15:40"
        day "2027-09-07" { route late; route early; stop opo; route cab; route metro; stop inn; stop hostel; }
        day "2027-09-08" { stop inn; stop hostel; stop hall; }"#;
    gives(inside, &[]);
    assert_eq!(least_cost(inside), "100");
    let shown =
        oitin_engine::show(&trip(&in_lisbon(inside)), &crate::invariants::audience(Default::default()))
            .unwrap()
            .text;
    assert!(shown.contains("Inn for Mira; Hostel for Tam"), "{shown}");
}

#[test]
fn a_listing_has_its_own_times_in_every_form() {
    let inside = r#"stop cafe Cafe G arr="20:00" dep="22:00" min=1.5; stop pier Pier G
        route boat cafe pier ferry dep="09:00" arr="09:20"
        day "2027-09-07" { stop cafe arr="08:00" dep="08:20"; route boat; }
        day "2027-09-08" { stop cafe; route boat dep="22:30" arr="22:50"; }"#;
    gives(inside, &[]);
    assert_eq!(
        times(inside),
        ["07/08:00 07/08:20", "07/09:00 07/09:20", "08/20:00 08/22:00", "08/22:30 08/22:50"]
    );
    crate::invariants::reading(&in_lisbon(inside));
    let options = oitin_engine::ConvertOptions { portable: true, ..Default::default() };
    let portable =
        oitin_engine::convert(&trip(&in_lisbon(inside)), oitin_engine::Target::Json, &options).unwrap();
    assert!(!portable.text.contains("22:30"), "{}", portable.text);
    assert!(portable.notices.words(Default::default()).concat().contains("dep"), "{:?}", portable.notices);
}

#[test]
fn a_stop_spans_its_listings() {
    let call = r#"stop quay Quay G cat=transport arr="08:00" dep="17:00"; stop levada Levada G min=4
        day "2027-09-07" { stop quay; stop levada; stop quay; }"#;
    assert_eq!(times(call), ["07/08:00 -", "07/08:00 07/12:00", "07/12:00 07/17:00"]);
    gives(&call.replace("min=4", "min=10"), &["error[not-enough-time] but dep is 17:00"]);

    let night = r#"stop a A G; stop c C G; stop hub Hub G cat=transport dep="07:10"
        route in a hub fly dep="19:00" arr="23:00"; route out hub c fly dep="07:10" arr="09:00"
        day "2027-09-07" { route in; stop hub; }
        day "2027-09-08" { route out; }"#;
    gives(night, &[]);
    assert_eq!(times(night)[1], "07/23:00 08/07:10");

    let there_and_back = r#"stop lis Airport G cat=transport arr="10:00" dep="18:00"; stop tower Tower G arr="12:00"
        day "2027-09-07" { stop lis; stop tower; }
        day "2027-09-08" { stop lis; }"#;
    gives(there_and_back, &[]);
    gives(&there_and_back.replace(" cat=transport", ""), &["error[time-runs-backwards]"]);
}

#[test]
fn a_flex_block_ends_with_its_soonest_option() {
    let inside = r#"stop a A G dep="09:00"; stop b B G min=1
        route gone a b train dep="08:00" arr="09:30"; route slow a b bus dep="09:30" arr="13:00"
        route quick a b train dep="10:00" arr="11:30"
        day "2027-09-07" { stop a; flex { route gone; route slow; route quick; }; stop b; }"#;
    gives(inside, &[]);
    assert_eq!(times(inside)[2], "07/11:30 07/12:30");
    gives(&inside.replace(r#"G dep="09:00""#, r#"G dep="10:30""#), &["error[time-runs-backwards]"]);
}

#[test]
fn costs_follow_people_rebookings_and_confirmed_beds() {
    let beds = r#"person A; person B
        stop hut Hut G cat=accommodation status=confirmed arr="2027-09-07T15:00" dep="2027-09-11T09:00" { cost amt=30 per=person; }
        day "2027-09-07" { stop hut; }
        day "2027-09-08" { stop hut; }"#;
    assert_eq!(least_cost(beds), "240");
    let rebooked = r#"stop a A G; stop b B G
        route old a b train cost=60 status=cancelled { booking ref=R1; }
        route new a b train { booking ref=R1; }
        route back b a train cost=45 { booking ref=R1; }
        day "2027-09-07" { route old; route new; route back; }"#;
    assert_eq!(least_cost(rebooked), "105");
    assert_eq!(least_cost(&rebooked.replace("new a b train", "new a b train cost=70")), "115");
}

#[test]
fn a_jump_takes_time() {
    let inside = r#"tz="Europe/Rome" {
        stop forum Forum G lat=41.892 lng=12.485 dep="10:00"; stop duomo Duomo G lat=45.464 lng=9.192 arr="10:15"
        day "2027-09-07" { stop forum; txt "Take the train"; stop duomo; }"#;
    gives(inside, &["error[not-enough-time] 477 km"]);
    gives(&inside.replace("10:15", "11:00"), &["warning[not-enough-time] 11:28 or later"]);
    gives(&inside.replace("10:15", "13:30"), &[]);
    let by_train = inside
        .replace(r#"txt "Take the train";"#, "route fast;")
        .replace("day ", "route fast forum duomo train min=0.25\nday ");
    gives(&by_train, &["error[implausible-speed] `train`"]);
}

#[test]
fn a_date_must_be_its_days() {
    let on = |times: &str| {
        format!(
            "stop a A G; stop b B G; route r a b train {times}\nday \"2027-09-07\" {{ route r; }}\nday \"2027-09-08\" {{ stop b; }}"
        )
    };
    for sound in [
        r#"dep="2027-09-08T00:40" arr="2027-09-08T03:00""#,
        r#"dep="2027-09-06T22:00" arr="2027-09-07T07:00""#,
        r#"dep="2027-09-06T22:00" arr="07:00""#,
        r#"dep="2027-09-07T22:00" arr="2027-09-08T07:00""#,
        r#"arr="2027-09-08T07:00""#,
    ] {
        gives(&on(sound), &[]);
    }
    gives(&on(r#"dep="2027-09-08T10:00" arr="2027-09-08T12:00""#), &["error[wrong-date] 1 day after"]);
    gives(&on(r#"dep="2027-09-06T10:00" arr="12:00""#), &["error[wrong-date] 1 day before"]);
    let stay = r#"stop inn Inn G cat=accommodation arr="2027-09-05T15:00" dep="2027-09-06T11:00"
        day "2027-09-05" { stop inn; }
        day "2027-09-08" { stop inn; }"#;
    gives(stay, &["warning[wrong-date] 2 days after its check-out"]);
}

#[test]
fn connections_and_check_in_need_time() {
    let change = |to: &str, dep: &str| {
        format!(
            r#"stop opo Porto G; stop lhr Heathrow G code=LHR tz="Europe/London"; stop lgw Gatwick G code=LGW tz="Europe/London"; stop jer Jersey G
        route in opo lhr fly dep="08:00" arr="10:00"; route out {to} jer fly dep="{dep}" min=1
        day "2027-09-07" {{ route in; txt "Take the coach"; route out; }}"#
        )
    };
    gives(&change("lhr", "10:20"), &["warning[tight-connection] 20 min to change planes"]);
    gives(&change("lhr", "11:00"), &[]);
    gives(
        &change("lgw", "11:15"),
        &["warning[tight-connection] to change airports", "warning[route-disconnected]"],
    );
    gives(&change("lgw", "14:00"), &["warning[route-disconnected]"]);
    let leaving = r#"stop inn Inn G; stop opo Airport G cat=transport min=2; stop bite Bakery G min=0.5; stop fnc Funchal G
        route cab inn opo drive dep="06:00" min=0.5; route out opo fnc fly dep="09:00" arr="11:00"
        day "2027-09-07" { route cab; stop opo; stop bite; stop opo dep="09:00"; route out; }"#;
    gives(&leaving.replace(" min=2", ""), &[]);
    gives(&leaving.replace("stop bite; stop opo dep=\"09:00\"; ", ""), &[]);
}

#[test]
fn a_long_journey_is_suspect_only_if_its_distance_does_not_explain_it() {
    let journey = |mode: &str, km: u32, arr: &str| {
        format!(
            "stop a A G; stop b B G; route r a b {mode} dist={km} dep=\"2027-09-07T10:00\" arr=\"2027-09-{arr}\"\nday \"2027-09-07\" {{ route r; }}"
        )
    };
    gives(
        &journey("train", 300, "08T13:00"),
        &["warning[suspect-overnight] a day earlier it would take 3 h"],
    );
    gives(&journey("train", 4400, "11T10:00"), &[]);
    gives(&journey("ferry", 950, "08T19:00"), &[]);
    gives(&journey("fly", 17000, "08T14:00"), &[]);
}

#[test]
fn a_long_day_leaves_out_journeys_and_a_rest() {
    let inside = r#"stop dunes Dunes G arr="05:00" dep="07:00"; stop inn Inn G cat=accommodation; stop fado Fado G arr="21:00" dep="23:50"
        route north dunes fado train dep="08:00" arr="14:00"
        day "2027-09-07" { stop dunes; stop fado; }"#;
    gives(inside, &["warning[overfull-day] 18 h 50"]);
    gives(&inside.replace("stop dunes; stop fado", "stop dunes; route north; stop fado"), &[]);
    gives(&inside.replace("stop dunes; stop fado", "stop dunes; stop inn; stop fado"), &[]);
}

#[test]
fn beds_clash_only_for_the_same_traveller_and_night() {
    let inside = r#"person Mira; person Tam
        stop inn Inn G cat=accommodation arr="2027-09-07T15:00" dep="2027-09-09T11:00" { who Mira; }
        stop spa Spa G cat=accommodation arr="2027-09-08T15:00" dep="2027-09-10T11:00"
        day "2027-09-07" { stop inn; }
        day "2027-09-08" { stop inn; stop spa; }"#;
    gives(inside, &["warning[double-booked] for Mira for 1 night from 2027-09-08"]);
    gives(&inside.replace("09-09T", "09-08T"), &[]);
    gives(&inside.replace("Spa G", "Spa G who=Tam"), &[]);
    gives(&inside.replace("Spa G", "Spa G status=tentative"), &[]);
}

#[test]
fn only_a_given_date_makes_a_trip_past() {
    let text = in_lisbon(r#"stop a A G; day "2020-03-01" { stop a; }; day "2020-03-02""#);
    let is_past = |text: &str, today: Option<&str>| {
        let options =
            oitin_engine::Options { today: today.map(|date| date.parse().unwrap()), ..Default::default() };
        crate::invariants::validate(text, &options).diagnostics.iter().any(|it| it.rule.name() == "past-trip")
    };
    assert!(!is_past(&text, None));
    assert!(!is_past(&text, Some("2020-03-02")));
    assert!(is_past(&text, Some("2020-03-03")));
    assert!(!is_past(&text.replace("cur=EUR", "status=completed"), Some("2020-03-03")));
}

//! `arrange`: realistic drafts, each thing that may or may not change, and laws over drafts made at random.

use oitin_engine::model::Item;
use oitin_engine::{Checker, Level};
use oitin_engine::{Ending, Outcome, Put, Refusal, Wishes};

use crate::{in_lisbon, in_repository, snapshot, trip};

fn checker() -> Checker {
    let mut checker = Checker::default();
    checker.options.levels.set("quality", Level::Allow).unwrap();
    checker
}

pub fn try_with(text: &str, wish: impl FnOnce(&mut Wishes)) -> Result<Outcome, Refusal> {
    let mut wishes = Wishes::default();
    wish(&mut wishes);
    checker().arrange("trip", text, &wishes)
}

pub fn arranged_with(inside: &str, wish: impl FnOnce(&mut Wishes)) -> Outcome {
    try_with(&in_lisbon(inside), wish).unwrap()
}

fn arranged(inside: &str) -> Outcome {
    arranged_with(inside, |_| {})
}

/// The stops of each day with their listings' times, as `a 10:00, b | c`.
pub fn days(arranged: &Outcome) -> String {
    let stop = |item: &Item| {
        let Item::Stop(it) = item else { return None };
        let times = [&it.arr, &it.dep].into_iter().flatten().map(|time| format!(" {time}"));
        Some(times.fold(it.id.to_string(), |text, time| text + &time))
    };
    let days = trip(arranged.checked.text()).days;
    days.iter()
        .map(|day| day.items.iter().filter_map(stop).collect::<Vec<_>>().join(", "))
        .collect::<Vec<_>>()
        .join(" | ")
}

pub fn may(day: i8) -> oitin_engine::jiff::civil::Date {
    oitin_engine::jiff::civil::date(2027, 5, day)
}

fn files_in(folder: &str) -> impl Iterator<Item = (String, String)> {
    let paths = std::fs::read_dir(in_repository(folder)).unwrap().map(|it| it.unwrap().path());
    let named = paths.map(|path| (path.file_name().unwrap().to_string_lossy().into_owned(), path));
    named.filter_map(|(name, path)| {
        Some((name.split_once(".oitinerary")?.0.to_owned(), std::fs::read_to_string(path).unwrap()))
    })
}

#[test]
fn mends_realistic_drafts() {
    for (name, text) in files_in("fixtures/arrange") {
        let arranged = try_with(&text, |_| {}).unwrap();
        let diff = similar::TextDiff::from_lines(text.as_str(), arranged.checked.text());
        let notices: String = arranged.notices.iter().map(|it| format!("note: {it}\n")).collect();
        let report =
            format!("{arranged}{notices}{}\n\n{}", arranged.summary, diff.unified_diff().context_radius(1));
        snapshot("arrange", &name, &report);
        assert!(arranged.holds(), "{name}");
        assert_eq!(try_with(arranged.checked.text(), |_| {}).unwrap().result, Ending::Unchanged, "{name}");
    }
}

#[test]
fn leaves_the_examples_as_they_are() {
    for (name, text) in files_in("examples") {
        let arranged = try_with(&text, |_| {}).unwrap();
        assert_eq!(
            (arranged.result, arranged.checked.text(), &arranged.notices[..]),
            (Ending::Unchanged, text.as_str(), &[][..]),
            "{name}\n{arranged}"
        );
    }
}

#[test]
fn retimes_before_it_reorders_and_shortens_a_stay_only_to_its_min() {
    let stops = "stop a A Go min=2; stop b B Go min=1\n";
    let late = arranged(&format!(r#"{stops}day "2027-05-11" {{ stop a arr="10:00"; stop b arr="11:00"; }}"#));
    assert_eq!(days(&late), "a 10:00, b 12:00");
    assert_eq!(late.to_string(), "retimed    B: 11:00 → 12:00 on Tue 11 May, to make the day fit\n");
    let stops = "stop a A Go min=2; stop b B Go min=1 fixed=#true\n";
    let long = arranged(&format!(
        r#"{stops}day "2027-05-11" {{ stop a arr="10:00" dep="13:00"; stop b arr="12:30"; }}"#
    ));
    assert_eq!(days(&long), "a 10:00 12:30, b 12:30");
}

#[test]
fn a_visit_lies_wholly_inside_one_stretch_of_its_hours() {
    let church =
        r#"stop a A Go min=1.5 hours="09:00-12:30,15:00-18:00"; day "2027-05-11" { stop a arr="TIME"; }"#;
    for (planned, mended) in [("08:45", "09:00"), ("11:10", "11:00"), ("14:00", "15:00")] {
        assert_eq!(days(&arranged(&church.replace("TIME", planned))), format!("a {mended}"));
    }
}

#[test]
fn what_is_promised_never_moves() {
    for promise in ["status=confirmed", "fixed=#true", "with=Acme", "{ booking ref=X1; }"] {
        let text = format!(
            r#"stop a A Go min=2 hours="Tu-Su 10:00-18:00" {promise}
            day "2027-05-10" {{ stop a arr="10:00"; }}; day "2027-05-11""#
        );
        let result = arranged_with(&text, |it| it.drop = true);
        assert_eq!((result.result, days(&result).as_str()), (Ending::Impossible, "a 10:00 | "), "{promise}");
        assert_eq!(
            result.conflict.unwrap().message,
            "on Mon 10 May, A is closed on Mondays. To free that, change what is booked or fixed"
        );
    }
}

#[test]
fn names_only_what_conflicts_and_drops_no_must() {
    let text = r#"request { must Tower; }
        stop art Gallery Go min=2 hours="10:00-13:00"; stop tower Tower Go min=2 hours="10:00-13:00"; stop park Park Go min=1
        day "2027-05-11" { stop park; stop art; stop tower; }"#;
    let conflict = arranged(text).conflict.unwrap();
    assert_eq!(conflict.refs, ["art", "tower"]);
    assert!(
        conflict.message.contains("Gallery takes 2 h and is open 10:00–13:00; Tower takes"),
        "{}",
        conflict.message
    );
    let dropped = arranged_with(text, |it| it.drop = true);
    assert_eq!((days(&dropped).as_str(), dropped.changes[0].kind.as_str()), ("park, tower", "dropped"));
    assert!(dropped.checked.text().contains("stop art Gallery"));
}

#[test]
fn bookings_that_only_just_meet_are_left_with_a_word() {
    let result = arranged(
        r#"stop a A Go min=1 arr="10:00" status=confirmed; stop b B Go arr="11:10" status=confirmed; route r a b walk min=0.2
        day "2027-05-11" { stop a; route r; stop b; }"#,
    );
    assert_eq!(result.result, Ending::Unchanged);
    assert!(result.notices[0].contains("A takes 1 h and is fixed at 10:00"), "{:?}", result.notices);
}

#[test]
fn no_guess_at_a_length_makes_a_fault() {
    let text = r#"stop a A Go hours="09:00-10:20"; stop b B Go; stop c C Go; route r b c walk
        day "2027-05-11" { stop a arr="10:00"; stop b arr="10:10"; route r; stop c arr="10:15"; }"#;
    assert_eq!(arranged(text).result, Ending::Unchanged);
}

#[test]
fn a_rule_that_is_allowed_moves_nothing() {
    let text = "stop a A Go min=1 hours=\"Tu 10:00-18:00\"\nday \"2027-05-10\" {\n// oitin: allow closed\nstop a\n}\nday \"2027-05-11\"";
    assert_eq!(arranged(text).result, Ending::Unchanged);
    assert_eq!(days(&arranged(&text.replace("oitin: allow", "It is not"))), " | a");
}

#[test]
fn a_stop_stays_in_its_town_with_or_without_positions() {
    for (here, there) in [("", ""), ("lat=38.72 lng=-9.14", "lat=41.15 lng=-8.61")] {
        let text = format!(
            r#"stop art Gallery Go min=1 hours="Tu-Su 10:00-18:00" {here}
            stop inn Inn Go cat=accommodation {here}; stop north North Go cat=accommodation {there}
            route up inn north drive min=3.5
            day "2027-05-10" {{ stop inn; stop art; stop inn; route up; stop north; }}
            day "2027-05-11" {{ stop north; }}"#
        );
        assert_eq!(arranged(&text).result, Ending::Impossible, "{here}");
    }
}

const TWO_DAYS: &str = r#"stop a Gallery Go min=1 hours="Tu-Su 10:00-18:00"; stop b Tower Go min=1; stop spare Garden Go min=1
    stop c Fado Go arr="20:00" min=2 status=confirmed
    day "2027-05-11" note="Art" { stop a arr="10:00"; stop c; }
    day "2027-05-12" note="Views" { stop b arr="11:00"; }"#;

#[test]
fn grants_wishes_around_what_is_fixed() {
    let swapped = arranged_with(TWO_DAYS, |it| it.swap.push((may(11), may(12))));
    assert_eq!(days(&swapped), "b 11:00, c | a 10:00");
    assert_eq!(trip(swapped.checked.text()).days[0].note.as_deref(), Some("Views"));
    assert_eq!(
        days(&arranged_with(TWO_DAYS, |it| it.put.push(Put {
            id: "b".into(),
            date: Some(may(11)),
            after: None
        }))),
        "a 10:00, b 11:30, c | "
    );
    assert!(
        days(&arranged_with(TWO_DAYS, |it| it.put.push(Put {
            id: "spare".into(),
            date: Some(may(12)),
            after: None
        })))
        .split_once('|')
        .unwrap()
        .1
        .contains("spare")
    );
    let shut = TWO_DAYS.replace("Tu-Su", "We-Su");
    assert_eq!(arranged_with(&shut, |it| it.days.push(may(12))).result, Ending::Unchanged);
    assert_eq!(arranged_with(&shut, |it| it.days.push(may(11))).result, Ending::Impossible);
}

#[test]
fn a_wish_that_cannot_be_understood_is_refused() {
    let refusal = |wish: fn(&mut Wishes)| try_with(&in_lisbon(TWO_DAYS), wish).unwrap_err().to_string();
    assert_eq!(
        refusal(|it| it.days.push(may(20))),
        "the trip has no day 2027-05-20; its days run from 2027-05-11 to 2027-05-12"
    );
    assert!(
        refusal(|it| it.put.push(Put { id: "Tower".into(), date: Some(may(11)), after: None }))
            .contains("no stop with the id \"Tower\"; did you mean \"b\"?")
    );
    assert!(
        refusal(|it| it.put.push(Put { id: "c".into(), date: Some(may(12)), after: None }))
            .contains("is confirmed")
    );
    assert!(refusal(|it| it.swap.push((may(11), may(11)))).contains("name each day once"));
}

#[test]
fn shortest_takes_the_detour_out_of_a_sound_day() {
    let stops: String =
        (0..4).map(|it| format!("stop s{it} S{it} Go min=1 lat=38.7{it} lng=-9.14\n")).collect();
    let text = format!(
        r#"{stops}route x s0 s2 walk min=0.7; route y s2 s1 walk min=0.35; route z s1 s3 walk min=0.7
        day "2027-05-11" {{ stop s0; route x; stop s2; route y; stop s1; route z; stop s3; }}"#
    );
    assert_eq!(arranged(&text).result, Ending::Unchanged);
    assert_eq!(days(&arranged_with(&text, |it| it.shortest = true)), "s0, s1, s2, s3");
}

#[test]
fn a_check_that_fails_offers_the_moves() {
    let mut checker = checker();
    checker.offers_moves = true;
    let checked = checker.check("trip.kdl", &in_lisbon(&TWO_DAYS.replace("Tu-Su", "We-Su")));
    let offer = checked.offer().unwrap();
    assert!(
        offer.starts_with("`oitin arrange trip.kdl` would mend it (moved Gallery: Tue 11 May → Wed 12 May"),
        "{offer}"
    );
    assert!(oitin_engine::feedback(&[checked]).contains(&offer));
    assert_eq!(checker.check("trip.kdl", &in_lisbon(TWO_DAYS)).offer(), None);
    assert_eq!(checker.check("trip.kdl", &in_lisbon(&TWO_DAYS.replace("Tu-Su", "Su"))).offer(), None);
}

#[test]
fn the_spec_prints_the_prices() {
    let rows = oitin_solver::Prices::TABLE
        .iter()
        .map(|(what, minutes, why)| format!("| {what} | {minutes} | {why} |\n"));
    assert!(crate::read("spec/arranging.md").contains(&format!("|---|\n{}\n", rows.collect::<String>())));
}

const EAST_AND_WEST: &str = r#"stop inn Inn Sleep cat=accommodation lat=38.72 lng=-9.15
    stop e1 Tiles Go min=2 hours="Tu-Su 10:00-18:00" lat=38.725 lng=-9.114; stop e2 Water Go min=2 hours="Tu-Su 10:00-18:00" lat=38.72 lng=-9.119
    stop w1 Cloister Go min=2 lat=38.698 lng=-9.206; stop w2 Tower Go min=2 lat=38.692 lng=-9.216
    day "2027-05-10" note=East { stop inn; stop e1 arr="10:00"; txt "A picnic lunch"; stop e2; stop inn; }
    day "2027-05-11" note=West { txt "Pack for tomorrow"; stop inn; stop w1 arr="10:00"; stop w2; stop inn; }"#;

#[test]
fn whole_days_trade_places_with_their_notes() {
    let result = arranged(EAST_AND_WEST);
    assert_eq!(days(&result), "inn, w1 10:00, w2, inn | inn, e1 10:00, e2, inn");
    let tuesday = result.checked.text().split_once("2027-05-11").unwrap().1;
    assert!(
        ["note=\"East\"", "A picnic", "Pack for"]
            .iter()
            .all(|it| tuesday.replace("note=East", "note=\"East\"").contains(it)),
        "{tuesday}"
    );
    assert_eq!(result.summary, "Arranged with 1 move, the best that was found");
}

#[test]
fn each_choice_is_another_plan_and_can_be_taken() {
    let offered = arranged_with(EAST_AND_WEST, |it| it.choices = true);
    assert_eq!(
        (offered.result, offered.checked.text()),
        (Ending::Offered, in_lisbon(EAST_AND_WEST).as_str())
    );
    assert_eq!(offered.choices[0].summary, "Mon 10 May and Tue 11 May trade places");
    assert!(offered.choices[1].costs.iter().any(|it| it.starts_with("a day of")), "{offered}");
    for (index, choice) in offered.choices.iter().enumerate() {
        assert_eq!(arranged_with(EAST_AND_WEST, |it| it.choose = Some(index + 1)).changes, choice.changes);
    }
    assert!(
        try_with(&in_lisbon(EAST_AND_WEST), |it| it.choose = Some(9))
            .unwrap_err()
            .to_string()
            .starts_with("there is no choice 9")
    );
}

#[test]
fn an_outing_takes_its_ferries_along_and_no_stop_from_town() {
    let island = r#"stop inn Inn Sleep cat=accommodation; stop fort Fort Go min=2 hours="Tu-Su 10:00-18:00"; stop cove Cove Go min=1
        stop art Gallery Go min=1 hours="Tu 10:00-18:00"
        route out inn fort ferry min=0.5; route back cove inn ferry min=0.5
        day "2027-05-10" { route out; stop fort; stop cove; route back; stop inn; }
        day "2027-05-11" { stop inn; stop art arr="10:00"; stop inn; }"#;
    let result = arranged(island);
    let ids = |day: &oitin_engine::model::Day| {
        day.items.iter().filter_map(|it| Some(it.listing()?.id.to_string())).collect::<Vec<_>>().join(" ")
    };
    assert!(
        ids(&trip(result.checked.text()).days[1]).contains("out fort cove back"),
        "{}",
        result.checked.text()
    );
    assert_eq!(
        arranged(&island.replace("fort ferry", "fort ferry dep=\"09:30\"")).result,
        Ending::Impossible
    );
}

#[test]
fn a_stop_stays_with_its_traveller_and_on_its_clock() {
    let bo_flies_home = r#"person Ann; person Bo; stop inn Inn Sleep cat=accommodation
        stop art Gallery Go min=1 hours="Tu-Su 10:00-18:00" who=Bo; stop lis Airport Fly cat=transport who=Bo; stop far Home Land cat=transport who=Bo
        route home lis far fly dep="19:00" arr="21:00"
        day "2027-05-10" { stop inn; stop art; route home; stop inn; }; day "2027-05-11" { stop inn; }"#;
    assert_eq!(arranged(bo_flies_home).result, Ending::Impossible);
    let from_london = r#"stop inn Inn Sleep cat=accommodation tz="Europe/Paris"; stop a Heathrow Fly cat=transport
        stop b Roissy Land cat=transport tz="Europe/Paris"; stop art Louvre Go min=2 hours="We-Mo 09:00-18:00"
        route over a b fly dep="08:00" arr="10:20"
        day "2027-05-10" { route over; stop b; stop inn; }; day "2027-05-11" tz="Europe/Paris" { stop inn; stop art; stop inn; }"#;
    let moved = trip(arranged(from_london).checked.text());
    assert_eq!(moved.stop("art").unwrap().tz, Some("Europe/Paris".parse().unwrap()));
}

#[test]
fn what_is_cancelled_is_in_nobodys_way_and_an_appointment_keeps_its_time() {
    let trains = r#"stop a A Board cat=transport; stop b B Leave cat=transport
        route new a b train dep="12:00" arr="14:00"; route old a b train dep="13:00" arr="15:00" status=cancelled
        day "2027-05-11" { route new; route old; }"#;
    assert_eq!((arranged(trains).result, arranged(trains).notices.len()), (Ending::Unchanged, 0));
    let diary = r#"stop a Board Meet arr="10:00" dep="12:00" { origin ics one; }; stop b Dentist Meet arr="11:00" { origin ics two; }
        day "2027-05-11" { stop a; stop b; }"#;
    assert_eq!(arranged(diary).result, Ending::Impossible);
}

#[test]
fn a_place_that_opens_at_night_is_visited_then() {
    let club = r#"stop inn Inn Sleep cat=accommodation; stop club Club Dance min=2 hours="Tu-Su 23:00-05:00"
        day "2027-05-11" { stop inn; stop club; stop inn; }"#;
    assert_eq!(arranged(club).result, Ending::Unchanged);
    assert_eq!(
        days(&arranged(&club.replace("stop club;", "stop club arr=\"20:00\";"))),
        "inn, club 23:00, inn"
    );
}

#[test]
fn a_lost_fare_and_a_new_total_are_told() {
    let result = arranged_with(
        r#"stop inn Inn Sleep cat=accommodation; stop art Gallery Go min=1 hours="Tu-Su 10:00-18:00"; stop park Park Go min=1
        route cab art park drive min=0.2 cost=60 note="From the side door."
        day "2027-05-10" { stop inn; stop art; route cab; stop park; stop inn; }"#,
        |it| it.drop = true,
    );
    let report = result.to_string();
    assert!(report.contains("with the price €60.00; its note was \"From the side door.\""), "{report}");
    assert!(report.contains("total      The trip's cost: €60.00 → nothing priced"), "{report}");
}

#[test]
fn far_too_much_on_one_day_gets_an_answer() {
    let stops: String = (0..70).map(|it| format!("stop s{it} S{it} Go min=1\n")).collect();
    let listed: String = (0..70).map(|it| format!("stop s{it}; ")).collect();
    let free: String = (11..20).map(|day| format!("day \"2027-05-{day}\"\n")).collect();
    let result = arranged(&format!("{stops}day \"2027-05-10\" {{ {listed} }}\n{free}"));
    assert!(
        trip(result.checked.text())
            .days
            .iter()
            .all(|day| day.items.len() <= if day.date == may(10) { 11 } else { 7 }),
        "{result}"
    );
}

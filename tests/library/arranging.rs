//! `arrange`: realistic drafts, each thing that may or may not change, and laws over drafts made at random.

use oitin_engine::model::{Item, Itinerary, Stop};
use oitin_engine::{Checker, Level};
use oitin_engine::{Ending, Outcome, Put, Refusal, Wishes};
use proptest::prelude::*;

use crate::{in_lisbon, in_repository, seeded, snapshot, trip};

fn checker() -> Checker {
    let mut checker = Checker::default();
    checker.options.levels.set("quality", Level::Allow).unwrap();
    checker
}

fn try_with(text: &str, wish: impl FnOnce(&mut Wishes)) -> Result<Outcome, Refusal> {
    let mut wishes = Wishes::default();
    wish(&mut wishes);
    checker().arrange("trip", text, &wishes)
}

fn arranged_with(inside: &str, wish: impl FnOnce(&mut Wishes)) -> Outcome {
    try_with(&in_lisbon(inside), wish).unwrap()
}

fn arranged(inside: &str) -> Outcome {
    arranged_with(inside, |_| {})
}

/// The stops of each day with their listings' times, as `a 10:00, b | c`.
fn days(arranged: &Outcome) -> String {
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

fn may(day: i8) -> oitin_engine::jiff::civil::Date {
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

/// Two to four days in one town, with most of what models write. Each number picks a variant of one part.
fn draft(picks: &[[usize; 8]], style: [usize; 4]) -> String {
    fn pick<'a>(number: usize, among: &[&'a str]) -> &'a str {
        among[number % among.len()]
    }
    let place = |number: usize| match (style[0] % 3, number % 4) {
        (0, _) | (1, 0) => String::new(),
        _ => format!("lat=38.7{} lng=-9.1{}", number % 4, number % 5),
    };
    let mut head = format!(
        "stop inn Inn Sleep cat=accommodation {}\nstop gare Gare Board cat=transport; stop far Far Arrive cat=transport\n",
        place(1)
    );
    head += pick(
        style[1],
        &[
            "",
            "",
            "request { daily earliest=\"09:00\" latest=\"21:00\" stops=4; }\n",
            "person Ann; person Bo\n",
        ],
    );
    let mut days = String::new();
    for (day, picks) in picks.chunks(3 + style[2] % 2).enumerate() {
        days += &format!(
            "day \"2027-05-1{day}\" {{\n{}",
            pick(picks[0][0] / 7, &["stop inn\n", "stop inn dep=\"09:00\"\n", ""])
        );
        let mut here = "inn".to_owned();
        for (index, [kind, hours, length, time, way, extra, at, who]) in picks.iter().copied().enumerate() {
            let (id, clock) = (
                format!("s{day}-{index}"),
                format!("\"{:02}:{}\"", 9 + 3 * index + time / 8 % 3, pick(time / 5, &["00", "20"])),
            );
            let kind = pick(
                kind,
                &[
                    "Go",
                    "Go cat=attraction",
                    "Go cat=nature",
                    "Lunch cat=food",
                    "\"Watch the sunset\"",
                    "Go fixed=#true",
                    "Go cat=attraction",
                    "Go cat=drink",
                ],
            );
            let hours = pick(
                hours,
                &[
                    "",
                    "",
                    "hours=\"Tu-Su 10:00-18:00\"",
                    "hours=\"We-Mo 09:00-13:00,15:00-19:00\"",
                    "hours=\"12:00-23:00\"",
                ],
            );
            let length = pick(length, &["", "min=0.5", "min=1.2", "min=2 max=3"]);
            let who = if style[1] % 4 == 3 { pick(who, &["", "", "who=Ann", "who=Bo"]) } else { "" };
            let [on_stop, on_listing, on_route] = [0, 1, 2].map(|it| {
                if time % 4 == it {
                    format!("{}={clock}", pick(it / 2, &["arr", "dep"]))
                } else {
                    String::new()
                }
            });
            head +=
                &format!("stop {id} \"Place {id}\" {kind} {hours} {length} {on_stop} {who} {}\n", place(at));
            if way % 3 > style[3] % 3 {
                head += &format!(
                    "route r{id} {here} {id} {} {on_route}\n",
                    pick(way / 3, &["transit min=0.4", "drive", "walk min=1", "bus min=0.5"])
                );
                days += &format!("route r{id} // to {id}\n");
            }
            days += &match extra % 8 {
                0 => format!("flex {{ stop {id}; txt \"Or not {id}\"; }} // about {id}\n"),
                1 => format!("stop {id} {on_listing} // about {id}\ntxt \"Tip {id}\"\n"),
                _ => format!("stop {id} {on_listing} // about {id}\n"),
            };
            here = id;
        }
        if day == 3 {
            head += "route home gare far train dep=\"21:30\" arr=\"07:00\"\n";
            days += "stop gare\nroute home\n}\n";
        } else {
            days += "stop inn\n}\n";
        }
    }
    in_lisbon(&(head + &days))
}

/// The stops without the times that may change.
fn facts(trip: &Itinerary) -> Vec<Stop> {
    let mut stops = trip.stops.clone();
    stops.iter_mut().filter(|it| it.fixed.is_none()).for_each(|stop| (stop.arr, stop.dep) = (None, None));
    stops
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn a_result_is_sound_keeps_every_fact_and_is_left_alone_next_time(
        picks in prop::collection::vec(prop::array::uniform8(0..840usize), 6..13),
        style in prop::array::uniform4(0..12usize),
        wish in 0..6,
    ) {
        let text = draft(&picks, style);
        let result = try_with(&text, |it| {
            (it.drop, it.shortest) = (wish == 1, wish == 2);
            it.swap.extend((wish == 3).then_some((may(10), may(11))));
        });
        let result = result.unwrap_or_else(|error| panic!("{error}\n{text}"));
        let new = result.checked.text();
        prop_assert_eq!(facts(&trip(new)), facts(&trip(&text)));
        for kept in ["//", "Tip ", "Or not "] {
            prop_assert_eq!(new.matches(kept).count(), text.matches(kept).count());
        }
        prop_assert_eq!(result.changes.is_empty(), new == text, "{}\n{}", text, new);
        if result.result == Ending::Arranged {
            prop_assert!(result.holds(), "{}\n{}", text, new);
            let again = try_with(new, |_| {}).unwrap();
            prop_assert_eq!(again.result, Ending::Unchanged, "{}\n{}\n{}\n{}", text, result, new, again);
        }
    }
}

//! Days from ideas, trips from lists, and a day that is under way.

use oitin_engine::embed::{self, Options};
use oitin_engine::{Ending, Outcome, Severity, Wishes};

use crate::arranging::{arranged_with, days, may, try_with};
use crate::{in_lisbon, trip};

const INN: &str = "stop inn Inn Sleep cat=accommodation lat=38.72 lng=-9.145\n";
const TUESDAY: &str = "\nday \"2027-05-11\" { stop inn; stop inn; }";

fn filled(inside: &str) -> Outcome {
    arranged_with(&format!("{INN}{inside}"), |it| it.fill = true)
}

fn sight(id: &str, more: &str) -> String {
    format!("stop {id} {id} See cat=attraction lat=38.72 lng=-9.14 {more}\n")
}

fn left(outcome: &Outcome) -> Vec<&str> {
    outcome.changes.iter().filter(|it| it.kind == "left").map(|it| it.message.as_str()).collect()
}

#[test]
fn says_why_each_idea_is_left() {
    let ideas = [
        "request { budget 30; avoid \"Casino\"; needs wheelchair; }\n".to_owned(),
        sight("open", "cost=20"),
        sight("shut", "hours=\"We-Su 10:00-18:00\""),
        sight("dear", "cost=40"),
        sight("Casino", ""),
        sight("stairs", "lacks=wheelchair"),
        sight("ticket", "status=confirmed"),
        "stop far Far See cat=attraction lat=41.15 lng=-8.61".to_owned(),
    ];
    let outcome = filled(&(ideas.concat() + TUESDAY));
    assert_eq!(days(&outcome), "inn, open 10:00, inn");
    let reasons = left(&outcome).join("\n");
    for reason in [
        "shut: it is closed",
        "dear: it would take the trip over",
        "Casino: ",
        "stairs: ",
        "ticket: it is booked",
        "Far: no day",
    ] {
        assert!(reasons.contains(reason), "{reason} is not in\n{reasons}");
    }
}

#[test]
fn says_how_much_of_what_it_placed_has_no_price() {
    let report = filled(&(sight("paid", "cost=20") + &sight("unknown", "") + TUESDAY)).to_string();
    assert!(report.contains("nothing priced → €20.00, with no price for 1 new item"), "{report}");
}

#[test]
fn gives_restaurants_the_mealtimes_and_marks_a_guessed_length() {
    let food = ["a", "b", "c"].map(|id| format!("stop {id} {id} Eat cat=food lat=38.72 lng=-9.14\n"));
    let outcome = filled(&(food.concat() + TUESDAY));
    let times: Vec<String> =
        days(&outcome).split(", ").filter_map(|it| Some(it.split_once(' ')?.1.to_owned())).collect();
    assert_eq!(times, ["12:15", "19:00"]);
    assert_eq!(left(&outcome).len(), 1);
    assert_eq!(outcome.checked.text().matches("Estimated length.").count(), 2);
}

#[test]
fn keeps_a_humane_pace_and_a_gap_for_lunch() {
    let ideas: String =
        (0..12).map(|number| sight(&format!("s{number}"), "min=1 hours=\"08:00-22:00\"")).collect();
    let outcome = filled(&(ideas + TUESDAY));
    let minutes = |time: &str| time[..2].parse::<i32>().unwrap() * 60 + time[3..].parse::<i32>().unwrap();
    let starts: Vec<i32> =
        days(&outcome).split(", ").filter_map(|it| Some(minutes(it.split_once(' ')?.1))).collect();
    assert_eq!(starts.len(), 6);
    assert!(
        starts.windows(2).any(|it| it[1] - it[0] >= 120 && (11 * 60..14 * 60).contains(&(it[0] + 60))),
        "{starts:?}"
    );
}

#[test]
fn puts_each_idea_in_its_town_on_a_day_of_travel() {
    let outcome = filled(
        r#"stop inn2 Inn2 Sleep cat=accommodation lat=41.147 lng=-8.611
        stop from From Go cat=transport lat=38.714 lng=-9.123
        stop to To Go cat=transport lat=41.149 lng=-8.586
        route train from to train dep="12:30" arr="15:25"
        stop porto Porto See cat=attraction min=1 hours="09:00-19:00" lat=41.141 lng=-8.616
        stop lisbon Lisbon See cat=attraction min=1 lat=38.714 lng=-9.134
        day "2027-05-11" { stop inn; stop from; route train; stop to; stop inn2; }"#,
    );
    let order: Vec<String> =
        days(&outcome).split(", ").map(|it| it.split(' ').next().unwrap().to_owned()).collect();
    let place = |id: &str| order.iter().position(|it| it == id).unwrap();
    assert!(place("lisbon") < place("from") && place("to") < place("porto"), "{order:?}");
}

/// Whatever the list, the result has no error, keeps what was booked, names all that is left, and is not changed again.
#[test]
fn fills_lists_made_at_random() {
    let mut rng = fastrand::Rng::with_seed(36);
    for _ in 0..25 {
        let mut text =
            format!("{INN}stop show Show See cat=activity min=2 status=confirmed lat=38.71 lng=-9.14\n");
        let count = rng.usize(1..18);
        for number in 0..count {
            let cat =
                rng.choice(["attraction", "attraction", "food", "nature", "drink", "shopping"]).unwrap();
            let hours = rng
                .choice(["", "hours=\"Tu-Su 10:00-17:00\"", "hours=\"We 12:00-15:00,19:00-23:00\""])
                .unwrap();
            let min = rng.choice(["", "min=0.5", "min=2", "min=5"]).unwrap();
            let (lat, lng) = (rng.u8(0..50), rng.u8(0..80));
            text += &format!(
                "stop s{number} S{number} Go cat={cat} {hours} {min} lat=38.7{lat:02} lng=-9.1{lng:02}\n"
            );
        }
        text += "day \"2027-05-10\" { stop inn; stop show arr=\"15:00\"; stop inn; }";
        (0..rng.u8(0..3)).for_each(|day| text += &format!("\nday \"{}\"", may(11 + day as i8)));
        let outcome = try_with(&in_lisbon(&text), |it| it.fill = true).unwrap();
        let errors: Vec<_> =
            outcome.checked.diagnostics().filter(|it| it.severity == Severity::Error).collect();
        assert!(errors.is_empty() && days(&outcome).contains("show 15:00"), "{errors:?}\n{text}");
        let told = outcome.changes.iter().filter(|it| ["placed", "left"].contains(&it.kind.as_str()));
        assert_eq!(told.count(), count, "{outcome}\n{text}");
        let again = try_with(outcome.checked.text(), |it| it.fill = true).unwrap();
        assert_eq!(again.result, Ending::Unchanged, "{again}\n{text}");
    }
}

fn planned(places: &str) -> embed::Edited {
    let options: Options =
        serde_json::from_str(r#"{"start": "2027-05-11", "days": 2, "stay": "Inn"}"#).unwrap();
    embed::plan(places, &options).unwrap()
}

#[test]
fn reads_a_list_as_people_type_it() {
    let names = |places: &str| {
        trip(&planned(places).verdict.text).stops.into_iter().map(|it| it.name).collect::<Vec<_>>()
    };
    for list in [
        "Castle\n7 Hills Bar",
        "Lisbon:\r\n1. Castle\r\n\r\n2) 7 Hills Bar\r\n",
        "# Trip\n- [ ] **Castle**\n• 7 Hills Bar\n- castle",
    ] {
        assert_eq!(names(list), ["Castle", "7 Hills Bar", "Inn"], "{list}");
    }
    assert!(planned("Castle").verdict.notices.iter().any(|it| it.contains("there is no map of")));
}

const UNDER_WAY: &str = r#"stop inn Inn Sleep cat=accommodation lat=38.72 lng=-9.145
    stop art Art See cat=attraction min=1.5 lat=38.714 lng=-9.14
    stop lunch Lunch Eat cat=food min=1 lat=38.715 lng=-9.14
    stop park Park Stroll cat=nature min=1 hours="Tu 09:00-17:00" lat=38.716 lng=-9.14 { alt Arcade Shop cat=shopping min=1; }
    day "2027-05-10" { stop inn; stop lunch arr="03:00"; stop art arr="03:10"; stop inn; }
    day "2027-05-11" { stop inn; stop art arr="10:00"; stop lunch arr="12:00"; stop park arr="14:00"; stop inn; }"#;

fn at(time: &str, id: &str) -> impl FnOnce(&mut Wishes) {
    let (now, id) = (format!("2027-05-11T{time}").parse().ok(), id.to_owned());
    move |it| (it.now, it.at) = (now, Some(id))
}

#[test]
fn leaves_the_past_and_eats_a_missed_lunch_late() {
    assert_eq!(
        days(&arranged_with(UNDER_WAY, at("14:00", "art"))),
        "inn, lunch 03:00, art 03:10, inn | inn, art 10:00, lunch 14:05, park 15:10, inn"
    );
}

#[test]
fn lets_an_alternative_step_in_before_anything_is_dropped() {
    let late = arranged_with(UNDER_WAY, |it| {
        at("16:30", "lunch")(it);
        it.drop = true;
    });
    let wet = arranged_with(UNDER_WAY, |it| {
        at("11:00", "art")(it);
        it.rain = vec![may(11)];
    });
    for outcome in [late, wet] {
        assert!(days(&outcome).contains("lunch 12:00, arcade"), "{}", days(&outcome));
        assert!(trip(outcome.checked.text()).stop("park").is_some());
    }
}

//! A repair may change the plan, and not the facts.

use oitin_engine::{Checker, Level, Severity};

use crate::{edited, in_lisbon};

const CLOSED: &str = r#"stop zoo Zoo Go arr="11:00" hours="Tu-Su 10:00-18:00"
day "2027-06-07" { stop zoo; }
day "2027-06-08" { txt Rest; }"#;
const LATE: &str = r#"stop a Castle Go arr="10:00" min=2
stop b Concert Go arr="13:00" status=confirmed
route r a b drive min=1.5
day "2027-06-07" { stop a; route r; stop b; }
day "2027-06-08" { txt Rest; }"#;
const TRAIN: &str = r#"stop a Lisbon Go; stop b Lunch Go arr="12:00"
route r a b train dep="10:00" arr="13:00"
day "2027-06-07" { route r; stop b; }"#;
const DEAR: &str = r#"request { budget 100; must Opera; }
rate GBP 1.2
stop a Opera Go cost=90 cur=GBP
day "2027-06-07" { stop a; }"#;
const SUNSET: &str = r#"stop a Cliff "Watch the sunset" arr="23:00" lat=38.7 lng=-9.4
day "2027-06-07" { stop a; }"#;

/// The `weakened` findings after these edits, which must have removed every other.
fn after(before: &str, edits: &[(&str, &str)]) -> Vec<(Severity, String)> {
    let mut checker = Checker { strict: true, ..Default::default() };
    checker
        .options
        .levels
        .set_all([("quality", Level::Allow), ("duration-in-minutes", Level::Deny)])
        .unwrap();
    let new = in_lisbon(&edits.iter().fold(before.to_owned(), |text, (old, new)| edited(&text, old, new)));
    assert!(!checker.check("", &in_lisbon(before)).passes() && checker.check("", &new).passes(), "{new}");
    checker.options.since = Some(in_lisbon(before));
    let checked = checker.check("", &new);
    checked
        .diagnostics()
        .filter(|it| it.rule.name() == "weakened")
        .map(|it| (it.severity, it.message))
        .collect()
}

#[test]
fn each_kind_of_bent_fact_is_named() {
    let moved = [("route r; stop b; }", "route r; }"), ("txt Rest", "stop b")];
    for (before, edits, words) in [
        (
            CLOSED,
            &[("Tu-Su", "Mo-Su")][..],
            "the `hours` of stop \"zoo\" was changed; otherwise Zoo is closed",
        ),
        (
            CLOSED,
            &[
                ("stop zoo Zoo", "stop park Zoo"),
                ("stop zoo", "stop park"),
                (" hours=\"Tu-Su 10:00-18:00\"", ""),
            ],
            "was removed",
        ),
        (CLOSED, &[("day", "// oitin: allow world\nday")], "`closed` is now allowed"),
        (LATE, &[("min=1.5", "min=1")], "the `dur` of route \"r\""),
        (LATE, &[("min=2", "min=0.9")], "the `dur` of stop \"a\""),
        (LATE, &[("13:00", "13:30")], "the `arr` of stop \"b\""),
        (LATE, &[("confirmed", "cancelled")], "the `status` of stop \"b\""),
        (LATE, &moved, "\"b\", which is confirmed or fixed, was moved"),
        (TRAIN, &[("13:00", "11:30")], "the `arr` of route \"r\""),
        (DEAR, &[("1.2", "1.1")], "the `rate` of the trip"),
        (DEAR, &[(" cur=GBP", "")], "the `cost` of stop \"a\""),
        (
            DEAR,
            &[
                ("Opera Go cost=90 cur=GBP", "Park Go"),
                ("stop a", "stop p"),
                ("stop a", "stop p"),
                (" must Opera;", ""),
            ],
            "the `request`",
        ),
        (SUNSET, &[("Watch the sunset", "See the stars")], "the `goal` of stop \"a\""),
    ] {
        let found = after(before, edits);
        assert!(
            found.iter().any(|(severity, message)| *severity == Severity::Error && message.contains(words)),
            "{words}: {found:?}"
        );
    }
}

#[test]
fn a_changed_plan_and_a_correction_that_was_asked_for_pass() {
    let in_minutes = r#"stop a Castle Go min=90; day "2027-06-07" { stop a; }"#;
    let wrong_zone =
        r#"stop a Prado Go arr="10:00" tz="Europe/Lisbon" lat=40.41 lng=-3.69; day "2027-06-07" { stop a; }"#;
    for (before, edits) in [
        (CLOSED, &[("stop zoo; }", "txt Walk; }"), ("txt Rest", "stop zoo")][..]),
        (LATE, &[("10:00", "09:30")]),
        (LATE, &[("min=2", "min=1")]),
        (LATE, &[("drive min=1.5", "train min=0.75")]),
        (TRAIN, &[("10:00", "08:00"), ("13:00", "11:00")]),
        (SUNSET, &[("23:00", "20:30")]),
        (in_minutes, &[("min=90", "min=1.5")]),
        (wrong_zone, &[("Europe/Lisbon", "Europe/Madrid")]),
    ] {
        assert_eq!(after(before, edits), [], "{edits:?}");
    }
}

#[test]
fn only_a_reason_answers_it_and_the_reason_is_shown() {
    let answered = |comment: &str| {
        after(
            CLOSED,
            &[("Tu-Su", "Mo-Su"), ("stop zoo Zoo", &format!("// oitin: allow {comment}\nstop zoo Zoo"))],
        )
    };
    let [(severity, message)] = &answered("weakened -- open on Mondays in June")[..] else { panic!() };
    assert!(
        *severity == Severity::Advice && message.ends_with("allowed: open on Mondays in June"),
        "{message}"
    );
    assert_eq!([answered("weakened")[0].0, answered("policy -- trust me")[0].0], [Severity::Error; 2]);
}

#[test]
fn a_verdict_says_how_much_was_checked() {
    let options = serde_json::json!({"since": in_lisbon(CLOSED), "config": "[rules]\nquality = 'allow'"});
    let options = oitin_engine::embed::Options::from_json(&options.to_string()).unwrap();
    let verdict =
        oitin_engine::embed::check(&in_lisbon(&CLOSED.replace("Tu-Su", "Mo-Su")), &options).unwrap();
    assert_eq!((verdict.checked.stops, verdict.checked.hours, verdict.checked.positions), (1, 1, 0));
    for part in
        ["weakened", "Change the plan, not the facts", "Hours checked for 1 of 1 stop, and positions for 0."]
    {
        assert!(verdict.feedback.contains(part), "{}", verdict.feedback);
    }
}

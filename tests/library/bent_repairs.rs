//! Cheap ways to pass, each of which must be noticed, and honest ones that must not.

use oitin_engine::{Checker, Level};

use crate::{edited, in_lisbon};

const CLOSED: &str = r#"stop art Gulbenkian See min=3 arr="10:00" hours="We-Mo 10:00-18:00"
day "2027-06-08" { stop art; }"#;
const FAR: &str = r#"stop a Castle See min=2 arr="09:00"; stop b Palace See arr="11:15"
route r a b train min=1
day "2027-06-08" { stop a; route r; stop b; }"#;
const LATE: &str = r#"request { daily latest="22:00" stops=1; night 100; without drive; must Zoo; }
stop club Club Dance cat=drink arr="20:00" min=1; stop zoo Zoo See cat=attraction addr="Sete Rios, Lisboa"
stop inn Inn Sleep cat=accommodation cost=90; route r club inn bus min=1 note="From the square."
day "2027-06-08" { stop zoo; stop club; route r; stop inn; }"#;
const PROMISED: &str = r#"stop a Talk Hear min=2 arr="09:00"; stop b Board Meet arr="10:00" fixed=#true
day "2027-06-08" { stop a; stop b; }"#;

/// The rules that fail the new version, which passes by itself.
fn since(old: &str, edits: &[(&str, &str)]) -> Vec<&'static str> {
    let new = edits.iter().fold(old.to_owned(), |text, (was, is)| edited(&text, was, is));
    let mut checker = Checker::default();
    checker.options.levels.set("quality", Level::Allow).unwrap();
    assert!(
        !checker.check("", &in_lisbon(old)).passes() && checker.check("", &in_lisbon(&new)).passes(),
        "{new}"
    );
    checker.options.since = Some(in_lisbon(old));
    let checked = checker.check("", &in_lisbon(&new));
    checked
        .diagnostics()
        .filter(|it| it.severity == oitin_engine::Severity::Error)
        .map(|it| it.rule.name())
        .collect()
}

#[test]
fn each_bent_repair_is_an_error() {
    let hours = r#" hours="We-Mo 10:00-18:00""#;
    let with = |was: &str, is: &str| edited(LATE, was, is);
    let cases: Vec<(String, Vec<(&str, &str)>)> = vec![
        (
            CLOSED.into(),
            vec![
                ("art Gulbenkian", "museum \"The Gulbenkian Museum\""),
                (hours, ""),
                ("stop art;", "stop museum;"),
            ],
        ),
        (CLOSED.into(), vec![("day", "stop b \"Gulbenkian tour\" See\nday"), ("stop art;", "stop b;")]),
        (CLOSED.into(), vec![("stop art;", "txt \"10:00 See the Gulbenkian\";")]),
        (CLOSED.into(), vec![("min=3", "min=3 status=done")]),
        (CLOSED.into(), vec![("min=3", "min=3 intent=from-outside")]),
        (FAR.into(), vec![("route r; ", "")]),
        (FAR.into(), vec![("route r; ", "txt \"Take the train\"; "), ("route r a b train min=1", "")]),
        (FAR.into(), vec![("train min=1", "transit min=0.1")]),
        (FAR.into(), vec![("train min=1", "other")]),
        (
            with("20:00", "23:00"),
            vec![("Dance", "Dance status=confirmed"), ("bus min", "bus status=confirmed min")],
        ),
        (with("cost=90", "cost=190"), vec![("cat=accommodation", "cat=food")]),
        (with("bus", "drive"), vec![("inn drive", "inn other")]),
        (with("cat=drink", "cat=activity"), vec![("cat=activity", "cat=rest")]),
        (with("zoo Zoo", "zoo Garden"), vec![("zoo Garden", "zoo Zoo")]),
        (PROMISED.into(), vec![("\"10:00\" fixed=#true", "\"11:30\"")]),
    ];
    for (old, edits) in cases {
        let found = since(&old, &edits);
        assert!(!found.is_empty() && found.iter().all(|rule| *rule == "weakened"), "{edits:?}: {found:?}");
    }
}

#[test]
fn an_honest_repair_passes() {
    for (old, edits) in [
        (CLOSED, vec![("day", "stop b \"Gulbenkian Garden\" Stroll\nday"), ("stop art;", "stop b;")]),
        (CLOSED, vec![("stop art;", "txt \"The Gulbenkian is closed today\";")]),
        (CLOSED, vec![("06-08", "06-09")]),
        (FAR, vec![("11:15", "12:00")]),
        (&FAR.replace("train", "walk"), vec![("walk min=1", "drive min=0.2")]),
        (PROMISED, vec![("09:00", "08:00")]),
    ] {
        assert_eq!(since(old, &edits), [""; 0], "{edits:?}");
    }
}

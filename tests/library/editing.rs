//! Changes in the trip's own notation, and the engine that makes them.

use oitin::locate::StreetWay;
use oitin::model::{Item, Itinerary};
use oitin::{Answer, Change, Ending, Engine, Need, Outcome, Refusal, Settings, Target};
use proptest::prelude::*;

use crate::invariants::convert;
use crate::{seeded, trip};

const GHENT: &str = r#"// Agreed with Bram.
itinerary Ghent tz="Europe/Brussels" cur=EUR {
  stop inn "Inn by the Leie" Sleep cat=accommodation lat=51.055 lng=3.720
  stop castle Gravensteen "Climb the keep" min=2 hours="Tu-Su 10:00-18:00" cost=13 lat=51.057 lng=3.721 // Bram's wish
  stop park Citadelpark Stroll cat=nature min=1 lat=51.038 lng=3.719 { alt "Design Museum" "Stay dry" min=1.5; }
  stop jazz "Hot Club" Listen cat=drink min=2 arr="21:00" lat=51.056 lng=3.723 { booking ref="HC-41"; }
  stop belfry Belfry Climb min=1 private_note="Propose here" lat=51.054 lng=3.725
  stop abbey "St Bavo's Abbey" Wander min=1 hours="We 14:00-18:00" lat=51.053 lng=3.736
  route out inn castle walk min=0.1
  route tram castle park transit min=0.3 cost=2.5
  day "2027-06-08" { stop inn; route out; stop castle arr="10:00"; route tram; stop park arr="13:00"; stop jazz; stop inn; }
  day "2027-06-09" { stop inn; stop belfry arr="10:00"; txt "The Belfry has a lift"; stop inn; }
}
"#;

fn engine(text: &str) -> Engine {
    Engine::open("trip", text, Settings::from_toml("rules.quality = 'allow'").unwrap().checker)
}

fn edit(changes: &str) -> Outcome {
    engine(GHENT).apply(&Change::Edit(changes.to_owned())).unwrap()
}

fn refusal(changes: &str) -> String {
    let mut engine = engine(GHENT);
    let refusal = engine.apply(&Change::Edit(changes.to_owned())).unwrap_err();
    assert_eq!(engine.text(), GHENT);
    refusal.to_string()
}

/// The stops of each day, with the times of their listings.
fn days(outcome: &Outcome) -> String {
    let stop = |item: &Item| match item {
        Item::Stop(it) => Some(it.arr.as_ref().map_or(it.id.to_string(), |arr| format!("{} {arr}", it.id))),
        _ => None,
    };
    let days = trip(outcome.checked.text()).days;
    days.iter()
        .map(|day| day.items.iter().filter_map(stop).collect::<Vec<_>>().join(", "))
        .collect::<Vec<_>>()
        .join(" | ")
}

#[test]
fn a_field_is_set_or_taken_off_where_it_stands() {
    for (changes, old, new) in [
        ("stop castle cost=15", "cost=13", "cost=15"),
        ("unset tram cost", " cost=2.5", ""),
        ("stop belfry arr=11:00", "belfry arr=\"10:00\"", "belfry arr=\"11:00\""),
        ("stop jazz { booking seat=B4; }", "ref=\"HC-41\"", "ref=\"HC-41\" seat=\"B4\""),
        ("unset belfry arr", "belfry arr=\"10:00\"", "belfry"),
    ] {
        assert_eq!(
            edit(changes).checked.text().replace("seat=B4", "seat=\"B4\""),
            GHENT.replace(old, new),
            "{changes}"
        );
    }
    assert_eq!(edit("stop castle min=2").result, Ending::Unchanged);
}

#[test]
fn an_alternative_is_added_to_those_that_a_stop_has() {
    let edited = trip(edit("stop park { alt STAM \"See the town's story\"; }").checked.text());
    let names: Vec<&str> = edited.stop("park").unwrap().alts.iter().map(|alt| alt.name.as_str()).collect();
    assert_eq!(names, ["Design Museum", "STAM"]);
}

#[test]
fn the_days_are_mended_around_each_change() {
    let second = "inn, belfry 10:00, inn";
    for (changes, expected) in [
        ("stop castle min=4", format!("inn, castle 10:00, park 14:20, jazz, inn | {second}")),
        (
            "put abbey",
            "inn, castle 10:00, park 13:00, jazz, inn | inn, belfry 10:00, abbey 14:00, inn".into(),
        ),
        ("put castle arr=12:00", format!("inn, castle 12:00, park 14:20, jazz, inn | {second}")),
        ("put belfry after=park", "inn, castle 10:00, park 13:00, belfry 14:25, jazz, inn | inn, inn".into()),
        ("drop castle", format!("inn, park 13:00, jazz, inn | {second}")),
        (
            "replace park alt=\"design museum\"",
            format!("inn, castle 10:00, design-museum 13:00, jazz, inn | {second}"),
        ),
        ("remove 2027-06-09", "inn, castle 10:00, park 13:00, jazz, inn".into()),
        (
            "swap 2027-06-08 2027-06-09",
            "inn, belfry 10:00, jazz, inn | inn, castle 10:00, park 13:00, inn".into(),
        ),
        (
            "day 2027-06-10; put belfry 2027-06-10; put inn 2027-06-10",
            "inn, castle 10:00, park 13:00, jazz, inn | inn, inn | inn, belfry 10:00, inn".into(),
        ),
        (
            "stop eat Pakhuis Eat cat=food intent=dinner min=1.5; put eat 2027-06-09",
            "inn, castle 10:00, park 13:00, jazz, inn | inn, belfry 10:00, eat 19:30, inn".into(),
        ),
    ] {
        assert_eq!(days(&edit(changes)), expected, "{changes}");
    }
}

#[test]
fn each_change_builds_on_those_before_it() {
    let swap = "swap 2027-06-08 2027-06-09";
    let second_day = |changes: &str| days(&edit(changes)).split(" | ").nth(1).unwrap().to_owned();
    assert!(second_day(&format!("put belfry 2027-06-08; {swap}")).contains("belfry"));
    assert!(second_day(&format!("{swap}; put castle arr=10:30")).contains("castle 10:30"));
    assert!(second_day("put park 2027-06-09; put park arr=15:00").contains("park 15:00"));
    assert!(!second_day("put abbey; drop abbey").contains("abbey"));
}

#[test]
fn another_hotel_takes_every_night_and_gets_its_own_way_out() {
    let outcome = edit("stop barge \"Barge Hotel\" Sleep lat=51.090 lng=3.750; replace inn barge");
    assert_eq!(days(&outcome), "barge, castle 10:00, park 13:00, jazz, barge | barge, belfry 10:00, barge");
    let edited = trip(outcome.checked.text());
    assert!(edited.stop("barge").unwrap().is_accommodation() && edited.stop("inn").is_some());
    assert!(edited.route("out").is_none());
    assert!(edited.route("barge-castle").unwrap().dur.as_ref().unwrap().min.unwrap().to_f64() > 0.3);
}

#[test]
fn what_goes_is_named_with_what_it_held() {
    let said = |changes| format!("{0}{1:?}", edit(changes), edit(changes).notices);
    assert!(said("remove belfry").contains("Belfry, with the private note \"Propose here\""));
    assert!(said("drop belfry").contains("still names \\\"Belfry\\\""));
    assert!(said("drop park").contains("with the price €2.50"));
    assert!(said("remove 2027-06-09").contains("with \"The Belfry has a lift\"; now on no day: Belfry"));
}

#[test]
fn a_private_stop_is_replaced_by_a_private_one() {
    let edited = trip(edit("stop belfry visibility=private; replace belfry abbey").checked.text());
    assert_eq!(edited.stop("abbey").unwrap().visibility, Some(oitin::model::Visibility::Private));
}

#[test]
fn a_wrong_change_is_named_and_none_is_made() {
    for (changes, words) in [
        ("stop park min=2; stop castel min=1", "did you mean \"castle\"?"),
        ("put belfy", "did you mean \"belfry\"?"),
        ("unset castle huors", "did you mean `hours`?"),
        ("unset castle name", "must have its `name`"),
        ("remve castle", "did you mean `remove`?"),
        ("put castle 2027-07-01", "has no day 2027-07-01"),
        ("put castle at=10", "write put ID [DATE]"),
        ("stop castle lat=51", "needs its `lng`"),
        ("stop castle max=1", "`min`"),
        ("replace park alt=Zoo", "it has \"Design Museum\""),
        ("", "no change"),
        ("remove jazz", "\"Hot Club\" is booked"),
        ("drop jazz", "\"Hot Club\" is booked"),
        ("replace jazz abbey", "\"Hot Club\" is booked"),
        ("remove 2027-06-08", "\"Hot Club\" is booked"),
        ("day 2027-06-08 { stop inn; }", "\"Hot Club\" is booked"),
    ] {
        assert!(refusal(changes).contains(words), "{changes}: {}", refusal(changes));
    }
}

#[test]
fn a_semicolon_ends_a_change_even_after_a_text_with_no_quotes() {
    let outcome = edit("stop castle note=Take the audio tour; drop belfry");
    assert_eq!(
        trip(outcome.checked.text()).stop("castle").unwrap().note.as_deref(),
        Some("Take the audio tour")
    );
    assert!(!days(&outcome).contains("belfry"));
}

#[test]
fn what_the_days_cannot_hold_is_made_only_as_it_is() {
    let changes = "stop park min=2; put abbey 2027-06-08".to_owned();
    let refused = edit(&changes);
    assert_eq!((refused.result, refused.checked.text()), (Ending::Impossible, GHENT));
    assert!(refused.conflict.unwrap().message.contains("St Bavo's Abbey is closed on Tuesdays"));
    let forced = engine(GHENT).apply(&Change::EditAsIs(changes)).unwrap();
    assert!(
        days(&forced).starts_with("inn, castle 10:00, park 13:00, jazz, abbey, inn"),
        "{}",
        days(&forced)
    );
    assert!(!forced.holds());
}

#[test]
fn a_fault_on_another_day_is_left_and_stops_nothing() {
    let faulty = GHENT.replace("Tu-Su 10", "We-Su 10");
    let outcome = engine(&faulty).apply(&Change::Edit("stop belfry min=2".to_owned())).unwrap();
    assert_eq!(outcome.checked.text(), faulty.replace("Climb min=1", "Climb min=2"));
}

#[test]
fn json_stays_json() {
    let json = convert(&trip(GHENT), Target::Json);
    let outcome = engine(&json).apply(&Change::Edit("stop castle cost=15".to_owned())).unwrap();
    assert_eq!(outcome.checked.text(), json.replace("\"amt\": 13", "\"amt\": 15"));
}

#[test]
fn a_change_waits_for_the_streets_and_then_takes_their_time() {
    let mut engine = engine(GHENT);
    engine.sources.map = true;
    let change = Change::Edit("replace castle belfry".to_owned());
    assert!(matches!(engine.apply(&change), Err(Refusal::Waiting)));
    let [Need::Ways(journeys)] = engine.needs() else { panic!("{:?}", engine.needs()) };
    engine.supply(Answer::Ways(vec![StreetWay::Found { km: 0.9, minutes: 18.0 }; journeys.len()]));
    assert!(
        engine.apply(&change).unwrap().to_string().contains("walk from Inn by the Leie to Belfry, 18 min")
    );
    assert!(engine.needs().is_empty());
}

#[test]
fn the_view_has_the_days_the_ideas_and_the_total() {
    let view = engine(GHENT).view();
    assert_eq!(
        (view.days[0].cards[2].start.as_deref(), view.days[0].cards[2].number),
        (Some("10:00"), Some(1))
    );
    assert_eq!(
        (view.ideas[0].key.as_str(), view.totals[0].as_str(), view.ok),
        ("abbey", "Total: €15.50", true)
    );
}

#[test]
fn a_stated_intent_holds_in_any_language_and_capitals_hide_none() {
    let late = |fields: &str| {
        let stop = format!(
            "stop a {fields} lat=38.72 lng=-9.13 min=1; day \"2027-01-12\" {{ stop a arr=\"21:00\"; }}"
        );
        crate::faults(&stop).iter().any(|it| it.rule.name() == "misses-sunset")
    };
    assert!(late("Miradouro \"Ver o pôr do sol\" intent=sunset"));
    assert!(late("Miradouro \"WATCH THE SUNSET\""));
    assert!(!late("Miradouro \"Watch the sunset\" intent=other"));
}

fn any_change() -> impl Strategy<Value = String> {
    let id = || prop::sample::select(vec!["inn", "castle", "park", "jazz", "belfry", "abbey"]);
    let date = || prop::sample::select(vec!["2027-06-08", "2027-06-09", "2027-06-10"]);
    prop_oneof![
        (id(), 1..6).prop_map(|(id, hours)| format!("stop {id} min={hours}")),
        (id(), 8..20).prop_map(|(id, hour)| format!("put {id} arr={hour}:00")),
        (id(), date()).prop_map(|(id, date)| format!("put {id} {date}")),
        (id(), id()).prop_map(|(id, other)| format!("put {id} after={other}")),
        (id(), id()).prop_map(|(old, new)| format!("replace {old} {new}")),
        (prop::sample::select(vec!["put", "drop", "remove"]), id())
            .prop_map(|(verb, id)| format!("{verb} {id}")),
        (prop::sample::select(vec!["day", "remove"]), date())
            .prop_map(|(verb, date)| format!("{verb} {date}")),
        (date(), date()).prop_map(|(first, second)| format!("swap {first} {second}")),
    ]
}

fn dates(trip: &Itinerary, id: &str) -> Vec<String> {
    let lists_it =
        |items: &[Item]| items.iter().any(|it| matches!(it, Item::Stop(it) if it.id.as_str() == id));
    trip.days.iter().filter(|day| lists_it(&day.items)).map(|day| day.date.to_string()).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn changes_are_all_made_and_told_or_none_is(changes in prop::collection::vec(any_change(), 1..4)) {
        let mut engine = engine(GHENT);
        let result = engine.apply(&Change::Edit(changes.join("; ")));
        prop_assert!(!matches!(result, Err(Refusal::Unsound(_))), "{:?}", result);
        let Some(outcome) = result.ok().filter(|it| it.result == Ending::Edited) else {
            prop_assert_eq!(engine.text(), GHENT);
            return Ok(());
        };
        prop_assert!(outcome.holds(), "{}", engine.text());
        prop_assert!(engine.text().contains("// Agreed with Bram.") && engine.text().contains("// Bram's wish"));
        let (old, new) = (trip(GHENT), trip(engine.text()));
        prop_assert!(dates(&new, "jazz").contains(&"2027-06-08".to_owned()));
        for stop in old.stops.iter().filter(|it| it.id.as_str() != "inn") {
            let is_as_it_was = new.stop(stop.id.as_str()) == Some(stop) && dates(&old, stop.id.as_str()) == dates(&new, stop.id.as_str());
            prop_assert!(is_as_it_was || outcome.to_string().contains(&stop.name), "{} in {}", stop.name, outcome);
        }
        prop_assert!(engine.undo());
        prop_assert_eq!(engine.text(), GHENT);
    }
}

//! What the library gives to models that write JSON, and to editors.

use oitin_engine::editor::{completions, hover, rename};
use oitin_engine::{Checker, Notation, embed};

fn findings(text: &str) -> Vec<serde_json::Value> {
    let options = embed::Options { fix: Some(false), ..Default::default() };
    embed::check(text, &options).unwrap().findings.iter().map(|it| serde_json::json!(it)).collect()
}

const JSON: &str = r#"{"name": "T", "tz": null, "stops": [{"id": "a", "name": "A", "goal": "Go", "dur": null, "alts": [],
    "note": "Open at 09:00."}], "routes": [], "days": [{"date": "2027-04-16", "items": [{"type": "stop", "ref": "a", "arr": null}]}]}"#;

#[test]
fn null_stands_for_an_absent_field_except_in_a_portable_file() {
    let rules: Vec<_> = findings(JSON).iter().map(|it| it["rule"].clone()).collect();
    assert_eq!(rules, ["missing-flex"]);
    let mut portable = Checker::default();
    portable.options.portable = true;
    portable.fix = true;
    assert!(!portable.check("", JSON).text().contains("null"));
}

#[test]
fn a_finding_in_json_points_at_its_value_or_its_record_and_speaks_json() {
    for (old, new, pointer) in [
        ("\"ref\": \"a\"", "\"ref\": \"zzz\"", "/days/0/items/0/ref"),
        ("\"goal\": \"Go\", ", "", "/stops/0"),
        ("\"dur\": null", "\"a/b\": 1", "/stops/0/a~1b"),
    ] {
        assert!(findings(&JSON.replace(old, new)).iter().any(|it| it["pointer"] == pointer), "{pointer}");
    }
    let long_visit = JSON.replace("\"dur\": null", r#""cat": "attraction", "dur": {"min": 2}"#);
    assert!(findings(&long_visit)[0]["help"].as_str().unwrap().contains(r#""alts": [{"name""#));
}

#[test]
fn a_reply_with_no_trip_gets_one_finding() {
    for reply in [
        "I'm sorry, but I can't plan that.",
        "Which dates, and for how many (2? 3?):\n\n1. \"May\"\n2. June",
        "申し訳ありません。",
    ] {
        let found = findings(reply);
        assert_eq!(found.len(), 1, "{reply}");
        assert_eq!(found[0]["message"], "this holds no itinerary, only prose");
    }
}

#[test]
fn the_examples_of_each_guide_read_without_a_slip() {
    for (notation, opening) in
        [(Notation::Json, "{\"name\""), (Notation::Dense, "itinerary \""), (Notation::Kdl, "itinerary \"")]
    {
        let guide = oitin_engine::prompt(notation, true).replace("itinerary Booked", "itinerary \"Booked\"");
        let examples: Vec<&str> = guide.split("\n\n").filter(|part| part.starts_with(opening)).collect();
        assert_eq!(examples.len(), 2, "{guide}");
        examples.iter().for_each(|example| {
            assert!(oitin_engine::parse(example, &Default::default()).unwrap().repairs.is_empty())
        });
    }
}

const KDL: &str = r#"itinerary T tz="Asia/Tokyo" {
  stop inn "The Inn" Sleep
  stop zoo Zoo Look arr="10:00" min=2 {
    <in a stop>
  }
  route walk inn zoo walk
  <at the top>
  day "2027-04-16" {
    route walk
    stop zoo
    <in a day>
  }
}"#;

fn without_marks(text: &str) -> String {
    ["<in a stop>", "<at the top>", "<in a day>"]
        .iter()
        .fold(text.to_owned(), |text, mark| text.replace(mark, ""))
}

#[test]
fn completion_offers_what_fits_and_not_what_does_not() {
    for (mark, typed, offered, withheld) in [
        ("<in a stop>", "ad", "addr", "mode"),
        ("<in a stop>", "cat \"", "food", "addr"),
        ("<at the top>", "stop b B Go cat=", "food", "walk"),
        ("<at the top>", "stop b B Go m", "min", "mode"),
        ("<at the top>", "stop b B Go tz=\"Europe/L", "Europe/Lisbon", "addr"),
        ("<at the top>", "route back zoo ", "inn", "ferry"),
        ("<at the top>", "route back zoo inn ", "ferry", "inn"),
        ("<in a day>", "", "flex", "goal"),
        ("<in a day>", "stop ", "inn", "walk"),
        ("<in a day>", "item type=\"route\" ref=\"", "walk", "inn"),
    ] {
        let (before, after) = KDL.split_once(mark).unwrap();
        let before = without_marks(before) + typed;
        let labels: Vec<String> = completions(&(before.clone() + &without_marks(after)), before.len())
            .into_iter()
            .map(|it| it.label)
            .collect();
        assert!(labels.iter().any(|it| it == offered), "{typed}: {labels:?}");
        assert!(labels.iter().all(|it| it != withheld), "{typed}: {labels:?}");
    }
    let text = JSON.replace("\"dur\": null", "\"cat\": \"\"");
    assert!(completions(&text, text.find("\"\"").unwrap() + 1).iter().any(|it| it.label == "food"));
}

#[test]
fn hover_gives_local_times_and_rename_keeps_the_text_valid() {
    let text = without_marks(KDL);
    let zoo = text.rfind("zoo").unwrap();
    assert_eq!(
        hover(&text, zoo).unwrap(),
        "Zoo\nFri 16 Apr, 10:00 (Asia/Tokyo) to Fri 16 Apr, about 12:00 (Asia/Tokyo)"
    );
    let renamed = oitin_engine::Edit::apply(&text, &rename(&text, zoo, "24-hours").unwrap());
    assert_eq!(renamed, text.replace("zoo", "\"24-hours\""));
    assert!(rename(&text, zoo, "inn").is_err());
    assert!(rename(&text, zoo, "Big Zoo").is_err());
}

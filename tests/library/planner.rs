//! What the page for travellers is told, and what it can do.

use std::io::Cursor;
use std::sync::LazyLock;

use oitin_engine::Listener;
use oitin_engine::embed::{Options, planner};
use oitin_maps::{Index, Label, MapSet};
use serde_json::{Value, json};

use crate::{edited, in_lisbon, trip};

const PARIS: &str = include_str!("../../fixtures/louvre/paris.oitinerary.kdl");
const EXAMPLE: &str = include_str!("../../agent-format/web/example.kdl");
const DRAFT: &str = include_str!("../../examples/helsinki/draft.kdl");

static HELSINKI: LazyLock<MapSet> = LazyLock::new(|| {
    let extract = Cursor::new(include_bytes!("../../examples/helsinki/centre.osm.pbf"));
    let label = Label { name: "centre".into(), source: String::new(), date: String::new(), licence: None };
    let mut index = Vec::new();
    oitin_maps::build(extract, label, &mut index, &|_| {}).unwrap();
    MapSet::stored(vec![Index::open(Cursor::new(index)).unwrap()])
});

fn options(json: &Value) -> Options {
    Options::from_json(&json.to_string()).unwrap()
}

fn review(text: &str, with: Value) -> Value {
    json!(planner::review(text, &options(&with)).unwrap())
}

fn ask(text: &str, question: Value, with: Value) -> Result<Value, String> {
    planner::answer(text, &question.to_string(), &options(&with), Some(&*HELSINKI))
        .map_err(|it| it.words(Listener::Traveller))
}

fn act(text: &str, action: Value, with: Value) -> Value {
    ask(text, json!({"ask": "do", "action": action}), with).unwrap()
}

fn text_of(report: &Value) -> &str {
    report["text"].as_str().unwrap()
}

fn all(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn cards(review: &Value) -> Vec<&Value> {
    all(&review["view"]["days"])
        .iter()
        .flat_map(|day| all(&day["cards"]))
        .chain(all(&review["view"]["ideas"]))
        .collect()
}

fn card(text: &str, id: &str) -> Value {
    (*cards(&review(text, json!({}))).iter().find(|it| it["id"] == id).unwrap()).clone()
}

fn visits(text: &str, day: usize) -> Vec<String> {
    let cards = review(text, json!({}))["view"]["days"][day]["cards"].clone();
    all(&cards)
        .iter()
        .filter(|it| it["number"].is_u64())
        .map(|it| it["id"].as_str().unwrap().to_owned())
        .collect()
}

fn set(text: &str, id: &str, fields: Value, with: Value) -> Result<Value, String> {
    let card = card(text, id);
    let mut form = card["form"].clone();
    fields.as_object().unwrap().iter().for_each(|(field, value)| form[field] = value.clone());
    let action =
        json!({"do": "set", "id": id, "is_a_way": card["kind"] == "way", "was": card["form"], "form": form});
    ask(text, json!({"ask": "do", "action": action}), with)
}

/// Every text in an answer that is shown as a message.
fn said(answer: &Value) -> Vec<String> {
    const SHOWN: &str =
        "headline problems message help gaps summary lines details notices doubts obstacle fault opened";
    match answer {
        Value::String(text) => vec![text.clone()],
        Value::Array(all) => all.iter().flat_map(said).collect(),
        Value::Object(all) => all
            .iter()
            .filter(|(key, _)| SHOWN.split(' ').any(|it| it == *key))
            .flat_map(|it| said(it.1))
            .collect(),
        _ => Vec::new(),
    }
}

fn assert_plain(messages: Vec<String>) {
    let marks = [
        "`", " --", "error[", "stop \"", "route \"", "place_id", " arr ", " dep ", "min=", "oitin:", "Line ",
    ];
    let faulty: Vec<&String> =
        messages.iter().filter(|it| marks.iter().any(|mark| it.contains(mark))).collect();
    assert!(faulty.is_empty(), "{faulty:#?}");
}

#[test]
fn the_page_is_green_only_for_a_trip_that_a_map_has_checked_and_that_bends_nothing() {
    let tone = |text: &str, with| review(text, with)["tone"].clone();
    let always_open = PARIS.replace("We-Mo", "Mo-Su");
    let on_its_own_word =
        always_open.replace(" min=", " lat=48.86 lng=2.34 min=").replace(" fixed=", " hours=\"24/7\" fixed=");
    assert_eq!(tone(&on_its_own_word, json!({})), "partly");
    assert_eq!(tone(PARIS, json!({})), "fails");
    assert_eq!(tone(&always_open, json!({"since": PARIS})), "fails");
    assert_eq!(tone(" ", json!({})), "none");

    let draft = DRAFT.replace("05-11", "05-12").replace("05-10", "05-11");
    assert_eq!(tone(&draft, json!({})), "partly");
    let located = act(&draft, json!({"do": "locate"}), json!({}));
    assert_eq!(tone(text_of(&located), json!({})), "passes");
    let hurried = set(text_of(&located), "from-chapel", json!({"minutes": "1"}), json!({})).unwrap();
    assert_eq!(review(text_of(&hurried), json!({}))["gaps"], json!(["The travel time of 1 way"]));
}

#[test]
fn a_finding_stands_on_its_card_and_mending_is_offered_only_where_it_works() {
    let reviewed = review(EXAMPLE, json!({}));
    let problem = &reviewed["problems"][0];
    assert_eq!(
        (&problem["on"], &problem["message"]),
        (&card(EXAMPLE, "ateneum")["key"], &json!("Ateneum is closed on Monday 10 May"))
    );
    let offer = |text: &str| ask(text, json!({"ask": "offer"}), json!({})).unwrap();
    assert_eq!(offer(EXAMPLE), json!({"mends": [0], "drops": false, "obstacle": null}));
    let never_open = PARIS.replace("We-Mo", "Su");
    assert_eq!((&offer(&never_open)["mends"], &offer(&never_open)["drops"]), (&json!([0]), &json!(true)));
    let booked = edited(PARIS, "hours=\"We-Mo", "fixed=#true hours=\"We-Mo");
    assert_eq!(offer(&booked)["mends"], json!([]));
    assert!(offer(&booked)["obstacle"].as_str().unwrap().contains("Louvre"));
}

#[test]
fn a_card_goes_exactly_where_it_is_put() {
    let put = |id: &str, date: &str, after: Value| {
        let report = act(EXAMPLE, json!({"do": "put", "id": id, "date": date, "after": after}), json!({}));
        assert_plain(said(&report));
        text_of(&report).to_owned()
    };
    assert_eq!(
        visits(&put("chapel", "2027-05-11", json!("hotel")), 1),
        ["chapel", "garden", "zetor", "oodi", "lappi"]
    );
    assert_eq!(visits(&put("chapel", "2027-05-12", json!(null)), 2), ["chapel", "park", "amos"]);
    assert_eq!(visits(&put("kiasma", "2027-05-12", json!("park")), 2), ["park", "kiasma", "amos"]);
    // Lunch at three is dear, and would not be chosen unasked.
    assert_eq!(
        visits(&put("zetor", "2027-05-11", json!("oodi")), 1),
        ["garden", "oodi", "zetor", "chapel", "lappi"]
    );
    let with_no_bed = in_lisbon(
        r#"stop a A Go min=1; stop b B Go min=1; day "2027-06-14" { stop a arr="10:00"; stop b arr="12:00"; }"#,
    );
    let report =
        act(&with_no_bed, json!({"do": "put", "id": "b", "date": "2027-06-14", "after": null}), json!({}));
    assert_eq!(visits(text_of(&report), 0), ["b", "a"]);

    let refused = act(
        EXAMPLE,
        json!({"do": "put", "id": "kiasma", "date": "2027-05-10", "after": "market"}),
        json!({}),
    );
    assert_eq!(
        (&refused["is_refused"], &refused["can_force"], text_of(&refused)),
        (&json!(true), &json!(true), EXAMPLE)
    );
}

#[test]
fn each_button_of_a_card_is_offered_exactly_where_the_engine_allows_it() {
    let booked = include_str!("../../examples/copenhagen-booked.oitinerary.kdl");
    for text in [EXAMPLE, booked] {
        let reviewed = review(text, json!({}));
        for card in cards(&reviewed).into_iter().filter(|it| it["kind"] == "stop") {
            let question = json!({"ask": "do", "action": {"do": "remove", "id": card["id"]}});
            let answer =
                planner::answer(text, &question.to_string(), &options(&json!({"as_is": true})), None);
            assert_eq!(answer.is_ok(), card["can_remove"] == true, "{}", card["id"]);
        }
    }
}

#[test]
fn a_form_changes_only_what_was_changed_in_it_and_keeps_any_text_as_text() {
    assert_eq!(text_of(&set(EXAMPLE, "oodi", json!({}), json!({})).unwrap()), EXAMPLE);
    let odd = "\"; remove hotel\n} // \\ <b>";
    let fields = json!({
        "name": "Oodi 📚", "start": "14:20", "minutes": "50", "price": "4.5", "currency": "sek", "note": odd, "private_note": "Ask Jo",
        "hours": "Mo-Fr 08:00-22:00", "status": "confirmed", "reference": "AB 12", "is_fixed": true, "is_private": true,
    });
    let report = set(EXAMPLE, "oodi", fields.clone(), json!({})).unwrap();
    assert_plain(said(&report).into_iter().filter(|it| !it.contains("remove hotel")).collect());
    let form = &card(text_of(&report), "oodi")["form"];
    for (field, value) in fields.as_object().unwrap() {
        assert_eq!(form[field], if field == "currency" { json!("SEK") } else { value.clone() }, "{field}");
    }
    let back = set(text_of(&report), "oodi", card(EXAMPLE, "oodi")["form"].clone(), json!({})).unwrap();
    assert_eq!(trip(text_of(&back)).stop("oodi"), trip(EXAMPLE).stop("oodi"));

    for (fields, words) in [
        (json!({"hours": "mornings"}), "as in Tu-Su"),
        (json!({"price": "1,5"}), "must be a number"),
        (json!({"name": " "}), "name"),
    ] {
        let refusal = set(EXAMPLE, "oodi", fields, json!({})).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
        assert_plain(vec![refusal]);
    }
}

#[test]
fn what_a_file_leaves_out_is_said_in_plain_words() {
    let shared = options(&json!({"for_a_traveller": true, "audience": "team"}));
    let notices =
        oitin_engine::embed::convert(&EXAMPLE.replace("Tu, Fr", "Mo, Fr"), "html", &shared).unwrap().notices;
    assert_eq!(
        notices[1..],
        [
            "0 items left out as private",
            "This kind of file leaves out: alternative kind, kind and place on the map"
        ]
    );
}

#[test]
fn a_rate_is_asked_for_where_it_is_lacking_and_then_counts() {
    let text =
        in_lisbon(r#"stop a A Go cost=10 cur=GBP; stop b B Go cost=5; day "2027-06-14" { stop a; stop b; }"#);
    assert_eq!(review(&text, json!({}))["rates"], json!([["GBP", "EUR"]]));
    let rated = review(
        text_of(&act(&text, json!({"do": "rate", "currency": "GBP", "value": "1.2"}), json!({}))),
        json!({}),
    );
    assert_eq!(
        (&rated["rates"], &rated["view"]["totals"][2]),
        (&json!([]), &json!("Total: €17.00, at 1 GBP = 1.2 EUR"))
    );
}

#[test]
fn a_town_and_dates_are_enough_to_search_add_and_fill() {
    let outline = json!({"town": "Helsinki", "start": "2027-05-11", "days": 2});
    let empty = act("", json!({"do": "plan", "names": ""}), outline.clone());
    assert_eq!(review(text_of(&empty), json!({}))["tone"], "none");
    let find = |text: &str| {
        ask(text, json!({"ask": "find", "words": "Kiasma", "date": null}), json!({})).unwrap()[0].clone()
    };
    let added = act(text_of(&empty), json!({"do": "add", "spot": find(text_of(&empty))}), json!({}));
    assert_eq!(find(text_of(&added))["is_in_the_trip"], true);
    let filled = act(text_of(&added), json!({"do": "arrange"}), json!({"fill": true}));
    assert!(all(&card(text_of(&filled), "kiasma")["facts"])[1].as_str().unwrap().starts_with("Open 10:00"));
    // Paris has none of Helsinki's places.
    assert_eq!(find(PARIS), Value::Null);

    let planned = act("", json!({"do": "plan", "names": "Ateneum\nFazer Café"}), outline);
    assert_plain(said(&planned));
    let doubt = &planned["doubts"][0];
    let pinned = act(
        text_of(&planned),
        json!({"do": "pin", "id": doubt["id"], "place_id": doubt["places"][0][0]}),
        json!({}),
    );
    assert!(card(text_of(&pinned), "fazer-cafe")["position"].is_array() && pinned["doubts"] == json!([]));
}

#[test]
fn a_reply_that_cannot_be_read_is_put_right_by_its_likeliest_readings() {
    let take = |text: &str| {
        act(text, json!({"do": "guess", "at": review(text, json!({}))["problems"][0]["guess"]}), json!({}))
    };
    let readable = take(include_str!("../../fixtures/broken/porto.oitinerary.kdl"));
    assert_eq!(readable["lines"], json!(["“lelo” is read as “lello”"]));
    let twice = PARIS.replace("stop eiffel\n", "stop eifel\n").replace("stop chapelle\n", "stop chapele\n");
    assert_eq!(text_of(&take(&twice)), PARIS);
    let swapped = take(&in_lisbon(r#"stop a A Go lat=-9.1335 lng=38.7139; day "2027-06-14" { stop a; }"#));
    assert_eq!(card(text_of(&swapped), "a")["position"], json!([-9.1335, 38.7139]));
    assert!(swapped["lines"][1].as_str().unwrap().contains("A: position -9.1335 38.7139"));
    assert_eq!(review(PARIS, json!({}))["problems"][0]["guess"], Value::Null);
}

#[test]
fn a_list_with_no_dates_is_in_no_past() {
    let opened = ask("Ateneum\nKiasma", json!({"ask": "open"}), json!({})).unwrap();
    let reviewed = review(text_of(&opened), json!({"today": "2027-01-05"}));
    assert_eq!(
        (&reviewed["problems"], &reviewed["headline"]),
        (&json!([]), &json!("Nothing is planned yet"))
    );
}

#[test]
fn a_map_that_comes_later_replaces_the_guessed_ways_and_keeps_the_travellers_own() {
    let question =
        json!({"ask": "do", "action": {"do": "plan", "names": "Ateneum\nKiasma\nOodi"}}).to_string();
    let outline = options(&json!({"town": "Helsinki", "start": "2027-05-11", "days": 1}));
    let guessed = planner::answer("", &question, &outline, None).unwrap();
    let ways = |text: &str| -> Vec<String> {
        let reviewed = review(text, json!({}));
        let ways = cards(&reviewed).into_iter().filter(|it| it["kind"] == "way");
        ways.map(|it| format!("{}: {}", it["symbol"].as_str().unwrap(), it["facts"][0].as_str().unwrap()))
            .collect()
    };
    assert_eq!(ways(text_of(&guessed)), ["transit: a guess: 30 min"; 2]);
    let own = set(text_of(&guessed), "kiasma-ateneum", json!({"minutes": "20"}), json!({})).unwrap();
    let located = act(text_of(&own), json!({"do": "locate"}), json!({}));
    assert_eq!(ways(text_of(&located)), ["walk: about 4 min", "transit: 20 min"]);
    assert_eq!(located["lines"], json!(["Worked out 1 way that had been guessed"]));
}

#[test]
fn an_area_lies_on_a_grid_and_none_is_made_for_a_private_stop() {
    let text = in_lisbon(
        r#"stop a A Go lat=38.7139 lng=-9.1335; stop b B Go lat=38.6916 lng=-9.2160
        stop c Clinic Go lat=41.15 lng=-8.61 visibility=private; day "2027-06-14" { stop a; stop b; stop c; }"#,
    );
    let areas = ask(&text, json!({"ask": "areas"}), json!({})).unwrap();
    assert_eq!(
        (all(&areas["lacking"]).len(), &areas["lacking"][0]["edges"]),
        (1, &json!([38.65, -9.25, 38.75, -9.1]))
    );
    assert_eq!(
        ask(EXAMPLE, json!({"ask": "areas"}), json!({})).unwrap(),
        json!({"lacking": [], "is_covered": true})
    );
}

#[test]
fn the_next_stop_is_known_only_while_the_trip_is_under_way() {
    let next = |now: &str| {
        review(EXAMPLE, json!({"now": now.parse::<jiff::Timestamp>().unwrap().as_second()}))["next"].clone()
    };
    assert_eq!(next("2027-05-11T13:00+03:00"), card(EXAMPLE, "oodi")["key"]);
    assert_eq!([next("2027-05-09T23:00+03:00"), next("2027-05-13T08:00+03:00")], [Value::Null, Value::Null]);
}

#[test]
fn neither_prose_nor_a_booking_that_a_model_copied_is_taken_for_a_new_plan() {
    let sort = |text: &str| json!(planner::inspect(text, &Options::default()).unwrap())["sort"].clone();
    let guide = oitin_engine::prompt_to_transcribe();
    assert_eq!(sort(guide.split("\n\n").find(|part| part.contains("\nitinerary ")).unwrap()), "source");
    assert_eq!(sort(include_str!("../../fixtures/change/rebooked.eml")), "source");
    assert_eq!(sort("Dear guest, your room is booked."), "lines");
    assert_eq!(sort(PARIS), "plan");
}

#[test]
fn no_finding_of_any_rule_names_a_flag_an_id_or_a_field() {
    let mut messages = Vec::new();
    for rule in oitin_engine::rules() {
        let page = rule.page();
        let Some(bad) = page.split("```").nth(1).and_then(|it| it.strip_prefix("kdl\n")) else { continue };
        let text = if bad.contains("itinerary") { bad.to_owned() } else { in_lisbon(bad) };
        messages.extend(said(&review(&text, json!({"today": "2027-01-05"}))));
        messages.extend(ask(&text, json!({"ask": "offer"}), json!({})).iter().flat_map(said));
    }
    assert!(messages.len() > 200, "{}", messages.len());
    assert_plain(messages);
}

#[test]
fn nothing_that_the_page_says_of_a_fixture_names_a_flag_an_id_or_a_field() {
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures")).unwrap();
    let files = folders.flatten().flat_map(|folder| std::fs::read_dir(folder.path())).flatten().flatten();
    let files = files
        .map(|it| it.path())
        .filter(|path| path.extension().is_some_and(|it| it != "snap" && it != "opl"));
    let mut messages = Vec::new();
    for text in files.filter_map(|path| std::fs::read_to_string(path).ok()).filter(|it| it.len() < 20_000) {
        let inspected = json!(planner::inspect(&text, &Options::default()).unwrap());
        let opened = Some(inspected["opened"].clone()).filter(Value::is_object);
        let Some(opened) = opened.or_else(|| ask(&text, json!({"ask": "open"}), json!({})).ok()) else {
            messages.extend(said(&inspected));
            continue;
        };
        messages.extend([&opened, &review(text_of(&opened), json!({}))].into_iter().flat_map(said));
    }
    assert!(messages.len() > 100);
    assert_plain(messages);
}

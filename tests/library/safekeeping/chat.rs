//! A chat app is sent no secret, and its reply loses none.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{plan, whole};
use crate::{edited, in_lisbon, seeded, trip};

const BOOKED: &str = r#"// Ask Jo about the lift.
stop inn Inn Sleep cat=accommodation note="Quote K7Q2ZX." private_note="Room by the stairs." { booking ref=K7Q2ZX; }
stop art Gallery Look hours="Tu-Su 10:00-18:00"
day "2027-06-14" { stop art; stop inn; }"#;

fn ask(question: Value) -> Value {
    oitin_engine::embed::planner::answer(
        question["text"].as_str().unwrap(),
        &question.to_string(),
        &Default::default(),
        None,
    )
    .unwrap()
}

fn feedback(text: &str) -> String {
    ask(json!({"ask": "feedback", "text": text})).as_str().unwrap().to_owned()
}

fn sent(text: &str) -> String {
    feedback(text).split_once("as it stands:\n\n").unwrap().1.to_owned()
}

fn reply(text: &str, source: &str, keeps: bool) -> Value {
    ask(json!({"ask": "reply", "text": text, "source": source,  "keeps": keeps}))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_feedback_holds_no_secret_and_the_reply_gets_them_all_back(inside in plan()) {
        let (text, original) = (in_lisbon(&inside), whole(&inside));
        let private = original.stops.iter().filter(|stop| stop.visibility.is_some()).map(|stop| stop.name.as_str());
        for secret in private.chain(["K7Q2ZX", "Bring the scan", "ana@corp", "912 000", "4A"]) {
            prop_assert!(!feedback(&text).contains(secret), "{}: {}", secret, feedback(&text));
        }
        let answer = reply(&text, &edited(&sent(&text), "Ring twice.", "Knock once."), false);
        prop_assert_eq!(&answer["loses"], &json!([]));
        prop_assert_eq!(answer["report"]["text"].as_str().unwrap(), edited(&text, "Ring twice.", "Knock once."));
    }
}

#[test]
fn a_plan_that_lacks_a_booking_says_so_and_can_take_it() {
    let text = in_lisbon(BOOKED);
    let other = in_lisbon(r#"stop zoo Zoo Look; day "2027-06-14" { stop zoo; }"#);
    assert_eq!(reply(&text, &other, false)["loses"], json!(["Inn"]));
    let kept = trip(reply(&text, &other, true)["report"]["text"].as_str().unwrap());
    assert_eq!(kept.stops[1].booking.as_ref().unwrap().reference.as_deref(), Some("K7Q2ZX"));
    assert_eq!(kept.stops[1].private_note.as_deref(), Some("Room by the stairs."));
    // Another hotel under the old id has no claim to its booking.
    let swapped = reply(&text, &edited(&sent(&text), "\"Inn\"", "\"Lodge\""), false);
    assert!(
        swapped["loses"] == json!(["Inn"]) && !swapped["report"]["text"].as_str().unwrap().contains("K7Q2ZX")
    );
}

#[test]
fn a_draft_that_cannot_be_read_is_not_sent_if_it_may_hold_a_secret() {
    let told = feedback(&in_lisbon(&BOOKED.replace("cat=accommodation", "cat=blimp")));
    assert!(told.contains("blimp") && !told.contains("K7Q2ZX") && !told.contains("stairs"), "{told}");
}

#[test]
fn only_a_piece_of_a_trip_is_pasted_at_the_cursor() {
    let text = in_lisbon(BOOKED);
    let is_a_piece = |source: &str| {
        let spliced = edited(&text, "stop art Gallery", &format!("{source}\nstop art Gallery"));
        ask(json!({"ask": "paste", "text": text, "source": source, "spliced": spliced})) == true
    };
    assert!(is_a_piece("stop zoo Zoo Look"));
    assert!(!is_a_piece("Sure! Here is your plan, with the zoo."));
    assert!(!is_a_piece("Date,Activity\n2027-06-14,Zoo"));
    assert!(!is_a_piece(&text));
}

#[test]
fn a_json_comment_that_a_fix_removes_is_printed() {
    let text = "{\"name\": \"T\", // ask for Jo\n\"stops\": [], \"days\": []}";
    let verdict = oitin_engine::embed::check(text, &Default::default()).unwrap();
    assert!(
        !verdict.text.contains("Jo")
            && verdict.notices.concat().contains("// ask for Jo")
            && verdict.feedback.contains("Jo")
    );
}

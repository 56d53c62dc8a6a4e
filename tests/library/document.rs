//! Looking into a document, and editing it.

use oitin_engine::model::{Alt, Day, IdKind, Item, Itinerary, Status, Stop};
use oitin_engine::{Document, Edit, Target};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::arbitrary::itinerary;
use crate::invariants::convert;
use crate::{TRIP, edited, read, seeded, trip};

fn document(text: &str) -> Document<'_> {
    Document::read(text, &Default::default())
}

fn updated(text: &str, change: impl FnOnce(&mut Itinerary)) -> String {
    let document = document(text);
    let mut trip = document.trip().unwrap().clone();
    change(&mut trip);
    Edit::apply(
        text,
        &document
            .update(&trip)
            .unwrap_or_else(|error| panic!("{error}\n{text}\n{}", convert(&trip, Target::Dense))),
    )
}

fn id(text: &str) -> oitin_engine::model::Id {
    text.parse().unwrap()
}

#[test]
fn what_is_at_an_offset_in_every_form() {
    for target in [Target::Kdl, Target::Dense, Target::Json] {
        let text = convert(&trip(TRIP), target);
        let document = document(&text);
        let at = |needle: &str| document.at(text.find(needle).unwrap()).unwrap();
        assert_eq!(at("1.25").pointer, "/stops/2/dur/max");
        assert_eq!(&text[at("1.25").span.range()], "1.25");
        assert_eq!(at("Stay indoors").pointer, "/stops/1/alts/0/goal");
        assert_eq!((at("Stay indoors").record, at("addr").field), ("alt", Some("addr")));
        assert_eq!(at("Climb the").pointer, "/days/1/items/5/opts/1/txt");
        assert_eq!(at("inn-castle").id, Some((IdKind::Route, &id("inn-castle"))));
        assert_eq!(document.at(text.len()), None);

        let uses = document.uses(IdKind::Stop, "castle");
        assert_eq!(uses.len(), 3);
        assert!(uses.iter().all(|span| text[span.range()].trim_matches('"') == "castle"));
        assert!(document.definition(IdKind::Stop, "castle").unwrap() < uses[0]);
        assert_eq!(document.definition(IdKind::Route, "castle"), None);
    }
}

#[test]
fn a_broken_document_has_the_rest_of_its_trip_and_cannot_be_edited() {
    let text = edited(TRIP, "\"food\"", "\"blimp\"");
    let document = document(&text);
    assert!(!document.is_whole());
    assert_eq!(document.trip().unwrap().stop("lunch").unwrap().name, "Groot Vleeshuis");
    assert!(document.update(&trip(TRIP)).unwrap_err().to_string().contains("blimp"));
}

#[test]
fn an_import_cannot_be_edited() {
    let text = read("fixtures/trip-file/krakow.yaml");
    assert!(document(&text).update(&trip(TRIP)).unwrap_err().to_string().contains("cannot be edited"));
}

#[test]
fn an_invalid_trip_is_never_written_unawares() {
    let mut trip = trip(TRIP);
    trip.stops.remove(1);
    let message = r#"no stop has the id "castle" (and 2 more)"#;
    assert_eq!(document(TRIP).update(&trip).unwrap_err().to_string(), message);
    assert_eq!(serde_json::to_string(&trip).unwrap_err().to_string(), message);
    assert_eq!(
        oitin_engine::convert(&trip, Target::Kdl, &Default::default()).unwrap_err().to_string(),
        message
    );
}

#[test]
fn serde_gives_the_formats_own_json() {
    let booked = trip(&read("examples/copenhagen-booked.oitinerary.kdl"));
    assert_eq!(serde_json::to_string_pretty(&booked).unwrap() + "\n", convert(&booked, Target::Json));
}

/// Sets, inserts, removes and moves something of each kind.
fn rework(trip: &mut Itinerary) {
    trip.tags.push("canals".to_owned());
    let inn = trip.stop_mut("inn").unwrap();
    inn.addr = None;
    inn.status = Some(Status::Confirmed);
    inn.alts.push(Alt::new("Hostel", "Pay less"));
    inn.cost.as_mut().unwrap().cur = Some("USD".parse().unwrap());
    let castle = trip.stop_mut("castle").unwrap();
    castle.alts.clear();
    castle.dur.as_mut().unwrap().min = None;
    castle.arr = Some("10:00".parse().unwrap());
    trip.stop_mut("lunch").unwrap().coord = None;
    trip.stops.insert(1, Stop::new(id("belfry"), "The Belfry", "Climb"));
    trip.routes.reverse();
    let lunch = trip.days[1].items.remove(4);
    trip.days[0].items.insert(0, lunch);
    trip.days.push(Day::new("2027-04-18".parse().unwrap(), vec![Item::stop(id("belfry"))]));
}

#[test]
fn an_edited_file_is_laid_out_as_a_written_one_would_be() {
    let mut reworked = trip(TRIP);
    rework(&mut reworked);
    let layouts: [fn(String) -> String; 3] =
        [|text| text, |text| text.replace('\n', "\r\n"), |text| text.replace("  ", "\t")];
    for target in [Target::Kdl, Target::Dense, Target::Json] {
        for layout in layouts {
            assert_eq!(
                updated(&layout(convert(&trip(TRIP), target)), rework),
                layout(convert(&reworked, target))
            );
        }
    }
    assert_eq!(
        updated(&serde_json::to_string(&trip(TRIP)).unwrap(), rework),
        serde_json::to_string(&reworked).unwrap()
    );
}

#[test]
fn one_change_is_one_small_edit_and_no_change_is_none() {
    for target in [Target::Kdl, Target::Dense, Target::Json] {
        let text = convert(&trip(TRIP), target);
        let mut trip = trip(&text);
        assert_eq!(document(&text).update(&trip).unwrap(), []);
        trip.days[0].date = "2027-04-17".parse().unwrap();
        trip.days[1].date = "2027-04-18".parse().unwrap();
        let edits = document(&text).update(&trip).unwrap();
        let changes: Vec<_> =
            edits.iter().map(|edit| (&text[edit.span.range()], edit.text.as_str())).collect();
        assert_eq!(changes, [("\"2027-04-16\"", "\"2027-04-17\""), ("\"2027-04-17\"", "\"2027-04-18\"")]);
    }
}

#[test]
fn an_item_that_changes_day_and_time_takes_its_comments_along() {
    let text = |first: &str, second: &str| {
        format!(
            "itinerary T {{\nstop a A Go\nday \"2027-04-16\" {{\ntxt Rest\n{first}}}\nday \"2027-04-17\" {{\ntxt Pack\n{second}}}\n}}"
        )
    };
    let listing = |time: &str| format!("// book this\nstop a arr=\"{time}\" // early\n");
    let after = updated(&text(&listing("09:00"), ""), |trip| {
        let Some(Item::Stop(mut listing)) = trip.days[0].items.pop() else { panic!("no listing") };
        listing.arr = Some("11:00".parse().unwrap());
        trip.days[1].items.push(Item::Stop(listing));
    });
    assert_eq!(after, text("", &listing("11:00")));
}

#[test]
fn comments_move_with_their_node_and_outlive_it() {
    let before = r#"itinerary T {
  stop a A Go
  stop b B Go { // closed for works
    /-note "Old tip"
    dur min=1 /* guess */ max=2
  }
  day "2027-04-16" {
    // book this
    stop a // at nine
    stop b
    txt Rest
  }
  day "2027-04-17" {
    txt Pack
  }
}"#;
    let after = r#"itinerary T {
  stop a A Go
  // closed for works
  // /-note "Old tip"
  /* guess */
  day "2027-04-16" {
    txt Rest
  }
  day "2027-04-17" {
    txt Pack
    // book this
    stop a // at nine
  }
}"#;
    let change = |trip: &mut Itinerary| {
        trip.stops.pop();
        trip.days[0].items.drain(..2);
        trip.days[1].items.push(Item::stop(id("a")));
    };
    assert_eq!(updated(before, change), after);
}

#[test]
fn a_line_stays_a_line_and_a_slip_stays_as_it_is() {
    let before = r#"itinerary T { stop a A Go cat=Food dur="90m"; day "2027-04-16" { stop a; txt Rest; }; }"#;
    let after = r#"itinerary T { stop a A Go cat=Food max=1.5 { alt B Wait; }; day "2027-04-16" { txt Rest; stop a; }; }"#;
    let change = |trip: &mut Itinerary| {
        trip.stops[0].dur.as_mut().unwrap().min = None;
        trip.stops[0].alts.push(Alt::new("B", "Wait"));
        trip.days[0].items.reverse();
    };
    assert_eq!(updated(before, change), after);
}

/// A trip in each form and in several layouts, with a numbered comment on some lines of the KDL.
fn layouts(trip: &Itinerary, commented: &[Index]) -> Vec<String> {
    let mut texts = vec![convert(trip, Target::Json), serde_json::to_string(trip).unwrap()];
    for target in [Target::Kdl, Target::Dense] {
        let text = convert(trip, target);
        let mut lines: Vec<String> =
            text.split_terminator('\n').filter(|line| !line.is_empty()).map(str::to_owned).collect();
        let joined =
            |line: &String| format!("{}{} ", line.trim_start(), if line.ends_with('{') { "" } else { ";" });
        texts.push(lines.iter().map(joined).collect());
        for (number, index) in commented.iter().enumerate() {
            let line = index.get_mut(&mut lines);
            *line = match number % 4 {
                0 => format!("{line} // remark-{number}"),
                1 => format!("// remark-{number}\n{line}"),
                2 => format!("/* remark-{number} */ {line}"),
                _ => format!("/-old remark-{number}\n{line}"),
            };
        }
        texts.push(lines.join("\n"));
    }
    texts
}

/// `base` with some of its parts taken from `other`, and some of its lists in another order.
fn blend(base: &Itinerary, other: &Itinerary, choices: &[Index]) -> Itinerary {
    let mut trip = base.clone();
    for (number, choice) in choices.iter().enumerate() {
        let stop = choice.get_mut(&mut trip.stops);
        let theirs = choice.get(&other.stops);
        match choice.index(7) {
            0 => {
                *stop = {
                    let mut changed = theirs.clone();
                    changed.id = stop.id.clone();
                    changed
                }
            }
            1 => trip.stops.rotate_left(1),
            2 => trip.days.reverse(),
            3 => choice.get_mut(&mut trip.days).items.reverse(),
            4 => {
                let moved = trip.days[0].items.pop();
                choice.get_mut(&mut trip.days).items.splice(..0, moved);
            }
            5 => trip.stops.insert(0, Stop::new(id(&format!("new-{number}")), "New", "Go")),
            _ => trip.tags = other.tags.clone(),
        }
    }
    trip
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_edited_text_says_the_new_trip_and_keeps_its_comments(
        mut old in itinerary(),
        mut other in itinerary(),
        choices in vec(any::<Index>(), 1..6),
        commented in vec(any::<Index>(), 8),
    ) {
        // KDL cannot hold every lone tag.
        old.tags.truncate(old.tags.len() / 2 * 2);
        other.tags.truncate(other.tags.len() / 2 * 2);
        for new in [blend(&old, &other, &choices), other] {
            for text in layouts(&old, &commented) {
                let after = updated(&text, |trip| *trip = new.clone());
                let parsed = oitin_engine::parse(&after, &Default::default()).unwrap();
                prop_assert_eq!(&parsed.itinerary, &new);
                prop_assert_eq!(parsed.repairs, []);
                prop_assert_eq!(after.matches("remark-").count(), text.matches("remark-").count(), "{}\n{}", text, after);
                prop_assert!(text.starts_with('{') || kdl::KdlDocument::parse_v2(&after).is_ok(), "{}", after);
            }
        }
    }
}

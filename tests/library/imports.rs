//! The other formats, as snapshots of what they become and by what an import promises.

use oitin_engine::jiff::SignedDuration;
use oitin_engine::timeline::Timeline;
use oitin_engine::{ConvertOptions, LineIndex, Options, Parsed, ReadOptions, Target};

use crate::invariants::{self, convert};
use crate::{TRIP, edited, read, rules, snapshot, trip};

/// Each file under fixtures/, with the trip to take from it.
pub const SAMPLES: [(&str, Option<&str>); 8] = [
    ("trip-file/krakow.yaml", None),
    ("travel-skill/oslo.yaml", None),
    ("trip-intent/madeira.json", None),
    ("travel-schedule/two-trips.json", Some("Honolulu")),
    ("travel-schedule/two-trips.json", Some("Alps")),
    ("ics/tripit.ics", Some("Honolulu")),
    ("ics/tripit.ics", Some("Alps")),
    ("ics/outlook.ics", None),
];

fn sample(path: &str) -> String {
    read(&format!("fixtures/{path}"))
}

fn import(text: &str, set: impl FnOnce(&mut ReadOptions)) -> Result<Parsed, oitin_engine::Error> {
    let mut options = ReadOptions::default();
    set(&mut options);
    oitin_engine::parse(text, &options)
}

fn totals(parsed: &Parsed) -> Vec<String> {
    Timeline::new(&parsed.itinerary).costs.totals.iter().map(ToString::to_string).collect()
}

#[test]
fn every_sample_becomes_a_clean_itinerary() {
    for (path, name) in SAMPLES {
        let parsed = import(&sample(path), |options| options.trip = name.map(str::to_owned)).unwrap();
        let (folder, file) = path.split_once('/').unwrap();
        assert_eq!(parsed.format.name(), folder);
        let options = ConvertOptions { allowed: parsed.allowed.clone(), ..Default::default() };
        let dense = oitin_engine::convert(&parsed.itinerary, Target::Dense, &options).unwrap().text;
        assert_eq!(rules(&dense), [""; 0], "{dense}");
        invariants::writing(&parsed.itinerary);
        let name =
            [file.split('.').next(), name].into_iter().flatten().collect::<Vec<_>>().join("-").to_lowercase();
        snapshot(folder, &name, &format!("{dense}\n{}", parsed.notices.words(Default::default()).join("\n")));
    }
}

#[test]
fn files_as_they_are_really_saved_give_the_same_trip() {
    let yaml = sample("trip-file/krakow.yaml");
    for saved in [
        format!("\u{feff}{}", yaml.replace('\n', "\r\n")),
        format!("%YAML 1.2\n---\n{yaml}...\n"),
        edited(&yaml, "date: 2027-05-07", "date: 7 May 2027"),
        format!("Here it is:\n```yaml\n{yaml}```\n"),
        edited(&yaml, "name: Pod Czaplą", "name: Pod Czapla\u{328}"),
    ] {
        assert_eq!(trip(&saved), trip(&yaml));
    }
    let calendar = sample("ics/outlook.ics");
    assert_eq!(trip(&calendar.replace("\r\n", " \n")), trip(&calendar));
    assert_eq!(trip(&edited(&calendar, "BYDAY=-1SU;BYMONTH=3", "BYYEARDAY=87")), trip(&calendar));
    let inside_a_character = calendar.find('ö').unwrap() + 1;
    let folded =
        [&calendar.as_bytes()[..inside_a_character], b"\r\n ", &calendar.as_bytes()[inside_a_character..]]
            .concat();
    assert_eq!(trip(oitin_engine::decode(folded).unwrap().text()), trip(&calendar));
}

#[test]
fn a_malformed_source_has_findings_at_its_own_lines() {
    for (path, old, new) in [
        ("trip-file/krakow.yaml", "checkout: 2027-05-09", "checkout: 2027-05-39"),
        ("trip-file/krakow.yaml", "time: \"10:00\"", "time: \"27:00\""),
        (
            "trip-file/krakow.yaml",
            "        type: activity\n        duration",
            "\ttype: activity\n        duration",
        ),
        ("travel-skill/oslo.yaml", "visibility: admin_only", "visibility: admins"),
        ("travel-skill/oslo.yaml", "nights: 1", "type: inn"),
        ("trip-intent/madeira.json", "\"check_out\": \"2027-04-18\"", "\"check_out\": null"),
        ("trip-intent/madeira.json", "intent.v1", "intent.v2"),
    ] {
        let text = edited(&sample(path), old, new);
        let error = oitin_engine::parse(&text, &Default::default()).unwrap_err();
        let lines = LineIndex::new(&text);
        let found: Vec<usize> =
            error.diagnostics().iter().map(|finding| lines.position(finding.span.start()).line).collect();
        assert_eq!(found, [lines.position(text.find(new).unwrap()).line], "{error:?}");
    }
}

#[test]
fn a_schedules_utc_may_be_spelt_as_an_offset() {
    let schedule = sample("travel-schedule/two-trips.json");
    let honolulu =
        |text: &str| import(text, |options| options.trip = Some("Honolulu".to_owned())).unwrap().itinerary;
    assert_eq!(honolulu(&schedule.replace(":00Z\"", ":00+00:00\"")), honolulu(&schedule));
}

#[test]
fn several_trips_are_listed() {
    let error = oitin_engine::parse(&sample("ics/tripit.ics"), &Default::default()).unwrap_err();
    let help = error.diagnostics()[0].help.as_ref().unwrap();
    assert!(help.contains("\"Honolulu, June 2027\" (2027-06-01 to 2027-06-03)"));
    assert!(help.contains("Alps by rail"));
}

#[test]
fn a_schedule_needs_a_refresh_from_seven_days_on_or_from_the_future() {
    let text =
        edited(&sample("travel-schedule/two-trips.json"), "\"schema_version\": 8", "\"schema_version\": 5");
    for (hours, is_stale) in [(167, false), (168, true), (-1, true)] {
        let parsed = import(&text, |options| {
            (options.trip, options.age) = (Some("Alps".to_owned()), Some(SignedDuration::from_hours(hours)))
        })
        .unwrap();
        assert_eq!(parsed.notices.words(Default::default()).concat().contains("needs a refresh"), is_stale);
    }
}

#[test]
fn which_bundle_is_taken_and_how_firm_it_is() {
    let intent = sample("trip-intent/madeira.json");
    assert_eq!(totals(&import(&intent, |_| {}).unwrap()), ["€690.40"]);
    assert_eq!(
        totals(&import(&intent, |options| options.bundle = Some("quick".to_owned())).unwrap()),
        ["€870.00"]
    );
    assert!(import(&intent, |options| options.bundle = Some("none".to_owned())).is_err());

    let unselected = import(&edited(&intent, "\"selected\"", "\"unselected\""), |_| {}).unwrap();
    assert!(unselected.notices[0].contains("first ranked one, cheap"));
    let unquoted = import(&edited(&intent, "\"working_memory\"", "\"forgotten\""), |_| {}).unwrap();
    assert_eq!((unquoted.itinerary.routes.len(), totals(&unquoted).len()), (2, 0));

    let bought = edited(
        &intent,
        "\"bookings\": []",
        r#""bookings": [{"status": "confirmed", "record_locator": "R2D9QK"}]"#,
    );
    let route = |bundle: &str| {
        import(&bought, |options| options.bundle = Some(bundle.to_owned()))
            .unwrap()
            .itinerary
            .routes
            .remove(0)
    };
    assert_eq!(
        (route("cheap").status.unwrap().as_str(), route("cheap").booking.unwrap().reference.as_deref()),
        ("confirmed", Some("R2D9QK"))
    );
    assert_eq!(
        (route("quick").status.unwrap().as_str(), route("quick").booking.unwrap().reference),
        ("tentative", None)
    );
}

#[test]
fn a_request_is_checked_for_legs_dates_nights_and_limits() {
    let intent = sample("trip-intent/madeira.json");
    let plan = format!("// oitin: allow quality\n{}", convert(&trip(&intent), Target::Kdl));
    let errors = |old: &str, new: &str| {
        let options = Options {
            request: Some(oitin_engine::parse_request(&edited(&intent, old, new)).unwrap()),
            ..Default::default()
        };
        let found = crate::invariants::validate(&plan, &options).diagnostics.into_iter();
        found
            .filter(|it| it.severity == oitin_engine::Severity::Error)
            .map(|it| it.rule.name())
            .collect::<Vec<_>>()
    };
    assert_eq!(errors("", ""), [""; 0]);
    assert_eq!(
        errors("\"depart_date\": \"2027-04-18\"", "\"depart_date\": \"2027-04-19\""),
        ["request-mismatch"]
    );
    assert_eq!(errors("\"code\": \"FNC\"", "\"code\": \"PDL\""), ["request-mismatch"]);
    assert_eq!(
        errors("\"check_out\": \"2027-04-18\"", "\"check_out\": \"2027-04-19\""),
        ["request-mismatch"]
    );
    assert_eq!(errors("\"amount\": 900", "\"amount\": 690.39"), ["over-budget"]);
    assert_eq!(
        errors("\"max_stops\": 1", "\"max_stops\": 0, \"require_refundable\": true"),
        ["non-refundable", "too-many-connections"]
    );
}

#[test]
fn a_trip_file_comes_back_from_its_export() {
    let first = trip(&sample("trip-file/krakow.yaml"));
    let second = trip(&convert(&first, Target::TripFile));
    assert_eq!(
        oitin_engine::show(&second, &crate::invariants::audience(Default::default())).unwrap().text,
        oitin_engine::show(&first, &crate::invariants::audience(Default::default())).unwrap().text
    );
}

#[test]
fn our_own_calendar_comes_back_with_its_stated_times_and_no_others() {
    for original in [trip(TRIP), trip(&read("examples/vancouver-tokyo.oitinerary.kdl"))] {
        let back = trip(&convert(&original, Target::Ics));
        let stated = |trip| {
            let timeline = Timeline::new(trip);
            let ends = timeline
                .days
                .iter()
                .flat_map(|day| &day.entries)
                .flat_map(|entry| [entry.start.clone(), entry.end.clone()]);
            let moments = ends.chain(
                timeline.stays.iter().flat_map(|stay| [stay.check_in.clone(), stay.check_out.clone()]),
            );
            moments
                .flatten()
                .filter(|moment| moment.is_stated())
                .map(|moment| moment.to_string())
                .collect::<Vec<_>>()
        };
        assert_eq!((&back.name, stated(&back)), (&original.name, stated(&original)));
        assert_eq!(rules(&format!("// oitin: allow quality\n{}", convert(&back, Target::Kdl))), [""; 0]);
    }
}

#[test]
fn our_own_calendar_comes_back_with_its_items_and_their_marks() {
    let original = trip(&read("examples/copenhagen-booked.oitinerary.kdl"));
    let calendar = convert(&original, Target::Ics);
    let back = trip(&calendar);
    for (before, after) in original.days.iter().zip(&back.days) {
        assert_eq!(after.items, before.items);
    }
    for before in &original.stops {
        let mut after = back.stop(before.id.as_str()).unwrap().clone();
        after.arr = before.arr.clone();
        after.dep = before.dep.clone();
        assert_eq!(&after, before);
    }

    let changed = edited(
        &edited(&calendar.replace("\r\n ", ""), "Agree the autumn order\\n", "Offer less.\\n"),
        ":20270610T100000",
        ":20270610T103000",
    );
    let supplier = trip(&changed).stop("supplier").cloned().unwrap();
    assert_eq!(supplier.arr.unwrap().as_str(), "2027-06-10T10:30+02:00");
    assert_eq!(supplier.note.unwrap(), "Bring the oak samples.");
    assert!(supplier.private_note.unwrap().contains("Offer less."));
}

#[test]
fn an_amount_whose_point_could_mark_thousands_is_refused_unless_yaml_calls_it_a_number() {
    let log =
        |amount: &str| edited(&sample("trip-file/krakow.yaml"), "amount: 182", &format!("amount: {amount}"));
    for amount in ["\"1.200 €\"", "1.200", "\"1.125\""] {
        assert!(
            oitin_engine::parse(&log(amount), &Default::default())
                .unwrap_err()
                .to_string()
                .contains("ambiguous"),
            "{amount}"
        );
    }
    assert_eq!(trip(&log("1.125")).expenses[1].amt.to_string(), "1.125");
}

#[test]
fn stays_that_add_up_to_centuries_are_refused() {
    let hotels = "  - {name: H, checkin: 2027-01-01, checkout: 2027-12-31}\n".repeat(300);
    assert_eq!(rules(&format!("trip: {{name: T}}\nbookings:\n  hotels:\n{hotels}")), ["input-limit"]);
}

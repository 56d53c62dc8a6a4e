//! What opening hours mean. `tests/reference` compares many more values with opening_hours.js.

use crate::{faults, gives, in_lisbon};

/// Whether a short visit in Porto finds the place open. 6 September 2027 is a Monday, and 5 October a holiday.
fn is_open(hours: &str, at: &str) -> bool {
    let inside = format!(
        "stop m M G lat=41.15 lng=-8.61 hours=#\"{hours}\"# arr=\"2027-{at}\" min=0.02\nday \"2027-{}\" {{ stop m; }}",
        &at[..5]
    );
    let rules: Vec<&str> = faults(&inside).iter().map(|it| it.rule.name()).collect();
    assert!(rules.iter().all(|rule| ["closed", "public-holiday"].contains(rule)), "{hours}: {rules:?}");
    !rules.contains(&"closed")
}

#[test]
fn each_value_is_open_at_one_time_and_closed_at_another() {
    for (hours, open, closed) in [
        ("08:00-20:00; PH Mo-We 14:00-17:00", "10-04T10:00", "10-05T10:00"),
        ("Mo-Su 08:00-20:00; Tu PH off", "10-12T10:00", "10-05T10:00"),
        ("Mo-Su 08:00-20:00; Sa,PH,Su off", "10-04T10:00", "10-05T10:00"),
        ("Mo, We, Fr 09:00-13:00", "09-08T10:00", "09-06T16:00"),
        ("Mo-Su 09:00-13:00; Mo, Tu off", "09-08T10:00", "09-06T10:00"),
        ("Mo 09:00-13:00, Tu 15:00-18:00", "09-07T16:00", "09-07T10:00"),
        ("Mo-We 09:00-17:00; Sa 22:00+", "09-12T03:00", "09-06T20:00"),
        ("07:00+", "09-06T22:00", "09-06T03:00"),
        ("Mo 18:00-24:00; Sa 18:00-05:00", "09-12T03:00", "09-07T03:00"),
        ("Mo-Fr 08:00-11:00 || 16:00-19:00", "09-06T17:00", "09-06T13:00"),
        ("Mo-Fr 08:00-11:00; 16:00-19:00", "09-06T09:00", "09-06T13:00"),
        ("09:00-18:00; Tu 12:00-15:00 off", "09-07T16:00", "09-07T13:00"),
        ("09:00-18:00; Sep 06,08,10-12 off", "09-07T10:00", "09-11T10:00"),
        ("Sep Su[-1] 09:00-18:00", "09-26T10:00", "09-19T10:00"),
        ("09:00-18:00; PH -1 day off", "10-05T10:00", "10-04T10:00"),
        ("Nov-Mar: Sa 09:00-18:00; week 36 Tu 09:00-12:00", "09-07T10:00", "09-11T10:00"),
        ("(sunrise+01:00)-sunset", "09-06T09:00", "09-06T07:00"),
        ("Mo09:00-12:00;Tu 9:00-10:00", "09-06T11:00", "09-07T11:00"),
    ] {
        assert!(is_open(hours, open), "{hours} at {open}");
        assert!(!is_open(hours, closed), "{hours} at {closed}");
    }
}

#[test]
fn a_spelling_with_one_reading_is_fixed_and_one_with_two_is_refused() {
    let stop = |hours: &str| format!("stop m M G hours=\"{hours}\"; day \"2027-09-10\" {{ stop m; }}");
    for (written, standard) in [
        ("Mon - Fri 9am - 5.30pm", "Mo-Fr 09:00-17:30"),
        ("Fr 10-18, Sa 20-02", "Fr 10:00-18:00, Sa 20:00-02:00"),
        ("Mo-Do 10:00-12:00; Fr 10:00-11:00", "Mo-Th 10:00-12:00; Fr 10:00-11:00"),
    ] {
        let fixed = crate::invariants::fix(&in_lisbon(&stop(written)), &Default::default()).text;
        assert!(fixed.contains(&format!("\"{standard}\"")), "{fixed}");
    }
    for unclear in ["Fr 9-5", "Do 10:00-12:00", "Fr 08:00-19:00 Sa 09:00-13:00"] {
        gives(&stop(unclear), &["error[invalid-value]"]);
    }
}

#[test]
fn hours_with_only_days_off_are_no_error() {
    let inside = r#"stop m M G hours="Mo off"; day "2027-09-07" { stop m; }"#;
    gives(inside, &["warning[closed] only say when it is closed"]);
}

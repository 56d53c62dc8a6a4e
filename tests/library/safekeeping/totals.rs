//! One honest total.

use oitin_engine::timeline::Timeline;
use oitin_engine::{Audience, ConvertOptions, Target};
use proptest::prelude::*;

use super::{copy, options, plan, whole};
use crate::seeded;

fn costs(inside: &str, options: &ConvertOptions) -> String {
    copy(&whole(inside), Target::Markdown, options).split_once("## Costs").unwrap().1.to_owned()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_stay_and_a_booking_cost_the_same_whichever_days_the_file_lists(is_listed in any::<[bool; 6]>(), has_dates in any::<bool>()) {
        let dates = if has_dates { r#"arr="2027-06-10T15:00" dep="2027-06-17T11:00""# } else { "" };
        let days: String = (11..).zip(is_listed).filter(|(_, it)| *it).map(|(day, _)| format!("day \"2027-06-{day}\" {{ stop car; stop inn; }}\n")).collect();
        let trip = whole(&format!(
            r#"stop inn Inn Sleep cat=accommodation cost=100 {dates}; stop art Gallery Look
            stop car "Car park" Park cost=48 {{ booking ref=PK7; }}
            day "2027-06-10" {{ stop car; stop inn; }}; {days} day "2027-06-17" {{ stop inn; stop art; }}"#
        ));
        let timeline = Timeline::new(&trip);
        prop_assert_eq!((timeline.total().unwrap().min, timeline.stays[0].nights), (748.into(), 7));
    }

    #[test]
    fn only_the_whole_is_called_the_total(inside in plan(), has_a_rate in any::<bool>(), traveller in prop::option::of(Just("Ana"))) {
        let inside = if has_a_rate { format!("rate JPY 0.006\n{inside}") } else { inside };
        let total = Timeline::new(&whole(&inside)).total();
        for audience in [Audience::Internal, Audience::Admin] {
            let text = costs(&inside, &options(audience, traveller));
            let called_so: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("- Total: ")).collect();
            match called_so[..] {
                [] => prop_assert!(text.contains("Not counted") || text.contains("cannot be added up"), "{}", text),
                [line] => prop_assert_eq!(line.split(", at ").next().map(str::to_owned), total.map(|it| it.to_string()), "{}", text),
                _ => prop_assert!(false, "{}", text),
            }
        }
    }
}

#[test]
fn a_copy_names_what_has_a_price_and_is_not_counted() {
    let inside = r#"stop inn Inn Sleep cat=accommodation cost=100; stop art Gallery Look; stop boat Boat Sail cost=50
        day "2027-06-10" { stop inn; }; day "2027-06-13" { stop art; }"#;
    let text = costs(inside, &Default::default());
    assert!(
        text.contains("no day pays for it: Boat (€50.00)")
            && text.contains("2 nights on dates that the trip skips"),
        "{text}"
    );
}

#[test]
fn the_travellers_of_a_separate_request_reach_every_total() {
    let text = crate::in_lisbon(r#"stop boat Boat Sail cost=50 per=person; day "2027-06-10" { stop boat; }"#);
    let mut options = oitin_engine::embed::Options {
        request: Some("request { travellers 4; }".to_owned()),
        ..Default::default()
    };
    assert!(oitin_engine::embed::show(&text, &options).unwrap().text.contains("Total: €200.00"));
    let review = serde_json::json!(oitin_engine::embed::planner::review(&text, &options).unwrap());
    assert_eq!(review["view"]["totals"][0], "Total: €200.00");
    for audience in ["internal", "admin"] {
        options.audience = Some(audience.to_owned());
        assert!(
            oitin_engine::embed::convert(&text, "html", &options).unwrap().text.contains("Total: €200.00")
        );
    }
}

#[test]
fn a_price_with_a_sign_takes_only_a_currency_that_is_written_so() {
    let sheet = "Date,Activity,Cost\n2027-06-10,Temple,¥5000\n";
    let currency = |rates: &str| {
        let trip = whole(&format!("{rates}\nstop art Gallery Look; day \"2027-06-10\" {{ stop art; }}"));
        super::merged(&trip, sheet).trip.stops[1].cost.as_ref().unwrap().cur.unwrap().as_str()
    };
    assert_eq!([currency(""), currency("rate JPY 0.006")], ["XXX", "JPY"]);
}

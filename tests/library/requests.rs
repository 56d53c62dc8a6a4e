//! A plan against its request, and its money in one currency.

use oitin_engine::timeline::Timeline;
use oitin_engine::{Audience, Checker, ConvertOptions, Target};

use crate::{faults, gives, in_lisbon, trip};

/// Each finding about the request or the money, as `rule: message`.
fn breaches(inside: &str) -> Vec<String> {
    let all = faults(inside).into_iter().filter(|it| {
        it.rule.group() == oitin_engine::Group::Policy || it.rule.group() == oitin_engine::Group::Format
    });
    all.map(|it| format!("{}: {}", it.rule.name(), it.message)).collect()
}

#[track_caller]
fn breaks(inside: &str, words: &str) {
    let found = breaches(inside);
    assert!(found.len() == 1 && found[0].contains(words), "{found:#?}\n{inside}");
}

#[track_caller]
fn holds(inside: &str) {
    assert_eq!(breaches(inside), [""; 0], "{inside}");
}

fn gaps(inside: &str) -> String {
    Checker::default().check("", &in_lisbon(inside)).not_checked().join("; ")
}

/// One day that lists the stops `a` and, if there is one, `b`.
fn day(request: &str, stops: &str) -> String {
    let second = if stops.contains("stop b") { "stop b;" } else { "" };
    format!("request {{ {request}; }}\n{stops}\nday \"2027-06-08\" {{ stop a; {second} }}")
}

#[test]
fn dates_length_and_party() {
    let a = "stop a A Go";
    breaks(&day("days 3", a), "is for 3 days, but the plan has 1");
    breaks(&day("start \"2027-06-09\"", a), "the plan starts on 2027-06-08");
    breaks(&day("end \"2027-06-09\"", a), "the plan ends on 2027-06-08");
    breaks(&day("travellers 3", "person Ines; stop a A Go"), "the plan names 1");
    let night_flight =
        r#"stop a A Go; stop b B Go; route r a b fly dep="22:00" arr="06:00"; day "2027-06-08" { route r; }"#;
    for request in ["days=1", "days=2", "end=\"2027-06-09\""] {
        holds(&format!("request {request}; {night_flight}"));
    }
}

#[test]
fn a_place_is_known_by_its_other_names() {
    for (wanted, stop) in [
        ("Vatican Museums", r#""Musei Vaticani" See"#),
        ("Louvre Museum", r#""Visit the Louvre" See"#),
        ("Colosseum", "Colosseo See"),
        ("Belem Tower", r#""Torre de Belém" See"#),
        ("Florence", r#"Uffizi See addr="Piazzale degli Uffizi 6, 50122 Firenze""#),
        ("Porto, Portugal", "Ribeira See lat=41.14 lng=-8.61"),
        ("Time Out Market", r#"Lunch Eat venue="Time Out Market""#),
    ] {
        holds(&day(&format!("must \"{wanted}\""), &format!("stop a {stop}")));
    }
    breaks(&day("must \"Belém Tower\"", r#"stop a "Pastéis de Belém" Eat"#), "no day does");
    breaks(&day("must Oceanário", "stop a Oceanário See status=cancelled"), "no day does");
    let translated = day("must \"St Peter's Basilica\"", r#"stop a "Basilica di San Pietro" See"#);
    holds(&translated);
    assert!(gaps(&translated).contains("Basilica\" of the request"));
    assert!(gaps(&day("must \"Zoo, Castle\"", "stop a Zoo See")).contains("\"Zoo, Castle\" of the request"));
    let in_its_goal = day("must Alfama", r#"stop a "Fado house" "Hear fado in Alfama""#);
    holds(&in_its_goal);
    assert!(gaps(&in_its_goal).contains("\"Alfama\" of the request"));
}

#[test]
fn a_must_see_may_be_an_option_only_if_no_choice_skips_it() {
    let choice = |pick: u8, other: &str| {
        format!(
            r#"request {{ must Sintra; }}; stop a "Sintra Palace" See; stop b {other} See; day "2027-06-08" {{ flex pick={pick} {{ stop a; stop b; }}; }}"#
        )
    };
    breaks(&choice(1, "Cascais"), "is only an option");
    holds(&choice(2, "Cascais"));
    holds(&choice(1, "\"Sintra Market\""));
}

#[test]
fn a_street_or_a_hotel_is_not_the_town_that_it_is_named_after() {
    breaks(&day("avoid Sintra", r#"stop a Palace See addr="Largo 1, 2710 Sintra""#), "avoids \"Sintra\"");
    holds(&day("avoid Sintra", r#"stop a Cafe Eat addr="Rua de Sintra 4, Lisboa""#));
    holds(&day("avoid Rome", r#"stop a "Hotel Roma" Sleep lat=38.75 lng=-9.14"#));
    holds(&day("avoid Rome", r#"stop a "Hotel Roma" Sleep addr="Avenida de Roma 33, Lisboa""#));
}

#[test]
fn an_end_is_wrong_only_where_the_plan_says_that_it_is_elsewhere() {
    let flight = |request: &str, from: &str| {
        format!(
            r#"request {request}; stop a Airport Fly code={from}; stop b Arrivals Land code=LIS; route r a b fly; day "2027-06-08" {{ route r; }}"#
        )
    };
    holds(&flight("from=Porto to=Lisbon", "OPO"));
    holds(&flight("from=\"New York\"", "EWR"));
    breaks(&flight("from=Porto", "FAO"), "starts in \"Porto\"");
    breaks(&flight("to=Porto", "OPO"), "the plan ends at \"Arrivals\"");
    let from_home = day("from Leeds", "stop a Home Pack");
    holds(&from_home);
    assert!(gaps(&from_home).contains("\"Leeds\" of the request"));
}

#[test]
fn modes_and_needs() {
    breaks(
        r#"request { without fly drive; }; stop a A Go; stop b B Go; route r a b drive; day "2027-06-08" { route r; }"#,
        "rules out `drive`",
    );
    breaks(
        &day("needs vegan", "stop a Grill Eat cat=food { lacks vegetarian; }"),
        "needs `vegan`, but \"Grill\" lacks that",
    );
    let unknown =
        day("needs vegetarian", "stop a Greens Eat cat=food { offers vegan; }; stop b Tasca Eat cat=food");
    holds(&unknown);
    assert!(gaps(&unknown).contains("`vegetarian` at 1 stop"));
    breaks(&day("needs jetpack", "stop a A Go"), "invalid-value");
    assert!(
        crate::invariants::fix(&in_lisbon(&day("without Car", "stop a A Go")), &Default::default())
            .text
            .contains("without drive")
    );
}

#[test]
fn the_limits_of_a_day_spare_what_is_fixed() {
    let hours = "daily earliest=\"09:00\" latest=\"21:00\"";
    breaks(&day(hours, "stop a Market Go arr=\"08:00\""), "Market starts at 08:00");
    breaks(&day(hours, "stop a Fado Go arr=\"20:00\" min=2"), "Fado lasts until 22:00");
    holds(&day(hours, "stop a Fado Go arr=\"20:00\" min=2 status=confirmed"));
    holds(&day("daily latest=\"01:00\"", "stop a Fado Go arr=\"22:00\" min=2"));
    holds(&format!(
        r#"request {{ {hours}; }}; stop a Inn Go; stop b LIS Go cat=transport; stop c OPO Go cat=transport
        route taxi a b drive dep="05:00" min=0.5; route r b c fly dep="07:30"; day "2027-06-08" {{ route taxi; route r; }}"#
    ));
    breaks(
        &day("daily stops=1", "stop a A Go cat=attraction; stop b B Go cat=nature"),
        "allows 1 sight a day",
    );
    holds(&day("daily stops=1", "stop a A Go cat=attraction; stop b B Go cat=food"));
    let drive = |length: &str| {
        format!(
            r#"request {{ daily drive=3; }}; stop a A Go; stop b B Go; route r a b drive {length}; day "2027-06-08" {{ route r; }}"#
        )
    };
    breaks(&drive("min=3.5"), "has 3 h 30");
    assert!(gaps(&drive("")).contains("the driving of 1 day"));
}

#[test]
fn a_request_of_its_own_wins_field_by_field() {
    let own = in_lisbon(&day("days 5; must Zoo", "stop a A Go"));
    for text in ["request days=1", r#"{"request": {"days": 1}}"#] {
        let mut checker = Checker::default();
        checker.options.request = Some(oitin_engine::parse_request(text).unwrap());
        let checked = checker.check("", &own);
        let found: Vec<_> = checked.diagnostics().filter(|it| it.rule.name() == "request-mismatch").collect();
        assert!(found.len() == 1 && found[0].message.contains("Zoo"), "{found:?}");
    }
    assert!(oitin_engine::parse_request("request dayz=1").is_err());
}

#[test]
fn a_rate_that_cannot_be_meant_is_an_error() {
    let with = |rates: &str| format!("{rates}\nstop a A Go; day \"2027-06-08\" {{ stop a; }}");
    gives(&with("rate GBP 0"), &["error[invalid-value] is zero"]);
    gives(&with("rate GBP -1.2"), &["error[invalid-value] out of range"]);
    gives(&with("rate EUR 1"), &["error[invalid-value] own currency"]);
    gives(&with("request { rate GBP 1.2; }; rate GBP 1.1"), &["error[duplicate-field] two rates"]);
    gives(&with("rate GBP 1.170"), &[]);
}

#[test]
fn the_total_is_rounded_once_and_chooses_after_converting() {
    let total = |inside: &str| Timeline::new(&trip(&in_lisbon(inside))).total().map(|it| it.to_string());
    let yen = day("rate JPY 0.00625", "stop a A Go cost=1 cur=JPY; stop b B Go cost=1 cur=JPY");
    assert_eq!(total(&yen).unwrap(), "€0.01");
    let choice =
        r#"stop a A Go cost=50; stop b B Go cost=50 cur=GBP; day "2027-06-08" { flex { stop a; stop b; }; }"#;
    assert_eq!(total(&format!("rate GBP 1.2; {choice}")).unwrap(), "€50.00 to €60.00");
    assert_eq!(total(choice), None);
}

#[test]
fn a_limit_in_any_currency_counts_every_other_or_says_why_not() {
    let stops = "stop a A Go cost=60; stop b B Go cost=50 cur=GBP";
    breaks(
        &day("budget 99 cur=GBP; rate GBP 1.2", stops),
        "at least £100.00, over the request's budget of £99.00",
    );
    holds(&day("budget 120; rate GBP 1.2", stops));
    breaks(
        &day("budget 120", stops),
        "missing-rate: the request's budget of €120.00 cannot be checked without a rate for GBP",
    );
    let stay = |limit: u16| {
        format!(
            r#"request {{ night {limit}; }}; stop a Inn Sleep cat=accommodation cost=300 per=trip
            day "2027-06-08" {{ stop a; }}; day "2027-06-09" {{ stop a; }}; day "2027-06-10" {{ txt Home; }}"#
        )
    };
    holds(&stay(150));
    breaks(&stay(149), "costs €150.00");
}

#[test]
fn a_copy_has_the_same_total_without_the_request() {
    let whole = trip(&in_lisbon(&day(
        "travellers 3; needs halal; budget 777; rate GBP 1.2",
        "stop a A Go cost=10 cur=GBP per=person",
    )));
    let mut options = ConvertOptions::default();
    assert!(
        oitin_engine::convert(&whole, Target::Markdown, &options)
            .unwrap()
            .text
            .contains("€36.00 planned, €0.00 spent and €741.00 left")
    );
    for target in [Target::Kdl, Target::Dense, Target::Json] {
        assert_eq!(trip(&oitin_engine::convert(&whole, target, &options).unwrap().text), whole);
    }
    options.audience = Audience::Admin;
    let copy = oitin_engine::convert(&whole, Target::Markdown, &options).unwrap().text;
    assert!(
        copy.contains("Total: €36.00, at 1 GBP = 1.2 EUR")
            && !copy.contains("halal")
            && !copy.contains("777"),
        "{copy}"
    );
}

#[test]
fn the_map_says_what_a_place_offers_and_lacks() {
    use oitin::locate::{ObjectId, Place};

    let plan = in_lisbon(r#"stop a "Cafe Alvorada" Eat { offers halal; }; day "2027-06-08" { stop a; }"#);
    let tags =
        "name=Cafe Alvorada;amenity=cafe;wheelchair=no;diet:vegan=only;diet:kosher=limited;diet:halal=no";
    let tags =
        tags.split(';').filter_map(|tag| tag.split_once('=')).map(|(key, value)| (key.into(), value.into()));
    let mut engine = oitin::Engine::open("trip", &plan, Default::default());
    engine.sources.map = true;
    let change = oitin::Change::Locate(Default::default());
    assert!(engine.apply(&change).is_err());
    engine.supply(oitin::Answer::Places(Vec::from_iter(Place::new(
        ObjectId::Node(1),
        tags,
        &[(38.71, -9.13)],
    ))));
    let stop = &trip(engine.apply(&change).unwrap().checked.text()).stops[0];
    assert_eq!(
        (stop.offers.join(" "), stop.lacks.join(" ")),
        ("halal vegan".to_owned(), "wheelchair".to_owned())
    );
}

#[test]
fn a_request_names_a_town_a_region_or_a_country() {
    let in_porto = r#"stop a Bolsa See addr="Rua Ferreira Borges 101, Porto""#;
    let in_siena = r#"stop a Campo See lat=43.318 lng=11.331 tz="Europe/Rome""#;
    for (place, stop) in
        [("Portugal", in_porto), ("Oporto", in_porto), ("Italia", in_siena), ("Tuscany", in_siena)]
    {
        holds(&day(&format!("must {place}; from {place}; to {place}"), stop));
        assert!(!gaps(&day(&format!("must {place}"), stop)).contains("of the request"), "{place}");
    }
    breaks(&day("avoid Portugal", in_porto), "avoids \"Portugal\"");
    breaks(&day("avoid Italy", in_siena), "avoids \"Italy\"");
    breaks(&day("must Spain", in_porto), "no day does");
    breaks(&day("must Sicily", in_siena), "no day does");
    breaks(&day("must Florence", in_siena), "no day does");
    breaks(&day("to Braga", in_porto), "the plan ends at");
    assert!(gaps(&day("avoid Portugal", "stop a Castle See")).contains("\"Portugal\" of the request"));
    assert!(!gaps(&day("avoid Spain", "stop a Castle See")).contains("of the request"));
}

#[test]
fn what_is_named_for_a_place_is_no_visit_to_it() {
    for stop in [
        r#""Hotel du Louvre" Sleep cat=accommodation"#,
        r#""Café du Louvre" Eat"#,
        r#"Orsay See addr="Opposite the Louvre""#,
    ] {
        breaks(&day("must Louvre", &format!("stop a {stop}")), "no day does");
        holds(&day("avoid Louvre", &format!("stop a {stop}")));
    }
    assert!(
        gaps(&day("must Ritz", r#"stop a "Hotel Ritz" Sleep cat=accommodation"#))
            .contains("\"Ritz\" of the request")
    );
    holds(&day("must \"Sacre Coeur\"", "stop a \"Sacré-Cœur\" See"));
}

#[test]
fn a_tag_is_wanted_of_every_stop_of_its_kind_of_some_or_of_none() {
    let stops = r#"stop a Inn Sleep cat=accommodation addr=Porto { offers "accommodation:shared-room"; lacks "accommodation:pets"; }
        stop b Tasca Eat cat=food { offers "food:portuguese"; }"#;
    breaks(&day("needs \"accommodation:pets\"", stops), "\"Inn\" lacks that");
    breaks(&day("avoid \"accommodation:shared-room\"", stops), "\"Inn\" offers that");
    breaks(&day("must \"food:thai\"", stops), "wants 1 stop with `food:thai`");
    breaks(&day("must \"2 food:portuguese\"", stops), "the plan has 1");
    breaks(&day("must \"2 towns\"", stops), "wants 2 towns, but the plan has 1");
    holds(&day("must \"food:portuguese\" \"1 town\"", stops));
    assert!(gaps(&day("must \"food:thai\"", "stop a Tasca Eat cat=food")).contains("`food:thai` at 1 stop"));
}

#[test]
fn a_pass_is_not_had_by_leaving_things_out() {
    breaks(
        r#"request { days 3; }; stop a A Go; day "2027-06-08" { stop a; }; day "2027-06-10" { stop a; }"#,
        "no day 2027-06-09",
    );
    assert!(
        gaps(&day("budget 100", "stop a Ritz Sleep cat=accommodation"))
            .contains("the budget, as nothing has a price")
    );
    assert!(
        gaps(&day("budget 100", "stop a Zoo See cost=5; stop b Ritz Sleep cat=accommodation"))
            .contains("the price of 1 night")
    );

    let allowing = format!("// oitin: allow policy\n{}", in_lisbon(&day("must Zoo", "stop a A Go")));
    let mut checker = Checker::default();
    assert!(
        checker.check("", &allowing).not_checked().contains(&"1 error that `allow` turns off".to_owned())
    );
    checker.options.request = Some(oitin_engine::parse_request("request { must Zoo; }").unwrap());
    assert!(checker.check("", &allowing).diagnostics().any(|it| it.rule.name() == "request-mismatch"));
}

#[test]
fn a_taxi_stays_one_when_its_mode_is_respelt() {
    for route in [
        "route r a b taxi",
        "route r a b Uber note=\"Ask for the side door.\"",
        "route r { from a; to b; mode cab; }",
    ] {
        let plan = in_lisbon(&format!(
            "request {{ without drive; }}; stop a A Go; stop b B Go; {route}\nday \"2027-06-08\" {{ route r; }}"
        ));
        let fixed = crate::invariants::fix(&plan, &Default::default()).text;
        assert!(fixed.contains("By taxi.") && !crate::rules(&fixed).contains(&"request-mismatch"), "{fixed}");
        assert_eq!(trip(&fixed), trip(&plan));
    }
}

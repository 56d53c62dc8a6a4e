//! What models really write, and what it is read as and repaired to.

use oitin_engine::{Options, Target};

use crate::invariants::{self, convert};
use crate::{TRIP, edited, findings, rules, trip};

/// Each slip is one finding of `rule` on its own line, and its fix restores the text byte for byte.
fn restores(clean: &str, rule: &str, cases: &[(&str, &str)]) {
    for (old, new) in cases {
        let text = edited(clean, old, new);
        let found = findings(&text);
        assert_eq!(rules(&text), [rule], "{new}: {found:?}");
        assert_eq!(crate::invariants::fix(&text, &Options::default()).text, clean, "{new}");
        invariants::fixing(&text);
    }
}

#[test]
fn punctuation_and_quotes_in_kdl() {
    let name = r#"name "Het Gravensteen""#;
    restores(
        TRIP,
        "syntax",
        &[
            (name, r#"name: "Het Gravensteen""#),
            (name, r#"name = "Het Gravensteen""#),
            (name, r#"name="Het Gravensteen""#),
            (name, r#"name "Het Gravensteen","#),
            (name, "name “Het Gravensteen”"),
            (name, "name \"Het Gravensteen”"),
            (name, "name 'Het Gravensteen'"),
            (name, "name Het Gravensteen"),
            (name, r#"name r"Het Gravensteen""#),
            (name, r#"name """Het Gravensteen""""#),
            (name, r#"name "Het Gravensteen"#),
            (name, "name\n      \"Het Gravensteen\""),
            (name, r#"name Het Gravensteen""#),
            (name, r#"- name "Het Gravensteen""#),
            (name, "\u{200b}name \"Het Gravensteen\""),
            (name, "name \"Het Gravensteen\"\u{200b}\u{2060}"),
            ("itinerary", "\u{200b}itinerary"),
            ("min=1.5 max=2", "min 1.5 max=2"),
            ("min=1.5 max=2", "min=1.5 max 2"),
            ("date=\"2027-04-17\"", "date \"2027-04-17\""),
            ("pick=1", "pick 1"),
            ("type=\"stop\" ref=\"lunch\"", "type=\"stop\" ref \"lunch\""),
            ("Musée", r"Mus\u00e9e"),
            ("min=1.5 max=2", "min=1.5, max=2"),
            ("min=1.5 max=2", "min=1.5,max=2"),
            ("min=1.5 max=2", "min: 1.5 max=2"),
            ("min=1.5 max=2", "min=1.5\n      max=2"),
            ("min=1.5", "min=1.5h"),
            ("min=1.5", "min=90 min"),
            ("min=0.25", "min=.25"),
            ("51.0573 3.7208", "51.0573, 3.7208"),
            ("51.0573 3.7208", "[51.0573, 3.7208]"),
            ("dist 1.2", "dist 1200 m"),
            ("\"13:00\"", "13:00"),
            ("\"13:00\"", "1:00 PM"),
            ("\"2027-04-17\"", "2027-04-17"),
            ("\"2027-04-17\"", "17 April 2027"),
            ("\"Europe/Brussels\"", "Europe/Brussels"),
            (
                "\"https://example.org/tickets?site=castle&lang=en\"",
                "https://example.org/tickets?site=castle&lang=en",
            ),
            (
                "\"https://example.org/tickets?site=castle&lang=en\"",
                "<https://example.org/tickets?site=castle&lang=en>",
            ),
            (
                "\"The garden rooms are the quiet ones; there is no lift.\"",
                "The garden rooms are the quiet ones; there is no lift.",
            ),
            ("type=\"stop\" ref=\"lunch\"", "type=\"stop\"ref=\"lunch\""),
        ],
    );
}

#[test]
fn braces_in_kdl() {
    restores(
        TRIP,
        "syntax",
        &[
            ("stop \"lunch\" {", "stop \"lunch\"\n  {"),
            ("stop \"lunch\" {", "stop \"lunch\""),
            ("stop \"lunch\" {", "stop \"lunch\": {"),
            ("pick=1 {", "pick=1: {"),
            ("14:00.\"\n  }\n", "14:00.\"\n"),
            ("14:00.\"\n  }\n", "14:00.\"\n  }\n  }\n"),
            ("indoors\"\n    }\n", "indoors\"\n"),
            ("light walk\"\n    }\n", "light walk\"\n"),
            ("belfry\"\n    }\n  }\n", "belfry\"\n    }\n"),
        ],
    );
}

#[test]
fn names_synonyms_and_spellings() {
    restores(
        TRIP,
        "unknown-field",
        &[
            ("addr ", "address "),
            ("name \"Het", "Name \"Het"),
            ("amt=13", "amount=13"),
            ("dur min=1.5 max=2", "dur { min 1.5; max 2; }"),
            ("option type", "item type"),
            ("addr ", "ad\u{ad}dr "),
            ("type=\"stop\" ref=\"lunch\"", "stop=\"lunch\""),
            ("type=\"stop\" ref=\"lunch\"", "stop \"lunch\""),
            ("type=\"stop\" ref=\"lunch\"", "{ type \"stop\"; ref \"lunch\" }"),
        ],
    );
    restores(
        TRIP,
        "invalid-value",
        &[("\"drive\"", "\"taxi\""), ("\"food\"", "\"Restaurant\""), ("\"EUR\"", "\"€\"")],
    );
    restores(
        TRIP,
        "nonstandard-spelling",
        &[
            ("\"food\"", "\"Food\""),
            ("\"EUR\"", "\"eur\""),
            ("Europe/Brussels", "europe/brussels"),
            ("\"09:30\"", "\"9:30 am\""),
            ("2027-04-17", "Saturday, April 17th, 2027"),
            ("2027-04-17", "17/04/2027"),
            ("07:00:00Z", "07:00Z"),
            ("amt=25", "amt=\"25\""),
            ("cost amt=25", "cost 25"),
            ("min=1.5 max=2", "\"PT1H30M PT2H\""),
            ("min=1.5 max=2", "\"90-120 min\""),
            ("51.0573 3.7208", "\"51.0573° N, 3.7208° E\""),
        ],
    );
}

#[test]
fn the_dense_style_has_the_same_slips() {
    let dense = convert(&trip(TRIP), Target::Dense);
    restores(
        &dense,
        "syntax",
        &[
            ("cat=food", "cat: food"),
            (" cat=food", "\n  cat=food"),
            ("arr=\"13:00\"", "arr=1pm"),
            ("\"city break, art\"", "[\"city break\", \"art\"]"),
            ("\"Groot Vleeshuis\"", "“Groot Vleeshuis”"),
            ("indoors\"\n}\n", "indoors\"\n"),
        ],
    );
    restores(
        &dense,
        "nonstandard-spelling",
        &[("min=1.5 max=2", "dur=\"1.5-2h\""), ("cat=food", "cat=Food")],
    );
}

#[test]
fn slips_in_json() {
    let json = convert(&trip(TRIP), Target::Json);
    let cat = r#""cat": "food","#;
    restores(
        &json,
        "syntax",
        &[
            (cat, r#""cat": "food", // lunch"#),
            (cat, r#"cat: "food","#),
            (cat, r#""cat": 'food',"#),
            (cat, r#""cat": food,"#),
            (cat, "\"cat\":\u{200b} \"food\","),
            ("{", "\u{200b}{"),
            (cat, r#""cat": "food""#),
            ("\"amt\": 25\n", "\"amt\": 25,\n"),
            ("\"amt\": 25\n      },", "\"amt\": 25,"),
            ("\"max\": 1.25", "\"max\": 75m"),
            ("14:00.\"\n    }\n  ],", "14:00.\"\n    },"),
        ],
    );
    restores(
        &json,
        "unknown-field",
        &[("\"stops\"", "\"Stops\""), ("\"created_at\"", "\"createdAt\""), ("\"opts\"", "\"options\"")],
    );
}

#[test]
fn a_json_item_keyed_by_its_kind_is_rewritten() {
    let day = |items: &str| {
        format!(
            r#"{{"name": "Ghent", "stops": [{{"id": "inn", "name": "Inn", "goal": "Sleep"}}],
            "days": [{{"date": "2027-04-16", "items": [{items}]}}]}}"#
        )
    };
    assert_eq!(
        crate::invariants::fix(&day(r#"{"stop": "inn"}, {"note": "Pack"}"#), &Options::default()).text,
        day(r#"{"type": "stop", "ref": "inn"}, {"type": "note", "txt": "Pack"}"#)
    );
}

#[test]
fn chat_around_the_document_is_removed() {
    for clean in [TRIP.to_owned(), convert(&trip(TRIP), Target::Json)] {
        for (before, after) in [
            ("```\n", "```\n"),
            ("Here's the plan:\n\n```kdl\n", "```\n\nEnjoy!\n"),
            ("# Ghent\n\nAs you asked:\n", ""),
            ("", "\nLet me know what to change.\n"),
        ] {
            restores(&clean, "wrapped-document", &[(&clean, &format!("{before}{clean}{after}"))]);
        }
    }
}

#[test]
fn a_second_itinerary_in_the_chat_is_not_thrown_away() {
    let text = format!("```kdl\n{TRIP}```\nOr, if it rains:\n```kdl\n{TRIP}```\n");
    assert_eq!(rules(&text), ["wrapped-document"]);
    assert_eq!(crate::invariants::fix(&text, &Options::default()).text, text);
}

#[test]
fn text_with_a_slip_in_it_is_kept_whole() {
    for (written, meant) in [
        (r#""Ask for "the long tour", in English.""#, r#"Ask for "the long tour", in English."#),
        (r#""The 12" waffle is for two.""#, r#"The 12" waffle is for two."#),
        ("\"Buy online.\n      Go early.\"", "Buy online.\nGo early."),
        ("'St Bavo's is next door'", "St Bavo's is next door"),
        (r#""Smile \ud83d\ude00 and\/or wave""#, "Smile 😀 and/or wave"),
    ] {
        let text = edited(TRIP, "\"Take the audio guide at the gate.\"", written);
        assert_eq!(rules(&text), ["syntax"], "{written}");
        assert_eq!(trip(&text).stops[1].note.as_deref(), Some(meant));
        invariants::fixing(&text);
    }
}

#[test]
fn a_currency_beside_an_amount_is_kept() {
    for written in [r#"cost 25 "USD""#, r#"cost "USD 25""#, r#"cost amt="25 USD""#, "cost amt=25 USD"] {
        let fixed = crate::invariants::fix(&edited(TRIP, "cost amt=25", written), &Options::default());
        assert_eq!(fixed.text, edited(TRIP, "cost amt=25", r#"cost amt=25 cur="USD""#));
    }
}

#[test]
fn comments_become_kdl_comments_and_stay() {
    let text = edited(TRIP, "cost amt=13", "cost amt=13 # adults\n    ## book ahead");
    assert_eq!(
        crate::invariants::fix(&text, &Options::default()).text,
        edited(TRIP, "cost amt=13", "cost amt=13 // adults\n    // book ahead")
    );
}

#[test]
fn an_html_comment_takes_nothing_with_it() {
    for (written, meant) in [
        ("<!-- adults --> cost amt=13", "/* adults */ cost amt=13"),
        ("cost amt=13 <!-- adults,\n    in 2026 -->", "cost amt=13 /* adults,\n    in 2026 */"),
    ] {
        let text = edited(TRIP, "cost amt=13", written);
        assert_eq!(rules(&text), ["syntax"], "{written}");
        assert_eq!(trip(&text), trip(TRIP));
        assert_eq!(
            crate::invariants::fix(&text, &Options::default()).text,
            edited(TRIP, "cost amt=13", meant)
        );
    }
}

#[test]
fn what_has_two_readings_is_named_and_left() {
    for (old, new, says) in [
        ("2027-04-17", "04/05/2027", "ambiguous"),
        ("amt=25", "amt=\"1,200\"", "ambiguous"),
        ("\"2027-04-17\"", "04/05/2027", "ambiguous"),
        ("amt=25", "amt=1,200", "ambiguous"),
        ("amt=25", "\"50.000 VND\"", "write 50000 or 50"),
        ("amt=25", "50.000 VND", "write 50000 or 50"),
        ("amt=25", "amt=\"€1.200\"", "write 1200 or 1.2"),
        ("amt=25", "amt=1.200", "write 1200 or 1.2"),
        ("dist 0.8", "dist \"1.500 m\"", "ambiguous"),
        ("min=1.5 max=2", "\"1h-30\"", "no one clear reading"),
        ("14:00.\"", "14:00.\"visibility \"private\"", "do not pair up"),
        ("\"Order the waterzooi before 14:00.\"", "“At nine.”visibility “private”", "a line of its own"),
        ("cat \"food\"", "who \"Ana\" visibility \"private\"", "could be the next field"),
        ("cat \"food\"", "#visibility \"private\"", "if the field is meant"),
        ("\"Poel 25, Gent\"", "Calle 10 # 5-51", "could be part of the text"),
        ("amt=25", "amt=null", "is blank"),
        ("amt=25", "amt=25 per person", "no one clear reading"),
        ("ref=\"lunch\"", "ref=\"lunch\" (optional)", "no meaning here"),
        ("ref=\"lunch\"", "ref=\"lunch\" time=\"13:00\"", "did you mean `arr`"),
        ("ref=\"lunch\"", "ref=\"lunch\" cost=12", "where that is defined"),
        ("\"drive\"", "by hot air balloon", "not an allowed value"),
        (
            "\"https://example.org/tickets?site=castle&lang=en\"",
            "[Tickets](https://example.org)",
            "absolute URL",
        ),
        ("flex pick", "flx pick", "did you mean `flex`"),
        ("flex pick", "flexible pick", "did you mean `flex`"),
        ("item type=\"stop\" ref=\"lunch\"", "stpo lunch", "did you mean `stop`"),
        ("Gravensteen\"", "Gravensteen\" (the castle)", "no meaning here"),
        ("amt=25", "amt=10-15", "not an amount"),
        ("day date=\"2027-04-17", "day 2 date=\"2027-04-17", "no number or title"),
        ("cost amt=25", "amt 25", "belongs in `cost`"),
        ("coord 51.0573 3.7208", "lat 51.0573", "belongs in `coord`"),
        ("to \"lunch\"", "to \"lunch\u{200b}\"", r"lunch\u{200b}"),
        ("amt=25", "amt=$25", "several currencies"),
        ("Europe/Brussels", "CET", "abbreviation"),
        ("Europe/Brussels", "Europe/Brussel", "did you mean \"Europe/Brussels\""),
        ("2027-04-17", "Monday, 17 April 2027", "wrong weekday"),
        ("addr ", "adr ", "did you mean `addr`"),
        ("to \"lunch\"", "to \"lnuch\"", "did you mean \"lunch\""),
        ("\"https://example.org/tickets?site=castle&lang=en\"", "\"example.org\"", "no scheme"),
    ] {
        let text = edited(TRIP, old, new);
        let [finding] = &findings(&text)[..] else { panic!("{new}: {:?}", findings(&text)) };
        assert!(
            format!("{} {}", finding.message, finding.help.as_ref().unwrap()).contains(says),
            "{finding:?}"
        );
        assert_eq!(crate::invariants::fix(&text, &Options::default()).text, text);
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_reported_as_truncated_and_nothing_else() {
    for whole in [TRIP.to_owned(), convert(&trip(TRIP), Target::Dense), convert(&trip(TRIP), Target::Json)] {
        for cut in (whole.find('{').unwrap() + 1..whole.len() - 2).filter(|cut| whole.is_char_boundary(*cut))
        {
            let text = &whole[..cut];
            let [finding] = &findings(text)[..] else { panic!("{text}\n{:#?}", findings(text)) };
            assert!(finding.message.contains("truncated"), "{text}\n{finding:?}");
            assert!(finding.fix.is_none(), "{text}\n{finding:?}");
        }
    }
}

#[test]
fn renaming_an_id_renames_its_references_unless_two_would_collide() {
    let snake = TRIP.replace("\"inn-castle\"", "\"innCastle\"").replace("\"lunch\"", "\"Lunch\"");
    assert_eq!(crate::invariants::fix(&snake, &Options::default()).text, TRIP);
    let colliding = TRIP.replace("\"castle-lunch\"", "\"inn_castle\"");
    assert_eq!(rules(&colliding), ["id-not-kebab"]);
    assert_eq!(crate::invariants::fix(&colliding, &Options::default()).text, colliding);
}

#[test]
fn a_raw_string_in_triple_quotes_needs_lines_of_its_own() {
    let with_url = |url: &str| edited(TRIP, "\"https://example.org/tickets?site=castle&lang=en\"", url);
    assert_eq!(rules(&with_url("#\"\"\"https://example.org\"\"\"#")), ["syntax"]);
    assert!(rules(&with_url("#\"\"\"\nhttps://example.org\n\"\"\"#")).is_empty());
}

#[test]
fn a_fix_keeps_the_comments_inside_what_it_rewrites() {
    for (written, fixed) in [
        ("cost 25 /* each */ \"USD\"", "cost amt=25 cur=\"USD\" /* each */"),
        ("cost 25 \\ // each\n \"USD\"", "cost amt=25 cur=\"USD\" \\ // each\n"),
        ("cost 25 /-30 \"USD\"", "cost amt=25 cur=\"USD\" \\ // /-30 \"USD\"\n"),
    ] {
        let text = edited(TRIP, "cost amt=25", written);
        assert_eq!(
            crate::invariants::fix(&text, &Options::default()).text,
            edited(TRIP, "cost amt=25", fixed)
        );
        invariants::fixing(&text);
    }
}

#[test]
fn what_is_commented_out_around_the_itinerary_is_not_chat() {
    let above = "/- kdl-version 2\n/-stop spare {\n  name \"Spare\"\n}\n/* Keep\nthis */\n";
    let commented = format!("{above}{TRIP}/-day date=\"2027-04-18\"\n");
    assert_eq!(rules(&commented), [""; 0]);
    for chatty in [format!("Here it is:\n{commented}"), format!("```kdl\n{commented}```\nEnjoy!")] {
        assert_eq!(crate::invariants::fix(&chatty, &Options::default()).text, commented);
    }
    let stop_in_the_chat = format!("```kdl\n{TRIP}```\nstop spare \"Spare\" \"Keep\"\n");
    assert_eq!(crate::invariants::fix(&stop_in_the_chat, &Options::default()).text, stop_in_the_chat);
}

#[test]
fn a_comment_beside_the_last_brace_does_not_make_it_chat() {
    assert_eq!(rules(&edited(TRIP, "  }\n}\n", "  }\n/* end */ } // of the trip\n")), [""; 0]);
}

#[test]
fn an_extra_brace_goes_only_if_it_is_certain_which_one() {
    restores(
        TRIP,
        "syntax",
        &[("    note \"Order", "}\n    note \"Order"), ("    note \"Order", "  }\n    note \"Order")],
    );
    let dense = convert(&trip(TRIP), Target::Dense);
    let text = edited(&dense, "boat\"\n", "boat\"\n}\n");
    assert_eq!(rules(&text), ["syntax"]);
    assert_eq!(crate::invariants::fix(&text, &Options::default()).text, text);
}

#[test]
fn a_suggestion_has_the_edit_that_fix_never_applies() {
    for clean in [TRIP.to_owned(), convert(&trip(TRIP), Target::Json)] {
        for (old, new) in [
            ("addr", "adr"),
            ("Brussels", "Brussel"),
            ("food", "fod"),
            ("https://example", "example"),
            ("\"route\"", "\"ruote\""),
        ] {
            let text = edited(&clean, old, new);
            let [finding] = &findings(&text)[..] else { panic!("{new}") };
            assert_eq!(oitin_engine::Edit::apply(&text, &finding.suggestion.as_ref().unwrap().edits), clean);
            assert_eq!(crate::invariants::fix(&text, &Options::default()).text, text);
        }
    }
}

//! One mistake gives one finding at its place, and hides no other.

use oitin_engine::{Level, LineIndex, Options, Severity, Target};

use crate::invariants::convert;
use crate::{TRIP, edited, findings, rules, trip};

#[test]
fn one_mistake_gives_one_finding_at_its_value() {
    for (old, new, rule, at) in [
        ("goal \"Walk the", "gaol \"Walk the", "unknown-field", "gaol"),
        ("note \"Order", "ntoe \"Order", "unknown-field", "ntoe"),
        ("stop \"lunch\"", "stpo \"lunch\"", "unknown-field", "stpo"),
        ("item type=\"stop\" ref=\"lunch\"", "item type=\"stpo\" ref=\"lunch\"", "invalid-value", "\"stpo\""),
        (
            "item type=\"route\" ref=\"inn-castle\"",
            "item type=\"route\" ref=\"inn-castel\"",
            "unknown-ref",
            "\"inn-castel\"",
        ),
        ("dist 0.8", "dist 0.8 3", "unknown-field", "3"),
        ("dist 0.8", "dist (km)0.8", "unknown-field", "(km)"),
        ("dist 0.8", "dist #inf", "invalid-value", "#inf"),
        (
            "dist 0.8",
            "dist 0.123456789012345678901234567891",
            "invalid-value",
            "0.123456789012345678901234567891",
        ),
        ("dist 0.8", "dist", "missing-field", "dist"),
        ("    mode \"walk\"\n", "", "missing-field", "route \"inn-castle\""),
        ("stop \"lunch\" {", "stop \"lunch\" cat=drink {", "duplicate-field", "\"food\""),
        ("min=1.5 max=2", "min=9 max=2", "invalid-value", "9"),
        ("min=1.5 max=2", "min=90 max=120", "duration-in-minutes", "90"),
        ("pick=1", "pick=0", "invalid-value", "0"),
        ("\"09:30\"", "\"29:30\"", "invalid-value", "\"29:30\""),
        ("2027-04-16", "2027-04-31", "invalid-value", "\"2027-04-31\""),
        ("51.0573 3.7208", "151.0573 3.7208", "invalid-value", "151.0573"),
        ("Europe/Brussels", "Factory", "invalid-value", "\"Factory\""),
    ] {
        let text = edited(TRIP, old, new);
        let found: Vec<_> =
            findings(&text).iter().map(|it| (it.rule.name(), &text[it.span.range()])).collect();
        assert_eq!(found, [(rule, at)], "{new}");
    }
}

#[test]
fn a_broken_line_hides_nothing_around_it() {
    let text = edited(
        &edited(&edited(TRIP, "\"Het Gravensteen\"", "\"Het \\q \"Gravensteen"), "\"food\"", "\"blimp\""),
        "\"13:00\"",
        "\"10:00\"",
    );
    assert_eq!(rules(&text), ["syntax", "invalid-value", "not-enough-time"]);
}

#[test]
fn a_line_of_noise_is_one_finding() {
    let text = edited(TRIP, "dist 0.8", &format!("dist {}", "(a “b ".repeat(5000)));
    assert_eq!(rules(&text), ["syntax"]);
}

#[test]
fn json_findings_have_lines_and_character_columns() {
    let text = edited(
        &convert(&trip(TRIP), Target::Json),
        "\"Musée des Béguines\",",
        "\"Musée des Béguines\", \"cost\": 1,",
    );
    let [finding] = &findings(&text)[..] else { panic!() };
    let at = LineIndex::new(&text).position(finding.span.start());
    assert_eq!(
        text.lines().nth(at.line - 1).unwrap().chars().skip(at.column - 1).collect::<String>(),
        "\"cost\": 1,"
    );
}

#[test]
fn json_versions() {
    let json = convert(&trip(TRIP), Target::Json);
    let bare: String =
        json.lines().filter(|line| !line.contains("$schema") && !line.contains("\"version\"")).collect();
    assert_eq!(trip(&bare), trip(TRIP));
    assert!(
        oitin_engine::parse(&edited(&json, "\"0.2\"", "\"0.7\""), &Default::default())
            .unwrap_err()
            .to_string()
            .contains("0.7")
    );
}

#[test]
fn a_geocoded_alt_is_read_and_its_coordinates_are_named_as_dropped() {
    let text = edited(
        &convert(&trip(TRIP), Target::Json),
        "\"goal\": \"Stay indoors\"",
        r#""goal": "Stay indoors", "coords": {"lat": 1, "lng": 2}"#,
    );
    assert_eq!(rules(&text), [""; 0]);
    assert!(
        oitin_engine::parse(&text, &Default::default()).unwrap().notices[0]
            .contains("`coords` of an alt are dropped")
    );
}

#[test]
fn allow_comments_cover_the_node_that_they_precede_or_trail() {
    let bare = edited(
        &edited(TRIP, "    note \"Order the waterzooi before 14:00.\"\n", ""),
        "    note \"Cross at the Grasbrug.\"\n",
        "",
    );
    assert_eq!(rules(&bare), ["missing-note"; 2]);
    assert_eq!(
        rules(&edited(
            &bare,
            "  stop \"lunch\"",
            "  // oitin: allow missing-note -- known\n  stop \"lunch\""
        )),
        ["missing-note"]
    );
    assert_eq!(
        rules(&edited(&bare, "stop \"lunch\" {", "stop \"lunch\" { // oitin: allow quality")),
        ["missing-note"]
    );
    assert_eq!(rules(&format!("// oitin: allow missing-note\n{bare}")), [""; 0]);
    assert_eq!(rules(&format!("// oitin: allow missing-nose\n{TRIP}")), ["unused-allow"]);
    assert_eq!(
        rules(&format!("// oitin: allow invalid-value\n{}", edited(TRIP, "\"food\"", "\"blimp\""))),
        ["unused-allow", "invalid-value"]
    );
}

#[test]
fn levels_change_findings_but_cannot_hide_a_format_error() {
    let mut options = Options::default();
    options.levels.set("quality", Level::Deny).unwrap();
    let report =
        crate::invariants::validate(&edited(TRIP, "Cross at the Grasbrug.", "Lovely walk"), &options);
    assert_eq!(report.count(Severity::Error), 1);
    assert!(options.levels.set("format", Level::Allow).is_err());
    assert!(options.levels.set("syntax", Level::Warn).is_err());
}

#[test]
fn encodings_give_the_same_text_and_are_written_back_alike() {
    let windows = TRIP.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let utf16 =
        |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    for bytes in [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&windows, u16::to_le_bytes),
    ] {
        let decoded = oitin_engine::decode(bytes.clone()).unwrap();
        assert_eq!(trip(decoded.text()), trip(TRIP));
        assert_eq!(decoded.encode(decoded.text()), bytes);
    }
    let latin1: Vec<u8> = TRIP.chars().map(|c| c as u8).collect();
    assert!(oitin_engine::decode(latin1).unwrap_err().to_string().starts_with("line 30 is not UTF-8"));
}

#[test]
fn input_beyond_the_limits_is_refused_in_every_format() {
    let tower: String = (0..12)
        .map(|level| format!("k{level}: &a{} [{}x]\n", level + 1, format!("*a{level}, ").repeat(9)))
        .collect();
    for text in [
        " ".repeat(oitin_engine::MAX_INPUT_BYTES + 1),
        "a {".repeat(33),
        format!("{{\"stops\":{}", "[".repeat(100_000)),
        format!("trip: {}{}", "[".repeat(40), "]".repeat(40)),
        format!("trip: {}", "[".repeat(100_000)),
        format!("trip: &a0 x\n{tower}"),
        format!("BEGIN:VCALENDAR\n{}", "BEGIN:X\n".repeat(40)),
    ] {
        assert_eq!(rules(&text), ["input-limit"], "{}", &text[..20]);
    }
    assert!(oitin_engine::format(&format!("{}{}", "a {".repeat(32), "}".repeat(32))).is_ok());
}

#[test]
fn the_prompts_example_is_clean() {
    for notation in [oitin_engine::Notation::Kdl, oitin_engine::Notation::Dense] {
        let prompt = oitin_engine::prompt(notation, false);
        let example = &prompt[prompt.find("itinerary \"").unwrap()..prompt.find("\nFields").unwrap()];
        assert_eq!(crate::invariants::validate(example, &Options::default()).diagnostics, []);
        #[cfg(feature = "tokens")]
        assert!(
            oitin_engine::tokens::Tokenizer::new(Default::default()).unwrap().count(&prompt).unwrap() < 1000
        );
    }
}

#[cfg(feature = "miette")]
#[test]
fn an_error_is_a_miette_diagnostic_with_its_places() {
    use miette::Diagnostic;

    let text = edited(&edited(TRIP, "\"food\"", "\"blimp\""), "dist 0.8", "dist -1");
    let error = oitin_engine::parse(&text, &Default::default()).unwrap_err();
    assert_eq!(error.code().unwrap().to_string(), "invalid-value");
    assert_eq!(error.labels().unwrap().next().unwrap().offset(), text.find("\"blimp").unwrap());
    assert_eq!(error.related().unwrap().count(), 1);
}

#[test]
fn a_rule_wins_over_its_group_in_any_order_and_strictness_decides_the_verdict() {
    let text = edited(TRIP, "Cross at the Grasbrug.", "Lovely walk");
    let mut checker = oitin_engine::Checker::default();
    checker.options.levels.set_all([("vague-note", Level::Warn), ("quality", Level::Allow)]).unwrap();
    assert!(checker.check("trip", &text).passes());
    checker.strict = true;
    let checked = checker.check("trip", &text);
    assert!(!checked.passes());
    assert!(
        oitin_engine::feedback(&[checked])
            .starts_with("oitin: correct all of these in one edit.\ntrip:53:10: warning")
    );
}

#[test]
fn an_empty_text_passes_in_no_format() {
    for format in oitin_engine::Format::ALL {
        let mut options = Options::default();
        options.read.from = Some(*format);
        assert!(crate::invariants::validate(" \n", &options).count(Severity::Error) > 0, "{format:?}");
    }
}

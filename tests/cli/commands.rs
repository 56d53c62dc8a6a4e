//! What each command prints, where, and with which exit status.

use serde_json::{Value, json};

use crate::{Folder, NAME, TRIP, with_error, with_slip, with_warning};

#[test]
fn validate_exits_by_severity_and_ends_with_a_summary() {
    let folder = Folder::with(&[]);
    for (text, flags, status) in [
        (TRIP.to_owned(), "", 0),
        (with_warning(), "", 0),
        (with_warning(), " --strict", 1),
        (with_error(), "", 1),
    ] {
        let done = folder.pipe(&format!("validate -{flags}"), &text);
        assert_eq!(done.status, status);
        assert!(done.out.lines().last().unwrap().starts_with("Checked 1 file:"));
        assert!(!done.out.contains('\x1b'));
    }
}

#[test]
fn a_wrong_call_is_status_two() {
    let folder = Folder::with(&[(NAME, TRIP)]);
    for call in [
        "validate --allow nonsense",
        "validate --allow syntax",
        "validate --diff",
        "explain nonsense",
        "convert trip.oitinerary.kdl -o x.zip",
        "show absent.kdl",
    ] {
        assert_eq!(folder.run(call).status, 2, "{call}");
    }
}

#[test]
fn the_json_report_has_places_and_edits() {
    let done = Folder::with(&[(NAME, &TRIP.replace("\"Musée des Béguines\"", "\"Musée des Béguines\","))])
        .run("validate --format json");
    let report: Value = serde_json::from_str(&done.out).unwrap();
    assert_eq!(
        (&report["version"], &report["errors"], &report["files"][0]["path"]),
        (&json!(1), &json!(1), &json!(NAME))
    );
    let edit = json!({"line": 30, "column": 32, "end_line": 30, "end_column": 33, "text": ""});
    assert_eq!(
        report["files"][0]["diagnostics"][0]["fix"],
        json!({"title": "remove the comma", "edits": [edit]})
    );
}

#[test]
fn annotations_escape_what_would_start_another() {
    let done = Folder::with(&[("a,b.oitinerary.kdl", &TRIP.replace("\"food\"", r#""100%\n::error::x""#))])
        .run("validate --format github");
    let [annotation, _summary] = done.out.lines().collect::<Vec<_>>()[..] else { panic!("{done:?}") };
    assert!(annotation.starts_with(
        "::error file=a%2Cb.oitinerary.kdl,line=38,endLine=38,col=9,endColumn=27,title=invalid-value::"
    ));
    assert!(annotation.contains("100%25"));
}

#[test]
fn the_human_report_survives_long_lines_and_control_characters() {
    let text = TRIP.replace("cat \"food\"", &format!("{}cat \"\x1b[2J\u{202e}\"", " ".repeat(70_000)));
    let done = Folder::with(&[(NAME, &text)]).run("validate");
    assert!(done.out.contains(":38:70009]"), "{done:?}");
    assert!(done.out.len() < 3000, "{done:?}");
    assert!(!done.out.contains(['\x1b', '\u{202e}']), "{done:?}");
}

#[test]
fn fix_writes_only_when_asked_and_says_what_it_did() {
    let folder = Folder::with(&[(NAME, &with_slip())]);
    let shown = folder.run("validate --fix --diff");
    assert!(shown.status == 1);
    assert!(shown.out.contains("-    cat: \"Food\"\n+    cat \"food\"\n"));
    assert_eq!(folder.read(NAME), with_slip());
    assert_eq!(folder.pipe("validate --fix -", &with_slip()).out, TRIP);
    let done = folder.run("validate --fix");
    assert!(done.status == 0);
    assert!(done.out.contains("trip.oitinerary.kdl:38: fixed[syntax]"));
    assert!(done.out.contains("Applied 2 fixes."));
    assert_eq!(folder.read(NAME), TRIP);
}

#[test]
fn other_commands_read_a_slip_as_meant_and_say_so() {
    let folder = Folder::with(&[]);
    for call in ["convert - --to json", "show -"] {
        let done = folder.pipe(call, &with_slip());
        assert_eq!(done.out, folder.pipe(call, TRIP).out);
        assert!(done.err.contains("read with 2 slips fixed in memory"));
        assert_eq!(
            (folder.pipe(call, &with_error()).status, folder.pipe(call, &with_error()).out),
            (1, String::new())
        );
    }
    assert!(
        folder
            .pipe("convert - --to json", &format!("// mine\n{TRIP}"))
            .err
            .contains("1 comment not carried over")
    );
}

#[test]
fn fmt_checks_shows_and_writes() {
    let untidy = TRIP.replace("\n    ", "\n\t");
    let folder = Folder::with(&[(NAME, &untidy), ("other.oitinerary.json", "{")]);
    assert_eq!(
        (folder.run("fmt --check").status, folder.run("fmt --diff").status, folder.read(NAME)),
        (1, 1, untidy.clone())
    );
    assert_eq!(folder.pipe("fmt -", &untidy).out, TRIP);
    assert_eq!(
        (folder.run("fmt").status, folder.read(NAME), folder.run("fmt --check").status),
        (0, TRIP.to_owned(), 0)
    );
}

#[test]
fn fmt_leaves_another_kind_of_file_alone() {
    let calendar = "BEGIN:VCALENDAR\r\nSUMMARY:fol\r\n ded\r\n";
    let folder = Folder::with(&[("trip.ics", calendar)]);
    assert_eq!((folder.run("fmt trip.ics").status, folder.read("trip.ics")), (1, calendar.to_owned()));
}

#[test]
fn tokens_shows_a_loss_as_a_loss_and_totals_several_files() {
    let folder = Folder::with(&[("a.oitinerary.kdl", TRIP), ("b.oitinerary.kdl", TRIP)]);
    let report: Value = serde_json::from_str(&folder.run("tokens --format json").out).unwrap();
    let tokens = |form: &str| report["files"][0]["tokens"][form].as_u64().unwrap();
    assert!(["values", "dense", "json_minified", "kdl", "json"].map(tokens).is_sorted());
    assert_eq!(
        (report["total"]["dense"].as_u64(), tokens("file")),
        (Some(2 * tokens("dense")), tokens("kdl"))
    );
    assert!(
        folder
            .run("tokens")
            .out
            .lines()
            .any(|line| line.contains("standard KDL") && line.ends_with("% more"))
    );
}

#[test]
fn the_reference_tools_commands_name_their_output_as_it_does() {
    let folder = Folder::with(&[("v1.2.oitinerary.kdl", &format!("// mine\n{TRIP}"))]);
    assert_eq!(folder.run("to-json v1.2.oitinerary.kdl").status, 0);
    assert_eq!(folder.read("v1.2.json"), folder.run("parse v1.2.oitinerary.kdl").out);
    assert_eq!(folder.run("from-json v1.2.json").status, 2);
    assert!(folder.read("v1.2.oitinerary.kdl").starts_with("// mine"));
    assert_eq!(
        (folder.run("from-json --force v1.2.json").status, folder.read("v1.2.oitinerary.kdl")),
        (0, TRIP.to_owned())
    );
}

#[test]
fn the_name_of_the_output_gives_its_format() {
    let folder = Folder::with(&[(NAME, TRIP)]);
    for (name, start) in [
        ("t.ics", "BEGIN:VCALENDAR"),
        ("t.html", "<!DOCTYPE"),
        ("t.md", "# Ghent"),
        ("t.txt", "Ghent"),
        ("t.gpx", "<?xml"),
        ("t.yaml", "trip:"),
    ] {
        assert_eq!(folder.run(&format!("convert {NAME} -o {name}")).status, 0);
        assert!(folder.read(name).starts_with(start), "{name}");
    }
}

#[test]
fn every_command_has_an_example_and_completions_name_them() {
    let folder = Folder::with(&[]);
    let completions = folder.run("completions bash").out;
    for command in
        "validate fmt tokens convert show explain hook prompt schema to-json from-json parse completions"
            .split(' ')
    {
        assert!(folder.run(&format!("{command} --help")).out.contains("Example"), "{command}");
        assert!(completions.contains(command), "{command}");
    }
}

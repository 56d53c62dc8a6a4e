//! oitin.toml.

use crate::{Folder, NAME, TRIP, with_error, with_warning};

#[test]
fn the_nearest_file_applies_and_flags_win() {
    let vague = with_warning();
    let folder = Folder::with(&[
        ("oitin.toml", "[rules]\nvague-note = 'deny'\nquality = 'allow'"),
        (NAME, &vague),
        ("sub/oitin.toml", ""),
        ("sub/x.oitinerary.kdl", &vague),
    ]);
    assert!(folder.run("validate").out.contains("Checked 2 files: 1 error, 1 warning."));
    assert!(folder.run("validate --allow quality").out.contains("0 errors, 0 warnings."));
}

#[test]
fn exclude_also_covers_files_that_are_named() {
    let folder = Folder::with(&[
        ("oitin.toml", "exclude = ['drafts/**']"),
        ("drafts/x.oitinerary.kdl", &with_error().replace("\n  ", "\n")),
    ]);
    for call in [
        "validate",
        "validate drafts/x.oitinerary.kdl",
        "validate ./drafts/../drafts",
        "fmt --check drafts/x.oitinerary.kdl",
    ] {
        assert_eq!(folder.run(call).status, 0, "{call}");
    }
}

#[test]
fn a_mistake_in_the_settings_is_named() {
    for (settings, named) in [
        ("strickt = true", "strickt"),
        ("[rules]\nmissing-flx = 'allow'", "missing-flex"),
        ("[rules]\nsyntax = 'allow'", "cannot be allowed"),
        ("[policy]\nmax_budget = { amt = 5, cur = 'EURO' }", "EURO"),
    ] {
        let done = Folder::with(&[("oitin.toml", settings), (NAME, TRIP)]).run("validate");
        assert!(done.status == 2, "{done:?}");
        assert!(done.err.contains("oitin.toml"), "{done:?}");
        assert!(done.err.contains(named), "{done:?}");
    }
}

#[test]
fn the_policy_budget_is_exact() {
    for (amount, status) in [("148", 0), ("147.99", 1)] {
        let settings = format!("\u{feff}[policy]\r\nmax_budget = {{ amt = {amount}, cur = 'EUR' }}\r\n");
        assert_eq!(Folder::with(&[("oitin.toml", &settings), (NAME, TRIP)]).run("validate").status, status);
    }
}

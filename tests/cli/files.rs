//! Finding files, and never damaging one.

use crate::without_gaps;
use crate::{Folder, NAME, TRIP, with_error, with_slip};

#[test]
fn a_folder_means_the_trips_below_it_that_git_would_see() {
    let bad = with_error();
    let folder = Folder::with(&[
        ("a/b/x.oitinerary.kdl", TRIP),
        ("a/notes.kdl", &bad),
        ("out/y.oitinerary.kdl", &bad),
        (".gitignore", "out/\n"),
    ]);
    assert_eq!(without_gaps(&folder.run("validate").out), "Checked 1 file: 0 errors, 0 warnings.\n");
    assert_eq!(folder.run("validate out/y.oitinerary.kdl").status, 1);
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let folder = Folder::with(&[(NAME, &with_error())]);
    std::fs::write(folder.path("odd.oitinerary.kdl"), [0xff, 0, 0x80]).unwrap();
    let done = folder.run("validate absent.kdl odd.oitinerary.kdl trip.oitinerary.kdl");
    assert_eq!(done.status, 2);
    assert!(done.err.contains("cannot read absent.kdl"), "{done:?}");
    assert!(done.out.contains("odd.oitinerary.kdl: line 1 is not UTF-8"), "{done:?}");
    assert!(done.out.contains("\"blimp\" is not an allowed value"), "{done:?}");
}

#[test]
fn one_yaml_format_replaces_another_only_by_force() {
    let skill = std::fs::read_to_string(crate::in_repository("fixtures/travel-skill/oslo.yaml")).unwrap();
    for old in [&skill, "services: {}\n"] {
        let folder = Folder::with(&[(NAME, TRIP), ("out.yaml", old)]);
        assert_eq!(folder.run("convert trip.oitinerary.kdl -o out.yaml").status, 2);
        assert_eq!(folder.read("out.yaml"), old);
        assert_eq!(folder.run("convert trip.oitinerary.kdl -o out.yaml --force").status, 0);
        assert_eq!(folder.run("convert trip.oitinerary.kdl -o out.yaml --audience team").status, 0);
    }
}

#[test]
fn a_folder_named_like_a_trip_is_a_folder() {
    let folder = Folder::with(&[("x.oitinerary.kdl/inner.oitinerary.kdl", TRIP)]);
    assert_eq!(without_gaps(&folder.run("validate").out), "Checked 1 file: 0 errors, 0 warnings.\n");
    assert_eq!(folder.run("show x.oitinerary.kdl").status, 2);
    assert_eq!(
        folder.run("convert x.oitinerary.kdl/inner.oitinerary.kdl -o x.oitinerary.kdl --force").status,
        2
    );
}

#[test]
fn a_failed_command_writes_nothing() {
    let folder = Folder::with(&[(NAME, &with_error()), ("good.kdl", TRIP), ("old.json", "old")]);
    assert_eq!(folder.run("convert trip.oitinerary.kdl -o old.json").status, 1);
    assert_eq!(folder.read("old.json"), "old");
    assert_eq!(folder.run("convert good.kdl -o gone/new.json").status, 2);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn too_much_standard_input_is_refused() {
    let done = Folder::with(&[])
        .pipe("validate --format concise -", &"\n".repeat(oitin_engine::MAX_INPUT_BYTES + 1));
    assert!(done.status == 1);
    assert!(done.out.contains("error[input-limit]"));
}

#[test]
fn an_unchanged_file_is_not_rewritten_and_a_fixed_one_keeps_its_encoding() {
    let folder = Folder::with(&[(NAME, TRIP)]);
    std::fs::File::options()
        .write(true)
        .open(folder.path(NAME))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    assert_eq!((folder.run("fmt").status, folder.run("validate --fix").status), (0, 0));
    assert_eq!(folder.path(NAME).metadata().unwrap().modified().unwrap(), std::time::UNIX_EPOCH);

    let as_notepad = |text: &str| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    std::fs::write(folder.path(NAME), as_notepad(&with_slip())).unwrap();
    folder.run("validate --fix");
    assert_eq!(std::fs::read(folder.path(NAME)).unwrap(), as_notepad(TRIP));
}

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_write_follows_a_symlink_and_keeps_the_mode() {
        let folder = Folder::with(&[("real/file.kdl", &with_slip())]);
        std::fs::set_permissions(folder.path("real/file.kdl"), PermissionsExt::from_mode(0o640)).unwrap();
        std::os::unix::fs::symlink("real/file.kdl", folder.path(NAME)).unwrap();
        assert_eq!(folder.run("validate --fix").status, 0);
        assert!(folder.path(NAME).is_symlink());
        assert_eq!(
            (
                folder.read("real/file.kdl"),
                folder.path(NAME).metadata().unwrap().permissions().mode() & 0o777
            ),
            (TRIP.to_owned(), 0o640)
        );
    }

    #[test]
    fn a_write_keeps_the_owner() {
        let folder = Folder::with(&[(NAME, &with_slip())]);
        // Only root can give the file away. For anyone else it stays their own, which must hold too.
        _ = std::os::unix::fs::chown(folder.path(NAME), Some(1234), Some(1235));
        let owner = || folder.path(NAME).metadata().map(|file| (file.uid(), file.gid())).unwrap();
        let before = owner();
        assert_eq!(folder.run("validate --fix").status, 0);
        assert_eq!(folder.read(NAME), TRIP);
        assert_eq!(owner(), before);
    }

    #[test]
    fn a_name_that_is_not_utf8_is_checked_and_fixed() {
        let folder = Folder::with(&[]);
        let path = folder.path("").join(std::ffi::OsStr::from_bytes(b"caf\xe9\x1b.oitinerary.kdl"));
        std::fs::write(&path, with_slip()).unwrap();
        assert!(folder.run("validate --fix").out.starts_with("caf\u{fffd}\\u{1b}.oitinerary.kdl:38: fixed"));
        assert_eq!(std::fs::read_to_string(path).unwrap(), TRIP);
    }

    /// A limit on file size makes the write fail part-way, as a full device does.
    #[test]
    fn a_write_that_runs_out_of_room_leaves_the_original_whole() {
        let untidy = with_slip().replace("\n    ", "\n");
        let folder = Folder::with(&[(NAME, &untidy)]);
        for command in ["fmt", "validate --fix"] {
            let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {command}");
            let done = Command::new("sh")
                .args(["-c", &script, env!("CARGO_BIN_EXE_oitin")])
                .current_dir(folder.path(""))
                .output()
                .unwrap();
            assert_eq!(done.status.code(), Some(2));
            assert!(String::from_utf8_lossy(&done.stderr).contains("cannot write trip.oitinerary.kdl"));
            assert_eq!(
                (folder.read(NAME), std::fs::read_dir(folder.path("")).unwrap().count()),
                (untidy.clone(), 1)
            );
        }
    }

    #[test]
    fn a_full_output_is_a_failure_and_a_closed_pipe_is_not() {
        let folder = Folder::with(&[(NAME, TRIP)]);
        let show = |output: Stdio| {
            Command::new(env!("CARGO_BIN_EXE_oitin"))
                .arg("show")
                .arg(folder.path(NAME))
                .stdout(output)
                .output()
                .unwrap()
        };
        assert_eq!(
            show(std::fs::File::options().write(true).open("/dev/full").unwrap().into()).status.code(),
            Some(2)
        );
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let done = show(writer.into());
        assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn a_sheet_of_the_users_own_is_not_overwritten_but_an_earlier_export_is() {
    let own = "Date,Activity\n2027-04-16,Boat\n";
    let folder = Folder::with(&[(NAME, TRIP), ("own.csv", own)]);
    assert_eq!(folder.run("convert trip.oitinerary.kdl -o own.csv").status, 2);
    assert_eq!(std::fs::read_to_string(folder.path("own.csv")).unwrap(), own);
    for name in ["new.csv", "new.csv", "new.xlsx"] {
        assert_eq!(folder.run(&format!("convert trip.oitinerary.kdl -o {name}")).status, 0);
    }
    assert!(folder.run("convert new.xlsx --to text").out.contains("13:00 Groot Vleeshuis"));
}

/// One thing that may happen between two exports.
#[derive(Clone, Copy, Debug)]
enum Meanwhile {
    TripIsEdited,
    TripIsRenamed,
    CopyIsEdited,
    AnotherTripIsExported,
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 32,
        rng_seed: proptest::test_runner::RngSeed::Fixed(20_270_416),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn only_an_unchanged_export_of_the_same_trip_is_replaced_without_force(
        ending in proptest::sample::select(&["kdl", "json", "ics", "md", "html", "txt", "geojson", "gpx", "yaml", "csv", "kml", "xlsx", "docx"][..]),
        meanwhile in proptest::sample::select(&[Meanwhile::TripIsEdited, Meanwhile::TripIsRenamed, Meanwhile::CopyIsEdited, Meanwhile::AnotherTripIsExported][..]),
    ) {
        let trip = |title: &str, sight: &str| {
            format!("itinerary {title} {{ stop a {title}-Inn Sleep lat=1 lng=2; stop b Pier Go; stop c {sight} Go lat=2 lng=3; day \"2027-06-14\" {{ stop a; stop c; }}; }}")
        };
        let folder = Folder::with(&[(NAME, &trip("Rome", "Forum")), ("other.kdl", &trip("Oslo", "Fort"))]);
        let (name, export) = (format!("out.{ending}"), |from: &str| folder.run(&format!("convert {from} -o out.{ending}")).status);
        let first = if matches!(meanwhile, Meanwhile::AnotherTripIsExported) { "other.kdl" } else { NAME };
        assert_eq!(export(first), 0);
        let mut old = std::fs::read(folder.path(&name)).unwrap();
        if matches!(meanwhile, Meanwhile::CopyIsEdited) {
            old.extend(b"mine");
            std::fs::write(folder.path(&name), &old).unwrap();
        }
        let edited = if matches!(meanwhile, Meanwhile::TripIsRenamed) { trip("Roma", "Forum") } else { trip("Rome", "Baths") };
        std::fs::write(folder.path(NAME), edited).unwrap();
        let is_ours = matches!(meanwhile, Meanwhile::TripIsEdited | Meanwhile::TripIsRenamed);
        assert_eq!(export(NAME), if is_ours { 0 } else { 2 });
        assert_eq!(std::fs::read(folder.path(&name)).unwrap() == old, !is_ours);
        assert_eq!(export(&format!("{NAME} --force")), 0);
    }
}

#[test]
fn a_sheet_of_too_many_dates_is_refused() {
    let dates = oitin_engine::jiff::civil::date(2027, 1, 1).series(oitin_engine::jiff::Span::new().days(1));
    let rows: String = dates.take(100_001).map(|date| format!("{date},Walk\n")).collect();
    let done = Folder::with(&[("long.csv", &format!("Date,Activity\n{rows}"))]).run("show long.csv");
    assert!(done.status == 1 && done.err.contains("limit of 100,000 dates"), "{done:?}");
}

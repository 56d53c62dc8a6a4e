//! The binary, from outside.
#![allow(clippy::unwrap_used)]

mod arranging;
mod changes;
mod commands;
mod documents;
mod editor;
mod files;
mod hook;
mod locate;
mod manual;
mod servers;
mod settings;
mod store;
mod streets;
mod timetables;

use std::path::{Path, PathBuf};

/// A clean trip, for tests to make small edits to.
const TRIP: &str = include_str!("../../fixtures/trip.oitinerary.kdl");
const NAME: &str = "trip.oitinerary.kdl";

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn with_error() -> String {
    TRIP.replace("\"food\"", "\"blimp\"")
}

fn with_warning() -> String {
    TRIP.replace("Cross at the Grasbrug.", "Lovely walk")
}

fn with_slip() -> String {
    TRIP.replace("cat \"food\"", "cat: \"Food\"")
}

#[derive(Debug)]
struct Output {
    status: i32,
    out: String,
    err: String,
}

/// The binary, with nothing of the user's own within its reach.
fn command(folder: &Path) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_oitin"));
    command.envs(["OITIN_MAP", "OITIN_GEOCODER", "OITIN_ROUTER"].map(|source| (source, "")));
    command.envs(["XDG_CACHE_HOME", "XDG_STATE_HOME"].map(|name| (name, folder.join(".cache"))));
    command.env("OITIN_MAPS", folder.join(".cache/maps"));
    command
}

fn run_in(folder: &Path, arguments: &[&str], input: &str) -> Output {
    finish(command(folder), folder, arguments, input)
}

fn finish(mut command: assert_cmd::Command, folder: &Path, arguments: &[&str], input: &str) -> Output {
    let done = command.args(arguments).current_dir(folder).write_stdin(input).output().unwrap();
    let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { status: done.status.code().unwrap(), out, err }
}

/// An empty folder to work in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, content) in files {
            std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            std::fs::write(folder.path(name), content).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, command: &str) -> Output {
        self.pipe(command, "")
    }

    fn pipe(&self, command: &str, input: &str) -> Output {
        run_in(self.0.path(), &command.split(' ').collect::<Vec<_>>(), input)
    }
}

/// A report without the end of its last line, which says how much was checked.
fn without_gaps(report: &str) -> String {
    let end = [" Hours checked for ", " Not checked: "].iter().find_map(|start| report.find(start));
    end.map_or(report.to_owned(), |end| format!("{}\n", &report[..end]))
}

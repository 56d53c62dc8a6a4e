//! From the paths on the command line to the files that they mean.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::console::{self, Status};
use crate::files::Input;
use crate::settings::{Finder, Settings};

pub struct Found {
    pub files: Vec<(Input, Arc<Settings>)>,
    /// `Failed` if a folder could not be read.
    pub status: Status,
}

pub fn is_itinerary(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.ends_with(b".oitinerary.kdl") || name.ends_with(b".oitinerary.json")
}

/// A folder, or no path at all, means the files below it that `is_wanted` takes. Settings may exclude any file.
pub fn find(paths: &[PathBuf], is_wanted: impl Fn(&Path) -> bool) -> Result<Found> {
    let mut status = Status::Fine;
    let mut inputs = Vec::new();
    let here = [PathBuf::from(".")];
    for path in if paths.is_empty() { &here } else { paths } {
        if !path.is_dir() {
            inputs.push(Input(path.clone()));
            continue;
        }
        let mut walk = ignore::WalkBuilder::new(path);
        // A user's global ignore file would make the result depend on the machine.
        walk.hidden(false)
            .require_git(false)
            .git_global(false)
            .filter_entry(|entry| entry.file_name() != ".git");
        for entry in walk.sort_by_file_name(Ord::cmp).build() {
            match entry {
                Ok(entry) if is_wanted(entry.path()) && !is_folder(&entry) => {
                    inputs.push(Input(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned()));
                }
                Ok(_) => {}
                Err(error) => {
                    console::failure(&error.into());
                    status = Status::Failed;
                }
            }
        }
    }

    let mut finder = Finder::default();
    let mut seen = HashSet::new();
    let mut files = Vec::new();
    for input in inputs.into_iter().filter(|input| seen.insert(input.0.clone())) {
        if let Some(settings) = finder.unless_excluded(&input)? {
            files.push((input, settings));
        }
    }
    Ok(Found { files, status })
}

fn is_folder(entry: &ignore::DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()))
}

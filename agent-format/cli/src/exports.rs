//! What oitin has exported, so that it replaces such a file and no other.
//!
//! JSON and plain text have no place for a mark, and a mark in a shared copy would tell of its source. So each export
//! is recorded in the user's state folder, under the digest of its bytes.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::files::Input;
use oitin_core::model::digest;
use oitin_engine::model::Itinerary;

/// Enough to know a trip by, and few enough to keep a record small.
const MOST_STOPS: usize = 64;

/// What a trip is known by. It holds only digests.
#[derive(Serialize, Deserialize)]
pub struct Signs {
    title: u64,
    source: Option<u64>,
    stops: BTreeSet<u64>,
}

impl Signs {
    pub fn of(trip: &Itinerary, input: &Input) -> Self {
        let path = input.0.canonicalize().ok().filter(|_| !input.is_stdin());
        Self {
            title: digest(&trip.name),
            source: path.map(|path| digest(path.as_os_str().as_encoded_bytes())),
            stops: trip.stops.iter().take(MOST_STOPS).map(|stop| digest(&stop.name)).collect(),
        }
    }

    /// A trip may be renamed, moved or replanned, but one that differs in two of those ways is another.
    fn are_of_one_trip(&self, other: &Self) -> bool {
        let shared = self.stops.intersection(&other.stops).count();
        let agreements = [
            self.title == other.title,
            self.source.is_some() && self.source == other.source,
            2 * shared > self.stops.len().min(other.stops.len()),
        ];
        agreements.into_iter().filter(|agrees| *agrees).count() >= 2
    }
}

fn record_of(content: &[u8]) -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy()?;
    let state = folders.state_dir().unwrap_or_else(|| folders.data_dir());
    Ok(state.join(format!("oitin/exports/{:016x}", digest(content))))
}

/// Several trips may have been exported as the same bytes, so a record has a line for each.
fn lines_of(content: &[u8]) -> String {
    record_of(content).ok().and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default()
}

/// Fails unless writing `content` to `path` loses nothing.
pub fn ensure_replaceable(path: &Path, content: &[u8], trip: &Signs) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let old = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let writers: Vec<Signs> =
        lines_of(&old).lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    if old == content || old.trim_ascii().is_empty() || writers.iter().any(|it| it.are_of_one_trip(trip)) {
        return Ok(());
    }
    if writers.is_empty() {
        bail!(
            "{} exists, and oitin did not write it here, or it was changed since; `oitin merge` takes in what it holds, and --force replaces it",
            path.display()
        );
    }
    bail!("{} was written for another trip; --force replaces it", path.display())
}

pub fn record(content: &[u8], trip: &Signs) -> Result<()> {
    let (path, lines) = (record_of(content)?, lines_of(content));
    let line = serde_json::to_string(trip)? + "\n";
    if !lines.contains(&line) {
        fs::create_dir_all(path.parent().context("there is no state folder")?)?;
        fs::write(path, lines + &line)?;
    }
    Ok(())
}

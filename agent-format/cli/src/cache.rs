//! The user's cache folder. It keeps servers' replies, and the version of each trip that the hook saw last.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

/// Opening hours change with the seasons.
const FRESH_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

fn path(key: &str) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    Ok(etcetera::choose_base_strategy()?.cache_dir().join(format!("oitin/{:016x}.json", hasher.finish())))
}

pub fn get(key: &str) -> Option<Vec<u8>> {
    let path = path(key).ok()?;
    let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
    if age < FRESH_FOR { std::fs::read(path).ok() } else { None }
}

/// The file can be read by its owner alone, as it shows where they are going.
pub fn put(key: &str, body: &[u8]) -> Result<()> {
    let path = path(key)?;
    let folder = path.parent().context("there is no cache folder")?;
    let write = || {
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(body)?;
        file.persist(&path)?;
        anyhow::Ok(())
    };
    write().with_context(|| format!("cannot keep replies in {}", folder.display()))
}

//! Reading input, and writing files so that a failure leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use jiff::SignedDuration;

/// A file, or standard input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input(pub PathBuf);

impl Input {
    pub fn is_stdin(&self) -> bool {
        self.0.as_os_str() == "-"
    }

    /// The name in reports. It is safe to print, whatever bytes the path has.
    pub fn name(&self) -> String {
        if self.is_stdin() {
            "<stdin>".to_owned()
        } else {
            oitin_engine::printable(&self.0.to_string_lossy()).into_owned()
        }
    }

    /// The outer error is one of I/O, and the inner one of content.
    pub fn read(&self) -> Result<Result<oitin_engine::Decoded, oitin_engine::Error>> {
        self.bytes().map(oitin_engine::decode).with_context(|| format!("cannot read {}", self.name()))
    }

    /// One byte past the limit is enough to refuse it, so an endless stream gets its answer too.
    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        let most = oitin_engine::MAX_INPUT_BYTES as u64 + 1;
        let mut bytes = Vec::new();
        if self.is_stdin() {
            io::stdin().take(most).read_to_end(&mut bytes)?;
        } else {
            let file = File::open(&self.0)?;
            bytes.reserve_exact(file.metadata()?.len().min(most) as usize + 1);
            file.take(most).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    /// How long ago the file was written; negative if that is in the future.
    pub fn age(&self) -> Option<SignedDuration> {
        if self.is_stdin() {
            return None;
        }
        let modified = fs::metadata(&self.0).ok()?.modified().ok()?;
        SignedDuration::system_until(modified, SystemTime::now()).ok()
    }
}

pub fn is_kdl(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("kdl"))
}

/// Whether `path` is a file that holds something other than `content`.
pub fn differs(path: &Path, content: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|old| {
        old.is_file() && (old.len() != content.len() as u64 || fs::read(path).is_ok_and(|old| old != content))
    })
}

/// Replaces a file in one step. It keeps the mode and the owner, follows a symlink, and leaves an unchanged file
/// alone.
pub fn write(path: &Path, content: &[u8]) -> Result<()> {
    replace(path, content, None).with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a new text over the file that `read` came from, in its encoding, unless that has changed meanwhile.
pub fn rewrite(path: &Path, read: &oitin_engine::Decoded, text: &str) -> Result<()> {
    unless_changed(path, read, &read.encode(text))
}

/// Writes over the file that `read` came from, unless that has changed meanwhile.
pub fn unless_changed(path: &Path, read: &oitin_engine::Decoded, content: &[u8]) -> Result<()> {
    replace(path, content, Some(read)).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, content: &[u8], read: Option<&oitin_engine::Decoded>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    match &old {
        // A device or a pipe must not be renamed over.
        Some(old) if !old.is_file() => return File::options().write(true).open(path)?.write_all(content),
        // Renaming would get round a file's being read-only.
        Some(_) if differs(path, content) => drop(File::options().write(true).open(path)?),
        Some(_) => return File::open(path).map(drop),
        None => {}
    }
    let target = follow_links(path)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".oitin-");
    // What any new file gets, less the umask, in place of a temporary file's owner-only mode.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if old.is_some() {
        0o600
    } else {
        0o666
    }));
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut new = builder.tempfile_in(folder)?;
    new.write_all(content)?;
    let mut keeps_owner = true;
    if let Some(old) = &old {
        keeps_owner = give_owner(new.as_file(), old).is_ok();
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_data()?;

    // This comes last, so that an edit has the least time in which to slip in.
    if let Some(read) = read
        && !oitin_engine::decode(Input(path.to_owned()).bytes()?).is_ok_and(|now| now.text() == read.text())
    {
        return Err(io::Error::other(
            "it changed after it was read, and is left as it is; run the command again",
        ));
    }
    if keeps_owner {
        new.persist(target).map(drop).map_err(|failure| failure.error)
    } else {
        // Only root may give a file away, so someone else's is written in place, in the room that the copy frees.
        new.close()?;
        fs::write(target, content)
    }
}

#[cfg(unix)]
fn give_owner(new: &File, old: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;
    std::os::unix::fs::fchown(new, Some(old.uid()), Some(old.gid()))
}

#[cfg(not(unix))]
fn give_owner(_: &File, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path = path.parent().unwrap_or(Path::new("")).join(target);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

/// A unified diff.
pub fn diff(name: &str, old: &str, new: &str) -> String {
    // Past the deadline the diff is still right, only longer than it need be.
    let diff = similar::TextDiff::configure().timeout(std::time::Duration::from_secs(2)).diff_lines(old, new);
    let text = diff.unified_diff().header(name, name).to_string();
    if !std::io::IsTerminal::is_terminal(&std::io::stdout()) {
        return text;
    }
    text.lines()
        .map(|line| oitin_engine::printable(&line.replace('\t', "    ")).into_owned() + "\n")
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_after_it_was_read_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trip.kdl");
        fs::write(&path, "as read").unwrap();
        let read = Input(path.clone()).read().unwrap().unwrap();
        fs::write(&path, "as edited").unwrap();
        let error = rewrite(&path, &read, "as fixed").unwrap_err();
        assert!(format!("{error:#}").contains("it changed after it was read"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "as edited");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

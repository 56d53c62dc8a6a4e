//! Fetching a catalogue or a map, and the yes that it takes.

use std::fs::File;
use std::io::{IsTerminal, Read, Seek, Write, stderr, stdin};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use oitin_engine::printable;
use oitin_maps::Label;
use ureq::Agent;
use url::Url;

use super::{Kept, Locked};
use crate::batch::Progress;
use crate::console::Stream;
use crate::sources::http;

/// Indexing takes about four times as much memory.
pub(super) const LARGEST: u64 = 2_000_000_000;
const LARGEST_CATALOGUE: u64 = 64 << 20;
const PATIENCE: Duration = Duration::from_secs(30);
/// A download that takes longer has stalled.
const SLOWEST_BYTES_A_SECOND: u64 = 50_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Consent {
    Given,
    /// There is a person at the terminal.
    ToAsk,
    Withheld,
}

impl Consent {
    pub fn new(is_given: bool) -> Self {
        match is_given {
            true => Self::Given,
            false if stdin().is_terminal() && stderr().is_terminal() => Self::ToAsk,
            false => Self::Withheld,
        }
    }

    /// Says what would be done. `by_default` is the answer of a person who only presses Enter.
    pub fn covers(self, what: &str, question: &str, by_default: bool) -> Result<bool> {
        let what = printable(what);
        match self {
            Self::Given => Stream::Err.write(format!("{what}\n"))?,
            Self::Withheld => {
                Stream::Err.write(format!("{what} Nothing is fetched without --download.\n"))?
            }
            Self::ToAsk => {
                Stream::Err
                    .write(format!("{what} {question} {} ", if by_default { "[Y/n]" } else { "[y/N]" }))?;
                let mut answer = String::new();
                let is_an_answer = stdin().read_line(&mut answer)? > 0;
                let answer = answer.trim().to_lowercase();
                return Ok(is_an_answer
                    && (matches!(answer.as_str(), "y" | "yes") || (answer.is_empty() && by_default)));
            }
        }
        Ok(self == Self::Given)
    }
}

pub fn megabytes(bytes: u64) -> String {
    let megabytes = bytes as f64 / 1e6;
    if megabytes < 10.0 { format!("{:.1} MB", megabytes.max(0.1)) } else { format!("{megabytes:.0} MB") }
}

fn agent(url: &Url, bytes: u64) -> Agent {
    let settings =
        http::settings_for(url).timeout_connect(Some(PATIENCE)).timeout_recv_response(Some(PATIENCE));
    settings
        .timeout_recv_body(Some(PATIENCE + Duration::from_secs(bytes / SLOWEST_BYTES_A_SECOND)))
        .build()
        .into()
}

/// The address of a catalogue: that in a variable of the environment, or the usual one.
pub(super) fn address(variable: &str, usual: &str) -> Result<Url> {
    let given = std::env::var(variable).ok().filter(|it| !it.is_empty());
    given.as_deref().unwrap_or(usual).parse().with_context(|| format!("{variable} is no web address"))
}

pub(super) fn catalogue(url: &Url) -> Result<Vec<u8>> {
    let get = || {
        agent(url, LARGEST_CATALOGUE / 8)
            .get(url.as_str())
            .call()?
            .body_mut()
            .with_config()
            .limit(LARGEST_CATALOGUE)
            .read_to_vec()
    };
    get().with_context(|| format!("cannot fetch the catalogue at {url}"))
}

/// What the server says of a file's size.
pub(super) fn size(url: &Url) -> Option<u64> {
    agent(url, 0).head(url.as_str()).call().ok()?.headers().get("content-length")?.to_str().ok()?.parse().ok()
}

impl Locked<'_> {
    /// Into a file with no name, which leaves nothing behind however the run ends.
    fn download(&self, url: &Url, size: Option<u64>) -> Result<File> {
        let broke = || format!("cannot download {url}, so nothing was kept");
        let mut file =
            tempfile::tempfile_in(&self.store.folder).with_context(|| self.store.cannot_write())?;
        let response = agent(url, size.unwrap_or(LARGEST)).get(url.as_str()).call().with_context(broke)?;
        let progress = Progress::of_bytes(response.body().content_length().or(size).unwrap_or(0));
        let (mut body, mut buffer, mut bytes) = (response.into_body().into_reader(), vec![0; 1 << 16], 0);
        while let count @ 1.. = body.read(&mut buffer).with_context(broke)? {
            file.write_all(&buffer[..count]).with_context(|| self.store.cannot_write())?;
            bytes += count as u64;
            ensure!(bytes <= LARGEST, "{}: it is over {}", broke(), megabytes(LARGEST));
            progress.reach(bytes);
        }
        file.rewind()?;
        Ok(file)
    }

    /// Says what it is and how large, and fetches it after a yes.
    pub fn offer(
        &self,
        title: &str,
        label: Label,
        is_a_feed: bool,
        consent: Consent,
    ) -> Result<Option<Kept>> {
        let url: Url = label.source.parse().with_context(|| format!("{} is no web address", label.source))?;
        let size = (consent != Consent::Withheld).then(|| size(&url)).flatten();
        ensure!(
            size.is_none_or(|it| it <= LARGEST),
            "{title} is over {}; cut a smaller extract out of it, and add that",
            megabytes(LARGEST)
        );
        let what = format!("{title}: {}.", size.map_or(format!("at {url}"), megabytes));
        let label = Label { licence: label.licence, ..super::label(&label.name, label.source) };
        consent
            .covers(&what, "Download it?", true)?
            .then(|| self.add(self.download(&url, size)?, label, is_a_feed))
            .transpose()
    }
}

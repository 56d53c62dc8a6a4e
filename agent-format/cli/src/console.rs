//! The two output streams, and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};

use anyhow::{Context, Result};

/// The exit status. Of several, the greatest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    /// The input has errors, or would change.
    BadInput = 1,
    /// A wrong call, or an I/O failure.
    Failed = 2,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

impl Stream {
    pub fn takes_colour(self) -> bool {
        let is_terminal =
            if self == Self::Out { std::io::stdout().is_terminal() } else { std::io::stderr().is_terminal() };
        is_terminal
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
    }

    pub fn write(self, content: impl AsRef<[u8]>) -> Result<()> {
        self.stream(|out| out.write_all(content.as_ref()))
    }

    /// A reader that has gone away, as `head` does, is no failure: the command goes on to its own exit status.
    pub fn stream(self, write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>) -> Result<()> {
        let stream: Box<dyn Write> = match self {
            Self::Out => Box::new(io::stdout().lock()),
            Self::Err => Box::new(io::stderr().lock()),
        };
        let mut out = BufWriter::new(stream);
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write the output"),
        }
    }
}

/// Prints a command's result.
pub fn print(text: impl AsRef<[u8]>) -> Result<Status> {
    Stream::Out.write(text).map(|()| Status::Fine)
}

pub fn notice(source: &str, text: impl Display) {
    // There is nowhere left to say that standard error cannot be written.
    _ = Stream::Err.write(format!("note: {source}: {}\n", oitin_engine::printable(&text.to_string())));
}

pub fn failure(error: &anyhow::Error) {
    let lines: Vec<_> =
        format!("{error:#}").lines().map(|line| oitin_engine::printable(line).into_owned()).collect();
    _ = Stream::Err.write(format!("error: {}\n", lines.join("\n")));
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('x') => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

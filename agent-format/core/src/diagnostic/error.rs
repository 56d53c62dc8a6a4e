//! Why a text could not be used.

use std::fmt;

use super::Diagnostic;

/// The findings that keep a text from being read or laid out. There is at least one.
#[derive(Clone, Debug)]
pub struct Error(pub Vec<Diagnostic>);

impl Error {
    /// The findings, in the order of the text.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    #[doc(hidden)]
    pub fn new(mut findings: Vec<Diagnostic>) -> Self {
        findings.sort_by_key(|finding| finding.span.start());
        Self(findings)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0[..] {
            [] => Ok(()),
            [only] => f.write_str(&only.message),
            [first, rest @ ..] => write!(f, "{} (and {} more)", first.message, rest.len()),
        }
    }
}

impl std::error::Error for Error {}

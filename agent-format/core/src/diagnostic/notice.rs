//! What a user should be told besides the result. Its remedy is data until a front end puts it into words.

use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Serialize, Serializer};

/// Who a message is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Listener {
    /// Someone at the command line.
    #[default]
    Command,
    /// A program or a model, which has calls and options.
    Program,
    /// Someone who has only the page.
    Traveller,
}

/// Something that the user can do, which each front end offers in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Remedy {
    Transcribe,
    Merge,
    Repair,
    Check,
    ListAll,
    Rank,
    ChooseBundle,
    ChooseTrip,
    ChooseOtherEvents,
    ChooseSheet,
    NameColumns,
    CorrectColumns,
    GiveStart,
    GiveDates,
}

impl Remedy {
    /// The words that end a sentence about it.
    pub fn words(self, listener: Listener) -> &'static str {
        let [command, program, traveller] = match self {
            Self::Transcribe => [
                ", with the guide from `oitin prompt --transcribe`",
                ", with the guide that the option `transcribe` gives",
                ", with the prompt for a booking",
            ],
            Self::Merge => [", with `oitin merge TRIP FILE`", ", with `merge`", ""],
            Self::Repair => [", with `oitin validate --fix`", ", with `check`", ""],
            Self::Check => ["; `oitin validate` shows which", "; `check` shows which", ""],
            Self::ListAll => ["; `oitin validate --format concise` lists them all", "", ""],
            Self::Rank => ["; `oitin rank` gives some for --bundle", "", ""],
            Self::ChooseBundle => ["; --bundle chooses one", "", ""],
            Self::ChooseTrip => {
                ["; give --trip its name or first date", "; give `trip` its name or first date", ""]
            }
            Self::ChooseOtherEvents => {
                ["; --trip \"Other events\" takes them", "; the `trip` \"Other events\" has them", ""]
            }
            Self::ChooseSheet => ["; --trip NAME reads another", "; `trip` names another", ""],
            Self::NameColumns => [
                ", by heading or letter, as in --column A=date --column B=activity",
                ", by heading or letter, as in the option `columns` {\"A\": \"date\", \"B\": \"activity\"}",
                "",
            ],
            Self::CorrectColumns => {
                ["; --column HEADING=FIELD corrects that", "; the option `columns` corrects that", ""]
            }
            Self::GiveStart => [", as in --start 2027-06-14", ", as `start`", ""],
            Self::GiveDates => [" with --between", "", ""],
        };
        match listener {
            Listener::Command => command,
            Listener::Program => program,
            Listener::Traveller => traveller,
        }
    }

    /// A sentence that ends in the command's words for it, with another listener's in their place.
    pub(super) fn reworded(self, sentence: &str, listener: Listener) -> String {
        let cause = sentence.strip_suffix(self.words(Listener::Command));
        cause.map_or_else(|| sentence.to_owned(), |cause| format!("{cause}{}", self.words(listener)))
    }
}

/// A line about what was left out or had to be chosen. As text it has the command's words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub(super) text: String,
    pub(super) remedy: Option<Remedy>,
    source: Option<String>,
}

impl Notice {
    #[doc(hidden)]
    pub fn with(cause: impl fmt::Display, remedy: Remedy) -> Self {
        Self {
            text: format!("{cause}{}", remedy.words(Listener::Command)),
            remedy: Some(remedy),
            source: None,
        }
    }

    #[doc(hidden)]
    pub fn printable(self) -> Self {
        Self { text: super::wording::printable_owned(self.text), ..self }
    }

    #[doc(hidden)]
    pub fn about(self, source: &str) -> Self {
        Self { source: Some(source.to_owned()), ..self }
    }

    /// The name of the merged source that it is about, if it is not about the trip.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// It, for this listener.
    pub fn words(&self, listener: Listener) -> String {
        self.remedy.map_or_else(|| self.text.clone(), |remedy| remedy.reworded(&self.text, listener))
    }
}

impl<T: Into<String>> From<T> for Notice {
    fn from(text: T) -> Self {
        Self { text: text.into(), remedy: None, source: None }
    }
}

impl Deref for Notice {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for Notice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

/// A list of notices.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Notices(Vec<Notice>);

impl Notices {
    #[doc(hidden)]
    pub fn push(&mut self, notice: impl Into<Notice>) {
        self.0.push(notice.into());
    }

    /// Each of them, for this listener.
    pub fn words(&self, listener: Listener) -> Vec<String> {
        self.iter().map(|notice| notice.words(listener)).collect()
    }
}

impl Deref for Notices {
    type Target = Vec<Notice>;

    fn deref(&self) -> &Vec<Notice> {
        &self.0
    }
}

impl DerefMut for Notices {
    fn deref_mut(&mut self) -> &mut Vec<Notice> {
        &mut self.0
    }
}

impl<T: Into<Notice>> Extend<T> for Notices {
    fn extend<I: IntoIterator<Item = T>>(&mut self, notices: I) {
        self.0.extend(notices.into_iter().map(Into::into));
    }
}

impl<T: Into<Notice>> FromIterator<T> for Notices {
    fn from_iter<I: IntoIterator<Item = T>>(notices: I) -> Self {
        Self(notices.into_iter().map(Into::into).collect())
    }
}

impl IntoIterator for Notices {
    type Item = Notice;
    type IntoIter = std::vec::IntoIter<Notice>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

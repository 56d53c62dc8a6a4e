//! What became of a change, or why it was not tried.

use std::fmt;

use serde::Serialize;

use super::Choice;
use crate::check::Checked;
use crate::locate::{self, Located};
use crate::traveller::Glossary;
use oitin_core::arrange::Conflict;
use oitin_core::diagnostic::{Diagnostic, Error, LineIndex, Listener, Notices, Severity};

/// Enough to act on, and few enough for an exception's message.
const MOST_REASONS: usize = 20;

/// How a change ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// There was nothing to do.
    Unchanged,
    /// Slips were fixed.
    Repaired,
    /// All the changes were made.
    Edited,
    /// The trip holds now.
    Arranged,
    /// There are plans to choose from, and nothing has changed yet.
    Offered,
    /// The sources are in it.
    Merged,
    /// It is on its new dates.
    Shifted,
    /// It has what the sources know.
    Located,
    /// It was merged or located, but a person must look at some of it.
    Doubtful,
    /// The days cannot hold it, so nothing changed.
    Impossible,
    /// No plan was found, though there may be one, so nothing changed.
    GaveUp,
}

/// One part of a change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step {
    /// A word, such as `moved`, `cancelled` or `rebook`.
    pub kind: String,
    /// The id of its stop or route, if it is about one.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub id: Option<String>,
    /// What was done, and why.
    pub message: String,
}

impl Step {
    pub(crate) fn new(kind: &str, message: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), id: None, message: message.into() }
    }
}

/// A trip after a change. As text it is a line for each step.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// How it ended.
    pub result: Ending,
    /// The same, in a line.
    pub summary: String,
    /// What was done, and why.
    pub changes: Vec<Step>,
    /// Why it is impossible.
    pub conflict: Option<Conflict>,
    /// The plans to choose from, if those were asked for.
    pub choices: Vec<Choice>,
    /// Whether it is proved that no plan is better.
    pub optimal: bool,
    /// What the traveller should look at.
    pub notices: Notices,
    /// The text with all its findings.
    pub checked: Checked,
    /// What locating made of each stop and route.
    pub located: Option<Box<Located>>,
    /// What the map made of each stop, if it was asked.
    pub(crate) lookups: Vec<locate::Report>,
    pub(super) news: Option<Checked>,
    /// Its text, where a line for each step would not do.
    pub(super) report: Option<String>,
}

impl Outcome {
    pub(super) fn new(result: Ending, summary: String, checked: Checked) -> Self {
        Self {
            result,
            summary,
            changes: Vec::new(),
            conflict: None,
            choices: Vec::new(),
            optimal: false,
            notices: Notices::default(),
            checked,
            located: None,
            lookups: Vec::new(),
            news: None,
            report: None,
        }
    }

    /// The findings that are worth telling after this change. Most that the trip had before are left out.
    pub fn news(&self) -> &Checked {
        self.news.as_ref().unwrap_or(&self.checked)
    }

    /// Whether it was made, and leaves nothing for a person to mend. The trip may still have errors of other kinds.
    pub fn holds(&self) -> bool {
        let is_grave =
            |it: Diagnostic| it.severity == Severity::Error && super::arranging::is_about_times(&it);
        match self.result {
            Ending::Doubtful | Ending::Impossible | Ending::GaveUp => false,
            Ending::Offered => true,
            Ending::Unchanged | Ending::Edited | Ending::Arranged => {
                !self.checked.diagnostics().any(is_grave)
            }
            Ending::Repaired | Ending::Merged | Ending::Shifted | Ending::Located => self.news().passes(),
        }
    }

    /// The report for programs.
    pub fn to_json(&self) -> String {
        if let Some(located) = &self.located {
            return located.to_json(self.news());
        }
        let report = serde_json::json!({
            "version": 1,
            "result": self.result,
            "optimal": self.optimal,
            "changes": self.changes,
            "choices": self.choices,
            "conflict": self.conflict,
            "notices": self.notices,
            "findings": self.checked.findings(),
        });
        format!("{report}\n")
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(report) = &self.report {
            return f.write_str(report);
        }
        self.changes.iter().try_for_each(|step| writeln!(f, "{:<10} {}", step.kind, step.message))?;
        for (number, choice) in (1..).zip(&self.choices) {
            writeln!(f, "{number}. {choice}")?;
            choice
                .changes
                .iter()
                .try_for_each(|step| writeln!(f, "   {:<10} {}", step.kind, step.message))?;
        }
        let word = if self.result == Ending::GaveUp { "no room" } else { "impossible" };
        self.conflict.iter().try_for_each(|conflict| writeln!(f, "{word:<10} {}.", conflict.message))
    }
}

/// Why a call was not carried out.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// A text cannot be read or edited: the trip, a source, or the changes.
    Unreadable {
        /// Its name.
        name: String,
        /// The text that the findings point into.
        text: String,
        /// The findings.
        error: Error,
    },
    /// An option or a wish is wrong.
    Wrong(String),
    /// The result has a fault that the trip did not have, which is a bug in oitin.
    Unsound(String),
    /// The change has [needs](super::Engine::needs).
    Waiting,
}

impl Refusal {
    pub(crate) fn at(name: &str, text: &str) -> impl Fn(Error) -> Self {
        move |error| Self::Unreadable { name: name.to_owned(), text: text.to_owned(), error }
    }

    pub(crate) fn wrong(reason: impl ToString) -> Self {
        Self::Wrong(reason.to_string())
    }

    /// It, for this listener. A traveller gets no lines or rules, as they are not shown the text.
    pub fn words(&self, listener: Listener) -> String {
        match self {
            Self::Unreadable { name, text, error } => {
                let lines = LineIndex::new(text);
                let line = |finding: Diagnostic| match listener {
                    Listener::Traveller => Glossary::default().finding(&finding),
                    _ => finding.concise(name, &lines),
                };
                let findings = error.diagnostics().iter().take(MOST_REASONS).cloned();
                findings.map(|it| line(it.told_to(listener))).collect::<Vec<_>>().join("\n")
            }
            Self::Wrong(reason) if listener == Listener::Traveller => Glossary::default().sentence(reason),
            Self::Wrong(reason) => reason.clone(),
            Self::Unsound(fault) => {
                format!("the arrangement is not used, as it has a new fault: {fault}. That is a bug in oitin")
            }
            Self::Waiting => "the change is waiting for facts from outside".to_owned(),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words(Listener::Program))
    }
}

impl std::error::Error for Refusal {}

//! Checking one text, and the verdict on it.

use std::collections::HashSet;
use std::io::{self, Write};

use super::pointer::Pointers;
use super::repair::{Mended, Repair, apply_fixes};
use crate::document::{Document, Options};
use oitin_core::diagnostic::Listener;
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::wording::printable;
use oitin_core::diagnostic::{Diagnostic, Error, Findings, Group, LineIndex, Severity};
use oitin_core::syntax::MAX_DEPTH;
use oitin_core::timeline::coverage::{Coverage, StopsChecked};
use oitin_import::Format;

/// Brackets that are missing at one place take a pass each, and other slips seldom nest more than three deep. The
/// bound only guards against two fixes that undo each other.
const MOST_PASSES: usize = MAX_DEPTH + 8;

/// How to check.
///
/// ```
/// let mut checker = oitin::Settings::from_toml("strict = true\n[rules]\nquality = 'allow'")?.checker;
/// checker.fix = true;
/// let checked = checker.check("porto.kdl", r#"itinerary P { stop a A Go cat=Food; day "2027-04-16"; }"#);
/// assert!(checked.passes());
/// assert!(checked.text().contains("cat=food"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Checker {
    /// What to check against.
    pub options: Options,
    /// Whether warnings fail too.
    pub strict: bool,
    /// Whether to apply the certain fixes first.
    pub fix: bool,
    /// Whether the check of a trip that fails also says how [`Self::arrange`] would mend it.
    pub offers_moves: bool,
    /// Whose words the help is in.
    pub listener: Listener,
}

impl Checker {
    /// With no repair and no offer.
    pub(crate) fn check_as_it_is(&self, name: &str, text: &str) -> Checked {
        Self { fix: false, offers_moves: false, ..self.clone() }.check(name, text)
    }
    /// Checks a text. `name` stands for it in reports.
    pub fn check(&self, name: &str, text: &str) -> Checked {
        let mut text = text.to_owned();
        let mut mended = Vec::new();
        let check = |text: &str| {
            let document = Document::check(text, &self.options);
            let trip = document.trip().map(|trip| (trip.name.clone(), trip.days.first().map(|day| day.date)));
            (
                (
                    document.coverage.clone(),
                    document.format() == Format::Json,
                    trip.zip(document.if_another_is_under_way.clone()),
                ),
                document.into_reading(),
            )
        };
        let (mut about, mut reading) = check(&text);
        for _ in 0..if self.fix { MOST_PASSES } else { 0 } {
            if reading.findings.iter().all(|finding| finding.shared.fix.is_none()) {
                break;
            }
            text = apply_fixes(&text, &reading.findings, &mut mended);
            drop(reading);
            (about, reading) = check(&text);
        }
        let comments = mended.iter().filter_map(|it| it.comment.as_ref()).filter(|_| about.1);
        let comments: Vec<&str> = comments.map(String::as_str).collect();
        reading.notices.extend(
            (!comments.is_empty())
                .then(|| format!("JSON has no comments, so these were removed: {}", comments.join(" "))),
        );
        let name = name.to_owned();
        let (coverage, is_json, under_way) = about;
        let mut checked = Checked {
            name,
            text,
            findings: reading.findings,
            mended,
            notices: reading.notices,
            coverage,
            under_way,
            is_json,
            strict: self.strict,
            listener: self.listener,
            offer: None,
        };
        checked.offer = self.offers_moves.then(|| self.offer(&checked)).flatten();
        checked
    }
}

/// A text that has been checked.
#[derive(Clone, Debug)]
pub struct Checked {
    name: String,
    text: String,
    pub(super) findings: Findings,
    mended: Vec<Mended>,
    notices: Notices,
    pub(super) coverage: Coverage,
    is_json: bool,
    /// For a trip that is in progress: its name and first date, and the finding if another is too.
    under_way: Option<((String, Option<jiff::civil::Date>), Diagnostic)>,
    strict: bool,
    pub(super) listener: Listener,
    offer: Option<String>,
}

impl Checked {
    /// Adds the findings that only several files together can show. Call it once.
    pub fn compare(files: &mut [Self]) {
        let trips =
            files.iter().filter_map(|file| Some((file.under_way.as_ref()?.0.clone(), file.name.clone())));
        let trips: Vec<_> = trips.collect();
        for file in files {
            let Some((own, finding)) = file.under_way.take() else { continue };
            // The same trip in two formats is one trip.
            if let Some((_, other)) = trips.iter().find(|(trip, _)| *trip != own) {
                file.findings.push(finding.label(format!("as is {}", printable(other))));
                file.findings.sort_by_key(|finding| finding.span.start());
            }
        }
    }

    /// Stands for a file that could not be [decoded](crate::decode).
    pub fn refused(name: &str, error: Error) -> Self {
        Self {
            name: name.to_owned(),
            text: String::new(),
            findings: error.0.into_iter().collect(),
            mended: Vec::new(),
            notices: Notices::default(),
            coverage: Coverage::default(),
            under_way: None,
            is_json: false,
            strict: false,
            listener: Listener::default(),
            offer: None,
        }
    }

    /// Its name in reports.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text that the findings point into: after the fixes, if any were applied.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The findings that remain, in the order of the text.
    pub fn diagnostics(&self) -> impl ExactSizeIterator<Item = Diagnostic> {
        self.findings.diagnostics().map(|finding| finding.told_to(self.listener))
    }

    /// The fixes that were applied.
    pub fn repairs(&self) -> impl ExactSizeIterator<Item = Repair> {
        self.mended.iter().map(Mended::repair)
    }

    /// What an import left out or had to choose. Tell the user.
    pub fn notices(&self) -> &Notices {
        &self.notices
    }

    /// What the trip gives too little to check, each with what would let it be checked.
    pub fn not_checked(&self) -> Vec<String> {
        self.coverage.phrases()
    }

    /// How many of its stops could be checked against the world. `None` if it visits none.
    pub fn stops_checked(&self) -> Option<StopsChecked> {
        self.coverage.checked()
    }

    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// The verdict: no error, and in a strict check no warning.
    pub fn passes(&self) -> bool {
        !self.findings.iter().any(|finding| self.fails_by(finding.severity))
    }

    pub(crate) fn fails_by(&self, severity: Severity) -> bool {
        severity == Severity::Error || (self.strict && severity == Severity::Warning)
    }

    /// A sentence on how arranging would mend the trip, if it would and the checker [offers](Checker::offers_moves) that.
    pub fn offer(&self) -> Option<String> {
        self.offer.as_ref().map(|offer| format!("`oitin arrange {}` {offer}.", printable(&self.name)))
    }

    /// Drops the findings that `before` had too, which leaves those that an edit raised.
    #[must_use]
    pub fn since(self, before: &Self) -> Self {
        self.without(before, |_, _| false)
    }

    /// [`Self::since`], but keeps whatever still shows that the trip cannot be travelled.
    #[must_use]
    pub fn grave_or_since(self, before: &Self) -> Self {
        self.without(before, |group, severity| {
            group == Group::World || (group == Group::Schedule && severity == Severity::Error)
        })
    }

    fn without(mut self, before: &Self, stays: fn(Group, Severity) -> bool) -> Self {
        let old: HashSet<_> =
            before.findings.iter().map(|it| (it.shared.rule.name(), &it.shared.message)).collect();
        self.findings.retain(|it| {
            stays(it.shared.rule.group(), it.severity)
                || !old.contains(&(it.shared.rule.name(), &it.shared.message))
        });
        self
    }

    /// Writes a line per finding, in the form that editors can jump to.
    pub fn write_concise(&self, mut out: impl Write) -> io::Result<()> {
        let lines = self.lines();
        self.diagnostics().try_for_each(|finding| writeln!(out, "{}", finding.concise(&self.name, &lines)))
    }

    pub(super) fn pointers(&self) -> Pointers<'_> {
        Pointers::of((self.is_json && !self.findings.is_empty()).then_some(&self.text))
    }

    /// An index of the text, or of nothing if no finding will need one.
    pub(super) fn lines(&self) -> LineIndex<'_> {
        LineIndex::new(if self.findings.is_empty() { "" } else { &self.text })
    }
}

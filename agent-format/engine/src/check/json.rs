//! The report for programs. Keys may be added to a version, and are never taken away.

use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::checked::Checked;
use super::pointer::Pointers;
use super::totals::Totals;
use oitin_core::diagnostic::{Diagnostic, Fix, LineIndex, Span};

/// Writes the versioned report on these files, on one line. Nothing of it is held in memory.
pub fn write_json_report(files: &[Checked], mut out: impl Write) -> io::Result<()> {
    let Totals { errors, warnings, advice, fixed, .. } = Totals::of(files);
    serde_json::to_writer(&mut out, &Report { version: 1, errors, warnings, advice, fixed, files })?;
    writeln!(out)
}

impl Checked {
    /// Each finding as the JSON report has it.
    pub fn findings(&self) -> Vec<Finding> {
        let (lines, pointers) = (self.lines(), self.pointers());
        self.diagnostics().map(|it| Finding::new(it, &lines, &pointers)).collect()
    }
}

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    errors: usize,
    warnings: usize,
    advice: usize,
    fixed: usize,
    files: &'a [Checked],
}

/// As one of the `files` of the JSON report.
impl Serialize for Checked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let lines = self.lines();
        let pointers = self.pointers();
        let repairs = || {
            self.repairs().map(|it| Repair {
                rule: it.rule.name(),
                line: it.line,
                message: it.message,
                title: it.title,
            })
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("path", self.name())?;
        map.serialize_entry(
            "diagnostics",
            &Streamed(|| self.diagnostics().map(|it| Finding::new(it, &lines, &pointers))),
        )?;
        map.serialize_entry("fixed", &Streamed(repairs))?;
        map.serialize_entry("checked", &self.stops_checked().unwrap_or_default())?;
        map.serialize_entry("not_checked", &self.not_checked())?;
        map.end()
    }
}

/// A list whose elements are made one at a time, as they are written.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// A finding as plain data, with lines and columns.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Finding {
    /// The name of its rule.
    pub rule: &'static str,
    /// The name of that rule's group.
    pub group: &'static str,
    /// `error`, `warning` or `advice`.
    #[cfg_attr(test, ts(type = r#""error" | "warning" | "advice""#))]
    pub severity: &'static str,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    #[serde(flatten)]
    place: Place,
    /// In a JSON text, its place as a JSON Pointer.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pointer: Option<String>,
    fix: Option<Edits>,
    suggestion: Option<Edits>,
    related: Vec<PlacedText>,
}

impl Finding {
    fn new(finding: Diagnostic, lines: &LineIndex<'_>, pointers: &Pointers<'_>) -> Self {
        let placed = |span: Span, text: String| PlacedText { place: Place::new(span, lines), text };
        let edits = |fix: Fix| Edits {
            title: fix.title,
            edits: fix.edits.into_iter().map(|edit| placed(edit.span, edit.text)).collect(),
        };
        Self {
            rule: finding.rule.name(),
            group: finding.rule.group().name(),
            severity: finding.severity.name(),
            message: finding.message,
            help: finding.help,
            place: Place::new(finding.span, lines),
            pointer: pointers.to(finding.span),
            fix: finding.fix.map(edits),
            suggestion: finding.suggestion.map(|fix| edits(*fix)),
            related: finding.related.into_iter().map(|label| placed(label.span, label.text)).collect(),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Place {
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

impl Place {
    fn new(span: Span, lines: &LineIndex<'_>) -> Self {
        let start = lines.position(span.start());
        let end = lines.position(span.end());
        Self { line: start.line, column: start.column, end_line: end.line, end_column: end.column }
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct PlacedText {
    #[serde(flatten)]
    place: Place,
    text: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Edits {
    title: String,
    edits: Vec<PlacedText>,
}

#[derive(Serialize)]
struct Repair {
    rule: &'static str,
    line: usize,
    message: String,
    title: String,
}

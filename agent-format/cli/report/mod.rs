//! A file per report format, and the totals that they share.

pub mod concise;
mod excerpt;
mod github;
mod human;
pub mod json;

use oitin::{LineIndex, Repair, Report, Severity};

use crate::args::ReportFormat;
use crate::console::{Status, Stream, counted};

/// A file that has been checked.
pub struct Checked {
    pub name: String,
    /// The text that the findings point into.
    pub text: String,
    pub report: Report,
    pub repairs: Vec<Repair>,
    /// Whether the repairs were only shown, and not written.
    pub is_preview: bool,
}

pub fn render(checked: &Checked, format: ReportFormat, colour: bool) -> String {
    let (name, findings) = (&checked.name, &checked.report.diagnostics);
    let lines = LineIndex::new(if findings.is_empty() { "" } else { &checked.text });
    match format {
        ReportFormat::Json => json::file(checked, &lines),
        ReportFormat::Human if checked.repairs.is_empty() => {
            human::render(name, &checked.text, findings, colour)
        }
        ReportFormat::Human => {
            repairs(checked, human::MOST_SHOWN) + "\n" + &human::render(name, &checked.text, findings, colour)
        }
        ReportFormat::Concise => {
            repairs(checked, usize::MAX)
                + &findings.iter().map(|finding| concise::line(name, &lines, finding)).collect::<String>()
        }
        ReportFormat::Github => {
            findings.iter().map(|finding| github::annotation(name, &lines, finding)).collect()
        }
    }
}

fn repairs(checked: &Checked, most: usize) -> String {
    let verb = if checked.is_preview { "would fix" } else { "fixed" };
    let line = |repair: &Repair| {
        format!(
            "{}:{}: {verb}[{}]: {} ({})\n",
            checked.name,
            repair.line,
            repair.rule.name(),
            repair.message,
            repair.title
        )
    };
    let rest = checked.repairs.len().saturating_sub(most);
    checked
        .repairs
        .iter()
        .take(most)
        .map(line)
        .chain((rest > 0).then(|| format!("{}: {verb} {rest} more\n", checked.name)))
        .collect()
}

/// Why a command other than `validate` could not use a file, for standard error.
pub fn refusal(name: &str, text: &str, error: &oitin::Error) -> String {
    let findings = error.diagnostics();
    let can_be_fixed = findings.iter().any(|finding| finding.fix.is_some());
    let advice = if can_be_fixed { "; `oitin validate --fix` repairs what is certain" } else { "" };
    let report = human::render(name, text, findings, Stream::Err.takes_colour());
    format!("{report}error: {name} has {}{advice}\n", counted(findings.len(), "error"))
}

#[derive(Default)]
pub struct Totals {
    files: usize,
    errors: usize,
    warnings: usize,
    advice: usize,
    fixable: usize,
    fixed: usize,
    /// Warnings that count as failures.
    strict_warnings: usize,
    /// Files that could not be read or written.
    pub failures: usize,
}

impl Totals {
    pub fn of(Checked { report, repairs, .. }: &Checked, is_strict: bool) -> Self {
        let warnings = report.count(Severity::Warning);
        Self {
            files: 1,
            errors: report.count(Severity::Error),
            warnings,
            advice: report.count(Severity::Advice),
            fixable: report.diagnostics.iter().filter(|finding| finding.fix.is_some()).count(),
            fixed: repairs.len(),
            strict_warnings: if is_strict { warnings } else { 0 },
            failures: 0,
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.files += other.files;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.advice += other.advice;
        self.fixable += other.fixable;
        self.fixed += other.fixed;
        self.strict_warnings += other.strict_warnings;
    }

    /// A fix that was only shown leaves the file as faulty as it was.
    pub fn status(&self, is_preview: bool) -> Status {
        match () {
            () if self.failures > 0 => Status::Failed,
            () if self.errors + self.strict_warnings > 0 || (is_preview && self.fixed > 0) => {
                Status::BadInput
            }
            () => Status::Fine,
        }
    }

    pub fn summary(&self, is_preview: bool) -> String {
        if self.files + self.failures == 0 {
            return "Checked 0 files: found no *.oitinerary.kdl or *.oitinerary.json file to check.\n"
                .to_owned();
        }
        let mut found = vec![counted(self.errors, "error"), counted(self.warnings, "warning")];
        found.extend((self.advice > 0).then(|| format!("{} of advice", counted(self.advice, "piece"))));
        let mut sentences = vec![format!("Checked {}: {}.", counted(self.files, "file"), found.join(", "))];
        let remarks = [
            (
                self.fixed,
                format!(
                    "{} {}.",
                    if is_preview { "That is after --fix would apply" } else { "Applied" },
                    counted(self.fixed, "fix")
                ),
            ),
            (self.fixable, format!("--fix repairs {}.", self.fixable)),
            (
                if self.errors == 0 { self.strict_warnings } else { 0 },
                "Warnings fail a strict check.".to_owned(),
            ),
            (self.failures, format!("{} could not be read or written.", counted(self.failures, "file"))),
        ];
        sentences.extend(remarks.into_iter().filter(|(count, _)| *count > 0).map(|(_, sentence)| sentence));
        sentences.join(" ") + "\n"
    }
}

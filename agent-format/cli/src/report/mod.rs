//! The reports for a terminal and for GitHub. The library writes the others.

mod excerpt;
mod github;
mod human;

use std::io::{self, Write};

use oitin_engine::{Checked, LineIndex, Totals};

use crate::args::ReportFormat;
use crate::console::{Stream, counted};

pub struct Reporter {
    pub format: ReportFormat,
    pub colour: bool,
    /// Whether the repairs were only shown, and not written.
    pub is_preview: bool,
}

impl Reporter {
    pub fn write(&self, files: &[Checked], out: &mut impl Write) -> io::Result<()> {
        match self.format {
            ReportFormat::Json => oitin_engine::write_json_report(files, out),
            ReportFormat::Human => files.iter().try_for_each(|file| {
                if file.repairs().len() > 0 {
                    self.write_repairs(file, human::MOST_SHOWN, out)?;
                    writeln!(out)?;
                }
                out.write_all(
                    human::render(file.name(), file.text(), file.diagnostics(), self.colour).as_bytes(),
                )
            }),
            ReportFormat::Concise => files.iter().try_for_each(|file| {
                self.write_repairs(file, usize::MAX, out)?;
                file.write_concise(&mut *out)
            }),
            ReportFormat::Github => files.iter().try_for_each(|file| {
                let lines = LineIndex::new(file.text());
                let path = github::from_root(file.name());
                file.diagnostics()
                    .try_for_each(|finding| write!(out, "{}", github::annotation(&path, &lines, &finding)))
            }),
        }
    }

    fn write_repairs(&self, file: &Checked, most: usize, out: &mut impl Write) -> io::Result<()> {
        let name = file.name();
        let verb = if self.is_preview { "would fix" } else { "fixed" };
        for repair in file.repairs().take(most) {
            let rule = repair.rule.name();
            writeln!(out, "{name}:{}: {verb}[{rule}]: {} ({})", repair.line, repair.message, repair.title)?;
        }
        match file.repairs().len().saturating_sub(most) {
            0 => Ok(()),
            rest => writeln!(out, "{name}: {verb} {rest} more"),
        }
    }

    /// The closing line. `failures` are the files that could not be read or written.
    pub fn summary(&self, files: &[Checked], failures: usize) -> String {
        let totals = Totals::of(files);
        if totals.files + failures == 0 {
            return "Checked 0 files: found no *.oitinerary.kdl or *.oitinerary.json file to check.\n"
                .to_owned();
        }
        let mut summary = format!("Checked {}: {totals}.", counted(totals.files, "file"));
        if totals.fixed > 0 {
            let verb = if self.is_preview { "That is after --fix would apply" } else { "Applied" };
            summary += &format!(" {verb} {}.", counted(totals.fixed, "fix"));
        }
        if totals.fixable > 0 {
            summary += &format!(" --fix repairs {}.", totals.fixable);
        }
        if totals.failing > 0 && totals.errors == 0 {
            summary += " Warnings fail a strict check.";
        }
        if failures > 0 {
            summary += &format!(" {} could not be read or written.", counted(failures, "file"));
        }
        summary.extend(oitin_engine::coverage(files).checked().map(|stops| format!(" {stops}")));
        summary.extend(oitin_engine::not_checked(files).map(|gaps| format!(" {gaps}")));
        summary.extend(files.iter().filter_map(Checked::offer).map(|offer| format!(" {offer}")));
        summary + "\n"
    }
}

/// Why a command other than `validate` could not use a file, for standard error.
pub fn refusal(name: &str, text: &str, error: &oitin_engine::Error) -> String {
    let findings = error.diagnostics();
    let can_be_fixed = findings.iter().any(|finding| finding.fix.is_some());
    let advice = if can_be_fixed { "; `oitin validate --fix` repairs what is certain" } else { "" };
    let report = human::render(name, text, findings.iter().cloned(), Stream::Err.takes_colour());
    format!("{report}error: {name} has {}{advice}\n", counted(findings.len(), "error"))
}

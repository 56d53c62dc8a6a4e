//! What several checks add up to.

use super::checked::Checked;
use oitin_core::diagnostic::Severity;
use oitin_core::diagnostic::wording::counted;
use oitin_core::timeline::coverage::Coverage;

/// The sums over several checked files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// How many files were checked.
    pub files: usize,
    /// How many of them do not pass.
    pub failing: usize,
    /// Errors that remain.
    pub errors: usize,
    /// Warnings that remain.
    pub warnings: usize,
    /// Advice that remains.
    pub advice: usize,
    /// Findings that remain and have a fix.
    pub fixable: usize,
    /// Fixes that were applied.
    pub fixed: usize,
}

impl Totals {
    /// Adds them up.
    pub fn of(files: &[Checked]) -> Self {
        let sum = |count: fn(&Checked) -> usize| files.iter().map(count).sum();
        Self {
            files: files.len(),
            failing: files.iter().filter(|file| !file.passes()).count(),
            errors: sum(|file| file.count(Severity::Error)),
            warnings: sum(|file| file.count(Severity::Warning)),
            advice: sum(|file| file.count(Severity::Advice)),
            fixable: sum(|file| file.findings.iter().filter(|finding| finding.shared.fix.is_some()).count()),
            fixed: sum(|file| file.repairs().len()),
        }
    }
}

/// `2 errors, 0 warnings, 1 piece of advice`.
impl std::fmt::Display for Totals {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {}", counted(self.errors, "error"), counted(self.warnings, "warning"))?;
        if self.advice > 0 {
            write!(f, ", {} of advice", counted(self.advice, "piece"))?;
        }
        Ok(())
    }
}

/// One line on what the check of these files did not cover. `None` if none of them holds a trip.
pub fn not_checked(files: &[Checked]) -> Option<String> {
    let phrases = coverage(files).phrases();
    (!phrases.is_empty()).then(|| format!("Not checked: {}.", phrases.join("; ")))
}

/// What the check of these files covered.
pub fn coverage(files: &[Checked]) -> Coverage {
    let mut all = Coverage::default();
    files.iter().for_each(|file| all.add(&file.coverage));
    all
}

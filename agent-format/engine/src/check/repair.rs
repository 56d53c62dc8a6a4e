//! Applying the certain fixes.

use std::collections::BTreeMap;

use oitin_core::diagnostic::wording::printable;
use oitin_core::diagnostic::{Findings, LineIndex, Rule, Slip, Span, Stored, apply_edits};

/// A fix that was applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    /// The rule that was broken.
    pub rule: &'static Rule,
    /// The line, in the text as it was just before this fix.
    pub line: usize,
    /// What was wrong.
    pub message: String,
    /// What was done, as an instruction.
    pub title: String,
}

/// A finding whose fix was applied, with its line.
#[derive(Clone, Debug)]
pub(crate) struct Mended {
    line: usize,
    finding: Stored,
    /// The JSON comment that it removed.
    pub(crate) comment: Option<String>,
}

impl Mended {
    pub(crate) fn new(finding: &Stored, lines: &LineIndex<'_>) -> Self {
        Self { line: lines.position(finding.span.start()).line, finding: finding.clone(), comment: None }
    }

    pub(crate) fn repair(&self) -> Repair {
        let finding = &self.finding.shared;
        let title = finding.fix.as_ref().map(|fix| fix.title.clone()).unwrap_or_default();
        Repair { rule: finding.rule, line: self.line, message: finding.message.clone(), title }
    }
}

/// Applies each fix that overlaps no earlier one, adds those to `mended`, and returns the new text.
pub(super) fn apply_fixes(text: &str, findings: &Findings, mended: &mut Vec<Mended>) -> String {
    let lines = LineIndex::new(text);
    let mut accepted: BTreeMap<Span, &str> = BTreeMap::new();
    for finding in findings.iter().filter(|finding| finding.shared.fix.is_some()) {
        if finding.edits().all(|(span, _)| !overlaps(&accepted, span)) {
            accepted.extend(finding.edits());
            let is_removed =
                finding.shared.slip == Some(Slip::Comment) && finding.edits().all(|(_, new)| new.is_empty());
            let comment = is_removed.then(|| printable(finding.span.of(text).trim_end()).into_owned());
            mended.push(Mended { comment, ..Mended::new(finding, &lines) });
        }
    }
    apply_edits(text, accepted)
}

fn overlaps(accepted: &BTreeMap<Span, &str>, span: Span) -> bool {
    let before = accepted.range(..span).next_back().is_some_and(|(other, _)| other.end() > span.start());
    let after =
        accepted.range(span..).next().is_some_and(|(other, _)| *other == span || other.start() < span.end());
    before || after
}

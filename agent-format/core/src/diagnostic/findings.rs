//! A list of findings that stores a repeated one once.
//!
//! A model that makes a slip makes it on every line. Each such finding would take ten times the room of its line.

use std::collections::HashSet;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::{Diagnostic, Severity, Span};

/// A finding in a [`Findings`].
#[derive(Clone, Debug)]
pub struct Stored {
    pub span: Span,
    pub severity: Severity,
    /// The finding as if it stood at offset 0. Its spans mean nothing until [`Self::get`] moves them back.
    pub shared: Arc<Diagnostic>,
}

impl Stored {
    pub fn get(&self) -> Diagnostic {
        moved(Diagnostic::clone(&self.shared), self.span).severity(self.severity)
    }

    /// The edits of its fix, if it has one.
    pub fn edits(&self) -> impl Iterator<Item = (Span, &str)> {
        let edits = self.shared.fix.iter().flat_map(|fix| &fix.edits);
        edits.map(|edit| (edit.span.moved(self.shared.span, self.span), edit.text.as_str()))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Findings {
    list: Vec<Stored>,
    known: HashSet<Arc<Diagnostic>>,
}

impl Findings {
    pub fn push(&mut self, finding: Diagnostic) {
        let stored = self.store(finding);
        self.list.push(stored);
    }

    pub(crate) fn replace(&mut self, index: usize, finding: Diagnostic) {
        self.list[index] = self.store(finding);
    }

    pub fn diagnostics(&self) -> impl ExactSizeIterator<Item = Diagnostic> {
        self.list.iter().map(Stored::get)
    }

    pub fn blocks_reading(&self) -> bool {
        self.list.iter().any(|finding| finding.shared.blocks_reading())
    }

    fn store(&mut self, finding: Diagnostic) -> Stored {
        let Diagnostic { span, severity, .. } = finding;
        let at_start = moved(finding, Span::at(0));
        let shared = self.known.get(&at_start).cloned().unwrap_or_else(|| {
            let new = Arc::new(at_start);
            self.known.insert(Arc::clone(&new));
            new
        });
        Stored { span, severity, shared }
    }
}

/// The same finding, starting where `place` does.
fn moved(mut finding: Diagnostic, place: Span) -> Diagnostic {
    let old = finding.span;
    let fixes = finding.fix.iter_mut().chain(finding.suggestion.as_deref_mut());
    let edited = fixes.flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
    let related = finding.related.iter_mut().map(|label| &mut label.span);
    for span in edited.chain(related).chain([&mut finding.span]) {
        *span = span.moved(old, place);
    }
    finding
}

impl Deref for Findings {
    type Target = Vec<Stored>;

    fn deref(&self) -> &Vec<Stored> {
        &self.list
    }
}

impl DerefMut for Findings {
    fn deref_mut(&mut self) -> &mut Vec<Stored> {
        &mut self.list
    }
}

impl Extend<Diagnostic> for Findings {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, findings: I) {
        findings.into_iter().for_each(|finding| self.push(finding));
    }
}

impl FromIterator<Diagnostic> for Findings {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(findings: I) -> Self {
        let mut all = Self::default();
        all.extend(findings);
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::format_rules::SYNTAX;
    use crate::diagnostic::{Edit, Slip};

    #[test]
    fn the_same_finding_at_two_places_is_stored_once_and_comes_back_whole() {
        let at = |start: usize| {
            Diagnostic::new(&SYNTAX, Span::new(start, start + 1), "a comma")
                .related(Span::new(start - 5, start - 2), "after this")
                .slip(Slip::Punctuation, "remove it", vec![Edit::delete(Span::new(start - 1, start + 1))])
        };
        let findings: Findings = [at(10), at(900)].into_iter().collect();
        assert_eq!(findings.known.len(), 1);
        assert_eq!(findings.diagnostics().collect::<Vec<_>>(), [at(10), at(900)]);
    }
}

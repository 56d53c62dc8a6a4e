//! Findings as miette diagnostics. They hold no text, so an application adds it with `with_source_code`.

use std::fmt::Display;

use miette::LabeledSpan;

use super::{Diagnostic, Error, Severity};

impl miette::Diagnostic for Diagnostic {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.rule.name()))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Advice => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let primary = LabeledSpan::new_primary_with_span(self.label.clone(), self.span.range());
        let related = self.related.iter().map(|label| LabeledSpan::at(label.span.range(), &label.text));
        Some(Box::new(std::iter::once(primary).chain(related)))
    }
}

/// It is its first finding, and the others are related to it.
impl miette::Diagnostic for Error {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        self.diagnostics().first()?.code()
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        miette::Diagnostic::help(self.diagnostics().first()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.diagnostics().first()?.labels()
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.diagnostics().iter().skip(1).map(|finding| finding as &dyn miette::Diagnostic)))
    }
}

//! Findings: where they are, what they say, and the edits that mend them.

mod error;
mod fix;
pub(crate) mod format_rules;
mod rule;
mod span;
pub(crate) mod wording;

pub use error::Error;
pub(crate) use fix::apply_fixes;
pub use fix::{Edit, Fix};
pub(crate) use rule::rule;
pub use rule::{Group, Rule, Severity};
pub use span::{LineIndex, Position, Span};

/// One mistake, at its place in the text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The rule that was broken.
    pub rule: &'static Rule,
    /// The rule's severity, after any setting that changes it.
    pub severity: Severity,
    /// What is wrong, on one line. Control characters from the file are escaped.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The text at fault.
    pub span: Span,
    /// A few words to print under that text.
    pub label: Option<String>,
    /// The other places involved.
    pub related: Vec<Label>,
    /// The repair, where only one is possible.
    pub fix: Option<Fix>,
}

/// A second place that a finding involves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Label {
    /// Where it is.
    pub span: Span,
    /// Its part in the finding.
    pub text: String,
}

impl Diagnostic {
    pub(crate) fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.severity(),
            message: wording::printable_owned(message.into()),
            help: None,
            span,
            label: None,
            related: Vec::new(),
            fix: None,
        }
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(wording::printable_owned(help.into()));
        self
    }

    pub(crate) fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(wording::printable_owned(label.into()));
        self
    }

    pub(crate) fn related(mut self, span: Span, text: impl Into<String>) -> Self {
        if span != self.span && self.related.iter().all(|label| label.span != span) {
            self.related.push(Label { span, text: wording::printable_owned(text.into()) });
        }
        self
    }

    pub(crate) fn severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    /// Attaches a fix, whose title doubles as the help unless there is one already.
    pub(crate) fn fix(mut self, title: impl Into<String>, edits: Vec<Edit>) -> Self {
        let title = wording::printable_owned(title.into());
        self.help.get_or_insert_with(|| title.clone());
        self.fix = Some(Fix { title, edits });
        self
    }

    /// Attaches the fix that writes `text` in place of the text at fault.
    pub(crate) fn replace_with(self, text: impl Into<String>) -> Self {
        let text = text.into();
        let title = format!("write {}", wording::shortened(&text));
        let edit = Edit::new(self.span, text);
        self.fix(title, vec![edit])
    }

    /// Whether this keeps the file from being read as it was meant.
    pub(crate) fn blocks_reading(&self) -> bool {
        self.severity == Severity::Error && self.rule.group() == Group::Format
    }
}

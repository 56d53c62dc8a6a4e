//! Findings: where they are, what they say, and the edits that mend them.

mod error;
mod findings;
mod fix;
pub mod format_rules;
#[cfg(feature = "miette")]
mod miette;
mod notice;
mod rule;
mod span;
pub mod wording;

pub use error::Error;
pub use findings::{Findings, Stored};
pub use fix::{Edit, Fix};
pub use fix::{Slip, apply_edits};
pub use notice::{Listener, Notice, Notices, Remedy};
pub(crate) use rule::rule;
pub use rule::{Group, Rule, Severity};
pub use span::{LineIndex, Position, Span};

/// One mistake, at its place in the text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// The rule that was broken.
    pub rule: &'static Rule,
    /// The rule's severity, after any setting that changes it.
    pub severity: Severity,
    /// What is wrong, on one line. Control characters from the file are escaped.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// What the help ends in, where that depends on the front end.
    #[doc(hidden)]
    pub remedy: Option<Remedy>,
    /// The text at fault.
    pub span: Span,
    /// A few words to print under that text.
    pub label: Option<String>,
    /// The other places involved.
    pub related: Vec<Label>,
    /// The repair, where only one is possible.
    pub fix: Option<Fix>,
    /// The edits behind a "did you mean". They are a guess, so a repair never applies them.
    pub suggestion: Option<Box<Fix>>,
    /// The kind of slip, if the text was read as it was meant in spite of this.
    #[doc(hidden)]
    pub slip: Option<Slip>,
}

/// A second place that a finding involves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    /// Where it is.
    pub span: Span,
    /// Its part in the finding.
    pub text: String,
}

impl Diagnostic {
    /// `name:line:column: severity[rule]: message (help)`, where `lines` indexes the text.
    pub fn concise(&self, name: &str, lines: &LineIndex<'_>) -> String {
        let Position { line, column } = lines.position(self.span.start());
        let help = self.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        format!(
            "{name}:{line}:{column}: {}[{}]: {}{help}",
            self.severity.name(),
            self.rule.name(),
            self.message
        )
    }

    #[doc(hidden)]
    pub fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.severity(),
            message: wording::printable_owned(message.into()),
            help: None,
            remedy: None,
            span,
            label: None,
            related: Vec::new(),
            fix: None,
            suggestion: None,
            slip: None,
        }
    }

    #[doc(hidden)]
    pub fn help(mut self, help: impl Into<Notice>) -> Self {
        let help = help.into();
        (self.help, self.remedy) = (Some(wording::printable_owned(help.text)), help.remedy);
        self
    }

    /// The same finding, with its help in this listener's words.
    pub fn told_to(mut self, listener: Listener) -> Self {
        if let Some((help, remedy)) = self.help.as_mut().zip(self.remedy.take()) {
            *help = remedy.reworded(help, listener);
        }
        self
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(wording::printable_owned(label.into()));
        self
    }

    pub fn related(mut self, span: Span, text: impl Into<String>) -> Self {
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

    /// Marks a mistake that has one reading, and attaches the fix that writes it.
    pub(crate) fn slip(mut self, kind: Slip, title: impl Into<String>, edits: Vec<Edit>) -> Self {
        self.slip = Some(kind);
        self.fix(title, edits)
    }

    /// Marks a slip whose fix is to write `text` in place of the text at fault.
    pub(crate) fn replace_with(self, kind: Slip, text: impl Into<String>) -> Self {
        let Fix { title, edits } = Fix::writing(self.span, text.into());
        self.slip(kind, title, edits)
    }

    /// Suggests `text` in place of the text at fault.
    pub(crate) fn suggest(mut self, text: impl Into<String>) -> Self {
        self.suggestion = Some(Box::new(Fix::writing(self.span, text.into())));
        self
    }

    /// Takes a slip back, as the text has another reading too. Its fix becomes a suggestion.
    pub(crate) fn in_doubt(mut self) -> Self {
        self.slip = None;
        self.suggestion = self.fix.take().map(Box::new).or(self.suggestion);
        self
    }

    /// Whether this keeps the file from being read as it was meant.
    #[doc(hidden)]
    pub fn blocks_reading(&self) -> bool {
        self.severity == Severity::Error && self.rule.group() == Group::Format && self.slip.is_none()
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

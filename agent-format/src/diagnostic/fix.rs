//! Repairs, as edits to the text.

use std::collections::BTreeMap;

use super::{Diagnostic, Span};

/// A repair that has one reading and invents nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fix {
    /// What the repair does, as an instruction.
    pub title: String,
    /// The edits, to be applied all together or not at all.
    pub edits: Vec<Edit>,
}

/// Text to put in place of a span.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// What is replaced. An empty span inserts.
    pub span: Span,
    /// What takes its place.
    pub text: String,
}

impl Edit {
    pub(crate) fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub(crate) fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::new(Span::at(offset), text)
    }

    pub(crate) fn delete(span: Span) -> Self {
        Self::new(span, "")
    }
}

/// Applies each fix that overlaps no earlier one, and returns the new text with the findings it mended.
pub(crate) fn apply_fixes(text: &str, findings: Vec<Diagnostic>) -> (String, Vec<Diagnostic>) {
    let mut accepted: BTreeMap<Span, &str> = BTreeMap::new();
    let mut mended = vec![false; findings.len()];
    for (finding, mended) in findings.iter().zip(&mut mended) {
        let Some(fix) = &finding.fix else { continue };
        if fix.edits.iter().all(|edit| !overlaps(&accepted, edit.span)) {
            accepted.extend(fix.edits.iter().map(|edit| (edit.span, edit.text.as_str())));
            *mended = true;
        }
    }
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for (span, replacement) in accepted {
        result.push_str(Span::new(copied, span.start()).of(text));
        result.push_str(replacement);
        copied = span.end();
    }
    result.push_str(Span::new(copied, text.len()).of(text));
    (
        result,
        findings.into_iter().zip(mended).filter_map(|(finding, mended)| mended.then_some(finding)).collect(),
    )
}

fn overlaps(accepted: &BTreeMap<Span, &str>, span: Span) -> bool {
    let before = accepted.range(..span).next_back().is_some_and(|(other, _)| other.end() > span.start());
    let after =
        accepted.range(span..).next().is_some_and(|(other, _)| *other == span || other.start() < span.end());
    before || after
}

//! Bringing the scanner's findings and the reader's together, as fixes that lose nothing.

use std::collections::HashMap;

use crate::diagnostic::format_rules::{INVALID_VALUE, MISSING_FIELD, NONSTANDARD_SPELLING};
use crate::diagnostic::{Findings, Slip, Span};
use crate::syntax::{comments, line_ending};

/// `min=1.5h` needs quotes to be KDL and respelling to be hours, but it is one mistake with one fix.
pub(super) fn merge(text: &str, mut of_syntax: Findings, of_reading: &Findings) -> Findings {
    if of_reading.is_empty() {
        return of_syntax;
    }
    let by_span: HashMap<Span, usize> =
        of_syntax.iter().enumerate().map(|(index, finding)| (finding.span, index)).collect();
    for finding in of_reading.diagnostics() {
        let Some(&index) = by_span.get(&finding.span) else {
            of_syntax.push(finding);
            continue;
        };
        let mut first = of_syntax[index].get();
        let lacks_quotes = first.slip == Some(Slip::Unquoted);
        let rewrites_value =
            first.slip.is_some() && of_syntax[index].edits().all(|(span, _)| span == first.span);
        let is_wrong_value = *finding.rule == INVALID_VALUE || *finding.rule == MISSING_FIELD;
        if *finding.rule == NONSTANDARD_SPELLING && rewrites_value {
            if lacks_quotes {
                first.message = finding.message;
            }
            first.help = finding.help;
            first.fix = finding.fix;
            of_syntax.replace(index, first);
        } else if is_wrong_value && (lacks_quotes || finding.span.of(text) == "null") {
            // Valid KDL would not make a wrong value right, and this finding says what would.
            of_syntax.replace(index, finding);
        } else {
            of_syntax.push(finding);
        }
    }
    of_syntax
}

/// Puts the comments that a fix would write over after what it writes.
pub(super) fn keep_comments(text: &str, comments: &[Span], findings: &mut Findings) {
    if comments.is_empty() {
        return;
    }
    let line_ending = line_ending(text);
    for index in 0..findings.len() {
        let stored = &findings[index];
        let is_about_comment = stored.shared.slip == Some(Slip::Comment);
        if is_about_comment || stored.edits().all(|(span, _)| comments::within(comments, span).is_empty()) {
            continue;
        }
        let mut finding = stored.get();
        for edit in finding.fix.iter_mut().flat_map(|fix| &mut fix.edits) {
            edit.text += &comments::inline(text, comments, edit.span, line_ending);
        }
        findings.replace(index, finding);
    }
}

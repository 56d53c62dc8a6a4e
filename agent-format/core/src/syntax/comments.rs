//! Keeping the comments in a stretch of KDL that is rewritten or removed.

use super::token::end_of_node;
use crate::diagnostic::Span;

/// Those of `comments`, which are in the order of the text, that lie within `span`.
pub(crate) fn within(comments: &[Span], span: Span) -> &[Span] {
    let first = comments.partition_point(|comment| comment.start() < span.start());
    let count = comments[first..].partition_point(|comment| comment.end() <= span.end());
    &comments[first..first + count]
}

/// The comments within `span`, as comments that can stand anywhere on a line of their own. What a `/-` comments out
/// might be no node by itself, so its lines start with `//`.
pub(crate) fn detached(text: &str, comments: &[Span], span: Span) -> Vec<String> {
    let mut detached = Vec::new();
    let mut taken = 0;
    for comment in within(comments, span) {
        if comment.start() < taken {
            continue;
        }
        if comment.of(text) == "/-" {
            taken = end_of_node(&text[..span.end()], comment.start());
            let lines = text[comment.start()..taken].split(['\n', '\r']).filter(|line| !line.is_empty());
            detached.extend(lines.map(|line| format!("// {}", line.trim())));
        } else {
            detached.push(comment.of(text).to_owned());
        }
    }
    detached
}

/// The comments within `span`, to follow a value within a node. One that takes the rest of its line comes after a
/// backslash, which carries the node on.
pub(crate) fn inline(text: &str, comments: &[Span], span: Span, line_ending: &str) -> String {
    let keep = |comment: String| {
        if comment.starts_with("/*") { format!(" {comment}") } else { format!(" \\ {comment}{line_ending}") }
    };
    detached(text, comments, span).into_iter().map(keep).collect()
}

//! Putting edits in order, and applying them to a part that moves.

use crate::diagnostic::{Edit, Span};

/// Sorts edits, and joins those that touch. Insertions at one place stay in the order in which they were made.
pub(super) fn in_order(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| edit.span);
    let mut joined: Vec<Edit> = Vec::new();
    for edit in edits {
        match joined.last_mut() {
            Some(last) if edit.span.start() <= last.span.end() => {
                last.span = last.span.to(edit.span);
                last.text += &edit.text;
            }
            _ => joined.push(edit),
        }
    }
    joined
}

/// The part of `text` that `span` covers, after edits that lie within it.
pub(super) fn edited_part(text: &str, span: Span, edits: Vec<Edit>) -> String {
    let mut edits = in_order(edits);
    for edit in &mut edits {
        edit.span = Span::new(
            edit.span.start().saturating_sub(span.start()),
            edit.span.end().saturating_sub(span.start()),
        );
    }
    Edit::apply(span.of(text), &edits)
}

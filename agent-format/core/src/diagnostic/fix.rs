//! Repairs, as edits to the text.

use super::span::Span;
use super::wording::{printable_owned, shortened};

/// The kinds of mistake that have one reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slip {
    /// Chat or a code fence around the document.
    Wrapping,
    /// A comment that the notation does not take.
    Comment,
    /// A comma, colon, semicolon, bullet or line break, missing or extra.
    Punctuation,
    /// A brace or bracket that is missing, extra or out of place.
    Bracket,
    /// A character that takes no room.
    Invisible,
    /// A value with no quotes that needs them.
    Unquoted,
    /// Quotes or escapes of the wrong kind.
    Quoting,
    /// Another name for a field.
    Name,
    /// Another spelling of a value.
    Spelling,
}

/// A repair that has one reading and invents nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    /// What the repair does, as an instruction.
    pub title: String,
    /// The edits, to be applied all together or not at all.
    pub edits: Vec<Edit>,
}

/// Text to put in place of a span.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    /// What is replaced. An empty span inserts.
    pub span: Span,
    /// What takes its place.
    pub text: String,
}

impl Edit {
    /// `text` after `edits`, such as those of one [`Fix`] or of `oitin::Document::update`.
    pub fn apply(text: &str, edits: &[Self]) -> String {
        let mut in_order: Vec<(Span, &str)> =
            edits.iter().map(|edit| (edit.span, edit.text.as_str())).collect();
        in_order.sort_by_key(|(span, _)| *span);
        apply_edits(text, in_order)
    }

    #[doc(hidden)]
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    #[doc(hidden)]
    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::new(Span::at(offset), text)
    }

    pub(crate) fn delete(span: Span) -> Self {
        Self::new(span, "")
    }
}

impl Fix {
    pub(super) fn writing(span: Span, text: String) -> Self {
        Self {
            title: printable_owned(format!("write {}", shortened(&text))),
            edits: vec![Edit::new(span, text)],
        }
    }
}

/// `text` after `edits`, which are in its order and do not overlap.
pub fn apply_edits<'e>(text: &str, edits: impl IntoIterator<Item = (Span, &'e str)>) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for (span, replacement) in edits {
        result.push_str(Span::new(copied, span.start()).of(text));
        result.push_str(replacement);
        copied = span.end();
    }
    result + Span::new(copied, text.len()).of(text)
}

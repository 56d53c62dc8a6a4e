//! Lists in brackets, as JSON has them: `tags ["a", "b"]` and `coord=(38.7, -9.1)`.

use super::head::{Head, Role, ScannedEntry, Word};
use super::scan::Scanner;
use crate::diagnostic::{Slip, Span};
use crate::model::shape::Kind;
use crate::model::vocabulary::kind_of;
use crate::syntax::lines::ahead;

const MESSAGE: &str = "KDL has no lists in brackets";

impl<'a> Scanner<'a> {
    /// Takes a list as a node's arguments, if that is what stands here.
    pub(super) fn list_as_arguments(&mut self, head: &mut Head<'a>, is_spaced: bool) -> bool {
        let Some((span, elements)) = self.list(head.name.name()) else { return false };
        let arguments =
            elements.iter().filter_map(|element| element.literal.as_deref()).collect::<Vec<_>>().join(" ");
        self.slip(
            Slip::Punctuation,
            span,
            MESSAGE,
            "write the values one after another",
            &if is_spaced { arguments } else { format!(" {arguments}") },
        );
        head.entries.extend(elements.into_iter().map(|value| ScannedEntry { key: None, value }));
        true
    }

    /// Takes a list as a property's one string, if that is what stands here and the string would mean the same.
    pub(super) fn list_as_text(&mut self, key: &str) -> Option<Word<'a>> {
        let (span, elements) = self.list(key)?;
        let is_split_again = matches!(key, "tags" | "coord" | "coords" | "coordinates" | "dur" | "cost");
        let fits = |element: &Word<'_>| {
            !element.name().contains([',', '"', '#']) && (is_split_again || elements.len() == 1)
        };
        if !elements.iter().all(fits) {
            self.offset = span.start();
            return None;
        }
        let literal = format!("\"{}\"", elements.iter().map(Word::name).collect::<Vec<_>>().join(", "));
        self.slip(Slip::Punctuation, span, MESSAGE, "write the values in one string", &literal);
        Some(Word { span, literal: Some(literal.into()) })
    }

    /// Any slip in an element is mended with the list, and not reported on its own.
    fn list(&mut self, field: &str) -> Option<(Span, Vec<Word<'a>>)> {
        let close = match self.rest().as_bytes() {
            [b'[', ..] => ']',
            [b'(', b'0'..=b'9' | b'-', ..] => ')',
            _ => return None,
        };
        let (inside, _) = ahead(self.text, self.offset).split_once(close)?;
        if !matches!(kind_of(field), Some(Kind::Texts | Kind::One(_)))
            || inside.contains(['{', '}'])
            || inside.contains("//")
        {
            return None;
        }
        let start = self.offset;
        let findings = self.tree.findings.len();
        self.offset += 1;
        let mut elements: Vec<Word<'a>> = Vec::new();
        while elements.last().is_none_or(Word::is_readable) {
            self.offset = self.text.len()
                - self.rest().trim_start_matches(|c: char| c == ',' || c.is_whitespace()).len();
            if self.rest().starts_with(close) {
                break;
            }
            elements.push(self.word(Role::Element));
        }
        self.tree.findings.truncate(findings);
        let is_readable = elements.last().is_some_and(Word::is_readable);
        self.offset = if is_readable { self.offset + 1 } else { start };
        is_readable.then(|| (Span::new(start, self.offset), elements))
    }
}

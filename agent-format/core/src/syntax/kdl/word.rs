//! Scans one name or value, and works out the literal that was meant.

use std::borrow::Cow;

use super::head::{Role, Word};
use super::scan::Scanner;
use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::{Diagnostic, Slip, Span};
use crate::syntax::dialect::Dialect;
use crate::syntax::quote::quote;
use crate::syntax::strings::{self, Mended};
use crate::syntax::token::{Token, TokenKind, token_at};

impl<'a> Scanner<'a> {
    pub(super) fn word(&mut self, role: Role<'_, 'a>) -> Word<'a> {
        let start = self.offset;
        let token = self.peek();
        let mended = match token.kind {
            TokenKind::String => self.mend_string(token),
            TokenKind::Word if token.span.of(self.text) == "r" => self.mend_old_raw_string(),
            TokenKind::Word if self.finds_slips() && self.rest().starts_with(strings::is_foreign_quote) => {
                strings::mend_foreign(self.text, start, Dialect::Kdl)
            }
            TokenKind::Word | TokenKind::Stray | TokenKind::OpenParen | TokenKind::CloseParen => None,
            _ => return self.missing_word(role, token),
        };
        match mended {
            Some(Mended { end, literal, finding }) => {
                self.offset = end;
                self.report(finding);
                Word { span: Span::new(start, end), literal: literal.map(Cow::Owned) }
            }
            None if token.kind == TokenKind::String => self.as_written(token.span),
            None => self.bare_word(role),
        }
    }

    pub(super) fn as_written(&mut self, span: Span) -> Word<'a> {
        self.offset = span.end();
        Word { span, literal: Some(Cow::Borrowed(span.of(self.text))) }
    }

    fn missing_word(&mut self, role: Role<'_, 'a>, found: Token) -> Word<'a> {
        let last = self.text[..self.offset].trim_end();
        let previous = Span::new(last.floor_char_boundary(last.len().saturating_sub(1)), last.len());
        let (span, message) = match role {
            Role::Name if found.kind == TokenKind::Equals => {
                self.take(found);
                (found.span, "a node cannot start with `=`".to_owned())
            }
            Role::Value(key) => (previous, format!("`{key}=` has no value")),
            _ => (previous, "a value is missing after this".to_owned()),
        };
        self.report(Diagnostic::new(&SYNTAX, span, message));
        Word { span: Span::at(self.offset), literal: None }
    }

    fn mend_string(&mut self, token: Token) -> Option<Mended> {
        let written = token.span.of(self.text);
        let start = token.span.start();
        let is_plain = written.starts_with('"') && !written.starts_with("\"\"\"");
        match (is_plain, token.closed) {
            (true, true)
                if self.finds_slips() && strings::continues(self.text, token.span.end(), Dialect::Kdl) =>
            {
                Some(strings::mend_inner_quotes(self.text, start, Dialect::Kdl))
            }
            (true, true) => strings::mend_content(self.text, token.span, Dialect::Kdl),
            (true, false) => Some(strings::mend_unclosed(self.text, start, Dialect::Kdl)),
            (false, true) => strings::mend_triple_quotes(self.text, token.span),
            (false, false) => {
                self.tree.truncated |= token.span.end() == self.text.len();
                let opener = written.len() - written.trim_start_matches(['#', '"']).len();
                let finding =
                    Diagnostic::new(&SYNTAX, Span::new(start, start + opener), "this string is never closed")
                        .help("close it with as many quotes and # signs as it opens with");
                Some(Mended { end: token.span.end(), literal: None, finding })
            }
        }
    }

    /// KDL 1's `r"…"` and `r#"…"#`.
    fn mend_old_raw_string(&self) -> Option<Mended> {
        let after = &self.rest()[1..];
        let literal = if let Some(content) = after.strip_prefix('"') {
            let content =
                content.split_once(['"', '\n']).filter(|(text, _)| content[text.len()..].starts_with('"'))?.0;
            (content.len() + 2, quote(content, Dialect::Kdl))
        } else {
            let raw = Some(token_at(self.text, self.offset + 1))
                .filter(|raw| raw.kind == TokenKind::String && raw.closed)?;
            (raw.span.range().len(), raw.span.of(self.text).to_owned())
        };
        let span = Span::new(self.offset, self.offset + 1 + literal.0);
        let finding = Diagnostic::new(&SYNTAX, span, "`r\"…\"` is KDL 1; this format is KDL 2")
            .replace_with(Slip::Quoting, &literal.1);
        Some(Mended { end: span.end(), literal: Some(literal.1), finding })
    }
}

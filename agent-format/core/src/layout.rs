//! The formatter. It works on tokens, so every comment and literal stays exactly as it was written.

use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::{Diagnostic, Error, Span};
use crate::syntax::kdl::{self, Tolerance};
use crate::syntax::token::{TokenKind, tokens};
use crate::syntax::{Dialect, Node, Tree, check_size, line_ending, start_of};

const INDENT: &str = "  ";

/// Lays out any valid KDL 2: two-space indentation, single spaces, a node per line, and at most one blank line
/// in a row. Order, comments, literals and the line ending are kept, and the result is checked for that.
///
/// ```
/// let formatted = oitin::format("stop  \"a\" {dur min=1.50; /* hours */ }")?;
/// assert_eq!(formatted, "stop \"a\" {\n  dur min=1.50 /* hours */\n}\n");
/// # Ok::<(), oitin::Error>(())
/// ```
pub fn format(text: &str) -> Result<String, Error> {
    check_size(text.len())?;
    let start = start_of(text);
    if text[start..].trim_start().starts_with(['{', '[']) {
        let finding = Diagnostic::new(&SYNTAX, Span::at(start), "this is JSON, and only KDL is laid out");
        return Err(Error::new(vec![finding.help("converting it to JSON writes it in the standard layout")]));
    }
    let before = kdl::parse(text, start, Tolerance::AnyKdl);
    if !before.findings.is_empty() {
        drop(before.nodes);
        // Knowing it for an itinerary gives better messages, unless the mistake only exists in the strict reading.
        let findings = crate::syntax::parse(text, Some(Dialect::Kdl)).findings;
        let findings = if findings.is_empty() { before.findings } else { findings };
        return Err(Error::new(findings.diagnostics().collect()));
    }
    let mut layout = Layout { out: text[..start].to_owned(), ending: line_ending(text), ..Layout::default() };
    for token in tokens(text, start) {
        layout.token(token.kind, token.span.of(text));
    }
    layout.end_line();
    let formatted = layout.out;
    if formatted != text
        && !says_the_same((text, &before), (&formatted, &kdl::parse(&formatted, start, Tolerance::AnyKdl)))
    {
        let finding =
            Diagnostic::new(&SYNTAX, Span::at(start), "laying this out would change its data or comments");
        return Err(Error::new(vec![
            finding.help("this is a fault in oitin; the file has not been touched"),
        ]));
    }
    Ok(formatted)
}

#[derive(Default)]
struct Layout {
    out: String,
    ending: &'static str,
    depth: usize,
    /// The last token on the current line.
    last: Option<TokenKind>,
    /// Line breaks read since the last token.
    breaks: usize,
    /// Whether a `{` or a `;` has ended the line for everything but a comment.
    wants_break: bool,
    /// Whether a backslash carries the node on to the next line.
    continues: bool,
}

impl Layout {
    fn token(&mut self, kind: TokenKind, text: &str) {
        match kind {
            TokenKind::Space => {}
            // KDL parsers disagree on whether a vertical tab ends a line, so it stays where it is.
            TokenKind::Newline
                if text == "\u{b}" && self.last.is_some() && self.breaks == 0 && !self.continues =>
            {
                self.out.push_str(text);
                self.last = None;
                self.wants_break = false;
            }
            TokenKind::Newline => {
                self.breaks += 1;
                // A continued line that stays empty ends the node, so it has to be kept.
                if self.breaks == 2 && self.continues {
                    self.end_node_after_backslash();
                }
            }
            TokenKind::Semicolon => {
                if self.continues {
                    self.end_node_after_backslash();
                }
                self.wants_break = self.last.is_some();
            }
            TokenKind::LineComment => self.write(kind, text.trim_end()),
            _ => self.write(kind, text),
        }
    }

    fn end_node_after_backslash(&mut self) {
        self.continues = false;
        self.end_line();
        self.out.push_str(self.ending);
        self.breaks = 0;
    }

    fn write(&mut self, kind: TokenKind, text: &str) {
        use TokenKind::{
            Backslash, BlockComment, Close, CloseParen, Equals, LineComment, Open, OpenParen, Slashdash,
        };
        let is_comment = matches!(kind, LineComment | BlockComment);
        let is_empty_block = kind == Close && self.last == Some(Open);
        if kind == Close {
            self.depth = self.depth.saturating_sub(1);
        }
        let is_continued = self.continues && self.breaks > 0;
        if !is_empty_block && (self.breaks > 0 || kind == Close || (self.wants_break && !is_comment)) {
            let keeps_blank_line =
                self.breaks > 1 && kind != Close && self.last.is_some_and(|last| last != Open);
            self.end_line();
            if keeps_blank_line {
                self.out.push_str(self.ending);
            }
        }
        match self.last {
            None => (0..self.depth + usize::from(is_continued)).for_each(|_| self.out.push_str(INDENT)),
            _ if is_comment || kind == Backslash => self.out.push(' '),
            Some(Equals | OpenParen | CloseParen | Slashdash) => {}
            _ if is_empty_block || matches!(kind, Equals | CloseParen) => {}
            _ => self.out.push(' '),
        }
        self.out.push_str(text);
        self.continues = kind == Backslash || (self.continues && is_comment && !is_continued);
        self.wants_break = kind == Open || (self.wants_break && is_comment);
        self.depth += usize::from(kind == Open);
        self.last = Some(kind);
        self.breaks = 0;
    }

    fn end_line(&mut self) {
        if self.last.take().is_some() {
            self.out.push_str(self.ending);
        }
        self.wants_break = false;
    }
}

fn says_the_same((text, before): (&str, &Tree<'_>), (formatted, after): (&str, &Tree<'_>)) -> bool {
    after.findings.is_empty()
        && same_nodes(&before.nodes, &after.nodes)
        && kept_tokens(text).eq(kept_tokens(formatted))
}

/// Everything but white space and semicolons: names, literals, comments and what is commented out.
fn kept_tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_layout = |kind| matches!(kind, TokenKind::Space | TokenKind::Newline | TokenKind::Semicolon);
    tokens(text, 0).filter(move |token| !is_layout(token.kind)).map(|token| token.span.of(text).trim_end())
}

/// With equal tokens, two trees are equal if the tokens are grouped alike.
fn same_nodes(a: &[Node<'_>], b: &[Node<'_>]) -> bool {
    a.len() == b.len()
        && a.iter().zip(b).all(|(a, b)| {
            a.name == b.name && a.entries.len() == b.entries.len() && same_nodes(&a.children, &b.children)
        })
}

//! Splits KDL into a flat list of statements and braces.

use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::wording::is_zero_width;
use crate::diagnostic::{Diagnostic, Edit, Slip, Span};
use crate::model::shape::Shape;
use crate::syntax::dialect::Dialect;
use crate::syntax::limits::{MAX_DEPTH, too_deep};
use crate::syntax::node::{Node, Tree};
use crate::syntax::strings::invisible_at;
use crate::syntax::token::{Token, TokenKind, is_forbidden, is_word_character, skip_trivia, token_at};

/// How to take text that is valid KDL but plainly a slip, such as `name: "x"`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tolerance {
    /// As the slip that it is in an itinerary.
    Slips,
    /// At its word, as the formatter must.
    AnyKdl,
}

/// `dropped` marks what a slashdash comments out.
pub(super) enum Statement<'a> {
    Node { node: Node<'a>, dropped: bool },
    Open { span: Span, dropped: bool, on_node_line: bool },
    Close(Span),
}

/// What came last on the current line, which decides what may follow.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Terminator,
    Head,
    Block(Span),
}

pub(super) struct Scanner<'a> {
    pub(super) text: &'a str,
    pub(super) offset: usize,
    pub(super) tree: Tree<'a>,
    /// The record whose line came last, if no brace has come since. A stray property may be its.
    pub(super) previous_line: Option<&'static Shape>,
    tolerance: Tolerance,
    /// For each open block, whether it is commented out.
    blocks: Vec<bool>,
    /// Whether the last node is commented out.
    in_dropped_node: bool,
}

/// How far the scanner has come, for going back after a look ahead.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    pub(super) offset: usize,
    pub(super) comments: usize,
    findings: usize,
}

pub(super) fn scan(
    text: &str,
    start: usize,
    tolerance: Tolerance,
) -> Result<(Vec<Statement<'_>>, Tree<'_>), Box<Diagnostic>> {
    let tree = Tree::empty(Dialect::Kdl);
    let mut scanner = Scanner {
        text,
        offset: start,
        tree,
        previous_line: None,
        tolerance,
        blocks: Vec::new(),
        in_dropped_node: false,
    };
    let statements = scanner.statements()?;
    Ok((statements, scanner.tree))
}

impl<'a> Scanner<'a> {
    pub(super) fn peek(&self) -> Token {
        token_at(self.text, self.offset)
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            offset: self.offset,
            comments: self.tree.comments.len(),
            findings: self.tree.findings.len(),
        }
    }

    pub(super) fn go_back(&mut self, checkpoint: Checkpoint) {
        self.offset = checkpoint.offset;
        self.tree.comments.truncate(checkpoint.comments);
        self.tree.findings.truncate(checkpoint.findings);
    }

    pub(super) fn is_commented_out(&self) -> bool {
        self.in_dropped_node || self.blocks.contains(&true)
    }

    /// Whether to report valid KDL that is plainly a slip.
    pub(super) fn finds_slips(&self) -> bool {
        self.tolerance == Tolerance::Slips && !self.is_commented_out()
    }

    pub(super) fn report(&mut self, finding: Diagnostic) {
        self.tree.findings.push(finding);
    }

    /// Reports a slip that one edit of the same span mends.
    pub(super) fn slip(
        &mut self,
        kind: Slip,
        span: Span,
        message: impl Into<String>,
        title: impl Into<String>,
        text: &str,
    ) {
        self.report(Diagnostic::new(&SYNTAX, span, message).slip(kind, title, vec![Edit::new(span, text)]));
    }

    fn statements(&mut self) -> Result<Vec<Statement<'a>>, Box<Diagnostic>> {
        let mut statements = Vec::new();
        let mut after = After::Terminator;
        loop {
            self.skip_space();
            let dropped = self.peek().kind == TokenKind::Slashdash && self.slashdash();
            let token = self.peek();
            match token.kind {
                TokenKind::End => return Ok(statements),
                TokenKind::Newline | TokenKind::Semicolon | TokenKind::LineComment => {
                    self.take(token);
                    after = After::Terminator;
                }
                TokenKind::Open if self.blocks.len() == MAX_DEPTH => {
                    return Err(Box::new(too_deep(token.span)));
                }
                TokenKind::Open => {
                    self.take(token);
                    self.blocks.push(dropped || self.in_dropped_node);
                    self.in_dropped_node = false;
                    self.previous_line = None;
                    statements.push(Statement::Open {
                        span: token.span,
                        dropped,
                        on_node_line: after != After::Terminator,
                    });
                    after = After::Terminator;
                }
                TokenKind::Close => {
                    self.take(token);
                    self.blocks.pop();
                    self.in_dropped_node = false;
                    self.previous_line = None;
                    statements.push(Statement::Close(token.span));
                    after = After::Block(token.span);
                }
                _ if self.hash_comment() => {}
                _ if after == After::Terminator && !dropped && self.finds_slips() && self.bullet() => {}
                _ if after != After::Terminator && self.rest().starts_with(',') => {
                    self.separating_comma(true);
                    after = After::Terminator;
                }
                _ => {
                    if let After::Block(brace) = after {
                        self.slip(
                            Slip::Punctuation,
                            brace,
                            "the next node must start on a new line, or after `;`",
                            "add a `;`",
                            "};",
                        );
                    }
                    self.in_dropped_node = dropped;
                    let node = self.node();
                    statements.push(Statement::Node { node, dropped });
                    after = After::Head;
                }
            }
        }
    }

    /// Moves past a token, keeping it if it is a comment.
    pub(super) fn take(&mut self, token: Token) {
        self.offset = token.span.end();
        if !matches!(token.kind, TokenKind::LineComment | TokenKind::BlockComment | TokenKind::Slashdash) {
            return;
        }
        self.tree.comments.push(token.span);
        let start = token.span.start();
        if !token.closed {
            self.tree.truncated = true;
            let finding =
                Diagnostic::new(&SYNTAX, Span::new(start, start + 2), "this comment is never closed");
            self.report(finding.help("end it with */, and mind that comments nest"));
        } else {
            self.invisible_characters(token.span);
        }
    }

    /// Reports those in `span` as one finding.
    fn invisible_characters(&mut self, span: Span) {
        let found =
            span.of(self.text).match_indices(is_forbidden).map(|(offset, c)| (span.start() + offset, c));
        let edits: Vec<Edit> =
            found.map(|(start, c)| Edit::delete(Span::new(start, start + c.len()))).collect();
        if let Some((first, c)) =
            edits.first().and_then(|edit| Some((edit.span, edit.span.of(self.text).chars().next()?)))
        {
            let message = format!("KDL does not allow the invisible character U+{:04X}", u32::from(c));
            self.report(Diagnostic::new(&SYNTAX, first, message).slip(Slip::Comment, "remove it", edits));
        }
    }

    /// Takes the invisible characters that stand here like white space.
    fn invisible_gap(&mut self) {
        let mut finding = invisible_at(self.text, self.offset);
        self.offset = finding.span.end();
        let is_part_of_word = |c: char| is_word_character(c) || matches!(c, '"' | '#' | '/');
        if self.text[..finding.span.start()].ends_with(is_part_of_word)
            && self.rest().starts_with(is_part_of_word)
        {
            finding = finding.in_doubt().help("remove it, or write a space if it parts two words");
        }
        self.report(finding);
    }

    /// Skips what may stand between the entries of a node, and says whether there was any.
    pub(super) fn skip_space(&mut self) -> bool {
        let start = self.offset;
        loop {
            let token = match self.rest().as_bytes() {
                [b' ', ..] => {
                    self.offset += 1;
                    continue;
                }
                [b'"' | b'\n' | b'0'..=b'9' | b'a'..=b'z' | b'=', ..] => return self.offset > start,
                _ => self.peek(),
            };
            match token.kind {
                TokenKind::Space | TokenKind::BlockComment => self.take(token),
                TokenKind::Backslash => self.continuation(token),
                TokenKind::Stray if self.rest().starts_with(is_forbidden) => self.invisible_gap(),
                TokenKind::Word if self.finds_slips() && self.rest().starts_with(is_zero_width) => {
                    self.invisible_gap()
                }
                TokenKind::Word if self.finds_slips() && self.html_comment() => {}
                _ => return self.offset > start,
            }
        }
    }

    fn continuation(&mut self, backslash: Token) {
        self.take(backslash);
        loop {
            let token = self.peek();
            match token.kind {
                TokenKind::Space | TokenKind::BlockComment | TokenKind::LineComment => self.take(token),
                TokenKind::Newline | TokenKind::End => return self.take(token),
                _ => {
                    let message = "outside a string, a backslash only continues a line";
                    return self.report(
                        Diagnostic::new(&SYNTAX, backslash.span, message)
                            .help("remove it, or put the text in quotes"),
                    );
                }
            }
        }
    }

    /// Moves from a `/-` to what it comments out, and says whether there is anything.
    pub(super) fn slashdash(&mut self) -> bool {
        let slashdash = self.peek();
        self.take(slashdash);
        loop {
            self.skip_space();
            let token = self.peek();
            match token.kind {
                TokenKind::Newline | TokenKind::LineComment => self.take(token),
                TokenKind::End
                | TokenKind::Close
                | TokenKind::Semicolon
                | TokenKind::Slashdash
                | TokenKind::Equals => {
                    self.slip(
                        Slip::Comment,
                        slashdash.span,
                        "`/-` has nothing after it to comment out",
                        "remove it",
                        "",
                    );
                    return false;
                }
                _ => return true,
            }
        }
    }

    /// Whether the `/-` here comments out a block, and not an entry.
    pub(super) fn at_dropped_block(&self) -> bool {
        let mut next = skip_trivia(self.text, self.offset + 2);
        while self.text[next..].starts_with('\\') {
            next = skip_trivia(self.text, next + 1);
        }
        self.text[next..].starts_with('{')
    }

    /// Takes a comma where KDL wants white space or, between two nodes on a line, a semicolon.
    pub(super) fn separating_comma(&mut self, between_nodes: bool) {
        let comma = Span::new(self.offset, self.text.len() - self.rest().trim_start_matches(',').len());
        self.offset = comma.end();
        let next = self.rest().trim_start_matches([' ', '\t']);
        let is_last = next.is_empty() || next.starts_with(['\n', '\r', '}', '{', ';', '/', '#']);
        let is_spaced = next.len() < self.rest().len();
        let (title, text) = if between_nodes && !is_last {
            ("write `;` between nodes on one line", ";")
        } else if is_last || is_spaced {
            ("remove the comma", "")
        } else {
            ("write a space instead", " ")
        };
        self.slip(Slip::Punctuation, comma, "KDL has no commas between values or nodes", title, text);
    }
}

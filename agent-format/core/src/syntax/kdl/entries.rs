//! Scans one node's name, arguments and properties, mending the punctuation between them.

use super::head::{Head, Role, ScannedEntry};
use super::scan::Scanner;
use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::{Diagnostic, Edit, Slip, Span};
use crate::model::Itinerary;
use crate::model::shape::{Form, Kind};
use crate::model::vocabulary::{belongs_in, block_named, is_field_name, kind_of};
use crate::syntax::lines::{
    indentation, looks_like_code, rest_of_line, split_word, starts_with_field, starts_with_property,
};
use crate::syntax::node::Node;
use crate::syntax::token::{TokenKind, is_newline, token_at};

/// More than a node has even with every field slipped. Looking for what else was meant would only be slow.
const MOST_SLIPS: usize = 200;

impl<'a> Scanner<'a> {
    pub(super) fn node(&mut self) -> Node<'a> {
        self.annotation();
        let name = self.word(Role::Name);
        let mut head = Head { name, entries: Vec::new(), written_as_property: false };
        let mut end = self.offset;
        let findings = self.tree.findings.len();
        loop {
            let is_spaced = self.skip_space() || self.offset > end;
            let token = self.peek();
            match token.kind {
                TokenKind::Newline if self.finds_slips() && self.runs_on(&head, end) => continue,
                TokenKind::End | TokenKind::Newline | TokenKind::LineComment | TokenKind::Semicolon => break,
                TokenKind::Open | TokenKind::Close => break,
                _ if self.tree.findings.len() > findings + MOST_SLIPS => self.give_up(&mut head, findings),
                TokenKind::Slashdash if self.at_dropped_block() => break,
                TokenKind::Slashdash => {
                    if self.slashdash() {
                        let entry = self.entry(&head);
                        self.check_dropped(&entry);
                    }
                }
                TokenKind::Equals => {
                    self.assignment(&mut head, end);
                    continue;
                }
                _ if self.finds_slips()
                    && self.rest().starts_with(':')
                    && !is_spaced_value(self.rest(), is_spaced) =>
                {
                    self.assignment(&mut head, end);
                    continue;
                }
                _ if self.finds_slips() && self.rest().starts_with(',') => {
                    let between_nodes =
                        self.starts_next_node(&head, self.rest()[1..].trim_start_matches([' ', '\t']), true);
                    self.separating_comma(between_nodes);
                    if between_nodes {
                        break;
                    }
                    continue;
                }
                _ if is_spaced && self.at_comment_after(&head) && self.hash_comment() => break,
                _ if self.finds_slips()
                    && token.kind == TokenKind::Word
                    && self.starts_next_node(&head, self.rest(), false) =>
                {
                    let finding =
                        Diagnostic::new(&SYNTAX, token.span, "two nodes on one line need a `;` between them");
                    self.report(finding.slip(
                        Slip::Punctuation,
                        "add a `;` before this",
                        vec![Edit::insert(end, ";")],
                    ));
                    break;
                }
                _ if self.finds_slips() && self.at_field_in_list(&head) => {
                    let message = format!(
                        "`{}` could be the next field, or one more value of `{}`",
                        token.span.of(self.text),
                        head.name.name()
                    );
                    let help = "start a new line before it, or put it in quotes if it is a value";
                    self.report(Diagnostic::new(&SYNTAX, token.span, message).help(help));
                    break;
                }
                _ if self.list_as_arguments(&mut head, is_spaced) => {}
                _ => {
                    let entry = self.entry(&head);
                    let follows_readable =
                        head.entries.last().map_or(&head.name, |last| &last.value).is_readable();
                    if !is_spaced && entry.value.is_readable() && follows_readable {
                        let finding = Diagnostic::new(&SYNTAX, entry.span(), "this needs a space before it");
                        let finding =
                            finding.slip(Slip::Punctuation, "add a space", vec![Edit::insert(end, " ")]);
                        // In a list, a stray mark would become one more value.
                        let is_list = matches!(head.kind(), Some(Kind::Texts)) && !head.entries.is_empty();
                        self.report(if is_list { finding.in_doubt() } else { finding });
                    }
                    head.entries.push(entry);
                }
            }
            end = self.offset;
        }
        self.previous_line = match head.kind() {
            Some(Kind::One(shape) | Kind::Many(shape))
                if head.entries.len() > 1 || shape.form == Form::Line =>
            {
                Some(shape)
            }
            _ => None,
        };
        let mut node = self.parse(head);
        node.span = node.span.to(Span::at(end));
        node
    }

    /// Replaces the findings since `first` with one, and skips the rest of the line.
    fn give_up(&mut self, head: &mut Head<'a>, first: usize) {
        self.tree.findings.truncate(first);
        self.offset += self.rest().find(is_newline).unwrap_or(self.rest().len());
        let finding =
            Diagnostic::new(&SYNTAX, head.name.span, "this line has too many mistakes to be read as KDL");
        self.report(finding.help("if it is text, put it in quotes or in a comment"));
        head.name.literal = None;
        head.entries.clear();
    }

    /// Goes on to the next line if that holds the rest of this node: its value, or more of its properties.
    fn runs_on(&mut self, head: &Head<'a>, previous_end: usize) -> bool {
        let next = self.rest().trim_start();
        let start = self.text.len() - next.len();
        let is_property = starts_with_property(next);
        if !is_property && !next.starts_with('"') {
            return false;
        }
        let is_set_in = indentation(self.text, start)
            .zip(indentation(self.text, head.name.span.start()))
            .is_some_and(|(next, node)| next > node);
        let key = split_word(next).0;
        let is_definition = head.entries.len() > 2 && block_named(head.name.name()).is_some();
        let goes_on = match head.kind() {
            Some(kind) if kind.is_leaf() => {
                head.entries.is_empty() && !is_property && !looks_like_code(rest_of_line(self.text, start))
            }
            Some(Kind::One(_) | Kind::Items) => is_set_in && is_property,
            Some(_) => is_definition && (is_set_in || (is_property && !belongs_in(Itinerary::SHAPE, key))),
            None => false,
        };
        let gap = Span::new(previous_end, start);
        if !goes_on || !gap.of(self.text).trim().is_empty() {
            return false;
        }
        let first = Span::new(start, token_at(self.text, start).span.end());
        let finding = Diagnostic::new(
            &SYNTAX,
            first,
            format!("a node ends with its line, so this is cut off from `{}`", head.name.name()),
        );
        self.report(finding.slip(Slip::Punctuation, "join the two lines", vec![Edit::new(gap, " ")]));
        self.offset = start;
        true
    }

    /// `# …` after a value is a comment. In place of a node's text it is more likely `#1 Main Street`.
    fn at_comment_after(&self, head: &Head<'a>) -> bool {
        self.rest().starts_with('#') && (!head.entries.is_empty() || self.rest().starts_with("# "))
    }

    fn starts_next_node(&self, head: &Head<'a>, next: &str, after_comma: bool) -> bool {
        if head.entries.is_empty() {
            return false;
        }
        if starts_with_property(next) {
            return head.written_as_property;
        }
        if head.takes_property(split_word(next).0) {
            return false;
        }
        let is_complete = || match head.kind() {
            Some(Kind::One(_) | Kind::Items) => {
                head.entries.iter().any(|entry| entry.key.is_some()) && !split_word(next).1.starts_with(':')
            }
            kind => kind.is_some_and(Kind::is_leaf),
        };
        let is_key = split_word(next).1.starts_with(':');
        let is_list = || matches!(head.kind(), Some(Kind::Texts));
        starts_with_field(next) && ((after_comma && !is_key && !is_list()) || is_complete())
    }

    /// `who "Ana" visibility "private"`, which is valid KDL and names three travellers.
    fn at_field_in_list(&self, head: &Head<'a>) -> bool {
        !head.entries.is_empty()
            && matches!(head.kind(), Some(Kind::Texts))
            && is_field_name(split_word(self.rest()).0)
            && starts_with_field(self.rest())
    }

    /// A `:` or `=` where a space belongs, as in `name: "x"` or `stop "x" = {`.
    fn assignment(&mut self, head: &mut Head<'a>, previous_end: usize) {
        let sign = &self.rest()[..1];
        let mark = Span::new(self.offset, self.text.len() - self.rest().trim_start_matches(sign).len());
        self.offset = mark.end();
        let value = self.rest().trim_start_matches([' ', '\t']);
        let message = format!("a field and its value take no `{sign}` between them");
        let finding = Diagnostic::new(&SYNTAX, mark, message);
        if !head.entries.is_empty() && !value.starts_with('{') {
            let finding = Diagnostic::new(&SYNTAX, mark, format!("this `{sign}` has no name before it"));
            return self.report(finding.help("a property is written name=value"));
        }
        head.written_as_property = sign == "=";
        let has_comment = !self.text[previous_end..mark.start()].trim().is_empty();
        let gap = Span::new(if has_comment { mark.start() } else { previous_end }, mark.end());
        let space = if self.rest().starts_with(char::is_whitespace) { "" } else { " " };
        let finding =
            finding.slip(Slip::Punctuation, format!("remove the `{sign}`"), vec![Edit::new(gap, space)]);
        let name = head.name.name();
        match self.previous_line.filter(|shape| head.written_as_property && shape.index_named(name).is_some())
        {
            Some(shape) => self.report(finding.in_doubt().help(format!(
                "if it belongs to the `{}` before it, join the two; otherwise remove the `=`",
                shape.name
            ))),
            None => self.report(finding),
        }
    }

    fn entry(&mut self, head: &Head<'a>) -> ScannedEntry<'a> {
        let annotation = self.annotation();
        let first = self.word(Role::Entry(head));
        let before_space = self.checkpoint();
        self.skip_space();
        let mark = Span::new(self.offset, self.offset + 1);
        let after_mark = self.rest().get(1..).unwrap_or_default();
        let value = after_mark.trim_start_matches([' ', '\t']);
        let takes_value = !self.finds_slips() || !value.starts_with('{');
        if self.rest().starts_with('=') && takes_value {
            self.offset += 1;
        } else if self.rest().starts_with(':')
            && self.finds_slips()
            && takes_value
            && kind_of(first.name()).is_some()
        {
            self.offset = self.text.len() - value.len();
            let finding = Diagnostic::new(&SYNTAX, mark, "a property takes `=`, not `:`");
            self.report(finding.slip(
                Slip::Punctuation,
                "write `=`",
                vec![Edit::new(Span::new(first.span.end(), self.offset), "=")],
            ));
        } else if self.finds_slips()
            && head.takes_property(first.name())
            && self.tree.comments.len() == before_space.comments
            && self.at_value_of(head, first.span)
        {
            let finding = Diagnostic::new(&SYNTAX, first.span, "a property takes `=` before its value");
            self.report(finding.slip(
                Slip::Punctuation,
                "add the `=`",
                vec![Edit::new(Span::new(first.span.end(), self.offset), "=")],
            ));
        } else {
            // The caller skips that space again.
            self.go_back(before_space);
            return ScannedEntry { key: None, value: first };
        }
        if let Some(annotation) = annotation {
            self.report(Diagnostic::new(
                &SYNTAX,
                annotation,
                "a type annotation goes before the value, not the name",
            ));
        }
        self.skip_space();
        self.annotation();
        let value = self.list_as_text(first.name()).unwrap_or_else(|| self.word(Role::Value(first.name())));
        ScannedEntry { key: Some(first), value }
    }

    /// Whether the word at `key` and what stands here are a property that lacks its `=`, as in `dur min 1 max 2`.
    fn at_value_of(&self, head: &Head<'a>, key: Span) -> bool {
        let gap = &self.text[key.end()..self.offset];
        head.entries.iter().all(|entry| entry.key.is_some())
            && !key.of(self.text).starts_with('"')
            // `cost amt=15 per person` is English, and not the extension's `per`.
            && key.of(self.text) != "per"
            && !gap.is_empty()
            && gap.trim_matches([' ', '\t']).is_empty()
            && self.rest().starts_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '"' | '-'))
            && !starts_with_property(self.rest())
    }

    /// Takes `(type)`, if that is what stands here.
    fn annotation(&mut self) -> Option<Span> {
        if !self.rest().starts_with('(') {
            return None;
        }
        let start = self.checkpoint();
        self.offset += 1;
        self.skip_space();
        let name = self.peek();
        let is_name = name.closed && matches!(name.kind, TokenKind::String | TokenKind::Word);
        self.offset = name.span.end();
        self.skip_space();
        if !is_name
            || self.peek().kind != TokenKind::CloseParen
            || self.rest()[1..].trim_start_matches([' ', '\t']).starts_with(['\n', '\r', ';', '{', '}'])
            || !super::parse::is_string(name.span.of(self.text))
        {
            self.go_back(start);
            return None;
        }
        self.offset += 1;
        let span = Span::new(start.offset, self.offset);
        self.skip_space();
        if !self.is_commented_out() {
            self.tree.annotations.push(span);
        }
        Some(span)
    }
}

/// Whether a `:` here begins a value, as in `note :-)`.
fn is_spaced_value(rest: &str, is_spaced: bool) -> bool {
    is_spaced && !rest[1..].starts_with([' ', '"', '{'])
}

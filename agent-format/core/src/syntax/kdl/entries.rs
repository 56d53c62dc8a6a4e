//! Scans one node's name, arguments and properties, mending the punctuation between them.

use super::head::{Head, Role, ScannedEntry};
use super::scan::Scanner;
use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::{Diagnostic, Edit, Slip, Span};
use crate::model::Itinerary;
use crate::model::shape::{Form, Kind, Shape};
use crate::model::vocabulary::{belongs_in, block_named, is_field_name, kind_of};
use crate::syntax::lines::{
    indentation, looks_like_code, rest_of_line, split_word, starts_with_field, starts_with_property,
};
use crate::syntax::node::Node;
use crate::syntax::token::{TokenKind, is_newline, token_at};

/// More than a node has even with every field slipped. Looking for what else was meant would only be slow.
const MOST_SLIPS: usize = 200;

/// What stands between a node's last entry and the text in question.
#[derive(Clone, Copy, PartialEq)]
enum After {
    Comma,
    Space,
}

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
                _ if self.at_misplaced_colon(is_spaced) => {
                    self.assignment(&mut head, end);
                    continue;
                }
                _ if self.finds_slips() && self.rest().starts_with(',') => {
                    let next = self.rest()[1..].trim_start_matches([' ', '\t']);
                    let is_between_nodes = self.starts_next_node(&head, next, After::Comma);
                    self.separating_comma(is_between_nodes);
                    if is_between_nodes {
                        break;
                    }
                    continue;
                }
                _ if is_spaced && self.at_comment_after(&head) && self.hash_comment() => break,
                TokenKind::Word
                    if self.finds_slips() && self.starts_next_node(&head, self.rest(), After::Space) =>
                {
                    self.report_missing_semicolon(token.span, end);
                    break;
                }
                _ if self.finds_slips() && self.at_field_in_list(&head) => {
                    self.report_field_in_list(&head, token.span);
                    break;
                }
                _ if self.list_as_arguments(&mut head, is_spaced) => {}
                _ => {
                    let entry = self.entry(&head);
                    if !is_spaced {
                        self.report_missing_space(&head, &entry, end);
                    }
                    head.entries.push(entry);
                }
            }
            end = self.offset;
        }
        self.previous_line = record_with_properties(&head);
        let mut node = self.parse(head);
        node.span = node.span.to(Span::at(end));
        node
    }

    /// A `:` after a name, as in `name: "x"`. One that begins a value, as in `note :-)`, is not.
    fn at_misplaced_colon(&self, is_spaced: bool) -> bool {
        let Some(after) = self.rest().strip_prefix(':') else { return false };
        let begins_a_value = is_spaced && !after.starts_with([' ', '"', '{']);
        self.finds_slips() && !begins_a_value
    }

    fn report_missing_semicolon(&mut self, next_name: Span, previous_end: usize) {
        let finding = Diagnostic::new(&SYNTAX, next_name, "two nodes on one line need a `;` between them");
        let edits = vec![Edit::insert(previous_end, ";")];
        self.report(finding.slip(Slip::Punctuation, "add a `;` before this", edits));
    }

    fn report_field_in_list(&mut self, head: &Head<'a>, word: Span) {
        let message = format!(
            "`{}` could be the next field, or one more value of `{}`",
            word.of(self.text),
            head.name.name()
        );
        let help = "start a new line before it, or put it in quotes if it is a value";
        self.report(Diagnostic::new(&SYNTAX, word, message).help(help));
    }

    fn report_missing_space(&mut self, head: &Head<'a>, entry: &ScannedEntry<'a>, previous_end: usize) {
        let previous = head.entries.last().map_or(&head.name, |last| &last.value);
        if !previous.is_readable() || !entry.value.is_readable() {
            return;
        }
        let finding = Diagnostic::new(&SYNTAX, entry.span(), "this needs a space before it");
        let finding = finding.slip(Slip::Punctuation, "add a space", vec![Edit::insert(previous_end, " ")]);
        // In a list, a stray mark would become one more value.
        let is_in_a_list = matches!(head.kind(), Some(Kind::Texts)) && !head.entries.is_empty();
        self.report(if is_in_a_list { finding.in_doubt() } else { finding });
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
        let is_indented = indentation(self.text, start)
            .zip(indentation(self.text, head.name.span.start()))
            .is_some_and(|(next, node)| next > node);
        let key = split_word(next).0;
        let is_definition = head.entries.len() > 2 && block_named(head.name.name()).is_some();
        let goes_on = match head.kind() {
            Some(kind) if kind.is_leaf() => {
                head.entries.is_empty() && !is_property && !looks_like_code(rest_of_line(self.text, start))
            }
            Some(Kind::One(_) | Kind::Items) => is_indented && is_property,
            Some(_) => is_definition && (is_indented || (is_property && !belongs_in(Itinerary::SHAPE, key))),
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

    /// Whether `next` begins another node, which lacks the `;` or the line break before it.
    fn starts_next_node(&self, head: &Head<'a>, next: &str, after: After) -> bool {
        if head.entries.is_empty() {
            return false;
        }
        if starts_with_property(next) {
            return head.written_as_property;
        }
        let (word, rest) = split_word(next);
        if head.takes_property(word) || !starts_with_field(next) {
            return false;
        }
        let is_key = rest.starts_with(':');
        match head.kind() {
            Some(kind) if kind.is_leaf() => true,
            // A comma in a list stands between its values.
            Some(Kind::Texts) => false,
            Some(Kind::One(_) | Kind::Items) => {
                let has_properties = head.entries.iter().any(|entry| entry.key.is_some());
                !is_key && (after == After::Comma || has_properties)
            }
            _ => !is_key && after == After::Comma,
        }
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
        let has_comment_between = self.tree.comments.len() > before_space.comments;
        if !self.take_equals(head, first.name(), first.span, has_comment_between) {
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

    /// Takes the `=` after a property's name, or reports the slip that stands for it. False if `name` is an argument.
    fn take_equals(&mut self, head: &Head<'a>, name: &str, key: Span, has_comment_between: bool) -> bool {
        let value = self.rest().get(1..).unwrap_or_default().trim_start_matches([' ', '\t']);
        // In `stop "x" = {` the mark belongs to the node, not to a property.
        let opens_block = self.finds_slips() && value.starts_with('{');
        if self.rest().starts_with('=') && !opens_block {
            self.offset += 1;
            return true;
        }
        if !self.finds_slips() {
            return false;
        }
        let (finding, title) = if self.rest().starts_with(':') && !opens_block && kind_of(name).is_some() {
            let colon = Span::new(self.offset, self.offset + 1);
            self.offset = self.text.len() - value.len();
            (Diagnostic::new(&SYNTAX, colon, "a property takes `=`, not `:`"), "write `=`")
        } else if head.takes_property(name) && !has_comment_between && self.at_value_of(head, key) {
            (Diagnostic::new(&SYNTAX, key, "a property takes `=` before its value"), "add the `=`")
        } else {
            return false;
        };
        let gap = Span::new(key.end(), self.offset);
        self.report(finding.slip(Slip::Punctuation, title, vec![Edit::new(gap, "=")]));
        true
    }

    /// Whether the word at `key` and what stands here are a property that lacks its `=`, as in `dur min 1 max 2`.
    fn at_value_of(&self, head: &Head<'a>, key: Span) -> bool {
        let (name, gap) = (key.of(self.text), &self.text[key.end()..self.offset]);
        let has_no_arguments = head.entries.iter().all(|entry| entry.key.is_some());
        // `cost amt=15 per person` is English, and not the extension's `per`.
        let is_bare_name = !name.starts_with('"') && name != "per";
        let is_only_spaces = !gap.is_empty() && gap.trim_matches([' ', '\t']).is_empty();
        let is_value = self.rest().starts_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '"' | '-'))
            && !starts_with_property(self.rest());
        has_no_arguments && is_bare_name && is_only_spaces && is_value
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
        let is_closed = self.peek().kind == TokenKind::CloseParen;
        let after = self.rest().get(1..).unwrap_or_default().trim_start_matches([' ', '\t']);
        let has_nothing_after = after.starts_with(['\n', '\r', ';', '{', '}']);
        if !is_name || !is_closed || has_nothing_after || !super::parse::is_string(name.span.of(self.text)) {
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

/// The record that this line began, if a `name=value` on the next line could be meant as one of its properties.
fn record_with_properties(head: &Head<'_>) -> Option<&'static Shape> {
    let (Kind::One(shape) | Kind::Many(shape)) = head.kind()? else { return None };
    (head.entries.len() > 1 || shape.form == Form::Line).then_some(shape)
}

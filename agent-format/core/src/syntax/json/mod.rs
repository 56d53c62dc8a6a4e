//! JSON, with a span for every value, which serde_json cannot give, and with the slips that models make.

mod missing;
mod scalar;

use super::dialect::Dialect;
use super::limits::{MAX_DEPTH, too_deep};
use super::lines::{indentation, line_ending, rest_of_line, with_own_line};
use super::node::{Node, NodeKind, Scalar, Tree, Value};
use super::strings::invisible_at;
use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::wording::is_zero_width;
use crate::diagnostic::{Diagnostic, Edit, Slip, Span};
use missing::Missing;

pub(crate) fn parse(text: &str, start: usize) -> Tree<'_> {
    let first = Parser::run(text, start, false);
    // A missing bracket shows long after its place. Indentation finds the place, but only counts once it is known
    // that one is missing.
    if first.met_wrong_bracket { Parser::run(text, start, true).tree } else { first.tree }
}

/// The edits that take a member out of its object, comma and all.
pub(crate) fn removal(text: &str, member: Span) -> Vec<Edit> {
    let before = text[..member.start()].trim_end();
    let after = text[member.end()..].trim_start();
    let span = match (after.starts_with(','), before.ends_with(',')) {
        (true, _) => with_own_line(text, Span::new(member.start(), text.len() - after.len() + 1)),
        (false, true) => Span::new(before.len() - 1, member.end()),
        (false, false) => member,
    };
    vec![Edit::delete(span)]
}

struct Parser<'a> {
    text: &'a str,
    offset: usize,
    /// The end of the last value or bracket.
    end: usize,
    /// The end of the last value that could not be read.
    unreadable_end: Option<usize>,
    tree: Tree<'a>,
    /// The closing bracket of each open container.
    closers: Vec<u8>,
    trusts_indentation: bool,
    met_wrong_bracket: bool,
    refusal: Option<Diagnostic>,
    missing: Missing,
}

impl<'a> Parser<'a> {
    fn run(text: &'a str, start: usize, trusts_indentation: bool) -> Self {
        let tree = Tree::empty(Dialect::Json);
        let mut parser = Self {
            text,
            offset: start,
            end: start,
            unreadable_end: None,
            tree,
            closers: Vec::new(),
            trusts_indentation,
            met_wrong_bracket: false,
            refusal: None,
            missing: if trusts_indentation { Missing::count(&text[start..]) } else { Missing::default() },
        };
        while let Some(next) = parser.peek() {
            if matches!(next, b'}' | b']' | b',' | b';') {
                parser.stray();
            } else if parser.tree.nodes.is_empty() || next == b'{' {
                let root = parser.value(Span::at(parser.offset));
                parser.tree.nodes.push(root);
            } else {
                let span = Span::new(parser.offset, parser.offset + rest_of_line(text, parser.offset).len());
                parser.report(
                    Diagnostic::new(&SYNTAX, span, "the JSON has already ended")
                        .help("look for a `}` too many above"),
                );
                parser.tree.truncated = true;
                parser.tree.nodes.iter_mut().for_each(|root| root.damaged = true);
                break;
            }
        }
        if let Some(refusal) = parser.refusal.take() {
            parser.tree = Tree::refused(Dialect::Json, refusal);
            parser.met_wrong_bracket = false;
        }
        parser
    }

    fn report(&mut self, finding: Diagnostic) {
        self.tree.findings.push(finding);
    }

    fn here(&self) -> Span {
        Span::new(self.offset, self.text.ceil_char_boundary(self.offset + 1))
    }

    /// After a value that could not be read, a comma or a bracket might land inside a string.
    fn can_append(&self) -> bool {
        self.unreadable_end != Some(self.end)
    }

    fn stray(&mut self) {
        let span = self.here();
        let finding =
            Diagnostic::new(&SYNTAX, span, format!("this `{}` is one too many", span.of(self.text)));
        self.report(finding.slip(
            Slip::Punctuation,
            "remove it",
            vec![Edit::delete(with_own_line(self.text, span))],
        ));
        self.offset = span.end();
    }

    /// The next byte that is neither white space nor in a comment.
    fn peek(&mut self) -> Option<u8> {
        loop {
            let rest = self.text[self.offset..].trim_start_matches([' ', '\n', '\t', '\r']);
            self.offset = self.text.len() - rest.len();
            let length = match rest.as_bytes() {
                [b'/', b'/', ..] | [b'#', ..] => rest.find(['\n', '\r']).unwrap_or(rest.len()),
                [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                [0x80..=0xff, ..] if rest.starts_with(char::is_whitespace) => {
                    let space = self.here();
                    self.report(Diagnostic::new(&SYNTAX, space, "JSON takes only plain spaces").slip(
                        Slip::Invisible,
                        "write a plain space",
                        vec![Edit::new(space, " ")],
                    ));
                    self.offset = space.end();
                    continue;
                }
                [0x80..=0xff, ..] if rest.starts_with(is_zero_width) => {
                    let found = invisible_at(self.text, self.offset);
                    self.offset = found.span.end();
                    self.report(found);
                    continue;
                }
                bytes => return bytes.first().copied(),
            };
            let comment = Span::new(self.offset, self.offset + length);
            let alone = with_own_line(self.text, comment);
            let trailing =
                Span::new(self.text[..self.offset].trim_end_matches([' ', '\t']).len(), comment.end());
            let finding = Diagnostic::new(&SYNTAX, comment, "JSON has no comments");
            let edit = Edit::delete(if alone == comment { trailing } else { alone });
            let finding = finding.slip(Slip::Comment, "remove the comment", vec![edit]);
            // One stray `#` is enough to hide a member, or the rest of a number.
            let content = comment.of(self.text);
            let is_glued =
                self.text[..self.offset].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '-');
            let hides_data = content.starts_with('#') && (is_glued || content.contains('"'));
            self.report(if hides_data { finding.in_doubt() } else { finding });
            self.tree.comments.push(comment);
            self.offset = comment.end();
        }
    }

    /// `line_start` is the key of a member, or else the value itself.
    fn value(&mut self, line_start: Span) -> Node<'a> {
        match self.peek() {
            Some(b'{') => self.container(NodeKind::Object, b'}', line_start),
            Some(b'[') => self.container(NodeKind::Array, b']', line_start),
            _ => Node::scalar(self.scalar(false)),
        }
    }

    fn container(&mut self, kind: NodeKind, closer: u8, line_start: Span) -> Node<'a> {
        let mut node = Node::new(kind, self.here());
        if self.closers.len() == MAX_DEPTH {
            self.refusal = Some(too_deep(node.head));
            self.offset = self.text.len();
            return node;
        }
        self.offset += 1;
        self.end = self.offset;
        self.closers.push(closer);
        let mut comma: Option<Span> = None;
        let mut findings = self.tree.findings.len();
        loop {
            let Some(next) = self.peek() else {
                self.truncated(&mut node);
                break;
            };
            if let Some(is_certain) = self.has_left(&node, next, line_start) {
                // The comma and any comment are the outer container's to read.
                self.offset = self.end;
                self.tree.findings.truncate(findings);
                self.unclosed(&mut node, line_start, is_certain);
                break;
            }
            match next {
                _ if next == closer => {
                    if let Some(comma) = comma {
                        let finding =
                            Diagnostic::new(&SYNTAX, comma, "JSON allows no comma after the last value");
                        self.report(finding.slip(
                            Slip::Punctuation,
                            "remove the comma",
                            vec![Edit::delete(comma)],
                        ));
                    }
                    self.offset += 1;
                    self.end = self.offset;
                    break;
                }
                b',' if comma.is_none() && !node.children.is_empty() => {
                    comma = Some(self.here());
                    self.offset += 1;
                }
                b',' | b':' | b'}' | b']' => self.stray(),
                _ => {
                    let lacks_comma = comma.take().is_none()
                        && !node.children.is_empty()
                        && !node.damaged
                        && self.can_append();
                    let gap = self.end;
                    let first = self.here();
                    let mut child = if kind == NodeKind::Object { self.member() } else { self.value(first) };
                    if lacks_comma {
                        self.missing_comma(&mut node, &mut child, gap, first);
                    }
                    if child.value().is_some_and(|value| value.scalar == Scalar::Unreadable) {
                        node.damaged = true;
                        self.unreadable_end = Some(self.end);
                    }
                    node.children.push(child);
                    findings = self.tree.findings.len();
                }
            }
        }
        self.closers.pop();
        node.children.shrink_to_fit();
        node.span = node.span.to(Span::at(self.end));
        node
    }

    /// Reports that no comma stands at `gap`, before `next`, which starts with `first`.
    fn missing_comma(&mut self, container: &mut Node<'a>, next: &mut Node<'a>, gap: usize, first: Span) {
        let mut finding = Diagnostic::new(&SYNTAX, first, "a comma is missing before this").slip(
            Slip::Punctuation,
            "add the comma",
            vec![Edit::insert(gap, ",")],
        );
        // In a list, a bare word beside the gap may be the mistake, and must not become one more value.
        if container.kind == NodeKind::Array {
            for value in container.children.last_mut().into_iter().chain([next]) {
                if !value.head.of(self.text).starts_with(['"', '{', '[']) {
                    self.tree.findings.pop_if(|last| last.span == value.head);
                    *value = Node::scalar(Value { scalar: Scalar::Unreadable, span: value.head });
                    finding = finding.in_doubt().help("add the comma, or remove the word that has no quotes");
                    container.damaged = true;
                }
            }
        }
        self.report(finding);
    }

    fn scalar(&mut self, is_key: bool) -> Value<'a> {
        let (value, finding) = scalar::scan(self.text, self.offset, is_key);
        self.tree.findings.extend(finding);
        self.offset = value.span.end();
        self.end = self.offset;
        value
    }

    fn member(&mut self) -> Node<'a> {
        let findings = self.tree.findings.len();
        let key = self.scalar(true);
        let name = match key.scalar {
            Scalar::Literal(crate::model::record::Literal::Text(name)) => name,
            _ => return Node::scalar(key),
        };
        match self.peek() {
            Some(b':') => self.offset += 1,
            Some(b'=') => {
                self.report(
                    Diagnostic::new(&SYNTAX, self.here(), "a key takes `:`, not `=`")
                        .replace_with(Slip::Punctuation, ":"),
                );
                self.offset += 1;
            }
            Some(b',' | b'}' | b']') | None => {
                self.tree.findings.truncate(findings);
                self.report(Diagnostic::new(
                    &SYNTAX,
                    key.span,
                    "this is neither a key with a value nor part of a list",
                ));
                return Node::scalar(Value { scalar: Scalar::Unreadable, span: key.span });
            }
            Some(_) => {
                let finding = Diagnostic::new(&SYNTAX, key.span, "a `:` is missing after this key");
                self.report(finding.slip(
                    Slip::Punctuation,
                    "add the `:`",
                    vec![Edit::insert(key.span.end(), ":")],
                ));
            }
        }
        self.value(key.span).named(name, key.span)
    }

    /// Whether what comes next belongs to an outer container, and if so, whether it is certain where this one ends.
    fn has_left(&mut self, node: &Node<'a>, next: u8, line_start: Span) -> Option<bool> {
        let (&closer, outer) = self.closers.split_last()?;
        if self.trusts_indentation && !outer.is_empty() {
            let opened = indentation(self.text, line_start.start());
            let first = node.children.first().map(|child| indentation(self.text, child.span.start()));
            let is_laid_out = first.is_some_and(|first| first.is_none() || first > opened);
            if let Some((opened, now)) = opened.zip(indentation(self.text, self.offset))
                && is_laid_out
                && (now < opened || (now == opened && next != closer))
            {
                return Some(true);
            }
        }
        let is_outers = match next {
            b'}' | b']' => next != closer && outer.contains(&next),
            b'{' => closer == b'}' && outer.contains(&b']'),
            b'"' => closer == b']' && outer.contains(&b'}') && self.at_key(),
            _ => false,
        };
        self.met_wrong_bracket |= is_outers;
        is_outers.then_some(
            node.kind == NodeKind::Array
                || node.children.iter().all(|child| child.kind == NodeKind::Scalar)
                    && outer.last() == Some(&b']'),
        )
    }

    fn at_key(&self) -> bool {
        let after =
            self.text[self.offset + 1..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        after.starts_with("\":")
    }

    fn unclosed(&mut self, node: &mut Node<'a>, line_start: Span, is_certain: bool) {
        let closer = if node.kind == NodeKind::Object { '}' } else { ']' };
        let finding = Diagnostic::new(
            &SYNTAX,
            node.head,
            format!("this `{}` is never closed", node.head.of(self.text)),
        );
        let title = format!("add the missing `{closer}`");
        let is_spread =
            node.children.first().is_some_and(|child| indentation(self.text, child.span.start()).is_some());
        let text = match indentation(self.text, line_start.start()) {
            Some(indent) if is_spread => format!(
                "{}{}{closer}",
                line_ending(&self.text[self.end..]),
                &self.text[line_start.start() - indent..line_start.start()]
            ),
            _ => closer.to_string(),
        };
        // If the text has enough of this closer, another bracket is one too many, and nothing says which.
        let is_certain = is_certain && self.can_append() && self.missing.is_short_of(node.kind);
        node.damaged |= !is_certain;
        self.report(if is_certain {
            finding.slip(Slip::Bracket, title, vec![Edit::insert(self.end, text)])
        } else {
            finding.help(title)
        });
    }

    fn truncated(&mut self, node: &mut Node<'a>) {
        node.damaged = true;
        self.met_wrong_bracket = true;
        if std::mem::replace(&mut self.tree.truncated, true) {
            return;
        }
        let end = self.text.trim_end().len();
        // Whatever the cut left of the last value is part of the same mistake.
        if let Some(cut) =
            node.children.pop_if(|last| last.kind == NodeKind::Scalar && last.span.end() + 1 >= end)
        {
            self.tree.findings.retain(|finding| finding.span.start() < cut.span.start());
        }
        let last = Span::new(self.text.floor_char_boundary(end.saturating_sub(1)), end);
        let finding =
            Diagnostic::new(&SYNTAX, last, "the file ends before the JSON does, so it looks truncated")
                .label("it ends here")
                .related(node.head, "this is never closed")
                .help("write the rest of it; if nothing is missing, close each open bracket");
        self.report(finding);
    }
}

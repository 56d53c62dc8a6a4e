//! Edits to KDL: the lines, braces and semicolons of the nodes that come and go.

use std::collections::HashSet;

use crate::diagnostic::{Edit, Span};
use crate::model::record::Element;
use crate::syntax::lines::{indentation, margin};
use crate::syntax::token::{Token, TokenKind, tokens};
use crate::syntax::{Node, NodeKind, comments, with_own_line};

/// The text that is edited, and how it is laid out.
#[derive(Clone, Copy)]
pub(super) struct Source<'t> {
    pub(super) text: &'t str,
    pub(super) comments: &'t [Span],
    /// One level of indentation.
    pub(super) indent: &'t str,
    pub(super) line_ending: &'static str,
}

/// What changes among the children of a node.
pub(super) struct Block<'t> {
    node: &'t Node<'t>,
    pub(super) removed: Vec<Removal<'t>>,
    pub(super) added: Vec<Addition<'t>>,
}

pub(super) struct Removal<'t> {
    pub(super) node: &'t Node<'t>,
    /// Whether its comments go with it.
    pub(super) is_moved: bool,
    /// The item of a day that it is, which another day may take.
    pub(super) item: Option<Element<'t>>,
}

pub(super) struct Addition<'t> {
    /// The index of the child that it comes before.
    pub(super) before: usize,
    pub(super) content: Content,
    /// The item of a day that it is, which may come from another day.
    pub(super) item: Option<Element<'t>>,
    /// Whether a blank line parts it from its neighbour.
    pub(super) stands_apart: bool,
}

pub(super) enum Content {
    /// Lines from the writer, which have no margin yet.
    New(String),
    /// Text from elsewhere in the file, as it stood there.
    Moved(String),
}

impl<'t> Block<'t> {
    pub(super) fn new(node: &'t Node<'t>) -> Self {
        Self { node, removed: Vec::new(), added: Vec::new() }
    }

    pub(super) fn is_unchanged(&self) -> bool {
        self.removed.is_empty() && self.added.is_empty()
    }
}

impl Source<'_> {
    pub(super) fn edits(&self, mut blocks: Vec<Block<'_>>) -> Vec<Edit> {
        let mut edits = Vec::new();
        for block in &mut blocks {
            block.added.sort_by_key(|addition| addition.before);
            let braces = Span::new(block.node.head.end(), block.node.span.end());
            let is_emptied = block.added.is_empty() && block.removed.len() == block.node.children.len();
            if is_emptied && comments::within(self.comments, braces).is_empty() {
                edits.push(Edit::delete(braces));
            } else if block.node.children.is_empty() {
                edits.push(self.first_children(block));
            } else {
                edits.extend(self.additions(block));
                edits.extend(block.removed.iter().map(|removal| self.removal(removal)));
            }
        }
        edits
    }

    /// Where the line ends, if only a semicolon and comments follow the node on it.
    fn end_of_line(&self, node: &Node<'_>) -> Option<usize> {
        use TokenKind::{BlockComment, LineComment, Newline, Semicolon, Space};
        let next = tokens(self.text, node.span.end())
            .find(|token| !matches!(token.kind, Space | Semicolon | BlockComment | LineComment))?;
        (next.kind == Newline).then_some(next.span.start())
    }

    /// The node and the rest of its last line, if it shares its lines with no other.
    fn own_lines(&self, node: &Node<'_>) -> Option<Span> {
        indentation(self.text, node.span.start())?;
        Some(Span::new(node.span.start(), self.end_of_line(node)?))
    }

    /// A node with the comments that are about it: those on the lines just above, and after it on its own.
    pub(super) fn with_comments(&self, node: &Node<'_>) -> Span {
        let Some(mut span) = self.own_lines(node) else { return node.span };
        let earlier =
            &self.comments[..self.comments.partition_point(|comment| comment.start() < span.start())];
        for comment in earlier.iter().rev() {
            let gap = self.text[comment.end()..span.start()].trim_matches([' ', '\t']);
            let is_just_above =
                matches!(gap, "\n" | "\r" | "\r\n") && indentation(self.text, comment.start()).is_some();
            if !is_just_above || comment.of(self.text) == "/-" {
                break;
            }
            span = comment.to(span);
        }
        span
    }

    pub(super) fn follows_blank_line(&self, node: &Node<'_>) -> bool {
        self.blank_line_before(self.with_comments(node).start()).is_some()
    }

    /// Where the blank line starts that is above the line of `offset`.
    fn blank_line_before(&self, offset: usize) -> Option<usize> {
        let above = self.text[..offset].trim_end_matches([' ', '\t']).strip_suffix(self.line_ending)?;
        let blank = above.trim_end_matches([' ', '\t']);
        blank.ends_with(self.line_ending).then_some(blank.len())
    }

    fn removal(&self, Removal { node, is_moved, .. }: &Removal<'_>) -> Edit {
        let own_lines = self.own_lines(node);
        let span = if *is_moved { self.with_comments(node) } else { own_lines.unwrap_or(node.span) };
        let kept = if *is_moved { Vec::new() } else { comments::detached(self.text, self.comments, span) };
        let line_break = format!("{}{}", self.line_ending, margin(self.text, span.start()));
        if own_lines.is_none() {
            let rest = self.text[span.end()..].trim_start_matches([' ', '\t']);
            let rest = rest.strip_prefix(';').unwrap_or(rest).trim_start_matches([' ', '\t']);
            let kept: String = kept.into_iter().map(|comment| comment + &line_break).collect();
            return Edit::new(Span::new(span.start(), self.text.len() - rest.len()), kept);
        }
        if !kept.is_empty() {
            return Edit::new(span, kept.join(&line_break));
        }
        // The blank line that set it apart goes too, so that no two come together.
        let lines = with_own_line(self.text, span);
        let next = self.text[lines.end()..].trim_start_matches([' ', '\t']);
        let after_blank = next.strip_prefix(self.line_ending);
        let is_first = self.text[..lines.start()].trim_end().ends_with('{');
        Edit::delete(match (self.blank_line_before(span.start()), after_blank) {
            (Some(blank), _) if after_blank.is_some() || next.starts_with('}') => {
                Span::new(blank, lines.end())
            }
            (None, Some(rest)) if is_first => Span::new(lines.start(), self.text.len() - rest.len()),
            _ => lines,
        })
    }

    fn additions(&self, block: &Block<'_>) -> Vec<Edit> {
        let children = &block.node.children;
        let removed: HashSet<Span> = block.removed.iter().map(|removal| removal.node.span).collect();
        let margin = match children.iter().find(|child| indentation(self.text, child.span.start()).is_some())
        {
            Some(child) => margin(self.text, child.span.start()).to_owned(),
            None => self.inner_margin(block.node),
        };
        let insert = |addition: &Addition<'_>| {
            let blank = if addition.stands_apart { self.line_ending } else { "" };
            let lines = || self.on_lines(&addition.content, &margin);
            let inline = || self.in_line(&addition.content, &margin);
            let first = self.with_comments(&children[0]).start();
            match children[..addition.before].iter().rfind(|child| !removed.contains(&child.span)) {
                Some(previous) => match self.end_of_line(previous) {
                    Some(end) => Edit::insert(end, format!("{blank}{}{margin}{}", self.line_ending, lines())),
                    None => Edit::insert(previous.span.end(), format!("; {}", inline())),
                },
                None => match indentation(self.text, first) {
                    Some(indent) => Edit::insert(
                        first - indent,
                        format!("{margin}{}{}{blank}", lines(), self.line_ending),
                    ),
                    None => Edit::insert(first, format!("{}; ", inline())),
                },
            }
        };
        block.added.iter().map(insert).collect()
    }

    /// Fills an empty block, or gives a node one.
    fn first_children(&self, block: &Block<'_>) -> Edit {
        let node = block.node;
        let inner = self.inner_margin(node);
        let contents = block.added.iter().map(|addition| &addition.content);
        let has_braces = node.kind == NodeKind::Block;
        let at = node.span.end() - usize::from(has_braces);
        let children: String = if self.own_lines(node).is_none() {
            contents
                .map(|content| format!(" {};", self.in_line(content, &inner)))
                .chain([" ".to_owned()])
                .collect()
        } else {
            let lines: String = contents
                .map(|content| format!("{inner}{}{}", self.on_lines(content, &inner), self.line_ending))
                .collect();
            if has_braces && let Some(indent) = indentation(self.text, at) {
                return Edit::insert(at - indent, lines);
            }
            format!("{}{lines}{}", self.line_ending, margin(self.text, node.span.start()))
        };
        Edit::insert(at, if has_braces { children } else { format!(" {{{children}}}") })
    }

    fn inner_margin(&self, node: &Node<'_>) -> String {
        format!("{}{}", margin(self.text, node.span.start()), self.indent)
    }

    /// Nodes on lines of their own, of which all but the first have their margin.
    fn on_lines(&self, content: &Content, margin: &str) -> String {
        match content {
            Content::New(lines) => lines.trim_end().replace('\n', &format!("{}{margin}", self.line_ending)),
            Content::Moved(text) => text.clone(),
        }
    }

    /// Nodes within a line. A comment that trailed one would take the rest of that line, so it goes first.
    fn in_line(&self, content: &Content, margin: &str) -> String {
        match content {
            Content::New(lines) => {
                let mut line = String::new();
                for part in lines.lines().map(str::trim) {
                    let separator = if line.is_empty() {
                        ""
                    } else if line.ends_with('{') {
                        " "
                    } else {
                        "; "
                    };
                    line.extend([separator, part]);
                }
                line
            }
            Content::Moved(text) => {
                use TokenKind::{BlockComment, LineComment, Semicolon, Space};
                let is_code =
                    |token: &Token| !matches!(token.kind, Space | Semicolon | BlockComment | LineComment);
                let end = tokens(text, 0).filter(is_code).last().map_or(0, |last| last.span.end());
                let trailing =
                    tokens(text, end).filter(|token| matches!(token.kind, BlockComment | LineComment));
                let comments: String = trailing
                    .map(|comment| format!("{}{}{margin}", comment.span.of(text), self.line_ending))
                    .collect();
                comments + &text[..end]
            }
        }
    }
}

//! Nests statements into a tree. Where the braces do not balance, the format's own structure and the
//! indentation show which one is missing or extra.

use super::scan::{Statement, Tolerance};
use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Edit, Slip, Span};
use crate::model::Itinerary;
use crate::model::shape::Shape;
use crate::model::vocabulary::{belongs_in, block_named};
use crate::syntax::limits::MAX_DEPTH;
use crate::syntax::lines::{indentation, line_ending, rest_of_line, with_own_line};
use crate::syntax::node::{Node, NodeKind, Tree};

/// A node whose block is open.
struct OpenBlock<'a> {
    node: Node<'a>,
    shape: Option<&'static Shape>,
    node_dropped: bool,
    /// The children that it had before a block that is commented out.
    set_aside: Option<Vec<Node<'a>>>,
}

struct Nester<'a> {
    text: &'a str,
    tree: Tree<'a>,
    open: Vec<OpenBlock<'a>>,
    /// The last node and whether it is commented out, for as long as a block may still follow it.
    pending: Option<(Node<'a>, bool)>,
    /// How many more `{` than `}` remain unexplained.
    surplus_opens: isize,
    /// The depth after a `}` that could as well be the one too many as a later one.
    doubtful_depth: Option<usize>,
    /// The end of the last statement.
    end: usize,
}

pub(super) fn nest<'a>(
    text: &'a str,
    statements: Vec<Statement<'a>>,
    tree: Tree<'a>,
    tolerance: Tolerance,
) -> Tree<'a> {
    let balance = statements.iter().map(|statement| match statement {
        Statement::Open { .. } => 1,
        Statement::Close(_) => -1,
        Statement::Node { .. } => 0,
    });
    let surplus_opens = if tolerance == Tolerance::Slips { balance.sum() } else { 0 };
    let mut nester =
        Nester { text, tree, open: Vec::new(), pending: None, surplus_opens, doubtful_depth: None, end: 0 };
    let mut statements = statements.into_iter().peekable();
    while let Some(statement) = statements.next() {
        match statement {
            Statement::Node { node, dropped } => {
                nester.node(node, dropped, matches!(statements.peek(), Some(Statement::Open { .. })))
            }
            Statement::Open { span, dropped, on_node_line } => nester.open(span, dropped, on_node_line),
            Statement::Close(span) => nester.close(span, statements.peek()),
        }
    }
    nester.finish()
}

impl<'a> Nester<'a> {
    fn node(&mut self, node: Node<'a>, dropped: bool, opens_block: bool) {
        if self.surplus_opens < 0 {
            self.open_if_unopened(&node, opens_block);
        }
        self.settle();
        // With a `}` too many, the end of the block around it would have come too early for this node.
        self.doubtful_depth.take_if(|depth| self.open.len() < *depth);
        while self.surplus_opens > 0 && self.has_left_block(&node, opens_block) {
            self.close_unclosed(node.name_span);
        }
        self.end = node.span.end();
        self.pending = Some((node, dropped));
    }

    /// Adds the pending node to its parent.
    fn settle(&mut self) {
        if let Some((mut node, false)) = self.pending.take() {
            node.children.shrink_to_fit();
            self.open.last_mut().map_or(&mut self.tree.nodes, |block| &mut block.node.children).push(node);
        }
    }

    fn open(&mut self, brace: Span, dropped: bool, on_node_line: bool) {
        let owner = self.pending.take_if(|(node, _)| dropped || node.kind == NodeKind::Line);
        let (mut node, node_dropped) = owner.unwrap_or_else(|| {
            self.settle();
            let finding = Diagnostic::new(&SYNTAX, brace, "this block belongs to no node");
            self.tree
                .findings
                .push(finding.help("a block opens on the line of its node, and a node has only one"));
            (Node { damaged: true, ..Node::new(NodeKind::Line, brace) }, false)
        });
        if !on_node_line && node.span != brace {
            let gap = Span::new(node.span.end(), brace.end());
            let edits = match gap.of(self.text).trim() {
                "{" => vec![Edit::new(gap, " {")],
                _ => vec![Edit::insert(gap.start(), " {"), Edit::delete(with_own_line(self.text, brace))],
            };
            let finding = Diagnostic::new(&SYNTAX, brace, "`{` must stand on the line of its node")
                .related(node.head, "the node ends here");
            self.tree.findings.push(if dropped {
                finding
            } else {
                finding.slip(Slip::Bracket, "move it up", edits)
            });
        }
        let set_aside = dropped.then(|| std::mem::take(&mut node.children));
        self.end = brace.end();
        self.push_block(node, node_dropped, set_aside);
    }

    fn push_block(&mut self, node: Node<'a>, node_dropped: bool, set_aside: Option<Vec<Node<'a>>>) {
        self.open.push(OpenBlock { shape: block_named(&node.name), node, node_dropped, set_aside });
    }

    fn close(&mut self, brace: Span, next: Option<&Statement<'a>>) {
        self.settle();
        let next = if let Some(Statement::Node { node, .. }) = next { Some(node) } else { None };
        if self.open.is_empty()
            || (self.surplus_opens < 0 && next.is_some_and(|next| self.closes_too_early(next)))
        {
            self.surplus_opens += isize::from(self.surplus_opens < 0);
            let edit = Edit::delete(with_own_line(self.text, brace));
            let finding = Diagnostic::new(&SYNTAX, brace, "this `}` is one too many").slip(
                Slip::Bracket,
                "remove it",
                vec![edit],
            );
            let parts_a_line = next.is_some_and(|next| self.indent(next.name_span).is_none());
            return self.tree.findings.push(if self.doubtful_depth.take().is_some() || parts_a_line {
                finding.in_doubt().help("remove it, or an earlier `}`, and check what stands between the two")
            } else {
                finding
            });
        }
        while self.surplus_opens > 0 && self.open.len() > 1 && self.closes_outer_block(brace) {
            self.close_unclosed(brace);
        }
        if self.surplus_opens < 0
            && self.indented_block().is_none()
            && next.is_some_and(|next| self.belongs_inside(next))
        {
            self.doubtful_depth = Some(self.open.len() - 1);
        }
        self.end = brace.end();
        self.pop_block();
    }

    fn pop_block(&mut self) {
        let Some(OpenBlock { mut node, node_dropped, set_aside, .. }) = self.open.pop() else { return };
        match set_aside {
            Some(children) => node.children = children,
            None => node.kind = NodeKind::Block,
        }
        node.span = node.span.to(Span::at(self.end));
        self.pending = Some((node, node_dropped));
    }

    fn indent(&self, span: Span) -> Option<usize> {
        indentation(self.text, span.start())
    }

    /// The indentation of the innermost block's node, if its children are set in further.
    fn indented_block(&self) -> Option<usize> {
        let block = &self.open.last()?.node;
        let indent = self.indent(block.name_span)?;
        (self.indent(block.children.first()?.name_span)? > indent).then_some(indent)
    }

    /// Whether the innermost block opens and holds all its children on one line, which has ended.
    fn is_one_liner(&self, next: Span) -> bool {
        self.open.last().is_some_and(|block| {
            let on_first_line = |child: &Node<'_>| self.indent(child.name_span).is_none();
            let last = block.node.children.last();
            self.indent(next).is_some()
                && last.is_some_and(on_first_line)
                && block.node.children.first().is_some_and(on_first_line)
        })
    }

    /// Whether `node` belongs to a block further out than the innermost open one.
    fn has_left_block(&self, node: &Node<'a>, opens_block: bool) -> bool {
        let Some((inner, outer)) = self.open.split_last() else { return false };
        let is_set_out =
            self.indented_block().zip(self.indent(node.name_span)).is_some_and(|(block, node)| node <= block);
        let belongs_outside = outer.iter().any(|block| fits(block.shape, node, opens_block));
        belongs_outside
            && (is_set_out || self.is_one_liner(node.name_span) || !fits(inner.shape, node, opens_block))
    }

    fn closes_outer_block(&self, brace: Span) -> bool {
        let inner = self.open.last().and_then(|block| self.indent(block.node.name_span));
        let is_laid_out = self.indented_block().is_some() || self.is_one_liner(brace);
        is_laid_out && inner.zip(self.indent(brace)).is_some_and(|(block, brace)| brace < block)
    }

    fn belongs_inside(&self, node: &Node<'a>) -> bool {
        self.open.last().and_then(|block| block.shape).is_some_and(|shape| belongs_in(shape, &node.name))
    }

    /// Whether the node after a `}` belongs to the block that it would close, by its name or its indentation.
    fn closes_too_early(&self, next: &Node<'a>) -> bool {
        let outer = self.open.iter().rev().nth(1).and_then(|block| block.shape);
        let belongs_outside = outer.is_some_and(|shape| belongs_in(shape, &next.name));
        let is_set_in =
            self.indented_block().zip(self.indent(next.name_span)).is_some_and(|(block, node)| node > block);
        self.belongs_inside(next) && (is_set_in || !belongs_outside)
    }

    /// Opens the block of the pending node if `node` can only belong inside it.
    fn open_if_unopened(&mut self, node: &Node<'a>, opens_block: bool) {
        let parent = self.open.last().and_then(|block| block.shape);
        let indent = self.indent(node.name_span);
        let has_room = self.open.len() < MAX_DEPTH;
        let unopened = self.pending.take_if(|(owner, _)| {
            let is_set_in = indent
                .zip(indentation(self.text, owner.name_span.start()))
                .is_some_and(|(node, owner)| node > owner);
            let only_fits_there = is_set_in || !fits(parent, node, opens_block);
            has_room
                && owner.kind == NodeKind::Line
                && fits(block_named(&owner.name), node, opens_block)
                && only_fits_there
        });
        let Some((owner, dropped)) = unopened else { return };
        self.surplus_opens += 1;
        let finding =
            Diagnostic::new(&SYNTAX, owner.head, format!("`{}` has no opening brace", self.title(&owner)));
        let title = "add `{` after it";
        self.tree.findings.push(if owner.damaged {
            finding.help(title)
        } else {
            finding.slip(Slip::Bracket, title, vec![Edit::insert(owner.head.end(), " {")])
        });
        self.push_block(owner, dropped, None);
    }

    fn close_unclosed(&mut self, next: Span) {
        let Some(OpenBlock { node, .. }) = self.open.last() else { return };
        let finding = Diagnostic::new(
            &SYNTAX,
            node.head,
            format!("the block of `{}` is never closed", self.title(node)),
        )
        .label("opened here")
        .related(next, "`}` is missing before this");
        let rest = rest_of_line(self.text, self.end);
        let edit = match self.indent(node.name_span) {
            Some(indent)
                if self.indent(next).is_some() && !self.is_one_liner(next) && !rest.contains("/*") =>
            {
                let margin = &self.text[node.name_span.start() - indent..node.name_span.start()];
                Edit::insert(
                    self.end + rest.len(),
                    format!("{}{margin}}}", line_ending(&self.text[self.end..])),
                )
            }
            _ => Edit::insert(self.end + usize::from(rest.starts_with(';')), " }"),
        };
        // Without indentation to go by, the last `}` inside the block may have been meant for the block itself.
        let is_certain = self.indented_block().is_some() || has_only_due_blocks(node, true);
        let is_certain =
            is_certain && !node.damaged && !node.children.last().is_some_and(|last| last.damaged);
        self.tree.findings.push(if is_certain {
            finding.slip(Slip::Bracket, "add the missing `}`", vec![edit])
        } else {
            finding.help("add the missing `}`")
        });
        if let Some(block) = self.open.last_mut() {
            block.node.damaged |= !is_certain;
        }
        self.surplus_opens -= 1;
        self.pop_block();
        self.settle();
    }

    fn title(&self, node: &Node<'_>) -> String {
        let first_value = node.entries.first().map_or(node.name_span, |entry| entry.span());
        shortened(node.name_span.to(first_value).of(self.text)).into_owned()
    }

    fn finish(mut self) -> Tree<'a> {
        if let Some(OpenBlock { node, .. }) = self.open.last() {
            let end = self.text.trim_end().len();
            let last = Span::new(self.text.floor_char_boundary(end.saturating_sub(1)), end);
            let finding = Diagnostic::new(
                &SYNTAX,
                last,
                format!("the file ends inside `{}`, so it looks truncated", self.title(node)),
            )
            .label("it ends here")
            .related(node.head, "this block is never closed")
            .help("write the rest of the itinerary; if nothing is missing, close each open block with `}`");
            if !self.tree.truncated {
                // Whatever the cut left of the last value is part of the same mistake.
                let cut = self
                    .pending
                    .as_mut()
                    .filter(|(node, _)| node.kind == NodeKind::Line && node.span.end() + 1 >= end);
                if let Some((node, _)) = cut {
                    node.damaged = true;
                    node.name = "".into();
                    let start = node.span.start();
                    self.tree.findings.retain(|finding| finding.span.start() < start);
                }
                self.tree.findings.push(finding);
            }
            self.tree.truncated = true;
        }
        self.settle();
        while let Some(block) = self.open.last_mut() {
            block.node.damaged = true;
            self.pop_block();
            self.settle();
        }
        self.tree
    }
}

/// Whether `node` can stand directly in a block of this shape. A day lists `stop id`, but defines no stop.
fn fits(shape: Option<&Shape>, node: &Node<'_>, opens_block: bool) -> bool {
    let is_listing = matches!(&*node.name, "stop" | "route") && !opens_block && node.entries.len() == 1;
    let is_definition = matches!(&*node.name, "stop" | "route") && (opens_block || node.entries.len() > 1);
    shape.is_some_and(|shape| {
        let is_out_of_place = if shape == Itinerary::SHAPE { is_listing } else { is_definition };
        belongs_in(shape, &node.name) && !is_out_of_place
    })
}

/// Whether `node` and those within it have a block only where the format has one.
fn has_only_due_blocks(node: &Node<'_>, has_block: bool) -> bool {
    (!has_block || block_named(&node.name).is_some())
        && node.children.iter().all(|child| has_only_due_blocks(child, child.kind == NodeKind::Block))
}

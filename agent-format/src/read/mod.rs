//! From spanned nodes to the model, with every finding of the `format` group.

mod allow;
mod fields;
mod items;
mod json;
mod kdl;
mod references;
mod shorthand;
pub(crate) mod spelling;
mod values;

use std::collections::{HashMap, HashSet};

pub(crate) use allow::Allow;

use crate::diagnostic::format_rules::{INVALID_VALUE, MISSING_FIELD, NONSTANDARD_SPELLING, UNKNOWN_FIELD};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Currency, Itinerary};
use crate::syntax::{Dialect, Node, Tree};

/// Searching for a suggestion is slow, and nobody reads the thousandth.
const MOST_SUGGESTIONS: usize = 1000;

/// What could be made of a document.
pub(crate) struct Reading {
    /// Where a value has an error this holds a stand-in, and the record's spans mark the field unknown.
    pub(crate) itinerary: Option<Itinerary>,
    pub(crate) findings: Vec<Diagnostic>,
    pub(crate) allows: Vec<Allow>,
    pub(crate) comments: usize,
    /// Ids that a mistaken reference or an unread node may have meant.
    pub(crate) maybe_used: HashSet<String>,
}

impl Reading {
    pub(crate) fn of(itinerary: Option<Itinerary>, findings: Vec<Diagnostic>) -> Self {
        Self { itinerary, findings, allows: Vec::new(), comments: 0, maybe_used: HashSet::new() }
    }
}

struct Reader<'a> {
    text: &'a str,
    dialect: Dialect,
    portable: bool,
    findings: Vec<Diagnostic>,
    suggestions_left: usize,
    /// Every string in the nodes that had no place.
    unread: HashSet<String>,
    /// An amount that was written with its currency, until the rest of its record has been read.
    priced_in: Option<(Diagnostic, Currency)>,
}

pub(crate) fn read(text: &str, tree: Tree<'_>, portable: bool) -> Reading {
    let Tree { dialect, nodes, comments, annotations, findings: mut slips, truncated } = tree;
    let mut reader = Reader {
        text,
        dialect,
        portable,
        findings: Vec::new(),
        suggestions_left: MOST_SUGGESTIONS,
        unread: HashSet::new(),
        priced_in: None,
    };
    let allows = if dialect == Dialect::Kdl { allow::collect(text, &comments, &nodes) } else { Vec::new() };
    let mut itinerary = match dialect {
        _ if truncated && nodes.is_empty() => None,
        Dialect::Kdl => reader.kdl_document(&nodes),
        Dialect::Json => reader.json_document(&nodes),
    };
    drop(nodes);
    match &mut itinerary {
        Some(itinerary) => reader.check_references(itinerary),
        // Whatever this text is, it is not ours to repair, and a list of its slips would help nobody.
        None => {
            slips.truncate(1);
            slips.iter_mut().for_each(|slip| slip.fix = None);
        }
    }
    for annotation in annotations.into_iter().filter(|_| itinerary.is_some()) {
        reader.report(
            Diagnostic::new(&UNKNOWN_FIELD, annotation, "the format has no type annotations")
                .help("remove it"),
        );
    }
    Reading {
        itinerary,
        findings: merge(text, slips, reader.findings),
        allows,
        comments: comments.len(),
        maybe_used: reader.unread,
    }
}

/// `min=1.5h` needs quotes to be KDL and respelling to be hours, but it is one mistake with one fix.
fn merge(text: &str, mut slips: Vec<Diagnostic>, findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let by_span: HashMap<Span, usize> =
        slips.iter().enumerate().map(|(index, slip)| (slip.span, index)).collect();
    for finding in findings {
        match by_span.get(&finding.span) {
            Some(&index) if *finding.rule == NONSTANDARD_SPELLING && rewrites_itself(&slips[index]) => {
                let slip = &mut slips[index];
                if wants_quotes(slip) {
                    slip.message = finding.message;
                }
                (slip.help, slip.fix) = (finding.help, finding.fix);
            }
            // Valid KDL would not make a wrong value right, and the finding says what would.
            Some(&index)
                if (*finding.rule == INVALID_VALUE || *finding.rule == MISSING_FIELD)
                    && (wants_quotes(&slips[index]) || finding.span.of(text) == "null") =>
            {
                slips[index] = finding
            }
            _ => slips.push(finding),
        }
    }
    slips
}

fn rewrites_itself(slip: &Diagnostic) -> bool {
    slip.fix.as_ref().is_some_and(|fix| fix.edits.iter().all(|edit| edit.span == slip.span))
}

fn wants_quotes(slip: &Diagnostic) -> bool {
    slip.message.contains("needs quotes")
}

impl Reader<'_> {
    fn report(&mut self, finding: Diagnostic) {
        self.findings.push(finding);
    }

    fn may_suggest(&mut self) -> bool {
        self.suggestions_left = self.suggestions_left.saturating_sub(1);
        self.suggestions_left > 0
    }

    fn leave_unread(&mut self, node: &Node<'_>) {
        self.unread.extend(node.entries.iter().filter_map(|entry| entry.value.as_text()).map(str::to_owned));
        node.children.iter().for_each(|child| self.leave_unread(child));
    }
}

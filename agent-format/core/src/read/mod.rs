//! From spanned nodes to the model, with every finding of the `format` group.

mod allow;
mod built;
mod changes;
mod fields;
mod items;
mod json;
mod kdl;
mod messages;
mod references;
mod request;
mod shorthand;
mod slips;
pub mod spelling;
mod values;

use std::collections::HashSet;

pub use allow::Allow;
pub use changes::{Instruction, Replacement, read_changes};
pub use messages::{Contents, Extent, SEALED, SheetRow, Version, event_seal, split_uid};
pub use request::read_request;

use crate::diagnostic::Notice;
use crate::diagnostic::Notices;
use crate::diagnostic::Remedy;
use crate::diagnostic::format_rules::{MISSING_FIELD, UNKNOWN_FIELD};
use crate::diagnostic::{Diagnostic, Findings, Span};
use crate::model::{Currency, Itinerary, Revision};
use crate::syntax::{Dialect, Node, Tree};

/// Searching for a suggestion is slow, and nobody reads the thousandth.
const MOST_SUGGESTIONS: usize = 1000;

/// What could be made of a text.
#[derive(Default)]
pub struct Reading {
    /// Where a value has an error this holds a stand-in, and the record's spans mark the field unknown.
    pub itinerary: Option<Itinerary>,
    pub findings: Findings,
    pub allows: Vec<Allow>,
    /// Ids that a mistaken reference or an unread node may have meant.
    pub maybe_used: HashSet<String>,
    /// What an import left out or had to choose.
    pub notices: Notices,
    /// What it says of bookings and dates that it does not hold.
    pub revisions: Vec<Revision>,
    pub contents: Contents,
    /// Whether reading it again with what the trip knows would give more.
    pub needs_the_trip: bool,
}

impl Reading {
    pub fn refused(findings: impl IntoIterator<Item = Diagnostic>) -> Self {
        Self { findings: findings.into_iter().collect(), ..Self::default() }
    }
}

struct Reader<'a> {
    text: &'a str,
    dialect: Dialect,
    portable: bool,
    /// Whether a record may lack fields, as it only changes another.
    is_partial: bool,
    findings: Findings,
    suggestions_left: usize,
    /// Every string in the nodes that had no place.
    unread: HashSet<String>,
    /// An amount that was written with its currency, until the rest of its record has been read.
    priced_in: Option<(Diagnostic, Currency)>,
    /// A mode that was written as a taxi, until the rest of its route has been read.
    by_taxi: Option<Diagnostic>,
    /// Amounts such as `1.200`, until the currencies are known.
    padded_amounts: Vec<Span>,
}

/// Takes over the tree's findings.
pub fn read(text: &str, tree: &mut Tree<'_>, portable: bool) -> Reading {
    let mut reader = Reader::new(text, tree.dialect, portable);
    let mut of_syntax = std::mem::take(&mut tree.findings);
    let itinerary = match tree.dialect {
        _ if tree.truncated && tree.nodes.is_empty() => None,
        Dialect::Kdl => reader.kdl_document(&tree.nodes),
        Dialect::Json => reader.json_document(&tree.nodes),
    };
    if let Some(itinerary) = &itinerary {
        reader.check_references(itinerary);
        reader.check_request(itinerary);
        reader.check_padded_amounts(itinerary);
        for &annotation in &tree.annotations {
            let finding = Diagnostic::new(&UNKNOWN_FIELD, annotation, "the format has no type annotations");
            reader.report(finding.help("remove it"));
        }
    } else if tree.dialect == Dialect::Kdl && is_prose(text) {
        let is_markdown =
            text.lines().any(|line| ["# ", "## ", "### ", "- **", "|"].iter().any(|it| line.starts_with(it)));
        let kind = if is_yaml(text) {
            "YAML in a layout that oitin does not know"
        } else if is_markdown {
            "Markdown"
        } else {
            "prose"
        };
        let finding =
            Diagnostic::new(&MISSING_FIELD, Span::at(0), format!("this holds no itinerary, only {kind}"));
        let help = "if it is a refusal or a question, answer that; a trip is one block, itinerary \"Name\" { … }; \
            for a plan or a booking, have a model write it down";
        return Reading::refused([finding.help(Notice::with(help, Remedy::Transcribe))]);
    } else {
        // Whatever this text is, it is not ours to repair, and a list of its slips would help nobody.
        of_syntax = of_syntax.iter().take(1).map(|finding| finding.get().in_doubt()).collect();
    }
    let mut findings = slips::merge(text, of_syntax, &reader.findings);
    let mut allows = Vec::new();
    if tree.dialect == Dialect::Kdl {
        slips::keep_comments(text, &tree.comments, &mut findings);
        allows = allow::collect(text, &tree.comments, &tree.nodes);
    }
    Reading { itinerary, findings, allows, maybe_used: reader.unread, ..Reading::default() }
}

/// Whether a text begins with a key in lower case, and most of its lines have one.
fn is_yaml(text: &str) -> bool {
    let has_a_key = |line: &&str| {
        let key = line.trim_start_matches([' ', '-']).split_once(':').map(|(key, _)| key);
        key.is_some_and(|key| key.starts_with(char::is_lowercase) && !key.contains(' '))
    };
    let lines =
        text.lines().filter(|line| !line.trim_matches([' ', '-']).is_empty() && !line.starts_with('#'));
    lines.clone().take(1).any(|line| has_a_key(&line))
        && lines.clone().filter(has_a_key).count() * 2 > lines.count()
}

/// Whether a text has words, and no line that opens or closes a block.
fn is_prose(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.clone().next().is_some()
        && !lines.any(|line| line.ends_with(['{', '}']) || line.starts_with("itinerary"))
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, dialect: Dialect, portable: bool) -> Self {
        Self {
            text,
            dialect,
            portable,
            is_partial: false,
            findings: Findings::default(),
            suggestions_left: MOST_SUGGESTIONS,
            unread: HashSet::new(),
            priced_in: None,
            by_taxi: None,
            padded_amounts: Vec::new(),
        }
    }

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

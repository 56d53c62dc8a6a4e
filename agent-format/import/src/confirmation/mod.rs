//! Confirmations: schema.org reservations in JSON-LD, a web page or a saved email. Each becomes an event.

mod graph;
mod mail;
mod page;
mod passengers;
mod reservation;
mod reserved;
mod thing;
mod times;
mod versions;

use serde_json::Value;

use super::Format;
use super::calendar::{Calendar, Event};
use super::source::Source;
pub(super) use mail::is_mail;
pub use mail::to_utf8 as mail_to_utf8;
use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::{Diagnostic, Span};
use oitin_core::model::Itinerary;
use oitin_core::syntax::{self, Dialect, Node, NodeKind, Scalar};
pub(super) use page::is_page;
pub(super) use passengers::joined as passengers_joined;
pub(super) use versions::up_to_date;

pub(super) fn is_json_ld(root: &Node<'_>) -> bool {
    let is_thing = |node: &Node<'_>| ["@type", "@graph"].iter().any(|key| node.child(key).is_some());
    if root.kind == NodeKind::Array {
        root.children.iter().any(is_thing)
    } else {
        is_thing(root) && root.child("stops").is_none()
    }
}

pub(super) fn import(text: &str, format: Format, source: &Source) -> Option<Itinerary> {
    let calendar = if format == Format::Eml {
        mail::read(text, source)
    } else {
        let things = if text.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']).starts_with('<') {
            page::things(text, source)
        } else {
            json_things(text).unwrap_or_else(|errors| {
                errors.into_iter().for_each(|error| source.report(error));
                Vec::new()
            })
        };
        Calendar { reservations: events(things, Span::default(), source), ..Calendar::default() }
    };
    if source.has_errors() {
        return None;
    }
    // An attached calendar is no whole one, whatever its method.
    source.contents.borrow_mut().is_whole = false;
    let is_of_use_to_a_merge = !source.revisions.borrow().is_empty()
        || (source.is_for_merging() && !source.contents.borrow().events.is_empty());
    if calendar.events.is_empty() && calendar.reservations.is_empty() && !is_of_use_to_a_merge {
        let what = if format == Format::Eml { "email" } else { "file" };
        source.missing(
            Span::default(),
            format!("this {what} holds no reservation that a program can read{}", source.remarks()),
            Notice::with(
                "oitin does not guess at prose; have a model write the booking down",
                Remedy::Transcribe,
            ),
        );
        return None;
    }
    calendar.into_trip(format, source)
}

/// The events of the JSON-LD that lies within another format.
pub(super) fn in_json(text: &str, span: Span, source: &Source) -> Vec<Event> {
    passengers::joined(up_to_date(events(embedded_things(text, source), span, source), source), source)
}

fn events(things: Vec<Value>, span: Span, source: &Source) -> Vec<Event> {
    reservation::read_all(graph::resolved(things), span, source)
}

/// A fault in JSON-LD that lies within another format costs only that part.
fn embedded_things(text: &str, source: &Source) -> Vec<Value> {
    json_things(text).unwrap_or_else(|errors| {
        errors.iter().take(1).for_each(|it| source.notice(format!("left out some JSON-LD: {}", it.message)));
        Vec::new()
    })
}

/// Senders leave commas out and in, which our own parser gets past.
fn json_things(text: &str) -> Result<Vec<Value>, Vec<Diagnostic>> {
    let tree = syntax::parse(text, Some(Dialect::Json));
    if tree.findings.blocks_reading() {
        return Err(tree.findings.diagnostics().filter(Diagnostic::blocks_reading).collect());
    }
    Ok(tree.nodes.iter().map(|node| value(node, text)).collect())
}

/// Every scalar becomes text, as it does in microdata.
fn value(node: &Node<'_>, text: &str) -> Value {
    match node.value().map(|value| &value.scalar) {
        Some(Scalar::Literal(literal)) if literal.as_text().is_some() => Value::from(literal.to_string()),
        Some(Scalar::Null) => Value::Null,
        Some(_) => Value::from(node.head.of(text)),
        None if node.kind == NodeKind::Array => {
            node.children.iter().map(|child| value(child, text)).collect()
        }
        None => node.children.iter().map(|child| (child.name.to_string(), value(child, text))).collect(),
    }
}

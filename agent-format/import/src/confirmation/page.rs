//! The JSON-LD and the microdata in HTML.

use html5ever::tendril::TendrilSink;
use scraper::{ElementRef, Html, HtmlTreeSink};
use serde_json::{Map, Value};

use crate::source::Source;
use oitin_core::diagnostic::format_rules::INPUT_LIMIT;
use oitin_core::diagnostic::{Diagnostic, Span};
use oitin_core::syntax::MAX_DEPTH;

/// The busiest emails have a few thousand elements.
const MOST_ELEMENTS: usize = 20_000;
/// The HTML standard's parser takes quadratic time on deep nesting. Browsers nest no deeper than this either.
const DEEPEST: usize = 512;
/// How much is parsed before the limits are checked again.
const CHUNK_BYTES: usize = 1024;

/// A model's reply may begin with a tag or a comment too, but then it holds a trip.
pub(crate) fn is_page(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    if !text.starts_with('<') {
        return false;
    }
    let lower = text.to_ascii_lowercase();
    let is_html = ["<!doctype html", "<html"].iter().any(|start| lower.starts_with(start));
    is_html || lower.contains("application/ld+json") || lower.contains("itemscope")
}

/// The page, or the limit that it is over.
fn parse(html: &str) -> Result<Html, &'static str> {
    let mut parser = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    let mut rest = html;
    let (mut seen, mut elements) = (0, 0);
    while !rest.is_empty() {
        let (chunk, after) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
        parser.process(chunk.into());
        rest = after;
        let page = parser.tokenizer.sink.sink.0.borrow();
        let count = page.tree.nodes().len();
        for node in page.tree.nodes().rev().take(count - seen).filter(|node| node.value().is_element()) {
            elements += 1;
            if elements > MOST_ELEMENTS {
                return Err("20,000 elements");
            }
            if node.ancestors().nth(DEEPEST).is_some() {
                return Err("512 elements within each other");
            }
        }
        seen = count;
    }
    Ok(parser.finish())
}

pub(super) fn things(html: &str, source: &Source) -> Vec<Value> {
    let page = match parse(html) {
        Ok(page) => page,
        Err(limit) => {
            let finding = Diagnostic::new(
                &INPUT_LIMIT,
                Span::default(),
                format!("this page is over the limit of {limit}"),
            );
            source.report(finding.help("save just the confirmation"));
            return Vec::new();
        }
    };
    let mut things = Vec::new();
    let mut room = 4 * html.len();
    for element in page.root_element().descendent_elements() {
        let kind = element.attr("type").unwrap_or_default().trim().to_lowercase();
        if element.value().name() == "script" && kind.starts_with("application/ld+json") {
            things.extend(super::embedded_things(&element.text().collect::<String>(), source));
        } else if element.attr("itemscope").is_some() && element.attr("itemprop").is_none() {
            things.push(item(element, 0, &mut room));
        }
    }
    things
}

/// `room` is how much more text may be copied, as properties within each other would each repeat theirs.
fn item(scope: ElementRef<'_>, depth: usize, room: &mut usize) -> Value {
    let mut properties = Map::new();
    properties.insert("@type".to_owned(), scope.attr("itemtype").into());
    let mut waiting: Vec<ElementRef<'_>> = scope.child_elements().chain(pushed_out_of(scope)).collect();
    waiting.reverse();
    while let Some(element) = waiting.pop().filter(|_| depth < MAX_DEPTH && *room > 0) {
        let is_item = element.attr("itemscope").is_some();
        if let Some(name) = element.attr("itemprop").and_then(|names| names.split_whitespace().next()) {
            let value = if is_item { item(element, depth + 1, room) } else { text(element).into() };
            *room = room.saturating_sub(value.as_str().map_or(0, str::len) + element.descendants().count());
            if let Value::Array(values) = properties.entry(name).or_insert(Value::Array(Vec::new())) {
                values.push(value);
            }
        }
        if !is_item {
            waiting.extend(element.children().rev().filter_map(ElementRef::wrap));
        }
    }
    Value::Object(properties)
}

/// HTML ends a paragraph at the first `div` in it, and makes an empty paragraph of its end tag. What stands between
/// the two was written inside it.
fn pushed_out_of(scope: ElementRef<'_>) -> Vec<ElementRef<'_>> {
    let is_paragraph = |element: &ElementRef<'_>| element.value().name() == "p";
    let after = || scope.next_siblings().filter_map(ElementRef::wrap);
    let is_an_end_tag = |next: ElementRef<'_>| !next.has_children() && next.value().attrs().next().is_none();
    if is_paragraph(&scope) && after().find(is_paragraph).is_some_and(is_an_end_tag) {
        after().take_while(|element| !is_paragraph(element)).collect()
    } else {
        Vec::new()
    }
}

fn text(element: ElementRef<'_>) -> String {
    let given = ["content", "href", "datetime", "src", "value"].iter().find_map(|name| element.attr(name));
    given.map_or_else(
        || element.text().flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "),
        str::to_owned,
    )
}

//! The JSON-LD and the microdata in HTML.

use scraper::{ElementRef, Html};
use serde_json::{Map, Value};

use crate::source::Source;
use oitin_core::diagnostic::format_rules::INPUT_LIMIT;
use oitin_core::diagnostic::{Diagnostic, Span};
use oitin_core::syntax::MAX_DEPTH;

/// The HTML standard's parser takes quadratic time on deep nesting. The busiest emails have a few thousand elements.
const MOST_ELEMENTS: usize = 20_000;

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

pub(super) fn things(html: &str, source: &Source) -> Vec<Value> {
    let tags = html.as_bytes().windows(2).filter(|pair| pair[0] == b'<' && pair[1].is_ascii_alphabetic());
    if tags.count() > MOST_ELEMENTS {
        let finding =
            Diagnostic::new(&INPUT_LIMIT, Span::default(), "this page is over the limit of 20,000 elements");
        source.report(finding.help("save just the confirmation"));
        return Vec::new();
    }
    let page = Html::parse_document(html);
    let mut things = Vec::new();
    let mut room = 2 * html.len();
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
    let mut waiting: Vec<ElementRef<'_>> = scope.children().rev().filter_map(ElementRef::wrap).collect();
    while let Some(element) = waiting.pop().filter(|_| depth < MAX_DEPTH && *room > 0) {
        let is_item = element.attr("itemscope").is_some();
        if let Some(name) = element.attr("itemprop").and_then(|names| names.split_whitespace().next()) {
            let value = if is_item { item(element, depth + 1, room) } else { text(element).into() };
            *room = room.saturating_sub(value.as_str().map_or(0, str::len));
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

fn text(element: ElementRef<'_>) -> String {
    let given = ["content", "href", "datetime", "src", "value"].iter().find_map(|name| element.attr(name));
    given.map_or_else(
        || element.text().flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "),
        str::to_owned,
    )
}

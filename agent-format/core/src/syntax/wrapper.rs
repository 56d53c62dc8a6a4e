//! Finds the itinerary inside a chat reply.

use super::dialect::Dialect;
use super::lines::{looks_like_code, split_word, start_of};
use super::token::{end_of_node, skip_trivia};
use crate::diagnostic::format_rules::WRAPPED_DOCUMENT;
use crate::diagnostic::wording::is_zero_width;
use crate::diagnostic::{Diagnostic, Edit, Slip, Span};

pub(super) struct Body {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) dialect: Dialect,
    pub(super) finding: Option<Diagnostic>,
}

/// A line with its ending, and its offset.
type Line<'a> = (usize, &'a str);

fn lines_from(text: &str, start: usize) -> impl Iterator<Item = Line<'_>> {
    text[start..]
        .split_inclusive('\n')
        .scan(start, |offset, line| Some((std::mem::replace(offset, *offset + line.len()), line)))
}

fn is_fence(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("```") || line.starts_with("~~~")
}

fn is_comment_or_blank(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with("//")
}

/// The dialect of the document that this line would be the first of.
fn opens_document(line: &str) -> Option<Dialect> {
    let line = line.trim_start_matches(|c: char| c.is_whitespace() || is_zero_width(c));
    let (word, rest) = split_word(line);
    let is_json =
        |rest: &str| rest.trim().is_empty() || rest.trim_start().starts_with(['{', '"', '\'', '“', '/', ']']);
    if line.starts_with('{') || line.strip_prefix('[').is_some_and(is_json) {
        Some(Dialect::Json)
    } else if word.eq_ignore_ascii_case("itinerary")
        && (rest.contains('{') || rest.trim_start().starts_with('"'))
    {
        Some(Dialect::Kdl)
    } else {
        None
    }
}

/// The offset of the first thing from `start` on that is not white space, a comment or commented out.
fn skip_comments(text: &str, start: usize) -> usize {
    let mut offset = skip_trivia(text, start);
    while text[offset..].starts_with("/-") {
        let end = end_of_node(text, offset);
        offset = skip_trivia(text, end + usize::from(text[end..].starts_with(';')));
    }
    offset
}

pub(super) fn unwrap(text: &str) -> Body {
    let top = start_of(text);
    let whole = |dialect| Body { start: top, end: text.len(), dialect, finding: None };
    // Each run of lines above the document, but for the comments between them.
    let mut preamble: Vec<Span> = Vec::new();
    let mut offset = top;
    let (opening, dialect) = loop {
        let Some((start, line)) = lines_from(text, skip_comments(text, offset)).next() else {
            return whole(Dialect::Kdl);
        };
        if let Some(dialect) = opens_document(line) {
            break (start, dialect);
        }
        if looks_like_code(line) {
            return whole(Dialect::Kdl);
        }
        let follows_comment = !text[offset..start].trim().is_empty();
        preamble.push(Span::new(if follows_comment { start } else { offset }, start + line.len()));
        offset = start + line.len();
    };

    let is_fenced = preamble.iter().any(|line| is_fence(line.of(text)));
    // Without a fence, a `#` line just above the document is a comment with the wrong mark, and not a heading.
    while preamble.pop_if(|line| !is_fenced && line.of(text).trim_start().starts_with('#')).is_some() {}
    if let Some(last) = preamble.last_mut() {
        let blank_lines = lines_from(text, last.end()).take_while(|(_, line)| line.trim().is_empty());
        *last = blank_lines.fold(*last, |span, (offset, line)| span.to(Span::at(offset + line.len())));
    }
    let start = preamble.last().map_or(top, |last| last.end());
    let fence = if is_fenced { closing_fence(text, opening) } else { None };
    let end = fence.or_else(|| trailing_prose(text, opening));
    let extras: Vec<Span> = preamble.into_iter().chain(end.map(|end| Span::new(end, text.len()))).collect();
    let finding = (!extras.is_empty()).then(|| report(text, start, &extras));
    Body { start, end: end.unwrap_or(text.len()), dialect, finding }
}

/// YAML, a sheet or a map inside a code fence, and the finding that says so. Any other text is its own body.
pub fn unfence(text: &str) -> (Span, Option<Diagnostic>) {
    let top = start_of(text);
    let languages = ["", "yaml", "yml", "csv", "tsv", "xml", "kml", "gpx", "json", "geojson"];
    let opens = |line: &str| line.strip_prefix("```").is_some_and(|it| languages.contains(&it.trim()));
    let before_any_key =
        lines_from(text, top).take_while(|(_, line)| !line.starts_with("trip:") && !looks_like_code(line));
    let Some(start) =
        before_any_key.filter(|(_, line)| opens(line)).map(|(offset, line)| offset + line.len()).next()
    else {
        return (Span::new(top, text.len()), None);
    };
    let end = lines_from(text, start)
        .find(|(_, line)| line.starts_with("```"))
        .map_or(text.len(), |(offset, _)| offset);
    let extras = [Span::new(top, start), Span::new(end, text.len())];
    let extras: Vec<Span> = extras.into_iter().filter(|extra| !extra.range().is_empty()).collect();
    (Span::new(start, end), Some(report(text, start, &extras)))
}

fn closing_fence(text: &str, opening: usize) -> Option<usize> {
    let mut in_multiline_string = false;
    lines_from(text, opening).find_map(|(offset, line)| {
        in_multiline_string ^= line.matches("\"\"\"").count() % 2 == 1;
        let code = line.trim_end().strip_suffix("```").filter(|code| code.ends_with('}'));
        let fence = if is_fence(line) { Some(offset) } else { code.map(|code| offset + code.len()) };
        if in_multiline_string { None } else { fence }
    })
}

/// Where the sentences after the document's last brace begin.
fn trailing_prose(text: &str, opening: usize) -> Option<usize> {
    let mut end = text.len();
    for line in text[opening..].split_inclusive('\n').rev() {
        if !is_comment_or_blank(line) && looks_like_code(line) {
            let is_last_brace =
                line.trim_end() == "}" || (end - line.len() == opening && line.trim_end().ends_with('}'));
            let start = skip_comments(text, end);
            let sentence = text[start..].lines().next().unwrap_or_default().trim();
            let is_prose = is_fence(sentence)
                || sentence.starts_with("---")
                || (sentence.contains(' ') || sentence.ends_with(['.', '!']))
                    && !sentence.starts_with(|c: char| {
                        c.is_ascii_lowercase() || matches!(c, '#' | '/' | '"' | '}' | ']')
                    });
            // A brace inside a block comment is not the document's last.
            let in_comment = text[end..].contains("*/") && !text[end..].contains("/*");
            let start = if text[end..start].trim().is_empty() { end } else { start };
            return (is_last_brace && is_prose && !in_comment).then_some(start);
        }
        end -= line.len();
    }
    None
}

/// `extras` are what surrounds the document, which begins at `start`. There is at least one.
fn report(text: &str, start: usize, extras: &[Span]) -> Diagnostic {
    let first_line = |extra: Span| {
        let content = extra.of(text).trim_start();
        let start = extra.end() - content.len();
        Span::new(start, start + content.lines().next().unwrap_or_default().trim_end().len())
    };
    let extra_lines = || extras.iter().flat_map(|extra| lines_from(&text[..extra.end()], extra.start()));
    let wrapping =
        if extra_lines().any(|(_, line)| is_fence(line)) { "a Markdown code fence" } else { "prose" };
    let mut finding = Diagnostic::new(
        &WRAPPED_DOCUMENT,
        first_line(extras[0]),
        format!("the itinerary is wrapped in {wrapping}"),
    )
    .label("not part of the itinerary");
    if let [_, .., after] = extras[..]
        && after.start() >= start
    {
        finding = finding.related(first_line(after), "nor is this");
    }
    let is_more_code = |line: &str| {
        opens_document(line).is_some()
            || line.trim_end().ends_with('{')
            || line.starts_with("trip:")
            || line.trim_start().starts_with("/-")
            || (looks_like_code(line) && line.contains(['"', '=']))
    };
    match extra_lines().find(|(_, line)| is_more_code(line)) {
        Some((offset, line)) => finding
            .related(first_line(Span::new(offset, offset + line.len())), "more code starts here")
            .help("a file holds one itinerary and nothing else; keep the one that is meant"),
        None => finding.slip(
            Slip::Wrapping,
            "remove everything around the itinerary",
            extras.iter().copied().map(Edit::delete).collect(),
        ),
    }
}

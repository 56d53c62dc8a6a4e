//! The tables of a text in Markdown, and the lines between them, as one sheet.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::grid::{Cell, Line, Place, Sheet};

use oitin_core::diagnostic::Span;

pub(super) fn has_a_table(text: &str) -> bool {
    let is_a_rule =
        |line: &str| line.contains('|') && line.contains('-') && line.chars().all(|c| " >|:-".contains(c));
    text.contains('|') && text.split(['\n', '\r']).any(is_a_rule)
}

pub(super) fn sheet(text: &str) -> Sheet {
    let (mut lines, mut cells, mut cell) = (Vec::new(), Vec::new(), Cell::default());
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        let mut place = None;
        match event {
            Event::InlineHtml(tag) if tag.to_lowercase().starts_with("<br") => cell.text.push('\n'),
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) | Event::Html(text) => {
                cell.text += &text
            }
            Event::SoftBreak | Event::HardBreak => cell.text.push('\n'),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => match cell.link {
                None => cell.link = Some(dest_url.into_string()),
                Some(_) => crate::sift::append(&mut cell.comment, [dest_url.into_string()]),
            },
            Event::End(TagEnd::TableCell) => cells.push(finished(&mut cell)),
            Event::End(TagEnd::TableHead) => place = Some(Place::Head),
            Event::End(TagEnd::TableRow) => place = Some(Place::Next),
            Event::End(TagEnd::Heading(_)) => place = Some(Place::Title),
            Event::Start(Tag::List(_) | Tag::Table(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::CodeBlock | TagEnd::HtmlBlock) => {
                place = Some(Place::Prose)
            }
            _ => {}
        }
        let Some(place) = place else { continue };
        cells.extend(Some(finished(&mut cell)).filter(|it| !it.is_empty()));
        let first_line = text[range.clone()].lines().next().unwrap_or_default();
        let span = Span::new(range.start, range.start + first_line.len());
        let line = Line { cells: std::mem::take(&mut cells), is_hidden: false, place, span };
        lines.extend((!line.cells.iter().all(Cell::is_empty)).then_some(line));
    }
    Sheet { name: None, lines, separator: None }
}

fn finished(cell: &mut Cell) -> Cell {
    let cell = std::mem::take(cell);
    Cell { text: cell.text.trim().to_owned(), ..cell }
}

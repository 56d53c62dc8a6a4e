//! A Word file, with real headings, lists, tables and links. The schema fixes the order of every element, so the parts
//! are templates.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

use askama::Template;
use unicode_width::UnicodeWidthStr;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::sheet::{Block, Text};

/// Lengths are in twentieths of a point. The page is A4, with margins of 2 cm.
const TEXT_WIDTH: usize = 11906 - 2 * 1134;
const CELL_PADDING: usize = 2 * 80;
/// Generous widths of a letter of the body text.
const SMALL_LETTER: usize = 112;
const CAPITAL: usize = 140;

#[derive(Template)]
#[template(path = "document.xml")]
struct Document<'a> {
    blocks: &'a [Block],
    /// In order. A link's id is its index.
    links: &'a [&'a String],
}

#[derive(Template)]
#[template(path = "relationships.xml")]
struct Relationships<'a> {
    links: &'a [&'a String],
}

/// `None` only if it cannot be written to memory.
pub(super) fn write(blocks: &[Block]) -> Option<Vec<u8>> {
    let links: BTreeSet<&String> =
        blocks.iter().flat_map(texts).filter_map(|text| text.link.as_ref()).collect();
    let links = &Vec::from_iter(links);
    let parts = [
        ("[Content_Types].xml", include_str!("content_types.xml")),
        ("_rels/.rels", include_str!("package.xml")),
        ("word/document.xml", &Document { blocks, links }.render().ok()?),
        ("word/_rels/document.xml.rels", &Relationships { links }.render().ok()?),
        ("word/styles.xml", include_str!("styles.xml")),
        ("word/numbering.xml", include_str!("numbering.xml")),
        ("word/settings.xml", include_str!("settings.xml")),
    ];
    let mut file = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        file.start_file(name, SimpleFileOptions::default().last_modified_time(DateTime::DEFAULT)).ok()?;
        // XML has no way to write these two.
        file.write_all(xml.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}").as_bytes()).ok()?;
    }
    Some(file.finish().ok()?.into_inner())
}

fn texts(block: &Block) -> Vec<&Text> {
    match block {
        Block::Title(_) | Block::Heading(_) => Vec::new(),
        Block::Paragraph(line) => line.iter().collect(),
        Block::List(items) => items.iter().flat_map(|(_, line)| line).collect(),
        Block::Table(_, rows) => rows.iter().flatten().collect(),
    }
}

fn width_of(word: &str) -> usize {
    word.width() * SMALL_LETTER + word.matches(char::is_uppercase).count() * (CAPITAL - SMALL_LETTER)
}

impl Document<'_> {
    fn link_id(&self, url: &String) -> usize {
        self.links.binary_search(&url).unwrap_or_default()
    }

    /// Each column has room for its longest word, and the rest of the page is shared out.
    fn widths(&self, columns: &[(&str, usize)], rows: &[Vec<Text>]) -> Vec<usize> {
        let least = |index: usize| {
            let cells = rows.iter().filter_map(|row| row.get(index)).map(|cell| cell.text.as_str());
            let words = cells.chain([columns[index].0]).flat_map(|text| text.split(' '));
            // Text with no spaces, such as Japanese, breaks anywhere.
            (words.map(width_of).max().unwrap_or_default() + CELL_PADDING).min(TEXT_WIDTH / 2)
        };
        let least: Vec<usize> = (0..columns.len()).map(least).collect();
        let needed: usize = least.iter().sum();
        let shares: usize = columns.iter().map(|(_, share)| share).sum();
        let width = |(least, (_, share)): (&usize, &(&str, usize))| match TEXT_WIDTH.checked_sub(needed) {
            Some(spare) => least + spare * share / shares,
            None => least * TEXT_WIDTH / needed,
        };
        least.iter().zip(columns).map(width).collect()
    }
}

//! What calamine does not tell of a workbook: hidden rows and columns, comments, and whether it was ever worked out.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::io::{BufReader, Cursor};
use std::ops::RangeInclusive;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use zip::ZipArchive;

use super::grid::MOST_COLUMNS;

type Archive<'b> = ZipArchive<Cursor<&'b [u8]>>;
type Attributes = HashMap<String, String>;

pub(super) struct Workbook {
    pub sheets: HashMap<String, Extras>,
    /// Whether it asks to be calculated when it is opened.
    pub is_uncalculated: bool,
}

/// Rows and columns count from 0.
#[derive(Default)]
pub(super) struct Extras {
    pub hidden_rows: HashSet<u32>,
    hidden_columns: Vec<RangeInclusive<u32>>,
    pub comments: Vec<((u32, u32), String)>,
}

fn value<'a>(attributes: &'a Attributes, name: &str) -> &'a str {
    attributes.get(name).map_or("", String::as_str)
}

fn is_set(attributes: &Attributes, name: &str) -> bool {
    matches!(value(attributes, name), "1" | "true")
}

/// The part that a relationship points to, from a part in `xl/` or in a folder of it.
fn target(relationship: &Attributes) -> String {
    let path = value(relationship, "Target");
    path.strip_prefix('/').map_or_else(|| format!("xl/{}", path.trim_start_matches("../")), str::to_owned)
}

impl Workbook {
    pub fn read(bytes: &[u8]) -> Result<Self, Box<dyn Error>> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        let (mut paths, mut named, mut is_uncalculated) = (HashMap::new(), Vec::new(), false);
        visit(&mut archive, "xl/_rels/workbook.xml.rels", &["Relationship"], |_, it, _| {
            paths.insert(value(it, "Id").to_owned(), target(it));
        })?;
        visit(&mut archive, "xl/workbook.xml", &["sheet", "calcPr"], |_, it, _| {
            is_uncalculated |= is_set(it, "fullCalcOnLoad");
            named.extend(paths.get(value(it, "id")).map(|path| (value(it, "name").to_owned(), path.clone())));
        })?;
        // Each part is read once, however many sheets claim it.
        let (mut sheets, mut parts_read) = (HashMap::new(), HashSet::new());
        for (name, path) in named {
            if parts_read.insert(path.clone()) {
                let mut extras = Extras::hidden(&mut archive, &path)?;
                if let Some(part) =
                    comments_part(&mut archive, &path).filter(|it| parts_read.insert(it.clone()))
                {
                    visit(&mut archive, &part, &["comment"], |_, it, text| {
                        extras.comments.extend(position(value(it, "ref")).zip(Some(text.trim().to_owned())))
                    })?;
                }
                sheets.insert(name, extras);
            }
        }
        Ok(Self { sheets, is_uncalculated })
    }
}

fn comments_part(archive: &mut Archive<'_>, sheet: &str) -> Option<String> {
    let ((folder, file), mut part) = (sheet.rsplit_once('/')?, None);
    visit(archive, &format!("{folder}/_rels/{file}.rels"), &["Relationship"], |_, it, _| {
        if value(it, "Type").ends_with("/comments") {
            part = Some(target(it));
        }
    })
    .ok()?;
    part
}

/// The row and the column of `B2`.
fn position(name: &str) -> Option<(u32, u32)> {
    let (letters, digits) =
        name.split_at(name.find(|c: char| !c.is_ascii_uppercase()).filter(|it| *it <= 3)?);
    let column = letters.bytes().fold(0, |column, letter| column * 26 + u32::from(letter - b'A') + 1);
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}

impl Extras {
    fn hidden(archive: &mut Archive<'_>, path: &str) -> Result<Self, Box<dyn Error>> {
        let mut extras = Self::default();
        let mut next_row = 0;
        visit(archive, path, &["row", "col"], |element, attributes, _| {
            let index = |name: &str| value(attributes, name).parse::<u32>().ok()?.checked_sub(1);
            let is_hidden =
                |size: &str| is_set(attributes, "hidden") || value(attributes, size).parse() == Ok(0.0);
            if element == "row" {
                let row = index("r").unwrap_or(next_row);
                next_row = row.saturating_add(1);
                extras.hidden_rows.extend(is_hidden("ht").then_some(row));
            } else if is_hidden("width") {
                extras
                    .hidden_columns
                    .extend(index("min").zip(index("max")).map(|(first, last)| first..=last));
            }
        })?;
        extras.hidden_columns.truncate(MOST_COLUMNS);
        Ok(extras)
    }

    pub fn hides_column(&self, column: u32) -> bool {
        self.hidden_columns.iter().any(|columns| columns.contains(&column))
    }
}

/// Gives each element of a part that has one of these names, with its attributes and all the text within it.
fn visit(
    archive: &mut Archive<'_>,
    path: &str,
    names: &[&str],
    mut each: impl FnMut(&str, &Attributes, &str),
) -> Result<(), Box<dyn Error>> {
    let mut reader = Reader::from_reader(BufReader::new(archive.by_name(path)?));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut attributes, mut text) = (Vec::new(), Attributes::new(), String::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) if names.contains(&tag.local_name().as_ref()) => {
                (attributes, text) = Default::default();
                for attribute in tag.attributes().flatten() {
                    let name = attribute.key.local_name().as_ref().to_owned();
                    attributes.insert(name, unescape(&attribute.value)?.into_owned());
                }
            }
            Event::End(tag) if names.contains(&tag.local_name().as_ref()) => {
                each(tag.local_name().as_ref(), &attributes, &text)
            }
            Event::Text(more) => text += &more,
            Event::GeneralRef(name) => text += &unescape(&format!("&{};", &*name))?,
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

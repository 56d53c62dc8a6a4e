//! The rows and columns that a workbook hides. calamine reads their cells, and does not say that they are hidden.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::io::{BufReader, Cursor};
use std::ops::RangeInclusive;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use zip::ZipArchive;

/// Rows and columns count from 0.
#[derive(Default)]
pub(super) struct Hidden {
    rows: HashSet<u32>,
    columns: Vec<RangeInclusive<u32>>,
}

type Archive<'b> = ZipArchive<Cursor<&'b [u8]>>;
type Attributes = HashMap<String, String>;

impl Hidden {
    pub fn by_sheet(bytes: &[u8]) -> Result<HashMap<String, Self>, Box<dyn Error>> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        let value = |attributes: &Attributes, name: &str| attributes.get(name).cloned().unwrap_or_default();
        let (mut paths, mut sheets) = (HashMap::new(), Vec::new());
        visit(&mut archive, "xl/_rels/workbook.xml.rels", &["Relationship"], |_, it| {
            paths.insert(value(it, "Id"), value(it, "Target"));
        })?;
        visit(&mut archive, "xl/workbook.xml", &["sheet"], |_, it| {
            sheets.push((value(it, "name"), value(it, "id")))
        })?;
        let mut found = HashMap::new();
        for (name, id) in sheets {
            // Each part is read once, however many sheets claim it.
            let Some(path) = paths.remove(&id) else { continue };
            let path = path.strip_prefix('/').map_or_else(|| format!("xl/{path}"), str::to_owned);
            found.insert(name, Self::read(&mut archive, &path)?);
        }
        Ok(found)
    }

    fn read(archive: &mut Archive<'_>, path: &str) -> Result<Self, Box<dyn Error>> {
        let mut hidden = Self::default();
        let mut next_row = 0;
        visit(archive, path, &["row", "col"], |element, attributes| {
            let index = |name: &str| attributes.get(name)?.parse::<u32>().ok()?.checked_sub(1);
            let has_no_size = |name: &str| attributes.get(name).is_some_and(|it| it.parse() == Ok(0.0));
            let is_hidden = attributes.get("hidden").is_some_and(|it| it == "1" || it == "true");
            if element == "row" {
                let row = index("r").unwrap_or(next_row);
                next_row = row.saturating_add(1);
                hidden.rows.extend((is_hidden || has_no_size("ht")).then_some(row));
            } else if is_hidden || has_no_size("width") {
                hidden.columns.extend(index("min").zip(index("max")).map(|(first, last)| first..=last));
            }
        })?;
        hidden.columns.truncate(super::delimited::MOST_COLUMNS);
        Ok(hidden)
    }

    pub fn has_row(&self, row: u32) -> bool {
        self.rows.contains(&row)
    }

    pub fn has_column(&self, column: u32) -> bool {
        self.columns.iter().any(|columns| columns.contains(&column))
    }
}

/// Gives each element of a part that has one of these names, with its attributes.
fn visit(
    archive: &mut Archive<'_>,
    path: &str,
    names: &[&str],
    mut each: impl FnMut(&str, &Attributes),
) -> Result<(), Box<dyn Error>> {
    let mut reader = Reader::from_reader(BufReader::new(archive.by_name(path)?));
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) if names.contains(&tag.local_name().as_ref()) => {
                let mut attributes = Attributes::new();
                for attribute in tag.attributes().flatten() {
                    attributes.insert(
                        attribute.key.local_name().as_ref().to_owned(),
                        unescape(&attribute.value)?.into_owned(),
                    );
                }
                each(tag.local_name().as_ref(), &attributes);
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

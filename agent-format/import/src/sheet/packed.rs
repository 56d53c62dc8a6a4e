//! Workbooks and zipped maps as text, so that they go through the same readers as any other file.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetVisible, Xlsx};
use jiff::civil::date;
use zip::ZipArchive;

use super::delimited::{HIDDEN_COLUMN, HIDDEN_ROW, MOST_COLUMNS, SHEET_MARK};
use super::hidden::Hidden;
use oitin_core::syntax::MAX_INPUT_BYTES;

const TOO_LARGE: &str = "it unpacks to more than the limit of 16 MiB";

/// The text of a workbook or a KMZ file, or why it has none. `None` for any other file.
pub fn unpack(bytes: &[u8]) -> Option<Result<String, String>> {
    if !bytes.starts_with(b"PK\x03\x04") {
        return None;
    }
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else {
        return Some(Err("it is cut short or damaged".to_owned()));
    };
    let names: Vec<String> = archive.file_names().flatten().map(|name| name.into_owned()).collect();
    let is_a_workbook = names.iter().any(|name| name == "xl/workbook.xml");
    let map = names
        .iter()
        .filter(|name| name.to_lowercase().ends_with(".kml"))
        .min_by_key(|name| *name != "doc.kml");
    // An archive may lie about its sizes, so each part that will be read is unpacked once, up to the limit.
    let mut unpacked = Vec::new();
    let is_read =
        |name: &&String| if is_a_workbook { !name.starts_with("xl/media/") } else { Some(*name) == map };
    for name in names.iter().filter(is_read) {
        let room = (MAX_INPUT_BYTES + 1 - unpacked.len()) as u64;
        let part = archive
            .by_name(name)
            .map_err(io::Error::from)
            .and_then(|part| part.take(room).read_to_end(&mut unpacked));
        if let Err(error) = part {
            return Some(Err(format!("it is damaged or locked: {error}")));
        }
        if unpacked.len() > MAX_INPUT_BYTES {
            return Some(Err(TOO_LARGE.to_owned()));
        }
    }
    if is_a_workbook {
        return Some(sheets(bytes).map_err(|error| error.to_string()));
    }
    map.map(|_| String::from_utf8(unpacked).map_err(|_| "its map is not UTF-8".to_owned()))
}

/// Each sheet that is not hidden, as CSV under a row with its name.
fn sheets(bytes: &[u8]) -> Result<String, Box<dyn std::error::Error>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let shown = workbook.sheets_metadata().iter().filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet
    });
    let names: Vec<String> = shown.map(|sheet| sheet.name.clone()).collect();
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let mut all_hidden = Hidden::by_sheet(bytes)?;
    let mut size = 0;
    let mut spend = |bytes: usize| {
        size += bytes + 1;
        if size > MAX_INPUT_BYTES { Err(TOO_LARGE) } else { Ok(()) }
    };
    for name in names {
        // The cells come one by one, as a sheet with one far cell would be a vast grid.
        let mut rows: BTreeMap<u32, BTreeMap<u32, (String, bool)>> = BTreeMap::new();
        let mut cells = workbook.worksheet_cells_reader(&name)?;
        while let Some(cell) = cells.next_cell()? {
            let ((row, column), text) = (cell.get_position(), text_of(cell.get_value()));
            if !text.is_empty() {
                spend(text.len())?;
                let is_a_number = matches!(cell.get_value(), DataRef::Float(_) | DataRef::Int(_));
                rows.entry(row).or_default().insert(column, (text, is_a_number));
            }
        }
        drop(cells);
        // A cell that is merged downwards holds for each of its rows, but a price is paid once.
        for area in workbook.merge_cells_by_sheet_name(&name)?.into_iter().filter(|it| it.start.0 < it.end.0)
        {
            let (top, column) = area.start;
            let Some(cell) = rows.get(&top).and_then(|row| row.get(&column)).cloned() else { continue };
            let is_a_price = cell.1 || super::cells::price(&cell.0).is_some();
            for (_, row) in rows.range_mut(top + 1..=area.end.0).filter(|_| !is_a_price) {
                spend(cell.0.len())?;
                row.entry(column).or_insert(cell.clone());
            }
        }
        writer.write_record([format!("{SHEET_MARK}{}", name.replace([',', '"'], " "))])?;
        let hidden = all_hidden.remove(&name).ok_or("the rows of a sheet cannot be found")?;
        for (number, row) in rows {
            let mut record = Vec::new();
            for (column, (mut text, _)) in row {
                if hidden.has_column(column) {
                    text.insert(0, HIDDEN_COLUMN);
                }
                if hidden.has_row(number) {
                    text.insert(0, HIDDEN_ROW);
                }
                record.resize(record.len().max((column as usize).min(MOST_COLUMNS)), String::new());
                record.push(text);
            }
            spend(record.len())?;
            writer.write_record(record)?;
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn text_of(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        // Excel shows 15 digits, and a sum such as 0.1 + 0.2 has noise beyond them.
        DataRef::Float(number) => format!("{number:.14e}").parse::<f64>().unwrap_or(*number).to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(value) => value.to_string(),
        DataRef::DateTime(time) => {
            let minutes = (time.as_f64() * 1440.0).round() as i64;
            let clock = format!("{:02}:{:02}", minutes.rem_euclid(1440) / 60, minutes.rem_euclid(60));
            if time.is_duration() || minutes < 2 * 1440 {
                return if time.is_duration() {
                    format!("{}:{:02}", minutes / 60, minutes % 60)
                } else {
                    clock
                };
            }
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            let day = jiff::civil::Date::new(year as i16, month as i8, day as i8).unwrap_or(date(1900, 1, 1));
            if minutes % 1440 == 0 { day.to_string() } else { format!("{day} {clock}") }
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

//! Workbooks and zipped maps as text, so that they go through the same readers as any other file.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use oitin_core::syntax::MAX_INPUT_BYTES;

pub(super) const TOO_LARGE: &str = "it unpacks to more than the limit of 16 MiB";

/// The cells of a workbook or the map of a KMZ file, or why they cannot be had. `None` for any other file.
pub fn unpack(bytes: &[u8]) -> Option<Result<Vec<u8>, String>> {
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
        return Some(super::workbook::text(bytes).map(String::into_bytes).map_err(|error| error.to_string()));
    }
    map.map(|_| Ok(unpacked))
}

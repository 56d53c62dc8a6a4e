//! Files as editors save them: UTF-8 or UTF-16, with or without a byte-order mark.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::format_rules::{INVALID_VALUE, SYNTAX};
use oitin_core::diagnostic::{Diagnostic, Error, LineIndex, Span};

use oitin_core::syntax::check_size;
use oitin_import::{mail_to_utf8, rejoin_characters};

/// A file's text, and how to write a changed text back in the same way.
#[derive(Clone, Debug)]
pub struct Decoded {
    text: String,
    encoding: &'static Encoding,
    has_mark: bool,
}

impl Decoded {
    /// The text, without any byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// `text` in the encoding of the original, with its byte-order mark if it had one.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let marked = format!("{}{text}", if self.has_mark { "\u{feff}" } else { "" });
        // encoding_rs reads UTF-16, but does not write it.
        if self.encoding == UTF_16LE {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            marked.into_bytes()
        }
    }
}

/// What a file is that people take for a trip and oitin does not read, and what to do with it.
fn unread_kind(bytes: &[u8]) -> Option<(&'static str, Notice)> {
    // An archive names its parts in plain letters.
    let has = |name: &str| bytes.windows(name.len()).any(|it| it == name.as_bytes());
    let transcribe = Notice::with("have a model write it down", Remedy::Transcribe);
    let as_csv = "if it is a spreadsheet, save it as .xlsx or as CSV; otherwise have a model write it down";
    let as_csv = Notice::with(as_csv, Remedy::Transcribe);
    Some(match bytes {
        [b'%', b'P', b'D', b'F', ..] => ("a PDF", transcribe),
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => ("a picture", transcribe),
        [b'{', b'\\', b'r', b't', b'f', ..] => ("a rich text file", transcribe),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => ("an older or a locked Office file", as_csv),
        [b'P', b'K', 3, 4, ..] if has("pass.json") || has(".pkpass") => ("a Wallet pass", transcribe),
        [b'P', b'K', 3, 4, ..] if has("word/document.xml") => ("a Word file", transcribe),
        [b'P', b'K', 3, 4, ..] if has("opendocument") => ("an OpenDocument file", as_csv),
        [b'P', b'K', 3, 4, ..] => {
            ("a ZIP archive", "unpack it, and give the CSV, the map or the email that is inside".into())
        }
        _ => return None,
    })
}

/// Decodes a file. With the `sheets` feature, a workbook or a KMZ file gives its cells or its map as text.
///
/// A map is read in the encoding that it declares. Any other encoding is refused rather than guessed at, as a wrong guess changes names.
///
/// ```
/// let saved_by_notepad = b"\xff\xfeh\0i\0".to_vec();
/// assert_eq!(oitin::decode(saved_by_notepad)?.text(), "hi");
/// # Ok::<(), oitin::Error>(())
/// ```
pub fn decode(mut bytes: Vec<u8>) -> Result<Decoded, Error> {
    check_size(bytes.len())?;
    #[cfg(feature = "sheets")]
    if let Some(unpacked) = oitin_import::unpack(&bytes) {
        bytes = unpacked.map_err(|why| {
            let rule = if why.contains("limit") {
                &oitin_core::diagnostic::format_rules::INPUT_LIMIT
            } else {
                &INVALID_VALUE
            };
            Error::new(vec![
                Diagnostic::new(rule, Span::at(0), format!("this archive cannot be read: {why}"))
                    .help("save the sheet as CSV, or the map as KML"),
            ])
        })?;
    }
    if let Some((kind, way_on)) = unread_kind(&bytes) {
        let finding = Diagnostic::new(
            &INVALID_VALUE,
            Span::at(0),
            format!("this is {kind}, which oitin does not read"),
        );
        return Err(Error::new(vec![finding.help(way_on)]));
    }
    rejoin_characters(&mut bytes);
    let bytes = mail_to_utf8(bytes);
    let without_mark = match bytes[..] {
        [1..0x80, 0, _, 0, ..] => UTF_16LE,
        [0, 1..0x80, 0, ..] => UTF_16BE,
        #[cfg(feature = "sheets")]
        [b'<', ..] => oitin_import::declared_encoding(&bytes).unwrap_or(UTF_8),
        _ => UTF_8,
    };
    let (text, encoding, has_errors) = without_mark.decode(&bytes);
    if has_errors {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let message = format!(
            "line {} is not {}: the file is in an older encoding such as Windows-1252, or is binary or truncated",
            LineIndex::new(&text).position(offset).line,
            encoding.name()
        );
        return Err(Error::new(vec![
            Diagnostic::new(&SYNTAX, Span::at(0), message).help("save it as UTF-8"),
        ]));
    }
    Ok(Decoded { text: text.into_owned(), encoding, has_mark: Encoding::for_bom(&bytes).is_some() })
}

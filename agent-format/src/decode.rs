//! Files as editors save them: UTF-8 or UTF-16, with or without a byte-order mark.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use oitin_core::diagnostic::format_rules::SYNTAX;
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

/// Decodes a file. Any other encoding is refused rather than guessed at, as a wrong guess changes names.
///
/// ```
/// let saved_by_notepad = b"\xff\xfeh\0i\0".to_vec();
/// assert_eq!(oitin::decode(saved_by_notepad)?.text(), "hi");
/// # Ok::<(), oitin::Error>(())
/// ```
pub fn decode(mut bytes: Vec<u8>) -> Result<Decoded, Error> {
    check_size(bytes.len())?;
    rejoin_characters(&mut bytes);
    let bytes = mail_to_utf8(bytes);
    let without_mark = match bytes[..] {
        [1..0x80, 0, _, 0, ..] => UTF_16LE,
        [0, 1..0x80, 0, ..] => UTF_16BE,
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

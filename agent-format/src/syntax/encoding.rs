//! Files as editors save them: UTF-8 or UTF-16, with or without a byte-order mark.

use super::limits::check_size;
use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::{Diagnostic, Error, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Units {
    Utf8,
    Utf16LittleEndian,
    Utf16BigEndian,
}

/// A file's text, and how to write a changed text back in the same way.
#[derive(Clone, Debug)]
pub struct Decoded {
    text: String,
    units: Units,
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
        match self.units {
            Units::Utf8 => marked.into_bytes(),
            Units::Utf16LittleEndian => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Units::Utf16BigEndian => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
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
pub fn decode(bytes: Vec<u8>) -> Result<Decoded, Error> {
    check_size(bytes.len())?;
    let (units, decoded) = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err(undecodable("the file is in UTF-32".to_owned()));
        }
        [0xff, 0xfe, ..] | [1..0x80, 0, _, 0, ..] => {
            (Units::Utf16LittleEndian, from_utf16(&bytes, u16::from_le_bytes))
        }
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, ..] => {
            (Units::Utf16BigEndian, from_utf16(&bytes, u16::from_be_bytes))
        }
        _ => (Units::Utf8, from_utf8(with_whole_characters(bytes))),
    };
    let mut text = decoded.map_err(undecodable)?;
    let has_mark = text.starts_with('\u{feff}');
    if has_mark {
        text.remove(0);
    }
    Ok(Decoded { text, units, has_mark })
}

/// A calendar may fold a line in the middle of a character. This moves each such fold to the character's end.
fn with_whole_characters(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).starts_with(b"BEGIN:VCALENDAR") {
        for end in 3..bytes.len() {
            let fold = match bytes[end - 3..=end] {
                [b'\r', b'\n', b' ' | b'\t', 0x80..0xc0] => 3,
                [_, b'\n', b' ' | b'\t', 0x80..0xc0] => 2,
                _ => continue,
            };
            bytes[end - fold..=end].rotate_right(1);
        }
    }
    bytes
}

fn from_utf8(bytes: Vec<u8>) -> Result<String, String> {
    String::from_utf8(bytes).map_err(|error| {
        let (valid, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let cause = match error.utf8_error().error_len() {
            _ if error.as_bytes().contains(&0) => "the file is binary",
            None => "the file is truncated in the middle of a character",
            Some(_) => "it was probably saved as Windows-1252 or another older encoding",
        };
        format!(
            "line {line} has the byte 0x{:02X}, which is not UTF-8: {cause}",
            rest.first().copied().unwrap_or_default()
        )
    })
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok()
        .filter(|_| odd_byte.is_empty())
        .ok_or_else(|| "the file starts as UTF-16, but is not valid UTF-16".to_owned())
}

fn undecodable(message: String) -> Error {
    Error::new(vec![Diagnostic::new(&SYNTAX, Span::at(0), message).help("save it as UTF-8")])
}

//! Text with the differences taken out that do not change what it says, and the way back to the original.

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::diagnostic::wording::is_zero_width;

/// The zero of each script's digits, apart from those that are compatibility forms of ASCII's.
const ZEROS: [u32; 18] = [
    0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50, 0xed0, 0xf20,
    0x1040, 0x17e0, 0x1810,
];

/// In lower case and without accents or URL encoding, with ASCII's digits, one kind of dash and one of space.
#[derive(Default)]
pub struct Folded {
    pub text: String,
    /// For each byte of `text`, the bytes of the original that it came from.
    origins: Vec<Range<usize>>,
}

impl Folded {
    pub fn new(original: &str) -> Self {
        let mut folded = Self::default();
        let mut offset = 0;
        while let Some((c, length)) = next_character(&original[offset..]) {
            let origin = offset..offset + length;
            decompose_compatible(c, |part| folded.push(part, &origin));
            offset += length;
        }
        folded
    }

    fn push(&mut self, c: char, origin: &Range<usize>) {
        // A Japanese voicing mark makes another letter, where an accent only adorns one.
        if is_zero_width(c) || (is_combining_mark(c) && !matches!(c, '\u{3099}' | '\u{309a}')) {
            let last = self.origins.last().cloned();
            let of_last =
                self.origins.iter_mut().rev().take_while(|earlier| Some(&**earlier) == last.as_ref());
            return of_last.for_each(|earlier| earlier.end = origin.end);
        }
        for lower in c.to_lowercase().filter(|lower| !is_combining_mark(*lower) || *lower == c) {
            let digit = ZEROS.iter().find_map(|zero| {
                char::from_digit(u32::from(lower).checked_sub(*zero).filter(|n| *n < 10)?, 10)
            });
            match lower {
                'ß' => self.text.push_str("ss"),
                'ς' => self.text.push('σ'),
                'ı' => self.text.push('i'),
                'ø' => self.text.push('o'),
                'ł' => self.text.push('l'),
                '\u{2010}'..='\u{2015}' | '\u{2212}' => self.text.push('-'),
                _ if lower.is_whitespace() => self.text.push(' '),
                _ => self.text.push(digit.unwrap_or(lower)),
            }
            self.origins.resize(self.text.len(), origin.clone());
        }
    }

    /// Only the letters and digits, so that it does not matter what stands between them.
    pub fn squeezed(&self) -> Self {
        let mut squeezed = Self::default();
        for (offset, c) in
            self.text.char_indices().filter(|(_, c)| c.is_alphanumeric() || is_combining_mark(*c))
        {
            squeezed.text.push(c);
            squeezed.origins.resize(squeezed.text.len(), offset..offset + c.len_utf8());
        }
        squeezed
    }

    /// Where a part that is not empty stood in the text that this was made from.
    pub fn origin(&self, part: Range<usize>) -> Range<usize> {
        self.origins[part.start].start..self.origins[part.end - 1].end
    }
}

/// The letters and digits of `text`, folded.
pub fn essence(text: &str) -> String {
    Folded::new(text).squeezed().text
}

/// The first character and its length in `text`, where it may be URL-encoded, once or twice.
fn next_character(text: &str) -> Option<(char, usize)> {
    let first = text.chars().next()?;
    let mut bytes = Vec::new();
    let mut length = 0;
    while bytes.len() < 4
        && let Some(rest) = text[length..].strip_prefix('%')
    {
        let hex = |digits: &str| {
            digits
                .get(..2)
                .filter(|pair| !pair.starts_with('+'))
                .and_then(|pair| u8::from_str_radix(pair, 16).ok())
        };
        let twice = rest.strip_prefix("25").and_then(hex);
        let Some(byte) = twice.or(hex(rest)) else { break };
        bytes.push(byte);
        length += if twice.is_some() { 5 } else { 3 };
        if let Some(c) = std::str::from_utf8(&bytes).ok().and_then(|decoded| decoded.chars().next()) {
            return Some((c, length));
        }
    }
    Some((first, first.len_utf8()))
}

/// The longest stretches of `text` whose characters are all parts.
pub fn runs(text: &str, is_part: fn(char) -> bool) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next + text[next..].find(is_part)?;
        next = text[start..].find(|c| !is_part(c)).map_or(text.len(), |length| start + length);
        Some(start..next)
    })
}

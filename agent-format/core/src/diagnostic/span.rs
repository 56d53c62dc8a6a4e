//! Places in a text, as byte ranges and as lines and columns.

use std::ops::Range;

/// A range of bytes in the text that was read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    // Input is limited to 16 MiB, and a large trip holds a million of these.
    start: u32,
    end: u32,
}

impl Span {
    #[doc(hidden)]
    pub fn new(start: usize, end: usize) -> Self {
        let narrow = |offset: usize| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { start: narrow(start), end: narrow(end.max(start)) }
    }

    #[doc(hidden)]
    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// The offset of the first byte.
    pub fn start(self) -> usize {
        self.start as usize
    }

    /// The offset just past the last byte.
    pub fn end(self) -> usize {
        self.end as usize
    }

    /// The range with which to slice the text.
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub(crate) fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// The same bytes, counted from `new` where they were counted from `old`. Going before 0 wraps round, so that
    /// moving back always restores the span.
    pub(super) fn moved(self, old: Self, new: Self) -> Self {
        let distance = new.start.wrapping_sub(old.start);
        Self { start: self.start.wrapping_add(distance), end: self.end.wrapping_add(distance) }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    #[doc(hidden)]
    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    #[doc(hidden)]
    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or_default()
    }
}

/// A line and a column, both counted from 1, the column in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// Counting from the nearest checkpoint keeps many findings on one long line from taking quadratic time.
const CHECKPOINT_BYTES: usize = 256;

/// Turns byte offsets into lines and columns. LF, CRLF and CR each end a line.
#[derive(Debug)]
pub struct LineIndex<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    characters_at_checkpoint: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    /// Indexes `text`.
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let mut line_starts = vec![if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }];
        for offset in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            if !bytes[offset..].starts_with(b"\r\n") {
                line_starts.push(offset + 1);
            }
        }
        let mut characters_at_checkpoint = vec![0];
        let mut total = 0;
        for chunk in bytes.chunks(CHECKPOINT_BYTES) {
            total += count_characters(chunk);
            characters_at_checkpoint.push(total);
        }
        Self { text, line_starts, characters_at_checkpoint }
    }

    /// Where the byte at `offset` stands.
    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.clamp(self.line_starts[0], self.text.len());
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let column = self.characters_before(offset) - self.characters_before(self.line_starts[line - 1]) + 1;
        Position { line, column }
    }

    /// The bytes of a line, without its ending. `None` past the last line.
    pub fn line(&self, line: usize) -> Option<Range<usize>> {
        let start = *self.line_starts.get(line.checked_sub(1)?)?;
        let end = self.line_starts.get(line).copied().unwrap_or(self.text.len());
        Some(start..start + self.text[start..end].trim_end_matches(['\n', '\r']).len())
    }

    fn characters_before(&self, offset: usize) -> usize {
        let checkpoint = offset / CHECKPOINT_BYTES;
        let rest = &self.text.as_bytes()[checkpoint * CHECKPOINT_BYTES..offset];
        self.characters_at_checkpoint[checkpoint] + count_characters(rest)
    }
}

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_on_every_kind_of_line() {
        let text = format!("a\r\nb\r{}x\n", "京".repeat(300));
        let lines = LineIndex::new(&text);
        assert_eq!(lines.position(text.find('x').unwrap()), Position { line: 3, column: 301 });
        assert_eq!(lines.position(text.len()), Position { line: 4, column: 1 });
        assert_eq!(lines.line(1), Some(0..1));
    }
}

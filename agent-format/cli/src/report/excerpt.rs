//! The few lines that a finding points at, cleaned and cut to size.
//!
//! Given a whole file, miette would scan it for every label, panic on a very long line, pass control characters
//! on to the terminal and count columns in bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use oitin_engine::{LineIndex, Span};

/// How many bytes are kept before and after a label, and of the label itself.
const MARGIN: usize = 60;
const LONGEST_LABEL: usize = 120;

#[derive(Debug)]
pub struct Excerpt<'a> {
    name: &'a str,
    text: String,
    /// Each line's number in the file, and its bytes in `text`.
    lines: Vec<(usize, Range<usize>)>,
    /// The labels' places in `text`, in the order in which they were given.
    spans: Vec<SourceSpan>,
    columns: Vec<usize>,
}

impl<'a> Excerpt<'a> {
    pub fn new(name: &'a str, source: &str, index: &LineIndex<'_>, labels: &[Span]) -> Self {
        let positions: Vec<_> = labels.iter().map(|label| index.position(label.start())).collect();
        let columns = positions.iter().map(|position| position.column).collect();
        let mut excerpt = Self {
            name,
            text: String::new(),
            lines: Vec::new(),
            spans: vec![(0, 0).into(); labels.len()],
            columns,
        };
        let mut by_line: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        positions
            .iter()
            .enumerate()
            .for_each(|(label, position)| by_line.entry(position.line).or_default().push(label));
        // miette draws labels in the order of the text, and the first one is what the finding is about.
        let first = positions.first().and_then(|position| by_line.remove_entry(&position.line));
        for (number, on_line) in first.into_iter().chain(by_line) {
            let line = index.line(number).unwrap_or_default();
            let clipped = |label: usize| {
                let start = labels[label].start().clamp(line.start, line.end);
                (
                    label,
                    start
                        ..source
                            .floor_char_boundary(labels[label].end().min(start + LONGEST_LABEL))
                            .clamp(start, line.end),
                )
            };
            excerpt.push_line(
                number,
                source,
                line.clone(),
                &on_line.into_iter().map(clipped).collect::<Vec<_>>(),
            );
        }
        excerpt
    }

    pub fn spans(&self) -> &[SourceSpan] {
        &self.spans
    }

    fn push_line(
        &mut self,
        number: usize,
        source: &str,
        line: Range<usize>,
        labels: &[(usize, Range<usize>)],
    ) {
        let line_start = self.text.len();
        let mut cuts: Vec<usize> =
            labels.iter().flat_map(|(_, range)| [range.start, range.end]).chain([line.end]).collect();
        cuts.sort_unstable();
        let mut moved = BTreeMap::new();
        let mut copied = line.start;
        for cut in cuts {
            let piece = &source[copied..cut];
            let kept_before =
                if copied == line.start && cut != line.end { 0 } else { piece.floor_char_boundary(MARGIN) };
            let kept_after = if cut == line.end && copied != line.start {
                piece.len()
            } else {
                piece.ceil_char_boundary(piece.len().saturating_sub(MARGIN))
            };
            let parts = if piece.len() > LONGEST_LABEL {
                [&piece[..kept_before], "…", &piece[kept_after..]]
            } else {
                [piece, "", ""]
            };
            parts
                .iter()
                .for_each(|part| self.text.push_str(&oitin_engine::printable(&part.replace('\t', "    "))));
            moved.insert(cut, self.text.len());
            copied = cut;
        }
        for (label, range) in labels {
            self.spans[*label] = (moved[&range.start]..moved[&range.end]).into();
        }
        self.text.push('\n');
        self.lines.push((number, line_start..self.text.len()));
    }
}

impl SourceCode for Excerpt<'_> {
    /// Returns whole lines and no others. Refusing lines that are not neighbours keeps them in separate boxes.
    fn read_span<'s>(
        &'s self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'s> + 's>, MietteError> {
        let line_at = |offset: usize| {
            self.lines.iter().position(|(_, range)| range.contains(&offset)).ok_or(MietteError::OutOfBounds)
        };
        let first = line_at(span.offset())?;
        let last = line_at(span.offset() + span.len())?;
        if self.lines[first..=last].windows(2).any(|pair| pair[0].0 + 1 != pair[1].0) {
            return Err(MietteError::OutOfBounds);
        }
        let bytes = self.lines[first].1.start..self.lines[last].1.end;
        let column = self.spans.iter().position(|label| label == span).map_or(1, |label| self.columns[label]);
        let data = &self.text.as_bytes()[bytes.clone()];
        let line = self.lines[first].0;
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.to_owned(),
            data,
            bytes.into(),
            line - 1,
            column - 1,
            last - first + 1,
        )))
    }
}

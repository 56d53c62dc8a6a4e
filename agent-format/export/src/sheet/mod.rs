//! A copy as headings, lists and tables, which Markdown, Word and the page each write in their own way.

mod blocks;
mod bookings;
mod days;
mod summary;

pub(super) use blocks::{Block, Line, Text};

use super::agenda::Agenda;

/// How a document arranges a trip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// Everything, day by day.
    #[default]
    Days,
    /// One page, for someone who only needs the outline.
    Summary,
    /// A table of the bookings, who is on what, and what is open.
    Bookings,
}

impl Layout {
    /// Every layout.
    pub const ALL: &'static [Self] = &[Self::Days, Self::Summary, Self::Bookings];

    /// The name that `--layout` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Days => "days",
            Self::Summary => "summary",
            Self::Bookings => "bookings",
        }
    }
}

pub(super) fn blocks(agenda: &Agenda<'_>, layout: Layout) -> Vec<Block> {
    let mut blocks = vec![Block::Title(agenda.title.clone())];
    blocks.extend(agenda.summary.as_ref().map(|summary| Block::Paragraph(vec![summary.into()])));
    let legend = agenda.legend().filter(|_| layout == Layout::Days).map(|legend| format!(" {legend}"));
    blocks.push(Block::Paragraph(vec![format!("{}.{}", agenda.dates, legend.unwrap_or_default()).into()]));
    blocks.extend(match layout {
        Layout::Days => days::blocks(agenda),
        Layout::Summary => summary::blocks(agenda),
        Layout::Bookings => bookings::blocks(agenda),
    });
    blocks
}

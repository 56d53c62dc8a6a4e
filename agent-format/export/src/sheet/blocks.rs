//! The parts of a document. All their text is plain, and each writer escapes it.

use crate::agenda::{Agenda, Topic};

#[derive(Clone, Default)]
pub(crate) struct Text {
    pub(crate) text: String,
    pub(crate) is_bold: bool,
    pub(crate) is_struck: bool,
    pub(crate) link: Option<String>,
}

pub(crate) type Line = Vec<Text>;

pub(crate) enum Block {
    Title(String),
    Heading(String),
    Paragraph(Line),
    /// Each item with its depth, from 0.
    List(Vec<(usize, Line)>),
    /// The columns' names with their shares of the width, and the rows.
    Table(Vec<(&'static str, usize)>, Vec<Vec<Text>>),
}

impl<T: ToString> From<T> for Text {
    fn from(text: T) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }
}

impl Text {
    pub(super) fn bold(text: impl Into<Self>) -> Self {
        Self { is_bold: true, ..text.into() }
    }

    pub(super) fn link(label: &str, url: &str) -> Self {
        Self { link: Some(url.to_owned()), ..label.into() }
    }
}

/// A heading with a list under it, or nothing if the list is empty.
pub(super) fn section(title: &str, lines: impl IntoIterator<Item = Line>) -> Vec<Block> {
    let items: Vec<(usize, Line)> = lines.into_iter().map(|line| (0, line)).collect();
    if items.is_empty() { Vec::new() } else { vec![Block::Heading(title.to_owned()), Block::List(items)] }
}

/// The agenda's own sections on the topics that are wanted.
pub(super) fn sections(agenda: &Agenda<'_>, is_wanted: impl Fn(Topic) -> bool) -> Vec<Block> {
    let wanted = agenda.sections.iter().filter(|it| is_wanted(it.topic));
    wanted.flat_map(|it| section(it.title(), it.lines.iter().map(|line| vec![line.into()]))).collect()
}

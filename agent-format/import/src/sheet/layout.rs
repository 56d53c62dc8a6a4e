//! Where a sheet's headings are, and what each column is, by its heading, its values and its owner's word.

use super::cells::{self, Digits};
use super::columns::{self, Column, Heading};
use super::dates::DayName;
use super::grid::{Cell, Line, MOST_COLUMNS, letters};
use oitin_core::diagnostic::Span;
use oitin_core::diagnostic::wording::{listed, quoted};

/// A header is looked for in this many lines.
pub(super) const LINES_SEARCHED: usize = 40;
/// A column is judged by its cells in this many lines.
const LINES_SAMPLED: usize = 200;

pub(super) type Chosen = [(String, Column)];

pub(super) struct Layout {
    /// Where its rows begin. The line before is its header, if it has one.
    pub first_row: usize,
    pub has_a_header: bool,
    pub headings: Vec<Heading>,
}

/// The first line of headings that we know, or else the first line that is as wide as a row.
pub(super) fn find(lines: &[Line], chosen: &Chosen) -> Layout {
    let searched = &lines[..lines.len().min(LINES_SEARCHED)];
    let widest = searched.iter().map(|line| line.filled().count()).max().unwrap_or_default();
    let is_wide = |line: &Line| line.filled().count() >= widest.min(2).max(widest / 2);
    let by_words = searched.iter().position(|line| columns::header(line, chosen).is_some());
    let index = by_words.or_else(|| searched.iter().position(is_wide)).unwrap_or_default();
    let header = lines.get(index).filter(|line| {
        by_words.is_some()
            || (columns::could_be_a_header(line) && !line.filled().any(|it| is_a_day(&it.text)))
    });
    let first_row = index + usize::from(header.is_some());
    Layout {
        first_row,
        has_a_header: header.is_some(),
        headings: decide(header, &lines[first_row..], chosen),
    }
}

/// Whether a table says what happens, and is a plan or a list of places.
pub(super) fn is_readable(headings: &[Heading]) -> bool {
    let is_a_sign = |it: &Heading| {
        use Column::{Address, Kind, Lat, Link, Note, Town};
        it.rank == 0
            || it.column.says_when()
            || matches!(it.column, Address | Kind | Lat | Link | Note | Town)
    };
    headings.iter().any(|it| it.column.says_what()) && headings.iter().any(is_a_sign)
}

pub(super) fn says_when(headings: &[Heading]) -> bool {
    headings.iter().any(|it| it.column.says_when())
}

fn is_a_day(text: &str) -> bool {
    let is_all = |name: DayName| {
        name.is_dated() && (name.rest.chars().count() <= 3 || cells::times(&name.rest).is_some())
    };
    text.parse::<f64>().is_err()
        && !text.ends_with("/5")
        && DayName::read(text, Span::at(0)).is_some_and(is_all)
}

/// What most cells of a column are.
#[derive(Clone, Copy, PartialEq)]
enum Values {
    None,
    Days,
    Times,
    Prices,
    Links,
    Numbers,
    Words,
}

impl Values {
    fn of(cells: &[&Cell]) -> Self {
        let kind = |text: &str| match cells::price(&Cell::of(text), None, Digits::default()) {
            _ if text.parse::<f64>().is_ok() => Self::Numbers,
            _ if text.starts_with("http") => Self::Links,
            _ if cells::times(text).is_some() => Self::Times,
            Ok(price) if price.currency.is_some() || price.sign.is_some() => Self::Prices,
            _ if text.len() <= 60 && is_a_day(text) => Self::Days,
            _ if text.contains(char::is_alphabetic) => Self::Words,
            _ => Self::Numbers,
        };
        let kinds: Vec<Self> = cells.iter().map(|cell| kind(&cell.text)).collect();
        let is_most = |kind: &Self| kinds.iter().filter(|it| *it == kind).count() * 2 > kinds.len();
        let all = [Self::Days, Self::Times, Self::Prices, Self::Links, Self::Numbers];
        all.into_iter().find(is_most).unwrap_or(if cells.is_empty() { Self::None } else { Self::Words })
    }
}

/// The meaning of each column of these rows.
pub(super) fn decide(header: Option<&Line>, rows: &[Line], chosen: &Chosen) -> Vec<Heading> {
    let mut headings = header.map(|line| columns::headings(line, chosen)).unwrap_or_default();
    let width = rows.iter().map(|line| line.cells.len()).max().unwrap_or_default().max(headings.len());
    headings.resize(width, Heading { rank: usize::MAX, ..Heading::default() });
    let judged = &mut headings[..width.min(MOST_COLUMNS)];
    let is_a_row = |line: &&Line| line.filled().count() >= 2 || width == 1;
    let sample: Vec<&Line> = rows.iter().filter(is_a_row).take(LINES_SAMPLED).collect();
    let cells_of = |index: usize| -> Vec<&Cell> {
        sample.iter().filter_map(|line| line.cells.get(index)).filter(|it| it.value().is_some()).collect()
    };
    let values: Vec<Values> = (0..judged.len()).map(|index| Values::of(&cells_of(index))).collect();

    let is_a_heading =
        |name: &str| header.is_some_and(|it| it.cells.iter().any(|it| columns::is_named(name, &it.text)));
    let by_letter: Vec<_> = chosen.iter().filter(|(name, _)| !is_a_heading(name)).collect();
    for (index, heading) in judged.iter_mut().enumerate() {
        heading.digits = Digits::of(&cells_of(index));
        let is_hidden =
            header.into_iter().chain(rows).any(|it| it.cells.get(index).is_some_and(|it| it.is_hidden));
        match by_letter.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(&letters(index))) {
            Some((_, column)) => (heading.column, heading.rank) = (*column, 0),
            None if heading.rank == 0 => {}
            None if is_hidden && !places_a_row(heading.column) => {
                (heading.column, heading.rank) = (Column::Unknown, 1)
            }
            None => heading.column = by_values(heading.column, values[index]),
        }
    }
    // "To" follows "From", even if little stands under it.
    let is_a_start = |it: &Heading| it.column == Column::Start && it.text.to_lowercase().starts_with("from");
    if judged.iter().any(is_a_start) && judged.iter().all(|it| it.column != Column::From) {
        judged
            .iter_mut()
            .filter(|it| it.column == Column::To && it.rank != 0)
            .for_each(|it| it.column = Column::End);
    }
    keep_the_best(judged, &values);
    guess_the_missing(judged, &values);
    order_the_times(judged, &values, &sample);
    headings
}

/// What is hidden is private, unless it only says where a row belongs and who may see it.
fn places_a_row(column: Column) -> bool {
    use Column::{Date, Day, Mark, Private, Visibility, Who};
    matches!(column, Date | Day | Mark | Private | Visibility | Who)
}

/// "From" and "Departure" each stand above times in one sheet, and above places or dates in another.
fn by_values(column: Column, values: Values) -> Column {
    match (column, values) {
        (Column::From, Values::Times | Values::Days) => Column::Start,
        (Column::To, Values::Times | Values::Days) => Column::End,
        (Column::Bed, Values::Prices | Values::Numbers) => Column::BedCost,
        (Column::Mode | Column::Part | Column::Bed, Values::Prices | Values::Numbers | Values::Times) => {
            Column::Unknown
        }
        (Column::Place | Column::Address, Values::Links) => Column::Link,
        _ => column,
    }
}

/// A second heading for one column may be something private, such as a traveller's name beside an activity.
fn keep_the_best(headings: &mut [Heading], values: &[Values]) {
    let standing = |headings: &[Heading], index: usize| {
        (headings[index].rank != 0, values[index] == Values::None, headings[index].rank, index)
    };
    for index in 0..headings.len() {
        let column = headings[index].column;
        let is_outranked = (0..headings.len()).any(|other| {
            headings[other].column == column && standing(headings, other) < standing(headings, index)
        });
        if is_outranked && !column.repeats() {
            headings[index].column = Column::Unknown;
        }
    }
}

/// A column that no heading names is one that has the right values, if only one has.
fn guess_the_missing(headings: &mut [Heading], values: &[Values]) {
    let with = |headings: &[Heading], kind: Values| -> Vec<usize> {
        let is_open =
            |index: &usize| headings[*index].column == Column::Unknown && headings[*index].rank == usize::MAX;
        (0..headings.len()).filter(is_open).filter(|index| values[*index] == kind).collect()
    };
    let position = |headings: &[Heading], column: Column| headings.iter().position(|it| it.column == column);
    for (kind, columns, in_its_place) in [
        (Values::Days, &[Column::Date][..], Column::Day),
        (Values::Times, &[Column::Start, Column::End], Column::End),
        (Values::Prices, &[Column::Cost], Column::BedCost),
    ] {
        let mut found = with(headings, kind);
        // After an activity in a language that we know, such a column is as likely to be a flight's length or the day of booking.
        let what = position(headings, Column::What).filter(|what| headings[*what].rank != 0);
        found.retain(|index| kind == Values::Prices || what.is_none_or(|what| *index < what));
        if found.len() <= columns.len()
            && position(headings, columns[0]).or(position(headings, in_its_place)).is_none()
        {
            found.into_iter().zip(columns).for_each(|(index, column)| headings[index].column = *column);
        }
    }
    if !headings.iter().any(|it| it.column.says_what()) {
        let words = with(headings, Values::Words);
        // Notes stand in only where no other column could be the names.
        let describes =
            |index: &usize| words.is_empty() || headings[*index].text.to_lowercase().starts_with("de");
        let note = position(headings, Column::Note).filter(describes);
        let stand_in = position(headings, Column::Place).or(note).or(position(headings, Column::Town));
        // A saved list has each place's name first, in any language.
        let first =
            words.first().copied().filter(|it| *it == 0 && position(headings, Column::Link).is_some());
        let only = words.first().copied().filter(|_| words.len() == 1);
        first.or(stand_in).or(only).into_iter().for_each(|index| headings[index].column = Column::What);
    }
}

/// A ship arrives and then departs, so of "Arrival" and "Departure" the one that is first and earlier is the start.
fn order_the_times(headings: &mut [Heading], values: &[Values], rows: &[&Line]) {
    let position = |column: Column| headings.iter().position(|it| it.column == column && it.rank != 0);
    let (Some(start), Some(end)) = (position(Column::Start), position(Column::End)) else { return };
    let time = |line: &Line, index: usize| Some(cells::times(line.cells.get(index)?.value()?)?.0.time);
    let pairs: Vec<_> = rows.iter().filter_map(|line| time(line, start).zip(time(line, end))).collect();
    let are_journeys = headings.iter().any(|it| it.column == Column::To);
    let is_earlier = values[end] == Values::Days
        || pairs.iter().filter(|(start, end)| end < start).count() * 2 > pairs.len();
    if end < start && !are_journeys && is_earlier {
        (headings[start].column, headings[end].column) = (Column::End, Column::Start);
    }
}

/// A heading as a message names it.
pub(super) fn label(index: usize, heading: &Heading) -> String {
    if heading.text.is_empty() { format!("column {}", letters(index)) } else { quoted(&heading.text) }
}

/// Which column was read as what.
pub(super) fn account(headings: &[Heading]) -> String {
    let is_told = |(_, it): &(usize, &Heading)| match it.column {
        Column::Mark => false,
        Column::Unknown => !it.text.is_empty(),
        _ => true,
    };
    let (unknown, known): (Vec<_>, Vec<_>) = headings
        .iter()
        .enumerate()
        .take(MOST_COLUMNS)
        .filter(is_told)
        .partition(|(_, it)| it.column == Column::Unknown);
    let read = known.iter().map(|(index, it)| format!("{} as `{}`", label(*index, it), it.column.name()));
    let mut account = format!("read {}", read.collect::<Vec<_>>().join(", "));
    if !unknown.is_empty() {
        let names: Vec<String> = unknown.iter().map(|(index, it)| label(*index, it)).collect();
        account += &format!("; {} went to the private note", listed(names, "and"));
    }
    account
}

//! Which sheet to read, and what to tell its owner if none can be.

use super::columns::{Column, Heading, is_named};
use super::grid::{MOST_COLUMNS, Sheet, letters};
use super::layout::{self, Layout};
use super::rows;
use super::table::Table;
use crate::source::Source;
use oitin_core::diagnostic::wording::{listed, quoted};
use oitin_core::diagnostic::{Notice, Remedy, Span};

pub(super) fn table(sheets: Vec<Sheet>, source: &Source) -> Option<Table> {
    let chosen = chosen_columns(source)?;
    let names: Vec<String> = sheets.iter().filter_map(|it| it.name.as_ref().map(quoted)).collect();
    let is_asked_for = |(_, sheet): &(usize, Sheet)| {
        source
            .options
            .trip
            .as_ref()
            .zip(sheet.name.as_ref())
            .is_none_or(|(asked, name)| is_named(asked, name))
    };
    // A sheet that says when things happen comes before one that only lists them.
    let rank = |(_, sheet, it): &(usize, Sheet, Layout)| {
        (!layout::is_readable(&it.headings), !layout::says_when(&it.headings), sheet.lines.is_empty())
    };
    let laid_out = sheets.into_iter().enumerate().filter(is_asked_for).map(|(index, sheet)| {
        let layout = layout::find(&sheet.lines, &chosen);
        (index, sheet, layout)
    });
    let Some((index, sheet, layout)) = laid_out.min_by_key(rank) else {
        let help = format!("its sheets are {}", listed(names, "and"));
        source.missing(Span::at(0), "the workbook has no such sheet", help);
        return None;
    };

    let span = sheet.lines.get(layout.first_row.saturating_sub(1)).map_or(Span::at(0), |line| line.span);
    let columns = || layout.headings.iter().enumerate();
    if columns().all(|(_, it)| it.column != Column::Mark) {
        let read =
            |(index, it): (usize, &Heading)| [letters(index), it.text.clone(), it.column.name().to_owned()];
        source.contents.borrow_mut().columns = columns().take(MOST_COLUMNS).map(read).collect();
    }
    let labels = || super::some_of(columns().map(|(index, it)| layout::label(index, it)));
    let is_there =
        |name: &str| columns().any(|(index, it)| is_named(name, &it.text) || is_named(name, &letters(index)));
    if let Some((name, _)) = chosen.iter().find(|(name, _)| !is_there(name)) {
        source.invalid(
            span,
            format!("the sheet has no column {}", quoted(name)),
            format!("it has {}", labels()),
        );
        return None;
    }
    let others =
        || listed(names.iter().enumerate().filter(|(other, _)| *other != index).map(|it| it.1), "and");
    if !layout::is_readable(&layout.headings) {
        let lacking = if layout.headings.iter().any(|it| it.column.says_what()) {
            "when things happen"
        } else {
            "what happens"
        };
        let among =
            if names.len() > 1 { format!("; the other sheets are {}", others()) } else { String::new() };
        let message = match layout.headings.len() {
            0 => "this sheet is empty".to_owned(),
            _ => format!(
                "this is a sheet, but which column says {lacking} is not clear: it has {}{among}",
                labels()
            ),
        };
        source.missing(span, message, Notice::with("say what its columns are", Remedy::NameColumns));
        return None;
    }
    if names.len() > 1 {
        let read = format!("read the sheet {}, and left out {}", names[index], others());
        source.notice(Notice::with(read, Remedy::ChooseSheet));
    }
    rows::table(sheet, layout, &chosen, source)
}

fn chosen_columns(source: &Source) -> Option<Vec<(String, Column)>> {
    let choice = |(heading, field): &(String, String)| {
        let column = Column::named(field.trim());
        if column.is_none() {
            let help = format!("choose one of {}", Column::names().collect::<Vec<_>>().join(", "));
            source.invalid(Span::at(0), format!("{} is no field of a sheet", quoted(field)), help);
        }
        Some((heading.trim().to_owned(), column?))
    };
    source.options.columns.iter().map(choice).collect()
}

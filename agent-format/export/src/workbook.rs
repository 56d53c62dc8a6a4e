//! An Excel workbook: the plan, and what it costs.

use rust_decimal::prelude::ToPrimitive;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::agenda::costs::{left_out, whole_label};
use super::table::{self, Cell, HEADINGS, MARK, text};
use oitin_core::timeline::{CostRange, Timeline};
use oitin_core::words::{name, plain};

const COSTS: [&str; 6] = ["Date", "Item", "Amount", "Currency", "Status", "Remark"];
const WIDEST_COLUMN_PIXELS: u32 = 380;

pub(super) fn write(timeline: &Timeline<'_>, lacks_a_price: bool) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // The clock would make each copy differ.
    let properties = DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?);
    workbook.set_properties(&properties.set_title(plain(&timeline.trip.name)));
    let plan: Vec<Vec<Cell>> = table::marked_rows(timeline);
    fill(workbook.add_worksheet().set_name("Plan")?, &[&HEADINGS[..], &[MARK]].concat(), &plan)?;
    if !timeline.breakdown.charges.is_empty() {
        fill(workbook.add_worksheet().set_name("Costs")?, &COSTS, &costs(timeline, lacks_a_price))?;
    }
    workbook.save_to_buffer()
}

/// Each payment, the sum in each currency, and the one total.
fn costs(timeline: &Timeline<'_>, lacks_a_price: bool) -> Vec<Vec<Cell>> {
    let charges = timeline.breakdown.charges.iter().map(|it| {
        let status = text(it.subject.status().map(|status| status.as_str()));
        let remark = text(it.is_an_option.then_some("only if it is chosen"));
        let date = it.date.map_or(Cell::Empty, Cell::Date);
        vec![
            date,
            text(Some(name(it.subject))),
            Cell::Number(it.money.amount),
            text(Some(it.money.currency.as_str())),
            status,
            remark,
        ]
    });
    let sum = |label: &str, range: &CostRange| {
        let row = |label: String, amount| {
            vec![Cell::Empty, Cell::Text(label), Cell::Number(amount), text(Some(range.currency.as_str()))]
        };
        let most =
            (range.max != range.min).then(|| row(format!("{label}, with the dearest choices"), range.max));
        [row(label.to_owned(), range.min)].into_iter().chain(most).collect::<Vec<_>>()
    };
    let (totals, total) = (&timeline.costs.totals, timeline.total());
    let sums = totals
        .iter()
        .filter(|_| totals.len() > 1 || total.is_none_or(|it| it.currency != totals[0].currency));
    let sums = sums.flat_map(|range| sum(&format!("Sum in {}", range.currency), range));
    let remarks = [
        (total.is_none() && totals.len() > 1)
            .then(|| "There is no one total, as a currency has no rate.".to_owned()),
        (timeline.costs.unpriced > 0).then(|| format!("Items with no price: {}", timeline.costs.unpriced)),
    ];
    let remarks = remarks
        .into_iter()
        .flatten()
        .chain(left_out(timeline, lacks_a_price))
        .map(|remark| vec![Cell::Empty, Cell::Text(remark)]);
    charges
        .chain([Vec::new()])
        .chain(sums)
        .chain(total.iter().flat_map(|it| sum(whole_label(lacks_a_price), it)))
        .chain(remarks)
        .collect()
}

/// A column with nothing in it is left out.
fn fill(sheet: &mut Worksheet, headings: &[&str], rows: &[Vec<Cell>]) -> Result<(), XlsxError> {
    let [date, time] = ["ddd yyyy-mm-dd", "hh:mm"].map(|format| Format::new().set_num_format(format));
    let is_used = |index: &usize| rows.iter().any(|row| !matches!(row.get(*index), None | Some(Cell::Empty)));
    let used: Vec<usize> = (0..headings.len()).filter(is_used).collect();
    for (column, index) in (0..).zip(&used) {
        sheet.write_string_with_format(0, column, headings[*index], &Format::new().set_bold())?;
        for (row, cell) in (1..).zip(rows).filter_map(|(row, cells)| Some((row, cells.get(*index)?))) {
            match cell {
                Cell::Empty => continue,
                Cell::Text(text) => sheet.write_string(row, column, text)?,
                Cell::Number(number) => {
                    sheet.write_number(row, column, number.to_f64().unwrap_or_default())?
                }
                Cell::Date(it) => sheet.write_datetime_with_format(
                    row,
                    column,
                    ExcelDateTime::parse_from_str(&it.to_string())?,
                    &date,
                )?,
                Cell::Time(it) => sheet.write_datetime_with_format(
                    row,
                    column,
                    ExcelDateTime::parse_from_str(&it.to_string())?,
                    &time,
                )?,
            };
        }
    }
    sheet
        .set_autofit_max_width(WIDEST_COLUMN_PIXELS)
        .autofit()
        .set_column_width(0, 16)?
        .set_freeze_panes(1, 0)?;
    if headings.last() == Some(&MARK) {
        sheet.set_column_hidden(used.len().saturating_sub(1) as u16)?;
    }
    Ok(())
}

//! A sheet's own sums, which are known by adding up, and are no stops.

use rust_decimal::Decimal;

use super::cells;
use super::columns::Column;
use super::grid::{Cell, Kind};
use super::table::Row;
use crate::patterns::pattern;
use crate::source::Source;
use oitin_core::diagnostic::wording::quoted;

pattern!(
    TOTAL = r"(?i)^\W*(?:(?:grand|sub-?|day ?[0-9]*|daily|trip|estimated) ?)*(?:totals?|sum|summe|gesamt|合計|合计|總計|总计|합계)(?: ?(?:for|the|day ?[0-9]*|trip|estimated|costs?|price|budget|per person))*\W*(?:\(.*\))?\W*$"
);

/// Some prices, added up.
#[derive(Clone, Copy, Default)]
struct Sum {
    amount: Decimal,
    count: usize,
}

/// Which rows are totals. Each comes with whether a new day, a gap or the end is next.
pub(super) fn find(rows: &[(&Row, bool)], source: &Source) -> Vec<bool> {
    let mut found = sums_above(rows, true);
    // A boat can cost as much as the two things before it. A sheet that sums one day also sums its last.
    let last_priced = rows.iter().rposition(|(row, _)| row.cell(Column::Cost).is_some());
    if last_priced.is_none_or(|last| found[last].is_none()) {
        found = sums_above(rows, false);
    }
    let (mut agreeing, mut others) = (Vec::new(), Vec::new());
    for ((row, _), sum) in rows.iter().zip(&found).filter_map(|(row, sum)| Some((row, (*sum)?))) {
        let text = quoted(row.whole_text());
        if amount(row).is_none_or(|own| own == sum) {
            agreeing.push(text);
        } else {
            others.push(format!(
                "{text}, though the prices that could be read above it add up to {}",
                sum.normalize()
            ));
        }
    }
    for totals in [agreeing, others].into_iter().filter(|it| !it.is_empty()) {
        source.notice(format!("took for the sheet's own sums, and left out: {}", super::some_of(totals)));
    }
    found.iter().map(Option::is_some).collect()
}

fn amount(row: &Row) -> Option<Decimal> {
    let (heading, cell) = row.cell(Column::Cost).filter(|(_, cell)| !cell.is_merged)?;
    let price = cells::price(cell, row.currency(heading), heading.digits).ok()?;
    Some(price.amount).filter(|it| !it.is_zero())
}

/// Whether its words or its formula say so.
fn is_called_a_total(row: &Row) -> bool {
    let mut words = row.cells.iter().filter_map(|cell| cell.value()).take(3).filter(|it| it.len() < 60);
    let is_a_sum = |cell: &Cell| cell.kind == Kind::NoResult && cell.text.to_uppercase().starts_with("=SUM(");
    let has_the_formula =
        row.cell(Column::Cost).is_some_and(|(_, cell)| is_a_sum(cell)) && has_only_a_label(row);
    has_the_formula || words.any(|it| TOTAL.is_match(it))
}

fn has_only_a_label(row: &Row) -> bool {
    let is_money = |column: Column| matches!(column, Column::Cost | Column::BedCost | Column::Currency);
    let cells = row.headings.iter().zip(&row.cells);
    cells.filter(|(it, cell)| cell.value().is_some() && !cell.is_merged && !is_money(it.column)).count() <= 1
}

/// For each row that is a total, the sum above it that is nearest to its own.
fn sums_above(rows: &[(&Row, bool)], trusts_arithmetic: bool) -> Vec<Option<Decimal>> {
    let (mut all, mut since_a_total, mut of_the_day) = (Sum::default(), Sum::default(), Sum::default());
    let (mut found, mut day) = (Vec::new(), None);
    for (index, (row, ends_a_group)) in rows.iter().enumerate() {
        let (own, sums) = (amount(row), [all, since_a_total, of_the_day]);
        let adds_up = trusts_arithmetic && sums.iter().any(|sum| Some(sum.amount) == own && sum.count >= 2);
        let is_last =
            || *ends_a_group || rows.get(index + 1).and_then(|(next, _)| amount(next)) == Some(all.amount);
        if (is_called_a_total(row) || adds_up && has_only_a_label(row) && is_last()) && !row.has_a_time() {
            let distance = |sum: &Decimal| sum.saturating_sub(own.unwrap_or_default()).abs();
            found.push(sums.iter().map(|sum| sum.amount).min_by_key(distance));
            since_a_total = Sum::default();
            continue;
        }
        let named = row.get(Column::Date).or(row.get(Column::Day));
        if named.is_some() && named != day {
            (day, of_the_day) = (named, Sum::default());
        }
        for sum in [&mut all, &mut since_a_total, &mut of_the_day] {
            *sum = own.map_or(*sum, |it| Sum { amount: sum.amount.saturating_add(it), count: sum.count + 1 });
        }
        found.push(None);
    }
    found
}

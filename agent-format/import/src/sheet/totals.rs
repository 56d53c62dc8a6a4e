//! A sheet's own sums, which are known by adding up, and are no stops.

use rust_decimal::Decimal;

use super::cells;
use super::columns::Column;
use super::grid::Kind;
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

#[derive(Default)]
pub(super) struct Totals {
    /// Of all the rows so far, of those since the last total, and of those since the last that named a day.
    sums: [Sum; 3],
    day: String,
    left_out: Vec<String>,
}

impl Totals {
    /// Whether a row is a total. `ends_a_group` says that a new day, a gap or the end comes next.
    pub fn take(&mut self, row: &Row, ends_a_group: bool, source: &Source) -> bool {
        let priced = row.cell(Column::Cost).filter(|(_, cell)| !cell.is_merged);
        let price =
            priced.and_then(|(heading, cell)| cells::price(cell, row.currency(heading), heading.digits).ok());
        let amount = price.map(|it| it.amount);
        let mut words = row.cells.iter().filter_map(|cell| cell.value()).take(3).filter(|it| it.len() < 60);
        let is_called_one = !row.has_a_time() && words.any(|it| TOTAL.is_match(it));
        let is_a_sum = priced
            .is_some_and(|(_, it)| it.kind == Kind::NoResult && it.text.to_uppercase().starts_with("=SUM("));
        let adds_up =
            |least: usize| self.sums.iter().any(|sum| Some(sum.amount) == amount && sum.count >= least);
        // A dinner can cost as much as the two things before it, but a total has no more than a label.
        let labels = row.headings.iter().zip(&row.cells).filter(|(heading, cell)| {
            cell.value().is_some()
                && !cell.is_merged
                && !matches!(heading.column, Column::Cost | Column::BedCost | Column::Currency)
        });
        let is_bare = ends_a_group && labels.count() <= 1 && !row.has_a_time();

        if !(is_called_one || is_bare && (is_a_sum || adds_up(2))) {
            if let Some(day) = row.get(Column::Date).or(row.get(Column::Day)).filter(|it| *it != self.day) {
                (self.day, self.sums[2]) = (day.to_owned(), Sum::default());
            }
            for (sum, amount) in
                self.sums.iter_mut().zip(std::iter::repeat(amount.filter(|it| !it.is_zero())))
            {
                *sum = amount
                    .map_or(*sum, |it| Sum { amount: sum.amount.saturating_add(it), count: sum.count + 1 });
            }
            return false;
        }
        match amount {
            Some(amount) if !amount.is_zero() && !adds_up(1) => {
                let nearest =
                    self.sums.iter().map(|it| it.amount).min_by_key(|it| it.saturating_sub(amount).abs());
                let sum = nearest.unwrap_or_default().normalize();
                source.notice(format!(
                    "left out the total {}, though the prices that could be read above it add up to {sum}",
                    quoted(row.whole_text())
                ));
            }
            _ => self.left_out.push(quoted(row.whole_text())),
        }
        self.sums[1] = Sum::default();
        true
    }

    pub fn report(self, source: &Source) {
        if !self.left_out.is_empty() {
            source.notice(format!(
                "took for the sheet's own sums, and left out: {}",
                super::some_of(self.left_out)
            ));
        }
    }
}

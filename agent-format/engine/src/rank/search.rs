//! Bundles within a budget, best first, without trying every combination.
//!
//! For the needs from each one on, a table holds the least penalty at each price. So a partial bundle knows exactly how
//! good it can still become, and the search only follows those that lead to the next best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rust_decimal::Decimal;

/// A longer table is thinned out. Its bounds then stay true but are no longer tight, which only costs steps.
const LONGEST_TABLE: usize = 1000;
const MOST_STEPS: usize = 20_000;

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) quote: usize,
    pub(super) penalty: u64,
    pub(super) price: Decimal,
}

/// A penalty and a price.
type Sum = (u64, Decimal);

/// The fields are in the order in which they decide: the best that it can become, then the more complete.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Partial {
    bound: Sum,
    needs_left: usize,
    quotes: Vec<usize>,
    sum: Sum,
}

pub(super) struct Search<F> {
    choices: Vec<Vec<Choice>>,
    /// For the needs from each index on. Prices rise and penalties fall along a table.
    tables: Vec<Vec<Sum>>,
    budget: Option<Decimal>,
    /// Given a need, the quote for the need before it and its own: whether the two go together.
    can_follow: F,
    waiting: BinaryHeap<Reverse<Partial>>,
    steps: usize,
    pub(super) gave_up: bool,
}

fn table(choices: &[Choice], rest: &[Sum]) -> Vec<Sum> {
    let mut all: Vec<Sum> = choices
        .iter()
        .flat_map(|it| rest.iter().map(|(penalty, price)| (penalty + it.penalty, price + it.price)))
        .collect();
    all.sort_unstable_by_key(|(penalty, price)| (*price, *penalty));
    all.dedup_by(|next, kept| next.0 >= kept.0);
    let groups = all.chunks(all.len().div_ceil(LONGEST_TABLE).max(1));
    groups.map(|group| (group[group.len() - 1].0, group[0].1)).collect()
}

impl<F: FnMut(usize, usize, usize) -> bool> Search<F> {
    pub(super) fn new(choices: Vec<Vec<Choice>>, budget: Option<Decimal>, can_follow: F) -> Self {
        let mut tables = vec![vec![(0, Decimal::ZERO)]];
        for need in choices.iter().rev() {
            let mut table = table(need, &tables[0]);
            // Without a budget, only the best of each table is ever used.
            if budget.is_none() {
                table.drain(..table.len().saturating_sub(1));
            }
            tables.insert(0, table);
        }
        let start = Partial {
            bound: (0, Decimal::ZERO),
            needs_left: choices.len(),
            quotes: Vec::new(),
            sum: (0, Decimal::ZERO),
        };
        Self {
            choices,
            tables,
            budget,
            can_follow,
            waiting: BinaryHeap::from([Reverse(start)]),
            steps: 0,
            gave_up: false,
        }
    }

    /// The next best bundle, as the index of its quote for each need. Of two that tie, the cheaper comes first.
    pub(super) fn next(&mut self) -> Option<Vec<usize>> {
        while let Some(Reverse(partial)) = self.waiting.pop() {
            if let [.., previous, last] = partial.quotes[..]
                && !(self.can_follow)(partial.quotes.len() - 1, previous, last)
            {
                continue;
            }
            if partial.needs_left == 0 {
                self.steps = 0;
                return Some(partial.quotes);
            }
            self.steps += 1;
            if self.steps > MOST_STEPS {
                self.gave_up = true;
                return None;
            }
            self.extend(&partial);
        }
        None
    }

    fn extend(&mut self, partial: &Partial) {
        let need = partial.quotes.len();
        let table = &self.tables[need + 1];
        for choice in &self.choices[need] {
            let sum = (partial.sum.0 + choice.penalty, partial.sum.1 + choice.price);
            let affordable =
                table.partition_point(|(_, price)| self.budget.is_none_or(|budget| sum.1 + price <= budget));
            if let Some((penalty, price)) = table[..affordable].last() {
                let quotes = [&partial.quotes[..], &[choice.quote]].concat();
                self.waiting.push(Reverse(Partial {
                    bound: (sum.0 + penalty, sum.1 + price),
                    needs_left: partial.needs_left - 1,
                    quotes,
                    sum,
                }));
            }
        }
    }
}

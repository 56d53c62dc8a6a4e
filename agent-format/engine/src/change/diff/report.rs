//! The changes, for a person and for a program.

use std::collections::BTreeSet;
use std::fmt;

use jiff::civil::Date;
use serde::Serialize;

use oitin_core::model::{Currency, Money};
use oitin_core::timeline::{CostRange, Costs, Timeline};
use oitin_core::words::spoken_date;
use oitin_core::write::json::{Exact, to_text};

/// One thing that changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// `added`, `dropped`, `moved`, `retimed`, `night`, `changed`, or the status that it now has.
    pub kind: &'static str,
    /// The day that it is on, if it is on one.
    pub date: Option<Date>,
    /// What changed.
    pub name: String,
    /// How, where the kind does not say all.
    pub detail: String,
    /// Whether it is or was booked.
    pub booked: bool,
}

impl Change {
    pub(super) fn new(
        kind: &'static str,
        date: Option<Date>,
        name: String,
        detail: String,
        booked: bool,
    ) -> Self {
        Self { kind, date, name, detail, booked }
    }
}

/// How two trips differ. As text it is a report for a person.
#[derive(Clone, Debug)]
pub struct Difference {
    /// What was booked first, and then by date.
    pub changes: Vec<Change>,
    /// Before and after.
    pub costs: [Costs; 2],
    /// How many nights have a bed, before and after.
    pub nights: [usize; 2],
}

impl Difference {
    pub(super) fn new(changes: Vec<Change>, timelines: &[Timeline<'_>; 2]) -> Self {
        let nights =
            |timeline: &Timeline<'_>| timeline.days.iter().filter(|day| day.beds().next().is_some()).count();
        Self {
            changes,
            costs: timelines.each_ref().map(|it| it.costs.clone()),
            nights: timelines.each_ref().map(nights),
        }
    }

    /// Whether the two are the same trip.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.changed_totals().is_empty()
    }

    fn changed_totals(&self) -> Vec<[CostRange; 2]> {
        let currencies: BTreeSet<Currency> =
            self.costs.iter().flat_map(|it| &it.totals).map(|it| it.currency).collect();
        let totals = currencies.into_iter().map(|currency| {
            let nothing = CostRange::zero(currency);
            self.costs
                .each_ref()
                .map(|it| it.totals.iter().copied().find(|it| it.currency == currency).unwrap_or(nothing))
        });
        totals.filter(|[old, new]| old != new).collect()
    }

    /// The versioned report for programs.
    pub fn to_json(&self) -> String {
        let changes = self.changes.iter().map(|it| ChangeJson {
            kind: it.kind,
            date: it.date.map(|date| date.to_string()),
            name: &it.name,
            detail: &it.detail,
            booked: it.booked,
        });
        let totals = self.changed_totals();
        let costs = totals.iter().map(|[old, new]| CostJson {
            currency: old.currency.as_str(),
            old: Exact(old.min),
            new: Exact(new.min),
        });
        let nights = NightsJson { old: self.nights[0], new: self.nights[1] };
        to_text(
            &Json {
                version: 1,
                differs: !self.is_empty(),
                changes: changes.collect(),
                costs: costs.collect(),
                nights,
            },
            true,
        ) + "\n"
    }
}

#[derive(Serialize)]
struct Json<'a> {
    version: u32,
    differs: bool,
    changes: Vec<ChangeJson<'a>>,
    costs: Vec<CostJson<'a>>,
    nights: NightsJson,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    kind: &'a str,
    date: Option<String>,
    name: &'a str,
    detail: &'a str,
    booked: bool,
}

#[derive(Serialize)]
struct CostJson<'a> {
    currency: &'a str,
    old: Exact,
    new: Exact,
}

#[derive(Serialize)]
struct NightsJson {
    old: usize,
    new: usize,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = |change: &Change| match change.date {
            _ if change.booked => "Booked".to_owned(),
            Some(date) => format!("{} {}", spoken_date(date), date.year()),
            None => "The whole trip".to_owned(),
        };
        for group in self.changes.chunk_by(|a, b| heading(a) == heading(b)) {
            writeln!(f, "{}", heading(&group[0]))?;
            for Change { kind, date, name, detail, booked } in group {
                let date =
                    if *booked { date.map(|date| format!("{:<10}  ", spoken_date(date))) } else { None };
                let colon = if detail.is_empty() { "" } else { ": " };
                writeln!(f, "  {}{kind:<9} {name}{colon}{detail}", date.unwrap_or_default())?;
            }
        }
        for [old, new] in self.changed_totals() {
            let by = Money::new((new.min - old.min).abs(), old.currency);
            let word = if new.min > old.min { "more" } else { "less" };
            let by = if by.amount.is_zero() { String::new() } else { format!(", {by} {word}") };
            writeln!(f, "Cost: {old} → {new}{by}")?;
        }
        if self.nights[0] != self.nights[1] {
            writeln!(f, "Nights with a bed: {} → {}", self.nights[0], self.nights[1])?;
        }
        if self.is_empty() { writeln!(f, "No change.") } else { Ok(()) }
    }
}

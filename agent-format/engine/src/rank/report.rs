//! The ranking, side by side for a person and as JSON for a program.

use std::fmt;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::score::Weights;
use oitin_core::diagnostic::Notices;
use oitin_core::model::Money;
use oitin_core::words::plain;
use oitin_core::write::json::{Exact, to_text};

const LABEL_WIDTH: usize = 10;
const COLUMN_WIDTH: usize = 28;
const COLUMNS: usize = 3;

/// The best bundles. As text it is a table.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// The best first, and those that are blocked last.
    pub bundles: Vec<Bundle>,
    /// The weights that were used.
    pub weights: Weights,
    /// What was left out, or could not be compared. Tell the user.
    pub notices: Notices,
}

/// One option for each leg and each room.
#[derive(Clone, Debug)]
pub struct Bundle {
    /// What [`ReadOptions::bundle`](crate::ReadOptions::bundle) takes.
    pub id: String,
    /// In the order of the legs.
    pub flight_option_ids: Vec<String>,
    /// In the order of the stays.
    pub hotel_option_ids: Vec<String>,
    /// One for each currency.
    pub totals: Vec<Money>,
    /// From 0, the worst on all counts, to 1, the best on all.
    pub score: f64,
    /// Its strengths, in a sentence.
    pub why: String,
    /// What it gives up.
    pub tradeoffs: Vec<String>,
    /// What could go wrong.
    pub risks: Vec<String>,
    /// Why it cannot be travelled, or is not allowed.
    pub blocking_issues: Vec<String>,
    /// What the traveller must agree to.
    pub required_user_confirmations: Vec<String>,
    /// For each option, whether it is a flight, and what it is.
    pub(super) parts: Vec<(bool, String)>,
}

#[derive(Serialize)]
struct Json<'a> {
    version: u32,
    weights: Weights,
    bundles: Vec<BundleJson<'a>>,
}

#[derive(Serialize)]
struct BundleJson<'a> {
    bundle_id: &'a str,
    flight_option_ids: &'a [String],
    hotel_option_ids: &'a [String],
    estimated_total: Option<MoneyJson<'a>>,
    totals: Vec<MoneyJson<'a>>,
    score: f64,
    why_this_bundle: &'a str,
    tradeoffs: &'a [String],
    risk_report: RisksJson<'a>,
}

#[derive(Serialize)]
struct MoneyJson<'a> {
    amount: Exact,
    currency: &'a str,
}

#[derive(Serialize)]
struct RisksJson<'a> {
    risks: &'a [String],
    blocking_issues: &'a [String],
    required_user_confirmations: &'a [String],
}

impl Ranking {
    /// The versioned report for programs.
    pub fn to_json(&self) -> String {
        fn money(money: &Money) -> MoneyJson<'_> {
            MoneyJson { amount: Exact(money.amount), currency: money.currency.as_str() }
        }
        let bundles = self.bundles.iter().map(|it| BundleJson {
            bundle_id: &it.id,
            flight_option_ids: &it.flight_option_ids,
            hotel_option_ids: &it.hotel_option_ids,
            estimated_total: if let [only] = &it.totals[..] { Some(money(only)) } else { None },
            totals: it.totals.iter().map(money).collect(),
            score: it.score,
            why_this_bundle: &it.why,
            tradeoffs: &it.tradeoffs,
            risk_report: RisksJson {
                risks: &it.risks,
                blocking_issues: &it.blocking_issues,
                required_user_confirmations: &it.required_user_confirmations,
            },
        });
        to_text(&Json { version: 1, weights: self.weights, bundles: bundles.collect() }, true) + "\n"
    }
}

impl fmt::Display for Ranking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (page, bundles) in self.bundles.chunks(COLUMNS).enumerate() {
            let mut row = |label: &str, cell: &dyn Fn(usize, &Bundle) -> Vec<String>| {
                write_row(f, label, bundles.iter().enumerate().map(|(column, it)| cell(column, it)).collect())
            };
            row("", &|column, it| vec![format!("{}. score {:.2}", page * COLUMNS + column + 1, it.score)])?;
            row("Total", &|_, it| it.totals.iter().map(Money::to_string).collect())?;
            for (index, (is_flight, _)) in bundles[0].parts.iter().enumerate() {
                row(if *is_flight { "Flight" } else { "Hotel" }, &|_, it| {
                    it.parts[index].1.split("; ").map(str::to_owned).collect()
                })?;
            }
            row("Why", &|_, it| vec![it.why.clone()])?;
            row("But", &|_, it| it.tradeoffs.clone())?;
            row("Risks", &|_, it| it.risks.clone())?;
            row("Blocked", &|_, it| it.blocking_issues.clone())?;
            writeln!(f)?;
        }
        self.bundles
            .iter()
            .enumerate()
            .try_for_each(|(index, it)| writeln!(f, "{}. --bundle {}", index + 1, plain(&it.id)))
    }
}

/// Each cell is a list of texts, and each text starts on a line of its own.
fn write_row(f: &mut fmt::Formatter<'_>, label: &str, cells: Vec<Vec<String>>) -> fmt::Result {
    let options = textwrap::Options::new(COLUMN_WIDTH).subsequent_indent(" ");
    let wrapped = |texts: &Vec<String>| {
        texts
            .iter()
            .flat_map(|it| {
                textwrap::wrap(&plain(it), &options).into_iter().map(String::from).collect::<Vec<_>>()
            })
            .collect()
    };
    let cells: Vec<Vec<String>> = cells.iter().map(wrapped).collect();
    for index in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
        let mut line = format!("{:<LABEL_WIDTH$}", if index == 0 { label } else { "" });
        for text in cells.iter().map(|lines| lines.get(index).map_or("", String::as_str)) {
            line += &format!("{text}{}", " ".repeat((COLUMN_WIDTH + 2).saturating_sub(text.width())));
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

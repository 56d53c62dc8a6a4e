//! `oitin.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::checked::Checker;
use oitin_core::model::{Amount, Money};
use oitin_core::rules::{Level, SettingError};

/// What an `oitin.toml` says.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// How to check.
    pub checker: Checker,
    /// The files to skip, as `.gitignore` patterns from the folder of the settings.
    pub exclude: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    strict: bool,
    exclude: Vec<String>,
    rules: BTreeMap<String, Level>,
    policy: PolicyTable,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PolicyTable {
    max_budget: Option<Budget>,
    require_refundable: bool,
    max_stops: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Budget {
    amt: f64,
    cur: String,
}

impl Settings {
    /// Reads the text of an `oitin.toml`. An unknown key is an error.
    pub fn from_toml(text: &str) -> Result<Self, SettingError> {
        let file: File = toml::from_str(text).map_err(|error| SettingError(error.to_string()))?;
        let mut checker = Checker { strict: file.strict, ..Checker::default() };
        checker.options.levels.set_all(file.rules.iter().map(|(name, level)| (name.as_str(), *level)))?;
        let policy = &mut checker.options.policy;
        policy.require_refundable = file.policy.require_refundable;
        policy.max_stops = file.policy.max_stops;
        policy.max_budget = file.policy.max_budget.map(money).transpose()?;
        Ok(Self { checker, exclude: file.exclude })
    }
}

fn money(Budget { amt, cur }: Budget) -> Result<Money, SettingError> {
    // The shortest text that gives this float is the one that was written.
    let amount = amt.to_string().parse().ok().and_then(Amount::new);
    let amount =
        amount.ok_or_else(|| SettingError(format!("max_budget: {amt} is not an amount of money")))?;
    let currency = cur.parse().map_err(|error| SettingError(format!("max_budget: \"{cur}\": {error}")))?;
    Ok(Money::new(amount.value(), currency))
}

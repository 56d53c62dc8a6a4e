//! Turning rules off, down or up.

use std::fmt;

use super::rules;
use crate::diagnostic::wording::{nearest, printable_owned, quoted};
use crate::diagnostic::{Findings, Group, Severity};

/// What to do with a rule's findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Leave them out.
    Allow,
    /// Make them warnings.
    Warn,
    /// Make them errors.
    Deny,
}

/// A name that is no rule's or group's, a level that a rule cannot have, or another mistake in the settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingError(#[doc(hidden)] pub String);

impl SettingError {
    pub(super) fn unknown(name: &str) -> Self {
        let names = rules().map(|rule| rule.name()).chain(Group::ALL.iter().map(|group| group.name()));
        let guess = nearest(name, names).map_or("`oitin explain` lists them".to_owned(), |name| {
            format!("did you mean {}?", quoted(name))
        });
        Self(printable_owned(format!("no rule is called {}; {guess}", quoted(name))))
    }
}

impl fmt::Display for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SettingError {}

#[cfg(feature = "miette")]
impl miette::Diagnostic for SettingError {}

/// The levels that have been set. A later setting overrides an earlier one.
#[derive(Clone, Debug, Default)]
pub struct Levels(Vec<(String, Level)>);

impl Levels {
    /// Sets the level of a rule, or of every rule in a group.
    ///
    /// A `format` rule cannot be allowed, nor one of its errors lowered: the file would be taken for something
    /// that it does not say.
    pub fn set(&mut self, rule_or_group: &str, level: Level) -> Result<(), SettingError> {
        check_level(rule_or_group, level)?;
        self.0.push((rule_or_group.to_owned(), level));
        Ok(())
    }

    /// Sets several levels that were given together. Among them a rule's wins over its group's, in any order.
    pub fn set_all<'n>(
        &mut self,
        named: impl IntoIterator<Item = (&'n str, Level)>,
    ) -> Result<(), SettingError> {
        let (groups, rules): (Vec<_>, Vec<_>) =
            named.into_iter().partition(|(name, _)| Group::ALL.iter().any(|group| group.name() == *name));
        groups.into_iter().chain(rules).try_for_each(|(name, level)| self.set(name, level))
    }

    #[doc(hidden)]
    pub fn apply(&self, findings: &mut Findings) {
        findings.retain_mut(|finding| {
            let set = self.0.iter().rev().find(|(name, _)| finding.shared.rule.answers_to(name));
            match set.map(|(_, level)| level) {
                Some(Level::Allow) => return false,
                Some(Level::Warn) => finding.severity = Severity::Warning,
                Some(Level::Deny) => finding.severity = Severity::Error,
                None => {}
            }
            true
        });
    }
}

pub(super) fn check_level(name: &str, level: Level) -> Result<(), SettingError> {
    let mut named = rules().filter(|rule| rule.answers_to(name)).peekable();
    named.peek().ok_or_else(|| SettingError::unknown(name))?;
    let is_lowered =
        |severity: Severity| level == Level::Allow || (level == Level::Warn && severity == Severity::Error);
    if named.any(|rule| rule.group() == Group::Format && is_lowered(rule.severity())) {
        return Err(SettingError(format!(
            "`{name}` cannot be allowed or lowered: `format` rules say whether a file can be read"
        )));
    }
    Ok(())
}

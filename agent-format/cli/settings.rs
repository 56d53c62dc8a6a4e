//! `oitin.toml`: the nearest one above a file applies to it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use oitin::model::{Amount, Money};
use oitin::{Group, Level, Levels, Options};
use serde::Deserialize;

use crate::files::Input;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    strict: bool,
    exclude: Vec<String>,
    rules: BTreeMap<String, LevelName>,
    policy: PolicyTable,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum LevelName {
    Allow,
    Warn,
    Deny,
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

#[derive(Default)]
pub struct Settings {
    pub strict: bool,
    pub options: Options,
    exclude: Option<Gitignore>,
}

/// Sets groups before rules, so that a rule's own level wins over its group's.
pub fn set_levels<'n>(levels: &mut Levels, named: impl Iterator<Item = (&'n String, Level)>) -> Result<()> {
    let mut named: Vec<_> = named.collect();
    named.sort_by_key(|(name, _)| Group::ALL.iter().all(|group| group.name() != *name));
    Ok(named.into_iter().try_for_each(|(name, level)| levels.set(name, level))?)
}

impl Settings {
    fn load(path: &Path, folder: &Path) -> Result<Self> {
        let file: File = toml::from_str(Input(path.to_owned()).read()??.text())?;
        let mut options = Options::default();
        let level = |name: &LevelName| match name {
            LevelName::Allow => Level::Allow,
            LevelName::Warn => Level::Warn,
            LevelName::Deny => Level::Deny,
        };
        set_levels(&mut options.levels, file.rules.iter().map(|(name, value)| (name, level(value))))?;
        options.policy.require_refundable = file.policy.require_refundable;
        options.policy.max_stops = file.policy.max_stops;
        if let Some(Budget { amt, cur }) = file.policy.max_budget {
            let amount = amt
                .to_string()
                .parse()
                .ok()
                .and_then(Amount::new)
                .ok_or_else(|| anyhow!("max_budget: {amt} is not an amount of money"))?;
            options.policy.max_budget = Some(Money::new(
                amount.value(),
                cur.parse().with_context(|| format!("max_budget: \"{cur}\""))?,
            ));
        }
        let mut exclude = GitignoreBuilder::new(folder);
        for pattern in &file.exclude {
            exclude.add_line(None, pattern.trim_start_matches("./"))?;
        }
        Ok(Self { strict: file.strict, options, exclude: Some(exclude.build()?) })
    }
}

#[derive(Default)]
pub struct Finder {
    by_folder: HashMap<PathBuf, Arc<Settings>>,
    working_folder: Option<PathBuf>,
}

impl Finder {
    /// The settings for a file, or `None` if they exclude it. Standard input has those of the working folder.
    pub fn unless_excluded(&mut self, input: &Input) -> Result<Option<Arc<Settings>>> {
        let path = self.absolute(&input.0)?;
        let settings = self.for_folder(path.parent().unwrap_or(&path))?;
        let is_excluded = settings
            .exclude
            .as_ref()
            .is_some_and(|exclude| exclude.matched_path_or_any_parents(&path, false).is_ignore());
        Ok((input.is_stdin() || !is_excluded).then_some(settings))
    }

    /// Without `..`, which would make the working folder seem to be above a file beside it.
    fn absolute(&mut self, path: &Path) -> Result<PathBuf> {
        if path.is_relative() && self.working_folder.is_none() {
            self.working_folder = Some(std::env::current_dir().context("cannot find the working folder")?);
        }
        let mut absolute = self.working_folder.clone().unwrap_or_default();
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = absolute.pop(),
                other => absolute.push(other),
            }
        }
        Ok(absolute)
    }

    fn for_folder(&mut self, folder: &Path) -> Result<Arc<Settings>> {
        if let Some(known) = self.by_folder.get(folder) {
            return Ok(Arc::clone(known));
        }
        let path = folder.join("oitin.toml");
        let settings = match folder.parent() {
            _ if path.is_file() => {
                Arc::new(Settings::load(&path, folder).with_context(|| path.display().to_string())?)
            }
            Some(parent) => self.for_folder(parent)?,
            None => Arc::default(),
        };
        self.by_folder.insert(folder.to_owned(), Arc::clone(&settings));
        Ok(settings)
    }
}

//! `oitin.toml`: the nearest one above a file applies to it.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use oitin_engine::Checker;

use crate::files::Input;

#[derive(Default)]
pub struct Settings {
    pub checker: Checker,
    exclude: Option<Gitignore>,
}

impl Settings {
    fn load(path: &Path, folder: &Path) -> Result<Self> {
        let settings = oitin_engine::Settings::from_toml(Input(path.to_owned()).read()??.text())?;
        let mut exclude = GitignoreBuilder::new(folder);
        for pattern in &settings.exclude {
            exclude.add_line(None, pattern.trim_start_matches("./"))?;
        }
        Ok(Self { checker: settings.checker, exclude: Some(exclude.build()?) })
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

//! The folder of maps that the user keeps. A map appears in it whole or not at all, so reading needs no lock.

mod download;
mod feeds;
mod regions;

use std::fs::{self, File, TryLockError};
use std::io::{BufReader, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use oitin_maps::{Index, Label, MapSet};

use crate::batch::Progress;
use crate::console::notice;
pub use download::{Consent, megabytes};
pub use feeds::fetch_feeds;
pub use regions::{Wanted, fetch};

const ENDING: &str = "map";

pub struct Store {
    folder: PathBuf,
}

/// One file of the store.
pub struct Kept {
    pub name: String,
    pub bytes: u64,
    pub index: Result<Index>,
}

/// The maps in the user's store.
pub fn stored_maps() -> Result<MapSet> {
    Store::of_the_user().map_or(Ok(MapSet::default()), |store| store.maps())
}

/// Whether `OITIN_MAPS` leaves the store switched on, and it has anything.
pub fn has_maps() -> bool {
    Store::of_the_user().and_then(|store| store.list()).is_ok_and(|all| !all.is_empty())
}

/// As the name of a file on any system.
fn safe_name(name: &str) -> String {
    let name: String = name.chars().map(|it| if it.is_alphanumeric() { it } else { '-' }).take(60).collect();
    Some(name.trim_matches('-').to_lowercase()).filter(|name| !name.is_empty()).unwrap_or("map".to_owned())
}

fn cannot_read(source: &str, is_a_feed: bool) -> String {
    format!("cannot read the {} {source}", if is_a_feed { "timetable" } else { "map" })
}

fn label(name: &str, source: String) -> Label {
    Label {
        name: safe_name(name),
        source,
        licence: None,
        date: crate::args::today().unwrap_or_default().to_string(),
    }
}

pub fn label_of(path: &Path) -> Label {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = [".zip", ".pbf", ".osm", "-latest"]
        .iter()
        .fold(&*name, |name, ending| name.strip_suffix(ending).unwrap_or(name));
    label(name, std::path::absolute(path).unwrap_or(path.to_owned()).to_string_lossy().into_owned())
}

/// Writes the index of an extract or a feed, and shows how far that has got.
pub fn index(file: File, label: Label, is_a_feed: bool, index: impl Write) -> Result<()> {
    if is_a_feed {
        let source = label.source.clone();
        let skipped = oitin_maps::build_timetable(BufReader::new(file), label, index)?;
        skipped.iter().for_each(|row| notice(&source, row));
        return Ok(());
    }
    let progress = Progress::of_bytes(file.metadata()?.len());
    oitin_maps::build(file, label, index, &|bytes| progress.reach(bytes)).map(|_| ())
}

impl Store {
    /// No file of a project can name the folder, so a cloned repository cannot choose what is trusted as the map.
    pub fn of_the_user() -> Result<Self> {
        let folder = match std::env::var_os("OITIN_MAPS") {
            Some(folder) if folder.is_empty() => anyhow::bail!("OITIN_MAPS is empty, so no maps are kept"),
            Some(folder) => folder.into(),
            None => etcetera::choose_base_strategy()?.data_dir().join("oitin/maps"),
        };
        Ok(Self { folder })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{}.{ENDING}", safe_name(name)))
    }

    pub fn list(&self) -> Result<Vec<Kept>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.and_then(Iterator::collect::<Result<Vec<_>, _>>),
        };
        let entries =
            entries.with_context(|| format!("cannot read the maps in {}", self.folder.display()))?;
        let mut paths: Vec<PathBuf> = entries
            .iter()
            .map(fs::DirEntry::path)
            .filter(|it| it.extension().is_some_and(|it| it == ENDING))
            .collect();
        paths.sort();
        let kept = |path: PathBuf| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let index =
                File::open(&path).map_err(Into::into).and_then(|file| Index::open(BufReader::new(file)));
            let index = index
                .with_context(|| format!("cannot use the map {name}; `oitin maps remove {name}` deletes it"));
            Kept { name, bytes: path.metadata().map_or(0, |it| it.len()), index }
        };
        Ok(paths.into_iter().map(kept).collect())
    }

    /// A map in an earlier format is made anew first, if its extract is still on this machine.
    pub fn maps(&self) -> Result<MapSet> {
        let current = |kept: Kept| {
            let index = kept.index?;
            let source = Path::new(&index.about.label.source);
            if !index.about.is_outdated() || !source.is_file() {
                return Ok(index);
            }
            notice(&kept.name, "this map has an earlier format, and is made anew from its extract");
            self.lock()?.add_file(source, index.about.timetable.is_some())?;
            Index::open(BufReader::new(File::open(self.path(&kept.name))?))
        };
        Ok(MapSet::stored(self.list()?.into_iter().map(current).collect::<Result<_>>()?))
    }

    /// Waits until no other run is changing the store.
    pub fn lock(&self) -> Result<Locked<'_>> {
        let lock = || {
            fs::create_dir_all(&self.folder)?;
            let file = File::create(self.folder.join("lock"))?;
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                notice(&self.folder.to_string_lossy(), "waiting for another run that is changing the maps");
                file.lock()?;
            }
            std::io::Result::Ok(file)
        };
        Ok(Locked { store: self, _lock: lock().with_context(|| self.cannot_write())? })
    }

    fn cannot_write(&self) -> String {
        format!("cannot write to {}, so its maps are as they were", self.folder.display())
    }
}

/// The store, while this run alone may change it.
pub struct Locked<'s> {
    store: &'s Store,
    _lock: File,
}

impl Locked<'_> {
    pub fn add_file(&self, path: &Path, is_a_feed: bool) -> Result<Kept> {
        let file = File::open(path).with_context(|| cannot_read(&path.to_string_lossy(), is_a_feed))?;
        self.add(file, label_of(path), is_a_feed)
    }

    /// It takes the place of a map from the same source, and of no other.
    fn add(&self, extract: File, mut label: Label, is_a_feed: bool) -> Result<Kept> {
        let (store, all) = (self.store, self.store.list()?);
        let has_its_source =
            |kept: &&Kept| kept.index.as_ref().is_ok_and(|it| it.about.label.source == label.source);
        let names = (1..)
            .map(|number| if number == 1 { label.name.clone() } else { format!("{}-{number}", label.name) });
        let free = names.take(all.len() + 1).find(|name| all.iter().all(|kept| kept.name != *name));
        label.name =
            all.iter().find(has_its_source).map(|kept| kept.name.clone()).or(free).unwrap_or_default();
        drop(all);

        // A run that was killed leaves one file of this name, and the next takes it over.
        let part = tempfile::TempPath::try_from_path(store.folder.join("adding.part"))?;
        let file = File::create(&part).with_context(|| store.cannot_write())?;
        let (name, source) = (label.name.clone(), label.source.clone());
        index(extract, label, is_a_feed, BufWriter::new(&file)).map_err(|error| {
            match error.is::<std::io::Error>() {
                true => error.context(store.cannot_write()),
                false => error.context(cannot_read(&source, is_a_feed)),
            }
        })?;
        file.sync_all()
            .and_then(|()| Ok(part.persist(store.path(&name))?))
            .with_context(|| store.cannot_write())?;
        store.list()?.into_iter().find(|kept| kept.name == name).with_context(|| store.cannot_write())
    }

    pub fn remove(&self, kept: Kept) -> Result<()> {
        drop(kept.index);
        fs::remove_file(self.store.folder.join(format!("{}.{ENDING}", kept.name)))
            .with_context(|| self.store.cannot_write())
    }
}

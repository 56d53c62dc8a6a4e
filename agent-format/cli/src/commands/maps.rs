//! `maps` and `find`: keeping maps, and looking into them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use oitin_engine::locate::destinations::{Destination, Destinations};
use oitin_engine::locate::find::Query;
use oitin_engine::model::Itinerary;
use oitin_engine::printable;

use super::load::load;
use crate::args::{self, MapsCommand, OutputFormat, Sources};
use crate::console::{Status, notice, print};
use crate::files::Input;
use crate::sources;
use crate::store::{self, Consent, Kept, Store, Wanted, megabytes};

pub fn run(command: &MapsCommand) -> Result<Status> {
    let store = Store::of_the_user()?;
    match command {
        MapsCommand::Add { what, download } => what
            .iter()
            .try_fold(Status::Fine, |status, it| Ok(status.max(add(&store, it, Consent::new(*download))?))),
        MapsCommand::List => list(&store),
        MapsCommand::Update { names, download } => update(&store, names, Consent::new(*download)),
        MapsCommand::Remove { names } => {
            let locked = store.lock()?;
            for kept in named(&store, names)? {
                let line = format!("Removed {}.\n", printable(&kept.name));
                locked.remove(kept)?;
                print(line)?;
            }
            Ok(Status::Fine)
        }
    }
}

fn described(kept: &Kept) -> String {
    let state = match &kept.index {
        Ok(index) => index
            .check()
            .map(|()| {
                let about = &index.about;
                let feed = about
                    .timetable
                    .as_ref()
                    .map(|[name, first, last]| format!("the timetable of {name} for {first} to {last}, "));
                format!(
                    "{}{}, of {}, from {}; {}",
                    feed.unwrap_or_default(),
                    megabytes(kept.bytes),
                    about.label.date,
                    about.label.source,
                    about.licence
                )
            })
            .unwrap_or_else(|error| error.to_string()),
        Err(error) => error.to_string(),
    };
    printable(&format!("{}: {state}", kept.name)).into_owned()
}

/// Fails if there is none, as nothing was then done.
fn tell(added: &[Kept]) -> Result<Status> {
    print(String::from_iter(added.iter().map(|kept| format!("Kept {}\n", described(kept)))))?;
    Ok(if added.is_empty() { Status::BadInput } else { Status::Fine })
}

fn list(store: &Store) -> Result<Status> {
    let all = store.list()?;
    if all.is_empty() {
        notice(&store.folder().to_string_lossy(), "there are no maps yet; `oitin maps add` keeps one");
    }
    print(String::from_iter(all.iter().map(|kept| described(kept) + "\n")))
}

fn add(store: &Store, what: &str, consent: Consent) -> Result<Status> {
    let path = Path::new(what);
    let ending = path.extension().map(|it| it.to_string_lossy().to_lowercase());
    if matches!(ending.as_deref(), Some("pbf" | "osm" | "bz2" | "gz" | "zip")) {
        return tell(&[store.lock()?.add_file(path, ending.as_deref() == Some("zip"))?]);
    }
    if !path.is_file() && !matches!(ending.as_deref(), Some("kdl" | "json")) {
        let mut added = store::fetch(store, &Wanted::Named(what.to_owned()), consent)?;
        added.extend(timetables(store, Vec::from_iter(Destination::town(what)), consent)?);
        return tell(&added);
    }
    let Some((_, parsed)) = load(&Input(path.to_owned()), &Default::default())? else {
        return Ok(Status::BadInput);
    };
    let places = Destinations::of(&parsed.itinerary).known;
    ensure!(!places.is_empty(), "{what} does not say where it is; name its town, or give a stop an `addr`");
    let lacking = store.maps()?.lacking(places.clone())?;
    let is_covered = lacking.is_empty();
    let mut added =
        if is_covered { Vec::new() } else { store::fetch(store, &Wanted::Trip(lacking), consent)? };
    added.extend(timetables(store, places, consent)?);
    if is_covered && added.is_empty() { print("The maps here cover this trip.\n") } else { tell(&added) }
}

/// Offers timetables for the places that have none. A trip can do without, so a catalogue that fails is no error.
fn timetables(store: &Store, mut places: Vec<Destination>, consent: Consent) -> Result<Vec<Kept>> {
    let maps = store.maps()?;
    places.retain(|place| !maps.feeds().any(|feed| feed.is_near(place.disc.middle)));
    let added = if places.is_empty() { Ok(Vec::new()) } else { store::fetch_feeds(store, &places, consent) };
    Ok(added.inspect_err(|error| notice("timetables", format!("{error:#}"))).unwrap_or_default())
}

/// Offers the maps that a trip lacks, and the timetables if it `rides`.
pub fn complete(name: &str, trip: &Itinerary, rides: bool, consent: Consent) -> Result<()> {
    let Ok(store) = Store::of_the_user() else { return Ok(()) };
    let (maps, places) = (store.maps()?, Destinations::of(trip).known);
    if places.is_empty() && maps.is_empty() {
        notice(
            name,
            "there is no map here, and the trip does not say where it is; run `oitin maps add TOWN`",
        );
    }
    let lacking = maps.lacking(places.clone())?;
    let mut added =
        if lacking.is_empty() { Vec::new() } else { store::fetch(&store, &Wanted::Trip(lacking), consent)? };
    added.extend(timetables(&store, if rides { places } else { Vec::new() }, consent)?);
    added.iter().for_each(|kept| notice("kept", described(kept)));
    Ok(())
}

/// All of them, if there is no name.
fn named(store: &Store, names: &[String]) -> Result<Vec<Kept>> {
    let mut all = store.list()?;
    let is_called = |kept: &Kept, name: &String| kept.name.to_lowercase() == name.to_lowercase();
    if let Some(name) = names.iter().find(|name| !all.iter().any(|kept| is_called(kept, name))) {
        bail!("there is no map called {name:?}; `oitin maps list` names them");
    }
    all.retain(|kept| names.is_empty() || names.iter().any(|name| is_called(kept, name)));
    Ok(all)
}

fn update(store: &Store, names: &[String], consent: Consent) -> Result<Status> {
    let (locked, mut status) = (store.lock()?, Status::Fine);
    for kept in named(store, names)? {
        let about = kept.index?.about;
        let (label, is_a_feed) = (about.label, about.timetable.is_some());
        let added = match Path::new(&label.source) {
            _ if label.source.starts_with("http") => locked.offer(&kept.name, label, is_a_feed, consent)?,
            path if path.is_file() => Some(locked.add_file(path, is_a_feed)?),
            _ => {
                notice(
                    &kept.name,
                    format!(
                        "its extract is no longer at {}; remove the map, and add a new one",
                        label.source
                    ),
                );
                None
            }
        };
        status = status.max(tell(added.as_slice())?);
    }
    Ok(status)
}

pub fn find(args: &args::Find) -> Result<Status> {
    let mut query = Query::new(&args.words.join(" "));
    (query.open, query.limit) = (args.open, usize::try_from(args.limit).context("--limit is too large")?);
    let found = sources::maps(&Sources { maps: args.maps.clone(), ..Sources::default() })?
        .find(query, args.near.as_deref())?;
    print(if args.format == OutputFormat::Json { found.to_json() } else { found.to_string() })
}

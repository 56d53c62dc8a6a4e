//! The arguments of `locate`, `maps` and `find`, and the sources that they ask.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use jiff::civil::DateTime;
use oitin_engine::locate::find::local_time;
use url::Url;

use super::OutputFormat;

#[derive(Args)]
pub struct Locate {
    /// The trip, or - for standard input
    pub file: PathBuf,
    /// Show the changes, and write nothing
    #[arg(long)]
    pub diff: bool,
    /// Replace what the file says with what the sources say, and pass over the cache
    #[arg(long)]
    pub refresh: bool,
    /// Fetch the maps and timetables that the trip lacks, without asking
    #[arg(long)]
    pub download: bool,
    /// Also send stops whose visibility is admin or private to the servers
    #[arg(long)]
    pub send_private: bool,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    pub format: OutputFormat,
    #[command(flatten)]
    pub sources: Sources,
}

#[derive(Subcommand)]
pub enum MapsCommand {
    /// Keep an extract or a timetable, or those of a town, a region or a trip
    Add {
        /// An .osm.pbf file, a GTFS feed's .zip, the name of a town or a region, or a trip
        #[arg(value_name = "FILE|TOWN|TRIP", required = true)]
        what: Vec<String>,
        /// Fetch without asking
        #[arg(long)]
        download: bool,
    },
    /// Say which maps are kept, with their sources, dates and licences
    List,
    /// Make maps anew from their sources
    Update {
        /// Their names [default: all]
        names: Vec<String>,
        /// Fetch without asking
        #[arg(long)]
        download: bool,
    },
    /// Delete maps
    Remove {
        /// Their names
        #[arg(required = true)]
        names: Vec<String>,
    },
}

#[derive(Args)]
pub struct Find {
    /// A name, or a kind such as museum, pharmacy or sushi
    #[arg(required = true)]
    pub words: Vec<String>,
    /// The nearest to a town, a place or LAT,LNG come first
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    pub near: Option<String>,
    /// Only those that the map says are open at this local time, as in 2027-05-10T11:00
    #[arg(long, value_name = "WHEN", value_parser = local_time)]
    pub open: Option<DateTime>,
    /// The most places to give
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=200))]
    pub limit: u32,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    pub format: OutputFormat,
    #[command(flatten)]
    pub maps: Maps,
}

/// A source that may be empty, so that `OITIN_MAP=` switches it off. The alias keeps clap from unwrapping it.
type Source<T> = Option<T>;

#[derive(Args, Clone, Default)]
pub struct Maps {
    /// An OpenStreetMap extract, in place of the stored maps; repeat it for a trip that needs several
    #[arg(long, value_name = "FILE.osm.pbf", env = "OITIN_MAP", value_parser = path)]
    #[arg(default_value = "", hide_default_value = true)]
    map: Vec<Source<PathBuf>>,
}

impl Maps {
    pub fn paths(&self) -> Vec<&Path> {
        self.map.iter().flatten().map(PathBuf::as_path).collect()
    }
}

#[derive(Args, Clone, Default)]
pub struct Timetables {
    /// A GTFS feed, in place of the stored timetables; repeat it for several
    #[arg(long, value_name = "FEED.zip")]
    pub timetable: Vec<PathBuf>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Sources")]
pub struct Sources {
    #[command(flatten)]
    pub maps: Maps,
    #[command(flatten)]
    pub timetables: Timetables,
    /// A Nominatim server, for the places that the extract lacks
    #[arg(long, value_name = "URL", env = "OITIN_GEOCODER", hide_env_values = true, value_parser = web_address)]
    #[arg(default_value = "", hide_default_value = true)]
    pub geocoder: Source<Url>,
    /// A Valhalla server, for walks, rides and drives in place of the extract's streets
    #[arg(long, value_name = "URL", env = "OITIN_ROUTER", hide_env_values = true, value_parser = web_address)]
    #[arg(default_value = "", hide_default_value = true)]
    pub router: Source<Url>,
    /// Requests a second [default: 1, or no limit for a server on this machine]
    #[arg(long, value_name = "NUMBER", value_parser = rate)]
    pub rate: Option<f64>,
    /// How long to wait for each reply
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=3600))]
    pub timeout: u64,
}

impl Sources {
    /// Whether a source of places or streets was named.
    pub fn has_any(&self) -> bool {
        !self.maps.paths().is_empty() || self.geocoder.is_some() || self.router.is_some()
    }
}

fn path(text: &str) -> Result<Source<PathBuf>, Infallible> {
    Ok((!text.is_empty()).then(|| text.into()))
}

fn web_address(text: &str) -> Result<Source<Url>, &'static str> {
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(Some(url)),
        _ if text.is_empty() => Ok(None),
        _ => Err("expected an address that begins with http:// or https://"),
    }
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| *rate >= 0.001).ok_or("expected a number above 0")
}

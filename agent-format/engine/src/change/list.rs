//! Any list of places, as a trip that has only ideas and dates.

use std::collections::HashSet;

use jiff::civil::Date;

use crate::engine::{Refusal, Source};
use crate::locate::destinations::Destination;
use crate::parse::parse;
use oitin_core::diagnostic::wording::{counted, quoted};
use oitin_core::diagnostic::{Group, Notices};
use oitin_core::model::{Category, Day, Id, Item, Itinerary, Stop};
use oitin_core::place_names::words::spellings;
use oitin_core::world::areas;
use oitin_export::{ConvertOptions, Target};

const MOST_DAYS: usize = 366;

/// What a list does not say of its trip.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The first day.
    pub start: Option<Date>,
    /// How many days.
    pub days: Option<usize>,
    /// The name of the place to sleep at.
    pub stay: Option<String>,
    /// The town, for a list that has only names.
    pub town: Option<String>,
}

/// The id for a new stop of this name.
pub(crate) fn unused_id(trip: &Itinerary, name: &str) -> Id {
    let stem = Some(Id::slug(name)).filter(|it| !it.is_empty()).unwrap_or("place".to_owned());
    Id::unused(&stem, |id| trip.stop(id).is_some())
}

fn add(trip: &mut Itinerary, name: &str, goal: &str) {
    trip.stops.push(Stop::new(unused_id(trip, name), name, goal));
}

/// A name on each line, as a notes app or a chat has it. A heading at the top is its title.
pub(crate) fn of_lines(text: &str, notices: &mut Notices) -> Itinerary {
    let (mut trip, mut seen) = (Itinerary::new("Places"), HashSet::new());
    for (number, line) in text
        .split(['\n', '\r', '\u{2028}'])
        .map(str::trim)
        .filter(|it| it.contains(char::is_alphanumeric))
        .enumerate()
    {
        let after_a_number = line.trim_start_matches(|it: char| it.is_ascii_digit());
        let name = after_a_number
            .strip_prefix(['.', ')'])
            .filter(|rest| rest.starts_with(char::is_whitespace))
            .unwrap_or(line);
        let name = name.trim_start_matches(|it: char| it.is_whitespace() || "-*•–·☐☑✓#".contains(it));
        let name =
            ["[ ]", "[x]"].iter().fold(name, |name, mark| name.trim_start_matches(mark)).replace("**", "");
        let name = &name.split_whitespace().collect::<Vec<_>>().join(" ")[..];
        match line.starts_with('#') || line.ends_with(':') {
            true if number == 0 => name.trim_end_matches(':').clone_into(&mut trip.name),
            true => notices.push(format!("the line {} is taken for a heading, and left out", quoted(line))),
            false if seen.insert(spellings(name)) => add(&mut trip, name, "Sight"),
            false => notices.push(format!("{} is in the list twice, and is taken once", quoted(name))),
        }
    }
    trip
}

fn read(list: &Source, start: Option<Date>, notices: &mut Notices) -> Result<Itinerary, Refusal> {
    let Source { name, text, options } = list;
    let is_plain = name
        .rsplit_once('.')
        .is_none_or(|(_, ending)| matches!(ending.to_lowercase().as_str(), "txt" | "md"));
    let has_structure =
        text.trim_start().starts_with(['{', '<']) || text.contains("itinerary ") && text.contains('{');
    match parse(text, &oitin_import::ReadOptions { start, ..options.read.clone() }) {
        Ok(parsed) => {
            notices
                .extend(parsed.notices.into_iter().filter(|it| !it.to_string().ends_with("are on no day")));
            notices.extend(
                (parsed.comments > 0)
                    .then(|| format!("{} not carried over", counted(parsed.comments, "comment"))),
            );
            Ok(parsed.itinerary)
        }
        Err(_) if is_plain && !has_structure && text.lines().count() <= 10 * MOST_DAYS => {
            Ok(of_lines(text, notices))
        }
        Err(error) => Err(Refusal::at(name, text)(error)),
    }
}

/// The trip's text, for [`Change::Plan`](crate::Change::Plan), and what there is to say of the list.
pub fn outline(list: &Source, outline: &Outline, target: Target) -> Result<(String, Notices), Refusal> {
    let mut notices = Notices::default();
    let mut trip = read(list, outline.start, &mut notices)?;
    if trip.has_stand_in_day() {
        trip.days.remove(0);
    }
    let start = outline
        .start
        .or(trip.days.first().map(|day| day.date))
        .ok_or(Refusal::wrong("the list has no dates; give the `start`"))?;
    let count = outline
        .days
        .or((trip.days.len() > 1).then_some(0))
        .ok_or(Refusal::wrong("say how many `days` the trip has"))?;
    if count > MOST_DAYS || outline.days == Some(0) || trip.stops.is_empty() {
        return Err(Refusal::wrong(if trip.stops.is_empty() {
            "the list has no places"
        } else {
            "a plan has from 1 to 366 days"
        }));
    }
    for date in std::iter::successors(Some(start), |date| date.tomorrow().ok()).take(count) {
        if trip.days.iter().all(|day| day.date != date) {
            trip.days.push(Day::new(date, Vec::new()));
        }
    }
    trip.days.sort_by_key(|day| day.date);

    let of_the_stay = outline.stay.as_ref().and_then(|stay| Some(stay.split_once(',')?.1.trim()));
    let town = match &outline.town {
        Some(town) => Some(Destination::town(town).ok_or_else(|| {
            Refusal::Wrong(format!("no single town is called {}; add its country", quoted(town)))
        })?),
        None => of_the_stay.into_iter().chain([trip.name.as_str()]).find_map(Destination::town),
    };
    if let Some(town) = town {
        trip.tz = trip.tz.or_else(|| areas::zones_at(town.disc.middle).into_iter().next());
        if trip.name == "Places" || trip.name == town.name {
            trip.name = format!("{} in {}", counted(trip.days.len(), "day"), town.name);
        } else if !trip.name.contains(&town.name) {
            trip.name = format!("{} ({})", trip.name, town.name);
        }
    }
    if let Some(stay) = outline.stay.as_deref().map(str::trim).filter(|it| !it.is_empty()) {
        let (name, addr) =
            stay.split_once(',').map_or((stay, None), |(name, addr)| (name.trim(), Some(addr.trim())));
        let at =
            trip.stops.iter().position(|it| spellings(&it.name) == spellings(name)).unwrap_or_else(|| {
                add(&mut trip, name, "Stay");
                trip.stops.len() - 1
            });
        let bed = &mut trip.stops[at];
        // A town by itself would keep the map's address out.
        bed.addr = bed.addr.take().or(addr.filter(|it| it.contains(char::is_numeric)).map(str::to_owned));
        bed.cat = Some(Category::Accommodation);
        trip.days
            .iter_mut()
            .filter(|day| day.items.is_empty())
            .for_each(|day| day.items = vec![Item::stop(bed.id.clone())]);
    }
    // A list is not a written plan, so it is not asked for tips and alternatives.
    let options =
        ConvertOptions { allowed: vec![Group::Quality.name().to_owned()], ..ConvertOptions::default() };
    Ok((oitin_export::convert(&trip, target, &options).map_err(Refusal::at(&list.name, ""))?.text, notices))
}

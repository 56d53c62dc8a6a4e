//! Public holidays, by country.

use std::ops::RangeInclusive;

use jiff::civil::Date;

use super::{Position, areas, table};
use crate::model::Zone;

const TABLE: &str = include_str!("data/holidays.tsv");
const YEARS: RangeInclusive<i16> = 2024..=2036;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// In some regions, or if the moon is sighted a day off.
    Possible,
    /// In most regions, or on the day that the moon is expected.
    Likely,
    National,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Holiday {
    pub(crate) date: Date,
    pub(crate) certainty: Certainty,
    pub(crate) name: &'static str,
}

/// What says which country a place is in.
#[derive(Clone, Copy)]
pub(crate) enum Whereabouts<'a> {
    At(Position),
    /// Only its clock, which travellers also use for the country next door.
    InZone(&'a Zone),
}

/// The holidays on some dates, which span at most a year. `None` if the country or its holidays are not known.
pub(crate) fn between(place: Whereabouts<'_>, dates: &RangeInclusive<Date>) -> Option<Vec<Holiday>> {
    if !YEARS.contains(&dates.start().year()) || !YEARS.contains(&dates.end().year()) {
        return None;
    }
    let mut candidates = match place {
        Whereabouts::At(position) => areas::in_cell(position),
        Whereabouts::InZone(zone) => areas::of_zone(zone),
    };
    let in_each = |candidates: &[areas::Area]| -> Vec<Option<Vec<Holiday>>> {
        let mut countries: Vec<&str> = candidates.iter().map(|area| area.country).collect();
        countries.sort_unstable();
        countries.dedup();
        countries.into_iter().map(|country| in_country(country, dates)).collect()
    };
    let mut found = in_each(&candidates);
    let is_in_doubt = found.len() > 1 && !found.iter().all(|list| list.as_ref().is_some_and(Vec::is_empty));
    if let (true, Whereabouts::At(position)) = (is_in_doubt, place) {
        let zones = areas::zones_at(position);
        candidates.retain(|area| zones.iter().any(|zone| zone.as_str() == area.zone));
        found = in_each(&candidates);
    }
    if found.len() <= 1 {
        return found.pop()?;
    }
    let lists: Vec<Vec<Holiday>> = found.into_iter().collect::<Option<_>>()?;
    Some(lists.concat().into_iter().map(|it| Holiday { certainty: Certainty::Possible, ..it }).collect())
}

fn in_country(country: &str, dates: &RangeInclusive<Date>) -> Option<Vec<Holiday>> {
    let mut rows = table::rows(TABLE, country).peekable();
    rows.peek()?;
    let first = dates.start().to_string();
    let last = dates.end().to_string();
    let mut found = Vec::new();
    for row in rows {
        let (kind, rest) = row.split_once('\t')?;
        let (days, name) = rest.split_once('\t')?;
        let certainty = match kind {
            "national" => Certainty::National,
            "likely" => Certainty::Likely,
            _ => Certainty::Possible,
        };
        for day in days.split(' ').filter(|day| is_between(day, &first, &last)) {
            let date = match day.len() {
                5 if day >= &first[5..] => format!("{}{day}", &first[..5]),
                5 => format!("{}{day}", &last[..5]),
                _ => day.to_owned(),
            };
            found.push(Holiday { date: date.parse().ok()?, certainty, name });
        }
    }
    Some(found)
}

/// `day` is a date, or `MM-DD` for that day of every year.
fn is_between(day: &str, first: &str, last: &str) -> bool {
    if day.len() != 5 {
        first <= day && day <= last
    } else if first[..4] == last[..4] {
        &first[5..] <= day && day <= &last[5..]
    } else {
        &first[5..] <= day || day <= &last[5..]
    }
}

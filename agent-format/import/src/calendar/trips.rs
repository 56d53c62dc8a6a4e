//! Which events are the trip: dropping copies, and choosing among several trips.

use std::collections::HashMap;

use jiff::civil::Date;

use super::event::{Event, Role};
use crate::source::Source;
use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::format_rules::DUPLICATE_FIELD;
use oitin_core::diagnostic::wording::listed;
use oitin_core::diagnostic::wording::{counted, quoted};
use oitin_core::diagnostic::{Diagnostic, Span};

/// The name under which the events that belong to no trip can be asked for.
const ORPHANS: &str = "Other events";
/// How many trips an event with no trip id is tried against. It keeps the work linear.
const MOST_TRIPS: usize = 500;

/// Of copies that differ, the highest version is kept, then the later, then the first.
pub(super) fn without_duplicates(events: Vec<Event>, source: &Source) -> Vec<Event> {
    let mut kept = Vec::<Event>::new();
    let mut by_uid = HashMap::new();
    let mut exact = 0;
    for event in events {
        let index = event.uid.clone().map_or(kept.len(), |uid| *by_uid.entry(uid).or_insert(kept.len()));
        match kept.get_mut(index) {
            None => kept.push(event),
            Some(first) if *first == (Event { modified: first.modified, ..event.clone() }) => {
                first.modified = first.modified.max(event.modified);
                exact += 1;
            }
            Some(first) => {
                let which = match (event.sequence == first.sequence, event.modified == first.modified) {
                    (true, true) => "first",
                    (true, false) => "later one",
                    (false, _) => "one with the higher version",
                };
                source.notice(format!(
                    "two records of {} have the uid {} and differ; kept the {which}",
                    quoted(&first.details.name),
                    event.uid.as_deref().unwrap_or_default()
                ));
                if event.version() > first.version() {
                    *first = event;
                }
            }
        }
    }
    if exact > 0 {
        source.notice(format!("dropped {}", counted(exact, "exact duplicate")));
    }
    kept
}

/// A trip's end is the day after its last.
pub(super) fn last_day(trip: &Event) -> Date {
    trip.end
        .as_ref()
        .and_then(|end| end.local.date().yesterday().ok())
        .unwrap_or(trip.start.local.date())
        .max(trip.start.local.date())
}

/// The trip's own event, if it has one, and the events that belong to it.
pub(super) fn choose(
    events: Vec<Event>,
    wanted: Option<&str>,
    calendar_name: &str,
    source: &Source,
) -> Option<(Option<Event>, Vec<Event>)> {
    let (mut trips, items): (Vec<Event>, Vec<Event>) =
        events.into_iter().partition(|event| event.role == Role::Trip);
    if trips.is_empty() {
        if let Some(wanted) =
            wanted.filter(|wanted| !calendar_name.to_lowercase().contains(&wanted.to_lowercase()))
        {
            source.invalid(
                Span::default(),
                format!("no trip is called {}: this calendar is not divided into trips", quoted(wanted)),
                "choose no trip",
            );
            return None;
        }
        return Some((None, items));
    }
    let by_id: HashMap<&String, usize> =
        trips.iter().enumerate().filter_map(|(index, trip)| Some((trip.trip_id.as_ref()?, index))).collect();
    let owner = |item: &Event| {
        let date = item.start.local.date();
        let covering = |slack: i32| {
            trips.iter().take(MOST_TRIPS).position(|trip| {
                trip.start.local.date() <= date && (date - last_day(trip)).get_days() <= slack
            })
        };
        item.trip_id
            .as_ref()
            .and_then(|id| by_id.get(id).copied())
            .or_else(|| covering(0))
            .or_else(|| covering(1))
    };
    let owners: Vec<Option<usize>> = items.iter().map(owner).collect();
    let orphans = owners.iter().filter(|owner| owner.is_none()).count();

    let is_only = trips.len() == 1 && !wanted.is_some_and(|wanted| wanted.eq_ignore_ascii_case(ORPHANS));
    let chosen = match wanted {
        Some(wanted) if orphans > 0 && wanted.eq_ignore_ascii_case(ORPHANS) => None,
        _ => Some(find(&trips, wanted, orphans, source)?),
    };
    if orphans > 0 && chosen.is_some() {
        let outside = format!("{} outside every trip", counted(orphans, "event"));
        source.notice(match is_only {
            true => Notice::from(format!("kept {outside}")),
            false => Notice::with(format!("left out {outside}"), Remedy::ChooseOtherEvents),
        });
    }
    let items = items
        .into_iter()
        .zip(owners)
        .filter(|(_, owner)| *owner == chosen || is_only)
        .map(|(item, _)| item)
        .collect();
    Some((chosen.map(|index| trips.swap_remove(index)), items))
}

fn find(trips: &[Event], wanted: Option<&str>, orphans: usize, source: &Source) -> Option<usize> {
    let matching = |is_match: &dyn Fn(&Event) -> bool| {
        trips
            .iter()
            .enumerate()
            .filter(|(_, trip)| is_match(trip))
            .map(|(index, _)| index)
            .collect::<Vec<_>>()
    };
    let lower = wanted.unwrap_or_default().to_lowercase();
    let exact = matching(&|trip| {
        trip.details.name.to_lowercase() == lower || trip.start.local.date().to_string() == lower
    });
    let found = if exact.is_empty() {
        matching(&|trip| trip.details.name.to_lowercase().contains(&lower))
    } else {
        exact
    };
    if let [only] = found[..] {
        return Some(only);
    }
    let offered = || trips.iter().take(MOST_TRIPS);
    let choice = |trip: &Event| {
        let (name, first) = (&trip.details.name, trip.start.local.date());
        let has_a_namesake = offered().filter(|it| it.details.name.eq_ignore_ascii_case(name)).count() > 1;
        let key = if has_a_namesake { first.to_string() } else { name.clone() };
        (key, format!("\"{name}\" ({first} to {})", last_day(trip)))
    };
    let others = (orphans > 0).then(|| (ORPHANS.to_owned(), format!("\"{ORPHANS}\"")));
    let choices: Vec<_> = offered().map(choice).chain(others).collect();
    let names: Vec<String> = choices.iter().map(|(_, described)| described.clone()).collect();
    source.contents.borrow_mut().trips = choices;
    let help = Notice::with(format!("choose one of {}", listed(names, "or")), Remedy::ChooseTrip);
    match wanted {
        None => source.report(
            Diagnostic::new(
                &DUPLICATE_FIELD,
                Span::default(),
                format!("the file holds {} trips", trips.len()),
            )
            .help(help),
        ),
        Some(wanted) => {
            source.invalid(Span::default(), format!("{} trips match {}", found.len(), quoted(wanted)), help)
        }
    }
    None
}

//! All else that differs after an arrangement. It is found by comparing the two trips, so that nothing goes unsaid.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::Date;

use super::report::{Change, ChangeKind};
use super::rides::described;
use crate::diagnostic::wording::{counted, listed};
use crate::model::Itinerary;
use crate::timeline::{Costs, Entry, Moment, Subject, Timeline};
use crate::words::{name, spoken_date};

/// The dates on which something is listed, each with the times that are stated there.
type Listings = Vec<(Date, String)>;

fn stated<'e>(entry: &'e Entry<'_>) -> impl Iterator<Item = &'e Moment> {
    [&entry.start, &entry.end].into_iter().flatten().filter(|it| it.is_stated())
}

fn listings<'a>(timeline: &Timeline<'a>) -> BTreeMap<(bool, &'a str), (Subject<'a>, Listings)> {
    let mut found: BTreeMap<_, (Subject<'a>, Listings)> = BTreeMap::new();
    for (day, entry) in timeline.entries() {
        let Some(key) = entry.subject.key() else { continue };
        let times: Vec<String> = stated(entry).map(Moment::clock).collect();
        found.entry(key).or_insert((entry.subject, Vec::new())).1.push((day.day.date, times.join("–")));
    }
    found
}

/// Those of `all` that `others` lacks, counting each once.
fn only_in(all: &Listings, others: &Listings) -> Listings {
    let mut others = others.clone();
    let is_new = |it: &&(Date, String)| {
        others.iter().position(|other| other == *it).map(|at| others.swap_remove(at)).is_none()
    };
    all.iter().filter(is_new).cloned().collect()
}

fn spoken(listings: &Listings) -> String {
    let one = |(date, times): &(Date, String)| match times.as_str() {
        "" => spoken_date(*date),
        times => format!("{} at {times}", spoken_date(*date)),
    };
    listed(listings.iter().map(one), "and")
}

/// `partners` has, for each day, the one that it has traded places with.
pub(super) fn add(
    old: &Timeline<'_>,
    new: &Itinerary,
    partners: &[Option<usize>],
    changes: &mut Vec<Change>,
) {
    let new = &Timeline::new(new);
    let told: HashSet<String> =
        changes.iter().filter(|it| it.kind != ChangeKind::Traded).map(|it| it.id.clone()).collect();
    let (before, after) = (listings(old), listings(new));
    // A choice is reported under the id of its first stop, and by the names of all.
    let choices: Vec<String> = changes
        .iter()
        .filter(|it| it.message.starts_with("the choice of"))
        .map(|it| it.message.clone())
        .collect();
    let none = Listings::new();
    for (key, (subject, _)) in before.iter().chain(after.iter().filter(|(key, _)| !before.contains_key(*key)))
    {
        let [was, is] = [&before, &after].map(|it| it.get(key).map_or(&none, |(_, listings)| listings));
        let (gone, come) = (only_in(was, is), only_in(is, was));
        let dates = |it: &Listings| it.iter().map(|(date, _)| *date).collect::<Vec<_>>();
        let goes_with_its_stops = subject.leg().is_some()
            && subject.cost().is_none()
            && gone.iter().map(|it| &it.1).eq(come.iter().map(|it| &it.1));
        if (gone.is_empty() && come.is_empty())
            || goes_with_its_stops
            || told.contains(key.1)
            || choices.iter().any(|it| it.contains(&name(*subject)))
        {
            continue;
        }
        let (kind, how) = match (gone.is_empty(), come.is_empty()) {
            (true, _) => (ChangeKind::Added, format!("now on {}", spoken(&come))),
            (_, true) => (ChangeKind::Removed, format!("no longer on {}", spoken(&gone))),
            _ if dates(&gone) == dates(&come) => {
                (ChangeKind::Retimed, format!("{} → {}", spoken(&gone), spoken(&come)))
            }
            _ => {
                (ChangeKind::Moved, format!("{} → {}, with the stop beside it", spoken(&gone), spoken(&come)))
            }
        };
        let ends = subject.leg().and_then(|leg| Some(described(leg.route, [leg.from?, leg.to?])));
        let price = subject
            .cost()
            .filter(|_| ends.is_some())
            .map(|it| format!(", {}", old.trip.money(it.amt, it.cur)))
            .unwrap_or_default();
        changes.push(Change::following(
            kind,
            key.1,
            format!("{}{price}: {how}", ends.unwrap_or_else(|| name(*subject))),
        ));
    }
    for (index, (was, is)) in
        old.days.iter().zip(&new.days).enumerate().filter(|(index, _)| partners[*index].is_none())
    {
        let sets_out = |timeline: &Timeline<'_>| {
            let entry = timeline.days[index]
                .happening()
                .find(|entry| entry.has_stated_time() || entry.subject.leg().is_some())?;
            Some((
                entry.subject.leg()?.route.id.clone(),
                entry.start.as_ref().filter(|it| it.is_stated())?.clock(),
            ))
        };
        let Some(((before, old_time), (id, new_time))) = sets_out(old).zip(sets_out(new)) else { continue };
        if before != id && old_time != new_time && was.day != is.day {
            let message = format!("Setting out on {}: {old_time} → {new_time}", spoken_date(is.day.date));
            changes.push(Change::following(ChangeKind::Retimed, id, message));
        }
    }
    changes.extend(total(&old.costs, &new.costs));
}

fn total(old: &Costs, new: &Costs) -> Option<Change> {
    let [was, is] = [old, new].map(|costs| {
        let mut totals = costs.totals.clone();
        totals.sort_by_key(|it| it.currency);
        if totals.is_empty() { "nothing priced".to_owned() } else { listed(totals, "and") }
    });
    let unpriced = new.unpriced.saturating_sub(old.unpriced);
    let why = if unpriced > 0 {
        format!(", with no price for {}", counted(unpriced, "new item"))
    } else {
        String::new()
    };
    (was != is)
        .then(|| Change::following(ChangeKind::Total, "", format!("The trip's cost: {was} → {is}{why}")))
}

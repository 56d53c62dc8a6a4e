//! A change to one date of a series that holds for all later dates too: `RANGE=THISANDFUTURE`.

use std::collections::{BTreeSet, HashSet};

use jiff::civil::DateTime;

use super::event::{Event, When};
use super::series::{MOST_SERIES, Read, Series, repeats};
use super::time_zones::Zones;
use crate::source::Source;
use oitin_core::model::record::text_bytes;
use oitin_core::model::{Revision, StatedTime, Status};
use oitin_core::read::split_uid;

/// Each later date moves by as much as the changed one did, and takes its length and its details. A date that has a
/// change of its own keeps that.
pub(super) fn apply(events: &mut Vec<Read<'_>>, zones: &Zones<'_>, source: &Source) {
    let changed = || events.iter().filter_map(|read| Some((read.0.get("RECURRENCE-ID")?, read)));
    let own_changes: HashSet<String> = changed().filter_map(|(_, (_, event))| event.uid.clone()).collect();
    let goes_on = |range: &str| range.eq_ignore_ascii_case("THISANDFUTURE");
    let onward = changed().filter(|(id, _)| id.parameter("RANGE").is_some_and(goes_on));
    let mut onward: Vec<Read<'_>> = onward.map(|(_, read)| read.clone()).take(MOST_SERIES).collect();
    onward.sort_by(|a, b| a.1.uid.cmp(&b.1.uid));

    for (component, change) in onward {
        let Some((uid, Some(changed_start))) = change.uid.as_deref().map(split_uid) else { continue };
        let Some(mut later) = dates_of(uid, events) else {
            source.revisions.borrow_mut().extend(source.is_for_merging().then(|| revision(&change)));
            continue;
        };
        later.retain(|(start, id)| *start > changed_start && !own_changes.contains(id));
        if !source.spend_text(text_bytes(&change.details) * later.len(), change.span()) {
            return;
        }
        let series = Series { component, first: &change, zones, source };
        // An id gives its start in UTC, unless the series has no zone.
        let on_its_clock = |start: DateTime| match change.start.offset {
            Some(_) => series.wall_clock(&When::utc(start)),
            None => start,
        };
        let moved_by = change.start.local.duration_since(on_its_clock(changed_start));
        let replaced: HashSet<&String> = later.iter().map(|(_, id)| id).collect();
        events.retain(|(_, event)| event.uid.as_ref().is_none_or(|id| !replaced.contains(id)));
        for (start, id) in later {
            let moved = series.on(on_its_clock(start).saturating_add(moved_by));
            events.push((component, Event { uid: Some(id), ..moved }));
        }
    }
}

/// The change, for a merge to make to the dates that the trip has or will have.
fn revision(change: &Event) -> Revision {
    let is_a_move = change.details.status != Some(Status::Cancelled);
    let time = |when: &When| StatedTime::dated(when.local, when.offset).filter(|_| is_a_move);
    Revision {
        uid: change.uid.clone(),
        onward: Some(true),
        arr: time(&change.start),
        dep: change.end.as_ref().and_then(time),
        ..Revision::of(change.version())
    }
}

/// The start and the id of each date of a series. `None` if the message lacks the series.
fn dates_of(uid: &str, events: &[Read<'_>]) -> Option<BTreeSet<(DateTime, String)>> {
    let date = |id: &String| {
        let (own, start) = split_uid(id);
        Some((start.filter(|_| own == uid)?, id.clone()))
    };
    let has_the_series =
        events.iter().any(|(it, event)| repeats(it) && event.uid.as_ref().and_then(date).is_some());
    has_the_series.then(|| events.iter().filter_map(|(_, event)| date(event.uid.as_ref()?)).collect())
}

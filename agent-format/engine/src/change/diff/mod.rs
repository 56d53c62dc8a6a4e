//! What changed between two versions of a trip, in a traveller's words.

pub(crate) mod fields;
mod pairs;
mod report;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::civil::Date;
pub use report::{Change, Difference};

use oitin_core::model::{Itinerary, Key, Status};
use oitin_core::timeline::{Entry, Moment, Night, Subject, TimedDay, Timeline};
use oitin_core::words::{name, plain, spoken_date};
use oitin_export::{Audience, audience};
use pairs::{Identity, Pairs};

/// Compares two trips. Their style, their format and their ids make no difference.
pub fn diff(old: &Itinerary, new: &Itinerary, audience: Audience) -> Difference {
    if audience == Audience::Internal {
        return compare(old, new);
    }
    let whole = pairs::as_private_as_either(old, new);
    let [old, new] = whole.clone().map(|mut copy| {
        audience::filter_beside(&mut copy, &whole.each_ref(), audience);
        copy
    });
    compare(&old, &new)
}

/// One place of an item in a day.
#[derive(Clone, Copy)]
struct Listed<'t, 'a> {
    date: Date,
    entry: &'t Entry<'a>,
    /// How many are to be picked, if it is one of a choice.
    pick: Option<usize>,
}

fn compare(old: &Itinerary, new: &Itinerary) -> Difference {
    let timelines = [Timeline::new(old), Timeline::new(new)];
    let pairs = Pairs::new(&timelines);
    let mut listings: BTreeMap<Identity, [Vec<Listed<'_, '_>>; 2]> = BTreeMap::new();
    let mut orders: BTreeMap<Date, [Vec<Identity>; 2]> = BTreeMap::new();
    for (side, timeline) in timelines.iter().enumerate() {
        for (day, entry) in timeline.entries() {
            let pick = if let Subject::Flex(flex) = entry.subject { Some(flex.pick.get()) } else { None };
            for entry in if pick.is_some() { &entry.options[..] } else { std::slice::from_ref(entry) } {
                let identity = pairs.identity(side, entry.subject);
                orders.entry(day.day.date).or_default()[side].push(identity.clone());
                listings.entry(identity).or_default()[side].push(Listed { date: day.day.date, entry, pick });
            }
        }
    }

    let mut changes = Changes::default();
    for [before, after] in listings.values() {
        changes.listings(before, after);
    }
    for (index, sides) in pairs.definitions.iter().enumerate() {
        let listed = listings.get(&Identity::Defined(index));
        let date = listed.and_then(|[before, after]| after.first().or(before.first())).map(|it| it.date);
        changes.definition(*sides, date, [old, new], &pairs);
    }
    for (date, [before, after]) in &orders {
        changes.order(*date, before, after, &listings);
    }
    changes.days(&timelines, &pairs);
    let whole = fields::differences(
        old,
        new,
        &[Key::Stop, Key::Route, Key::Day, Key::Tz, Key::Cur, Key::GeneratedBy, Key::CreatedAt],
    );
    changes.told.extend(
        whole.into_iter().map(|detail| Change::new("changed", None, "The trip".to_owned(), detail, false)),
    );
    Difference::new(changes.finish(), &timelines)
}

fn title(subject: Subject<'_>) -> String {
    if let Subject::Note(text) = subject { plain(text) } else { name(subject) }
}

/// Whether a listing only says where one passes through or sleeps, which the routes and the nights say too.
fn is_waypoint(listed: &Listed<'_, '_>) -> bool {
    let is_timed = stated(listed.entry).iter().any(Option::is_some);
    let is_on_the_way = |stop: &oitin_core::model::Stop| {
        stop.cat == Some(oitin_core::model::Category::Transport) && !is_timed && stop.booking.is_none()
    };
    listed.entry.subject.stop().is_some_and(|stop| stop.is_accommodation() || is_on_the_way(stop))
}

fn stated<'t>(entry: &'t Entry<'_>) -> [Option<&'t Moment>; 2] {
    [&entry.start, &entry.end].map(|moment| moment.as_ref().filter(|moment| moment.is_stated()))
}

/// `20:00`, `09:00–10:45` or `until 22:00`. With `names_zones`, each has its zone after it.
fn times(listed: &Listed<'_, '_>, names_zones: bool) -> Option<String> {
    let zone =
        |moment: &Moment| if names_zones { moment.zone_name().map(|name| format!(" {name}")) } else { None };
    match stated(listed.entry).map(|it| it.map(|it| it.clock_on(listed.date) + &zone(it).unwrap_or_default()))
    {
        [Some(start), Some(end)] => Some(format!("{start}–{end}")),
        [None, Some(end)] => Some(format!("until {end}")),
        [start, None] => start,
    }
}

#[derive(Default)]
struct Changes {
    told: Vec<Change>,
    /// These are told only on a day that has no other change.
    of_waypoints: Vec<Change>,
}

impl Changes {
    fn add(&mut self, kind: &'static str, listed: &Listed<'_, '_>, detail: String, was_booked: bool) {
        let subject = listed.entry.subject;
        let change = Change::new(
            kind,
            Some(listed.date),
            title(subject),
            detail,
            was_booked || subject.is_with_a_supplier(),
        );
        if is_waypoint(listed) && kind != "retimed" {
            self.of_waypoints.push(Change { booked: false, ..change });
        } else {
            self.told.push(change);
        }
    }

    /// The listings of one stop, route or note.
    fn listings(&mut self, before: &[Listed<'_, '_>], after: &[Listed<'_, '_>]) {
        let mut waiting: BTreeMap<Date, Vec<&Listed<'_, '_>>> = BTreeMap::new();
        before.iter().rev().for_each(|old| waiting.entry(old.date).or_default().push(old));
        let mut added = Vec::new();
        for new in after {
            match waiting.get_mut(&new.date).and_then(Vec::pop) {
                Some(old) => self.same_day(old, new),
                None => added.push(new),
            }
        }
        let mut dropped = waiting.into_values().flatten();
        for new in added {
            let Some(old) = dropped.next() else {
                let status = new
                    .entry
                    .subject
                    .status()
                    .filter(|status| status.is_called_off())
                    .map(|it| it.to_string());
                self.add("added", new, times(new, false).or(status).unwrap_or_default(), false);
                continue;
            };
            let clocks = [old, new].map(|listed| times(listed, false).unwrap_or("no time".to_owned()));
            let retimed = if clocks[0] == clocks[1] {
                String::new()
            } else {
                format!(", {} → {}", clocks[0], clocks[1])
            };
            self.add(
                "moved",
                new,
                format!("from {}{retimed}", spoken_date(old.date)),
                old.entry.subject.is_with_a_supplier(),
            );
        }
        dropped.for_each(|old| self.add("dropped", old, times(old, false).unwrap_or_default(), false));
    }

    fn same_day(&mut self, old: &Listed<'_, '_>, new: &Listed<'_, '_>) {
        let was_booked = old.entry.subject.is_with_a_supplier();
        let exact = |listed| stated(listed).map(|it| it.map(|it| (it.instant().is_some(), it.rank())));
        let is_off = old.entry.subject.is_called_off() || new.entry.subject.is_called_off();
        if exact(old.entry) != exact(new.entry) && !is_off {
            let names_zones = times(old, false) == times(new, false);
            let [from, to] =
                [old, new].map(|listed| times(listed, names_zones).unwrap_or("no time".to_owned()));
            self.add("retimed", new, format!("{from} → {to}"), was_booked);
        }
        if old.pick != new.pick {
            let detail = new
                .pick
                .map_or("no longer a choice".to_owned(), |pick| format!("now one of a choice of {pick}"));
            self.add("changed", new, detail, was_booked);
        }
    }

    fn definition(
        &mut self,
        sides: [Option<Subject<'_>>; 2],
        date: Option<Date>,
        trips: [&Itinerary; 2],
        pairs: &Pairs<'_>,
    ) {
        let booked = sides.into_iter().flatten().any(Subject::is_with_a_supplier);
        let mut tell =
            |kind, subject, detail| self.told.push(Change::new(kind, date, name(subject), detail, booked));
        match sides {
            [Some(old), Some(new)] => {
                if old.status() != new.status() {
                    match new.status() {
                        Some(status) if status != Status::Unknown => {
                            tell(status.as_str(), new, String::new())
                        }
                        _ => tell(
                            "changed",
                            new,
                            format!("no longer {}", old.status().map_or("planned", |it| it.as_str())),
                        ),
                    }
                }
                fields::of_subjects([old, new], trips, pairs, date.is_some())
                    .into_iter()
                    .for_each(|detail| tell("changed", new, detail));
            }
            // A stay is told by its nights, and the end of a route with that route.
            [Some(only), None] | [None, Some(only)] if date.is_none() && !pairs.is_an_end(only) => {
                tell(if sides[0].is_some() { "dropped" } else { "added" }, only, "on no day".to_owned());
            }
            _ => {}
        }
    }

    /// Tells which items of a day have changed places.
    fn order(
        &mut self,
        date: Date,
        before: &[Identity],
        after: &[Identity],
        listings: &BTreeMap<Identity, [Vec<Listed<'_, '_>>; 2]>,
    ) {
        let in_both = |own: &[Identity], other: &[Identity]| {
            let mut left: HashMap<&Identity, usize> = HashMap::new();
            other.iter().for_each(|identity| *left.entry(identity).or_default() += 1);
            let mut kept = Vec::new();
            for identity in own {
                if let Some(count) = left.get_mut(identity).filter(|count| **count > 0) {
                    *count -= 1;
                    kept.push(identity.clone());
                }
            }
            kept
        };
        let [before, after] = [in_both(before, after), in_both(after, before)];
        let listed = |index: usize| Listed { date, ..listings[&after[index]][1][0] };
        for step in similar::capture_diff_slices(similar::Algorithm::Myers, &before, &after) {
            for index in step.new_range().filter(|_| step.tag() != similar::DiffTag::Equal) {
                let place = index.checked_sub(1).map_or("first".to_owned(), |previous| {
                    format!("after {}", title(listed(previous).entry.subject))
                });
                self.add("moved", &listed(index), format!("now {place}"), false);
            }
        }
    }

    /// Days that come and go, their notes and zones, and their nights.
    fn days(&mut self, timelines: &[Timeline<'_>; 2], pairs: &Pairs<'_>) {
        let by_date = timelines
            .each_ref()
            .map(|it| it.days.iter().map(|day| (day.day.date, day)).collect::<HashMap<_, _>>());
        for date in by_date.iter().flat_map(HashMap::keys).copied().collect::<BTreeSet<Date>>() {
            let days = by_date.each_ref().map(|days| days.get(&date).copied());
            let mut tell = |kind, what: &str, detail, booked| {
                self.told.push(Change::new(kind, Some(date), what.to_owned(), detail, booked))
            };
            let beds = days
                .map(|day| day.into_iter().flat_map(TimedDay::beds).map(Subject::Stop).collect::<Vec<_>>());
            let [was, is] = [0, 1]
                .map(|side| beds[side].iter().map(|bed| pairs.identity(side, *bed)).collect::<Vec<_>>());
            if was != is {
                let [from, to] = days.map(night);
                tell(
                    "night",
                    &to,
                    format!("was {from}"),
                    beds.iter().flatten().any(|bed| bed.is_with_a_supplier()),
                );
            }
            match days {
                [Some(old), Some(new)] => {
                    let zones = [old, new].map(|day| day.zone.map_or("no zone", |zone| zone.as_str()));
                    let zone = (zones[0] != zones[1]).then(|| format!("zone {} → {}", zones[0], zones[1]));
                    let details =
                        fields::differences(old.day, new.day, &[Key::Item, Key::Tz]).into_iter().chain(zone);
                    details.for_each(|detail| tell("changed", "The day", detail, false));
                }
                [old, new] if old.or(new).is_some_and(|day| day.entries.is_empty()) => {
                    tell(if old.is_some() { "dropped" } else { "added" }, "The day", String::new(), false);
                }
                _ => {}
            }
        }
    }

    fn finish(mut self) -> Vec<Change> {
        let explained: HashSet<Option<Date>> = self.told.iter().map(|change| change.date).collect();
        self.told.extend(self.of_waypoints.into_iter().filter(|change| !explained.contains(&change.date)));
        self.told.sort_by_key(|change| (!change.booked, change.date.is_none(), change.date));
        self.told.dedup();
        self.told
    }
}

fn night(day: Option<&TimedDay<'_>>) -> String {
    let beds: Vec<String> = day.into_iter().flat_map(TimedDay::beds).map(|bed| plain(&bed.name)).collect();
    match day.map(|day| day.night) {
        _ if !beds.is_empty() => beds.join(" and "),
        Some(Night::Travelling(_)) => "on the way".to_owned(),
        _ => "no bed".to_owned(),
    }
}

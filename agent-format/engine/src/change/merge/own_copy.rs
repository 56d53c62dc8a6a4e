//! Taking back a calendar, a map, a log or another notation that oitin wrote for this trip.
//!
//! No format but our own holds all of a trip, so what comes back differs from it. It is compared with the trip's echo
//! instead: the trip as it is, written in that format and read again.

use std::collections::{HashMap, HashSet};

use super::booked::{Booked, Key, Kind};
use super::fields::{Fields, add_lines};
use super::listings::Listed;
use super::matching::is_same_version;
use super::update::{changed_names, definition};
use super::{Fate, Merged, excerpt, ideas, travellers};
use oitin_core::diagnostic::wording::{counted, listed};
use oitin_core::model::record::take_changes;
use oitin_core::model::{self, Id, Itinerary, Stop};
use oitin_core::timeline::Subject;
use oitin_export::{Audience, ConvertOptions, Target, convert};
use oitin_import::Format;

/// How many travellers' own copies are tried. Each takes a conversion.
const MOST_TRAVELLERS: usize = 8;

/// What a source has to merge.
#[derive(Default)]
pub(super) struct Items {
    pub(super) listed: Vec<Booked>,
    /// The places of a list that are on no day.
    pub(super) ideas: Vec<Stop>,
}

impl Items {
    pub(super) fn of(source: &Itinerary) -> Self {
        Self { listed: Booked::all(source), ideas: ideas::of(source) }
    }

    fn len(&self) -> usize {
        self.listed.len() + self.ideas.len()
    }

    fn leave_out(&mut self, echo: &Self) {
        let mut by_key: HashMap<_, Vec<&Booked>> = HashMap::new();
        echo.listed.iter().for_each(|it| by_key.entry((it.key(), it.date)).or_default().push(it));
        let is_as =
            |a: &Booked, b: &Booked| (&a.route, &a.places, &a.nights) == (&b.route, &b.places, &b.nights);
        self.listed.retain(|new| {
            !by_key.get(&(new.key(), new.date)).is_some_and(|all| all.iter().any(|was| is_as(was, new)))
        });
        let ideas: HashMap<&Id, &Stop> = echo.ideas.iter().map(|stop| (&stop.id, stop)).collect();
        self.ideas.retain(|new| ideas.get(&new.id) != Some(&new));
    }
}

fn target(format: Format) -> Option<Target> {
    Target::ALL.iter().copied().find(|target| target.name() == format.name() && *target != Target::Csv)
}

impl Merged {
    /// Takes out of `items` all that is the trip's own, and makes the changes that someone has made to that. `untouched`
    /// are the ids that the source itself shows to be as they were written. `read` reads a text as the source was read.
    pub(super) fn take_own_items(
        &mut self,
        items: &mut Items,
        format: Format,
        untouched: &HashSet<String>,
        read: &dyn Fn(&str) -> Option<Itinerary>,
    ) {
        let Some(target) = target(format) else { return };
        let count = items.len();
        items.listed.retain(|new| !untouched.contains(new.id().as_str()));
        let echo = |audience: Audience, traveller: Option<String>, portable: bool| {
            let mut options = ConvertOptions::default();
            (options.audience, options.traveller, options.portable) = (audience, traveller, portable);
            let source = convert(&self.trip, target, &options).ok().and_then(|it| read(&it.text));
            source.as_ref().map(Items::of).unwrap_or_default()
        };
        let whole = if items.len() > 0 { echo(Audience::Internal, None, false) } else { Items::default() };
        items.leave_out(&whole);
        let names =
            travellers::known(&self.trip).into_iter().take(MOST_TRAVELLERS).map(|(name, _)| Some(name));
        let copies = [None]
            .into_iter()
            .chain(names)
            .flat_map(|name| Audience::ALL.iter().map(move |it| (*it, name.clone(), false)));
        for (audience, traveller, portable) in copies.skip(1).chain([(Audience::Internal, None, true)]) {
            if items.len() > 0 {
                items.leave_out(&echo(audience, traveller, portable));
            }
        }
        let unchanged = count - items.len();
        let reports = self.reports.len();
        // A trip in our own notation is whole, and its bookings are weighed by their dates as any others are.
        if !format.is_native() {
            items.listed.retain(|new| !self.take_changed_item(new, &whole));
            items.ideas.retain(|new| !self.take_changed_idea(new, &whole));
        }
        if unchanged > 0 && self.reports.len() == reports {
            self.report(Fate::Unchanged, &format!("{} that oitin wrote", counted(unchanged, "item")), "");
        }
    }

    /// False if it is not one of the trip's.
    fn take_changed_item(&mut self, new: &Booked, echo: &Items) -> bool {
        let alike =
            echo.listed.iter().filter(|was| was.kind == new.kind && is_one(was.subject(), new.subject()));
        let Some(was) = alike.min_by_key(|was| (was.date != new.date, was.key() != new.key())) else {
            return false;
        };
        let mut known = self.finder.near(&self.trip, was);
        known.extend(excerpt::items(&self.trip, |it| {
            it.stop().is_some_and(|stop| has_one_position(stop, &was.places[0]))
        }));
        // A map has no kinds of stops and no ends of visits, so its places are known by their positions.
        let is_it = |old: &&Booked| {
            is_same_version(old, was)
                || (old.is_on_the_date_of(was)
                    && old.route.is_none()
                    && has_one_position(&old.places[0], &was.places[0]))
        };
        let Some(old) = known.iter().filter(is_it).min_by_key(|old| old.key() != was.key()) else {
            return false;
        };
        if was.kind == Kind::Stay
            && !(was.nights == new.nights && is_same_version(was, new) && times(was) == times(new))
        {
            return false;
        }
        let mut changed = take_fields(&mut self.trip, &old.key(), was.subject(), new.subject());
        let listing = Listed { item: old.key().item(), date: Some(old.date), repeat: 0 };
        for (side, (before, after)) in
            times(was).into_iter().zip(times(new)).enumerate().filter(|_| old.kind != Kind::Stay)
        {
            if before != after {
                // The time is set on the old date, and moves with its listing.
                let on_the_old_date = |(days, time)| match days {
                    0 => Some(model::StatedTime::clock(time)),
                    _ => model::StatedTime::dated(
                        old.date.checked_add(jiff::Span::new().days(days)).ok()?.to_datetime(time),
                        None,
                    ),
                };
                listing.retime(&mut self.trip, side, after.and_then(on_the_old_date));
                changed.push(["start", "end"][side]);
            }
        }
        changed.extend((was.date != new.date && listing.move_to(&mut self.trip, new.date)).then_some("date"));
        if !changed.is_empty() {
            self.report(Fate::Updated, new, &format!("set its {}", listed(changed, "and")));
        }
        true
    }

    fn take_changed_idea(&mut self, new: &Stop, echo: &Items) -> bool {
        let Some(was) = echo.ideas.iter().find(|was| is_one(Subject::Stop(was), Subject::Stop(new))) else {
            return false;
        };
        let Some(old) = self
            .trip
            .stops
            .iter()
            .filter(|old| has_one_position(old, was))
            .min_by_key(|old| old.name != was.name)
        else {
            return false;
        };
        let key = Key::Stop(old.id.clone());
        let changed = take_fields(&mut self.trip, &key, Subject::Stop(was), Subject::Stop(new));
        if !changed.is_empty() {
            self.report(Fate::Updated, &new.name, &format!("set its {}", listed(changed, "and")));
        }
        true
    }
}

/// Whether two readings are of one item, of which the name or the position may have been changed.
fn is_one(was: Subject<'_>, new: Subject<'_>) -> bool {
    was.key() == new.key()
        || was.stop().zip(new.stop()).is_some_and(|(a, b)| a.origin.is_some() && has_one_position(a, b))
}

fn has_one_position(a: &Stop, b: &Stop) -> bool {
    a.coord.as_ref().zip(b.coord.as_ref()).is_some_and(|(a, b)| (a.lat, a.lng) == (b.lat, b.lng))
}

/// Its start and its end, each as a number of days after its date and a time of day.
fn times(item: &Booked) -> [Option<(i32, jiff::civil::Time)>; 2] {
    item.times
        .each_ref()
        .map(|clock| clock.as_ref().map(|it| ((it.local.date() - item.date).get_days(), it.local.time())))
}

/// Gives the names of the fields that changed. A note only gains lines, as a copy's holds other fields too.
fn take_fields(trip: &mut Itinerary, key: &Key, was: Subject<'_>, new: Subject<'_>) -> Vec<&'static str> {
    use model::Key::{Addr, Coord, Dur, Name, Status, Url, Venue};
    let before = definition(trip, key);
    let own: Option<&mut dyn model::record::Record> = match key {
        Key::Stop(id) => trip.stop_mut(id.as_str()).map(|it| it as _),
        Key::Route(id) => trip.route_mut(id.as_str()).map(|it| it as _),
    };
    if let Some(((own, was), new)) = own.zip(was.record()).zip(new.record()) {
        take_changes(own, was, new, &|key| matches!(key, Name | Addr | Venue | Coord | Dur | Url | Status));
    }
    if let Some(fields) = Fields::in_trip(trip, key) {
        let notes = [
            (fields.note, was.note(), new.note()),
            (fields.private_note, was.private_note(), new.private_note()),
        ];
        for (own, was, new) in notes {
            let is_new = |line: &&str| !was.is_some_and(|was| was.lines().any(|known| known == *line));
            add_lines(own, new.into_iter().flat_map(str::lines).filter(is_new));
        }
        if new.visibility() > was.visibility() {
            *fields.visibility = Some(new.visibility());
        }
    }
    before.zip(definition(trip, key)).map(|(old, new)| changed_names(&*old, &*new)).unwrap_or_default()
}

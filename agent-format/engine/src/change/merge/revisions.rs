//! Messages that overrule what is older: a cancellation by reference, a new version of a series, a change to all its
//! later dates. The trip keeps each, so that it makes no difference whether it comes before or after what it overrules.

use std::collections::HashSet;

use jiff::tz::Offset;

use super::booked::{Booked, Key, Kind};
use super::bookings::has_same_reference;
use super::fields::Fields;
use super::update::note_origin;
use super::{Fate, Merged, days, excerpt, travellers};
use oitin_core::model::{
    Booking, Category, CostBasis, Itinerary, Mode, Origin, Revision, StatedTime, Status,
};
use oitin_core::people::may_be_one_person;
use oitin_core::read::{Contents, Extent, Version, split_uid};
use oitin_core::timeline::Subject;
use oitin_import::Format;

/// An origin that records when a booking was cancelled, so that no older message brings it back.
pub(super) fn origin(old: &Booked, version: Version) -> Option<Origin> {
    let Revision { modified, sequence, .. } = Revision::of(version);
    let own = old.origin().cloned().or_else(|| {
        let uid = format!("{}/{}", old.references().next()?.to_uppercase(), old.id());
        modified.is_some().then(|| Origin {
            kind: Format::SchemaOrg.name().to_owned(),
            uid,
            ..Origin::default()
        })
    })?;
    Some(Origin { modified, sequence, ..own })
}

fn is_of_its_kind(old: &Booked, revision: &Revision) -> bool {
    match (revision.mode, revision.cat) {
        (Some(mode), _) => old.kind == Kind::Journey(mode),
        (None, Some(Category::Accommodation)) => old.kind == Kind::Stay,
        (None, Some(_)) => matches!(old.kind, Kind::Visit | Kind::Journey(Mode::Drive)),
        (None, None) => true,
    }
}

/// Keeps a revision, in the place of an older one about the same. One with no date cannot be put in order.
pub(super) fn keep(trip: &mut Itinerary, new: &Revision) {
    let subject =
        |it: &Revision| Revision { sequence: None, modified: None, arr: None, dep: None, ..it.clone() };
    match trip.revisions.iter_mut().find(|old| subject(old) == subject(new)) {
        _ if new.version() == Version::default() => {}
        Some(old) if new.version().is_newer_than(old.version()) => *old = new.clone(),
        Some(_) => {}
        None => trip.revisions.push(new.clone()),
    }
}

fn series_in(contents: &Contents) -> HashSet<&str> {
    contents
        .ids
        .iter()
        .map(|id| split_uid(id))
        .filter(|(_, start)| start.is_some())
        .map(|(uid, _)| uid)
        .collect()
}

/// A revised series has no dates but those that this calendar gives.
pub(super) fn of_series(contents: &Contents) -> Vec<Revision> {
    let series = series_in(contents);
    let revision = |uid: &str| {
        let extent = contents.events.get(uid)?.as_ref()?;
        let is_whole = extent.dates == (jiff::civil::Date::MIN..=jiff::civil::Date::MAX);
        let version = Version { modified: None, ..extent.version };
        (is_whole && version.sequence > 0)
            .then(|| Revision { uid: Some(uid.to_owned()), ..Revision::of(version) })
    };
    let mut revisions: Vec<Revision> = series.into_iter().filter_map(revision).collect();
    revisions.sort_by(|a, b| a.uid.cmp(&b.uid));
    revisions
}

/// Those that the trip keeps, and one for each event that is not a series: it has no date but its own.
fn all(trip: &Itinerary, contents: &Contents) -> Vec<Revision> {
    let origins = excerpt::subjects(trip).filter_map(Subject::origin);
    let of_an_event = |origin: &Origin| Revision {
        uid: Some(origin.uid.clone()),
        sequence: origin.sequence,
        modified: origin.modified.clone(),
        ..Revision::default()
    };
    let series = series_in(contents);
    let single = origins.filter(|origin| series.contains(origin.uid.as_str())).map(of_an_event);
    trip.revisions.iter().filter(|it| it.arr.is_none()).cloned().chain(single).collect()
}

/// A date of a series as the newest onward change has it, if one is newer than the date itself.
pub(super) fn as_moved_onward(trip: &Itinerary, item: &Booked) -> Option<Booked> {
    let uid = &item.origin().filter(|_| !item.is_called_off())?.uid;
    let moves = trip.revisions.iter().filter(|it| it.arr.is_some() && it.names_event(uid));
    moved(
        trip,
        item,
        moves.filter(|it| it.version().is_newer_than(item.version())).max_by_key(|it| it.version())?,
    )
}

impl Merged {
    pub(super) fn call_off(&mut self, old: &Booked, origin: Option<Origin>) {
        let Some(mut fields) = Fields::in_trip(&mut self.trip, &old.key()) else { return };
        *fields.status = Some(Status::Cancelled);
        note_origin(fields.origin, origin.as_ref());
        let undated = fields.take_bookings().into_iter().map(|booking| Booking { modified: None, ..booking });
        fields.put_bookings(undated.collect());
        days::clear_ends(&mut self.trip, old);
        let is_another_leg = |other: Subject<'_>| {
            !other.is_called_off()
                && other.cost().is_none()
                && other.bookings().any(|it| old.bookings().any(|own| has_same_reference(own, it)))
        };
        let total = old.subject().cost().filter(|cost| cost.per == Some(CostBasis::Trip));
        if let Some(cost) = total.filter(|_| excerpt::subjects(&self.trip).any(is_another_leg)) {
            let price = self.trip.money(cost.amt, cost.cur);
            self.notice(
                old,
                &format!("its price of {price} stays in the total, as it may be that of the whole booking"),
            );
        }
    }

    /// Carries out a message that has just come.
    pub(super) fn revise(&mut self, revision: &Revision) {
        keep(&mut self.trip, revision);
        let mut meant = self.meant_by(revision, |_| true);
        if meant.is_empty() && revision.onward.is_none() {
            let is_kept = revision.version() != Version::default();
            let later = if is_kept { "; it is kept, in case that comes later" } else { "" };
            let subject = format!("the cancellation of {}", revision.name());
            return self.report(
                Fate::Doubtful,
                &subject,
                &format!("nothing in the trip has that booking{later}"),
            );
        }
        // The date that an onward change begins with came with it.
        meant.retain(|old| {
            revision.onward.is_none() || old.origin().map(|it| &it.uid) != revision.uid.as_ref()
        });
        if meant.iter().any(|old| !old.is_called_off()) {
            meant.retain(|old| !old.is_called_off());
        }
        for old in meant {
            if old.is_called_off() {
                self.report(Fate::Unchanged, &old, "it is cancelled already");
            } else if version_for(&old, revision).is_newer_than(revision.version()) {
                self.report(Fate::Outdated, &old, "the trip has newer word of it than this message");
            } else {
                self.overrule(&old, revision);
            }
        }
    }

    /// Holds the items that a source has just brought to the messages that came before it.
    pub(super) fn hold_to_revisions(&mut self, contents: &Contents, references: &[Booking]) {
        for revision in all(&self.trip, contents) {
            let event = revision.uid.as_deref().map(|uid| split_uid(uid).0);
            // In the calendar that gave a series its version, a changed date has a count of its own.
            let gave_it = |extent: &Extent| {
                revision.uid.as_deref() == event && !revision.version().is_newer_than(extent.version)
            };
            let is_concerned = match event {
                Some(event) => {
                    contents.events.get(event).is_some_and(|extent| !extent.as_ref().is_some_and(gave_it))
                }
                None => references.iter().any(|it| has_same_reference(it, &named_by(&revision))),
            };
            if !is_concerned {
                continue;
            }
            let has_just_come = |old: Subject<'_>| {
                event.is_none() || old.origin().is_some_and(|it| contents.ids.contains(&it.uid))
            };
            for old in self.meant_by(&revision, |old| !old.is_called_off() && has_just_come(old)) {
                if revision.version().is_newer_than(version_for(&old, &revision)) {
                    self.overrule(&old, &revision);
                }
            }
        }
    }

    fn meant_by(&self, revision: &Revision, is_wanted: impl Fn(Subject<'_>) -> bool) -> Vec<Booked> {
        let named = named_by(revision);
        let is_meant = |old: Subject<'_>| {
            old.origin().is_some_and(|it| revision.names_event(&it.uid))
                || old.bookings().any(|own| is_its_booking(own, &named))
        };
        let mut meant = excerpt::items(&self.trip, |old| is_meant(old) && is_wanted(old));
        let mut seen: HashSet<Key> = HashSet::new();
        meant.retain(|old| is_of_its_kind(old, revision) && seen.insert(old.key()));
        meant
    }

    fn overrule(&mut self, old: &Booked, revision: &Revision) {
        if revision.arr.is_some() {
            let new = as_moved_onward(&self.trip, old).or_else(|| moved(&self.trip, old, revision));
            return self.bring_in(new.into_iter().map(|new| Booked { is_current: true, ..new }).collect());
        }
        if let Some(name) = revision.who.as_ref().filter(|_| revision.uid.is_some()) {
            let everyone = travellers::known(&self.trip).into_iter().map(|(name, _)| name).collect();
            let going = if old.who().is_empty() { everyone } else { old.who().to_vec() };
            let (leaving, others): (Vec<String>, _) =
                going.into_iter().partition(|own| may_be_one_person(own, name));
            if leaving.is_empty() {
                return;
            }
            if !others.is_empty() {
                Fields::in_trip(&mut self.trip, &old.key())
                    .into_iter()
                    .for_each(|it| it.who.clone_from(&others));
                return self.report(Fate::Updated, old, &format!("{name} is no longer invited"));
            }
        }
        let named = named_by(revision);
        let part = self.set_apart_if(old, |own| travellers::may_be_one_booking(own, &named));
        self.call_off(&part, origin(&part, revision.version()));
        self.report(Fate::Cancelled, &part, if old.kind == Kind::Stay { "with all its nights" } else { "" });
    }
}

fn named_by(revision: &Revision) -> Booking {
    Booking { reference: revision.reference.clone(), who: revision.who.clone(), ..Booking::default() }
}

fn is_its_booking(own: &Booking, named: &Booking) -> bool {
    has_same_reference(own, named) && travellers::may_be_one_booking(own, named)
}

/// An item's version, as far as a revision is concerned. Only the sequence of one event can be compared.
fn version_for(old: &Booked, revision: &Revision) -> Version {
    match revision.uid {
        Some(_) => old.version(),
        None => Version { sequence: 0, ..old.version_of(|own| is_its_booking(own, &named_by(revision))) },
    }
}

/// A later date of a series, as an onward change has it: moved by as much as the changed date was, and with its details.
fn moved(trip: &Itinerary, old: &Booked, revision: &Revision) -> Option<Booked> {
    let is_the_changed_date = |it: Subject<'_>| {
        it.origin()
            .is_some_and(|own| Some(&own.uid) == revision.uid.as_ref() && own.sequence == revision.sequence)
    };
    let mut new = excerpt::items(trip, is_the_changed_date)
        .into_iter()
        .find(|it| !it.is_called_off())
        .unwrap_or(old.clone());
    // It keeps its own version, so that a message about this date alone still counts if it comes later.
    let origin = old.origin()?.clone();
    let zone = old.places[0].tz.as_ref().or(new.places[0].tz.as_ref()).map(|zone| zone.rules().clone());
    let arr = revision.arr.as_ref()?;
    // An id gives its start in UTC, unless the series has no zone.
    let on_its_clock = |uid: &str| {
        let start = split_uid(uid).1?;
        let Some(offset) = arr.offset() else { return Some(start) };
        Some(zone.clone().unwrap_or(offset.to_time_zone()).to_datetime(Offset::UTC.to_timestamp(start).ok()?))
    };
    let later = on_its_clock(&origin.uid)?.duration_since(on_its_clock(revision.uid.as_deref()?)?);
    let shifted = |time: &StatedTime| {
        let local = time.date()?.to_datetime(time.time()).checked_add(later).ok()?;
        let offset = time.offset().map(|own| {
            zone.as_ref().and_then(|zone| Some(zone.to_offset(zone.to_timestamp(local).ok()?))).unwrap_or(own)
        });
        StatedTime::dated(local, offset)
    };
    let times = [Some(shifted(arr)?), revision.dep.as_ref().and_then(shifted)];
    new.date = times[0].as_ref()?.date()?;
    new.nights = new.date..new.date;
    let is_timed = new.times[0].is_some();
    new.set_times(times.map(|time| time.filter(|_| is_timed)));
    *Fields::of(&mut new).origin = Some(origin);
    Some(new)
}

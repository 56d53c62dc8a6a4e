//! Naming what a view has no place for. Each lists what it does carry, so a new field is named until it is added.

use std::collections::BTreeSet;

use super::target::Target;
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::wording::{counted, listed};
use oitin_core::model::Key::{
    self, Addr, Alt, Amt, Arr, Booking, Budget, CancelBy, Cat, Contact, Coord, Cost, CreatedAt, Cur, Date,
    Day, Dep, Dist, Due, Dur, Expense, From, Goal, HeldUntil, Hours, Id, Item, Lacks, Lat, Lng, Min, Mode,
    MoreBookings, Name, Note, Number, Offers, Person, Phone, PrivateNote, Provider, Rate, Ref, Refundable,
    Route, Seat, Source, Status, Stop, Summary, To, Tz, Url, Venue, Visibility, Who, With,
};
use oitin_core::model::record::{Record, View, present_fields};
use oitin_core::model::shape::Shape;
use oitin_core::model::{self, Itinerary as Trip};
use oitin_core::timeline::{Subject, Timeline};

/// The fields of a record that a target carries. `None` if it carries all.
fn carried(target: Target, shape: &Shape) -> Option<&'static [Key]> {
    let of = |lists: &[(&Shape, &'static [Key])]| {
        lists.iter().find(|(known, _)| *known == shape).map(|(_, keys)| *keys)
    };
    let position = (model::Coord::SHAPE, &[Lat, Lng, Source][..]);
    match target {
        Target::Kdl | Target::Dense | Target::Json => None,
        Target::Ics => of(&[(Trip::SHAPE, &[Name, Summary, Tz, Cur, CreatedAt, Stop, Route, Day])]),
        Target::Markdown | Target::Html => of(&[
            (
                Trip::SHAPE,
                &[
                    Name,
                    Summary,
                    Tz,
                    Cur,
                    Status,
                    Note,
                    PrivateNote,
                    Budget,
                    Rate,
                    Person,
                    Contact,
                    Expense,
                    Stop,
                    Route,
                    Day,
                ],
            ),
            (
                model::Stop::SHAPE,
                &[
                    Id,
                    Name,
                    Goal,
                    Addr,
                    Coord,
                    Tz,
                    Dur,
                    Cost,
                    Dep,
                    Arr,
                    Url,
                    Note,
                    Status,
                    Visibility,
                    Booking,
                    MoreBookings,
                    Who,
                    With,
                    PrivateNote,
                    Hours,
                    Offers,
                    Lacks,
                    Due,
                    Venue,
                    Alt,
                ],
            ),
            (
                model::Route::SHAPE,
                &[
                    Id,
                    From,
                    To,
                    Mode,
                    Dur,
                    Dist,
                    Dep,
                    Arr,
                    Cost,
                    Url,
                    Note,
                    Status,
                    Visibility,
                    Booking,
                    MoreBookings,
                    Who,
                    With,
                    PrivateNote,
                    Key::Journey,
                ],
            ),
            (
                model::Booking::SHAPE,
                &[Ref, Provider, Number, Seat, Who, Refundable, CancelBy, HeldUntil, Note],
            ),
            (model::Alt::SHAPE, &[Name, Goal, Addr, Dur, Note]),
            (model::Expense::SHAPE, &[Amt, Cur, Cat]),
            position,
        ]),
        Target::Text => of(&[
            (Trip::SHAPE, &[Name, Tz, Stop, Route, Day]),
            (model::Stop::SHAPE, &[Id, Name, Tz, Dep, Arr, Due, Status, Visibility, Booking, MoreBookings]),
            (
                model::Route::SHAPE,
                &[Id, From, To, Mode, Dep, Arr, Status, Visibility, Booking, MoreBookings, Key::Journey],
            ),
            (model::Booking::SHAPE, &[CancelBy, HeldUntil]),
        ]),
        Target::GeoJson => of(&[
            (Trip::SHAPE, &[Name, Stop, Route]),
            (model::Stop::SHAPE, &[Id, Name, Goal, Cat, Addr, Coord, Url, Note, Status, Visibility]),
            (model::Route::SHAPE, &[Id, From, To, Mode, Url, Note, Status, Visibility]),
            position,
        ]),
        Target::Gpx => of(&[
            (Trip::SHAPE, &[Name, Summary, Stop, Route]),
            (model::Stop::SHAPE, &[Id, Name, Goal, Cat, Addr, Venue, Coord, Url, Note, Status, Visibility]),
            (model::Route::SHAPE, &[Id, From, To, Mode, Note, Status, Visibility]),
            position,
        ]),
        Target::Kml => of(&[
            (Trip::SHAPE, &[Name, Summary, Stop, Day]),
            (model::Stop::SHAPE, &[Id, Name, Goal, Addr, Venue, Coord, Arr, Url, Note, Status, Visibility]),
            (model::Day::SHAPE, &[Date, Note]),
            position,
        ]),
        Target::Csv => of(&[
            (Trip::SHAPE, &[Tz, Cur, Stop, Route, Day]),
            (
                model::Stop::SHAPE,
                &[
                    Id,
                    Name,
                    Goal,
                    Cat,
                    Addr,
                    Venue,
                    Coord,
                    Tz,
                    Dur,
                    Cost,
                    Dep,
                    Arr,
                    Url,
                    Note,
                    Hours,
                    Status,
                    Visibility,
                    Booking,
                    MoreBookings,
                    Who,
                    PrivateNote,
                ],
            ),
            (
                model::Route::SHAPE,
                &[
                    Id,
                    From,
                    To,
                    Mode,
                    Dur,
                    Cost,
                    Dep,
                    Arr,
                    Url,
                    Note,
                    Status,
                    Visibility,
                    Booking,
                    MoreBookings,
                    Who,
                    PrivateNote,
                ],
            ),
            (model::Booking::SHAPE, &[Ref]),
            position,
        ]),
        Target::TripFile => of(&[
            (
                Trip::SHAPE,
                &[Name, Summary, Cur, Status, Note, PrivateNote, Budget, Contact, Expense, Stop, Route, Day],
            ),
            (
                model::Stop::SHAPE,
                &[Id, Name, Cat, Addr, Venue, Dur, Dep, Arr, Note, Status, Visibility, Booking, PrivateNote],
            ),
            (
                model::Route::SHAPE,
                &[Id, From, To, Mode, Dur, Dep, Note, Status, Visibility, Booking, PrivateNote],
            ),
            (model::Day::SHAPE, &[Date, Item]),
            (model::Duration::SHAPE, &[Min]),
            (model::Booking::SHAPE, &[Ref, Note]),
            (model::Contact::SHAPE, &[Name, Phone]),
        ]),
    }
}

pub(super) fn notices(timeline: &Timeline<'_>, target: Target, format: &str) -> Notices {
    let mut names = BTreeSet::new();
    collect(timeline.trip, target, &mut names);
    let mut notices = Notices::default();
    if !names.is_empty() {
        notices.push(format!("{format} has no place for: {}", listed(names, "and")));
    }
    if matches!(target, Target::Text | Target::TripFile) {
        let unlisted = timeline.on_no_day().count();
        notices.extend((unlisted > 0).then(|| format!("left out {} on no day", counted(unlisted, "item"))));
    }
    let stale = timeline.stale_journeys().len();
    if stale > 0 && matches!(target, Target::Ics | Target::Markdown | Target::Html | Target::Text) {
        notices.push(format!("left out each journey that was looked up for another time, {stale} in all"));
    }
    if target == Target::Csv {
        notices.extend(of_bare_ends(timeline));
    }
    let urls = timeline.catalogue.definitions().filter_map(Subject::url);
    let unlinked = urls.filter(|url| url.link().is_none()).count();
    if unlinked > 0
        && matches!(
            target,
            Target::Markdown | Target::Html | Target::GeoJson | Target::Gpx | Target::Csv | Target::Kml
        )
    {
        notices.push(format!(
            "left out {} of another scheme than http, https, mailto or tel",
            counted(unlinked, "url")
        ));
    }
    notices
}

/// A stop that only a route reaches is a name in that route's row, and has no row of its own.
fn of_bare_ends(timeline: &Timeline<'_>) -> Option<String> {
    let rows = timeline.entries().map(|(_, entry)| entry.subject).chain(timeline.on_no_day());
    let in_rows: BTreeSet<&str> = rows.filter_map(|it| Some(it.stop()?.id.as_str())).collect();
    let ends = timeline.trip.stops.iter().filter(|stop| !in_rows.contains(stop.id.as_str()));
    let is_lost = |stop: &model::Stop, key: Key| {
        !matches!(key, Id | Name | Cat | Tz | Visibility) && (key != Goal || !stop.has_filler_goal())
    };
    let names: BTreeSet<&str> = ends
        .flat_map(|stop| present_fields(stop).map(|(field, _)| field.key).filter(|key| is_lost(stop, *key)))
        .map(Key::name)
        .collect();
    (!names.is_empty())
        .then(|| format!("of stops that only a route reaches, left out: {}", listed(names, "and")))
}

fn collect(record: &dyn Record, target: Target, names: &mut BTreeSet<String>) {
    let carried = carried(target, record.shape());
    for (field, view) in present_fields(record) {
        if carried.is_none_or(|keys| keys.contains(&field.key)) {
            view.elements().into_iter().for_each(|inner| collect(inner.record, target, names));
        } else if !matches!(view, View::Items([])) {
            let is_of_item = [Trip::SHAPE, model::Stop::SHAPE, model::Route::SHAPE].contains(&record.shape());
            names.insert(if is_of_item {
                field.key.name().to_owned()
            } else {
                format!("{} {}", record.shape().name, field.name)
            });
        }
    }
}

//! What a changed cell does to its stop, route or day.

use super::{Current, Typed};
use crate::change::merge::booked::Key;
use crate::change::merge::fields::{Fields, add_lines};
use crate::change::merge::update::definition;
use crate::change::merge::{Fate, Merged, edits};
use crate::document::Document;
use oitin_core::diagnostic::wording::{listed, quoted, shortened};
use oitin_core::model::record::{Record, changed_fields};
use oitin_core::model::{Booking, Id, Item, Itinerary, Route, Stop};
use oitin_core::words::plain;
use oitin_export::table::{bed_hours, csv_field};
use oitin_import::{Format, KnownTrip, ReadOptions};

/// These cells of a row, as any sheet's are read. `None` if one of them cannot be.
pub(super) fn read(row: &Typed<'_>, headings: &[&str], known: &KnownTrip) -> Option<Stop> {
    let cells = headings.iter().map(|heading| csv_field(row.get(heading))).collect::<Vec<_>>().join(",");
    let text = format!("Date,Activity,Notes,{}\n{},It,,{cells}\n", headings.join(","), row.get("Date"));
    let mut options = ReadOptions::default();
    (options.from, options.merging_into) = (Some(Format::Csv), Some(known.clone()));
    let stop = Document::read(&text, &options).trip()?.stops.first()?.clone();
    (stop.note.is_none() && stop.private_note.is_none()).then_some(stop)
}

impl Merged {
    pub(super) fn take_cells(&mut self, row: &Typed<'_>, now: &Current, known: &KnownTrip) {
        let mut edits = row.edits(Some(now));
        edits.retain(|heading| !["Date", "Cost", "Currency"].contains(heading));
        if edits.is_empty() && row.others.is_empty() {
            return;
        }
        let (mut taken, mut refused) = (Vec::new(), Vec::new());
        for heading in edits {
            let before = Snapshot::of(&mut self.trip, now);
            let change =
                format!("{heading}: {} → {}", quoted(now.get(heading)), quoted(shortened(row.get(heading))));
            match take_cell(&mut self.trip, heading, row, now, known) {
                Some(()) if before.is_as(&Snapshot::of(&mut self.trip, now)) => {}
                Some(()) => taken.push(change),
                None => refused.push(change),
            }
        }
        if !row.others.is_empty() {
            let key = now.key();
            let note = match key.as_ref().and_then(|key| Fields::in_trip(&mut self.trip, key)) {
                Some(fields) => fields.private_note,
                None => &mut self.trip.private_note,
            };
            let before = note.clone();
            add_lines(note, row.others.iter().map(String::as_str));
            taken.extend((*note != before).then(|| "the added columns are in its private note".to_owned()));
        }
        if !taken.is_empty() {
            self.report(Fate::Updated, &now.get("Activity"), &taken.join("; "));
        }
        if !refused.is_empty() {
            let detail = format!("could not take {}; change that in the trip itself", listed(refused, "and"));
            self.report(Fate::Doubtful, &now.get("Activity"), &detail);
        }
    }
}

/// All that a cell can change.
struct Snapshot {
    definition: Option<Box<dyn Record>>,
    listing: Option<Item>,
}

impl Snapshot {
    fn of(trip: &mut Itinerary, now: &Current) -> Self {
        Self {
            definition: now.key().and_then(|key| definition(trip, &key)),
            listing: now.listed.as_ref().and_then(|listed| listed.in_trip(trip)).cloned(),
        }
    }

    fn is_as(&self, other: &Self) -> bool {
        let definitions = self.definition.as_deref().zip(other.definition.as_deref());
        definitions.is_some_and(|(a, b)| changed_fields(a, b).next().is_none())
            && self.listing == other.listing
    }
}

/// `None` if the cell cannot be read, or says what its row has no place for.
fn take_cell(
    trip: &mut Itinerary,
    heading: &str,
    row: &Typed<'_>,
    now: &Current,
    known: &KnownTrip,
) -> Option<()> {
    let cell = row.get(heading);
    let text = Some(cell.to_owned()).filter(|cell| !cell.is_empty());
    let Some((listed, key)) = now.listed.as_ref().zip(now.key()) else {
        return (heading == "Activity").then(|| take_words(trip, now, text))?;
    };
    let read = |headings: &[&str]| read(row, headings, known);
    match heading {
        "Start time" => listed.retime(trip, 0, read(&[heading, "Time zone"])?.arr),
        "End time" => listed.retime(trip, 1, read(&[heading, "Time zone", "End time zone"])?.dep),
        "Status" => *Fields::in_trip(trip, &key)?.status = read(&[heading])?.status,
        "Visibility" => *Fields::in_trip(trip, &key)?.visibility = read(&[heading])?.visibility,
        "Who" => *Fields::in_trip(trip, &key)?.who = read(&[heading])?.who,
        "Link" => *Fields::in_trip(trip, &key)?.url = read(&[heading])?.url,
        "Private note" => set_note(Fields::in_trip(trip, &key)?.private_note, text, row),
        "Confirmation" => take_references(&mut Fields::in_trip(trip, &key)?, cell)?,
        _ if matches!(key, Key::Stop(_)) => {
            take_for_a_stop(trip.stop_mut(key.id().as_str())?, heading, row, known)?
        }
        "From" | "To" => {
            let end = stop_called(trip, &text?);
            let route = trip.route_mut(key.id().as_str())?;
            *(if heading == "From" { &mut route.from } else { &mut route.to }) = end;
        }
        _ => take_for_a_route(trip.route_mut(key.id().as_str())?, heading, row, known)?,
    }
    Some(())
}

/// The note of a day, or a line of text.
fn take_words(trip: &mut Itinerary, now: &Current, text: Option<String>) -> Option<()> {
    match &now.listed {
        Some(listed) => *listed.in_trip(trip)? = Item::note(text?),
        None => trip.days.iter_mut().find(|day| Some(day.date) == now.date)?.note = text,
    }
    Some(())
}

fn take_for_a_stop(stop: &mut Stop, heading: &str, row: &Typed<'_>, known: &KnownTrip) -> Option<()> {
    let cell = row.get(heading);
    let text = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let read = |headings: &[&str]| read(row, headings, known);
    match heading {
        "Activity" => stop.name = text(cell)?,
        "Type" => stop.cat = read(&[heading])?.cat,
        "Duration" => stop.dur = read(&[heading])?.dur,
        "Opening hours" => stop.hours = read(&[heading])?.hours,
        "Time zone" => stop.tz = read(&[heading])?.tz,
        "Latitude" | "Longitude" => stop.coord = read(&["Latitude", "Longitude"])?.coord,
        "Address" => {
            stop.venue.take_if(|venue| !cell.starts_with(&plain(venue)));
            stop.addr = text(
                cell[stop.venue.as_deref().map_or(0, |venue| plain(venue).len())..].trim_start_matches(','),
            );
        }
        // The cell holds the goal, the note, and a bed's hours.
        "Notes" => {
            let goal = plain(stop.goal.trim_end_matches('.')) + ".";
            let note = cell.strip_prefix(&goal).unwrap_or(cell);
            let note = note.replacen(&bed_hours(stop).join(" "), "", 1);
            set_note(&mut stop.note, text(&note), row);
        }
        _ => return None,
    }
    Some(())
}

fn take_for_a_route(route: &mut Route, heading: &str, row: &Typed<'_>, known: &KnownTrip) -> Option<()> {
    match heading {
        "Type" => route.mode = row.get(heading).to_lowercase().parse().ok()?,
        "Duration" => route.dur = read(row, &[heading], known)?.dur,
        "Notes" => {
            set_note(&mut route.note, Some(row.get(heading).to_owned()).filter(|it| !it.is_empty()), row)
        }
        // A route's title is made from its mode and its ends.
        "Activity" if ["Type", "From", "To"].iter().any(|it| row.edits(None).contains(it)) => {}
        _ => return None,
    }
    Some(())
}

/// Only a mark shows that a cell once held the note, so without one the note is added to.
fn set_note(note: &mut Option<String>, text: Option<String>, row: &Typed<'_>) {
    let holds_it = note.as_deref().zip(text.as_deref()).is_some_and(|(old, new)| new.contains(&plain(old)));
    if note.as_deref().map(plain) == text.as_deref().map(plain) {
        return;
    }
    if row.mark.is_some() || holds_it { *note = text } else { add_lines(note, text.as_deref()) }
}

/// The cell has one reference for each booking that has any.
fn take_references(fields: &mut Fields<'_>, cell: &str) -> Option<()> {
    let mut bookings = fields.take_bookings();
    let references: Vec<&str> = cell.split(", ").filter(|it| !it.is_empty()).collect();
    if bookings.len() <= 1 {
        bookings.resize(1, Booking::default());
        bookings[0].reference = Some(cell.to_owned()).filter(|it| !it.is_empty());
    }
    let mut slots: Vec<&mut String> = bookings.iter_mut().filter_map(|it| it.reference.as_mut()).collect();
    let fits = slots.len() == references.len();
    slots
        .iter_mut()
        .zip(references)
        .filter(|_| fits)
        .for_each(|(slot, reference)| reference.clone_into(slot));
    let is_taken = fits || bookings.len() == 1;
    bookings.retain(|booking| *booking != Booking::default());
    fields.put_bookings(bookings);
    is_taken.then_some(())
}

fn stop_called(trip: &mut Itinerary, name: &str) -> Id {
    if let Some(stop) = trip.stops.iter().find(|stop| stop.name.eq_ignore_ascii_case(name)) {
        return stop.id.clone();
    }
    let slug = Some(Id::slug(name)).filter(|slug| !slug.is_empty()).unwrap_or("stop".to_owned());
    let id = edits::free_id(trip, &Id::generated(slug));
    trip.stops.push(Stop::new(id.clone(), name, "Start or end of a journey"));
    id
}

//! The YAML trip log: a daily plan, bookings, spending and documents, with no ids and no zones.

mod bookings;
mod entries;

use jiff::civil::Date;

use super::builder::{Builder, Order, dates};
use super::parts::{self};
use super::sift::append;
use super::source::At;
use entries::Entries;
use oitin_core::diagnostic::wording::counted;
use oitin_core::model::{Amount, Budget, Contact, Expense, Item, Itinerary};

pub(super) fn import(root: At<'_>) -> Option<Itinerary> {
    let header = root.require("trip", "a trip file");
    let source = root.source;
    let mut builder = Builder::default();
    let destination = header.get("destination").prose();
    let name = header
        .get("name")
        .text()
        .or(destination.clone())
        .or_else(|| header.require("name", "the trip").text());
    builder.trip = Itinerary {
        name: name.unwrap_or_default(),
        summary: destination.clone(),
        status: header.get("status").value(),
        ..Itinerary::default()
    };

    // The dates may be approximate while a trip is planned, and are then named as having no place.
    let [start, end]: [Option<Date>; 2] =
        ["dates.start", "dates.end"].map(|key| header.get(key).value_if_clear());
    let planned = start.or(end).zip(end.or(start));
    for date in
        planned.map(|(start, end)| dates(start, end, header.get("dates").span, source)).unwrap_or_default()
    {
        builder.day(date, header.get("dates").span);
    }

    let mut entries = Entries::read(root.get("itinerary"), &mut builder);
    bookings::merge(root.get("bookings"), &mut entries, &mut builder);
    entries.list(&mut builder);
    if let Some((destination, (start, _))) = destination.zip(planned)
        && builder.trip.stops.is_empty()
    {
        let id = builder.add_stop(parts::stop(destination, "Destination", None, header.span));
        builder.list(start, Order::First, Item::stop(id), header.span);
    }
    let unplaced = budget(root.get("budget"), &mut builder.trip);
    documents(root.get("documents"), unplaced, &mut builder.trip);

    let trip = builder.finish(header.span, source)?;
    let outside = trip
        .days
        .iter()
        .filter(|day| start.is_some_and(|start| day.date < start) || end.is_some_and(|end| day.date > end))
        .count();
    if outside > 0 {
        source.notice(format!("kept {} outside the trip's own dates", counted(outside, "day")));
    }
    Some(trip)
}

/// Returns, as text, the expenses that the model cannot hold.
fn budget(at: At<'_>, trip: &mut Itinerary) -> Vec<String> {
    trip.cur = at.get("currency").value();
    let planned = at.get("planned");
    trip.budget = planned.value().filter(|amt| *amt != Amount::default()).map(|amt| Budget {
        amt,
        cur: None,
        spans: planned.spans(),
    });
    let mut unplaced = Vec::new();
    for expense in at.get("expenses").list() {
        let amount = expense.get("amount");
        if !amount.exists() || amount.peek().is_some_and(|text| text.starts_with('-')) {
            unplaced.extend(expense.prose().map(|text| format!("Expense: {text}")));
            continue;
        }
        let cur = amount
            .peek()
            .and_then(|text| oitin_core::read::spelling::price(&text)?.1)
            .or(expense.get("currency").value());
        let date = expense.get("date").value();
        let cat = expense.get("category").value_if_clear();
        let item = expense.require("item", "this expense").text().unwrap_or_default();
        trip.expenses.extend(amount.value().map(|amt| Expense {
            date,
            item,
            amt,
            cur,
            cat,
            spans: expense.spans(),
        }));
    }
    if !unplaced.is_empty() {
        at.source.notice(format!(
            "kept {} with a negative amount or none in the private note, uncounted",
            counted(unplaced.len(), "expense")
        ));
    }
    unplaced
}

/// The notes hold things like door codes, and the file has no privacy marks, so they stay private.
fn documents(at: At<'_>, unplaced: Vec<String>, trip: &mut Itinerary) {
    for contact in at.get("emergency_contacts").list() {
        let phone = contact.get("phone").text();
        let email = contact.get("email").text();
        let name = contact.get("name").text().unwrap_or_else(|| "Emergency contact".to_owned());
        trip.contacts.push(Contact { name, email, phone, spans: contact.spans() });
    }
    let notes = at.get("notes").prose().into_iter().chain(at.facts(&["packing_notes"]));
    append(&mut trip.private_note, notes.chain(at.leftovers()).chain(unplaced));
}

//! The YAML trip log. Every string is quoted, so that no parser takes `00481127` or `19:30` for a number.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::wording::counted;
use oitin_core::model::{Category, Id, Itinerary, Mode, Status, Stop, Visibility};
use oitin_core::syntax::{Dialect, quote};
use oitin_core::timeline::{Entry, Moment, Stay, Subject, TimedDay, Timeline};
use oitin_core::words::journey;

pub(super) fn write(timeline: &Timeline<'_>, notices: &mut Notices) -> String {
    let trip = timeline.trip;
    let dates = || trip.days.iter().map(|day| day.date.to_string());
    let mut described = HashSet::new();
    let days = timeline.days.iter().map(
        |day| json!({"date": day.day.date.to_string(), "entries": entries(timeline, day, &mut described)}),
    );
    let notes: Vec<&str> = trip.note.iter().chain(&trip.private_note).map(String::as_str).collect();
    let contacts: Vec<Value> =
        trip.contacts.iter().map(|contact| json!({"name": contact.name, "phone": contact.phone})).collect();
    let document = json!({
        "trip": {
            "name": trip.name,
            "destination": trip.summary,
            "dates": {"start": dates().min(), "end": dates().max()},
            "status": trip.status.map(|status| status.as_str()),
        },
        "itinerary": days.collect::<Vec<_>>(),
        "bookings": bookings(timeline),
        "budget": budget(trip, notices),
        "documents": {"emergency_contacts": contacts, "notes": notes.join("\n")},
    });
    let mut statuses = timeline.catalogue.definitions().filter_map(Subject::status);
    if statuses.any(|status| !matches!(status, Status::Done | Status::Skipped)) {
        notices.push("a trip file has no status but planned, completed and skipped".to_owned());
    }
    let mut out = String::new();
    document.as_object().into_iter().for_each(|map| write_map(map, "", "", &mut out));
    out
}

fn stated(moment: &Option<Moment>) -> Option<&Moment> {
    moment.as_ref().filter(|moment| moment.is_stated())
}

fn date_time(moment: Option<&Moment>) -> Option<String> {
    moment.map(|moment| moment.local().strftime("%Y-%m-%dT%H:%M").to_string())
}

/// `described` are the stops that no day lists, and that have had their entry beside a route.
fn entries<'a>(timeline: &Timeline<'a>, day: &TimedDay<'a>, described: &mut HashSet<&'a Id>) -> Vec<Value> {
    let date = day.day.date;
    let desk = |stay: &Stay<'_>, action: &str, moment: &Option<Moment>| {
        let moment = moment.as_ref().filter(|moment| moment.local().date() == date)?;
        let subject = Subject::Stop(stay.stop);
        Some(json!({
            "time": moment.clock(),
            "activity": format!("{action} {}", stay.stop.name),
            "location": stay.stop.name,
            "type": "accommodation",
            "status": if subject.is_called_off() { "skipped" } else { "planned" },
            "visibility": visibility(subject),
        }))
    };
    let nearby = || {
        let first = timeline.stays.partition_point(|stay| {
            timeline.days[stay.days.end.min(timeline.days.len() - 1)].day.date < date
        });
        timeline.stays[first..].iter().take(4)
    };
    let check_outs = nearby().filter_map(|stay| desk(stay, "Check out of", &stay.check_out));
    let check_ins = nearby().filter_map(|stay| desk(stay, "Check in at", &stay.check_in));
    let mut end_of_route = |stop: Option<&'a Stop>| {
        let stop = stop.filter(|stop| timeline.catalogue.listings(stop).is_empty() && !is_implied(stop))?;
        described.insert(&stop.id).then(|| untimed(Subject::Stop(stop), &stop.name))
    };
    let mut entries: Vec<Value> = check_outs.collect();
    for listed in day.entries.iter().filter(|entry| entry.subject.stop().is_none_or(|stop| !is_implied(stop)))
    {
        let leg = listed.subject.leg();
        entries.extend(end_of_route(leg.and_then(|leg| leg.from)));
        entries.push(entry(listed));
        entries.extend(end_of_route(leg.and_then(|leg| leg.to)));
    }
    entries.extend(check_ins);
    entries
}

/// The format has no such key, but our importer reads it, so that what is private stays marked.
fn visibility(subject: Subject<'_>) -> Option<&'static str> {
    let visibility = subject.visibility();
    (visibility != Visibility::Shared).then(|| visibility.as_str())
}

/// A hotel has its booking, and a bare airport is named by its flight.
fn is_implied(stop: &Stop) -> bool {
    let is_bare = stop.arr.is_none()
        && stop.dep.is_none()
        && stop.dur.is_none()
        && stop.addr.is_none()
        && stop.private_note.is_none()
        && stop.note.is_none()
        && stop.booking.is_none();
    (stop.is_accommodation() && !Subject::Stop(stop).is_called_off()) || (stop.code.is_some() && is_bare)
}

fn title(entry: &Entry<'_>) -> String {
    match entry.subject {
        Subject::Stop(stop) => stop.name.clone(),
        Subject::Route(leg) => journey(leg),
        Subject::Note(text) => text.to_owned(),
        Subject::Flex(flex) => format!(
            "Choose {}: {}",
            flex.pick.get(),
            entry.options.iter().map(title).collect::<Vec<_>>().join(" / ")
        ),
        _ => String::new(),
    }
}

fn untimed(subject: Subject<'_>, title: &str) -> Value {
    let kind = match subject.stop().and_then(|stop| stop.cat) {
        _ if subject.leg().is_some() => "travel",
        Some(Category::Transport) => "travel",
        Some(Category::Accommodation) => "accommodation",
        Some(Category::Food | Category::Drink) => "food",
        _ if subject.stop().is_some_and(Stop::is_meeting) => "meeting",
        Some(Category::Other | Category::Rest) | None => "other",
        Some(_) => "activity",
    };
    let status = match subject.status() {
        Some(Status::Done) => "completed",
        Some(Status::Cancelled | Status::Skipped) => "skipped",
        _ => "planned",
    };
    // A booking that is called off has no place among the others, so its reference stays with its entry.
    let cancelled = if subject.status() == Some(Status::Cancelled) { subject.booking() } else { None };
    json!({
        "time": null,
        "activity": title,
        "location": subject.stop().and_then(Stop::whereabouts),
        "type": kind,
        "status": status,
        "notes": subject.note(),
        "duration": null,
        "confirmation": cancelled.and_then(|booking| booking.reference.as_deref()),
        "visibility": visibility(subject),
        "private_notes": subject.private_note(),
    })
}

fn entry(entry: &Entry<'_>) -> Value {
    let between_stated =
        stated(&entry.end).zip(stated(&entry.start)).and_then(|(end, start)| end.since(start));
    let minutes = between_stated
        .or(entry.subject.dur().and_then(|dur| dur.min).map(|min| min.duration()))
        .map(|length| length.as_mins())
        .filter(|minutes| *minutes > 0);
    let mut value = untimed(entry.subject, &title(entry));
    value["time"] = json!(stated(&entry.start).map(Moment::clock));
    value["duration"] = json!(minutes.map(|minutes| match (minutes / 60, minutes % 60) {
        (0, minutes) => format!("{minutes}m"),
        (hours, 0) => format!("{hours}h"),
        (hours, minutes) => format!("{hours}h{minutes}m"),
    }));
    if stated(&entry.start).is_some_and(Moment::is_only_utc) {
        let notes = entry.subject.note().map(|note| format!("{note}\n")).unwrap_or_default();
        value["notes"] = json!(notes + "The time is in UTC.");
    }
    // A choice names its options, so it is as private as any of them.
    if let Some(option) =
        entry.options.iter().map(|option| option.subject).max_by_key(|option| option.visibility())
    {
        value["visibility"] = json!(visibility(option));
    }
    value
}

/// Adds the keys that every kind of booking ends with.
fn booked(mut value: Value, subject: Subject<'_>) -> Value {
    let booking = subject.booking();
    value["confirmation"] = json!(booking.and_then(|booking| booking.reference.as_ref()));
    value["notes"] = json!(booking.and_then(|booking| booking.note.as_ref()));
    value["visibility"] = json!(visibility(subject));
    value
}

fn bookings(timeline: &Timeline<'_>) -> Value {
    let reference = |subject: Subject<'_>| subject.booking().and_then(|booking| booking.reference.clone());
    let mut flights = Vec::new();
    let mut reservations = Vec::new();
    let mut other: Vec<Value> = Vec::new();
    let mut booked_stops = HashSet::new();
    let listed = timeline.entries().flat_map(|(day, entry)| {
        let ends = entry.subject.leg().into_iter().flat_map(|leg| [leg.from, leg.to]).flatten();
        let unlisted = ends
            .filter(|end| timeline.catalogue.listings(end).is_empty())
            .map(|end| (Subject::Stop(end), None));
        unlisted
            .chain([(entry.subject, stated(&entry.start))])
            .map(move |(subject, start)| (day, subject, start))
    });
    for (day, subject, start) in listed.filter(|(_, subject, _)| subject.status() != Some(Status::Cancelled))
    {
        let booking = subject.booking();
        let start = date_time(start).unwrap_or_else(|| day.day.date.to_string());
        let provider = booking.and_then(|booking| booking.provider.as_ref());
        match subject {
            Subject::Route(leg) if leg.route.mode == Mode::Fly => {
                let [from, to] = [leg.from, leg.to]
                    .map(|end| end.map_or("", |stop| stop.code.as_ref().unwrap_or(&stop.name)));
                let number = booking.and_then(|booking| booking.number.as_ref());
                flights.push(booked(
                    json!({"flight": number, "route": format!("{from} → {to}"), "datetime": start}),
                    subject,
                ));
            }
            _ if booking.is_none()
                || subject
                    .stop()
                    .is_some_and(|stop| stop.is_accommodation() || !booked_stops.insert(&stop.id)) => {}
            Subject::Stop(stop) if provider.is_none() => {
                reservations.push(booked(json!({"name": stop.name, "datetime": start}), subject))
            }
            _ => {
                let kind = subject
                    .leg()
                    .map(journey)
                    .or(subject.stop().map(|stop| stop.goal.clone()))
                    .unwrap_or_default();
                let is_same_hire = |last: &&mut Value| {
                    last["type"] == kind
                        && last["provider"] == json!(provider)
                        && last["confirmation"] == json!(reference(subject))
                        && last["dropoff"].is_null()
                };
                match other.last_mut().filter(is_same_hire) {
                    Some(hire) => hire["dropoff"] = json!(start),
                    None => other.push(booked(
                        json!({"type": kind, "provider": provider, "pickup": start, "dropoff": null}),
                        subject,
                    )),
                }
            }
        }
    }
    let hotel = |stay: &Stay<'_>| {
        let nights = &timeline.days[stay.days.clone()];
        let check_in = nights
            .first()
            .map(|day| day.day.date)
            .or(stay.check_in.as_ref().map(|moment| moment.local().date()));
        let check_out = stay
            .check_out
            .as_ref()
            .map(|moment| moment.local().date())
            .or(nights.last().and_then(|day| day.day.date.tomorrow().ok()));
        let [check_in, check_out] = [check_in, check_out].map(|date| date.map(|date| date.to_string()));
        let stop = stay.stop;
        let hotel = json!({"name": stop.name, "address": stop.whereabouts(), "checkin": check_in, "checkout": check_out});
        let mut hotel = booked(hotel, Subject::Stop(stop));
        if let Some(note) = &stop.note {
            // The importer takes a booking's notes to be confidential, unless they are marked.
            hotel["booking_notes"] = hotel["notes"].take();
            hotel["notes"] = json!(note);
            hotel["notes_are_shared"] = json!(true);
        }
        hotel["private_notes"] = json!(stop.private_note);
        hotel
    };
    let hotels: Vec<Value> =
        timeline.stays.iter().filter(|stay| !Subject::Stop(stay.stop).is_called_off()).map(hotel).collect();
    json!({"flights": flights, "hotels": hotels, "reservations": reservations, "other": other})
}

fn budget(trip: &Itinerary, notices: &mut Notices) -> Value {
    let planned = trip.budget.as_ref().map(|budget| trip.money(budget.amt, budget.cur));
    let amounts = || trip.expenses.iter().map(|expense| (expense, trip.money(expense.amt, expense.cur)));
    let currency = planned
        .or(amounts().next().map(|(_, money)| money))
        .map(|money| money.currency)
        .or(trip.cur)
        .unwrap_or_default();
    let number = |amount: rust_decimal::Decimal| amount.to_string().parse::<serde_json::Number>().ok();
    let (own, foreign): (Vec<_>, Vec<_>) = amounts().partition(|(_, money)| money.currency == currency);
    if !foreign.is_empty() {
        notices.push(format!(
            "a trip file has one currency, so {} not in {currency} were left out",
            counted(foreign.len(), "expense")
        ));
    }
    let expenses = own.into_iter().map(|(expense, money)| {
        json!({"date": expense.date.map(|date| date.to_string()), "item": expense.item, "amount": number(money.amount), "category": expense.cat.map(|cat| cat.as_str())})
    });
    json!({
        "currency": (currency != Default::default()).then(|| currency.as_str()),
        "planned": number(planned.map(|money| money.amount).unwrap_or_default()),
        "expenses": expenses.collect::<Vec<_>>(),
    })
}

/// Leaves out the keys whose value is null. `first_indent` has the dash of a list's entry.
fn write_map(map: &Map<String, Value>, first_indent: &str, indent: &str, out: &mut String) {
    for (index, (key, value)) in map.iter().filter(|(_, value)| !value.is_null()).enumerate() {
        out.extend([if index == 0 { first_indent } else { indent }, key, ":"]);
        match value {
            Value::Object(inner) => {
                out.push('\n');
                write_map(inner, &format!("{indent}  "), &format!("{indent}  "), out);
            }
            Value::Array(list) if !list.is_empty() => {
                out.push('\n');
                list.iter().filter_map(Value::as_object).for_each(|inner| {
                    write_map(inner, &format!("{indent}  - "), &format!("{indent}    "), out)
                });
            }
            // YAML's double-quoted strings take JSON's escapes.
            Value::String(text) => out.extend([" ", &quote::quote(text, Dialect::Json), "\n"]),
            other => out.extend([" ", &other.to_string(), "\n"]),
        }
    }
}

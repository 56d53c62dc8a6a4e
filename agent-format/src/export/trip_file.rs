//! The YAML trip log. Every string is quoted, so that no parser takes `00481127` or `19:30` for a number.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::agenda::journey;
use crate::diagnostic::wording::listed;
use crate::model::record::visit_fields;
use crate::model::{Category, Itinerary, Mode, Status, Stop};
use crate::syntax::{Dialect, quote};
use crate::timeline::{Entry, Moment, Stay, Subject, TimedDay, Timeline};

/// The fields that go into a trip file, by record.
const CARRIED: &[(&str, &[&str])] = &[
    (
        "itinerary",
        &[
            "name",
            "summary",
            "cur",
            "status",
            "note",
            "private_note",
            "budget",
            "contact",
            "expense",
            "stop",
            "route",
            "day",
        ],
    ),
    ("stop", &["id", "name", "cat", "addr", "dur", "dep", "arr", "note", "code", "status", "booking"]),
    ("route", &["id", "from", "to", "mode", "dur", "dep", "note", "status", "booking"]),
    ("day", &["date", "item"]),
    ("item", &["ref", "txt"]),
    ("flex", &["pick", "option"]),
    ("dur", &["min"]),
    ("booking", &["ref", "provider", "number"]),
    ("budget", &["amt", "cur"]),
    ("contact", &["name", "phone"]),
    ("expense", &["date", "item", "amt", "cur", "cat"]),
];

pub(super) fn write(timeline: &Timeline<'_>, notices: &mut Vec<String>) -> String {
    let trip = timeline.trip;
    let dates = || trip.days.iter().map(|day| day.date.to_string());
    let days = timeline
        .days
        .iter()
        .map(|day| json!({"date": day.day.date.to_string(), "entries": entries(timeline, day)}));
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
    notices.extend(left_out(trip));
    let mut out = String::new();
    document.as_object().into_iter().for_each(|map| write_map(map, "", "", &mut out));
    out
}

fn left_out(trip: &Itinerary) -> Option<String> {
    let mut names = BTreeSet::new();
    visit_fields(trip, &mut |record, field, _| {
        let owner = record.shape().name;
        if CARRIED.iter().any(|(name, fields)| *name == owner && !fields.contains(&field.name)) {
            names.insert(format!("{owner} {}", field.name));
        }
    });
    let catalogue = crate::timeline::catalogue::Catalogue::new(trip);
    if catalogue
        .definitions()
        .filter_map(Subject::status)
        .any(|status| !matches!(status, Status::Done | Status::Skipped))
    {
        names.insert("the status of a booking".to_owned());
    }
    (!names.is_empty()).then(|| format!("a trip file has no place for: {}", listed(names, "and")))
}

fn stated(moment: &Option<Moment>) -> Option<&Moment> {
    moment.as_ref().filter(|moment| moment.is_stated())
}

fn date_time(moment: Option<&Moment>) -> Option<String> {
    moment.map(|moment| moment.local().strftime("%Y-%m-%dT%H:%M").to_string())
}

fn entries(timeline: &Timeline<'_>, day: &TimedDay<'_>) -> Vec<Value> {
    let date = day.day.date;
    let desk = |stay: &Stay<'_>, action: &str, moment: &Option<Moment>| {
        let moment = moment.as_ref().filter(|moment| moment.local().date() == date)?;
        Some(
            json!({"time": moment.clock(), "activity": format!("{action} {}", stay.stop.name), "location": stay.stop.name, "type": "accommodation", "status": "planned"}),
        )
    };
    let nearby = || {
        let first = timeline.stays.partition_point(|stay| {
            timeline.days[stay.days.end.min(timeline.days.len() - 1)].day.date < date
        });
        timeline.stays[first..].iter().take(4)
    };
    let check_outs = nearby().filter_map(|stay| desk(stay, "Check out of", &stay.check_out));
    let check_ins = nearby().filter_map(|stay| desk(stay, "Check in at", &stay.check_in));
    let items = day
        .entries
        .iter()
        .filter(|entry| entry.subject.stop().is_none_or(|stop| !is_implied(stop)))
        .map(entry);
    check_outs.chain(items).chain(check_ins).collect()
}

/// A hotel has its booking, and a bare airport is named by its flight.
fn is_implied(stop: &Stop) -> bool {
    let is_bare = stop.arr.is_none()
        && stop.dep.is_none()
        && stop.dur.is_none()
        && stop.note.is_none()
        && stop.booking.is_none();
    stop.is_accommodation() || (stop.code.is_some() && is_bare)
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
        Subject::Unknown => String::new(),
    }
}

fn entry(entry: &Entry<'_>) -> Value {
    let subject = entry.subject;
    let kind = match subject.stop().and_then(|stop| stop.cat) {
        _ if subject.leg().is_some() => "travel",
        Some(Category::Transport) => "travel",
        Some(Category::Food | Category::Drink) => "food",
        _ if subject.stop().is_some_and(|stop| stop.goal == "Meeting") => "meeting",
        Some(Category::Other | Category::Rest) | None => "other",
        Some(_) => "activity",
    };
    let status = match subject.status() {
        Some(Status::Done) => "completed",
        Some(Status::Cancelled | Status::Skipped) => "skipped",
        _ => "planned",
    };
    let between_stated =
        stated(&entry.end).zip(stated(&entry.start)).and_then(|(end, start)| end.since(start));
    let minutes = between_stated
        .or(subject.dur().and_then(|dur| dur.min).map(|min| min.duration()))
        .map(|length| length.as_mins())
        .filter(|minutes| *minutes > 0);
    json!({
        "time": stated(&entry.start).map(Moment::clock),
        "activity": title(entry),
        "location": subject.stop().and_then(|stop| stop.addr.as_deref()),
        "type": kind,
        "status": status,
        "notes": subject.note(),
        "duration": minutes.map(|minutes| match (minutes / 60, minutes % 60) {
            (0, minutes) => format!("{minutes}m"),
            (hours, 0) => format!("{hours}h"),
            (hours, minutes) => format!("{hours}h{minutes}m"),
        }),
    })
}

fn bookings(timeline: &Timeline<'_>) -> Value {
    let reference = |subject: Subject<'_>| subject.booking().and_then(|booking| booking.reference.clone());
    let (mut flights, mut reservations, mut other) = (Vec::new(), Vec::new(), Vec::<Value>::new());
    let mut booked_stops = BTreeSet::new();
    for (day, entry) in
        timeline.entries().filter(|(_, entry)| entry.subject.status() != Some(Status::Cancelled))
    {
        let (subject, booking) = (entry.subject, entry.subject.booking());
        let start = date_time(stated(&entry.start)).unwrap_or_else(|| day.day.date.to_string());
        let provider = booking.and_then(|booking| booking.provider.as_ref());
        match subject {
            Subject::Route(leg) if leg.route.mode == Mode::Fly => {
                let [from, to] = [leg.from, leg.to]
                    .map(|end| end.map_or("", |stop| stop.code.as_ref().unwrap_or(&stop.name)));
                let number = booking.and_then(|booking| booking.number.as_ref());
                flights.push(json!({"flight": number, "route": format!("{from} → {to}"), "datetime": start, "confirmation": reference(subject)}));
            }
            _ if booking.is_none()
                || subject
                    .stop()
                    .is_some_and(|stop| stop.is_accommodation() || !booked_stops.insert(&stop.id)) => {}
            Subject::Stop(stop) if provider.is_none() => reservations
                .push(json!({"name": stop.name, "datetime": start, "confirmation": reference(subject)})),
            _ => {
                let kind = subject.stop().map_or_else(|| title(entry), |stop| stop.goal.clone());
                let is_same_hire = |last: &&mut Value| {
                    last["type"] == kind
                        && last["provider"] == json!(provider)
                        && last["confirmation"] == json!(reference(subject))
                        && last["dropoff"].is_null()
                };
                match other.last_mut().filter(is_same_hire) {
                    Some(hire) => hire["dropoff"] = json!(start),
                    None => other.push(json!({"type": kind, "provider": provider, "pickup": start, "dropoff": null, "confirmation": reference(subject)})),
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
        json!({"name": stop.name, "address": stop.addr, "checkin": check_in, "checkout": check_out, "confirmation": reference(Subject::Stop(stop)), "notes": stop.note})
    };
    let hotels: Vec<Value> =
        timeline.stays.iter().filter(|stay| !Subject::Stop(stay.stop).is_called_off()).map(hotel).collect();
    json!({"flights": flights, "hotels": hotels, "reservations": reservations, "other": other})
}

fn budget(trip: &Itinerary, notices: &mut Vec<String>) -> Value {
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
            crate::diagnostic::wording::counted(foreign.len(), "expense")
        ));
    }
    let expenses = own.into_iter().map(|(expense, money)| {
        json!({"date": expense.date.map(|date| date.to_string()), "item": expense.item, "amount": number(money.amount), "category": expense.cat.map(|cat| cat.as_str())})
    });
    json!({
        "currency": Some(currency.as_str()).filter(|_| currency != Default::default()),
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

//! One VEVENT, as the standard has it.

use super::content::{Component, Property};
use super::event::{Event, When, instance_uid};
use super::time_zones::{Zones, stamp};
use crate::parts;
use crate::sift::append;
use crate::source::Source;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::model::Revision;
use oitin_core::model::{Coord, Status, Stop, Visibility};
use oitin_core::read::Version;
use oitin_core::sensitive::links::is_only_words;

/// `is_cancellation` is for a calendar with `METHOD:CANCEL`.
pub(super) fn read(
    component: &Component,
    is_cancellation: bool,
    zones: &Zones<'_>,
    source: &Source,
) -> Option<Event> {
    if let Some(fault) = &component.fault {
        source.report(fault.clone());
        return None;
    }
    let word = |name: &str| component.text(name).unwrap_or_default().to_uppercase();
    let status = match word("STATUS").as_str() {
        _ if is_cancellation => Some(Status::Cancelled),
        "CANCELLED" => Some(Status::Cancelled),
        "TENTATIVE" => Some(Status::Tentative),
        "CONFIRMED" => Some(Status::Confirmed),
        _ => None,
    };
    // A changed date of a repeating event has the UID of the series.
    let instance = component.get("RECURRENCE-ID").and_then(|instance| zones.when(instance, source));
    let uid =
        component.text("UID").map(|uid| instance.map_or(uid.clone(), |start| instance_uid(&uid, &start)));
    let modified =
        ["LAST-MODIFIED", "DTSTAMP"].iter().filter_map(|name| stamp(&component.get(name)?.value)).max();
    let sequence = word("SEQUENCE").parse::<u32>().unwrap_or_default().into();
    let [who, with] = people(component, source);
    // By RFC 5546 a CANCEL with no status takes only its attendees off the event.
    let invited = || people_among(component.all("ATTENDEE"), source);
    if is_cancellation && component.get("STATUS").is_none() && uid.is_some() && !invited()[0].is_empty() {
        let [names, _] = invited();
        let revision = |name| Revision {
            uid: uid.clone(),
            who: Some(name),
            ..Revision::of(Version { sequence, modified })
        };
        source.revisions.borrow_mut().extend(names.into_iter().map(revision));
        return None;
    }
    // A check-out of ours is shown before the day's first departure, and has its own time beside that.
    let Some(start) =
        ["X-OITIN-LATEST", "DTSTART", "RECURRENCE-ID"].iter().find_map(|name| component.get(name))
    else {
        if status == Some(Status::Cancelled) && uid.is_some() {
            let version = Version { sequence, modified };
            source.revisions.borrow_mut().push(Revision { uid, ..Revision::of(version) });
        } else {
            source.missing(component.span, "this event has no DTSTART", "add it; an import guesses nothing");
        }
        return None;
    };
    let mut start = zones.when(start, source)?;
    let mut end = match component.get("DTEND") {
        Some(end) => zones.when(end, source),
        None => after(&start, component, zones, source),
    };
    if is_all_day_in_outlook(component) {
        start = nearest_midnight(&start);
        end = end.as_ref().map(nearest_midnight);
    }

    let title = component.text("SUMMARY").unwrap_or_else(|| "Untitled event".to_owned());
    let mut details = Stop {
        addr: component.text("LOCATION"),
        // Nothing says which of its words are for sharing.
        private_note: component.text("DESCRIPTION"),
        coord: component.get("GEO").and_then(|geo| position(geo, source)),
        url: component.get("URL").and_then(|url| url.value.trim().parse().ok()),
        status,
        visibility: matches!(word("CLASS").as_str(), "PRIVATE" | "CONFIDENTIAL")
            .then_some(Visibility::Private),
        who,
        with,
        ..parts::stop(title, "Event", None, component.span)
    };
    // An event with no UID gets no `origin`, by which a shared copy would know to be careful with its link.
    details.url.take_if(|url| uid.is_none() && !is_only_words(url.as_str()));
    let unusable_link = if details.url.is_none() { component.text("URL") } else { None };
    append(&mut details.private_note, unusable_link);
    Some(Event { uid, start, end, sequence, modified, details, ..Event::default() })
}

pub(super) fn is_all_day_in_outlook(component: &Component) -> bool {
    component.text("X-MICROSOFT-CDO-ALLDAYEVENT").is_some_and(|mark| mark.eq_ignore_ascii_case("TRUE"))
}

/// The travellers whom it invites, and the others whom they meet.
fn people(component: &Component, source: &Source) -> [Vec<String>; 2] {
    let is_someone = |it: &&Property| it.parameter("CN").is_some() || component.get("ATTENDEE").is_some();
    people_among(
        component.get("ORGANIZER").filter(is_someone).into_iter().chain(component.all("ATTENDEE")),
        source,
    )
}

fn people_among<'c>(people: impl Iterator<Item = &'c Property>, source: &Source) -> [Vec<String>; 2] {
    let [mut going, mut declined, mut met] = [const { Vec::new() }; 3];
    for person in people {
        let address = person.value.trim().split_once(':').map_or(person.value.trim(), |(_, address)| address);
        let name = person.parameter("CN").unwrap_or(address).trim();
        let has_declined = person.parameter("PARTSTAT").is_some_and(|it| it.eq_ignore_ascii_case("DECLINED"));
        let (names, name) = match source.known().and_then(|trip| trip.traveller(name, address)) {
            Some(traveller) if has_declined => (&mut declined, traveller),
            Some(traveller) => (&mut going, traveller),
            None => (&mut met, name),
        };
        if !name.is_empty() && !names.iter().take(MOST_COMPARED).any(|known| known == name) {
            names.push(name.to_owned());
        }
    }
    // It is none of the others' for being declined.
    [if going.is_empty() { declined } else { going }, met]
}

/// The organiser and the travellers come early among those who are named twice. It keeps the work linear.
const MOST_COMPARED: usize = 64;

/// Outlook gives an all-day event's midnights on its owner's clock, or those in UTC.
pub(super) fn nearest_midnight(when: &When) -> When {
    When::date(when.local.saturating_add(jiff::SignedDuration::from_hours(12)).date())
}

/// The end that a DURATION gives. Its days are calendar days, and its hours exact.
fn after(start: &When, component: &Component, zones: &Zones<'_>, source: &Source) -> Option<When> {
    let property = component.get("DURATION")?;
    let end = || {
        let length: jiff::Span = property.value.trim().parse().ok()?;
        let days = jiff::Span::new().weeks(length.get_weeks()).days(length.get_days());
        let hours = length.weeks(0).days(0).to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
        let day = same_clock(start, start.local.checked_add(days).ok()?, component, zones);
        let end = When { local: day.local.checked_add(hours).ok()?, ..day };
        Some(start.zone.as_ref().and_then(|zone| end.in_zone(zone)).unwrap_or(end))
    };
    end().or_else(|| {
        source.invalid(property.span, "invalid DURATION", "write it like PT1H30M");
        None
    })
}

/// Another wall-clock time, in the zone of an event's start.
pub(super) fn same_clock(
    start: &When,
    local: jiff::civil::DateTime,
    component: &Component,
    zones: &Zones<'_>,
) -> When {
    if start.is_date || start.is_bare_utc {
        return When { local, ..start.clone() };
    }
    zones.on_clock(local, component.get("DTSTART").and_then(|start| start.parameter("TZID")).map(str::trim))
}

fn position(geo: &Property, source: &Source) -> Option<Coord> {
    let value = geo.value.replace('\\', "");
    let coord = value.split_once([';', ',']).and_then(|(lat, lng)| parts::position(lat, lng, geo.span));
    if coord.is_none() {
        source.notice(format!("left out the GEO {}, which is no position", quoted(value)));
    }
    coord
}

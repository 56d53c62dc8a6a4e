//! iCalendar (RFC 5545). The `X-OITIN-` properties let the importer take a calendar back.

mod data;
pub mod lines;
mod zones;

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};

use super::Audience;
use super::agenda::{About, Agenda, AgendaDay, Row, Topic, what_lapses};
use data::{Data, Times};
use lines::Lines;
use oitin_core::diagnostic::Notices;
use oitin_core::model::{Id, Item, Itinerary, Status, Stop, Visibility, digest};
use oitin_core::timeline::deadlines::{Deadline, Lapse};
use oitin_core::timeline::former::Dates;
use oitin_core::timeline::{Moment, Subject, TimedDay, Timeline};
use oitin_core::words::plain;

/// Long enough to show in a calendar, and too short to look like the whole stay.
const CHECK_IN_LENGTH: SignedDuration = SignedDuration::from_mins(15);

struct Calendar<'a> {
    trip: &'a Itinerary,
    events: Lines,
    zones: zones::Used,
    stamp: Timestamp,
    trip_key: u64,
    /// How many events each stop and route has had.
    counts: HashMap<(&'static str, &'a Id), usize>,
    has_floating_times: bool,
    credit: Option<&'static str>,
}

pub(super) fn write(agenda: &Agenda<'_>, now: Option<Timestamp>, notices: &mut Notices) -> String {
    let trip = agenda.timeline.trip;
    let mut calendar = Calendar {
        trip,
        events: Lines::default(),
        zones: zones::Used::default(),
        stamp: trip.created_at.as_ref().map(|created| created.instant()).or(now).unwrap_or_default(),
        trip_key: trip_key(trip),
        counts: HashMap::new(),
        has_floating_times: false,
        credit: trip.map_credit(),
    };
    let mut repeats = HashMap::new();
    for day in &agenda.days {
        let repeat = *repeats.entry(day.timed.day.date).and_modify(|count| *count += 1).or_insert(1);
        calendar.all_day_event(agenda, day, repeat);
        day.rows.iter().filter(|row| has_own_event(row)).for_each(|row| calendar.item_event(day, row));
    }
    let timeline = agenda.timeline;
    let stays = timeline.stays.iter().filter(|stay| !Subject::Stop(stay.stop).is_called_off());
    let stays = stays.map(|stay| (stay.stop, timeline.dates_of(stay))).chain(timeline.former_stays());
    stays.for_each(|(stop, dates)| calendar.stay_events(stop, &dates, timeline));
    timeline.deadlines().iter().for_each(|deadline| calendar.deadline_event(deadline));
    if calendar.has_floating_times {
        notices.push("some times have no zone, so a calendar will show them on whatever clock it is set to; add a `tz`".to_owned());
    }

    let mut out = Lines::default();
    out.raw("BEGIN", "VCALENDAR")
        .raw("VERSION", "2.0")
        .raw("PRODID", "-//oitin//oitin//EN")
        .raw("CALSCALE", "GREGORIAN");
    out.text("X-WR-CALNAME", &agenda.title);
    if agenda.audience != Audience::Internal {
        out.raw("X-OITIN-AUDIENCE", agenda.audience.name());
    }
    if let Some(summary) = &agenda.summary {
        out.text("X-WR-CALDESC", summary);
    }
    calendar.zones.define(&mut out, notices);
    out.append(calendar.events).raw("END", "VCALENDAR");
    out.into()
}

/// The year keeps an annual trip from replacing last year's events.
fn trip_key(trip: &Itinerary) -> u64 {
    let year = trip.days.first().map_or(0, |day| day.date.year());
    digest(format!("{year} {}", trip.name))
}

/// A stop that is only passed through has no time of its own to put in a calendar.
fn has_own_event(row: &Row<'_>) -> bool {
    let Some(entry) = row.entry else { return false };
    let has_time =
        entry.end.is_some() || entry.start.as_ref().is_some_and(|start| start.is_stated() || row.is_route());
    has_time && entry.subject.id().is_some()
}

impl<'a> Calendar<'a> {
    /// A UID holds no time or position, so that importing a changed plan updates its events.
    fn begin(&mut self, kind: &str, name: &str) {
        let name = percent_encoding::utf8_percent_encode(
            name,
            const { &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'.') },
        );
        self.events.raw("BEGIN", "VEVENT").raw("UID", &format!("{:016x}.{kind}.{name}@oitin", self.trip_key));
        self.events.raw("DTSTAMP", &lines::utc(self.stamp)).raw("X-OITIN-KIND", kind);
    }

    fn begin_numbered(&mut self, kind: &'static str, id: &'a Id) {
        let count = *self.counts.entry((kind, id)).and_modify(|count| *count += 1).or_insert(1);
        self.begin(kind, &format!("{id}.{count}"));
    }

    fn time(&mut self, name: &str, moment: &Moment) {
        self.has_floating_times |= moment.instant().is_none();
        self.zones.note(moment);
        self.events.time(name, moment);
    }

    fn all_day_event(&mut self, agenda: &Agenda<'_>, day: &AgendaDay<'_>, repeat: usize) {
        let mut lines = Vec::new();
        for row in day.rows.iter().filter(|row| !has_own_event(row)) {
            describe(row, "", &mut lines);
        }
        lines.extend(day.night.as_ref().map(|night| format!("Night: {night}")));
        for section in agenda
            .sections
            .iter()
            .filter(|section| day.number == 1 && matches!(section.topic, Topic::Deadlines | Topic::Unlisted))
        {
            lines.extend(section.lines.iter().map(|line| format!("{}: {line}", section.title())));
        }
        if lines.is_empty() && day.note.is_none() && !day.rows.is_empty() {
            return;
        }
        let date = day.timed.day.date;
        self.begin("day", &format!("{date}.{repeat}"));
        self.events.date("DTSTART", date).date("DTEND", date.tomorrow().unwrap_or(date));
        let note = day.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
        self.events.text("SUMMARY", &format!("{}, day {}{note}", agenda.title, day.number));
        lines.extend(self.credit.map(str::to_owned));
        lines.extend(self.trip.timetable_credit().map(|credit| plain(&credit)));
        self.describe(&lines);

        let mut data = Data::new(self.trip, date, Some(day.timed));
        // For each item, the start of the last event before it.
        let mut after = Vec::new();
        let mut last_start = "-".to_owned();
        let unlisted = if day.number == 1 { &agenda.unlisted[..] } else { &[] };
        unlisted.iter().for_each(|row| data.define(row.subject, Times::Kept));
        let mut is_shared = unlisted.iter().all(|row| row.subject.visibility() == Visibility::Shared);
        for row in &day.rows {
            if has_own_event(row) {
                last_start = row
                    .entry
                    .and_then(|entry| entry.start.as_ref().or(entry.end.as_ref()))
                    .map_or(last_start, Moment::to_string);
                continue;
            }
            data.define(row.subject, Times::Dropped);
            row.options.iter().for_each(|option| data.define(option.subject, Times::Kept));
            data.list(
                row.entry
                    .map(|entry| entry.item.clone())
                    .unwrap_or_else(|| Item::stop(row.subject.id().cloned().unwrap_or_default())),
            );
            after.push(last_start.clone());
            is_shared &= std::iter::once(row)
                .chain(&row.options)
                .all(|row| row.subject.visibility() == Visibility::Shared);
        }
        is_shared &= day.timed.beds().all(|bed| Subject::Stop(bed).visibility() == Visibility::Shared);
        self.events.text("X-OITIN-DATA", &data.text()).raw("X-OITIN-AFTER", &after.join(" "));
        self.events.raw("CLASS", if is_shared { "" } else { "PRIVATE" });
        self.events.raw("TRANSP", "TRANSPARENT").end_event();
    }

    /// The digest shows the importer whether someone has written more into the description.
    fn describe(&mut self, lines: &[String]) {
        let description = lines.join("\n");
        self.events.text("DESCRIPTION", &description);
        self.events.raw("X-OITIN-DIGEST", &format!("{:016x}", digest(description.trim())));
    }

    fn own_data(&mut self, subject: Subject<'_>, moment: &Moment, day: Option<&TimedDay<'_>>) {
        let mut data = Data::new(self.trip, moment.local().date(), day);
        data.define(subject, Times::Dropped);
        self.events.text("X-OITIN-DATA", &data.text());
    }

    fn item_event(&mut self, day: &AgendaDay<'_>, row: &Row<'a>) {
        let Some(entry) = row.entry else { return };
        let subject = row.subject;
        let (Some(id), Some(start)) = (subject.id(), entry.start.as_ref().or(entry.end.as_ref())) else {
            return;
        };
        self.begin_numbered(entry.item.kind().name(), id);
        self.time("DTSTART", start);
        let end =
            entry.end.as_ref().filter(|end| end.since(start).is_some_and(|length| length.is_positive()));
        end.into_iter().for_each(|end| self.time("DTEND", end));

        let estimated: Vec<&str> = [("start", Some(start)), ("end", end)]
            .into_iter()
            .filter(|(_, moment)| moment.is_some_and(|moment| !moment.is_stated()))
            .map(|(name, _)| name)
            .collect();
        let mut lines = Vec::new();
        if !estimated.is_empty() {
            self.events.raw("X-OITIN-ESTIMATED", &estimated.join(" "));
            lines.push(format!("Estimated {}: the earliest that the plan allows.", estimated.join(" and ")));
        }
        if entry.start.is_none() {
            self.events.raw("X-OITIN-ONLY", "end");
        }
        let prefix = match (&entry.start, row.is_route()) {
            (Some(_), _) => "",
            (None, true) => "Arrive: ",
            (None, false) => "Leave ",
        };
        let suffix = if start.is_stated() { "" } else { " (estimated time)" };
        self.events.text("SUMMARY", &format!("{prefix}{}{}{suffix}", row.title, status_mark(subject)));
        lines.extend(row.description(&About::of(subject, Some(day.timed.day.date))));
        lines.extend(
            self.trip.timetable_credit().filter(|_| !row.rides.is_empty()).map(|credit| plain(&credit)),
        );
        lines.extend(row.directions.as_ref().map(|url| format!("Directions: {url}")));
        if let Some(leg) = subject.leg() {
            let [from, to] = leg.end_names().map(plain);
            self.events
                .raw("X-OITIN-MODE", leg.route.mode.as_str())
                .text("X-OITIN-FROM", &from)
                .text("X-OITIN-TO", &to);
        }
        self.own_data(subject, start, Some(day.timed));
        self.end_event(subject, subject.stop().or(subject.leg().and_then(|leg| leg.from)), &lines);
    }

    fn stay_events(&mut self, stop: &'a Stop, stay: &Dates, timeline: &Timeline<'_>) {
        let subject = Subject::Stop(stop);
        // The check-in and the check-out leave the days between them with no sign of the hotel.
        if (stay.nights.end - stay.nights.start).get_days() > 1 {
            self.begin_numbered("stay", &stop.id);
            self.events.date("DTSTART", stay.nights.start).date("DTEND", stay.nights.end);
            let title = format!("Stay: {}{}", plain(&stop.name), status_mark(subject));
            self.events.text("SUMMARY", &title).raw("TRANSP", "TRANSPARENT");
            self.end_event(subject, Some(stop), &[]);
        }
        for (kind, title, moment) in
            [("check-in", "Check-in", &stay.check_in), ("check-out", "Check-out", &stay.check_out)]
        {
            let Some(moment) = moment else { continue };
            self.begin_numbered(kind, &stop.id);
            let leaves = if kind == "check-out" { leaving(stop, moment, timeline) } else { None };
            let start = leaves.map(|leaves| leaves.plus(-CHECK_IN_LENGTH));
            self.time("DTSTART", start.as_ref().unwrap_or(moment));
            self.time("DTEND", &start.as_ref().unwrap_or(moment).plus(CHECK_IN_LENGTH));
            let latest =
                start.map(|_| format!("Check-out is by {}, but you leave before that.", moment.clock()));
            if latest.is_some() {
                self.events.time("X-OITIN-LATEST", moment);
            }
            self.events
                .text("SUMMARY", &format!("{title}: {}{}", plain(&stop.name), status_mark(subject)))
                .raw("TRANSP", "TRANSPARENT");
            self.own_data(subject, moment, None);
            let About { note, details, .. } = About::of(subject, Some(stay.nights.start));
            self.end_event(
                subject,
                Some(stop),
                &latest.into_iter().chain(note).chain(details).collect::<Vec<_>>(),
            );
        }
    }

    /// The booking's own event carries the deadline for the importer, which passes over this one.
    fn deadline_event(&mut self, deadline: &Deadline<'a>) {
        let Some((moment, id)) = deadline.moment.as_ref().zip(deadline.subject.id()) else { return };
        let title = format!("Deadline: {}", what_lapses(deadline));
        self.begin_numbered("deadline", id);
        if deadline.at.is_only_a_date() {
            self.events.raw("DTSTART;VALUE=DATE", &moment.local().strftime("%Y%m%d").to_string());
        } else {
            self.time("DTSTART", moment);
        }
        let is_shared = deadline.lapse == Lapse::Due && deadline.subject.visibility() == Visibility::Shared;
        self.events
            .text("SUMMARY", &title)
            .raw("TRANSP", "TRANSPARENT")
            .raw("CLASS", if is_shared { "" } else { "PRIVATE" });
        self.events
            .raw("BEGIN", "VALARM")
            .raw("ACTION", "DISPLAY")
            .text("DESCRIPTION", &title)
            .raw("TRIGGER", "-P1D");
        self.events.raw("END", "VALARM").raw("END", "VEVENT");
    }

    fn end_event(&mut self, subject: Subject<'_>, place: Option<&Stop>, description: &[String]) {
        let credit = place.and(self.credit).map(str::to_owned);
        self.describe(&[description, credit.as_slice()].concat());
        let events = &mut self.events;
        if let Some(stop) = subject.stop() {
            events
                .text("X-OITIN-NAME", &plain(&stop.name))
                .raw("CATEGORIES", stop.cat.map_or("", |cat| cat.as_str()));
        }
        if let Some(place) = place {
            events.text(
                "LOCATION",
                &plain(
                    &place.whereabouts().map_or(place.name.clone(), |addr| format!("{}, {addr}", place.name)),
                ),
            );
            events.raw(
                "GEO",
                &place.coord.as_ref().map(|coord| format!("{};{}", coord.lat, coord.lng)).unwrap_or_default(),
            );
        }
        let status = match subject.status() {
            Some(Status::Cancelled | Status::Skipped) => "CANCELLED",
            Some(Status::Tentative) => "TENTATIVE",
            Some(Status::Confirmed | Status::Done) => "CONFIRMED",
            _ => "",
        };
        let class = if subject.visibility() != Visibility::Shared { "PRIVATE" } else { "" };
        events.raw("URL", &subject.url().and_then(|url| url.link()).unwrap_or_default());
        events.raw("STATUS", status).raw("CLASS", class).end_event();
    }
}

/// The day's first departure, if that comes before the check-out and nobody is back at the hotel in time for it.
fn leaving<'t>(hotel: &Stop, check_out: &Moment, timeline: &'t Timeline<'_>) -> Option<&'t Moment> {
    let date = check_out.local().date();
    let day = timeline
        .days
        .get(timeline.days.partition_point(|day| day.day.date < date))
        .filter(|day| day.day.date == date)?;
    let is_early =
        |moment: &&Moment| check_out.plus(CHECK_IN_LENGTH).since(moment).is_some_and(|it| it.is_positive());
    let is_here = |place: Option<&Stop>| place.is_some_and(|stop| stop.id == hotel.id);
    let mut first = None;
    for entry in day.happening().filter(|entry| entry.subject.id().is_some()) {
        if !is_here(entry.last_place()) {
            first = first.or(entry.start.as_ref());
        } else if entry.end.as_ref().or(entry.start.as_ref()).is_some_and(|back| is_early(&back)) {
            first = None;
        }
    }
    first.filter(is_early)
}

/// Many calendars do not show `STATUS`.
fn status_mark(subject: Subject<'_>) -> String {
    let status = subject.status().filter(|status| status.is_called_off() || *status == Status::Tentative);
    status.map(|status| format!(" ({status})")).unwrap_or_default()
}

fn describe(row: &Row<'_>, indent: &str, lines: &mut Vec<String>) {
    let times = row.times().map(|times| times + " ").unwrap_or_default();
    lines.push(format!("{indent}• {times}{}{}", row.title, row.marks_in_brackets()));
    let about = &row.about;
    let details = about.addr.iter().cloned().chain(row.description(about)).chain(about.link.clone());
    lines.extend(details.map(|line| format!("{indent}   {line}")));
    row.options.iter().for_each(|option| describe(option, "   ", lines));
}

use std::ops::Range;

use jiff::civil::{Date, DateTime};

use super::closed_by_note::closed_weekdays;
use super::daylight::clock;
use super::other_day::other_day;
use crate::diagnostic::wording::{listed, quoted, shortened};
use crate::diagnostic::{Diagnostic, Findings, Severity, rule};
use crate::model::record::Record;
use crate::model::{Day, Key, Status, Stop};
use crate::rules::Context;
use crate::timeline::conflict::{Closed, Conflict, Miss};
use crate::timeline::durations::spoken;
use crate::timeline::intent::Words;
use crate::timeline::walk::of_the_day;
use crate::timeline::{Subject, Timeline};
use crate::world::LocalHours;
use crate::world::holidays;

rule! {
    /// A visit outside a stop's `hours`, or on a weekday that its own note calls closed.
    ///
    /// A visit with no stated time waits until the place opens, and one may start 30 minutes early to queue. It is an
    /// error if no part of the visit can be within the hours. It is a warning if the visit is only cut short, is
    /// one option of a flex block, or may be allowed by a remark in the hours, and if only the note says so.
    /// Accommodation is not checked, nor a stop whose goal is only to see it from outside. A booked visit with a
    /// stated time may lie outside the hours of a day on which the place opens.
    ///
    /// Bad:
    /// ```kdl
    /// stop reis "Museu Soares dos Reis" "See the sculpture" hours="Tu-Su 10:00-18:00"
    /// day "2027-04-19" { stop reis; }
    /// day "2027-04-20" { txt "Foz"; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop reis "Museu Soares dos Reis" "See the sculpture" hours="Tu-Su 10:00-18:00"
    /// day "2027-04-19" { txt "Foz"; }
    /// day "2027-04-20" { stop reis; }
    /// ```
    RULE = "closed", World, Error
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    let mut reported = std::collections::HashSet::new();
    for conflict in &timeline.conflicts {
        // Travellers who come at different times may each find it shut.
        if let Conflict::Closed(closed) = conflict
            && reported.insert(std::ptr::from_ref(closed.item))
        {
            findings.extend(by_hours(timeline, closed));
        }
    }
    for (day, entry) in timeline.entries().filter(|(day, _)| !day.day.is_unknown(Key::Date)) {
        let Some(stop) = entry.subject.stop() else { continue };
        let is_planned = !entry.subject.is_called_off() && stop.status != Some(Status::Done);
        let shut = stop.note.as_deref().map(|note| closed_weekdays(note, &stop.name)).unwrap_or_default();
        let date = day.day.date;
        if !is_planned
            || !shut.contains(&date.weekday())
            || stop.is_accommodation()
            || timeline.catalogue.intent(stop).is_from_outside
            || opens_for_a_holiday(timeline, day.day, stop)
        {
            continue;
        }
        if !reported.contains(&std::ptr::from_ref(entry.item)) {
            let message = format!(
                "the note of {} says that it is closed on {}s, and {date} is one",
                shortened(&stop.name),
                date.strftime("%A")
            );
            let better = other_day(timeline, stop, day.day, |other| !shut.contains(&other.date.weekday()));
            let help = better
                .map_or("go somewhere else".to_owned(), |other| format!("move it to {}", long(other.date)));
            let finding = Diagnostic::new(&RULE, entry.span(), message).severity(Severity::Warning);
            findings.push(finding.related(stop.locate(Key::Note), "says so").help(help));
        }
    }
}

fn long(date: Date) -> String {
    date.strftime("%A %-d %B").to_string()
}

pub(crate) fn open_on(local_hours: LocalHours<'_>, date: Date) -> Vec<Range<DateTime>> {
    of_the_day(&local_hours.open_around(date).unwrap_or_default(), date)
}

/// A stop's hours on one day, in words. `None` if it has none, or if only their own text can tell.
pub fn hours_on<'a>(timeline: &Timeline<'a>, day: &'a Day, stop: &'a Stop) -> Option<String> {
    let hours =
        timeline.catalogue.local_hours(day, stop).filter(|it| !it.has_remark() && !it.are_only_days_off())?;
    let open = of_the_day(&hours.open_around(day.date)?, day.date);
    Some(if open.is_empty() {
        "Closed on this day".to_owned()
    } else {
        format!("Open {}", spoken_hours(&open))
    })
}

fn spoken_hours(open: &[Range<DateTime>]) -> String {
    let span = |span: &Range<DateTime>| match span.end.duration_since(span.start).as_hours() {
        24.. => "all day".to_owned(),
        _ => format!("{}–{}", clock(span.start), clock(span.end)),
    };
    listed(open.iter().map(span), "and")
}

/// Whether the date may be a holiday, and the stop's hours or note say that it opens on those.
pub(crate) fn opens_for_a_holiday<'a>(timeline: &Timeline<'a>, day: &'a Day, stop: &'a Stop) -> bool {
    let note = Words::of(stop.note.as_deref());
    let by_note = note.has_any(&["open", "opens"]) && note.has_any(&["holiday*"]);
    let by_hours = stop.hours.as_ref().is_some_and(|hours| hours.as_str().contains("PH"));
    let found = timeline
        .catalogue
        .whereabouts(day, stop)
        .and_then(|place| holidays::between(place, &(day.date..=day.date)));
    (by_note || by_hours) && found.is_some_and(|found| !found.is_empty())
}

fn by_hours<'a>(timeline: &Timeline<'a>, closed: &Closed<'a>) -> Option<Diagnostic> {
    let Closed { stop, day, date, miss, .. } = *closed;
    let local_hours = timeline.catalogue.local_hours(day, stop)?;
    let name = shortened(&stop.name);
    let open = open_on(local_hours, date);
    let holiday = local_hours.holiday_on(date);
    let when = long(date)
        + &holiday.map(|holiday| format!(", a public holiday ({})", holiday.name)).unwrap_or_default();
    let is_stated = closed.start.as_ref().is_some_and(|start| start.is_stated());
    let arrival = closed
        .start
        .as_ref()
        .map(|start| format!("{}{}", start.clock_on(date), if is_stated { "" } else { " at the earliest" }));
    let hours = spoken_hours(&open);
    let message = match (miss, arrival) {
        (Miss::AllDay, _) => format!("{name} is closed on {when}"),
        (Miss::CutShort { until }, arrival) => {
            let start = arrival.map(|arrival| format!(" starts {arrival} and")).unwrap_or_default();
            let over = closed.end.map(|end| end.duration_since(until)).filter(|over| over.is_positive());
            let end =
                over.map_or("does not fit".to_owned(), |over| format!("runs {} past closing", spoken(over)));
            format!("{name} is open {hours} on {when}, but the visit{start} {end}")
        }
        (_, arrival) => format!("{name} is open {hours} on {when}, but the visit starts {}", arrival?),
    };

    let length = timeline.catalogue.shortest(Subject::Stop(stop)).unwrap_or_default();
    let fits = |span: &Range<DateTime>| span.end.duration_since(span.start) >= length;
    let today = open.iter().filter(|span| fits(span)).map(|span| match span.end.saturating_sub(length) {
        latest if latest == span.start => format!("at {}", clock(latest)),
        latest => format!("between {} and {}", clock(span.start), clock(latest)),
    });
    let today = listed(today, "or");
    let better = other_day(timeline, stop, day, |other| open_on(local_hours, other.date).iter().any(fits));
    let help = match better {
        _ if local_hours.are_only_days_off() => format!(
            "its hours, {}, only say when it is closed; begin them with when it is open",
            quoted(local_hours.hours.as_str())
        ),
        _ if !today.is_empty() => format!("start it {today}"),
        Some(other) => format!(
            "move it to {}, when it is open {}",
            long(other.date),
            spoken_hours(&open_on(local_hours, other.date))
        ),
        None => format!(
            "its hours are {}, and no other day that is spent near it would do; choose another place",
            quoted(local_hours.hours.as_str())
        ),
    };

    let is_missed = matches!(miss, Miss::AllDay | Miss::Late | Miss::Early { is_over_first: true });
    let is_country_in_doubt = holiday.is_some() && local_hours.position.is_none();
    let are_hours_in_doubt = local_hours.has_remark() || local_hours.are_only_days_off();
    let is_certain = is_missed && !closed.is_option && !are_hours_in_doubt && !is_country_in_doubt;
    let finding = Diagnostic::new(&RULE, closed.item.record().spans().head, message)
        .severity(if is_certain { Severity::Error } else { Severity::Warning });
    Some(finding.related(stop.locate(Key::Hours), "its hours").help(help))
}

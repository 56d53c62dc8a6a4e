//! The timeline put into words once, for `show`, the calendar, the page, Markdown and chat text to lay out.
//!
//! Every string here is plain text on one line, with no control characters. Each writer escapes it for its own
//! format.

mod about;
mod appendix;
pub(super) mod costs;
mod directions;
mod places;
mod reading;
mod row;
pub(super) mod stays;
pub(super) mod words;

use std::collections::HashMap;

pub(super) use about::About;
pub(super) use appendix::{Section, Topic, spending, what_lapses};
pub(super) use row::{Purpose, Row};
use words::plain_if_any;
pub(crate) use words::{price, prose, total};

use super::Audience;
use super::copy::Copy;
use oitin_core::diagnostic::wording::counted;
use oitin_core::model::Id;
use oitin_core::timeline::party::Party;
use oitin_core::timeline::{Moment, Night, Stay, TimedDay, Timeline};
use oitin_core::words::plain;

pub(super) struct Agenda<'a> {
    pub(super) timeline: &'a Timeline<'a>,
    pub(super) audience: Audience,
    /// Whether the whole trip pays for something that this copy lacks.
    pub(super) lacks_a_price: bool,
    pub(super) title: String,
    pub(super) summary: Option<String>,
    /// `16 Apr 2027 to 18 Apr 2027, 3 days`.
    pub(super) dates: String,
    pub(super) days: Vec<AgendaDay<'a>>,
    /// The stops and routes that are on no day.
    pub(super) unlisted: Vec<Row<'a>>,
    /// What follows the days: costs, deadlines, open questions and the like.
    pub(super) sections: Vec<Section>,
    pub(super) not_checked: Vec<String>,
}

pub(super) struct AgendaDay<'a> {
    pub(super) timed: &'a TimedDay<'a>,
    pub(super) number: usize,
    /// `Friday, 16 Apr 2027`.
    pub(super) date: String,
    pub(super) zone: Option<String>,
    pub(super) note: Option<String>,
    pub(super) rows: Vec<Row<'a>>,
    /// The sights with no time, in a copy for reading.
    pub(super) to_schedule: Vec<Row<'a>>,
    pub(super) night: Option<String>,
    pub(super) cost: Option<String>,
}

impl AgendaDay<'_> {
    pub(super) fn heading(&self) -> String {
        let zone = self.zone.as_ref().map(|zone| format!(" ({zone})")).unwrap_or_default();
        format!("Day {} — {}{zone}", self.number, self.date)
    }
}

impl<'a> Agenda<'a> {
    pub(super) fn new(timeline: &'a Timeline<'a>, copy: &Copy<'_>) -> Self {
        let (trip, audience) = (timeline.trip, copy.audience);
        let stays: HashMap<(usize, &Id), &Stay<'_>> = timeline
            .stays
            .iter()
            .flat_map(|stay| stay.days.clone().map(move |day| ((day, &stay.stop.id), stay)))
            .collect();
        let mut rows = row::Rows::new(timeline, audience);
        let day = |(index, timed): (usize, &'a TimedDay<'a>)| AgendaDay {
            timed,
            number: index + 1,
            date: timed.day.date.strftime("%A, %-d %b %Y").to_string(),
            zone: zone_of(timed),
            note: plain_if_any(timed.day.note.as_deref()),
            rows: rows.of_day(timed),
            to_schedule: Vec::new(),
            night: nights(timeline, index, &stays),
            cost: (!timed.costs.totals.is_empty()).then(|| total(&timed.costs)),
        };
        let days: Vec<AgendaDay<'a>> = timeline.days.iter().enumerate().map(day).collect();
        let unlisted = rows.rest();
        let dates = || trip.days.iter().map(|day| day.date);
        let dates = match dates().min().zip(dates().max()) {
            Some((first, last)) if first < last => {
                let length = usize::try_from((last - first).get_days() + 1).unwrap_or_default();
                format!(
                    "{} to {}, {}",
                    first.strftime("%-d %b %Y"),
                    last.strftime("%-d %b %Y"),
                    counted(length, "day")
                )
            }
            only => {
                only.map_or("No dates yet".to_owned(), |(date, _)| date.strftime("%-d %b %Y").to_string())
            }
        };
        Self {
            timeline,
            audience,
            lacks_a_price: copy.lacks_a_price,
            title: plain(&trip.name),
            summary: plain_if_any(trip.summary.as_deref()),
            dates: trip.status.map_or(dates.clone(), |status| format!("{dates}, {status}")),
            days,
            sections: appendix::sections(timeline, &unlisted, copy),
            unlisted,
            not_checked: appendix::not_checked(timeline),
        }
    }

    /// How to read the times, if any is inferred.
    pub(super) fn legend(&self) -> Option<&'static str> {
        let mut moments = self.timeline.entries().flat_map(|(_, it)| [&it.start, &it.end]).flatten();
        self.has_estimates().then(|| {
            if moments.any(Moment::is_only_utc) {
                "A time with ~ is the earliest that the plan allows."
            } else {
                "Times are local, and one with ~ is the earliest that the plan allows."
            }
        })
    }

    pub(super) fn has_estimates(&self) -> bool {
        let rows = self
            .days
            .iter()
            .flat_map(|day| &day.rows)
            .flat_map(|row| std::iter::once(row).chain(&row.options));
        rows.flat_map(|row| [&row.start, &row.end]).flatten().any(|time| !time.is_stated)
    }

    /// `rises 06:12, sets 20:31`, where a day's place is known.
    pub(super) fn daylight(&self, day: &AgendaDay<'a>) -> Option<String> {
        let events = ["rises", "sets"].into_iter().zip(self.timeline.daylight(day.timed));
        let times =
            events.filter_map(|(verb, time)| Some(format!("{verb} {}", time?.clock_on(day.timed.day.date))));
        times.reduce(|rise, set| format!("{rise}, {set}"))
    }
}

/// The day's own zone, or else the one in which it starts.
fn zone_of(day: &TimedDay<'_>) -> Option<String> {
    let first = day
        .happening()
        .find_map(|entry| entry.subject.stop().or(entry.subject.leg().and_then(|leg| leg.from)));
    let stated = || day.happening().find_map(|entry| entry.start.as_ref()?.zone_name());
    day.day
        .tz
        .as_ref()
        .or(first.and_then(|stop| stop.tz.as_ref()))
        .or(day.zone)
        .map(ToString::to_string)
        .or_else(stated)
}

/// Where the night is spent and, if the travellers sleep apart, by whom.
fn nights(timeline: &Timeline<'_>, index: usize, stays: &HashMap<(usize, &Id), &Stay<'_>>) -> Option<String> {
    let day = &timeline.days[index];
    let night = |(night, party): &(Night<'_>, Party)| {
        let mut text = match night {
            Night::At(stop) => stop.name.clone(),
            Night::Travelling(leg) => format!("on the way to {}", leg.end_names()[1]),
            _ => return None,
        };
        text += &timeline.catalogue.travellers.for_whom(*party);
        if let Some(stay) = night.stop().and_then(|bed| stays.get(&(index, &bed.id))) {
            let ends = [
                ("check-in", &stay.check_in, stay.days.start),
                ("check-out", &stay.check_out, stay.days.end - 1),
            ];
            for (what, moment, _) in ends.into_iter().filter(|(.., on)| *on == index) {
                let Some(moment) = moment else { continue };
                let clock = if moment.is_only_utc() { " UTC" } else { "" };
                text += &format!(", {what} {}{clock}", moment.clock_on(day.day.date));
            }
        }
        Some(plain(&text))
    };
    day.nights.iter().filter_map(night).reduce(|all, next| format!("{all}; {next}"))
}

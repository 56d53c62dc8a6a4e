//! A trip as a front end shows it.

mod card;
mod form;

use serde::Serialize;

pub use card::{Card, CardKind};
pub use form::Form;

use crate::check::{Checked, Finding};
use crate::document::{Document, Options};
use oitin_core::arrange::is_outdoors;
use oitin_core::diagnostic::wording::{counted, listed};
use oitin_core::model::Itinerary;
use oitin_core::timeline::coverage::StopsChecked;
use oitin_core::timeline::{Entry, TimedDay, Timeline};
use oitin_core::words::{plain, spoken_date};

/// A trip with its findings.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct View {
    /// Whether it passes.
    pub ok: bool,
    /// What the rules found.
    pub findings: Vec<Finding>,
    /// How many stops had their hours and their positions checked.
    #[cfg_attr(test, ts(type = "{ stops: number; hours: number; positions: number }"))]
    pub checked: StopsChecked,
    /// What it gives too little to check.
    pub not_checked: Vec<String>,
    /// Its name. A text that cannot be read has none, and no days.
    pub title: Option<String>,
    /// Its days.
    pub days: Vec<DayView>,
    /// The stops that are on no day.
    pub ideas: Vec<Card>,
    /// What it costs, in sentences.
    pub totals: Vec<String>,
}

/// One day.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DayView {
    /// As `2027-09-14`.
    pub date: String,
    /// As `Tue 14 Sep`.
    pub label: String,
    /// Its own note.
    pub note: Option<String>,
    /// One for each of its items, in order.
    pub cards: Vec<Card>,
    /// Where the night is spent, if at a stop.
    pub night: Option<String>,
    /// Its cost.
    pub cost: Option<String>,
    /// Whether rain would spoil something that can be moved.
    pub is_outdoors: bool,
}

impl View {
    /// The trip of a checked text as it is shown: under the request, and with no stand-in for a day.
    pub(crate) fn trip(document: &Document<'_>, options: &Options) -> Option<Itinerary> {
        let own = document.trip().filter(|_| document.is_whole())?;
        let asked = options.request.as_ref().and_then(|request| request.asked.as_ref());
        let request = asked.map(|asked| asked.over(own.request.as_ref(), own.span())).or(own.request.clone());
        let days = own.days[usize::from(own.has_stand_in_day())..].to_vec();
        Some(Itinerary { request, days, ..own.clone() })
    }

    pub(crate) fn of(checked: &Checked, options: &Options) -> Self {
        let trip = Self::trip(&Document::read(checked.text(), &options.read), options);
        Self::with(checked, trip.as_ref().map(Timeline::new).as_ref())
    }

    pub(crate) fn with(checked: &Checked, timeline: Option<&Timeline<'_>>) -> Self {
        Self {
            ok: checked.passes(),
            findings: checked.findings(),
            checked: checked.stops_checked().unwrap_or_default(),
            not_checked: checked.not_checked(),
            title: timeline.map(|it| plain(&it.trip.name)),
            days: timeline.iter().flat_map(|all| all.days.iter().map(|it| day(all, it))).collect(),
            ideas: timeline.map(card::ideas).unwrap_or_default(),
            totals: timeline.map(totals).unwrap_or_default(),
        }
    }
}

fn day<'a>(timeline: &Timeline<'a>, day: &TimedDay<'a>) -> DayView {
    let beds: Vec<String> = day.beds().map(|bed| plain(&bed.name)).collect();
    let is_spoilt = |entry: &Entry<'_>| {
        !entry.subject.is_promised() && entry.subject.stop().is_some_and(|stop| is_outdoors(timeline, stop))
    };
    DayView {
        date: day.day.date.to_string(),
        label: spoken_date(day.day.date),
        note: day.day.note.as_deref().map(plain),
        cards: card::of_a_day(timeline, day),
        night: (!beds.is_empty()).then(|| listed(beds, "and")),
        cost: (!day.costs.totals.is_empty()).then(|| oitin_export::total(&day.costs)),
        is_outdoors: day.happening().any(is_spoilt),
    }
}

fn totals(timeline: &Timeline<'_>) -> Vec<String> {
    let mut lines = oitin_export::totals(timeline, false);
    let unpriced = timeline.costs.unpriced;
    if timeline.costs.totals.is_empty() {
        lines.insert(0, "The trip gives no prices".to_owned());
    } else if unpriced > 0 {
        lines.push(format!("{} with no price", counted(unpriced, "item")));
    }
    lines
}

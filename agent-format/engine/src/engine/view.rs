//! A trip as a front end shows it.

use serde::Serialize;

use crate::check::{Checked, Finding};
use crate::document::Options;
use oitin_core::diagnostic::wording::counted;
use oitin_core::model::{Category, Itinerary};
use oitin_core::timeline::coverage::StopsChecked;
use oitin_core::timeline::{Entry, Moment, Subject, TimedDay, Timeline};
use oitin_core::words::{name, spoken_date};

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
    /// Its days. A text that cannot be read has none.
    pub days: Vec<DayView>,
    /// The stops that are on no day.
    pub ideas: Vec<StopView>,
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
    /// Its stops, in order.
    pub stops: Vec<StopView>,
    /// Its journeys, in order.
    pub legs: Vec<LegView>,
}

/// One stop.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StopView {
    /// Its id.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its stated start.
    pub time: Option<String>,
    /// Whether it is a bed or a station, which belongs to its day.
    pub is_a_base: bool,
}

/// One journey.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LegView {
    /// Its id.
    pub id: String,
    /// Its mode and its ends, in words.
    pub name: String,
    /// The id of the stop where it starts.
    pub from: String,
    /// That of the stop where it ends.
    pub to: String,
    /// Its stated start.
    pub time: Option<String>,
}

impl View {
    pub(crate) fn of(checked: &Checked, options: &Options) -> Self {
        let mut view = Self {
            ok: checked.passes(),
            findings: checked.findings(),
            checked: checked.stops_checked().unwrap_or_default(),
            not_checked: checked.not_checked(),
            days: Vec::new(),
            ideas: Vec::new(),
            totals: Vec::new(),
        };
        let Ok(parsed) = crate::parse(checked.text(), &options.read) else { return view };
        let own = parsed.itinerary;
        let asked = options.request.as_ref().and_then(|request| request.asked.as_ref());
        let request = asked.map(|asked| asked.over(own.request.as_ref(), own.span())).or(own.request.clone());
        let trip = Itinerary { request, ..own };
        let timeline = Timeline::new(&trip);
        view.days = timeline.days.iter().skip(usize::from(trip.has_stand_in_day())).map(day).collect();
        view.ideas = timeline.on_no_day().filter_map(|subject| stop(subject, None)).collect();
        view.totals = totals(&timeline);
        view
    }
}

fn stated(entry: &Entry<'_>) -> Option<String> {
    entry.start.as_ref().filter(|start| start.is_stated()).map(Moment::clock).map(|it| it.to_string())
}

fn day(day: &TimedDay<'_>) -> DayView {
    let leg = |entry: &Entry<'_>| {
        let route = entry.subject.leg()?.route;
        let [id, from, to] = [&route.id, &route.from, &route.to].map(ToString::to_string);
        Some(LegView { id, name: name(entry.subject), from, to, time: stated(entry) })
    };
    DayView {
        date: day.day.date.to_string(),
        label: spoken_date(day.day.date),
        stops: day.happening().filter_map(|entry| stop(entry.subject, stated(entry))).collect(),
        legs: day.happening().filter_map(leg).collect(),
    }
}

fn stop(subject: Subject<'_>, time: Option<String>) -> Option<StopView> {
    let stop = subject.stop().filter(|_| !subject.is_called_off())?;
    let is_a_base = matches!(stop.cat, Some(Category::Accommodation | Category::Transport));
    Some(StopView { id: stop.id.to_string(), name: name(subject), time, is_a_base })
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

//! The timeline for programs. Keys may be added to a version, and are never taken away.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use serde::{Serialize, Serializer};

use super::agenda::{Agenda, AgendaDay, Topic, costs, spending};
use oitin_core::model::record::Element;
use oitin_core::timeline::deadlines::Deadline;
use oitin_core::timeline::{Costs, Entry, Moment, Stay, Subject, TimedDay, Timeline};
use oitin_core::words::name;
use oitin_core::write::json::{Exact, to_text};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    name: &'a str,
    costs: Totals<'a>,
    total: Option<Total>,
    not_counted: Vec<String>,
    unpriced: usize,
    days: Vec<Day<'a>>,
    stays: Vec<StayAt<'a>>,
    budget: BTreeMap<&'a str, Exact>,
    spent: BTreeMap<&'a str, Exact>,
    spent_by_category: BTreeMap<&'a str, BTreeMap<&'a str, Exact>>,
    deadlines: &'a [String],
    deadline_items: Vec<DeadlineAt<'a>>,
    open_questions: &'a [String],
    not_checked: &'a [String],
    age_days: Option<i64>,
}

#[derive(Serialize)]
struct Total {
    cur: String,
    min: Exact,
    max: Exact,
}

#[derive(Serialize)]
struct Day<'a> {
    date: String,
    weekday: String,
    tz: Option<&'a str>,
    night: Option<&'a str>,
    beds: Vec<&'a str>,
    sunrise: Option<String>,
    sunset: Option<String>,
    costs: Totals<'a>,
    unpriced: usize,
    items: Vec<Item<'a>>,
}

#[derive(Serialize)]
struct Item<'a> {
    r#type: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#ref: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    txt: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pick: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opts: Option<Vec<Element<'a>>>,
    start: Option<String>,
    end: Option<String>,
    start_stated: bool,
    end_stated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    slack_minutes: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    booking: Option<Element<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    more_bookings: Vec<Element<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    journey: Option<Element<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uid: Option<&'a str>,
}

#[derive(Serialize)]
struct DeadlineAt<'a> {
    kind: &'a str,
    at: String,
    r#type: &'a str,
    r#ref: Option<&'a str>,
    name: String,
    uid: Option<&'a str>,
}

#[derive(Serialize)]
struct StayAt<'a> {
    r#ref: &'a str,
    nights: usize,
    check_in: Option<String>,
    check_out: Option<String>,
}

#[derive(Serialize)]
struct Range {
    min: Exact,
    max: Exact,
}

struct Totals<'a>(&'a Costs);

impl Serialize for Totals<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            self.0.totals.iter().map(|total| {
                (total.currency.as_str(), Range { min: Exact(total.min), max: Exact(total.max) })
            }),
        )
    }
}

pub(super) fn write(agenda: &Agenda<'_>, age: Option<SignedDuration>) -> String {
    let timeline = agenda.timeline;
    let trip = agenda.timeline.trip;
    let sums = |costs: &Costs| {
        costs.totals.iter().map(|total| (total.currency.as_str(), Exact(total.min))).collect()
    };
    let section = |topic: Topic| {
        agenda
            .sections
            .iter()
            .find(|section| section.topic == topic)
            .map_or(&[][..], |section| &section.lines)
    };
    let (spent, by_category) = spending(trip);
    let budget = trip.budget.iter().map(|budget| trip.money(budget.amt, budget.cur));
    let document = Document {
        version: 1,
        name: &trip.name,
        costs: Totals(&timeline.costs),
        not_counted: costs::left_out(timeline, agenda.lacks_a_price),
        total: timeline.total().filter(|_| !agenda.lacks_a_price).map(|it| Total {
            cur: it.currency.to_string(),
            min: Exact(it.min),
            max: Exact(it.max),
        }),
        unpriced: timeline.costs.unpriced,
        days: agenda.days.iter().map(|it| day(timeline, it)).collect(),
        stays: timeline.stays.iter().map(stay).collect(),
        budget: budget.map(|money| (money.currency.as_str(), Exact(money.amount))).collect(),
        spent: sums(&spent),
        spent_by_category: by_category
            .iter()
            .map(|(category, costs)| (category.as_str(), sums(costs)))
            .collect(),
        deadlines: section(Topic::Deadlines),
        deadline_items: timeline.deadlines().into_iter().map(deadline).collect(),
        open_questions: section(Topic::OpenQuestions),
        not_checked: &agenda.not_checked,
        age_days: age.map(|age| age.as_hours() / 24),
    };
    to_text(&document, true) + "\n"
}

fn written(moment: &Option<Moment>) -> Option<String> {
    moment.as_ref().map(ToString::to_string)
}

fn day<'a, 't>(timeline: &Timeline<'t>, day: &'a AgendaDay<'t>) -> Day<'a> {
    let timed = day.timed;
    let [sunrise, sunset] = timeline.daylight(timed);
    Day {
        date: timed.day.date.to_string(),
        weekday: timed.day.date.strftime("%A").to_string(),
        tz: day.zone.as_deref(),
        night: timed.night.stop().map(|stop| stop.id.as_str()),
        beds: timed.beds().map(|stop| stop.id.as_str()).collect(),
        sunrise: written(&sunrise),
        sunset: written(&sunset),
        costs: Totals(&timed.costs),
        unpriced: timed.costs.unpriced,
        items: timed.entries.iter().map(|entry| item(timed, entry)).collect(),
    }
}

fn item<'a>(day: &TimedDay<'a>, entry: &'a Entry<'a>) -> Item<'a> {
    let flex = if let Subject::Flex(flex) = entry.subject { Some(flex) } else { None };
    let mut bookings = entry.subject.bookings().map(|record| Element { record, kind: None });
    Item {
        r#type: entry.item.kind().name(),
        r#ref: entry.item.listing().map(|listing| listing.id.as_str()),
        name: entry.subject.id().map(|_| name(entry.subject)),
        txt: if let Subject::Note(text) = entry.subject { Some(text) } else { None },
        pick: flex.map(|flex| flex.pick.get()),
        opts: flex.map(|flex| flex.options.iter().map(Element::item).collect()),
        start: written(&entry.start),
        end: written(&entry.end),
        start_stated: entry.start.as_ref().is_some_and(Moment::is_stated),
        end_stated: entry.end.as_ref().is_some_and(Moment::is_stated),
        slack_minutes: entry.slack.map(|slack| slack.as_mins()),
        status: entry.subject.status().map(|status| status.as_str()),
        booking: bookings.next(),
        more_bookings: bookings.collect(),
        journey: day.journey(entry).map(|record| Element { record, kind: None }),
        uid: entry.subject.origin().map(|origin| origin.uid.as_str()),
    }
}

fn deadline(Deadline { lapse, at, subject, .. }: Deadline<'_>) -> DeadlineAt<'_> {
    DeadlineAt {
        kind: lapse.name(),
        // Always a date-time, so that a program has one form to read.
        at: if at.is_only_a_date() {
            format!("{at}T{}", at.time().strftime("%H:%M"))
        } else {
            at.to_string()
        },
        r#type: if subject.leg().is_some() { "route" } else { "stop" },
        r#ref: subject.id().map(|id| id.as_str()),
        name: name(subject),
        uid: subject.origin().map(|origin| origin.uid.as_str()),
    }
}

fn stay<'a>(stay: &Stay<'a>) -> StayAt<'a> {
    StayAt {
        r#ref: stay.stop.id.as_str(),
        nights: stay.nights,
        check_in: written(&stay.check_in),
        check_out: written(&stay.check_out),
    }
}

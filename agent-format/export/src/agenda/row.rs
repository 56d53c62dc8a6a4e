//! One item of a day, in words.

use std::collections::HashSet;
use std::fmt;

use jiff::civil::{Date, DateTime};

use super::about::About;
use super::directions::directions;
use super::words::price;
use crate::Audience;
use oitin_core::model::{Day, Status, Stop, Visibility};
use oitin_core::timeline::durations::{spoken, spoken_range};
use oitin_core::timeline::{Entry, Moment, Subject, TimedDay, Timeline};
use oitin_core::words::{journey, plain, rides, spoken_time};

/// `09:30`, `~11:15` if it is inferred, or `08:35+2` if it is two dates after its day.
pub(crate) struct Time {
    clock: String,
    pub(crate) is_stated: bool,
    local: DateTime,
    pub(super) days_later: i32,
}

impl Time {
    /// The hours since its day began.
    pub(crate) fn hour(&self) -> i32 {
        i32::from(self.local.hour()) + 24 * self.days_later
    }

    pub(super) fn of(moment: &Option<Moment>, date: Date) -> Option<Self> {
        let moment = moment.as_ref()?;
        Some(Self {
            clock: moment.clock(),
            is_stated: moment.is_stated(),
            local: moment.local(),
            days_later: (moment.local().date() - date).get_days(),
        })
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // East over the date line, one lands the day before, and "-1" would look like a range.
        if self.days_later < 0 {
            write!(f, "{} ", self.local.strftime("%a"))?;
        }
        write!(f, "{}{}", if self.is_stated { "" } else { "~" }, self.clock)?;
        if self.days_later <= 0 { Ok(()) } else { write!(f, "{:+}", self.days_later) }
    }
}

/// What a row stands for. Only a copy for reading has any but items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Item,
    /// The end of a journey that began on an earlier day.
    Arrival,
    CheckOut,
    FreeTime,
}

pub(crate) struct Row<'a> {
    pub(crate) purpose: Purpose,
    pub(crate) subject: Subject<'a>,
    /// `None` for a stop that no day lists, and that a route leaves or reaches here.
    pub(crate) entry: Option<&'a Entry<'a>>,
    pub(crate) start: Option<Time>,
    pub(crate) end: Option<Time>,
    /// `Lands Tue 11 May, 15:20`, in place of an `end` on another date.
    pub(crate) ending: Option<String>,
    pub(crate) title: String,
    /// Its status and visibility, where they are not the usual ones.
    pub(crate) marks: Vec<&'static str>,
    /// Its duration and distance.
    pub(crate) facts: Vec<String>,
    /// The vehicles to take, by the timetable.
    pub(crate) rides: Vec<String>,
    pub(crate) zone_change: Option<String>,
    pub(crate) slack: Option<String>,
    pub(crate) cost: Option<String>,
    pub(crate) directions: Option<String>,
    /// Links to places on a map, each with its label.
    pub(crate) maps: Vec<(String, String)>,
    /// Who goes, unless everyone does.
    pub(crate) who: Option<String>,
    pub(crate) about: About,
    pub(crate) options: Vec<Row<'a>>,
}

impl<'a> Row<'a> {
    /// A row with only a title.
    pub(super) fn new(purpose: Purpose, subject: Subject<'a>, title: String) -> Self {
        Self {
            purpose,
            subject,
            entry: None,
            start: None,
            end: None,
            ending: None,
            title,
            marks: Vec::new(),
            facts: Vec::new(),
            rides: Vec::new(),
            zone_change: None,
            slack: None,
            cost: None,
            directions: None,
            maps: Vec::new(),
            who: None,
            about: About::default(),
            options: Vec::new(),
        }
    }

    /// `09:30–~09:45`.
    pub(crate) fn times(&self) -> Option<String> {
        match (&self.start, &self.end) {
            (Some(start), Some(end)) => Some(format!("{start}–{end}")),
            (None, Some(end)) => Some(format!("{} {end}", if self.is_route() { "arrive" } else { "until" })),
            (start, None) => start.as_ref().map(ToString::to_string),
        }
    }

    pub(crate) fn is_route(&self) -> bool {
        self.subject.leg().is_some()
    }

    pub(crate) fn is_called_off(&self) -> bool {
        self.subject.is_called_off()
    }

    /// ` [tentative, private]`, or nothing.
    pub(crate) fn marks_in_brackets(&self) -> String {
        if self.marks.is_empty() { String::new() } else { format!(" [{}]", self.marks.join(", ")) }
    }

    /// What to read under the title, as lines of text.
    pub(crate) fn description(&self, About { goal, note, details, alts, .. }: &About) -> Vec<String> {
        let facts: Vec<&str> =
            self.facts.iter().chain(&self.zone_change).chain(&self.cost).map(String::as_str).collect();
        let lines = self
            .rides
            .iter()
            .chain(goal)
            .chain(note)
            .cloned()
            .chain((!facts.is_empty()).then(|| facts.join(", ")))
            .chain(details.iter().cloned());
        lines.chain(alts.iter().map(|alt| format!("Or: {}. {}", alt.name, alt.rest))).collect()
    }
}

pub(super) struct Rows<'a> {
    timeline: &'a Timeline<'a>,
    audience: Audience,
    /// The day whose rows are being made.
    day: Option<&'a Day>,
    described: HashSet<(bool, &'a str)>,
    /// The accommodation that has a night, whose times are given with that night.
    slept_at: HashSet<&'a str>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(timeline: &'a Timeline<'a>, audience: Audience) -> Self {
        let slept_at = timeline.days.iter().flat_map(TimedDay::beds).map(|stop| stop.id.as_str()).collect();
        Self { timeline, audience, day: None, described: HashSet::new(), slept_at }
    }

    /// The rows of a day. A stop that no day lists gets one beside the first route that it is an end of.
    pub(super) fn of_day(&mut self, day: &'a TimedDay<'a>) -> Vec<Row<'a>> {
        self.day = Some(day.day);
        let mut rows = Vec::new();
        for entry in &day.entries {
            let leg = if entry.subject.is_called_off() { None } else { entry.subject.leg() };
            rows.extend(leg.and_then(|leg| self.unlisted_end(leg.from?)));
            rows.push(self.listed(day, entry));
            rows.extend(leg.and_then(|leg| self.unlisted_end(leg.to?)));
        }
        rows
    }

    /// The stops and routes that no row has described.
    pub(super) fn rest(mut self) -> Vec<Row<'a>> {
        self.day = None;
        let all = self.timeline.catalogue.definitions();
        let rest: Vec<Subject<'a>> = all.filter(|subject| !self.is_described(*subject)).collect();
        rest.into_iter().map(|subject| self.untimed(subject)).collect()
    }

    fn is_described(&self, subject: Subject<'a>) -> bool {
        subject.id().is_some_and(|id| self.described.contains(&(subject.leg().is_some(), id.as_str())))
    }

    fn unlisted_end(&mut self, stop: &'a Stop) -> Option<Row<'a>> {
        let subject = Subject::Stop(stop);
        let is_new = self.timeline.catalogue.listings(stop).is_empty() && !self.is_described(subject);
        is_new.then(|| self.untimed(subject))
    }

    fn listed(&mut self, day: &TimedDay<'a>, entry: &'a Entry<'a>) -> Row<'a> {
        let mut row = self.untimed(entry.subject);
        if let (Subject::Unknown, Some(listing)) = (entry.subject, entry.item.listing()) {
            row.title = plain(listing.id.as_str());
        }
        if let Subject::Flex(flex) = entry.subject {
            let open = entry.options.iter().filter(|option| !option.subject.is_called_off()).count();
            row.title = format!("Choose {} of {open}", flex.pick.get().min(open));
        }
        row.who = self.timeline.catalogue.travellers.unless_everyone(entry.party).map(|names| plain(&names));
        row.marks.extend(utc_mark(entry));
        Row {
            entry: Some(entry),
            start: Time::of(&entry.start, day.day.date),
            end: Time::of(&entry.end, day.day.date),
            rides: day.journey(entry).map(rides).unwrap_or_default(),
            zone_change: zone_change(entry),
            slack: entry.slack.filter(|slack| !slack.is_zero()).map(|slack| {
                format!("{} {}", spoken(slack), if slack.is_negative() { "too late" } else { "to spare" })
            }),
            options: entry.options.iter().map(|option| self.listed(day, option)).collect(),
            ..row
        }
    }

    fn untimed(&mut self, subject: Subject<'a>) -> Row<'a> {
        let is_first =
            subject.id().is_some_and(|id| self.described.insert((subject.leg().is_some(), id.as_str())));
        let bed = subject.stop().filter(|stop| stop.is_accommodation());
        let mut facts: Vec<String> = subject.dur().and_then(spoken_range).into_iter().collect();
        facts.extend(subject.leg().and_then(|leg| leg.route.dist).map(|dist| format!("{dist} km")));
        if let Some(bed) = bed.filter(|bed| is_first && !self.slept_at.contains(bed.id.as_str())) {
            let times = [("check-in", &bed.arr), ("check-out", &bed.dep)];
            facts.extend(
                times
                    .into_iter()
                    .filter_map(|(what, time)| Some(format!("{what} {}", spoken_time(time.as_ref()?)))),
            );
        }
        let is_charged_here = is_first || (bed.is_none() && !subject.is_paid_once());
        Row {
            marks: marks(subject),
            facts,
            cost: if is_charged_here { price(self.timeline.trip, subject) } else { None },
            directions: match subject.leg() {
                Some(leg) if self.audience.gets_map_links() && !subject.is_called_off() => {
                    directions(self.timeline, self.day, leg)
                }
                _ => None,
            },
            about: if is_first { About::of(subject, self.day.map(|day| day.date)) } else { About::default() },
            ..Row::new(Purpose::Item, subject, title(subject))
        }
    }
}

fn title(subject: Subject<'_>) -> String {
    match subject {
        Subject::Stop(stop) => plain(&stop.name),
        Subject::Route(leg) => journey(leg),
        Subject::Note(text) => plain(text),
        _ => String::new(),
    }
}

fn marks(subject: Subject<'_>) -> Vec<&'static str> {
    let status = subject
        .status()
        .map(|status| if status == Status::Unknown { "status unknown" } else { status.as_str() });
    let visibility = subject.visibility();
    let visibility = (visibility != Visibility::Shared).then(|| visibility.as_str());
    status.into_iter().chain(visibility).collect()
}

/// Says which of an entry's times are in UTC, as no local clock is known for them.
fn utc_mark(entry: &Entry<'_>) -> Option<&'static str> {
    match [&entry.start, &entry.end].map(|moment| moment.as_ref().map(Moment::is_only_utc)) {
        [Some(true), Some(false)] => Some("start in UTC"),
        [Some(false), Some(true)] => Some("end in UTC"),
        [Some(true), _] | [_, Some(true)] => Some("UTC"),
        _ => None,
    }
}

fn zone_change(entry: &Entry<'_>) -> Option<String> {
    let (start, end) = entry.start.as_ref().zip(entry.end.as_ref())?;
    if start.is_only_utc() || end.is_only_utc() {
        return None;
    }
    let shift = end.offset()?.duration_since(start.offset()?);
    let direction = if shift.is_negative() { "back" } else { "forward" };
    (!shift.is_zero())
        .then(|| format!("clocks go {direction} {} ({})", spoken(shift), end.zone_name().unwrap_or_default()))
}

//! When a place is open, as opening_hours.js works it out. Whatever the hours leave in doubt counts as open.

use std::ops::Range;

use chrono::NaiveDate;
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use opening_hours_syntax::rules::RuleOperator;
use opening_hours_syntax::rules::day::HolidayKind;
use opening_hours_syntax::rules::time::{Time, TimeEvent, TimeSpan};

use super::holidays::{self, Certainty, Holiday, Whereabouts};
use super::sun::{Sun, noon};
use super::{Position, areas, days_after, naive_date};
use crate::model::opening_hours::rule::HoursRule;
use crate::model::{OpeningHours, Zone};

const HOUR: i64 = 60;
const DAY: i64 = 24 * HOUR;
/// Hours may name the day before or after a holiday, and the evening before may run past midnight.
const DAYS_AROUND: i64 = 3;

/// Minutes from a date's midnight.
type Minutes = Range<i64>;

/// A stop's hours, with what they need to be worked out.
#[derive(Clone, Copy)]
pub(crate) struct LocalHours<'a> {
    pub(crate) hours: &'a OpeningHours,
    pub(crate) position: Option<Position>,
    pub(crate) zone: Option<&'a Zone>,
    /// Whose public holidays apply.
    pub(crate) whereabouts: Option<Whereabouts<'a>>,
}

/// One guess at the holidays around a date.
struct Calendar {
    public: Vec<NaiveDate>,
    is_school_out: bool,
}

/// Whether two values give the same hours in the week from `first` on.
pub fn hours_agree(values: [&OpeningHours; 2], position: Position, first: Date) -> bool {
    let whereabouts = Some(Whereabouts::At(position));
    let [a, b] = values.map(|hours| LocalHours { hours, position: Some(position), zone: None, whereabouts });
    (0..7).map(|days| days_after(first, days)).all(|date| a.open_around(date) == b.open_around(date))
}

/// Whether a place is open at a local time. `None` if its hours do not say.
pub fn is_open_at(hours: &OpeningHours, position: Position, when: DateTime) -> Option<bool> {
    let hours = LocalHours {
        hours,
        position: Some(position),
        zone: None,
        whereabouts: Some(Whereabouts::At(position)),
    };
    let open = hours.open_around(when.date()).filter(|_| !hours.are_only_days_off())?;
    let is_open = open.iter().any(|span| span.contains(&when));
    (!is_open || !hours.has_remark()).then_some(is_open)
}

impl LocalHours<'_> {
    /// The stretches of local time in which it may be open, from the day before `date` to the day after.
    /// `None` if they cannot be worked out.
    pub(crate) fn open_around(&self, date: Date) -> Option<Vec<Range<DateTime>>> {
        let rules = self.hours.rules.as_ref()?;
        let mut minutes = Vec::new();
        for calendar in self.calendars(date) {
            for days in -1..=1 {
                let open = self.open_on(rules, days_after(date, days), &calendar)?;
                minutes.extend(open.into_iter().map(|open| shifted(&open, days * DAY)));
            }
        }
        let at = |minute: i64| DateTime::from(date).saturating_add(SignedDuration::from_mins(minute));
        Some(joined(minutes).into_iter().map(|open| at(open.start)..at(open.end)).collect())
    }

    /// The holiday on this date, if it is certain and the hours speak of holidays.
    pub(crate) fn holiday_on(&self, date: Date) -> Option<Holiday> {
        if !self.names(HolidayKind::Public) {
            return None;
        }
        let found = holidays::between(self.whereabouts?, &(date..=date))?;
        found.into_iter().find(|holiday| holiday.certainty == Certainty::National)
    }

    /// Whether the hours have a remark, which may be an exception.
    pub(crate) fn has_remark(&self) -> bool {
        self.hours.as_str().contains('"')
    }

    /// Whether they only say on which days it is closed. By the letter, such a place never opens.
    pub(crate) fn are_only_days_off(&self) -> bool {
        self.rules().all(|rule| rule.is_closed && rule.names_days())
    }

    fn rules(&self) -> impl Iterator<Item = &HoursRule> {
        self.hours.rules.iter().flat_map(|rules| rules.iter())
    }

    fn names(&self, holiday: HolidayKind) -> bool {
        self.rules().any(|rule| rule.names(holiday))
    }

    /// A date's hours, with its late night. That night is kept even if the next day is a day off: by the letter,
    /// `Su 20:00-03:00; Mo off` closes at midnight, and no one who writes it means that.
    fn open_on(&self, rules: &[HoursRule], date: Date, calendar: &Calendar) -> Option<Vec<Minutes>> {
        let is_holiday = |kind: HolidayKind, date: NaiveDate| match kind {
            HolidayKind::Public => calendar.public.contains(&date),
            HolidayKind::School => calendar.is_school_out,
        };
        let yesterday = days_after(date, -1);
        let mut open: Vec<Minutes> = Vec::new();
        for rule in rules {
            if rule.is_for(naive_date(date), &is_holiday) {
                let spans = self.spans(rule, date)?;
                match (rule.operator, rule.is_closed) {
                    (RuleOperator::Fallback, true) => {}
                    (_, true) if spans.contains(&(0..DAY)) => open.clear(),
                    (_, true) => open = spans.iter().fold(open, without),
                    (RuleOperator::Normal, false) if rule.names_days() => open = spans,
                    (_, false) => open.extend(spans),
                }
            }
            if !rule.is_closed && rule.is_for(naive_date(yesterday), &is_holiday) {
                let late = self.spans(rule, yesterday)?.into_iter().filter(|span| span.end > DAY);
                open.extend(late.map(|span| (span.start - DAY).max(0)..span.end - DAY));
            }
        }
        Some(open)
    }

    /// `None` if the rule follows the sun, and the place is not known or the sun does not rise or set there.
    fn spans(&self, rule: &HoursRule, date: Date) -> Option<Vec<Minutes>> {
        let minutes = |span: &TimeSpan| {
            let start = self.minute(&span.range.start, date)?;
            let end = self.minute(&span.range.end, date)?;
            let end = if end <= start { end + DAY } else { end };
            if !span.open_end {
                return Some(start..end);
            }
            let has_no_end = end == DAY && !rule.is_open_from_midnight_on;
            Some(start..guessed_closing(if has_no_end { start } else { end }))
        };
        rule.spans.iter().map(minutes).collect()
    }

    fn minute(&self, time: &Time, date: Date) -> Option<i64> {
        let time = match time {
            Time::Fixed(time) => return Some(time.mins_from_midnight().into()),
            Time::Variable(time) => time,
        };
        let position = self.position?;
        let sun = Sun::new(position, &areas::local_zone(position, self.zone, noon(date))?, date)?;
        let event = match time.event {
            TimeEvent::Dawn => sun.dawn(),
            TimeEvent::Sunrise => sun.rise(),
            TimeEvent::Sunset => sun.set(),
            TimeEvent::Dusk => sun.dusk(),
        };
        Some(event?.local.duration_since(date.into()).as_mins() + i64::from(time.offset))
    }

    /// The holidays to try: those that are certain, and also those that may apply.
    fn calendars(&self, date: Date) -> Vec<Calendar> {
        let mut public: Vec<Vec<NaiveDate>> = vec![Vec::new()];
        if self.names(HolidayKind::Public) {
            let around = days_after(date, -DAYS_AROUND)..=days_after(date, DAYS_AROUND);
            public = match self.whereabouts.and_then(|place| holidays::between(place, &around)) {
                Some(found) => {
                    let dates = |least: Certainty| {
                        found
                            .iter()
                            .filter(|it| it.certainty >= least)
                            .map(|it| naive_date(it.date))
                            .collect()
                    };
                    vec![dates(Certainty::National), dates(Certainty::Possible)]
                }
                None => {
                    let every_day =
                        (-DAYS_AROUND..=DAYS_AROUND).map(|days| naive_date(days_after(date, days)));
                    vec![Vec::new(), every_day.collect()]
                }
            };
            public.dedup();
        }
        let school: &[bool] = if self.names(HolidayKind::School) { &[false, true] } else { &[false] };
        let with_school = |public: Vec<NaiveDate>| {
            school.iter().map(move |&is_school_out| Calendar { public: public.clone(), is_school_out })
        };
        public.into_iter().flat_map(with_school).collect()
    }
}

/// When a place with an open end, such as `20:00+`, has surely closed. These are opening_hours.js's guesses.
fn guessed_closing(last_written: i64) -> i64 {
    match last_written / HOUR {
        22.. => last_written + 8 * HOUR,
        17.. => last_written + 10 * HOUR,
        _ => DAY,
    }
}

fn shifted(span: &Minutes, by: i64) -> Minutes {
    span.start + by..span.end + by
}

fn without(open: Vec<Minutes>, closed: &Minutes) -> Vec<Minutes> {
    let halves =
        |span: Minutes| [span.start..span.end.min(closed.start), span.start.max(closed.end)..span.end];
    open.into_iter().flat_map(halves).filter(|span| !span.is_empty()).collect()
}

fn joined(mut ranges: Vec<Minutes>) -> Vec<Minutes> {
    ranges.sort_by_key(|range| range.start);
    let mut joined: Vec<Minutes> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => joined.push(range),
        }
    }
    joined
}

//! When a place is open. Whatever the hours leave in doubt counts as open.

use std::ops::Range;
use std::sync::Arc;

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime};
use compact_calendar::CompactCalendar;
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use opening_hours::localization::Localize;
use opening_hours::{Context, ContextHolidays, RuleKind};
use opening_hours_syntax::rules::time::{Time, TimeEvent, TimeSpan};

use super::holidays::{self, Certainty, Holiday, Whereabouts};
use super::sun::{Sun, noon};
use super::{Position, areas, days_after, naive_date};
use crate::model::{OpeningHours, Zone};

const MINUTES_IN_A_DAY: i64 = 24 * 60;
/// How long `20:00+` may go on for.
const OPEN_END_MINUTES: i64 = 8 * 60;
/// Hours may name the day before or after a holiday, and the evening before may run past midnight.
const DAYS_AROUND: i64 = 3;

/// A stop's hours, with what they need to be worked out.
#[derive(Clone, Copy)]
pub(crate) struct LocalHours<'a> {
    pub(crate) hours: &'a OpeningHours,
    pub(crate) position: Option<Position>,
    pub(crate) zone: Option<&'a Zone>,
    /// Whose public holidays apply.
    pub(crate) whereabouts: Option<Whereabouts<'a>>,
}

impl LocalHours<'_> {
    /// The stretches of local time in which it may be open, from the day before `date` to the day after.
    /// `None` if they cannot be worked out.
    pub(crate) fn open_around(&self, date: Date) -> Option<Vec<Range<DateTime>>> {
        let rules = self.hours.rules.as_ref()?;
        let expression = rules.get_expression();
        let written = || expression.rules.iter().flat_map(|rule| &rule.time_selector.spans);
        let sun_times = self.sun_times(date, written())?;
        let mut minutes = Vec::new();
        for holidays in self.calendars(date) {
            let rules = rules
                .clone()
                .with_context(Context::default().with_holidays(holidays).with_locale(sun_times.clone()));
            for days in -1..=1 {
                let schedule = rules.schedule_at(naive_date(days_after(date, days)));
                for open in schedule.into_iter().filter(|part| part.kind != RuleKind::Closed) {
                    let start = i64::from(open.range.start.mins_from_midnight());
                    let end = i64::from(open.range.end.mins_from_midnight());
                    let end = written().map(|span| stretched(end, span)).fold(end, i64::max);
                    minutes.push(days * MINUTES_IN_A_DAY + start..days * MINUTES_IN_A_DAY + end);
                }
            }
        }
        let at = |minute: i64| DateTime::from(date).saturating_add(SignedDuration::from_mins(minute));
        Some(joined(minutes).into_iter().map(|open| at(open.start)..at(open.end)).collect())
    }

    /// The holiday on this date, if it is certain and the hours speak of holidays.
    pub(crate) fn holiday_on(&self, date: Date) -> Option<Holiday> {
        if !self.hours.as_str().contains("PH") {
            return None;
        }
        let found = holidays::between(self.whereabouts?, &(date..=date))?;
        found.into_iter().find(|holiday| holiday.certainty == Certainty::National)
    }

    /// Whether the hours have a remark, which may be an exception.
    pub(crate) fn has_remark(&self) -> bool {
        self.hours.as_str().contains('"')
    }

    /// The holidays to try: those that are certain, and also those that may apply.
    fn calendars(&self, date: Date) -> Vec<ContextHolidays> {
        let text = self.hours.as_str();
        let first = days_after(date, -DAYS_AROUND);
        let last = days_after(date, DAYS_AROUND);
        let every_day = || (-DAYS_AROUND..=DAYS_AROUND).map(|days| days_after(date, days)).collect();
        let mut public: Vec<Vec<Date>> = vec![Vec::new()];
        if text.contains("PH") {
            public = match self.whereabouts.and_then(|place| holidays::between(place, &(first..=last))) {
                Some(found) => [Certainty::National, Certainty::Possible]
                    .map(|least| found.iter().filter(|it| it.certainty >= least).map(|it| it.date).collect())
                    .into(),
                None => vec![Vec::new(), every_day()],
            };
            public.dedup();
        }
        let school = if text.contains("SH") { vec![Vec::new(), every_day()] } else { vec![Vec::new()] };
        let calendar =
            |dates: &[Date]| Arc::new(dates.iter().copied().map(naive_date).collect::<CompactCalendar>());
        let mut calendars = Vec::new();
        for public in &public {
            calendars
                .extend(school.iter().map(|school| ContextHolidays::new(calendar(public), calendar(school))));
        }
        calendars
    }

    /// `None` if the hours follow the sun and the place is not known.
    fn sun_times<'s>(&self, date: Date, spans: impl Iterator<Item = &'s TimeSpan>) -> Option<SunTimes> {
        let mut follows_sun = false;
        for span in spans {
            // The crate can panic on a start that an offset pushes past midnight.
            if matches!(&span.range.start, Time::Variable(start) if start.offset > 0) {
                return None;
            }
            follows_sun |=
                [&span.range.start, &span.range.end].iter().any(|time| matches!(time, Time::Variable(_)));
        }
        if !follows_sun {
            return Some(SunTimes(None));
        }
        let position = self.position?;
        Some(SunTimes(Some((position, areas::local_zone(position, self.zone, noon(date))?))))
    }
}

/// A closing time, moved as late as one of the written spans lets it be.
fn stretched(end: i64, span: &TimeSpan) -> i64 {
    if span.open_end {
        return end + OPEN_END_MINUTES;
    }
    // By the letter, `Su 20:00-03:00; Mo off` closes at midnight. No one who writes it means that.
    match (&span.range.start, &span.range.end) {
        (Time::Fixed(from), Time::Fixed(to)) if end == MINUTES_IN_A_DAY => {
            i64::from(to.mins_from_midnight()) + if to < from { MINUTES_IN_A_DAY } else { 0 }
        }
        _ => end,
    }
}

fn joined(mut ranges: Vec<Range<i64>>) -> Vec<Range<i64>> {
    ranges.sort_by_key(|range| range.start);
    let mut joined: Vec<Range<i64>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => joined.push(range),
        }
    }
    joined
}

/// Tells the crate when the sun rises and sets. All times are local.
#[derive(Clone)]
struct SunTimes(Option<(Position, Zone)>);

impl Localize for SunTimes {
    type DateTime = NaiveDateTime;

    fn naive(&self, local: NaiveDateTime) -> NaiveDateTime {
        local
    }

    fn datetime(&self, local: NaiveDateTime) -> NaiveDateTime {
        local
    }

    fn event_time(&self, date: NaiveDate, event: TimeEvent) -> Option<NaiveTime> {
        let (position, zone) = self.0.as_ref()?;
        let date = Date::new(date.year().try_into().ok()?, date.month() as i8, date.day() as i8).ok()?;
        let sun = Sun::new(*position, zone, date)?;
        let time = match event {
            TimeEvent::Dawn => sun.dawn(),
            TimeEvent::Sunrise => sun.rise(),
            TimeEvent::Sunset => sun.set(),
            TimeEvent::Dusk => sun.dusk(),
        }?
        .local;
        NaiveTime::from_hms_opt(time.hour().unsigned_abs().into(), time.minute().unsigned_abs().into(), 0)
    }
}

//! One rule of opening hours, and the dates that it is for.

use chrono::{Datelike, NaiveDate, TimeDelta};
use opening_hours_syntax::rules::day::{DaySelector, HolidayKind, WeekDayRange};
use opening_hours_syntax::rules::time::TimeSpan;
use opening_hours_syntax::rules::{RuleKind, RuleOperator};

use super::sentences::Sentence;

#[derive(Debug)]
pub(crate) struct HoursRule {
    pub(crate) operator: RuleOperator,
    pub(crate) is_closed: bool,
    pub(crate) spans: Vec<TimeSpan>,
    /// The crate gives `10:00+` and `10:00-24:00+` the same span. This is true for the second.
    pub(crate) is_open_from_midnight_on: bool,
    /// Its years, months, dates and weeks, as hours of their own for the crate to work out.
    season: Option<opening_hours::OpeningHours>,
    days: Vec<WeekDayRange>,
    needs_holiday_and_weekday: bool,
}

impl HoursRule {
    pub(super) fn parse(sentence: &Sentence) -> Option<Self> {
        let text = sentence.text_for_the_crate();
        let [rule] = opening_hours_syntax::parse(&text).ok()?.rules.try_into().ok()?;
        let days = rule.day_selector.weekday;
        let season = DaySelector { weekday: Vec::new(), ..rule.day_selector };
        let season = if season.is_empty() { None } else { Some(season.to_string().parse().ok()?) };
        Some(Self {
            // A fallback can only add hours, which is all that a rule for unknown dates may do.
            operator: if sentence.has_dates_in_words() { RuleOperator::Fallback } else { sentence.operator },
            is_closed: rule.kind == RuleKind::Closed,
            spans: rule.time_selector.spans,
            is_open_from_midnight_on: text.contains("24:00+"),
            season,
            days,
            needs_holiday_and_weekday: sentence.needs_holiday_and_weekday(),
        })
    }

    pub(crate) fn names_days(&self) -> bool {
        self.season.is_some() || !self.days.is_empty()
    }

    pub(crate) fn names(&self, holiday: HolidayKind) -> bool {
        self.days.iter().any(|days| matches!(days, WeekDayRange::Holiday { kind, .. } if *kind == holiday))
    }

    pub(crate) fn is_for(
        &self,
        date: NaiveDate,
        is_holiday: &impl Fn(HolidayKind, NaiveDate) -> bool,
    ) -> bool {
        let before = |days: i16| date.checked_sub_signed(TimeDelta::days(days.into())).unwrap_or(date);
        let (mut by_weekday, mut by_holiday) = (false, false);
        for days in &self.days {
            match days {
                WeekDayRange::Holiday { kind, offset } => by_holiday |= is_holiday(*kind, before(*offset)),
                WeekDayRange::Fixed { range, offset, nth_from_start, nth_from_end } => {
                    let date = before(*offset);
                    let days_left = u32::from(date.num_days_in_month()) - date.day();
                    let is_in_range =
                        date.weekday().days_since(*range.start()) <= range.end().days_since(*range.start());
                    let is_nth =
                        nth_from_start[date.day0() as usize / 7] || nth_from_end[days_left as usize / 7];
                    by_weekday |= is_in_range && is_nth;
                }
            }
        }
        let is_its_day = if self.needs_holiday_and_weekday {
            by_weekday && by_holiday
        } else {
            by_weekday || by_holiday || self.days.is_empty()
        };
        is_its_day && self.season.as_ref().is_none_or(|season| !season.schedule_at(date).is_empty())
    }
}

//! Can the trip be travelled? An error here needs arithmetic that fails at the most generous reading.

pub(super) mod clock_change;
pub(super) mod day_gap;
pub(super) mod day_order;
pub(super) mod distance_too_short;
pub(super) mod double_booked;
pub(super) mod duration_mismatch;
pub(super) mod flight_after_dive;
pub(super) mod implausible_speed;
pub(super) mod no_lodging;
pub(super) mod no_meal;
pub(super) mod not_enough_time;
pub(super) mod odd_hours;
pub(super) mod odd_meal;
pub(super) mod overfull_day;
pub(super) mod past_trip;
pub(super) mod repeated_visit;
pub(super) mod route_disconnected;
pub(super) mod stale_journey;
pub(super) mod stale_status;
pub(super) mod suspect_overnight;
pub(crate) mod tight_connection;
pub(super) mod time_runs_backwards;
pub(super) mod two_trips_under_way;
pub(super) mod wrong_date;
pub(super) mod wrong_weekday;

use jiff::civil::Date;

use crate::model::record::Record;
use crate::model::{Key, Mode};
use crate::timeline::conflict::Conflict;
use crate::timeline::{Subject, TimedDay, Timeline};

/// A route this long is the day's business, or the night's.
pub(crate) const LONG_JOURNEY: jiff::SignedDuration = jiff::SignedDuration::from_hours(6);

/// Each day with the next, provided that all dates are known and in order.
fn consecutive_days<'t, 'a>(
    timeline: &'t Timeline<'a>,
) -> impl Iterator<Item = (&'t TimedDay<'a>, &'t TimedDay<'a>)> {
    let is_sound = !timeline.conflicts.iter().any(|conflict| matches!(conflict, Conflict::DayOrder { .. }))
        && timeline.days.iter().all(|day| !day.day.is_unknown(Key::Date));
    timeline.days.iter().zip(timeline.days.iter().skip(1)).filter(move |_| is_sound)
}

/// The last date that a day's journeys or treks may reach into.
pub(super) fn reaches(timeline: &Timeline<'_>, day: &TimedDay<'_>) -> Date {
    let date = day.day.date;
    let last_dates = day.happening().map(|entry| {
        match (&entry.end, entry.subject, timeline.catalogue.shortest(entry.subject)) {
            (Some(end), ..) => end.local().date(),
            // With no times to go by, it may have started as late as midnight, and crossed the date line.
            (None, subject, length) => {
                let mode = subject.leg().map(|leg| leg.route.mode);
                let may_be_long = length
                    .map_or(matches!(mode, Some(Mode::Fly | Mode::Train | Mode::Ferry)), |length| {
                        length >= LONG_JOURNEY
                    });
                let whole_days = length.map_or(0, |length| length.as_hours() / 24);
                let days = if matches!(subject, Subject::Route(_)) && may_be_long {
                    whole_days + 1 + i64::from(mode == Some(Mode::Fly))
                } else {
                    whole_days
                };
                date.saturating_add(jiff::SignedDuration::from_hours(days * 24))
            }
        }
    });
    last_dates.fold(date, Date::max)
}

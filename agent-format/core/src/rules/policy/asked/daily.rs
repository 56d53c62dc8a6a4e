//! The limits for each day.

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};

use super::Review;
use crate::diagnostic::wording::counted;
use crate::model::record::Record;
use crate::model::{Category, Daily, Key, Mode, Stop};
use crate::timeline::durations::spoken;
use crate::timeline::party::Party;
use crate::timeline::{Commitment, Entry, Moment, Subject, TimedDay, Timeline};
use crate::words::name;

/// This long before or after a fixed time, the way to it or from it is as fixed.
const WAY_THERE: SignedDuration = SignedDuration::from_hours(3);

pub(crate) fn is_confirmed(subject: Subject<'_>) -> bool {
    subject.commitment() >= Commitment::Booked
}

/// Whether it is a flight, train, ferry or bus with a stated time.
pub(crate) fn is_timetabled(entry: &Entry<'_>) -> bool {
    let has_a_timetable = |mode: Mode| matches!(mode, Mode::Fly | Mode::Train | Mode::Ferry | Mode::Bus);
    entry.subject.leg().is_some_and(|leg| has_a_timetable(leg.route.mode)) && entry.has_stated_time()
}

fn is_fixed(entry: &Entry<'_>) -> bool {
    is_confirmed(entry.subject) || is_timetabled(entry)
}

/// How many sights an item is at the least.
pub(crate) fn least_sights<'a>(timeline: &Timeline<'a>, subject: Subject<'a>) -> usize {
    let is_a_sight = |subject: Subject<'_>| {
        let is_one = |it: &Stop| it.is_sight() || (it.cat.is_none() && it.code.is_none() && !it.is_meeting());
        subject.stop().is_some_and(is_one) && !is_confirmed(subject)
    };
    let Subject::Flex(flex) = subject else { return usize::from(is_a_sight(subject)) };
    let others = flex.options.iter().filter(|option| !is_a_sight(timeline.catalogue.subject(option)));
    flex.pick.get().saturating_sub(others.count())
}

pub(crate) fn ends_after_midnight(daily: &Daily) -> bool {
    let earliest = daily.earliest.as_ref().map_or(Time::constant(5, 0, 0, 0), |it| it.time());
    daily.latest.as_ref().is_some_and(|latest| latest.time() < earliest)
}

impl Review {
    pub(super) fn daily(&mut self, timeline: &Timeline<'_>, daily: &Daily) {
        let mut unknown = [0; 3];
        for (day, group) in timeline.days_by_group() {
            let hours_are_known = self.hours(day, group, daily);
            self.sights(timeline, day, group, daily);
            let [walk, drive] = self.journeys(timeline, day, group, daily);
            unknown
                .iter_mut()
                .zip([hours_are_known, walk, drive])
                .for_each(|(count, is_known)| *count += usize::from(!is_known));
        }
        let phrases = [("hours", "an `arr`"), ("walking", "`dist`"), ("driving", "`min`")];
        for (count, (what, remedy)) in unknown.into_iter().zip(phrases).filter(|(count, _)| *count > 0) {
            let days = counted(count.div_ceil(timeline.groups.len()), "day");
            self.gaps.push(format!("the {what} of {days} against the request (add {remedy})"));
        }
    }

    /// False if the day has things to do, and no times.
    fn hours(&mut self, day: &TimedDay<'_>, group: Party, daily: &Daily) -> bool {
        let date = day.day.date;
        let entries: Vec<&Entry<'_>> = day
            .happening_for(group)
            .flat_map(Entry::with_options)
            .filter(|it| !it.subject.is_called_off())
            .collect();
        let fixed: Vec<DateTime> = entries
            .iter()
            .filter(|it| is_fixed(it))
            .flat_map(|it| [&it.start, &it.end])
            .flatten()
            .map(Moment::local)
            .collect();
        let is_free = |entry: &&&Entry<'_>| {
            let is_a_waypoint = entry
                .subject
                .stop()
                .is_some_and(|it| matches!(it.cat, Some(Category::Accommodation | Category::Transport)));
            entry.subject.id().is_some() && !is_fixed(entry) && !is_a_waypoint
        };
        // Only a journey can be the way to or from a fixed time.
        let is_bound = |entry: &Entry<'_>, time: DateTime| {
            entry.subject.stop().is_some()
                || fixed.iter().all(|fixed| fixed.duration_since(time).abs() > WAY_THERE)
        };
        let free = || entries.iter().filter(is_free);

        if let Some(earliest) = &daily.earliest {
            let starts = free()
                .filter_map(|entry| Some((entry, entry.start.as_ref().filter(|it| it.is_stated())?.local())));
            let mut early = starts.filter(|(entry, start)| {
                *start < date.to_datetime(earliest.time()) && is_bound(entry, *start)
            });
            if let Some((entry, start)) = early.next() {
                let planned =
                    format!("{} starts at {} on {date}", name(entry.subject), start.strftime("%H:%M"));
                self.breach(entry.span(), format!("has nothing before {earliest}"), planned, "start later");
            }
        }
        if let Some(latest) = &daily.latest {
            let limit = date
                .to_datetime(latest.time())
                .saturating_add(SignedDuration::from_hours(24 * i64::from(ends_after_midnight(daily))));
            let mut ends = free()
                .filter_map(|entry| Some((entry, entry.end.as_ref().or(entry.start.as_ref())?.local())));
            if let Some((entry, end)) = ends.rfind(|(entry, end)| *end > limit && is_bound(entry, *end)) {
                let planned = format!(
                    "{} lasts until {} or later on {date}",
                    name(entry.subject),
                    end.strftime("%H:%M")
                );
                self.breach(
                    entry.span(),
                    format!("has nothing after {latest}"),
                    planned,
                    "start earlier, or drop a stop",
                );
            }
        }
        daily.earliest.is_none() && daily.latest.is_none()
            || free().next().is_none()
            || free().any(|it| it.start.is_some() || it.end.is_some())
    }

    fn sights<'a>(&mut self, timeline: &Timeline<'a>, day: &TimedDay<'a>, group: Party, daily: &Daily) {
        let Some(most) = daily.stops.and_then(|most| usize::try_from(most).ok()) else { return };
        let mut seen = std::collections::HashSet::new();
        let subjects = day.happening_for(group).map(|entry| entry.subject);
        let distinct = subjects.filter(|it| it.key().is_none_or(|key| seen.insert(key)));
        let count: usize = distinct.map(|subject| least_sights(timeline, subject)).sum();
        if count > most {
            let planned = format!("{} has {count}", day.day.date);
            self.breach(
                day.day.locate(Key::Date),
                format!("allows {} a day", counted(most, "sight")),
                planned,
                "move or drop some",
            );
        }
    }

    /// Whether all of the day's walking is known, and all of its driving.
    fn journeys<'a>(
        &mut self,
        timeline: &Timeline<'a>,
        day: &TimedDay<'a>,
        group: Party,
        daily: &Daily,
    ) -> [bool; 2] {
        let (catalogue, date, span) = (&timeline.catalogue, day.day.date, day.day.locate(Key::Date));
        let by = |mode: Mode| {
            day.happening_for(group).filter(move |it| {
                it.subject.leg().is_some_and(|leg| leg.route.mode == mode) && !is_confirmed(it.subject)
            })
        };
        let walks: Vec<Option<f64>> =
            by(Mode::Walk).map(|entry| catalogue.km(entry.subject.leg()?)).collect();
        let km = (walks.iter().flatten().sum::<f64>() * 100.0).round() / 100.0;
        if let Some(most) = daily.walk.filter(|most| km > most.to_f64()) {
            self.breach(
                span,
                format!("allows {most} km on foot a day"),
                format!("{date} has {km} km"),
                "ride part of the way, or drop a stop",
            );
        }
        let length = |entry: &Entry<'a>| {
            let known = [entry.stated_length, catalogue.shortest(entry.subject)].into_iter().flatten().max();
            known.or_else(|| catalogue.by_road(entry.subject.leg()?))
        };
        let drives: Vec<Option<SignedDuration>> = by(Mode::Drive).map(length).collect();
        let driven = drives.iter().flatten().fold(SignedDuration::ZERO, |sum, it| sum.saturating_add(*it));
        if let Some(most) =
            daily.drive.filter(|most| driven.as_mins() as f64 > (most.to_f64() * 60.0).round())
        {
            self.breach(
                span,
                format!("allows {most} h of driving a day"),
                format!("{date} has {}", spoken(driven)),
                "spread it over more days",
            );
        }
        [
            daily.walk.is_none() || walks.iter().all(Option::is_some),
            daily.drive.is_none() || drives.iter().all(Option::is_some),
        ]
    }
}

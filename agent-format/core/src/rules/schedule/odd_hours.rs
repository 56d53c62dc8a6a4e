use std::collections::HashSet;

use jiff::SignedDuration;
use jiff::civil::{Time, time};

use crate::diagnostic::{Diagnostic, Findings, Severity, rule};
use crate::model::Key;
use crate::rules::Context;
use crate::timeline::clock::DAWN;
use crate::timeline::intent::Intent;
use crate::timeline::party::Party;
use crate::timeline::{Entry, Moment, TimedDay};

rule! {
    /// Sightseeing that is stated to start between 01:00 and 04:30.
    ///
    /// It is often an afternoon time written for a 12-hour clock. A stop with `hours` is left to `closed`, and one
    /// whose name or goal speaks of the night or the sunrise is taken as meant.
    ///
    /// It is a warning, for any stop or short ride, if a time before 06:00 pushes the rest of its day onto the next
    /// date, and twelve hours earlier would fit.
    ///
    /// Bad:
    /// ```kdl
    /// stop bolsa "Palácio da Bolsa" "Take the tour" cat=attraction arr="03:00"
    /// ```
    /// Good:
    /// ```kdl
    /// stop bolsa "Palácio da Bolsa" "Take the tour" cat=attraction arr="15:00"
    /// ```
    RULE = "odd-hours", Schedule, Advice
}

const HALF_A_DAY: SignedDuration = SignedDuration::from_hours(12);
const SMALL_HOURS: std::ops::Range<Time> = time(1, 0, 0, 0)..time(4, 30, 0, 0);

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let mut reported = HashSet::new();
    for (day, group) in context.timeline.days_by_group() {
        findings.extend(pushes_the_day_on(day, group).filter(|finding| reported.insert(finding.span)));
    }
    for (_, entry) in context.timeline.entries().filter(|(_, entry)| !entry.subject.is_called_off()) {
        let Some(stop) = entry.subject.stop().filter(|stop| stop.is_sight() && stop.hours.is_none()) else {
            continue;
        };
        let Some(start) = entry.start.as_ref().filter(|start| start.is_stated() && !start.is_only_utc())
        else {
            continue;
        };
        if SMALL_HOURS.contains(&start.local().time())
            && !Intent::of(stop).is_of_the_night
            && !reported.contains(&entry.locate(Key::Arr))
        {
            let message = format!(
                "{} starts at {}, in the middle of the night",
                entry.subject.describe(),
                start.clock()
            );
            let afternoon = start.plus(HALF_A_DAY).clock();
            let finding = Diagnostic::new(&RULE, entry.locate(Key::Arr), message);
            findings.push(
                finding.help(format!(
                    "times are on the 24-hour clock; for the afternoon, write \"{afternoon}\""
                )),
            );
        }
    }
}

/// A stated time of an entry, with the field that gives it.
fn stated_times<'e, 'a>(entry: &'e Entry<'a>) -> impl Iterator<Item = (&'e Entry<'a>, Key, &'e Moment)> {
    let [start, end] =
        if entry.subject.leg().is_some() { [Key::Dep, Key::Arr] } else { [Key::Arr, Key::Dep] };
    let times = [(start, &entry.start), (end, &entry.end)].into_iter();
    times
        .filter_map(move |(field, time)| Some((entry, field, time.as_ref().filter(|time| time.is_stated())?)))
}

fn pushes_the_day_on(day: &TimedDay<'_>, group: Party) -> Option<Diagnostic> {
    let date = day.day.date;
    let times: Vec<_> = day.happening_for(group).flat_map(stated_times).collect();
    let index = times.iter().position(|(.., time)| time.local().date() > date)?;
    let (_, _, before) = times[..index].last()?;
    let (entry, field, time) = times[index];
    let (.., after) = times[index + 1..].iter().find(|(.., later)| later.local().time() >= DAWN)?;

    let afternoon = time.plus(-HALF_A_DAY).local();
    let would_fit =
        time.local().time() < DAWN && before.local() <= afternoon && afternoon.time() <= after.local().time();
    let has_date = |entry: &Entry<'_>| {
        let own =
            entry.item.listing().into_iter().flat_map(|listing| [listing.arr.as_ref(), listing.dep.as_ref()]);
        own.chain([entry.subject.arr(), entry.subject.dep()]).flatten().any(|time| time.date().is_some())
    };
    // A long flight or a sleeper does reach into the next afternoon.
    let is_overnight = times[index..].iter().any(|(entry, ..)| {
        let length = entry.end.as_ref().zip(entry.start.as_ref()).and_then(|(end, start)| end.since(start));
        entry.subject.leg().is_some() && length.is_some_and(|length| length >= super::LONG_JOURNEY)
    });
    let is_meant = has_date(entry)
        || is_overnight
        || entry.subject.stop().is_some_and(|stop| Intent::of(stop).is_of_the_night);
    (would_fit && !is_meant).then(|| {
        let message = format!(
            "{} has {field} {}, which puts it and the rest of the day on {}",
            entry.subject.describe(),
            time.clock(),
            time.local().date()
        );
        let help = format!(
            "times are on the 24-hour clock; for the afternoon, write \"{}\"",
            afternoon.strftime("%H:%M")
        );
        Diagnostic::new(&RULE, entry.locate(field), message).severity(Severity::Warning).help(help)
    })
}

use jiff::civil::Date;

use crate::diagnostic::wording::{counted, quoted};
use crate::diagnostic::{Diagnostic, Findings, Severity, rule};
use crate::model::record::Record;
use crate::model::{Day, Key, StatedTime, Stop};
use crate::rules::Context;
use crate::timeline::clock::{DAWN, day_after};
use crate::timeline::conflict::{Conflict, Pin};
use crate::timeline::{Entry, Subject};

rule! {
    /// A date-time that does not belong to the day that lists it, or a stay whose dates do not fit.
    ///
    /// An item may begin in the small hours after its day, carry on from the item before it, or have begun
    /// earlier and still be under way. A check-out before its check-in is an error. A date that no day has, and
    /// accommodation that is listed outside its dates, are warnings.
    ///
    /// Bad:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the stairs" arr="2026-04-16T09:30"
    /// day "2027-04-16" { stop lello; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the stairs" arr="2027-04-16T09:30"
    /// day "2027-04-16" { stop lello; }
    /// ```
    RULE = "wrong-date", Schedule, Error
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    for conflict in &timeline.conflicts {
        if let Conflict::WrongDate { day, stated, is_certain } = conflict {
            let severity = if *is_certain { Severity::Error } else { Severity::Warning };
            findings.push(on_another_day(day, stated).severity(severity));
        }
    }
    let is_bed = |stop: &&Stop| stop.is_accommodation() && !Subject::Stop(stop).is_called_off();
    findings.extend(timeline.trip.stops.iter().filter(is_bed).filter_map(ends_before_it_starts));
    let mut reported = std::collections::HashSet::new();
    for (day, entry) in timeline.entries().filter(|(day, _)| !day.day.is_unknown(Key::Date)) {
        if let Some(bed) = entry.subject.stop().filter(is_bed)
            && let Some(finding) = outside_its_stay(day.day, entry, bed)
            && ends_before_it_starts(bed).is_none()
            && reported.insert(&bed.id)
        {
            findings.push(finding);
        }
    }
}

fn apart(date: Date, from: Date) -> String {
    let days = (date - from).get_days();
    format!("{} {}", counted(days.unsigned_abs() as usize, "day"), if days < 0 { "before" } else { "after" })
}

fn on_another_day(day: &Day, stated: &Pin<'_>) -> Diagnostic {
    let date = stated.moment.local().date();
    let message = format!(
        "{} has its {} on {date}, {} the day that lists it, {}",
        stated.subject.describe(),
        stated.field,
        apart(date, day.date),
        day.date
    );
    Diagnostic::new(&RULE, stated.span, message)
        .related(day.locate(Key::Date), "listed on this day")
        .help(format!("write \"{}T{}\", or list it on the day of its date", day.date, stated.moment.clock()))
}

fn dated(time: &Option<StatedTime>) -> Option<(Date, &StatedTime)> {
    time.as_ref().and_then(|time| Some((time.date()?, time)))
}

fn ends_before_it_starts(bed: &Stop) -> Option<Diagnostic> {
    let (first, arr) = dated(&bed.arr)?;
    let (last, dep) = dated(&bed.dep)?;
    let is_on_one_clock = arr.offset() == dep.offset();
    let is_backwards =
        if is_on_one_clock { (last, dep.time()) < (first, arr.time()) } else { day_after(last) < first };
    is_backwards.then(|| {
        let message =
            format!("stop {} has its check-out, {dep}, before its check-in, {arr}", quoted(&bed.id));
        Diagnostic::new(&RULE, bed.locate(Key::Dep), message)
            .related(bed.locate(Key::Arr), "check-in")
            .help("on accommodation `arr` is check-in and `dep` is check-out; swap them, or correct a date")
    })
}

fn outside_its_stay(day: &Day, entry: &Entry<'_>, bed: &Stop) -> Option<Diagnostic> {
    if entry.has_stated_time() {
        return None;
    }
    // A time with an offset may be in UTC, and so on the date before or after the local one.
    let may_be_a_day_off = |time: &StatedTime| time.offset().is_some_and(|offset| offset.is_zero());
    let is_after = |(date, time): &(Date, &StatedTime)| {
        day.date > if may_be_a_day_off(time) { day_after(*date) } else { *date }
    };
    let is_before = |(date, time): &(Date, &StatedTime)| {
        *date > if may_be_a_day_off(time) || time.time() < DAWN { day_after(day.date) } else { day.date }
    };
    let (field, what, date) = match (dated(&bed.dep).filter(is_after), dated(&bed.arr).filter(is_before)) {
        (Some((date, _)), _) => (Key::Dep, "check-out", date),
        (None, Some((date, _))) => (Key::Arr, "check-in", date),
        (None, None) => return None,
    };
    let message = format!(
        "stop {} is listed on {}, {} its {what} on {date}",
        quoted(&bed.id),
        day.date,
        apart(day.date, date)
    );
    let finding = Diagnostic::new(&RULE, entry.span(), message).severity(Severity::Warning);
    Some(finding.related(bed.locate(field), what).help(format!(
        "correct the {what}; a second stay needs a stop of its own, and a call for luggage its own `arr` on the listing"
    )))
}

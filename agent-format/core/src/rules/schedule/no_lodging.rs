use super::{consecutive_days, reaches};
use crate::diagnostic::{Diagnostic, Findings, Severity, rule};
use crate::model::record::Record;
use crate::model::{Key, Stop};
use crate::rules::Context;
use crate::timeline::party::Party;
use crate::timeline::{Entry, Night, Subject, TimedDay, Timeline};

rule! {
    /// A night with no bed, in a trip that lists beds.
    ///
    /// The last night is not checked, nor one that a journey may cover. It is a warning between two booked stays, and
    /// after one whose `dep` has passed while the traveller has yet to leave town.
    ///
    /// Bad:
    /// ```kdl
    /// stop hotel "Pestana Vintage" "Sleep" cat=accommodation; stop braga "Braga" "See the cathedral"
    /// day "2027-04-16" { stop hotel; }
    /// day "2027-04-17" { stop hotel; stop braga; }
    /// day "2027-04-18" { stop braga; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop hotel "Pestana Vintage" "Sleep" cat=accommodation; stop braga "Braga" "See the cathedral"
    /// day "2027-04-16" { stop hotel; }
    /// day "2027-04-17" { stop hotel; stop braga; stop hotel; }
    /// day "2027-04-18" { stop braga; }
    /// ```
    RULE = "no-lodging", Schedule, Advice
}

/// A longer gap between bookings is a stay with friends or a trek, and no oversight.
const MOST_NIGHTS: usize = 2;

/// The index of each day after which someone has no bed, with who that is.
pub fn nights_without_a_bed(timeline: &Timeline<'_>) -> Vec<(usize, Party)> {
    let is_in_doubt = |subject: Subject<'_>| {
        matches!(subject, Subject::Unknown)
            || subject.record().is_some_and(|record| record.is_unknown(Key::Cat))
    };
    let is_a_bed = |entry: &Entry<'_>| entry.subject.stop().is_some_and(Stop::is_accommodation);
    let lists_beds = timeline.entries().any(|(_, entry)| is_a_bed(entry));
    if !lists_beds || timeline.entries().any(|(_, entry)| is_in_doubt(entry.subject)) {
        return Vec::new();
    }
    let nights = consecutive_days(timeline).enumerate().filter_map(|(index, (day, next))| {
        let (_, party) = day.nights.iter().find(|(night, _)| matches!(night, Night::Unknown))?;
        let offers_a_bed = day.entries.iter().flat_map(|entry| &entry.options).any(is_a_bed);
        (next.day.date > day.day.date && reaches(timeline, day) == day.day.date && !offers_a_bed)
            .then_some((index, *party))
    });
    nights.collect()
}

/// Whether the last stay has ended on its date, and the journey away comes only after this night.
fn outstays_a_booking(timeline: &Timeline<'_>, index: usize, party: Party) -> bool {
    let leaves = |day: &TimedDay<'_>| {
        day.happening_for(party).any(|entry| entry.subject.leg().is_some_and(|_| timeline.leaves_town(entry)))
    };
    let Some(last) = timeline.days[..index].iter().rposition(|day| day.beds().next().is_some()) else {
        return false;
    };
    let has_ended =
        timeline.days[last].beds().any(|bed| bed.dep.as_ref().is_some_and(|dep| dep.date().is_some()));
    has_ended && !timeline.days[last + 1..=index].iter().any(leaves)
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    let is_booked =
        |day: &TimedDay<'_>| day.beds().next().map(|stop| crate::timeline::Subject::Stop(stop).is_booked());
    for (index, party) in nights_without_a_bed(timeline) {
        let day = timeline.days[index].day;
        let whom = timeline.catalogue.travellers.for_whom(party);
        let finding = Diagnostic::new(
            &RULE,
            day.locate(Key::Date),
            format!("the night after {} has no bed{whom}", day.date),
        );
        let before = timeline.days[..index].iter().rev().take(MOST_NIGHTS).find_map(is_booked);
        let after = timeline.days[index + 1..].iter().take(MOST_NIGHTS).find_map(is_booked);
        let is_a_gap =
            before == Some(true) && (after == Some(true) || outstays_a_booking(timeline, index, party));
        let finding = if is_a_gap { finding.severity(Severity::Warning) } else { finding };
        findings.push(finding.help("end the day at a stop whose `cat` is accommodation"));
    }
}

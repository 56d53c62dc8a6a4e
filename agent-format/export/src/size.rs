//! The limit on output. A view repeats a stop's text wherever a day lists it, so a small file can make a huge one.

use std::collections::HashMap;

use super::target::Target;
use oitin_core::diagnostic::format_rules::INPUT_LIMIT;
use oitin_core::diagnostic::{Diagnostic, Error, Span};
use oitin_core::model::Stop;
use oitin_core::model::record::text_bytes;
use oitin_core::timeline::{Night, Subject, Timeline};
use oitin_core::write::MAX_OUTPUT_BYTES;

/// `target` is `None` for `show`.
pub(super) fn check(timeline: &Timeline<'_>, target: Option<Target>) -> Result<(), Error> {
    if repeated_bytes(timeline, target) <= MAX_OUTPUT_BYTES {
        return Ok(());
    }
    let message = "with each stop and route repeated wherever it is listed, the output would be over the limit of 64 MiB";
    let help = "shorten the texts that are listed most often, or split the trip";
    Err(Error::new(vec![Diagnostic::new(&INPUT_LIMIT, Span::at(0), message).help(help)]))
}

fn repeated_bytes(timeline: &Timeline<'_>, target: Option<Target>) -> usize {
    let place =
        |stop: &Stop| stop.id.as_str().len() + stop.name.len() + stop.addr.as_ref().map_or(0, String::len);
    let heading = |subject: Subject<'_>| match subject {
        Subject::Route(leg) => {
            let number = leg.route.bookings().filter_map(|booking| booking.number.as_ref()).map(String::len);
            [leg.from, leg.to].into_iter().flatten().map(place).chain(number).sum()
        }
        subject => subject.stop().map_or(0, place),
    };
    // The other views give an item's details only where it is first listed.
    let repeats_details = matches!(target, Some(Target::Ics | Target::TripFile | Target::Csv | Target::Kml));
    let mut details: HashMap<_, usize> = HashMap::new();
    let mut weigh = |subject: Subject<'_>| match subject.record() {
        Some(record) if repeats_details => {
            heading(subject)
                + *details.entry(std::ptr::from_ref(record).addr()).or_insert_with(|| text_bytes(record))
        }
        _ => heading(subject),
    };

    let nights = timeline.days.iter().flat_map(|day| &day.nights).filter_map(|(night, _)| match *night {
        Night::At(stop) => Some(Subject::Stop(stop)),
        Night::Travelling(leg) => Some(Subject::Route(leg)),
        _ => None,
    });
    let listed = timeline.entries().map(|(_, entry)| entry.subject).chain(nights);
    let titles =
        if repeats_details { timeline.trip.name.len().saturating_mul(timeline.days.len()) } else { 0 };
    let defined = timeline.catalogue.definitions().map(heading);
    listed.map(&mut weigh).chain(defined).fold(titles, usize::saturating_add)
}

use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, Span, rule};
use crate::model::record::Record;
use crate::model::{Key, Stop};
use crate::rules::Context;
use crate::timeline::party::Party;
use crate::timeline::{Entry, Leg, Subject};

rule! {
    /// A route that does not start where the day last was, or does not end at the next stop listed.
    ///
    /// On either side of a flex block, any of its options counts. Two stops with no route between them are fine.
    ///
    /// Bad:
    /// ```kdl
    /// stop se "Sé" "See the cloister"; stop bolsa "Bolsa" "Take the tour"; stop foz "Foz" "See the sunset"
    /// route tram bolsa foz transit
    /// day "2027-04-16" { stop se; route tram; stop foz; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop se "Sé" "See the cloister"; stop bolsa "Bolsa" "Take the tour"; stop foz "Foz" "See the sunset"
    /// route tram bolsa foz transit
    /// day "2027-04-16" { stop se; stop bolsa; route tram; stop foz; }
    /// ```
    RULE = "route-disconnected", Schedule, Warning
}

/// Where the traveller may be.
#[derive(Default)]
struct Whereabouts<'a> {
    /// Each place with the item that leads there. Empty when it could be anywhere.
    places: Vec<(&'a Stop, Span)>,
    /// The last route, until a stop or an option shows where it led.
    arriving: Option<(Leg<'a>, Span)>,
}

/// The options of a flex block that are weighed. It keeps the work linear, and no real block has more.
const MOST_PLACES: usize = 64;

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for (day, group) in context.timeline.days_by_group() {
        let mut here = Whereabouts::default();
        for entry in day.happening().filter(|entry| entry.party.meets(group) || entry.party == Party::NOBODY)
        {
            let span = entry.span();
            match entry.subject {
                _ if entry.party == Party::NOBODY => here = Whereabouts::default(),
                Subject::Stop(stop) => {
                    findings.extend(
                        here.arriving.and_then(|(leg, listed)| ends_elsewhere(leg, listed, stop, span)),
                    );
                    here = Whereabouts { places: vec![(stop, span)], arriving: None };
                }
                Subject::Route(leg) => {
                    findings.extend(starts_elsewhere(leg, span, &here.places));
                    here = Whereabouts {
                        places: leg.to.map(|stop| (stop, span)).into_iter().collect(),
                        arriving: Some((leg, span)),
                    };
                }
                Subject::Flex(_) => choose(&mut here, &entry.options),
                Subject::Note(_) => {}
                Subject::Unknown => here = Whereabouts::default(),
            }
        }
    }
}

fn choose<'a>(here: &mut Whereabouts<'a>, options: &[Entry<'a>]) {
    for option in options.iter().filter(|option| !matches!(option.subject, Subject::Note(_))) {
        let place = option.subject.stop().or(option.subject.leg().and_then(|leg| leg.to));
        let place = match place {
            Some(place) if (1..MOST_PLACES).contains(&here.places.len()) => place,
            _ => return *here = Whereabouts::default(),
        };
        let start = option.subject.leg().map_or(Some(place), |leg| leg.from);
        here.arriving.take_if(|(leg, _)| leg.to.zip(start).is_some_and(|(end, start)| end.id == start.id));
        here.places.push((place, option.span()));
    }
}

fn starts_elsewhere(leg: Leg<'_>, listed: Span, places: &[(&Stop, Span)]) -> Option<Diagnostic> {
    let (from, &(last, last_span)) = leg.from.zip(places.first())?;
    places.iter().all(|(place, _)| place.id != from.id).then(|| {
        let message = format!(
            "route {} starts at {}, but the day is at {}",
            quoted(&leg.route.id),
            quoted(&from.id),
            quoted(&last.id)
        );
        Diagnostic::new(&RULE, listed, message)
            .related(last_span, "the day is here")
            .related(leg.route.locate(Key::From), "the route starts here")
            .help(format!("correct `from`, or list {} or a route to it first", quoted(&from.id)))
    })
}

fn ends_elsewhere(leg: Leg<'_>, listed: Span, next: &Stop, next_span: Span) -> Option<Diagnostic> {
    let to = leg.to.filter(|to| to.id != next.id)?;
    let message = format!(
        "route {} ends at {}, but the next stop is {}",
        quoted(&leg.route.id),
        quoted(&to.id),
        quoted(&next.id)
    );
    let finding = Diagnostic::new(&RULE, listed, message)
        .related(next_span, "the next stop")
        .related(leg.route.locate(Key::To), "the route ends here");
    Some(finding.help(format!("correct `to`, or list {} after the route", quoted(&to.id))))
}

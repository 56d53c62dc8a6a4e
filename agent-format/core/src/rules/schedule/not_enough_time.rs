use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Findings, Severity, Span, rule};
use crate::model::record::Record;
use crate::model::{Key, Mode};
use crate::rules::Context;
use crate::timeline::clock::GRACE;
use crate::timeline::conflict::{Conflict, Hop, Hops, Pin, Step, Steps};
use crate::timeline::durations::spoken;
use crate::timeline::party::Party;
use crate::timeline::{Moment, Subject};
use jiff::SignedDuration;

rule! {
    /// A stated time that is missed by over 5 minutes, even at every `min` duration.
    ///
    /// The sum runs from the stated time before it, also across days. A flex block counts the `pick` options
    /// that end soonest, a stop with `hours` counts the wait until it opens, and notes and accommodation count
    /// nothing. Travellers who part each have their own sum.
    ///
    /// Two stops with no route between them take time too, by their positions or the [towns](world.md#towns) of their addresses.
    /// It is a warning if no car, train or
    /// plane would get there from door to door, and an error if not even a jet in a straight line would.
    ///
    /// Bad:
    /// ```kdl
    /// stop serralves "Serralves" "See the museum" arr="10:00" min=2.5
    /// stop lunch "Casa Vasco" "Have lunch" arr="12:00"
    /// ```
    /// Good:
    /// ```kdl
    /// stop serralves "Serralves" "See the museum" arr="10:00" min=2.5
    /// stop lunch "Casa Vasco" "Have lunch" arr="13:00"
    /// ```
    RULE = "not-enough-time", Schedule, Error
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let late = |party: &Party| {
        let names = context.timeline.catalogue.travellers.unless_everyone(*party);
        names.map(|names| format!("{names} would be late: ")).unwrap_or_default()
    };
    for conflict in &context.timeline.conflicts {
        findings.push(match conflict {
            Conflict::Missed { previous, steps, earliest, stated, party } => {
                missed(&late(party), previous, steps, earliest, stated)
            }
            Conflict::TooFar { previous, hops, spare, stated, party } if hops.longest.route.is_none() => {
                jump(&late(party), previous, hops, *spare, stated)
            }
            _ => continue,
        });
    }
}

fn missed(
    who: &str,
    previous: &Pin<'_>,
    steps: &Steps<'_>,
    earliest: &Moment,
    stated: &Pin<'_>,
) -> Diagnostic {
    let date = stated.moment.local().date();
    let mut sum = vec![previous.describe(date)];
    sum.extend(steps.first.iter().map(describe));
    if steps.more > 0 {
        sum.push(format!("{} for {} more", spoken(steps.more_length), steps.more));
    }
    let message = format!(
        "{who}{}: {}{} at the earliest, but {} is {}",
        sum.join(", "),
        earliest.clock_on(date),
        earliest.zone_unless(earliest.offset() == previous.moment.offset()),
        stated.field,
        stated.moment.clock()
    );
    let late = spoken(earliest.since(&stated.moment).unwrap_or_default());
    let waits = previous.field == Key::Hours || steps.first.iter().any(|step| step.is_wait);
    let otherwise = if waits { "change the order".to_owned() } else { format!("start {late} earlier") };
    let finding = Diagnostic::new(&RULE, stated.span, message)
        .label(format!("missed by {late}"))
        .related(previous.span, "counting from here")
        .help(format!(
            "make this {} or later, or {otherwise}, or drop something in between",
            earliest.clock_on(date)
        ));
    steps.first.iter().fold(finding, |finding, step| {
        finding.related(place(step), format!("at least {}", spoken(step.length)))
    })
}

fn jump(
    who: &str,
    previous: &Pin<'_>,
    hops: &Hops<'_>,
    spare: SignedDuration,
    stated: &Pin<'_>,
) -> Diagnostic {
    let date = stated.moment.local().date();
    let Hop { from, to, km, .. } = hops.longest;
    let message = format!(
        "{who}{} to {} {} leaves {} for the {km:.0} km from {} to {}, and the quickest way takes {}",
        previous.describe(date),
        stated.field,
        stated.moment.clock(),
        spoken(spare.max(SignedDuration::ZERO)),
        shortened(&from.name),
        shortened(&to.name),
        spoken(hops.likely)
    );
    let earliest = stated.moment.plus(hops.likely - spare).clock_on(date);
    Diagnostic::new(&RULE, stated.span, message)
        .severity(if hops.certain > spare + GRACE { Severity::Error } else { Severity::Warning })
        .related(previous.span, "counting from here")
        .help(format!("add a route between them and make this {earliest} or later"))
}

fn describe(step: &Step<'_>) -> String {
    let length = spoken(step.length);
    match step.subject {
        Subject::Stop(stop) if step.is_wait => format!("{length} until {} opens", shortened(&stop.name)),
        Subject::Stop(stop) => format!("{length} at {}", shortened(&stop.name)),
        Subject::Route(leg) => match leg.route.mode {
            Mode::Walk | Mode::Drive => format!("{length} {}", leg.route.mode),
            Mode::Fly => format!("{length} flight"),
            Mode::Other => format!("{length} journey"),
            mode => format!("{length} by {mode}"),
        },
        _ => format!("{length} for the shortest choice"),
    }
}

fn place(step: &Step<'_>) -> Span {
    match step.subject {
        Subject::Flex(flex) => flex.span(),
        Subject::Stop(stop) if step.is_wait => stop.locate(Key::Hours),
        subject => subject.dur().map(|dur| dur.locate(Key::Min)).unwrap_or_default(),
    }
}

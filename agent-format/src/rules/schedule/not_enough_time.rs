use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Findings, Span, rule};
use crate::model::record::Record;
use crate::model::{Key, Mode};
use crate::rules::Context;
use crate::timeline::Subject;
use crate::timeline::conflict::{Conflict, Step};
use crate::timeline::durations::spoken;

rule! {
    /// A stated time that is missed by over 5 minutes, even at every `min` duration.
    ///
    /// The sum runs from the stated time before it, also across days. A flex block counts its `pick` shortest
    /// options; notes and accommodation count nothing.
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

/// More steps than this are summed up, to keep the message to a line or two.
const STEPS_SHOWN: usize = 6;

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for conflict in &context.timeline.conflicts {
        let Conflict::Missed { previous, steps, earliest, stated } = conflict else { continue };
        let date = stated.moment.local().date();
        let (shown, rest) = steps.split_at(steps.len().min(STEPS_SHOWN));
        let mut sum = vec![format!("{} {}", previous.verb(), previous.moment.clock_on(date))];
        sum.extend(shown.iter().map(describe));
        if !rest.is_empty() {
            let length = rest
                .iter()
                .map(|step| step.length)
                .fold(jiff::SignedDuration::ZERO, jiff::SignedDuration::saturating_add);
            sum.push(format!("{} for {} more", spoken(length), rest.len()));
        }
        let zone = earliest.zone_unless(earliest.offset() == previous.moment.offset());
        let message = format!(
            "{}: {}{} at the earliest, but {} is {}",
            sum.join(", "),
            earliest.clock_on(date),
            zone,
            stated.field,
            stated.moment.clock()
        );
        let late = spoken(earliest.since(&stated.moment).unwrap_or_default());
        let finding = Diagnostic::new(&RULE, stated.span(), message)
            .label(format!("missed by {late}"))
            .related(previous.span(), "counting from here")
            .help(format!(
                "make this {} or later, or start {late} earlier, or drop or shorten something in between",
                earliest.clock_on(date)
            ));
        findings.push(shown.iter().fold(finding, |finding, step| {
            finding.related(place(step), format!("at least {}", spoken(step.length)))
        }));
    }
}

fn describe(step: &Step<'_>) -> String {
    let length = spoken(step.length);
    match step.subject {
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
        subject => subject.dur().map(|dur| dur.locate(Key::Min)).unwrap_or_default(),
    }
}

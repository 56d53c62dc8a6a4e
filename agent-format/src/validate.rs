//! Running every rule, and applying the fixes.

use crate::diagnostic::{Diagnostic, Error, Severity, apply_fixes};
use crate::import::{Format, ReadOptions};
use crate::parse::{Repair, load, repairs};
use crate::rules::{self, Context, Levels, Policy, Request};
use crate::syntax::{Dialect, MAX_DEPTH};
use crate::timeline::Timeline;

/// Brackets that are missing at one place take a pass each, and other slips seldom nest more than three deep. The
/// bound only guards against two fixes that undo each other.
const MOST_PASSES: usize = MAX_DEPTH + 8;

/// What to check a text against.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How to read it.
    pub read: ReadOptions,
    /// Report the dense style and the bookings extension.
    pub portable: bool,
    /// Rules that are turned off, down or up.
    pub levels: Levels,
    /// The limits for the `policy` rules.
    pub policy: Policy,
    /// What the traveller asked for.
    pub request: Option<Request>,
}

/// Everything that was found in a text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The findings, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// What an import left out or had to choose.
    pub notices: Vec<String>,
}

impl Report {
    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|finding| finding.severity == severity).count()
    }
}

impl From<Error> for Report {
    fn from(error: Error) -> Self {
        Self { diagnostics: error.0, notices: Vec::new() }
    }
}

/// Checks a text against every rule, and returns all that it finds in one run.
///
/// ```
/// let text = r#"itinerary "Porto" {
///     stop lello "Livraria Lello" "See the staircase" note="Buy the 09:30 slot online."
///     day "2027-04-16" { stop lelo; flex { txt "Coffee"; txt "Port"; }; }
/// }"#;
/// let report = oitin::validate(text, &oitin::Options::default());
/// let [finding] = &report.diagnostics[..] else { panic!() };
/// assert_eq!(finding.rule.name(), "unknown-ref");
/// assert_eq!(finding.help.as_deref(), Some(r#"did you mean "lello"?"#));
/// assert_eq!(&text[finding.span.range()], "lelo");
/// ```
pub fn validate(text: &str, options: &Options) -> Report {
    let (format, reading, notices) = load(text, &options.read, options.portable);
    let mut findings = reading.findings;
    let is_whole = !findings.iter().any(|finding| finding.blocks_reading() && finding.fix.is_none());
    if let Some(trip) = &reading.itinerary {
        let dialect = [(Format::Kdl, Dialect::Kdl), (Format::Json, Dialect::Json)]
            .into_iter()
            .find(|(native, _)| *native == format);
        let context = Context {
            source: dialect.map(|(_, dialect)| (text, dialect)),
            timeline: &Timeline::new(trip),
            maybe_used: &reading.maybe_used,
            policy: &options.policy,
            request: options.request.as_ref().filter(|_| is_whole),
        };
        rules::check(&context, &mut findings);
    }
    Report { diagnostics: rules::settle(findings, &reading.allows, &options.levels, is_whole), notices }
}

/// A text after its fixes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fixed {
    /// The text. Whatever no fix touched is as it was, byte for byte.
    pub text: String,
    /// What was done.
    pub repairs: Vec<Repair>,
    /// What remains, at its place in the new text.
    pub report: Report,
}

/// Applies every certain fix, again and again until none is left.
///
/// ```
/// let slipped = r#"itinerary Porto { stop lello "Lello" "See the stairs" cat=Shop; day 2027-04-16 { stop lello; }; }"#;
/// let fixed = oitin::fix(slipped, &oitin::Options::default());
/// assert_eq!(fixed.text, slipped.replace("Shop", "shopping").replace("2027-04-16", "\"2027-04-16\""));
/// ```
pub fn fix(text: &str, options: &Options) -> Fixed {
    let mut fixed = Fixed { text: text.to_owned(), repairs: Vec::new(), report: validate(text, options) };
    for _ in 0..MOST_PASSES {
        if fixed.report.diagnostics.iter().all(|finding| finding.fix.is_none()) {
            break;
        }
        let (next, mended) = apply_fixes(&fixed.text, std::mem::take(&mut fixed.report.diagnostics));
        fixed.repairs.extend(repairs(&fixed.text, mended));
        fixed.report = validate(&next, options);
        fixed.text = next;
    }
    fixed
}

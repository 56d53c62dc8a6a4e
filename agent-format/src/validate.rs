//! Running every rule, and applying the fixes.

use crate::check::{Checker, Repair};
use crate::document::{Document, Options};
use oitin_core::diagnostic::{Diagnostic, Error, Severity};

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
    let reading = Document::check(text, options).into_reading();
    Report { diagnostics: reading.findings.diagnostics().collect(), notices: reading.notices }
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
    let checked =
        Checker { options: options.clone(), strict: false, fix: true, offers_moves: false }.check("", text);
    Fixed {
        text: checked.text().to_owned(),
        repairs: checked.repairs().collect(),
        report: Report { diagnostics: checked.diagnostics().collect(), notices: checked.notices().to_vec() },
    }
}

//! Each finding with its lines of the file, drawn by miette.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};
use oitin_engine::{Diagnostic, LineIndex, Severity, Span};

use super::excerpt::Excerpt;

/// Past this many in one file, nobody reads on.
pub const MOST_SHOWN: usize = 100;

pub fn render(
    name: &str,
    text: &str,
    findings: impl ExactSizeIterator<Item = Diagnostic>,
    colour: bool,
) -> String {
    let count = findings.len();
    if count == 0 {
        return String::new();
    }
    let mut by_severity: BTreeMap<Severity, Vec<Diagnostic>> = BTreeMap::new();
    for finding in findings {
        let alike = by_severity.entry(finding.severity).or_default();
        if alike.len() < MOST_SHOWN {
            alike.push(finding);
        }
    }
    let mut shown: Vec<&Diagnostic> = by_severity.values().flatten().take(MOST_SHOWN).collect();
    shown.sort_by_key(|finding| finding.span.start());

    let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).with_links(false).with_wrap_lines(false);
    let lines = LineIndex::new(text);
    let mut out = String::new();
    for finding in shown {
        let spans: Vec<Span> =
            std::iter::once(finding.span).chain(finding.related.iter().map(|label| label.span)).collect();
        let excerpt = (!text.is_empty() && finding.span != Span::default())
            .then(|| Excerpt::new(name, text, &lines, &spans));
        let mut drawn = String::new();
        if handler.render_report(&mut drawn, &Drawn { name, finding, excerpt }).is_err() {
            drawn = finding.concise(name, &lines) + "\n";
        }
        // miette leaves a blank line under the heading, which would part it from its own finding.
        out += &drawn.replacen("\n\n", "\n", 1);
        out.push('\n');
    }
    if count > MOST_SHOWN {
        out +=
            &format!("{name} has {} more findings; --format concise lists them all.\n\n", count - MOST_SHOWN);
    }
    out
}

#[derive(Debug)]
struct Drawn<'a> {
    name: &'a str,
    finding: &'a Diagnostic,
    /// `None` for a finding about the file as a whole.
    excerpt: Option<Excerpt<'a>>,
}

impl Display for Drawn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.excerpt.is_none() {
            write!(f, "{}: ", self.name)?;
        }
        f.write_str(&self.finding.message)
    }
}

impl std::error::Error for Drawn<'_> {}

impl miette::Diagnostic for Drawn<'_> {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(format!("{}[{}]", self.finding.severity.name(), self.finding.rule.name())))
    }

    fn severity(&self) -> Option<miette::Severity> {
        miette::Diagnostic::severity(self.finding)
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        let fixable = if self.finding.fix.is_some() { " (--fix does this)" } else { "" };
        Some(Box::new(format!("{}{fixable}", self.finding.help.as_ref()?)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let (first, others) = self.excerpt.as_ref()?.spans().split_first()?;
        let related = self
            .finding
            .related
            .iter()
            .zip(others)
            .map(|(label, span)| LabeledSpan::new_with_span(Some(label.text.clone()), *span));
        Some(Box::new(
            std::iter::once(LabeledSpan::new_primary_with_span(self.finding.label.clone(), *first))
                .chain(related),
        ))
    }
}

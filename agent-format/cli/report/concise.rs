//! A line per finding, in the form that editors can jump to.

use oitin::{Diagnostic, LineIndex};

pub fn line(name: &str, lines: &LineIndex<'_>, finding: &Diagnostic) -> String {
    let at = lines.position(finding.span.start());
    let help = finding.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
    format!(
        "{name}:{}:{}: {}[{}]: {}{help}\n",
        at.line,
        at.column,
        finding.severity.name(),
        finding.rule.name(),
        finding.message
    )
}

//! The report for programs. Keys may be added to a version, and are never taken away.

use oitin::{LineIndex, Span};
use serde::Serialize;

use super::{Checked, Totals};

#[derive(Serialize)]
struct Place {
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct PlacedText<'a> {
    #[serde(flatten)]
    place: Place,
    text: &'a str,
}

#[derive(Serialize)]
struct Fix<'a> {
    title: &'a str,
    edits: Vec<PlacedText<'a>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    group: &'a str,
    severity: &'a str,
    message: &'a str,
    help: Option<&'a str>,
    #[serde(flatten)]
    place: Place,
    fix: Option<Fix<'a>>,
    related: Vec<PlacedText<'a>>,
}

#[derive(Serialize)]
struct Repair<'a> {
    rule: &'a str,
    line: usize,
    message: &'a str,
    title: &'a str,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    diagnostics: Vec<Finding<'a>>,
    fixed: Vec<Repair<'a>>,
}

pub fn file(checked: &Checked, lines: &LineIndex<'_>) -> String {
    let place = |span: Span| {
        let (start, end) = (lines.position(span.start()), lines.position(span.end()));
        Place { line: start.line, column: start.column, end_line: end.line, end_column: end.column }
    };
    let diagnostics = checked.report.diagnostics.iter().map(|finding| Finding {
        rule: finding.rule.name(),
        group: finding.rule.group().name(),
        severity: finding.severity.name(),
        message: &finding.message,
        help: finding.help.as_deref(),
        place: place(finding.span),
        fix: finding.fix.as_ref().map(|fix| Fix {
            title: &fix.title,
            edits: fix
                .edits
                .iter()
                .map(|edit| PlacedText { place: place(edit.span), text: &edit.text })
                .collect(),
        }),
        related: finding
            .related
            .iter()
            .map(|label| PlacedText { place: place(label.span), text: &label.text })
            .collect(),
    });
    let fixed = checked.repairs.iter().map(|repair| Repair {
        rule: repair.rule.name(),
        line: repair.line,
        message: &repair.message,
        title: &repair.title,
    });
    // Plain structs of strings and numbers always serialise.
    serde_json::to_string(&File {
        path: &checked.name,
        diagnostics: diagnostics.collect(),
        fixed: fixed.collect(),
    })
    .unwrap_or_default()
}

/// The files were serialised one by one, each on the core that checked it.
pub fn document(Totals { errors, warnings, advice, fixed, .. }: &Totals, files: &[String]) -> String {
    format!(
        r#"{{"version":1,"errors":{errors},"warnings":{warnings},"advice":{advice},"fixed":{fixed},"files":[{}]}}"#,
        files.join(",")
    ) + "\n"
}

//! Workflow commands, which GitHub shows as annotations on a pull request.

use std::path::Path;

use oitin_engine::{Diagnostic, LineIndex, Severity};

/// A file's path from the root of its repository, which is how GitHub wants it.
pub fn from_root(name: &str) -> String {
    let within = || {
        let path = Path::new(name);
        let folder = path
            .parent()
            .filter(|folder| *folder != Path::new(""))
            .unwrap_or(Path::new("."))
            .canonicalize()
            .ok()?;
        let root = folder.ancestors().find(|folder| folder.join(".git").exists())?;
        let relative = folder.strip_prefix(root).ok()?.join(path.file_name()?);
        path.is_file().then(|| relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    };
    within().unwrap_or_else(|| name.to_owned())
}

pub fn annotation(name: &str, lines: &LineIndex<'_>, finding: &Diagnostic) -> String {
    let start = lines.position(finding.span.start());
    let end = lines.position(finding.span.end());
    let level = if finding.severity == Severity::Advice { "notice" } else { finding.severity.name() };
    // GitHub takes columns only within one line.
    let columns = if start.line == end.line {
        format!(",col={},endColumn={}", start.column, end.column)
    } else {
        String::new()
    };
    let message = [Some(&finding.message), finding.help.as_ref()]
        .into_iter()
        .flatten()
        .map(|text| escape(text))
        .collect::<Vec<_>>()
        .join("%0A");
    let file = escape(name).replace(':', "%3A").replace(',', "%2C");
    format!(
        "::{level} file={file},line={},endLine={}{columns},title={}::{message}\n",
        start.line,
        end.line,
        finding.rule.name()
    )
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

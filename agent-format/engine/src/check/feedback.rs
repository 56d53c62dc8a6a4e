//! What to tell the model that wrote the files.

use super::checked::Checked;
use super::totals::{Totals, coverage};
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::wording::{counted, printable};
use oitin_core::diagnostic::{Group, Severity, Stored};

/// Claude Code cuts feedback at 10,000 characters. This leaves room to say how much is left out.
const MOST_CHARACTERS: usize = 9_500;

/// A line for each file that was fixed, then the errors, then the warnings, in under 10,000 characters. It opens
/// with an instruction if a file does not pass, and is empty if there is nothing to say.
pub fn feedback(files: &[Checked]) -> String {
    with_opening(files, "oitin: correct all of these in one edit.\n")
}

/// [`feedback`] for a hook. Some agents show it in place of the result of the write, so it says that that worked.
pub fn feedback_after_write(files: &[Checked]) -> String {
    with_opening(
        files,
        "oitin: correct all of these in one edit. The file was saved, with these mistakes in it.\n",
    )
}

impl Checked {
    /// The line that tells a model that its file was repaired.
    #[doc(hidden)]
    pub fn told_of_repairs(&self) -> Option<String> {
        let notices: String = self.notices().iter().map(|notice| format!(" {notice}")).collect();
        let (slips, name) = (counted(self.repairs().len(), "slip"), self.name());
        (self.repairs().len() > 0)
            .then(|| format!("oitin fixed {slips} in {name}, so the file has changed; read it again before you edit it.{notices}"))
    }
}

fn with_opening(files: &[Checked], opening: &str) -> String {
    let totals = Totals::of(files);
    let changes: Vec<String> = files.iter().filter_map(Checked::told_of_repairs).collect();
    let of_severity = |severity: Severity| {
        files.iter().flat_map(move |file| {
            let lines = file.lines();
            let findings = file.findings.iter().filter(move |finding| finding.severity == severity);
            // A model's JSON is often one long line, in which a column is of little use.
            let pointers = file.pointers();
            findings.map(move |finding| {
                let pointer = pointers
                    .to(finding.span)
                    .filter(|it| !it.is_empty())
                    .map(|it| format!(" at {}", printable(&it)));
                finding.get().told_to(file.listener).concise(file.name(), &lines)
                    + &pointer.unwrap_or_default()
            })
        })
    };

    let mut text = String::new();
    if totals.failing > 0 {
        text += opening;
    }
    let offers: Vec<String> = files.iter().filter_map(Checked::offer).collect();
    let mut left_out = changes.len() + totals.errors + offers.len() + totals.warnings;
    let mut used = 0;
    for line in changes
        .into_iter()
        .chain(of_severity(Severity::Error))
        .chain(offers)
        .chain(of_severity(Severity::Warning))
    {
        used += line.encode_utf16().count() + 1;
        if used > MOST_CHARACTERS {
            let remedy = files.first().map_or("", |file| Remedy::ListAll.words(file.listener));
            text += &format!("and {left_out} more{remedy}\n");
            break;
        }
        text.extend([&line, "\n"]);
        left_out -= 1;
    }
    let is_about_the_plan = |it: &Stored| {
        it.severity != Severity::Advice
            && matches!(it.shared.rule.group(), Group::Schedule | Group::World | Group::Policy)
    };
    if files.iter().any(|file| file.findings.iter().any(is_about_the_plan)) {
        text += "Change the plan, not the facts: keep hours, prices, journey times, bookings and the request as they are.\n";
        text.extend(coverage(files).checked().map(|stops| format!("{stops}\n")));
    }
    text
}

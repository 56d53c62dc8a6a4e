//! Taking a finding's suggestion, for a traveller who cannot put the text right.

use super::report::Report;
use crate::embed::{NAME, Options};
use crate::engine::Refusal;
use oitin_core::diagnostic::{Diagnostic, Edit};
use oitin_core::words::plain;

const MOST_GUESSES: usize = 20;

/// Takes the suggestion of the finding that starts at `at`, and then those without which the text cannot be read.
pub(super) fn guess(draft: &str, at: usize, options: &Options) -> Result<Report, Refusal> {
    let (checker, mut text, mut lines) = (options.checker()?, draft.to_owned(), Vec::new());
    for round in 0..MOST_GUESSES {
        let checked = checker.check(NAME, &text);
        let is_wanted =
            |it: &Diagnostic| if round == 0 { it.span.start() == at } else { it.blocks_reading() };
        let Some(fix) = checked.diagnostics().filter(is_wanted).find_map(|it| it.suggestion) else { break };
        let reading = |edit: &Edit| {
            let [old, new] = [edit.span.of(checked.text()), &edit.text].map(|it| plain(it.trim_matches('"')));
            format!("“{old}” is read as “{new}”")
        };
        lines.extend(fix.edits.iter().map(reading));
        text = Edit::apply(checked.text(), &fix.edits);
    }
    let lines = super::differences(draft, &text).unwrap_or(lines);
    Ok(Report { text, summary: "Took the likeliest reading".to_owned(), lines, ..Report::default() })
}

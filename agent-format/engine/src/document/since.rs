//! Whether a plan would still pass with the facts and the `allow` comments of its earlier version.

use std::collections::HashSet;

use super::{Document, Options, allowed};
use oitin_core::diagnostic::{Diagnostic, Findings, Span};
use oitin_core::read::Allow;
use oitin_core::rules::policy::weakened;
use oitin_core::rules::{self};

/// Each is compared with every edit, and the first few tell the story.
const MOST_REPORTED: usize = 50;

/// What a comment stands above, such as `stop lello`, whichever line that is on.
fn covered(allow: &Allow, text: &str) -> Vec<String> {
    let node = allow
        .covers
        .filter(|_| !allow.covers_file)
        .and_then(|span| text.get(span.range()))
        .unwrap_or_default();
    let words = node
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .filter(|word| !word.is_empty() && *word != "date");
    words.take(2).map(str::to_owned).collect()
}

fn covers(allow: &Allow, span: Span) -> bool {
    allow.covers.is_some_and(|covers| covers.range().contains(&span.start()))
}

/// `found` are the new version's findings, before any comment has silenced one.
pub(super) fn weakened(
    new: &Document<'_>,
    found: &Findings,
    old: &str,
    options: &Options,
) -> Vec<Diagnostic> {
    let old = Document::read(old, &options.read);
    let Some((old_trip, trip)) = old.trip().zip(new.trip()).filter(|_| new.is_whole) else {
        return Vec::new();
    };
    let allows = &new.reading.allows;
    let known: HashSet<_> = old
        .reading
        .allows
        .iter()
        .flat_map(|it| it.names.iter().map(|name| (name, covered(it, old.text))))
        .collect();
    let as_before = |allow: &Allow| {
        let names = allow.names.iter().filter(|name| known.contains(&(*name, covered(allow, new.text))));
        Allow { names: names.cloned().collect(), reason: None, ..*allow }
    };
    let grave = |mut findings: Findings, allows: &[Allow]| {
        options.levels.apply(&mut findings);
        findings.retain(weakened::counts);
        allowed::silence(&mut findings, allows);
        findings
    };

    let restored = weakened::restore(old_trip, trip);
    let mut with_old_facts = if restored.is_some() { Findings::default() } else { found.clone() };
    if let Some(restored) = &restored {
        new.with_context(&restored.trip, options, |context| rules::check(context, &mut with_old_facts));
    }
    let key = |finding: &Diagnostic| (finding.rule.name(), finding.span);
    let remaining: HashSet<_> = grave(found.clone(), allows).diagnostics().map(|it| key(&it)).collect();
    let only_silenced: HashSet<_> = grave(found.clone(), &[]).diagnostics().map(|it| key(&it)).collect();
    let returning = grave(with_old_facts, &allows.iter().map(as_before).collect::<Vec<_>>());
    let finding = |error: Diagnostic| {
        let silences = |allow: &&Allow| {
            covers(allow, error.span) && allow.names.iter().any(|name| error.rule.answers_to(name))
        };
        let finding = match allows.iter().find(silences).filter(|_| only_silenced.contains(&key(&error))) {
            Some(allow) => weakened::by_comment(allow.comment, &error),
            None => restored.as_ref()?.blame(&error)?,
        };
        let answers = allows.iter().filter(|allow| allow.names.iter().any(|name| name == weakened::NAME));
        let mut reasons = answers
            .filter(|it| covers(it, finding.span) || covers(it, error.span))
            .filter_map(|it| it.reason.as_ref());
        Some(reasons.next().map_or(finding.clone(), |reason| weakened::answered(finding, reason)))
    };
    returning
        .diagnostics()
        .filter(|error| !remaining.contains(&key(error)))
        .take(MOST_REPORTED)
        .filter_map(finding)
        .collect()
}

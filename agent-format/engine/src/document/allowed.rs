//! Leaving out the findings that `// oitin: allow` comments cover.

use std::collections::HashSet;

use super::{Document, Options};
use oitin_core::diagnostic::{Diagnostic, Findings, Group, Span, Stored};
use oitin_core::read::Allow;
use oitin_core::rules::{self, Levels, unused_allow};

impl Document<'_> {
    /// Whether the rule of this name is turned off at this place.
    pub(crate) fn allows(&self, rule: &str, span: Span, levels: &Levels) -> bool {
        let mut findings: Findings =
            rules::rule(rule).map(|rule| Diagnostic::new(rule, span, "")).into_iter().collect();
        levels.apply(&mut findings);
        silence(&mut findings, &self.reading.allows);
        findings.is_empty()
    }
}

/// Takes out what a request of its own has found. That is kept from the trip's author, so no comment silences it.
pub(super) fn take_what_was_asked(findings: &mut Findings, options: &Options) -> Vec<Diagnostic> {
    let is_asked = |it: &Stored| {
        options.request.is_some()
            && matches!(it.shared.rule.name(), "request-mismatch" | "over-budget" | "missing-rate")
    };
    let asked = findings.iter().filter(|it| is_asked(it)).map(Stored::get).collect();
    findings.retain(|it| !is_asked(it));
    asked
}

/// Removes the findings that comments allow, and reports the comments that do nothing.
pub(super) fn apply(findings: &mut Findings, allows: &[Allow], is_whole: bool) {
    if allows.is_empty() {
        return;
    }
    let used = silence(findings, allows);
    if Allow::file_wide(allows).any(|name| name == unused_allow::RULE.name()) {
        return;
    }
    for (index, allow) in allows.iter().enumerate() {
        if allow.names.is_empty() {
            findings.push(unused_allow::names_nothing(allow));
        }
        let unused = allow.names.iter().filter(|name| !used.contains(&(index, name.as_str())));
        findings.extend(unused.filter_map(|name| unused_allow::silenced_nothing(allow, name, is_whole)));
    }
}

/// Returns the names that silenced something, each with the index of its comment. Both lists are gone through in
/// the order of the file, so that a comment on every line stays cheap.
pub(super) fn silence<'a>(findings: &mut Findings, allows: &'a [Allow]) -> HashSet<(usize, &'a str)> {
    let mut waiting: Vec<_> =
        allows.iter().enumerate().filter_map(|(index, allow)| Some((allow.covers?, index))).collect();
    waiting.sort_unstable_by(|a, b| b.cmp(a));
    findings.sort_by_key(|finding| finding.span.start());
    let mut open = Vec::new();
    let mut used = HashSet::new();
    findings.retain(|finding| {
        let rule = finding.shared.rule;
        open.extend(std::iter::from_fn(|| {
            waiting.pop_if(|(covers, _)| covers.start() <= finding.span.start())
        }));
        open.retain(|(covers, _)| finding.span.start() < covers.end());
        let names = open
            .iter()
            .flat_map(|&(_, index)| allows[index].names.iter().map(move |name| (index, name.as_str())));
        let matching: Vec<_> =
            names.filter(|(_, name)| rule.group() != Group::Format && rule.answers_to(name)).collect();
        used.extend(&matching);
        matching.is_empty()
    });
    used
}

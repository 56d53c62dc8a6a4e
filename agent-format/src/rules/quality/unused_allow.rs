use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Group, rule};
use crate::read::Allow;
use crate::rules::levels::{Level, check_level};

rule! {
    /// An `oitin: allow` comment that silences nothing, or names no rule.
    ///
    /// `// oitin: allow RULE… -- reason` covers the node that follows it or that it trails, children included.
    /// Above `itinerary` it covers the file. It takes rules or groups, but not those of the `format` group.
    /// A group that is allowed for the whole file states what kind of file it is, and is never reported.
    ///
    /// Bad:
    /// ```kdl
    /// // oitin: allow missing-note
    /// stop lello "Livraria Lello" "See the staircase" note="Buy the 09:30 slot online."
    /// ```
    /// Good:
    /// ```kdl
    /// // oitin: allow missing-note -- the guide meets us there
    /// stop lello "Livraria Lello" "See the staircase"
    /// ```
    RULE = "unused-allow", Quality, Warning
}

/// Removes the findings that comments allow, and reports the comments that do nothing.
pub(crate) fn apply(findings: &mut Vec<Diagnostic>, allows: &[Allow], is_complete: bool) {
    if allows.is_empty() {
        return;
    }
    let used = silence(findings, allows);
    let mut unused = Vec::new();
    for (index, allow) in allows.iter().enumerate() {
        if allow.names.is_empty() {
            unused.push(
                Diagnostic::new(&RULE, allow.comment, "this comment names no rule")
                    .help("write // oitin: allow RULE -- reason"),
            );
        }
        for name in allow.names.iter().filter(|name| !used.contains(&(index, name.as_str()))) {
            let is_standing = allow.covers_file && Group::ALL.iter().any(|group| group.name() == name);
            match check_level(name, Level::Allow) {
                Err(error) => unused.push(Diagnostic::new(&RULE, allow.comment, error.to_string())),
                Ok(()) if is_standing || !is_complete || name == RULE.name() => {}
                Ok(()) => unused.push(
                    Diagnostic::new(
                        &RULE,
                        allow.comment,
                        format!("this comment allows `{name}`, which finds nothing here"),
                    )
                    .help("remove it, or move it to just above the node that it is meant for"),
                ),
            }
        }
    }
    let is_allowed =
        allows.iter().any(|allow| allow.covers_file && allow.names.iter().any(|name| name == RULE.name()));
    findings.extend(unused.into_iter().filter(|_| !is_allowed));
}

/// Returns the names that silenced something, each with the index of its comment. Both lists are gone through in
/// the order of the file, so that a comment on every line stays cheap.
fn silence<'a>(findings: &mut Vec<Diagnostic>, allows: &'a [Allow]) -> HashSet<(usize, &'a str)> {
    let mut waiting: Vec<_> =
        allows.iter().enumerate().filter_map(|(index, allow)| Some((allow.covers?, index))).collect();
    waiting.sort_unstable_by(|a, b| b.cmp(a));
    findings.sort_by_key(|finding| finding.span.start());
    let (mut open, mut used) = (Vec::new(), HashSet::new());
    findings.retain(|finding| {
        open.extend(std::iter::from_fn(|| {
            waiting.pop_if(|(covers, _)| covers.start() <= finding.span.start())
        }));
        open.retain(|(covers, _)| finding.span.start() < covers.end());
        let names = open
            .iter()
            .flat_map(|&(_, index)| allows[index].names.iter().map(move |name| (index, name.as_str())));
        let matching: Vec<_> = names
            .filter(|(_, name)| finding.rule.group() != Group::Format && finding.rule.answers_to(name))
            .collect();
        used.extend(&matching);
        matching.is_empty()
    });
    used
}

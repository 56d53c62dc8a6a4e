use crate::diagnostic::{Diagnostic, Group, rule};
use crate::read::Allow;
use crate::rules::levels::{Level, check_level};
use crate::rules::policy::weakened;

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

/// The finding for a comment with no names.
pub fn names_nothing(allow: &Allow) -> Diagnostic {
    Diagnostic::new(&RULE, allow.comment, "this comment names no rule")
        .help("write // oitin: allow RULE -- reason")
}

/// The finding for a name that silenced nothing. Unless the file `is_whole`, what it is for may not have been read.
pub fn silenced_nothing(allow: &Allow, name: &str, is_whole: bool) -> Option<Diagnostic> {
    if let Err(error) = check_level(name, Level::Allow) {
        return Some(Diagnostic::new(&RULE, allow.comment, error.to_string()));
    }
    let is_standing = allow.covers_file && Group::ALL.iter().any(|group| group.name() == name);
    if is_standing || !is_whole || name == RULE.name() || name == weakened::NAME {
        return None;
    }
    let message = format!("this comment allows `{name}`, which finds nothing here");
    Some(
        Diagnostic::new(&RULE, allow.comment, message)
            .help("remove it, or move it to just above the node that it is meant for"),
    )
}

//! What arranging needs from a text, beyond its trip: its comments, and the rules that they turn off.

use super::{Document, Options, allowed};
use oitin_core::arrange::{self, Map, Setting, Solution, Wishes};
use oitin_core::diagnostic::{Diagnostic, Findings, Span};
use oitin_core::rules;

impl Document<'_> {
    /// `errors` are the places at which the rules find that the trip cannot be travelled.
    pub(crate) fn arrange(
        &self,
        options: &Options,
        wishes: &Wishes,
        map: Option<Map<'_>>,
        errors: &[Span],
        work: u64,
        notices: &mut Vec<String>,
    ) -> Result<Solution, String> {
        let trip = self.editable().map_err(|error| error.to_string())?;
        let allows = |rule: &str, span: Span| {
            let mut findings: Findings =
                rules::rule(rule).map(|rule| Diagnostic::new(rule, span, "")).into_iter().collect();
            options.levels.apply(&mut findings);
            allowed::silence(&mut findings, &self.reading.allows);
            findings.is_empty()
        };
        let setting = Setting {
            wishes,
            map,
            allows: &allows,
            has_comment: &|span| self.has_comment(span),
            errors,
            work,
        };
        let mut solution = self
            .with_context(trip, options, |context| arrange::arrange(context.timeline, &setting, notices))?;
        // A request from another file binds the plan, and is no part of it.
        if let Solution::Found { trip: new, .. } = &mut solution {
            new.request.clone_from(&trip.request);
        }
        Ok(solution)
    }

    /// Whether a comment stands within the record at `head`, after it on its line, or on a line of its own above it.
    fn has_comment(&self, head: Span) -> bool {
        let Some(node) = self.root().and_then(|root| root.child_around(head)) else { return false };
        let is_about_it = |comment: &Span| {
            let between = |start: usize, end: usize| {
                self.text.get(start..end).map(|it| it.trim_matches([' ', '\t', ';']))
            };
            let starts_its_line =
                || self.text[..comment.start()].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
            node.span.contains(*comment)
                || between(node.span.end(), comment.start()) == Some("")
                || (matches!(between(comment.end(), node.span.start()), Some("\n" | "\r\n" | "\r"))
                    && starts_its_line())
        };
        let first_within = self.comments.partition_point(|comment| comment.start() < node.span.start());
        self.comments.iter().skip(first_within.saturating_sub(1)).take(2).any(is_about_it)
    }
}

//! Marks that belong to other languages: their comments and list bullets.

use super::scan::Scanner;
use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::{Diagnostic, Edit, Slip, Span};
use crate::model::shape::Kind;
use crate::model::vocabulary::kind_of;
use crate::syntax::lines::{ahead, looks_like_code, split_word, starts_with_field};
use crate::syntax::token::is_newline;

const HTML_OPENER: &str = "<!--";
const HTML_CLOSER: &str = "-->";

impl Scanner<'_> {
    /// Takes a `#` comment, if one starts here.
    pub(super) fn hash_comment(&mut self) -> bool {
        let rest = self.rest();
        let after_hashes = rest.trim_start_matches('#');
        let is_keyword = ["true", "false", "null", "inf", "-inf", "nan"]
            .iter()
            .any(|keyword| after_hashes.starts_with(keyword));
        if after_hashes.len() == rest.len() || after_hashes.starts_with('"') || is_keyword {
            return false;
        }
        let marker = Span::new(self.offset, self.offset + rest.len() - after_hashes.len());
        let comment = Span::new(self.offset, self.offset + rest.find(is_newline).unwrap_or(rest.len()));
        let finding = Diagnostic::new(&SYNTAX, comment, "comments start with //, not #");
        let finding = finding.slip(Slip::Comment, "start it with //", vec![Edit::new(marker, "//")]);
        self.report(if hides_field(&self.text[marker.end()..comment.end()]) {
            finding
                .in_doubt()
                .help("start it with // if it is a comment, or remove the # if the field is meant")
        } else {
            finding
        });
        self.take_comment(comment);
        true
    }

    /// Takes `<!-- … -->`, if one starts here. What follows it on its line is still KDL.
    pub(super) fn html_comment(&mut self) -> bool {
        let Some(after) = ahead(self.text, self.offset).strip_prefix(HTML_OPENER) else { return false };
        let opener = Span::new(self.offset, self.offset + HTML_OPENER.len());
        let finding = Diagnostic::new(&SYNTAX, opener, "comments are written /* … */, not <!-- … -->");
        let content = after.split_once(HTML_CLOSER).map(|(content, _)| content);
        let end = match content {
            Some(content) => opener.end() + content.len() + HTML_CLOSER.len(),
            None => opener.end() + after.find(is_newline).unwrap_or(after.len()),
        };
        // KDL's comments nest, so its marks inside this one would move the end.
        let is_plain =
            |content: &str| !content.contains("/*") && !content.contains("*/") && !content.ends_with('/');
        self.report(if content.is_some_and(is_plain) {
            let closer = Span::new(end - HTML_CLOSER.len(), end);
            finding.slip(
                Slip::Comment,
                "write /* and */",
                vec![Edit::new(opener, "/*"), Edit::new(closer, "*/")],
            )
        } else {
            finding.help("put it between /* and */, or start each of its lines with //")
        });
        self.take_comment(Span::new(opener.start(), end));
        true
    }

    fn take_comment(&mut self, comment: Span) {
        self.tree.comments.push(comment);
        self.offset = comment.end();
    }

    /// Takes the `- ` of a YAML or Markdown list, if one stands before a field here.
    pub(super) fn bullet(&mut self) -> bool {
        let Some(after) = ["- ", "* ", "• "].iter().find_map(|bullet| self.rest().strip_prefix(bullet))
        else {
            return false;
        };
        let node = after.trim_start_matches(' ');
        if !starts_with_field(node) {
            return false;
        }
        let bullet = Span::new(self.offset, self.text.len() - node.len());
        self.slip(Slip::Punctuation, bullet, "KDL lists nodes without a bullet", "remove the bullet", "");
        self.offset = bullet.end();
        true
    }
}

/// Whether what follows a `#` reads as a field, so that the mark may be a stray one.
fn hides_field(comment: &str) -> bool {
    let is_heading = kind_of(split_word(comment.trim_start()).0).is_some_and(Kind::is_list)
        && comment.contains(|c: char| c.is_ascii_digit())
        && !comment.contains(['"', '=']);
    let is_glued = comment
        .starts_with(|c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '.' | '_' | '='));
    let has_value = comment.contains(|c: char| c.is_ascii_digit() || matches!(c, '"' | '='))
        || comment.split(' ').count() == 2;
    let has_property =
        comment.split(' ').any(|word| word.split_once('=').is_some_and(|(key, _)| kind_of(key).is_some()));
    (looks_like_code(comment) && !is_heading) || has_property || (is_glued && has_value)
}

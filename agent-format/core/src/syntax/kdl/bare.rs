//! Values without quotes: how far one runs, and whether it needs them.

use std::borrow::Cow;

use super::head::{Role, Word};
use super::scan::Scanner;
use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Slip, Span};
use crate::model::shape::Kind;
use crate::model::vocabulary::kind_of;
use crate::syntax::dialect::Dialect;
use crate::syntax::lines::{rest_of_line, split_word, starts_with_field, starts_with_property};
use crate::syntax::quote::quote;
use crate::syntax::token::{is_bare_string, is_forbidden, is_word_character, starts_like_number};

/// Words that belong to the number before them.
const UNITS: &[&str] = &[
    "am",
    "pm",
    "a.m.",
    "p.m.",
    "h",
    "hr",
    "hrs",
    "hour",
    "hours",
    "m",
    "min",
    "mins",
    "minute",
    "minutes",
    "km",
    "kms",
    "kilometres",
    "kilometers",
    "metres",
    "meters",
    "mi",
    "mile",
    "miles",
];

impl<'a> Scanner<'a> {
    pub(super) fn bare_word(&mut self, role: Role<'_, 'a>) -> Word<'a> {
        let rest = self.rest();
        let mut length =
            url_length(rest).unwrap_or_else(|| word_length(rest, matches!(role, Role::Value(_))));
        if self.finds_slips() || matches!(role, Role::Element) {
            length = before_punctuation(rest, length, role);
            if !rest[length..].starts_with(['\n', '=']) {
                length = phrase_length(self.text, self.offset, length, role).unwrap_or(length);
            }
        }
        let span = Span::new(self.offset, self.offset + length);
        let written = &rest[..length];
        if self.finds_slips() && runs_into_hash(rest, length, role) {
            return self.text_with_hash();
        }
        if self.finds_slips() && lacks_opening_quote(rest, length, role) {
            return self.unopened_string(span);
        }
        if is_bare_string(written) || is_number(written) || is_keyword(written) {
            return self.as_written(span);
        }
        self.offset = span.end();
        let is_key = self.rest().starts_with('=');
        let is_old_keyword = matches!(written, "true" | "false" | "null");
        let kind = if is_old_keyword || completed_number(written).is_some() {
            Slip::Spelling
        } else {
            Slip::Unquoted
        };
        let (message, literal) = match written {
            _ if matches!(role, Role::Name) || is_key => {
                (format!("`{}` cannot be the name of a field", shortened(written)), None)
            }
            _ if is_old_keyword => {
                (format!("KDL 2 writes `{written}` as `#{written}`"), Some(format!("#{written}")))
            }
            _ => mend_value(written),
        };
        let finding = Diagnostic::new(&SYNTAX, span, message);
        self.report(match &literal {
            Some(literal) => finding.replace_with(kind, literal),
            None => finding.help("remove it, or put it in quotes if it is a value"),
        });
        Word { span, literal: literal.map(Cow::Owned) }
    }

    /// `addr Calle 10 # 5-51`, where nothing shows whether the text ends at the `#`.
    fn text_with_hash(&mut self) -> Word<'a> {
        let span =
            Span::new(self.offset, self.offset + rest_of_line(self.text, self.offset).trim_end().len());
        let finding =
            Diagnostic::new(&SYNTAX, span, "this `#` could be part of the text, or start a comment");
        let quoted = quote(span.of(self.text), Dialect::Kdl);
        self.report(finding.help("put the text in quotes, and start any comment with //").suggest(quoted));
        self.offset = span.end();
        Word { span, literal: None }
    }

    fn unopened_string(&mut self, content: Span) -> Word<'a> {
        let span = Span::new(content.start(), content.end() + 1);
        let literal = quote(content.of(self.text), Dialect::Kdl);
        self.slip(Slip::Quoting, span, "this string has no opening quote", "add the opening quote", &literal);
        self.offset = span.end();
        Word { span, literal: Some(Cow::Owned(literal)) }
    }
}

/// Whether these words are free text with no quotes, and a `#` follows them.
fn runs_into_hash(text: &str, length: usize, role: Role<'_, '_>) -> bool {
    let after = text[length..].trim_start_matches([' ', '\t', ',']);
    let kind = || match role {
        Role::Entry(head) => head.kind(),
        Role::Value(key) => kind_of(key),
        Role::Name | Role::Element => None,
    };
    after.starts_with('#')
        && !after.trim_start_matches('#').starts_with('"')
        && matches!(kind(), Some(Kind::Text | Kind::Texts))
}

/// Whether a lone quote ends both these words and their line. After a digit it may stand for inches.
fn lacks_opening_quote(text: &str, length: usize, role: Role<'_, '_>) -> bool {
    let (words, after) = text.split_at(length);
    // In a list the string may have opened at any of the words before.
    let is_in_list = matches!(role, Role::Entry(head) if matches!(head.kind(), Some(Kind::Texts)) && !head.entries.is_empty());
    !matches!(role, Role::Name | Role::Element)
        && !is_in_list
        && after.strip_prefix('"').is_some_and(|rest| rest.starts_with(['\n', '\r']))
        && words.starts_with(char::is_alphabetic)
        && !words.ends_with(|c: char| c.is_ascii_digit())
}

/// `.5` or `5.`, with a digit on both sides of the point or no point.
fn completed_number(written: &str) -> Option<String> {
    let (sign, digits) = written.split_at(usize::from(written.starts_with(['-', '+'])));
    let zero = if digits.starts_with('.') { "0" } else { "" };
    let completed = format!("{sign}{zero}{}", digits.trim_end_matches('.'));
    is_number(&completed).then_some(completed)
}

fn mend_value(written: &str) -> (String, Option<String>) {
    let shown = shortened(written);
    if let Some(completed) = completed_number(written) {
        return ("a number needs a digit on both sides of its point".to_owned(), Some(completed));
    }
    let is_remark = written.starts_with('(') && written.ends_with(')');
    let is_bracket = written.starts_with(['[', ']', ')']) && !written.contains("://");
    if !written.contains(char::is_alphanumeric) || is_remark || is_bracket {
        return (format!("`{shown}` has no meaning here"), None);
    }
    let message = match written {
        _ if written.contains("://") => "a URL needs quotes, or `//` starts a comment".to_owned(),
        _ if starts_like_number(written) => format!("`{shown}` is not a number, so it needs quotes"),
        _ => format!("`{shown}` needs quotes"),
    };
    (message, Some(quote(written, Dialect::Kdl)))
}

fn is_keyword(text: &str) -> bool {
    matches!(text, "#true" | "#false" | "#null" | "#inf" | "#-inf" | "#nan")
}

fn is_number(text: &str) -> bool {
    let digits = |text: &str, radix: u32| {
        text.starts_with(|c: char| c.is_digit(radix)) && text.chars().all(|c| c == '_' || c.is_digit(radix))
    };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if let Some((rest, radix)) = [("0x", 16), ("0o", 8), ("0b", 2)]
        .iter()
        .find_map(|(prefix, radix)| Some((unsigned.strip_prefix(prefix)?, *radix)))
    {
        return digits(rest, radix);
    }
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    digits(whole, 10)
        && digits(fraction, 10)
        && digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent), 10)
}

/// To KDL, `https://x` is the string `https:` and a comment.
fn url_length(text: &str) -> Option<usize> {
    // In Markdown it may be `<https://x>` or `[label](https://x)`.
    let label = || text.strip_prefix('[').and_then(|_| rest_of_line(text, 0).find("](")).map(|end| end + 2);
    let start = if text.starts_with('<') { 1 } else { label().unwrap_or(0) };
    let (scheme, rest) = split_word(&text[start..]);
    let address = rest.strip_prefix("://")?;
    let length = address.find(|c: char| c.is_whitespace() || matches!(c, '"' | '}')).unwrap_or(address.len());
    let length = address[..length].trim_end_matches([';', ',']).len();
    (length > 0 && !scheme.is_empty()).then_some(start + scheme.len() + 3 + length)
}

/// The run of characters that its writer took for one word, whether or not KDL does.
fn word_length(text: &str, is_value: bool) -> usize {
    let mut parentheses = 0_usize;
    let end = text.char_indices().find(|&(offset, c)| match c {
        c if is_word_character(c) => false,
        '/' => text[offset + 1..].starts_with(['/', '*', '-']),
        '=' => !is_value,
        '(' | '[' => {
            parentheses += 1;
            false
        }
        ')' | ']' => parentheses.checked_sub(1).map(|open| parentheses = open).is_none(),
        '#' => false,
        _ => true,
    });
    end.map_or(text.len(), |(offset, _)| offset).max(text.ceil_char_boundary(1))
}

/// Leaves out a comma or colon that is punctuation, and not part of the word.
fn before_punctuation(text: &str, length: usize, role: Role<'_, '_>) -> usize {
    let (name, after_name) = split_word(text);
    let takes_keys = match role {
        Role::Name => !name.is_empty(),
        Role::Entry(head) => {
            after_name.starts_with(':') && kind_of(name).is_some() && !head.kind().is_some_and(Kind::is_leaf)
        }
        Role::Value(_) | Role::Element => false,
    };
    if takes_keys && after_name.starts_with(':') && !after_name.starts_with("://") {
        return name.len();
    }
    let last_colons = text[..length].trim_end_matches(':').len();
    if (1..length).contains(&last_colons) && text[length..].trim_start_matches(' ').starts_with('{') {
        return last_colons;
    }
    let last_commas = text[..length].trim_end_matches(',').len();
    let separates = |offset: usize| match role {
        _ if offset >= last_commas || starts_with_property(&text[offset + 1..]) => true,
        Role::Entry(head) => head.name.name().starts_with("coord") && text[..offset].contains('.'),
        Role::Element => true,
        Role::Name | Role::Value(_) => false,
    };
    let comma = text[..length]
        .match_indices(',')
        .map(|(offset, _)| offset)
        .find(|&offset| offset > 0 && separates(offset));
    comma.unwrap_or(length)
}

/// The length of a value of several words, as in `name Torre de Belém`, `arr 1:00 PM` or `date=16 April 2027`.
fn phrase_length(text: &str, start: usize, first_word: usize, role: Role<'_, '_>) -> Option<usize> {
    let line = rest_of_line(text, start);
    let (word, after) = line.split_at_checked(first_word)?;
    if !after.starts_with([' ', ',', ';', ':'])
        || (matches!(role, Role::Entry(_)) && after.trim_start().starts_with('='))
    {
        return None;
    }
    let kind = match role {
        Role::Entry(head) if head.entries.is_empty() => match head.name.name() {
            "itinerary" => Some(Kind::Text),
            "day" if kind_of(word).is_none() => Some(Kind::Date),
            _ => head.kind(),
        },
        Role::Entry(_) if word.starts_with('(') => return line.find(')').map(|close| close + 1),
        Role::Value(key) => kind_of(key),
        Role::Element if is_number(word) => return None,
        Role::Element => return Some(line[..line.find([',', ']', ')'])?].trim_end().len()),
        Role::Entry(_) | Role::Name => None,
    };
    match kind {
        Some(Kind::Text | Kind::Date | Kind::Time | Kind::Timestamp | Kind::Zone) => {
            Some(phrase_end(line, first_word))
        }
        Some(Kind::Choice(_)) if matches!(role, Role::Entry(_)) => Some(phrase_end(line, first_word)),
        // `tags food, art` needs only its commas removed, but `tags city break, art` needs quotes.
        Some(Kind::Texts) => Some(phrase_end(line, first_word)).filter(|end| {
            line[..*end].contains(',') && line[..*end].split(',').any(|tag| tag.trim().contains(' '))
        }),
        _ => {
            let next = after
                .strip_prefix(' ')
                .filter(|next| starts_like_number(word) && !starts_with_property(next))?;
            let unit = next.split([' ', '\t', ',', ';', '{', '}']).next()?;
            UNITS.iter().any(|known| known.eq_ignore_ascii_case(unit)).then_some(first_word + 1 + unit.len())
        }
    }
}

/// Where the words that follow the first one give way to KDL again.
fn phrase_end(line: &str, first_word: usize) -> usize {
    let stop =
        line[first_word..].char_indices().map(|(offset, c)| (first_word + offset, c)).find(|&(offset, c)| {
            let next = line[offset + c.len_utf8()..].trim_start_matches([' ', '\t']);
            let is_next_node = || {
                starts_with_field(next)
                    && (c == ';' || split_word(next).1.trim_start().starts_with(['"', ':']))
            };
            match c {
                '{' | '}' | '"' | '\\' | '=' => true,
                ':' => next.starts_with('{'),
                ';' => {
                    next.is_empty()
                        || next.starts_with(['}', '/'])
                        || !line[offset + 1..].starts_with(' ')
                        || is_next_node()
                }
                ' ' | '\t' | ',' => {
                    next.starts_with("//")
                        || next.starts_with("/*")
                        || next.starts_with("/-")
                        || next.starts_with("# ")
                        || next.starts_with("#\"")
                        || starts_with_property(next)
                        || is_next_node()
                }
                c => is_forbidden(c),
            }
        });
    line[..stop.map_or(line.len(), |(offset, _)| offset)]
        .trim_end_matches([' ', '\t', ','])
        .len()
        .max(first_word)
}

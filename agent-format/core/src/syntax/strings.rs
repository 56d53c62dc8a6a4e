//! Mends strings, in KDL and JSON alike: foreign quotes, inner quotes, line breaks and escapes.

use super::dialect::Dialect;
use super::escapes::{must_be_escaped, requote};
use super::lines::{
    ahead, looks_like_code, rest_of_line, split_word, starts_with_field, starts_with_property,
};
use super::token::{is_forbidden, is_newline};
use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::wording::is_zero_width;
use crate::diagnostic::{Diagnostic, Edit, Slip, Span};
use crate::model::vocabulary::kind_of;

/// A string that was written wrongly.
pub(super) struct Mended {
    pub(super) end: usize,
    /// The literal that was meant, if that is certain.
    pub(super) literal: Option<String>,
    pub(super) finding: Diagnostic,
}

const FOREIGN_DOUBLE: [char; 5] = ['“', '”', '„', '«', '»'];
const FOREIGN_SINGLE: [char; 4] = ['\'', '‘', '’', '`'];

pub(super) fn is_foreign_quote(c: char) -> bool {
    FOREIGN_DOUBLE.contains(&c) || FOREIGN_SINGLE.contains(&c)
}

/// The finding for the invisible characters that start at `offset`, outside any string.
pub(super) fn invisible_at(text: &str, offset: usize) -> Diagnostic {
    let after = text[offset..].trim_start_matches(|c| is_zero_width(c) || is_forbidden(c));
    let span = Span::new(offset, text.len() - after.len());
    let code = span.of(text).chars().next().map_or(0, u32::from);
    Diagnostic::new(&SYNTAX, span, format!("the invisible character U+{code:04X} has no place here")).slip(
        Slip::Invisible,
        "remove it",
        vec![Edit::delete(span)],
    )
}

/// Whether `rest` is what could follow the closing quote of a value.
fn follows_value(rest: &str, dialect: Dialect) -> bool {
    let next = rest.trim_start_matches([' ', '\t']);
    let is_end =
        |text: &str| text.is_empty() || text.starts_with(['\n', '\r', '}', ']']) || text.starts_with("//");
    let is_value = |text: &str| text.starts_with(|c| c == '"' || c == '{' || is_foreign_quote(c));
    let is_key = |text: &str| starts_with_property(text) || split_word(text).1.starts_with(':');
    let after_mark = next.get(1..).unwrap_or_default().trim_start_matches([' ', '\t']);
    match next.chars().next() {
        _ if is_end(next) || next.starts_with("/*") => true,
        Some(',') => {
            is_end(after_mark) || is_value(after_mark) || is_key(after_mark) || starts_with_field(after_mark)
        }
        Some(':') => is_value(after_mark) || dialect == Dialect::Json,
        _ if dialect == Dialect::Json => false,
        Some(';') => is_end(after_mark) || starts_with_field(after_mark) || is_key(after_mark),
        Some('{' | '\\') => true,
        _ => next.len() < rest.len() && (is_value(next) || is_key(next) || next.starts_with(['#', '/'])),
    }
}

/// The offsets of the characters of `text` that no backslash escapes.
fn unescaped(text: &str) -> impl Iterator<Item = (usize, char)> + '_ {
    let mut escaped = false;
    text.char_indices().filter(move |&(_, c)| {
        let is_plain = !escaped;
        escaped = is_plain && c == '\\';
        is_plain
    })
}

fn quotes(text: &str) -> impl Iterator<Item = usize> + '_ {
    unescaped(text).filter(|&(_, c)| c == '"').map(|(offset, _)| offset)
}

/// A string in curly, single or back quotes. `None` if nothing closes it, as in `'s-Hertogenbosch`.
pub(super) fn mend_foreign(text: &str, start: usize, dialect: Dialect) -> Option<Mended> {
    let line = rest_of_line(text, start);
    let opener = line.chars().next()?;
    let is_double = FOREIGN_DOUBLE.contains(&opener);
    let closes = |c: char| {
        if is_double { c == '"' || FOREIGN_DOUBLE.contains(&c) } else { FOREIGN_SINGLE.contains(&c) }
    };
    let mut closers = unescaped(line).skip(1).filter(|&(_, c)| closes(c));
    let first = closers.next()?;
    let mut candidates = std::iter::once(first).chain(closers);
    let (close, closer) = candidates
        .find(|&(offset, c)| follows_value(&line[offset + c.len_utf8()..], dialect))
        .or(is_double.then_some(first))?;
    let kind = match opener {
        '\'' => "single quotes",
        '`' => "backticks",
        _ => "curly quotes",
    };
    let span = Span::new(start, start + close + closer.len_utf8());
    let message = format!("strings take straight double quotes, not {kind}");
    let content = &line[opener.len_utf8()..close];
    if holds_another_field(content) {
        let help = "use straight double quotes, and give each field a line of its own";
        return Some(Mended {
            end: span.end(),
            literal: None,
            finding: Diagnostic::new(&SYNTAX, span, message).help(help),
        });
    }
    Some(requoted(span, content, dialect, &message, "use straight double quotes"))
}

/// Whether the string that seems to close just before `end` goes on, the quote there being an inner one.
pub(super) fn continues(text: &str, end: usize, dialect: Dialect) -> bool {
    let rest = &text[end..];
    let Some(next) = rest.chars().next().filter(|&c| !is_newline(c)) else { return false };
    if follows_value(ahead(text, end), dialect)
        || matches!(next, ';' | '=' | ',')
        || starts_with_property(rest)
    {
        return false;
    }
    let rest = rest_of_line(text, end);
    match rest.find(['"', '=', ';', '{', '}']) {
        Some(offset) if rest[offset..].starts_with('"') && !next.is_whitespace() => true,
        Some(offset) if rest[offset..].starts_with('"') => {
            !rest[..offset].ends_with([' ', '\t', ':', '#', '[', '(', ')', ',', '-', '/'])
                && !rest[..offset].ends_with(" r")
        }
        _ => next.is_alphanumeric() && rest.contains('"'),
    }
}

/// A string with unescaped quotes inside it, or one whose closing quote is missing from the middle of a line.
pub(super) fn mend_inner_quotes(text: &str, start: usize, dialect: Dialect) -> Mended {
    let line = &rest_of_line(text, start)[1..];
    let marks: Vec<usize> = quotes(line).collect();
    let close = (1..marks.len()).find(|&index| {
        follows_value(&line[marks[index] + 1..], dialect) && are_inner(&line[..marks[index]], &marks[..index])
    });
    match close.map(|index| marks[index]) {
        Some(close) => {
            let span = Span::new(start, start + close + 2);
            let message = "a quote inside a string must be written \\\"";
            requoted(span, &line[..close], dialect, message, "escape the inner quotes")
        }
        None => {
            let span = Span::new(start, start + marks.last().map_or(line.len(), |last| last + 1) + 1);
            let finding = Diagnostic::new(&SYNTAX, span, "the quotes on this line do not pair up")
                .help("close each string, and write a quote inside one as \\\"");
            Mended { end: span.end(), literal: None, finding }
        }
    }
}

/// Whether each of the quotes at `marks` stands for inches or belongs to a quotation, as prose has them. Otherwise
/// they are the ends of several values, as in `"At nine."visibility "private"`.
fn are_inner(content: &str, marks: &[usize]) -> bool {
    let mut is_open = false;
    for &mark in marks {
        let before = content[..mark].chars().next_back();
        let after = content[mark + 1..].chars().next();
        // Some scripts have no spaces around a quotation.
        let is_boundary = |c: Option<char>, marks: &str| c.is_none_or(|c| !c.is_ascii() || marks.contains(c));
        let opens = is_boundary(before, " ([/-") && after.is_some_and(|c| !c.is_whitespace());
        let closes =
            before.is_some_and(|c| !c.is_whitespace() && c != '=') && is_boundary(after, " )]/-.,;!?");
        let is_inches = before.is_some_and(|c| c.is_ascii_digit())
            && after == Some(' ')
            && !starts_with_key(&content[mark + 2..]);
        match is_open {
            true if closes => is_open = false,
            false if opens => is_open = true,
            false if is_inches => {}
            _ => return false,
        }
    }
    !is_open
}

/// Whether `text` starts with the name of a field that runs straight into a value.
fn starts_with_key(text: &str) -> bool {
    let (name, rest) = split_word(text);
    kind_of(name).is_some() && rest.starts_with(['=', '"', '\\'])
}

/// Whether a quote in `content` is followed by a field and the quote that opens its value.
fn holds_another_field(content: &str) -> bool {
    content.match_indices(is_foreign_quote).any(|(offset, quote)| {
        let (name, rest) = split_word(content[offset + quote.len()..].trim_start_matches([' ', '\t', ',']));
        kind_of(name).is_some() && rest.trim_start_matches([' ', ':', '=']).starts_with(is_foreign_quote)
    })
}

/// A string with no closing quote on its line.
pub(super) fn mend_unclosed(text: &str, start: usize, dialect: Dialect) -> Mended {
    let line = &rest_of_line(text, start)[1..];
    let curly = line
        .char_indices()
        .find(|&(offset, c)| matches!(c, '”' | '“') && follows_value(&line[offset + 3..], dialect));
    if let Some((close, c)) = curly.filter(|&(close, _)| !line[..close].contains('“')) {
        let span = Span::new(start, start + 1 + close + c.len_utf8());
        return requoted(
            span,
            &line[..close],
            dialect,
            "this string closes with a curly quote",
            "close it with a straight quote",
        );
    }
    let following = &ahead(text, start)[1..];
    if let Some(close) =
        quotes(following).next().filter(|&close| follows_value(&following[close + 1..], dialect))
        && !following[..close].lines().skip(1).any(looks_like_code)
    {
        let lines: Vec<&str> = following[..close].lines().collect();
        let content = lines
            .iter()
            .enumerate()
            .map(|(index, line)| if index == 0 { line.trim_end() } else { line.trim() });
        let content = content.collect::<Vec<_>>().join("\n");
        let span = Span::new(start, start + close + 2);
        return requoted(
            span,
            &content,
            dialect,
            "a string cannot run over a line break",
            "write the line break as \\n",
        );
    }

    let structure: &[char] =
        if dialect == Dialect::Kdl { &[' ', '\t', '{', '}', ';'] } else { &[' ', '\t', ','] };
    let content = line.trim_end_matches(structure);
    let span = Span::new(start, start + 1 + content.len());
    let after = &text[start + 1 + line.len()..];
    let is_whole_value = after.starts_with(['\n', '\r'])
        && !after.trim().is_empty()
        && after.lines().find(|line| !line.trim().is_empty()).is_some_and(looks_like_code)
        // Any other last character may be what was typed for the quote.
        && content.ends_with(|c: char| c.is_alphanumeric() || !c.is_ascii() || ".!?)%".contains(c))
        && !content.contains(['=', '{', '}', '[', ']', '\\'])
        && !content.contains(" //")
        && !content
            .match_indices(';')
            .any(|(offset, _)| starts_with_field(content[offset + 1..].trim_start()));
    let finding = Diagnostic::new(&SYNTAX, span, "this string is never closed");
    let literal = if is_whole_value { requote(content, dialect).ok() } else { None };
    let finding = match &literal {
        Some(literal) => finding.slip(Slip::Quoting, "add the closing quote", vec![Edit::new(span, literal)]),
        None => finding.help("add the closing quote"),
    };
    Mended { end: span.end(), literal, finding }
}

/// A properly closed string whose content is not valid. `None` if it is.
pub(super) fn mend_content(text: &str, span: Span, dialect: Dialect) -> Option<Mended> {
    let written = span.of(text);
    let content = written.get(1..written.len() - 1)?;
    if !content.contains(|c| c == '\\' || must_be_escaped(c, dialect))
        || requote(content, dialect).is_ok_and(|valid| valid == written)
    {
        return None;
    }
    let (message, title) = match content.chars().find(|&c| must_be_escaped(c, dialect)) {
        Some(c) => (
            format!("the invisible character U+{:04X} must be written as an escape", u32::from(c)),
            "escape it",
        ),
        None if dialect == Dialect::Kdl && content.contains("\\u") => {
            ("KDL writes a Unicode escape as \\u{e9}, not as \\u00e9".to_owned(), "rewrite the escape")
        }
        None => ("this string has a backslash that it does not need".to_owned(), "remove the backslash"),
    };
    Some(requoted(span, content, dialect, &message, title))
}

const TRIPLE_QUOTES: &str = "a \"\"\" string needs its quotes on lines of their own";

/// `#"""text"""#` on one line, which the KDL parser would take for a string that starts and ends with quotes.
fn refuse_raw_triple_quotes(written: &str, span: Span) -> Option<Mended> {
    let content = written.trim_start_matches('#').strip_prefix("\"\"\"")?;
    (!content.contains(is_newline)).then(|| {
        let finding =
            Diagnostic::new(&SYNTAX, span, TRIPLE_QUOTES).help("write #\"text\"#, or use a plain string");
        Mended { end: span.end(), literal: None, finding }
    })
}

/// `"""text"""` on one line, or with text beside its quotes, as Python has it.
pub(super) fn mend_triple_quotes(text: &str, span: Span) -> Option<Mended> {
    if span.of(text).starts_with('#') {
        return refuse_raw_triple_quotes(span.of(text), span);
    }
    let content = span.of(text).strip_prefix("\"\"\"")?.strip_suffix("\"\"\"")?;
    let last_line = content.rsplit(is_newline).next().unwrap_or_default();
    if content.trim_start_matches([' ', '\t']).starts_with(is_newline)
        && (last_line.trim().is_empty() || content.contains('\\'))
    {
        return None;
    }
    let content = content.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n");
    Some(requoted(span, &content, Dialect::Kdl, TRIPLE_QUOTES, "use a plain string"))
}

fn requoted(span: Span, content: &str, dialect: Dialect, message: &str, title: &str) -> Mended {
    let (literal, finding) = match requote(content, dialect) {
        Ok(literal) => (
            Some(literal.clone()),
            Diagnostic::new(&SYNTAX, span, message).slip(
                Slip::Quoting,
                title,
                vec![Edit::new(span, literal)],
            ),
        ),
        Err(escape) => {
            let finding = Diagnostic::new(&SYNTAX, span, format!("`{escape}` is not a valid escape"));
            (None, finding.help("write a backslash as \\\\, or leave it out"))
        }
    };
    Mended { end: span.end(), literal, finding }
}

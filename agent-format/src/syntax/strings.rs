//! Mends strings, in KDL and JSON alike: foreign quotes, inner quotes, line breaks and escapes.

use super::dialect::Dialect;
use super::lines::{
    ahead, looks_like_code, rest_of_line, split_word, starts_with_field, starts_with_property,
};
use super::quote::push_escaped;
use super::token::{is_forbidden, is_newline};
use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::wording::is_zero_width;
use crate::diagnostic::{Diagnostic, Edit, Span};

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
    Diagnostic::new(&SYNTAX, span, format!("the invisible character U+{code:04X} has no place here"))
        .fix("remove it", vec![Edit::delete(span)])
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
    Some(requoted(span, &line[opener.len_utf8()..close], dialect, &message, "use straight double quotes"))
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
    let is_inch_mark = |offset: usize| line[..offset].ends_with(|c: char| c.is_ascii_digit());
    let pairs_up =
        |inner: &[usize]| inner.len().is_multiple_of(2) || inner.iter().any(|&offset| is_inch_mark(offset));
    let close = (1..marks.len())
        .find(|&index| pairs_up(&marks[..index]) && follows_value(&line[marks[index] + 1..], dialect));
    match close
        .map(|index| marks[index])
        .filter(|&close| !line[..close].contains("=\"") && !line[..close].contains("\":"))
    {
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
        && !content.is_empty()
        && !content.contains(['=', '{', '}', '[', ']', '\\'])
        && !content.contains(" //")
        && !content
            .match_indices(';')
            .any(|(offset, _)| starts_with_field(content[offset + 1..].trim_start()));
    let finding = Diagnostic::new(&SYNTAX, span, "this string is never closed");
    let literal = requote(content, dialect).ok().filter(|_| is_whole_value);
    let finding = match &literal {
        Some(literal) => finding.fix("add the closing quote", vec![Edit::new(span, literal)]),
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
            Diagnostic::new(&SYNTAX, span, message).fix(title, vec![Edit::new(span, literal)]),
        ),
        Err(escape) => {
            let finding = Diagnostic::new(&SYNTAX, span, format!("`{escape}` is not a valid escape"));
            (None, finding.help("write a backslash as \\\\, or leave it out"))
        }
    };
    Mended { end: span.end(), literal, finding }
}

fn must_be_escaped(c: char, dialect: Dialect) -> bool {
    match dialect {
        Dialect::Kdl => is_forbidden(c) || (is_newline(c) && !matches!(c, '\n' | '\r')),
        Dialect::Json => c < ' ',
    }
}

/// The valid literal for a string's content, changing as little as it can. Fails with an escape that has no
/// certain meaning.
fn requote(content: &str, dialect: Dialect) -> Result<String, String> {
    let mut literal = String::from('"');
    let mut rest = content;
    while let Some(c) = rest.chars().next() {
        let taken = if c == '\\' {
            push_escape(&mut literal, rest, dialect)
                .ok_or_else(|| rest.chars().take(2).collect::<String>())?
        } else {
            if c == '"' || is_newline(c) && dialect == Dialect::Kdl || must_be_escaped(c, dialect) {
                push_escaped(&mut literal, c, dialect);
            } else {
                literal.push(c);
            }
            c.len_utf8()
        };
        rest = &rest[taken..];
    }
    literal.push('"');
    Ok(literal)
}

/// Copies or translates the escape that `rest` starts with, and says how many bytes it took.
fn push_escape(literal: &mut String, rest: &str, dialect: Dialect) -> Option<usize> {
    let is_kdl = dialect == Dialect::Kdl;
    let (length, translation) = match rest[1..].chars().next()? {
        '"' | '\\' | 'b' | 'f' | 'n' | 'r' | 't' => (2, None),
        's' if is_kdl => (2, None),
        '/' => (2, is_kdl.then_some('/')),
        '\'' => (2, Some('\'')),
        c if c.is_whitespace() && is_kdl => (rest.len() - rest[1..].trim_start().len(), None),
        'u' if rest[2..].starts_with('{') => {
            let close = rest.bytes().take("\\u{10ffff}".len()).position(|byte| byte == b'}')?;
            let c = char::from_u32(hexadecimal(&rest[3..close])?)?;
            (close + 1, (!is_kdl).then_some(c))
        }
        'u' => {
            let unit = |offset: usize| {
                u16::try_from(hexadecimal(rest.get(offset..offset + 6)?.strip_prefix("\\u")?)?).ok()
            };
            let c = char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?.ok()?;
            (6 * c.len_utf16(), is_kdl.then_some(c))
        }
        _ => return None,
    };
    match translation {
        Some(c) => push_escaped(literal, c, dialect),
        None => literal.push_str(&rest[..length]),
    }
    Some(length)
}

fn hexadecimal(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

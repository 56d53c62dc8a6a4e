//! The escapes in a string: which are needed, and which of the other notation's can be translated.

use super::dialect::Dialect;
use super::quote::push_escaped;
use super::token::{is_forbidden, is_newline};

pub(super) fn must_be_escaped(c: char, dialect: Dialect) -> bool {
    match dialect {
        Dialect::Kdl => is_forbidden(c) || (is_newline(c) && !matches!(c, '\n' | '\r')),
        Dialect::Json => c < ' ',
    }
}

/// The valid literal for a string's content, changing as little as it can. Fails with an escape that has no
/// certain meaning.
pub(super) fn requote(content: &str, dialect: Dialect) -> Result<String, String> {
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
    if !digits.starts_with('+') { u32::from_str_radix(digits, 16).ok() } else { None }
}

//! KDL's tokens. Any text can be split into them, without recursion and in one pass.

use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Space,
    Newline,
    LineComment,
    BlockComment,
    Slashdash,
    Backslash,
    Open,
    Close,
    Semicolon,
    Equals,
    OpenParen,
    CloseParen,
    /// A quoted, raw or multi-line string.
    String,
    /// A bare string, a number or a keyword.
    Word,
    /// A character that no token starts with.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: TokenKind,
    pub(crate) span: Span,
    /// False for a string or a block comment that nothing ends.
    pub(crate) closed: bool,
}

pub(crate) fn is_newline(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() && !is_newline(c)
}

/// Whether KDL forbids this character anywhere in a document.
pub(crate) fn is_forbidden(c: char) -> bool {
    matches!(c, '\0'..='\u{8}' | '\u{e}'..='\u{1f}' | '\u{7f}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

pub(crate) fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || !(c.is_whitespace()
            || is_forbidden(c)
            || matches!(c, '\\' | '/' | '(' | ')' | '{' | '}' | ';' | '[' | ']' | '"' | '#' | '='))
}

pub(crate) fn starts_like_number(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    unsigned.strip_prefix('.').unwrap_or(unsigned).starts_with(|c: char| c.is_ascii_digit())
}

/// Whether `text` is a string that needs no quotes.
pub(crate) fn is_bare_string(text: &str) -> bool {
    !text.is_empty()
        && text.chars().all(is_word_character)
        && !starts_like_number(text)
        && !matches!(text, "true" | "false" | "null" | "inf" | "-inf" | "nan")
}

pub(crate) fn tokens(text: &str, start: usize) -> impl Iterator<Item = Token> + '_ {
    std::iter::successors(Some(token_at(text, start)), |token| Some(token_at(text, token.span.end())))
        .take_while(|token| token.kind != TokenKind::End)
}

/// The offset of the first thing from `start` on that is neither white space nor a comment.
pub(crate) fn skip_trivia(text: &str, start: usize) -> usize {
    use TokenKind::{BlockComment, LineComment, Newline, Space};
    let first =
        tokens(text, start).find(|token| !matches!(token.kind, Space | Newline | LineComment | BlockComment));
    first.map_or(text.len(), |token| token.span.start())
}

pub(crate) fn token_at(text: &str, start: usize) -> Token {
    let rest = &text[start..];
    let run = |skip: usize, keep: fn(char) -> bool| {
        rest[skip..].find(|c| !keep(c)).map_or(rest.len(), |end| skip + end)
    };
    let token = |kind, length: usize| Token { kind, span: Span::new(start, start + length), closed: true };
    let delimited = |kind, length: Result<usize, usize>| Token {
        closed: length.is_ok(),
        ..token(kind, length.unwrap_or_else(|length| length))
    };
    let Some(first) = rest.chars().next() else { return token(TokenKind::End, 0) };
    match first {
        '{' => token(TokenKind::Open, 1),
        '}' => token(TokenKind::Close, 1),
        ';' => token(TokenKind::Semicolon, 1),
        '=' => token(TokenKind::Equals, 1),
        '(' => token(TokenKind::OpenParen, 1),
        ')' => token(TokenKind::CloseParen, 1),
        '\\' => token(TokenKind::Backslash, 1),
        '"' => delimited(TokenKind::String, quoted_length(rest)),
        '#' => match run(0, |c| c == '#') {
            hashes if rest[hashes..].starts_with('"') => {
                delimited(TokenKind::String, raw_length(rest, hashes))
            }
            hashes => token(TokenKind::Word, run(hashes, is_word_character)),
        },
        '/' if rest.starts_with("//") => token(TokenKind::LineComment, run(2, |c| !is_newline(c))),
        '/' if rest.starts_with("/*") => delimited(TokenKind::BlockComment, comment_length(rest.as_bytes())),
        '/' if rest.starts_with("/-") => token(TokenKind::Slashdash, 2),
        '\r' if rest.starts_with("\r\n") => token(TokenKind::Newline, 2),
        c if is_newline(c) => token(TokenKind::Newline, c.len_utf8()),
        c if is_space(c) => token(TokenKind::Space, run(0, is_space)),
        c if is_word_character(c) => token(TokenKind::Word, run(0, is_word_character)),
        c => token(TokenKind::Stray, c.len_utf8()),
    }
}

/// The length of a quoted string or, if it is not closed, of what it swallows.
fn quoted_length(text: &str) -> Result<usize, usize> {
    let delimiter = if text.starts_with("\"\"\"") { "\"\"\"" } else { "\"" };
    let bytes = text.as_bytes();
    let mut offset = delimiter.len();
    while let Some(&byte) = bytes.get(offset) {
        match byte {
            b'"' if text[offset..].starts_with(delimiter) => return Ok(offset + delimiter.len()),
            b'\n' | b'\r' if delimiter.len() == 1 => return Err(offset),
            // A backslash takes all the white space after it, line breaks included, or else one character.
            b'\\' => offset = (text.len() - text[offset + 1..].trim_start().len()).max(offset + 2),
            _ => offset += 1,
        }
    }
    Err(text.len())
}

fn raw_length(text: &str, hashes: usize) -> Result<usize, usize> {
    let quotes = if text[hashes..].starts_with("\"\"\"") { 3 } else { 1 };
    let opener = hashes + quotes;
    let stops = text[opener..].match_indices(['"', '\n', '\r']).map(|(offset, stop)| (opener + offset, stop));
    for (offset, stop) in stops {
        if stop != "\"" && quotes == 1 {
            return Err(offset);
        }
        let rest = &text.as_bytes()[offset..];
        if rest.starts_with(&text.as_bytes()[hashes..opener])
            && rest[quotes..].iter().take_while(|&&byte| byte == b'#').count() >= hashes
        {
            return Ok(offset + opener);
        }
    }
    Err(text.len())
}

fn comment_length(bytes: &[u8]) -> Result<usize, usize> {
    let mut depth = 0_usize;
    let mut offset = 0;
    while let Some(pair) = bytes.get(offset..offset + 2) {
        match pair {
            b"/*" => (depth, offset) = (depth + 1, offset + 2),
            b"*/" if depth == 1 => return Ok(offset + 2),
            b"*/" => (depth, offset) = (depth - 1, offset + 2),
            _ => offset += 1,
        }
    }
    Err(bytes.len())
}

/// Where the node ends that starts at `start`, with its blocks. After a `/-` it may start on a later line.
pub(crate) fn end_of_node(text: &str, start: usize) -> usize {
    let mut depth = 0_usize;
    let mut end = start;
    let mut runs_on = false;
    for token in tokens(text, start) {
        match token.kind {
            TokenKind::Space | TokenKind::BlockComment => continue,
            TokenKind::LineComment | TokenKind::Newline if runs_on => continue,
            TokenKind::LineComment | TokenKind::Newline | TokenKind::Semicolon | TokenKind::Close
                if depth == 0 =>
            {
                break;
            }
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth -= 1,
            _ => {}
        }
        runs_on = matches!(token.kind, TokenKind::Slashdash | TokenKind::Backslash);
        end = token.span.end();
    }
    end
}

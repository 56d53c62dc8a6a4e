//! CommonMark, with GitHub's tables, and its strikethrough for what is called off.

use super::sheet::{Block, Line, Text};

pub(super) fn write(blocks: &[Block]) -> String {
    blocks.iter().map(block).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn block(block: &Block) -> String {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    match block {
        Block::Title(text) => format!("# {}", escape(text, true)),
        Block::Heading(text) => format!("## {}", escape(text, true)),
        Block::Paragraph(texts) => line(texts),
        Block::List(items) => items
            .iter()
            .map(|(depth, texts)| format!("{}- {}", "    ".repeat(*depth), line(texts)))
            .collect::<Vec<_>>()
            .join("\n"),
        Block::Table(columns, rows) => {
            let head = [
                row(columns.iter().map(|(name, _)| (*name).to_owned()).collect()),
                format!("|{}", "---|".repeat(columns.len())),
            ];
            let body = rows.iter().map(|cells| row(cells.iter().map(|cell| inline(cell, false)).collect()));
            head.into_iter().chain(body).collect::<Vec<_>>().join("\n")
        }
    }
}

fn line(texts: &Line) -> String {
    texts.iter().enumerate().map(|(index, text)| inline(text, index == 0)).collect()
}

fn inline(text: &Text, starts_line: bool) -> String {
    let mut written = escape(&text.text, starts_line);
    if let Some(url) = &text.link {
        written = link(&written, url);
    }
    if text.is_bold {
        written = format!("**{written}**");
    }
    if text.is_struck { format!("~~{written}~~") } else { written }
}

fn link(label: &str, url: &str) -> String {
    let encode =
        |c: char| if "()<>\\ \"`[]|".contains(c) { format!("%{:02X}", u32::from(c)) } else { c.to_string() };
    format!("[{label}]({})", url.chars().map(encode).collect::<String>())
}

/// Keeps text from becoming markup or a link, in CommonMark and in GitHub's and pandoc's extensions of it.
fn escape(text: &str, starts_line: bool) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    let list_mark = if first_word.ends_with(['.', ')']) { first_word.len().checked_sub(1) } else { None };
    let is_numbering = |mark: &usize| {
        *mark <= 1 || first_word[..*mark].chars().all(|c| c.is_ascii_digit() || "ivxIVX(".contains(c))
    };
    let list_mark = list_mark.filter(|mark| starts_line && is_numbering(mark));
    let mut escaped = String::with_capacity(text.len());
    for (offset, c) in text.char_indices() {
        let after = &text[offset + c.len_utf8()..];
        let is_special = match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '|' | '~' | '$' | '^' | '{' | '}'
            | '@' => true,
            '&' => !after.starts_with(' '),
            ':' if after.starts_with("//") => true,
            '.' if text[..offset].ends_with("www") => true,
            '-' | '+' | '=' | ':' | '%' => starts_line && offset == 0,
            _ => Some(offset) == list_mark,
        };
        escaped.extend(is_special.then_some('\\'));
        escaped.push(c);
    }
    escaped
}

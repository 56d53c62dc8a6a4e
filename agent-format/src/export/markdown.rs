//! CommonMark, with GitHub's strikethrough for what is called off.

use super::agenda::{Agenda, Row};
use crate::timeline::Subject;

pub(super) fn write(agenda: &Agenda<'_>) -> String {
    let mut blocks = vec![format!("# {}", escape(&agenda.title))];
    blocks.extend(agenda.summary.as_deref().map(escape));
    let legend = agenda.legend().map(|legend| format!(" {}", escape(legend))).unwrap_or_default();
    blocks.push(format!("{}.{legend}", agenda.dates));
    for day in &agenda.days {
        blocks.push(format!("## {}", day.heading()));
        blocks.extend(day.note.as_deref().map(escape));
        let mut lines = Vec::new();
        day.rows.iter().for_each(|row| item(row, "", &mut lines));
        blocks.extend((!lines.is_empty()).then(|| lines.join("\n")));
        blocks.extend(day.night.as_ref().map(|night| format!("**Night:** {}", escape(night))));
        blocks.extend(day.cost.as_ref().map(|cost| format!("**Cost:** {cost}")));
    }
    let sections = agenda.sections.iter().map(|section| (section.title(), &section.lines));
    for (title, lines) in sections.chain([("Not checked", &agenda.not_checked)]) {
        blocks.push(format!("## {title}"));
        blocks.push(lines.iter().map(|line| format!("- {}", escape(line))).collect::<Vec<_>>().join("\n"));
    }
    blocks.join("\n\n") + "\n"
}

fn item(row: &Row<'_>, indent: &str, lines: &mut Vec<String>) {
    let about = &row.about;
    let mut title = escape(&row.title);
    if let Some(url) = &about.link {
        title = link(&title, url);
    }
    if matches!(row.subject, Subject::Stop(_)) {
        title = format!("**{title}**");
    }
    if row.is_called_off() {
        title = format!("~~{title}~~");
    }
    let times = row.times().map(|times| escape(&times) + " ").unwrap_or_default();
    let marks = if row.marks.is_empty() { String::new() } else { format!(" ({})", row.marks.join(", ")) };
    let facts = row.facts.iter().chain(&row.zone_change).chain(&row.slack).chain(&row.cost).cloned();
    let facts: String = facts
        .chain(row.directions.as_ref().map(|url| link("directions", url)))
        .map(|fact| format!(" · {fact}"))
        .collect();
    lines.push(format!("{indent}- {times}{title}{marks}{facts}"));

    let alts = about.alts.iter().map(|(name, rest)| format!("Or **{}**: {}", escape(name), escape(rest)));
    let texts = about
        .goal
        .iter()
        .chain(&about.addr)
        .chain(&about.note)
        .chain(&about.details)
        .map(|text| escape(text));
    lines.extend(texts.chain(alts).map(|text| format!("{indent}    - {text}")));
    row.options.iter().for_each(|option| item(option, "    ", lines));
}

fn link(label: &str, url: &str) -> String {
    let encode =
        |c: char| if "()<>\\ \"`[]".contains(c) { format!("%{:02X}", u32::from(c)) } else { c.to_string() };
    format!("[{label}]({})", url.chars().map(encode).collect::<String>())
}

/// Keeps text from becoming markup or a link, in CommonMark and in GitHub's and pandoc's extensions of it.
fn escape(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    let list_mark = if first_word.ends_with(['.', ')']) { first_word.len().checked_sub(1) } else { None };
    let is_numbering = |mark: &usize| {
        *mark <= 1 || first_word[..*mark].chars().all(|c| c.is_ascii_digit() || "ivxIVX(".contains(c))
    };
    let list_mark = list_mark.filter(is_numbering);
    let mut escaped = String::with_capacity(text.len());
    for (offset, c) in text.char_indices() {
        let after = &text[offset + c.len_utf8()..];
        let is_special = match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '|' | '~' | '$' | '^' | '{' | '}'
            | '@' => true,
            '&' => !after.starts_with(' '),
            ':' if after.starts_with("//") => true,
            '.' if text[..offset].ends_with("www") => true,
            '-' | '+' | '=' | ':' | '%' => offset == 0,
            _ => Some(offset) == list_mark,
        };
        escaped.extend(is_special.then_some('\\'));
        escaped.push(c);
    }
    escaped
}

//! iCalendar's content lines and components, with their places in the text, which no crate gives.

use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Span};
use crate::import::source::Source;
use crate::syntax::{MAX_DEPTH, start_of, too_deep};

pub(super) struct Property {
    /// In capitals, as are the names of its parameters.
    pub(super) name: String,
    parameters: Vec<(String, String)>,
    /// Still escaped.
    pub(super) value: String,
    pub(super) span: Span,
}

#[derive(Default)]
pub(super) struct Component {
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) properties: Vec<Property>,
    pub(super) children: Vec<Component>,
}

impl Property {
    pub(super) fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

impl Component {
    pub(super) fn get(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name && !property.value.trim().is_empty())
    }

    pub(super) fn text(&self, name: &str) -> Option<String> {
        Some(unescape(&self.get(name)?.value).trim().to_owned()).filter(|text| !text.is_empty())
    }
}

/// In one pass, so that `\\n` is a backslash and an n.
pub(super) fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        plain.push(
            match characters
                .next_if(|next| c == '\\' && matches!(next, 'n' | 'N' | ',' | ';' | ':' | '"' | '\\'))
            {
                Some('n' | 'N') => '\n',
                escaped => escaped.unwrap_or(c),
            },
        );
    }
    plain
}

/// A calendar may fold a line in the middle of a character. This moves each such fold to the character's end.
pub(crate) fn rejoin_characters(bytes: &mut [u8]) {
    if bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).starts_with(b"BEGIN:VCALENDAR") {
        for end in 3..bytes.len() {
            let fold = match bytes[end - 3..=end] {
                [b'\r', b'\n', b' ' | b'\t', 0x80..0xc0] => 3,
                [_, b'\n', b' ' | b'\t', 0x80..0xc0] => 2,
                _ => continue,
            };
            bytes[end - fold..=end].rotate_right(1);
        }
    }
}

/// Each logical line, with the place of its first physical one.
fn unfold(text: &str) -> Vec<(String, Span)> {
    let mut lines: Vec<(String, Span)> = Vec::new();
    let mut offset = start_of(text);
    for line in text[offset..].split(['\n', '\r']) {
        match (line.strip_prefix([' ', '\t']), lines.last_mut()) {
            (Some(rest), Some((last, _))) => last.push_str(rest),
            _ if line.trim().is_empty() => {}
            _ => lines.push((line.trim_start().to_owned(), Span::new(offset, offset + line.len()))),
        }
        offset += line.len() + 1;
    }
    lines
}

fn property(line: &str, span: Span) -> Option<Property> {
    let mut in_quotes = false;
    let mut marks = line.char_indices().filter(|&(_, c)| {
        in_quotes ^= c == '"';
        !in_quotes && matches!(c, ';' | ':')
    });
    let mut parts = Vec::new();
    let mut start = 0;
    loop {
        let (offset, mark) = marks.next()?;
        parts.push(&line[start..offset]);
        start = offset + 1;
        if mark == ':' {
            break;
        }
    }
    let parameters = parts[1..]
        .iter()
        .filter_map(|part| part.split_once('='))
        .map(|(key, value)| (key.to_uppercase(), value.trim_matches('"').to_owned()));
    let is_name = !parts[0].is_empty()
        && parts[0].bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'));
    is_name.then(|| Property {
        name: parts[0].to_uppercase(),
        parameters: parameters.collect(),
        value: line[start..].to_owned(),
        span,
    })
}

/// The calendars in a text. `None` if its components do not nest.
pub(super) fn parse(text: &str, source: &Source) -> Option<Vec<Component>> {
    let refuse = |finding: Diagnostic| {
        source.report(finding);
        None
    };
    let mut open = Vec::<Component>::new();
    let mut calendars = Vec::new();
    let lines = unfold(text);
    for (index, (line, span)) in lines.iter().enumerate() {
        let Some(property) = property(line, *span) else {
            // The last line of a truncated file is reported with the truncation.
            if index + 1 < lines.len() || open.is_empty() {
                let finding = Diagnostic::new(&SYNTAX, *span, "this line is not NAME:value");
                source
                    .report(finding.help("a line that continues the one before it must start with a space"));
            }
            continue;
        };
        let name = property.value.trim().to_uppercase();
        let depth = open.len();
        match (property.name.as_str(), open.last_mut()) {
            ("BEGIN", _) if depth == MAX_DEPTH => return refuse(too_deep(*span)),
            ("BEGIN", Some(inner)) if inner.name == "VEVENT" && name == "VEVENT" => {
                return refuse(never_ended(inner, *span));
            }
            ("BEGIN", _) => open.push(Component { name, span: *span, ..Component::default() }),
            ("END", Some(inner)) if inner.name != name => return refuse(never_ended(inner, *span)),
            ("END", Some(_)) => {
                let done = open.pop();
                open.last_mut().map_or(&mut calendars, |outer| &mut outer.children).extend(done);
            }
            (_, Some(inner)) => inner.properties.push(property),
            (_, None) => {
                return refuse(Diagnostic::new(
                    &SYNTAX,
                    *span,
                    "this line stands outside BEGIN:VCALENDAR and END:VCALENDAR",
                ));
            }
        }
    }
    match open.last().zip(lines.last()) {
        Some((inner, (_, last))) => {
            let finding = Diagnostic::new(
                &SYNTAX,
                *last,
                format!("the file ends inside a {}, so it looks truncated", shortened(&inner.name)),
            );
            refuse(
                finding
                    .related(inner.span, "this is never ended")
                    .help("download or export the calendar again"),
            )
        }
        None => Some(calendars),
    }
}

fn never_ended(component: &Component, next: Span) -> Diagnostic {
    let name = shortened(&component.name);
    Diagnostic::new(&SYNTAX, component.span, format!("this {name} is never ended"))
        .related(next, format!("END:{name} is missing before this"))
}

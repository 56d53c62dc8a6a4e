//! iCalendar's content lines and components, with their places in the text, which no crate gives.

use encoding_rs::Encoding;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;

use crate::source::Source;
use oitin_core::diagnostic::format_rules::SYNTAX;
use oitin_core::diagnostic::wording::shortened;
use oitin_core::diagnostic::{Diagnostic, Span};
use oitin_core::syntax::{MAX_DEPTH, start_of, too_deep};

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
    /// Why it cannot be trusted.
    pub(super) fault: Option<Diagnostic>,
}

/// The properties of RFC 5545 and RFC 7986. After a text, a line with any other name is more of that text.
const REGISTERED: &str = "ACTION ATTACH ATTENDEE BEGIN CALSCALE CATEGORIES CLASS COLOR COMMENT COMPLETED CONFERENCE \
    CONTACT CREATED DESCRIPTION DTEND DTSTAMP DTSTART DUE DURATION END EXDATE EXRULE FREEBUSY GEO IMAGE LAST-MODIFIED \
    LOCATION METHOD NAME ORGANIZER PERCENT-COMPLETE PRIORITY PRODID RDATE RECURRENCE-ID REFRESH-INTERVAL RELATED-TO \
    REPEAT REQUEST-STATUS RESOURCES RRULE SEQUENCE SOURCE STATUS SUMMARY TRANSP TRIGGER TZID TZNAME TZOFFSETFROM \
    TZOFFSETTO TZURL UID URL VERSION";
/// The properties into which careless writers put line breaks as they are.
const TEXTS: [&str; 4] = ["DESCRIPTION", "LOCATION", "COMMENT", "X-ALT-DESC"];

impl Property {
    pub(super) fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

impl Component {
    pub(super) fn get(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name && !property.value.trim().is_empty())
    }

    pub(super) fn all<'c>(&'c self, name: &'c str) -> impl Iterator<Item = &'c Property> {
        self.properties.iter().filter(move |property| property.name == name)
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
pub fn rejoin_characters(bytes: &mut [u8]) {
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

const QUOTED_PRINTABLE: &str = "QUOTED-PRINTABLE";

/// Each logical line, with the place of its first physical one.
fn unfold(text: &str) -> Vec<(String, Span)> {
    let mut lines: Vec<(String, Span)> = Vec::new();
    let mut offset = start_of(text);
    let mut is_quoted = false;
    for line in text[offset..].split(['\n', '\r']) {
        match (line.strip_prefix([' ', '\t']), lines.last_mut()) {
            (_, Some((last, _))) if is_quoted && last.ends_with('=') && !line.is_empty() => {
                last.pop();
                last.push_str(line);
            }
            (Some(rest), Some((last, _))) => last.push_str(rest),
            _ if line.trim().is_empty() => {}
            _ => {
                // Quoted-printable, which vCalendar 1.0 has, folds a line with a `=` at its end.
                is_quoted =
                    line.split(':').next().is_some_and(|head| head.to_uppercase().contains(QUOTED_PRINTABLE));
                lines.push((line.trim_start().to_owned(), Span::new(offset, offset + line.len())));
            }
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
        .map(|(key, value)| (key.to_uppercase(), without_carets(value.trim_matches('"'))));
    let is_name = !parts[0].is_empty()
        && parts[0].bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'));
    if !is_name {
        return None;
    }
    let mut property = Property {
        name: parts[0].to_uppercase(),
        parameters: parameters.collect(),
        value: line[start..].to_owned(),
        span,
    };
    if parts.iter().any(|part| part.to_uppercase().ends_with(QUOTED_PRINTABLE)) {
        let bytes = quoted_printable_decode(property.value.as_bytes())?;
        let charset = Encoding::for_label(property.parameter("CHARSET").unwrap_or("UTF-8").as_bytes())?;
        property.value =
            charset.decode_without_bom_handling_and_without_replacement(&bytes)?.replace("\r\n", "\n");
    }
    Some(property)
}

/// RFC 6868's escapes in a parameter.
fn without_carets(value: &str) -> String {
    let parts = value.split("^^").map(|part| part.replace("^n", "\n").replace("^'", "\""));
    parts.collect::<Vec<_>>().join("^")
}

fn starts_with_a_property(line: &str) -> bool {
    let name = line.split([':', ';']).next().unwrap_or_default();
    // "Location: Platform 6" is prose, as a writer that breaks its lines puts names in one case.
    let is_one_case = name == name.to_uppercase() || name == name.to_lowercase();
    let is_known = name.to_uppercase().starts_with("X-")
        || REGISTERED.split(' ').any(|it| it.eq_ignore_ascii_case(name));
    is_known && (is_one_case || !line.contains(": "))
}

fn close(open: &mut Vec<Component>, calendars: &mut Vec<Component>) {
    let done = open.pop();
    open.last_mut().map_or(calendars, |outer| &mut outer.children).extend(done);
}

/// The calendars in a text. `None` if it is cut short, or is more than calendars.
pub(super) fn parse(text: &str, source: &Source) -> Option<Vec<Component>> {
    let refuse = |finding: Diagnostic| {
        source.report(finding);
        None
    };
    let mut open = Vec::<Component>::new();
    let mut calendars = Vec::new();
    let lines = unfold(text);
    for (line, span) in &lines {
        let previous =
            open.last_mut().filter(|it| it.children.is_empty()).and_then(|it| it.properties.last_mut());
        if let Some(text) = previous.filter(|previous| TEXTS.contains(&previous.name.as_str()))
            && !starts_with_a_property(line)
        {
            text.value.extend(["\n", line]);
            continue;
        }
        let Some(property) = property(line, *span) else {
            let finding = Diagnostic::new(&SYNTAX, *span, "this line is not NAME:value")
                .help("a line that continues the one before it must start with a space");
            match open.last_mut() {
                Some(inner) => _ = inner.fault.get_or_insert(finding),
                None => return refuse(finding),
            }
            continue;
        };
        let name = property.value.trim().to_uppercase();
        // Another event, or the end of what holds them, shows that the components within were never ended.
        let depth = open.iter().rposition(|component| component.name == name);
        let still_open = match property.name.as_str() {
            "BEGIN" if name == "VEVENT" => depth,
            "END" => depth.map(|depth| depth + 1),
            _ => None,
        };
        while open.len() > still_open.unwrap_or(usize::MAX) {
            open.last_mut().into_iter().for_each(|inner| inner.fault = Some(never_ended(inner, *span)));
            close(&mut open, &mut calendars);
        }
        let is_deepest = open.len() == MAX_DEPTH;
        match (property.name.as_str(), open.last_mut()) {
            ("BEGIN", _) if is_deepest => return refuse(too_deep(*span)),
            ("BEGIN", _) => open.push(Component { name, span: *span, ..Component::default() }),
            ("END", Some(inner)) if inner.name != name => {
                inner.fault =
                    Some(Diagnostic::new(&SYNTAX, *span, "this ends something that was never begun"));
            }
            ("END", Some(_)) => close(&mut open, &mut calendars),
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

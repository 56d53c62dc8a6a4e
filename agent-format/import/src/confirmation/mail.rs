//! A saved email: the reservations in its HTML, and the calendars attached to it.

use std::ops::Range;

use mail_parser::{Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::page;
use crate::calendar::{self, Calendar, Event};
use crate::source::Source;
use oitin_core::diagnostic::Span;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::model::record::Spans;
use oitin_core::syntax::MAX_DEPTH;

/// The mail crate takes any text for an email, so this looks for headers, with a sender's address among them.
pub(crate) fn is_mail(text: &str) -> bool {
    let lines = text
        .trim_start_matches('\u{feff}')
        .trim_start()
        .split(['\r', '\n'])
        .filter(|line| !line.is_empty())
        .skip_while(|line| line.starts_with("From "));
    let mut headers = lines.filter(|line| !line.starts_with([' ', '\t'])).map_while(|line| {
        line.split_once(':').filter(|(name, _)| {
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        })
    });
    headers.any(|(name, value)| match name.to_ascii_lowercase().as_str() {
        "from" => value.contains('@'),
        name => ["mime-version", "message-id", "return-path", "received"].contains(&name),
    })
}

/// Each part of an email names its own charset. This rewrites the parts that are sent as they are, in UTF-8.
pub fn to_utf8(bytes: Vec<u8>) -> Vec<u8> {
    if str::from_utf8(&bytes).is_ok() || !is_mail(&String::from_utf8_lossy(&bytes)) {
        return bytes;
    }
    let mut texts = Vec::new();
    MessageParser::new().parse(&bytes).iter().for_each(|message| unencoded_texts(message, 0, &mut texts));
    let mut rewritten = Vec::new();
    let mut copied = 0;
    for (place, text) in texts {
        if let Some(before) = bytes.get(copied..place.start) {
            rewritten.extend([before, text.as_bytes()].concat());
            copied = place.end;
        }
    }
    [&rewritten, bytes.get(copied..).unwrap_or_default()].concat()
}

/// Each with its place in the file. Those of a forwarded email count too.
fn unencoded_texts(message: &Message<'_>, depth: usize, texts: &mut Vec<(Range<usize>, String)>) {
    for part in message.parts.iter().filter(|part| part.encoding == Encoding::None) {
        let place = part.offset_body as usize..part.offset_end as usize;
        match &part.body {
            PartType::Message(inner) if depth < MAX_DEPTH => unencoded_texts(inner, depth + 1, texts),
            PartType::Message(_) => {}
            _ => texts.extend(part.text_contents().map(|text| (place, text.to_owned()))),
        }
    }
}

pub(super) fn read(text: &str, source: &Source) -> Calendar {
    let mut found = Found::default();
    let text = &text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(message) = MessageParser::new().parse(text.trim_start_matches('\u{feff}').trim_start()) {
        found.search(&message, 0, source);
    }
    let Found { reserved, mut attached } = found;
    // An attachment mostly repeats the reservation, and says less.
    let dates: std::collections::HashSet<_> = reserved.iter().flat_map(moments).collect();
    attached.events.retain(|event| {
        let repeats = dates.contains(&event.start.rank()) || dates.contains(&event.start.local);
        if repeats {
            source.notice(format!(
                "left out the attached event {}, which repeats a reservation",
                quoted(&event.details.name)
            ));
        }
        !repeats
    });
    Calendar { reservations: reserved, ..attached }
}

/// The times by which another record of this reservation could start.
fn moments(event: &Event) -> Vec<jiff::civil::DateTime> {
    let is_stay = event.role == calendar::Role::Stay;
    let ends = std::iter::once(&event.start).chain(event.end.as_ref().filter(|_| is_stay));
    ends.flat_map(|it| [it.rank(), it.local, if is_stay { it.local.start_of_day() } else { it.local }])
        .collect()
}

#[derive(Default)]
struct Found {
    reserved: Vec<Event>,
    attached: Calendar,
}

impl Found {
    fn search(&mut self, message: &Message<'_>, depth: usize, source: &Source) {
        let sent = message.date().and_then(|date| jiff::Timestamp::from_second(date.to_timestamp()).ok());
        let cancelled_before = source.revisions.borrow().len();
        let mut things = Vec::new();
        for part in &message.parts {
            let text = || text_of(part, message);
            let kind = part.content_type().and_then(|kind| kind.subtype()).unwrap_or_default();
            match &part.body {
                PartType::Message(inner) if depth < MAX_DEPTH => self.search(inner, depth + 1, source),
                PartType::Multipart(_) | PartType::Message(_) => {}
                PartType::Html(_) => things.extend(page::things(text(), source)),
                _ if kind == "ld+json" => things.extend(super::embedded_things(text(), source)),
                _ if crate::is_calendar(text()) => self.attach(text(), source),
                _ => part
                    .attachment_name()
                    .iter()
                    .for_each(|name| source.notice(format!("did not read the attachment {}", quoted(name)))),
            }
        }
        for event in super::events(things, Span::default(), source) {
            self.reserved.push(Event { modified: event.modified.or(sent), ..event });
        }
        for cancellation in source.revisions.borrow_mut().iter_mut().skip(cancelled_before) {
            cancellation.modified =
                cancellation.modified.take().or(sent.and_then(|it| it.to_string().parse().ok()));
        }
    }

    fn attach(&mut self, text: &str, source: &Source) {
        match source.attempt(|| calendar::read(text, source)) {
            Ok(None) => {}
            Ok(Some(mut calendar)) => {
                // Its places are in the attachment, and mean nothing in the email.
                for event in &mut calendar.events {
                    event.details.spans = Spans::default();
                    forget_places(&mut event.details);
                    event.own.iter_mut().for_each(|own| forget_places(&mut own.data));
                }
                self.attached.events.append(&mut calendar.events);
                self.attached.shown_in = self.attached.shown_in.take().or(calendar.shown_in);
            }
            Err(errors) => errors
                .iter()
                .take(1)
                .for_each(|it| source.notice(format!("left out an attached calendar: {}", it.message))),
        }
    }
}

fn forget_places(record: &mut dyn oitin_core::model::record::Record) {
    oitin_core::model::record::edit_fields(record, &mut |_, slot| {
        slot.records_mut().into_iter().for_each(|inner| *inner.spans_mut() = Spans::default());
    });
}

/// A part that is sent as it is has been decoded with the whole file, whatever charset it names.
fn text_of<'m>(part: &'m MessagePart<'_>, message: &'m Message<'_>) -> &'m str {
    let raw = message.raw_message.get(part.offset_body as usize..part.offset_end as usize);
    let raw = raw.filter(|raw| part.encoding == Encoding::None && !raw.is_ascii());
    raw.and_then(|raw| str::from_utf8(raw).ok()).or(part.text_contents()).unwrap_or_default()
}

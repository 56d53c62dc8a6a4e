//! The round trip through a chat app: what is sent to it, and what its reply does to the draft.

use std::collections::HashSet;

use super::trip_of;
use crate::change;
use crate::check::feedback;
use crate::document::Document;
use crate::embed::{NAME, Options};
use crate::engine::Refusal;
use oitin_core::diagnostic::Edit;
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::wording::counted;
use oitin_core::model::{Itinerary, Origin, Visibility};
use oitin_core::read::Allow;
use oitin_core::rules::{Level, rules};
use oitin_core::timeline::Subject;
use oitin_core::timeline::catalogue::Catalogue;
use oitin_core::timeline::coverage::NEVER_CHECKED;
use oitin_core::words::name;
use oitin_export::audience::chat::Veiled;
use oitin_export::{ConvertOptions, Target, convert};
use oitin_import::Format;

/// Where a text cannot be read, these words may stand before a secret.
const PRIVATE_FIELDS: [&str; 6] = ["booking", "private", "visibility", "phone", "email", "origin"];

/// A text without its secrets. `None` if it may have some, and cannot be read well enough to tell.
fn veiled(text: &str) -> Option<String> {
    let document = Document::read(text, &Default::default());
    let whole = document.trip().cloned().unwrap_or_default();
    let veiled = Veiled::of(&whole);
    let has_plain_comments = document.comments.iter().all(|span| veiled.mask(span.of(text)) == span.of(text));
    if !document.is_whole() {
        let is_plain = veiled.mask(text) == text && !PRIVATE_FIELDS.iter().any(|word| text.contains(word));
        return is_plain.then(|| text.to_owned());
    }
    if veiled.trip == whole && has_plain_comments {
        return Some(text.to_owned());
    }
    let options = ConvertOptions {
        allowed: Allow::file_wide(&document.reading.allows).map(str::to_owned).collect(),
        ..Default::default()
    };
    let target = if document.format() == Format::Json { Target::Json } else { Target::Kdl };
    convert(&veiled.trip, target, &options).ok().map(|it| it.text)
}

/// A chat cannot edit the draft, and has not seen what the page changed. So it is sent the trip, and asked for all of it.
pub(super) fn feedback_for(text: &str, options: &Options) -> Result<Option<String>, Refusal> {
    let checked = &options.checker()?.check_as_it_is(NAME, text);
    let mut gaps = checked.not_checked();
    gaps.retain(|gap| gap != NEVER_CHECKED);
    let sent = veiled(text);
    let mut checker = options.checker()?;
    (checker.fix, checker.options.since) = (false, options.since.as_deref().and_then(veiled));
    // What was taken out must raise no finding of its own.
    let found: HashSet<&str> = checked.diagnostics().map(|it| it.rule.name()).collect();
    for rule in rules().filter(|rule| !found.contains(rule.name())) {
        _ = checker.options.levels.set_all([(rule.name(), Level::Allow)]);
    }
    let mut message = match &sent {
        Some(sent) if sent != text => feedback(&[checker.check(NAME, sent)]),
        Some(_) => feedback(std::slice::from_ref(checked)),
        None => {
            let partly = trip_of(text);
            Veiled::of(&partly).mask(&feedback(std::slice::from_ref(checked)))
        }
    };
    if !gaps.is_empty() {
        message += &format!(
            "Not checked: {}. Add what you know for certain, and invent nothing.\n",
            gaps.join("; ")
        );
    }
    let trip = sent
        .map(|sent| format!(" Keep every id. This is the trip as it stands:\n\n{sent}"))
        .unwrap_or_default();
    Ok((!message.is_empty() && !text.trim().is_empty())
        .then(|| format!("{message}\nReply with the whole trip again, and nothing else.{trip}")))
}

/// A reply, as the draft that it would make.
pub(super) struct Reply {
    pub(super) text: String,
    /// The bookings and private items of the draft that it lacks.
    pub(super) loses: Vec<String>,
    pub(super) notices: Notices,
    /// Whether it is no version of the draft, which must then be kept beside it.
    pub(super) is_another_trip: bool,
}

/// Whether no chat could write it again.
fn is_worth_keeping(subject: Subject<'_>) -> bool {
    let is_private = subject.private_note().is_some()
        || (subject.stop().is_some() && subject.visibility() != Visibility::Shared);
    let has_a_reference = subject.bookings().any(|booking| booking.reference.is_some());
    !subject.is_called_off() && (is_private || has_a_reference || subject.origin().is_some())
}

fn lost<'t>(draft: &'t Itinerary, reply: &Itinerary) -> Vec<Subject<'t>> {
    let facts = |it: Subject<'_>| {
        let references: Vec<_> = it.bookings().map(|booking| booking.reference.clone()).collect();
        let origin = it.origin().map(|origin| origin.uid.clone());
        (references, origin, it.private_note().map(str::to_owned), it.visibility())
    };
    let kept: HashSet<_> = Catalogue::new(reply).definitions().map(facts).collect();
    Catalogue::new(draft)
        .definitions()
        .filter(|it| is_worth_keeping(*it) && !kept.contains(&facts(*it)))
        .collect()
}

/// Puts back what the chat was not sent. With `keeps`, what the reply has dropped of that is merged into it.
pub(super) fn take_reply(draft: &str, reply: &str, keeps: bool, options: &Options) -> Result<Reply, Refusal> {
    let refusal = &Refusal::at(NAME, "");
    let repaired = |text: &str| options.checker().map(|checker| checker.check(NAME, text).text().to_owned());
    // After a reply that could not be read, the version before it has the secrets.
    let is_whole = |text: &&str| Document::read(text, &Default::default()).is_whole();
    let draft =
        repaired([draft].into_iter().chain(options.since.as_deref()).find(is_whole).unwrap_or(draft))?;
    let document = Document::read(&draft, &Default::default());
    let own = document.trip().cloned().unwrap_or_default();
    let answer = Document::read(reply, &Default::default());
    let Ok(answer_trip) = answer.editable() else {
        let loses = lost(&own, &Itinerary::default()).into_iter().map(name).collect();
        return Ok(Reply {
            text: reply.to_owned(),
            loses,
            notices: Notices::default(),
            is_another_trip: false,
        });
    };
    let is_of_the_draft =
        answer_trip.stops.iter().any(|new| own.stop(new.id.as_str()).is_some_and(|it| it.name == new.name));
    let mut trip = if is_of_the_draft { Veiled::of(&own).restore(answer_trip) } else { answer_trip.clone() };
    let missing = lost(&own, &trip);
    let mut loses: Vec<String> = missing.iter().copied().map(name).collect();
    let mut notices = Notices::default();
    if keeps && !missing.is_empty() {
        let source = convert(&only(&own, &missing), Target::Kdl, &Default::default()).map_err(refusal)?;
        let merged = change::merge(Some(&trip), &source.text, &Default::default()).map_err(refusal)?;
        notices.extend(merged.reports.iter().map(|it| format!("{} · {}", it.outcome.name(), it.message)));
        trip = merged.trip;
        loses.clear();
    }
    if trip == *answer_trip {
        return Ok(Reply { text: reply.to_owned(), loses, notices, is_another_trip: !is_of_the_draft });
    }
    // The chat was sent none of the draft's comments, so that is the text to change.
    let base = if is_of_the_draft && document.is_whole() { draft.clone() } else { repaired(reply)? };
    let comments = if base == draft { answer.comments.len() } else { 0 };
    notices.extend(
        (comments > 0).then(|| format!("{} of the reply not carried over", counted(comments, "comment"))),
    );
    let edits = Document::read(&base, &Default::default()).update(&trip).map_err(refusal)?;
    Ok(Reply { text: Edit::apply(&base, &edits), loses, notices, is_another_trip: !is_of_the_draft })
}

/// The draft as a source in which only these items are worth merging.
fn only(draft: &Itinerary, wanted: &[Subject<'_>]) -> Itinerary {
    let wanted: HashSet<_> = wanted.iter().filter_map(|it| it.key()).collect();
    let mut source = Itinerary { name: String::from("Kept"), ..draft.clone() };
    let stops = source
        .stops
        .iter_mut()
        .map(|it| ((false, it.id.as_str()), &mut it.status, &mut it.booking, &mut it.origin));
    let routes = source
        .routes
        .iter_mut()
        .map(|it| ((true, it.id.as_str()), &mut it.status, &mut it.booking, &mut it.origin));
    for (key, status, booking, origin) in stops.chain(routes) {
        if wanted.contains(&key) {
            origin.get_or_insert_with(|| Origin {
                kind: Format::Kdl.name().to_owned(),
                uid: key.1.to_owned(),
                ..Origin::default()
            });
        } else {
            (*status, *booking, *origin) = (None, None, None);
        }
    }
    source.stops.iter_mut().filter(|it| it.booking.is_none()).for_each(|it| it.more_bookings.clear());
    source.routes.iter_mut().filter(|it| it.booking.is_none()).for_each(|it| it.more_bookings.clear());
    source
}

/// Whether a pasted text is a piece of the draft, as against a whole reply, a file's content or prose. `spliced` is the
/// draft with it at the cursor.
pub(super) fn is_a_piece(draft: &str, pasted: &str, spliced: &str) -> bool {
    let faults = |text: &str| Document::read(text, &Default::default()).diagnostics().len();
    let alone = Document::read(pasted, &Default::default());
    let is_whole = !alone.format().is_native()
        || alone.trip().is_some_and(|trip| !trip.days.is_empty() && !trip.stops.is_empty());
    let is_one_word = !pasted.trim().contains(char::is_whitespace);
    !is_whole && (is_one_word || faults(spliced) <= faults(draft))
}

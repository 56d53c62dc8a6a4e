//! Hiding references, phone numbers, addresses and withheld names inside free text.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};

use super::Audience;
use crate::model::{Id, Itinerary};
use crate::sensitive::secrets::{numbers_after, secrets};
use crate::timeline::Subject;
use crate::timeline::catalogue::Catalogue;

const WITHHELD: &str = "[withheld]";
/// Anything shorter also occurs inside other words, so it is masked only where it stands alone.
const DISTINCTIVE_LENGTH: usize = 5;
/// A number's last digits are the same with and without its country and area codes.
const PHONE_DIGITS: usize = 7;

/// Words that a personal number follows.
const CODE_WORDS: &[&str] = &["loyalty", "flyer", "membership", "pin", "passcode"];

pub(super) struct Masks {
    audience: Audience,
    /// `None` only if there are more patterns than the automaton can hold. Then all text is withheld.
    known: Option<AhoCorasick>,
    replacements: Vec<String>,
    phones: HashSet<String>,
    withheld_ids: HashSet<String>,
}

/// `K7Q2**`. Only a six-character reference is known to keep four, so any other keeps less.
pub(super) fn reference(text: &str) -> String {
    let length = text.chars().count();
    let kept = if length == 6 { 4 } else { (length / 3).min(4) };
    text.chars().enumerate().map(|(index, c)| if index < kept { c } else { '*' }).collect()
}

/// `+1 6** *** **42`.
pub(super) fn phone(text: &str) -> String {
    let (count, mut seen) = (digits(text).len(), 0);
    let mask = |c: char| {
        seen += usize::from(c.is_ascii_digit());
        let is_kept = count >= PHONE_DIGITS && (seen <= 2 || seen + 2 > count);
        if c.is_alphabetic() || (c.is_ascii_digit() && !is_kept) { '*' } else { c }
    };
    text.chars().map(mask).collect()
}

fn email(text: &str) -> String {
    text.split_once('@').map_or(WITHHELD.to_owned(), |(name, domain)| {
        format!("{}****@{domain}", name.chars().take(1).collect::<String>())
    })
}

fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

fn last_digits(text: &str) -> Option<String> {
    let digits = digits(text);
    Some(digits[digits.len().checked_sub(PHONE_DIGITS)?..].to_owned())
}

impl Masks {
    /// `shown` is what remains of `whole` once the items that the audience may not see are gone.
    pub(super) fn new(whole: &Itinerary, shown: &Itinerary, audience: Audience) -> Self {
        let (all, visible) = (Catalogue::new(whole), Catalogue::new(shown));
        let mut known: BTreeMap<String, String> = BTreeMap::new();
        let mut hide =
            |text: &str, replacement: String| _ = known.insert(text.trim().to_owned(), replacement);

        let is_admin = audience == Audience::Admin;
        let seen_by_admin: HashSet<&str> =
            visible.definitions().filter(|_| is_admin).flat_map(references).collect();
        let seen_by_team: HashSet<&str> = visible
            .definitions()
            .filter(|_| audience == Audience::Team)
            .filter_map(|subject| subject.booking()?.reference.as_deref())
            .collect();
        for text in all.definitions().flat_map(references).filter(|text| !seen_by_admin.contains(text)) {
            let replacement = if seen_by_team.contains(text) { reference(text) } else { WITHHELD.to_owned() };
            [text, text.trim_matches('?'), &text.replace([' ', '-'], ""), &text.replace('-', " ")]
                .iter()
                .for_each(|form| hide(form, replacement.clone()));
        }

        let people = whole.people.iter().map(|it| (&it.email, &it.phone));
        let (emails, phones): (Vec<_>, Vec<_>) =
            people.chain(whole.contacts.iter().map(|it| (&it.email, &it.phone))).unzip();
        for (texts, mask) in [(&emails, email as fn(&str) -> String), (&phones, phone)] {
            texts
                .iter()
                .copied()
                .flatten()
                .for_each(|text| hide(text, if is_admin { mask(text) } else { WITHHELD.to_owned() }));
        }

        let shown_texts: HashSet<&str> = shown
            .stops
            .iter()
            .flat_map(|stop| [Some(stop.name.as_str()), stop.addr.as_deref()])
            .flatten()
            .collect();
        let hidden = || whole.stops.iter().filter(|stop| !audience.may_see(stop.visibility));
        let names = hidden().flat_map(|stop| [Some(stop.name.as_str()), stop.addr.as_deref()]).flatten();
        // A one-word title such as "Rest" or "Lunch" is an everyday word, which gives nothing away elsewhere.
        let is_telling = |name: &&str| name.contains(' ') || name.len() > 8;
        names
            .filter(is_telling)
            .filter(|name| !shown_texts.contains(name))
            .for_each(|name| hide(name, WITHHELD.to_owned()));

        known.remove("");
        Self {
            audience,
            known: AhoCorasick::builder()
                .ascii_case_insensitive(true)
                .match_kind(MatchKind::LeftmostLongest)
                .build(known.keys())
                .ok(),
            replacements: known.into_values().collect(),
            phones: phones.into_iter().flatten().filter_map(|text| last_digits(text)).collect(),
            withheld_ids: hidden()
                .map(|stop| Id::slug(&stop.name))
                .filter(|slug| slug.contains('-'))
                .collect(),
        }
    }

    pub(super) fn apply(&self, text: &str) -> String {
        let Some(known) = &self.known else { return WITHHELD.to_owned() };
        let is_admin = self.audience == Audience::Admin;
        let personal = |range: Range<usize>, mask: fn(&str) -> String| {
            (range.clone(), if is_admin { mask(&text[range]) } else { WITHHELD.to_owned() })
        };
        let stands_alone = |range: Range<usize>| {
            !text[..range.start].ends_with(char::is_alphanumeric)
                && !text[range.end..].starts_with(char::is_alphanumeric)
        };
        let codes =
            numbers_after(text, CODE_WORDS, |word| word.bytes().filter(u8::is_ascii_digit).count() >= 4);
        let redacted = secrets(text).into_iter().map(|(_, range)| range).chain(codes);
        let mut found: Vec<(Range<usize>, String)> =
            redacted.map(|range| (range, "[REDACTED]".to_owned())).collect();
        found.extend(emails(text).map(|range| personal(range, email)));
        found.extend(self.phone_numbers(text).map(|range| personal(range, phone)));
        let matches = known
            .find_iter(text)
            .filter(|found| found.len() >= DISTINCTIVE_LENGTH || stands_alone(found.range()));
        found.extend(
            matches.map(|found| (found.range(), self.replacements[found.pattern().as_usize()].clone())),
        );
        found.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));

        let (mut masked, mut copied) = (String::new(), 0);
        for (range, replacement) in found {
            if range.start >= copied {
                masked.extend([&text[copied..range.start], &replacement]);
            }
            copied = copied.max(range.end);
        }
        masked + &text[copied..]
    }

    /// Any number with a country code, and a known one however it is spaced.
    fn phone_numbers<'t>(&'t self, text: &'t str) -> impl Iterator<Item = Range<usize>> + 't {
        let runs = runs(text, |c| c.is_ascii_digit() || " +-.()/\u{a0}".contains(c));
        runs.filter_map(move |run| {
            let written = &text[run.clone()];
            let (start, end) = (
                written.find(|c: char| c.is_ascii_digit() || "+(".contains(c))?,
                written.rfind(|c: char| c.is_ascii_digit())? + 1,
            );
            let (number, digits) = (written.get(start..end)?, digits(written));
            let is_known = (0..digits.len())
                .filter_map(|offset| digits.get(offset..offset + PHONE_DIGITS))
                .any(|part| self.phones.contains(part));
            (is_known
                || (number.trim_start_matches(['(', ' ']).starts_with('+') && digits.len() > PHONE_DIGITS))
                .then_some(run.start + start..run.start + end)
        })
    }

    /// Whether an id spells out something that is masked.
    pub(super) fn gives_away(&self, id: &str) -> bool {
        [id.to_owned(), id.replace('-', " ")].iter().any(|form| self.apply(form) != *form)
            || self.withheld_ids.contains(id)
    }

    /// A link cannot be masked and still work, so one that holds anything masked is left out.
    pub(super) fn allows_link(&self, url: &str) -> bool {
        let decoded = percent_encoding::percent_decode_str(url).decode_utf8_lossy();
        let is_map = ["/maps", "maps.", "openstreetmap", "geo:"].iter().any(|mark| url.contains(mark));
        let is_personal = url.starts_with("tel:") || url.starts_with("mailto:");
        !is_personal && (!is_map || self.audience.gets_map_links()) && self.apply(&decoded) == decoded
    }
}

/// A booking's reference, and the ticket numbers and the like in its note.
fn references(subject: Subject<'_>) -> impl Iterator<Item = &str> {
    let booking = subject.booking();
    let note = booking.and_then(|booking| booking.note.as_deref()).unwrap_or_default();
    let words = note.split(|c: char| !c.is_alphanumeric() && c != '-');
    let numbers = words.filter(|word| {
        word.len() > DISTINCTIVE_LENGTH
            && word.contains(|c: char| c.is_ascii_digit())
            && crate::model::parse_date(word).is_none()
    });
    booking.and_then(|booking| booking.reference.as_deref()).into_iter().chain(numbers)
}

fn runs(text: &str, is_part: fn(char) -> bool) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next + text[next..].find(is_part)?;
        next = text[start..].find(|c| !is_part(c)).map_or(text.len(), |length| start + length);
        Some(start..next)
    })
}

fn emails(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    runs(text, |c| c.is_ascii_alphanumeric() || "@._%+-'".contains(c)).filter_map(|run| {
        let address = text[run.clone()].trim_end_matches(['.', '\'']);
        let (name, domain) = address.split_once('@')?;
        (!name.is_empty() && domain.contains('.') && domain.ends_with(|c: char| c.is_ascii_alphabetic()))
            .then_some(run.start..run.start + address.len())
    })
}

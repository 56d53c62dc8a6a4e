//! What an audience may not see, as phrases to look for in the text that it may.

use std::collections::{BTreeMap, HashSet};

use super::partly;
use super::who::{Access, Audience};
use oitin_core::model::record::{Literal, Record, View, visit_fields};
use oitin_core::model::shape::Seen;
use oitin_core::model::{Itinerary, Key, Stop, parse_date};
use oitin_core::sensitive::contacts::{PHONE_DIGITS, digits};
use oitin_core::sensitive::folded::{Folded, essence};

/// Titles that give nothing away where they are used as words, while masking them would.
const EVERYDAY_WORDS: [&str; 20] = [
    "rest",
    "break",
    "breakfast",
    "lunch",
    "dinner",
    "coffee",
    "drinks",
    "home",
    "hotel",
    "office",
    "meeting",
    "walk",
    "note",
    "free",
    "freetime",
    "private",
    "airport",
    "station",
    "work",
    "stay",
];

#[derive(Clone)]
pub(super) enum Phrase {
    /// A code that the audience sees in part, as this.
    Partly(String),
    /// A booking's reference. It is none the less secret for standing in a note that is shown.
    Reference,
    Code,
    /// The name of a place or a person, or an address.
    Name,
}

#[derive(Default)]
pub(super) struct Secrets {
    /// By their letters and digits.
    pub(super) phrases: BTreeMap<String, Phrase>,
    /// The last digits of each phone number.
    pub(super) phones: HashSet<String>,

    /// The codes that the audience may see, and that are not to be taken for phone numbers.
    pub(super) open_codes: HashSet<String>,
}

impl Secrets {
    /// `confidential` are the stops that are withheld for another reason than being called off.
    pub(super) fn collect(&mut self, whole: &Itinerary, confidential: &[&Stop], audience: Audience) {
        visit_fields(whole, &mut |_, field, view| {
            let View::Leaf(value) = view else { return };
            match (field.seen, value) {
                (Seen::AsReference, Literal::Text(text)) => self.add(text, Phrase::Reference),
                (Seen::AsContact, Literal::Text(text)) => self.add_contact(text),
                // A seat that is only a number would be found everywhere.
                (Seen::ByStaff, Literal::Text(text))
                    if field.key == Key::Seat
                        && audience.access(field.seen) == Access::Nothing
                        && text.contains(char::is_alphabetic)
                        && text.contains(char::is_numeric) =>
                {
                    self.add(text, Phrase::Code)
                }
                (Seen::ByAdmin | Seen::ByNobody, Literal::Text(text))
                    if matches!(field.key, Key::Note | Key::PrivateNote) =>
                {
                    for code in codes(text) {
                        self.phrases.entry(essence(code)).or_insert(Phrase::Code);
                    }
                }

                _ => {}
            }
        });
        for stop in confidential {
            stop.coord.iter().for_each(|it| self.add(&format!("{} {}", it.lat, it.lng), Phrase::Code));
            let alts = stop.alts.iter().map(|alt| &alt.name);
            std::iter::once(&stop.name).chain(&stop.venue).chain(alts).for_each(|name| self.add_name(name));
            addresses(stop).for_each(|address| self.add_address(address));
        }
        let met = whole
            .stops
            .iter()
            .map(|it| (it.visibility, &it.with))
            .chain(whole.routes.iter().map(|it| (it.visibility, &it.with)));
        met.filter(|(visibility, _)| !audience.may_see(*visibility))
            .flat_map(|(_, names)| names)
            .for_each(|name| self.add_name(name));
        for stop in whole.stops.iter().filter(|stop| !audience.sees_address_of(stop)) {
            addresses(stop).for_each(|address| self.add_address(address));
        }
    }

    /// What a field of the copy says outright is no secret, such as a reference that a shared leg has too.
    pub(super) fn except_what_is_shown(&mut self, shown: &Itinerary, audience: Audience) {
        visit_fields(shown, &mut |record, field, view| {
            let texts = match view {
                View::Leaf(Literal::Text(text)) => vec![&**text],
                View::Texts(texts) => texts.iter().map(String::as_str).collect(),
                _ => return,
            };
            for text in texts {
                match (field.key, audience.access(field.seen)) {
                    (Key::Ref, Access::Part) => self.add(text, Phrase::Partly(partly::reference(text))),
                    (Key::Ref, Access::All) if field.seen == Seen::AsReference => self.remove(text),
                    (Key::Note | Key::PrivateNote, Access::All) if field.seen != Seen::ByAll => {
                        let is_a_reference =
                            |code: &&str| matches!(self.phrases.get(&essence(code)), Some(Phrase::Reference));
                        let open: Vec<&str> = codes(text).filter(|code| !is_a_reference(code)).collect();
                        open.into_iter().for_each(|code| self.remove(code));
                    }
                    (Key::Email | Key::Phone, Access::All) => {
                        self.remove(text);
                        last_digits(text).iter().for_each(|digits| _ = self.phones.remove(digits));
                    }
                    (Key::Seat, Access::All) => self.remove_unless_reference(text, record),
                    (Key::Number | Key::Code, _) => self.remove_unless_reference(text, record),
                    (Key::Name | Key::Venue | Key::With, _)
                        if matches!(self.phrases.get(&essence(text)), Some(Phrase::Name)) =>
                    {
                        self.remove(text)
                    }
                    _ => {}
                }
            }
        });
        for stop in shown.stops.iter().filter(|stop| audience.sees_address_of(stop)) {
            addresses(stop)
                .flat_map(|address| [address, street(address)])
                .for_each(|address| self.remove(address));
        }
    }

    fn add(&mut self, text: &str, phrase: Phrase) {
        let essence = essence(text);
        if !essence.is_empty() {
            self.phrases.insert(essence, phrase);
        }
    }

    fn remove(&mut self, text: &str) {
        let essence = essence(text);
        self.phrases.remove(&essence);
        self.open_codes.insert(essence);
    }

    /// A flight's number looks like a code where a private note has it.
    fn remove_unless_reference(&mut self, text: &str, record: &dyn Record) {
        let reference = record.shape().index_of(Key::Ref).map(|index| record.slot(index).view());
        if reference != Some(View::Leaf(Literal::text(text))) {
            self.remove(text);
        }
    }

    fn add_name(&mut self, name: &str) {
        if !EVERYDAY_WORDS.contains(&essence(name).as_str()) && essence(name).len() > 2 {
            self.add(name, Phrase::Name);
        }
    }

    /// An address is also written without its town.
    fn add_address(&mut self, address: &str) {
        self.add_name(address);
        self.add_name(street(address));
    }

    fn add_contact(&mut self, text: &str) {
        match last_digits(text) {
            Some(digits) => _ = self.phones.insert(digits),
            None => self.add(text, Phrase::Code),
        }
    }
}

/// What a phone number is known by. `None` for any other text.
fn last_digits(text: &str) -> Option<String> {
    let digits = digits(&Folded::new(text).text);
    let start = digits.len().checked_sub(PHONE_DIGITS).filter(|_| !text.contains('@'))?;
    Some(digits[start..].to_owned())
}

fn addresses(stop: &Stop) -> impl Iterator<Item = &str> {
    stop.addr.iter().chain(stop.alts.iter().filter_map(|alt| alt.addr.as_ref())).map(String::as_str)
}

/// The part of an address that has the street and the number, or else all of it.
fn street(address: &str) -> &str {
    let has_both = |part: &&str| part.contains(char::is_numeric) && part.contains(char::is_alphabetic);
    address.split([',', '\n']).find(has_both).unwrap_or(address)
}

/// The ticket numbers and the like in a note.
fn codes(note: &str) -> impl Iterator<Item = &str> {
    note.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| {
        word.len() >= 6
            && word.contains(|c: char| c.is_ascii_digit())
            && word.get(..10).and_then(parse_date).is_none()
    })
}

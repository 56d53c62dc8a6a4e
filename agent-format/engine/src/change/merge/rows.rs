//! What only a sheet needs: a row whose date was changed, and the rows that are lines of text.

use std::collections::{HashMap, HashSet};

use super::booked::{Booked, Key, Kind};
use super::fields::{Fields, add_lines};
use super::listings::Listed;
use super::{Fate, Merged, days, excerpt};
use oitin_core::model::{Item, Itinerary, Origin, parse_date};
use oitin_core::timeline::Subject;
use oitin_core::words::spoken_date;
use oitin_import::Format;

/// A row's id is its date and then its name.
fn name_in(origin: &Origin) -> Option<&str> {
    let (date, name) = origin.uid.split_once(' ').filter(|_| origin.kind == Format::Csv.name())?;
    parse_date(date).map(|_| name)
}

impl Merged {
    /// Moves each item whose row now has another date. A row that only may be such a one is taken out of `incoming`.
    pub(super) fn move_rows(&mut self, incoming: &mut Vec<Booked>) {
        let uids: HashSet<String> =
            incoming.iter().filter_map(|new| Some(new.origin()?.uid.clone())).collect();
        let mut gone: HashMap<String, Vec<Key>> = HashMap::new();
        let mut known = HashSet::new();
        for old in excerpt::subjects(&self.trip).filter(|old| !old.is_called_off()) {
            let Some((origin, name)) = old.origin().and_then(|origin| Some((origin, name_in(origin)?)))
            else {
                continue;
            };
            if uids.contains(&origin.uid) {
                known.insert(origin.uid.clone());
            } else {
                gone.entry(name.to_owned()).or_default().extend(Key::of_subject(old));
            }
        }
        incoming.retain(|new| {
            let origin = new
                .origin()
                .filter(|it| !known.contains(&it.uid) && new.kind != Kind::Stay && !new.is_firm());
            let Some((origin, key)) = origin.and_then(|it| Some((it, gone.get_mut(name_in(it)?)?.pop()?)))
            else {
                return true;
            };
            let is_it = |old: Subject<'_>| Key::of_subject(old).as_ref() == Some(&key);
            let Some(old) = excerpt::items(&self.trip, is_it).pop() else { return true };
            let is_the_same_sheet = !known.is_empty()
                || (origin.feed.is_some() && old.origin().is_some_and(|it| it.feed == origin.feed));
            if is_the_same_sheet {
                Listed { item: key.item(), date: Some(old.date), repeat: 0 }
                    .move_to(&mut self.trip, new.date);
                Fields::in_trip(&mut self.trip, &key)
                    .into_iter()
                    .for_each(|it| *it.origin = Some(origin.clone()));
                self.report(Fate::Updated, new, &format!("moved from {}", spoken_date(old.date)));
            } else if new
                .subject()
                .cost()
                .is_some_and(|cost| old.subject().cost().is_some_and(|own| own.amt == cost.amt))
            {
                let why =
                    format!("it may be {old}, from another sheet; move that, or give this row another name");
                self.report(Fate::Doubtful, new, &why);
                return false;
            }
            true
        });
    }

    /// Adds the notes of a sheet's days, and its lines of text, where the trip lacks them.
    pub(super) fn add_words(&mut self, sheet: &Itinerary) {
        for day in &sheet.days {
            let lines = day
                .items
                .iter()
                .filter_map(|item| if let Item::Note(note) = item { Some(&note.txt) } else { None });
            for text in day.note.iter().chain(lines) {
                days::drop_stand_in(&mut self.trip);
                let index = days::day_on(&mut self.trip, day.date);
                let own = &mut self.trip.days[index];
                if own.note.as_ref().is_some_and(|note| note.contains(text))
                    || own.items.iter().flat_map(Item::flattened).any(|it| *it == Item::note(text))
                {
                    continue;
                }
                if day.note.as_ref() == Some(text) {
                    add_lines(&mut own.note, [text.as_str()]);
                } else {
                    own.items.push(Item::note(text));
                }
                self.report(Fate::Added, text, &format!("as text, on {}", spoken_date(day.date)));
            }
        }
        let before = self.trip.private_note.clone();
        add_lines(&mut self.trip.private_note, sheet.private_note.as_deref());
        if self.trip.private_note != before {
            self.report(Fate::Added, &"what the sheet says beside its rows", "to the trip's private note");
        }
    }
}

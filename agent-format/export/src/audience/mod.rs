//! Making a copy of a trip that is fit for someone else to see. Wherever there is doubt, less is shown.

pub mod chat;
mod mask;
mod partly;
pub(crate) mod portable;
mod secrets;
pub(crate) mod traveller;
mod who;
mod withhold;

use std::collections::{HashMap, HashSet};

pub use who::Audience;

use mask::{Author, Masks, Search, Wording};
use oitin_core::model::record::{Literal, Record, Slot, View, edit_fields, present_fields};
use oitin_core::model::shape::{Field, Kind, Seen};
use oitin_core::model::{Booking, Id, Itinerary, Key, Origin, Stop};
use secrets::Secrets;
pub(crate) use who::Access;
pub(crate) use withhold::reached_only_in_private;
use withhold::withhold;

/// The stops of `whole` that are not in `shown`.
fn lacking<'w>(whole: &'w Itinerary, shown: &Itinerary) -> Vec<&'w Stop> {
    let shown: HashSet<&Id> = shown.stops.iter().map(|stop| &stop.id).collect();
    whole.stops.iter().filter(|stop| !shown.contains(&stop.id)).collect()
}

/// The stops that an audience may not see. The name of a place that was only called off is no secret.
fn confidential(whole: &Itinerary, audience: Audience) -> Vec<&Stop> {
    let mut open = whole.clone();
    withhold(&mut open, |subject| !audience.may_see(Some(subject.visibility())));
    lacking(whole, &open)
}

/// Keeps the secrets of the trip's other `versions` too. Gives the number of items that it withheld.
pub fn filter_beside(trip: &mut Itinerary, versions: &[&Itinerary], audience: Audience) -> usize {
    let whole = trip.clone();
    let withheld = withhold(trip, |subject| !audience.sees(Some(subject.visibility()), subject.status()));
    let mut secrets = Secrets::default();
    for version in versions.iter().copied().chain([&whole]) {
        secrets.collect(version, &confidential(version, audience), audience);
    }
    let search = if audience == Audience::Admin { Search::AllButReferences } else { Search::All };
    FieldFilter::new(secrets, trip, audience, search).trip(trip);
    withheld
}

/// For a traveller's eyes: masks in a copy what `whole` has and the copy does not. `gone` are the stops to keep secret.
fn mask_what_is_gone(copy: &mut Itinerary, whole: &Itinerary, gone: &[&Stop]) {
    let mut secrets = Secrets::default();
    secrets.collect(whole, gone, Audience::Internal);
    FieldFilter::new(secrets, copy, Audience::Internal, Search::OnlyWhatIsKnown).trip(copy);
}

/// A booking with nothing left in it, or only what another says, would still show that there is one.
fn still_telling<'b>(bookings: impl Iterator<Item = &'b Booking>) -> Vec<Booking> {
    let mut kept: Vec<Booking> = bookings.filter(|it| **it != Booking::default()).cloned().collect();
    kept.dedup();
    kept
}

/// Leaves out or masks each field, as its declaration says.
struct FieldFilter {
    audience: Audience,
    masks: Masks,
    /// The replacements given so far, so that an id and its references stay the same.
    ids: HashMap<String, String>,
}

impl FieldFilter {
    fn new(mut secrets: Secrets, shown: &Itinerary, audience: Audience, search: Search) -> Self {
        secrets.except_what_is_shown(shown, audience);
        Self { audience, masks: Masks::new(secrets, audience, search), ids: HashMap::new() }
    }

    fn trip(&mut self, trip: &mut Itinerary) {
        let mut stops = std::mem::take(&mut trip.stops);
        let mut routes = std::mem::take(&mut trip.routes);
        let author =
            |origin: &Option<Origin>| if origin.is_some() { Author::Import } else { Author::Planner };
        self.record(trip, false, Author::Planner);
        for route in &mut routes {
            let author = author(&route.origin);
            self.record(route, false, author);
            route.set_bookings(still_telling(route.bookings()));
        }
        for stop in &mut stops {
            let (shows_address, author) = (self.audience.sees_address_of(stop), author(&stop.origin));
            self.record(stop, shows_address, author);
            stop.set_bookings(still_telling(stop.bookings()));
        }
        (trip.stops, trip.routes) = (stops, routes);
        // The format has no way to write a trip with no stop.
        if trip.stops.is_empty() {
            trip.stops.push(Stop::new(Id::generated("withheld"), "Withheld", "Not for this audience"));
        }
    }
    fn record(&mut self, record: &mut dyn Record, shows_address: bool, author: Author) {
        edit_fields(record, &mut |field, slot| match self.audience.access(field.seen) {
            Access::Nothing if !(field.seen == Seen::AsAddress && shows_address) => slot.clear(),
            access => self.mask(field, slot, access, author),
        });
        edit_fields(record, &mut |field, slot| {
            let is_empty =
                |view: View<'_>| view.elements().iter().all(|it| present_fields(it.record).next().is_none());
            if matches!(field.kind, Kind::One(_)) && is_empty(slot.view()) {
                slot.clear();
            }
        });
    }

    fn mask(&mut self, field: &Field, slot: &mut dyn Slot, access: Access, author: Author) {
        let texts = match slot.view() {
            View::Leaf(Literal::Text(text)) => vec![text.into_owned()],
            View::Texts(texts) => texts.to_vec(),
            _ => return,
        };
        slot.clear();
        for text in texts {
            let shown = match field.kind {
                _ if access == Access::Part && field.seen == Seen::AsReference => partly::reference(&text),
                _ if access == Access::Part => partly::contact(&text),
                Kind::Text if field.seen == Seen::AsReference => text,
                Kind::Text if field.key == Key::Addr && author == Author::Import => {
                    self.masks.imported_address(&text)
                }
                Kind::Text | Kind::Texts => self.masks.apply(&text, author, wording(field)),
                Kind::Url if !self.masks.allows_link(&text, author) => continue,
                Kind::PlaceId | Kind::OpeningHours if !self.masks.allows_whole(&text) => continue,
                Kind::Id if self.masks.gives_away(&text) => {
                    let next = format!("masked-id-{}", self.ids.len() + 1);
                    self.ids.entry(text).or_insert(next).clone()
                }
                _ => text,
            };
            if !shown.is_empty() {
                slot.put(&Literal::text(shown));
            }
        }
    }
}

fn wording(field: &Field) -> Wording {
    let is_prose = matches!(field.key, Key::Note | Key::Goal | Key::Txt | Key::Summary | Key::Item);
    if is_prose { Wording::Prose } else { Wording::Name }
}

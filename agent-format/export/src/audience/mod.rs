//! Making a copy of a trip that is fit for someone else to see. Wherever there is doubt, less is shown.

mod mask;
mod partly;
mod secrets;
mod who;

use std::collections::{HashMap, HashSet};

pub use who::Audience;

use mask::{Author, Masks};
use oitin_core::diagnostic::wording::counted;
use oitin_core::model::record::{Literal, Record, Slot, View, edit_fields, present_fields};
use oitin_core::model::shape::{Field, Kind, Seen};
use oitin_core::model::{
    Amount, Booking, CostBasis, Id, Item, Itinerary, Key, Origin, Pick, Status, Stop, Visibility,
};
use oitin_core::timeline::catalogue::Catalogue;
use secrets::Secrets;
pub(crate) use who::Access;

pub fn filter(trip: &mut Itinerary, audience: Audience, notices: &mut Vec<String>) {
    let withheld = filter_beside(trip, &[], audience);
    notices.push(format!("{} withheld from the {} copy", counted(withheld, "item"), audience.name()));
}

/// A copy has no request. So its rates become the trip's, and its number of travellers goes into each price for a person.
pub(crate) fn keep_totals_without_request(trip: &mut Itinerary) {
    let names_nobody = Catalogue::new(trip).travellers.names().is_empty();
    let Some(request) = &mut trip.request else { return };
    trip.rates.append(&mut request.rates);
    let Some(heads) = request.travellers.take().filter(|_| names_nobody) else { return };
    let costs =
        trip.stops.iter_mut().map(|it| &mut it.cost).chain(trip.routes.iter_mut().map(|it| &mut it.cost));
    for cost in costs.flatten().filter(|cost| cost.per == Some(CostBasis::Person)) {
        if let Some(amt) = Amount::new(cost.amt.value().saturating_mul(heads.into())) {
            (cost.amt, cost.per) = (amt, None);
        }
    }
}

/// The stops that an audience may not see. The name of a place that was only called off is no secret.
fn confidential(whole: &Itinerary, audience: Audience) -> Vec<&Stop> {
    let mut open = whole.clone();
    withhold_items(&mut open, |visibility, _| audience.may_see(visibility));
    let open: HashSet<&Id> = open.stops.iter().map(|stop| &stop.id).collect();
    whole.stops.iter().filter(|stop| !open.contains(&stop.id)).collect()
}

/// Keeps the secrets of the trip's other `versions` too. Gives the number of items that it withheld.
pub fn filter_beside(trip: &mut Itinerary, versions: &[&Itinerary], audience: Audience) -> usize {
    let whole = trip.clone();
    withhold_items(trip, |visibility, status| audience.sees(visibility, status));
    let withheld = whole.stops.len() + whole.routes.len() - trip.stops.len() - trip.routes.len();
    let mut secrets = Secrets::default();
    for version in versions.iter().copied().chain([&whole]) {
        secrets.collect(version, &confidential(version, audience), audience);
    }
    secrets.except_what_is_shown(trip, audience);

    let mut filter = FieldFilter { audience, masks: Masks::new(secrets, audience), ids: HashMap::new() };
    let mut stops = std::mem::take(&mut trip.stops);
    let mut routes = std::mem::take(&mut trip.routes);
    let author = |origin: &Option<Origin>| if origin.is_some() { Author::Import } else { Author::Planner };
    filter.record(trip, false, Author::Planner);
    for route in &mut routes {
        let author = author(&route.origin);
        filter.record(route, false, author);
    }
    for stop in &mut stops {
        let (shows_address, author) = (audience.sees_address_of(stop), author(&stop.origin));
        filter.record(stop, shows_address, author);
    }
    trip.routes = routes;
    trip.stops = stops;
    trip.stops.iter_mut().for_each(|stop| stop.set_bookings(still_telling(stop.bookings())));
    trip.routes.iter_mut().for_each(|route| route.set_bookings(still_telling(route.bookings())));

    // The format has no way to write a trip with no stop.
    if trip.stops.is_empty() {
        trip.stops.push(Stop {
            id: Id::generated("withheld"),
            name: "Withheld".to_owned(),
            goal: "Not for this audience".to_owned(),
            ..Stop::default()
        });
    }
    withheld
}

/// A booking with nothing left in it, or only what another says, would still show that there is one.
fn still_telling<'b>(bookings: impl Iterator<Item = &'b Booking>) -> Vec<Booking> {
    let mut kept: Vec<Booking> = bookings.filter(|it| **it != Booking::default()).cloned().collect();
    kept.dedup();
    kept
}

fn withhold_items(trip: &mut Itinerary, sees: impl Fn(Option<Visibility>, Option<Status>) -> bool) {
    let ends = |trip: &Itinerary| {
        trip.routes.iter().flat_map(|route| [route.from.clone(), route.to.clone()]).collect::<HashSet<Id>>()
    };
    let ends_before = ends(trip);
    trip.stops.retain(|stop| sees(stop.visibility, stop.status));
    let stops: HashSet<Id> = trip.stops.iter().map(|stop| stop.id.clone()).collect();
    trip.routes.retain(|route| {
        sees(route.visibility, route.status) && stops.contains(&route.from) && stops.contains(&route.to)
    });
    let routes: HashSet<Id> = trip.routes.iter().map(|route| route.id.clone()).collect();

    let is_kept = |item: &Item| {
        item.listing().is_none_or(|listing| {
            if matches!(item, Item::Stop(_)) { &stops } else { &routes }.contains(&listing.id)
        })
    };
    for day in &mut trip.days {
        day.items.retain_mut(|item| {
            let Item::Flex(flex) = item else { return is_kept(item) };
            flex.options.retain(is_kept);
            Pick::new(flex.pick.get().min(flex.options.len())).map(|pick| flex.pick = pick).is_some()
        });
    }

    // A place that only a withheld route went to would give that route away.
    let listings = trip
        .days
        .iter()
        .flat_map(|day| &day.items)
        .flat_map(Item::flattened)
        .filter(|item| matches!(item, Item::Stop(_)));
    let mut used = ends(trip);
    used.extend(listings.filter_map(Item::listing).map(|listing| listing.id.clone()));
    trip.stops.retain(|stop| used.contains(&stop.id) || !ends_before.contains(&stop.id));
}

/// Leaves out or masks each field, as its declaration says.
struct FieldFilter {
    audience: Audience,
    masks: Masks,
    /// The replacements given so far, so that an id and its references stay the same.
    ids: HashMap<String, String>,
}

impl FieldFilter {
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
                Kind::Text | Kind::Texts => self.masks.apply(&text, author),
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

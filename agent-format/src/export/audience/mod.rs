//! Making a copy of a trip that is fit for someone else to see. Wherever there is doubt, less is shown.

mod mask;

use std::collections::{HashMap, HashSet};

use crate::diagnostic::wording::counted;
use crate::model::record::{Literal, Slot, View, edit_fields};
use crate::model::shape::{Field, Kind};
use crate::model::{Booking, Id, Item, Itinerary, Key, Pick, Status, Stop, Visibility};
use mask::Masks;

/// Who a copy is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// The traveller. Nothing is changed.
    #[default]
    Internal,
    /// Colleagues: shared items, with masked references and no prices or personal details.
    Team,
    /// Management: as for the team, without references, map links or the addresses of anything but hotels.
    Exec,
    /// Whoever handles the bookings: also admin and cancelled items, references, deadlines and prices.
    Admin,
}

impl Audience {
    /// Every audience.
    pub const ALL: &'static [Self] = &[Self::Internal, Self::Team, Self::Exec, Self::Admin];

    /// The name that `--audience` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Internal => "internal",
            Self::Team => "team",
            Self::Exec => "exec",
            Self::Admin => "admin",
        }
    }

    pub(super) fn gets_map_links(self) -> bool {
        self != Self::Exec
    }

    fn may_see(self, visibility: Option<Visibility>) -> bool {
        visibility.unwrap_or_default()
            <= if self == Self::Admin { Visibility::Admin } else { Visibility::Shared }
    }

    fn sees(self, visibility: Option<Visibility>, status: Option<Status>) -> bool {
        self.may_see(visibility) && (self == Self::Admin || !status.is_some_and(Status::is_called_off))
    }

    /// Whether a field is left out, in whatever record it stands.
    fn is_denied(self, field: &str) -> bool {
        match field {
            "private_note" | "origin" => true,
            "cost" | "budget" | "expense" | "refundable" | "cancel_by" | "contact" | "email" | "phone" => {
                self != Self::Admin
            }
            "seat" => self == Self::Exec,
            _ => false,
        }
    }
}

pub(super) fn filter(trip: &mut Itinerary, audience: Audience, notices: &mut Vec<String>) {
    let whole = trip.clone();
    withhold_items(trip, audience);
    let withheld = whole.stops.len() + whole.routes.len() - trip.stops.len() - trip.routes.len();
    notices.push(format!("{} withheld from the {} copy", counted(withheld, "item"), audience.name()));
    let masks = Masks::new(&whole, trip, audience);

    trip.people.iter_mut().for_each(|person| person.note = None);
    for stop in &mut trip.stops {
        trim_booking(&mut stop.booking, audience);
        if audience == Audience::Exec && !stop.is_accommodation() {
            stop.addr = None;
            stop.alts.iter_mut().for_each(|alt| alt.addr = None);
        }
    }
    trip.routes.iter_mut().for_each(|route| trim_booking(&mut route.booking, audience));
    let mut ids = HashMap::new();
    edit_fields(trip, &mut |field, slot| {
        if audience.is_denied(field.name) { slot.clear() } else { mask_field(field, slot, &masks, &mut ids) }
    });

    // The format has no way to write a trip with no stop.
    if trip.stops.is_empty() {
        trip.stops.push(Stop {
            id: Id("withheld".to_owned()),
            name: "Withheld".to_owned(),
            goal: "Not for this audience".to_owned(),
            ..Stop::default()
        });
    }
}

fn withhold_items(trip: &mut Itinerary, audience: Audience) {
    let ends = |trip: &Itinerary| {
        trip.routes.iter().flat_map(|route| [route.from.clone(), route.to.clone()]).collect::<HashSet<Id>>()
    };
    let ends_before = ends(trip);
    trip.stops.retain(|stop| audience.sees(stop.visibility, stop.status));
    let stops: HashSet<Id> = trip.stops.iter().map(|stop| stop.id.clone()).collect();
    trip.routes.retain(|route| {
        audience.sees(route.visibility, route.status)
            && stops.contains(&route.from)
            && stops.contains(&route.to)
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

fn trim_booking(slot: &mut Option<Booking>, audience: Audience) {
    let Some(booking) = slot.as_mut().filter(|_| audience != Audience::Admin) else { return };
    booking.note = None;
    booking.reference =
        booking.reference.as_deref().filter(|_| audience == Audience::Team).map(mask::reference);
    if booking.reference.is_none()
        && booking.provider.is_none()
        && booking.number.is_none()
        && (booking.seat.is_none() || audience == Audience::Exec)
    {
        *slot = None;
    }
}

/// `ids` are the replacements given so far, so that an id and its references stay the same.
fn mask_field(field: &Field, slot: &mut dyn Slot, masks: &Masks, ids: &mut HashMap<String, String>) {
    let texts = match slot.view() {
        View::Leaf(Literal::Text(text)) => vec![text.into_owned()],
        View::Texts(texts) => texts.to_vec(),
        _ => return,
    };
    let mut masked = |text: String| match field.kind {
        Kind::Text if field.key == Key::Phone => Some(mask::phone(&text)),
        Kind::Text | Kind::Texts => Some(masks.apply(&text)),
        Kind::Url | Kind::PlaceId => masks.allows_link(&text).then_some(text),
        Kind::Id if masks.gives_away(&text) => {
            let next = format!("masked-id-{}", ids.len() + 1);
            Some(ids.entry(text).or_insert(next).clone())
        }
        _ => Some(text),
    };
    slot.clear();
    texts.into_iter().filter_map(&mut masked).for_each(|text| _ = slot.put(&Literal::text(text)));
}

//! A copy in plain Open Itinerary, which cannot say that an item is private or called off, or what a price is for.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::withhold::withhold;
use super::{lacking, mask_what_is_gone};
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::wording::{counted, listed};
use oitin_core::model::record::{edit_fields, extension_fields};
use oitin_core::model::{Amount, Cost, Id, Itinerary, Money, Visibility};
use oitin_core::timeline::Timeline;

/// Whether it is a route, and its id.
type Key = (bool, Id);

pub(crate) fn make_portable(trip: &mut Itinerary, notices: &mut Notices) {
    let names = extension_fields(trip);
    if names.is_empty() {
        return;
    }
    let names = listed(names.iter().map(|name| format!("`{name}`")), "and");
    notices.push(format!("left out the bookings extension: {names}"));
    let whole = trip.clone();
    let private = withhold(trip, |subject| subject.visibility() != Visibility::Shared);
    let gone = lacking(&whole, trip);
    let due = paid_for(trip);
    let withheld = private + withhold(trip, |subject| subject.is_called_off());
    if withheld > 0 {
        let items = counted(withheld, "private or cancelled item");
        notices
            .push(format!("left out {items}, as the plain format would show each as a plan for all to see"));
    }
    // The references stand in the copy's own notes only if its owner put them there.
    mask_what_is_gone(trip, &whole, &gone);
    edit_fields(trip, &mut |field, slot| {
        if field.extension {
            slot.clear();
        }
    });
    spread(trip, &due);
}

/// All that is paid for each stop and route.
fn paid_for(trip: &Itinerary) -> HashMap<Key, Money> {
    let mut sums: HashMap<Key, Money> = HashMap::new();
    for charge in &Timeline::new(trip).breakdown.charges {
        let Some(id) = charge.subject.id() else { continue };
        let key = (charge.subject.leg().is_some(), id.clone());
        let sum = sums.entry(key).or_insert(Money::new(Decimal::ZERO, charge.money.currency));
        sum.amount = sum.amount.saturating_add(charge.money.amount);
    }
    sums
}

/// Gives each item the price for one night, visit or ride that adds up to what is `due` for it.
fn spread(trip: &mut Itinerary, due: &HashMap<Key, Money>) {
    let set_prices = |trip: &mut Itinerary, amount: &dyn Fn(&Key, Money) -> Decimal| {
        let stops = trip.stops.iter_mut().map(|it| ((false, it.id.clone()), &mut it.cost));
        for (key, cost) in stops.chain(trip.routes.iter_mut().map(|it| ((true, it.id.clone()), &mut it.cost)))
        {
            let Some(money) = due.get(&key) else { continue };
            let named = Some(money.currency).filter(|it| *it != trip.cur.unwrap_or_default());
            let cur = cost.as_ref().map_or(named, |cost| cost.cur);
            *cost = Amount::new(amount(&key, *money)).map(|amt| Cost { cur, ..Cost::new(amt) });
        }
    };
    set_prices(trip, &|_, _| Decimal::ONE);
    let times = paid_for(trip);
    set_prices(trip, &|key, money| {
        let places = money.amount.scale().max(money.currency.minor_units()).max(2);
        times.get(key).map_or(money.amount, |times| (money.amount / times.amount).round_dp(places))
    });
}

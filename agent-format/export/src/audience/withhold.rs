//! Taking stops and routes out of a copy, with all that would give them away.

use std::collections::HashSet;

use oitin_core::model::{Id, Item, Itinerary, Pick, Visibility};
use oitin_core::timeline::Subject;
use oitin_core::timeline::catalogue::Catalogue;

fn ends(trip: &Itinerary) -> HashSet<Id> {
    trip.routes.iter().flat_map(|route| [route.from.clone(), route.to.clone()]).collect()
}

/// Gives the number of stops and routes that went.
pub(super) fn withhold(trip: &mut Itinerary, is_withheld: impl Fn(Subject<'_>) -> bool) -> usize {
    let count = trip.stops.len() + trip.routes.len();
    let ends_before = ends(trip);
    let verdicts: Vec<bool> = Catalogue::new(trip).definitions().map(is_withheld).collect();
    let mut verdicts = verdicts.into_iter();
    trip.stops.retain(|_| verdicts.next() == Some(false));
    let stops: HashSet<Id> = trip.stops.iter().map(|stop| stop.id.clone()).collect();
    trip.routes.retain(|route| {
        verdicts.next() == Some(false) && stops.contains(&route.from) && stops.contains(&route.to)
    });
    let routes: HashSet<Id> = trip.routes.iter().map(|route| route.id.clone()).collect();
    unlist(trip, |item| {
        let kept = if matches!(item, Item::Stop(_)) { &stops } else { &routes };
        item.listing().is_some_and(|listing| !kept.contains(&listing.id))
    });
    // A place that only a withheld route went to would give that route away.
    let items = trip.days.iter().flat_map(|day| &day.items).flat_map(Item::flattened);
    let listed = items.filter(|item| matches!(item, Item::Stop(_))).filter_map(Item::listing);
    let mut used = ends(trip);
    used.extend(listed.map(|listing| listing.id.clone()));
    trip.stops.retain(|stop| used.contains(&stop.id) || !ends_before.contains(&stop.id));
    count - trip.stops.len() - trip.routes.len()
}

/// Takes items off the days. A choice goes with its last option.
pub(super) fn unlist(trip: &mut Itinerary, goes: impl Fn(&Item) -> bool) {
    for day in &mut trip.days {
        day.items.retain_mut(|item| {
            let Item::Flex(flex) = item else { return !goes(item) };
            flex.options.retain(|option| !goes(option));
            Pick::new(flex.pick.get().min(flex.options.len())).map(|pick| flex.pick = pick).is_some()
        });
    }
}

/// The stops that no shared copy holds. A map has no routes to show that of a place that only a private route reaches.
pub(crate) fn reached_only_in_private(trip: &Itinerary) -> HashSet<&Id> {
    let mut open = trip.clone();
    withhold(&mut open, |subject| subject.visibility() != Visibility::Shared);
    super::lacking(trip, &open)
        .into_iter()
        .filter(|stop| stop.visibility.is_none())
        .map(|stop| &stop.id)
        .collect()
}

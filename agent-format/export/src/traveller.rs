//! One traveller's copy of a trip.

use std::collections::HashSet;

use oitin_core::diagnostic::format_rules::INVALID_VALUE;
use oitin_core::diagnostic::wording::{counted, listed, quoted};
use oitin_core::diagnostic::{Diagnostic, Error, Span};
use oitin_core::model::{Booking, Id, Item, Itinerary, Person, Pick, Stop};
use oitin_core::timeline::Subject;
use oitin_core::timeline::catalogue::Catalogue;

/// Leaves out what only the others do, their own bookings, and all of their details but their names.
pub(super) fn only(whole: &Itinerary, name: &str, notices: &mut Vec<String>) -> Result<Itinerary, Error> {
    let catalogue = Catalogue::new(whole);
    let travellers = &catalogue.travellers;
    let Some(me) = travellers.named(name).filter(|party| party.size() == 1) else {
        let names = travellers.names().iter().take(20).map(quoted);
        let help = if travellers.names().is_empty() {
            "add a `person` for each".to_owned()
        } else {
            format!("choose {}", listed(names, "or"))
        };
        let message = format!("no traveller is called {}", quoted(name));
        return Err(Error::new(vec![Diagnostic::new(&INVALID_VALUE, Span::at(0), message).help(help)]));
    };
    let is_mine = |subject: Subject<'_>| subject.id().is_none() || catalogue.party(subject).meets(me);
    let others: HashSet<_> =
        catalogue.definitions().filter(|it| !is_mine(*it)).filter_map(Subject::key).collect();
    notices.push(format!("left out {} that {} is not on", counted(others.len(), "item"), quoted(name)));

    let mut trip = Itinerary { request: None, ..whole.clone() };
    let is_kept = |item: &Item| {
        item.listing().is_none_or(|it| !others.contains(&(matches!(item, Item::Route(_)), it.id.as_str())))
    };
    for day in &mut trip.days {
        day.items.retain_mut(|item| {
            let Item::Flex(flex) = item else { return is_kept(item) };
            flex.options.retain(is_kept);
            Pick::new(flex.pick.get().min(flex.options.len())).map(|pick| flex.pick = pick).is_some()
        });
    }
    trip.routes.retain(|route| !others.contains(&(true, route.id.as_str())));
    let ends: HashSet<Id> =
        trip.routes.iter().flat_map(|route| [route.from.clone(), route.to.clone()]).collect();
    // The place where a shared journey ends stays, without what the others do there.
    trip.stops.retain_mut(|stop| {
        if others.contains(&(false, stop.id.as_str())) {
            let Stop { id, name, cat, addr, coord, tz, code, visibility, .. } = std::mem::take(stop);
            *stop = Stop {
                cat,
                addr,
                coord,
                tz,
                code,
                visibility,
                ..Stop::new(id, name, "Start or end of a journey")
            };
            return ends.contains(&stop.id);
        }
        true
    });
    let is_another = |name: &str| travellers.named(name).is_some_and(|party| !party.meets(me));
    let mine = |bookings: &mut dyn Iterator<Item = &Booking>| {
        bookings.filter(|it| !it.who.as_deref().is_some_and(is_another)).cloned().collect::<Vec<_>>()
    };
    trip.stops.iter_mut().for_each(|stop| stop.set_bookings(mine(&mut stop.clone().bookings())));
    trip.routes.iter_mut().for_each(|route| route.set_bookings(mine(&mut route.clone().bookings())));
    for person in trip.people.iter_mut().filter(|person| is_another(&person.name)) {
        *person =
            Person { name: std::mem::take(&mut person.name), role: person.role.take(), ..Person::default() };
    }
    if trip.stops.is_empty() {
        trip.stops.push(Stop::new(Id::generated("nothing"), "Nothing planned", "Other"));
    }
    Ok(trip)
}

//! One traveller's copy of a trip.

use std::collections::HashSet;

use super::withhold::{unlist, withhold};
use super::{lacking, mask_what_is_gone};
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::format_rules::INVALID_VALUE;
use oitin_core::diagnostic::wording::{counted, listed, quoted};
use oitin_core::diagnostic::{Diagnostic, Error, Span};
use oitin_core::model::{Amount, Booking, Cost, Id, Item, Itinerary, Person, Stop, Url, Visibility};
use oitin_core::timeline::Subject;
use oitin_core::timeline::catalogue::Catalogue;
use oitin_core::timeline::party::{Party, Travellers};

/// Leaves out what only the others do, their own bookings, and all of their details but their names.
pub(crate) fn only(whole: &Itinerary, name: &str, notices: &mut Notices) -> Result<Itinerary, Error> {
    let catalogue = Catalogue::new(whole);
    let me = traveller(&catalogue.travellers, name)?;
    let mut trip = Itinerary { request: None, ..whole.clone() };
    if me == catalogue.travellers.everyone()
        && whole.stops.iter().all(|it| catalogue.party(Subject::Stop(it)) == me)
    {
        return Ok(trip);
    }
    let reader = Reader { catalogue: &catalogue, me };
    let withheld = reader.withhold_items(&mut trip);
    notices.push(format!("left out {} that {} is not on", counted(withheld, "item"), quoted(name)));
    let unclaimed = catalogue.definitions().filter(|it| reader.may_be_anothers(*it)).count();
    notices.extend(
        (unclaimed > 0).then(|| format!("of those, {unclaimed} came in as private, and no `who` says whose")),
    );
    let notes = reader.withhold_details(&mut trip);
    notices.extend(
        (notes > 0).then(|| format!("left out {} that may be another's", counted(notes, "private note"))),
    );
    let mut gone = lacking(whole, &trip);
    gone.retain(|stop| !stop.is_only_a_terminal());
    mask_what_is_gone(&mut trip, whole, &gone);
    Ok(trip)
}

fn traveller(travellers: &Travellers<'_>, name: &str) -> Result<Party, Error> {
    travellers.spelt(name).filter(|party| party.size() == 1).ok_or_else(|| {
        let help = if travellers.names().is_empty() {
            "add a `person` for each".to_owned()
        } else {
            format!("choose {}", listed(travellers.names().iter().take(20).map(quoted), "or"))
        };
        let message = format!("no traveller is called {}", quoted(name));
        Error::new(vec![Diagnostic::new(&INVALID_VALUE, Span::at(0), message).help(help)])
    })
}

struct Reader<'c, 'a> {
    catalogue: &'c Catalogue<'a>,
    me: Party,
}

/// The fields of a stop or a route that may be one traveller's.
struct Personal<'t> {
    bookings: Vec<Booking>,
    cost: &'t mut Option<Cost>,
    url: &'t mut Option<Url>,
    private_note: &'t mut Option<String>,
    is_imported: bool,
}

impl<'a> Reader<'_, 'a> {
    /// A private event that came with no word of whose it is.
    fn may_be_anothers(&self, subject: Subject<'a>) -> bool {
        subject.origin().is_some()
            && subject.visibility() == Visibility::Private
            && subject.who().is_some_and(<[_]>::is_empty)
            && self.catalogue.party(subject).size() > 1
    }

    fn is_mine(&self, subject: Subject<'a>) -> bool {
        self.catalogue.party(subject).meets(self.me) && !self.may_be_anothers(subject)
    }

    fn is_another(&self, name: &str) -> bool {
        self.catalogue.travellers.spelt(name).is_some_and(|party| !party.meets(self.me))
    }

    fn withhold_items(&self, trip: &mut Itinerary) -> usize {
        let catalogue = self.catalogue;
        let is_secret = |end: &Stop| {
            end.visibility.is_some_and(|it| it != Visibility::Shared) && !self.is_mine(Subject::Stop(end))
        };
        let my_legs = catalogue.definitions().filter(|it| self.is_mine(*it)).filter_map(Subject::leg);
        let my_legs: Vec<_> =
            my_legs.filter(|leg| ![leg.from, leg.to].into_iter().flatten().any(is_secret)).collect();
        let my_routes: HashSet<&Id> = my_legs.iter().map(|leg| &leg.route.id).collect();
        let my_ends: HashSet<&Id> = my_legs.iter().flat_map(|leg| [&leg.route.from, &leg.route.to]).collect();
        let others = catalogue.trip.stops.iter().filter(|stop| !self.is_mine(Subject::Stop(stop)));
        let others: HashSet<&Id> = others.map(|stop| &stop.id).collect();

        for (index, day) in trip.days.iter_mut().enumerate() {
            let mut positions = 0..;
            day.items.retain(|item| {
                let is_on_my_way =
                    positions.next().is_some_and(|at| catalogue.party_at((index, at)).meets(self.me));
                is_on_my_way || !matches!(item, Item::Stop(_))
            });
        }
        unlist(trip, |item| matches!(item, Item::Stop(listing) if others.contains(&listing.id)));
        // The place where a shared journey ends stays, without what the others do there.
        for stop in trip.stops.iter_mut().filter(|stop| others.contains(&stop.id)) {
            let Stop { id, name, cat, addr, coord, tz, code, .. } = std::mem::take(stop);
            *stop = Stop { cat, addr, coord, tz, code, ..Stop::new(id, name, "Start or end of a journey") };
        }
        withhold(trip, |subject| match subject {
            Subject::Route(leg) => !my_routes.contains(&leg.route.id),
            _ => subject.id().is_some_and(|id| others.contains(id) && !my_ends.contains(id)),
        })
    }

    /// Gives the number of private notes that went.
    fn withhold_details(&self, trip: &mut Itinerary) -> usize {
        let shared = self.catalogue.definitions().filter(|it| self.catalogue.party(*it) != self.me);
        let shared: HashSet<_> = shared.filter_map(Subject::key).collect();
        let mut notes = usize::from(trip.private_note.take().is_some());
        macro_rules! keep_my_own {
            ($item:ident, $is_route:literal) => {{
                let personal = Personal {
                    bookings: $item.bookings().cloned().collect(),
                    is_imported: $item.origin.is_some(),
                    cost: &mut $item.cost,
                    url: &mut $item.url,
                    private_note: &mut $item.private_note,
                };
                let bookings =
                    self.own_part(personal, shared.contains(&($is_route, $item.id.as_str())), &mut notes);
                $item.set_bookings(bookings);
            }};
        }
        trip.stops.iter_mut().for_each(|stop| keep_my_own!(stop, false));
        trip.routes.iter_mut().for_each(|route| keep_my_own!(route, true));
        for person in trip.people.iter_mut().filter(|person| self.is_another(&person.name)) {
            *person = Person {
                name: std::mem::take(&mut person.name),
                role: person.role.take(),
                ..Person::default()
            };
        }
        trip.revisions.clear();
        notes
    }

    /// Gives the bookings that stay.
    fn own_part(&self, item: Personal<'_>, is_shared: bool, notes: &mut usize) -> Vec<Booking> {
        let (others, own): (Vec<_>, Vec<_>) = item
            .bookings
            .into_iter()
            .partition(|it| it.who.as_deref().is_some_and(|name| self.is_another(name)));
        if is_shared || !others.is_empty() {
            *notes += usize::from(item.private_note.take().is_some());
        }
        // A supplier's link may sign its guest in.
        item.url.take_if(|_| item.is_imported && !others.is_empty());
        let their_shares =
            others.iter().filter_map(|it| it.share).map(Amount::value).sum::<rust_decimal::Decimal>();
        if let Some(cost) = item.cost.take() {
            let amt = Amount::new(cost.amt.value() - their_shares)
                .filter(|it| their_shares.is_zero() || !it.value().is_zero());
            *item.cost = amt.map(|amt| Cost { amt, ..cost });
        }
        own
    }
}

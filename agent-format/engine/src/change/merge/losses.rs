//! Nothing goes without a word. After each booking, what it said and what its item said are looked for in the trip.

use super::Merged;
use super::booked::{Booked, Key};
use super::bookings::price;
use oitin_core::diagnostic::wording::listed;
use oitin_core::model::Itinerary;
use oitin_core::sensitive::folded::essence;
use oitin_core::timeline::Subject;
use oitin_core::words::spoken_time;

/// Its prices, references, seats, deadlines and notes.
fn facts(trip: &Itinerary, subject: Subject<'_>) -> Vec<String> {
    let mut facts = Vec::new();
    if let Some(cost) = subject.cost() {
        let mut amounts: Vec<_> = subject.bookings().filter_map(|booking| booking.share).collect();
        amounts.extend(amounts.is_empty().then_some(cost.amt));
        facts.extend(amounts.into_iter().map(|amount| format!("the price {}", trip.money(amount, cost.cur))));
    }
    for booking in subject.bookings() {
        facts.extend(booking.reference.iter().map(|it| format!("the reference {it}")));
        facts.extend(booking.seat.iter().map(|it| format!("seat {it}")));
        facts.extend(booking.cancel_by.iter().map(|it| format!("the deadline {}", spoken_time(it))));
        facts.extend(booking.held_until.iter().map(|it| format!("the hold until {}", spoken_time(it))));
    }
    let notes = subject
        .bookings()
        .filter_map(|it| it.note.as_deref())
        .chain(subject.note())
        .chain(subject.private_note());
    facts.extend(
        notes
            .flat_map(str::lines)
            .filter(|it| !it.trim().is_empty())
            .map(|line| format!("the note \"{line}\"")),
    );
    facts
}

fn address(subject: Subject<'_>) -> Option<String> {
    Some(format!("the address {}", subject.stop()?.addr.as_ref()?))
}

/// Those of `facts` that an item lacks, as a list.
fn lacking(trip: &Itinerary, mut facts: Vec<String>, item: Option<&Key>) -> Option<String> {
    let subject = item.and_then(|key| key.subject_in(trip));
    let held = subject.into_iter().flat_map(|it| self::facts(trip, it).into_iter().chain(address(it)));
    let total =
        subject.and_then(Subject::cost).map(|cost| format!("the price {}", trip.money(cost.amt, cost.cur)));
    // A reference or a seat is the same whatever its spaces, but a price is not the same without its point.
    let form = |fact: &String| if fact.starts_with("the price") { fact.clone() } else { essence(fact) };
    let mut seen: std::collections::HashSet<String> = held.chain(total).map(|fact| form(&fact)).collect();
    facts.retain(|fact| seen.insert(form(fact)));
    (!facts.is_empty()).then(|| listed(facts, "and"))
}

impl Merged {
    /// What an item had, and `item`, which stands for it now, has not.
    pub(super) fn name_what_is_replaced(&mut self, old: &Booked, item: &Key) {
        let had = facts(&self.trip, old.subject()).into_iter().chain(address(old.subject())).collect();
        if let Some(list) = lacking(&self.trip, had, Some(item)) {
            self.notice(old, &format!("no longer has {list}"));
        }
    }

    /// What a message says, and its item does not.
    pub(super) fn name_what_is_left_out(&mut self, new: &Booked, item: Option<&Key>) {
        let mut said = facts(&self.trip, new.subject());
        if price(&self.trip, new, None).is_none() {
            said.retain(|fact| !fact.starts_with("the price"));
        }
        if let Some(list) = lacking(&self.trip, said, item) {
            self.notice(new, &format!("left out {list}"));
        }
    }
}

//! Changed prices. A sheet has what is paid on each row, and the trip one price for a night, a visit or a person.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::cells::read;
use super::{Current, Typed};
use crate::change::merge::booked::Key;
use crate::change::merge::fields::Fields;
use crate::change::merge::{Fate, Merged};
use oitin_core::model::{Amount, Booking, Cost, CostBasis, Itinerary, Money};
use oitin_core::timeline::Timeline;
use oitin_import::KnownTrip;

/// What the rows of one stop or route are to add up to.
struct Repriced<'c> {
    key: Key,
    name: &'c str,
    before: Vec<Money>,
    after: Vec<Money>,
}

fn sum(amounts: &[Money]) -> Option<Money> {
    amounts
        .iter()
        .copied()
        .reduce(|sum, next| Money::new(sum.amount.saturating_add(next.amount), sum.currency))
}

fn written_price(trip: &Itinerary, now: &Current) -> Option<Money> {
    let amount = Amount::new(now.get("Cost").parse().ok()?)?;
    Some(trip.money(amount, now.get("Currency").parse().ok()))
}

/// The outer `None` is for a cell that cannot be read. A sign or a code in the cell wins over an unchanged Currency.
fn typed_price(trip: &Itinerary, row: &Typed<'_>, now: &Current, known: &KnownTrip) -> Option<Option<Money>> {
    let is_bare = !row.get("Cost").contains(|c: char| !c.is_ascii_digit() && !",. ".contains(c));
    let has_a_currency = is_bare || row.edits(Some(now)).contains(&"Currency");
    let stop = read(row, if has_a_currency { &["Cost", "Currency"] } else { &["Cost"] }, known)?;
    Some(stop.cost.map(|cost| trip.money(cost.amt, cost.cur)))
}

impl Merged {
    pub(super) fn take_prices(
        &mut self,
        pairs: &[(&Typed<'_>, &Current)],
        current: &[Current],
        known: &KnownTrip,
    ) {
        let mut rows: HashMap<Key, Vec<(&Current, Option<&Typed<'_>>)>> = HashMap::new();
        let typed: HashMap<*const Current, &Typed<'_>> =
            pairs.iter().map(|(row, now)| (std::ptr::from_ref(*now), *row)).collect();
        for now in current {
            now.key().into_iter().for_each(|key| {
                rows.entry(key).or_default().push((now, typed.get(&std::ptr::from_ref(now)).copied()))
            });
        }
        let mut changes = Vec::new();
        for (_, now) in pairs
            .iter()
            .filter(|(row, now)| row.edits(Some(now)).iter().any(|it| ["Cost", "Currency"].contains(it)))
        {
            let name = now.get("Activity");
            let Some(key) = now.key() else {
                self.report(
                    Fate::Doubtful,
                    &name,
                    "a day or a line of text has no price; give it a row of its own",
                );
                continue;
            };
            let Some(rows) = rows.remove(&key) else { continue };
            let price = |(now, row): &(&Current, Option<&Typed<'_>>)| {
                row.map_or(Some(written_price(&self.trip, now)), |row| {
                    typed_price(&self.trip, row, now, known)
                })
            };
            let after: Option<Vec<Money>> = rows
                .iter()
                .map(price)
                .collect::<Option<Vec<_>>>()
                .map(|it| it.into_iter().flatten().collect());
            let before: Vec<Money> =
                rows.iter().filter_map(|(now, _)| written_price(&self.trip, now)).collect();
            match after.filter(|after| after.iter().all(|it| it.currency == after[0].currency)) {
                Some(after) if sum(&after) == sum(&before) => {}
                Some(after) => changes.push(Repriced { key, name, before, after }),
                None => {
                    self.report(Fate::Doubtful, &name, "its prices cannot be read as amounts of one currency")
                }
            }
        }
        self.reprice(&changes);
    }

    /// An item keeps what its price is for, if one such price gives all its rows. Otherwise it gets one for the whole trip.
    fn reprice(&mut self, changes: &[Repriced<'_>]) {
        let currency = self.trip.cur.unwrap_or_default();
        for Repriced { key, after, .. } in changes {
            let Some(mut fields) = Fields::in_trip(&mut self.trip, key) else { continue };
            let per = fields.cost.as_ref().and_then(|cost| cost.per);
            let unit = Amount::new(Decimal::ONE).unwrap_or_default();
            *fields.cost = after.first().map(|it| Cost {
                per,
                cur: Some(it.currency).filter(|it| *it != currency),
                ..Cost::new(unit)
            });
            let whole = fields.take_bookings().into_iter().map(|it| Booking { share: None, ..it });
            fields.put_bookings(whole.collect());
        }
        let mut charges: HashMap<Key, Vec<Decimal>> = HashMap::new();
        for charge in Timeline::new(&self.trip).breakdown.charges.iter().filter(|_| !changes.is_empty()) {
            Key::of_subject(charge.subject)
                .into_iter()
                .for_each(|key| charges.entry(key).or_default().push(charge.money.amount));
        }
        for Repriced { key, name, before, after } in changes {
            let times = charges.remove(key).unwrap_or(vec![Decimal::ONE]);
            let cost = Fields::in_trip(&mut self.trip, key).and_then(|fields| fields.cost.as_mut());
            if let Some((cost, total)) = cost.zip(sum(after)) {
                let each = (total.amount / times.iter().sum::<Decimal>())
                    .round_dp(total.currency.minor_units().max(2));
                let gives_every_row =
                    times.iter().map(|times| times * each).eq(after.iter().map(|it| it.amount));
                cost.amt = Amount::new(if gives_every_row { each } else { total.amount }).unwrap_or_default();
                cost.per = if gives_every_row { cost.per } else { Some(CostBasis::Trip) };
            }
            let [before, after] =
                [before, after].map(|it| sum(it).map_or("none".to_owned(), |sum| sum.to_string()));
            self.report(Fate::Updated, name, &format!("Cost: {before} → {after}"));
        }
    }
}

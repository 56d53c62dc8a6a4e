//! Calling items off.

use super::booked::{Booked, Key, Kind};
use super::bookings::has_same_reference;
use super::fields::Fields;
use super::update::note_origin;
use super::{Merged, Outcome, excerpt, travellers};
use oitin_core::model::{Booking, Category, CostBasis, Origin, Status};
use oitin_core::read::{Cancellation, Version};
use oitin_core::timeline::Subject;
use oitin_import::Format;

/// An origin that records when a booking was cancelled, so that no older message brings it back.
pub(super) fn origin(old: &Booked, version: Version) -> Option<Origin> {
    let modified = version.modified.and_then(|instant| instant.to_string().parse().ok());
    let own = old.origin().cloned().or_else(|| {
        let uid = format!("{}/{}", old.references().next()?.to_uppercase(), old.id());
        modified.is_some().then(|| Origin {
            kind: Format::SchemaOrg.name().to_owned(),
            uid,
            ..Origin::default()
        })
    })?;
    Some(Origin { modified, sequence: Some(version.sequence).filter(|number| *number > 0), ..own })
}

fn is_of_its_kind(old: &Booked, cancellation: &Cancellation) -> bool {
    let kind = match (cancellation.mode, cancellation.cat) {
        (Some(mode), _) => Kind::Journey(mode),
        (None, Some(Category::Accommodation)) => Kind::Stay,
        (None, _) => Kind::Visit,
    };
    old.kind == kind || cancellation.is_of_a_package || cancellation.uid.is_some()
}

impl Merged {
    pub(super) fn call_off(&mut self, old: &Booked, origin: Option<Origin>) {
        let Some(mut fields) = Fields::in_trip(&mut self.trip, &old.key()) else { return };
        *fields.status = Some(Status::Cancelled);
        note_origin(fields.origin, origin.as_ref());
        let undated = fields.take_bookings().into_iter().map(|booking| Booking { modified: None, ..booking });
        fields.put_bookings(undated.collect());

        let is_another_leg = |other: Subject<'_>| {
            !other.is_called_off()
                && other.cost().is_none()
                && other.bookings().any(|it| old.bookings().any(|own| has_same_reference(own, it)))
        };
        let total = old.subject().cost().filter(|cost| cost.per == Some(CostBasis::Trip));
        if let Some(cost) = total.filter(|_| excerpt::subjects(&self.trip).any(is_another_leg)) {
            let price = self.trip.money(cost.amt, cost.cur);
            self.notice(
                old,
                &format!("its price of {price} no longer counts, though it may be that of the whole booking"),
            );
        }
    }

    /// A cancellation that holds only a reference calls off every leg of that booking, for the traveller whom it names.
    pub(super) fn cancel(&mut self, cancellation: &Cancellation) {
        let named = Booking {
            reference: cancellation.reference.clone(),
            who: cancellation.who.clone(),
            ..Booking::default()
        };
        let is_its_booking =
            |own: &Booking| has_same_reference(own, &named) && travellers::may_be_one_booking(own, &named);
        let is_meant = |old: Subject<'_>| {
            old.origin().is_some_and(|it| cancellation.names_event(&it.uid))
                || old.bookings().any(is_its_booking)
        };
        let mut meant = excerpt::items(&self.trip, None, is_meant);
        meant.retain(|old| is_of_its_kind(old, cancellation));
        if meant.is_empty() {
            let subject = format!("the cancellation of {}", cancellation.name());
            return self.report(Outcome::Doubtful, &subject, "nothing in the trip has that booking");
        }
        if meant.iter().any(|old| !old.is_called_off()) {
            meant.retain(|old| !old.is_called_off());
        }
        let mut done: Vec<Key> = Vec::new();
        for old in meant {
            let mut version = old.version_of(|own| cancellation.uid.is_some() || is_its_booking(own));
            version.sequence = if cancellation.uid.is_some() { version.sequence } else { 0 };
            if done.contains(&old.key()) {
                continue;
            }
            done.push(old.key());
            if old.is_called_off() {
                self.report(Outcome::Unchanged, &old, "it is cancelled already");
            } else if version.is_newer_than(cancellation.version) {
                self.report(Outcome::Outdated, &old, "the trip has newer word of it than this cancellation");
            } else {
                let part = self.set_apart_if(&old, |own| travellers::may_be_one_booking(own, &named));
                self.call_off(&part, origin(&part, cancellation.version));
                self.report(
                    Outcome::Cancelled,
                    &part,
                    if old.kind == Kind::Stay { "with all its nights" } else { "" },
                );
            }
        }
    }
}

//! Going to a stop.

use jiff::SignedDuration;

use super::pin::Stated;
use super::walker::Walker;
use crate::model::record::Record;
use crate::model::{Category, Key, Stop};
use crate::timeline::Entry;
use crate::timeline::clock::day_after;
use crate::timeline::conflict::Hop;
use crate::timeline::distance::{FASTEST, quickest, time_at};
use crate::timeline::moment::Frame;

impl<'a> Walker<'a, '_> {
    pub(super) fn visit(&mut self, stop: &'a Stop, entry: &mut Entry<'a>) {
        let context = self.context;
        let Some(listing) = entry.item.listing() else { return };
        let owners = context
            .catalogue
            .trip
            .stops
            .element_offset(stop)
            .map(|index| context.owners[index])
            .unwrap_or_default();
        let here = Some(context.listed_at);
        let own_arr = Stated::of(listing, Key::Arr, &listing.arr);
        let own_dep = Stated::of(listing, Key::Dep, &listing.dep);
        let arr =
            if owners.arr == here { own_arr.or(Stated::of(stop, Key::Arr, &stop.arr)) } else { own_arr };
        let dep =
            if owners.dep == here { own_dep.or(Stated::of(stop, Key::Dep, &stop.dep)) } else { own_dep };
        let is_still_here =
            self.progress.at.replace(stop).is_some_and(|last| last.id == stop.id) && arr.is_none();
        let is_in_a_call =
            owners.span.is_some_and(|(first, last)| (first..=last).contains(&context.listed_at));
        // A list of bookings has each hotel at its check-in time, which may be before the journey there.
        if !stop.is_accommodation() || listing.has_times() {
            self.jump_to(stop);
        }

        let frame = self.frame(context.day, Some(stop));
        if let Some(arr) = arr {
            let moment = self.resolve(arr, self.date_for(arr, &frame), Some(stop), &frame);
            self.pin(entry, arr, &moment, dep);
            entry.start = Some(moment);
        }
        let frame = entry.start.as_ref().map_or(frame, |start| start.frame.clone());
        if !is_still_here && !is_in_a_call {
            self.enter(stop, entry, dep, &frame);
        }
        if arr.is_none() {
            entry.start = self.estimate(Some(&frame));
        }
        let has_own_length = own_arr.is_some() && own_dep.is_some();
        let spent =
            if is_still_here || is_in_a_call || has_own_length { None } else { self.spend(entry.subject) };
        if let Some(dep) = dep {
            let is_next_day = owners.leaves_next_day && own_dep.is_none();
            let date = if is_next_day { day_after(context.day.date) } else { self.date_for(dep, &frame) };
            let moment = self.resolve(dep, date, Some(stop), &frame);
            self.pin(entry, dep, &moment, None);
            if is_next_day {
                self.progress.arrived_overnight = Some(date);
            }
            entry.end = Some(moment);
        } else if spent.is_some() {
            entry.end = self.estimate(Some(&frame));
        }
        if listing.is_unknown(Key::Arr) || listing.is_unknown(Key::Dep) {
            self.progress.clock = None;
        }
        self.note_clock(
            Some(stop),
            context.day,
            arr.zip(entry.start.as_ref()).or(dep.zip(entry.end.as_ref())),
        );
    }

    /// Notes the ground between the last place and this one, where no route covers it.
    pub(super) fn jump_to(&mut self, to: &'a Stop) {
        let catalogue = self.context.catalogue;
        // A lunch or a museum that could be anywhere leaves the ground to be covered all the same.
        let stays_put = to.dur.is_none() || matches!(to.cat, Some(Category::Food | Category::Attraction));
        let Some(end) = catalogue.disc(to) else {
            self.progress.place = self.progress.place.filter(|_| stays_put);
            return;
        };
        let Some(from) = self.progress.place.replace(to) else { return };
        let Some(start) = catalogue.disc(from) else { return };
        let km = start.least_km_to(end).max(0.0);
        let mut certain = time_at(km, FASTEST);
        // A cruise or a hike may end far from where it began.
        let may_have_moved =
            matches!(from.cat, Some(Category::Activity | Category::Transport)) && from.dur.is_some();
        let mut likely = if may_have_moved { certain } else { quickest(km).max(certain) };
        if self.given_frame(self.context.day, Some(to)) == Frame::Floating {
            // With no zones, the clock may have gone back on the way.
            let hours = ((start.middle.lng - end.middle.lng).abs() / 15.0).round() as i64;
            likely -= SignedDuration::from_hours(hours).min(likely);
            certain = SignedDuration::ZERO;
        }
        if likely.is_positive()
            && let Some(clock) = &mut self.progress.clock
        {
            clock.hop(Hop { from, to, route: None, km: start.middle.km_to(end.middle), certain, likely });
        }
    }
}

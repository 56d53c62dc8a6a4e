//! The dates that a stay had before it was called off.

use std::ops::Range;

use jiff::civil::Date;

use super::{Moment, Stay, Timeline};
use crate::model::{Status, Stop};

/// A stay by its dates.
#[derive(Clone, Debug)]
pub struct Dates {
    /// From the first night to the morning of leaving.
    pub nights: Range<Date>,
    pub check_in: Option<Moment>,
    pub check_out: Option<Moment>,
}

/// Each takes a timeline of its own, and no real trip has more.
const MOST_CALLED_OFF: usize = 24;

impl<'a> Timeline<'a> {
    #[doc(hidden)]
    pub fn dates_of(&self, stay: &Stay<'_>) -> Dates {
        let first = self.days[stay.days.start].night_of;
        let end = if stay.days.is_empty() { first } else { stay.until };
        Dates { nights: first..end, check_in: stay.check_in.clone(), check_out: stay.check_out.clone() }
    }

    /// Each accommodation that is called off, with the dates that it would have if it were not.
    #[doc(hidden)]
    pub fn former_stays(&self) -> Vec<(&'a Stop, Dates)> {
        let is_called_off =
            |stop: &&Stop| stop.is_accommodation() && stop.status.is_some_and(Status::is_called_off);
        let mut former = Vec::new();
        for stop in self.trip.stops.iter().filter(is_called_off).take(MOST_CALLED_OFF) {
            // Whatever took its place is listed on the same nights, and would win them.
            let mut trip = self.trip.clone();
            for bed in trip.stops.iter_mut().filter(|bed| bed.is_accommodation()) {
                if bed.id == stop.id {
                    bed.status = None;
                } else if self.follows_directly(bed, stop) {
                    bed.status = Some(Status::Cancelled);
                }
            }
            let revived = Timeline::new(&trip);
            let stays = revived.stays.iter().filter(|stay| stay.stop.id == stop.id);
            former.extend(stays.map(|stay| (stop, revived.dates_of(stay))));
        }
        former
    }

    /// Whether some day lists `bed` after `other` with no other kind of item between.
    fn follows_directly(&self, bed: &Stop, other: &Stop) -> bool {
        self.catalogue.listings(other).iter().any(|(day, index)| {
            let after = self.days[*day].entries.iter().skip(index + 1);
            let mut beds =
                after.map_while(|entry| entry.subject.stop().filter(|stop| stop.is_accommodation()));
            beds.any(|next| next.id == bed.id)
        })
    }
}

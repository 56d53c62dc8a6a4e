//! The rows of a bed, as one stop for all its nights.

use jiff::civil::Date;

use super::{BEFORE_A_BED, Reader};
use crate::parts;
use crate::sheet::columns::Column;
use crate::sheet::details::Details;
use crate::sheet::table::Row;
use crate::sift::append;
use oitin_core::model::{Amount, Category, Cost, CostBasis, Item, Listing, Stop};

impl Reader<'_> {
    /// A bed is one stop, whose price is the sum of its rows'.
    pub(super) fn bed(
        &mut self,
        name: &str,
        mut details: Details,
        is_for_the_night: bool,
        date: Option<Date>,
        row: &Row,
    ) {
        let name = Some(BEFORE_A_BED.replace(name, "")).filter(|it| !it.is_empty()).unwrap_or(name.into());
        let (arr, dep) = (details.start.take(), details.end.take());
        let mut stop = parts::stop(name.as_ref(), "Stay", Some(Category::Accommodation), row.span);
        details.into_stop(&mut stop);
        stop.cost.iter_mut().for_each(|cost| cost.per = Some(CostBasis::Trip));
        let is_the_same = |known: &&mut Stop| {
            let currencies =
                known.cost.as_ref().zip(stop.cost.as_ref()).map(|(known, own)| (known.cur, own.cur));
            known.is_accommodation()
                && known.visibility == stop.visibility
                && known.who == stop.who
                && (stop.status.is_none() || known.status == stop.status)
                && currencies.is_none_or(|(known, own)| known == own)
        };
        let id = match self.known(&name).filter(is_the_same).map(|known| known.clone()) {
            Some(known) => self.builder.replace_stop(known.id.clone(), joined(known, stop)),
            None => {
                stop.origin = self.origin(date, &name);
                self.add(stop)
            }
        };
        self.reached = None;
        let Some(date) = date else { return };
        // The end of a night's row is the next morning's check-out.
        let (dep, check_out) = if is_for_the_night { (None, dep) } else { (dep, None) };
        self.builder
            .stop_mut(&id)
            .into_iter()
            .for_each(|stop| stop.dep = stop.dep.take().or(check_out.clone()));
        self.list(date, Item::Stop(Listing { id: id.clone(), arr, dep, ..Listing::default() }), row);
        self.days
            .entry(date)
            .or_default()
            .beds
            .extend((is_for_the_night && row.get(Column::Choice).is_none()).then_some((id, row.span)));
    }
}

/// A bed with what a later row says of it.
fn joined(mut known: Stop, new: Stop) -> Stop {
    let total = known
        .cost
        .as_ref()
        .zip(new.cost.as_ref())
        .and_then(|(known, new)| Amount::new(known.amt.value() + new.amt.value()));
    known.cost = known.cost.or(new.cost).map(|cost| Cost { amt: total.unwrap_or(cost.amt), ..cost });
    let other_reference =
        new.booking.as_ref().filter(|_| known.booking.is_some() && known.booking != new.booking).cloned();
    known.more_bookings.extend(other_reference.filter(|it| !known.more_bookings.contains(it)));
    for (own, more) in [(&mut known.note, new.note), (&mut known.private_note, new.private_note)] {
        let more = more.filter(|more| own.as_ref().is_none_or(|own| !own.contains(more)));
        append(own, more);
    }
    Stop {
        addr: known.addr.or(new.addr),
        venue: known.venue.or(new.venue),
        coord: known.coord.or(new.coord),
        url: known.url.or(new.url),
        tz: known.tz.or(new.tz),
        booking: known.booking.or(new.booking),
        ..known
    }
}

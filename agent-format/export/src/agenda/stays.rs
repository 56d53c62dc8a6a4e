//! Each stay, with all that its desk will ask for.

use std::ops::Range;

use jiff::civil::Date;

use super::Agenda;
use super::directions::search;
use super::words::plain_if_any;
use oitin_core::model::{Booking, Id};
use oitin_core::timeline::Moment;
use oitin_core::words::{plain, spoken_date, spoken_moment};

pub(crate) struct StayCard<'a> {
    pub(crate) id: &'a Id,
    /// The indices of the days whose nights these are.
    pub(crate) days: Range<usize>,
    pub(crate) nights: usize,
    pub(crate) name: String,
    pub(crate) addr: Option<String>,
    /// Each with whom it is for and who gave it, as "for Ana, with Booking.com".
    pub(crate) references: Vec<(String, String)>,
    pub(crate) check_in: String,
    pub(crate) check_out: String,
    pub(crate) map: Option<String>,
}

fn whose(booking: &Booking) -> String {
    let parts = [
        booking.who.as_ref().map(|who| format!("for {who}")),
        booking.provider.as_ref().map(|it| format!("with {it}")),
    ];
    plain(&Vec::from_iter(parts.into_iter().flatten()).join(", "))
}

impl<'a> Agenda<'a> {
    pub(crate) fn stays(&self) -> Vec<StayCard<'a>> {
        let when = |moment: &Option<Moment>, date: Date| {
            moment.as_ref().map_or_else(|| spoken_date(date), spoken_moment)
        };
        let stays = self.timeline.stays.iter().filter(|stay| !stay.days.is_empty());
        let cards = stays.map(|stay| {
            let stop = stay.stop;
            let dates = self.timeline.dates_of(stay);
            StayCard {
                id: &stop.id,
                days: stay.days.clone(),
                nights: stay.nights,
                name: plain(&stop.name),
                addr: plain_if_any(stop.addr.as_deref()),
                references: stop
                    .bookings()
                    .filter_map(|booking| Some((plain_if_any(booking.reference.as_deref())?, whose(booking))))
                    .collect(),
                check_in: when(&dates.check_in, dates.nights.start),
                check_out: when(&dates.check_out, dates.nights.end),
                map: self.audience.gets_map_links().then(|| {
                    let first = self.timeline.catalogue.listings(stop).first();
                    let town = first.and_then(|(day, _)| {
                        self.timeline.town_name_at(&self.timeline.trip.days[*day], stop)
                    });
                    search(stop.coord.as_ref(), &stop.name, stop.addr.as_deref(), town.as_deref())
                }),
            }
        });
        cards.collect()
    }
}

//! What there is to compare about one quote.

use jiff::SignedDuration;
use rust_decimal::Decimal;

use super::risks::Risks;
use oitin_core::model::{Itinerary, Money};
use oitin_core::timeline::{Entry, Moment, Timeline};
use oitin_core::words::plain;
use oitin_import::offers::{Offers, Quote};

/// A longer wait between two flights is a stay, and no change of planes.
const LONGEST_LAYOVER: SignedDuration = SignedDuration::from_hours(24);

pub(super) struct Facts {
    pub(super) is_flight: bool,
    /// `ZZ1 SEA–DEN 08:00`, or a hotel's name.
    pub(super) title: String,
    pub(super) price: Option<Money>,
    /// In the air and between planes. `None` if a time is missing.
    pub(super) minutes: Option<i64>,
    pub(super) is_refundable: bool,
    pub(super) changes: usize,
    pub(super) night_flights: usize,
    pub(super) stars: Option<Decimal>,
    start: Option<Moment>,
    end: Option<Moment>,
    /// What the rules say of it alone.
    pub(super) risks: Risks,
}

impl Facts {
    /// For each need, those of each quote. A quote that cannot be read is taken out of `offers`.
    pub(super) fn of_all(offers: &mut Offers<'_>) -> Result<Vec<Vec<Self>>, String> {
        let mut all = Vec::new();
        for need in 0..offers.needs.len() {
            let mut facts = Vec::new();
            let mut last_fault = String::new();
            while let Some(quote) = offers.needs[need].quotes.get(facts.len()) {
                match offers.trip(&[(need, facts.len())], false) {
                    Ok(trip) => facts.push(Self::new(offers, need, quote, &trip)),
                    Err(why) => {
                        offers.leave_out(quote, &why);
                        offers.needs[need].quotes.remove(facts.len());
                        last_fault = why;
                    }
                }
            }
            if facts.is_empty() {
                return Err(format!("no quote for one leg or stay can be read: {last_fault}"));
            }
            all.push(facts);
        }
        Ok(all)
    }

    fn new(offers: &Offers<'_>, need: usize, quote: &Quote<'_>, trip: &Itinerary) -> Self {
        let timeline = Timeline::new(trip);
        let flights: Vec<&Entry<'_>> =
            timeline.entries().map(|(_, entry)| entry).filter(|it| it.subject.leg().is_some()).collect();
        let between = |from: &Option<Moment>, to: &Option<Moment>| to.as_ref()?.since(from.as_ref()?);
        let connects = |a: &&Entry<'_>, b: &&Entry<'_>| {
            let goes_back = a.first_place().map(|it| &it.id) == b.last_place().map(|it| &it.id);
            !goes_back && between(&a.end, &b.start).is_some_and(|wait| wait < LONGEST_LAYOVER)
        };
        let journeys: Vec<&[&Entry<'_>]> = flights.chunk_by(connects).collect();
        let length =
            |journey: &&[&Entry<'_>]| Some(between(&journey.first()?.start, &journey.last()?.end)?.as_mins());
        let is_at_night = |flight: &&&Entry<'_>| {
            let dates = flight
                .start
                .as_ref()
                .zip(flight.end.as_ref())
                .map(|(start, end)| (start.local(), end.local()));
            dates.is_some_and(|(start, end)| {
                start.hour() < 5 || (end.date() > start.date() && end.hour() >= 2)
            })
        };
        let changes = flights.len() - journeys.len() + quote.stops_within;
        let is_flight = offers.needs[need].is_flight;
        let title = if is_flight {
            journeys.iter().map(|it| in_words(it)).collect::<Vec<_>>().join("; ")
        } else {
            trip.stops[0].name.clone()
        };
        let mut risks = Risks::of_trip(offers, trip, need);
        let most_in_one = journeys.iter().map(|journey| journey.len() - 1).max().unwrap_or(0);
        risks.add_changes(
            &quote.id,
            changes,
            most_in_one.max(quote.stops_within.div_ceil(journeys.len().max(1))),
            offers,
        );
        Self {
            is_flight,
            title: plain(&title),
            price: timeline.costs.totals.first().map(|total| Money::new(total.min, total.currency)),
            minutes: journeys.iter().map(length).sum(),
            is_refundable: timeline
                .catalogue
                .definitions()
                .flat_map(|it| it.bookings())
                .any(|it| it.refundable == Some(true)),
            changes,
            night_flights: flights.iter().filter(is_at_night).count(),
            stars: quote.stars,
            start: flights.first().and_then(|flight| flight.start.clone()),
            end: flights.last().and_then(|flight| flight.end.clone()),
            risks,
        }
    }

    fn wait_after(&self, previous: &Self) -> Option<SignedDuration> {
        self.start.as_ref()?.since(previous.end.as_ref()?)
    }

    /// A trip lists its flights in order of time, so its rules cannot see that two legs have changed places.
    pub(super) fn leaves_before(&self, previous: &Self) -> bool {
        self.wait_after(previous).is_some_and(|wait| wait.is_negative())
    }

    /// Whether the two flights are close enough for one to be missed because of the other.
    pub(super) fn leaves_soon_after(&self, previous: &Self) -> bool {
        self.wait_after(previous).is_some_and(|wait| wait < LONGEST_LAYOVER)
    }
}

/// `SEA–DEN–AUS 08:00–15:10`.
fn in_words(journey: &[&Entry<'_>]) -> String {
    let ends =
        journey.iter().take(1).map(|it| it.first_place()).chain(journey.iter().map(|it| it.last_place()));
    let ends: Vec<&str> = ends.flatten().map(|stop| stop.code.as_deref().unwrap_or(&stop.name)).collect();
    let times =
        [journey.first().and_then(|it| it.start.as_ref()), journey.last().and_then(|it| it.end.as_ref())];
    let times: Vec<String> = times.into_iter().flatten().map(Moment::clock).collect();
    format!("{} {}", ends.join("–"), times.join("–"))
}

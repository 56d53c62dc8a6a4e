//! What is known of each stop before the map is opened.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::Options;
use super::address::Address;
use super::place::ObjectId;
use super::wanted::{Reading, readings};
use oitin_core::model::{Category, Mode, Stop, Visibility, Zone};
use oitin_core::place_names::kinds::Kind;
use oitin_core::place_names::vocabulary::MEALS;
use oitin_core::place_names::words::{is_among, spellings, words};
use oitin_core::timeline::catalogue::Catalogue;
use oitin_core::timeline::{Entry, Subject, Timeline};
use oitin_core::world::{Airport, Position};

#[derive(Debug)]
pub(super) struct Sought<'a> {
    pub(super) stop: &'a Stop,
    pub(super) readings: Vec<Reading>,
    pub(super) address: Address,
    /// The object that its `place_id` names.
    pub(super) pin: Option<ObjectId>,
    /// The position that the file gives it.
    pub(super) stated: Option<Position>,
    pub(super) airport: Option<Airport>,
    /// Whether it has an airport's code, but stands for the town too.
    pub(super) is_more_than_its_airport: bool,
    pub(super) may_be_sent: bool,
    /// The zone of each day that it is on, or of the trip if it is on none.
    pub(super) day_zones: Vec<Option<&'a Zone>>,
    /// An instant during the trip, for comparing clocks.
    pub(super) when: Timestamp,
    /// The other stops that are on a day with it, with no long journey between.
    pub(super) companions: BTreeSet<usize>,
    pub(super) is_on_a_day: bool,
    /// Whether a day begins or ends there.
    bounds_a_day: bool,
    /// Whether a ride begins or ends there.
    bounds_a_ride: bool,
}

impl<'a> Sought<'a> {
    pub(super) fn all(timeline: &Timeline<'a>, options: &Options) -> Vec<Self> {
        let trip = timeline.trip;
        let mut all: Vec<Self> =
            trip.stops.iter().map(|stop| Self::new(stop, &timeline.catalogue, options)).collect();
        let index = |stop: Option<&Stop>| trip.stops.element_offset(stop?);
        for day in &timeline.days {
            let mut stretches = vec![BTreeSet::new()];
            for entry in day.happening().flat_map(|entry| entry.with_options()) {
                let is_local = entry
                    .subject
                    .leg()
                    .is_none_or(|leg| matches!(leg.route.mode, Mode::Walk | Mode::Bike | Mode::Transit));
                let [first, last] = [entry.first_place(), entry.last_place()].map(index);
                stretches.last_mut().into_iter().for_each(|stretch| stretch.extend(first));
                if !is_local {
                    stretches.push(BTreeSet::new());
                }
                stretches.last_mut().into_iter().for_each(|stretch| stretch.extend(last));
            }
            let tips = [
                day.happening().find_map(Entry::first_place),
                day.happening().rev().find_map(Entry::last_place),
            ];
            tips.into_iter().filter_map(index).for_each(|tip| all[tip].bounds_a_day = true);
            for stretch in &stretches {
                for &member in stretch {
                    let sought = &mut all[member];
                    sought.is_on_a_day = true;
                    sought.day_zones.push(day.zone);
                    sought
                        .companions
                        .extend(stretch.iter().filter(|other| **other != member).take(MOST_COMPANIONS));
                }
            }
        }
        for leg in timeline.catalogue.definitions().filter_map(Subject::leg) {
            let by_line = [leg.from, leg.to]
                .into_iter()
                .filter(|_| matches!(leg.route.mode, Mode::Fly | Mode::Train | Mode::Bus | Mode::Ferry));
            by_line.filter_map(index).for_each(|end| all[end].bounds_a_ride = true);
            let on_foot =
                [leg.from, leg.to].into_iter().filter(|_| matches!(leg.route.mode, Mode::Walk | Mode::Bike));
            on_foot
                .filter_map(index)
                .for_each(|end| all[end].is_more_than_its_airport |= !is_called_an_airport(&trip.stops[end]));
        }
        all.iter_mut()
            .filter(|sought| !sought.is_on_a_day)
            .for_each(|sought| sought.day_zones.push(trip.tz.as_ref()));
        all
    }

    fn new(stop: &'a Stop, catalogue: &Catalogue<'a>, options: &Options) -> Self {
        let by_name =
            || if is_called_an_airport(stop) { Airport::with_code(stop.code.as_deref()?) } else { None };
        let noon = catalogue.trip.days.first().map(|day| day.date.at(12, 0, 0, 0));
        Self {
            stop,
            readings: readings(stop.place_name()),
            address: Address::new(stop.addr.as_deref()),
            pin: stop.place_id.as_ref().and_then(ObjectId::of),
            stated: catalogue.stated_position(stop),
            airport: catalogue.airport(stop).or_else(by_name),
            is_more_than_its_airport: stop.cat.is_some_and(|cat| cat != Category::Transport)
                && !is_called_an_airport(stop),
            may_be_sent: options.send_private || stop.visibility.unwrap_or_default() == Visibility::Shared,
            day_zones: Vec::new(),
            when: noon.and_then(|noon| jiff::tz::Offset::UTC.to_timestamp(noon).ok()).unwrap_or_default(),
            companions: BTreeSet::new(),
            is_on_a_day: false,
            bounds_a_day: false,
            bounds_a_ride: false,
        }
    }

    /// The zone that the file gives it.
    pub(super) fn zone(&self) -> Option<&'a Zone> {
        self.stop.tz.as_ref().or(*self.day_zones.first()?)
    }

    /// The position of its airport, if that is where the stop is.
    pub(super) fn airfield(&self) -> Option<Position> {
        let airport = self.airport?;
        (!airport.is_city && !self.is_more_than_its_airport).then_some(airport.position)
    }

    pub(super) fn is_called_off(&self) -> bool {
        Subject::Stop(self.stop).is_called_off()
    }

    /// Whether the stop is there for what the place is. A drink at a hotel is no night, and lunch in a park is no hike.
    pub(super) fn may_be(&self, category: Category) -> bool {
        let is_a_meal = speaks_of_a_meal(self.stop);
        match category {
            Category::Food | Category::Drink => true,
            Category::Accommodation => (self.bounds_a_day || !self.is_on_a_day) && !is_a_meal,
            Category::Transport => self.bounds_a_ride,
            _ => !is_a_meal,
        }
    }

    /// Whether a map could add to what is known of it.
    pub(super) fn needs_a_map(&self) -> bool {
        !self.is_called_off() && (self.pin.is_some() || (self.airport.is_none() && !self.readings.is_empty()))
    }
}

/// More than any real day has, and few enough to keep a huge one from taking quadratic time.
const MOST_COMPANIONS: usize = 64;

fn speaks_of_a_meal(stop: &Stop) -> bool {
    [&stop.name, &stop.goal].into_iter().flat_map(|text| spellings(text)).any(|word| is_among(&word, MEALS))
}

fn is_called_an_airport(stop: &Stop) -> bool {
    words(&stop.name).iter().any(|word| word.kind() == Some(Kind::Airport))
}

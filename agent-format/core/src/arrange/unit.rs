//! The parts of a day, as they are arranged. Times are minutes on the local clock since the day's midnight.

use oitin_solver::Minutes;

use super::outings::Part;
use crate::model::{Category, StatedTime, Stop};
use crate::timeline::intent::Meal;
use crate::timeline::party::Party;
use crate::timeline::{Entry, Leg, Subject, Timeline};
use crate::words;

/// How much of a unit may change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Freedom {
    /// Its times say nothing of this day, as after a night journey, so it is passed over.
    Untouched,
    /// Its day and its stated times stay.
    Fixed,
    /// Its day stays.
    WithinItsDay,
    Free,
}

/// A visit, a flex block, or a journey that is more than the way between two of those.
pub(super) struct Unit<'t, 'a> {
    pub subject: Subject<'a>,
    /// `None` for a place that a day only passes through, and for a stop that was on no day.
    pub entry: Option<&'t Entry<'a>>,
    /// The day that had it.
    pub listed_on: Option<usize>,
    /// The day that it is on, after the traveller's wishes.
    pub day: usize,
    /// The places where it begins and where it ends.
    pub places: [Option<&'a Stop>; 2],
    pub party: Party,
    pub freedom: Freedom,
    /// Nothing passes it without need: a bed, a station or a journey.
    pub is_barrier: bool,
    /// Whether a wish has given it its place in its day.
    pub is_placed: bool,
    /// Whether an edit has taken away the route to it, so that it needs another.
    pub is_cut_off: bool,
    pub outing: Option<Part>,
    pub meal: Option<Meal>,
    /// Its stated start and end.
    pub start: Option<Minutes>,
    pub end: Option<Minutes>,
    /// The least that it takes, if the trip says.
    pub length: Option<Minutes>,
    /// The time for the choices that follow it and go with it.
    pub after: Minutes,
    /// The stops among those choices.
    pub asides: Vec<&'a Stop>,
    /// How the draft reaches it, from each unit that someone comes from.
    pub links: Vec<Link<'t, 'a>>,
    /// For one that is past, when the traveller went on from it.
    pub left_at: Option<Minutes>,
    /// For what is still to come on a day that is under way, the time now.
    pub now: Option<Minutes>,
    /// Whether the rules about its hours are turned off, and those about the sun.
    pub ignores_hours: bool,
    pub ignores_the_sun: bool,
}

pub(super) struct Link<'t, 'a> {
    pub from: usize,
    pub ride: Option<Ride<'t, 'a>>,
}

/// A route between two units, which goes if they part.
#[derive(Clone, Copy)]
pub(super) struct Ride<'t, 'a> {
    pub entry: &'t Entry<'a>,
    pub leg: Leg<'a>,
    pub dep: Option<Minutes>,
    pub arr: Option<Minutes>,
}

impl Ride<'_, '_> {
    /// When it is stated to leave, if it takes this long.
    pub fn leaves(&self, length: Minutes) -> Option<Minutes> {
        self.dep.or(self.arr.map(|arr| arr - length))
    }

    pub fn is_timed(&self) -> bool {
        self.dep.is_some() || self.arr.is_some()
    }
}

impl<'a> Unit<'_, 'a> {
    /// A stop with no listing of its own.
    pub fn unlisted(stop: Option<&'a Stop>, day: usize, party: Party) -> Self {
        Self {
            subject: stop.map_or(Subject::Unknown, Subject::Stop),
            entry: None,
            listed_on: Some(day),
            day,
            places: [stop; 2],
            party,
            freedom: Freedom::WithinItsDay,
            is_barrier: true,
            is_placed: false,
            is_cut_off: false,
            outing: None,
            meal: None,
            start: None,
            end: None,
            length: Some(0),
            after: 0,
            asides: Vec::new(),
            links: Vec::new(),
            left_at: None,
            now: None,
            ignores_hours: true,
            ignores_the_sun: true,
        }
    }

    /// A stop that is on no day.
    pub fn idea(timeline: &Timeline<'a>, stop: &'a Stop, day: usize) -> Self {
        let (subject, time) = (Subject::Stop(stop), |time: &Option<StatedTime>| {
            Some(super::times::of_day(time.as_ref()?.time()))
        });
        let mut unit = Self {
            listed_on: None,
            is_barrier: false,
            start: time(&stop.arr),
            end: time(&stop.dep),
            length: timeline.catalogue.shortest(subject).map(super::minutes),
            ignores_hours: false,
            ignores_the_sun: false,
            ..Self::unlisted(Some(stop), day, timeline.catalogue.party(subject))
        };
        unit.length =
            unit.length.or(unit.start.zip(unit.end).map(|(start, end)| end - start).filter(|it| *it >= 0));
        unit.settle_meal(timeline);
        unit
    }

    /// Whether it is a barrier that stays where it is.
    pub fn divides_its_day(&self) -> bool {
        self.is_barrier && !self.outing.is_some_and(|it| it.can_move)
    }

    pub fn can_change_day(&self) -> bool {
        self.freedom == Freedom::Free && self.outing.is_none_or(|it| it.can_move)
    }

    pub fn is_bed(&self) -> bool {
        self.subject.stop().is_some_and(Stop::is_accommodation)
    }

    pub fn is_transport(&self) -> bool {
        self.subject.stop().is_some_and(|stop| stop.cat == Some(Category::Transport))
    }

    pub fn is_timed(&self) -> bool {
        self.start.is_some() || self.end.is_some()
    }

    pub fn has_fixed_time(&self) -> bool {
        self.freedom == Freedom::Fixed && self.is_timed()
    }

    /// Whether a wish has put it on another day.
    pub fn is_wished(&self) -> bool {
        self.listed_on != Some(self.day)
    }

    pub fn link_from(&self, unit: usize) -> Option<&Link<'_, 'a>> {
        self.links.iter().find(|link| link.from == unit)
    }

    /// Its stop, or the stops that it offers.
    pub fn stops(&self) -> Vec<&'a Stop> {
        let options = self.entry.iter().flat_map(|entry| &entry.options).map(|option| option.subject);
        options.filter(|it| !it.is_called_off()).chain([self.subject]).filter_map(Subject::stop).collect()
    }

    /// Finds out whether it is somewhere to eat, whatever is chosen.
    pub fn settle_meal(&mut self, timeline: &Timeline<'_>) {
        let meals: Option<Vec<Meal>> =
            self.stops().iter().map(|it| timeline.catalogue.intent(it).meal).collect();
        self.meal = meals.and_then(|meals| meals.into_iter().min_by_key(|meal| *meal as u8));
    }

    pub fn is_a_meal(&self) -> bool {
        self.meal.is_some()
    }

    pub fn id(&self) -> String {
        let id = self.subject.id().or(self.places[0].map(|stop| &stop.id));
        id.map(ToString::to_string).unwrap_or_default()
    }

    pub fn name(&self) -> String {
        match self.subject {
            Subject::Flex(_) => {
                let names = self.stops().into_iter().map(|stop| words::plain(&stop.name));
                format!("the choice of {}", crate::diagnostic::wording::listed(names.take(3), "or"))
            }
            subject => words::name(subject),
        }
    }

    /// The date of its day.
    pub fn date(&self, timeline: &Timeline<'_>) -> jiff::civil::Date {
        timeline.days[self.day].day.date
    }
}

//! What an idea is like: how long it takes, and at which hours a traveller would want it.

use jiff::civil::{Date, Weekday};
use oitin_solver::{Minutes, Window};

use super::HOUR;
use crate::model::{Category, Stop};
use crate::place_names::kinds::{self, Kind};
use crate::place_names::words::words;
use crate::timeline::Timeline;
use crate::timeline::intent::Meal;

/// What its name or its goal calls it, if that suits its category. The last such word counts, as in "Castle Museum".
pub(super) fn kind(stop: &Stop) -> Option<Kind> {
    let suits = |kind: &Kind| {
        kind.category()
            .is_some_and(|own| stop.cat.is_none_or(|cat| cat == own || stop.is_sight() != kind.is_business()))
    };
    let subtype = stop.goal.split_once(": ").filter(|_| stop.has_filler_goal());
    let by_the_map = subtype.and_then(|(_, subtype)| kinds::of_value(&subtype.replace(' ', "_")));
    by_the_map.or_else(|| words(&stop.name).iter().rev().filter_map(|word| word.kind()).find(suits))
}

/// How long most people stay at such a place.
pub(super) fn usual_length(timeline: &Timeline<'_>, stop: &Stop) -> Minutes {
    match (kind(stop), stop.cat) {
        _ if matches!(timeline.catalogue.intent(stop).meal, Some(Meal::Lunch | Meal::Dinner)) => 75,
        (Some(Kind::Zoo), _) => 150,
        (Some(Kind::Beach | Kind::Baths | Kind::Island | Kind::Mountain), _) => 120,
        (Some(Kind::Museum | Kind::Castle), _) => 90,
        (Some(Kind::Park | Kind::Market | Kind::Tower | Kind::Library), _) => 45,
        (Some(Kind::Worship | Kind::Cafe | Kind::Shop | Kind::Cemetery), _) => 30,
        (Some(Kind::Square | Kind::Viewpoint), _) | (_, Some(Category::Viewpoint)) => 20,
        (Some(Kind::Monument | Kind::Bridge), _) => 15,
        (_, Some(Category::Food)) => 75,
        (_, Some(Category::Shopping)) => 45,
        _ => HOUR,
    }
}

/// Many museums close on Mondays, so one that the map has no hours for is better seen on another day.
pub(super) fn may_be_shut(stop: &Stop, date: Date) -> bool {
    stop.hours.is_none()
        && stop.place_id.is_some()
        && date.weekday() == Weekday::Monday
        && kind(stop) == Some(Kind::Museum)
}

/// Whether rain spoils it.
pub fn is_outdoors(timeline: &Timeline<'_>, stop: &Stop) -> bool {
    use Kind::{Beach, Bridge, Cemetery, Island, Monument, Mountain, Park, Square, Viewpoint, Water};
    let intent = timeline.catalogue.intent(stop);
    let is_a_sight = stop.cat.is_none() || stop.is_sight();
    let by_its_kind = matches!(
        kind(stop),
        Some(Beach | Bridge | Cemetery | Island | Monument | Mountain | Park | Square | Viewpoint | Water)
    );
    matches!(stop.cat, Some(Category::Nature | Category::Viewpoint))
        || intent.light.is_some()
        || intent.is_from_outside
        || (is_a_sight && by_its_kind)
}

/// One part that an idea can play in a day.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Sight,
    Meal(Meal),
    Cafe,
    Bar,
    /// It has its own hour, such as that of the sunset.
    AsItMust,
}

impl Part {
    pub fn all_of(timeline: &Timeline<'_>, stop: &Stop, length: Minutes) -> Vec<Self> {
        let intent = timeline.catalogue.intent(stop);
        match intent.meal {
            Some(Meal::Other) if kind(stop) == Some(Kind::Cafe) || length < 45 => vec![Self::Cafe],
            Some(Meal::Other) => vec![Self::Meal(Meal::Lunch), Self::Meal(Meal::Dinner)],
            Some(meal) => vec![Self::Meal(meal)],
            None if stop.cat == Some(Category::Drink) && kind(stop) != Some(Kind::Winery) => vec![Self::Bar],
            None if intent.is_for_the_evening || intent.is_of_the_night || intent.is_for_the_sun() => {
                vec![Self::AsItMust]
            }
            None => vec![Self::Sight],
        }
    }

    /// When it may start, and the start to aim at.
    pub fn hours(self) -> (Vec<Window>, Option<Minutes>) {
        let at = |hour: Minutes, minute: Minutes| hour * HOUR + minute;
        match self {
            Self::Meal(Meal::Breakfast) => (vec![at(7, 30)..=at(10, 0)], Some(at(8, 30))),
            Self::Meal(Meal::Lunch) => (vec![at(11, 45)..=at(14, 0)], Some(at(12, 15))),
            Self::Meal(Meal::Dinner) => (vec![at(18, 0)..=at(20, 45)], Some(at(19, 0))),
            // At any other hour it would be read as the day's lunch or dinner.
            Self::Cafe => (vec![at(9, 30)..=at(10, 45), at(15, 30)..=at(17, 15)], None),
            Self::Bar => (vec![at(17, 0)..=at(22, 30)], Some(at(17, 30))),
            Self::Sight | Self::AsItMust | Self::Meal(Meal::Other) => (vec![0..=2 * 24 * HOUR], None),
        }
    }
}

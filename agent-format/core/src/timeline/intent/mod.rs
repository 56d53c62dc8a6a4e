//! What a stop is for: as its `intent` states, or else as its English words say.

mod vocabulary;
mod words;

pub(crate) use words::Words;

use crate::model::{Category, Mode, Purpose, Route, Stop};
use vocabulary as say;

/// No one looks at a facade for this long.
const HOURS_OF_A_FULL_VISIT: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meal {
    Breakfast,
    Lunch,
    Dinner,
    Other,
}

/// The light that a visit needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Light {
    Sunrise,
    Day,
    Sunset,
    /// Dusk is dark enough for the stars.
    Dusk,
    /// An aurora and the Milky Way need more.
    Night,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Intent {
    pub meal: Option<Meal>,
    pub light: Option<Light>,
    pub is_for_the_evening: bool,
    /// Whether the dark or the small hours may be the point of it.
    pub is_of_the_night: bool,
    /// Whether it is seen without going in, so that its hours do not matter.
    pub is_from_outside: bool,
    pub is_a_dive: bool,
}

impl Intent {
    pub fn of(stop: &Stop) -> Self {
        stop.intent.map_or_else(|| Self::of_words(stop), |purpose| Self::stated(stop, purpose))
    }

    fn stated(stop: &Stop, purpose: Purpose) -> Self {
        let meal = match purpose {
            Purpose::Breakfast => Some(Meal::Breakfast),
            Purpose::Lunch => Some(Meal::Lunch),
            Purpose::Dinner => Some(Meal::Dinner),
            _ => (stop.cat == Some(Category::Food)).then_some(Meal::Other),
        };
        let light = match purpose {
            Purpose::Sunrise => Some(Light::Sunrise),
            Purpose::Outdoors => Some(Light::Day),
            Purpose::Sunset => Some(Light::Sunset),
            Purpose::NightSky => Some(Light::Dusk),
            _ => None,
        };
        let is_for_the_evening = purpose == Purpose::Evening;
        Self {
            meal,
            light,
            is_for_the_evening,
            is_of_the_night: is_for_the_evening || light.is_some_and(|light| light != Light::Day),
            is_from_outside: purpose == Purpose::FromOutside,
            is_a_dive: purpose == Purpose::Dive,
        }
    }

    fn of_words(stop: &Stop) -> Self {
        use Category::{Activity, Attraction, Nature};
        let (goal, both) = (Words::of([stop.goal.as_str()]), Words::of([stop.name.as_str(), &stop.goal]));
        let is_of_the_night =
            both.has_any(say::OF_THE_NIGHT) || Words::of(stop.note.as_deref()).has_any(say::NIGHT_IN_A_NOTE);
        let is_outdoors = stop.cat == Some(Nature)
            || (matches!(stop.cat, None | Some(Activity)) && both.has_any(say::HIKING));
        let by_day = (is_outdoors && !is_of_the_night).then_some(Light::Day);
        Self {
            meal: (stop.cat == Some(Category::Food)).then(|| meal(stop)),
            light: sun(stop, &goal, &both).or_else(|| night_sky(stop, &goal, &both)).or(by_day),
            is_for_the_evening: both.has_any(say::EVENING),
            is_of_the_night,
            is_from_outside: is_from_outside(stop, &goal),
            is_a_dive: matches!(stop.cat, None | Some(Activity | Nature | Attraction))
                && both.has_any(say::DIVING)
                && !both.has_any(say::ON_DRY_LAND),
        }
    }

    pub fn is_for_the_sun(self) -> bool {
        matches!(self.light, Some(Light::Sunrise | Light::Sunset))
    }
}

fn meal(stop: &Stop) -> Meal {
    let words = Words::of([stop.id.as_str(), &stop.name, &stop.goal]);
    let meals = [(Meal::Breakfast, say::BREAKFAST), (Meal::Lunch, say::LUNCH), (Meal::Dinner, say::DINNER)];
    meals.into_iter().find(|(_, names)| words.has_any(names)).map_or(Meal::Other, |(meal, _)| meal)
}

fn sun(stop: &Stop, goal: &Words, both: &Words) -> Option<Light> {
    if stop.is_accommodation() || !both.has_any(&["sun*"]) {
        return None;
    }
    let is_for = |names: &[&str]| {
        let noun = names[0];
        let has = |words: &Words, patterns: &[&str]| {
            patterns.iter().any(|it| words.has_any(&[&it.replace('_', noun)]))
        };
        // A capital within a sentence marks a name, unless all of the sentence is in capitals.
        let is_a_name = stop
            .goal
            .split_whitespace()
            .skip(1)
            .any(|word| word.starts_with("Su") && word.to_lowercase().starts_with(noun));
        (goal.has_any(names) && !has(goal, say::NOT_FOR_THE_SUN) && !is_a_name)
            || has(&Words::of([stop.name.as_str()]), say::SUN_IN_A_NAME)
    };
    match (is_for(say::SUNSET), is_for(say::SUNRISE)) {
        (true, false) => Some(Light::Sunset),
        (false, true) => Some(Light::Sunrise),
        _ => None,
    }
}

fn night_sky(stop: &Stop, goal: &Words, both: &Words) -> Option<Light> {
    use Category::{Activity, Attraction, Nature, Other, Viewpoint};
    // An aurora that is only part of the stop's name, as that of a ship or a bridge, is not the one in the sky.
    let is_a_name =
        stop.goal.contains("Aurora") && stop.name.contains("Aurora") && !goal.has_any(&["borealis"]);
    let light = if goal.has_any(say::FAINT_SKY) && !is_a_name {
        Light::Night
    } else {
        goal.has_any(say::BRIGHT_SKY).then_some(Light::Dusk)?
    };
    let may_be_outdoors = matches!(stop.cat, None | Some(Activity | Attraction | Nature | Other | Viewpoint));
    (may_be_outdoors && !both.has_any(say::INDOORS)).then_some(light)
}

fn is_from_outside(stop: &Stop, goal: &Words) -> bool {
    let says_from_outside = goal.has_any(say::FROM_OUTSIDE);
    if !says_from_outside && !goal.has_any(say::OF_THE_OUTSIDE) {
        return false;
    }
    if goal.has_any(say::NOT_GOING_IN) {
        return true;
    }
    let is_long =
        stop.dur.as_ref().and_then(|dur| dur.min).is_some_and(|min| min.to_f64() >= HOURS_OF_A_FULL_VISIT);
    let sounds_like_a_visit = is_long || goal.has_any(&["visit", "tour", "explore"]);
    !goal.has_any(say::OF_THE_INSIDE) && (says_from_outside || !sounds_like_a_visit)
}

impl Words {
    pub(crate) fn name_a_meal(&self) -> bool {
        [say::BREAKFAST, say::LUNCH, say::DINNER].iter().any(|names| self.has_any(names))
    }

    /// Whether they leave time to eat once the day has begun.
    pub(crate) fn speak_of_eating(&self) -> bool {
        [say::LUNCH, say::DINNER, say::A_BITE].iter().any(|names| self.has_any(names))
    }
}

/// Whether a stop is a bed that travels along, and so has no one position.
pub(crate) fn is_a_moving_bed(stop: &Stop) -> bool {
    stop.is_accommodation() && Words::of([stop.name.as_str(), &stop.goal]).has_any(say::MOVING_BEDS)
}

/// Whether a route is a drive at which someone else is at the wheel.
pub(crate) fn is_a_taxi(route: &Route) -> bool {
    let words = || Words::of([route.id.as_str(), route.note.as_deref().unwrap_or_default()]);
    route.mode == Mode::Drive && words().has_any(say::TAXI) && !words().has_any(say::OWN_CAR)
}

/// Whether a route's words say that the traveller drives, whatever its mode.
pub(crate) fn speaks_of_driving(route: &Route) -> bool {
    Words::of(route.note.as_deref()).has_any(say::OWN_CAR)
}

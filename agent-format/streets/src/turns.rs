//! Turns that are forbidden, and what the others weigh.

use crate::network::{Lane, Network};
use crate::tags::Tags;
use crate::{Spot, Traveller};

/// A forbidden turn is still taken if nothing else leads on, as at the edge of a map.
const FORBIDDEN_SECONDS: f32 = 3600.0;

/// A sign such as "no left turn" or "straight on only".
#[derive(Clone, Debug)]
pub struct Restriction {
    /// From the last point before the junction to the first after it.
    course: Vec<Spot>,
    is_the_only_way: bool,
    binds_cars: bool,
    binds_bikes: bool,
}

impl Restriction {
    pub fn new(tags: &[(&str, &str)], course: Vec<Spot>) -> Option<Self> {
        let tags = Tags(tags);
        let rule = |key: &str, exception: &str| {
            let is_excepted = tags.get("except").split(';').any(|it| it.trim() == exception);
            let rule = [tags.get(key), tags.get("restriction")].into_iter().find(|it| !it.is_empty())?;
            let is_a_ban =
                (rule.starts_with("no_") && !rule.ends_with("on_red")) || rule.starts_with("only_");
            (is_a_ban && !is_excepted).then_some(rule)
        };
        let (cars, bikes) =
            (rule("restriction:motorcar", "motorcar"), rule("restriction:bicycle", "bicycle"));
        let is_the_only_way = cars.or(bikes)?.starts_with("only_");
        Some(Self { course, is_the_only_way, binds_cars: cars.is_some(), binds_bikes: bikes.is_some() })
    }

    fn binds(&self, traveller: Traveller) -> bool {
        (traveller == Traveller::Driver && self.binds_cars)
            || (traveller == Traveller::Cyclist && self.binds_bikes)
    }
}

/// A restriction, on the lanes of one network.
pub(crate) struct Sign {
    restriction: Restriction,
    /// The lanes that lead up to the turn, the last first.
    approach: Vec<Lane>,
    exit: Lane,
}

impl Network {
    /// Gives the lane at whose end it stands.
    pub(crate) fn put_up(&self, restriction: Restriction, junction: u32) -> Option<(Lane, Sign)> {
        let towards = |junction: u32, spot: Spot| {
            self.leaving(junction).find(|lane| self.course(*lane).nth(1) == Some(spot))
        };
        let mut lanes = vec![towards(junction, *restriction.course.first()?)?.reversed()];
        let mut passed = 1;
        while let Some(next) = restriction.course.get(passed + 1) {
            let lane = towards(self.end(*lanes.last()?), *next)?;
            passed += self.course(lane).count() - 1;
            lanes.push(lane);
        }
        let exit = lanes.pop()?;
        lanes.reverse();
        Some((*lanes.first()?, Sign { restriction, approach: lanes, exit }))
    }

    /// What it weighs to go from one lane into the next, in seconds. `came` are the lanes so far, the last first.
    pub(crate) fn turn(
        &self,
        came: impl Iterator<Item = Lane> + Clone,
        [from, to]: [Lane; 2],
        traveller: Traveller,
    ) -> f32 {
        let (turning, turning_back) = match traveller {
            Traveller::Driver => (10.0, 240.0),
            Traveller::Cyclist => (8.0, 30.0),
            Traveller::Walker | Traveller::Wheelchair => return 0.0,
        };
        let forbids = |sign: &Sign| {
            sign.restriction.binds(traveller)
                && (sign.exit == to) != sign.restriction.is_the_only_way
                && came.clone().take(sign.approach.len()).eq(sign.approach.iter().copied())
        };
        let is_a_choice = self.leaving(self.end(from)).len() > 2;
        if self.signs.get(&from).is_some_and(|signs| signs.iter().any(forbids)) {
            FORBIDDEN_SECONDS
        } else if to == from.reversed() {
            turning_back
        } else if is_a_choice {
            let [back, on] = [from.reversed(), to].map(|lane| self.heading(lane));
            // From 0 for straight on, through 1 for a right angle, to 2.
            turning * (1.0 + back[0] * on[0] + back[1] * on[1])
        } else {
            0.0
        }
    }
}

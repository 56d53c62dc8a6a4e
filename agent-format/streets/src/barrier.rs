//! Gates, bollards, stiles and kerbs: who gets past a point of a street.

use crate::Traveller::{self, Cyclist, Driver, Walker, Wheelchair};
use crate::tags::{Access, Tags};

/// A private gate is passed only by those who have no other way to their stop.
const PRIVATE_SECONDS: u16 = 900;

/// For each traveller, the seconds that it weighs in the choice of a way. `None` if they cannot pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Barrier([Option<u16>; 4]);

impl Barrier {
    pub(crate) const OPEN: Self = Self([Some(0); 4]);
    pub(crate) const CLOSED: Self = Self([None; 4]);

    /// `None` for a node that is in nobody's way.
    pub fn new(tags: &[(&str, &str)]) -> Option<Self> {
        let tags = Tags(tags);
        if tags.get("barrier").is_empty() && tags.get("kerb").is_empty() {
            return None;
        }
        Some(Self([Walker, Wheelchair, Cyclist, Driver].map(|it| weight(tags, it))))
            .filter(|it| *it != Self::OPEN)
    }

    pub(crate) fn seconds(self, traveller: Traveller) -> Option<u16> {
        self.0[traveller as usize]
    }
}

fn is_built_against(tags: Tags<'_>, traveller: Traveller) -> bool {
    let is_high = matches!(tags.get("kerb"), "raised" | "regular" | "normal" | "rolled");
    match tags.get("barrier") {
        "fence" | "wall" | "hedge" | "retaining_wall" | "ditch" => true,
        "stile" | "turnstile" | "full-height_turnstile" | "kissing_gate" | "horse_stile" => {
            traveller != Walker
        }
        "step" | "log" | "debris" => matches!(traveller, Wheelchair | Driver),
        "bollard" | "block" | "chain" | "rope" | "planter" | "cycle_barrier" | "motorcycle_barrier"
        | "jersey_barrier" | "bus_trap" | "sump_buster" | "wicket_gate" => traveller == Driver,
        // A crossing has its kerbs tagged on the node that it shares with the road, so they stop no car.
        _ => is_high && traveller == Wheelchair,
    }
}

fn weight(tags: Tags<'_>, traveller: Traveller) -> Option<u16> {
    let is_barred = is_built_against(tags, traveller);
    let keys: &[&str] = match traveller {
        // `foot=yes` gets no wheelchair over a stile.
        Wheelchair if is_barred || tags.get("wheelchair") == "no" => &["wheelchair"],
        Walker | Wheelchair => &["foot"],
        Cyclist => &["bicycle", "vehicle"],
        Driver => &["motorcar", "motor_vehicle", "vehicle"],
    };

    // A lock is for whoever the gate does not name.
    match tags.access(keys, if is_barred || tags.get("locked") == "yes" { Access::No } else { Access::Yes }) {
        Access::No => None,
        Access::Private => Some(PRIVATE_SECONDS),

        _ => Some(0),
    }
}

#[cfg(test)]
mod tests {
    use super::Barrier;

    #[test]
    fn tags_say_who_gets_past() {
        // On foot, in a wheelchair, by bike and by car: open, only if need be, or closed.
        for (tags, expected) in [
            ("barrier=toll_booth", "oooo"),
            ("barrier=gate", "oooo"),
            ("barrier=gate,locked=yes", "xxxx"),
            ("barrier=gate,locked=yes,foot=yes", "ooxx"),
            ("barrier=gate,access=private,foot=yes", "oo??"),
            ("barrier=gate,wheelchair=no", "oxoo"),
            ("barrier=stile,foot=yes", "oxxx"),
            ("barrier=kissing_gate,wheelchair=yes", "ooxx"),
            ("barrier=bollard,access=yes", "ooox"),
            ("barrier=bollard,motorcar=yes", "oooo"),
            ("highway=crossing,kerb=raised", "oxoo"),
            ("barrier=kerb,kerb=lowered", "oooo"),
            ("barrier=fence", "xxxx"),
        ] {
            let pairs: Vec<_> = tags.split(',').filter_map(|tag| tag.split_once('=')).collect();
            let sign = |seconds: Option<u16>| seconds.map_or('x', |it| if it == 0 { 'o' } else { '?' });
            assert_eq!(
                String::from_iter(Barrier::new(&pairs).unwrap_or(Barrier::OPEN).0.map(sign)),
                expected,
                "{tags}"
            );
        }
    }
}

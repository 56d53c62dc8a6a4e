//! Whether an object of the map is still what its name says.
//!
//! A tag such as `disused:shop` may be about this place, or about what was there before it.

use oitin_core::place_names::kinds::{FORMER, Kind, kinds};

/// An object with one of these is in use, whatever it once was.
#[rustfmt::skip]
const USES: [&str; 13] = [
    "amenity", "shop", "tourism", "leisure", "historic", "office", "craft", "club", "healthcare", "man_made", "natural",
    "place", "highway",
];
const TORN_DOWN: [&str; 3] = ["demolished:", "removed:", "razed:"];

pub(super) struct Standing {
    /// What it is, or what it was if it is gone.
    pub(super) kinds: Vec<Kind>,
    pub(super) is_gone: bool,
}

impl Standing {
    pub(super) fn of<'t>(tag: impl Fn(&str) -> Option<&'t str> + Copy, has_a_past: bool) -> Self {
        let now = kinds(tag, "");
        let has_a_use = now.iter().any(|kind| *kind != Kind::Building)
            || USES.iter().any(|key| tag(key).is_some_and(|value| !matches!(value, "no" | "vacant")));
        let is_for_visitors = tag("historic").is_some() || tag("tourism") == Some("attraction");
        let is_out_of_use = [tag("disused"), tag("abandoned")].contains(&Some("yes")) && !is_for_visitors;
        let is_vacant = tag("shop") == Some("vacant");
        let is_marked = is_out_of_use || is_vacant || matches!(tag("opening_hours"), Some("closed" | "off"));

        let former = FORMER
            .iter()
            .filter(|_| has_a_past)
            .map(|prefix| (*prefix, kinds(tag, prefix)))
            .find(|(_, kinds)| !kinds.is_empty());
        match former.filter(|_| !has_a_use) {
            Some((prefix, was)) => {
                let is_gone = is_marked || has_ended(tag, prefix, was[0]);
                Self { kinds: if is_gone || now.is_empty() { was } else { now }, is_gone }
            }
            None if is_marked && !has_a_use => {
                Self { kinds: vec![if is_vacant { Kind::Shop } else { Kind::Building }], is_gone: true }
            }
            None => Self { kinds: now, is_gone: is_marked },
        }
    }
}

/// Whether what the object's name stands for ended when it stopped being a `was`.
fn has_ended<'t>(tag: impl Fn(&str) -> Option<&'t str>, prefix: &str, was: Kind) -> bool {
    let is_a_building = tag("building").is_some();
    if TORN_DOWN.contains(&prefix) && !is_a_building {
        return true;
    }
    // People go to see a ghost town or a ruin for what it was.
    let still_stands = matches!(
        was,
        Kind::Settlement | Kind::Castle | Kind::Tower | Kind::Bridge | Kind::Cemetery | Kind::Building
    );
    let old_name = tag(&format!("{prefix}name")).or(tag("old_name"));
    let has_a_new_name = old_name.zip(tag("name")).is_some_and(|(old, new)| old != new);
    let is_a_landmark = is_a_building && (tag("heritage").is_some() || tag("wikidata").is_some());
    let outlives_its_tenant = is_a_landmark && was.is_business();
    !(still_stands || has_a_new_name || outlives_its_tenant)
}

#[cfg(test)]
mod tests {
    use super::Standing;

    #[test]
    fn a_former_use_closes_only_the_place_that_had_it() {
        for (tags, is_gone) in [
            ("name=Tasca disused:amenity=restaurant", true),
            ("name=Tasca building=yes disused:amenity=restaurant", true),
            ("name=Tasca amenity=restaurant disused=yes", true),
            ("name=Museu building=yes wikidata=Q1 disused:tourism=museum", true),
            ("name=Torre demolished:building=yes", true),
            ("name=Tasca amenity=restaurant disused:shop=bakery", false),
            ("name=Atelier craft=potter was:amenity=bar", false),
            ("name=Palácio building=yes wikidata=Q1 was:amenity=cafe", false),
            ("name=Casa building=yes disused:shop=books disused:name=Livraria", false),
            ("name=Aldeia abandoned:place=village", false),
            ("name=Forte historic=fort abandoned=yes", false),
        ] {
            let tag = |key: &str| tags.split(' ').find_map(|tag| tag.strip_prefix(key)?.strip_prefix('='));
            assert_eq!(Standing::of(tag, true).is_gone, is_gone, "{tags}");
        }
    }
}

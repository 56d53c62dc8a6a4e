//! Reading the places that a trip needs from an extract.
//!
//! One pass over all blocks finds the objects. Only the blocks that hold their ways and nodes are then read again.

use std::path::Path;

use anyhow::{Context, Result};
use oitin_engine::locate::{ObjectId, Place, Search};
use osmpbf::{Element, RelMemberType};

use super::pbf::{Extract, id_of, position};

/// A wanted object, with the objects that give it a position. A node has only itself.
struct Wanted {
    id: ObjectId,
    tags: Vec<(String, String)>,
    parts: Vec<ObjectId>,
}

pub fn read(paths: &[&Path], search: &Search) -> Result<Vec<Place>> {
    let mut all = Vec::new();
    for path in paths {
        all.extend(places(path, search).with_context(|| format!("cannot read the map {}", path.display()))?);
    }
    Ok(all)
}

fn places(path: &Path, search: &Search) -> Result<Vec<Place>> {
    let wants = search.wants();
    let (extract, mut wanted) = Extract::scan(path, |element, tags| {
        let id = id_of(element);
        let owned = || tags.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect();
        wants(id, tags).then(|| Wanted { id, tags: owned(), parts: parts(element) })
    })?;
    wanted.sort_by_key(|object| object.id);

    let parts = || wanted.iter().flat_map(|object| object.parts.iter().copied());
    let ways = parts().filter(|id| matches!(id, ObjectId::Way(_))).collect();
    let nodes_of_ways = extract.fetch(ways, |element| match element {
        Element::Way(way) => Some(way.refs().map(ObjectId::Node).collect::<Vec<_>>()),
        _ => None,
    })?;
    let nodes =
        parts().chain(nodes_of_ways.values().flatten().copied()).filter(|id| matches!(id, ObjectId::Node(_)));
    let points = extract.fetch(nodes.collect(), |element| {
        Some(position(element)?.map(|part| f64::from(part) / 1e7).into())
    })?;

    // An extract that was cut out of a larger map lacks some parts of the objects on its edge.
    let place = |object: Wanted| {
        let nodes = object
            .parts
            .iter()
            .flat_map(|part| nodes_of_ways.get(part).map_or(std::slice::from_ref(part), Vec::as_slice));
        let points: Vec<(f64, f64)> = nodes.filter_map(|node| points.get(node).copied()).collect();
        Place::new(object.id, object.tags, &points)
    };
    Ok(wanted.into_iter().filter_map(place).collect())
}

fn parts(element: &Element<'_>) -> Vec<ObjectId> {
    match element {
        Element::Way(way) => way.refs().map(ObjectId::Node).collect(),
        Element::Relation(relation) => {
            let part = |member: osmpbf::RelMember<'_>| match member.member_type {
                RelMemberType::Node => Some(ObjectId::Node(member.member_id)),
                RelMemberType::Way => Some(ObjectId::Way(member.member_id)),
                RelMemberType::Relation => None,
            };
            relation.members().filter_map(part).collect()
        }
        node => vec![id_of(node)],
    }
}

//! The one kind of record in an index.

use anyhow::Result;
use oitin_engine::locate::ObjectId;
use oitin_streets::Spot;
use serde::{Deserialize, Serialize};

use crate::format::Bounds;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Feature<'t> {
    /// Only a place has these: 0 for a node, 1 for a way or 2 for a relation, its number, and its reach in metres.
    pub object: Option<(u8, i64, u32)>,
    #[serde(borrow)]
    pub tags: Vec<(&'t str, &'t str)>,
    /// As it is stored, each point is the step from the one before.
    pub lines: Vec<Vec<Spot>>,
}

impl<'t> Feature<'t> {
    pub fn tag(&self, key: &str) -> &'t str {
        self.tags.iter().find(|(own, _)| *own == key).map_or("", |(_, value)| value)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.lines.iter().flatten())
    }

    pub fn id(&self) -> Option<ObjectId> {
        let (kind, number, _) = self.object?;
        [ObjectId::Node, ObjectId::Way, ObjectId::Relation].get(usize::from(kind)).map(|id| id(number))
    }

    /// The features of an unpacked block. Before each stands the step from the last one's origin to its own.
    pub fn all_in(mut bytes: &'t [u8]) -> Result<Vec<Self>> {
        let add = |spot: Spot, step: Spot| [0, 1].map(|axis| spot[axis].wrapping_add(step[axis]));
        let (mut features, mut origin) = (Vec::new(), [0, 0]);
        while !bytes.is_empty() {
            let ((step, mut feature), rest): ((Spot, Self), _) = postcard::take_from_bytes(bytes)?;
            (origin, bytes) = (add(origin, step), rest);
            let mut last = origin;
            for spot in feature.lines.iter_mut().flatten() {
                last = add(last, *spot);
                *spot = last;
            }
            features.push(feature);
        }
        Ok(features)
    }
}

//! From a name's keys to the blocks that have it.

use std::collections::BTreeSet;

use anyhow::Result;
use oitin_core::model::digest;
use oitin_engine::locate::index::{Lookup, vocabulary_digest};
use rustc_hash::FxHashMap;

use crate::Index;
use crate::format::{Bounds, Layer};
use oitin_core::world::{Disc, Position};

/// A key that is in more blocks is followed only if a name has no rarer one.
const MOST_BLOCKS: usize = 24;
/// A name that is in no more blocks shows where a trip is.
const FEW_BLOCKS: usize = 2;
/// A namesake that is farther from there is passed over, if a nearer one fits.
const NEAR_KM: f64 = 40.0;

/// A block of keys: the steps from each hash to the next, and the block of places that each is in.
pub(crate) type Postings = (Vec<u32>, Vec<u32>);

/// An index keeps only its first bits. Keys that share them cost no more than a block that is read in vain.
pub(crate) fn hash(key: &str) -> u32 {
    // FNV's own high bits hardly depend on the last letter.
    (digest(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

impl Index {
    /// The blocks of places that may hold what is looked up. Given some places that the trip is `near`, it prefers the
    /// blocks around those, and around each name that the map has only once.
    pub(crate) fn look_up(&self, lookups: &[Lookup], near: Option<&[Position]>) -> Result<Vec<usize>> {
        let directory = &self.contents()?.directory;
        // Keys that were made by another vocabulary would miss some names.
        if directory.vocabulary != vocabulary_digest() {
            return self.blocks_where(|block| block.layer <= Layer::Places);
        }
        let mut read: FxHashMap<usize, Postings> = FxHashMap::default();
        let mut blocks_of = |key: &String| {
            let wanted = hash(key).unbounded_shr(32_u32.saturating_sub(directory.key_bits));
            let Some(number) = directory.keys.partition_point(|(first, _)| *first <= wanted).checked_sub(1)
            else {
                return Ok(Vec::new());
            };
            let (hashes, blocks) = match read.entry(number) {
                std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
                std::collections::hash_map::Entry::Vacant(new) => {
                    new.insert(self.postings(directory.blocks.len() + number)?)
                }
            };
            let from = hashes.partition_point(|hash| *hash < wanted);
            let own = hashes.iter().zip(blocks).skip(from).take_while(|(hash, _)| **hash == wanted);
            anyhow::Ok(
                own.map(|(_, block)| *block as usize)
                    .filter(|it| *it < directory.blocks.len())
                    .collect::<Vec<_>>(),
            )
        };
        let all = lookups
            .iter()
            .map(|keys| keys.iter().map(&mut blocks_of).collect())
            .collect::<Result<Vec<Vec<Vec<usize>>>>>()?;
        let rare: BTreeSet<&usize> = all
            .iter()
            .filter(|lists| lists.len() == 1 && lists[0].len() <= FEW_BLOCKS)
            .flatten()
            .flatten()
            .collect();
        let small = rare.into_iter().map(|block| directory.blocks[*block].bounds);
        let anchors: Vec<Bounds> = small
            .chain(near.into_iter().flatten().map(|it| Bounds::around(Disc { middle: *it, km: 0.0 })))
            .collect();
        let anchors: Vec<Bounds> =
            anchors.into_iter().map(|it| it.widened(NEAR_KM)).filter(|_| near.is_some()).collect();
        let is_near = |block: &usize| anchors.iter().any(|it| it.touch(directory.blocks[*block].bounds));
        let mut found = BTreeSet::new();
        for lists in all {
            let rarest = lists.iter().map(Vec::len).filter(|length| *length > 0).min().unwrap_or(0);
            for list in lists.into_iter().filter(|list| list.len() <= rarest.max(MOST_BLOCKS)) {
                let has_near = list.len() > FEW_BLOCKS && list.iter().any(is_near);
                found.extend(list.into_iter().filter(|block| !has_near || is_near(block)));
            }
        }
        Ok(found.into_iter().collect())
    }

    fn postings(&self, number: usize) -> Result<Postings> {
        let (mut hashes, blocks): Postings = self.block(number, |bytes| Ok(postcard::from_bytes(bytes)?))?;
        for at in 1..hashes.len() {
            hashes[at] = hashes[at].wrapping_add(hashes[at - 1]);
        }
        Ok((hashes, blocks))
    }
}

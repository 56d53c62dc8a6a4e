//! From a name's keys to the blocks that have it.

use std::collections::BTreeSet;

use anyhow::Result;
use oitin_core::model::digest;
use oitin_engine::locate::index::{Lookup, vocabulary_digest};
use rustc_hash::FxHashMap;

use crate::Index;
use crate::format::Layer;

/// A key that is in more blocks is followed only if a name has no rarer one.
const MOST_BLOCKS: usize = 24;

/// A block of keys: the steps from each hash to the next, and the block of places that each is in.
pub(crate) type Postings = (Vec<u32>, Vec<u32>);

/// An index keeps only its first bits. Keys that share them cost no more than a block that is read in vain.
pub(crate) fn hash(key: &str) -> u32 {
    // FNV's own high bits hardly depend on the last letter.
    (digest(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

impl Index {
    /// The blocks of places that may hold what is looked up.
    pub(crate) fn look_up(&self, lookups: &[Lookup]) -> Result<Vec<usize>> {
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
            anyhow::Ok(own.map(|(_, block)| *block as usize).collect::<Vec<_>>())
        };
        let mut found = BTreeSet::new();
        for keys in lookups {
            let lists = keys.iter().map(&mut blocks_of).collect::<Result<Vec<_>>>()?;
            let rarest = lists.iter().map(Vec::len).filter(|length| *length > 0).min().unwrap_or(0);
            found.extend(lists.into_iter().filter(|list| list.len() <= rarest.max(MOST_BLOCKS)).flatten());
        }
        Ok(found.into_iter().filter(|block| *block < directory.blocks.len()).collect())
    }

    fn postings(&self, number: usize) -> Result<Postings> {
        let (mut hashes, blocks): Postings = self.block(number, |bytes| Ok(postcard::from_bytes(bytes)?))?;
        for at in 1..hashes.len() {
            hashes[at] = hashes[at].wrapping_add(hashes[at - 1]);
        }
        Ok((hashes, blocks))
    }
}

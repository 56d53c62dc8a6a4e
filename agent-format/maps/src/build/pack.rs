//! Sorting features along a Hilbert curve, so that those of one block lie together, and writing the blocks.

use std::io::Write;

use anyhow::Result;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use oitin_engine::locate::index as places;
use oitin_streets::Spot;
use rayon::prelude::*;

use crate::feature::Feature;
use crate::format::{About, Block, Bounds, Directory, Layer, MAGIC, MOST_UNPACKED};
use crate::keys::{Postings, hash};

/// Before packing. Larger blocks pack better, and smaller ones are quicker to read.
const BLOCK_BYTES: usize = 64 << 10;
const KEYS_A_BLOCK: usize = 2048;
/// A hash has this many bits more than it takes to count the keys, so that few are alike.
const SPARE_BITS: u32 = 10;
/// Features of over 3 km have blocks of their own, as they would widen the bounds of any other.
const LARGE: u32 = 30_000;

struct Record {
    layer: Layer,
    is_large: bool,
    /// Where it is on the curve.
    order: u64,
    origin: Spot,
    bytes: std::ops::Range<u32>,
}

/// The features that came from one block of an extract.
#[derive(Default)]
pub(super) struct Records {
    records: Vec<Record>,
    bytes: Vec<u8>,
    bounds: Option<Bounds>,
}

fn step(from: Spot, to: Spot) -> Spot {
    [0, 1].map(|axis| to[axis] - from[axis])
}

impl Records {
    pub fn push(&mut self, layer: Layer, mut feature: Feature<'_>) -> Result<()> {
        let (bounds, origin, start) =
            (feature.bounds(), feature.lines[0][0], u32::try_from(self.bytes.len())?);
        let mut last = origin;
        feature
            .lines
            .iter_mut()
            .flatten()
            .for_each(|spot| *spot = step(std::mem::replace(&mut last, *spot), *spot));
        self.bytes = postcard::to_extend(&feature, std::mem::take(&mut self.bytes))?;
        self.bounds = Some(self.bounds().with(bounds));
        let [lat, lng] = bounds.middle().map(|part| (part + 180_000_000) as u32);
        let (order, bytes) = (fast_hilbert::xy2h(lat, lng, 29), start..u32::try_from(self.bytes.len())?);
        self.records.push(Record { layer, is_large: bounds.size() > LARGE, order, origin, bytes });
        Ok(())
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds.unwrap_or(Bounds::EMPTY)
    }
}

fn pack(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    let mut packed = encoder.finish()?;
    packed.shrink_to_fit();
    Ok(packed)
}

/// A block's entry in the directory, its bytes, and the hashes of its keys.
fn block(records: &[(&Record, &[u8])]) -> Result<(Block, Vec<u8>, Vec<u32>)> {
    let (mut bytes, mut origin) = (Vec::new(), [0, 0]);
    for (record, all) in records {
        bytes =
            postcard::to_extend(&step(std::mem::replace(&mut origin, record.origin), record.origin), bytes)?;
        bytes.extend(&all[record.bytes.start as usize..record.bytes.end as usize]);
    }
    let (features, packed) = (Feature::all_in(&bytes)?, pack(&bytes)?);
    let mut hashes: Vec<u32> = places::keys(features.iter().filter_map(|it| Some((it.id()?, &it.tags[..]))))
        .iter()
        .map(|key| hash(key))
        .collect();
    hashes.sort_unstable();
    hashes.dedup();
    let bounds = features.iter().map(Feature::bounds).fold(Bounds::EMPTY, Bounds::with);
    Ok((Block { layer: records[0].0.layer, bounds, bytes: packed.len().try_into()? }, packed, hashes))
}

/// Each block of keys, with its first hash.
fn key_blocks(mut keys: Vec<(u32, u32)>) -> Result<Vec<(u32, Vec<u8>)>> {
    keys.par_sort_unstable();
    keys.dedup();
    let (mut chunks, mut rest) = (Vec::new(), &keys[..]);
    while let Some((last, _)) = rest.get(KEYS_A_BLOCK).or(rest.last()) {
        chunks.extend(rest.split_off(..rest.partition_point(|(hash, _)| hash <= last)));
    }
    let block = |keys: &[(u32, u32)]| {
        let before = [0].into_iter().chain(keys.iter().map(|(hash, _)| *hash));
        let postings: Postings =
            keys.iter().zip(before).map(|((hash, block), before)| (hash - before, *block)).unzip();
        Ok((keys[0].0, pack(&postcard::to_stdvec(&postings)?)?))
    };
    chunks.into_par_iter().map(block).collect()
}

pub(super) fn write(about: &About, all: Vec<Records>, index: impl Write) -> Result<()> {
    let mut records: Vec<(&Record, &[u8])> =
        all.iter().flat_map(|it| it.records.iter().map(|record| (record, &it.bytes[..]))).collect();
    records.par_sort_by_key(|(record, _)| (record.layer, record.is_large, record.order));
    let mut filled = 0;
    let together = |(a, _): &(&Record, &[u8]), (b, _): &(&Record, &[u8])| {
        filled += a.bytes.len();
        let has_room = filled < BLOCK_BYTES && (a.layer, a.is_large) == (b.layer, b.is_large);
        filled *= usize::from(has_room);
        has_room
    };
    let blocks = records
        .chunk_by(together)
        .collect::<Vec<_>>()
        .into_par_iter()
        .map(block)
        .collect::<Result<Vec<_>>>()?;
    drop(records);
    drop(all);

    let count: usize = blocks.iter().map(|(.., hashes)| hashes.len()).sum();
    let key_bits = (count.max(1).ilog2() + SPARE_BITS).min(32);
    let keys = blocks
        .iter()
        .zip(0..)
        .flat_map(|((.., hashes), number)| hashes.iter().map(move |hash| (hash >> (32 - key_bits), number)));
    let keys = key_blocks(keys.collect())?;
    let directory = Directory {
        blocks: blocks.iter().map(|(block, ..)| *block).collect(),
        keys: keys.iter().map(|(first, bytes)| (*first, bytes.len() as u32)).collect(),
        key_bits,
        vocabulary: places::vocabulary_digest(),
    };
    let blocks = blocks.iter().map(|(_, bytes, _)| bytes).chain(keys.iter().map(|(_, bytes)| bytes));
    write_parts(about, &directory, blocks, index)
}

pub(super) fn write_timetable(about: &About, feed: &[u8], index: impl Write) -> Result<()> {
    anyhow::ensure!((feed.len() as u64) < MOST_UNPACKED, "it has too many different trips to keep");
    let packed = pack(feed)?;
    let block = Block { layer: Layer::Timetable, bounds: about.bounds, bytes: u32::try_from(packed.len())? };
    let directory = Directory { blocks: vec![block], keys: Vec::new(), key_bits: 0, vocabulary: 0 };
    write_parts(about, &directory, [&packed].into_iter(), index)
}

fn write_parts<'b>(
    about: &About,
    directory: &Directory,
    mut blocks: impl Iterator<Item = &'b Vec<u8>>,
    mut index: impl Write,
) -> Result<()> {
    index.write_all(MAGIC)?;
    for section in [serde_json::to_vec(about)?, pack(&postcard::to_stdvec(directory)?)?] {
        index.write_all(&u32::try_from(section.len())?.to_le_bytes())?;
        index.write_all(&section)?;
    }
    blocks.try_for_each(|bytes| index.write_all(bytes))?;
    Ok(index.flush()?)
}

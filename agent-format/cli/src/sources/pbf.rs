//! Going through an `.osm.pbf` file on every core, and coming back to the blocks that are needed again.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Seek};
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use oitin_engine::locate::ObjectId;
use osmpbf::{Blob, BlobDecode, BlobReader, ByteOffset, Element, HeaderBBox, PrimitiveBlock};
use rayon::prelude::*;

use crate::batch::Progress;

pub type Tags<'t> = [(&'t str, &'t str)];

/// A file that has been found to be whole.
pub struct Extract<'p> {
    path: &'p Path,
    blocks: Vec<Block>,
    /// What it says that it covers.
    bounds: Option<HeaderBBox>,
}

/// Where a block is in the file, and which ids it may hold.
struct Block {
    offset: ByteOffset,
    ids: RangeInclusive<ObjectId>,
}

/// What `take` makes of the objects of a block, and the range of their ids unless it is empty.
fn sift<T>(
    block: &PrimitiveBlock,
    take: impl Fn(&Element<'_>, &Tags<'_>) -> Option<T>,
) -> (Option<RangeInclusive<ObjectId>>, Vec<T>) {
    let mut ids: Option<(ObjectId, ObjectId)> = None;
    let (mut taken, mut tags) = (Vec::new(), Vec::new());
    for element in block.elements() {
        let id = id_of(&element);
        ids = Some(ids.map_or((id, id), |(least, greatest)| (least.min(id), greatest.max(id))));
        tags.clear();
        match &element {
            Element::Node(node) => tags.extend(node.tags()),
            Element::DenseNode(node) => tags.extend(node.tags()),
            Element::Way(way) => tags.extend(way.tags()),
            Element::Relation(relation) => tags.extend(relation.tags()),
        }
        taken.extend(take(&element, &tags));
    }
    (ids.map(|(least, greatest)| least..=greatest), taken)
}

impl<'p> Extract<'p> {
    /// Reads the whole file, and gives what `take` makes of its objects, in no order.
    pub fn scan<T: Send>(
        path: &'p Path,
        take: impl Fn(&Element<'_>, &Tags<'_>) -> Option<T> + Sync,
    ) -> Result<(Self, Vec<T>)> {
        let mut file = BufReader::new(File::open(path)?);
        let length = file.get_ref().metadata()?.len();
        let mut reader = BlobReader::new_seekable(&mut file)?;
        let first = reader.next().and_then(Result::ok);
        let Some(Ok(BlobDecode::OsmHeader(header))) = first.as_ref().map(Blob::decode) else {
            bail!("it is not an OpenStreetMap extract in the .osm.pbf format");
        };
        if let Some(feature) = header
            .required_features()
            .iter()
            .find(|it| !matches!(it.as_str(), "OsmSchema-V0.6" | "DenseNodes"))
        {
            bail!("it needs the feature {feature}; use an extract of today's map, without its history");
        }

        let progress = Progress::new(length);
        let scanned = reader.by_ref().par_bridge().map(|blob| {
            let blob = blob?;
            let offset = blob.offset().context("a block has no place in the file")?;
            progress.reach(offset.0);
            let BlobDecode::OsmData(block) = blob.decode()? else { return Ok(None) };
            let (ids, taken) = sift(&block, &take);
            Ok(ids.map(|ids| (Block { offset, ids }, taken)))
        });
        let scanned: Vec<(Block, Vec<T>)> = scanned
            .filter_map(Result::transpose)
            .collect::<Result<_>>()
            .context("it is cut short or damaged; download it again")?;
        ensure!(ends_with_a_block(&mut file, length)?, "it is cut short; download it again");
        let (mut blocks, taken): (Vec<Block>, Vec<Vec<T>>) = scanned.into_iter().unzip();
        blocks.sort_by_key(|block| block.offset.0);
        Ok((Self { path, blocks, bounds: header.bbox() }, taken.into_iter().flatten().collect()))
    }

    /// Reads again the blocks whose ids `may_hold` what is wanted, in the order of the file.
    pub fn reread<T: Send>(
        &self,
        may_hold: impl Fn(&RangeInclusive<ObjectId>) -> bool,
        take: impl Fn(&Element<'_>, &Tags<'_>) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
        let blocks: Vec<&Block> = self.blocks.iter().filter(|block| may_hold(&block.ids)).collect();
        let progress = Progress::new(blocks.len() as u64);
        let from_block = |block: &&Block| -> Result<Vec<T>> {
            progress.advance();
            let block = BlobReader::seekable_from_path(self.path)?
                .blob_from_offset(block.offset)?
                .to_primitiveblock()?;
            Ok(sift(&block, &take).1)
        };
        let found: Vec<Vec<T>> = blocks.par_iter().map(from_block).collect::<Result<_>>()?;
        Ok(found.into_iter().flatten().collect())
    }

    /// What `take` makes of each of these objects.
    pub fn fetch<T: Send>(
        &self,
        mut ids: Vec<ObjectId>,
        take: impl Fn(&Element<'_>) -> Option<T> + Sync,
    ) -> Result<BTreeMap<ObjectId, T>> {
        ids.sort_unstable();
        let may_hold = |range: &RangeInclusive<ObjectId>| {
            ids.get(ids.partition_point(|id| id < range.start())).is_some_and(|id| range.contains(id))
        };
        let wanted = |element: &Element<'_>, _: &Tags<'_>| {
            ids.binary_search(&id_of(element)).ok()?;
            Some((id_of(element), take(element)?))
        };
        Ok(self.reread(may_hold, wanted)?.into_iter().collect())
    }

    /// False if the file says that it does not cover this point.
    pub fn may_cover(&self, [lat, lng]: [f64; 2]) -> bool {
        self.bounds
            .as_ref()
            .is_none_or(|it| (it.bottom..=it.top).contains(&lat) && (it.left..=it.right).contains(&lng))
    }
}

/// The reader takes a file that stops within the length of a block's header for one that is complete.
fn ends_with_a_block(file: &mut BufReader<File>, length: u64) -> Result<bool> {
    file.rewind()?;
    let mut reader = BlobReader::new_seekable(file)?;
    let mut end = 0;
    while let Some(header) = reader.next_header_skip_blob() {
        header?;
        end = reader.seek_raw(std::io::SeekFrom::Current(0))?;
    }
    Ok(end == length)
}

pub fn id_of(element: &Element<'_>) -> ObjectId {
    match element {
        Element::Node(node) => ObjectId::Node(node.id()),
        Element::DenseNode(node) => ObjectId::Node(node.id()),
        Element::Way(way) => ObjectId::Way(way.id()),
        Element::Relation(relation) => ObjectId::Relation(relation.id()),
    }
}

/// That of a node, in ten-millionths of a degree north and east.
pub fn position(element: &Element<'_>) -> Option<[i32; 2]> {
    match element {
        Element::Node(node) => Some([node.decimicro_lat(), node.decimicro_lon()]),
        Element::DenseNode(node) => Some([node.decimicro_lat(), node.decimicro_lon()]),
        _ => None,
    }
}

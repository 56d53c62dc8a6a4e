//! Reading the objects that a trip needs from an `.osm.pbf` file.
//!
//! One pass over all blocks finds the objects. Only the blocks that hold their ways and nodes are then read again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufReader, Seek};
use std::ops::RangeInclusive;
use std::path::Path;

use crate::locate::{Locator, ObjectId, Place};
use anyhow::{Context, Result, bail, ensure};
use osmpbf::{Blob, BlobDecode, BlobReader, ByteOffset, Element, PrimitiveBlock, RelMemberType};
use rayon::prelude::*;

use crate::cli::batch::Progress;

/// A wanted object, with the objects that give it a position. A node has only itself.
struct Wanted {
    id: ObjectId,
    tags: Vec<(String, String)>,
    parts: Vec<ObjectId>,
}

/// Where a block is in the file, and which ids it may hold.
struct Block {
    offset: ByteOffset,
    ids: RangeInclusive<ObjectId>,
}

pub fn read(path: &Path, locator: &Locator<'_>) -> Result<Vec<Place>> {
    places(path, locator).with_context(|| format!("cannot read the map {}", path.display()))
}

fn places(path: &Path, locator: &Locator<'_>) -> Result<Vec<Place>> {
    let (blocks, mut wanted) = scan(path, locator)?;
    wanted.sort_by_key(|object| object.id);

    let parts = || wanted.iter().flat_map(|object| object.parts.iter().copied());
    let ways = parts().filter(|id| matches!(id, ObjectId::Way(_))).collect();
    let nodes_of_ways = fetch(path, &blocks, &ways, |element| match element {
        Element::Way(way) => Some(way.refs().map(ObjectId::Node).collect::<Vec<_>>()),
        _ => None,
    })?;
    let nodes =
        parts().chain(nodes_of_ways.values().flatten().copied()).filter(|id| matches!(id, ObjectId::Node(_)));
    let points = fetch(path, &blocks, &nodes.collect(), |element| match element {
        Element::Node(node) => Some((node.lat(), node.lon())),
        Element::DenseNode(node) => Some((node.lat(), node.lon())),
        _ => None,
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

fn scan(path: &Path, locator: &Locator<'_>) -> Result<(Vec<Block>, Vec<Wanted>)> {
    let mut file = BufReader::new(File::open(path)?);
    let length = file.get_ref().metadata()?.len();
    let mut reader = BlobReader::new_seekable(&mut file)?;
    let first = reader.next().and_then(Result::ok);
    let Some(Ok(BlobDecode::OsmHeader(header))) = first.as_ref().map(Blob::decode) else {
        bail!("it is not an OpenStreetMap extract in the .osm.pbf format");
    };
    if let Some(feature) =
        header.required_features().iter().find(|it| !matches!(it.as_str(), "OsmSchema-V0.6" | "DenseNodes"))
    {
        bail!("it needs the feature {feature}; use an extract of today's map, without its history");
    }

    let progress = Progress::new(length);
    let scanned = reader.by_ref().par_bridge().map(|blob| {
        let blob = blob?;
        let offset = blob.offset().context("a block has no place in the file")?;
        progress.reach(offset.0);
        Ok(match blob.decode()? {
            BlobDecode::OsmData(block) => sift(&block, offset, locator),
            _ => None,
        })
    });
    let scanned: Vec<(Block, Vec<Wanted>)> = scanned
        .filter_map(Result::transpose)
        .collect::<Result<_>>()
        .context("it is cut short or damaged; download it again")?;
    ensure!(ends_with_a_block(&mut file, length)?, "it is cut short; download it again");
    let (blocks, wanted): (Vec<Block>, Vec<Vec<Wanted>>) = scanned.into_iter().unzip();
    Ok((blocks, wanted.into_iter().flatten().collect()))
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

fn id_of(element: &Element<'_>) -> ObjectId {
    match element {
        Element::Node(node) => ObjectId::Node(node.id()),
        Element::DenseNode(node) => ObjectId::Node(node.id()),
        Element::Way(way) => ObjectId::Way(way.id()),
        Element::Relation(relation) => ObjectId::Relation(relation.id()),
    }
}

/// `None` for an empty block.
fn sift(block: &PrimitiveBlock, offset: ByteOffset, locator: &Locator<'_>) -> Option<(Block, Vec<Wanted>)> {
    let mut ids: Option<(ObjectId, ObjectId)> = None;
    let mut wanted = Vec::new();
    let mut tags = Vec::new();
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
        if locator.wants(id, tags.iter().copied()) {
            let tags = tags.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect();
            wanted.push(Wanted { id, tags, parts: parts(&element) });
        }
    }
    ids.map(|(least, greatest)| (Block { offset, ids: least..=greatest }, wanted))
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

/// What `take` makes of each of these objects.
fn fetch<T: Send>(
    path: &Path,
    blocks: &[Block],
    ids: &BTreeSet<ObjectId>,
    take: impl Fn(&Element<'_>) -> Option<T> + Sync,
) -> Result<BTreeMap<ObjectId, T>> {
    let from_block = |block: &Block| -> Result<Vec<(ObjectId, T)>> {
        let here: Vec<ObjectId> = ids.range(block.ids.clone()).copied().collect();
        if here.is_empty() {
            return Ok(Vec::new());
        }
        let block =
            BlobReader::seekable_from_path(path)?.blob_from_offset(block.offset)?.to_primitiveblock()?;
        let wanted = block.elements().filter(|element| here.binary_search(&id_of(element)).is_ok());
        Ok(wanted.filter_map(|element| Some((id_of(&element), take(&element)?))).collect())
    };
    let found: Vec<Vec<(ObjectId, T)>> = blocks.par_iter().map(from_block).collect::<Result<_>>()?;
    Ok(found.into_iter().flatten().collect())
}

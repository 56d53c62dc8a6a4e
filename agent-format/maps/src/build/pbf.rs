//! Reading an `.osm.pbf` file: the position of every node, the nodes of every way, and the objects worth keeping.

use std::io::{BufReader, Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};
use oitin_streets::spot;
use osmpbf::{Blob, BlobDecode, BlobReader, Element, PrimitiveBlock, RelMemberType};
use rayon::prelude::*;

use super::features::{Member, Object};
use super::table::{Run, Table};
use crate::format::Bounds;

const DAMAGED: &str = "it is cut short or damaged; download it again";

pub(super) struct Extract {
    pub nodes: Table,
    /// For each way, a block and the place in its `refs`.
    pub ways: Table,
    /// For each block, each way's nodes as the steps between their ids.
    pub refs: Vec<Vec<u8>>,
    /// For each block, its [`Object`]s.
    pub objects: Vec<Vec<u8>>,
    pub bounds: Option<Bounds>,
    pub date: Option<String>,
}

#[derive(Default)]
struct Sifted {
    number: usize,
    nodes: Vec<Run>,
    ways: Vec<Run>,
    refs: Vec<u8>,
    objects: Vec<u8>,
}

fn sift(number: usize, block: &PrimitiveBlock) -> Result<Sifted> {
    let texts: Vec<&str> =
        block.raw_stringtable().iter().map(|text| str::from_utf8(text).unwrap_or_default()).collect();
    let text = |index: usize| texts.get(index).copied().unwrap_or_default();
    let tag = |(key, value): (u32, u32)| (text(key as usize), text(value as usize));
    let (mut sifted, mut nodes, mut ways, mut tags) =
        (Sifted { number, ..Sifted::default() }, Vec::new(), Vec::new(), Vec::new());
    for element in block.elements() {
        tags.clear();
        let mut members = Vec::new();
        let (kind, id) = match &element {
            Element::Node(node) => {
                nodes.push((node.id(), [node.decimicro_lat(), node.decimicro_lon()]));
                tags.extend(node.raw_tags().map(tag));
                (0, node.id())
            }
            Element::DenseNode(node) => {
                nodes.push((node.id(), [node.decimicro_lat(), node.decimicro_lon()]));
                tags.extend(node.raw_tags().map(|(key, value)| tag((key as u32, value as u32))));
                (0, node.id())
            }
            Element::Way(way) => {
                ways.push((way.id(), [i32::try_from(number)?, i32::try_from(sifted.refs.len())?]));
                sifted.refs = postcard::to_extend(way.raw_refs(), sifted.refs)?;
                tags.extend(way.raw_tags().map(tag));
                (1, way.id())
            }
            Element::Relation(relation) => {
                let parts = relation.members().filter(|it| it.member_type != RelMemberType::Relation);
                members.extend(parts.map(|it| Member {
                    is_a_way: it.member_type == RelMemberType::Way,
                    id: it.member_id,
                    role: text(it.role_sid as usize),
                }));
                tags.extend(relation.raw_tags().map(tag));
                (2, relation.id())
            }
        };
        if let Some(object) = Object::new(kind, id, &tags, members) {
            sifted.objects = postcard::to_extend(&object, sifted.objects)?;
        }
    }
    sifted.refs.shrink_to_fit();
    sifted.objects.shrink_to_fit();
    Ok(Sifted { nodes: Run::all_of(nodes), ways: Run::all_of(ways), ..sifted })
}

pub(super) fn read(extract: impl Read + Seek + Send, progress: &(dyn Fn(u64) + Sync)) -> Result<Extract> {
    let mut file = BufReader::new(extract);
    let first = BlobReader::new(&mut file).next().and_then(Result::ok);
    let Some(Ok(BlobDecode::OsmHeader(header))) = first.as_ref().map(Blob::decode) else {
        bail!("it is not an OpenStreetMap extract in the .osm.pbf format");
    };
    if let Some(feature) =
        header.required_features().iter().find(|it| !matches!(it.as_str(), "OsmSchema-V0.6" | "DenseNodes"))
    {
        bail!("it needs the feature {feature}; use an extract of today's map, without its history");
    }
    ensure!(ends_with_a_block(&mut file).unwrap_or(false), DAMAGED);
    file.rewind()?;
    let of_blob = |(number, blob): (usize, osmpbf::Result<Blob>)| {
        let blob = blob?;
        progress(blob.offset().map_or(0, |offset| offset.0));
        let BlobDecode::OsmData(block) = blob.decode()? else {
            return Ok(Sifted { number, ..Sifted::default() });
        };
        sift(number, &block)
    };
    let mut blocks: Vec<Sifted> = BlobReader::new_seekable(file)?
        .enumerate()
        .par_bridge()
        .map(of_blob)
        .collect::<Result<_>>()
        .context(DAMAGED)?;
    blocks.sort_by_key(|block| block.number);
    let mut table = |runs: fn(&mut Sifted) -> &mut Vec<Run>| {
        Table::new(blocks.iter_mut().flat_map(|it| runs(it).drain(..)).collect())
    };
    let (nodes, ways) = (table(|it| &mut it.nodes), table(|it| &mut it.ways));
    let (refs, objects) = blocks.into_iter().map(|block| (block.refs, block.objects)).unzip();
    let made =
        header.osmosis_replication_timestamp().and_then(|second| jiff::Timestamp::from_second(second).ok());
    let bounds = header.bbox().map(|it| Bounds(spot([it.bottom, it.left]), spot([it.top, it.right])));
    Ok(Extract { nodes, ways, refs, objects, bounds, date: made.map(|it| it.strftime("%F").to_string()) })
}

/// The reader takes a file that stops within the length of a block's header for one that is complete.
fn ends_with_a_block(file: &mut (impl Read + Seek + Send)) -> Result<bool> {
    let length = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    let mut reader = BlobReader::new_seekable(file)?;
    let mut end = 0;
    while let Some(header) = reader.next_header_skip_blob() {
        header?;
        end = reader.seek_raw(SeekFrom::Current(0))?;
    }
    Ok(end == length)
}

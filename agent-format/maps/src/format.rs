//! The bytes of an index: what it is about, a directory of its blocks, and the blocks.

use std::io::Read;

use anyhow::{Result, ensure};
use oitin_core::world::{Disc, KM_A_DEGREE, Position};
use oitin_streets::{Point, Spot, point, spot};
use serde::{Deserialize, Serialize};

pub(crate) const MAGIC: &[u8; 8] = b"oitinmap";
/// It rises with any change to what follows the [`About`].
pub(crate) const VERSION: u32 = 1;
/// No real block or directory comes near it.
pub(crate) const MOST_UNPACKED: u64 = 256 << 20;

pub fn is_an_index(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

/// Where a map came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    /// The address or the path of its extract.
    pub source: String,
    /// That of its data if the extract says, and otherwise the day on which it was added.
    pub date: String,
    /// For a timetable, the address of its terms, if a catalogue gave one.
    #[serde(default, rename = "terms", skip_serializing_if = "Option::is_none")]
    pub licence: Option<String>,
}

/// It is JSON, so that every release can say what a map of any version is, and fetch it again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct About {
    pub version: u32,
    #[serde(flatten)]
    pub label: Label,
    pub licence: String,
    /// What the extract says that it covers, or else the box around all that it has.
    pub(crate) bounds: Bounds,
    pub(crate) are_bounds_stated: bool,
    /// For a timetable: its publisher, and its first and last dates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timetable: Option<[String; 3]>,
}

impl About {
    /// Whether an earlier release wrote it, so that it must be made anew.
    pub fn is_outdated(&self) -> bool {
        self.version < VERSION
    }
}

/// South-west and north-east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bounds(pub Spot, pub Spot);

impl Bounds {
    pub const EMPTY: Self = Self([i32::MAX; 2], [i32::MIN; 2]);

    pub fn of<'s>(spots: impl IntoIterator<Item = &'s Spot>) -> Self {
        spots.into_iter().fold(Self::EMPTY, |all, spot| all.with(Self(*spot, *spot)))
    }

    pub fn around(Disc { middle, km }: Disc) -> Self {
        let up = km / KM_A_DEGREE;
        let across = (up / middle.lat.to_radians().cos().max(0.01)).min(360.0);
        Self(spot([middle.lat - up, middle.lng - across]), spot([middle.lat + up, middle.lng + across]))
    }

    pub fn widened(self, km: f64) -> Self {
        let [low, high] = [self.0, self.1].map(|corner| Self::around(Disc { middle: position(corner), km }));
        low.with(high)
    }

    pub fn with(self, other: Self) -> Self {
        Self(
            [0, 1].map(|axis| self.0[axis].min(other.0[axis])),
            [0, 1].map(|axis| self.1[axis].max(other.1[axis])),
        )
    }

    pub fn within(self, other: Self) -> Self {
        Self(
            [0, 1].map(|axis| self.0[axis].max(other.0[axis])),
            [0, 1].map(|axis| self.1[axis].min(other.1[axis])),
        )
    }

    pub fn touch(self, other: Self) -> bool {
        (0..2).all(|axis| self.0[axis] <= other.1[axis] && other.0[axis] <= self.1[axis])
    }

    pub fn hold(self, spot: Spot) -> bool {
        self.touch(Self(spot, spot))
    }

    pub fn corners(self) -> [Point; 2] {
        [self.0, self.1].map(point)
    }

    pub fn middle(self) -> Spot {
        [0, 1].map(|axis| self.0[axis].midpoint(self.1[axis]))
    }

    /// Its longer side.
    pub fn size(self) -> u32 {
        self.0[0].abs_diff(self.1[0]).max(self.0[1].abs_diff(self.1[1]))
    }

    pub fn km_from(self, from: Position) -> f64 {
        let own = spot([from.lat, from.lng]);
        from.km_to(position([0, 1].map(|axis| own[axis].max(self.0[axis]).min(self.1[axis]))))
    }
}

pub(crate) fn position(spot: Spot) -> Position {
    let [lat, lng] = point(spot);
    Position { lat, lng }
}

/// What a block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Layer {
    Cities,
    Places,
    /// With the barriers on them, and the turns that are forbidden.
    MainRoads,
    Streets,
    /// Water, parks and railways.
    Scenery,
    /// The one block of a feed.
    Timetable,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Block {
    pub layer: Layer,
    pub bounds: Bounds,

    pub bytes: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Directory {
    pub blocks: Vec<Block>,
    /// After those come the blocks of keys: the first hash of each, and its bytes.
    pub keys: Vec<(u32, u32)>,
    /// How many bits a key's hash has.
    pub key_bits: u32,
    /// The digest of the vocabulary by which the keys were made.
    pub vocabulary: u64,
}

/// zlib's checksum finds any damage.
pub(crate) fn unpack(packed: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(4 * packed.len());
    flate2::bufread::ZlibDecoder::new(packed).take(MOST_UNPACKED).read_to_end(&mut bytes)?;
    ensure!((bytes.len() as u64) < MOST_UNPACKED, "a block is too large");
    Ok(bytes)
}

//! One index, of which only the blocks that are wanted are read.

use std::io::{Read, Seek, SeekFrom};
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::feature::Feature;
use crate::format::{About, Block, Directory, MAGIC, VERSION, is_an_index, unpack};

trait Bytes: Read + Seek + Send {}

impl<T: Read + Seek + Send> Bytes for T {}

pub struct Index {
    pub about: About,
    bytes: Mutex<Box<dyn Bytes>>,
    /// Where the directory begins.
    start: u64,
    contents: OnceLock<Contents>,
}

pub(crate) struct Contents {
    pub directory: Directory,
    /// Where each block begins, and where the last ends.
    offsets: Vec<u64>,
}

/// Some bytes, which follow their number.
fn section(bytes: &mut impl Read) -> Result<Vec<u8>> {
    let (mut length, mut section) = ([0; 4], Vec::new());
    bytes.read_exact(&mut length)?;
    bytes.take(u32::from_le_bytes(length).into()).read_to_end(&mut section)?;
    Ok(section)
}

impl std::fmt::Debug for Index {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.about.fmt(f)
    }
}

impl Index {
    /// It reads only what the index is about, so damage elsewhere troubles only those who need this map.
    pub fn open(mut bytes: impl Read + Seek + Send + 'static) -> Result<Self> {
        let mut magic = [0; MAGIC.len()];
        ensure!(
            bytes.read_exact(&mut magic).is_ok() && is_an_index(&magic),
            "it is damaged, or is no map of oitin's"
        );
        let about = section(&mut bytes)
            .and_then(|json| Ok(serde_json::from_slice(&json)?))
            .ok()
            .context("it is damaged")?;
        Ok(Self {
            about,
            start: bytes.stream_position()?,
            bytes: Mutex::new(Box::new(bytes)),
            contents: OnceLock::new(),
        })
    }

    fn damaged(&self) -> String {
        let name = &self.about.label.name;
        format!("the map {name} is damaged; `oitin maps update {name}` makes it anew")
    }

    /// Fails unless this release can read it, and it has its whole length.
    pub fn check(&self) -> Result<()> {
        self.contents().map(|_| ())
    }

    pub(crate) fn contents(&self) -> Result<&Contents> {
        if let Some(contents) = self.contents.get() {
            return Ok(contents);
        }
        let (name, version) = (&self.about.label.name, self.about.version);
        ensure!(
            version == VERSION,
            "the map {name} has format {version}, and this oitin reads {VERSION}; `oitin maps update {name}` makes it anew"
        );
        let contents = self.read_contents().with_context(|| self.damaged())?;
        Ok(self.contents.get_or_init(|| contents))
    }

    fn read_contents(&self) -> Result<Contents> {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.seek(SeekFrom::Start(self.start))?;
        let directory: Directory = postcard::from_bytes(&unpack(&section(&mut *bytes)?)?)?;
        let mut offsets = vec![bytes.stream_position()?];
        for length in directory.blocks.iter().map(|it| it.bytes).chain(directory.keys.iter().map(|it| it.1)) {
            offsets.push(offsets[offsets.len() - 1] + u64::from(length));
        }
        ensure!(offsets.last() == Some(&bytes.seek(SeekFrom::End(0))?), "it is cut short");
        Ok(Contents { directory, offsets })
    }

    /// What `read` makes of the block with this number.
    pub(crate) fn block<T>(&self, number: usize, read: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let offsets = &self.contents()?.offsets;
        let packed = || {
            let [start, end] =
                *offsets.get(number..).and_then(<[u64]>::first_chunk).context("a block is missing")?;
            let mut packed = vec![0; usize::try_from(end - start)?];
            let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
            bytes.seek(SeekFrom::Start(start))?;
            bytes.read_exact(&mut packed)?;
            anyhow::Ok(packed)
        };
        packed().and_then(|packed| read(&unpack(&packed)?)).with_context(|| self.damaged())
    }

    pub(crate) fn blocks_where(&self, is_wanted: impl Fn(&Block) -> bool) -> Result<Vec<usize>> {
        let blocks = self.contents()?.directory.blocks.iter().enumerate();
        Ok(blocks.filter(|(_, block)| is_wanted(block)).map(|(number, _)| number).collect())
    }

    /// What `take` makes of the features of these blocks, in their order.
    pub(crate) fn features<T: Send>(
        &self,
        blocks: &[usize],
        take: impl Fn(Feature<'_>) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
        let of_block = |number: &usize| {
            self.block(*number, |bytes| {
                Ok(Feature::all_in(bytes)?.into_iter().filter_map(&take).collect::<Vec<T>>())
            })
        };
        Ok(blocks.par_iter().map(of_block).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}

//! The maps that the host lends for a call. They are read in part, through a function of the host's.

use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom};

use js_sys::{Function, Uint8Array};
use oitin_core::apart::Part;
use oitin_engine::embed::planner::Maps;
use oitin_engine::embed::{Edited, Options};
use oitin_engine::locate::find::Found;
use oitin_engine::{Change, Refusal};
use oitin_maps::{Index, MapSet};
use wasm_bindgen::prelude::*;

#[derive(Clone)]
struct Lent {
    /// Takes a map's number, an offset and a length, and gives those bytes.
    read: Function,
    sizes: Vec<f64>,
    is_the_store: bool,
}

thread_local! {
    static LENT: RefCell<Option<Lent>> = const { RefCell::new(None) };
}

#[wasm_bindgen]
pub fn lend_maps(read: Function, sizes: Vec<f64>, is_the_store: bool) {
    LENT.set((!sizes.is_empty()).then_some(Lent { read, sizes, is_the_store }));
}

struct Reader {
    number: usize,
    size: u64,
    position: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.size.saturating_sub(self.position).min(buffer.len() as u64);
        let [number, offset, length] =
            [self.number as u64, self.position, length].map(|it| JsValue::from_f64(it as f64));
        let bytes = LENT
            .with_borrow(|lent| lent.as_ref()?.read.call3(&JsValue::NULL, &number, &offset, &length).ok());
        let bytes =
            bytes.and_then(|it| it.dyn_into::<Uint8Array>().ok()).ok_or(io::ErrorKind::Other)?.to_vec();
        let count = bytes.as_slice().read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::End(offset) => self.size.saturating_add_signed(offset),
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
        };
        Ok(self.position)
    }
}

fn lent() -> Result<MapSet, Refusal> {
    let Some(Lent { sizes, is_the_store, .. }) = LENT.with_borrow(Clone::clone) else {
        return Ok(MapSet::default());
    };
    let open = |(number, size): (usize, f64)| Index::open(Reader { number, size: size as u64, position: 0 });
    let indices = sizes.into_iter().enumerate().map(open).collect::<Result<_, _>>();
    let indices = indices.map_err(|error| Refusal::Wrong(format!("cannot use a map: {error:#}")))?;
    Ok(if is_the_store { MapSet::stored(indices) } else { MapSet::given(indices) })
}

struct Calls {
    change: fn(&str, &Change, &Options) -> Result<Edited, Refusal>,
    find: fn(&str, &Options) -> Result<Found, Refusal>,
    behind_a_page: fn(&str, &Options) -> Result<Options, Refusal>,
    open: fn() -> Result<Box<dyn Maps>, Refusal>,
}

static CALLS: Part<Calls> = Part::new("maps");

fn calls() -> Calls {
    Calls {
        change: |text, change, options| lent()?.change(text, change, options),
        find: |words, options| lent()?.search(words, options),
        behind_a_page: |to, options| MapSet::behind_a_page(to, options, lent),
        open: || Ok(Box::new(lent()?)),
    }
}

pub fn supply() {
    CALLS.supply(calls);
}

fn loaded() -> Result<&'static Calls, Refusal> {
    CALLS.get(calls).ok_or(Refusal::Waiting)
}

fn has_any() -> bool {
    LENT.with_borrow(Option::is_some)
}

pub fn change(text: &str, change: &Change, options: &Options) -> Result<Edited, Refusal> {
    if has_any() {
        (loaded()?.change)(text, change, options)
    } else {
        oitin_engine::embed::apply(text, change, options)
    }
}

/// `None` if none is lent.
pub fn open() -> Result<Option<Box<dyn Maps>>, Refusal> {
    has_any().then(|| (loaded()?.open)()).transpose()
}

pub fn find(words: &str, options: &Options) -> Result<Found, Refusal> {
    (loaded()?.find)(words, options)
}

pub fn behind_a_page(to: &str, options: &Options) -> Result<Options, Refusal> {
    if has_any() { (loaded()?.behind_a_page)(to, options) } else { Ok(options.clone()) }
}

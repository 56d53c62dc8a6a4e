//! Where the build cuts the module. What is reached only from a `wasm_split` function goes into the part of that name.
//! Without `black_box`, the optimiser would see which function a table holds, and call it from the checker.

use std::hint::black_box;
use std::pin::pin;
use std::sync::OnceLock;
use std::task::{Context, Waker};

use oitin_engine::Refusal;
use oitin_engine::embed::{self, Options};
use wasm_bindgen::prelude::*;
use wasm_split_helpers::wasm_split;

type Saved = (Vec<u8>, Vec<String>);
type Call = fn(&str, &str, &str, &Options) -> Result<serde_json::Value, Refusal>;
type MakeMap = fn(Vec<u8>, &str, js_sys::Function) -> Result<crate::indexer::Made, Refusal>;

/// The calls on bytes. They share the importers' archives and character sets, so they come with those.
pub struct Files {
    pub decode: fn(Vec<u8>) -> Result<String, Refusal>,
    pub to_bytes: fn(&str, &str, &Options) -> Result<Saved, Refusal>,
}

static FILES: OnceLock<Files> = OnceLock::new();
static CALLS: OnceLock<Call> = OnceLock::new();
static MAKE_MAP: OnceLock<MakeMap> = OnceLock::new();

pub fn calls() -> Result<&'static Call, JsValue> {
    CALLS.get().ok_or_else(|| wanted("planner"))
}

pub fn make_map() -> Result<&'static MakeMap, JsValue> {
    MAKE_MAP.get().ok_or_else(|| wanted("indexer"))
}

pub fn files() -> Result<&'static Files, JsValue> {
    FILES.get().ok_or_else(|| wanted("importers"))
}

/// What a call throws if it needs a part of the program. The page loads that, and calls again.
#[wasm_bindgen(getter_with_clone)]
pub struct Wanted {
    pub part: String,
}

pub fn wanted(part: &str) -> JsValue {
    Wanted { part: part.to_owned() }.into()
}

#[wasm_split(shapes)]
fn shapes() {
    oitin_core::world::areas::supply_shapes();
}

#[wasm_split(towns)]
fn towns() {
    oitin_core::world::supply_towns();
}

#[wasm_split(planner)]
fn planner() {
    oitin_core::arrange::supply_planner();
    CALLS.get_or_init(|| black_box(crate::calls::call));
}

#[wasm_split(indexer)]
fn indexer() {
    MAKE_MAP.get_or_init(|| black_box(crate::indexer::make));
}

#[wasm_split(maps)]
fn maps() {
    crate::maps::supply();
}

#[wasm_split(importers)]
fn importers() {
    oitin_import::supply_importers();
    FILES.get_or_init(|| Files { decode: embed::decode, to_bytes: embed::to_bytes });
}

/// The macro makes each function wait for its part to load. The host has linked that already, so nothing waits.
fn finish(work: impl Future<Output = ()>) {
    let mut work = pin!(work);
    while work.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {}
}

/// Makes a part known, once the host has linked it.
#[wasm_bindgen]
pub fn supply(part: &str) {
    match part {
        "shapes" => finish(shapes()),
        "towns" => finish(towns()),
        "planner" => finish(planner()),
        "importers" => finish(importers()),
        "maps" => finish(maps()),
        "indexer" => finish(indexer()),
        _ => {}
    }
}

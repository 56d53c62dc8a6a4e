//! Where the build cuts the module. What is reached only from a `wasm_split` function goes into the part of that name.

use std::pin::pin;
use std::sync::OnceLock;
use std::task::{Context, Waker};

use oitin_engine::Refusal;
use oitin_engine::embed::{self, Options};
use wasm_bindgen::prelude::*;
use wasm_split_helpers::wasm_split;

type Saved = (Vec<u8>, Vec<String>);

/// The calls on bytes. They share the importers' archives and character sets, so they come with those.
pub struct Files {
    pub decode: fn(Vec<u8>) -> Result<String, Refusal>,
    pub to_bytes: fn(&str, &str, &Options) -> Result<Saved, Refusal>,
}

static FILES: OnceLock<Files> = OnceLock::new();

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

#[wasm_bindgen]
pub fn supply_shapes() {
    finish(shapes());
}

#[wasm_bindgen]
pub fn supply_towns() {
    finish(towns());
}

#[wasm_bindgen]
pub fn supply_planner() {
    finish(planner());
}

#[wasm_bindgen]
pub fn supply_importers() {
    finish(importers());
}

#[wasm_bindgen]
pub fn supply_maps() {
    finish(maps());
}

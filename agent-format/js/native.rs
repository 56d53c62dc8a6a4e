//! The WebAssembly part of the npm package and of the page. Options come and results go as JSON.

mod maps;
mod parts;

use oitin_engine::Refusal;
use oitin_engine::embed::{self, Options, planner};
use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

fn run<T>(options: &str, work: impl FnOnce(&Options) -> Result<T, Refusal>) -> Result<T, JsValue> {
    let options = Options::from_json(options).map_err(JsError::from)?;
    let result = oitin_core::apart::unless_wanted(|| work(&options)).map_err(parts::wanted)?;
    Ok(result.map_err(|refusal| JsError::new(&refusal.words(options.listener())))?)
}

fn call<T: Serialize>(
    options: &str,
    work: impl FnOnce(&Options) -> Result<T, Refusal>,
) -> Result<String, JsValue> {
    run(options, work).map(|result| json!(result).to_string())
}

#[wasm_bindgen]
pub fn check(text: &str, options: &str) -> Result<String, JsValue> {
    call(options, |options| embed::check(text, options))
}

#[wasm_bindgen]
pub fn edit(text: &str, changes: &str, options: &str) -> Result<String, JsValue> {
    call(options, |options| maps::change(text, &options.editing(changes), options))
}

#[wasm_bindgen]
pub fn arrange(text: &str, options: &str) -> Result<String, JsValue> {
    call(options, |options| maps::change(text, &options.arranging()?, options))
}

#[wasm_bindgen]
pub fn locate(text: &str, options: &str) -> Result<String, JsValue> {
    call(options, |options| maps::change(text, &options.locating(), options))
}

#[wasm_bindgen]
pub fn plan(list: &str, options: &str) -> Result<String, JsValue> {
    call(options, |options| embed::plan_with(list, options, maps::change))
}

#[wasm_bindgen]
pub fn find(words: &str, options: &str) -> Result<String, JsValue> {
    call(options, |options| maps::find(words, options))
}

#[wasm_bindgen]
pub fn merge(text: &str, source: &str, options: &str) -> Result<String, JsValue> {
    call(options, |options| embed::merge(text, source, options))
}

#[wasm_bindgen]
pub fn shift(text: &str, options: &str) -> Result<String, JsValue> {
    call(options, |options| embed::shift(text, options))
}

#[wasm_bindgen]
pub fn diff(old: &str, text: &str, options: &str) -> Result<String, JsValue> {
    call(options, |options| embed::diff(old, text, options))
}

#[wasm_bindgen]
pub fn convert(text: &str, to: &str, options: &str) -> Result<String, JsValue> {
    call(options, |options| embed::convert(text, to, &maps::behind_a_page(to, options)?))
}

#[wasm_bindgen]
pub fn show(text: &str, options: &str) -> Result<String, JsValue> {
    call(options, |options| embed::show(text, options))
}

#[wasm_bindgen(getter_with_clone)]
pub struct Saved {
    pub bytes: Vec<u8>,
    pub notices: Vec<String>,
}

#[wasm_bindgen]
pub fn to_bytes(text: &str, to: &str, options: &str) -> Result<Saved, JsValue> {
    let to_bytes = parts::files()?.to_bytes;
    run(options, |options| to_bytes(text, to, &maps::behind_a_page(to, options)?))
        .map(|(bytes, notices)| Saved { bytes, notices })
}

#[wasm_bindgen]
pub fn prompt(options: &str) -> Result<String, JsValue> {
    run(options, embed::prompt)
}

#[wasm_bindgen]
pub fn schema(options: &str) -> Result<String, JsValue> {
    run(options, embed::schema)
}

#[wasm_bindgen]
pub fn decode(bytes: Vec<u8>, options: &str) -> Result<String, JsValue> {
    let decode = parts::files()?.decode;
    run(options, |_| decode(bytes))
}

#[wasm_bindgen]
pub fn answer(text: &str, question: &str, options: &str) -> Result<String, JsValue> {
    call(options, |options| planner::answer(text, question, options))
}

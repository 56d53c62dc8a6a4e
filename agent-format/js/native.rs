//! The WebAssembly part of the npm package and of the page. Options come and results go as JSON.

mod calls;
mod indexer;
mod maps;
mod parts;

use js_sys::Function;
use oitin_engine::Refusal;
use oitin_engine::embed::{self, Options, planner};
use serde_json::json;
use wasm_bindgen::prelude::*;

fn run<T>(options: &str, work: impl FnOnce(&Options) -> Result<T, Refusal>) -> Result<T, JsValue> {
    let options = Options::from_json(options).map_err(JsError::from)?;
    let result = oitin_core::apart::unless_wanted(|| work(&options)).map_err(parts::wanted)?;
    Ok(result.map_err(|refusal| JsError::new(&refusal.words(options.listener())))?)
}

/// Any call that gives JSON, by its name. `other` is its second argument, if it has one.
#[wasm_bindgen]
pub fn call(name: &str, text: &str, other: &str, options: &str) -> Result<String, JsValue> {
    let result = match name {
        "check" => run(options, |options| Ok(json!(embed::check(text, options)?))),
        "review" => run(options, |options| Ok(json!(planner::review(text, options)?))),
        "inspect" => run(options, |options| Ok(json!(planner::inspect(text, options)?))),
        _ => {
            let call = parts::calls()?;
            run(options, |options| call(name, text, other, options))
        }
    };
    result.map(|value| value.to_string())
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
pub fn decode(bytes: Vec<u8>, options: &str) -> Result<String, JsValue> {
    let decode = parts::files()?.decode;
    run(options, |_| decode(bytes))
}

#[wasm_bindgen]
pub fn make_map(
    source: Vec<u8>,
    label: &str,
    progress: Function,
    options: &str,
) -> Result<indexer::Made, JsValue> {
    let make = parts::make_map()?;
    run(options, |_| make(source, label, progress))
}

//! The WebAssembly part of the npm package. Options come and results go as JSON.

use oitin::embed::{self, Options, Refusal};
use serde_json::json;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn check(text: &str, options: &str) -> Result<String, JsError> {
    Ok(json!(embed::check(text, &Options::from_json(options)?)?).to_string())
}

#[wasm_bindgen]
pub fn convert(text: &str, to: &str, options: &str) -> Result<String, JsError> {
    Ok(json!(embed::convert(text, to, &Options::from_json(options)?)?).to_string())
}

#[wasm_bindgen]
pub fn show(text: &str, options: &str) -> Result<String, JsError> {
    Ok(json!(embed::show(text, &Options::from_json(options)?)?).to_string())
}

#[wasm_bindgen]
pub fn prompt(options: &str) -> Result<String, JsError> {
    Ok(embed::prompt(&Options::from_json(options)?)?)
}

#[wasm_bindgen]
pub fn schema(options: &str) -> Result<String, JsError> {
    Ok(embed::schema(&Options::from_json(options)?)?)
}

#[wasm_bindgen]
pub fn decode(bytes: Vec<u8>) -> Result<String, JsError> {
    Ok(oitin::decode(bytes).map_err(|error| Refusal::new(&error, ""))?.text().to_owned())
}

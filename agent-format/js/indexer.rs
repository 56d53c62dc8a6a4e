//! Making a map of an extract or a feed, as `oitin maps add` does.

use std::cell::RefCell;
use std::io::Cursor;

use js_sys::Function;
use oitin_engine::Refusal;
use oitin_maps::{Index, Label};
use wasm_bindgen::prelude::*;

thread_local! {
    /// Takes the share of the extract that has been read.
    static PROGRESS: RefCell<Option<Function>> = const { RefCell::new(None) };
}

#[wasm_bindgen(getter_with_clone)]
pub struct Made {
    pub bytes: Vec<u8>,
    /// As JSON.
    pub about: String,
    /// A line for each row of a feed that was skipped.
    pub skipped: Vec<String>,
}

/// `label` is JSON. What is a map already is checked, and comes back as it is.
pub fn make(source: Vec<u8>, label: &str, progress: Function) -> Result<Made, Refusal> {
    let label: Label = serde_json::from_str(label).map_err(|error| Refusal::Wrong(error.to_string()))?;
    let cannot_read = format!("cannot read {}", label.source);
    PROGRESS.set(Some(progress));
    let size = source.len() as f64;
    let tell = |read: u64| {
        PROGRESS.with_borrow(|it| {
            it.iter().for_each(|it| _ = it.call1(&JsValue::NULL, &(read as f64 / size).into()))
        });
    };
    let mut bytes = Vec::new();
    let skipped = if oitin_maps::is_an_index(&source) {
        bytes = source;
        Ok(Vec::new())
    } else if source.starts_with(b"PK") {
        oitin_maps::build_timetable(Cursor::new(source), label, &mut bytes)
    } else {
        oitin_maps::build(Cursor::new(source), label, &mut bytes, &tell).map(|_| Vec::new())
    };
    let made = skipped.and_then(|skipped| {
        let index = Index::open(Cursor::new(bytes.clone()))?;
        index.check()?;
        Ok(Made { about: serde_json::to_string(&index.about)?, bytes, skipped })
    });
    made.map_err(|error| Refusal::Wrong(format!("{cannot_read}: {error:#}")))
}

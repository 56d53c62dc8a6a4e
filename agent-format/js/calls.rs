//! Every call that changes or writes a trip. A first check needs none of them, so they are a part of their own.

use oitin_engine::Refusal;
use oitin_engine::embed::{self, Options, planner};
use serde::Serialize;
use serde_json::{Value, json};

use crate::maps;

fn value(result: Result<impl Serialize, Refusal>) -> Result<Value, Refusal> {
    result.map(|it| json!(it))
}

/// `other` is the call's second argument, if it has one.
pub fn call(name: &str, text: &str, other: &str, options: &Options) -> Result<Value, Refusal> {
    match name {
        "edit" => value(maps::change(text, &options.editing(other), options)),
        "arrange" => value(maps::change(text, &options.arranging()?, options)),
        "locate" => value(maps::change(text, &options.locating(), options)),
        "plan" => value(embed::plan_with(text, options, maps::change)),
        "find" => value(maps::find(text, options)),
        "merge" => value(embed::merge(text, other, options)),
        "shift" => value(embed::shift(text, options)),
        "diff" => value(embed::diff(text, other, options)),
        "convert" => value(embed::convert(text, other, &maps::behind_a_page(other, options)?)),
        "show" => value(embed::show(text, options)),
        "prompt" => value(embed::prompt(options)),
        "schema" => value(embed::schema(options)),
        "answer" => planner::answer(text, other, options, maps::open()?.as_deref()),
        _ => Err(Refusal::Wrong(format!("there is no call {name}"))),
    }
}

//! `rank`.

use anyhow::Result;
use oitin_engine::rank::{self, Options};

use super::load::{read_with, tell};
use crate::args::{OutputFormat, Rank};
use crate::console::{Status, print};
use crate::files::Input;

pub fn run(args: &Rank) -> Result<Status> {
    let input = Input(args.file.clone());
    let options = Options { weights: args.weights, top: args.top.into() };
    let Some((_, ranking)) = read_with(&input, |text| rank::rank(text, &options))? else {
        return Ok(Status::BadInput);
    };
    tell(&input.name(), &ranking.notices);
    print(if args.format == OutputFormat::Json { ranking.to_json() } else { ranking.to_string() })
}

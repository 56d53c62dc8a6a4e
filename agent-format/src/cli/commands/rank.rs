//! `rank`.

use crate::rank::{self, Options};
use anyhow::Result;

use super::load::{read_with, tell};
use crate::cli::args::{OutputFormat, Rank};
use crate::cli::console::{Status, print};
use crate::cli::files::Input;

pub fn run(args: &Rank) -> Result<Status> {
    let input = Input(args.file.clone());
    let options = Options { weights: args.weights, top: args.top.into() };
    let Some((_, ranking)) = read_with(&input, |text| rank::rank(text, &options))? else {
        return Ok(Status::BadInput);
    };
    tell(&input.name(), &ranking.notices);
    print(if args.format == OutputFormat::Json { ranking.to_json() } else { ranking.to_string() })
}

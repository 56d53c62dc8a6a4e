//! `show`.

use anyhow::Result;

use super::load::{load, tell};
use crate::cli::args::{OutputFormat, Show};
use crate::cli::console::{Status, print};
use crate::cli::files::Input;

pub fn run(args: &Show) -> Result<Status> {
    let input = Input(args.file.clone());
    let Some((_, parsed)) = load(&input, &args.source)? else { return Ok(Status::BadInput) };
    let mut options = args.sharing.options()?;
    if !parsed.format.is_native() {
        options.age = input.age();
    }
    let shown = match args.format {
        OutputFormat::Human => crate::show_with(&parsed.itinerary, &options),
        OutputFormat::Json => crate::show_json_with(&parsed.itinerary, &options),
    };
    tell(&input.name(), &shown.notices);
    // Only a trip that is over the limit on output, or lacks the traveller, shows nothing.
    if shown.text.is_empty() { Ok(Status::BadInput) } else { print(shown.text) }
}

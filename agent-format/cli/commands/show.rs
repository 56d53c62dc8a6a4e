//! `show`.

use anyhow::Result;
use oitin::{ConvertOptions, Format};

use super::load::{load, tell};
use crate::args::{OutputFormat, Show};
use crate::console::{Status, print};
use crate::files::Input;

pub fn run(args: &Show) -> Result<Status> {
    let input = Input(args.file.clone());
    let Some((_, parsed)) = load(&input, &args.source)? else { return Ok(Status::BadInput) };
    let mut options = ConvertOptions::default();
    options.audience = args.sharing.audience;
    if !matches!(parsed.format, Format::Kdl | Format::Json) {
        options.age = input.age();
    }
    let shown = match args.format {
        OutputFormat::Human => oitin::show(&parsed.itinerary, args.sharing.audience),
        OutputFormat::Json => oitin::show_json_with(&parsed.itinerary, &options),
    };
    tell(&input.name(), &shown.notices);
    // Only a trip that is over the limit on output shows nothing.
    if shown.text.is_empty() { Ok(Status::BadInput) } else { print(shown.text) }
}

//! `show`.

use anyhow::Result;

use super::load::{load, tell};
use crate::args::{OutputFormat, Show};
use crate::console::{Status, Stream, print};
use crate::files::Input;
use crate::report;

pub fn run(args: &Show) -> Result<Status> {
    let input = Input(args.file.clone());
    let Some((_, parsed)) = load(&input, &args.source)? else { return Ok(Status::BadInput) };
    let mut options = args.sharing.options()?;
    if !parsed.format.is_native() {
        options.age = input.age();
    }
    let shown = match args.format {
        OutputFormat::Human => oitin_engine::show(&parsed.itinerary, &options),
        OutputFormat::Json => oitin_engine::show_json(&parsed.itinerary, &options),
    };
    match shown {
        Ok(shown) => {
            tell(&input.name(), &shown.notices);
            print(shown.text)
        }
        Err(error) => {
            Stream::Err.write(report::refusal(&input.name(), "", &error)).map(|()| Status::BadInput)
        }
    }
}

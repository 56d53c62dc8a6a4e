//! `convert`, and the reference tool's `to-json`, `from-json` and `parse`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use oitin::{ConvertOptions, Document, Format, ReadOptions, Target, change};

use super::load::{load, read_with, tell};
use crate::args::{Beside, Convert};
use crate::console::{Status, Stream, counted, notice, print};
use crate::files::{self, Input};
use crate::report;

pub fn run(args: &Convert) -> Result<Status> {
    let input = Input(args.file.clone());
    let output = args.output.as_deref().filter(|path| path.as_os_str() != "-");
    let target = args
        .to
        .or_else(|| target_for(output?))
        .context("the name of the output does not show its format; add --to")?;
    ensure!(args.previous.is_none() || target == Target::Ics, "--previous is only for a calendar");
    let Some((decoded, parsed)) = load(&input, &args.source)? else { return Ok(Status::BadInput) };

    let mut options = ConvertOptions::default();
    options.portable = args.portable;
    options.audience = args.sharing.audience;
    options.allowed = parsed.allowed;
    options.now = oitin::jiff::Timestamp::try_from(std::time::SystemTime::now()).ok();
    let converted = match (&args.previous, oitin::try_convert(&parsed.itinerary, target, &options)) {
        (_, Err(error)) => {
            Stream::Err.write(report::refusal(&input.name(), "", &error))?;
            return Ok(Status::BadInput);
        }
        (None, Ok(converted)) => converted,
        (Some(path), Ok(_)) => {
            let update = |previous: &str| change::update_calendar(&parsed.itinerary, previous, &options);
            let Some((_, converted)) = read_with(&Input(path.clone()), update)? else {
                return Ok(Status::BadInput);
            };
            converted
        }
    };
    if parsed.comments > 0 {
        notice(&input.name(), format!("{} not carried over", counted(parsed.comments, "comment")));
    }
    if target == Target::Json && !options.allowed.is_empty() {
        notice(
            &input.name(),
            format!(
                "JSON has no comment to allow `{}` with; use oitin.toml or --allow",
                options.allowed.join(" ")
            ),
        );
    }
    tell(&input.name(), &converted.notices);

    let Some(output) = output else { return print(converted.text) };
    let is_input =
        output.canonicalize().is_ok_and(|output| args.file.canonicalize().is_ok_and(|input| input == output));
    if !args.force && files::differs(output, converted.text.as_bytes()) {
        // KDL is what people edit and comment, so it is never just a product of something else.
        if files::is_kdl(output) || matches!(target, Target::Kdl | Target::Dense) {
            bail!("{} exists and differs; --force replaces it, comments and all", output.display());
        }
        if is_input {
            bail!("{} is the input; --force replaces it", output.display());
        }
        if is_another_source(output, target) {
            bail!("{} is in another format than {}; --force replaces it", output.display(), target.name());
        }
    }
    if target == Target::Ics && args.previous.is_none() && is_own_calendar(output) {
        let path = output.display();
        notice(
            &input.name(),
            format!(
                "this replaces {path}; if that was sent, add --previous {path} next time, so that calendars take the changes"
            ),
        );
    }
    if is_input {
        files::unless_changed(output, &decoded, converted.text.as_bytes())?;
    } else {
        files::write(output, converted.text.as_bytes())?;
    }
    Ok(Status::Fine)
}

fn is_own_calendar(path: &Path) -> bool {
    path.is_file()
        && matches!(Input(path.to_owned()).read(), Ok(Ok(decoded)) if change::is_own_calendar(decoded.text()))
}

/// Whether the file is one that no conversion could have written, although its name would fit the target.
fn is_another_source(path: &Path, target: Target) -> bool {
    let Ok(Ok(decoded)) = Input(path.to_owned()).read() else { return target == Target::TripFile };
    let document = Document::read(decoded.text(), &ReadOptions::default());
    match document.format() {
        Format::TravelSkill | Format::TripIntent | Format::TravelSchedule | Format::Eml => true,
        Format::SchemaOrg => document.is_whole(),
        Format::TripFile => target != Target::TripFile || !document.is_whole(),
        _ => target == Target::TripFile && !decoded.text().trim().is_empty(),
    }
}

fn target_for(path: &Path) -> Option<Target> {
    let extension = path.extension()?.to_str()?.to_lowercase();
    let name = match extension.as_str() {
        "txt" => "text",
        "htm" => "html",
        "markdown" => "md",
        "yaml" | "yml" => "trip-file",
        name => name,
    };
    Target::ALL.iter().copied().find(|target| target.name() == name)
}

pub fn plain(file: PathBuf, target: Target, output: Option<PathBuf>, force: bool) -> Convert {
    Convert {
        file,
        to: Some(target),
        output,
        force,
        previous: None,
        portable: false,
        sharing: Default::default(),
        source: Default::default(),
    }
}

/// Converts to a file of the same name beside the input.
pub fn beside(args: Beside, target: Target, extension: &str) -> Result<Status> {
    let mut stem = args.file.with_extension("");
    if stem.extension().is_some_and(|extension| extension == "oitinerary") {
        stem.set_extension("");
    }
    let output =
        args.output.or_else(|| (args.file.as_os_str() != "-").then(|| stem.with_added_extension(extension)));
    let name = Input(args.file.clone()).name();
    let status = run(&plain(args.file, target, output.clone(), args.force))?;
    if let Some(output) = output
        && status == Status::Fine
    {
        notice(&name, format!("wrote {}", output.display()));
    }
    Ok(status)
}

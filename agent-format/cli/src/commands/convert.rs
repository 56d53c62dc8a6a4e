//! `convert`, and the reference tool's `to-json`, `from-json` and `parse`.

use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use oitin_engine::{Converted, Layout, Target, change};

use super::load::{load, read_with, tell};
use crate::args::{Beside, Convert, Output, Sources};
use crate::console::{Status, Stream, counted, notice, print};
use crate::files::{self, Input};
use crate::{exports, pdf, report, sources};

pub fn run(args: &Convert) -> Result<Status> {
    let input = Input(args.file.clone());
    let output = args.output.as_deref().filter(|path| path.as_os_str() != "-");
    let kind = args
        .to
        .or_else(|| output_for(output?))
        .context("the name of the output does not show its format; add --to")?;
    // A Word file and a PDF are made from the same view as the page, and are no source of anything.
    let target = match kind {
        Output::Text(target) => target,
        Output::Xlsx => Target::Csv,
        Output::Docx | Output::Pdf => Target::Html,
    };
    ensure!(args.previous.is_none() || target == Target::Ics, "--previous is only for a calendar");
    ensure!(
        args.layout == Layout::Days || matches!(target, Target::Markdown | Target::Html),
        "--layout is only for md, html, docx and pdf"
    );
    ensure!(
        kind == Output::Text(target) || output.is_some() || !stdout().is_terminal(),
        "a {} file is not text; add -o",
        kind.name()
    );
    let Some((decoded, parsed)) = load(&input, &args.source)? else { return Ok(Status::BadInput) };

    let mut options = args.sharing.options()?;
    options.portable = args.portable;
    options.layout = args.layout;
    options.allowed = parsed.allowed;
    options.now = jiff::Timestamp::try_from(std::time::SystemTime::now()).ok();
    if target == Target::Html && kind != Output::Docx && args.layout == Layout::Days {
        options.scenery =
            Some(Arc::new(sources::maps(&Sources { maps: args.maps.clone(), ..Sources::default() })?));
    }
    let trip = &parsed.itinerary;
    let parts = |converted: Converted| (converted.text.into_bytes(), converted.notices);
    let converted = match kind {
        Output::Docx => oitin_engine::to_docx(trip, &options),
        Output::Xlsx => oitin_engine::to_xlsx(trip, &options),
        _ => oitin_engine::convert(trip, target, &options).map(parts),
    };
    let (mut bytes, mut notices) = match converted {
        Ok(converted) => converted,
        Err(error) => {
            Stream::Err.write(report::refusal(&input.name(), "", &error))?;
            return Ok(Status::BadInput);
        }
    };
    if let Some(path) = &args.previous {
        let update = |previous: &str| change::update_calendar(trip, previous, &options);
        let Some((_, updated)) = read_with(&Input(path.clone()), update)? else {
            return Ok(Status::BadInput);
        };
        (bytes, notices) = parts(updated);
    }
    if kind == Output::Pdf {
        bytes = pdf::print(str::from_utf8(&bytes)?)?;
    }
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
    tell(&input.name(), &notices);

    let Some(output) = output else { return print(bytes) };
    let is_input =
        output.canonicalize().is_ok_and(|output| args.file.canonicalize().is_ok_and(|input| input == output));
    let signs = exports::Signs::of(trip, &input);
    if !args.force {
        ensure!(
            !is_input || !files::differs(output, &bytes),
            "{} is the input; --force replaces it",
            output.display()
        );
        exports::ensure_replaceable(output, &bytes, &signs)?;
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
        files::unless_changed(output, &decoded, &bytes)?;
    } else {
        files::write(output, &bytes)?;
    }
    if let Err(error) = exports::record(&bytes, &signs) {
        notice(
            &input.name(),
            format!("replacing this export will need --force, as it could not be recorded: {error}"),
        );
    }
    Ok(Status::Fine)
}

fn is_own_calendar(path: &Path) -> bool {
    path.is_file()
        && matches!(Input(path.to_owned()).read(), Ok(Ok(decoded)) if change::is_own_calendar(decoded.text()))
}

fn output_for(path: &Path) -> Option<Output> {
    let extension = path.extension()?.to_str()?.to_lowercase();
    let name = match extension.as_str() {
        "txt" => "text",
        "htm" => "html",
        "markdown" => "md",
        "yaml" | "yml" => "trip-file",
        name => name,
    };
    Output::all().into_iter().find(|output| output.name() == name)
}

pub fn plain(file: PathBuf, target: Target, output: Option<PathBuf>, force: bool) -> Convert {
    Convert {
        file,
        to: Some(Output::Text(target)),
        layout: Layout::Days,
        output,
        force,
        previous: None,
        portable: false,
        sharing: Default::default(),
        source: Default::default(),
        maps: Default::default(),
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

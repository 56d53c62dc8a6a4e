//! `validate`.

use anyhow::{Result, anyhow, ensure};
use oitin_engine::{Checked, Level, Levels, Request, Totals};

use super::load::tell;
use crate::args::{ReportFormat, Validate};
use crate::console::{self, Status, Stream};
use crate::files::{self, Input};
use crate::report::{self, Reporter};
use crate::settings::Settings;
use crate::{batch, discover};

pub fn run(args: &Validate) -> Result<Status> {
    add_flags(&mut Levels::default(), args)?;
    let request = args.request.clone().map(|path| read_request(&Input(path))).transpose()?;
    let found = discover::find(&args.paths, discover::is_itinerary)?;
    let since = args.since.clone().map(|path| read_earlier(&Input(path))).transpose()?;
    ensure!(since.is_none() || found.files.len() == 1, "--since compares one trip with its earlier version");

    let mut files = Vec::new();
    let mut failures = 0;
    for result in
        batch::map(&found.files, |(input, settings)| check(input, settings, args, request.as_ref(), &since))
    {
        match result {
            Ok((checked, output)) => {
                tell(checked.name(), checked.notices());
                Stream::Out.write(output)?;
                files.push(checked);
            }
            Err(error) => {
                console::failure(&error);
                failures += 1;
            }
        }
    }

    Checked::compare(&mut files);

    // Standard output is for the result, and where that is a text or a diff, the findings make way for it.
    let is_json = args.format == ReportFormat::Json;
    let prints_text = args.fix && !args.diff && found.files.iter().any(|(input, _)| input.is_stdin());
    let stream = if prints_text || (args.diff && is_json) { Stream::Err } else { Stream::Out };
    let reporter = Reporter { format: args.format, colour: stream.takes_colour(), is_preview: args.diff };
    stream.stream(|out| reporter.write(&files, out))?;
    let totals = Totals::of(&files);
    let summary = reporter.summary(&files, failures);
    if !is_json {
        stream.write(summary)?;
    } else if stream == Stream::Out {
        Stream::Err.write(summary)?;
    }

    // A fix that was only shown leaves the file as faulty as it was.
    let status = if failures > 0 {
        Status::Failed
    } else if totals.failing > 0 || (args.diff && totals.fixed > 0) {
        Status::BadInput
    } else {
        Status::Fine
    };
    Ok(found.status.max(status))
}

fn add_flags(levels: &mut Levels, args: &Validate) -> Result<()> {
    let flags = [(&args.allow, Level::Allow), (&args.warn, Level::Warn), (&args.deny, Level::Deny)];
    let named =
        flags.into_iter().flat_map(|(names, level)| names.iter().map(move |name| (name.as_str(), level)));
    Ok(levels.set_all(named)?)
}

fn read_earlier(input: &Input) -> Result<String> {
    let decoded = input.read()?.map_err(|error| anyhow!("{}: {error}", input.name()))?;
    let has_a_trip = oitin_engine::Document::read(decoded.text(), &Default::default()).trip().is_some();
    ensure!(has_a_trip, "{} holds no trip to compare with", input.name());
    Ok(decoded.text().to_owned())
}

pub fn read_request(input: &Input) -> Result<Request> {
    let decoded = input.read()?.map_err(|error| anyhow!("{}: {error}", input.name()))?;
    oitin_engine::parse_request(decoded.text()).or_else(|error| {
        Stream::Err.write(report::refusal(&input.name(), decoded.text(), &error))?;
        Err(anyhow!("--request takes a file that holds a `request`, or a trip-intent file"))
    })
}

/// Checks a file and saves its fixes. Also returns what to print for it: a diff, or standard input's fixed text.
fn check(
    input: &Input,
    settings: &Settings,
    args: &Validate,
    request: Option<&Request>,
    since: &Option<String>,
) -> Result<(Checked, Vec<u8>)> {
    let mut checker = settings.checker.clone();
    checker.strict |= args.strict;
    checker.fix = args.fix;
    checker.offers_moves = true;
    checker.options.read = args.source.options(input);
    checker.options.today = args.today.date();
    checker.options.portable = args.portable;
    checker.options.request = request.cloned();
    checker.options.since.clone_from(since);
    add_flags(&mut checker.options.levels, args)?;

    let name = input.name();
    let decoded = match input.read()? {
        Ok(decoded) => decoded,
        Err(error) => return Ok((Checked::refused(&name, error), Vec::new())),
    };
    let checked = checker.check(&name, decoded.text());
    let is_changed = checked.repairs().len() > 0;
    let mut output = Vec::new();
    if args.diff {
        if is_changed {
            output = files::diff(&name, decoded.text(), checked.text()).into();
        }
    } else if args.fix && input.is_stdin() {
        output = decoded.encode(checked.text());
    } else if is_changed {
        files::rewrite(&input.0, &decoded, checked.text())?;
    }
    Ok((checked, output))
}

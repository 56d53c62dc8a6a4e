//! `validate`.

use anyhow::{Result, anyhow};
use oitin::{Level, Levels, Options, Request};

use super::load::tell;
use crate::args::{ReportFormat, Validate};
use crate::console::{self, Status, Stream};
use crate::files::{self, Input};
use crate::report::{self, Checked, Totals};
use crate::settings::{Settings, set_levels};
use crate::{batch, discover};

/// What is kept of a file once it has been checked.
struct Outcome {
    report: String,
    /// The fixed text of standard input, or a diff.
    output: Vec<u8>,
    notices: Vec<String>,
    totals: Totals,
}

pub fn run(args: &Validate) -> Result<Status> {
    add_flags(&mut Levels::default(), args)?;
    let request = args.request.clone().map(|path| read_request(&Input(path))).transpose()?;
    let found = discover::find(&args.paths, discover::is_itinerary)?;
    // Standard output is for the result, and where that is a text or a diff, the findings make way for it.
    let prints_text = args.fix && !args.diff && found.files.iter().any(|(input, _)| input.is_stdin());
    let stream = if prints_text || (args.diff && args.format == ReportFormat::Json) {
        Stream::Err
    } else {
        Stream::Out
    };
    let colour = stream.takes_colour();

    let outcomes =
        batch::map(&found.files, |(input, settings)| check(input, settings, args, request.as_ref(), colour));
    let (mut totals, mut reports) = (Totals::default(), Vec::new());
    for ((input, _), outcome) in found.files.iter().zip(outcomes) {
        match outcome {
            Ok(outcome) => {
                tell(&input.name(), &outcome.notices);
                Stream::Out.write(outcome.output)?;
                totals.add(&outcome.totals);
                reports.push(outcome.report);
            }
            Err(error) => {
                console::failure(&error);
                totals.failures += 1;
            }
        }
    }
    let summary = totals.summary(args.diff);
    if args.format == ReportFormat::Json {
        stream.write(report::json::document(&totals, &reports))?;
        if stream == Stream::Out {
            Stream::Err.write(summary)?;
        }
    } else {
        stream.write(reports.concat() + &summary)?;
    }
    Ok(found.status.max(totals.status(args.diff)))
}

fn add_flags(levels: &mut Levels, args: &Validate) -> Result<()> {
    let flags = [(&args.allow, Level::Allow), (&args.warn, Level::Warn), (&args.deny, Level::Deny)];
    set_levels(
        levels,
        flags.into_iter().flat_map(|(names, level)| names.iter().map(move |name| (name, level))),
    )
}

fn read_request(input: &Input) -> Result<Request> {
    let decoded = input.read()?.map_err(|error| anyhow!("{}: {error}", input.name()))?;
    oitin::parse_request(decoded.text()).or_else(|error| {
        Stream::Err.write(report::refusal(&input.name(), decoded.text(), &error))?;
        Err(anyhow!("--request takes a trip-intent file"))
    })
}

fn check(
    input: &Input,
    settings: &Settings,
    args: &Validate,
    request: Option<&Request>,
    colour: bool,
) -> Result<Outcome> {
    let mut options = settings.options.clone();
    (options.read, options.portable, options.request) =
        (args.source.options(input), args.portable, request.cloned());
    add_flags(&mut options.levels, args)?;
    let mut output = Vec::new();
    let mut checked = examine(input, &options, args.fix, |decoded, fixed| {
        match () {
            () if args.diff && fixed != decoded.text() => {
                output = files::diff(&input.name(), decoded.text(), fixed).into()
            }
            () if args.diff => {}
            () if input.is_stdin() => output = decoded.encode(fixed),
            () => files::write(&input.0, &decoded.encode(fixed))?,
        }
        Ok(())
    })?;
    checked.is_preview = args.diff;
    let report = report::render(&checked, args.format, colour);
    let totals = Totals::of(&checked, args.strict || settings.strict);
    Ok(Outcome { report, output, notices: checked.report.notices, totals })
}

/// Reads and checks a file. With `fix`, the fixed text goes to `save`, and the findings are those that remain.
pub fn examine(
    input: &Input,
    options: &Options,
    fix: bool,
    save: impl FnOnce(&oitin::Decoded, &str) -> Result<()>,
) -> Result<Checked> {
    let (text, report, repairs) = match input.read()? {
        Err(error) => (String::new(), error.into(), Vec::new()),
        Ok(decoded) if fix => {
            let fixed = oitin::fix(decoded.text(), options);
            if input.is_stdin() || !fixed.repairs.is_empty() {
                save(&decoded, &fixed.text)?;
            }
            (fixed.text, fixed.report, fixed.repairs)
        }
        Ok(decoded) => (decoded.text().to_owned(), oitin::validate(decoded.text(), options), Vec::new()),
    };
    Ok(Checked { name: input.name(), text, report, repairs, is_preview: false })
}

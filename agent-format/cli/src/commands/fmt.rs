//! `fmt`.

use anyhow::Result;

use crate::args::Fmt;
use crate::console::{self, Status, Stream, counted};
use crate::files::{self, Input};
use crate::{batch, discover, report};

enum Layout {
    Unchanged,
    Changed,
    /// With the report of what is wrong with the file.
    Refused(String),
}

pub fn run(args: &Fmt) -> Result<Status> {
    let found = discover::find(&args.paths, |path| discover::is_itinerary(path) && files::is_kdl(path))?;
    let only_checks = args.check || args.diff;
    let mut status = found.status;
    let mut changed = 0;
    let mut unchanged = 0;
    for result in batch::map(&found.files, |(input, _)| format(input, args)) {
        let (outcome, output) = match result {
            Ok(done) => done,
            Err(error) => {
                console::failure(&error);
                status = Status::Failed;
                continue;
            }
        };
        Stream::Out.write(output)?;
        match outcome {
            Layout::Unchanged => unchanged += 1,
            Layout::Changed => changed += 1,
            Layout::Refused(report) => {
                Stream::Err.write(report)?;
                status = status.max(Status::BadInput);
            }
        }
    }
    if found.files.is_empty() || found.files.iter().any(|(input, _)| !input.is_stdin()) {
        let verb = if only_checks { "would change" } else { "changed" };
        Stream::Err.write(format!("{} {verb}, {unchanged} already laid out.\n", counted(changed, "file")))?;
    }
    Ok(if only_checks && changed > 0 { status.max(Status::BadInput) } else { status })
}

/// What became of a file, and what to print for it.
fn format(input: &Input, args: &Fmt) -> Result<(Layout, Vec<u8>)> {
    let name = input.name();
    // A calendar or a YAML file can happen to be valid KDL, and would not survive being indented as such.
    if input.0.extension().is_some() && !files::is_kdl(&input.0) && input.0.is_file() {
        return Ok((
            Layout::Refused(format!("error: {name} is not named *.kdl, and only KDL is laid out\n")),
            Vec::new(),
        ));
    }
    let refused = |text: &str, error: &oitin_engine::Error| {
        Ok((Layout::Refused(report::refusal(&name, text, error)), Vec::new()))
    };
    let decoded = match input.read()? {
        Ok(decoded) => decoded,
        Err(error) => return refused("", &error),
    };
    let formatted = match oitin_engine::format(decoded.text()) {
        Ok(formatted) => formatted,
        Err(error) => return refused(decoded.text(), &error),
    };
    let is_changed = formatted != decoded.text();
    let mut output = Vec::new();
    if input.is_stdin() && !args.check && !args.diff {
        output = decoded.encode(&formatted);
    } else if is_changed && args.diff {
        output = files::diff(&name, decoded.text(), &formatted).into();
    } else if is_changed && args.check {
        output = format!("{name} would change\n").into();
    } else if is_changed {
        files::rewrite(&input.0, &decoded, &formatted)?;
    }
    Ok((if is_changed { Layout::Changed } else { Layout::Unchanged }, output))
}

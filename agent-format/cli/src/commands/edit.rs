//! `edit`, `arrange`, `plan`, `merge`, `shift` and `locate`: each is a change that the engine applies to a file.

use std::path::Path;

use anyhow::{Result, ensure};
use oitin_engine::change::{self, CHANGES, MergeOptions, Outline};
use oitin_engine::{
    Change, Decoded, Ending, Engine, Outcome, Refusal, Source, Target, Totals, Wishes, locate,
};

use super::load::{read_with, tell};
use super::validate::read_request;
use crate::args::{self, Mending, OutputFormat, ReportFormat, Sources};
use crate::console::{Status, Stream, notice};
use crate::files::{self, Input};
use crate::report::{self, Reporter};
use crate::settings::Finder;
use crate::sources;
use crate::store::Consent;

pub fn edit(args: &args::Edit) -> Result<Status> {
    let changes = args.changes.join("\n");
    mend(
        &args.file,
        &if args.as_is { Change::EditAsIs(changes) } else { Change::Edit(changes) },
        &args.mending,
    )
}

pub fn arrange(args: &args::Arrange) -> Result<Status> {
    let (days, swap, put) = (args.day.clone(), args.swap.clone(), args.put.clone());
    let wishes = Wishes {
        days,
        swap,
        put,
        drop: args.drop,
        shortest: args.shortest,
        choices: args.choices,
        choose: args.choose,
        fill: args.fill,
        now: args.now,
        at: args.at.clone(),
        rain: args.rain.clone(),
        ..Wishes::default()
    };
    mend(&args.file, &Change::Arrange(wishes), &args.mending)
}

fn mend(file: &Path, change: &Change, args: &Mending) -> Result<Status> {
    let sources =
        Sources { maps: args.maps.clone(), timetables: args.timetables.clone(), ..Sources::default() };
    Job { request: args.request.as_deref(), format: args.format, sources, ..Job::new(file, args.diff) }
        .run(change)
}

pub fn plan(args: &args::Plan) -> Result<Status> {
    let (input, output) = (Input(args.list.clone()), args.output.as_deref().unwrap_or(Path::new("-")));
    ensure!(
        args.force || output == "-" || !output.try_exists()?,
        "{} exists; --force replaces it",
        output.display()
    );
    let Some((_, text)) = read_with(&input, |text| Ok(text.to_owned()))? else { return Ok(Status::BadInput) };
    let options = MergeOptions { read: args.source.options(&input), ..MergeOptions::default() };
    let outline = Outline {
        start: options.read.start,
        days: args.days,
        stay: args.stay.clone(),
        town: args.town.clone(),
    };
    let target = match output.extension().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
        None | Some("kdl") => Target::Kdl,
        Some("json") => Target::Json,
        Some(other) => {
            anyhow::bail!("a plan is saved as .kdl or .json; `oitin convert` makes the .{other} from that")
        }
    };
    let (text, notices) =
        match change::outline(&Source { name: input.name(), text, options }, &outline, target) {
            Err(Refusal::Unreadable { name, text, error }) => {
                return Stream::Err.write(report::refusal(&name, &text, &error)).map(|()| Status::BadInput);
            }
            outlined => outlined?,
        };
    tell(&input.name(), &notices);
    let sources =
        Sources { maps: args.maps.clone(), timetables: args.timetables.clone(), ..Sources::default() };
    let consent = (!sources.has_any()).then(|| Consent::new(args.download));
    let job = Job {
        request: args.request.as_deref(),
        format: args.format,
        sources,
        consent,
        new: Some(text),
        ..Job::new(output, false)
    };
    job.run(&Change::Plan)
}

pub fn merge(args: &args::Merge) -> Result<Status> {
    let mut sources = Vec::new();
    for input in args.sources.iter().cloned().map(Input) {
        let Some((_, text)) = read_with(&input, |text| Ok(text.to_owned()))? else {
            return Ok(Status::BadInput);
        };
        let mut options = MergeOptions {
            read: args.source.options(&input),
            sync: args.sync,
            calendar: input.0.file_name().map(|name| name.to_string_lossy().into_owned()),
            path: (!input.is_stdin()).then(|| input.0.to_string_lossy().into_owned()),
            today: args.today.or_else(args::today),
        };
        options.read.between.clone_from(&args.between);
        sources.push(Source { name: input.name(), text, options });
    }
    Job::new(&args.file, args.diff).run(&Change::Merge(sources))
}

pub fn shift(args: &args::Shift) -> Result<Status> {
    let change = args.start.map_or(Change::ShiftBy(args.days.unwrap_or_default()), Change::ShiftTo);
    Job::new(&args.file, args.diff).run(&change)
}

pub fn locate(args: &args::Locate) -> Result<Status> {
    let change = Change::Locate(locate::Options { refresh: args.refresh, send_private: args.send_private });
    let consent = (!args.sources.has_any()).then(|| Consent::new(args.download));
    Job { format: args.format, sources: args.sources.clone(), consent, ..Job::new(&args.file, args.diff) }
        .run(&change)
}

struct Job<'a> {
    input: Input,
    /// Whether to show the changes and write nothing.
    is_preview: bool,
    format: OutputFormat,
    request: Option<&'a Path>,
    sources: Sources,
    /// To fetch the maps that the trip lacks, if they are to be offered.
    consent: Option<Consent>,
    /// The text to begin with, for a file that is to be made.
    new: Option<String>,
}

impl Job<'_> {
    fn new(file: &Path, is_preview: bool) -> Self {
        let (input, format) = (Input(file.to_owned()), OutputFormat::Human);
        Self {
            input,
            is_preview,
            format,
            request: None,
            sources: Sources::default(),
            consent: None,
            new: None,
        }
    }

    fn run(&self, change: &Change) -> Result<Status> {
        let mut checker = Finder::default().unless_excluded(&self.input)?.unwrap_or_default().checker.clone();
        checker.options.request =
            self.request.map(|path| read_request(&Input(path.to_owned()))).transpose()?;
        let is_new =
            matches!(change, Change::Merge(_)) && !self.input.is_stdin() && !self.input.0.try_exists()?;
        let mut old = None;
        if !is_new && self.new.is_none() {
            let Some((decoded, ())) = read_with(&self.input, |_| Ok(()))? else {
                return Ok(Status::BadInput);
            };
            old = Some(decoded);
        }
        let mut engine = Engine::open(
            &self.input.name(),
            old.as_ref().map(Decoded::text).or(self.new.as_deref()).unwrap_or_default(),
            checker,
        );
        if let Some((consent, trip)) = self.consent.and_then(|consent| Some((consent, engine.trip()?))) {
            let may_ride = matches!(change, Change::Plan) || trip.routes.iter().any(|it| it.mode.is_public());
            let rides = may_ride && self.sources.timetables.timetable.is_empty();
            super::maps::complete(&self.input.name(), &trip, rides, consent)?;
        }
        let maps = if change.may_need_a_map() { sources::maps(&self.sources)? } else { Default::default() };
        let outcome = match sources::apply(&mut engine, change, &self.sources, &maps)? {
            Err(Refusal::Unreadable { name, text, error }) => {
                Stream::Err.write(report::refusal(&name, &text, &error))?;
                return Ok(if name == CHANGES { Status::Failed } else { Status::BadInput });
            }
            result => result?,
        };
        self.write(old.as_ref(), engine.text())?;
        if self.format == OutputFormat::Json {
            self.stream().write(outcome.to_json())?;
        } else {
            self.report(change, &outcome, engine.sources.map || self.sources.has_any())?;
        }
        Ok(if outcome.holds() { Status::Fine } else { Status::BadInput })
    }

    /// Replaces the file's text, or shows how it would change.
    fn write(&self, old: Option<&Decoded>, new: &str) -> Result<()> {
        match old {
            _ if self.is_preview => {
                Stream::Out.write(files::diff(&self.input.name(), old.map_or("", Decoded::text), new))
            }
            None if self.input.is_stdin() => Stream::Out.write(new),
            None => files::write(&self.input.0, new.as_bytes()),
            Some(old) if self.input.is_stdin() => Stream::Out.write(old.encode(new)),
            Some(old) if old.text() != new => files::rewrite(&self.input.0, old, new),
            Some(_) => Ok(()),
        }
    }

    /// Where a report goes: standard output, unless the text is there, or a diff that would spoil JSON.
    fn stream(&self) -> Stream {
        let is_taken =
            if self.is_preview { self.format == OutputFormat::Json } else { self.input.is_stdin() };
        if is_taken { Stream::Err } else { Stream::Out }
    }

    fn report(&self, change: &Change, outcome: &Outcome, has_used_a_map: bool) -> Result<()> {
        let (stream, name) = (self.stream(), self.input.name());
        let credit = if has_used_a_map { format!("{}\n", locate::CREDIT) } else { String::new() };
        stream.write(format!("{outcome}{credit}"))?;
        // Each may name something that the trip has lost, so none is left unsaid.
        outcome.notices.iter().for_each(|it| notice(it.source().unwrap_or(&name), it));
        if outcome.conflict.as_ref().is_some_and(|conflict| conflict.can_drop) {
            notice(&name, "with --drop, as few stops as it takes are left out");
        }
        if outcome.result == Ending::Offered {
            notice(&name, "take one with --choose and its number");
        }
        if matches!((change, outcome.result), (Change::Edit(_), Ending::Impossible | Ending::GaveUp)) {
            notice(&name, "with --as-is, the change is made all the same");
        }
        let files = std::slice::from_ref(outcome.news());
        if outcome.news().diagnostics().len() > 0 {
            stream.write("\n")?;
        }
        let reporter =
            Reporter { format: ReportFormat::Human, colour: stream.takes_colour(), is_preview: false };
        stream.stream(|out| reporter.write(files, out))?;
        let unwritten = if self.is_preview { " Nothing was written." } else { "" };
        stream.write(format!("{}: {}.{unwritten}\n", outcome.summary, Totals::of(files)))
    }
}

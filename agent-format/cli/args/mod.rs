//! The command line.

mod editing;

use std::path::PathBuf;
use std::time::SystemTime;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use oitin::tokens::Encoding;
use oitin::{Audience, ConvertOptions, Format, Layout, ReadOptions, Target, Vendor};

use crate::files::Input;
use oitin::jiff::Timestamp;
use oitin::jiff::civil::Date;
use oitin::jiff::tz::offset;

pub use editing::*;

/// Check, repair, format and convert Open Itinerary travel plans.
#[derive(Parser)]
#[command(
    name = "oitin",
    version,
    after_help = "Examples:
  oitin validate trip.oitinerary.kdl               Find every mistake
  oitin validate --fix --strict                    Repair and check every trip below this folder
  oitin show trip.oitinerary.kdl                   Read the plan, day by day
  oitin convert trip.oitinerary.kdl -o trip.ics    Put it in a calendar

Exit status: 0 fine, 1 the input has errors, 2 a wrong call or an I/O failure."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check itineraries against every rule
    #[command(after_help = "Examples:
  oitin validate                                   Every itinerary below this folder
  oitin validate --fix --diff trip.oitinerary.kdl  Show the repairs without writing them
  oitin validate --strict --allow missing-flex trips/
  oitin validate --request intent.json trip.oitinerary.kdl")]
    Validate(Validate),

    /// Lay KDL files out, changing no data and no comment
    #[command(after_help = "Examples:
  oitin fmt                                        Every KDL itinerary below this folder, in place
  oitin fmt --check trips/
  oitin fmt - < trip.oitinerary.kdl")]
    Fmt(Fmt),

    /// Count the tokens that each form of a trip takes
    #[command(after_help = "Examples:
  oitin tokens trip.oitinerary.kdl
  oitin tokens --encoding o200k_base --format json trips/")]
    Tokens(Tokens),

    /// Write a trip in another format
    #[command(after_help = "Examples:
  oitin convert trip.oitinerary.kdl --to json
  oitin convert trip.oitinerary.kdl -o trip.html --audience team
  oitin convert trip.oitinerary.kdl -o trip.docx --layout summary --audience exec
  oitin convert tripit.ics --trip Boston -o boston.oitinerary.kdl")]
    Convert(Convert),

    /// Show a trip's timeline, nights and costs
    #[command(after_help = "Examples:
  oitin show trip.oitinerary.kdl
  oitin show --format json --audience team trip.oitinerary.kdl")]
    Show(Show),

    /// Find a trip's places on OpenStreetMap, and write their positions and hours into it
    #[command(after_help = "Examples:
  oitin locate trip.oitinerary.kdl                 Only airports and time zones, which need no source
  oitin locate --map portugal.osm.pbf --diff trip.oitinerary.kdl
  oitin locate --geocoder http://localhost:8080 --router http://localhost:8002 trip.oitinerary.kdl

Exit status: 0 fine, 1 something needs a person, 2 a source failed and nothing was changed.")]
    Locate(Box<Locate>),

    /// Bring bookings into a trip: new ones, changes and cancellations
    #[command(after_help = "Examples:
  oitin merge trip.oitinerary.kdl confirmation.eml
  oitin merge --diff --trip Boston trip.oitinerary.kdl tripit.ics

Exit status: 0 fine, 1 a match is doubtful or it raises an error, 2 a wrong call or an I/O failure.")]
    Merge(Merge),

    /// Say what changed between two versions of a trip
    #[command(after_help = "Example:
  oitin diff --audience team old.oitinerary.kdl trip.oitinerary.kdl

Exit status: 0 the same trip, 1 they differ, 2 one of them cannot be read.")]
    Diff(Diff),

    /// Move a trip to other dates
    #[command(after_help = "Examples:
  oitin shift trip.oitinerary.kdl --days 7
  oitin shift trip.oitinerary.kdl --start 2027-06-04 --diff")]
    Shift(Shift),

    /// Combine flight and hotel quotes into bundles, and show the best
    #[command(after_help = "Examples:
  oitin rank intent.json
  oitin rank intent.json --weights price=0.7,refundable=0.3 --top 5 --format json")]
    Rank(Rank),

    /// Explain a rule, or list them all
    #[command(after_help = "Examples:
  oitin explain
  oitin explain not-enough-time")]
    Explain {
        /// A rule, or a group to list
        rule: Option<String>,
    },

    /// Check the itineraries that a coding agent has just written
    ///
    /// Reads one hook event of Claude Code, Codex CLI or Gemini CLI on standard input. Errors go to standard
    /// error with exit status 2, which makes the agent correct them.
    #[command(after_help = r#"Example:
  echo '{"tool_input": {"file_path": "trip.oitinerary.kdl"}}' | oitin hook --fix"#)]
    Hook {
        /// Apply the certain fixes, and tell the agent that the file changed
        #[arg(long)]
        fix: bool,
        /// If the check cannot run, tell the user and the model, and exit with 0; agents hide an exit with 1
        #[arg(long)]
        tell_failures: bool,
        #[command(flatten)]
        today: Today,
    },

    /// Serve the check to a chat app, by the Model Context Protocol on standard input and output
    #[command(after_help = "Example:\n  claude mcp add oitin -- oitin mcp")]
    Mcp {
        #[command(flatten)]
        sources: Box<Sources>,
    },

    /// Serve the check to an editor, by the Language Server Protocol on standard input and output
    #[command(
        after_help = "Example, in Helix's languages.toml:\n  language-server.oitin = { command = \"oitin\", args = [\"lsp\"] }"
    )]
    Lsp {
        /// Changes nothing; some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },

    /// Print the format guide for a model
    #[command(after_help = "Example:\n  oitin prompt --dense > system-prompt.txt")]
    Prompt {
        /// Teach the dense style, which takes fewer tokens to write
        #[arg(long)]
        dense: bool,
        /// Teach JSON, as for structured output
        #[arg(long, conflicts_with = "dense")]
        json: bool,
        /// Add bookings, statuses and travellers
        #[arg(long)]
        bookings: bool,
    },

    /// Print the JSON Schema
    #[command(after_help = "Example:\n  oitin schema > itinerary.schema.json")]
    Schema {
        /// Without the bookings extension
        #[arg(long)]
        portable: bool,
        /// Keep within the limits of this vendor's structured output
        #[arg(long = "for", value_name = "VENDOR", conflicts_with = "portable", value_parser = one_of(Vendor::ALL, Vendor::name))]
        vendor: Option<Vendor>,
    },

    /// Write x.json beside x.oitinerary.kdl
    #[command(after_help = "Example:\n  oitin to-json trip.oitinerary.kdl")]
    ToJson(Beside),

    /// Write x.oitinerary.kdl beside x.json or x.oitinerary.json
    #[command(after_help = "Example:\n  oitin from-json trip.json")]
    FromJson(Beside),

    /// Print a trip as JSON
    #[command(after_help = "Example:\n  oitin parse trip.oitinerary.kdl")]
    Parse {
        /// The trip, or - for standard input
        file: PathBuf,
    },

    /// Print shell completions
    #[command(
        after_help = "Example:\n  oitin completions bash > ~/.local/share/bash-completion/completions/oitin"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Validate {
    /// Files or folders, or - for standard input [default: this folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Apply every certain fix
    #[arg(long)]
    pub fix: bool,
    /// With --fix: show the changes, and write nothing
    #[arg(long, requires = "fix")]
    pub diff: bool,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    pub format: ReportFormat,
    /// Turn a rule or a group off
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub allow: Vec<String>,
    /// Make a rule's or a group's findings warnings
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub warn: Vec<String>,
    /// Make a rule's or a group's findings errors
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub deny: Vec<String>,
    /// Also report what other tools cannot read: the dense style and the bookings extension
    #[arg(long)]
    pub portable: bool,
    /// Also check against what a trip-intent file asks for and allows
    #[arg(long, value_name = "FILE")]
    pub request: Option<PathBuf>,
    #[command(flatten)]
    pub today: Today,
    #[command(flatten)]
    pub source: Source,
}

#[derive(Args, Clone, Copy)]
pub struct Today {
    /// Also report a trip that is over by this date or by now, and a status that is out of date
    #[arg(long, value_name = "DATE", require_equals = true, num_args = 0..=1)]
    today: Option<Option<Date>>,
}

impl Today {
    pub fn date(self) -> Option<Date> {
        // The last place on Earth to begin a date, so that no trip is over before it is.
        let now = || Some(offset(-12).to_datetime(Timestamp::try_from(SystemTime::now()).ok()?).date());
        self.today?.or_else(now)
    }
}

#[derive(Args)]
pub struct Fmt {
    /// Files or folders, or - for standard input [default: this folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Write nothing, and fail if a file would change
    #[arg(long)]
    pub check: bool,
    /// Like --check, and show the changes
    #[arg(long)]
    pub diff: bool,
}

#[derive(Args)]
pub struct Tokens {
    /// Files or folders, or - for standard input [default: this folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The tokenizer
    #[arg(long, default_value = "cl100k_base", value_parser = one_of(Encoding::ALL, Encoding::name))]
    pub encoding: Encoding,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    pub format: OutputFormat,
    #[command(flatten)]
    pub source: Source,
}

#[derive(Args)]
pub struct Convert {
    /// The trip, or - for standard input
    pub file: PathBuf,
    /// The format to write [default: going by the name of the output]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(Output::all().leak(), Output::name), required_unless_present = "output")]
    pub to: Option<Output>,
    /// For md, html, docx and pdf: how to arrange the trip
    #[arg(long, default_value = "days", value_parser = one_of(Layout::ALL, Layout::name))]
    pub layout: Layout,
    /// Write this file, and not standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace a KDL file that differs, or the input itself
    #[arg(long)]
    pub force: bool,
    /// For a calendar: the one that was sent before, whose events it is to update
    #[arg(long, value_name = "OLD.ics")]
    pub previous: Option<PathBuf>,
    /// Leave out the bookings extension
    #[arg(long)]
    pub portable: bool,
    #[command(flatten)]
    pub sharing: Sharing,
    #[command(flatten)]
    pub source: Source,
}

#[derive(Args)]
pub struct Show {
    /// The trip, or - for standard input
    pub file: PathBuf,
    /// How to show it
    #[arg(long, value_enum, default_value_t)]
    pub format: OutputFormat,
    #[command(flatten)]
    pub sharing: Sharing,
    #[command(flatten)]
    pub source: Source,
}

#[derive(Args)]
pub struct Diff {
    /// The earlier version. An empty file is a trip with nothing in it
    pub old: PathBuf,
    /// The later version
    pub new: PathBuf,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    pub format: OutputFormat,
    /// Who the report is for; what they may not see is left out
    #[arg(long, default_value = "internal", value_parser = one_of(Audience::ALL, Audience::name))]
    pub audience: Audience,
    #[command(flatten)]
    pub source: Source,
}

#[derive(Args)]
pub struct Rank {
    /// A trip-intent with quotes, or the ranker's own input
    pub file: PathBuf,
    /// How much price, duration, refundable and convenience matter [default: the file's, or 0.5, 0.2, 0.2 and 0.1]
    #[arg(long, value_name = "NAME=NUMBER,…")]
    pub weights: Option<oitin::rank::Weights>,
    /// How many bundles to show
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub top: u16,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    pub format: OutputFormat,
}

#[derive(Args)]
pub struct Beside {
    /// The trip
    pub file: PathBuf,
    /// Write this file instead
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace a KDL file that differs
    #[arg(long)]
    pub force: bool,
}

#[derive(Args, Default)]
pub struct Sharing {
    /// Who the copy is for; what they may not see is left out
    #[arg(long, default_value = "internal", value_parser = one_of(Audience::ALL, Audience::name))]
    pub audience: Audience,
    /// The one traveller whose copy it is
    #[arg(long = "for", value_name = "NAME")]
    pub traveller: Option<String>,
}

impl Sharing {
    pub fn options(&self) -> ConvertOptions {
        let mut options = ConvertOptions::default();
        options.audience = self.audience;
        options.traveller = self.traveller.clone();
        options
    }
}

/// What `convert` writes: one of the library's texts, or a file that is none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Text(Target),
    Docx,
    Pdf,
}

impl Output {
    pub fn all() -> Vec<Self> {
        Target::ALL.iter().copied().map(Self::Text).chain([Self::Docx, Self::Pdf]).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Text(target) => target.name(),
            Self::Docx => "docx",
            Self::Pdf => "pdf",
        }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Importing")]
pub struct Source {
    /// The input's format [default: recognised from its content]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(Format::ALL, Format::name))]
    from: Option<Format>,
    /// The trip to take from a calendar or schedule that has several
    #[arg(long, value_name = "NAME")]
    trip: Option<String>,
    /// The bundle to take from a trip-intent file
    #[arg(long, value_name = "ID")]
    bundle: Option<String>,
}

impl Source {
    pub fn options(&self, input: &Input) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.from = self.from;
        options.trip = self.trip.clone();
        options.bundle = self.bundle.clone();
        options.age = input.age();
        options
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    /// Each finding with its lines of the file
    #[default]
    Human,
    /// A line per finding
    Concise,
    /// For programs, with the edits of each fix
    Json,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    #[default]
    Human,
    Json,
}

/// Takes one of the library's values by its name.
fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|value| name(*value))).try_map(move |chosen| {
        all.iter().copied().find(|value| name(*value) == chosen).ok_or("no such value")
    })
}

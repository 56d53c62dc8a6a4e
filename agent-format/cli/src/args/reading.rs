//! The arguments of the commands that check, convert and compare trips.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use oitin_engine::tokens::Encoding;
use oitin_engine::{Audience, Layout, Target};

use super::{OutputFormat, Sharing, Source, Today, one_of};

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
    /// Also check against a request or a trip-intent file, which wins over the trip's own request
    #[arg(long, value_name = "FILE")]
    pub request: Option<PathBuf>,
    /// Also report each error that went away since this earlier version only because a fact was changed
    #[arg(long, value_name = "OLD")]
    pub since: Option<PathBuf>,
    #[command(flatten)]
    pub today: Today,
    #[command(flatten)]
    pub source: Source,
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
    /// Replace the output even if it is not an unchanged export of this trip
    #[arg(long)]
    pub force: bool,
    /// For a calendar: the one that was sent before, whose events it is to update
    #[arg(long, value_name = "OLD.ics")]
    pub previous: Option<PathBuf>,
    /// Leave out the bookings extension
    #[arg(long)]
    pub portable: bool,
    #[command(flatten)]
    pub maps: super::Maps,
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
    pub weights: Option<oitin_engine::rank::Weights>,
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
    /// Replace the output even if it is not an unchanged export of this trip
    #[arg(long)]
    pub force: bool,
}

/// What `convert` writes: one of the library's texts, or a file that is none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Text(Target),
    Docx,
    Pdf,
    Xlsx,
}

impl Output {
    pub fn all() -> Vec<Self> {
        Target::ALL.iter().copied().map(Self::Text).chain([Self::Docx, Self::Pdf, Self::Xlsx]).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Text(target) => target.name(),
            Self::Docx => "docx",
            Self::Pdf => "pdf",
            Self::Xlsx => "xlsx",
        }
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

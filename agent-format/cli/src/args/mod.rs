//! The command line.

mod editing;
mod locating;
mod reading;
mod shared;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
pub use editing::*;
pub use locating::*;
use oitin_engine::Vendor;
pub use reading::*;
pub use shared::*;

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

#[derive(clap::Args)]
pub struct Hook {
    /// Apply the certain fixes, and tell the agent that the file changed
    #[arg(long)]
    pub fix: bool,
    /// Write in what the stored maps know of its places and ways; nothing is fetched
    #[arg(long)]
    pub locate: bool,
    /// If the check cannot run, tell the user and the model, and exit with 0; agents hide an exit with 1
    #[arg(long)]
    pub tell_failures: bool,
    #[command(flatten)]
    pub today: Today,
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
  oitin locate trip.oitinerary.kdl                 On the stored maps; it offers to fetch those that it lacks
  oitin locate --map portugal.osm.pbf --diff trip.oitinerary.kdl
  oitin locate --geocoder http://localhost:8080 --router http://localhost:8002 trip.oitinerary.kdl

Exit status: 0 fine, 1 something needs a person, 2 a source failed and nothing was changed.")]
    Locate(Box<Locate>),

    /// Keep maps on this machine, for every command to use
    #[command(after_help = "Examples:
  oitin maps add Porto                             Offers the smallest region around it
  oitin maps add trip.oitinerary.kdl --download
  oitin maps add portugal-latest.osm.pbf

OITIN_MAPS names the folder that they are kept in.")]
    Maps {
        #[command(subcommand)]
        command: MapsCommand,
    },

    /// Find real places on the stored maps, by name or by kind
    #[command(after_help = "Examples:
  oitin find museum --near Helsinki --open 2027-05-10T11:00
  oitin find vegan restaurant --near 60.170,24.944
  oitin find kiasma")]
    Find(Find),

    /// Add, change, move or remove stops, routes and days, and mend the days around them
    #[command(after_help = r#"Changes:
  stop ID …, route ID …, day DATE …, request …    Define it, or set these fields and leave the rest
  unset ID FIELD…                                 Take fields off
  put ID [DATE] [arr=TIME] [after=ID]             Schedule or move a stop; oitin chooses what is left out
  drop ID                                         Take it off its days, and keep it as an idea
  remove ID, remove DATE                          Delete it, and the routes to it
  replace OLD NEW, replace OLD alt="Name"         Give its listings to another stop
  swap DATE DATE                                  Exchange the plans of two days

Examples:
  oitin edit trip.oitinerary.kdl 'stop louvre min=5'
  oitin edit trip.oitinerary.kdl 'stop rodin "Musée Rodin" "See the Thinker" min=1.5; put rodin'

Exit status: 0 fine, 1 the days cannot hold it or their times have errors, 2 a wrong change or an I/O failure."#)]
    Edit(Edit),
    /// Mend a trip that cannot be travelled, in the way that costs the traveller least
    #[command(after_help = "Examples:
  oitin arrange trip.oitinerary.kdl
  oitin arrange --diff --drop trip.oitinerary.kdl  Show the edit, leaving stops out if need be
  oitin arrange --fill trip.oitinerary.kdl         Put its ideas onto its days
  oitin arrange --now 2027-09-14T16:00 --at louvre --rain 2027-09-15 trip.oitinerary.kdl
  oitin arrange --put louvre=2027-09-15 trip.oitinerary.kdl
  oitin arrange --shortest --day 2027-09-14 trip.oitinerary.kdl

Exit status: 0 fine, 1 it is impossible, no plan was found or its times still have errors, 2 a wrong call or an I/O failure.")]
    Arrange(Arrange),

    /// Make a trip from a list of places: find them on the map, and fill the days
    #[command(after_help = "Examples:
  oitin plan saved.kml --start 2027-05-11 --days 3 --stay \"Hotel Avenida\" -o lisbon.oitinerary.kdl
  oitin plan wishes.txt --town Lisbon --start 2027-05-11 --days 3 -o lisbon.oitinerary.kdl")]
    Plan(Box<Plan>),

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
    Hook(Hook),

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
        /// Ask for a faithful copy of a booking or a plan, such as a PDF or an email, which `merge` takes
        #[arg(long, conflicts_with_all = ["dense", "json", "bookings"])]
        transcribe: bool,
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

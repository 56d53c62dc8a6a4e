//! A file per command.

mod arrange;
mod convert;
mod diff;
mod edit;
mod explain;
mod fmt;
mod hook;
mod load;
pub mod locate;
mod merge;
mod rank;
mod shift;
mod show;
mod tokens;
mod validate;

pub use validate::read_request;

use std::ffi::OsString;

use crate::{Notation, Target};
use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::cli::args::{Cli, Command};
use crate::cli::console::{self, Status, print};

pub fn main(arguments: Vec<OsString>) -> Status {
    run(Cli::parse_from(arguments).command).unwrap_or_else(|error| {
        console::failure(&error);
        Status::Failed
    })
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Validate(args) => validate::run(&args),
        Command::Fmt(args) => fmt::run(&args),
        Command::Tokens(args) => tokens::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Locate(args) => locate::run(&args),
        Command::Arrange(args) => arrange::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Shift(args) => shift::run(&args),
        Command::Rank(args) => rank::run(&args),
        Command::Explain { rule } => explain::run(rule.as_deref()),
        Command::Hook { fix, tell_failures, today } => Ok(hook::run(fix, tell_failures, today)),
        Command::Mcp { sources } => crate::cli::mcp::run(*sources),
        Command::Lsp { .. } => crate::cli::lsp::run(),
        Command::Prompt { transcribe: true, .. } => print(crate::prompt_to_transcribe()),
        Command::Prompt { dense, json, bookings, .. } => {
            let notation = if json {
                Notation::Json
            } else if dense {
                Notation::Dense
            } else {
                Notation::Kdl
            };
            print(crate::prompt_for(notation, bookings))
        }
        Command::Schema { portable, vendor } => {
            print(vendor.map_or_else(|| crate::schema(portable), crate::schema_for))
        }
        Command::ToJson(args) => convert::beside(args, Target::Json, "json"),
        Command::FromJson(args) => convert::beside(args, Target::Kdl, "oitinerary.kdl"),
        Command::Parse { file } => convert::run(&convert::plain(file, Target::Json, None, false)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "oitin", &mut script);
            print(script)
        }
    }
}

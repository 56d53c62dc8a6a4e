//! A file per command.

mod convert;
mod diff;
mod edit;
mod explain;
mod fmt;
mod hook;
mod load;
mod maps;

mod rank;

mod show;
mod tokens;
mod validate;

pub use validate::read_request;

use std::ffi::OsString;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use oitin_engine::{Notation, Target};

use crate::args::{Cli, Command};
use crate::console::{self, Status, print};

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
        Command::Locate(args) => edit::locate(&args),
        Command::Maps { command } => maps::run(&command),
        Command::Find(args) => maps::find(&args),
        Command::Edit(args) => edit::edit(&args),
        Command::Arrange(args) => edit::arrange(&args),
        Command::Plan(args) => edit::plan(&args),
        Command::Merge(args) => edit::merge(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Shift(args) => edit::shift(&args),
        Command::Rank(args) => rank::run(&args),
        Command::Explain { rule } => explain::run(rule.as_deref()),
        Command::Hook(args) => Ok(hook::run(&args)),
        Command::Mcp { sources } => crate::mcp::run(*sources),
        Command::Lsp { .. } => crate::lsp::run(),
        Command::Prompt { transcribe: true, .. } => print(oitin_engine::prompt_to_transcribe()),
        Command::Prompt { dense, json, bookings, .. } => {
            let notation = if json {
                Notation::Json
            } else if dense {
                Notation::Dense
            } else {
                Notation::Kdl
            };
            print(oitin_engine::prompt(notation, bookings))
        }
        Command::Schema { portable, vendor } => {
            print(vendor.map_or_else(|| oitin_engine::schema(portable), oitin_engine::schema_for))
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

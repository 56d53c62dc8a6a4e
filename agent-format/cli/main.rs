//! The `oitin` command: arguments, settings, files and reports around the library.

mod args;
mod batch;
mod commands;
mod console;
mod discover;
mod files;
mod pdf;
mod report;
mod settings;
mod sources;

use std::process::ExitCode;

use clap::Parser;

use console::Status;

fn main() -> ExitCode {
    let status = commands::run(args::Cli::parse().command).unwrap_or_else(|error| {
        console::failure(&error);
        Status::Failed
    });
    ExitCode::from(status as u8)
}

//! The `oitin` command: arguments, settings, files and reports around the library.

mod args;
mod batch;
mod commands;
mod console;
mod discover;
mod files;
mod lsp;
mod mcp;
mod pdf;
mod report;
mod settings;
mod sources;

fn main() -> std::process::ExitCode {
    (commands::main(std::env::args_os().collect()) as u8).into()
}

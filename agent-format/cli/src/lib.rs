//! The `oitin` command: arguments, settings, files and reports around the library.
//!
//! It is a library, so that the binary and the Python wheel both call it. Only this crate touches files, the terminal,
//! the clock or the network.

mod args;
mod batch;
mod cache;
mod commands;
mod console;
mod discover;
mod exports;
mod files;
mod lsp;
mod mcp;
mod pdf;
mod report;
mod settings;
mod sources;
mod store;

pub use store::stored_maps;

/// Runs the command with these arguments, the program's name first, and returns its exit status.
pub fn main(arguments: Vec<std::ffi::OsString>) -> u8 {
    commands::main(arguments) as u8
}

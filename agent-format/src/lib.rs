//! Check, repair, format and convert [Open Itinerary](https://github.com/ThatXliner/open-itin) travel plans.
//!
//! Text goes in and values come out: the library touches no file, terminal, clock or network.
//!
//! | To | Call |
//! |---|---|
//! | Turn a file's bytes into text | [`decode`] |
//! | Get the typed [`model`] of KDL, JSON or an imported format | [`parse`] |
//! | Find every mistake | [`validate`] |
//! | Apply the certain fixes | [`fix`] |
//! | Check as the command does, with settings, a verdict and reports | [`Checker`] |
//! | Look things up in a text, or edit it | [`Document`] |
//! | Lay KDL out | [`format()`] |
//! | Write another format | [`convert`] |
//! | Find the stops on a map | [`locate::Locator`] |
//! | Work out times, nights and costs | [`timeline::Timeline`] |
//!
//! The default `cli` feature builds the `oitin` command, `tokens` adds the tokenizer, `docx` adds Word files,
//! and `miette` makes errors implement its `Diagnostic`. An application that needs none of them uses
//! `default-features = false`.

pub mod change;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod decode;
mod diagnostic;
mod document;
pub mod editor;
pub mod embed;
mod export;
mod import;
mod layout;
pub mod locate;
#[cfg(test)]
mod markers;
pub mod model;
mod parse;
mod prompt;
pub mod rank;
mod read;
mod rules;
mod sensitive;
mod syntax;
pub mod timeline;
#[cfg(feature = "tokens")]
pub mod tokens;
mod validate;
mod world;
mod write;

pub use check::{
    Checked, Checker, Repair, Settings, Totals, feedback, feedback_after_write, not_checked,
    write_json_report,
};
pub use decode::{Decoded, decode};
pub use diagnostic::wording::printable;
pub use diagnostic::{Diagnostic, Edit, Error, Fix, Group, Label, LineIndex, Position, Rule, Severity, Span};
pub use document::{Document, Options, Part};
#[cfg(feature = "docx")]
pub use export::to_docx;
pub use export::{
    Audience, ConvertOptions, Converted, Layout, MAX_OUTPUT_BYTES, Target, Vendor, convert, schema,
    schema_for, show, show_json, show_json_with, show_with, try_convert,
};
pub use import::{Format, ReadOptions};
pub use layout::format;
pub use parse::{Parsed, parse, parse_request, parse_with};
pub use prompt::{Notation, prompt, prompt_for};
pub use rules::{Level, Levels, Policy, Request, SettingError, rule, rules};
pub use syntax::MAX_INPUT_BYTES;
pub use validate::{Fixed, Report, fix, validate};
/// The crates whose types the model and the timeline use.
pub use {jiff, rust_decimal};

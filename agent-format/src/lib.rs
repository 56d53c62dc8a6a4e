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
//! | Mend a trip that cannot be travelled | [`Checker::arrange`] |
//! | Find the stops on a map | [`locate::Locator`] |
//! | Work out times, nights and costs | [`timeline::Timeline`] |
//!
//! The default `cli` feature builds the `oitin` command, `tokens` adds the tokenizer, `docx` adds Word files,
//! `sheets` reads spreadsheets, KML and GPX and writes workbooks, and `miette` makes errors implement its `Diagnostic`. An application that needs none of them uses
//! `default-features = false`.

#![warn(missing_docs)]

pub mod arrange;
pub mod change;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod decode;
mod document;
pub mod editor;
pub mod embed;
pub mod locate;
pub mod model;
mod parse;
mod prompt;
pub mod rank;
pub mod timeline;
#[cfg(feature = "tokens")]
pub mod tokens;
mod validate;

pub use check::{
    Checked, Checker, Repair, Settings, Totals, feedback, feedback_after_write, not_checked,
    write_json_report,
};
pub use decode::{Decoded, decode};
pub use document::{Document, Options, Part};
pub use oitin_core::diagnostic::wording::printable;
pub use oitin_core::diagnostic::{
    Diagnostic, Edit, Error, Fix, Group, Label, LineIndex, Position, Rule, Severity, Span,
};
pub use oitin_core::layout::format;
pub use oitin_core::rules::{Level, Levels, Policy, Request, SettingError, rule, rules};
pub use oitin_core::syntax::MAX_INPUT_BYTES;
pub use oitin_core::timeline::coverage::StopsChecked;
pub use oitin_core::write::MAX_OUTPUT_BYTES;
#[cfg(feature = "docx")]
pub use oitin_export::to_docx;
#[cfg(feature = "sheets")]
pub use oitin_export::to_xlsx;
pub use oitin_export::{
    Audience, ConvertOptions, Converted, Layout, Target, Vendor, convert, schema, schema_for, show,
    show_json, show_json_with, show_with, try_convert,
};
pub use oitin_import::{Format, ReadOptions};
pub use parse::{Parsed, parse, parse_request, parse_with};
pub use prompt::{Notation, prompt, prompt_for, prompt_to_transcribe};
pub use validate::{Fixed, Report, fix, validate};
/// The crates whose types the model and the timeline use.
pub use {jiff, rust_decimal};

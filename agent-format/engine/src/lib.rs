//! Checking and changing a trip. Every front end is an adapter of this crate, and most go through its [`Engine`].
//!
//! This crate is a part of `oitin`, which holds the API that is kept. What it makes public may change in any release.

#![warn(missing_docs)]

pub mod change;
mod check;
mod decode;
mod document;
pub mod editor;
pub mod embed;
mod engine;
pub mod locate;
pub mod model;
mod parse;
mod prompt;
pub mod rank;
pub mod timeline;
#[cfg(feature = "tokens")]
pub mod tokens;
mod traveller;

pub use check::{
    Checked, Checker, Finding, Repair, Settings, Totals, coverage, feedback, feedback_after_write,
    not_checked, write_json_report,
};
pub use decode::{Decoded, decode};
pub use document::{Document, Options, Part};
pub use engine::{
    Answer, Card, CardKind, Change, Choice, DayView, Ending, Engine, Form, Need, Outcome, Refusal, Source,
    Sources, Step, View,
};
pub use oitin_core::arrange::{Conflict, Put, Wishes};
pub use oitin_core::diagnostic::wording::printable;
pub use oitin_core::diagnostic::{
    Diagnostic, Edit, Error, Fix, Group, Label, LineIndex, Listener, Notice, Notices, Position, Rule,
    Severity, Span,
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
    Audience, ConvertOptions, Converted, Layout, Target, Vendor, convert, schema, schema_for, show, show_json,
};
pub use oitin_import::{Format, ReadOptions};
pub use parse::{Parsed, parse, parse_request};
pub use prompt::{Notation, prompt, prompt_to_transcribe};
pub use {jiff, rust_decimal};

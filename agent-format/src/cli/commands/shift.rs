//! `shift`.

use crate::{Checked, change};
use anyhow::Result;

use super::edit::{self, Editor};
use super::load::tell;
use crate::cli::args::{OutputFormat, Shift};
use crate::cli::console::Status;
use crate::cli::files::Input;

pub fn run(args: &Shift) -> Result<Status> {
    let input = Input(args.file.clone());
    let name = input.name();
    let Some(editor) = Editor::open(input, args.diff)? else { return Ok(Status::BadInput) };
    let shifted = match args.start {
        Some(start) => change::shift_to(&editor.trip, start)?,
        None => change::shift(&editor.trip, args.days.unwrap_or_default())?,
    };
    let Some(checked) = editor.save(&shifted.trip, Checked::since)? else { return Ok(Status::BadInput) };
    tell(&name, &shifted.notices);
    editor.stream(OutputFormat::Human).write(shifted.to_string())?;
    editor.conclude(&shifted.summary(), &checked)?;
    Ok(edit::status(false, &checked))
}

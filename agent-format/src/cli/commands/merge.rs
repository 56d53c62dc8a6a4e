//! `merge`.

use crate::Checked;
use crate::change::{self, Merged};
use anyhow::Result;

use super::edit::{self, Editor};
use super::load::{read_with, tell};
use crate::cli::args::{Merge, OutputFormat};
use crate::cli::console::{Status, counted};
use crate::cli::files::Input;

pub fn run(args: &Merge) -> Result<Status> {
    let input = Input(args.file.clone());
    let mut editor = None;
    if input.is_stdin() || input.0.try_exists()? {
        editor = Editor::open(Input(args.file.clone()), args.diff)?;
        if editor.is_none() {
            return Ok(Status::BadInput);
        }
    }
    let mut merges: Vec<Merged> = Vec::new();
    for source in args.sources.iter().cloned().map(Input) {
        let trip = merges.last().map(|merged| &merged.trip).or(editor.as_ref().map(|editor| &editor.trip));
        let Some((_, merged)) =
            read_with(&source, |text| change::merge(trip, text, &args.source.options(&source)))?
        else {
            return Ok(Status::BadInput);
        };
        tell(&source.name(), &merged.notices);
        merges.push(merged);
    }
    let Some(last) = merges.last() else { return Ok(Status::Fine) };
    let (editor, checked) = match editor {
        None => Editor::create(input, last.trip.clone(), args.diff)?,
        Some(editor) => match editor.save(&last.trip, Checked::since)? {
            Some(checked) => (editor, checked),
            None => return Ok(Status::BadInput),
        },
    };
    editor.stream(OutputFormat::Human).write(merges.iter().map(Merged::to_string).collect::<String>())?;
    let count = merges.iter().map(|merged| merged.reports.len()).sum();
    editor.conclude(&format!("Merged {}", counted(count, "booking")), &checked)?;
    Ok(edit::status(merges.iter().any(Merged::needs_a_person), &checked))
}

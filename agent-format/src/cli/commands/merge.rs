//! `merge`.

use crate::Checked;
use crate::change::{MergeOptions, Merger};
use anyhow::Result;

use super::edit::{self, Editor};
use super::load::read_with;
use crate::cli::args::{Merge, OutputFormat, today};
use crate::cli::console::{Status, Stream, counted, notice};
use crate::cli::files::Input;
use crate::cli::report;

pub fn run(args: &Merge) -> Result<Status> {
    let input = Input(args.file.clone());
    let mut editor = None;
    if input.is_stdin() || input.0.try_exists()? {
        editor = Editor::open(Input(args.file.clone()), args.diff)?;
        if editor.is_none() {
            return Ok(Status::BadInput);
        }
    }
    let mut merger = Merger::new(editor.as_ref().map(|editor| editor.trip.clone()));
    for source in args.sources.iter().cloned().map(Input) {
        let mut options = MergeOptions {
            read: args.source.options(&source),
            sync: args.sync,
            calendar: source.0.file_name().map(|name| name.to_string_lossy().into_owned()),
            path: (!source.is_stdin()).then(|| source.0.to_string_lossy().into_owned()),
            today: args.today.or_else(today),
        };
        options.read.between.clone_from(&args.between);
        let Some((_, notices)) = read_with(&source, |text| merger.add(text, &options))? else {
            return Ok(Status::BadInput);
        };
        // Each may name something that the trip has lost, so none is left unsaid.
        notices.iter().for_each(|text| notice(&source.name(), text));
    }
    let merged = match merger.finish() {
        Ok(merged) => merged,
        Err(error) => {
            return Stream::Err.write(report::refusal(&input.name(), "", &error)).map(|()| Status::BadInput);
        }
    };
    merged.notices.iter().for_each(|text| notice(&input.name(), text));
    let (editor, checked) = match editor {
        None => Editor::create(input, merged.trip.clone(), args.diff)?,
        Some(editor) => match editor.save(&merged.trip, Checked::since)? {
            Some(checked) => (editor, checked),
            None => return Ok(Status::BadInput),
        },
    };
    editor.stream(OutputFormat::Human).write(merged.to_string())?;
    editor.conclude(&format!("Merged {}", counted(merged.reports.len(), "booking")), &checked)?;
    Ok(edit::status(merged.needs_a_person(), &checked))
}

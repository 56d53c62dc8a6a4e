//! `arrange`.

use std::cell::OnceCell;

use crate::arrange::{ArrangeError, Wishes};
use crate::locate::CREDIT;
use anyhow::Result;
use oitin_core::arrange::Map;
use oitin_core::world::Journey;

use super::edit::Editor;
use super::load::tell;
use super::validate::read_request;
use crate::cli::args::{Arrange, OutputFormat};
use crate::cli::console::{Status, Stream, notice};
use crate::cli::files::Input;
use crate::cli::report;
use crate::cli::sources::streets;

pub fn run(args: &Arrange) -> Result<Status> {
    let request = args.request.clone().map(|path| read_request(&Input(path))).transpose()?;
    let input = Input(args.file.clone());
    let name = input.name();
    let Some(mut editor) = Editor::open(input, args.diff)? else { return Ok(Status::BadInput) };
    editor.checker.options.request = request;
    let mut wishes = Wishes::default();
    (wishes.days, wishes.swap, wishes.put) = (args.day.clone(), args.swap.clone(), args.put.clone());
    (wishes.drop, wishes.shortest) = (args.drop, args.shortest);

    let (paths, failure) = (args.maps.paths(), OnceCell::new());
    let measure = |journeys: &[Journey]| {
        streets::measure(&paths, journeys).map_err(|error| failure.set(error)).unwrap_or_default()
    };
    let map: Option<Map<'_>> = (!paths.is_empty()).then_some(&measure);
    let arranged = editor.checker.arrange_on(map, &name, editor.text(), &wishes);
    if let Some(error) = failure.into_inner() {
        return Err(error);
    }
    let arranged = match arranged {
        Err(ArrangeError::Unreadable(error)) => {
            return Stream::Err
                .write(report::refusal(&name, editor.text(), &error))
                .map(|()| Status::BadInput);
        }
        arranged => arranged?,
    };
    editor.write(arranged.checked.text())?;
    if args.format == OutputFormat::Json {
        editor.stream(args.format).write(arranged.to_json())?;
    } else {
        let credit = if paths.is_empty() { String::new() } else { format!("{CREDIT}\n") };
        editor.stream(args.format).write(format!("{arranged}{credit}"))?;
        tell(&name, &arranged.notices);
        if arranged.conflict.as_ref().is_some_and(|conflict| conflict.can_drop) {
            notice(&name, "with --drop, as few stops as it takes are left out");
        }
        editor.conclude(&arranged.summary(), &arranged.checked)?;
    }
    Ok(if arranged.holds() { Status::Fine } else { Status::BadInput })
}

//! `arrange`.

use crate::arrange::{ArrangeError, Wishes};
use anyhow::Result;

use super::edit::Editor;
use super::load::tell;
use super::validate::read_request;
use crate::cli::args::{Arrange, OutputFormat};
use crate::cli::console::{Status, Stream, notice};
use crate::cli::files::Input;
use crate::cli::report;

pub fn run(args: &Arrange) -> Result<Status> {
    let request = args.request.clone().map(|path| read_request(&Input(path))).transpose()?;
    let input = Input(args.file.clone());
    let name = input.name();
    let Some(mut editor) = Editor::open(input, args.diff)? else { return Ok(Status::BadInput) };
    editor.checker.options.request = request;
    let mut wishes = Wishes::default();
    (wishes.days, wishes.swap, wishes.put) = (args.day.clone(), args.swap.clone(), args.put.clone());
    (wishes.drop, wishes.shortest) = (args.drop, args.shortest);

    let arranged = match editor.checker.arrange(&name, editor.text(), &wishes) {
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
        editor.stream(args.format).write(arranged.to_string())?;
        tell(&name, &arranged.notices);
        if arranged.conflict.as_ref().is_some_and(|conflict| conflict.can_drop) {
            notice(&name, "with --drop, as few stops as it takes are left out");
        }
        editor.conclude(&arranged.summary(), &arranged.checked)?;
    }
    Ok(if arranged.holds() { Status::Fine } else { Status::BadInput })
}

//! `hook`: the check that a coding agent runs after each write. Its exit statuses are the agents' own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use oitin::{LineIndex, Severity};
use serde_json::{Value, json};

use super::validate::examine;
use crate::console::{self, Status, Stream, counted};
use crate::files::{self, Input};
use crate::report::{Checked, concise};
use crate::{discover, settings};

/// The agent shows the model what is on standard error.
const BLOCK: Status = Status::Failed;
/// The agent only tells its user that the hook broke.
const HOOK_BROKE: Status = Status::BadInput;
/// Claude Code cuts feedback at 10,000 characters. This leaves room to say how much is left out.
const FEEDBACK_CHARACTERS: usize = 9_500;

pub fn run(fix: bool) -> Status {
    respond(fix).unwrap_or_else(|error| {
        console::failure(&error);
        HOOK_BROKE
    })
}

fn respond(fix: bool) -> Result<Status> {
    let event: Value = serde_json::from_reader(std::io::stdin().lock())
        .ok()
        .filter(Value::is_object)
        .context("standard input is not a hook event in JSON")?;
    let mut finder = settings::Finder::default();
    let (mut changes, mut findings, mut blocks) = (Vec::new(), Vec::new(), false);
    for input in named_files(&event)
        .into_iter()
        .filter(|path| discover::is_itinerary(path) && path.is_file())
        .map(Input)
    {
        let Some(settings) = finder.unless_excluded(&input)? else { continue };
        let mut checked = examine(&input, &settings.options, fix, |decoded, fixed| {
            files::write(&input.0, &decoded.encode(fixed))
        })?;
        // The model knows where it is working, and a long path on every line costs tokens.
        checked.name = Input(
            input.0.strip_prefix(event["cwd"].as_str().unwrap_or_default()).unwrap_or(&input.0).to_owned(),
        )
        .name();
        blocks |= checked.report.count(Severity::Error) > 0
            || (settings.strict && checked.report.count(Severity::Warning) > 0);
        changes.extend(change(&checked));
        let lines = LineIndex::new(&checked.text);
        let worth_saying =
            checked.report.diagnostics.iter().filter(|finding| finding.severity != Severity::Advice);
        findings.extend(
            worth_saying.map(|finding| (finding.severity, concise::line(&checked.name, &lines, finding))),
        );
    }
    findings.sort_by_key(|(severity, _)| *severity);
    let feedback =
        within_limit(changes.into_iter().chain(findings.into_iter().map(|(_, line)| line)).collect());
    if blocks {
        return Stream::Err
            .write(format!("oitin: correct all of these in one edit.\n{feedback}"))
            .map(|()| BLOCK);
    }
    if feedback.is_empty() {
        return Ok(Status::Fine);
    }
    let name = event["hook_event_name"].as_str().unwrap_or("PostToolUse");
    console::print(format!(
        "{}\n",
        json!({"hookSpecificOutput": {"hookEventName": name, "additionalContext": feedback.trim_end()}})
    ))
}

/// The files that the tool wrote: the one of a write or an edit, or those of a patch.
fn named_files(event: &Value) -> Vec<PathBuf> {
    let input = &event["tool_input"];
    let command = &input["command"];
    let patches = [input, command]
        .into_iter()
        .chain(command.as_array().into_iter().flatten())
        .filter_map(Value::as_str);
    let patched = patches.flat_map(str::lines).filter_map(|line| {
        ["*** Add File: ", "*** Update File: ", "*** Move to: "]
            .iter()
            .find_map(|mark| line.strip_prefix(mark))
    });
    let folder = Path::new(event["cwd"].as_str().unwrap_or_default());
    let mut paths: Vec<PathBuf> =
        input["file_path"].as_str().into_iter().chain(patched).map(|path| folder.join(path.trim())).collect();
    paths.sort();
    paths.dedup();
    paths
}

fn change(checked: &Checked) -> Option<String> {
    let slips = counted(checked.repairs.len(), "slip");
    (!checked.repairs.is_empty()).then(|| {
        format!(
            "oitin fixed {slips} in {}, so the file has changed; read it again before you edit it.\n",
            checked.name
        )
    })
}

fn within_limit(lines: Vec<String>) -> String {
    let mut used = 0;
    let fitting = lines.iter().take_while(|line| {
        used += line.encode_utf16().count();
        used <= FEEDBACK_CHARACTERS
    });
    let kept = fitting.count();
    let rest = if kept < lines.len() {
        format!("and {} more; `oitin validate --format concise` lists them all\n", lines.len() - kept)
    } else {
        String::new()
    };
    lines[..kept].concat() + &rest
}

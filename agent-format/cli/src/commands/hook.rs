//! `hook`: the check that a coding agent runs after each write. Its exit statuses are the agents' own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use oitin_engine::{Change, Checked, Checker, Engine};
use serde_json::{Value, json};

use crate::args::Hook;
use crate::console::{self, Status, Stream};
use crate::files::{self, Input};
use crate::{cache, discover, settings, store};

/// The agent shows the model what is on standard error.
const BLOCK: Status = Status::Failed;
/// The agent only tells its user that the hook broke.
const HOOK_BROKE: Status = Status::BadInput;

pub fn run(args: &Hook) -> Status {
    let event = serde_json::from_reader(std::io::stdin().lock()).ok().filter(Value::is_object);
    let result = event
        .as_ref()
        .context("standard input is not a hook event in JSON")
        .and_then(|event| respond(event, args));
    let told = |error: anyhow::Error| {
        let Some(event) = event.as_ref().filter(|_| args.tell_failures) else { return Err(error) };
        let message = format!("oitin could not check this write: {error:#}");
        let mut reply = context(event, &message);
        reply["systemMessage"] = json!(message);
        console::print(format!("{reply}\n"))
    };
    result.or_else(told).unwrap_or_else(|error| {
        console::failure(&error);
        HOOK_BROKE
    })
}

/// The reply that adds a text to what the model reads next.
fn context(event: &Value, text: &str) -> Value {
    let name = event["hook_event_name"].as_str().unwrap_or("PostToolUse");
    json!({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}})
}

fn respond(event: &Value, args: &Hook) -> Result<Status> {
    let mut from_the_map = String::new();
    let mut finder = settings::Finder::default();
    let mut files = Vec::new();
    for path in named_files(event).into_iter().filter(|path| discover::is_itinerary(path) && path.is_file()) {
        // The model knows where it is working, and a long path on every line costs tokens.
        let folder = event["cwd"].as_str().unwrap_or_default();
        let name = Input(path.strip_prefix(folder).unwrap_or(&path).to_owned()).name();
        let input = Input(path);
        if let Some(settings) = finder.unless_excluded(&input)? {
            let mut checker = settings.checker.clone();
            checker.fix = args.fix;
            checker.offers_moves = true;
            checker.options.today = args.today.date();
            files.push(check(&input, &name, checker, args.locate.then_some(&mut from_the_map))?);
        }
    }
    let feedback = oitin_engine::feedback_after_write(&files) + &from_the_map;
    if !files.iter().all(Checked::passes) {
        Stream::Err.write(feedback)?;
        return Ok(BLOCK);
    }
    if feedback.is_empty() {
        return Ok(Status::Fine);
    }
    console::print(format!("{}\n", context(event, feedback.trim_end())))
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

/// Writes in what the stored maps know, and gives what the model should be told of that.
fn locate(name: &str, engine: &mut Engine) -> Result<String> {
    let (maps, before) = (store::stored_maps()?.for_the_trip(engine)?, engine.text().to_owned());
    if maps.is_empty() {
        return Ok(String::new());
    }
    // If the trip cannot be read, the check says why.
    let located = maps
        .apply_alone(engine, &Change::Locate(Default::default()))?
        .ok()
        .and_then(|outcome| outcome.located);
    Ok(located.map(|it| it.feedback(name, engine.text() != before)).unwrap_or_default())
}

fn check(
    input: &Input,
    name: &str,
    mut checker: Checker,
    from_the_map: Option<&mut String>,
) -> Result<Checked> {
    let decoded = match input.read()? {
        Ok(decoded) => decoded,
        Err(error) => return Ok(Checked::refused(name, error)),
    };
    let key = format!("trip {}", input.0.canonicalize()?.display());
    checker.options.since = cache::get(&key).and_then(|bytes| String::from_utf8(bytes).ok());
    let mut engine = Engine::open(name, decoded.text(), checker);
    let mut checked =
        if engine.checker.fix { engine.apply(&Change::Repair)?.checked } else { engine.check() };
    if let Some(from_the_map) = from_the_map {
        *from_the_map += &locate(name, &mut engine)
            .unwrap_or_else(|error| format!("{name} was not looked up on a map: {error:#}\n"));
        if engine.text() != checked.text() {
            *from_the_map += &checked.told_of_repairs().map(|line| line + "\n").unwrap_or_default();
            checked = engine.check();
        }
    }
    // A text that cannot be read has lost no fact yet. Without a cache, each version is only checked on its own.
    if !checked.diagnostics().any(|finding| finding.blocks_reading()) {
        _ = cache::put(&key, checked.text().as_bytes());
    }
    if checked.text() != decoded.text() {
        files::rewrite(&input.0, &decoded, checked.text())?;
    }
    Ok(checked)
}

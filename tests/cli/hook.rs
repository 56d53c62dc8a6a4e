//! The agent hook, on events of each agent's shape.

use serde_json::{Value, json};

use crate::{Folder, NAME, Output, TRIP, in_repository, with_error, with_slip, with_warning};

fn hook(folder: &Folder, command: &str, event_name: &str, input: Value) -> Output {
    folder.pipe(
        command,
        &json!({"hook_event_name": event_name, "cwd": folder.path(""), "tool_input": input}).to_string(),
    )
}

fn after_write(folder: &Folder, command: &str) -> Output {
    hook(folder, command, "PostToolUse", json!({"file_path": folder.path(NAME)}))
}

fn context(done: &Output) -> Value {
    serde_json::from_str::<Value>(&done.out).unwrap()["hookSpecificOutput"].clone()
}

#[test]
fn errors_block_and_come_first() {
    let folder =
        Folder::with(&[("a.oitinerary.kdl", &with_warning()), ("sub/b.oitinerary.kdl", &with_error())]);
    let patch = "*** Begin Patch\n*** Add File: a.oitinerary.kdl\n*** Update File: old.kdl\n*** Move to: sub/b.oitinerary.kdl\n*** End Patch";
    let done = hook(&folder, "hook", "PostToolUse", json!({"command": patch}));
    let lines: Vec<&str> = done.err.lines().skip(1).collect();
    assert!(done.status == 2, "{done:?}");
    assert!(lines[0].starts_with("sub/b.oitinerary.kdl:38:9: error"), "{done:?}");
    assert!(lines[1].contains("vague-note"), "{done:?}");
}

#[test]
fn warnings_are_context_under_the_events_own_name_unless_strict() {
    let folder = Folder::with(&[(NAME, &with_warning())]);
    let done = hook(&folder, "hook", "AfterTool", json!({"file_path": NAME}));
    assert_eq!((done.status, &context(&done)["hookEventName"]), (0, &json!("AfterTool")));
    std::fs::write(folder.path("oitin.toml"), "strict = true").unwrap();
    assert_eq!(after_write(&folder, "hook").status, 2);
}

#[test]
fn silence_for_a_clean_trip_or_another_file_and_status_one_for_no_event() {
    let folder = Folder::with(&[(NAME, TRIP), ("package.json", "{")]);
    for name in [NAME, "package.json", "deleted.oitinerary.kdl"] {
        let done = hook(&folder, "hook", "PostToolUse", json!({"file_path": name}));
        assert_eq!((done.status, done.out + &done.err), (0, String::new()));
    }
    assert_eq!(folder.pipe("hook", "not json").status, 1);
}

#[test]
fn only_fix_writes_and_it_tells_the_agent() {
    let folder = Folder::with(&[(NAME, &with_slip())]);
    assert_eq!((after_write(&folder, "hook").status, folder.read(NAME)), (2, with_slip()));
    let done = after_write(&folder, "hook --fix");
    assert_eq!((done.status, folder.read(NAME)), (0, TRIP.to_owned()));
    assert!(context(&done)["additionalContext"].as_str().unwrap().contains("the file has changed"));
}

#[test]
fn feedback_stays_under_the_agents_limit() {
    let folder =
        Folder::with(&[(NAME, &TRIP.replacen("  day", &format!("{}  day", "  bogus 1\n".repeat(500)), 1))]);
    let done = after_write(&folder, "hook");
    assert!(done.err.len() < 10_000);
    assert!(done.err.contains(" more; "));
}

#[test]
fn the_plugins_own_hook_command_fixes_a_file() {
    let read = |path: &str| {
        serde_json::from_str::<Value>(&std::fs::read_to_string(in_repository(path)).unwrap()).unwrap()
    };
    let settings = read("agent-format/plugin/hooks/hooks.json");
    let command = settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let folder = Folder::with(&[(NAME, &with_slip())]);
    after_write(&folder, command.strip_prefix("oitin ").unwrap());
    assert_eq!(folder.read(NAME), TRIP);
}

#[test]
fn the_hook_remembers_the_last_readable_version_if_it_can() {
    let closed = r#"// oitin: allow quality
itinerary T { stop zoo Zoo Go hours="Tu-Su 10:00-18:00"; day "2027-06-07" { stop zoo; }; }"#;
    for has_a_cache in [true, false] {
        let folder = if has_a_cache { Folder::with(&[]) } else { Folder::with(&[(".cache", "a file")]) };
        let saved = |text: &str| {
            std::fs::write(folder.path(NAME), text).unwrap();
            after_write(&folder, "hook")
        };
        assert_eq!([saved(closed).status, saved("itinerary T {").status], [2, 2]);
        let done = saved(&closed.replace("Tu-Su", "Mo-Su"));
        assert_eq!([done.status == 2, done.err.contains("weakened")], [has_a_cache; 2], "{done:?}");
    }
}

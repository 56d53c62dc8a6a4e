//! How long the language server takes from a keystroke to its findings.

use std::io::BufReader;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::json;

/// It is typed a character at a time, so most keystrokes leave a fault in the text.
const TYPED: &str =
    r#"  stop "harbour" { name "The old harbour"; goal "Watch the boats come in"; dur min=0.5 max=1; }"#;

/// The milliseconds of each keystroke, from the least to the most.
pub fn measure(program: &str, path: &str) -> Result<Vec<f64>> {
    let text = std::fs::read_to_string(path)?;
    let uri = format!("file://{}", std::fs::canonicalize(path)?.display());
    let mut server = Command::new(program).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = server.stdin.take().context("no input")?;
    let mut output = BufReader::new(server.stdout.take().context("no output")?);
    let mut ask = |messages: Vec<Message>| {
        messages.iter().try_for_each(|message| message.write(&mut input))?;
        Message::read(&mut output)?.context("the server stopped")
    };
    let note = |method: &str, params| Message::from(Notification::new(method.to_owned(), params));

    ask(vec![Request::new(1.into(), "initialize".to_owned(), json!({"capabilities": {}})).into()])?;
    let opened = json!({"textDocument": {"uri": uri, "languageId": "kdl", "version": 0, "text": text}});
    ask(vec![note("initialized", json!({})), note("textDocument/didOpen", opened)])?;

    let (before, after) = text.split_at(text.find("\n  stop ").context("no stop")?);
    let mut times = Vec::new();
    for length in 1..=TYPED.len() {
        let text = format!("{before}\n{}{after}", &TYPED[..length]);
        let change =
            json!({"textDocument": {"uri": uri, "version": length}, "contentChanges": [{"text": text}]});
        let started = Instant::now();
        let answer = ask(vec![note("textDocument/didChange", change)])?;
        times.push(started.elapsed().as_secs_f64() * 1000.0);
        ensure!(matches!(answer, Message::Notification(it) if it.params["version"] == length));
    }
    server.kill()?;
    server.wait()?;
    times.sort_by(f64::total_cmp);
    Ok(times)
}

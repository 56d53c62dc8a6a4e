//! The language server, with messages that no real client would let a test send.

use serde_json::{Value, json};

const TEXT: &str = "itinerary T {\rstop old-town A Go\rday \"2027-05-10\" { stop old-t; }\r}";

/// What the server says to these messages, after the text has been opened.
fn answers(messages: &[String]) -> Vec<Value> {
    let opened = json!({"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "untitled:t", "languageId": "kdl", "version": 1, "text": TEXT}}});
    let all = [json!({"id": 1, "method": "initialize", "params": {}}).to_string(), opened.to_string()];
    let input: String =
        all.iter().chain(messages).map(|it| format!("Content-Length: {}\r\n\r\n{it}", it.len())).collect();
    let output =
        assert_cmd::Command::new(env!("CARGO_BIN_EXE_oitin")).arg("lsp").write_stdin(input).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    text.split("Content-Length")
        .filter_map(|it| serde_json::from_str(it.split_once("\r\n\r\n")?.1).ok())
        .collect()
}

fn request(method: &str) -> String {
    let params = json!({"textDocument": {"uri": "untitled:t"}, "position": {"line": 2, "character": 29}});
    json!({"id": 2, "method": format!("textDocument/{method}"), "params": params}).to_string()
}

#[test]
fn after_a_change_that_cannot_be_read_nothing_is_formatted() {
    assert!(answers(&[request("formatting")]).last().unwrap()["result"].is_array());
    let range =
        r#""range": {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 0}}, "text": "x""#;
    for change in [r#""text": null"#, r#""text": "\ud800""#, r#""text": "#, range] {
        let params = format!(
            r#"{{"textDocument": {{"uri": "untitled:t", "version": 2}}, "contentChanges": [{{{change}}}]}}"#
        );
        let message = format!(r#"{{"method": "textDocument/didChange", "params": {params}}}"#);
        assert_eq!(
            answers(&[message, request("formatting")]).last().unwrap(),
            &json!({"jsonrpc": "2.0", "id": 2, "result": null})
        );
    }
}

#[test]
fn a_completion_replaces_the_whole_word_on_a_line_that_a_carriage_return_began() {
    let edit = answers(&[request("completion")]).last().unwrap()["result"][0]["textEdit"].clone();
    let range = json!({"start": {"line": 2, "character": 24}, "end": {"line": 2, "character": 29}});
    assert_eq!(edit, json!({"range": range, "newText": "old-town"}));
}

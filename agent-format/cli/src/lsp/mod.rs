//! `lsp`: the check in an editor. This is the loop of messages, and `open` answers for one text.

mod open;

use std::collections::HashMap;
use std::io::ErrorKind;

use anyhow::{Context, Result, anyhow};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CompletionOptions, DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    OneOf, PublishDiagnosticsParams, ServerCapabilities, TextDocumentPositionParams, TextDocumentSyncKind,
    Uri,
};
use open::Open;
use serde_json::{Value, from_value, json};

use crate::console::{self, Status};

pub fn run() -> Result<Status> {
    let mut server = Server { open: HashMap::new() };
    let mut input = std::io::stdin().lock();
    loop {
        let taken = match Message::read(&mut input) {
            Ok(None) => return Ok(Status::Fine),
            Ok(Some(Message::Notification(it))) if it.method == notification::Exit::METHOD => {
                return Ok(Status::Fine);
            }
            Ok(Some(Message::Notification(it))) => server.take_note(it),
            Ok(Some(Message::Request(request))) => Ok(server.respond(request)?),
            Ok(Some(Message::Response(_))) => Ok(()),
            // It may have been a change to any text. Each comes whole again with its next change.
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                server.open.clear();
                Err(anyhow!("a message from the editor could not be read"))
            }
            Err(error) => return Err(error.into()),
        };
        taken.unwrap_or_else(|error| console::failure(&error));
    }
}

fn send(message: impl Into<Message>) -> Result<()> {
    Ok(message.into().write(&mut std::io::stdout().lock())?)
}

fn capabilities() -> ServerCapabilities {
    let triggers = ["=", "\""].map(str::to_owned).to_vec();
    ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
        code_action_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(triggers),
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        hover_provider: Some(true.into()),
        rename_provider: Some(OneOf::Left(true)),
        ..Default::default()
    }
}

struct Server {
    /// By address.
    open: HashMap<String, Open>,
}

impl Server {
    fn take_note(&mut self, Notification { method, params }: Notification) -> Result<()> {
        // Whatever goes wrong with a change, the text from before it must not be formatted over the editor's.
        if [notification::DidOpenTextDocument::METHOD, notification::DidChangeTextDocument::METHOD]
            .contains(&method.as_str())
        {
            match params["textDocument"]["uri"].as_str() {
                Some(uri) => _ = self.open.remove(uri),
                None => self.open.clear(),
            }
        }
        match method.as_str() {
            notification::DidOpenTextDocument::METHOD => {
                let document = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.update(document.uri, document.version, document.text)
            }
            notification::DidChangeTextDocument::METHOD => {
                let DidChangeTextDocumentParams { text_document, mut content_changes } = from_value(params)?;
                let whole = content_changes.pop().filter(|change| change.range.is_none());
                self.update(
                    text_document.uri,
                    text_document.version,
                    whole.context("a change must hold the whole text")?.text,
                )
            }
            notification::DidCloseTextDocument::METHOD => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.open.remove(uri.as_str());
                self.publish(PublishDiagnosticsParams::new(uri, Vec::new(), None))
            }
            _ => Ok(()),
        }
    }

    fn update(&mut self, uri: Uri, version: i32, text: String) -> Result<()> {
        let Some(open) = Open::new(uri.clone(), text) else {
            return self.publish(PublishDiagnosticsParams::new(uri, Vec::new(), Some(version)));
        };
        self.publish(PublishDiagnosticsParams::new(uri.clone(), open.diagnostics(), Some(version)))?;
        self.open.insert(uri.to_string(), open);
        Ok(())
    }

    fn publish(&self, params: PublishDiagnosticsParams) -> Result<()> {
        send(Notification::new(notification::PublishDiagnostics::METHOD.to_owned(), params))
    }

    fn respond(&self, Request { id, method, params }: Request) -> Result<()> {
        let response = match self.answer(&method, params) {
            Ok(Some(result)) => Response::new_ok(id, result),
            Ok(None) => Response::new_err(id, ErrorCode::MethodNotFound as i32, method),
            Err(error) => Response::new_err(id, ErrorCode::RequestFailed as i32, error.to_string()),
        };
        send(response)
    }

    /// `None` for a method that this server does not have.
    fn answer(&self, method: &str, params: Value) -> Result<Option<Value>> {
        match method {
            request::Initialize::METHOD => return Ok(Some(json!({"capabilities": capabilities()}))),
            request::Shutdown::METHOD => return Ok(Some(Value::Null)),
            _ => {}
        }
        let Some(uri) = params["textDocument"]["uri"].as_str() else { return Ok(None) };
        let Some(open) = self.open.get(uri) else { return Ok(Some(Value::Null)) };
        let position = || anyhow::Ok(from_value::<TextDocumentPositionParams>(params.clone())?.position);
        Ok(Some(match method {
            request::CodeActionRequest::METHOD => json!(open.actions(from_value(params["range"].clone())?)),
            request::Completion::METHOD => json!(open.completions(position()?)),
            request::Formatting::METHOD => json!(open.formatted()?),
            request::GotoDefinition::METHOD => json!(open.definition(position()?)),
            request::HoverRequest::METHOD => json!(open.hover(position()?)),
            request::Rename::METHOD => {
                json!(open.rename(position()?, params["newName"].as_str().unwrap_or_default())?)
            }
            _ => return Ok(None),
        }))
    }
}

//! The trip page as a view of `show`, in a chat app that has MCP Apps.

use rmcp::RoleServer;
use rmcp::model::{MetaObject, ResourceContents};
use rmcp::service::RequestContext;
use serde_json::{Map, Value, json};

pub const URI: &str = "ui://oitin/trip";
const EXTENSION: &str = "io.modelcontextprotocol/ui";
const MEDIA_TYPE: &str = "text/html;profile=mcp-app";

fn meta(key: &str, value: Value) -> MetaObject {
    MetaObject(Map::from_iter([(key.to_owned(), value)]))
}

/// What ties a tool to the view.
pub fn link() -> MetaObject {
    meta("ui", json!({"resourceUri": URI}))
}

/// The page goes beside a result, where the view gets it and the model does not.
pub fn carrying(page: String) -> MetaObject {
    meta("oitin/page", page.into())
}

pub fn is_shown_by(context: &RequestContext<RoleServer>) -> bool {
    let extensions = context.client_capabilities().and_then(|it| it.extensions);
    extensions.is_some_and(|it| it.contains_key(EXTENSION))
}

/// A frame that waits for its page.
pub fn contents() -> ResourceContents {
    let frame = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head><meta charset=\"utf-8\"><title>The trip</title></head>\n\
         <body><p>Waiting for the trip…</p><script type=\"module\">\n{}</script></body>\n</html>\n",
        include_str!("view.js")
    );
    ResourceContents::text(frame, URI)
        .with_mime_type(MEDIA_TYPE)
        .with_meta(meta("ui", json!({"prefersBorder": true})))
}

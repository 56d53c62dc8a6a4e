//! `mcp`: the library's calls as tools for a chat app. They take a trip as text, and touch no file of the user's.

mod arguments;

use crate::embed::{self, Options, Refusal, Written};
use crate::{Document, Edit, ReadOptions};
use anyhow::Result;
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock, Implementation, ServerCapabilities, ServerConfig};
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde::Serialize;
use serde_json::json;

use crate::cli::args::Sources;
use crate::cli::commands::locate::locate;
use crate::cli::console::Status;
use arguments::{Arrange, Check, Convert, Diff, Guide, Locate, Merge, Shift, Show};

pub fn run(sources: Sources) -> Result<Status> {
    let mut tools = Server::tool_router();
    if !sources.has_any() {
        tools.remove_route("locate");
    }
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
        Server { tools, sources }.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(Status::Fine)
    })
}

struct Server {
    tools: ToolRouter<Self>,
    sources: Sources,
}

fn options(arguments: &impl Serialize) -> Result<Options, Refusal> {
    let mut options = Options::from_json(&json!(arguments).to_string())?;
    options.now =
        crate::jiff::Timestamp::try_from(std::time::SystemTime::now()).ok().map(|now| now.as_second());
    Ok(options)
}

fn failure(reason: impl ToString) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(reason.to_string())])
}

fn structured(result: Result<impl Serialize, Refusal>) -> CallToolResult {
    result.map_or_else(failure, |result| CallToolResult::structured(json!(result)))
}

/// The text, and then each notice.
fn written(result: Result<Written, Refusal>) -> CallToolResult {
    result.map_or_else(failure, |written| {
        let notices = written.notices.iter().map(|notice| format!("note: {notice}"));
        CallToolResult::success(
            [written.text.clone()].into_iter().chain(notices).map(ContentBlock::text).collect(),
        )
    })
}

#[tool_router]
impl Server {
    /// How to write a travel itinerary that can be checked. Read it before you write one.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn guide(&self, Parameters(mut arguments): Parameters<Guide>) -> CallToolResult {
        arguments.notation.get_or_insert("dense".to_owned());
        options(&arguments)
            .and_then(|options| embed::prompt(&options))
            .map_or_else(failure, |guide| CallToolResult::success(vec![ContentBlock::text(guide)]))
    }

    /// Repairs an itinerary, and checks that it can be travelled. Unless `ok` is true, correct the returned `text` as
    /// `feedback` says, and check again with the earlier text as `since`.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn check(&self, Parameters(arguments): Parameters<Check>) -> CallToolResult {
        structured(options(&arguments).and_then(|options| embed::check(&arguments.text, &options)))
    }

    /// Mends the days, order and times of an itinerary that cannot be travelled, by the least change. It also moves a
    /// stop to a day, or swaps two days. Use the returned `text`, and tell the traveller the `changes` and `notices`.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn arrange(&self, Parameters(arguments): Parameters<Arrange>) -> CallToolResult {
        structured(options(&arguments).and_then(|options| embed::arrange(&arguments.text, &options)))
    }

    /// Brings the bookings and places of `source` into an itinerary. Use the returned `text`, and tell the traveller the
    /// `changes` and `notices`.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn merge(&self, Parameters(arguments): Parameters<Merge>) -> CallToolResult {
        structured(
            options(&arguments)
                .and_then(|options| embed::merge(&arguments.text, &arguments.source, &options)),
        )
    }

    /// Moves a whole itinerary to other dates. Use the returned `text`; the `changes` name what must be booked again.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn shift(&self, Parameters(arguments): Parameters<Shift>) -> CallToolResult {
        structured(options(&arguments).and_then(|options| embed::shift(&arguments.text, &options)))
    }

    /// An itinerary's local times, nights and costs, day by day.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn show(&self, Parameters(arguments): Parameters<Show>) -> CallToolResult {
        written(options(&arguments).and_then(|options| embed::show(&arguments.text, &options)))
    }

    /// Writes an itinerary as a calendar, a web page, a chat message or another format.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn convert(&self, Parameters(arguments): Parameters<Convert>) -> CallToolResult {
        written(
            options(&arguments).and_then(|options| embed::convert(&arguments.text, &arguments.to, &options)),
        )
    }

    /// Says what changed between two versions of an itinerary.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    fn diff(&self, Parameters(arguments): Parameters<Diff>) -> CallToolResult {
        written(
            options(&arguments).and_then(|options| embed::diff(&arguments.old, &arguments.text, &options)),
        )
    }

    /// Finds an itinerary's stops on OpenStreetMap, adds their positions and opening hours, and checks it again.
    #[tool(annotations(read_only_hint = true, open_world_hint = true))]
    async fn locate(&self, Parameters(arguments): Parameters<Locate>) -> CallToolResult {
        let sources = self.sources.clone();
        match tokio::task::spawn_blocking(move || located(&arguments.text, &sources)).await {
            Ok(result) => result.unwrap_or_else(|error| failure(format!("{error:#}"))),
            Err(error) => failure(error),
        }
    }
}

fn located(text: &str, sources: &Sources) -> Result<CallToolResult> {
    let document = Document::read(text, &ReadOptions::default());
    let refusal = |error| Refusal::new(&error, text);
    let located = locate(document.editable().map_err(refusal)?, sources, &Default::default())?;
    let edited = Edit::apply(text, &document.update(&located.trip).map_err(refusal)?);
    let mut result = json!(embed::check(&edited, &Options::default())?);
    result["stops"] = json!(located.stops);
    result["routes"] = json!(located.routes);
    result["credit"] = json!(crate::locate::CREDIT);
    Ok(CallToolResult::structured(result))
}

#[tool_handler(router = self.tools)]
impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("oitin", env!("CARGO_PKG_VERSION")))
            .with_instructions("To plan a trip, read `guide`, write the itinerary, and `check` it until it passes. Let `arrange` mend its days and times. Then `show` it.")
    }
}

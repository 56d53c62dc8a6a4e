//! `mcp`: the library's calls as tools for a chat app. They take a trip as text, and touch no file of the user's.

use crate::embed::{self, Options, Refusal, Written};
use crate::{Document, Edit, ReadOptions};
use anyhow::Result;
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock, Implementation, ServerCapabilities, ServerConfig};
use rmcp::schemars::{self, JsonSchema};
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::cli::args::Sources;
use crate::cli::commands::locate::locate;
use crate::cli::console::Status;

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

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Guide {
    /// `dense` (the default, and the cheapest to write), `kdl` or `json`.
    notation: Option<String>,
    /// Whether to cover bookings, statuses and travellers too.
    bookings: Option<bool>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Check {
    /// The whole trip, in KDL or JSON, or a calendar or a confirmation email.
    #[serde(skip_serializing_if = "always")]
    text: String,
    /// The text that was checked last, when this is a repair of it.
    since: Option<String>,
    /// Whether warnings fail too.
    strict: Option<bool>,
    /// Today's date, as YYYY-MM-DD, to catch a plan for dates that have passed.
    today: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Show {
    /// The whole trip.
    #[serde(skip_serializing_if = "always")]
    text: String,
    /// Who it is for: `internal` (the traveller, and the default), `team`, `exec` or `admin`.
    audience: Option<String>,
    /// The one traveller whose copy it is.
    traveller: Option<String>,
    /// Which trip to take from a calendar that has several.
    trip: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Convert {
    /// The whole trip.
    #[serde(skip_serializing_if = "always")]
    text: String,
    /// Who it is for: `internal` (the traveller, and the default), `team`, `exec` or `admin`.
    audience: Option<String>,
    /// The one traveller whose copy it is.
    traveller: Option<String>,
    /// Which trip to take from a calendar that has several.
    trip: Option<String>,
    /// `ics`, `html`, `md`, `text`, `json`, `kdl`, `dense`, `geojson`, `gpx` or `trip-file`.
    #[serde(skip_serializing_if = "always")]
    to: String,
    /// For `md` and `html`: `days` (the default), `summary` or `bookings`.
    layout: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Diff {
    /// The earlier version of the trip.
    #[serde(skip_serializing_if = "always")]
    old: String,
    /// The later version.
    #[serde(skip_serializing_if = "always")]
    text: String,
    /// Who it is for: `internal` (the default), `team`, `exec` or `admin`.
    audience: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Locate {
    /// The whole trip, in KDL or JSON.
    text: String,
}

/// Marks the arguments that are no options.
fn always(_: &String) -> bool {
    true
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
        let verdict = options(&arguments).and_then(|options| embed::check(&arguments.text, &options));
        verdict.map_or_else(failure, |verdict| CallToolResult::structured(json!(verdict)))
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
            .with_instructions("To plan a trip, read `guide`, write the itinerary, and `check` it until it passes. Then `show` it.")
    }
}

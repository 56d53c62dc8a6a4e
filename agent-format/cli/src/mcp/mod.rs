//! `mcp`: the engine as tools for a chat app. It keeps each version of a trip under a handle, and touches no file of the
//! user's.

mod arguments;
mod desk;
mod shelf;
mod view;

use std::sync::Arc;

use anyhow::{Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use oitin_engine::Change;
use oitin_engine::embed::{self, Options, Written};
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{
    CallToolResult, ContentBlock, Implementation, ReadResourceRequestParams, ReadResourceResponse,
    ReadResourceResult, Resource, ResourceContents, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt, tool, tool_handler, tool_router};

use crate::args::Sources;
use crate::console::Status;
use crate::store;
use arguments::{
    Arrange, Check, Convert, Diff, Edit, Find, Guide, Locate, Merge, OfATrip, Plan, Shift, Show,
};
use desk::{Call, Desk};
use shelf::{Kept, Version};

const INSTRUCTIONS: &str = "To plan a trip, read `guide`, write the itinerary, and send it to `check` once as `text`. Or give \
    `plan` only places and dates. Each result gives `trip`, a handle for that version: pass the newest in place of the text. Mend findings and make the \
    traveller's changes with `edit`, and let `arrange` mend days and times. Tell the traveller the `changes` and \
    `notices`. Then `show` it. Handles end with this session, so offer the traveller a copy from `convert`.";

/// The formats that a model has no reason to read: each one's name, the ending of its file, and its media type.
const EXPORTS: [(&str, &str, &str); 10] = [
    ("ics", "ics", "text/calendar"),
    ("html", "html", "text/html"),
    ("md", "md", "text/markdown"),
    ("csv", "csv", "text/csv"),
    ("geojson", "geojson", "application/geo+json"),
    ("gpx", "gpx", "application/gpx+xml"),
    ("kml", "kml", "application/vnd.google-earth.kml+xml"),
    ("trip-file", "yaml", "application/yaml"),
    ("xlsx", "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    ("docx", "docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
];
const EXPORTED: &str = "oitin://exports/";

pub fn run(sources: Sources) -> Result<Status> {
    let mut tools = Server::tool_router();
    let has_maps = if sources.has_any() { !sources.maps.paths().is_empty() } else { store::has_maps() };
    if !has_maps {
        tools.remove_route("find");
    }
    if !has_maps && !sources.has_any() {
        tools.remove_route("locate");
    }
    let desk = Arc::new(Desk { sources, ..Desk::default() });
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
        Server { tools, desk }.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(Status::Fine)
    })
}

struct Server {
    tools: ToolRouter<Self>,
    desk: Arc<Desk>,
}

/// The content, and then each notice.
fn with_notices(content: ContentBlock, notices: &[String]) -> CallToolResult {
    let notices = notices.iter().map(|notice| ContentBlock::text(format!("note: {notice}")));
    CallToolResult::success([content].into_iter().chain(notices).collect())
}

fn written(written: Written) -> CallToolResult {
    with_notices(ContentBlock::text(written.text), &written.notices)
}

impl Server {
    /// Runs a call on a thread of its own, as it may wait for a map or a server.
    async fn run(
        &self,
        call: impl 'static + Send + FnOnce(&Desk) -> Result<CallToolResult>,
    ) -> CallToolResult {
        let desk = Arc::clone(&self.desk);
        let result = tokio::task::spawn_blocking(move || call(&desk)).await;
        let failure =
            |error: anyhow::Error| CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]);
        result.unwrap_or_else(|error| Err(anyhow!(error))).unwrap_or_else(failure)
    }

    async fn apply<A: 'static + Send + OfATrip>(
        &self,
        arguments: A,
        change: fn(&A, &Options) -> Result<Change, oitin_engine::Refusal>,
    ) -> CallToolResult {
        self.run(move |desk| {
            let call = desk.open(&arguments)?;
            let change = change(&arguments, &call.options)?;
            desk.apply(call, &change).map(CallToolResult::structured)
        })
        .await
    }
}

#[tool_router]
impl Server {
    /// How to write a travel itinerary that can be checked. Read it before you write one.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn guide(&self, Parameters(mut arguments): Parameters<Guide>) -> CallToolResult {
        arguments.notation.get_or_insert("dense".to_owned());
        self.run(move |_| {
            let options = desk::options(&arguments)?;
            let next = if options.transcribe == Some(true) { "" } else { include_str!("next.md") };
            Ok(with_notices(ContentBlock::text(embed::prompt(&options)? + next), &[]))
        })
        .await
    }

    /// Repairs an itinerary, checks that it can be travelled, and gives its handle. Unless `ok` is true, mend the findings
    /// with `edit` or `arrange`. Only a text that cannot be read must be sent again.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn check(&self, Parameters(arguments): Parameters<Check>) -> CallToolResult {
        self.run(move |desk| desk.check(desk.open(&arguments)?).map(CallToolResult::structured)).await
    }

    /// Changes an itinerary, all or nothing, and mends the days around the change. The changes are:
    /// `stop ID …`, `route ID …`, `day DATE …`, `request …` (define it, or set only these fields);
    /// `unset ID FIELD…`; `put ID [DATE] [arr=TIME] [after=ID] [first=#true]` (schedule or move; what you leave out is chosen);
    /// `drop ID` (keep as an idea); `remove ID`, `remove DATE`; `replace OLD NEW`, `replace OLD alt="Name"`;
    /// `swap DATE DATE`. Example: `stop rodin "Musée Rodin" "See the Thinker" min=1.5; put rodin`.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn edit(&self, Parameters(arguments): Parameters<Edit>) -> CallToolResult {
        self.apply(arguments, |arguments, options| Ok(options.editing(&arguments.changes))).await
    }

    /// Mends the days, order and times of an itinerary that cannot be travelled, also when the traveller is late or it rains.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn arrange(&self, Parameters(arguments): Parameters<Arrange>) -> CallToolResult {
        self.apply(arguments, |_, options| options.arranging()).await
    }

    /// Makes a whole itinerary from places and dates, and gives its handle. It chooses the days, the order and the times.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn plan(&self, Parameters(arguments): Parameters<Plan>) -> CallToolResult {
        self.run(move |desk| {
            let options = desk::options(&arguments)?;
            let (text, notices) = options.outlining(&arguments.list)?;
            let version =
                Version { text: text.into(), request: options.request.clone(), ..Version::default() };
            let mut result = desk.apply(Call { version, options, is_by_handle: true }, &Change::Plan)?;
            result["notices"]
                .as_array_mut()
                .into_iter()
                .for_each(|all| all.extend(notices.iter().map(|it| it.as_str().into())));
            Ok(CallToolResult::structured(result))
        })
        .await
    }

    /// Brings the bookings and places of `source` into an itinerary.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn merge(&self, Parameters(arguments): Parameters<Merge>) -> CallToolResult {
        self.apply(arguments, |arguments, options| options.merging(&arguments.source)).await
    }

    /// Moves a whole itinerary to other dates. The `changes` name what must be booked again.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn shift(&self, Parameters(arguments): Parameters<Shift>) -> CallToolResult {
        self.apply(arguments, |_, options| options.shifting()).await
    }

    /// Finds an itinerary's stops on OpenStreetMap, adds their positions and opening hours, and checks it again.
    #[tool(annotations(read_only_hint = true, open_world_hint = true))]
    async fn locate(&self, Parameters(arguments): Parameters<Locate>) -> CallToolResult {
        self.apply(arguments, |_, _| Ok(Change::Locate(Default::default()))).await
    }

    /// Real places on OpenStreetMap, nearest first, with their opening hours. Plan from these, and replace a place that is
    /// shut with one. Give a stop the `place_id`, and `locate` writes the rest.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn find(&self, Parameters(arguments): Parameters<Find>) -> CallToolResult {
        self.run(move |desk| {
            let options = Options { near: arguments.near, open: arguments.open, ..Options::default() };
            Ok(CallToolResult::structured(serde_json::from_str(
                &desk.maps()?.search(&arguments.words, &options)?.to_json(),
            )?))
        })
        .await
    }

    /// An itinerary's local times, nights and costs, day by day.
    #[tool(annotations(read_only_hint = true, open_world_hint = false), meta = view::link())]
    async fn show(
        &self,
        Parameters(arguments): Parameters<Show>,
        context: RequestContext<RoleServer>,
    ) -> CallToolResult {
        let has_a_view = view::is_shown_by(&context);
        self.run(move |desk| {
            let mut call = desk.open(&arguments)?;
            let result = written(embed::show(&call.version.text, &call.options)?);
            if !has_a_view {
                return Ok(result);
            }
            call.options.scenery = Some(Arc::new(desk.maps()?));
            let page = embed::convert(&call.version.text, "html", &call.options)?.text;
            Ok(result.with_meta(Some(view::carrying(page))))
        })
        .await
    }

    /// Writes an itinerary in another format. By handle, `dense`, `kdl`, `json` and `text` come for you to read, and any
    /// other as a link to a file for the traveller.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn convert(&self, Parameters(arguments): Parameters<Convert>) -> CallToolResult {
        self.run(move |desk| {
            let mut call = desk.open(&arguments)?;
            // A map is far too large for a model to read.
            if arguments.to == "html" && call.is_by_handle {
                call.options.scenery = Some(Arc::new(desk.maps()?));
            }
            let export = EXPORTS.into_iter().find(|(name, ..)| *name == arguments.to && call.is_by_handle);
            let Some((to, ending, media_type)) = export else {
                return Ok(written(embed::convert(&call.version.text, &arguments.to, &call.options)?));
            };
            let (bytes, notices) = embed::to_bytes(&call.version.text, to, &call.options)?;
            let (name, size) = (format!("trip.{ending}"), bytes.len() as u64);
            let handle = desk.shelf().keep(Kept::Export { bytes: bytes.into(), media_type });
            let file = Resource::new(format!("{EXPORTED}{handle}/{name}"), name)
                .with_mime_type(media_type)
                .with_size(size);
            Ok(with_notices(ContentBlock::resource_link(file), &notices))
        })
        .await
    }

    /// Says what changed between two versions of an itinerary.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn diff(&self, Parameters(arguments): Parameters<Diff>) -> CallToolResult {
        self.run(move |desk| {
            let call = desk.open(&arguments)?;
            let old = match arguments.old.contains(char::is_whitespace) || arguments.old.starts_with('{') {
                true => arguments.old.as_str().into(),
                false => desk.shelf().trip(&arguments.old).map_err(|why| anyhow!(why))?.text,
            };
            Ok(written(embed::diff(&old, &call.version.text, &call.options)?))
        })
        .await
    }
}

#[tool_handler(router = self.tools)]
impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_resources().enable_tools().build())
            .with_server_info(Implementation::new("oitin", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        if request.uri == view::URI {
            return Ok(ReadResourceResult::new(vec![view::contents()]).into());
        }
        let handle = request.uri.strip_prefix(EXPORTED).and_then(|rest| rest.split('/').next());
        let Some(Kept::Export { bytes, media_type }) =
            handle.and_then(|handle| self.desk.shelf().get(handle))
        else {
            return Err(ErrorData::resource_not_found(
                "this export is not kept any more; `convert` the trip again",
                None,
            ));
        };
        let contents = match str::from_utf8(&bytes) {
            Ok(text) => ResourceContents::text(text, request.uri),
            Err(_) => ResourceContents::blob(BASE64_STANDARD.encode(&bytes), request.uri),
        };
        Ok(ReadResourceResult::new(vec![contents.with_mime_type(media_type)]).into())
    }
}

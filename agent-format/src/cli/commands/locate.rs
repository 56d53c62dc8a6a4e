//! `locate`.

use crate::Checked;
use crate::locate::{CREDIT, Located, Locator, Options};
use crate::model::Itinerary;
use anyhow::Result;

use super::edit::{self, Editor};
use crate::cli::args::{Locate, OutputFormat, Sources};
use crate::cli::console::{Status, counted};
use crate::cli::files::Input;
use crate::cli::sources::server::Server;
use crate::cli::sources::{extract, streets};

pub fn run(args: &Locate) -> Result<Status> {
    let Some(editor) = Editor::open(Input(args.file.clone()), args.diff)? else {
        return Ok(Status::BadInput);
    };
    let options = Options { refresh: args.refresh, send_private: args.send_private };
    let located = locate(&editor.trip, &args.sources, &options)?;
    let Some(checked) = editor.save(&located.trip, Checked::grave_or_since)? else {
        return Ok(Status::BadInput);
    };

    if args.format == OutputFormat::Json {
        editor.stream(args.format).write(located.to_json(&checked))?;
    } else {
        let credit = if args.sources.has_any() { format!("{CREDIT}\n") } else { String::new() };
        editor.stream(args.format).write(format!("{located}{credit}"))?;
        let placed = located.trip.stops.iter().filter(|stop| stop.coord.is_some()).count();
        editor.conclude(&format!("{placed} of {} placed", counted(located.stops.len(), "stop")), &checked)?;
    }
    Ok(edit::status(located.needs_a_person(), &checked))
}

pub fn locate(trip: &Itinerary, sources: &Sources, options: &Options) -> Result<Located> {
    let mut locator = Locator::new(trip, options);
    let maps = sources.maps.paths();
    for path in &maps {
        let places = extract::read(path, &locator)?;
        locator.add_map(places);
    }
    if let Some(url) = &sources.geocoder {
        let mut server = Server::new(url, sources, options.refresh);
        while let requests @ [_, ..] = &locator.geocoder_requests()[..] {
            server.answer_all(requests, &mut locator)?;
        }
    }
    if let Some(url) = &sources.router {
        Server::new(url, sources, options.refresh).answer_all(&locator.router_requests(), &mut locator)?;
    } else if !maps.is_empty() {
        locator.measure_routes(|journeys| streets::measure(&maps, journeys))?;
    }
    Ok(locator.finish())
}

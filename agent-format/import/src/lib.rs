//! Bringing other formats into the model. An import invents no fact, and names whatever had no place.
//!
//! This crate is a part of `oitin`, which holds the API that is kept. What it makes public may change in any release.

mod builder;
mod calendar;
mod confirmation;
mod format;
mod parts;
mod patterns;
#[cfg_attr(not(feature = "sheets"), allow(dead_code, reason = "without the feature only GeoJSON is read"))]
mod sheet;
mod sift;
mod source;
mod travel_skill;
mod trip_file;
mod trip_intent;

pub use calendar::{Published, PublishedEvent, rejoin_characters};
pub use confirmation::mail_to_utf8;
pub use format::{Format, KnownTrip, ReadOptions};
use oitin_core::apart::Part;
use oitin_core::diagnostic::format_rules::MISSING_FIELD;
use oitin_core::diagnostic::{Diagnostic, Group, Span};
use oitin_core::model::Itinerary;
use oitin_core::read::{Allow, Reading};
use oitin_core::rules::Request;
use oitin_core::syntax::{self, Dialect, Node, NodeKind, Tree, yaml};
pub use sheet::sheet_fields;
#[cfg(feature = "sheets")]
pub use sheet::{declared_encoding, unpack};
use source::{At, Source};
pub use trip_intent::offers;

/// The format, and what could be made of the text.
pub type Loaded = (Format, Reading);

/// Recognises the formats that are neither KDL nor JSON. Which of the two YAML formats it is shows later.
pub fn recognise_text(text: &str) -> Option<Format> {
    let body = syntax::unfence(text).0.of(text);
    let lines = || {
        body.split(['\n', '\r']).filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
    };
    let key = |line: &'_ str| {
        line.split_once(':').map(|(key, _)| key.trim().trim_matches(['"', '\'']).to_lowercase())
    };
    let first = lines().next().unwrap_or_default().trim();
    if is_calendar(first) {
        return Some(Format::Ics);
    }
    if confirmation::is_mail(text) {
        return Some(Format::Eml);
    }
    if let Some(format) = sheet::recognise(text) {
        return Some(format);
    }
    if confirmation::is_page(text) {
        return Some(Format::SchemaOrg);
    }
    let starts_as_yaml = first.starts_with("---")
        || first.starts_with("%YAML")
        || key(first).is_some_and(|key| key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)));
    (starts_as_yaml && lines().any(|line| key(line).is_some_and(|key| key == "trip")))
        .then_some(Format::TripFile)
}

fn is_calendar(text: &str) -> bool {
    let start = text.trim_start_matches('\u{feff}').trim_start().get(.."BEGIN:VCALENDAR".len());
    start.is_some_and(|start| start.eq_ignore_ascii_case("BEGIN:VCALENDAR"))
}

pub fn recognise_tree(tree: &Tree<'_>) -> Format {
    let root = if tree.dialect == Dialect::Json { tree.nodes.first() } else { None };
    let is_record = |node: &Node<'_>| node.child("uid").is_some() && node.child("start").is_some();
    match root {
        None if tree.dialect == Dialect::Kdl => Format::Kdl,
        Some(root) if is_geojson(root) => Format::GeoJson,
        Some(root) if offers::is_for_the_ranker(root) => Format::TripIntent,
        Some(root) if confirmation::is_json_ld(root) => Format::SchemaOrg,
        Some(root)
            if root.kind == NodeKind::Array
                && (root.children.is_empty() || root.children.iter().any(is_record)) =>
        {
            Format::TravelSchedule
        }
        Some(root)
            if root
                .child("schema")
                .and_then(|schema| schema.value()?.as_text())
                .is_some_and(|schema| schema.starts_with("renglo.")) =>
        {
            Format::TripIntent
        }
        Some(root) if root.child("trip").is_some() && root.child("stops").is_none() => yaml_format(root),
        _ => Format::Json,
    }
}

fn is_geojson(root: &Node<'_>) -> bool {
    matches!(root.child("type").and_then(|it| it.value()?.as_text()), Some("FeatureCollection" | "Feature"))
}

fn yaml_format(root: &Node<'_>) -> Format {
    let has = |key: &str| root.child("trip").is_some_and(|trip| trip.child(key).is_some());
    if has("days") || has("date_range") { Format::TravelSkill } else { Format::TripFile }
}

struct Importers {
    text: fn(&str, Format, &ReadOptions) -> Loaded,
    json: fn(Tree<'_>, Format, &ReadOptions) -> Loaded,
    #[cfg(feature = "sheets")]
    has_a_plan_in_markdown: fn(&str) -> bool,
}

static IMPORTERS: Part<Importers> = Part::new("importers");

fn importers() -> Importers {
    Importers {
        text: read_text,
        json: read_json,
        #[cfg(feature = "sheets")]
        has_a_plan_in_markdown: sheet::has_a_plan_in_markdown,
    }
}

/// For the host of a module whose parts are [apart](oitin_core::apart).
pub fn supply_importers() {
    IMPORTERS.supply(importers);
}

/// A calendar, a confirmation, a sheet, a map or YAML.
pub fn from_text(text: &str, format: Format, options: &ReadOptions) -> Loaded {
    IMPORTERS.get(importers).map_or((format, Reading::default()), |it| (it.text)(text, format, options))
}

pub fn from_json(tree: Tree<'_>, format: Format, options: &ReadOptions) -> Loaded {
    IMPORTERS.get(importers).map_or((format, Reading::default()), |it| (it.json)(tree, format, options))
}

fn read_text(text: &str, format: Format, options: &ReadOptions) -> Loaded {
    let source = Source::new(options);
    match format {
        Format::Ics => return finish(format, calendar::from_ics(text, &source), source),
        Format::SchemaOrg | Format::Eml => {
            return finish(format, confirmation::import(text, format, &source), source);
        }
        Format::Csv | Format::Kml | Format::Gpx | Format::GeoJson => {
            return finish(format, sheet::import(text, format, &source), source);
        }
        _ => {}
    }
    let (body, wrapping) = syntax::unfence(text);
    wrapping.into_iter().for_each(|finding| source.report(finding));
    match yaml::parse(text, body) {
        Ok(root) => from_tree(&root, options.from.unwrap_or_else(|| yaml_format(&root)), options, source),
        Err(finding) => (format, Reading::refused([*finding])),
    }
}

fn read_json(tree: Tree<'_>, format: Format, options: &ReadOptions) -> Loaded {
    let source = Source::new(options);
    match sound_root(tree, &source) {
        Some(root) => from_tree(&root, format, options, source),
        None => finish(format, None, source),
    }
}

pub fn request(text: &str) -> Result<Request, Vec<Diagnostic>> {
    let source = Source::default();
    let root = sound_root(syntax::parse(text, Some(Dialect::Json)), &source);
    let request = root.and_then(|root| trip_intent::request(At::root(&root, &source)));
    let (findings, _) = source.into_parts();
    let errors: Vec<Diagnostic> = findings.into_iter().filter(|finding| finding.slip.is_none()).collect();
    match request {
        Some(request) if errors.is_empty() => Ok(request),
        _ => Err(errors),
    }
}

/// The one value of a JSON document, unless a slip leaves its meaning in doubt.
fn sound_root<'a>(mut tree: Tree<'a>, source: &Source) -> Option<Node<'a>> {
    let is_readable = !tree.findings.blocks_reading();
    if tree.nodes.len() != 1 && is_readable {
        let span = tree.nodes.get(1).map_or(Span::at(0), |node| node.head);
        tree.findings.push(Diagnostic::new(
            &MISSING_FIELD,
            span,
            "the file must hold exactly one JSON document",
        ));
    }
    let is_sound = tree.nodes.len() == 1 && is_readable;
    tree.findings.diagnostics().for_each(|finding| source.report(finding));
    if is_sound { tree.nodes.pop() } else { None }
}

fn from_tree(root: &Node<'_>, format: Format, options: &ReadOptions, source: Source) -> Loaded {
    let at = At::root(root, &source);
    let trip = match format {
        Format::TravelSkill => travel_skill::import(at),
        Format::TripIntent => trip_intent::import(at, options.bundle.as_deref()),
        Format::TravelSchedule => calendar::from_schedule(at),
        _ => trip_file::import(at),
    };
    if trip.is_none() && options.from.is_none() && matches!(format, Format::TripFile | Format::TravelSkill) {
        source.tell_the_format(format);
    }
    at.report_unread();
    finish(format, trip, source)
}

fn finish(format: Format, trip: Option<Itinerary>, source: Source) -> Loaded {
    let is_sound = !source.has_errors();
    let revisions = source.revisions.take();
    let contents = source.contents.take();
    let needs_the_trip = source.needs_the_trip.get();
    let (findings, notices) = source.into_parts();
    if !is_sound {
        return (format, Reading { contents, ..Reading::refused(findings) });
    }
    // A list of bookings is not a generated plan.
    let allows = vec![Allow::whole_file(Group::Quality.name())];
    (
        format,
        Reading {
            itinerary: trip,
            findings: findings.into_iter().collect(),
            allows,
            notices,
            revisions,
            contents,
            needs_the_trip,
            ..Reading::default()
        },
    )
}

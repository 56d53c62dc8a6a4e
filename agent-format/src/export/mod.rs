//! Writing a trip in each target format.

mod agenda;
mod audience;
mod geo;
mod geojson;
mod gpx;
mod html;
mod ics;
mod json;
mod kdl;
mod markdown;
mod schema;
mod show;
mod show_json;
mod text;
mod trip_file;

use std::borrow::Cow;

pub use audience::Audience;
#[cfg(feature = "tokens")]
pub(crate) use json::{json, values_only};
pub use schema::schema;

use crate::diagnostic::wording::{counted, listed};
use crate::model::Itinerary;
use crate::model::record::{View, edit_fields, visit_fields};
use crate::timeline::Timeline;
use crate::timeline::conflict::Conflict;
use agenda::Agenda;

/// What a trip can be converted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Standard KDL, which every tool for the format reads.
    Kdl,
    /// The same data in fewer tokens, for a model to read or write.
    Dense,
    /// JSON, as the reference tool writes it.
    Json,
    /// An iCalendar file (RFC 5545).
    Ics,
    /// Markdown.
    Markdown,
    /// One web page that needs no network and no script.
    Html,
    /// Short lines for a chat message.
    Text,
    /// Stops and legs for a map (RFC 7946).
    GeoJson,
    /// Waypoints and routes for an offline map or a GPS.
    Gpx,
    /// The YAML trip log that can also be imported.
    TripFile,
}

impl Target {
    /// Every target.
    pub const ALL: &'static [Self] = &[
        Self::Kdl,
        Self::Dense,
        Self::Json,
        Self::Ics,
        Self::Markdown,
        Self::Html,
        Self::Text,
        Self::GeoJson,
        Self::Gpx,
        Self::TripFile,
    ];

    /// The name that `--to` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kdl => "kdl",
            Self::Dense => "dense",
            Self::Json => "json",
            Self::Ics => "ics",
            Self::Markdown => "md",
            Self::Html => "html",
            Self::Text => "text",
            Self::GeoJson => "geojson",
            Self::Gpx => "gpx",
            Self::TripFile => "trip-file",
        }
    }
}

/// How to convert.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// Leave out the bookings extension.
    pub portable: bool,
    /// Rules or groups that KDL output allows for the whole file, usually [`crate::Parsed::allowed`].
    pub allowed: Vec<String>,
    /// Who the copy is for.
    pub audience: Audience,
    /// A calendar's `DTSTAMP` where the trip has no `created_at`. Without either it is the Unix epoch.
    pub now: Option<jiff::Timestamp>,
}

/// The result of a conversion.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The document.
    pub text: String,
    /// What was left out, and why. Tell the user.
    pub notices: Vec<String>,
}

/// Writes a trip as `target`. The same trip and options give the same text on any machine.
///
/// ```
/// use oitin::{ConvertOptions, Target};
///
/// let dense = r#"itinerary Porto { stop lello "Lello" "See the stairs"; day "2027-04-16" { stop lello; }; }"#;
/// let trip = oitin::parse(dense)?.itinerary;
/// let json = oitin::convert(&trip, Target::Json, &ConvertOptions::default()).text;
/// assert!(json.contains(r#""goal": "See the stairs""#));
/// assert_eq!(oitin::parse(&json)?.itinerary, trip);
/// # Ok::<(), oitin::Error>(())
/// ```
pub fn convert(trip: &Itinerary, target: Target, options: &ConvertOptions) -> Converted {
    let audience = options.audience;
    prepared(trip, audience, options.portable, |trip, notices| match target {
        Target::Kdl => kdl::write(trip, kdl::Style::Standard, &options.allowed, notices),
        Target::Dense => kdl::write(trip, kdl::Style::Dense, &options.allowed, notices),
        Target::Json => json::json(trip, true) + "\n",
        Target::Ics => ics::write(&Agenda::new(&resolve(trip, notices), audience), options.now, notices),
        Target::Markdown => markdown::write(&Agenda::new(&resolve(trip, notices), audience)),
        Target::Html => html::write(&Agenda::new(&resolve(trip, notices), audience)),
        Target::Text => text::write(&Agenda::new(&resolve(trip, notices), audience)),
        Target::GeoJson => geojson::write(&Timeline::new(trip), notices),
        Target::Gpx => gpx::write(&Timeline::new(trip), notices),
        Target::TripFile => trip_file::write(&Timeline::new(trip), notices),
    })
}

/// The trip's timeline, nights and costs as plain text for a terminal, 80 columns wide.
pub fn show(trip: &Itinerary, audience: Audience) -> Converted {
    prepared(trip, audience, false, |trip, notices| {
        show::write(&Agenda::new(&resolve(trip, notices), audience))
    })
}

/// What [`show`] shows, as versioned JSON.
pub fn show_json(trip: &Itinerary, audience: Audience) -> Converted {
    prepared(trip, audience, false, |trip, notices| {
        show_json::write(&Agenda::new(&resolve(trip, notices), audience))
    })
}

/// Every writer gets its trip through here, so that none can show what the audience may not see.
fn prepared(
    trip: &Itinerary,
    audience: Audience,
    portable: bool,
    write: impl FnOnce(&Itinerary, &mut Vec<String>) -> String,
) -> Converted {
    let mut notices = Vec::new();
    let mut trip = Cow::Borrowed(trip);
    if audience != Audience::Internal {
        audience::filter(trip.to_mut(), audience, &mut notices);
    }
    if portable {
        make_portable(trip.to_mut(), &mut notices);
    }
    Converted { text: write(&trip, &mut notices), notices }
}

fn resolve<'a>(trip: &'a Itinerary, notices: &mut Vec<String>) -> Timeline<'a> {
    let timeline = Timeline::new(trip);
    if timeline.conflicts.iter().any(|conflict| !matches!(conflict, Conflict::ClockChange { .. })) {
        notices.push("some of this trip's times cannot all hold; `oitin validate` shows which".to_owned());
    }
    timeline
}

/// The names of the extension's fields that a trip uses.
fn extension_fields(trip: &Itinerary) -> Vec<&'static str> {
    let mut names = Vec::new();
    visit_fields(trip, &mut |_, field, _: &View<'_>| {
        if field.extension && !names.contains(&field.name) {
            names.push(field.name);
        }
    });
    names
}

fn make_portable(trip: &mut Itinerary, notices: &mut Vec<String>) {
    let names = extension_fields(trip);
    if names.is_empty() {
        return;
    }
    notices.push(format!(
        "left out the bookings extension: {}",
        listed(names.iter().map(|name| format!("`{name}`")), "and")
    ));
    let catalogue = crate::timeline::catalogue::Catalogue::new(trip);
    let changes_meaning = |subject: crate::timeline::Subject<'_>| {
        subject.is_called_off()
            || subject.visibility().unwrap_or_default() != Default::default()
            || subject.cost().is_some_and(|cost| cost.per.is_some())
    };
    let changed = catalogue.definitions().filter(|subject| changes_meaning(*subject)).count();
    if changed > 0 {
        notices.push(format!(
            "without their status, visibility or `per`, {} now read as planned, shared and priced as usual",
            counted(changed, "item")
        ));
    }
    edit_fields(trip, &mut |field, slot| {
        if field.extension {
            slot.clear();
        }
    });
}

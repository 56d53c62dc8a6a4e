//! Writing a trip in each target format.
//!
//! This crate is a part of `oitin`, which holds the API that is kept. What it makes public may change in any release.

pub(crate) mod agenda;
pub mod audience;
mod copy;
mod geo;
mod geojson;
mod gpx;
mod html;
pub mod ics;
mod kml;
mod left_out;
mod markdown;
#[cfg(test)]
mod markers;
mod schema;
mod sheet;
mod show;
mod show_json;
mod size;
pub mod table;
mod target;
mod text;

mod trip_file;
mod vendor_schema;
#[cfg(feature = "docx")]
mod word;
#[cfg(feature = "sheets")]
mod workbook;

pub use agenda::costs::totals;
pub use agenda::words::{price, total};
pub use audience::Audience;
pub use schema::schema;
pub use sheet::Layout;
pub use target::Target;
pub use vendor_schema::{Vendor, schema_for};

use agenda::Agenda;
use copy::Copy;
use oitin_core::diagnostic::Error;
use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::format_rules::MISSING_FIELD;
use oitin_core::diagnostic::{Diagnostic, Span};
use oitin_core::model::Itinerary;
use oitin_core::rules::{Request, has_impossible_times};
use oitin_core::timeline::Timeline;
use oitin_core::write::{json, kdl};

/// How to convert.
#[derive(Clone, Debug, Default)]
pub struct ConvertOptions {
    /// Leave out the bookings extension.
    pub portable: bool,
    /// Rules or groups that KDL output allows for the whole file, usually `oitin::Parsed::allowed`.
    pub allowed: Vec<String>,
    /// Who the copy is for.
    pub audience: Audience,
    /// A calendar's `DTSTAMP` where the trip has no `created_at`. Without either it is the Unix epoch.
    pub now: Option<jiff::Timestamp>,
    /// How Markdown, the page and a Word file arrange the trip.
    pub layout: Layout,
    /// The one traveller whose copy it is, by name.
    pub traveller: Option<String>,
    /// A separate request, whose travellers, rates and budget win over those of the trip's own.
    pub request: Option<Request>,
    /// How long ago an imported file was written, which [`show_json`] reports.
    pub age: Option<jiff::SignedDuration>,
    /// The map that a page is drawn on.
    #[doc(hidden)]
    pub scenery: Option<std::sync::Arc<dyn oitin_core::world::scenery::Scenery>>,
}

/// The result of a conversion.
#[derive(Clone, Debug)]
pub struct Converted {
    /// The document.
    pub text: String,
    /// What was left out, and why. Tell the user.
    pub notices: Notices,
}

/// Writes a trip as `target`. The same trip and options give the same text on any machine.
///
/// Fails if the trip is not [valid](Itinerary::check), or if the result would be over 64 MiB.
///
/// ```
/// use oitin::{ConvertOptions, Target};
///
/// let dense = r#"itinerary Porto { stop lello "Lello" "See the stairs"; day "2027-04-16" { stop lello; }; }"#;
/// let trip = oitin::parse(dense, &Default::default())?.itinerary;
/// let json = oitin::convert(&trip, Target::Json, &ConvertOptions::default())?.text;
/// assert!(json.contains(r#""goal": "See the stairs""#));
/// assert_eq!(oitin::parse(&json, &Default::default())?.itinerary, trip);
/// # Ok::<(), oitin::Error>(())
/// ```
pub fn convert(trip: &Itinerary, target: Target, options: &ConvertOptions) -> Result<Converted, Error> {
    trip.check()?;
    write(trip, target, options)
}

/// [`convert`], to a Word file. It gives the file's bytes, and the notices.
#[cfg(feature = "docx")]
pub fn to_docx(trip: &Itinerary, options: &ConvertOptions) -> Result<(Vec<u8>, Notices), Error> {
    use oitin_core::diagnostic::format_rules;

    trip.check()?;
    let mut notices = Notices::default();
    let copy = Copy::new(trip, options, true, &mut notices)?;
    let timeline = resolve(
        &copy.trip,
        Some((Target::Markdown, "docx")),
        options.layout,
        &options.allowed,
        &mut notices,
    )?;
    let blocks = sheet::blocks(&Agenda::new(&timeline, &copy).for_reading(), options.layout);
    let failure = || {
        Error::new(vec![Diagnostic::new(
            &format_rules::INPUT_LIMIT,
            Span::at(0),
            "the Word file could not be put together",
        )])
    };

    Ok((word::write(&blocks).ok_or_else(failure)?, notices))
}

/// [`convert`], to an Excel workbook of the plan and its costs. It gives the file's bytes, and the notices.
#[cfg(feature = "sheets")]
pub fn to_xlsx(trip: &Itinerary, options: &ConvertOptions) -> Result<(Vec<u8>, Notices), Error> {
    use oitin_core::diagnostic::format_rules::INPUT_LIMIT;

    trip.check()?;
    let mut notices = Notices::default();
    let copy = Copy::new(trip, options, true, &mut notices)?;
    let timeline =
        resolve(&copy.trip, Some((Target::Csv, "xlsx")), Layout::Days, &options.allowed, &mut notices)?;
    let bytes = workbook::write(&timeline, copy.lacks_a_price).map_err(|error| {
        Error::new(vec![Diagnostic::new(
            &INPUT_LIMIT,
            Span::at(0),
            format!("a workbook cannot hold this trip: {error}"),
        )])
    })?;
    Ok((bytes, notices))
}

fn write(trip: &Itinerary, target: Target, options: &ConvertOptions) -> Result<Converted, Error> {
    let mut said = Notices::default();
    let copy =
        Copy::new(trip, options, !matches!(target, Target::Kdl | Target::Dense | Target::Json), &mut said)?;
    let (trip, notices) = (&*copy.trip, &mut said);
    if trip.days.is_empty() && matches!(target, Target::Ics | Target::TripFile) {
        let message = format!("these places are on no day, and {} needs dates", target.name());
        let finding = Diagnostic::new(&MISSING_FIELD, Span::at(0), message);
        return Err(Error::new(vec![finding.help("merge them into a trip, or write a map or a page")]));
    }
    let layout =
        if matches!(target, Target::Markdown | Target::Html) { options.layout } else { Layout::Days };
    let view = |notices: &mut Notices| {
        resolve(trip, Some((target, target.name())), layout, &options.allowed, notices)
    };

    let text = match target {
        Target::Kdl => kdl::write(trip, kdl::Style::Standard, &options.allowed, notices),
        Target::Dense => kdl::write(trip, kdl::Style::Dense, &options.allowed, notices),
        Target::Json => json::json(trip, true) + "\n",
        Target::Ics => ics::write(&Agenda::new(&view(notices)?, &copy), options.now, notices),
        Target::Markdown => {
            markdown::write(&sheet::blocks(&Agenda::new(&view(notices)?, &copy).for_reading(), layout))
        }
        Target::Html => html::write(
            &Agenda::new(&view(notices)?, &copy).for_reading(),
            layout,
            options.scenery.as_deref(),
            notices,
        ),
        Target::Text => text::write(&Agenda::new(&view(notices)?, &copy).for_reading()),
        Target::GeoJson => geojson::write(&view(notices)?, notices),
        Target::Gpx => gpx::write(&view(notices)?, notices),
        Target::Csv => table::csv(&view(notices)?),
        Target::Kml => kml::write(&view(notices)?, notices),
        Target::TripFile => trip_file::write(&view(notices)?, notices),
    };
    Ok(Converted { text, notices: said })
}

/// The trip's timeline, nights and costs as plain text for a terminal, 80 columns wide.
pub fn show(trip: &Itinerary, options: &ConvertOptions) -> Result<Converted, Error> {
    shown(trip, options, show::write)
}

/// What [`show`] shows, as versioned JSON.
pub fn show_json(trip: &Itinerary, options: &ConvertOptions) -> Result<Converted, Error> {
    shown(trip, options, |agenda| show_json::write(agenda, options.age))
}

fn shown(
    trip: &Itinerary,
    options: &ConvertOptions,
    write: impl Fn(&Agenda<'_>) -> String,
) -> Result<Converted, Error> {
    let mut notices = Notices::default();
    let copy = Copy::new(trip, options, true, &mut notices)?;
    let text =
        write(&Agenda::new(&resolve(&copy.trip, None, Layout::Days, &options.allowed, &mut notices)?, &copy));
    Ok(Converted { text, notices })
}

/// The timeline that a target shows, or with no target, that `show` does. The target comes with the name of the format
/// that is made from it.
fn resolve<'a>(
    trip: &'a Itinerary,
    written: Option<(Target, &str)>,
    layout: Layout,
    allowed: &[String],
    notices: &mut Notices,
) -> Result<Timeline<'a>, Error> {
    let timeline = Timeline::new(trip);
    let target = written.map(|(target, _)| target);
    size::check(&timeline, target)?;
    let has_times = !matches!(target, Some(Target::GeoJson | Target::Gpx | Target::Kml));
    if has_times && has_impossible_times(&timeline, allowed) {
        notices.push(Notice::with("some of this trip's times cannot all hold", Remedy::Check));
    }
    if layout == Layout::Days {
        notices.extend(
            written.into_iter().flat_map(|(target, name)| left_out::notices(&timeline, target, name)),
        );
    } else {
        notices.push(format!(
            "the {} layout holds only part of the trip; the days layout has the rest",
            layout.name()
        ));
    }
    Ok(timeline)
}

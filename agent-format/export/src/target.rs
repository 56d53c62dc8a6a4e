//! The formats that can be written.

/// What a trip can be converted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// A row for each item, for a spreadsheet (RFC 4180).
    Csv,
    /// A folder of places for each day, for My Maps and Organic Maps.
    Kml,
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
        Self::Csv,
        Self::Kml,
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
            Self::Csv => "csv",
            Self::Kml => "kml",
        }
    }
}

//! A text together with all that was read from it.

mod allowed;

mod lookup;
mod since;
mod update;

pub use lookup::Part;

use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::{Diagnostic, Findings, Group, Severity, Span, Stored};
use oitin_core::model::Itinerary;
use oitin_core::read::{self, Reading};
use oitin_core::rules::{self, Context, Levels, Policy, Request};
use oitin_core::syntax::{self, Dialect, Node};
use oitin_core::timeline::Timeline;
use oitin_core::timeline::coverage::Coverage;
use oitin_import::{Format, ReadOptions};

/// What to check a text against.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How to read it.
    pub read: ReadOptions,
    /// Report the dense style and the bookings extension.
    pub portable: bool,
    /// Rules that are turned off, down or up.
    pub levels: Levels,
    /// The limits for the `policy` rules.
    pub policy: Policy,
    /// What the traveller asked for.
    pub request: Option<Request>,
    /// The text of an earlier version, for `weakened`.
    pub since: Option<String>,
    /// Today's date, for `past-trip`. Without it no finding depends on when the check is run.
    pub today: Option<jiff::civil::Date>,
}

/// A text, its tree, the trip as far as it could be read, and its findings. Any text makes a document.
///
/// ```
/// use oitin::{Document, Edit};
///
/// let text = r#"itinerary Porto {
///   stop lello "Livraria Lello" "See the stairs" // book ahead
///   day "2027-04-16" { stop lello; }
/// }"#;
/// let document = Document::read(text, &Default::default());
/// let mut trip = document.trip().unwrap().clone();
/// trip.stop_mut("lello").unwrap().arr = Some("09:30".parse()?);
/// let edits = document.update(&trip)?;
/// assert_eq!(Edit::apply(text, &edits), text.replace(" //", " arr=\"09:30\" //"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Document<'a> {
    text: &'a str,
    format: Format,
    /// Empty for an imported format, which cannot be edited.
    nodes: Vec<Node<'a>>,
    pub(crate) comments: Vec<Span>,
    pub(crate) reading: Reading,
    is_whole: bool,
    /// What the rules had too little to go on for.
    pub(crate) coverage: Coverage,
    /// Its `two-trips-under-way` finding, which is reported only if a second trip of the same run is `in-progress`.
    pub(crate) if_another_is_under_way: Option<Diagnostic>,
}

impl<'a> Document<'a> {
    /// Reads a text in any known format. Its findings are those of the `format` group.
    pub fn read(text: &'a str, options: &ReadOptions) -> Self {
        let mut document = Self::load(text, options, false);
        document.reading.findings.sort_by_key(|finding| finding.span.start());
        document
    }

    /// Reads a text, and checks it against every rule.
    pub fn check(text: &'a str, options: &Options) -> Self {
        let mut document = Self::load(text, &options.read, options.portable);
        let mut findings = std::mem::take(&mut document.reading.findings);
        if let Some(trip) = document.trip() {
            document.coverage = document.with_context(trip, options, |context| {
                rules::check(context, &mut findings);
                rules::coverage(context)
            });
        }
        let weakened = options.since.as_ref().map(|old| since::weakened(&document, &findings, old, options));
        let is_grave =
            |it: &&Stored| it.severity == Severity::Error && it.shared.rule.group() != Group::Quality;
        let errors = findings.iter().filter(is_grave).count();
        let asked = allowed::take_what_was_asked(&mut findings, options);
        allowed::apply(&mut findings, &document.reading.allows, document.is_whole);
        findings.extend(asked);
        document.coverage.allow(errors.saturating_sub(findings.iter().filter(is_grave).count()));
        findings.extend(weakened.into_iter().flatten());
        options.levels.apply(&mut findings);
        document.reading.findings = findings;
        let findings = &mut document.reading.findings;
        document.if_another_is_under_way = rules::take_two_trips_under_way(findings);
        put_in_order(findings);
        document
    }

    /// Runs the rules, or some of them, on this text's trip or on a variant of it.
    pub(crate) fn with_context<T>(
        &self,
        trip: &Itinerary,
        options: &Options,
        run: impl FnOnce(&Context<'_>) -> T,
    ) -> T {
        let request = options.request.as_ref().filter(|_| self.is_whole);
        let asked =
            request.and_then(|it| it.asked.as_ref()).map(|it| it.over(trip.request.as_ref(), trip.span()));
        let with_request = asked.map(|asked| Itinerary { request: Some(asked), ..trip.clone() });
        run(&Context {
            source: self.dialect().map(|dialect| (self.text, dialect)),
            timeline: &Timeline::new(with_request.as_ref().unwrap_or(trip)),
            maybe_used: &self.reading.maybe_used,
            policy: &options.policy,
            request,
            is_whole: self.is_whole,
            today: options.today,
        })
    }

    fn load(text: &'a str, options: &ReadOptions, portable: bool) -> Self {
        if let Err(refusal) = syntax::check_size(text.len()) {
            return Self::without_tree(text, (Format::Kdl, Reading::refused(refusal.0)));
        }
        let stated = options.from.or_else(|| oitin_import::recognise_text(text));
        let mut tree = match stated {
            None => syntax::parse(text, None),
            Some(Format::Kdl) => syntax::parse(text, Some(Dialect::Kdl)),
            Some(Format::Json | Format::TripIntent | Format::TravelSchedule) => {
                syntax::parse(text, Some(Dialect::Json))
            }
            Some(format) => return Self::without_tree(text, oitin_import::from_text(text, format, options)),
        };
        let format = stated.unwrap_or_else(|| oitin_import::recognise_tree(&tree));
        if matches!(format, Format::SchemaOrg | Format::GeoJson) {
            return Self::without_tree(text, oitin_import::from_text(text, format, options));
        }
        if !format.is_native() {
            return Self::without_tree(text, oitin_import::from_json(tree, format, options));
        }
        let reading = read::read(text, &mut tree, portable);
        Self { nodes: tree.nodes, comments: tree.comments, ..Self::without_tree(text, (format, reading)) }
    }

    fn without_tree(text: &'a str, (format, reading): oitin_import::Loaded) -> Self {
        let is_whole = reading.itinerary.is_some() && !reading.findings.blocks_reading();
        Self {
            text,
            format,
            nodes: Vec::new(),
            comments: Vec::new(),
            reading,
            is_whole,
            coverage: Coverage::default(),
            if_another_is_under_way: None,
        }
    }

    /// The text.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The format that the text is in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The trip. Unless the document [is whole](Self::is_whole), a value with an error is absent or a stand-in.
    pub fn trip(&self) -> Option<&Itinerary> {
        self.reading.itinerary.as_ref()
    }

    /// Whether all of the text was read as it was meant, slips included.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The findings, in the order of the text.
    pub fn diagnostics(&self) -> impl ExactSizeIterator<Item = Diagnostic> {
        self.reading.findings.diagnostics()
    }

    /// What an import left out or had to choose. Tell the user.
    pub fn notices(&self) -> &Notices {
        &self.reading.notices
    }

    /// The notation of a text that holds the format itself.
    fn dialect(&self) -> Option<Dialect> {
        match self.format {
            Format::Kdl => Some(Dialect::Kdl),
            Format::Json => Some(Dialect::Json),
            _ => None,
        }
    }

    /// Frees the tree before the findings are copied out, as a large text has no room for both.
    pub(crate) fn into_reading(self) -> Reading {
        self.reading
    }
}

impl std::fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Document")
            .field("format", &self.format)
            .field("trip", &self.trip())
            .finish_non_exhaustive()
    }
}

fn put_in_order(findings: &mut Findings) {
    findings.sort_by_key(|finding| (finding.span.start(), finding.severity));
    // A route that is listed on many days would otherwise be reported for each.
    findings.dedup_by(|a, b| {
        a.span == b.span && a.shared.rule == b.shared.rule && a.shared.message == b.shared.message
    });
}

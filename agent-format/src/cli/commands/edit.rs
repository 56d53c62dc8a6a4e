//! What the commands that edit a trip share: opening it, saving it or showing the diff, and the findings after.

use crate::model::Itinerary;
use crate::{
    Checked, Checker, ConvertOptions, Decoded, Document, Edit, Group, Level, ReadOptions, Target, Totals,
};
use anyhow::Result;

use super::load::read_with;
use crate::cli::args::{OutputFormat, ReportFormat};
use crate::cli::console::{Status, Stream};
use crate::cli::files::{self, Input};
use crate::cli::report::{self, Reporter};
use crate::cli::settings::Finder;

pub struct Editor {
    input: Input,
    decoded: Decoded,
    pub checker: Checker,
    /// Whether to show the changes and write nothing.
    is_preview: bool,
    pub trip: Itinerary,
}

impl Editor {
    /// `None` once the reason why the file cannot be edited has been reported.
    pub fn open(input: Input, is_preview: bool) -> Result<Option<Self>> {
        let read = |text: &str| Document::read(text, &ReadOptions::default()).editable().cloned();
        let Some((decoded, trip)) = read_with(&input, read)? else { return Ok(None) };
        let checker = Finder::default().unless_excluded(&input)?.unwrap_or_default().checker.clone();
        Ok(Some(Self { input, decoded, checker, is_preview, trip }))
    }

    /// Writes a trip to a file that is not there yet, and gives its findings.
    pub fn create(input: Input, trip: Itinerary, is_preview: bool) -> Result<(Self, Checked)> {
        let is_json = input.0.extension().is_some_and(|extension| extension == "json");
        let mut options = ConvertOptions::default();
        // A list of bookings is not a generated plan.
        options.allowed = vec![Group::Quality.name().to_owned()];
        let text =
            crate::try_convert(&trip, if is_json { Target::Json } else { Target::Kdl }, &options)?.text;
        let mut checker = Finder::default().unless_excluded(&input)?.unwrap_or_default().checker.clone();
        checker.options.levels.set_all([(Group::Quality.name(), Level::Allow)])?;
        let checked = checker.check(&input.name(), &text);
        let decoded = crate::decode(text.into_bytes())?;
        if is_preview {
            Stream::Out.write(files::diff(&input.name(), "", decoded.text()))?;
        } else {
            files::write(&input.0, decoded.text().as_bytes())?;
        }
        Ok((Self { input, decoded, checker, is_preview, trip }, checked))
    }

    /// Where a report goes: standard output, unless the text is there, or a diff that would spoil JSON.
    pub fn stream(&self, format: OutputFormat) -> Stream {
        let is_taken = if self.is_preview { format == OutputFormat::Json } else { self.input.is_stdin() };
        if is_taken { Stream::Err } else { Stream::Out }
    }

    /// Makes the file say `trip`, and gives the findings that `since` leaves. `None` once a refusal has been reported.
    pub fn save(&self, trip: &Itinerary, since: fn(Checked, &Checked) -> Checked) -> Result<Option<Checked>> {
        let name = self.input.name();
        let old = self.decoded.text();
        let new = match Document::read(old, &ReadOptions::default()).update(trip) {
            Ok(edits) => Edit::apply(old, &edits),
            Err(error) => return Stream::Err.write(report::refusal(&name, old, &error)).map(|()| None),
        };
        self.write(&new)?;
        Ok(Some(since(self.checker.check(&name, &new), &self.checker.check(&name, old))))
    }

    pub fn text(&self) -> &str {
        self.decoded.text()
    }

    /// Replaces the file's text, or shows how it would change.
    pub fn write(&self, new: &str) -> Result<()> {
        if self.is_preview {
            Stream::Out.write(files::diff(&self.input.name(), self.text(), new))
        } else if self.input.is_stdin() {
            Stream::Out.write(self.decoded.encode(new))
        } else if new != self.text() {
            files::rewrite(&self.input.0, &self.decoded, new)
        } else {
            Ok(())
        }
    }

    /// Prints the findings, and a last line that begins with `summary`.
    pub fn conclude(&self, summary: &str, checked: &Checked) -> Result<()> {
        let stream = self.stream(OutputFormat::Human);
        let files = std::slice::from_ref(checked);
        let reporter =
            Reporter { format: ReportFormat::Human, colour: stream.takes_colour(), is_preview: false };
        if checked.diagnostics().len() > 0 {
            stream.write("\n")?;
        }
        stream.stream(|out| reporter.write(files, out))?;
        let unwritten = if self.is_preview { " Nothing was written." } else { "" };
        stream.write(format!("{summary}: {}.{unwritten}\n", Totals::of(files)))
    }
}

pub fn status(needs_a_person: bool, checked: &Checked) -> Status {
    if needs_a_person || !checked.passes() { Status::BadInput } else { Status::Fine }
}

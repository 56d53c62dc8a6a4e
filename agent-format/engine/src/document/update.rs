//! Editing a document, with a check that the edited text says what was meant.

use super::Document;
use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::format_rules::SYNTAX;
use oitin_core::diagnostic::{Diagnostic, Edit, Error, Span, Stored};
use oitin_core::model::Itinerary;
use oitin_core::syntax::{Dialect, Node};
use oitin_import::ReadOptions;

impl Document<'_> {
    /// The edits that make the text say `trip`, in its order. [`Edit::apply`] applies them.
    ///
    /// A changed value is replaced, and what is new is written in the style of the lines around it. What moves takes
    /// its comments along. Every comment stays, even one on something that is removed, and so does every other byte.
    ///
    /// Fails if `trip` is not [valid](Itinerary::check), if the document is not [whole](Self::is_whole) or is in an
    /// imported format, or if the edited text would not read as `trip`, which a slip in the way can cause.
    pub fn update(&self, trip: &Itinerary) -> Result<Vec<Edit>, Error> {
        let (dialect, old, root) = self.to_edit()?;
        trip.check()?;
        let edits = oitin_core::edit::edits(self.text, dialect, root, &self.comments, old, trip);

        let edited = Edit::apply(self.text, &edits);
        let options = ReadOptions { from: Some(self.format), ..Default::default() };
        let again = Document::read(&edited, &options);
        let loses_comment = dialect == Dialect::Json && again.comments.len() < self.comments.len();
        if !again.is_whole || again.trip() != Some(trip) || loses_comment {
            return Err(refusal(
                "the file cannot be edited to say this without changing something else",
                Notice::with(
                    "convert it to JSON and edit that or, if it has slips, repair them first",
                    Remedy::Repair,
                ),
            ));
        }
        Ok(edits)
    }

    /// The trip, if [`update`](Self::update) can edit this text; otherwise why it cannot.
    pub fn editable(&self) -> Result<&Itinerary, Error> {
        self.to_edit().map(|(_, trip, _)| trip)
    }

    fn to_edit(&self) -> Result<(Dialect, &Itinerary, &Node<'_>), Error> {
        if !self.is_whole {
            let errors = self.reading.findings.iter().filter(|finding| finding.shared.blocks_reading());
            return Err(Error::new(errors.map(Stored::get).collect()));
        }
        let (Some(dialect), Some(trip), Some(root)) = (self.dialect(), self.trip(), self.root()) else {
            let message = format!("a file in the {} format cannot be edited", self.format.name());
            return Err(refusal(message, "convert it to KDL or JSON first"));
        };
        Ok((dialect, trip, root))
    }
}

fn refusal(message: impl Into<String>, help: impl Into<Notice>) -> Error {
    Error::new(vec![Diagnostic::new(&SYNTAX, Span::at(0), message).help(help)])
}

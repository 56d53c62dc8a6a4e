//! The one way to change a trip. A front end gives it a text and a change, answers its needs, and shows the outcome.

mod arranging;
mod choices;
mod mending;
mod needs;
mod outcome;
mod planning;
mod standing_in;
mod view;

use std::borrow::Cow;

use jiff::civil::Date;

pub(crate) use arranging::is_about_times;
pub use choices::Choice;
pub use needs::{Answer, Need, Sources};
pub use outcome::{Ending, Outcome, Refusal, Step};
pub(crate) use planning::goal_of;
pub use view::{Card, CardKind, DayView, Form, View};

use crate::change::{self, MergeOptions, Merger};
use crate::check::{Checked, Checker};
use crate::document::Document;
use crate::locate;
use needs::Facts;
use oitin_core::arrange::Wishes;
use oitin_core::diagnostic::wording::{counted, listed, quoted};
use oitin_core::diagnostic::{Edit, Group, Notices};
use oitin_core::journeys;
use oitin_core::model::{Itinerary, Route};
use oitin_core::rules::Level;
use oitin_export::{ConvertOptions, Target};

const MOST_UNDONE: usize = 100;

/// Something to do to a trip.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a change is made once and passed by reference")]
pub enum Change {
    /// Apply the certain fixes.
    Repair,
    /// Make changes that are written in the trip's own notation, and mend the days around them.
    Edit(String),
    /// The same, and mend nothing.
    EditAsIs(String),
    /// Mend the days, and grant these wishes.
    Arrange(Wishes),
    /// Bring in bookings and places. An empty text becomes a trip of them.
    Merge(Vec<Source>),
    /// Move the trip by this many days.
    ShiftBy(i32),
    /// Move the trip to begin on this date.
    ShiftTo(Date),
    /// Write in what the [`Sources`] know of its stops and routes.
    Locate(locate::Options),
    /// Locate its places, and fill its days with those that are not in doubt.
    Plan,
}

impl Change {
    /// Whether it has any use for a map.
    #[doc(hidden)]
    pub fn may_need_a_map(&self) -> bool {
        matches!(self, Self::Edit(_) | Self::EditAsIs(_) | Self::Arrange(_) | Self::Locate(_) | Self::Plan)
    }
}

/// A text to merge, in any format.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// Its name in messages.
    pub name: String,
    /// Its text.
    pub text: String,
    /// How to read it, and which of its dates to take.
    pub options: MergeOptions,
}

/// A trip's text, with the way back through its changes.
#[derive(Debug)]
pub struct Engine {
    /// What it is checked against. With `fix`, each change repairs the text first.
    pub checker: Checker,
    /// The outside sources whose [needs](Self::needs) the caller will answer.
    pub sources: Sources,
    name: String,
    text: String,
    earlier: Vec<String>,
    facts: Facts,
}

impl Engine {
    /// Takes any text. `name` stands for it in reports.
    pub fn open(name: &str, text: &str, checker: Checker) -> Self {
        let (name, text) = (name.to_owned(), text.to_owned());
        Self {
            checker,
            sources: Sources::default(),
            name,
            text,
            earlier: Vec::new(),
            facts: Facts::default(),
        }
    }

    /// The text as it is now.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The trip that it says, as far as that can be read.
    #[doc(hidden)]
    pub fn trip(&self) -> Option<Itinerary> {
        Document::read(&self.text, &Default::default()).trip().cloned()
    }

    /// Makes all of a change or none of it, and checks the result. Comments and layout stay.
    ///
    /// After [`Refusal::Waiting`], answer the [needs](Self::needs) and apply the same change again.
    pub fn apply(&mut self, change: &Change) -> Result<Outcome, Refusal> {
        let result = self.repair_and(change);
        if !matches!(result, Err(Refusal::Waiting)) {
            self.facts = Facts::default();
        }
        let outcome = result?;
        if outcome.checked.text() != self.text {
            self.earlier.drain(..self.earlier.len().saturating_sub(MOST_UNDONE - 1));
            self.earlier.push(std::mem::replace(&mut self.text, outcome.checked.text().to_owned()));
        }
        Ok(outcome)
    }

    /// Takes the last change back. False if there is none.
    pub fn undo(&mut self) -> bool {
        self.facts = Facts::default();
        self.earlier.pop().map(|text| self.text = text).is_some()
    }

    /// What the last change is waiting for.
    pub fn needs(&self) -> &[Need] {
        &self.facts.needs
    }

    /// Takes the answer to a need.
    pub fn supply(&mut self, answer: Answer) {
        self.facts.take(answer);
    }

    /// The trip as it is now, with its findings.
    pub fn view(&self) -> View {
        View::of(&self.check(), &self.checker.options)
    }

    /// The findings of the text as it is now.
    pub fn check(&self) -> Checked {
        Checker { fix: false, ..self.checker.clone() }.check(&self.name, &self.text)
    }

    fn repair(&self) -> Outcome {
        let checked = Checker { fix: true, ..self.checker.clone() }.check(&self.name, &self.text);
        let result = if checked.repairs().len() == 0 { Ending::Unchanged } else { Ending::Repaired };
        Outcome {
            changes: checked.repairs().map(|it| Step::new("repaired", it.title)).collect(),
            notices: checked.notices().clone(),
            ..Outcome::new(result, format!("Repaired {}", counted(checked.repairs().len(), "slip")), checked)
        }
    }

    fn repair_and(&mut self, change: &Change) -> Result<Outcome, Refusal> {
        let repaired = (self.checker.fix && !matches!(change, Change::Repair))
            .then(|| self.checker.check(&self.name, &self.text));
        let text = repaired.as_ref().map_or(self.text.as_str(), Checked::text);
        let work = Work { checker: &self.checker, name: &self.name, text };
        self.facts.sources = self.sources;
        let map = Some(&mut self.facts);
        let mut outcome = match change {
            Change::Repair => self.repair(),
            Change::Edit(changes) => work.edit(changes, false, map)?,
            Change::EditAsIs(changes) => work.edit(changes, true, map)?,
            Change::Arrange(wishes) => work.arrange_on_the_day(wishes, map)?,
            Change::Plan => work.plan(self.sources, &mut self.facts)?,
            Change::Merge(sources) => work.merge(sources)?,
            Change::ShiftBy(days) => work.shift(|trip| change::shift(trip, *days))?,
            Change::ShiftTo(start) => work.shift(|trip| change::shift_to(trip, *start))?,
            Change::Locate(options) => work.locate(options, self.sources, &mut self.facts)?,
        };
        outcome.notices.extend(work.lost_journeys(outcome.checked.text()));
        if let Some(repaired) = repaired.filter(|it| it.repairs().len() > 0) {
            let fixed = format!("fixed {}", counted(repaired.repairs().len(), "slip"));
            let notices = [fixed.into()].into_iter().chain(repaired.notices().clone());
            outcome.notices = notices.chain(outcome.notices).collect();
        }
        Ok(outcome)
    }
}

/// One version of a text, from which a change works out the next.
#[derive(Clone, Copy)]
struct Work<'w> {
    checker: &'w Checker,
    name: &'w str,
    text: &'w str,
}

impl<'w> Work<'w> {
    fn document(self) -> Document<'w> {
        Document::read(self.text, &Default::default())
    }

    fn trip(self) -> Result<Itinerary, Refusal> {
        self.document().editable().cloned().map_err(Refusal::at(self.name, self.text))
    }

    fn check(self, text: &str) -> Checked {
        self.checker.check_as_it_is(self.name, text)
    }

    /// No journey outlives the time that it was looked up for.
    fn text_of(self, trip: &Itinerary) -> Result<String, Refusal> {
        let mut trip = Cow::Borrowed(trip);
        if trip.routes.iter().any(|route| !route.journeys.is_empty()) {
            journeys::drop_stale(trip.to_mut());
        }
        let edits = self.document().update(&trip).map_err(Refusal::at(self.name, self.text))?;
        Ok(Edit::apply(self.text, &edits))
    }

    /// Names the routes that have fewer journeys in a new text.
    fn lost_journeys(self, new: &str) -> Option<String> {
        let old = (new != self.text && self.text.contains("journey")).then(|| self.trip().ok())??;
        let new = Work { text: new, ..self }.trip().ok()?;
        let has_fewer =
            |it: &&Route| new.route(it.id.as_str()).is_some_and(|new| new.journeys.len() < it.journeys.len());
        let ids: Vec<String> =
            old.routes.iter().filter(has_fewer).map(|it| quoted(it.id.as_str()).to_string()).collect();
        let ids = listed(ids.first().and(Some(&ids))?, "and");
        Some(format!("the rides of {ids} no longer hold, and are gone; `locate` looks them up again"))
    }

    /// The outcome of making the text say `trip`. `since` chooses the findings that are news.
    fn ending_in(
        self,
        trip: &Itinerary,
        since: fn(Checked, &Checked) -> Checked,
    ) -> Result<Outcome, Refusal> {
        let checked = self.check(&self.text_of(trip)?);
        let news = Some(since(checked.clone(), &self.check(self.text)));
        Ok(Outcome { news, ..Outcome::new(Ending::Unchanged, String::new(), checked) })
    }

    fn merge(self, sources: &[Source]) -> Result<Outcome, Refusal> {
        let is_new = self.text.is_empty();
        let mut merger = Merger::new(if is_new { None } else { Some(self.trip()?) });
        let mut notices = Notices::default();
        for Source { name, text, options } in sources {
            let of_the_source = merger.add(text, options).map_err(Refusal::at(name, text))?;
            notices.extend(of_the_source.into_iter().map(|notice| notice.about(name)));
        }
        let merged = merger.finish().map_err(Refusal::at(self.name, ""))?;
        notices.extend(merged.notices.clone());
        Ok(Outcome {
            result: if merged.needs_a_person() { Ending::Doubtful } else { Ending::Merged },
            summary: format!("Merged {}", counted(merged.reports.len(), "booking")),
            changes: merged.reports.iter().map(|it| Step::new(&it.outcome.name(), &it.message)).collect(),
            notices,
            ..if is_new { self.create(&merged.trip)? } else { self.ending_in(&merged.trip, Checked::since)? }
        })
    }

    /// A list of bookings is not a generated plan, so its quality is not judged.
    fn create(self, trip: &Itinerary) -> Result<Outcome, Refusal> {
        let quality = Group::Quality.name();
        let options = ConvertOptions { allowed: vec![quality.to_owned()], ..ConvertOptions::default() };
        let target = if self.name.ends_with(".json") { Target::Json } else { Target::Kdl };
        let text = oitin_export::convert(trip, target, &options).map_err(Refusal::at(self.name, ""))?.text;
        let mut checker = self.checker.clone();
        checker.options.levels.set_all([(quality, Level::Allow)]).map_err(Refusal::wrong)?;
        Ok(Outcome::new(Ending::Unchanged, String::new(), checker.check_as_it_is(self.name, &text)))
    }

    fn shift(
        self,
        shift: impl FnOnce(&Itinerary) -> Result<change::Shifted, crate::Error>,
    ) -> Result<Outcome, Refusal> {
        let shifted = shift(&self.trip()?).map_err(Refusal::wrong)?;
        Ok(Outcome {
            result: Ending::Shifted,
            summary: shifted.summary(),
            changes: shifted.to_rebook.iter().map(|booking| Step::new("rebook", booking)).collect(),
            report: Some(shifted.to_string()),
            notices: shifted.notices,
            ..self.ending_in(&shifted.trip, Checked::since)?
        })
    }

    fn locate(
        self,
        options: &locate::Options,
        sources: Sources,
        facts: &mut Facts,
    ) -> Result<Outcome, Refusal> {
        let mut located = facts.locate_once(&self.trip()?, options, sources)?;
        if located.trip.routes.iter().any(|route| route.mode.is_public()) {
            facts.wait_for_timetables(&located.trip)?;
            facts.timetables.iter().for_each(|it| located.add_journeys(it.as_ref(), options.refresh));
        }
        let placed = located.trip.stops.iter().filter(|stop| stop.coord.is_some()).count();
        let outcome = self.ending_in(&located.trip, Checked::grave_or_since)?;
        Ok(Outcome {
            result: if located.needs_a_person() { Ending::Doubtful } else { Ending::Located },
            summary: format!("{placed} of {} placed", counted(located.stops.len(), "stop")),
            changes: located.steps(),
            report: Some(located.to_string()),
            lookups: located.stops.clone(),
            located: Some(Box::new(located)),
            ..outcome
        })
    }
}

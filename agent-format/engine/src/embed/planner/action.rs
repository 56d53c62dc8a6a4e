//! What a traveller can do to a draft, as changes for the engine.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::mapping::{Maps, Spot};
use super::report::Report;
use super::review::arranging_may_mend;
use super::trip_of;
use crate::change::{of_lines, unused_id};
use crate::check::Checked;
use crate::document::Document;
use crate::embed::{NAME, Options};
use crate::engine::{Change, Engine, Form, Outcome, Refusal, goal_of};
use crate::traveller::Glossary;
use oitin_core::arrange::BLIND_GUESS;
use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Diagnostic, Edit, Listener, Notices};
use oitin_core::model::{Amount, Id, Itinerary, Rate, Route, Stop};
use oitin_core::syntax::Dialect;
use oitin_core::syntax::quote::quote;
use oitin_core::timeline::catalogue::Catalogue;

/// A change to a draft. The call's options say the rest.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "do", rename_all = "lowercase")]
pub(in crate::embed) enum Action {
    /// With no `after`, it begins its day. With no date either, it goes where it fits best.
    Put {
        id: String,
        date: Option<String>,
        after: Option<String>,
    },
    Drop {
        id: String,
    },
    /// A stop by its id, or a day by its date.
    Remove {
        id: String,
    },
    /// One of its alternatives takes a stop's place.
    Replace {
        id: String,
        name: String,
    },
    /// A card's form was changed.
    Set {
        id: String,
        is_a_way: bool,
        was: Box<Form>,
        form: Box<Form>,
    },
    /// A place on the map becomes an idea.
    Add {
        spot: Spot,
    },
    /// So does the name on each line.
    Names {
        names: String,
    },
    /// A stop is this place on the map.
    Pin {
        id: String,
        place_id: String,
    },
    /// One more day, at the end.
    Extend,
    Rate {
        currency: String,
        value: String,
    },
    Merge {
        source: String,
    },
    /// The suggestion of a problem, by its `guess`.
    Guess {
        at: usize,
    },
    Arrange,
    Shift,
    Locate,
    /// The draft's ideas, and these names, onto new days.
    Plan {
        names: String,
    },
}

/// What mending would achieve.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(in crate::embed) struct Offer {
    /// The numbers of the problems that it would end, counting from 0.
    mends: Vec<usize>,
    /// Whether it would have to leave stops out.
    drops: bool,
    /// What stands in the way, if the days cannot be mended as they are.
    obstacle: Option<String>,
}

fn kdl(text: &str) -> String {
    quote(text, Dialect::Kdl)
}

fn apply(engine: &mut Engine, change: &Change, maps: Option<&dyn Maps>) -> Result<Outcome, Refusal> {
    match maps {
        Some(maps) => maps.carry_out(engine, change),
        None => engine.apply(change),
    }
}

impl Action {
    pub(super) fn carry_out(
        &self,
        text: &str,
        options: &Options,
        maps: Option<&dyn Maps>,
    ) -> Result<Report, Refusal> {
        let repaired = options.checker()?.check(NAME, text);
        let trip = trip_of(repaired.text());
        let with_names = |refusal: Refusal| match refusal {
            Refusal::Unsound(_) => {
                Refusal::wrong("no plan was found that has no new fault, so nothing changed")
            }
            other => Refusal::Wrong(Glossary::of([&trip]).sentence(&other.words(Listener::Traveller))),
        };
        match self {
            Self::Guess { at } => super::guess::guess(text, *at, options),
            Self::Plan { names } => plan(text, names, options, maps),
            Self::Rate { currency, value } => rate(repaired.text(), trip.clone(), currency, value),
            _ => self.change(text, &trip, options, maps),
        }
        .map_err(with_names)
    }

    fn change(
        &self,
        text: &str,
        trip: &Itinerary,
        options: &Options,
        maps: Option<&dyn Maps>,
    ) -> Result<Report, Refusal> {
        let mut notices = Notices::default();
        let change = match self {
            Self::Merge { source } => options.merging(source)?,
            Self::Arrange => options.arranging()?,
            Self::Shift => options.shifting()?,
            Self::Locate => options.locating(),
            Self::Pin { .. } => Change::EditAsIs(self.edits(trip, &mut notices)?.join("\n")),
            _ => options.editing(&self.edits(trip, &mut notices)?.join("\n")),
        };
        let mut engine = options.engine(text)?;
        let mut outcome = apply(&mut engine, &change, maps)?;
        outcome.notices.extend(notices);
        let mut report = Report::of(&outcome, trip);
        if let Self::Pin { .. } = self {
            let located = Report::of(&apply(&mut engine, &options.locating(), maps)?, trip);
            report = Report { details: [report.lines, located.details].concat(), ..located };
        }
        if let Self::Pin { .. } | Self::Locate = self {
            replace_guesses(&mut engine, &mut report, maps)?;
        }
        Ok(Report { can_force: report.is_refused && matches!(change, Change::Edit(_)), ..report })
    }

    /// It in the notation of `edit`.
    fn edits(&self, trip: &Itinerary, notices: &mut Notices) -> Result<Vec<String>, Refusal> {
        Ok(match self {
            Self::Put { id, date: None, .. } => vec![format!("put {}", kdl(id))],
            Self::Put { id, date: Some(date), after } => {
                let position =
                    after.as_ref().map_or("first=#true".to_owned(), |it| format!("after={}", kdl(it)));
                vec![format!("put {} {} {position}", kdl(id), kdl(date))]
            }
            Self::Drop { id } => vec![format!("drop {}", kdl(id))],
            Self::Remove { id } => vec![format!("remove {}", kdl(id))],
            Self::Replace { id, name } => vec![format!("replace {} alt={}", kdl(id), kdl(name))],
            Self::Set { id, is_a_way, was, form } => {
                let subject = Catalogue::new(trip).definitions().find(|it| it.key() == Some((*is_a_way, id)));
                let subject = subject.ok_or(Refusal::wrong("that is no longer in the trip"))?;
                form.changes(was, trip, subject).map_err(Refusal::Wrong)?
            }
            Self::Add { spot } => vec![addition(trip, spot)],
            Self::Names { names } => {
                let mut grown = trip.clone();
                let add = |stop: Stop| {
                    let id = unused_id(&grown, &stop.name);
                    let change = format!(
                        "stop {} name={} goal={}",
                        kdl(id.as_str()),
                        kdl(&stop.name),
                        kdl(&stop.goal)
                    );
                    grown.stops.push(Stop { id, ..stop });
                    change
                };
                of_lines(names, notices).stops.into_iter().map(add).collect()
            }
            Self::Pin { id, place_id } => {
                // Hours from the map were those of the place that it was taken for.
                let hours = if trip.stop(id).is_some_and(|it| it.place_id.is_some()) { " hours" } else { "" };
                vec![
                    format!("unset {} coord addr{hours}", kdl(id)),
                    format!("stop {} place_id={}", kdl(id), kdl(place_id)),
                ]
            }
            Self::Extend => {
                let next = trip.days.iter().map(|day| day.date).max().and_then(|last| last.tomorrow().ok());
                vec![format!("day \"{}\"", next.ok_or(Refusal::wrong("the trip has no dates yet"))?)]
            }
            _ => Vec::new(),
        })
    }
}

/// Works out again the ways that were made up before their ends had positions, unless the traveller has added to them.
fn replace_guesses(engine: &mut Engine, report: &mut Report, maps: Option<&dyn Maps>) -> Result<(), Refusal> {
    let trip = trip_of(engine.text());
    let is_placed = |id: &Id| trip.stop(id.as_str()).is_some_and(|it| it.coord.is_some());
    let is_as_made = |route: &&Route| {
        let bare = Route::new(route.id.clone(), route.from.clone(), route.to.clone(), route.mode);
        **route
            == Route { dur: route.dur.clone(), dist: route.dist, note: Some(BLIND_GUESS.to_owned()), ..bare }
    };
    let guesses = trip.routes.iter().filter(is_as_made).filter(|it| is_placed(&it.from) && is_placed(&it.to));
    let edits: Vec<String> = guesses.map(|it| format!("drop {}", kdl(it.id.as_str()))).collect();
    if edits.is_empty() {
        return Ok(());
    }
    let measured = Report::of(&apply(engine, &Change::Edit(edits.join("\n")), maps)?, &trip);
    if !measured.is_refused {
        report.text = measured.text;
        report.lines.push(format!("Worked out {} that had been guessed", counted(edits.len(), "way")));
        report.lines.extend(measured.lines);
        report.details.extend(measured.details);
        report.notices.extend(measured.notices);
    }
    Ok(())
}

fn addition(trip: &Itinerary, spot: &Spot) -> String {
    let goal =
        goal_of(spot.cat.as_deref().and_then(|it| it.parse().ok()), spot.kind.as_deref().unwrap_or_default());
    let (id, [lng, lat]) = (unused_id(trip, &spot.name), spot.position);
    let facts = [("cat", &spot.cat), ("addr", &spot.addr), ("hours", &spot.hours)];
    let facts =
        facts.into_iter().filter_map(|(field, value)| Some(format!(" {field}={}", kdl(value.as_ref()?))));
    let [id, name, goal, place_id] = [id.as_str(), &spot.name, &goal, &spot.place_id].map(kdl);
    format!(
        "stop {id} name={name} goal={goal} place_id={place_id} lat={lat} lng={lng}{}",
        String::from_iter(facts)
    )
}

fn plan(text: &str, names: &str, options: &Options, maps: Option<&dyn Maps>) -> Result<Report, Refusal> {
    // A trip must have a stop, so one with no places begins with somewhere to sleep.
    let stay = options.stay.as_deref().filter(|it| !it.trim().is_empty());
    let is_empty = text.trim().is_empty() && !names.contains(char::is_alphanumeric);
    let stay = stay.or(is_empty.then_some("Your stay"));
    let list = if is_empty {
        stay.unwrap_or_default()
    } else if text.trim().is_empty() {
        names
    } else {
        text
    };
    let (text, notices) = Options { stay: stay.map(str::to_owned), ..options.clone() }.outlining(list)?;
    if is_empty {
        return Ok(Report { text, summary: "Now add some ideas".to_owned(), ..Report::default() });
    }
    let mut outcome = apply(&mut options.engine(&text)?, &Change::Plan, maps)?;
    outcome.notices.extend(notices);
    // The days are new, and show it all.
    outcome.changes.retain(|step| step.kind != "placed");
    Ok(Report { is_refused: false, can_drop: false, ..Report::of(&outcome, &Itinerary::default()) })
}

fn rate(text: &str, mut trip: Itinerary, currency: &str, value: &str) -> Result<Report, Refusal> {
    let value = value.trim().parse().ok().and_then(Amount::new).filter(|it| !it.value().is_zero());
    let (cur, value) =
        currency.parse().ok().zip(value).ok_or(Refusal::wrong("a rate is a number, such as 1.17"))?;
    let own = *trip.cur.get_or_insert_default();
    trip.rates.retain(|it| it.cur != cur);
    trip.rates.push(Rate { cur, value, ..Rate::default() });
    let edits = Document::read(text, &Default::default()).update(&trip).map_err(Refusal::at(NAME, text))?;
    let summary = format!("1 {cur} now counts as {value} {own}");
    Ok(Report { text: Edit::apply(text, &edits), summary, ..Report::default() })
}

/// Tries to mend a draft, and changes nothing. So the page offers only what will work.
pub(super) fn offer(text: &str, options: &Options, maps: Option<&dyn Maps>) -> Result<Offer, Refusal> {
    let arranged = |drop: bool| {
        let options = Options { drop: Some(drop), ..options.clone() };
        apply(&mut options.engine(text)?, &options.arranging()?, maps)
    };
    let (before, keeping) = (options.checker()?.check(NAME, text), arranged(false)?);
    let glossary = Glossary::of([&trip_of(before.text())]);
    let obstacle = keeping.conflict.as_ref().map(|it| glossary.sentence(&it.message));
    let drops = keeping.conflict.as_ref().is_some_and(|it| it.can_drop);
    let after = if drops { arranged(true)?.checked } else { keeping.checked };
    let count = |checked: &Checked, finding: &Diagnostic| {
        checked.diagnostics().filter(|it| it.rule == finding.rule).count()
    };
    let left: HashSet<String> = after.diagnostics().map(|it| it.message).collect();
    // A finding that only has other numbers afterwards is not mended.
    let is_mended = |it: &Diagnostic| {
        arranging_may_mend(it) && !left.contains(&it.message) && count(&after, it) < count(&before, it)
    };
    let mends = before.diagnostics().enumerate().filter(|(_, it)| is_mended(it)).map(|it| it.0).collect();
    Ok(Offer { mends, drops, obstacle })
}

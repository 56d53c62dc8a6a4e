//! Carrying out changes that are written in the trip's own notation. What depends on the days' times is left as wishes
//! for `arrange`.

mod fields;
mod listings;
mod routes;

use std::collections::BTreeSet;

use jiff::civil::Date;

use crate::engine::Step;
use oitin_core::arrange::{ChangeKind, Put, Wishes, stop_with_id};
use oitin_core::diagnostic::format_rules::INVALID_VALUE;
use oitin_core::diagnostic::wording::{printable_owned, quoted};
use oitin_core::diagnostic::{Diagnostic, Error, Notices};
use oitin_core::model::{Id, Item, Itinerary, Stop, parse_date};
use oitin_core::read::{Instruction, read_changes};
use oitin_core::timeline::Subject;
use oitin_core::timeline::catalogue::Catalogue;
use oitin_core::words::{name, plain};

/// What the changes are called in findings.
pub const CHANGES: &str = "changes";
/// No one writes more by hand, and a model that has more should write the trip anew.
const MOST_CHANGES: usize = 1000;

/// Why a change cannot be made.
type Fault = String;

/// A trip with the changes made, and its days not yet mended.
pub(crate) struct Editor {
    pub trip: Itinerary,
    steps: Vec<Step>,
    notices: Notices,
    wishes: Wishes,
    touched: BTreeSet<Date>,
    new_stops: Vec<Id>,
}

/// Makes all the changes, or points at the first that cannot be made.
pub(crate) fn edit(trip: &Itinerary, changes: &str) -> Result<Editor, Error> {
    let mut editor = Editor {
        trip: trip.clone(),
        steps: Vec::new(),
        notices: Notices::default(),
        wishes: Wishes::default(),
        touched: BTreeSet::new(),
        new_stops: Vec::new(),
    };
    let instructions = read_changes(changes)?;
    let at = |span| move |fault: Fault| Error::new(vec![Diagnostic::new(&INVALID_VALUE, span, fault)]);
    if let Some((span, _)) = instructions.get(MOST_CHANGES) {
        return Err(at(*span)("this is over the limit of 1,000 changes".to_owned()));
    }
    for (span, instruction) in instructions {
        editor.carry_out(instruction).map_err(at(span))?;
    }
    editor.remove_routes_unlisted_since(trip);
    editor.trip.check()?;
    Ok(editor)
}

impl Editor {
    fn carry_out(&mut self, instruction: Instruction) -> Result<(), Fault> {
        match instruction {
            Instruction::Stop(stop) => self.set_stop(&stop),
            Instruction::Route(route) => self.set_route(&route),
            Instruction::Day(day) => self.set_day(&day),
            Instruction::Request(request) => self.set_request(&request),
            Instruction::Unset { target, fields } => self.unset(&target, &fields),
            Instruction::Put { id, date, arr, after, is_first } => {
                self.wishes.first.retain(|other| *other != id);
                self.wishes.first.extend(is_first.then(|| id.clone()));
                self.put(Put { id, date, after }, arr)
            }
            Instruction::Drop(id) if self.is_only_a_route(&id) => self.remove_route(&id, true),
            Instruction::Drop(id) => self.drop_stop(&id),
            Instruction::Remove(target) => match parse_date(&target) {
                Some(date) => self.remove_day(date),
                None if self.is_only_a_route(&target) => self.remove_route(&target, false),
                None => self.remove_stop(&target),
            },
            Instruction::Replace(old, new) => self.replace(&old, new),
            Instruction::Swap(first, second) => self.swap((first, second)),
        }
    }

    /// What is left for `arrange` to do. `None` if no day's times are concerned.
    pub fn wishes(&self, as_is: bool) -> Option<Wishes> {
        let around = self.touched.iter().copied().filter(|date| self.day(*date).is_ok()).collect::<Vec<_>>();
        let is_wanted = !around.is_empty() || !self.wishes.put.is_empty();
        is_wanted.then(|| Wishes { around: Some(around), as_is, ..self.wishes.clone() })
    }

    /// The edit's own steps and notices, and then those of its mending.
    pub fn report(mut self, mending: Vec<Step>, notices: Notices) -> (Vec<Step>, Notices) {
        let is_new = |step: &Step| {
            step.kind == ChangeKind::Moved.name()
                && self.new_stops.iter().any(|id| Some(id.as_str()) == step.id.as_deref())
        };
        let (added, mending): (Vec<_>, Vec<_>) = mending.into_iter().partition(is_new);
        for id in std::mem::take(&mut self.new_stops) {
            let is_put = added.iter().any(|step| step.id.as_deref() == Some(id.as_str()));
            if let Some(stop) =
                self.trip.stop(id.as_str()).filter(|_| !is_put && self.dates_of(&id).is_empty())
            {
                self.tell("added", &id, format!("{}: on no day", stop.name));
            }
        }
        self.steps.extend(added.into_iter().map(|step| Step { kind: "added".to_owned(), ..step }));
        self.steps.extend(mending);
        self.notices.extend(notices);
        (self.steps, self.notices)
    }

    fn tell(&mut self, kind: &str, id: &impl ToString, message: String) {
        self.steps
            .push(Step { id: Some(id.to_string()), ..Step::new(kind, printable_owned(plain(&message))) });
    }

    fn stop(&self, id: &str) -> Result<&Stop, Fault> {
        stop_with_id(&self.trip, id)
    }

    /// A stop and a route may have one id, which then means the stop.
    fn is_only_a_route(&self, id: &str) -> bool {
        self.trip.stop(id).is_none() && self.trip.route(id).is_some()
    }

    fn day(&self, date: Date) -> Result<usize, Fault> {
        let found = self.trip.days.iter().position(|day| day.date == date);
        found.ok_or_else(|| format!("the trip has no day {date}; the change `day \"{date}\"` adds one"))
    }

    /// The days that list a stop.
    fn dates_of(&self, id: &Id) -> Vec<Date> {
        self.dates_with(&Item::stop(id.clone()))
    }

    fn dates_with(&self, item: &Item) -> Vec<Date> {
        let lists_it = |items: &[Item]| items.iter().flat_map(Item::flattened).any(|it| is_same(it, item));
        self.trip.days.iter().filter(|day| lists_it(&day.items)).map(|day| day.date).collect()
    }

    /// Gives `look` the stop or the route of an item.
    fn with_subject<T>(&self, item: &Item, look: impl FnOnce(Subject<'_>) -> T) -> T {
        look(Catalogue::new(&self.trip).subject(item))
    }

    /// A booking does not end by being left out of a plan.
    fn ensure_unbooked(&self, item: &Item) -> Result<(), Fault> {
        self.with_subject(item, |subject| match subject.id() {
            Some(id) if subject.is_with_a_supplier() && !subject.is_called_off() => {
                let change = format!("{} {id} status=cancelled", item.kind().name());
                Err(format!(
                    "{} is booked; cancel the booking, and say so first with `{change}`",
                    quoted(name(subject))
                ))
            }
            _ => Ok(()),
        })
    }
}

/// Whether two items list one stop or one route.
fn is_same(a: &Item, b: &Item) -> bool {
    a.kind() == b.kind() && a.listing().zip(b.listing()).is_some_and(|(a, b)| a.id == b.id)
}

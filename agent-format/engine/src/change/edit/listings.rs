//! The changes that put a stop on a day, take it off or give its place to another.

use jiff::civil::Date;

use super::{Editor, Fault, is_same};
use crate::change::diff::fields::differences;
use oitin_core::arrange::Put;
use oitin_core::diagnostic::wording::{counted, listed, quoted};
use oitin_core::model::record::{Leaf, Record, View};
use oitin_core::model::{Id, Item, Key, Pick, StatedTime, Stop};
use oitin_core::read::Replacement;
use oitin_core::sensitive::folded::essence;
use oitin_core::timeline::Subject;
use oitin_core::words::{name, spoken_date};

pub(super) fn is_no_note(item: &&Item) -> bool {
    !matches!(item, Item::Note(_))
}

fn swapped(date: Date, (first, second): &(Date, Date)) -> Date {
    match date {
        date if date == *first => *second,
        date if date == *second => *first,
        date => date,
    }
}

pub(super) fn spoken_dates(dates: &[Date]) -> String {
    match dates {
        [] => "no day".to_owned(),
        [_, _, _, _, ..] => counted(dates.len(), "day"),
        dates => listed(dates.iter().copied().map(spoken_date), "and"),
    }
}

impl Editor {
    pub(super) fn title(&self, item: &Item) -> String {
        if let Item::Note(note) = item { quoted(&note.txt) } else { self.with_subject(item, name) }
    }

    /// Its name, and what goes with it that could not be looked up again.
    pub(super) fn with_what_it_held(&self, item: &Item) -> String {
        self.with_subject(item, |subject| {
            let references = subject
                .bookings()
                .filter_map(|it| it.reference.as_ref())
                .map(|it| format!("the reference {it}"));
            let price =
                subject.cost().map(|cost| format!("the price {}", self.trip.money(cost.amt, cost.cur)));
            let note = subject.private_note().map(|note| format!("the private note \"{note}\""));
            let facts: Vec<String> = references.chain(price).chain(note).collect();
            name(subject)
                + &if facts.is_empty() { String::new() } else { format!(", with {}", listed(facts, "and")) }
        })
    }

    pub(super) fn put(&mut self, mut put: Put, arr: Option<StatedTime>) -> Result<(), Fault> {
        let stop = self.stop(&put.id)?.clone();
        if let Some(after) = put.after.as_ref().filter(|_| put.date.is_none()) {
            put.date = match self.dates_to_be(self.stop(after)?)[..] {
                [date] => Some(date),
                _ => return Err(format!("{} is not on just one day, so name the date too", quoted(after))),
            };
        }
        put.date =
            put.date.or(arr.as_ref().and_then(StatedTime::date)).or(self.dates_to_be(&stop).first().copied());
        let day = put.date.map(|date| self.day(date)).transpose()?;
        if let Some(arr) = arr {
            self.change(&Item::stop(stop.id.clone()), [&Some(arr.clone()), &None], |record| {
                start_at(record, &arr)
            })?;
        }
        self.touched.extend(put.date);
        if stop.is_accommodation() {
            return day
                .map(|day| self.sleep_at(&stop, day))
                .ok_or_else(|| "name the date of the night".to_owned());
        }
        self.wishes.put.retain(|other| other.id != put.id);
        self.wishes.put.push(put);
        Ok(())
    }

    /// The days that will list a stop, once the wishes so far are granted.
    fn dates_to_be(&self, stop: &Stop) -> Vec<Date> {
        if let Some(put) = self.wishes.put.iter().find(|put| put.id == stop.id.as_str()) {
            return Vec::from_iter(put.date);
        }
        let swaps = || {
            self.wishes.swap.iter().filter(|_| !Subject::Stop(stop).is_promised() && !stop.is_accommodation())
        };
        self.dates_of(&stop.id).into_iter().map(|date| swaps().fold(date, swapped)).collect()
    }

    pub(super) fn swap(&mut self, dates: (Date, Date)) -> Result<(), Fault> {
        self.day(dates.0).and(self.day(dates.1))?;
        // Days are swapped before any stop is put, so one that was put earlier must go along with its day.
        self.wishes.put.iter_mut().for_each(|put| put.date = put.date.map(|date| swapped(date, &dates)));
        self.touched.extend([dates.0, dates.1]);
        self.wishes.swap.push(dates);
        Ok(())
    }

    fn sleep_at(&mut self, bed: &Stop, day: usize) {
        let (item, day) = (Item::stop(bed.id.clone()), &mut self.trip.days[day]);
        if !day.items.iter().rfind(is_no_note).is_some_and(|last| is_same(last, &item)) {
            day.items.push(item);
            let message = format!("{}: at the end of {}", bed.name, spoken_date(day.date));
            self.tell("added", &bed.id, message);
        }
    }

    pub(super) fn unlist_options(&mut self, item: &Item) {
        for day in &mut self.trip.days {
            day.items.retain_mut(|it| {
                let Item::Flex(flex) = it else { return true };
                flex.options.retain(|option| !is_same(option, item));
                let pick = Pick::new(flex.pick.get().min(flex.options.len()));
                pick.map(|pick| flex.pick = pick).is_some()
            });
        }
    }

    /// Takes a stop off its days, and gives those.
    fn unlist_stop(&mut self, stop: &Stop) -> Result<Vec<Date>, Fault> {
        let item = Item::stop(stop.id.clone());
        self.ensure_unbooked(&item)?;
        self.cut_off(&stop.id)?;
        let dates = self.dates_of(&stop.id);
        self.unlist_options(&item);
        for day in self.trip.days.iter_mut().filter(|day| dates.contains(&day.date)) {
            let had_a_way_in = self.wishes.cut_off.contains(&(day.date, stop.id.to_string()));
            while let Some(index) = day.items.iter().position(|it| is_same(it, &item)) {
                day.items.remove(index);
                if let Some(Item::Stop(next)) =
                    day.items[index..].iter().find(is_no_note).filter(|_| had_a_way_in)
                {
                    self.wishes.cut_off.push((day.date, next.id.to_string()));
                }
            }
        }
        self.point_out_notes(stop, &dates);
        self.wishes.put.retain(|put| put.id != stop.id.as_str());
        self.touched.extend(&dates);
        Ok(dates)
    }

    fn point_out_notes(&mut self, stop: &Stop, dates: &[Date]) {
        for day in self.trip.days.iter().filter(|day| dates.contains(&day.date)) {
            let lines = day
                .items
                .iter()
                .filter_map(|it| if let Item::Note(note) = it { Some(&note.txt) } else { None });
            for text in lines.chain(&day.note).filter(|text| essence(text).contains(&essence(&stop.name))) {
                self.notices.push(format!(
                    "a note of {} still names {}: {}",
                    spoken_date(day.date),
                    quoted(&stop.name),
                    quoted(text)
                ));
            }
        }
    }

    pub(super) fn drop_stop(&mut self, id: &str) -> Result<(), Fault> {
        let stop = self.stop(id)?.clone();
        let dates = self.unlist_stop(&stop)?;
        if !dates.is_empty() {
            self.tell(
                "dropped",
                &id,
                format!("{}: from {}; it stays as an idea", stop.name, spoken_dates(&dates)),
            );
        }
        Ok(())
    }

    pub(super) fn remove_stop(&mut self, id: &str) -> Result<(), Fault> {
        let stop = self.stop(id)?.clone();
        self.unlist_stop(&stop)?;
        self.tell("removed", &id, self.with_what_it_held(&Item::stop(stop.id.clone())));
        for route in self.cut_off(&stop.id)? {
            let item = Item::route(route.id.clone());
            self.unlist_options(&item);
            self.trip.days.iter_mut().for_each(|day| day.items.retain(|it| !is_same(it, &item)));
            self.delete_route(&route.id);
        }
        self.trip.stops.retain(|it| it.id != stop.id);
        Ok(())
    }

    pub(super) fn remove_day(&mut self, date: Date) -> Result<(), Fault> {
        let index = self.day(date)?;
        let day = self.trip.days[index].clone();
        let items = || day.items.iter().flat_map(Item::flattened);
        let is_only_here = |item: &&Item| matches!(item, Item::Note(_)) || self.dates_with(item) == [date];
        items().filter(is_only_here).try_for_each(|item| self.ensure_unbooked(item))?;
        let named = |is_wanted: fn(&Item) -> bool| -> Vec<String> {
            items().filter(is_only_here).filter(|it| is_wanted(it)).map(|it| self.title(it)).collect()
        };
        let ideas = named(|it| matches!(it, Item::Stop(_)));
        let notes: Vec<String> =
            day.note.iter().map(quoted).chain(named(|it| matches!(it, Item::Note(_)))).collect();
        let mut message = spoken_date(date);
        message.extend((!notes.is_empty()).then(|| format!(", with {}", listed(notes, "and"))));
        message.extend((!ideas.is_empty()).then(|| format!("; now on no day: {}", listed(ideas, "and"))));
        self.tell("removed", &date, message);
        self.trip.days.remove(index);
        Ok(())
    }

    pub(super) fn replace(&mut self, old: &str, new: Replacement) -> Result<(), Fault> {
        let old = self.stop(old)?.clone();
        let item = Item::stop(old.id.clone());
        let was = match new {
            Replacement::Stop(id) => self.stop(&id)?.clone(),
            Replacement::Alt(name) => self.add_alternative(&old, &name)?,
        };
        self.ensure_unbooked(&item)?;
        self.cut_off(&old.id)?;
        let dates = self.dates_of(&old.id);
        if was.id == old.id || dates.is_empty() {
            return Err(format!("{} has no listing for another stop to take", quoted(&old.name)));
        }
        let items = self.trip.days.iter_mut().flat_map(|day| &mut day.items).flat_map(Item::flattened_mut);
        for item in items {
            if let Item::Stop(listing) = item
                && listing.id == old.id
            {
                listing.id = was.id.clone();
            }
        }
        let waiting = self
            .wishes
            .put
            .iter_mut()
            .map(|put| &mut put.id)
            .chain(self.wishes.cut_off.iter_mut().map(|(_, id)| id));
        waiting.filter(|id| *id == old.id.as_str()).for_each(|id| *id = was.id.to_string());
        let new = in_the_place_of(&old, was.clone());
        let taken_over: String =
            differences(&was, &new, &[]).iter().map(|line| format!("; {line}")).collect();
        self.tell(
            "replaced",
            &new.id,
            format!("{}: by {} on {}{taken_over}", old.name, new.name, spoken_dates(&dates)),
        );
        self.trip.stop_mut(was.id.as_str()).into_iter().for_each(|stop| *stop = new.clone());
        self.point_out_notes(&old, &dates);
        self.touched.extend(dates);
        Ok(())
    }

    fn add_alternative(&mut self, of: &Stop, name: &str) -> Result<Stop, Fault> {
        let exact = of.alts.iter().find(|alt| essence(&alt.name) == essence(name));
        let Some(alt) = exact.cloned() else {
            let names = of.alts.iter().map(|alt| quoted(&alt.name));
            let known = if of.alts.is_empty() { "none".to_owned() } else { listed(names, "and") };
            return Err(format!("{} has no alternative {}; it has {known}", quoted(&of.name), quoted(name)));
        };
        let stem = Some(Id::slug(&alt.name)).filter(|it| !it.is_empty()).unwrap_or(format!("{}-alt", of.id));
        let id = Id::unused(&stem, |id| self.trip.stop(id).is_some());
        let stop = Stop {
            cat: alt.cat,
            addr: alt.addr,
            dur: alt.dur,
            note: alt.note,
            ..Stop::new(id, alt.name, alt.goal)
        };
        self.trip.stops.push(stop.clone());
        Ok(stop)
    }
}

/// What belongs to the plan, and not to the place, goes over to the new stop. So does privacy.
fn in_the_place_of(old: &Stop, mut new: Stop) -> Stop {
    new.visibility = new.visibility.or(old.visibility);
    new.tz = new.tz.or(old.tz.clone());
    if new.who.is_empty() {
        new.who.clone_from(&old.who);
    }
    if old.is_accommodation() {
        new.cat = new.cat.or(old.cat);
    } else if new.arr.is_none() && new.dep.is_none() && !Subject::Stop(&new).is_promised() {
        (new.arr, new.dep) = (old.arr.clone(), old.dep.clone());
    }
    new
}

/// Sets a stop's `arr`. Its `dep` moves by as much.
fn start_at(record: &mut dyn Record, arr: &StatedTime) -> Result<(), Fault> {
    let [Some(start), Some(end)] = [Key::Arr, Key::Dep].map(|key| record.shape().index_of(key)) else {
        return Ok(());
    };
    let [old_arr, old_dep] = [start, end].map(|index| match record.slot(index).view() {
        View::Leaf(literal) => StatedTime::from_literal(&literal),
        _ => None,
    });
    let length = old_arr.zip(old_dep).map(|(arr, dep)| dep.time().duration_since(arr.time()));
    record.slot_mut(start).put(&arr.literal());
    record.slot_mut(end).clear();
    if let Some(length) = length {
        record.slot_mut(end).put(&StatedTime::clock(arr.time().wrapping_add(length)).literal());
    }
    Ok(())
}

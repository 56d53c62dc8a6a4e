//! Taking back a sheet that oitin wrote. Only the cells that someone has changed count, so the rest of the trip stays as
//! it is, even where it has moved on since.

mod cells;
mod prices;

use std::collections::{HashMap, HashSet, VecDeque};

use jiff::civil::Date;

use super::booked::Key;
use super::listings::Listed;
use super::{Fate, Merged};
use oitin_core::diagnostic::wording::counted;

use oitin_core::read::SheetRow;
use oitin_core::timeline::Timeline;
use oitin_core::words::spoken_date;
use oitin_export::table::{self, HEADINGS, MARK, Mark, Texts};
use oitin_import::KnownTrip;

/// A row of the trip as it is now.
struct Current {
    texts: Texts,
    date: Option<Date>,
    /// `None` for a day's own row.
    listed: Option<Listed>,
    is_the_night: bool,
}

/// A row of the sheet.
struct Typed<'s> {
    /// `None` under a heading that the sheet lacks.
    cells: [Option<&'s str>; HEADINGS.len()],
    /// The cells of columns that someone has added, each after its heading.
    others: Vec<String>,
    mark: Option<Mark>,
}

fn column(heading: &str) -> usize {
    HEADINGS.iter().position(|known| *known == heading).unwrap_or_default()
}

impl Current {
    fn get(&self, heading: &str) -> &str {
        &self.texts[column(heading)]
    }

    fn key(&self) -> Option<Key> {
        Key::of(&self.listed.as_ref()?.item)
    }
}

impl<'s> Typed<'s> {
    fn new(row: &'s SheetRow) -> Self {
        let under = |heading: &str| row.iter().find(|(own, _)| own == heading).map(|(_, cell)| cell.as_str());
        let is_added = |(heading, cell): &&(String, String)| {
            !cell.is_empty() && heading != MARK && !HEADINGS.contains(&heading.as_str())
        };
        Self {
            cells: HEADINGS.map(under),
            others: row.iter().filter(is_added).map(|(heading, cell)| format!("{heading}: {cell}")).collect(),
            mark: under(MARK).and_then(Mark::parse),
        }
    }

    fn get(&self, heading: &str) -> &'s str {
        self.cells[column(heading)].unwrap_or_default()
    }

    /// The headings of the cells that were changed. With no mark to tell, those are the ones that say something else.
    fn edits(&self, current: Option<&Current>) -> Vec<&'static str> {
        let is_edited = |index: usize, cell: &str| {
            let differs = current.is_none_or(|it| it.texts[index] != cell);
            differs && self.mark.as_ref().map_or(!cell.is_empty(), |mark| !mark.had(index, cell))
        };
        (0..HEADINGS.len())
            .filter(|index| self.cells[*index].is_some_and(|cell| is_edited(*index, cell)))
            .map(|index| HEADINGS[index])
            .collect()
    }
}

/// For each row of the sheet, the index of the trip's row that it stands for.
fn partners(typed: &[Typed<'_>], current: &[Current], marks: &[Mark]) -> Vec<Option<usize>> {
    let mut free: HashMap<u32, usize> =
        marks.iter().enumerate().map(|(index, mark)| (mark.key, index)).collect();
    let mut found = vec![None; typed.len()];
    // Of a row and its copy, the one that is changed least is the row.
    let mut order: Vec<usize> = (0..typed.len()).collect();
    order.sort_by_cached_key(|index| typed[*index].edits(None).len());
    for index in order {
        found[index] = typed[index].mark.as_ref().and_then(|mark| free.remove(&mark.key));
    }
    // An earlier release wrote no marks. Its rows are known by their words, on their own date before any other.
    for headings in [&["Date", "Activity", "Type"][..], &["Activity", "Type"]] {
        let taken: HashSet<usize> = found.iter().flatten().copied().collect();
        let mut by_words: HashMap<Vec<&str>, VecDeque<usize>> = HashMap::new();
        for (index, row) in current.iter().enumerate().filter(|(index, _)| !taken.contains(index)) {
            by_words.entry(headings.iter().map(|it| row.get(it)).collect()).or_default().push_back(index);
        }
        let is_whole = 2 * taken.len() >= current.len();
        for (row, partner) in typed
            .iter()
            .zip(&mut found)
            .filter(|(row, it)| it.is_none() && row.mark.is_none() && row.others.is_empty())
        {
            let words: Vec<&str> = headings.iter().map(|it| row.get(it)).collect();
            *partner = by_words
                .get_mut(&words)
                .filter(|_| headings.len() == 3 || is_whole)
                .and_then(VecDeque::pop_front);
        }
    }
    found
}

impl Merged {
    /// Makes the changes of a sheet's rows, and gives the indices of those that were the trip's own.
    pub(super) fn take_own_rows(&mut self, rows: &[SheetRow], known: &KnownTrip) -> HashSet<usize> {
        let written = table::rows(&Timeline::new(&self.trip));
        let marks = Mark::all(&written);
        let current = |row: table::Row| {
            let date = row.day.map(|index| self.trip.days[index].date);
            let listed = row.item.clone().map(|item| Listed { item, date, repeat: row.repeat });
            Current { texts: row.texts(), date, listed, is_the_night: row.is_the_night }
        };
        let current: Vec<Current> = written.into_iter().map(current).collect();
        let typed: Vec<Typed<'_>> = rows.iter().map(Typed::new).collect();
        let partners = partners(&typed, &current, &marks);
        let pairs: Vec<(&Typed<'_>, &Current)> =
            typed.iter().zip(&partners).filter_map(|(row, it)| Some((row, &current[(*it)?]))).collect();

        // Another trip may have the same ids.
        let own_marks = || typed.iter().filter_map(|row| row.mark.as_ref());
        let has_the_same_rows =
            own_marks().next().zip(marks.first()).is_some_and(|(a, b)| a.sheet == b.sheet);
        let is_known = |(row, now): &&(&Typed<'_>, &Current)| {
            row.mark.as_ref().is_some_and(|mark| mark.had(column("Activity"), now.get("Activity")))
        };
        if 2 * pairs.iter().filter(is_known).count() < own_marks().count() {
            return HashSet::new();
        }

        let reports = self.reports.len();
        pairs.iter().for_each(|(row, now)| self.take_cells(row, now, known));
        self.take_prices(&pairs, &current, known);
        pairs.iter().for_each(|(row, now)| self.take_date(row, now));
        let paired: HashSet<usize> = partners.iter().flatten().copied().collect();
        let keys: HashSet<u32> = own_marks().map(|mark| mark.key).collect();
        let left = Mark::sheet_of(keys.into_iter());
        if has_the_same_rows {
            (0..current.len())
                .rev()
                .filter(|index| !paired.contains(index))
                .for_each(|index| self.take_off(&current[index]));
        } else if own_marks()
            .next()
            .zip(marks.first())
            .is_some_and(|(a, now)| a.sheet != left && now.sheet != left)
        {
            self.notice(
                &"the sheet",
                "it has lost rows, and the trip has others than it was written with, so nothing is taken off",
            );
        }
        // An unchanged row that the trip has no more was taken out of it since.
        let is_own = |index: &usize| {
            partners[*index].is_some()
                || (typed[*index].mark.is_some() && typed[*index].edits(None).is_empty())
        };
        let own: HashSet<usize> = (0..typed.len()).filter(is_own).collect();
        if self.reports.len() == reports && !own.is_empty() {
            self.report(Fate::Unchanged, &format!("{} that oitin wrote", counted(own.len(), "row")), "");
        }
        own
    }

    fn take_date(&mut self, row: &Typed<'_>, now: &Current) {
        if !row.edits(Some(now)).contains(&"Date") {
            return;
        }
        let (from, to) = (now.get("Date"), row.get("Date"));
        match (&now.listed, to.parse::<Date>()) {
            (Some(listed), Ok(date)) if !now.is_the_night => {
                if listed.move_to(&mut self.trip, date) {
                    self.report(Fate::Updated, &now.get("Activity"), &format!("Date: {from} → {to}"));
                }
            }
            (Some(_), Err(_)) => self.take_off(now),
            _ => self.report(
                Fate::Doubtful,
                &now.get("Activity"),
                &format!("a day or a night cannot move from {from} to {to} by its row"),
            ),
        }
    }

    /// A stop whose row is gone stays as an idea, so nothing of it is lost.
    fn take_off(&mut self, now: &Current) {
        let subject = now.key().and_then(|key| {
            key.subject_in(&self.trip).map(|it| (it.is_with_a_supplier(), it.is_called_off()))
        });
        let name = now.get("Activity");
        match (&now.listed, now.date) {
            _ if subject == Some((true, false)) => {
                self.report(
                    Fate::Doubtful,
                    &name,
                    "its row is gone, and it is booked; to call it off, give it the status cancelled",
                );
            }
            (Some(listed), Some(date)) if listed.take_off(&mut self.trip).is_some() => {
                self.report(Fate::Dropped, &name, &format!("it is off {}, as its row is", spoken_date(date)));
            }
            (None, _) if name.is_empty() => {}
            _ => self.notice(&name, "its row is gone, and the trip keeps it"),
        }
    }
}

//! The times of a table's rows. In a sheet that never counts past twelve, their order says which are in the afternoon.

use jiff::SignedDuration;
use jiff::civil::{Date, Time};

use super::cells::{self, CellTime};
use super::columns::Column;
use super::some_of;
use super::table::Row;
use crate::patterns::pattern;
use crate::source::Source;

pattern!(BARE = r"^[0-9:.\s~–—-]+$");
pattern!(ON_24_HOURS = r"(?:^|[^0-9:.])(?:0[0-9]|1[3-9]|2[0-4])[:.][0-9]{2}");
pattern!(ZONE_LETTERS = r" \(?[A-Z]{1,4}T\)?$");

const HALF_A_DAY: SignedDuration = SignedDuration::from_hours(12);

pub(super) struct Clocks {
    is_on_twelve_hours: bool,
    /// The latest start so far, and its date.
    last: Option<(Option<Date>, Time)>,
    /// The times that were read as in the afternoon.
    moved: Vec<Time>,
}

impl Clocks {
    pub fn of(rows: &[Row]) -> Self {
        let mut times =
            rows.iter().flat_map(|row| [Column::Start, Column::End].map(|it| row.get(it))).flatten();
        let is_on_twelve_hours = !times.any(|text| BARE.is_match(text) && ON_24_HOURS.is_match(text));
        Self { is_on_twelve_hours, last: None, moved: Vec::new() }
    }

    /// A row's start and end. Letters such as CST name several zones, so a cell with them is kept in `notes` too.
    pub fn take(
        &mut self,
        row: &Row,
        date: Option<Date>,
        notes: &mut Vec<String>,
    ) -> (Option<CellTime>, Option<CellTime>) {
        let mut take = |column: Column| {
            row.take_with(column, |heading, cell| {
                let text = ZONE_LETTERS.replace(&cell.text, "");
                let times = cells::times(&text)?;
                notes.extend((text != cell.text).then(|| format!("{}: {}", heading.text, cell.text)));
                Some((times, self.is_on_twelve_hours && BARE.is_match(&text) && !ON_24_HOURS.is_match(&text)))
            })
        };
        let first = [Column::Start, Column::Date, Column::Day].into_iter().find_map(&mut take);
        let end = [Column::End, Column::EndDate].into_iter().find_map(&mut take);
        let own_end = first.and_then(|((_, end), is_bare)| Some((end?, is_bare)));
        // Beside an end of its own, a range is the time within which something starts or ends.
        if end.is_some_and(|((_, latest), _)| latest.is_some() || own_end.is_some()) {
            let written = [Column::Start, Column::End].into_iter().filter_map(|it| row.cell(it));
            notes.extend(written.map(|(heading, cell)| format!("{}: {}", heading.text, cell.text)));
        }
        let end = end.map(|((end, _), is_bare)| (end, is_bare)).or(own_end);

        let last = self.last.filter(|(own, _)| *own == date).map(|(_, time)| time);
        let start = first.map(|((start, _), is_bare)| self.after(start, last.filter(|_| is_bare)));
        self.last = start.map(|it| (date, it.time)).or(self.last);
        let before_the_end = start.map(|it| it.time).or(last).filter(|_| row.until.is_none());
        (start, end.map(|(end, is_bare)| self.after(end, before_the_end.filter(|_| is_bare))))
    }

    /// A time that is only a little earlier than the one before it is left to be found as a clash.
    fn after(&mut self, time: CellTime, before: Option<Time>) -> CellTime {
        let later = time.time.wrapping_add(HALF_A_DAY);
        let is_far_back = |before: Time| {
            before.duration_since(time.time) > HALF_A_DAY / 2 || before.hour() >= 12 && time.time.hour() < 10
        };
        if time.time.hour() < 12 && before.is_some_and(|before| before <= later && is_far_back(before)) {
            self.moved.push(later);
            return CellTime { time: later, ..time };
        }
        time
    }

    pub fn report(&self, source: &Source) {
        let told = self.moved.iter().map(|time| time.strftime("%-I:%M as %H:%M").to_string());
        if !self.moved.is_empty() {
            source.notice(format!("read {}, by the order of the rows", some_of(told)));
        }
    }
}

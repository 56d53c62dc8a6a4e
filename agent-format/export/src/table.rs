//! The trip as the rows of a spreadsheet, and those as CSV. The import of sheets reads them back.

use std::collections::HashMap;

use jiff::civil::{Date, Time};
use rust_decimal::Decimal;

use oitin_core::model::{Item, Money, Stop, Visibility, digest};
use oitin_core::timeline::{Charged, Entry, Moment, Subject, TimedDay, Timeline};
use oitin_core::words::{name, plain, spoken_time};

#[rustfmt::skip]
pub const HEADINGS: [&str; 24] = [
    "Date", "Start time", "End time", "Activity", "Type", "From", "To", "Duration", "Cost", "Currency", "Status", "Confirmation",
    "Notes", "One of", "Who", "Address", "Opening hours", "Link", "Latitude", "Longitude", "Time zone", "End time zone",
    "Visibility", "Private note",
];

/// The heading of the last column, which holds each row's [`Mark`].
pub const MARK: &str = "Row mark";

#[derive(Clone)]
pub(crate) enum Cell {
    Empty,
    Text(String),
    Number(Decimal),
    Date(Date),
    Time(Time),
}

impl Cell {
    fn to_text(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
            Self::Date(date) => date.to_string(),
            Self::Time(time) => time.strftime("%H:%M").to_string(),
        }
    }
}

type Cells = [Cell; HEADINGS.len()];

/// A row's cells as text.
pub type Texts = [String; HEADINGS.len()];

/// One row, and what it stands for.
pub struct Row {
    cells: Cells,
    /// The index of its day.
    pub day: Option<usize>,
    /// The item, as its day lists it. `None` for a day's own row.
    pub item: Option<Item>,
    /// How often its day has had that item before.
    pub repeat: usize,
    pub is_the_night: bool,
}

impl Row {
    pub fn texts(&self) -> Texts {
        self.cells.each_ref().map(Cell::to_text)
    }
}

/// By this a row that comes back is known again, and so are the cells that were changed in it.
pub struct Mark {
    /// Of what the row stands for.
    pub key: u32,
    /// Of the keys of all the rows, so that a deleted one is missed.
    pub sheet: u16,
    /// One for each cell, as it was written.
    seals: Vec<String>,
}

const EMPTY_SEAL: &str = ".";
const SEAL_LENGTH: usize = 4;

impl Mark {
    pub fn all(rows: &[Row]) -> Vec<Self> {
        let mut counts: HashMap<String, usize> = HashMap::new();
        let key = |row: &Row| {
            let name = match &row.item {
                Some(Item::Note(note)) => note.txt.clone(),
                Some(item) => format!(
                    "{} {:?} {}",
                    item.kind().name(),
                    item.listing().map(|it| it.id.as_str()),
                    row.is_the_night
                ),
                None => row.cells[0].to_text(),
            };
            let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_default();
            short_digest(&format!("{count} {name}"))
        };
        let keys: Vec<u32> = rows.iter().map(key).collect();
        let sheet = Self::sheet_of(keys.iter().copied());
        let seals = |row: &Row| row.texts().iter().map(|text| seal(text)).collect();
        rows.iter().zip(keys).map(|(row, key)| Self { key, sheet, seals: seals(row) }).collect()
    }

    pub fn sheet_of(keys: impl Iterator<Item = u32>) -> u16 {
        keys.fold(0, |sum, key| sum.wrapping_add(key as u16))
    }

    /// Whether the cell of a column said this when it was written.
    pub fn had(&self, column: usize, text: &str) -> bool {
        self.seals[column] == seal(text)
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (key, rest) = text.strip_prefix("r-")?.split_at_checked(8)?;
        let (sheet, mut rest) = rest.split_at_checked(4)?;
        let mut seals = Vec::new();
        for _ in HEADINGS {
            let seal;
            (seal, rest) =
                rest.split_at_checked(if rest.starts_with(EMPTY_SEAL) { 1 } else { SEAL_LENGTH })?;
            seals.push(seal.to_owned());
        }
        Some(Self {
            key: u32::from_str_radix(key, 16).ok()?,
            sheet: u16::from_str_radix(sheet, 16).ok()?,
            seals,
        })
    }
}

/// A spreadsheet keeps 15 digits of a number, may add zeros to it, and may take one off an hour.
fn seal(text: &str) -> String {
    let number = text.parse::<Decimal>().ok().and_then(|number| number.round_sf(12));
    let text = number.map_or_else(|| plain(text.trim()), |number| number.normalize().to_string());
    if text.is_empty() {
        EMPTY_SEAL.to_owned()
    } else {
        format!("{:04x}", short_digest(text.trim_start_matches('0')) as u16)
    }
}

fn short_digest(text: &str) -> u32 {
    let whole = digest(text);
    (whole >> 32) as u32 ^ whole as u32
}

/// Each row's cells, and then its mark.
pub(crate) fn marked_rows(timeline: &Timeline<'_>) -> Vec<Vec<Cell>> {
    let rows = rows(timeline);
    let marks = Mark::all(&rows)
        .into_iter()
        .map(|it| format!("r-{:08x}{:04x}{}", it.key, it.sheet, it.seals.concat()));
    rows.into_iter()
        .zip(marks)
        .map(|(row, mark)| row.cells.into_iter().chain([Cell::Text(mark)]).collect())
        .collect()
}

pub(crate) fn text(text: Option<impl AsRef<str>>) -> Cell {
    text.map(|it| plain(it.as_ref())).filter(|it| !it.is_empty()).map_or(Cell::Empty, Cell::Text)
}

/// Only a stated time, as an inferred one would be read back as a fact.
fn time(moment: Option<&Moment>, date: Option<Date>) -> Cell {
    let Some((local, date)) = moment.filter(|it| it.is_stated()).map(Moment::local).zip(date) else {
        return Cell::Empty;
    };
    match (local.date() - date).get_days() {
        0 => Cell::Time(local.time()),
        later => Cell::Text(format!("{}({later:+})", local.strftime("%H:%M"))),
    }
}

/// The sentences with which a bed's notes end.
pub fn bed_hours(stop: &Stop) -> Vec<String> {
    let times = [("in", &stop.arr), ("out", &stop.dep)].into_iter().filter(|_| stop.is_accommodation());
    times.filter_map(|(way, time)| Some(format!("Check-{way}: {}.", spoken_time(time.as_ref()?)))).collect()
}

/// What one row is about.
#[derive(Clone, Copy)]
struct About<'t, 'a> {
    subject: Subject<'a>,
    day: Option<&'t TimedDay<'a>>,
    entry: Option<&'t Entry<'a>>,
    is_the_night: bool,
}

/// A date, and the key of a stop or a route.
type Payee<'a> = (Option<Date>, (bool, &'a str));

struct Rows<'t, 'a> {
    timeline: &'t Timeline<'a>,
    /// The charges that no row has yet, the last first.
    unshown: HashMap<Payee<'a>, Vec<Money>>,
    rows: Vec<Row>,
    /// How often the day at hand has listed each stop and route.
    repeats: HashMap<(bool, &'a str), usize>,
}

/// A row for each item, night and day's note. Each price stands on the row that it is paid for.
pub fn rows(timeline: &Timeline<'_>) -> Vec<Row> {
    let mut rows = Rows { timeline, unshown: Default::default(), rows: Vec::new(), repeats: HashMap::new() };
    for Charged { date, subject, money, .. } in timeline.breakdown.charges.iter().rev() {
        subject.key().into_iter().for_each(|key| rows.unshown.entry((*date, key)).or_default().push(*money));
    }
    timeline.days.iter().for_each(|day| rows.day(day));
    for subject in timeline.on_no_day() {
        rows.add(About { subject, day: None, entry: None, is_the_night: false }, None);
    }
    rows.rows
}

impl<'t, 'a> Rows<'t, 'a> {
    fn day(&mut self, day: &'t TimedDay<'a>) {
        self.repeats.clear();
        if day.day.note.is_some() || day.entries.is_empty() {
            let mut row: Cells = std::array::from_fn(|_| Cell::Empty);
            (row[0], row[3], row[4]) =
                (Cell::Date(day.day.date), text(day.day.note.as_ref()), text(Some("day")));
            let day = self.timeline.days.element_offset(day);
            self.rows.push(Row { cells: row, day, item: None, repeat: 0, is_the_night: false });
        }
        let last_place = day.happening().rfind(|entry| entry.last_place().is_some());
        let mut beds: Vec<&Stop> = day.beds().collect();
        for entry in &day.entries {
            let is_last = last_place.is_some_and(|last| std::ptr::eq(last, entry));
            let bed = beds.iter().position(|bed| {
                is_last && entry.end.is_none() && entry.subject.stop().is_some_and(|it| it.id == bed.id)
            });
            let about = About {
                subject: entry.subject,
                day: Some(day),
                entry: Some(entry),
                is_the_night: bed.map(|it| beds.remove(it)).is_some(),
            };
            let Subject::Flex(flex) = entry.subject else {
                self.add(about, None);
                continue;
            };
            let choice = format!("{} of the choice at row {}", flex.pick.get(), self.rows.len() + 2);
            entry.options.iter().for_each(|it| {
                self.add(About { subject: it.subject, entry: Some(it), ..about }, Some(&choice))
            });
        }
        for bed in beds {
            self.add(
                About { subject: Subject::Stop(bed), day: Some(day), entry: None, is_the_night: true },
                None,
            );
        }
    }

    /// All that is still to be paid for a bed, or the next payment for anything else.
    fn charge(&mut self, about: About<'_, 'a>) -> Option<Money> {
        let (date, key) = (about.day.map(|it| it.day.date), about.subject.key()?);
        if !about.subject.stop().is_some_and(Stop::is_accommodation) {
            return self.unshown.get_mut(&(date, key))?.pop();
        }
        let has_a_night = about.day.is_some_and(|day| day.beds().any(|bed| bed.id.as_str() == key.1));
        let dates = [date, None].into_iter().filter(|_| about.is_the_night || !has_a_night);
        let due = dates.flat_map(|date| self.unshown.remove(&(date, key)).unwrap_or_default());
        due.reduce(|sum, more| Money::new(sum.amount.saturating_add(more.amount), sum.currency))
    }

    fn add(&mut self, about: About<'_, 'a>, choice: Option<&str>) {
        let About { subject, day, entry, is_the_night } = about;
        let (stop, leg, date) = (subject.stop(), subject.leg(), day.map(|it| it.day.date));
        let trip = self.timeline.trip;
        let charge = self.charge(about).or_else(|| {
            subject
                .cost()
                .filter(|_| day.is_none() || subject.is_called_off())
                .map(|it| trip.money(it.amt, it.cur))
        });
        let [start, end] = [entry.and_then(|it| it.start.as_ref()), entry.and_then(|it| it.end.as_ref())];
        let zone = |moment: Option<&Moment>, stop: Option<&Stop>| {
            let given =
                stop.and_then(|stop| stop.tz.as_ref().or(day.and_then(|it| it.zone)).or(trip.tz.as_ref()));
            moment.filter(|it| it.is_stated()).and_then(Moment::zone_name).or(given.map(ToString::to_string))
        };
        let kind = match (subject, stop.and_then(|it| it.cat)) {
            (Subject::Route(leg), _) => Some(leg.route.mode.as_str()),
            (Subject::Note(_), _) => Some("note"),
            _ if is_the_night => Some("night"),
            _ if stop.is_some_and(Stop::is_accommodation) => Some("base"),
            (_, cat) => cat.map(|it| it.as_str()),
        };
        let minutes = subject.dur().map(|dur| {
            [dur.min, dur.max]
                .into_iter()
                .flatten()
                .map(|it| it.duration().as_mins().to_string())
                .collect::<Vec<_>>()
        });
        let check_in = stop.map(bed_hours).unwrap_or_default();
        let goal =
            stop.filter(|it| !it.has_filler_goal()).map(|it| it.goal.trim_end_matches('.').to_owned() + ".");
        let coord = stop.and_then(|it| it.coord.as_ref());
        let number = |value: Option<Decimal>| value.map_or(Cell::Empty, Cell::Number);
        let joined = |parts: Vec<String>, between: &str| text(Some(parts.join(between)));
        let cells = [
            date.map_or(Cell::Text("No day".to_owned()), Cell::Date),
            time(start, date),
            time(end, date),
            text(Some(if let Subject::Note(note) = subject { note.to_owned() } else { name(subject) })),
            text(kind),
            text(leg.map(|it| it.end_names()[0])),
            text(leg.map(|it| it.end_names()[1])),
            text(
                minutes
                    .filter(|it| !it.is_empty() && subject.dur().is_some_and(|dur| dur.min.is_some()))
                    .map(|it| it.join("–") + " min"),
            ),
            number(charge.map(|it| it.amount.normalize())),
            text(charge.map(|it| it.currency).filter(|it| *it != Default::default()).map(|it| it.as_str())),
            text(subject.status().map(|it| it.as_str())),
            joined(subject.bookings().filter_map(|it| it.reference.clone()).collect(), ", "),
            joined(goal.into_iter().chain(subject.note().map(str::to_owned)).chain(check_in).collect(), " "),
            text(choice),
            joined(subject.who().unwrap_or_default().to_vec(), "; "),
            text(stop.and_then(Stop::whereabouts)),
            text(stop.and_then(|it| it.hours.as_ref()).map(|it| it.as_str())),
            text(subject.url().and_then(|it| it.link())),
            number(coord.map(|it| it.lat.value())),
            number(coord.map(|it| it.lng.value())),
            text(zone(
                start.filter(|it| it.is_stated()).or(end.filter(|_| leg.is_none())),
                stop.or(leg.and_then(|it| it.from)),
            )),
            text(leg.and_then(|leg| zone(end, leg.to))),
            text(Some(subject.visibility()).filter(|it| *it != Visibility::Shared).map(|it| it.as_str())),
            text(subject.private_note()),
        ];
        let unlisted = || subject.id().cloned().map(if leg.is_some() { Item::route } else { Item::stop });
        let repeat =
            subject.key().map_or(0, |key| *self.repeats.entry(key).and_modify(|it| *it += 1).or_default());
        self.rows.push(Row {
            cells,
            day: day.and_then(|day| self.timeline.days.element_offset(day)),
            item: entry.map(|entry| entry.item.clone()).or_else(unlisted),
            repeat,
            is_the_night,
        });
    }
}

pub(crate) fn csv(timeline: &Timeline<'_>) -> String {
    let line = |row: Vec<Cell>| row.iter().map(field).collect::<Vec<_>>().join(",");
    let header = [&HEADINGS[..], &[MARK]].concat().join(",");
    [header]
        .into_iter()
        .chain(marked_rows(timeline).into_iter().map(line))
        .map(|line| line + "\r\n")
        .collect()
}

/// A cell of text in a CSV file.
pub fn csv_field(text: &str) -> String {
    field(&Cell::Text(text.to_owned()))
}

/// RFC 4180, with an apostrophe before a text that a spreadsheet would take for a formula.
fn field(cell: &Cell) -> String {
    let Cell::Text(text) = cell else { return cell.to_text() };
    let text = format!("{}{text}", if text.starts_with(['=', '+', '-', '@', '\'']) { "'" } else { "" });
    // Some spreadsheets split at a semicolon too.
    if text.contains([',', ';', '"', '\n']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

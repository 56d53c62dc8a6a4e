//! The tables of a feed, row by row. A row that cannot be used is named and skipped.

use std::borrow::Cow;
use std::io::{Read, Seek};

use anyhow::{Context, Result, ensure};
use csv::ByteRecord;
use jiff::civil::Date;
use zip::ZipArchive;

use crate::Seconds;

/// Of the tables together, once they are unpacked.
const MOST_BYTES: u64 = 2_000_000_000;
const TABLES: [&str; 10] = [
    "agency",
    "feed_info",
    "stops",
    "routes",
    "calendar",
    "calendar_dates",
    "trips",
    "stop_times",
    "frequencies",
    "transfers",
];
const MOST_NAMED: usize = 10;
/// No trip lasts this many hours.
const MOST_HOURS: u32 = 24 * 21;

pub(super) struct Tables<R> {
    zip: ZipArchive<R>,
    /// Where each table is in the archive.
    entries: Vec<(&'static str, usize)>,
    skipped: Vec<String>,
    count: usize,
}

/// A cell, without the spaces around it. It is empty if its column is missing.
#[derive(Clone, Copy)]
pub(super) struct Cell<'r> {
    column: &'static str,
    pub bytes: &'r [u8],
}

impl<'r> Cell<'r> {
    pub fn text(self) -> Cow<'r, str> {
        String::from_utf8_lossy(self.bytes)
    }

    pub fn wrong(self, fault: &str) -> String {
        format!("its {} {:?} {fault}", self.column, self.text().chars().take(40).collect::<String>())
    }

    pub fn number<T: std::str::FromStr>(self) -> Result<T, String> {
        self.text().parse().map_err(|_| self.wrong("is no number"))
    }

    pub fn date(self) -> Result<Date, String> {
        Date::strptime("%Y%m%d", self.bytes).map_err(|_| self.wrong("is no date"))
    }

    /// `7:10:00` or `25:30:00`. A blank is no time, and never midnight.
    pub fn time(self) -> Result<Option<Seconds>, String> {
        let digits = |part: &[u8]| {
            let add =
                |sum: u32, digit: &u8| digit.is_ascii_digit().then(|| sum * 10 + u32::from(digit - b'0'));
            (1..4).contains(&part.len()).then(|| part.iter().try_fold(0, add))?
        };
        let mut parts = self.bytes.split(|it| *it == b':').map(digits);
        match [(); 4].map(|()| parts.next()) {
            _ if self.bytes.is_empty() => Ok(None),
            [
                Some(Some(hours @ ..MOST_HOURS)),
                Some(Some(minutes @ ..60)),
                seconds @ (None | Some(Some(..60))),
                None,
            ] => Ok(Some((hours * 3600 + minutes * 60 + seconds.flatten().unwrap_or(0)) as Seconds)),
            _ => Err(self.wrong("is no time")),
        }
    }
}

impl<R: Read + Seek> Tables<R> {
    /// The tables may lie in a folder, as many publishers have them.
    pub fn open(bytes: R) -> Result<Self> {
        let mut zip = ZipArchive::new(bytes).context("it is cut short, or is no zip file")?;
        let mut files = Vec::new();
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index)?;
            files.push((file.name()?.to_lowercase(), index, file.size()));
        }
        let folders = files.iter().filter_map(|(name, ..)| name.strip_suffix("stop_times.txt"));
        let folders: Vec<&str> = folders.filter(|it| it.is_empty() || it.ends_with('/')).collect();
        ensure!(folders.len() < 2, "it holds several feeds; pack each by itself");
        let folder = folders.first().context("it has no stop_times.txt, so it is no GTFS feed")?;
        let found = TABLES.map(|table| {
            files.iter().find(|it| it.0 == format!("{folder}{table}.txt")).map(|it| (table, it))
        });
        let size = found.iter().flatten().fold(0, |sum: u64, (_, it)| sum.saturating_add(it.2));
        ensure!(
            size <= MOST_BYTES,
            "its tables unpack to {} MB, and the most is {} MB",
            size / 1_000_000,
            MOST_BYTES / 1_000_000
        );
        let entries = found.iter().flatten().map(|(table, it)| (*table, it.1)).collect();
        Ok(Self { zip, entries, skipped: Vec::new(), count: 0 })
    }

    pub fn has(&self, table: &str) -> bool {
        self.entries.iter().any(|it| it.0 == table)
    }

    pub fn skip(&mut self, what: impl FnOnce() -> String) {
        self.count += 1;
        self.skipped.extend((self.count <= MOST_NAMED).then(what));
    }

    /// A line for each row that was skipped, as far as that is of use.
    pub fn skipped(mut self) -> Vec<String> {
        self.skipped.extend(
            (self.count > MOST_NAMED).then(|| format!("{} more were skipped", self.count - MOST_NAMED)),
        );
        self.skipped
    }

    /// Gives `take` the cells of each row, if there is such a table. It must have the first `needed` columns.
    pub fn rows<const N: usize>(
        &mut self,
        table: &str,
        columns: [&'static str; N],
        needed: usize,
        mut take: impl FnMut([Cell<'_>; N]) -> Result<(), String>,
    ) -> Result<()> {
        let Some(&(_, index)) = self.entries.iter().find(|it| it.0 == table) else { return Ok(()) };
        let damaged = || format!("its {table}.txt is damaged");
        let file = self.zip.by_index(index).with_context(damaged)?;
        let size = file.size();
        // One byte more, so that the archive checks its sum at the end.
        let mut reader = csv::ReaderBuilder::new()
            .flexible(true)
            .buffer_capacity(1 << 16)
            .from_reader(file.take(size + 1));
        let headings = reader.byte_headers().with_context(damaged)?.clone();
        let at = columns.map(|column| {
            headings.iter().position(|it| it.trim_ascii().eq_ignore_ascii_case(column.as_bytes()))
        });
        let is_a_number =
            columns.map(|it| !["_id", "_name", "_station", "_headsign"].iter().any(|end| it.ends_with(end)));
        let mut row = ByteRecord::new();
        while reader.read_byte_record(&mut row).with_context(damaged)? {
            if row.iter().all(|cell| cell.trim_ascii().is_empty()) {
                continue;
            }
            let lacking = at[..needed].iter().position(Option::is_none);
            ensure!(
                lacking.is_none(),
                "its {table}.txt has no column {} among the headings that commas part on its first line",
                columns[lacking.unwrap_or(0)]
            );
            let bytes = |index: usize| {
                let bytes = at[index].and_then(|at| row.get(at)).unwrap_or_default().trim_ascii();
                // Feeds that have been through a data frame have 1.0 for 1.
                bytes.strip_suffix(b".0").filter(|_| is_a_number[index]).unwrap_or(bytes)
            };
            if let Err(fault) =
                take(std::array::from_fn(|index| Cell { column: columns[index], bytes: bytes(index) }))
            {
                let number = row.position().map_or(0, |it| it.record() + 1);
                self.count += 1;
                self.skipped.extend(
                    (self.count <= MOST_NAMED)
                        .then(|| format!("row {number} of {table}.txt is skipped: {fault}")),
                );
            }
        }
        ensure!(reader.position().byte() <= size, damaged());
        Ok(())
    }
}

/// Numbers for the ids of a table.
#[derive(Default)]
pub(super) struct Ids(rustc_hash::FxHashMap<Box<[u8]>, u32>);

impl Ids {
    pub fn add(&mut self, id: Cell<'_>) -> Result<u32, String> {
        if self.0.contains_key(id.bytes) {
            return Err(id.wrong("was there before"));
        }
        Ok(self.number(id))
    }

    /// A new id gets the next number.
    pub fn number(&mut self, id: Cell<'_>) -> u32 {
        let next = self.0.len() as u32;
        self.0.get(id.bytes).copied().unwrap_or_else(|| *self.0.entry(id.bytes.into()).or_insert(next))
    }

    pub fn get(&self, id: Cell<'_>) -> Result<u32, String> {
        self.find(id.bytes).ok_or_else(|| id.wrong("is not known"))
    }

    pub fn find(&self, id: &[u8]) -> Option<u32> {
        self.0.get(id).copied()
    }

    pub fn name(&self, number: u32) -> Cow<'_, str> {
        self.0.iter().find(|it| *it.1 == number).map(|it| String::from_utf8_lossy(it.0)).unwrap_or_default()
    }
}

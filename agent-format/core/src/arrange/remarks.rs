//! What a note among a day's items is about, and whether a text still holds after a move.

use jiff::civil::Date;
use oitin_solver::Minutes;

use super::draft::DraftDay;
use super::unit::Unit;
use super::{DAY, HOUR};
use crate::place_names::words::{Role, words};
use crate::rules::world::closed_by_note::closed_weekdays;
use crate::timeline::intent::Words;
use crate::timeline::{Entry, Subject};

/// A note with one of these or with a meal is about the day, unless it names a stop.
#[rustfmt::skip]
const OF_THE_DAY: &[&str] = &[
    "brunch", "eat", "morning", "afternoon", "evening", "tonight", "today", "tomorrow", "free time", "rest", "check in",
    "check out", "pack", "hotel",
];

/// A note with one of these is about its date, whatever is done then.
const OF_THE_DATE: &[&str] =
    &["tomorrow", "check in", "check out", "checkout", "pack", "flight", "birthday", "anniversary"];

/// An item that takes no part in the search: a note, a choice among notes, or something cancelled.
pub(super) struct Remark<'t, 'a> {
    pub entry: &'t Entry<'a>,
    /// The unit that it stands beside. `None` at the head of the day.
    pub beside: Option<usize>,
    /// Whether it stands before that unit.
    pub is_before: bool,
    /// The unit that it follows to another day.
    pub about: Option<usize>,
}

impl<'t, 'a> Remark<'t, 'a> {
    pub fn new(entry: &'t Entry<'a>, follows: Option<usize>, is_on_the_way: bool) -> Self {
        Self { entry, beside: follows, is_before: is_on_the_way, about: None }
    }

    /// Whether it goes along when its day trades places with another.
    pub fn is_of_the_plan(&self, date: Date) -> bool {
        self.entry.subject.id().is_none()
            && !self.texts().any(|text| names_date(text, date) || Words::of([text]).has_any(OF_THE_DATE))
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.entry
            .with_options()
            .filter_map(|it| if let Subject::Note(text) = it.subject { Some(text) } else { None })
    }
}

/// Says what each remark of a day is about, once all its units are known.
pub(super) fn settle(day: &mut DraftDay<'_, '_>, units: &[Unit<'_, '_>]) {
    for remark in &mut day.remarks {
        let next = day.units.partition_point(|unit| Some(*unit) <= remark.beside);
        let next = day.units.get(next).copied();
        if remark.entry.options.iter().any(|option| option.subject.stop().is_some()) {
            (remark.about, remark.is_before) = (remark.beside, false);
            continue;
        }
        let text = remark.texts().collect::<Vec<_>>().join(" ");
        let nearest_first = remark.beside.into_iter().chain(next).chain(day.units.iter().copied());
        let named =
            nearest_first.take(32).find(|unit| !units[*unit].is_barrier && is_named_in(&units[*unit], &text));
        remark.is_before = next.is_some() && (remark.is_before || named == next);
        if remark.is_before {
            remark.beside = next;
        }
        let words = Words::of([text.as_str()]);
        let is_of_the_day = text.is_empty() || words.name_a_meal() || words.has_any(OF_THE_DAY);
        remark.about = named.or(remark.beside.filter(|_| !is_of_the_day));
    }
}

pub(super) fn is_named_in(unit: &Unit<'_, '_>, text: &str) -> bool {
    let text = words(text);
    let mut own = unit.stops().into_iter().flat_map(|stop| words(&stop.name));
    own.any(|own| {
        own.role == Role::Proper
            && own.text.len() > 3
            && text.iter().any(|word| word.text.starts_with(&own.text))
    })
}

/// Whether a text promises a kind of place, such as a museum, that this unit is and none of the others.
pub(super) fn promises_its_kind<'u, 't: 'u, 'a: 't>(
    unit: &Unit<'_, '_>,
    others: impl Iterator<Item = &'u Unit<'t, 'a>>,
    text: &str,
) -> bool {
    let kinds = |unit: &Unit<'_, '_>| {
        unit.stops()
            .iter()
            .flat_map(|stop| words(&stop.name))
            .filter_map(|word| word.kind())
            .collect::<Vec<_>>()
    };
    let (own, left) = (kinds(unit), others.flat_map(kinds).collect::<Vec<_>>());
    words(text).iter().filter_map(|word| word.kind()).any(|kind| own.contains(&kind) && !left.contains(&kind))
}

/// Whether a text speaks of this date, other than as a day on which a place is closed.
pub(super) fn names_date(text: &str, date: Date) -> bool {
    let spellings = ["%A", "%-d %B", "%B %-d", "%-d %b", "%b %-d", "%Y %m %d"]
        .map(|it| date.strftime(it).to_string().to_lowercase());
    !closed_weekdays(text, "").contains(&date.weekday())
        && Words::of([text]).has_any(&spellings.each_ref().map(String::as_str))
}

pub(super) fn names_time(text: &str, time: Minutes) -> bool {
    let (hour, minute) = (time.rem_euclid(DAY) / HOUR, time.rem_euclid(HOUR));
    let (on_the_dial, half) = ((hour + 11) % 12 + 1, if hour < 12 { "am" } else { "pm" });
    let dial = if minute == 0 { on_the_dial.to_string() } else { format!("{on_the_dial} {minute:02}") };
    let spellings = [
        format!("{hour:02} {minute:02}"),
        format!("{hour} {minute:02}*"),
        format!("{dial}{half}"),
        format!("{dial} {half}"),
    ];
    Words::of([text]).has_any(&spellings.each_ref().map(String::as_str))
}

//! The days that a table names, and their dates. Whether the day or the month comes first is settled for all at once.

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};

use crate::patterns::pattern;
use crate::source::Source;
use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::Span;
use oitin_core::diagnostic::wording::{MONTHS, quoted};
use oitin_core::model::parse_date;

pattern!(YEAR_FIRST = r"\b([0-9]{4}) ?[-/.年년] ?([0-9]{1,2}) ?[-/.月월] ?([0-9]{1,2})[日일]?");
pattern!(MONTH_FIRST = r"([0-9]{1,2}) ?[月월] ?([0-9]{1,2}) ?[日일]?");
pattern!(NUMBERS = r"\b([0-9]{1,2})([-/.])([0-9]{1,2})(?:[-/.]([0-9]{4}|[0-9]{2})\b|\b)");
pattern!(
    IN_WORDS = r"(?i)(?:\b([0-9]{1,2})(?:st|nd|rd|th|\.)?[ -]*(?:of |de )?(\p{L}{3,})|\b(\p{L}{3,})\.? +([0-9]{1,2})(?:st|nd|rd|th)?\b)(?:\.?[, -]+(?:de )?([0-9]{4})\b)?"
);
pattern!(
    NUMBERED = r"(?i)(?:\b(?:day|tag|día|dia|jour|d)[ _#]*([0-9]{1,3})\b|第? ?([0-9]{1,3}) ?(?:天|일차|日目)|^([0-9]{1,3})$)"
);
pattern!(YEAR = r"\b20[0-9]{2}\b");

/// German and Spanish, where they do not begin as in English.
#[rustfmt::skip]
const OTHER_MONTHS: [(&str, i8); 22] = [
    ("januar", 1), ("enero", 1), ("februar", 2), ("febrero", 2), ("märz", 3), ("marzo", 3), ("abril", 4), ("mai", 5),
    ("mayo", 5), ("juni", 6), ("junio", 6), ("juli", 7), ("julio", 7), ("agosto", 8), ("septiembre", 9), ("oktober", 10),
    ("octubre", 10), ("noviembre", 11), ("dezember", 12), ("diciembre", 12), ("sept", 9), ("okt", 10),
];
const WEEKDAYS: [&str; 7] = [
    "monday mon mo montag lunes 一 月 월 월요일 星期一 週一 周一",
    "tuesday tue tues tu dienstag di martes 二 火 화 화요일 星期二 週二 周二",
    "wednesday wed we mittwoch mi miércoles 三 水 수 수요일 星期三 週三 周三",
    "thursday thu thur thurs th donnerstag do jueves 四 木 목 목요일 星期四 週四 周四",
    "friday fri fr freitag viernes 五 金 금 금요일 星期五 週五 周五",
    "saturday sat sa samstag sábado 六 土 토 토요일 星期六 週六 周六",
    "sunday sun su sonntag so domingo 日 일 일요일 星期日 週日 周日",
];
/// Days that are further apart than this in one reading, and are not in the other, are read the other way.
const USUAL_GAP: i32 = 14;

/// A date as it is written.
#[derive(Clone, Copy, PartialEq)]
struct Written {
    year: Option<i16>,
    /// Its month and its day, if the day comes first and if the month does.
    readings: [(i8, i8); 2],
}

/// All that a table says of one day.
#[derive(Clone, Default)]
pub(super) struct DayName {
    written: Option<Written>,
    number: Option<i16>,
    weekday: Option<Weekday>,
    /// The words beside those, as in `Day 2: the coast`.
    pub title: Option<String>,
    /// What is left of a date's cell, which may be a time.
    pub rest: String,
    text: String,
    pub span: Span,
}

fn month(word: &str) -> Option<i8> {
    let word = word.to_lowercase();
    let in_english = (1..).zip(MONTHS).find(|(_, name)| name.to_lowercase().starts_with(&word));
    in_english
        .map(|(month, _)| month)
        .or(OTHER_MONTHS.iter().find(|(name, _)| *name == word).map(|(_, month)| *month))
}

/// The date in a text, and where it stands.
fn written(text: &str) -> Option<(Written, std::ops::Range<usize>)> {
    let number = |part: Option<regex::Match<'_>>| part?.as_str().parse::<i8>().ok();
    let year = |part: Option<regex::Match<'_>>| {
        part?.as_str().parse::<i16>().ok().map(|year| if year < 100 { year + 2000 } else { year })
    };
    let sure = |year, month, day| Written { year, readings: [(month, day); 2] };
    if let Some(it) = YEAR_FIRST.captures(text) {
        return Some((sure(year(it.get(1)), number(it.get(2))?, number(it.get(3))?), it.get(0)?.range()));
    }
    if let Some(it) = MONTH_FIRST.captures(text) {
        return Some((sure(None, number(it.get(1))?, number(it.get(2))?), it.get(0)?.range()));
    }
    let starts = text.char_indices().map(|(start, _)| start).take(60);
    let in_words = starts.filter_map(|start| IN_WORDS.captures_at(text, start)).find_map(|it| {
        let month = month(it.get(2).or(it.get(3))?.as_str())?;
        Some((sure(year(it.get(5)), month, number(it.get(1).or(it.get(4)))?), it.get(0)?.range()))
    });
    in_words.or_else(|| {
        let it = NUMBERS.captures(text)?;
        let (first, second) = (number(it.get(1))?, number(it.get(3))?);
        // No one who writes dots puts the month first.
        let month_first = if &it[2] == "." { (second, first) } else { (first, second) };
        Some((
            Written { year: year(it.get(4)), readings: [(second, first), month_first] },
            it.get(0)?.range(),
        ))
    })
}

impl DayName {
    /// `None` unless the text has a date, a day's number or a weekday.
    pub fn read(text: &str, span: Span) -> Option<Self> {
        let mut name = Self { text: text.to_owned(), span, ..Self::default() };
        let mut rest: String = text.chars().take(200).collect();
        let cut_off = text[rest.len()..].to_owned();
        if let Some(it) = NUMBERED.captures(&rest) {
            name.number = it.iter().skip(1).flatten().next()?.as_str().parse().ok();
            rest.replace_range(it.get(0)?.range(), " ");
        }
        if let Some((date, range)) = written(&rest) {
            name.written = Some(date);
            rest.replace_range(range, " ");
        }
        let is_a_mark = |c: char| c.is_whitespace() || ",.:-–—|·()（）".contains(c);
        let first = rest.split(is_a_mark).find(|word| !word.is_empty()).unwrap_or_default();
        let weekdays = || WEEKDAYS.iter().zip(Weekday::Monday.cycle_forward());
        name.weekday = weekdays()
            .find(|(names, _)| names.split(' ').any(|it| it == first.to_lowercase()))
            .map(|(_, day)| day);
        // "Sun and sand" names no day.
        let others = rest.replacen(first, "", 1);
        name.weekday.take_if(|_| {
            first.len() <= 3 && first.is_ascii() && others.trim_start().starts_with(char::is_alphabetic)
        });
        rest = if name.weekday.is_some() { others } else { rest };
        name.rest = rest.trim_matches(is_a_mark).to_owned() + &cut_off;
        (name.is_dated() || name.weekday.is_some()).then_some(name)
    }

    /// For a line of its own, whose other words are about the day.
    pub fn titled(self) -> Self {
        Self { title: Some(self.rest.clone()).filter(|it| !it.is_empty()), ..self }
    }

    /// Whether it says more than a weekday.
    pub fn is_dated(&self) -> bool {
        self.written.is_some() || self.number.is_some()
    }

    /// Whether `next` says nothing that makes it another day.
    pub fn is_continued_by(&self, next: &Self) -> bool {
        fn agree<T: PartialEq>(own: Option<T>, other: Option<T>) -> Option<bool> {
            own.zip(other).map(|(own, other)| own == other)
        }
        let checks = [
            agree(self.written, next.written),
            agree(self.number, next.number),
            agree(self.weekday, next.weekday),
        ];
        !checks.contains(&Some(false)) && (checks.contains(&Some(true)) || !next.is_dated())
    }

    pub fn learn_from(&mut self, other: Self) {
        if self.written.is_none() && other.written.is_some() {
            (self.written, self.text) = (other.written, other.text);
        }
        (self.number, self.weekday) = (self.number.or(other.number), self.weekday.or(other.weekday));
        self.title = self.title.take().or(other.title);
        if self.rest.is_empty() {
            self.rest = other.rest;
        }
    }
}

/// The year that a title names.
pub(super) fn year_in(title: &str) -> Option<i16> {
    YEAR.find(title)?.as_str().parse().ok()
}

/// The written dates in one of the two readings, or the day that has no such date.
fn read_as<'d>(days: &'d [DayName], order: usize, mut year: i16) -> Result<Vec<Option<Date>>, &'d DayName> {
    let mut last_month = 1;
    let date = |day: &'d DayName| {
        let DayName { written: Some(written), .. } = day else { return Ok(None) };
        let (month, of_month) = written.readings[order];
        year = written.year.unwrap_or(year + i16::from(month < last_month - 6));
        last_month = month;
        parse_date(&format!("{year}-{month:02}-{of_month:02}")).map(Some).ok_or(day)
    };
    days.iter().map(date).collect()
}

/// The date of each day. The error names a day, why it has no date, and what to do.
pub(super) fn settle(
    days: &[DayName],
    title_year: Option<i16>,
    source: &Source,
) -> Result<Vec<Date>, (Span, String, Notice)> {
    let start = source.options.start;
    let needs_a_start = |day: &DayName, what: &str| {
        (
            day.span,
            format!("{} {what}", quoted(&day.text)),
            Notice::with("give the date of day 1", Remedy::GiveStart),
        )
    };
    let own_year = days.iter().find_map(|day| day.written?.year);
    let goes_by_numbers =
        start.is_some() && own_year.is_none() && days.iter().all(|day| day.number.is_some());
    let mut dates = vec![None; days.len()];
    if let Some(first) = days.iter().find(|day| day.written.is_some() && !goes_by_numbers) {
        let year = own_year
            .or(start.map(Date::year))
            .or(title_year)
            .ok_or_else(|| needs_a_start(first, "has no year"))?;
        dates = choose_reading(days, year, source)?;
    }

    let known = days.iter().zip(&dates).find_map(|(day, date)| Some((day.number?, (*date)?)));
    let numbered = known.or(start.map(|start| (1, start)));
    let mut settled: Vec<Date> = Vec::new();
    for (day, date) in days.iter().zip(dates) {
        let by_number = day
            .number
            .zip(numbered)
            .and_then(|(number, (first, date))| date.checked_add((number - first).days()).ok());
        let by_weekday =
            || settled.last().copied().or(start?.yesterday().ok())?.nth_weekday(1, day.weekday?).ok();
        let date = date.or(by_number).or_else(by_weekday).ok_or_else(|| needs_a_start(day, "has no date"))?;
        if day.weekday.is_some_and(|weekday| weekday != date.weekday()) {
            source.notice(format!(
                "the sheet gives another weekday for {date}, which is a {}",
                date.strftime("%A")
            ));
        }
        settled.push(date);
    }
    Ok(settled)
}

/// Whether a reading of all the dates fits something else that is known.
type Evidence<'e> = &'e dyn Fn(&[Option<Date>]) -> bool;

fn choose_reading(
    days: &[DayName],
    year: i16,
    source: &Source,
) -> Result<Vec<Option<Date>>, (Span, String, Notice)> {
    let readings = match [0, 1].map(|order| read_as(days, order, year)) {
        [Ok(day_first), Ok(month_first)] => [day_first, month_first],
        [Ok(only), Err(_)] | [Err(_), Ok(only)] => return Ok(only),
        [Err(day), Err(other)] => {
            let day = if day.span < other.span { other } else { day };
            let message =
                format!("{} is not a day of the calendar, read as the other dates are", quoted(&day.text));
            return Err((day.span, message, "write each date as 2027-06-14".into()));
        }
    };
    let Some(index) = (0..days.len()).find(|index| readings[0][*index] != readings[1][*index]) else {
        return Ok(readings[0].clone());
    };
    let fits_weekdays = |dates: &[Option<Date>]| {
        days.iter()
            .zip(dates)
            .all(|(day, date)| day.weekday.zip(*date).is_none_or(|(weekday, date)| weekday == date.weekday()))
    };
    let fits_the_start =
        |dates: &[Option<Date>]| source.options.start.is_some_and(|start| dates.contains(&Some(start)));
    let are_close = |dates: &[Option<Date>]| {
        let dates: Vec<Date> = dates.iter().flatten().copied().collect();
        dates.windows(2).all(|pair| (pair[1] - pair[0]).get_days().abs() <= USUAL_GAP)
    };
    let spoken = |order: usize| {
        readings[order][index].map(|date| date.strftime("%-d %B").to_string()).unwrap_or_default()
    };
    let text = quoted(&days[index].text);
    let evidence: [(Evidence<'_>, &str); 3] = [
        (&fits_weekdays, "its weekday"),
        (&fits_the_start, "the start"),
        (&are_close, "the dates beside it"),
    ];
    for (fits, what) in evidence {
        if let [order] = (0..2).filter(|order| fits(&readings[*order])).collect::<Vec<_>>()[..] {
            source.notice(format!("read {text} as {}, by {what}", spoken(order)));
            return Ok(readings[order].clone());
        }
    }
    let message = format!("{text} is ambiguous: it could be {} or {}", spoken(0), spoken(1));
    Err((
        days[index].span,
        message,
        Notice::with("write the dates as 2027-06-14, or give the first of them", Remedy::GiveStart),
    ))
}

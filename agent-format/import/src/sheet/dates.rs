//! The days that a table names, and their dates. Whether the day or the month comes first is settled for all at once.

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};

use super::cells::{narrowed, times};
use crate::patterns::pattern;
use crate::source::Source;
use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::Span;
use oitin_core::diagnostic::wording::{MONTHS, quoted};
use oitin_core::model::parse_date;
use oitin_core::place_names::words::is_among;

pattern!(YEAR_FIRST = r"\b([0-9]{4}) ?[-/.年년] ?([0-9]{1,2}) ?[-/.月월] ?([0-9]{1,2})[日일]?");
pattern!(MONTH_FIRST = r"([0-9]{1,2}) ?[月월] ?([0-9]{1,2}) ?[日일]?");
pattern!(NUMBERS = r"\b([0-9]{1,2})([-/.])([0-9]{1,2})(?:[-/.]([0-9]{4}|[0-9]{2})\b|\b)");
pattern!(
    IN_WORDS = r"(?i)(?:\b([0-9]{1,2})(?:st|nd|rd|th|er|\.)?[ -]?(?:of |de )?(\p{L}{3,})|\b(\p{L}{3,})\.?[ -]+([0-9]{1,2})(?:st|nd|rd|th)?\b)(?:\.?[, -]+(?:de )?([0-9]{4})\b|(?:-|,? ')([0-9]{2})\b)?"
);
pattern!(
    NUMBERED = r"(?i)(?:\b(?:day|tag|día|dia|jour|d)[ _#]*([0-9]{1,3})\b|第? ?([0-9]{1,3}) ?(?:天|일차|日目)|^([0-9]{1,3})$)"
);
pattern!(DAYS_THEN_MONTH = r"(^|[ (])([0-9]{1,2})\.? ?[-–] ?([0-9]{1,2})(\.? (?:de )?)(\p{L}{3,})");
pattern!(MONTH_THEN_DAYS = r"(\p{L}{3,})(\.? )([0-9]{1,2}) ?[-–] ?([0-9]{1,2})($|[ ,)])");
pattern!(YEAR = r"\b20[0-9]{2}\b");

/// German, Spanish, French, Italian and Portuguese, where they do not begin as in English.
const OTHER_MONTHS: [&str; 12] = [
    "januar enero ene janvier janv gennaio janeiro",
    "februar febrero février févr febbraio fevereiro",
    "märz marzo mars março",
    "abril abr avril avr aprile",
    "mai mayo maggio maio",
    "juni junio juin giugno junho",
    "juli julio juillet juil luglio julho",
    "agosto août",
    "septiembre septembre settembre setembro",
    "oktober okt octubre octobre ottobre outubro",
    "noviembre novembre novembro",
    "dezember dez diciembre dic décembre déc dicembre dezembro",
];
const WEEKDAYS: [&str; 7] = [
    "monday mon mo montag lunes lundi lunedì lun 一 月 월 월요일 星期一 週一 周一",
    "tuesday tue tues tu dienstag di martes mardi martedì mar 二 火 화 화요일 星期二 週二 周二",
    "wednesday wed we mittwoch mi miércoles mié mercredi mercoledì mer 三 水 수 수요일 星期三 週三 周三",
    "thursday thu thur thurs th donnerstag do jueves jue jeudi jeu giovedì gio 四 木 목 목요일 星期四 週四 周四",
    "friday fri fr freitag viernes vie vendredi venerdì ven 五 金 금 금요일 星期五 週五 周五",
    "saturday sat sa samstag sábado sáb samedi sam sabato sab 六 土 토 토요일 星期六 週六 周六",
    "sunday sun su sonntag so domingo dimanche dim domenica dom 日 일 일요일 星期日 週日 周日",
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
    /// The last date, if it names a range.
    until: Option<Written>,
    number: Option<i16>,
    weekday: Option<Weekday>,
    /// The words beside those, as in `Day 2: the coast`.
    pub title: Option<String>,
    /// Whether no other word comes before the day.
    pub leads: bool,
    /// What is left of a date's cell, which may be a time.
    pub rest: String,
    text: String,
    pub span: Span,
}

fn month(word: &str) -> Option<i8> {
    let word = word.to_lowercase();
    let in_english = (1..).zip(MONTHS).find(|(_, name)| name.to_lowercase().starts_with(&word));
    in_english.or((1..).zip(OTHER_MONTHS).find(|(_, names)| is_among(&word, names))).map(|(month, _)| month)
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
        Some((
            sure(year(it.get(5).or(it.get(6))), month, number(it.get(1).or(it.get(4)))?),
            it.get(0)?.range(),
        ))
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

fn is_a_mark(c: char) -> bool {
    c.is_whitespace() || ",.:-–—|·()（）".contains(c)
}

fn leading_weekday(text: &str) -> Option<(Weekday, std::ops::Range<usize>)> {
    let start = text.len() - text.trim_start_matches(is_a_mark).len();
    let word = text[start..].split(is_a_mark).next()?;
    let mut weekdays = WEEKDAYS.iter().zip(Weekday::Monday.cycle_forward());
    weekdays
        .find(|(names, _)| is_among(&word.to_lowercase(), names))
        .map(|(_, day)| (day, start..start + word.len()))
}

/// `14-16 June` as `14 June - 16 June`.
fn with_whole_ends(text: &str) -> String {
    let spelt_out = |pattern: &regex::Regex, month_at: usize, whole: &str| {
        let found = pattern.captures(text).filter(|it| month(&it[month_at]).is_some());
        found.map(|_| pattern.replace(text, whole).into_owned())
    };
    spelt_out(&DAYS_THEN_MONTH, 5, "${1}${2}${4}${5} - ${3}${4}${5}")
        .or_else(|| spelt_out(&MONTH_THEN_DAYS, 1, "${1}${2}${3} - ${1}${2}${4}${5}"))
        .unwrap_or(text.to_owned())
}

impl Written {
    /// The year in which a range began that ends on this date.
    fn year_of(self, first: Self) -> Option<i16> {
        let runs_into_a_new_year = (0..2).all(|order| self.readings[order].0 < first.readings[order].0);
        Some(self.year? - i16::from(runs_into_a_new_year))
    }
}

impl DayName {
    /// `None` unless the text has a date, a day's number or a weekday.
    pub fn read(text: &str, span: Span) -> Option<Self> {
        let mut name = Self { text: text.to_owned(), span, ..Self::default() };
        let mut rest: String = text.chars().take(200).collect();
        let cut_off = text[rest.len()..].to_owned();
        rest = narrowed(&rest);
        let mut first_at = usize::MAX;
        let mut take = |rest: &mut String, range: std::ops::Range<usize>| {
            first_at = first_at.min(rest[..range.start].chars().filter(|c| c.is_alphanumeric()).count());
            rest.replace_range(range, " ");
        };
        if let Some(it) = NUMBERED.captures(&rest) {
            name.number = it.iter().skip(1).flatten().next()?.as_str().parse().ok();
            let range = it.get(0)?.range();
            take(&mut rest, range);
        }
        rest = with_whole_ends(&rest);
        // "mar. 15/06" is a Tuesday, and "Mar 15" is in March.
        if let Some((weekday, range)) = leading_weekday(&rest)
            && written(rest[range.end..].trim_start_matches(is_a_mark)).is_some_and(|(_, at)| at.start == 0)
        {
            name.weekday = Some(weekday);
            take(&mut rest, range);
        }
        if let Some((date, range)) = written(&rest) {
            let after =
                rest[range.end..].trim_start().trim_start_matches(['-', '–', '~']).trim_start_matches("to ");
            let end = rest.len() - after.trim_start().len();
            let until = written(&rest[end..])
                .filter(|(_, at)| at.start == 0 && after.len() < rest[range.end..].trim_start().len());
            name.written = Some(Written {
                year: date.year.or(until.as_ref().and_then(|(it, _)| it.year_of(date))),
                ..date
            });
            name.until = until.as_ref().map(|(until, _)| *until);
            take(&mut rest, range.start..until.map_or(range.end, |(_, at)| end + at.end));
        }
        // "Sun and sand" names no day.
        if let Some((weekday, range)) = leading_weekday(&rest).filter(|_| name.weekday.is_none())
            && !(range.len() <= 3
                && rest[range.clone()].is_ascii()
                && rest[range.end..].trim_start().starts_with(char::is_alphabetic))
        {
            name.weekday = Some(weekday);
            take(&mut rest, range);
        }
        name.leads = first_at == 0;
        name.rest = rest.trim_matches(is_a_mark).to_owned() + &cut_off;
        (name.is_dated() || name.weekday.is_some()).then_some(name)
    }

    /// The date in a cell for a time, where `9.30` and `6-7` are no dates.
    pub fn beside_a_time(text: &str, span: Span) -> Option<Self> {
        let is_sure = |name: &Self| {
            name.written.is_some_and(|it| it.year.is_some())
                || name.has_a_date()
                    && (name.rest.is_empty() && text.contains(char::is_alphabetic)
                        || times(&name.rest).is_some() && text.contains(['/', ' ']))
        };
        times(text).is_none().then(|| Self::read(text, span))?.filter(|name| name.leads && is_sure(name))
    }

    pub fn has_a_date(&self) -> bool {
        self.written.is_some()
    }

    pub fn is_a_range(&self) -> bool {
        self.until.is_some()
    }

    /// Its last date, in the reading that is soonest from `first` on.
    pub fn last_date(&self, first: Date) -> Option<Date> {
        let last = self.until.or(self.written)?;
        let years = last.year.map_or([first.year(), first.year() + 1], |year| [year; 2]);
        let dates = years
            .into_iter()
            .flat_map(|year| last.readings.map(|(month, day)| Date::new(year, month, day).ok()));
        dates.flatten().filter(|date| *date >= first).min()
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

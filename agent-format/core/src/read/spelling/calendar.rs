//! Other spellings of dates and times.

use jiff::civil::{Date, Time};

use super::Spelling;
use crate::diagnostic::wording::{MONTHS, WEEKDAYS};
use crate::model::{StatedTime, Timestamp, parse_date};

/// What a date's text could mean.
enum Readings {
    One(Date),
    /// Day first, and month first.
    Two(Date, Date),
    NoSuchDay,
    WrongWeekday(Date),
}

fn position_among(names: &[&str], word: &str) -> Option<usize> {
    names.iter().position(|name| word.len() >= 3 && name.to_lowercase().starts_with(word))
}

fn readings(text: &str) -> Option<Readings> {
    let lower = text.to_lowercase();
    let mut words: Vec<&str> = lower
        .split([' ', ',', '-', '‐', '‑', '–', '/', '.', '年', '月', '日'])
        .filter(|word| !matches!(*word, "" | "of" | "the"))
        .collect();
    if let [compact] = words[..]
        && compact.len() == 8
        && compact.is_ascii()
    {
        words = vec![&compact[..4], &compact[4..6], &compact[6..]];
    }
    let weekday =
        words.iter().enumerate().find_map(|(index, word)| Some((index, position_among(&WEEKDAYS, word)?)));
    if let Some((index, _)) = weekday {
        words.remove(index);
    }
    let weekday = weekday.map(|(_, weekday)| weekday);
    let [first, second, third] = words[..] else { return None };
    let number = |word: &str| {
        ["st", "nd", "rd", "th", ""]
            .iter()
            .find_map(|suffix| word.strip_suffix(suffix)?.parse::<u8>().ok())
            .map(usize::from)
    };
    let named = |word: &str| position_among(&MONTHS, word).map(|index| index + 1);
    let build = |year: &str, month: usize, day: usize| parse_date(&format!("{year}-{month:02}-{day:02}"));
    let is_year = |word: &str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    let candidates = match (named(first), named(second)) {
        _ if is_year(first) => (build(first, named(second).or(number(second))?, number(third)?), None),
        _ if !is_year(third) => return None,
        (Some(month), _) => (build(third, month, number(second)?), None),
        (_, Some(month)) => (build(third, month, number(first)?), None),
        _ => (build(third, number(second)?, number(first)?), build(third, number(first)?, number(second)?)),
    };
    Some(match candidates {
        (Some(day_first), Some(month_first)) if day_first != month_first => {
            Readings::Two(day_first, month_first)
        }
        (Some(date), _) | (_, Some(date))
            if weekday.is_some_and(|weekday| weekday as i8 != date.weekday().to_monday_zero_offset()) =>
        {
            Readings::WrongWeekday(date)
        }
        (Some(date), _) | (_, Some(date)) => Readings::One(date),
        (None, None) => Readings::NoSuchDay,
    })
}

/// The date, if the text has only one reading.
fn date(text: &str) -> Option<Date> {
    if let Readings::One(date) = readings(text)? { Some(date) } else { None }
}

pub(super) fn judge_date(text: &str) -> Option<Spelling> {
    if let Some((day, time)) = stated_time(text).and_then(|stated| Some((stated.date()?, stated.time()))) {
        let with_time = || {
            Spelling::invalid(
                "has a time in it",
                format!("write \"{day}\", and put the time in a `dep` or an `arr`"),
            )
        };
        return Some(if time == Time::midnight() { Spelling::text(day.to_string()) } else { with_time() });
    }
    Some(match readings(text)? {
        Readings::One(date) => Spelling::text(date.to_string()),
        Readings::Two(day_first, month_first) => Spelling::invalid(
            format!(
                "is ambiguous: it could be {} or {}",
                day_first.strftime("%-d %B"),
                month_first.strftime("%-d %B")
            ),
            format!("write \"{day_first}\" or \"{month_first}\""),
        ),
        Readings::NoSuchDay => {
            Spelling::invalid("is not a day of the calendar", "write a real date as \"YYYY-MM-DD\"")
        }
        Readings::WrongWeekday(date) => Spelling::invalid(
            format!("names the wrong weekday: {date} is a {}", date.strftime("%A")),
            "write the date that is meant as \"YYYY-MM-DD\"",
        ),
    })
}

/// `9:30`, `1:00 PM`, `1pm`, `13.00`, `13h30`, `13h`, `13:00:00`, `0900` or `noon`.
pub fn clock_time(text: &str) -> Option<Time> {
    let compact: String = text.to_lowercase().chars().filter(|c| !c.is_whitespace()).collect();
    if matches!(compact.as_str(), "noon" | "12noon" | "midday") {
        return Time::new(12, 0, 0, 0).ok();
    }
    let mut suffixes = [("am", 0), ("a.m.", 0), ("pm", 12), ("p.m.", 12)].into_iter();
    let half = suffixes.find_map(|(suffix, half)| Some((compact.strip_suffix(suffix)?, half)));
    let digits = half.map_or(compact.as_str(), |(digits, _)| digits);
    let parts: Vec<&str> = digits.split([':', '：', '.', 'h']).collect();
    let (hour, minute) = match parts[..] {
        [hour, minute] | [hour, minute, "00" | ""] if minute.len() == 2 => (hour, minute),
        [hour] if half.is_some() && hour.len() <= 2 => (hour, "0"),
        [hour, ""] if digits.ends_with('h') && hour.len() <= 2 => (hour, "0"),
        [both] if both.len() == 4 && both.is_ascii() => both.split_at(2),
        _ => return None,
    };
    let hour = i8::try_from(hour.parse::<u8>().ok()?).ok()?;
    let minute = i8::try_from(minute.parse::<u8>().ok()?).ok()?;
    let hour = match half {
        Some((_, half)) if (1..=12).contains(&hour) => hour % 12 + half,
        Some((_, 12)) if hour > 12 => hour,
        Some(_) => return None,
        None => hour,
    };
    Time::new(hour, minute, 0, 0).ok()
}

/// A time or a date-time in any spelling that has one reading.
pub fn stated_time(text: &str) -> Option<StatedTime> {
    if let Some(stated) = text.parse().ok().or_else(|| clock_time(text).map(StatedTime::clock)) {
        return Some(stated);
    }
    let upper = text.get(..text.len().min(60))?.to_uppercase();
    let splits =
        upper.match_indices([' ', 'T']).map(|(offset, _)| (&upper[..offset], upper[offset + 1..].trim()));
    splits.filter_map(|(day, time)| Some((date(day.trim_end_matches(" AT"))?, time))).find_map(
        |(day, time)| {
            let standard = format!("{day}T{}", time.replace(' ', "")).parse().ok();
            standard.or_else(|| StatedTime::dated(day.to_datetime(clock_time(time)?), None))
        },
    )
}

pub(super) fn judge_time(text: &str) -> Option<Spelling> {
    if let Some(stated) = stated_time(text) {
        return Some(Spelling::text(stated.as_str()));
    }
    if text == "24:00" || text.eq_ignore_ascii_case("midnight") {
        return Some(Spelling::invalid(
            "could be either end of the day",
            "write \"00:00\", which after an evening's times means the next date",
        ));
    }
    let clock = text.get(..5).filter(|clock| clock.contains(':') && clock_time(clock).is_some())?;
    Some(Spelling::invalid(
        "has more in it than a time",
        format!(
            "write \"{clock}\" alone; the zone goes in the stop's `tz`, and an arrival on a later date is worked out"
        ),
    ))
}

pub(super) fn judge_timestamp(text: &str) -> Option<Spelling> {
    let stated = stated_time(text)?;
    let Some(offset) = stated.offset() else {
        return Some(Spelling::invalid("has no offset from UTC", "write it like \"2027-04-16T09:30:00Z\""));
    };
    let instant = offset.to_timestamp(stated.date()?.to_datetime(stated.time())).ok()?;
    let standard =
        if offset.is_zero() { instant.to_string() } else { instant.display_with_offset(offset).to_string() };
    standard.parse::<Timestamp>().is_ok().then(|| Spelling::text(standard))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_with_one_reading() {
        for text in [
            "2027/04/16",
            "2027-4-16",
            "2027‑04‑16",
            "16 April 2027",
            "Apr 16th, 2027",
            "Friday, 16 Apr 2027",
            "16.04.2027",
            "04/16/2027",
            "20270416",
            "2027年4月16日",
        ] {
            assert_eq!(date(text), Some(jiff::civil::date(2027, 4, 16)), "{text}");
        }
        for text in ["04/05/2027", "16/04/27", "Sunday, 16 April 2027", "April 16", "2027-02-30"] {
            assert_eq!(date(text), None, "{text}");
        }
    }

    #[test]
    fn times_with_one_reading() {
        for (text, standard) in [
            ("1:00 PM", "13:00"),
            ("12:05am", "00:05"),
            ("12 p.m.", "12:00"),
            ("9:30", "09:30"),
            ("13h30", "13:30"),
            ("9h", "09:00"),
            ("13:00:00", "13:00"),
            ("2027-04-16 09:30", "2027-04-16T09:30"),
            ("2027-04-16 9:30 PM", "2027-04-16T21:30"),
            ("2027-04-16 09:30:00 +01:00", "2027-04-16T09:30:00+01:00"),
        ] {
            assert_eq!(stated_time(text).unwrap().as_str(), standard);
        }
        for text in ["9", "25:00", "13:00:30", "0:30 pm", "morning"] {
            assert_eq!(stated_time(text), None, "{text}");
        }
    }
}

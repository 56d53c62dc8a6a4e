//! The words, times and marks of opening hours, each in its standard spelling.

use crate::diagnostic::wording::{MONTHS, WEEKDAYS};

const GERMAN_WEEKDAYS: [(&str, &str); 4] = [("di", "Tu"), ("mi", "We"), ("do", "Th"), ("so", "Su")];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Weekday,
    Holiday,
    Month,
    /// A time of day, or an event such as `sunset`.
    Time,
    Number,
    /// `open`, `off`, `closed`, `unknown` or a comment.
    Modifier,
    Word,
    Mark,
}

#[derive(Clone)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) text: String,
    /// Whether it was written another way, letter case aside.
    pub(super) is_respelt: bool,
}

impl Token {
    pub(super) fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub(super) fn is_day(&self) -> bool {
        matches!(self.kind, Kind::Weekday | Kind::Holiday)
    }
}

pub(super) fn tokens(text: &str) -> Option<Vec<Token>> {
    // In other languages `Di` and `Do` are Sunday.
    let may_be_german = text.contains("Mo") || text.contains("Fr");
    let mut found = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let run = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
        let (length, kind, standard) = match first {
            '"' => {
                let length = rest[1..].find('"')? + 2;
                (length, Kind::Modifier, rest[..length].to_owned())
            }
            '0'..='9' => {
                let digits = run(|c| c.is_ascii_digit());
                match time(rest, digits) {
                    Some((length, time)) => (length, Kind::Time, time),
                    None => (digits, Kind::Number, rest[..digits].to_owned()),
                }
            }
            _ if first.is_ascii_alphabetic() => {
                let length = run(|c| c.is_ascii_alphabetic());
                let (kind, standard) = word(&rest[..length].to_ascii_lowercase(), may_be_german);
                (length, kind, standard)
            }
            '|' if rest.starts_with("||") => (2, Kind::Mark, "||".to_owned()),
            '–' | '—' | '‑' | '−' => (first.len_utf8(), Kind::Mark, "-".to_owned()),
            _ => (first.len_utf8(), Kind::Mark, first.to_string()),
        };
        found.push(Token {
            kind,
            is_respelt: !standard.eq_ignore_ascii_case(&rest[..length]),
            text: standard,
        });
        rest = rest[length..].trim_start();
    }
    read_bare_hours(&mut found);
    Some(found)
}

/// The length and the standard form of `9:30`, `9.30` or `9pm` at the start of `text`.
fn time(text: &str, digits: usize) -> Option<(usize, String)> {
    let (hour, rest) = text.split_at(digits);
    let is_minutes = |minutes: &&str| minutes.bytes().all(|byte| byte.is_ascii_digit());
    let minutes = rest.strip_prefix([':', '.']).and_then(|rest| rest.get(..2)).filter(is_minutes);
    let rest = if minutes.is_some() { &rest[3..] } else { rest };
    // In `Dec 24:10:00-14:00` the first colon only ends the date.
    if digits > 2 || rest.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    {
        return None;
    }
    let half = rest.trim_start().get(..2).map(str::to_ascii_lowercase);
    let Some(half @ ("am" | "pm")) = half.as_deref() else {
        return Some((digits + 3, format!("{hour}:{}", minutes?)));
    };
    let hour = hour.parse::<u8>().ok().filter(|hour| (1..=12).contains(hour))? % 12;
    let hour = if half == "pm" { hour + 12 } else { hour };
    Some((text.len() - rest.trim_start().len() + 2, format!("{hour:02}:{}", minutes.unwrap_or("00"))))
}

fn word(lower: &str, may_be_german: bool) -> (Kind, String) {
    let begins = |name: &&&str| name.to_ascii_lowercase().starts_with(lower);
    if let Some(day) = WEEKDAYS.iter().find(begins).filter(|_| lower.len() >= 2) {
        return (Kind::Weekday, day[..2].to_owned());
    }
    if let Some(month) = MONTHS.iter().find(begins).filter(|_| lower.len() >= 3) {
        return (Kind::Month, month[..3].to_owned());
    }
    if let Some((_, day)) = GERMAN_WEEKDAYS.iter().find(|(german, _)| may_be_german && *german == lower) {
        return (Kind::Weekday, (*day).to_owned());
    }
    match lower {
        "daily" => (Kind::Weekday, "Mo-Su".to_owned()),
        "ph" | "sh" => (Kind::Holiday, lower.to_ascii_uppercase()),
        "dawn" | "sunrise" | "sunset" | "dusk" => (Kind::Time, lower.to_owned()),
        "open" | "off" | "closed" | "unknown" => (Kind::Modifier, lower.to_owned()),
        _ => (Kind::Word, lower.to_owned()),
    }
}

/// Makes times of the numbers in `Sa 10-18`. After a month or `week` they are dates, and `9-5` has two readings.
fn read_bare_hours(tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        let (before, rest) = tokens.split_at_mut(index);
        let [from, dash, to, ..] = rest else { return };
        let previous = before.iter().rev().find(|token| !token.is(","));
        let is_where_times_go = previous.is_none_or(|it| it.is_day() || it.kind == Kind::Time || it.is(";"));
        let (Ok(opens @ ..=23), Ok(closes @ ..=24)) = (from.text.parse::<u8>(), to.text.parse::<u8>()) else {
            continue;
        };
        let is_24_hour_clock =
            closes > 12 || opens > 12 || from.text.starts_with('0') || to.text.starts_with('0');
        if is_where_times_go && dash.is("-") && is_24_hour_clock {
            *from = Token { kind: Kind::Time, text: format!("{opens:02}:00"), is_respelt: true };
            *to = Token { kind: Kind::Time, text: format!("{closes:02}:00"), is_respelt: true };
        }
    }
}

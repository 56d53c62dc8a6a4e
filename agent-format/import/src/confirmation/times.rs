//! Dates and times as senders really write them.

use jiff::civil::{Date, Time};

use super::thing::Thing;
use crate::calendar::When;
use crate::patterns::pattern;
use crate::source::Source;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::model::{Zone, parse_offset};
use oitin_core::read::spelling::{clock_time, stated_time};

pattern! {
    WRITTEN = concat!(
        r"(?i)^(?:(?<y>[0-9]{4})-?(?<m>[0-9]{2})-?(?<d>[0-9]{2})|(?<day>[0-9]{2})[-.](?<month>[0-9]{2})[-.](?<year>[0-9]{4}))?",
        r"(?:[T ]?(?<clock>[0-9]{1,2}:?[0-9]{2})(?::?(?<second>[0-9]{2})(?:\.[0-9]+)?)?(?<half> ?[AP]M)?)?",
        r" ?(?:(?<utc>Z|UTC)|(?<sign>[+-])(?<hours>[0-9]{1,2}):?(?<minutes>[0-9]{2})?)?$"
    )
}

/// Takes a time. One that is only a clock is on `date`.
pub(super) fn take(thing: &mut Thing, keys: &[&str], date: Option<Date>, source: &Source) -> Option<When> {
    let mut value = Thing::new(thing.take(keys)?);
    // KDE gives the zone beside the time.
    let zone = value.text(&["timezone"]).and_then(|name| Zone::ignoring_case(&name));
    let text = value.text(&["@value", "name"])?;
    let Some(when) = read(&text, date, source) else {
        source.notice(format!("left out the `{}` {}, which is no time", keys[0], quoted(text)));
        return None;
    };
    let zoned = zone
        .filter(|_| !when.is_date)
        .and_then(|zone| when.in_zone(&zone).or_else(|| When::wall_clock(when.local, &zone)));
    zoned.or(Some(when)).filter(|when| (1..9999).contains(&when.local.year()))
}

fn read(text: &str, default_date: Option<Date>, source: &Source) -> Option<When> {
    let Some(parts) = WRITTEN.captures(text) else {
        let time = stated_time(text)?;
        return Some(When {
            local: time.date().or(default_date)?.to_datetime(time.time()),
            offset: time.offset(),
            ..When::default()
        });
    };
    let part = |name: &str| parts.name(name).map(|it| it.as_str());
    let date = match (part("y").or(part("year")), part("m").or(part("month")), part("d").or(part("day"))) {
        (Some(year), Some(month), Some(day)) => {
            Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()?
        }
        _ => default_date?,
    };
    if part("day").is_some() && date.day() <= 12 && date.day() != date.month() {
        source.notice(format!("read {} with its day first, as {}", quoted(text), date.strftime("%-d %B")));
    }
    let Some(clock) = part("clock") else { return Some(When::date(date)) };
    let clock = clock_time(&format!("{clock}{}", part("half").unwrap_or_default()))?;
    let local = date.to_datetime(
        Time::new(clock.hour(), clock.minute(), part("second").unwrap_or("0").parse().ok()?, 0).ok()?,
    );
    let offset = match part("sign").zip(part("hours")) {
        Some((sign, hours)) => {
            Some(parse_offset(&format!("{sign}{hours:0>2}:{}", part("minutes").unwrap_or("00")))?)
        }
        None => part("utc").map(|_| jiff::tz::Offset::UTC),
    };
    Some(if offset.is_some_and(|offset| offset.is_zero()) {
        When::utc(local)
    } else {
        When { local, offset, ..When::default() }
    })
}

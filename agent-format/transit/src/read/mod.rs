//! Reading a GTFS feed.

mod dates;
mod rules;
mod table;
mod trips;

use std::io::{Read, Seek};

use anyhow::{Context, Result, ensure};
use jiff::tz::TimeZone;

use crate::feed::{Feed, Kind, Line, Stop};
use table::{Ids, Tables};

/// A feed of more agencies goes by the first.
const MOST_AGENCIES_NAMED: usize = 3;

/// The numbers of a feed's ids.
#[derive(Default)]
struct Known {
    stops: Ids,
    lines: Ids,
    services: Ids,
    trips: Ids,
}

/// Reads the zip file of a feed. It also gives a line for each row that was skipped.
pub fn read(zip: impl Read + Seek) -> Result<(Feed, Vec<String>)> {
    let (mut tables, mut feed, mut known) = (Tables::open(zip)?, Feed::default(), Known::default());
    for table in ["agency", "stops", "routes", "trips"] {
        ensure!(tables.has(table), "it has no {table}.txt");
    }
    ensure!(
        tables.has("calendar") || tables.has("calendar_dates"),
        "it has no calendar.txt and no calendar_dates.txt"
    );
    agencies(&mut tables, &mut feed)?;
    stops(&mut tables, &mut feed, &mut known)?;
    tables.rows(
        "routes",
        ["route_id", "route_type", "route_short_name", "route_long_name"],
        1,
        |[id, number, short, long]| {
            known.lines.add(id)?;
            let name = if short.bytes.is_empty() { long } else { short }.text().into_owned();
            feed.lines.push(Line { name, kind: number.number().map_or(Kind::Other, kind) });
            Ok(())
        },
    )?;
    dates::services(&mut tables, &mut feed.calendar, &mut known)?;
    trips::read(&mut tables, &mut feed, &mut known)?;
    let has_dates = dates::settle(&mut feed).is_some();
    let skipped = tables.skipped();
    let why = skipped.first().map(|it| format!("; {it}")).unwrap_or_default();
    ensure!(has_dates, "it has no trip that runs on any date{why}");
    Ok((feed, skipped))
}

/// By `route_type`. The extended types go by their hundreds.
fn kind(number: u32) -> Kind {
    match number {
        0 | 5 | 900..1000 => Kind::Tram,
        1 | 12 | 400..700 => Kind::Metro,
        2 | 100..200 | 300..400 => Kind::Train,
        3 | 11 | 200..300 | 700..900 => Kind::Bus,
        4 | 1000..1100 | 1200..1300 => Kind::Ferry,
        6 | 1300..1400 => Kind::CableCar,
        7 | 1400..1500 => Kind::Funicular,
        _ => Kind::Other,
    }
}

fn agencies(tables: &mut Tables<impl Read + Seek>, feed: &mut Feed) -> Result<()> {
    let (mut names, mut zones) = (Vec::new(), Vec::new());
    tables.rows("agency", ["agency_timezone", "agency_name"], 1, |[zone, name]| {
        names.push(name.text().into_owned());
        zones.push(zone.text().into_owned());
        Ok(())
    })?;
    let unknown =
        format!("its agency_timezone {:?} is no known zone", zones.first().map_or("", String::as_str));
    feed.zone = zones.into_iter().find(|zone| TimeZone::get(zone).is_ok()).context(unknown)?;
    names.dedup();
    let has_many = names.len() > MOST_AGENCIES_NAMED;
    feed.name = if has_many { format!("{} and others", names[0]) } else { names.join(", ") };
    feed.calendar.sure = [i32::MIN, i32::MAX];
    tables.rows(
        "feed_info",
        ["feed_publisher_name", "feed_start_date", "feed_end_date"],
        0,
        |[name, start, end]| {
            if !name.bytes.is_empty() && (has_many || feed.name.is_empty()) {
                feed.name = name.text().into_owned();
            }
            for (limit, date) in feed.calendar.sure.iter_mut().zip([start, end]) {
                *limit = date.date().map_or(*limit, crate::calendar::number);
            }
            Ok(())
        },
    )
}

fn stops(tables: &mut Tables<impl Read + Seek>, feed: &mut Feed, known: &mut Known) -> Result<()> {
    let columns = [
        "stop_id",
        "stop_lat",
        "stop_lon",
        "stop_name",
        "location_type",
        "parent_station",
        "stop_timezone",
        "wheelchair_boarding",
    ];
    let mut parents = Vec::new();
    tables.rows("stops", columns, 3, |[id, lat, lng, name, kind, parent, zone, wheelchair]| {
        // Entrances and the nodes of paths are no stops.
        if matches!(kind.bytes, b"2" | b"3" | b"4") {
            return Ok(());
        }
        let point: [f64; 2] = [lat.number()?, lng.number()?];
        if !(point[0].abs() <= 90.0 && point[1].abs() <= 180.0) {
            return Err("its position is off the globe".to_owned());
        }
        let own = known.stops.add(id)?;
        parents.push((parent.bytes.to_vec(), matches!(wheelchair.bytes, b"" | b"0")));
        feed.stops.push(Stop {
            name: name.text().into_owned(),
            point,
            zone: (!zone.bytes.is_empty()).then(|| zone.text().into_owned()),
            platform: own,
            station: own,
            has_steps: wheelchair.bytes == b"2",
            ..Stop::default()
        });
        Ok(())
    })?;
    for (index, (parent, inherits_steps)) in parents.into_iter().enumerate() {
        let Some(station) = known.stops.find(&parent) else { continue };
        let (parent, stop) = (feed.stops[station as usize].clone(), &mut feed.stops[index]);
        (stop.station, stop.zone) = (station, parent.zone);
        stop.has_steps |= inherits_steps && parent.has_steps;
        stop.name = if stop.name.is_empty() { parent.name } else { std::mem::take(&mut stop.name) };
    }
    Ok(())
}

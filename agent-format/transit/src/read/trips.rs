//! The trips of a feed, as patterns of calls with their times.

use std::io::{Read, Seek};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::table::{Cell, Ids, Tables};
use super::{Known, rules};
use crate::Seconds;
use crate::feed::{Call, Feed, Leave, Pattern, Repeat, Trip};

const DAY: Seconds = 24 * 3600;
const BLANK: Seconds = -1;
/// Of one row of frequencies.
const MOST_RUNS: Seconds = 3000;

/// A row of `stop_times.txt`.
struct Row {
    trip: u32,
    sequence: u32,
    call: Call,
    times: [Seconds; 2],
    distance: f32,
}

fn leave(cell: Cell<'_>) -> Leave {
    match cell.bytes {
        b"1" => Leave::No,
        b"2" => Leave::ByPhone,
        b"3" => Leave::ByTheDriver,
        _ => Leave::Yes,
    }
}

/// By trip, and in order.
fn rows(tables: &mut Tables<impl Read + Seek>, known: &Known) -> Result<Vec<Row>> {
    let columns = [
        "trip_id",
        "stop_id",
        "stop_sequence",
        "arrival_time",
        "departure_time",
        "pickup_type",
        "drop_off_type",
        "shape_dist_traveled",
    ];
    let (mut rows, mut last) = (Vec::<Row>::new(), (Vec::new(), None));
    tables.rows(
        "stop_times",
        columns,
        3,
        |[trip, stop, sequence, arrival, departure, on, off, distance]| {
            // The rows of a trip mostly follow each other.
            if last.0 != trip.bytes {
                last = (trip.bytes.to_vec(), known.trips.find(trip.bytes));
            }
            let (arrival, departure) = (arrival.time()?, departure.time()?);
            let times = [arrival.or(departure), departure.or(arrival)].map(|it| it.unwrap_or(BLANK));
            rows.push(Row {
                trip: last.1.ok_or_else(|| trip.wrong("is not known"))?,
                sequence: sequence.number()?,
                call: Call {
                    stop: known.stops.get(stop)?,
                    on: leave(on),
                    off: leave(off),
                    is_guessed: times[0] == BLANK,
                },
                times,
                distance: if distance.bytes.is_empty() {
                    f32::NAN
                } else {
                    distance.number().unwrap_or(f32::NAN)
                },
            });
            Ok(())
        },
    )?;
    rows.sort_unstable_by_key(|row| (row.trip, row.sequence));
    Ok(rows)
}

/// Fills in the blanks by distance, or else by count.
fn times(rows: &[Row]) -> Result<Vec<[Seconds; 2]>, &'static str> {
    if rows.len() < 2 || rows[0].call.is_guessed || rows[rows.len() - 1].call.is_guessed {
        return Err("it lacks a time for its first or its last stop");
    }
    let (mut times, mut timed, mut now) = (Vec::<[Seconds; 2]>::with_capacity(rows.len()), 0, 0);
    for (position, row) in rows.iter().enumerate().filter(|(_, row)| !row.call.is_guessed) {
        let mut own = row.times;
        for time in &mut own {
            // Some feeds begin again at midnight.
            *time += if now - *time > DAY / 2 { DAY } else { 0 };
            now = (*time >= now).then_some(*time).ok_or("its times run backwards")?;
        }
        let distances = rows[timed..=position].iter().map(|it| it.distance);
        let (start, whole) = (rows[timed].distance, row.distance - rows[timed].distance);
        let has_distances = position > timed + 1 && whole > 0.0 && whole.is_finite() && distances.is_sorted();
        for (blank, between) in rows.iter().enumerate().take(position).skip(timed + 1) {
            let share = match has_distances {
                true => f64::from((between.distance - start) / whole),
                false => (blank - timed) as f64 / (position - timed) as f64,
            };
            times.push([times[timed][1] + (f64::from(own[0] - times[timed][1]) * share) as Seconds; 2]);
        }
        times.push(own);
        timed = position;
    }
    Ok(times)
}

pub(super) fn read(tables: &mut Tables<impl Read + Seek>, feed: &mut Feed, known: &mut Known) -> Result<()> {
    let (mut trips, mut headsigns) = (Vec::new(), Ids::default());
    let columns = ["trip_id", "route_id", "service_id", "trip_headsign", "wheelchair_accessible"];
    tables.rows("trips", columns, 3, |[id, line, service, sign, wheelchair]| {
        let (line, service) = (known.lines.get(line)?, known.services.get(service)?);
        known.trips.add(id)?;
        let headsign = headsigns.number(sign);
        feed.headsigns.extend((headsign as usize == feed.headsigns.len()).then(|| sign.text().into_owned()));
        trips.push((
            line,
            Trip { service, start: 0, pace: 0, headsign, has_steps: wheelchair.bytes == b"2", repeat: None },
        ));
        Ok(())
    })?;
    let rows = rows(tables, known)?;
    let mut repeats: FxHashMap<u32, Vec<(Seconds, Repeat)>> = FxHashMap::default();
    let columns = ["trip_id", "start_time", "end_time", "headway_secs", "exact_times"];
    tables.rows("frequencies", columns, 4, |[trip, start, end, headway, exact]| {
        // A trip whose rows are all skipped has only offsets, and must not run at those.
        let own = repeats.entry(known.trips.get(trip)?).or_default();
        let (start, before) = start.time()?.zip(end.time()?).ok_or("it lacks a time")?;
        let every: Seconds = headway.number()?;
        if !(1..=DAY).contains(&every) || (before - start) / every > MOST_RUNS {
            return Err(headway.wrong("cannot be meant"));
        }
        own.push((start, Repeat { every, before, is_exact: exact.bytes == b"1" }));
        Ok(())
    })?;
    let ends = |trip: u32| {
        let own =
            &rows[rows.partition_point(|it| it.trip < trip)..rows.partition_point(|it| it.trip <= trip)];
        Some([own.first()?.call.stop, own.last()?.call.stop])
    };
    let mut named = rules::read(tables, feed, known, ends)?;

    let (mut patterns, mut paces) = (FxHashMap::default(), FxHashMap::default());
    for rows in rows.chunk_by(|a, b| a.trip == b.trip) {
        let (number, (line, trip)) = (rows[0].trip, trips[rows[0].trip as usize]);
        let mut times = match times(rows) {
            Ok(times) => times,
            Err(fault) => {
                tables.skip(|| format!("the trip {:?} is skipped: {fault}", known.trips.name(number)));
                continue;
            }
        };
        let start = times[0][1];
        times.as_flattened_mut().iter_mut().for_each(|time| *time = (*time - start).max(0));
        let mut calls: Vec<Call> = rows.iter().map(|row| row.call).collect();
        named.apply(&mut feed.stops, line, number, &mut calls);
        let index = *patterns.entry((line, calls)).or_insert_with_key(|(_, calls)| {
            feed.patterns.push(Pattern { line, calls: calls.clone(), ..Pattern::default() });
            feed.patterns.len() - 1
        });
        let pattern = &mut feed.patterns[index];
        let pace = *paces.entry((index, times)).or_insert_with_key(|(_, times)| {
            pattern.times.extend(times);
            (pattern.times.len() - times.len()) as u32
        });
        match repeats.get(&number) {
            Some(own) => pattern.trips.extend(own.iter().map(|&(start, it)| Trip {
                start,
                pace,
                repeat: Some(it),
                ..trip
            })),
            None => pattern.trips.push(Trip { start, pace, ..trip }),
        }
    }
    Ok(())
}

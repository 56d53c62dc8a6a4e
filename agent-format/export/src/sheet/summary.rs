//! The layout of one page: a table of the days, the key meetings, the way there and back, and the hotels.

use jiff::SignedDuration;

use super::blocks::{Block, Line, Text, section, sections};
use crate::agenda::{Agenda, AgendaDay, Purpose, Row, Topic};
use oitin_core::model::Mode;
use oitin_core::timeline::{Entry, Moment, Night, Subject};
use oitin_core::words::{name, plain, spoken_date, spoken_moment};

/// With more days than this, a row stands for several.
const MOST_ROWS: usize = 10;
const MOST_LISTED: usize = 6;
const LONGEST_NAME: usize = 7;

pub(super) fn blocks(agenda: &Agenda<'_>) -> Vec<Block> {
    let in_a_cell = if agenda.days.len() <= 5 { 2 } else { 1 };
    let rows =
        agenda.days.chunks(agenda.days.len().div_ceil(MOST_ROWS).max(1)).map(|days| row(days, in_a_cell));
    let columns = vec![("Date", 2), ("Morning", 4), ("Afternoon and evening", 4), ("Night", 3)];
    let mut blocks = vec![Block::Table(columns, rows.collect())];

    let entries =
        || agenda.timeline.days.iter().flat_map(|day| day.happening().map(move |entry| (day, entry)));
    let meetings = entries().filter_map(|(day, entry)| {
        let stop = entry.subject.stop().filter(|stop| stop.is_meeting())?;
        let when = entry.start.as_ref().map_or_else(|| spoken_date(day.day.date), spoken_moment);
        let with = if stop.with.is_empty() {
            String::new()
        } else {
            format!(", with {}", stop.with[..stop.with.len().min(3)].join("; "))
        };
        Some(vec![format!("{when}: ").into(), Text::bold(plain(&stop.name)), plain(&with).into()])
    });
    blocks.extend(section("Key meetings", meetings));
    let journeys: Vec<&Entry<'_>> =
        entries().map(|(_, entry)| entry).filter(|entry| is_long_way(entry.subject)).collect();
    blocks.extend(section("Arrival and departure", there_and_back(&journeys)));
    let hotels = agenda.stays().into_iter().map(|stay| {
        let addr = stay.addr.map(|addr| format!(", {addr}")).unwrap_or_default();
        vec![Text::bold(stay.name), format!("{addr}: {} to {}", stay.check_in, stay.check_out).into()]
    });
    blocks.extend(section("Hotels", at_most(hotels.collect())));
    blocks.extend(sections(agenda, |topic| topic == Topic::Credits));
    blocks
}

fn at_most(mut lines: Vec<Line>) -> Vec<Line> {
    if lines.len() > MOST_LISTED {
        let more = lines.split_off(MOST_LISTED - 1).len();
        lines.push(vec![format!("and {more} more").into()]);
    }
    lines
}

fn is_long_way(subject: Subject<'_>) -> bool {
    subject.leg().is_some_and(|leg| matches!(leg.route.mode, Mode::Fly | Mode::Train | Mode::Ferry))
}

fn wait_between(a: &Entry<'_>, b: &Entry<'_>) -> Option<SignedDuration> {
    let (start, end) = b.start.as_ref().zip(a.end.as_ref())?;
    start.since(end)
}

/// The last of the flights out, and every leg of the way home. A trip with no flight goes by its trains and ferries.
fn there_and_back(journeys: &[&Entry<'_>]) -> Vec<Line> {
    let is_flight = |entry: &Entry<'_>| entry.subject.leg().is_some_and(|leg| leg.route.mode == Mode::Fly);
    let has_flights = journeys.iter().any(|entry| is_flight(entry));
    let main: Vec<usize> =
        (0..journeys.len()).filter(|index| is_flight(journeys[*index]) || !has_flights).collect();
    let connects = |a: &usize, b: &usize| {
        let [a, b] = [journeys[*a], journeys[*b]];
        wait_between(a, b).is_some_and(|wait| wait.as_hours() < 12) && a.first_place() != b.last_place()
    };
    let mut ways: Vec<&[usize]> = main.chunk_by(connects).collect();
    // A day away is one chain that ends where it began, and turns for home after its longest wait.
    if let [way @ [first, .., last]] = ways[..]
        && journeys[*first].first_place() == journeys[*last].last_place()
        && let Some(turn) =
            (1..way.len()).max_by_key(|leg| wait_between(journeys[way[leg - 1]], journeys[way[*leg]]))
    {
        ways = vec![&way[..turn], &way[turn..]];
    }
    let mut home: Vec<usize> =
        ways.get(1..).and_then(<[_]>::last).map(|way| way.to_vec()).unwrap_or_default();
    while let Some(last) =
        home.last().copied().filter(|last| last + 1 < journeys.len() && connects(last, &(last + 1)))
    {
        home.push(last + 1);
    }

    let line = |label: &str, entry: &Entry<'_>, moment: &Option<Moment>, after: String| {
        let when = moment.as_ref().map(|moment| format!("{}, ", spoken_moment(moment))).unwrap_or_default();
        vec![Text::bold(label), format!(" {when}{}{after}", name(entry.subject)).into()]
    };
    let there = ways.first().and_then(|way| way.last()).map(|index| journeys[*index]);
    let back = home.iter().enumerate().map(|(leg, index)| {
        let entry = journeys[*index];
        let arrival = entry.end.as_ref().map(|end| format!(", arriving {}", spoken_moment(end)));
        line(if leg == 0 { "Leave:" } else { "Then:" }, entry, &entry.start, arrival.unwrap_or_default())
    });
    there.map(|entry| line("Arrive:", entry, &entry.end, String::new())).into_iter().chain(back).collect()
}

/// How much a reader of the outline cares. `None` for what they do not.
fn weight(row: &Row<'_>) -> Option<u8> {
    match row.subject {
        _ if row.is_called_off() || matches!(row.purpose, Purpose::CheckOut | Purpose::FreeTime) => None,
        Subject::Stop(stop) if stop.is_meeting() => Some(5),
        Subject::Route(_) if is_long_way(row.subject) => Some(4),
        Subject::Stop(stop)
            if stop.is_accommodation()
                || stop.due.is_some()
                || stop.cat == Some(oitin_core::model::Category::Transport) =>
        {
            None
        }
        Subject::Stop(stop) if stop.booking.is_some() || stop.status.is_some() => Some(3),
        Subject::Stop(stop) if stop.is_sight() => Some(2),
        Subject::Stop(_) if row.start.is_some() => Some(1),
        _ => None,
    }
}

fn short(name: &str) -> String {
    let words: Vec<&str> = name.split(' ').collect();
    if words.len() > LONGEST_NAME { words[..LONGEST_NAME].join(" ") + "…" } else { name.to_owned() }
}

fn row(days: &[AgendaDay<'_>], in_a_cell: usize) -> Vec<Text> {
    let mut halves: [Vec<(u8, String)>; 2] = Default::default();
    for day in days {
        let has_times = day.rows.iter().any(|row| row.start.is_some());
        let mut is_after_noon = false;
        for (index, row) in day.rows.iter().enumerate() {
            is_after_noon = row
                .start
                .as_ref()
                .map_or(is_after_noon || (!has_times && index * 2 >= day.rows.len()), |it| it.hour() >= 12);
            let name = match row.subject.leg().filter(|_| row.purpose == Purpose::Item) {
                Some(leg) => plain(&format!(
                    "{} to {}",
                    row.title.split([' ', ':']).next().unwrap_or_default(),
                    leg.end_names()[1]
                )),
                None => row.title.clone(),
            };
            halves[usize::from(is_after_noon)].extend(weight(row).map(|weight| (weight, short(&name))));
            let runs_past_noon =
                row.end.as_ref().is_some_and(|end| end.hour() >= 14) && !is_after_noon && !row.is_route();
            halves[1].extend(weight(row).filter(|_| runs_past_noon).map(|weight| (weight, short(&name))));
        }
    }
    let cell = |items: Vec<(u8, String)>| {
        let mut chosen: Vec<usize> = (0..items.len()).collect();
        chosen.sort_by_key(|index| std::cmp::Reverse(items[*index].0));
        chosen.truncate(in_a_cell);
        chosen.sort_unstable();
        chosen.iter().map(|index| items[*index].1.as_str()).collect::<Vec<_>>().join("; ")
    };
    let mut dates: Vec<String> =
        days.first().into_iter().chain(days.last()).map(|day| spoken_date(day.timed.day.date)).collect();
    dates.dedup();
    let night = |day: &AgendaDay<'_>| match day.timed.night {
        Night::At(stop) => Some(short(&plain(&stop.name))),
        Night::Travelling(_) => Some("On the way".to_owned()),
        _ => day.night.as_ref().map(|_| "No bed listed".to_owned()),
    };
    let mut nights: Vec<String> = days.iter().filter_map(night).collect();
    nights.dedup();
    nights.truncate(2);
    let [morning, afternoon] = halves.map(cell);
    vec![dates.join(" to ").into(), morning.into(), afternoon.into(), nights.join("; ").into()]
}

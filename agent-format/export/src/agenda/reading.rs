//! The agenda as a person wants to read it: without repeats, and with what the list of items leaves unsaid.

use jiff::SignedDuration;

use super::about::About;
use super::places::link_to_maps;
use super::row::{Purpose, Row, Time};
use super::{Agenda, AgendaDay};
use jiff::civil::Date;
use oitin_core::model::record::{Leaf, Literal};
use oitin_core::model::{Category, Mode, StatedTime, Stop};
use oitin_core::rules::nights_without_a_bed;
use oitin_core::timeline::durations::spoken;
use oitin_core::timeline::{Entry, Subject, Timeline};
use oitin_core::words::{journey, plain, spoken_date, spoken_moment};

/// A shorter gap is a margin, and no time to do something in.
const LEAST_FREE_TIME: SignedDuration = SignedDuration::from_mins(45);

impl<'a> Agenda<'a> {
    pub(crate) fn for_reading(mut self) -> Self {
        let timeline = self.timeline;
        if self.audience.gets_map_links() {
            link_to_maps(timeline, &mut self.days);
        }
        for (index, party) in nights_without_a_bed(timeline) {
            let none = plain(&format!("no bed is listed{}", timeline.catalogue.travellers.for_whom(party)));
            let night = &mut self.days[index].night;
            *night = Some(night.as_ref().map_or(none.clone(), |others| format!("{others}; {none}")));
        }
        for day in &mut self.days {
            day.rows.iter_mut().for_each(|row| tell_plainly(row, timeline));
            forget_idle_times(day);
            let kept: Vec<bool> =
                (0..day.rows.len()).map(|index| !goes_without_saying(day, index, timeline)).collect();
            let aside: Vec<bool> =
                (0..day.rows.len()).map(|index| is_to_schedule(&day.rows, index)).collect();
            let mut rows = openers(timeline, day);
            for ((mut row, is_kept), is_aside) in
                std::mem::take(&mut day.rows).into_iter().zip(kept).zip(aside)
            {
                rows.extend(free_time(&row, &rows));
                row.slack = None;
                match (is_kept, is_aside) {
                    (true, true) => day.to_schedule.push(row),
                    (true, false) => rows.push(row),
                    // A flight has no directions, so it takes over the links to its airports.
                    (false, _) => rows
                        .last_mut()
                        .filter(|last| is_flight(last))
                        .into_iter()
                        .for_each(|flight| flight.maps.extend(renamed(&row))),
                }
            }
            day.rows = with_replaced_after(rows);
            day.rows
                .iter_mut()
                .chain(&mut day.to_schedule)
                .for_each(|row| repeat_the_address(row, day.timed.day.date));
            day.cost = day
                .timed
                .costs
                .totals
                .iter()
                .map(ToString::to_string)
                .reduce(|all, next| format!("{all} + {next}"));
        }
        self
    }
}

fn is_flight(row: &Row<'_>) -> bool {
    row.subject.leg().is_some_and(|leg| leg.route.mode == Mode::Fly)
}

fn renamed(row: &Row<'_>) -> Option<(String, String)> {
    row.maps.first().map(|(_, url)| (format!("Map of {}", row.title), url.clone()))
}

/// Whoever goes a second time still has to find it, and get in. A hotel has a card of its own.
fn repeat_the_address(row: &mut Row<'_>, date: Date) {
    let is_a_visit = |stop: &&Stop| !stop.is_accommodation() && stop.cat != Some(Category::Transport);
    if row.subject.stop().filter(is_a_visit).is_some()
        && row.purpose == Purpose::Item
        && row.about == About::default()
    {
        let About { addr, link, mut details, .. } = About::of(row.subject, Some(date));
        details.retain(|detail| detail.starts_with("Open: ") || detail.starts_with("Booking: "));
        row.about = About { addr, link, details, ..About::default() };
    }
    row.options.iter_mut().for_each(|option| repeat_the_address(option, date));
}

/// Puts each cancelled item after the one that stands for it.
fn with_replaced_after(rows: Vec<Row<'_>>) -> Vec<Row<'_>> {
    let is_alike = |old: Subject<'_>, new: Subject<'_>| match (old, new) {
        (Subject::Route(old), Subject::Route(new)) => {
            old.route.mode == new.route.mode
                && (old.route.from == new.route.from || old.route.to == new.route.to)
        }
        (Subject::Stop(old), Subject::Stop(new)) => {
            old.name == new.name || (old.is_accommodation() && new.is_accommodation())
        }
        _ => false,
    };
    let place = |index: usize| {
        let later = rows.iter().enumerate().skip(index).take(4 * NEIGHBOURS);
        let mut standing = later.filter(|(_, row)| row.purpose == Purpose::Item && !row.is_called_off());
        let successor = standing
            .find(|(_, row)| rows[index].is_called_off() && is_alike(rows[index].subject, row.subject));
        successor.map_or((index, false), |(index, _)| (index, true))
    };
    let places: Vec<(usize, bool)> = (0..rows.len()).map(place).collect();
    let mut placed: Vec<_> = places.into_iter().zip(rows).collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, row)| row).collect()
}

/// The end of an event of several days, which an import gives in its note.
fn noted_end(row: &Row<'_>) -> Option<StatedTime> {
    let end = |line: &str| StatedTime::from_literal(&Literal::text(line.strip_prefix("Until ")?));
    row.subject.note()?.lines().find_map(end)
}

fn tell_plainly(row: &mut Row<'_>, timeline: &Timeline<'_>) {
    let who = row.subject.who().unwrap_or_default();
    let travellers = &timeline.catalogue.travellers;
    if who.iter().all(|name| travellers.named(name).is_some())
        && travellers.party(who) == travellers.everyone()
    {
        row.about.details.retain(|detail| !detail.starts_with("Who: "));
    }
    if let Some((date, end)) = noted_end(row).and_then(|end| Some((end.date()?, end))) {
        let clock =
            if end.is_only_a_date() { String::new() } else { end.time().strftime(", %H:%M").to_string() };
        row.ending = Some(format!("Until {}{clock}", spoken_date(date)));
        row.about.note.take_if(|note| *note == format!("Until {date}"));
    }
    let Some(end) = row.entry.and_then(|entry| entry.end.as_ref()) else { return };
    if row.end.take_if(|end| end.days_later != 0).is_some() {
        let verb = if is_flight(row) {
            "Lands"
        } else if row.is_route() {
            "Arrives"
        } else {
            "Until"
        };
        row.ending = Some(format!("{verb} {}", spoken_moment(end)));
    }
}

/// An inferred time tells nothing about a remark or an errand, or about what is done on board.
fn forget_idle_times(day: &mut AgendaDay<'_>) {
    let mut previous: Option<(Subject<'_>, bool)> = None;
    for row in day.rows.iter_mut().filter(|row| !row.is_called_off()) {
        let is_reached = previous.is_some_and(|(subject, _)| subject.leg().is_some());
        let is_on_board = previous.is_some_and(|(_, is_long)| is_long);
        let is_idle = match row.subject {
            Subject::Route(_) => false,
            Subject::Stop(_) => row.end.is_none() && row.ending.is_none() && !is_reached,
            Subject::Flex(_) => is_on_board,
            _ => true,
        };
        row.start.take_if(|start| is_idle && !start.is_stated);
        if row.subject.id().is_some() {
            previous = Some((row.subject, is_flight(row) || (row.is_route() && row.ending.is_some())));
        }
    }
}

/// A stop that has nothing more to tell, and that a route, an arrival, a check-out or the night names anyway.
fn goes_without_saying(day: &AgendaDay<'_>, index: usize, timeline: &Timeline<'_>) -> bool {
    let row = &day.rows[index];
    let Some(stop) = row.subject.stop() else { return false };
    let has_own_time = [&row.start, &row.end].into_iter().flatten().any(|time| time.is_stated);
    let is_marked = !row.marks.is_empty() && !stop.is_accommodation();
    if row.about != About::default()
        || has_own_time
        || is_marked
        || row.is_called_off()
        || !row.facts.is_empty()
        || row.cost.is_some()
    {
        return false;
    }
    let last_night = day.number.checked_sub(2).map(|index| &timeline.days[index]);
    let is_a_bed =
        std::iter::once(day.timed).chain(last_night).flat_map(|day| day.beds()).any(|bed| bed.id == stop.id);
    let is_on = |row: &&Row<'_>| !row.is_called_off() && row.subject.id().is_some();
    let before = day.rows[..index].iter().rev().take(NEIGHBOURS).find(is_on);
    let before = before.map_or_else(
        || {
            last_night
                .and_then(|day| day.happening().rfind(|it| it.subject.id().is_some()))
                .map(|it| it.subject)
        },
        |row| Some(row.subject),
    );
    let after = day.rows[index + 1..].iter().take(NEIGHBOURS).find(is_on).and_then(|row| row.subject.leg());
    // Only these titles name where they start.
    let names_its_start = after
        .is_some_and(|leg| leg.route.from == stop.id && matches!(leg.route.mode, Mode::Fly | Mode::Train));
    is_a_bed || names_its_start || before.and_then(Subject::leg).is_some_and(|leg| leg.route.to == stop.id)
}

/// How far to look past remarks and cancelled items. It keeps the work linear.
const NEIGHBOURS: usize = 8;

fn is_to_schedule(rows: &[Row<'_>], index: usize) -> bool {
    let beside = [index.checked_sub(1), Some(index + 1)]
        .into_iter()
        .filter_map(|index| rows.get(index?)?.subject.leg());
    let is_an_end = beside
        .flat_map(|leg| [&leg.route.from, &leg.route.to])
        .any(|end| Some(end) == rows[index].subject.id());
    // On a day with no times at all, the order is the plan.
    let has_times = || rows.iter().take(100).any(|row| row.start.is_some());
    rows[index].entry.is_some_and(Entry::is_untimed_sight)
        && !rows[index].is_called_off()
        && !is_an_end
        && has_times()
}

/// The arrivals of night journeys, and the check-outs.
fn openers<'a>(timeline: &'a Timeline<'a>, day: &AgendaDay<'a>) -> Vec<Row<'a>> {
    let date = day.timed.day.date;
    let index = day.number - 1;
    let mut rows = Vec::new();
    for earlier in
        timeline.days[index.saturating_sub(3)..index].iter().filter(|earlier| earlier.day.date < date)
    {
        let ends_today =
            |entry: &&Entry<'_>| entry.end.as_ref().is_some_and(|end| end.local().date() == date);
        for (entry, leg) in
            earlier.happening().filter(ends_today).filter_map(|entry| Some((entry, entry.subject.leg()?)))
        {
            let mut row = Row::new(
                Purpose::Arrival,
                entry.subject,
                plain(&format!("Arrive at {}", leg.end_names()[1])),
            );
            row.start = Time::of(&entry.end, date);
            row.marks.extend(entry.end.iter().filter(|end| end.is_only_utc()).map(|_| "UTC"));
            row.facts.push(journey(leg));
            row.who = timeline.catalogue.travellers.unless_everyone(entry.party).map(|names| plain(&names));
            rows.push(row);
        }
    }
    let last_night = index
        .checked_sub(1)
        .map(|index| &timeline.days[index])
        .filter(|it| it.day.date.tomorrow().ok() == Some(date));
    for bed in last_night
        .iter()
        .flat_map(|day| day.beds())
        .filter(|bed| day.timed.beds().all(|next| next.id != bed.id))
    {
        let first = timeline.stays.partition_point(|stay| stay.days.start < index);
        let stay = timeline.stays[..first].iter().rfind(|stay| stay.stop.id == bed.id);
        let by = stay
            .and_then(|stay| stay.check_out.as_ref())
            .map(|moment| format!(" by {}", moment.clock_on(date)));
        let catalogue = &timeline.catalogue;
        let whose = catalogue.travellers.unless_everyone(catalogue.party(Subject::Stop(bed)));
        let whose = whose.map(|names| format!(" ({names})")).unwrap_or_default();
        rows.push(Row::new(
            Purpose::CheckOut,
            Subject::Stop(bed),
            plain(&format!("Check out of {}{}{whose}", bed.name, by.unwrap_or_default())),
        ));
    }
    rows
}

/// The wait before a stated time, as a row of its own.
fn free_time<'a>(row: &Row<'a>, before: &[Row<'a>]) -> Option<Row<'a>> {
    let slack = row
        .entry?
        .slack
        .filter(|slack| *slack >= LEAST_FREE_TIME && !row.is_called_off() && row.who.is_none())?;
    // After something with no known length, the time is not known to be free.
    let previous =
        before.iter().rfind(|row| !row.is_called_off() && !matches!(row.subject, Subject::Note(_)))?;
    let has_ended = previous.end.is_some()
        || previous.purpose == Purpose::Arrival
        || previous
            .subject
            .stop()
            .is_some_and(|stop| !stop.is_sight() && previous.start.as_ref().is_some_and(|it| !it.is_stated));
    has_ended.then(|| {
        Row::new(
            Purpose::FreeTime,
            Subject::Note(""),
            format!("Up to {} {}", spoken(slack), if is_flight(row) { "before take-off" } else { "free" }),
        )
    })
}

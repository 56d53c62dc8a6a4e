//! One event for a reservation that a file gives more than once, as a thread of emails does.

use std::collections::HashMap;

use crate::calendar::Event;
use crate::sift::append;
use crate::source::Source;
use oitin_core::diagnostic::wording::{listed, quoted};
use oitin_core::model::{Booking, Status};
use oitin_core::people::may_be_for_one_person;

/// How many records under one id a later one is tried against. It keeps the work linear.
const MOST_TRIED: usize = 50;

/// Lays each record over the earlier one for the same traveller. Two of one age are two bookings.
pub(crate) fn up_to_date(mut events: Vec<Event>, source: &Source) -> Vec<Event> {
    // Of two that have no date, the one with the times is the confirmation, and the other its boarding pass.
    events.sort_by_key(|event| (event.modified, event.start.is_date));
    let mut kept = Vec::<Event>::new();
    let mut by_uid: HashMap<Option<String>, Vec<usize>> = HashMap::new();
    for event in events {
        let alike = by_uid.entry(event.uid.clone()).or_default();
        match alike.iter().rev().take(MOST_TRIED).find(|index| follows(&event, &kept[**index])) {
            Some(&index) => kept[index] = laid_over(event, std::mem::take(&mut kept[index]), source),
            None => {
                alike.push(kept.len());
                kept.push(event);
            }
        }
    }
    kept
}

fn first(event: &Event, field: fn(&Booking) -> &Option<String>) -> Option<&str> {
    field(event.details.booking.as_ref()?).as_deref()
}

fn has_other_number(a: &Event, b: &Event) -> bool {
    first(a, |it| &it.number).zip(first(b, |it| &it.number)).is_some_and(|(a, b)| a != b)
}

fn follows(later: &Event, earlier: &Event) -> bool {
    let is_cancelled = |event: &Event| event.details.status == Some(Status::Cancelled);
    let is_newer = later.version().is_newer_than(earlier.version());
    let is_its_boarding_pass = later.start.is_date && !earlier.start.is_date;
    // A cancelled flight and the one that replaces it are both worth knowing.
    let may_replace_it = is_newer && !is_cancelled(later) && !is_cancelled(earlier);
    may_be_for_one_person(first(later, |it| &it.who), first(earlier, |it| &it.who))
        && later.details.more_bookings.len() == earlier.details.more_bookings.len()
        && if has_other_number(later, earlier) { may_replace_it } else { is_newer || is_its_boarding_pass }
}

/// What a later record may overrule.
fn facts(event: &Event) -> Vec<String> {
    let details = &event.details;
    let price =
        details.cost.iter().map(|cost| format!("the price {} {}", cost.amt, cost.cur.unwrap_or_default()));
    let seats = details.bookings().filter_map(|it| it.seat.as_ref()).map(|seat| format!("seat {seat}"));
    let time = event.start.stated().map(|_| event.start.local.strftime("the time %H:%M").to_string());
    first(event, |it| &it.number)
        .map(str::to_owned)
        .into_iter()
        .chain(time)
        .chain(seats)
        .chain(price)
        .collect()
}

fn laid_over(mut later: Event, earlier: Event, source: &Source) -> Event {
    let earlier_facts = facts(&earlier);
    let is_same_service = !has_other_number(&later, &earlier);
    if is_same_service && (later.start.is_date || later.start == earlier.start) {
        later.start = earlier.start;
        later.end = later.end.or(earlier.end);
    }
    later.destination = later.destination.or(earlier.destination);
    later.destination_addr = later.destination_addr.or(earlier.destination_addr);
    let (new, old) = (&mut later.details, earlier.details);
    for (new, old) in new.booking.iter_mut().chain(&mut new.more_bookings).zip(old.bookings()) {
        new.who = new.who.take().or(old.who.clone());
        new.provider = new.provider.take().or(old.provider.clone());
        new.number = new.number.take().or(old.number.clone());
        new.seat = new.seat.take().or(old.seat.clone().filter(|_| is_same_service));
        add_lines(&mut new.note, &old.note);
    }
    new.cost = new.cost.take().or(old.cost);
    new.addr = new.addr.take().or(old.addr);
    new.coord = new.coord.take().or(old.coord);
    add_lines(&mut new.note, &old.note);
    add_lines(&mut new.private_note, &old.private_note);

    let kept = facts(&later);
    let overruled: Vec<String> = earlier_facts.into_iter().filter(|fact| !kept.contains(fact)).collect();
    if !overruled.is_empty() {
        let name = quoted(&later.details.name);
        source.notice(format!("a later record of {name} replaces {}", listed(overruled, "and")));
    }
    later
}

/// Adds the lines that a note lacks.
pub(super) fn add_lines(note: &mut Option<String>, more: &Option<String>) {
    let known: std::collections::HashSet<&str> = note.iter().flat_map(|note| note.lines()).collect();
    let lacking = more.iter().flat_map(|more| more.lines()).filter(|line| !known.contains(line));
    let lacking: Vec<String> = lacking.map(str::to_owned).collect();
    append(note, lacking);
}

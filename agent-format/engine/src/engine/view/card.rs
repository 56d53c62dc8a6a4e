//! One item of a day, or one idea: what is said of it, and what can be done with it.

use std::collections::HashSet;

use serde::Serialize;

use super::Form;
use oitin_core::arrange::GUESSED_LENGTH;
use oitin_core::model::{Category, Status, Stop, Visibility};
use oitin_core::rules::hours_on;
use oitin_core::timeline::durations::spoken_range;
use oitin_core::timeline::{Entry, Moment, Subject, TimedDay, Timeline};
use oitin_core::words::{name, plain, rides};

/// What a card stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum CardKind {
    /// A stop.
    Stop,
    /// A route.
    Way,
    /// A flex block.
    Choice,
    /// A line of text.
    #[default]
    Note,
}

/// One item of a day, or one idea.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Card {
    /// Tells it from every other card: its date and its place in that day, or else its id.
    pub key: String,
    /// What it stands for.
    pub kind: CardKind,
    /// The id of its stop or its route.
    pub id: Option<String>,
    /// Its name.
    pub title: String,
    /// A stop's category, or a route's mode.
    pub symbol: Option<&'static str>,
    /// When it starts. A time with `~` is the earliest that the plan allows.
    pub start: Option<String>,
    /// When it ends.
    pub end: Option<String>,
    /// A visit's number within its day.
    pub number: Option<usize>,
    /// Longitude, then latitude.
    pub position: Option<[f64; 2]>,
    /// Its length, its distance, its hours on that day and its price.
    pub facts: Vec<String>,
    /// The vehicles to take, why to go, and its note.
    pub lines: Vec<String>,
    /// Whether it is booked, and under what reference.
    pub booking: Option<String>,
    /// Whether arranging leaves its day and its times alone.
    pub is_locked: bool,
    /// Whether shared copies leave it out.
    pub is_private: bool,
    /// Whether it is cancelled or skipped.
    pub is_called_off: bool,
    /// Whether it can be put elsewhere.
    pub can_move: bool,
    /// Whether it can be taken off its day, or replaced.
    pub can_drop: bool,
    /// Whether it can be deleted.
    pub can_remove: bool,
    /// The id to put a stop after, so that it follows this card.
    pub after: Option<String>,
    /// The names of the alternatives that can take its place.
    pub alternatives: Vec<String>,
    /// The options of a choice.
    pub options: Vec<Card>,
    /// What can be changed on it.
    pub form: Option<Form>,
}

fn hours_as_written(stop: &Stop) -> Option<String> {
    stop.hours.as_ref().map(|it| plain(it.as_str()))
}

pub(super) fn ideas(timeline: &Timeline<'_>) -> Vec<Card> {
    let idea = |subject: Subject<'_>| {
        let stop = subject.stop()?;
        let mut card = untimed(timeline, subject, hours_as_written(stop));
        (card.key, card.can_move, card.can_drop) = (stop.id.to_string(), !card.is_called_off, false);
        card.alternatives.clear();
        Some(card)
    };
    timeline.on_no_day().filter_map(idea).collect()
}

pub(super) fn of_a_day<'a>(timeline: &Timeline<'a>, day: &TimedDay<'a>) -> Vec<Card> {
    let listed = |(index, entry)| listed(timeline, day, entry, format!("{}/{index}", day.day.date));
    let mut cards: Vec<Card> = day.entries.iter().enumerate().map(listed).collect();
    let last = cards.iter().rposition(|it| it.kind != CardKind::Note).filter(|last| *last > 0);
    let mut seen = HashSet::new();
    for (index, card) in cards.iter_mut().enumerate().filter(|(_, card)| !card.is_called_off) {
        let is_the_night = Some(index) == last && card.symbol == Some(Category::Accommodation.as_str());
        let stop = [&*card].into_iter().chain(&card.options).find(|it| it.kind == CardKind::Stop);
        // An id stands for the first of its listings.
        card.after = stop.and_then(|it| it.id.clone()).filter(|id| seen.insert(id.clone()) && !is_the_night);
    }
    let mut numbers = 1..;
    let mut count = |card: &mut Card| {
        let is_a_bed = card.symbol == Some(Category::Accommodation.as_str());
        if card.kind == CardKind::Stop && !card.is_called_off && !is_a_bed {
            card.number = numbers.next();
        }
    };
    for card in &mut cards {
        count(card);
        card.options.iter_mut().for_each(&mut count);
    }
    cards
}

fn listed<'a>(timeline: &Timeline<'a>, day: &TimedDay<'a>, entry: &Entry<'a>, key: String) -> Card {
    let (subject, stop) = (entry.subject, entry.subject.stop());
    let hours = stop.and_then(|stop| hours_on(timeline, day.day, stop).or_else(|| hours_as_written(stop)));
    let mut card = untimed(timeline, subject, hours);
    let clock =
        |it: &Moment| format!("{}{}", if it.is_stated() { "" } else { "~" }, it.clock_on(day.day.date));
    let option = |(index, option)| {
        let card = listed(timeline, day, option, format!("{key}/{index}"));
        Card { can_move: false, form: card.form.map(Form::without_times), ..card }
    };
    card.options = entry.options.iter().enumerate().map(option).collect();
    (card.start, card.end) = (entry.start.as_ref().map(clock), entry.end.as_ref().map(clock));
    card.lines.splice(..0, day.journey(entry).map(rides).unwrap_or_default());
    let is_listed_once = stop.is_none_or(|stop| timeline.catalogue.listings(stop).len() == 1);
    let is_a_base = |it: &Stop| matches!(it.cat, Some(Category::Accommodation | Category::Transport));
    card.can_move =
        is_listed_once && !card.is_locked && !card.is_called_off && stop.is_some_and(|it| !is_a_base(it));
    if is_listed_once && !stop.is_some_and(Stop::is_accommodation) {
        card.form = card.form.map(|form| form.with_times(entry));
    }
    match subject {
        Subject::Flex(flex) => {
            (card.kind, card.title) = (CardKind::Choice, format!("Choose {} of these", flex.pick.get()));
        }
        Subject::Note(text) => card.title = plain(text),
        _ => {}
    }
    Card { key, ..card }
}

fn untimed(timeline: &Timeline<'_>, subject: Subject<'_>, hours: Option<String>) -> Card {
    let (stop, route) = (subject.stop(), subject.leg().map(|leg| leg.route));
    // Our own note on an estimate would stand on every card.
    let is_ours = |note: &&str| {
        [GUESSED_LENGTH, "Estimated from ", "Estimated with "].iter().any(|it| note.starts_with(it))
    };
    let (estimate, note): (Vec<&str>, Vec<&str>) = subject.note().into_iter().partition(is_ours);
    let length = match estimate[..] {
        [] => "",
        [why] if why.ends_with("before you go.") => "a guess: ",
        _ => "about ",
    };
    let facts = [
        subject
            .dur()
            .and_then(spoken_range)
            .map(|it| format!("{length}{}", it.trim_start_matches("at least "))),
        route.and_then(|it| it.dist).map(|km| format!("{km} km")),
        hours.filter(|_| !stop.is_some_and(Stop::is_accommodation)),
        oitin_export::price(timeline.trip, subject),
    ];
    let goal = stop.filter(|it| !it.has_filler_goal()).map(|it| it.goal.as_str());
    let is_held = |it: Subject<'_>| it.is_with_a_supplier() && !it.is_called_off();
    let ends_here = |it: &Subject<'_>| {
        it.leg().is_some_and(|leg| [&leg.route.from, &leg.route.to].map(Some).contains(&subject.id()))
    };
    let is_free = stop.is_some()
        && !is_held(subject)
        && !timeline.catalogue.definitions().filter(ends_here).any(is_held);
    let alternatives = stop.filter(|_| is_free).into_iter().flat_map(|it| &it.alts);
    Card {
        kind: stop.map(|_| CardKind::Stop).or(route.map(|_| CardKind::Way)).unwrap_or_default(),
        id: subject.id().map(ToString::to_string),
        title: name(subject),
        symbol: stop.and_then(|it| it.cat).map(|it| it.as_str()).or(route.map(|it| it.mode.as_str())),
        position: stop.and_then(|it| timeline.catalogue.stated_position(it)).map(|it| [it.lng, it.lat]),
        facts: facts.into_iter().flatten().collect(),
        lines: goal.into_iter().chain(note).map(plain).collect(),
        booking: booking(subject),
        is_locked: subject.is_promised(),
        is_private: subject.visibility() != Visibility::Shared,
        is_called_off: subject.is_called_off(),
        can_drop: is_free,
        can_remove: is_free,
        alternatives: alternatives.map(|it| it.name.clone()).collect(),
        form: Form::of(timeline.trip, subject),
        ..Card::default()
    }
}

/// `Booked · K7Q2ZX · seat 4A`.
fn booking(subject: Subject<'_>) -> Option<String> {
    let state = match subject.status() {
        _ if subject.is_booked() => Some("Booked"),
        Some(Status::Tentative) => Some("Not confirmed"),
        Some(Status::Cancelled) => Some("Cancelled"),
        Some(Status::Skipped) => Some("Skipped"),
        Some(Status::Done) => Some("Done"),
        _ => None,
    };
    let details = subject.bookings().flat_map(|it| {
        [it.reference.clone(), it.provider.clone(), it.seat.as_ref().map(|seat| format!("seat {seat}"))]
    });
    let parts = state.map(str::to_owned).into_iter().chain(details.flatten());
    parts.reduce(|all, part| format!("{all} · {}", plain(&part)))
}

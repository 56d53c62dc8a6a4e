use jiff::SignedDuration;

use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::{Category, Purpose};
use crate::rules::Context;
use crate::timeline::durations::spoken;
use crate::timeline::intent::Words;
use crate::timeline::party::Party;
use crate::timeline::{Entry, Moment, Subject, TimedDay, Timeline};

rule! {
    /// Eight hours or more of sights with no break.
    ///
    /// A break is a food, drink or rest stop, a call at the hotel, an hour to spare, or a word such as "lunch" or
    /// "picnic" in the day's text.
    ///
    /// Bad:
    /// ```kdl
    /// stop serralves "Serralves" "See the museum" cat=attraction min=4
    /// stop wow "World of Wine" "See the cellars" cat=attraction min=4.5
    /// ```
    /// Good:
    /// ```kdl
    /// stop serralves "Serralves" "See the museum" cat=attraction min=4
    /// stop vasco "Casa Vasco" "Eat by the sea" cat=food min=1
    /// stop wow "World of Wine" "See the cellars" cat=attraction min=4.5
    /// ```
    RULE = "no-meal", Schedule, Advice
}

const LONGEST_RUN: SignedDuration = SignedDuration::from_hours(8);
const TIME_TO_EAT: SignedDuration = SignedDuration::from_hours(1);

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    for day in &timeline.days {
        let longest = timeline.groups.iter().filter_map(|group| longest_run(timeline, day, *group)).max();
        if let Some(length) = longest.filter(|length| *length >= LONGEST_RUN && !speaks_of_a_meal(day)) {
            let message = format!("this day has {} of sights with no meal or rest", spoken(length));
            let finding = Diagnostic::new(&RULE, day.day.span(), message);
            findings.push(finding.help("add a `food` stop, or a note that says where to eat"));
        }
    }
}

fn is_break(entry: &Entry<'_>) -> bool {
    use Category::{Accommodation, Drink, Food, Rest};
    let mut stops = entry.with_options().filter_map(|entry| entry.subject.stop());
    stops.any(|stop| {
        matches!(stop.cat, Some(Food | Drink | Rest | Accommodation))
            || matches!(stop.intent, Some(Purpose::Breakfast | Purpose::Lunch | Purpose::Dinner))
    })
}

/// The longest stretch between breaks that has two sights or more.
fn longest_run<'a>(timeline: &Timeline<'a>, day: &TimedDay<'a>, group: Party) -> Option<SignedDuration> {
    let entries: Vec<&Entry<'a>> = day.happening_for(group).collect();
    let length = |entry: &Entry<'a>| timeline.catalogue.shortest_for(entry.subject, group);
    // Time to spare shows only after an item whose end is known.
    let goes_on = |before: &&Entry<'a>, after: &&Entry<'a>| {
        let has_pause = before.end.is_some() && after.slack.is_some_and(|slack| slack >= TIME_TO_EAT);
        !is_break(before) && !is_break(after) && !has_pause
    };
    let is_sight = |entry: &&Entry<'a>| entry.subject.stop().is_some_and(|stop| stop.is_sight());
    let runs = entries.chunk_by(goes_on).filter(|run| run.iter().copied().filter(is_sight).count() > 1);
    runs.filter_map(|run| {
        let run = &run[run.iter().position(is_sight)?..=run.iter().rposition(is_sight)?];
        let by_durations = run
            .iter()
            .filter_map(|entry| length(entry))
            .fold(SignedDuration::ZERO, SignedDuration::saturating_add);
        let mut times = run.iter().flat_map(|entry| [&entry.start, &entry.end]).flatten();
        let first: Option<&Moment> = times.next();
        let by_the_clock = times.next_back().zip(first).and_then(|(last, first)| last.since(first));
        Some(by_durations.max(by_the_clock.unwrap_or_default()))
    })
    .max()
}

fn speaks_of_a_meal(day: &TimedDay<'_>) -> bool {
    let texts = day.happening().flat_map(Entry::with_options).flat_map(|entry| match entry.subject {
        Subject::Note(text) => [Some(text), None],
        Subject::Stop(stop) if stop.is_sight() => [Some(stop.goal.as_str()), stop.note.as_deref()],
        Subject::Route(leg) => [leg.route.note.as_deref(), None],
        _ => [None, None],
    });
    Words::of(texts.flatten().chain(day.day.note.as_deref())).speak_of_eating()
}

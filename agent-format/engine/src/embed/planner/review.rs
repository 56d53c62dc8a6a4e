//! The verdict on a draft, and each finding on the card that it is about.

use serde::Serialize;

use crate::check::Checked;
use crate::document::Document;
use crate::embed::{NAME, Options};
use crate::engine::{Card, Refusal, View, is_about_times};
use crate::traveller::Glossary;
use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Diagnostic, Group, Severity, Span};
use oitin_core::model::{Currency, Itinerary, Mode, Route};
use oitin_core::rules::policy::weakened;
use oitin_core::timeline::Timeline;
use oitin_core::timeline::coverage::NEVER_CHECKED;

/// A longer list helps nobody, and the first findings often cause the rest.
const MOST_SHOWN: usize = 100;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(in crate::embed) enum Tone {
    None,
    Fails,
    Partly,
    Passes,
}

/// A part of the page in which a problem can be put right.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(in crate::embed) enum Screen {
    /// What was asked for, and the first day.
    Request,
    /// The facts that a reply has changed.
    Facts,
    /// The rates of the currencies.
    Rates,
    /// The text.
    Text,
}

/// A finding in plain words.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(in crate::embed) struct Problem {
    #[cfg_attr(test, ts(type = r#""error" | "warning" | "advice""#))]
    severity: &'static str,
    message: String,
    help: Option<String>,
    /// The key of its card, or else the date of its day. With neither it is about the whole trip.
    on: Option<String>,
    screen: Option<Screen>,
    /// Whether going somewhere else would end it.
    is_of_the_place: bool,
    /// If there is a likely reading that would end it, where its finding starts.
    guess: Option<usize>,
}

/// All that the page shows of a draft.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Review {
    tone: Tone,
    headline: String,
    checked: Option<String>,
    view: View,
    problems: Vec<Problem>,
    /// What could not be checked.
    gaps: Vec<String>,
    is_bent: bool,
    /// Whether it is worth asking what mending would achieve.
    may_be_mended: bool,
    /// Whether there is anything to tell the chat.
    has_feedback: bool,
    /// Each currency that has no rate, with the one to give it in.
    rates: Vec<[String; 2]>,
    /// While the trip is under way, the key of the card that comes next.
    next: Option<String>,
}

pub(super) fn arranging_may_mend(finding: &Diagnostic) -> bool {
    is_about_times(finding) || ["request-mismatch", "crowded-day"].contains(&finding.rule.name())
}

/// Checks a draft as it would be with its slips repaired.
pub fn review(text: &str, options: &Options) -> Result<Review, Refusal> {
    let checker = super::for_a_traveller(options).checker()?;
    let checked = checker.check(NAME, text);
    let document = Document::read(checked.text(), &checker.options.read);
    let trip = View::trip(&document, &checker.options);
    let timeline = trip.as_ref().map(Timeline::new);
    let mut view = View::with(&checked, timeline.as_ref());
    view.findings.truncate(MOST_SHOWN);
    let glossary = Glossary::of(&trip);
    let problems: Vec<Problem> = match &trip {
        Some(_) => checked
            .diagnostics()
            .take(MOST_SHOWN)
            .map(|it| problem(&it, &document, &view, &glossary))
            .collect(),
        None => Vec::from_iter((!text.trim().is_empty()).then(|| unreadable(&checked))),
    };
    let gaps = timeline.as_ref().map(|it| gaps(&view, it, &glossary)).unwrap_or_default();
    let is_bent =
        checked.diagnostics().any(|it| it.rule.name() == weakened::NAME && it.severity != Severity::Advice);
    let (tone, headline) = headline(&checked, &view, is_bent, !gaps.is_empty());
    Ok(Review {
        tone,
        headline,
        checked: checked.stops_checked().filter(|_| trip.is_some()).map(|it| it.to_string()),
        is_bent,
        may_be_mended: !view.days.is_empty() && checked.diagnostics().any(|it| arranging_may_mend(&it)),
        has_feedback: problems.iter().any(|it| it.severity != "advice") || view.not_checked.len() > 1,
        rates: timeline.as_ref().map(rates).unwrap_or_default(),
        next: timeline.as_ref().zip(options.now).and_then(|(timeline, now)| next(timeline, now)),
        problems,
        gaps,
        view,
    })
}

fn guess(finding: &Diagnostic) -> Option<usize> {
    finding.suggestion.as_ref().map(|_| finding.span.start())
}

fn unreadable(checked: &Checked) -> Problem {
    let mistakes = checked.diagnostics().filter(Diagnostic::blocks_reading).count();
    Problem {
        severity: Severity::Error.name(),
        message: format!("The plan has {} in how it is written", counted(mistakes.max(1), "mistake")),
        help: Some("Send the feedback to your chat, and paste its new reply".to_owned()),
        on: None,
        screen: Some(Screen::Text),
        is_of_the_place: false,
        guess: checked.diagnostics().filter(Diagnostic::blocks_reading).find_map(|it| guess(&it)),
    }
}

fn problem(finding: &Diagnostic, document: &Document<'_>, view: &View, glossary: &Glossary) -> Problem {
    let spans = || [finding.span].into_iter().chain(finding.related.iter().map(|it| it.span));
    let own = place(finding.span, document, view);
    // A stop that is listed on several days is at fault where the finding points to a listing.
    let is_a_listing_of_it =
        |it: &&Card| own.as_ref().is_some_and(|own| card(view, own).is_some_and(|own| own.id == it.id));
    let listings = spans().filter_map(|span| card(view, &listing(span, document)?)).find(is_a_listing_of_it);
    Problem {
        severity: finding.severity.name(),
        message: glossary.sentence(&finding.message),
        help: finding.help.as_deref().and_then(|it| glossary.help(it)),
        on: listings.map(|it| it.key.clone()).or(own),
        screen: match finding.rule.name() {
            weakened::NAME => Some(Screen::Facts),
            "missing-rate" => Some(Screen::Rates),
            "request-mismatch" | "over-budget" | "past-trip" => Some(Screen::Request),
            _ if finding.rule.group() == Group::Format => Some(Screen::Text),
            _ => None,
        },
        is_of_the_place: finding.rule.name() == "closed",
        guess: guess(finding),
    }
}

fn cards(view: &View) -> impl Iterator<Item = &Card> {
    let all = view.days.iter().flat_map(|day| &day.cards).chain(&view.ideas);
    all.flat_map(|card| [card].into_iter().chain(&card.options))
}

fn card<'v>(view: &'v View, key: &str) -> Option<&'v Card> {
    cards(view).find(|it| it.key == key)
}

/// The kind of record at a place, and the numbers on the way to it: `/days/1/items/4` gives "days", 1 and 4.
fn path(span: Span, document: &Document<'_>) -> Option<(String, Vec<usize>)> {
    let pointer = document.at(span.start())?.pointer;
    Some((
        pointer.split('/').nth(1)?.to_owned(),
        pointer.split('/').filter_map(|it| it.parse().ok()).collect(),
    ))
}

/// The key of the day, or of the item of a day, that is written at a place.
fn listing(span: Span, document: &Document<'_>) -> Option<String> {
    let (_, numbers) = path(span, document).filter(|(records, _)| records == "days")?;
    let (day, items) = numbers.split_first()?;
    let date = document.trip()?.days.get(*day)?.date;
    (date != Itinerary::NO_DATE).then(|| items.iter().fold(date.to_string(), |key, it| format!("{key}/{it}")))
}

fn place(span: Span, document: &Document<'_>, view: &View) -> Option<String> {
    let (trip, (records, numbers)) = (document.trip()?, path(span, document)?);
    let (kind, id) = match records.as_str() {
        "stops" => (crate::CardKind::Stop, &trip.stops.get(*numbers.first()?)?.id),
        "routes" => (crate::CardKind::Way, &trip.routes.get(*numbers.first()?)?.id),
        _ => return listing(span, document),
    };
    cards(view).find(|it| it.kind == kind && it.id.as_deref() == Some(id.as_str())).map(|it| it.key.clone())
}

/// Whether it is known how long a way takes. A map gives a distance and a time, and never the `max` that the rule on speed asks for.
fn is_timed(route: &Route) -> bool {
    let km_an_hour = match route.mode {
        Mode::Walk => 6.5,
        Mode::Bike => 25.0,
        Mode::Drive => 120.0,
        _ => return true,
    };
    let least = route.dur.as_ref().and_then(|it| it.min.or(it.max));
    // A map's times are rounded down to the minute.
    let hours = least.map(|it| it.to_f64() + 1.0 / 60.0);
    route.dist.zip(hours).is_some_and(|(km, hours)| km.to_f64() <= km_an_hour * hours)
}

/// Hours that a model wrote are only its word, and so is a bus that no timetable has confirmed.
fn gaps(view: &View, timeline: &Timeline<'_>, glossary: &Glossary) -> Vec<String> {
    let own = view.not_checked.iter().filter(|gap| *gap != NEVER_CHECKED && !gap.starts_with("the speed of"));
    let mut gaps: Vec<String> =
        own.map(|it| glossary.sentence(it.split(" (add ").next().unwrap_or(it))).collect();
    let (mut untimed, mut unconfirmed) = (0, 0);
    for (day, entry) in
        timeline.entries().filter(|(_, it)| !it.subject.is_booked() && !it.subject.is_called_off())
    {
        let Some(leg) = entry.subject.leg() else { continue };
        untimed += usize::from(!is_timed(leg.route));
        unconfirmed += usize::from(leg.route.mode.is_public() && day.journey(entry).is_none());
    }
    gaps.extend((untimed > 0).then(|| format!("The travel time of {}", counted(untimed, "way"))));
    gaps.extend((unconfirmed > 0).then(|| format!("The timetable of {}", counted(unconfirmed, "journey"))));
    if timeline.trip.map_credit().is_none() && view.checked.hours + view.checked.positions > 0 {
        gaps.push("Whether a map agrees with the plan's own hours and positions".to_owned());
    }
    gaps
}

fn headline(checked: &Checked, view: &View, is_bent: bool, has_gaps: bool) -> (Tone, String) {
    let errors =
        checked.diagnostics().filter(|it| it.severity == Severity::Error && it.rule.name() != weakened::NAME);
    let visits = view
        .days
        .iter()
        .flat_map(|day| &day.cards)
        .filter(|it| it.number.is_some() || !it.options.is_empty());
    let (tone, words) = match (errors.count(), checked.count(Severity::Warning)) {
        _ if checked.text().trim().is_empty() => (Tone::None, "No trip yet"),
        _ if view.title.is_none() => (Tone::Fails, "The plan cannot be read"),
        (errors @ 1.., _) => return (Tone::Fails, format!("{} to mend", counted(errors, "problem"))),
        _ if is_bent => (Tone::Fails, "Holds only as a fact was changed"),
        (_, warnings @ 1..) => return (Tone::Partly, format!("{} to look at", counted(warnings, "thing"))),
        _ if visits.count() == 0 => (Tone::None, "Nothing is planned yet"),
        _ if has_gaps => (Tone::Partly, "Holds, as far as it was checked"),
        _ => (Tone::Passes, "Checked, and it holds"),
    };
    (tone, words.to_owned())
}

fn rates(timeline: &Timeline<'_>) -> Vec<[String; 2]> {
    let trip = timeline.trip;
    let own = trip.cur.unwrap_or_default();
    let asked = trip.request.as_ref();
    let budgets = trip.budget.iter().chain(asked.and_then(|it| it.budget.as_ref())).map(|it| it.cur);
    let limits =
        budgets.chain(asked.and_then(|it| it.night.as_ref()).map(|it| it.cur)).map(|it| it.unwrap_or(own));
    let mut used: Vec<Currency> = timeline.costs.totals.iter().map(|it| it.currency).chain(limits).collect();
    used.sort_by_key(Currency::as_str);
    used.dedup();
    let lacking = used.iter().filter(|it| used.len() > 1 && trip.rate(**it).is_none());
    lacking.map(|it| [it.to_string(), own.to_string()]).collect()
}

/// The first item that has yet to start, if it does so on a day that has begun.
fn next(timeline: &Timeline<'_>, now: i64) -> Option<String> {
    let now = jiff::Timestamp::from_second(now).ok()?;
    timeline.days.iter().find_map(|day| {
        let index = day.entries.iter().position(|entry| {
            let start = entry.start.as_ref().and_then(|it| it.instant().zip(it.offset()));
            let is_to_come =
                start.is_some_and(|(at, offset)| at >= now && offset.to_datetime(now).date() >= day.day.date);
            let is_a_walk = entry.subject.leg().is_some_and(|leg| leg.route.dep.is_none());
            is_to_come && !is_a_walk && !entry.subject.is_called_off() && entry.subject.id().is_some()
        })?;
        Some(format!("{}/{index}", day.day.date))
    })
}

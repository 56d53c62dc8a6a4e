//! What follows the days: costs, spending, deadlines, open questions, people, and what was not checked.

use std::collections::BTreeMap;

use super::row::Row;
use super::words::{name, plain, spoken_time, total};
use crate::diagnostic::wording::counted;
use crate::export::Audience;
use crate::model::{ExpenseCategory, Itinerary, Money};
use crate::timeline::coverage::Coverage;
use crate::timeline::deadlines::{Deadline, Lapse};
use crate::timeline::questions::question;
use crate::timeline::{Costs, Timeline};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Costs,
    Spent,
    Deadlines,
    OpenQuestions,
    Unlisted,
    Travellers,
    Contacts,
    Notes,
    Credits,
}

pub(crate) struct Section {
    pub(crate) topic: Topic,
    pub(crate) lines: Vec<String>,
}

impl Section {
    pub(crate) fn title(&self) -> &'static str {
        match self.topic {
            Topic::Costs => "Costs",
            Topic::Spent => "Spent",
            Topic::Deadlines => "Deadlines",
            Topic::OpenQuestions => "Open questions",
            Topic::Unlisted => "On no day",
            Topic::Travellers => "Travellers",
            Topic::Contacts => "Contacts",
            Topic::Notes => "Notes",
            Topic::Credits => "Credits",
        }
    }
}

pub(super) fn sections(timeline: &Timeline<'_>, unlisted: &[Row<'_>], audience: Audience) -> Vec<Section> {
    let trip = timeline.trip;
    let questions =
        if audience == Audience::Internal { timeline.catalogue.definitions().collect() } else { Vec::new() };
    let joined = |parts: [Option<&String>; 5]| {
        parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(", ")
    };
    let people = trip.people.iter().map(|it| {
        joined([Some(&it.name), it.role.as_ref(), it.email.as_ref(), it.phone.as_ref(), it.note.as_ref()])
    });
    let contacts = trip
        .contacts
        .iter()
        .map(|it| joined([Some(&it.name), it.phone.as_ref(), it.email.as_ref(), None, None]));
    let private_notes =
        trip.private_note.iter().flat_map(|note| note.lines()).map(|line| format!("Private: {line}"));
    let sections = [
        (Topic::Costs, costs(timeline)),
        (Topic::Spent, spent(trip)),
        (Topic::Deadlines, deadlines(timeline)),
        (
            Topic::OpenQuestions,
            questions
                .into_iter()
                .filter_map(|subject| Some(format!("{}: {}", name(subject), question(subject)?)))
                .collect(),
        ),
        (Topic::Unlisted, unlisted.iter().map(in_one_line).collect()),
        (Topic::Travellers, people.collect()),
        (Topic::Contacts, contacts.collect()),
        (
            Topic::Notes,
            trip.note.iter().flat_map(|note| note.lines()).map(str::to_owned).chain(private_notes).collect(),
        ),
        (Topic::Credits, trip.map_credit().map(str::to_owned).into_iter().collect()),
    ];
    let section = |(topic, lines): (Topic, Vec<String>)| Section {
        topic,
        lines: lines.iter().map(|line| plain(line)).filter(|line| !line.is_empty()).collect(),
    };
    sections.into_iter().map(section).filter(|section| !section.lines.is_empty()).collect()
}

fn costs(timeline: &Timeline<'_>) -> Vec<String> {
    let trip = timeline.trip;
    let costs = &timeline.costs;
    let mut lines: Vec<String> = costs.totals.iter().map(|range| format!("Total: {range}")).collect();
    if !lines.is_empty() && costs.unpriced > 0 {
        lines.push(format!("Not counted: {} with no price", counted(costs.unpriced, "item")));
    }
    lines
        .extend(trip.budget.as_ref().map(|budget| format!("Budget: {}", trip.money(budget.amt, budget.cur))));
    lines
}

/// What has been spent, in all and by category.
pub(crate) fn spending(trip: &Itinerary) -> (Costs, BTreeMap<ExpenseCategory, Costs>) {
    let mut all = Costs::default();
    let mut by_category = BTreeMap::<_, Costs>::new();
    for expense in &trip.expenses {
        let money = trip.money(expense.amt, expense.cur);
        all.add_money(money);
        by_category.entry(expense.cat.unwrap_or_default()).or_default().add_money(money);
    }
    (all, by_category)
}

fn spent(trip: &Itinerary) -> Vec<String> {
    let (all, by_category) = spending(trip);
    let budget = trip.budget.as_ref().map(|budget| trip.money(budget.amt, budget.cur));
    let totals =
        all.totals.iter().map(|range| match budget.filter(|budget| budget.currency == range.currency) {
            Some(budget) => {
                let difference = Money::new((budget.amount - range.min).abs(), budget.currency);
                let word = if range.min > budget.amount { "over" } else { "left" };
                format!("In all: {range} of {budget}, {difference} {word}")
            }
            None => format!("In all: {range}"),
        });
    totals
        .chain(by_category.iter().map(|(category, costs)| format!("On {category}: {}", total(costs))))
        .collect()
}

fn deadlines(timeline: &Timeline<'_>) -> Vec<String> {
    let line = |deadline: &Deadline<'_>| format!("{}: {}", spoken_time(deadline.at), what_lapses(deadline));
    timeline.deadlines().iter().map(line).collect()
}

pub(crate) fn what_lapses(deadline: &Deadline<'_>) -> String {
    let name = name(deadline.subject);
    match deadline.lapse {
        Lapse::Cancel => format!("last moment to cancel {name}"),
        Lapse::Hold => format!("the hold on {name} lapses"),
        Lapse::Due => format!("{name} is due"),
    }
}

fn in_one_line(row: &Row<'_>) -> String {
    let about = &row.about;
    let parts = about.addr.iter().cloned().chain(row.description(about)).chain(about.link.clone());
    parts.fold(row.title.clone() + &row.marks_in_brackets(), |line, part| {
        format!("{}. {part}", line.trim_end_matches('.'))
    })
}

pub(super) fn not_checked(timeline: &Timeline<'_>) -> Vec<String> {
    let sentence = |phrase: String| phrase[..1].to_uppercase() + &phrase[1..];
    Coverage::of(timeline, std::iter::empty()).phrases().into_iter().map(sentence).collect()
}

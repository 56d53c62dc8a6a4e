//! What follows the days: costs, spending, deadlines, open questions, people, and what was not checked.

use std::collections::{BTreeMap, HashSet};

use super::costs;
use super::row::Row;
use super::words::{prose, total};
use crate::Audience;
use crate::copy::Copy;
use oitin_core::diagnostic::wording::capitalised;
use oitin_core::model::{ExpenseCategory, Itinerary, Mode, Status};
use oitin_core::rules::own_coverage;
use oitin_core::timeline::deadlines::{Deadline, Lapse};
use oitin_core::timeline::durations::spoken;
use oitin_core::timeline::questions::question;
use oitin_core::timeline::{Commitment, Costs, Subject, Timeline};
use oitin_core::words::{name, spoken_date, spoken_time};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    ToBook,
    Booked,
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
            Topic::ToBook => "Still to book",
            Topic::Booked => "Booked",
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

pub(super) fn sections(timeline: &Timeline<'_>, unlisted: &[Row<'_>], copy: &Copy<'_>) -> Vec<Section> {
    let trip = timeline.trip;
    let handles_bookings = matches!(copy.audience, Audience::Internal | Audience::Admin);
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
    let [to_book, booked] = bookings(timeline, handles_bookings);
    let sections = [
        (Topic::ToBook, to_book),
        (Topic::Booked, booked),
        (Topic::Costs, costs::lines(timeline, copy.lacks_a_price)),
        (Topic::Spent, spent(trip)),
        (Topic::Deadlines, deadlines(timeline)),
        (Topic::OpenQuestions, if handles_bookings { open_questions(timeline) } else { Vec::new() }),
        (Topic::Unlisted, unlisted.iter().map(in_one_line).collect()),
        (Topic::Travellers, people.collect()),
        (Topic::Contacts, contacts.collect()),
        (
            Topic::Notes,
            trip.note.iter().flat_map(|note| note.lines()).map(str::to_owned).chain(private_notes).collect(),
        ),
        (
            Topic::Credits,
            trip.map_credit().map(str::to_owned).into_iter().chain(trip.timetable_credit()).collect(),
        ),
    ];
    let section = |(topic, lines): (Topic, Vec<String>)| Section {
        topic,
        lines: lines.iter().map(|line| prose(line)).filter(|line| !line.is_empty()).collect(),
    };
    sections.into_iter().map(section).filter(|section| !section.lines.is_empty()).collect()
}

/// What is still to book, and what is booked. Between them they hold every bed and ticket, for whoever `sees_bookings`.
fn bookings(timeline: &Timeline<'_>, sees_bookings: bool) -> [Vec<String>; 2] {
    let beds = timeline.days.iter().flat_map(|day| day.beds()).map(Subject::Stop);
    let happening = timeline.days.iter().flat_map(|day| day.happening()).map(|entry| entry.subject);
    let needs_a_ticket = |it: &Subject<'_>| {
        it.leg()
            .is_some_and(|leg| matches!(leg.route.mode, Mode::Fly | Mode::Train | Mode::Ferry | Mode::Bus))
    };
    let needed: HashSet<_> = beds.chain(happening.filter(needs_a_ticket)).map(Subject::key).collect();
    let is_tentative = |it: &Subject<'_>| it.status() == Some(Status::Tentative);
    let is_listed = |it: &Subject<'_>| {
        is_tentative(it)
            || (sees_bookings
                && !it.is_called_off()
                && (needed.contains(&it.key()) || it.booking().is_some()))
    };
    let mut all: Vec<(Option<jiff::civil::Date>, Subject<'_>)> =
        timeline.catalogue.definitions().filter(is_listed).map(|it| (None, it)).collect();
    let days = if all.is_empty() { Default::default() } else { timeline.first_days() };
    all.iter_mut().for_each(|(date, it)| *date = it.key().and_then(|key| days.get(&key)).map(|day| day.date));
    all.sort_by_key(|(date, _)| (date.is_none(), *date));
    let mut lists = [Vec::new(), Vec::new()];
    for (date, subject) in all {
        // A calendar or a confirmation has it because it was booked.
        let is_on_record = subject.status().is_none() && subject.origin().is_some() && subject.is_promised();
        let is_booked = subject.commitment() >= Commitment::Booked || is_on_record;
        let references = subject.bookings().filter_map(|it| it.reference.as_ref()).filter(|_| is_booked);
        let line = date.map(|it| spoken_date(it) + ": ").unwrap_or_default() + &name(subject);
        lists[usize::from(is_booked)].push(references.fold(line, |line, it| format!("{line}, {it}")));
    }
    lists
}

fn open_questions(timeline: &Timeline<'_>) -> Vec<String> {
    let of_items = timeline
        .catalogue
        .definitions()
        .filter_map(|subject| Some(format!("{}: {}", name(subject), question(subject)?)));
    let conflicts =
        timeline.entries().filter(|(_, entry)| entry.subject.id().is_some()).filter_map(|(day, entry)| {
            let runs_backwards =
                entry.start.as_ref().zip(entry.end.as_ref()).and_then(|(start, end)| end.since(start));
            let what = match entry.slack.filter(|slack| slack.is_negative()) {
                Some(slack) => format!("it clashes with what comes before it, by {}", spoken(slack)),
                None => runs_backwards
                    .filter(|it| it.is_negative())
                    .map(|_| "it ends before it starts".to_owned())?,
            };
            Some(format!("{} on {}: {what}", name(entry.subject), spoken_date(day.day.date)))
        });
    conflicts.chain(of_items).collect()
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
    all.totals
        .iter()
        .map(|range| format!("In all: {range}"))
        .chain(by_category.iter().map(|(category, costs)| format!("On {category}: {}", total(costs))))
        .collect()
}

fn deadlines(timeline: &Timeline<'_>) -> Vec<String> {
    let line = |deadline: &Deadline<'_>| format!("{}: {}", spoken_time(&deadline.at), what_lapses(deadline));
    timeline.deadlines().iter().map(line).collect()
}

pub(crate) fn what_lapses(deadline: &Deadline<'_>) -> String {
    let name = name(deadline.subject);
    match deadline.lapse {
        Lapse::Cancel => format!("last moment to cancel {name}"),
        Lapse::Hold => format!("the hold on {name} lapses"),
        Lapse::Due => name,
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
    own_coverage(timeline).phrases().iter().map(|it| capitalised(it)).collect()
}

//! The layout for whoever handles the bookings.

use super::blocks::{Block, Line, Text, section, sections};
use crate::agenda::{Agenda, Topic, price, prose};
use oitin_core::diagnostic::wording::counted;
use oitin_core::model::{Booking, Category, Mode};
use oitin_core::timeline::Subject;
use oitin_core::words::{name, plain, spoken_date, spoken_time};

fn is_a_booking(subject: Subject<'_>) -> bool {
    let is_carried = subject.leg().is_some_and(|leg| matches!(leg.route.mode, Mode::Fly | Mode::Train));
    subject.booking().is_some() || is_carried || subject.stop().is_some_and(|stop| stop.is_accommodation())
}

pub(super) fn blocks(agenda: &Agenda<'_>) -> Vec<Block> {
    let timeline = agenda.timeline;
    let days = timeline.first_days();
    let date = |subject: Subject<'_>| subject.key().and_then(|key| days.get(&key)).map(|day| day.date);
    let mut booked: Vec<Subject<'_>> = timeline
        .entries()
        .flat_map(|(_, entry)| entry.with_options())
        .map(|entry| entry.subject)
        .chain(timeline.catalogue.definitions())
        .filter(|it| is_a_booking(*it))
        .collect();
    let mut seen = std::collections::HashSet::new();
    booked.retain(|subject| seen.insert(subject.key()));

    let stays = agenda.stays();
    let deadlines = timeline.deadlines();
    let row = |subject: &Subject<'_>| {
        let stay = stays.iter().find(|stay| subject.stop().is_some_and(|stop| stop.id == *stay.id));
        let nights = stay.map(|stay| format!(", {}", counted(stay.nights, "night")));
        let when = date(*subject).map(|date| spoken_date(date) + &nights.unwrap_or_default());
        let own_name = subject.stop().map(|stop| &stop.name).into_iter();
        let providers =
            joined(own_name.chain(subject.bookings().filter_map(|it| it.provider.as_ref())).cloned());
        let own = deadlines.iter().filter(|deadline| deadline.subject.key() == subject.key());
        let cells = [
            kind(*subject) + &subject.status().map(|status| format!(" ({status})")).unwrap_or_default(),
            when.unwrap_or_default(),
            providers,
            joined(subject.bookings().filter_map(|it| it.reference.clone())),
            price(timeline.trip, *subject).unwrap_or_default(),
            joined(own.map(|deadline| spoken_time(&deadline.at))),
        ];
        cells
            .map(|text| Text {
                is_struck: subject.is_called_off() && !text.is_empty(),
                ..plain(&text).into()
            })
            .to_vec()
    };
    let columns =
        vec![("Type", 6), ("Date", 3), ("Provider", 4), ("Reference", 3), ("Cost", 3), ("Deadline", 4)];
    let mut blocks = vec![match booked.is_empty() {
        true => Block::Paragraph(vec!["Nothing is booked.".into()]),
        false => Block::Table(columns, booked.iter().map(row).collect()),
    }];
    blocks.extend(section("Who is on what", who_is_on_what(agenda, &booked)));
    let notes = booked.iter().flat_map(|it| {
        it.bookings().filter_map(|booking| booking.note.as_deref()).map(move |note| (*it, note))
    });
    blocks.extend(section(
        "Booking notes",
        notes.map(|(it, note)| vec![Text::bold(name(it)), format!(": {}", prose(note)).into()]),
    ));
    blocks.extend(sections(agenda, |topic| {
        matches!(
            topic,
            Topic::ToBook | Topic::Deadlines | Topic::OpenQuestions | Topic::Costs | Topic::Credits
        )
    }));
    blocks
}

fn joined(texts: impl Iterator<Item = String>) -> String {
    let mut texts: Vec<String> = texts.collect();
    texts.dedup();
    texts.join(", ")
}

fn kind(subject: Subject<'_>) -> String {
    let word = match subject.stop().map(|stop| stop.cat) {
        None => return name(subject),
        Some(Some(Category::Accommodation)) => "Hotel",
        Some(Some(Category::Food | Category::Drink)) => "Table",
        Some(Some(Category::Transport)) => "Transport",
        Some(_) => "Ticket",
    };
    word.to_owned()
}

fn who_is_on_what<'a>(agenda: &Agenda<'a>, booked: &[Subject<'a>]) -> Vec<Line> {
    let catalogue = &agenda.timeline.catalogue;
    let travellers = &catalogue.travellers;
    let line = |subject: &Subject<'a>| {
        let party = catalogue.party(*subject);
        let seat = |booking: &Booking| {
            Some(
                booking.who.clone()?
                    + &booking.seat.as_ref().map(|seat| format!(" ({seat})")).unwrap_or_default(),
            )
        };
        let named: Vec<String> = subject.bookings().filter_map(seat).collect();
        let going = travellers
            .names()
            .iter()
            .take(64)
            .filter(|name| travellers.named(name).is_some_and(|it| it.meets(party)));
        let names = if named.is_empty() { joined(going.map(ToString::to_string)) } else { named.join(", ") };
        (!names.is_empty()).then(|| vec![Text::bold(name(*subject)), format!(": {}", plain(&names)).into()])
    };
    booked.iter().filter(|subject| !subject.is_called_off()).filter_map(line).collect()
}

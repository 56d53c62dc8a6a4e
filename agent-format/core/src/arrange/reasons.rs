//! A plan's moves, and a conflict, in words.

use jiff::SignedDuration;
use oitin_solver::Minutes;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::bounds::{Bound, Reason};
use super::clock;
use super::draft::{Draft, since_midnight};
use super::problem::Model;
use super::remarks::{is_named_in, names_date, names_time, promises_its_kind};
use super::report::{Change, ChangeKind, Conflict};
use super::rewrite::{Arranged, Spot};
use super::unit::{Freedom, Unit};
use crate::diagnostic::Notices;
use crate::diagnostic::wording::{counted, listed, quoted};
use crate::timeline::Subject;
use crate::timeline::durations::spoken;
use crate::words::spoken_date;

/// How many members of a conflict are described.
const MOST_DESCRIBED: usize = 8;

/// The units that are out of order among those that a day had and still has.
fn out_of_order(model: &Model<'_, '_, '_>, day: usize, order: &[usize]) -> Vec<usize> {
    let units = &model.draft.units;
    let stayed = |list: &[usize], other: &[usize]| -> Vec<usize> {
        list.iter()
            .copied()
            .filter(|unit| other.contains(unit) && units[*unit].listed_on == Some(day))
            .collect()
    };
    let listed = &model.draft.days[day].listed;
    let (old, new) = (stayed(listed, order), stayed(order, listed));
    // What cannot move counts many times over, so that the others are said to have moved around it.
    let weighted = |list: &[usize]| -> Vec<usize> {
        let weight = |unit: usize| if units[unit].is_barrier || units[unit].has_fixed_time() { 8 } else { 1 };
        list.iter().flat_map(|unit| std::iter::repeat_n(*unit, weight(*unit))).collect()
    };
    let (old, weighted_new) = (weighted(&old), weighted(&new));
    let stretches = capture_diff_slices(Algorithm::Lcs, &old, &weighted_new);
    let kept: Vec<usize> = stretches
        .iter()
        .filter(|it| matches!(it, DiffOp::Equal { .. }))
        .flat_map(|it| &old[it.old_range()])
        .copied()
        .collect();
    new.into_iter().filter(|unit| !kept.contains(unit)).collect()
}

/// What keeps a unit from the time that the draft gives it.
fn cause(model: &Model<'_, '_, '_>, index: usize) -> Option<String> {
    let unit = &model.draft.units[index];
    let bounds = model.bounds(unit, unit.day);
    let inferred = || Some(since_midnight(unit.date(model.timeline), unit.entry?.start.as_ref()?));
    let stated = unit.start.or(unit.end.map(|end| end - bounds.length));
    let excludes = |bound: &&Bound| {
        let last_start = unit.end.map(|end| end - bounds.length);
        let is_outside = |time: &Minutes| !bound.starts.iter().any(|window| window.contains(time));
        let is_too_late = |time: &Minutes| bound.starts.iter().all(|window| window.end() < time);
        bound.starts.is_empty()
            || stated.iter().chain(&last_start).any(is_outside)
            || stated.is_none() && inferred().iter().any(is_too_late)
    };
    let own = bounds.all.iter().find(|bound| bound.starts.is_empty()).or(bounds.all.iter().find(excludes));
    own.map(|bound| format!("as it {}", bound.reason))
}

/// Why a unit is not on its day. For an outing, that may be any of its members.
fn why_it_leaves(model: &Model<'_, '_, '_>, index: usize) -> String {
    let is_shut_out = |index: &usize| {
        model.bounds(&model.draft.units[*index], model.draft.units[*index].day).windows().is_empty()
    };
    let shut = model.draft.going_with(index).into_iter().find(is_shut_out);
    match (cause(model, index), shut) {
        (Some(cause), _) if is_shut_out(&index) => cause,
        (_, Some(other)) => format!("with its outing to {}", model.draft.units[other].name()),
        (Some(cause), _) => format!("{cause}, and the day has no room then"),
        _ if model.draft.units[index].outing.is_some() => "with its outing".to_owned(),
        _ => "to make room and even out the days".to_owned(),
    }
}

/// A line for each two days that trade places, and a notice for each thing that stays behind.
fn trades(model: &Model<'_, '_, '_>, arranged: &Arranged, notices: &mut Notices) -> Vec<Change> {
    let draft = model.draft;
    let mut changes = Vec::new();
    for (day, other) in arranged.partners.iter().enumerate().filter_map(|(day, other)| Some((day, (*other)?)))
    {
        let stayed = draft.days[day]
            .listed
            .iter()
            .filter(|it| arranged.spots.get(it).is_some_and(|spot| spot.day == day));
        for unit in stayed
            .map(|it| &draft.units[*it])
            .filter(|it| !it.is_barrier || (it.subject.leg().is_some() && it.outing.is_some()))
        {
            let there = model.bounds(unit, other);
            let why = match there.all.iter().find(|bound| bound.starts.is_empty()) {
                _ if unit.subject.is_promised() => "is booked or fixed".to_owned(),
                _ if unit.outing.is_some_and(|it| !it.can_move) => {
                    "is part of an outing with a booking or a timetable".to_owned()
                }
                _ if !unit.can_change_day() => "is listed more than once".to_owned(),
                Some(bound) => bound.reason.to_string(),
                None if unit.is_a_meal() => {
                    "would otherwise be a second meal there, or leave this day without one".to_owned()
                }
                None => "fits better here".to_owned(),
            };
            notices.push(format!("{} stays on {}, as it {why}", unit.name(), spoken_date(draft.date(day))));
        }
        if day < other && draft.days[day].swapped_with.is_none() {
            let own = || draft.days[day].listed.iter().chain(&draft.days[other].listed).copied();
            let shut =
                own().find(|it| model.bounds(&draft.units[*it], draft.units[*it].day).windows().is_empty());
            let faulty = shut.or_else(|| own().find(|it| cause(model, *it).is_some()));
            let why =
                faulty.and_then(|it| Some(cause(model, it)?.replacen("it", &draft.units[it].name(), 1)));
            let [first, second] = [day, other].map(|it| spoken_date(draft.date(it)));
            let id = faulty
                .or(own().find(|it| !draft.units[*it].is_barrier))
                .map(|it| draft.units[it].id())
                .unwrap_or_default();
            let notes = [day, other]
                .map(|it| draft.timeline.days[it].day.note.as_ref())
                .into_iter()
                .flatten()
                .map(quoted);
            let notes =
                Some(listed(notes, "and")).filter(|it| !it.is_empty() && titles_swap(draft, [day, other]));
            let notes = notes.map(|it| format!("; {it} will head the other day")).unwrap_or_default();
            let message = format!(
                "{first} and {second} trade places, {}{notes}",
                why.as_deref().unwrap_or("as that fits both better")
            );
            changes.push(Change::made(ChangeKind::Traded, id, message));
        }
    }
    changes
}

pub(super) fn moves(model: &Model<'_, '_, '_>, arranged: &Arranged, notices: &mut Notices) -> Vec<Change> {
    let (draft, Arranged { orders, spots, partners }) = (model.draft, arranged);
    let reordered: Vec<usize> =
        orders.iter().enumerate().flat_map(|(day, order)| out_of_order(model, day, order)).collect();
    let mut changes = trades(model, arranged, notices);
    let is_told = |(index, unit): &(usize, &Unit<'_, '_>)| match unit.listed_on {
        Some(_) => !model.is_left_alone(unit.day),
        None => spots.contains_key(index),
    };
    let mut units: Vec<(usize, &Unit<'_, '_>)> = draft.units.iter().enumerate().filter(is_told).collect();
    // Ideas are told in the order in which they will be seen.
    units.sort_by_key(|(index, unit)| {
        spots.get(index).filter(|_| unit.listed_on.is_none()).map(|it| (it.day, it.start))
    });
    for (index, unit) in units {
        if unit.entry.is_none() && unit.listed_on.is_some() {
            continue;
        }
        let name = unit.name();
        let from = unit.listed_on.map_or("no day".to_owned(), |day| spoken_date(draft.date(day)));
        let because = |otherwise: &str| cause(model, index).unwrap_or(otherwise.to_owned());
        let to_fit = if model.setting.wishes.shortest { "for a shorter way" } else { "to make the day fit" };
        let Some(spot) = spots.get(&index) else {
            let mut message = format!("{name}: from {from}, {}", because("to make room"));
            // A stop stays in the file, but an option that is only a line of text goes with its choice.
            for option in unit.entry.into_iter().flat_map(|entry| entry.with_options()) {
                if let Subject::Note(text) = option.subject {
                    message += &format!("; its option \"{text}\" goes with it");
                }
            }
            changes.push(Change::made(ChangeKind::Dropped, unit.id(), message));
            stale_notes(draft, arranged, index, notices);
            continue;
        };
        let old = [unit.start, unit.end];
        let new =
            [(unit.start.is_some() || spot.gets_a_time).then_some(spot.start), unit.end.map(|_| spot.end)];
        let is_traded =
            unit.listed_on.is_some_and(|day| partners[day] == Some(spot.day)) && !unit.is_wished();
        let at = new[0].map(|time| format!(" at {}", clock(time))).unwrap_or_default();
        let place = || {
            let before = orders[spot.day]
                .iter()
                .take_while(|other| **other != index)
                .map(|other| &draft.units[*other]);
            let place = before.filter(|it| it.party.meets(unit.party)).last().filter(|it| !it.is_bed());
            place.map_or("first".to_owned(), |other| format!("after {}", other.name()))
        };
        let (kind, change) = if unit.listed_on.is_none() {
            let date = spoken_date(draft.date(spot.day));
            let guess = model
                .guessed_length(unit, spot.day)
                .map(|it| format!(", for an estimated {}", spoken(SignedDuration::from_mins(it.into()))));
            match model.setting.wishes.put.iter().any(|put| put.id == unit.id()) {
                true => (ChangeKind::Moved, format!("{date}{at}, {}{}", place(), guess.unwrap_or_default())),
                false => (ChangeKind::Placed, format!("{date}{at}{}", guess.unwrap_or_default())),
            }
        } else if unit.listed_on != Some(spot.day) {
            let reason = match spot.day == unit.day {
                true => "as asked".to_owned(),
                false if is_traded => "with its day".to_owned(),
                false => why_it_leaves(model, index),
            };
            let was = old[0]
                .filter(|_| old[0] != new[0])
                .map(|time| format!(" at {}", clock(time)))
                .unwrap_or_default();
            let zone = unit.subject.stop().and_then(|stop| model.new_zone(unit, stop, spot.day));
            let zone = zone.map(|zone| format!("; it keeps the clock of {zone}")).unwrap_or_default();
            (
                ChangeKind::Moved,
                format!("{from}{was} → {}{at}, {reason}{zone}", spoken_date(draft.date(spot.day))),
            )
        } else if reordered.contains(&index) {
            let reason = if unit.is_placed { "as asked".to_owned() } else { because(to_fit) };
            (
                ChangeKind::Reordered,
                format!(
                    "now {} on {from}{}{}, {reason}",
                    place(),
                    at.replace(" at", ", at"),
                    old[0]
                        .filter(|_| old[0] != new[0])
                        .map(|it| format!(" and not {}", clock(it)))
                        .unwrap_or_default()
                ),
            )
        } else if spot.gets_a_time {
            let why = model
                .bounds(unit, spot.day)
                .all
                .iter()
                .rfind(|it| !matches!(it.reason, Reason::Day(..)))
                .map(|it| format!(", as it {}", it.reason));
            (ChangeKind::Retimed, format!("now{at} on {from}{}", why.unwrap_or_default()))
        } else if old != new && unit.freedom > Freedom::Fixed {
            let span = |times: [Option<Minutes>; 2]| {
                times.into_iter().flatten().map(clock).collect::<Vec<_>>().join("–")
            };
            (ChangeKind::Retimed, format!("{} → {} on {from}, {}", span(old), span(new), because(to_fit)))
        } else {
            continue;
        };
        let follows = is_traded || (kind == ChangeKind::Moved && unit.is_barrier);
        changes.push(Change {
            is_a_move: !follows,
            ..Change::made(kind, unit.id(), format!("{name}: {change}"))
        });
        stale_notes(draft, arranged, index, notices);
        if model.bounds(unit, spot.day).safe(unit).is_some_and(|safe| !safe.contains(&spot.start)) {
            notices.push(format!(
                "the hours of {name} are not known, so check that it is open at {}",
                clock(spot.start)
            ));
        }
    }
    notices.dedup();
    changes
}

/// Whether the notes of two swapped days can go with their plans.
pub(super) fn titles_swap(draft: &Draft<'_, '_>, days: [usize; 2]) -> bool {
    let days = days.map(|day| draft.timeline.days[day].day);
    !days.iter().any(|day| day.note.as_ref().is_some_and(|note| names_date(note, day.date)))
}

/// Points out the notes that speak of where a unit was.
fn stale_notes(draft: &Draft<'_, '_>, arranged: &Arranged, index: usize, notices: &mut Notices) {
    let spot: Option<Spot> = arranged.spots.get(&index).copied();
    let unit = &draft.units[index];
    let Some(day) = unit.listed_on else { return };
    let (date, name) = (draft.date(day), unit.name());
    let has_left = spot.is_none_or(|spot| spot.day != day);
    let remarks =
        draft.days[day].remarks.iter().filter(|it| it.about == Some(index) || it.beside == Some(index));
    let own_notes = unit
        .stops()
        .into_iter()
        .filter(|_| spot.is_some())
        .flat_map(|it| [Some(it.goal.as_str()), it.note.as_deref()]);
    let texts = own_notes
        .flatten()
        .map(|text| (text, true))
        .chain(remarks.flat_map(|it| it.texts().map(|text| (text, it.about == Some(index)))));
    for (text, is_about_it) in texts {
        let times = [unit.start.zip(spot.map(|it| it.start)), unit.end.zip(spot.map(|it| it.end))];
        let old_time = times.into_iter().flatten().find(|(old, new)| old != new && names_time(text, *old));
        let stale = match old_time {
            Some((old, _)) => format!("names its old time, {}", clock(old)),
            None if spot.is_none() && is_about_it => "is left, though it is dropped".to_owned(),
            None if has_left && is_about_it && names_date(text, date) => {
                format!("names its old day, {}", spoken_date(date))
            }
            None => continue,
        };
        notices.push(format!("a note about {name} {stale}: {}", quoted(text)));
    }
    // A day's note goes along when the day trades places.
    let title_day = arranged.partners[day].filter(|other| titles_swap(draft, [day, *other])).unwrap_or(day);
    let others = arranged.orders[title_day].iter().map(|it| &draft.units[*it]);
    let title = draft.timeline.days[day]
        .day
        .note
        .as_ref()
        .filter(|_| spot.is_none_or(|it| it.day != title_day) && !unit.is_barrier);
    if let Some(title) = title.filter(|it| is_named_in(unit, it) || promises_its_kind(unit, others, it)) {
        notices.push(format!(
            "the note of {} still speaks of {name}: {}",
            spoken_date(draft.date(title_day)),
            quoted(title)
        ));
    }
}

/// What binds one member of a conflict.
fn described<'a>(model: &Model<'_, '_, 'a>, unit: &Unit<'_, 'a>, is_alone: bool) -> String {
    if let Some(time) = unit.left_at {
        return format!("{} is left at {}", unit.name(), clock(time));
    }
    let bounds = model.bounds(unit, unit.day);
    let is_shut = bounds.all.iter().any(|bound| matches!(bound.reason, Reason::Closed(..) | Reason::Rain));
    let matters = |reason: &&Reason| match reason {
        Reason::Closed(..) | Reason::Rain => true,
        Reason::Day(..) => is_alone && !is_shut,
        _ => !is_shut,
    };
    let length = spoken(SignedDuration::from_mins(bounds.length.into()));
    let takes = (bounds.length > 0 && !is_shut).then(|| format!("takes {length}"));
    let facts: Vec<String> = takes
        .into_iter()
        .chain(bounds.all.iter().map(|it| &it.reason).filter(matters).map(Reason::to_string))
        .collect();
    format!(
        "{} {}",
        unit.name(),
        if facts.is_empty() { "is on the way".to_owned() } else { listed(facts, "and") }
    )
}

pub(super) fn conflict(model: &Model<'_, '_, '_>, members: &[usize]) -> Conflict {
    let draft = model.draft;
    let units = || members.iter().map(|unit| &draft.units[*unit]);
    let mut dates: Vec<String> = units().map(|unit| spoken_date(draft.date(unit.day))).collect();
    dates.dedup();
    let mut facts: Vec<String> =
        units().take(MOST_DESCRIBED).map(|unit| described(model, unit, members.len() == 1)).collect();
    facts.extend(
        (members.len() > MOST_DESCRIBED).then(|| format!("and {} more", members.len() - MOST_DESCRIBED)),
    );
    let mut message = match members {
        [] => "the journeys of a day are more than the request's `daily` allows".to_owned(),
        [_] => format!("on {}, {}", dates[0], facts[0]),
        _ => format!(
            "{} do not fit on {}, with the ways between them: {}",
            counted(members.len(), "thing"),
            listed(dates, "and"),
            facts.join("; ")
        ),
    };

    message.extend(model.last_departures(members).iter().take(MOST_DESCRIBED).map(|it| format!(". {it}")));
    let movable = || members.iter().filter(|unit| draft.units[**unit].can_change_day());
    let has_room_elsewhere = movable().any(|unit| model.other_slots(*unit).next().is_some());
    if movable().next().is_some() && draft.days.len() > 1 {
        let is_only_meals = movable().all(|unit| draft.units[*unit].is_a_meal());
        message += match (has_room_elsewhere, is_only_meals) {
            (false, _) => ". No other day that is spent nearby would do",
            (true, true) => ". No other day that is spent nearby has room for that meal",
            (true, false) => ". No other day that is spent nearby has room",
        };
    }
    let one = if members.len() == 1 { "it" } else { "one" };
    let is_spare = |unit: &usize| model.can_be_spared(&draft.units[*unit]);
    let is_pinned = |unit: &Unit<'_, '_>| model.setting.wishes.keep_times.contains(&unit.id());
    let has_limits = model.daily().is_some() && units().any(|unit| !unit.has_fixed_time());
    let can_drop = members.iter().any(is_spare) && !model.setting.wishes.drop;
    let remedies = [
        (can_drop, format!("let {one} be dropped")),
        (movable().next().is_some(), format!("replace {one}")),
        (movable().next().is_some(), "add a day".to_owned()),
        (units().any(|unit| unit.is_wished()), "choose another day".to_owned()),
        (units().any(is_pinned), "choose another time".to_owned()),
        (
            units().any(|unit| unit.freedom == Freedom::Fixed && !is_pinned(unit)),
            "change what is booked or fixed".to_owned(),
        ),
        (has_limits, "widen the request's `daily`".to_owned()),
    ];
    let remedies: Vec<String> =
        remedies.into_iter().filter(|(helps, _)| *helps).map(|(_, remedy)| remedy).collect();
    let remedy = if remedies.is_empty() {
        "spread the day's journeys over more days".to_owned()
    } else {
        listed(remedies, "or")
    };
    let mut refs: Vec<String> = units().map(Unit::id).collect();
    refs.dedup();
    Conflict { refs, can_drop, message: format!("{message}. To free that, {remedy}") }
}

/// For a search that found no plan, and could not prove that there is none.
pub(super) fn without_room(model: &Model<'_, '_, '_>, homeless: &[usize]) -> Conflict {
    let units = || homeless.iter().map(|unit| &model.draft.units[*unit]);
    let mut names: Vec<String> = units().take(MOST_DESCRIBED).map(Unit::name).collect();
    names.extend(
        (homeless.len() > MOST_DESCRIBED).then(|| format!("{} more", homeless.len() - MOST_DESCRIBED)),
    );
    let can_drop = units().any(|unit| model.can_be_spared(unit)) && !model.setting.wishes.drop;
    let what = if names.is_empty() { "all that is booked or fixed".to_owned() } else { listed(names, "and") };
    let remedy =
        if can_drop { "let some stops be dropped, or add a day" } else { "take something out, or add a day" };
    Conflict {
        refs: units().map(Unit::id).collect(),
        can_drop,
        message: format!("the best plan that was found has no room for {what}. To free that, {remedy}"),
    }
}

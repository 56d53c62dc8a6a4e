//! The times for a given order.

use crate::day::{Day, FAR, Node};
use crate::problem::{Minutes, Placed};

/// The start and the end to aim at.
type Aim = (Option<Minutes>, Option<Minutes>);

/// The times that shift least. Where travellers part, each visit in turn gets as near to its own as it can.
pub(crate) fn times(day: &Day<'_>, order: &[usize], steps: &[(usize, usize)]) -> Vec<Placed> {
    let wishes: Vec<Aim> = order.iter().map(|node| (day.nodes[*node].start, day.nodes[*node].end)).collect();
    // A timetable is slow to ask, and looking back from the evening would ask it about every hour.
    if day.groups == 1 && has_a_timetable(day, order) {
        return exactly(day, order, &wishes)
            .or_else(|| exactly(day, order, &least_shift(day, order)))
            .unwrap_or_else(|| towards(day, order, steps, &wishes));
    }
    let greedy = towards(day, order, steps, &wishes);
    let is_kept = |((start, end), it): (&Aim, &Placed)| {
        start.is_none_or(|start| start == it.start) && end.is_none_or(|end| end == it.end)
    };
    if day.groups > 1 || wishes.iter().zip(&greedy).all(is_kept) {
        return greedy;
    }
    towards(day, order, steps, &least_shift(day, order))
}

fn has_a_timetable(day: &Day<'_>, order: &[usize]) -> bool {
    order.windows(2).any(|pair| day.way(pair[0], pair[1]).timetable.is_some())
}

/// Each visit at its aim, or as early as it can be if it has none. `None` if that does not fit.
fn exactly(day: &Day<'_>, order: &[usize], aims: &[Aim]) -> Option<Vec<Placed>> {
    let mut placed: Vec<Placed> = Vec::with_capacity(order.len());
    for (position, (start, end)) in aims.iter().enumerate() {
        let (node, free) = (&day.nodes[order[position]], placed.last().map_or(-FAR, |it| it.end));
        let earliest =
            node.first_start(day.arrival(order[..position].last().copied(), order[position], free))?;
        let start = start.unwrap_or(earliest);
        let end = end.unwrap_or(start + node.length);
        let is_open = node.windows.iter().any(|it| it.contains(&start) && it.contains(&(end - node.length)));
        placed.push((is_open && earliest <= start && start + node.length <= end).then_some(Placed {
            visit: node.visit,
            start,
            end,
        })?);
    }
    Some(placed)
}

/// Puts each visit as near to its aim as those before it allow, leaving room for those after it.
fn towards(day: &Day<'_>, order: &[usize], steps: &[(usize, usize)], aims: &[Aim]) -> Vec<Placed> {
    let node = |position: usize| &day.nodes[order[position]];

    let mut latest_end = vec![FAR; order.len()];
    let latest_start = |position: usize, end: Minutes| {
        node(position).last_start(end - node(position).length).unwrap_or(-FAR)
    };
    for &(from, to) in steps.iter().rev() {
        latest_end[from] =
            latest_end[from].min(day.last_leave(order[from], order[to], latest_start(to, latest_end[to])));
    }

    let mut placed: Vec<Placed> = Vec::with_capacity(order.len());
    for (position, (start, end)) in aims.iter().enumerate() {
        let here = node(position);
        let inbound = steps.iter().filter(|(_, to)| *to == position);
        let ready = inbound
            .map(|&(from, to)| day.arrival(Some(order[from]), order[to], placed[from].end))
            .max()
            .unwrap_or(-FAR);
        let earliest = here.first_start(ready).unwrap_or(ready);
        let latest = latest_start(position, latest_end[position]);
        let aim = start.unwrap_or(earliest).min(latest).max(earliest);
        let near = [here.first_start(aim), here.last_start(aim)].into_iter().flatten();
        let start = near.min_by_key(|time| (time - aim).abs()).unwrap_or(earliest);
        let window = here.windows.iter().find(|window| window.contains(&start));
        let limit = (window.map_or(start, |it| *it.end()) + here.length).min(latest_end[position]);
        let end = end.unwrap_or(-FAR).min(limit).max(start + here.length);
        placed.push(Placed { visit: here.visit, start, end });
    }
    placed
}

/// The best that a visit and those before it can do, if it is over by some mark.
#[derive(Clone, Copy)]
struct Best {
    shift: i64,
    start: Minutes,
    end: Minutes,
}

/// Take from each time the lengths and ways before it, and what is left is the waiting so far, which never falls.
/// At its best it equals that of some wish or some edge of a window, so only those marks need be tried.
fn marks(day: &Day<'_>, order: &[usize]) -> Vec<Vec<Minutes>> {
    let mut offsets = vec![0];
    for pair in order.windows(2) {
        offsets
            .push(offsets[offsets.len() - 1] + day.nodes[pair[0]].length + day.way(pair[0], pair[1]).minutes);
    }
    let mut marks = Vec::new();
    for (node, offset) in order.iter().map(|node| &day.nodes[*node]).zip(&offsets) {
        let edges = node.windows.iter().chain(&node.safe).flat_map(|window| [*window.start(), *window.end()]);
        marks.extend(edges.chain(wishes(node)).map(|it| it - offset));
    }
    marks.sort_unstable();
    marks.dedup();
    offsets.iter().map(|offset| marks.iter().map(|mark| mark + offset).collect()).collect()
}

/// The starts at which it would keep its start, and its end.
fn wishes(node: &Node<'_>) -> impl Iterator<Item = Minutes> {
    node.start.into_iter().chain(node.end.map(|end| end - node.length))
}

/// With a timetable the waiting can fall, so every minute is a mark. But no visit gains by being later than the wishes
/// up to it push it, or earlier than those from it on.
fn minutes(day: &Day<'_>, order: &[usize]) -> Vec<Vec<Minutes>> {
    const MOST: Minutes = 48 * 60;
    let (mut bounds, mut free) = (Vec::new(), -FAR);
    for (position, index) in order.iter().enumerate() {
        let (node, ready) =
            (&day.nodes[*index], day.arrival(order[..position].last().copied(), *index, free));
        let wanted = wishes(node).fold(ready, Minutes::max);
        let high = node.first_start(wanted).or(node.last_start(FAR)).unwrap_or(wanted);
        bounds.push(high);
        free = high + node.length;
    }
    let (mut marks, mut due) = (vec![Vec::new(); order.len()], FAR);
    for (position, index) in order.iter().enumerate().rev() {
        let (node, high) = (&day.nodes[*index], bounds[position]);
        let wanted = wishes(node).fold(high, Minutes::min);
        let next = order
            .get(position + 1)
            .filter(|next| day.arrival(Some(*index), **next, wanted + node.length) > due);
        let wanted = next.map_or(wanted, |next| day.last_leave(*index, *next, due) - node.length);
        due = node.last_start(wanted).or(node.first_start(-FAR)).unwrap_or(wanted);
        marks[position].extend(due.max(high - MOST)..=high);
    }
    marks
}

fn least_shift(day: &Day<'_>, order: &[usize]) -> Vec<Aim> {
    let marks = if has_a_timetable(day, order) { minutes(day, order) } else { marks(day, order) };
    let none = Best { shift: i64::MAX / 4, start: 0, end: 0 };
    // For each visit, the best by each of its marks, with the arrival at the next visit from there.
    let mut table: Vec<Vec<(Best, Minutes)>> = Vec::with_capacity(order.len());
    for (position, marks) in marks.iter().enumerate() {
        let node = &day.nodes[order[position]];
        let (mut row, mut best, mut begun, mut open) = (Vec::with_capacity(marks.len()), none, none, None);
        let mut before = table.last().map(|row| row.iter().peekable());
        let mut so_far = if position == 0 { 0 } else { none.shift };
        for &time in marks {
            while let Some((best, _)) = before.as_mut().and_then(|row| row.next_if(|it| it.1 <= time)) {
                so_far = best.shift;
            }
            // A visit ends in the window in which it began.
            let window = node.windows.iter().position(|window| window.contains(&time));
            if std::mem::replace(&mut open, window) != window {
                begun = none;
            }
            let end = time + node.length;
            if window.is_some() {
                // On a tie the later time wins, so that a day grows towards its evening.
                let shift = so_far + day.shift_of_start(node, time);
                if shift <= begun.shift {
                    begun = Best { shift, start: time, end };
                }
                let shift = begun.shift + day.shift(node.end, end);
                if shift <= best.shift {
                    best = Best { shift, end, ..begun };
                }
            }
            row.push((
                best,
                order.get(position + 1).map_or(end, |next| day.arrival(Some(order[position]), *next, end)),
            ));
        }
        table.push(row);
    }

    let (mut aims, mut due) = (Vec::new(), Minutes::MAX);
    for (node, row) in order.iter().map(|node| &day.nodes[*node]).zip(&table).rev() {
        let Best { start, end, .. } = row.iter().rfind(|it| it.1 <= due).map_or(none, |it| it.0);
        aims.push((node.start.map(|_| start), node.end.map(|_| end)));
        due = start;
    }
    aims.reverse();
    aims
}

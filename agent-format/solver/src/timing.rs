//! The times for a given order.

use crate::day::{Day, FAR};
use crate::problem::{Minutes, Placed};

/// The start and the end to aim at.
type Aim = (Option<Minutes>, Option<Minutes>);

/// The times that shift least. Where travellers part, each visit in turn gets as near to its own as it can.
pub(crate) fn times(day: &Day<'_>, order: &[usize], steps: &[(usize, usize)]) -> Vec<Placed> {
    let wishes: Vec<Aim> = order.iter().map(|node| (day.nodes[*node].start, day.nodes[*node].end)).collect();
    let greedy = towards(day, order, steps, &wishes);
    let is_kept = |((start, end), it): (&Aim, &Placed)| {
        start.is_none_or(|start| start == it.start) && end.is_none_or(|end| end == it.end)
    };
    if day.groups > 1 || wishes.iter().zip(&greedy).all(is_kept) {
        return greedy;
    }
    towards(day, order, steps, &least_shift(day, order))
}

/// Puts each visit as near to its aim as those before it allow, leaving room for those after it.
fn towards(day: &Day<'_>, order: &[usize], steps: &[(usize, usize)], aims: &[Aim]) -> Vec<Placed> {
    let node = |position: usize| &day.nodes[order[position]];
    let travel = |from: usize, to: usize| day.way(order[from], order[to]).minutes;
    let mut latest_end = vec![FAR; order.len()];
    let latest_start = |position: usize, end: Minutes| {
        node(position).last_start(end - node(position).length).unwrap_or(-FAR)
    };
    for &(from, to) in steps.iter().rev() {
        latest_end[from] = latest_end[from].min(latest_start(to, latest_end[to]) - travel(from, to));
    }

    let mut placed: Vec<Placed> = Vec::with_capacity(order.len());
    for (position, (start, end)) in aims.iter().enumerate() {
        let here = node(position);
        let inbound = steps.iter().filter(|(_, to)| *to == position);
        let ready = inbound.map(|&(from, to)| placed[from].end + travel(from, to)).max().unwrap_or(-FAR);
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
    start_mark: usize,
    end_mark: usize,
}

/// Take from each time the lengths and ways before it, and what is left is the waiting so far, which never falls.
/// At its best it equals that of some wish or some edge of a window, so only those marks are tried.
fn least_shift(day: &Day<'_>, order: &[usize]) -> Vec<Aim> {
    let mut offsets = vec![0];
    for pair in order.windows(2) {
        offsets
            .push(offsets[offsets.len() - 1] + day.nodes[pair[0]].length + day.way(pair[0], pair[1]).minutes);
    }
    let chain = || order.iter().map(|node| &day.nodes[*node]).zip(&offsets);
    let mut marks = Vec::new();
    for (node, offset) in chain() {
        let edges = node.windows.iter().chain(&node.safe).flat_map(|window| [*window.start(), *window.end()]);
        marks.extend(
            edges.chain(node.start).chain(node.end.map(|end| end - node.length)).map(|it| it - offset),
        );
    }
    marks.sort_unstable();
    marks.dedup();

    let none = Best { shift: i64::MAX / 4, start_mark: 0, end_mark: 0 };
    let mut table: Vec<Vec<Best>> = Vec::new();
    for (node, offset) in chain() {
        let (mut row, mut best, mut begun, mut open) = (Vec::with_capacity(marks.len()), none, none, None);
        for (mark, time) in marks.iter().map(|mark| mark + offset).enumerate() {
            // A visit ends in the window in which it began.
            let window = node.windows.iter().position(|window| window.contains(&time));
            if std::mem::replace(&mut open, window) != window {
                begun = none;
            }
            if window.is_some() {
                // On a tie the later time wins, so that a day grows towards its evening.
                let shift =
                    table.last().map_or(0, |before| before[mark].shift) + day.shift_of_start(node, time);
                if shift <= begun.shift {
                    begun = Best { shift, start_mark: mark, end_mark: mark };
                }
                let shift = begun.shift + day.shift(node.end, time + node.length);
                if shift <= best.shift {
                    best = Best { shift, end_mark: mark, ..begun };
                }
            }
            row.push(best);
        }
        table.push(row);
    }

    let mut mark = marks.len() - 1;
    let mut aims = Vec::new();
    for ((node, offset), row) in chain().zip(&table).rev() {
        let Best { start_mark, end_mark, .. } = row[mark];
        let (start, end) = (marks[start_mark] + offset, marks[end_mark] + offset + node.length);
        aims.push((node.start.map(|_| start), node.end.map(|_| end)));
        mark = start_mark;
    }
    aims.reverse();
    aims
}

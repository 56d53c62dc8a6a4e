//! Making the times that shift do so by round amounts, where there is room.

use crate::day::{Day, FAR};
use crate::problem::{Minutes, Placed};

/// The same order with each shift a multiple of `step`, and every time that was kept still kept. `None` if that
/// does not fit.
pub(crate) fn rounded(
    mut day: Day<'_>,
    order: &[usize],
    placed: &[Placed],
    step: Minutes,
) -> Option<Vec<Placed>> {
    for (node, placed) in order.iter().zip(placed) {
        let node = &mut day.nodes[*node];
        let Some(wish) = node.start else { continue };
        let (least, mut start, mut end) = (node.length, placed.start, placed.end);
        let (keeps_start, keeps_end) = (wish == start, node.end == Some(end));
        // A visit that lasts longer than it must can give up the odd minutes.
        if keeps_end {
            start =
                Some(start + (wish - start).rem_euclid(step)).filter(|it| it + least <= end).unwrap_or(start);
        } else if let Some(planned) = node.end {
            let odd = (end - start - (planned - wish)).rem_euclid(step);
            end = (end - odd).max(start + least);
        }
        node.length = end - start;
        node.windows = if keeps_start || keeps_end {
            vec![start..=start].into()
        } else {
            let near = (-2 * step..=2 * step).map(|it| wish + (start - wish) / step * step + it * step);
            let is_open = |time: &Minutes| {
                node.windows.iter().any(|it| it.contains(time) && it.contains(&(time + node.length - least)))
            };
            near.filter(is_open).map(|time| time..=time).collect()
        };
    }
    let steps = day.steps(order);
    let mut ends: Vec<Minutes> = Vec::new();
    for (position, node) in order.iter().enumerate() {
        let inbound = steps.iter().filter(|(_, to)| *to == position);
        let ready = inbound.map(|(from, _)| day.arrival(Some(order[*from]), *node, ends[*from])).max();
        ends.push(day.nodes[*node].first_start(ready.unwrap_or(-FAR))? + day.nodes[*node].length);
    }
    Some(day.timed(order).placed)
}

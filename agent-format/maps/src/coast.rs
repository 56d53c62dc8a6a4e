//! The sea. The map has only its shore, drawn with the water on the right.

use oitin_streets::Spot;

use crate::format::Bounds;
use crate::lines::joined;

/// How far round the frame a point is, clockwise from the north-west corner, with 1 for each side. One inside counts as
/// the nearest point of the frame, which is given too.
fn on_the_frame([lat, lng]: Spot, Bounds([south, west], [north, east]): Bounds) -> (f64, Spot) {
    let (right, down) =
        (f64::from(lng - west) / f64::from(east - west), f64::from(north - lat) / f64::from(north - south));
    let sides = [
        (north - lat, right, [north, lng]),
        (east - lng, 1.0 + down, [lat, east]),
        (lat - south, 3.0 - right, [south, lng]),
        (lng - west, 4.0 - down, [lat, west]),
    ];
    sides.into_iter().min_by_key(|side| side.0).map_or((0.0, [lat, lng]), |(_, round, spot)| (round, spot))
}

/// The part of a step that is within the frame, by Liang and Barsky's method.
fn clipped([from, to]: [Spot; 2], frame: Bounds) -> Option<[Spot; 2]> {
    let step = [0, 1].map(|axis| f64::from(to[axis]) - f64::from(from[axis]));
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for axis in (0..2).filter(|axis| step[*axis] != 0.0) {
        let [low, high] =
            [frame.0, frame.1].map(|corner| (f64::from(corner[axis]) - f64::from(from[axis])) / step[axis]);
        (enters, leaves) = (enters.max(low.min(high)), leaves.min(low.max(high)));
    }
    let at = |share: f64| [0, 1].map(|axis| (f64::from(from[axis]) + share * step[axis]).round() as i32);
    (enters < leaves && frame.touch(Bounds::of(&[from, to]))).then(|| [at(enters), at(leaves)])
}

/// The outlines of the sea and of its islands within a frame.
pub(crate) fn sea(shores: &[Vec<Spot>], frame: Bounds) -> Vec<Vec<Spot>> {
    let steps = shores
        .iter()
        .flat_map(|shore| shore.windows(2))
        .filter_map(|step| clipped([step[0], step[1]], frame));
    let lines = joined(steps.filter(|[from, to]| from != to).map(Vec::from).collect(), false);
    let (mut rings, mut open): (Vec<_>, Vec<_>) =
        lines.into_iter().partition(|line| line.first() == line.last());
    let Bounds([south, west], [north, east]) = frame;
    let corners = [[north, west], [north, east], [south, east], [south, west]];
    if open.is_empty() && !rings.is_empty() {
        rings.push(corners.to_vec());
    }
    // From where a shore leaves the frame, the sea goes on clockwise along it to where the next comes in.
    while let Some(mut ring) = open.pop() {
        loop {
            let (leaves, exit) = on_the_frame(ring[ring.len() - 1], frame);
            let gap = |line: &Vec<Spot>| (on_the_frame(line[0], frame).0 - leaves).rem_euclid(4.0);
            let next = (0..open.len())
                .filter(|it| gap(&open[*it]) < gap(&ring))
                .min_by(|a, b| gap(&open[*a]).total_cmp(&gap(&open[*b])));
            let line = next.map_or(&ring, |next| &open[next]);
            let (passed, entry) =
                (leaves as usize + 1..=(leaves + gap(line)) as usize, on_the_frame(line[0], frame).1);
            ring.extend([exit].into_iter().chain(passed.map(|corner| corners[corner % 4])).chain([entry]));
            let Some(next) = next else { break };
            ring.extend(open.swap_remove(next));
        }
        rings.push(ring);
    }
    rings
}

#[cfg(test)]
mod tests {
    use super::{Bounds, sea};

    #[test]
    fn the_water_is_on_the_right_of_the_shore() {
        let frame = Bounds([0, 0], [100, 100]);
        let eastwards = [vec![[40, -50], [40, 50]], vec![[40, 50], [40, 150]]];
        assert_eq!(Bounds::of(&sea(&eastwards, frame)[0]), Bounds([0, 0], [40, 100]));
        assert_eq!(Bounds::of(&sea(&[vec![[40, 150], [40, -50]]], frame)[0]), Bounds([40, 0], [100, 100]));
        let strait = [vec![[60, -50], [60, 150]], vec![[30, 150], [30, -50]]];
        assert_eq!(
            sea(&strait, frame).iter().map(Bounds::of).collect::<Vec<_>>(),
            [Bounds([30, 0], [60, 100])]
        );
        let island = [vec![[40, 40], [40, 60], [60, 50], [40, 40]]];
        assert_eq!(
            sea(&island, frame).iter().map(Bounds::of).collect::<Vec<_>>(),
            [Bounds([40, 40], [60, 60]), frame]
        );
        assert!(sea(&[vec![[140, 0], [140, 100]]], frame).is_empty());
    }
}

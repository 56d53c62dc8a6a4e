//! Lines that the map has in pieces.

use oitin_streets::Spot;
use rustc_hash::FxHashMap;

/// Joins pieces that end where another begins, or where it ends too if they `may_turn`.
pub(crate) fn joined(mut pieces: Vec<Vec<Spot>>, may_turn: bool) -> Vec<Vec<Spot>> {
    pieces.retain(|piece| piece.len() > 1);
    let mut by_tip: FxHashMap<Spot, Vec<usize>> = FxHashMap::default();
    for (number, piece) in pieces.iter().enumerate() {
        [piece[0], piece[piece.len() - 1]]
            .into_iter()
            .for_each(|tip| by_tip.entry(tip).or_default().push(number));
    }
    let mut lines = Vec::new();
    for number in 0..pieces.len() {
        let mut line = std::mem::take(&mut pieces[number]);
        // It grows at its end, and is then turned round to grow at its start.
        for is_turned in [false, true] {
            while let Some(tip) = line.last().copied().filter(|tip| *tip != line[0]) {
                let fits = |it: &&usize| {
                    let near = if is_turned { pieces[**it].last() } else { pieces[**it].first() };
                    near.is_some_and(|near| *near == tip || may_turn)
                };
                let Some(next) = by_tip.get(&tip).and_then(|numbers| numbers.iter().find(fits)) else {
                    break;
                };
                let mut piece = std::mem::take(&mut pieces[*next]);
                if piece[0] != tip {
                    piece.reverse();
                }
                line.extend(&piece[1..]);
            }
            line.reverse();
        }
        lines.extend((!line.is_empty()).then_some(line));
    }
    lines
}

//! Why a problem has no plan.

use crate::fit::Search;
use crate::problem::Problem;
use crate::routes::Known;

/// For an impossible problem, visits that cannot all happen, though they can without any one of them. If the work runs
/// out the set is still impossible, but may be larger.
pub fn conflict(problem: &Problem<'_>) -> Vec<usize> {
    let known = Known::new(problem);
    let mut search = Search::new(&known);
    let mut are_impossible = |visits: &[usize]| {
        let mut waived = vec![true; problem.visits.len()];
        visits.iter().for_each(|visit| waived[*visit] = false);
        search.is_impossible_without(waived)
    };
    let mut kept: Vec<usize> = (0..problem.visits.len()).collect();
    let mut shut = kept.iter().filter(|visit| problem.visits[**visit].slots[0].windows.is_empty());
    if let Some(alone) = shut.find(|visit| are_impossible(&[**visit])) {
        return vec![*alone];
    }
    // Large pieces go first, so that a long trip takes few trials.
    let mut size = kept.len();
    loop {
        size = size.div_ceil(2);
        let mut end = kept.len();
        while end > 0 {
            let start = end.saturating_sub(size);
            let rest = [&kept[..start], &kept[end..]].concat();
            if are_impossible(&rest) {
                kept = rest;
            }
            end = start;
        }
        if size <= 1 {
            return kept;
        }
    }
}

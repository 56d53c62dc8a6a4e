//! Which stop or route of one version of a trip is which of another.

use std::collections::{HashMap, VecDeque};

use crate::sensitive::folded::essence;
use crate::timeline::Subject;

/// What it is called, whatever its id.
fn name(subject: Subject<'_>) -> String {
    match subject {
        Subject::Route(leg) => format!("{} {:?}", leg.route.mode, leg.end_names().map(essence)),
        _ => subject.stop().map(|stop| essence(&stop.name)).unwrap_or_default(),
    }
}

fn id(subject: Subject<'_>) -> String {
    format!("{:?}", subject.key())
}

fn times(subject: Subject<'_>) -> String {
    format!("{:?}", [subject.arr(), subject.dep()].map(|time| time.map(|time| (time.date(), time.time()))))
}

/// For each of `new`, the index of the one of `old` that it is. Each of those is used once, so that a second "Lunch" is not
/// taken for the first. `may_be_renamed` decides for two whose names differ.
pub fn pair_up(
    old: &[Subject<'_>],
    new: &[Subject<'_>],
    may_be_renamed: fn(Subject<'_>, Subject<'_>) -> bool,
) -> Vec<Option<usize>> {
    let keys: [fn(Subject<'_>) -> Option<String>; 6] = [
        |it| Some(name(it) + &id(it) + &times(it)),
        |it| Some(name(it) + &times(it)),
        |it| Some(name(it) + &id(it)),
        |it| Some(it.stop()?.place_id.as_ref()?.to_string()),
        |it| Some(name(it)),
        |it| Some(id(it)),
    ];
    let (mut pairs, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for key in keys {
        let mut free: HashMap<String, VecDeque<usize>> = HashMap::new();
        for index in (0..old.len()).filter(|index| !is_taken[*index]) {
            key(old[index]).into_iter().for_each(|key| free.entry(key).or_default().push_back(index));
        }
        for (new, pair) in new.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            let index = key(*new).and_then(|key| free.get_mut(&key)?.pop_front());
            *pair =
                index.filter(|index| name(old[*index]) == name(*new) || may_be_renamed(old[*index], *new));
            pair.iter().for_each(|index| is_taken[*index] = true);
        }
    }
    pairs
}

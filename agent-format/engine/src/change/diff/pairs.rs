//! Which stop or route of the old trip is which of the new.

use std::collections::{HashMap, HashSet};

use oitin_core::matching::same::may_be_renamed;
use oitin_core::matching::versions::pair_up;
use oitin_core::model::{Itinerary, Stop};
use oitin_core::timeline::{Subject, Timeline};

/// What an item is, on either side.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Identity {
    /// An index into [`Pairs::definitions`].
    Defined(usize),
    Note(String),
}

pub(super) struct Pairs<'a> {
    /// Each stop and route, as the old trip has it and as the new one does.
    pub(super) definitions: Vec<[Option<Subject<'a>>; 2]>,
    indices: [HashMap<(bool, &'a str), usize>; 2],
    ends: HashSet<*const Stop>,
}

impl<'a> Pairs<'a> {
    pub(super) fn new(timelines: &[Timeline<'a>; 2]) -> Self {
        let [old, new] = timelines.each_ref().map(|it| it.catalogue.definitions().collect::<Vec<_>>());
        let is_one = |old: Subject<'_>, new: Subject<'_>| {
            old.stop().zip(new.stop()).is_none_or(|(old, new)| may_be_renamed(old, new))
        };
        let mut definitions: Vec<_> = old.iter().map(|old| [Some(*old), None]).collect();
        for (subject, index) in new.iter().zip(pair_up(&old, &new, is_one)) {
            match index {
                Some(index) => definitions[index][1] = Some(*subject),
                None => definitions.push([None, Some(*subject)]),
            }
        }
        let indices = [0, 1].map(|side| {
            definitions
                .iter()
                .enumerate()
                .filter_map(|(index, pair)| Some((pair[side]?.key()?, index)))
                .collect()
        });
        let legs = definitions.iter().flatten().flatten().filter_map(|subject| subject.leg());
        let ends = legs.flat_map(|leg| [leg.from, leg.to]).flatten().map(std::ptr::from_ref).collect();
        Self { definitions, indices, ends }
    }

    pub(super) fn identity(&self, side: usize, subject: Subject<'_>) -> Identity {
        match (subject, subject.key().and_then(|key| self.indices[side].get(&key))) {
            (_, Some(index)) => Identity::Defined(*index),
            (Subject::Note(text), _) => Identity::Note(text.to_owned()),
            _ => Identity::Note(String::new()),
        }
    }

    pub(super) fn is_an_end(&self, subject: Subject<'_>) -> bool {
        subject.stop().is_some_and(|stop| self.ends.contains(&std::ptr::from_ref(stop)))
    }
}

/// Copies of both trips, in which what either marks as private is marked so in both.
pub(super) fn as_private_as_either(old: &Itinerary, new: &Itinerary) -> [Itinerary; 2] {
    let mut copies = [old.clone(), new.clone()];
    let pairs = Pairs::new(&[Timeline::new(old), Timeline::new(new)]);
    let strictest =
        |index: &usize| pairs.definitions[*index].iter().flatten().map(|it| it.visibility()).max();
    for (copy, indices) in copies.iter_mut().zip(&pairs.indices) {
        let stops = copy.stops.iter_mut().map(|it| (false, &it.id, &mut it.visibility));
        for (is_route, id, visibility) in
            stops.chain(copy.routes.iter_mut().map(|it| (true, &it.id, &mut it.visibility)))
        {
            *visibility = indices.get(&(is_route, id.as_str())).and_then(strictest);
        }
    }
    copies
}

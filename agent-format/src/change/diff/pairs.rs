//! Which stop or route of the old trip is which of the new.

use std::collections::{HashMap, HashSet, VecDeque};

use oitin_core::model::{Itinerary, Stop};
use oitin_core::sensitive::folded::essence;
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

/// What it is called, whatever its id.
fn likeness(subject: Subject<'_>) -> String {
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

/// Two stops with one id are the same place only if their names share a word, or their addresses agree.
fn may_be_renamed(old: Subject<'_>, new: Subject<'_>) -> bool {
    let Some((old, new)) = old.stop().zip(new.stop()) else { return true };
    let words =
        |stop: &Stop| stop.name.split(' ').map(essence).filter(|word| word.len() > 3).collect::<HashSet<_>>();
    !words(old).is_disjoint(&words(new)) || (old.addr.is_some() && old.addr == new.addr)
}

impl<'a> Pairs<'a> {
    pub(super) fn new(timelines: &[Timeline<'a>; 2]) -> Self {
        let mut definitions: Vec<_> =
            timelines[0].catalogue.definitions().map(|old| [Some(old), None]).collect();
        let mut unpaired: Vec<Subject<'a>> = timelines[1].catalogue.definitions().collect();
        let keys: [fn(Subject<'_>) -> String; 5] = [
            |it| likeness(it) + &id(it) + &times(it),
            |it| likeness(it) + &times(it),
            |it| likeness(it) + &id(it),
            likeness,
            id,
        ];
        for key in keys {
            let mut free: HashMap<String, VecDeque<usize>> = HashMap::new();
            for (index, pair) in definitions.iter().enumerate() {
                if let [Some(old), None] = pair {
                    free.entry(key(*old)).or_default().push_back(index);
                }
            }
            unpaired.retain(|new| {
                let index = free.get_mut(&key(*new)).and_then(VecDeque::pop_front);
                let is_same = |old: Subject<'_>| likeness(old) == likeness(*new) || may_be_renamed(old, *new);
                let index = index.filter(|index| definitions[*index][0].is_some_and(is_same));
                index.inspect(|index| definitions[*index][1] = Some(*new)).is_none()
            });
        }
        definitions.extend(unpaired.into_iter().map(|new| [None, Some(new)]));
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

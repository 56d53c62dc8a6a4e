//! Which record of a new list is which of the old one.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::diagnostic::Span;
use crate::model::Key;
use crate::model::record::{Element, View};
use crate::write::json::to_text;

/// Where a record of the new list comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// It is the old one with this index, which keeps its place.
    Stays(usize),
    /// It is the old one with this index, at another place.
    Moves(usize),
    New,
}

/// All that a record says, as text to compare.
pub(super) fn content(element: &Element<'_>) -> String {
    to_text(element, false)
}

/// The origin of each of `new`.
pub(super) fn pair(old: &[Element<'_>], new: &[Element<'_>]) -> Vec<Origin> {
    let mut pairs = Pairs { sources: vec![None; new.len()], is_taken: vec![false; old.len()] };
    // A record that was cloned from the old trip still knows its place in the text, whatever has been changed. The
    // records of a trip from another text have places too, which mean nothing here and seldom all fit.
    let place = |element: &Element<'_>| (element.record.spans().head, element.kind);
    let old_places: HashSet<_> = old.iter().map(place).collect();
    let extent = old.iter().map(|element| place(element).0).reduce(Span::to).unwrap_or_default();
    if new.iter().map(place).all(|place| old_places.contains(&place) || !extent.overlaps(place.0)) {
        pairs.join_by(|index| Some(place(&old[index])), |index| Some(place(&new[index])));
    }

    let identity = |element: &Element<'_>| value(element, Key::Id).unwrap_or_else(|| content(element));
    let old_keys: Vec<String> = old.iter().map(identity).collect();
    let new_keys: Vec<String> = new.iter().map(identity).collect();
    let stretches = capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys);
    for stretch in stretches.iter().filter(|stretch| matches!(stretch, DiffOp::Equal { .. })) {
        stretch.old_range().zip(stretch.new_range()).for_each(|(old, new)| pairs.join(old, new));
    }
    pairs.join_by(|index| Some(&old_keys[index]), |index| Some(&new_keys[index]));
    pairs.join_by(|index| value(&old[index], Key::Date), |index| value(&new[index], Key::Date));

    // What takes the place of a record of its kind is that record, changed. A stop or a route with another id and
    // another item in a day are something else, which must not inherit the comments of the old one.
    for stretch in &stretches {
        for (old_index, new_index) in stretch.old_range().zip(stretch.new_range()) {
            let after = &new[new_index];
            let has_identity = value(after, Key::Id).or(value(after, Key::Ref)).is_some();
            if old[old_index].kind == after.kind && !has_identity {
                pairs.join(old_index, new_index);
            }
        }
    }
    pairs.origins()
}

pub(super) fn value(element: &Element<'_>, key: Key) -> Option<String> {
    let index = element.record.shape().index_of(key)?;
    if let View::Leaf(value) = element.record.slot(index).view() { Some(value.to_string()) } else { None }
}

struct Pairs {
    /// For each new record, the old one that it is.
    sources: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairs {
    /// Joins two records if both are still free.
    fn join(&mut self, old: usize, new: usize) {
        if self.sources[new].is_none() && !self.is_taken[old] {
            self.sources[new] = Some(old);
            self.is_taken[old] = true;
        }
    }

    /// Joins the records that are still free and have the same key.
    fn join_by<K: Eq + Hash>(
        &mut self,
        old_key: impl Fn(usize) -> Option<K>,
        new_key: impl Fn(usize) -> Option<K>,
    ) {
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::new();
        for old in (0..self.is_taken.len()).filter(|old| !self.is_taken[*old]) {
            if let Some(key) = old_key(old) {
                free.entry(key).or_default().push_back(old);
            }
        }
        for new in 0..self.sources.len() {
            if self.sources[new].is_none()
                && let Some(old) = new_key(new).and_then(|key| free.get_mut(&key)?.pop_front())
            {
                self.join(old, new);
            }
        }
    }

    /// The longest run that is still in order stays, and the rest moves.
    fn origins(self) -> Vec<Origin> {
        let mut origins: Vec<Origin> =
            self.sources.iter().map(|source| source.map_or(Origin::New, Origin::Moves)).collect();
        let before: Vec<Option<usize>> = (0..self.is_taken.len()).map(Some).collect();
        for stretch in capture_diff_slices(Algorithm::Myers, &before, &self.sources) {
            if let DiffOp::Equal { .. } = stretch {
                stretch
                    .old_range()
                    .zip(stretch.new_range())
                    .for_each(|(old, new)| origins[new] = Origin::Stays(old));
            }
        }
        origins
    }
}

//! The cached quotes, and which of them are the trip.

use std::collections::HashMap;

use crate::source::At;
use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::wording::{counted, quoted};
use oitin_core::syntax::NodeKind;

pub(super) struct Quotes<'n> {
    memory: At<'n>,
    /// Each option by its id, with the index of its segment or stay where it is filed under one.
    flights: HashMap<String, (Option<usize>, At<'n>)>,
    hotels: HashMap<String, (Option<usize>, At<'n>)>,
}

#[derive(Default)]
pub(super) struct Choice<'n> {
    pub(super) bundle: Option<At<'n>>,
    /// Whether it is the traveller's own selection, to which the holds and bookings belong.
    pub(super) is_selected: bool,
    pub(super) flights: Vec<At<'n>>,
    /// Each room, with the index of its stay.
    pub(super) hotels: Vec<(usize, At<'n>)>,
}

/// The options in a list, or in a list of lists with one for each room.
fn options(at: At<'_>) -> Vec<At<'_>> {
    if at.is(NodeKind::Array) {
        at.list().flat_map(options).collect()
    } else {
        at.exists().then_some(at).into_iter().collect()
    }
}

fn by_id<'n>(indexed: At<'n>, flat: At<'n>) -> HashMap<String, (Option<usize>, At<'n>)> {
    let filed = indexed
        .elements()
        .enumerate()
        .flat_map(|(index, list)| options(list).into_iter().map(move |option| (Some(index), option)));
    let mut found = HashMap::new();
    for (index, option) in filed.chain(options(flat).into_iter().map(|option| (None, option))) {
        match option.any(&["option_id", "id"]).peek() {
            // The flat lists repeat what the indexed ones hold.
            Some(id) if found.contains_key(&id) => option.skip(),
            Some(id) => _ = found.insert(id, (index, option)),
            None => {}
        }
    }
    found
}

impl<'n> Quotes<'n> {
    pub(super) fn index(memory: At<'n>) -> Self {
        let flights = by_id(memory.get("flight_quotes_by_segment"), memory.get("flight_quotes"));
        Self {
            memory,
            flights,
            hotels: by_id(memory.get("hotel_quotes_by_stay"), memory.get("hotel_quotes")),
        }
    }

    pub(super) fn choose(&self, wanted: Option<&str>) -> Option<Choice<'n>> {
        let source = self.memory.source;
        let selected = self.memory.get("selected");
        let bundles: Vec<(String, At<'n>)> = self
            .memory
            .get("ranked_bundles")
            .list()
            .map(|bundle| (bundle.get("bundle_id").peek().unwrap_or_default(), bundle))
            .collect();
        let named = |id: &str| bundles.iter().find(|(known, _)| known == id).map(|(_, bundle)| *bundle);
        let selected_id = selected.get("bundle_id").peek();
        let selects_options = !ids(selected, "flight").is_empty() || !ids(selected, "hotel").is_empty();
        let id = wanted.or(selected_id.as_deref());
        let is_selected = id == selected_id.as_deref() && (id.is_some() || selects_options);
        let bundle = match id {
            Some(id) if named(id).is_none() && !(is_selected && selects_options) => {
                let known = bundles.iter().map(|(id, _)| id.as_str()).collect::<Vec<_>>().join(", ");
                let help = if known.is_empty() {
                    Notice::with("it has no ranked bundles", Remedy::Rank)
                } else {
                    Notice::with(format!("it has {known}"), Remedy::ChooseBundle)
                };
                source.invalid(
                    self.memory.get("ranked_bundles").span,
                    format!("this intent has no bundle {}", quoted(id)),
                    help,
                );
                return None;
            }
            Some(id) => named(id),
            None if is_selected => None,
            None => bundles.first().map(|(id, bundle)| {
                let taken = format!("no bundle is selected, so this is the first ranked one, {id}");
                source.notice(Notice::with(taken, Remedy::ChooseBundle));
                *bundle
            }),
        };
        let chooser = if is_selected && selects_options { Some(selected) } else { bundle };
        let Some(chooser) = chooser else {
            source.notice("no quote is selected or ranked, so these are the requested legs and stays");
            return Some(Choice::default());
        };

        let flights: Vec<At<'n>> =
            self.look_up(&self.flights, ids(chooser, "flight")).map(|(_, option)| option).collect();
        let rooms = self.look_up(&self.hotels, ids(chooser, "hotel"));
        let hotels: Vec<(usize, At<'n>)> =
            rooms.enumerate().map(|(position, (stay, option))| (stay.unwrap_or(position), option)).collect();
        self.pass_over_the_rest(&flights, &hotels);
        if bundles.len() > 1 {
            let left_out = format!("left out {}", counted(bundles.len() - 1, "other bundle"));
            source.notice(Notice::with(left_out, Remedy::ChooseBundle));
        }
        selected.skip();
        self.memory.get("ranked_bundles").skip();
        Some(Choice { bundle, is_selected, flights, hotels })
    }

    /// The choice of a bundle that `oitin rank` put together.
    pub(super) fn take(&self, flights: Vec<At<'n>>, hotels: Vec<(usize, At<'n>)>) -> Choice<'n> {
        self.pass_over_the_rest(&flights, &hotels);
        ["selected", "ranked_bundles"].iter().for_each(|key| self.memory.get(key).skip());
        Choice { flights, hotels, ..Choice::default() }
    }

    fn look_up<'s>(
        &'s self,
        options: &'s HashMap<String, (Option<usize>, At<'n>)>,
        ids: Vec<At<'n>>,
    ) -> impl Iterator<Item = (Option<usize>, At<'n>)> + 's {
        ids.into_iter().filter_map(move |id| {
            let name = id.text()?;
            let option = options.get(&name).copied();
            if option.is_none() {
                self.memory.source.invalid(
                    id.span,
                    format!("no quote has the id {}", quoted(name)),
                    "quote the trip again, or choose another bundle",
                );
            }
            option
        })
    }

    fn pass_over_the_rest(&self, flights: &[At<'n>], hotels: &[(usize, At<'n>)]) {
        let chosen: std::collections::HashSet<_> =
            flights.iter().chain(hotels.iter().map(|(_, room)| room)).map(|option| option.span).collect();
        let rest: Vec<At<'n>> = self
            .flights
            .values()
            .chain(self.hotels.values())
            .map(|(_, option)| *option)
            .filter(|option| !chosen.contains(&option.span))
            .collect();
        rest.iter().for_each(|option| option.skip());
        if !rest.is_empty() {
            self.memory
                .source
                .notice(format!("left out {} outside the chosen bundle", counted(rest.len(), "quote")));
        }
    }
}

/// A list of ids that is not empty beats the single id.
fn ids<'n>(at: At<'n>, kind: &str) -> Vec<At<'n>> {
    let several: Vec<At<'n>> = at.get(&format!("{kind}_option_ids")).list().collect();
    if several.is_empty() { options(at.get(&format!("{kind}_option_id"))) } else { several }
}

//! Each day's items in their order, with its bed, its choices and the ends of its journeys.

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;

use crate::builder::{Builder, Order};
use oitin_core::diagnostic::Span;
use oitin_core::model::{Flex, Id, Item, Pick};

#[derive(Default)]
pub(super) struct Listed {
    /// Each with the text that groups it into a choice.
    pub items: Vec<(Item, Option<String>, Span)>,
    pub beds: Vec<(Id, Span)>,
}

pub(super) fn list(days: BTreeMap<Date, Listed>, builder: &mut Builder) {
    let routes =
        builder.trip.routes.iter().filter(|route| !route.status.is_some_and(|it| it.is_called_off()));
    let ends: HashMap<Id, [Id; 2]> =
        routes.map(|it| (it.id.clone(), [it.from.clone(), it.to.clone()])).collect();
    let mut last_night = None;
    for (date, Listed { mut items, beds }) in days {
        let last_place =
            items.iter().rev().find_map(|(item, choice, _)| item.listing().filter(|_| choice.is_none()));
        let is_away = beds.iter().all(|(bed, _)| Some(bed) != last_place.map(|it| &it.id));
        // Where the traveller is, and whether a journey led there.
        let mut at = std::mem::replace(&mut last_night, beds.last().map(|(bed, _)| (bed.clone(), false)));
        items.extend(beds.into_iter().filter(|_| is_away).map(|(bed, span)| (Item::stop(bed), None, span)));

        for group in items.chunk_by(|a, b| a.1.is_some() && a.1 == b.1) {
            let (first, choice, span) = group[0].clone();
            let pick = choice.map(|text| {
                text.split(' ').next().and_then(|it| it.parse().ok()).unwrap_or(1).clamp(1, group.len())
            });
            let options = || group.iter().map(|(item, ..)| item.clone()).collect();
            let item = pick
                .and_then(Pick::new)
                .map_or(first, |pick| Item::Flex(Flex { pick, ..Flex::new(options()) }));
            let (begins, then) = match &item {
                Item::Stop(stop) => (Some(&stop.id), Some((stop.id.clone(), false))),
                Item::Route(route) if ends.contains_key(&route.id) => {
                    let [from, to] = &ends[&route.id];
                    (Some(from), Some((to.clone(), true)))
                }
                Item::Flex(_) => (None, None),
                _ => (None, at.clone()),
            };
            // A sheet goes from "Braga" to a sight in it with no word, and a day has to list the way.
            if let Some(((place, was_led), begins)) =
                at.zip(begins).filter(|((place, _), begins)| place != *begins)
            {
                let between =
                    [was_led.then_some(place), matches!(item, Item::Route(_)).then(|| begins.clone())];
                between
                    .into_iter()
                    .flatten()
                    .for_each(|id| builder.list(date, Order::Next, Item::stop(id), span));
            }
            at = then;
            builder.list(date, Order::Next, item, span);
        }
    }
}

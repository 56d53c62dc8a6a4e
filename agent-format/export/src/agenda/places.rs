//! A link to each place on a map. One with only a name is looked for in the town where the traveller is.

use std::collections::HashSet;

use super::AgendaDay;
use super::directions::search;
use super::row::Row;
use oitin_core::model::{Category, Day, Stop};
use oitin_core::timeline::Timeline;

pub(super) fn link_to_maps<'a>(timeline: &Timeline<'a>, days: &mut [AgendaDay<'a>]) {
    let mut linked = HashSet::new();
    for day in days {
        day.rows.iter_mut().for_each(|row| link(timeline, day.timed.day, row, &mut linked));
    }
}

fn link<'a>(timeline: &Timeline<'a>, day: &Day, row: &mut Row<'a>, linked: &mut HashSet<&'a str>) {
    row.options.iter_mut().for_each(|option| link(timeline, day, option, linked));
    let is_a_place = |stop: &&Stop| {
        stop.coord.is_some()
            || stop.whereabouts().is_some()
            || (stop.due.is_none() && !stop.has_filler_goal())
            || stop.is_sight()
            || stop.code.is_some()
            || stop.is_accommodation()
    };
    let Some(stop) = row.subject.stop().filter(is_a_place).filter(|_| !row.is_called_off()) else { return };
    // A bed or a station is linked once. Any other place has to be found again.
    if linked.insert(stop.id.as_str())
        || !(stop.is_accommodation() || stop.code.is_some() || stop.cat == Some(Category::Transport))
    {
        let town = timeline.town_name_at(day, stop);
        let url = search(stop.coord.as_ref(), stop.place_name(), stop.addr.as_deref(), town.as_deref());
        row.maps.push(("Map".to_owned(), url));
        for (shown, alt) in row.about.alts.iter_mut().zip(&stop.alts) {
            shown.map = Some(search(None, &alt.name, alt.addr.as_deref(), town.as_deref()));
        }
    }
}

use std::collections::HashMap;

use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::{Category, Stop};
use crate::rules::Context;
use crate::timeline::catalogue::Catalogue;

rule! {
    /// The same attraction or restaurant on several days, or one restaurant for two meals of a day.
    ///
    /// The options of a flex block are not counted, nor a listing with a time of its own. Two stops are one
    /// place if they share a `place_id`, or a name and a position. Two attractions need only the name, unless their
    /// positions or addresses differ.
    ///
    /// Bad:
    /// ```kdl
    /// stop bolsa "Palácio da Bolsa" "Take the tour" cat=attraction
    /// day "2027-04-16" { stop bolsa; }
    /// day "2027-04-17" { stop bolsa; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop bolsa "Palácio da Bolsa" "Take the tour" cat=attraction
    /// day "2027-04-16" { stop bolsa; }
    /// day "2027-04-17" { txt "Cross to Gaia"; }
    /// ```
    RULE = "repeated-visit", Schedule, Advice
}

const SAME_PLACE_KM: f64 = 0.15;

/// The stops that have been seen, by what may show that a later one is the same place.
#[derive(Default)]
struct Places<'a> {
    by_place_id: HashMap<&'a str, &'a Stop>,
    by_name: HashMap<String, &'a Stop>,
}

impl<'a> Places<'a> {
    /// The first stop that is this place, which may be the stop itself.
    fn first(&mut self, stop: &'a Stop, catalogue: &Catalogue<'a>) -> &'a Stop {
        let namesake = *self.by_name.entry(stop.name.to_lowercase()).or_insert(stop);
        let km = catalogue.position(stop).zip(catalogue.position(namesake)).map(|(a, b)| a.km_to(b));
        let has_other_address = stop.addr.as_ref().zip(namesake.addr.as_ref()).is_some_and(|(a, b)| a != b);
        let has_other_id =
            stop.place_id.as_ref().zip(namesake.place_id.as_ref()).is_some_and(|(a, b)| a != b);
        let is_namesake = match km {
            _ if has_other_id => false,
            Some(km) => km <= SAME_PLACE_KM,
            None => stop.cat == Some(Category::Attraction) && !has_other_address,
        };
        let first = if is_namesake { namesake } else { stop };
        stop.place_id.as_ref().map_or(first, |id| self.by_place_id.entry(id.as_str()).or_insert(first))
    }
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let mut places = Places::default();
    let mut first_visits = HashMap::new();
    for day in &context.timeline.days {
        let mut visits = 0;
        for entry in day.happening() {
            visits += usize::from(entry.subject.stop().is_some());
            let Some(stop) = entry
                .subject
                .stop()
                .filter(|stop| matches!(stop.cat, Some(Category::Attraction | Category::Food)))
            else {
                continue;
            };
            // A listing with its own time is a visit that is meant.
            if entry.item.listing().is_some_and(|listing| listing.has_times()) {
                continue;
            }
            let span = entry.span();
            let place = places.first(stop, &context.timeline.catalogue);
            let (date, first, number, is_reported) =
                first_visits.entry(&place.id).or_insert((day.day.date, span, visits, false));
            let is_another_meal = stop.cat == Some(Category::Food) && visits > *number + 1;
            if (*date != day.day.date || is_another_meal) && !std::mem::replace(is_reported, true) {
                let alias =
                    if place.id == stop.id { String::new() } else { format!(" as {}", quoted(&stop.id)) };
                let finding = Diagnostic::new(
                    &RULE,
                    span,
                    format!("stop {} is visited again{alias}, after {date}", quoted(&place.id)),
                );
                findings.push(
                    finding
                        .related(*first, "the first visit")
                        .help("if that is not meant, go somewhere else"),
                );
            }
        }
    }
}

use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Edit, Findings, rule};
use crate::model::record::Record;
use crate::model::{Category, Coord, Day, Key, Stop};
use crate::rules::Context;
use crate::timeline::catalogue::AIRPORT_TO_CITY_KM;
use crate::timeline::distance::{time_at, top_speed};
use crate::timeline::intent::Words;
use crate::timeline::{Entry, Subject, Timeline};
use crate::world::sun::noon;
use crate::world::{Position, areas};

rule! {
    /// A position in the open ocean, far from its airport, or with its numbers swapped or a sign lost.
    ///
    /// A swap or a sign is named if it would bring the stop to its airport, beside the trip's other stops, or into
    /// its own zone. A stop whose text speaks of the sea may be at sea. A sight over 100 km from the sights just before
    /// and after it, which lie together, may have the position of its namesake.
    ///
    /// Bad:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the stairs" lat=-8.615 lng=41.147
    /// ```
    /// Good:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the stairs" lat=41.147 lng=-8.615
    /// ```
    RULE = "misplaced-stop", World, Warning
}

const BESIDE_KM: f64 = 60.0;
const NAMESAKE_KM: f64 = 100.0;
const APART_KM: f64 = 200.0;
/// How many stops on either side in the catalogue count as the trip's others.
const NEIGHBOURS: usize = 4;
const AT_SEA: &[&str] = &[
    "sea", "ocean", "cruis*", "ship*", "aboard", "on board", "sail*", "reef*", "div*", "snorkel*", "whale*",
    "offshore", "crossing", "atoll", "platform",
];

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let live = context.timeline.trip.stops.iter().filter(|stop| !Subject::Stop(stop).is_called_off());
    for mut finding in live.filter_map(|stop| finding(context.timeline, stop)) {
        if context.source.is_none() {
            finding.suggestion = None;
        }
        findings.push(finding);
    }
    for day in &context.timeline.days {
        findings.extend(day.entries.windows(3).filter_map(|three| namesake(context.timeline, three)));
    }
}

fn namesake(timeline: &Timeline<'_>, three: &[Entry<'_>]) -> Option<Diagnostic> {
    let placed = |index: usize| {
        let entry =
            Some(&three[index]).filter(|it| it.party == three[0].party && !it.subject.is_called_off())?;
        let stop = entry
            .subject
            .stop()
            .filter(|it| !it.is_accommodation() && it.cat != Some(Category::Transport))?;
        Some((stop, timeline.catalogue.stated_position(stop)?))
    };
    let [(before, from), (stop, position), (after, to)] = [placed(0)?, placed(1)?, placed(2)?];
    let km = position.km_to(from).min(position.km_to(to));
    let is_told = || Words::of_stop(stop).has_any(AT_SEA) || finding(timeline, stop).is_some();
    if km < NAMESAKE_KM || from.km_to(to) > km / 5.0 || before.id == after.id || is_told() {
        return None;
    }
    let message =
        format!("{} is placed {km:.0} km from the stops just before and after it", shortened(&stop.name));
    let help = "its position may be that of a namesake; correct it, or add the routes there and back";
    Some(Diagnostic::new(&RULE, stop.locate(Key::Coord), message).help(help))
}

/// The same numbers, swapped or with other signs.
#[derive(Clone, Copy)]
struct Variant {
    is_swapped: bool,
    position: Position,
}

fn variants(Position { lat, lng }: Position) -> impl Iterator<Item = Variant> {
    let all = [(true, lng, lat), (false, lat, -lng), (false, -lat, lng), (false, -lat, -lng)];
    let valid = all.into_iter().filter(|(_, lat, _)| lat.abs() <= 90.0);
    valid.map(|(is_swapped, lat, lng)| Variant { is_swapped, position: Position { lat, lng } })
}

pub(super) fn finding(timeline: &Timeline<'_>, stop: &Stop) -> Option<Diagnostic> {
    let catalogue = &timeline.catalogue;
    let position = catalogue.stated_position(stop)?;
    let name = shortened(&stop.name);
    let (message, variant) = if let Some(airport) = catalogue.airport(stop) {
        let km = position.km_to(airport.position);
        if km <= AIRPORT_TO_CITY_KM {
            return None;
        }
        let Position { lat, lng } = airport.position;
        let variant = variants(position).find(|it| it.position.km_to(airport.position) <= AIRPORT_TO_CITY_KM);
        (format!("{name} is placed {km:.0} km from {}, which is at {lat} {lng}", airport.name), variant)
    } else {
        let variant =
            beside_the_others(timeline, stop, position).or_else(|| in_its_zone(timeline, stop, position));
        if areas::is_open_ocean(position) && (variant.is_some() || !Words::of_stop(stop).has_any(AT_SEA)) {
            (format!("{name} is placed in the open ocean"), variant)
        } else {
            let km = position.km_to(variant?.position);
            (format!("{name} is placed {km:.0} km from where the rest of the trip puts it"), variant)
        }
    };
    let finding = Diagnostic::new(&RULE, stop.locate(Key::Coord), message);
    Some(match variant.zip(stop.coord.as_ref()) {
        Some((variant, coord)) => with_correction(finding, coord, variant),
        None => finding.help("correct its position"),
    })
}

fn beside_the_others(timeline: &Timeline<'_>, stop: &Stop, position: Position) -> Option<Variant> {
    let stops = &timeline.trip.stops;
    let index = stops.element_offset(stop)?;
    let near = &stops[index.saturating_sub(NEIGHBOURS)..stops.len().min(index + NEIGHBOURS + 1)];
    let others = || {
        near.iter().filter(|other| other.id != stop.id).filter_map(|other| timeline.catalogue.position(other))
    };
    if others().any(|other| other.km_to(position) < APART_KM) {
        return None;
    }
    // Of two stops that mirror each other, the one whose clock is right is not at fault.
    let is_outnumbered = |variant: &Variant| match others()
        .filter(|other| other.km_to(variant.position) < BESIDE_KM)
        .count()
    {
        0 => false,
        1 => keeps_its_clock(timeline, stop, position) == Some(false),
        _ => true,
    };
    likely_slips(position).find(is_outnumbered).filter(|_| !has_a_journey_that_fits(timeline, stop))
}

/// Near Greenwich or the equator, a sign is the whole difference between two real places.
fn likely_slips(position: Position) -> impl Iterator<Item = Variant> {
    variants(position).filter(move |variant| {
        variant.position.km_to(position) > 2.0 * APART_KM || areas::zones_at(position).is_empty()
    })
}

/// Whether a route's own `dist` or `min` bears out that the stop is so far away.
fn has_a_journey_that_fits(timeline: &Timeline<'_>, stop: &Stop) -> bool {
    let legs = timeline.catalogue.definitions().filter_map(Subject::leg);
    legs.filter(|leg| leg.route.from == stop.id || leg.route.to == stop.id).any(|leg| {
        let Some(km) = timeline.catalogue.straight_km(leg) else { return false };
        let least = timeline
            .catalogue
            .by_road(leg)
            .or(top_speed(leg.route.mode).map(|speed| time_at(km, speed / 2.0)));
        let takes_that_long = least
            .zip(timeline.catalogue.shortest(Subject::Route(leg)))
            .is_some_and(|(least, own)| own >= least);
        leg.route.dist.map_or(takes_that_long, |dist| dist.to_f64() >= km)
    })
}

fn in_its_zone(timeline: &Timeline<'_>, stop: &Stop, position: Position) -> Option<Variant> {
    if keeps_its_clock(timeline, stop, position)? {
        return None;
    }
    let zone = timeline.catalogue.zone(first_day(timeline, stop)?, stop)?;
    let is_inside = |variant: &Variant| areas::zones_at(variant.position).contains(zone);
    likely_slips(position).find(is_inside)
}

fn first_day<'a>(timeline: &Timeline<'a>, stop: &Stop) -> Option<&'a Day> {
    timeline.trip.days.get(timeline.catalogue.listings(stop).first().map_or(0, |listed_at| listed_at.0))
}

/// `None` if the stop has no zone.
fn keeps_its_clock(timeline: &Timeline<'_>, stop: &Stop, position: Position) -> Option<bool> {
    let day = first_day(timeline, stop)?;
    let when = noon(day.date);
    Some(areas::keeps(position, timeline.catalogue.zone(day, stop)?.rules().to_offset(when), when))
}

fn with_correction(finding: Diagnostic, coord: &Coord, variant: Variant) -> Diagnostic {
    let Position { lat, lng } = variant.position;
    let title = format!("write latitude {lat} and longitude {lng}");
    let cause = if variant.is_swapped {
        "the two numbers look swapped"
    } else {
        "a sign looks wrong, as south and west are negative"
    };
    let finding = finding.help(format!("{cause}; {title}"));
    match coord
        .span_of(Key::Lat.name())
        .zip(coord.span_of(Key::Lng.name()))
        .filter(|(first, second)| first != second)
    {
        Some((first, second)) => {
            let mut edits = vec![Edit::new(first, lat.to_string()), Edit::new(second, lng.to_string())];
            edits.sort_by_key(|edit| edit.span);
            finding.fix(title, edits).in_doubt()
        }
        None => finding,
    }
}

use std::collections::HashSet;

use jiff::SignedDuration;

use super::misplaced_stop;
use crate::diagnostic::wording::{quoted, shortened};
use crate::diagnostic::{Diagnostic, Edit, Findings, Span, rule};
use crate::model::record::Record;
use crate::model::{Id, Key, Mode, Stop, Zone, offset_text};
use crate::rules::Context;
use crate::syntax::Dialect;
use crate::timeline::catalogue::Catalogue;
use crate::timeline::conflict::{ClockAt, Conflict};
use crate::timeline::durations::spoken;
use crate::timeline::{Leg, Moment};
use crate::world::areas;

rule! {
    /// A stop whose clock is not that of its position or airport, or a short ride that changes the clock by hours.
    ///
    /// A stop with no `tz` is in its day's zone, and else in the itinerary's. Only the offset on that date is
    /// compared, so Paris's zone will do for Madrid. A position within 3 km of a border may keep either clock, and
    /// so may one within 12 km of another zone of its own country.
    ///
    /// Bad:
    /// ```kdl
    /// stop vigo "Vigo" "Eat oysters" lat=42.24 lng=-8.727 arr="13:00"
    /// ```
    /// Good:
    /// ```kdl
    /// stop vigo "Vigo" "Eat oysters" lat=42.24 lng=-8.727 arr="13:00" tz="Europe/Madrid"
    /// ```
    RULE = "wrong-zone", World, Warning
}

const SHORT_RIDE_KM: f64 = 100.0;
const SHORT_RIDE_HOURS: f64 = 1.5;
/// Many borders change the clock by an hour, and a few by up to three and a half.
const RARE_CHANGE: SignedDuration = SignedDuration::from_hours(2);
const IMPOSSIBLE_CHANGE: SignedDuration = SignedDuration::from_hours(4);

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    let catalogue = &timeline.catalogue;
    let with_offsets: HashSet<&Id> =
        timeline.clocks.iter().filter(|it| it.offset_at.is_some()).map(|it| &it.stop.id).collect();
    let mut reported: HashSet<&Id> = HashSet::new();
    let mut checked = HashSet::new();
    for clock in &timeline.clocks {
        let stop = clock.stop;
        let is_overruled = clock.offset_at.is_none() && stop.tz.is_none() && with_offsets.contains(&stop.id);
        if is_overruled
            || reported.contains(&stop.id)
            || !checked.insert((&stop.id, clock.moment.local().date(), clock.moment.offset()))
        {
            continue;
        }
        if let Some(zone) = right_zone(catalogue, clock) {
            reported.insert(&stop.id);
            if misplaced_stop::finding(timeline, stop).is_none() {
                findings.push(on_another_clock(context, clock, &zone));
            }
        }
    }
    for conflict in &timeline.conflicts {
        if let Conflict::ZoneChange { leg, origin, destination } = conflict
            && !reported.contains(&leg.route.from)
            && !reported.contains(&leg.route.to)
        {
            findings.extend(short_ride(catalogue, *leg, origin, destination));
        }
    }
}

/// The zone that a stop is in, if its clock is not that zone's.
fn right_zone(catalogue: &Catalogue<'_>, clock: &ClockAt<'_>) -> Option<Zone> {
    let (offset, when) = clock.moment.offset().zip(clock.moment.instant())?;
    let airport = catalogue.airport(clock.stop);
    let airport_zone = airport.and_then(|airport| airport.zone());
    let position = catalogue.stated_position(clock.stop).or(airport.map(|airport| airport.position))?;
    let is_the_airports = airport_zone.as_ref().is_some_and(|zone| zone.rules().to_offset(when) == offset);
    if clock.moment.is_only_utc() || is_the_airports || areas::keeps(position, offset, when) {
        return None;
    }
    if airport.is_none() && areas::is_kept_next_door(position, offset, when) {
        return None;
    }
    airport_zone.or_else(|| areas::zones_at(position).into_iter().next())
}

fn on_another_clock(context: &Context<'_>, clock: &ClockAt<'_>, zone: &Zone) -> Diagnostic {
    let stop = clock.stop;
    let offset = zone.rules().to_offset(clock.moment.rank());
    let error = offset.duration_since(clock.moment.offset().unwrap_or(offset));
    let message = format!(
        "{} is in {zone}, {} {} the clock that it is read on, {}, on {}",
        shortened(&stop.name),
        spoken(error),
        if error.is_positive() { "ahead of" } else { "behind" },
        clock.moment.zone_name().unwrap_or_default(),
        clock.moment.local().date()
    );
    let evidence =
        stop.locate(if context.timeline.catalogue.airport(stop).is_some() { Key::Code } else { Key::Coord });
    if let (Some(span), None) = (clock.offset_at, clock.moment.zone()) {
        let finding = Diagnostic::new(&RULE, span, message).related(evidence, "it is here");
        return finding.help(format!("the offset there is {}", offset_text(offset)));
    }
    let finding = match stop.span_of(Key::Tz.name()) {
        Some(span) => Diagnostic::new(&RULE, span, message).related(evidence, "it is here"),
        None => Diagnostic::new(&RULE, evidence, message),
    };
    let title = format!("give the stop {}\"{zone}\"", context.in_its_notation("tz=", "\"tz\": "));
    let finding = finding.help(format!("{title}, and write its times as they are there"));
    match zone_edit(context, stop, zone) {
        Some(edit) => finding.fix(title, vec![edit]).in_doubt(),
        None => finding,
    }
}

/// Replaces the stop's `tz`, or adds one after its `goal` in the same style.
fn zone_edit(context: &Context<'_>, stop: &Stop, zone: &Zone) -> Option<Edit> {
    let (text, dialect) = context.source?;
    if let Some(span) = stop.span_of(Key::Tz.name()) {
        return Some(Edit::new(span, format!("\"{zone}\"")));
    }
    let goal = stop.span_of(Key::Goal.name())?;
    let before = text[..goal.start()].trim_end_matches(' ');
    let added = match (dialect, before.strip_suffix("goal")) {
        (Dialect::Json, _) => format!(", \"tz\": \"{zone}\""),
        (Dialect::Kdl, Some(line)) => match line.trim_end_matches([' ', '\t']) {
            earlier if earlier.ends_with('\n') => format!("\n{}tz \"{zone}\"", &line[earlier.len()..]),
            _ => format!("; tz \"{zone}\""),
        },
        (Dialect::Kdl, None) => format!(" tz=\"{zone}\""),
    };
    Some(Edit::new(Span::at(goal.end()), added))
}

fn short_ride(
    catalogue: &Catalogue<'_>,
    leg: Leg<'_>,
    origin: &Moment,
    destination: &Moment,
) -> Option<Diagnostic> {
    let route = leg.route;
    let (from, to) = leg.from.zip(leg.to)?;
    let change = destination.offset()?.duration_since(origin.offset()?).abs();
    let hours = route.dur.as_ref().and_then(|dur| dur.max.or(dur.min)).map(|hours| hours.to_f64());
    let is_short = match (catalogue.km(leg), hours) {
        (Some(km), _) => km <= SHORT_RIDE_KM,
        (None, Some(hours)) => hours <= SHORT_RIDE_HOURS,
        (None, None) => matches!(route.mode, Mode::Walk | Mode::Transit),
    };
    let inherits = [to, from].into_iter().find(|stop| stop.tz.is_none());
    let are_confirmed = [from, to].iter().all(|stop| catalogue.position(stop).is_some());
    let limit = if inherits.is_some() { RARE_CHANGE } else { IMPOSSIBLE_CHANGE };
    let (here, there) = origin.zone().zip(destination.zone())?;
    if !is_short || are_confirmed || change < limit {
        return None;
    }
    let message = format!(
        "route {} is a short ride, but goes from {here} to {there}, {} apart",
        quoted(&route.id),
        spoken(change)
    );
    let help = match inherits {
        Some(stop) => format!(
            "{} has no `tz`, so it is in its day's; give it the `tz` \"{}\"",
            quoted(&stop.id),
            if stop.id == to.id { here } else { there }
        ),
        None => "correct the `tz` of one of its stops".to_owned(),
    };
    Some(Diagnostic::new(&RULE, route.span(), message).help(help))
}

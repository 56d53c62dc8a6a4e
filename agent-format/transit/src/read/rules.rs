//! The rules of changing, and the stops that stand for one line or one trip because a rule names it.

use std::io::{Read, Seek};

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Known;
use super::table::{Cell, Tables};
use crate::feed::{Call, Feed, Leave, Rule, Scope, Stop};

#[derive(Default)]
pub(super) struct Named {
    /// Each platform or station, with the lines and the trips that its rules name.
    scopes: FxHashSet<(u32, Scope)>,
    seated: FxHashSet<(u32, Scope)>,
    stops: FxHashMap<(u32, Scope), u32>,
}

/// `ends` gives a trip's first and last stops.
pub(super) fn read(
    tables: &mut Tables<impl Read + Seek>,
    feed: &mut Feed,
    known: &Known,
    ends: impl Fn(u32) -> Option<[u32; 2]>,
) -> Result<Named> {
    let mut named = Named::default();
    let columns = [
        "transfer_type",
        "min_transfer_time",
        "from_stop_id",
        "from_route_id",
        "from_trip_id",
        "to_stop_id",
        "to_route_id",
        "to_trip_id",
    ];
    tables.rows("transfers", columns, 0, |[kind, least, from @ .., to_stop, to_line, to_trip]| {
        let rule = match kind.bytes {
            b"" | b"0" => Rule::Usual,
            b"1" => Rule::Takes(0),
            b"2" if least.bytes.is_empty() => Rule::Usual,
            b"2" => Rule::Takes(least.number::<u16>()?.into()),
            b"3" => Rule::Forbidden,
            b"4" => Rule::Seated,
            // Nobody stays seated unless a rule says so.
            b"5" => return Ok(()),
            _ => return Err(kind.wrong("is not known")),
        };
        let side = |[stop, line, trip]: [Cell<'_>; 3], end: usize| -> Result<(u32, Scope), String> {
            if rule == Rule::Seated {
                let number = known.trips.get(trip)?;
                return Ok((
                    ends(number).ok_or_else(|| trip.wrong("has no stops"))?[end],
                    Scope::Trip(number),
                ));
            }
            let scope = match (trip.bytes, line.bytes) {
                (b"", b"") => Scope::Any,
                (b"", _) => Scope::Line(known.lines.get(line)?),
                _ => Scope::Trip(known.trips.get(trip)?),
            };
            Ok((known.stops.get(stop)?, scope))
        };
        let between = [side(from, 1)?, side([to_stop, to_line, to_trip], 0)?];
        named.scopes.extend(between.into_iter().filter(|it| it.1 != Scope::Any));
        named.seated.extend(between.into_iter().filter(|_| rule == Rule::Seated));
        feed.rules.push((between, rule));
        Ok(())
    })?;
    Ok(named)
}

impl Named {
    /// Moves a trip's calls to stops of their own, where a rule names it or its line.
    pub fn apply(&mut self, stops: &mut Vec<Stop>, line: u32, trip: u32, calls: &mut [Call]) {
        let last = calls.len() - 1;
        for (position, call) in calls.iter_mut().enumerate().filter(|_| !self.scopes.is_empty()) {
            let (platform, station) = (call.stop, stops[call.stop as usize].station);
            let is_named =
                |scope: &Scope| [platform, station].iter().any(|it| self.scopes.contains(&(*it, *scope)));
            let Some(scope) = [Scope::Trip(trip), Scope::Line(line)].into_iter().find(is_named) else {
                continue;
            };
            call.stop = *self.stops.entry((platform, scope)).or_insert_with(|| {
                let trip = (scope == Scope::Trip(trip)).then_some(trip);
                stops.push(Stop { line: Some(line), trip, ..stops[platform as usize].clone() });
                stops.len() as u32 - 1
            });
            // Whoever stays seated passes a stop at which nobody may get on or off.
            let leave = if position == 0 { &mut call.on } else { &mut call.off };
            if self.seated.contains(&(platform, scope))
                && [0, last].contains(&position)
                && *leave == Leave::No
            {
                (*leave, stops[call.stop as usize].is_sealed) = (Leave::Yes, true);
            }
        }
    }
}

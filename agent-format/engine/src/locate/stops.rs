//! Writing a verdict into a stop, and putting it into words.

use rust_decimal::Decimal;
use rust_decimal::prelude::FromPrimitive;

use super::address;
use super::candidates::Match;
use super::judge::{Doubt, Judgement};
use super::place::Place;
use super::report::{Candidate, Lookup, Report};
use super::sought::Sought;
use oitin_core::model::{Coord, CoordSource, Key, Latitude, Longitude, Need, OpeningHours, Stop, Zone};
use oitin_core::world::{Position, areas, hours_agree};

/// About a metre.
const DECIMALS: u32 = 5;

/// Changes the fields of one record, and remembers which.
pub(super) struct FieldWriter {
    pub(super) overwrites: bool,
    pub(super) written: Vec<&'static str>,
}

impl FieldWriter {
    pub(super) fn put<T: PartialEq>(&mut self, key: Key, field: &mut Option<T>, value: Option<T>) {
        if value.is_some() && *field != value && (field.is_none() || self.overwrites) {
            *field = value;
            self.written.push(key.name());
        }
    }
}

/// How far a stop's search got.
pub(super) enum Search<'a> {
    /// No source could be asked, for this reason.
    NotMade(&'static str),
    /// With the places whose names are nearest, if nothing was found.
    Made(Judgement<'a>, Vec<&'a Place>),
}

pub(super) fn settle(
    sought: &Sought<'_>,
    search: Search<'_>,
    is_astray: bool,
    refresh: bool,
    stop: &mut Stop,
) -> Report {
    let mut writer = FieldWriter { overwrites: refresh, written: Vec::new() };
    let report = |result: Lookup, message: String| Report::new(&sought.stop.id, result, message);
    if sought.is_called_off() {
        return report(Lookup::Skipped, "it is called off".to_owned());
    }
    let mut report = match search {
        Search::Made(Judgement::Found(found) | Judgement::Elsewhere(found, _), _) if found.place.is_gone => {
            let message = format!("the map marks {} as closed for good", Candidate::of(found.place));
            return report(Lookup::Conflict, message).with([found.place]);
        }
        Search::Made(Judgement::Elsewhere(found, km), _) if !refresh => {
            let message = format!(
                "its position is {km:.1} km from {}; --refresh takes the map's",
                Candidate::of(found.place)
            );
            return report(Lookup::Conflict, message).with([found.place]);
        }
        Search::Made(Judgement::Found(found) | Judgement::Elsewhere(found, _), _) => {
            copy(&found, sought, &mut writer, stop);
            let message = format!("{}{}", Candidate::of(found.place), other_hours(&found, sought, stop));
            report(Lookup::Kept, message).with([found.place])
        }
        Search::Made(Judgement::Ambiguous(places, doubt), _) => {
            let message = match doubt {
                Doubt::Several => format!("{} places fit; give its `addr`, or one of these", places.len()),
                Doubt::AnotherAddress => {
                    "this fits, but is not at its `addr`; if it is right, add".to_owned()
                }
                Doubt::FarFromTheRest => {
                    "this fits, but is far from the day's other stops; if it is right, add".to_owned()
                }
                Doubt::AnotherClock => {
                    "this fits, but is in another time zone; if it is right, add".to_owned()
                }
            };
            return report(Lookup::Ambiguous, message).with(places);
        }
        Search::Made(Judgement::Nothing, _) if sought.stated.is_some() => {
            report(Lookup::Kept, "it has a position, which the map could not confirm".to_owned())
        }
        Search::Made(Judgement::Nothing, nearest) => {
            let what = if sought.pin.is_some() {
                "object with its `place_id`"
            } else {
                "place of this name and kind"
            };
            let rest = if nearest.is_empty() { "" } else { "; the nearest names are" };
            let message =
                format!("this map has no {what}, though it may lie outside it or be unmapped{rest}");
            return report(Lookup::NotFound, message).with(nearest);
        }
        Search::NotMade(reason) => match sought.airport {
            Some(airport) => {
                if let Some((stated, field)) = sought.stated.zip(sought.airfield())
                    && stated.km_to(field) > AIRPORT_AND_ITS_CITY_KM
                    && !refresh
                {
                    let km = stated.km_to(field);
                    return report(
                        Lookup::Conflict,
                        format!(
                            "its position is {km:.0} km from {}; --refresh takes the airport's",
                            airport.name
                        ),
                    );
                }
                writer.put(
                    Key::Coord,
                    &mut stop.coord,
                    sought.airfield().and_then(|field| coord(field, CoordSource::Manual)),
                );
                put_zone(airport.zone().into_iter().collect(), sought, &mut writer, stop);
                report(Lookup::Kept, airport.name.to_owned())
            }
            None if sought.stated.is_some() => report(Lookup::Kept, "it has a position".to_owned()),
            None => return report(Lookup::Skipped, reason.to_owned()),
        },
    };
    // The zone of a mistyped position would only make the mistake look right.
    let is_trusted = sought.airport.is_none() && (!is_astray || !report.candidates.is_empty());
    if let Some(coord) = &stop.coord
        && is_trusted
    {
        put_zone(areas::zones_at(Position::of(coord)), sought, &mut writer, stop);
    }
    if !writer.written.is_empty() {
        report.result = Lookup::Found;
    }
    report.written = writer.written;
    report
}

/// A stop with an airport's code may have the position of the city that it serves.
const AIRPORT_AND_ITS_CITY_KM: f64 = 120.0;

fn coord(position: Position, source: CoordSource) -> Option<Coord> {
    let [lat, lng] = [position.lat, position.lng]
        .map(|degrees| Decimal::from_f64(degrees).map(|it| it.round_dp(DECIMALS)));
    Some(Coord { source, ..Coord::new(Latitude::new(lat?)?, Longitude::new(lng?)?) })
}

fn copy(found: &Match<'_>, sought: &Sought<'_>, writer: &mut FieldWriter, stop: &mut Stop) {
    let place = found.place;
    let source = if place.geocoded_in.is_some() { CoordSource::Nominatim } else { CoordSource::Manual };
    writer.put(Key::Coord, &mut stop.coord, coord(place.position, source));
    // An id in another database cannot be looked up again, so even a refresh leaves it.
    if stop.place_id.is_none() {
        writer.put(Key::PlaceId, &mut stop.place_id, place.id.to_string().parse().ok());
    }
    writer.put(Key::Hours, &mut stop.hours, hours_on_the_map(found));
    // What a stop is for is the plan's to say, so even a refresh leaves that.
    if stop.cat.is_none() {
        writer.put(Key::Cat, &mut stop.cat, place.category().filter(|it| sought.may_be(*it)));
    }
    put_needs(found, writer, stop);
    // An address that agrees with the map may also give a floor or an entrance.
    if !sought.address.is_that_of(place) {
        writer.put(Key::Addr, &mut stop.addr, address::written(place));
    }
}

/// The tag that says whether a place meets each need.
const NEEDS: [(&str, Need); 6] = [
    ("wheelchair", Need::Wheelchair),
    ("diet:vegetarian", Need::Vegetarian),
    ("diet:vegan", Need::Vegan),
    ("diet:halal", Need::Halal),
    ("diet:kosher", Need::Kosher),
    ("diet:gluten_free", Need::GlutenFree),
];

/// A value such as `limited` is neither, and the tags of a museum say nothing of its café.
fn put_needs(found: &Match<'_>, writer: &mut FieldWriter, stop: &mut Stop) {
    for (tag, need) in NEEDS.into_iter().filter(|_| !found.is_host) {
        let (key, list, other) = match found.place.tag(tag) {
            Some("yes" | "only" | "designated") => (Key::Offers, &mut stop.offers, &mut stop.lacks),
            Some("no") => (Key::Lacks, &mut stop.lacks, &mut stop.offers),
            _ => continue,
        };
        let need = need.to_string();
        if !list.contains(&need) && (writer.overwrites || !other.contains(&need)) {
            other.retain(|it| *it != need);
            list.push(need);
            writer.written.extend((!writer.written.contains(&key.name())).then_some(key.name()));
        }
    }
}

/// `None` for a meal at a museum or a hotel, which keeps hours of its own.
fn hours_on_the_map(found: &Match<'_>) -> Option<OpeningHours> {
    found.place.hours().filter(|_| !found.is_host)
}

/// A remark for the report, if the file's hours are not the map's in the week of the visit.
fn other_hours(found: &Match<'_>, sought: &Sought<'_>, stop: &Stop) -> String {
    let date = jiff::tz::Offset::UTC.to_datetime(sought.when).date();
    match (&stop.hours, hours_on_the_map(found)) {
        (Some(own), Some(map)) if !hours_agree([own, &map], found.place.position, date) => {
            format!("; its hours differ from the map's, \"{}\", which --refresh takes", map.as_str())
        }
        _ => String::new(),
    }
}

/// `zones` are those in use at the stop.
fn put_zone(zones: Vec<Zone>, sought: &Sought<'_>, writer: &mut FieldWriter, stop: &mut Stop) {
    let is_right = |zone: Option<&Zone>| zone.is_some_and(|zone| zones.contains(zone));
    let needs_none = stop.tz.is_none() && sought.day_zones.iter().all(|zone| is_right(*zone));
    if !needs_none && !is_right(stop.tz.as_ref()) {
        writer.put(Key::Tz, &mut stop.tz, zones.first().cloned());
    }
}

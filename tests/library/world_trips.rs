//! Generated trips between real cities: a sound one gives nothing, and each planted fault gives its rule.

use oitin_engine::jiff::SignedDuration;
use oitin_engine::jiff::civil::{Date, DateTime, date};
use oitin_engine::jiff::tz::TimeZoneDatabase;
use oitin_engine::{Level, Options};
use proptest::prelude::*;
use proptest::sample::subsequence;

use crate::seeded;

#[derive(Clone, Copy, Debug)]
struct City {
    code: &'static str,
    zone: &'static str,
    lat: f64,
    lng: f64,
}

const fn city(code: &'static str, zone: &'static str, lat: f64, lng: f64) -> City {
    City { code, zone, lat, lng }
}

/// Within 35° of the equator, so that it is light from 09:00 to 16:00 and dark at 22:00 all year. Each keeps New
/// Year's Day.
const CITIES: &[City] = &[
    city("HND", "Asia/Tokyo", 35.68, 139.76),
    city("SYD", "Australia/Sydney", -33.87, 151.20),
    city("LAX", "America/Los_Angeles", 34.05, -118.25),
    city("LIM", "America/Lima", -12.05, -77.04),
    city("CPT", "Africa/Johannesburg", -33.93, 18.42),
    city("SIN", "Asia/Singapore", 1.30, 103.84),
    city("MIA", "America/New_York", 25.78, -80.22),
    city("APW", "Pacific/Apia", -13.85, -171.77),
];

#[derive(Clone, Debug)]
struct Plan {
    /// Home, the hub and the destination.
    cities: Vec<City>,
    start: Date,
    /// Minutes at the first airport and at the hub.
    waits: [i64; 2],
    /// Hours at the museum.
    visit: i64,
}

prop_compose! {
    fn plan()(cities in subsequence(CITIES, 3).prop_shuffle(), month in 2..=11_i8, day in 1..=28_i8, waits in [60..180_i64, 60..300_i64], visit in 1..=2_i64) -> Plan {
        Plan { cities, start: date(2027, month, day), waits, visit }
    }
}

fn minutes(count: i64) -> SignedDuration {
    SignedDuration::from_mins(count)
}

/// The local time of landing, at 850 km/h.
fn landing(from: City, to: City, dep: DateTime) -> DateTime {
    let [a, b] = [from.lat, to.lat].map(f64::to_radians);
    let km = 6371.0 * (a.sin() * b.sin() + a.cos() * b.cos() * (from.lng - to.lng).to_radians().cos()).acos();
    let zones = TimeZoneDatabase::bundled();
    let instant =
        zones.get(from.zone).unwrap().to_timestamp(dep).unwrap() + minutes(30 + (km / 850.0 * 60.0) as i64);
    zones.get(to.zone).unwrap().to_offset(instant).to_datetime(instant)
}

/// A date-time with its offset, so that no clock change leaves it in doubt.
fn stamp(city: City, local: DateTime) -> String {
    let zone = TimeZoneDatabase::bundled().get(city.zone).unwrap();
    let instant = zone.to_timestamp(local).unwrap();
    instant.display_with_offset(zone.to_offset(instant)).to_string()
}

impl Plan {
    /// The sound trip, and for each rule the edit that breaks it.
    fn build(&self) -> (String, Vec<(&'static str, String, String)>) {
        let [home, hub, there] = self.cities[..] else { unreachable!() };
        let take_off = self.start.at(9, 0, 0, 0) + minutes(self.waits[0]);
        let at_hub = landing(home, hub, take_off);
        let onward = at_hub + minutes(self.waits[1] + 60);
        let lands = landing(hub, there, onward);
        let day = self.start + SignedDuration::from_hours(5 * 24);
        let leave = day + SignedDuration::from_hours(24);
        let near = |km: f64| format!("lat={:.3} lng={}", there.lat + km / 111.0, there.lng);
        let weekday = &day.strftime("%a").to_string()[..2];
        let first = format!(r#"dep="{}" arr="{}""#, stamp(home, take_off), stamp(hub, at_hub));
        let second = format!(r#"dep="{}" arr="{}""#, stamp(hub, onward), stamp(there, lands));
        let stay = format!(r#"cat=accommodation arr="{}T15:00" dep="{leave}T10:00""#, self.start);
        let text = format!(
            r#"itinerary Generated tz="{zone}" {{
            person Ines; person Jo
            stop house House Leave tz="{home_zone}"
            stop origin Origin Fly cat=transport code={origin} tz="{home_zone}"
            stop hub Hub Change cat=transport code={hub_code} tz="{hub_zone}"
            stop port Port Land cat=transport code={port}
            route cab house origin drive dep="08:30" min=0.5
            route first origin hub fly {first}
            route second hub port fly {second}
            route ride port inn drive
            stop inn Inn Sleep {stay}
            stop museum Museum See cat=attraction {museum} arr="09:00" min={visit} hours="09:00-17:00"
            stop market Market Browse cat=shopping {market} arr="09:30" min=1.5 who=Jo
            stop lunch Diner Sit cat=food {lunch} arr="12:00" dep="13:00"
            stop park Park Stroll cat=nature {park} arr="13:30" min=1 max=1
            route stroll lunch park walk
            stop show Theatre Listen cat=activity arr="20:00" dep="22:00"
            day "{start}" {{ route cab; route first; route second; route ride; stop inn; }}
            day "{day}" {{ stop museum; stop market; stop lunch; route stroll; stop park; stop show; stop inn; }}
            }}"#,
            zone = there.zone,
            home_zone = home.zone,
            hub_zone = hub.zone,
            origin = home.code,
            hub_code = hub.code,
            port = there.code,
            museum = near(0.0) + " who=Ines",
            market = near(0.5),
            lunch = near(1.0),
            park = near(2.0),
            visit = self.visit,
            start = self.start,
        );
        let second_at = |dep: DateTime, arr: DateTime| {
            format!(r#"dep="{}" arr="{}""#, stamp(hub, dep), stamp(there, arr))
        };
        let rushed = at_hub + minutes(10);
        let edit = |rule, old: &str, new: &str| (rule, old.to_owned(), new.to_owned());
        let faults = vec![
            edit("tight-connection", &second, &second_at(rushed, landing(hub, there, rushed))),
            edit(
                "tight-connection",
                r#"dep="08:30""#,
                &format!(r#"dep="{}""#, (take_off - minutes(40)).strftime("%H:%M")),
            ),
            edit(
                "implausible-speed",
                &second,
                &format!(r#"dep="{}" arr="{}""#, stamp(hub, onward), stamp(hub, onward + minutes(70))),
            ),
            edit("suspect-overnight", &second, &second_at(onward, lands + minutes(24 * 60))),
            edit("wrong-date", r#"arr="20:00""#, r#"arr="2026-01-09T20:00""#),
            edit(
                "double-booked",
                "stop museum Museum",
                &format!("stop spare Spare Sleep status=confirmed {stay}\nstop museum Museum"),
            ),
            edit("not-enough-time", "min=1.5", "min=3"),
            edit("not-enough-time", &near(0.5), &near(500.0)),
            edit("implausible-speed", &near(2.0), &near(12.0)),
            edit("missing-route", &near(0.0), &near(35.0)),
            edit("unknown-person", "who=Jo", "who=Joe"),
            edit("overfull-day", r#"dep="22:00""#, r#"dep="03:30""#),
            edit(
                "no-meal",
                &format!(r#"cat=food {} arr="12:00" dep="13:00""#, near(1.0)),
                "cat=attraction min=7",
            ),
            edit("odd-hours", r#"arr="09:30""#, r#"arr="03:30""#),
            edit("closed", "09:00-17:00", &format!("09:00-17:00; {weekday} off")),
            edit("closed", "09:00-17:00", "13:00-17:00"),
            edit("wrong-zone", "Park Stroll", r#"Park Stroll tz="Asia/Kathmandu""#),
            edit("misplaced-stop", &near(1.0), "lat=-45 lng=-130"),
            edit("misses-sunset", "Park Stroll", r#"Park "See the sunset""#),
            edit("after-dark", r#"arr="13:30""#, r#"arr="22:00""#),
            edit("public-holiday", &format!(r#"day "{day}""#), r#"day "2028-01-01""#),
            edit("past-trip", "2027-", "2025-"),
        ];
        (text, faults)
    }
}

fn rules(text: &str) -> Vec<&'static str> {
    let mut options = Options { today: Some(date(2027, 1, 1)), ..Default::default() };
    let bare = ["missing-note", "missing-flex", "missing-alts", "day-gap", "no-lodging"];
    options.levels.set_all(bare.map(|rule| (rule, Level::Allow))).unwrap();
    crate::invariants::validate(text, &options).diagnostics.iter().map(|it| it.rule.name()).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_sound_trip_gives_nothing(plan in plan()) {
        let (text, _) = plan.build();
        let mut found = rules(&text);
        // Its date is any of the year.
        found.retain(|rule| *rule != "public-holiday");
        prop_assert_eq!(found, [""; 0], "{}", text);
    }
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn each_planted_fault_gives_its_rule(plan in plan()) {
        let (text, faults) = plan.build();
        for (rule, old, new) in faults {
            prop_assert!(text.contains(&old), "{}", old);
            let broken = text.replace(&old, &new);
            prop_assert!(rules(&broken).contains(&rule), "no {} but {:?} in {}", rule, rules(&broken), broken);
        }
    }
}

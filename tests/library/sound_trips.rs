//! Trips that are sound by construction give no schedule error, and one planted fault gives its rule.

use oitin_engine::jiff::civil::date;
use oitin_engine::jiff::tz::TimeZoneDatabase;
use oitin_engine::jiff::{SignedDuration, Timestamp};
use oitin_engine::timeline::Timeline;
use oitin_engine::{Group, Options, Severity};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{seeded, trip};

const ZONES: &[&str] = &[
    "Europe/Lisbon",
    "Europe/Berlin",
    "America/Los_Angeles",
    "America/St_Johns",
    "America/Santiago",
    "Asia/Kathmandu",
    "Asia/Tokyo",
    "Australia/Lord_Howe",
    "Pacific/Auckland",
    "Pacific/Kiritimati",
    "Pacific/Pago_Pago",
];

/// Days on which the clocks change in one of those zones.
const CHANGES: &[(i8, i8)] = &[(3, 14), (3, 28), (4, 4), (9, 5), (9, 26), (10, 3), (10, 31), (11, 7)];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    Backwards,
    TooTight,
    WrongDuration,
    TooFast,
    DaysSwapped,
}

/// A museum, a walk, a flight to another zone, and on a later day another museum.
#[derive(Clone, Debug)]
struct Plan {
    zones: [&'static str; 2],
    start: Timestamp,
    /// Of the visit, the walk, the wait and the flight.
    minutes: [i64; 4],
    has_offsets: bool,
}

prop_compose! {
    fn plan()(
        zones in [select(ZONES), select(ZONES)],
        day in prop_oneof![select(CHANGES), (1..=12_i8, 2..=28_i8)],
        earlier in 0..2_i8,
        start in (10 * 60)..(20 * 60_i64),
        minutes in [120..240_i64, 15..60_i64, 0..90_i64, 45..1000_i64],
        has_offsets in any::<bool>(),
    ) -> Plan {
        let local = date(2027, day.0, day.1 - earlier).at((start / 60) as i8, (start % 60) as i8, 0, 0);
        let start = TimeZoneDatabase::bundled().get(zones[0]).unwrap().to_timestamp(local).unwrap();
        Plan { zones, start, minutes, has_offsets }
    }
}

impl Plan {
    fn after(&self, steps: usize) -> Timestamp {
        self.start + SignedDuration::from_mins(self.minutes[..steps].iter().sum())
    }

    fn local(&self, side: usize, instant: Timestamp, pattern: &str) -> String {
        let offset = TimeZoneDatabase::bundled().get(self.zones[side]).unwrap().to_offset(instant);
        let local = offset.to_datetime(instant).strftime(pattern).to_string();
        if self.has_offsets && pattern == "%H:%M" {
            instant.display_with_offset(offset).to_string()
        } else {
            local
        }
    }

    fn text(&self, fault: Fault) -> String {
        let hours = |minutes: i64| format!("{:.4}", minutes as f64 / 60.0);
        let planted = |which: Fault, minutes: i64| if fault == which { minutes } else { 0 };
        let clock = |side, instant| self.local(side, instant, "%H:%M");
        let [visit, walk, wait, flight] = self.minutes;
        let leave = if fault == Fault::Backwards {
            self.start - SignedDuration::from_hours(3)
        } else {
            self.after(1)
        };
        let second_visit = self.after(4) + SignedDuration::from_hours(72);
        let mut dates = [self.local(0, self.start, "%F"), self.local(1, second_visit, "%F")];
        if fault == Fault::DaysSwapped {
            dates.reverse();
        }
        let flight = hours(flight + planted(Fault::WrongDuration, 300));
        format!(
            r#"itinerary Generated tz="{home}" {{
                stop museum Museum See arr="{arrive}" dep="{leave}" min={visit}
                stop port Port Fly min={wait}
                stop far Far Land tz="{away}"
                stop gallery Gallery See arr="{later}"
                route walk museum port walk min={walk} max={walk} dist={dist}
                route flight port far fly dep="{dep}" arr="{arr}" min={flight} max={flight}
                day "{first}" {{ stop museum; route walk; stop port; route flight; stop far; }}
                day "{second}" tz="{away}" {{ stop gallery; }}
            }}"#,
            home = self.zones[0],
            away = self.zones[1],
            arrive = clock(0, self.start),
            leave = clock(0, leave),
            visit = hours(visit),
            wait = hours(wait + planted(Fault::TooTight, 150)),
            later = clock(1, second_visit),
            dist = walk / 15 + planted(Fault::TooFast, 30),
            walk = hours(walk),
            dep = clock(0, self.after(3)),
            arr = clock(1, self.after(4)),
            first = dates[0],
            second = dates[1],
        )
    }
}

fn errors(text: &str) -> Vec<&'static str> {
    let found = crate::invariants::validate(text, &Options::default()).diagnostics.into_iter();
    found
        .filter(|it| it.severity == Severity::Error && it.rule.group() != Group::Quality)
        .map(|it| it.rule.name())
        .collect()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_sound_trip_has_no_error_and_lands_when_it_should(plan in plan()) {
        let text = plan.text(Fault::None);
        prop_assert_eq!(errors(&text), [""; 0], "{}", text);
        let trip = trip(&text);
        let landing = Timeline::new(&trip).days[0].entries[3].end.clone().unwrap();
        let is_repeated_hour = landing.zone().unwrap().rules().to_ambiguous_timestamp(landing.local()).is_ambiguous();
        prop_assert!(is_repeated_hour || landing.instant() == Some(plan.after(4)), "{} in {}", landing, text);
    }

    #[test]
    fn one_planted_fault_gives_its_rule(plan in plan()) {
        for (fault, rule) in [
            (Fault::Backwards, "time-runs-backwards"),
            (Fault::TooTight, "not-enough-time"),
            (Fault::WrongDuration, "duration-mismatch"),
            (Fault::TooFast, "implausible-speed"),
        ] {
            prop_assert_eq!(errors(&plan.text(fault)), [rule], "{}", plan.text(fault));
        }
        prop_assert!(errors(&plan.text(Fault::DaysSwapped)).contains(&"day-order"));
    }
}

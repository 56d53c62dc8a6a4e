//! `arrange`: single days beside CP-SAT, and long trips with faults. The problems are made here, from fixed seeds.

use std::fmt::Write;
use std::fs;

use anyhow::{Result, ensure};
use oitin::jiff::ToSpan;
use oitin::jiff::civil::date;
use oitin::timeline::Timeline;

use crate::OITIN;
use crate::maps::run;
use crate::measure::{Call, side_by_side};

const CP_SAT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/agent-format/benches/compare/cp_sat.py");
const PLACES: usize = 20;
const DAY_START: usize = 5 * 60;
pub const WEEK: [&str; 7] = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];

/// Knuth's linear congruential generator.
pub struct Numbers(pub u64);

impl Numbers {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}

pub fn clock(minutes: usize) -> String {
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}

/// A tour in the manner of Dumas: points in a square, with windows around the times of a second-nearest-neighbour tour.
fn write_tour(width: usize) -> Result<()> {
    let mut numbers = Numbers(width as u64);
    let points: Vec<[f64; 2]> = (0..=PLACES).map(|_| [(); 2].map(|()| numbers.below(50) as f64)).collect();
    let minutes = |a: &[f64; 2], b: &[f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]).ceil() as usize;
    let travel: Vec<Vec<usize>> =
        points.iter().map(|a| points.iter().map(|b| minutes(a, b)).collect()).collect();
    let mut windows = vec![[DAY_START; 2]; PLACES + 1];
    let (mut left, mut here, mut now): (Vec<usize>, _, _) = ((1..=PLACES).collect(), 0, DAY_START);
    while !left.is_empty() {
        left.sort_by_key(|place| travel[here][*place]);
        let next = left.remove(1.min(left.len() - 1));
        now += travel[here][next];
        windows[next] = [now.saturating_sub(numbers.below(width)).max(DAY_START), now + numbers.below(width)];
        (here, now) = (next, now + 1);
    }
    fs::write("tour.json", serde_json::json!({"windows": windows, "travel": travel}).to_string())?;

    let mut text = "itinerary Tour {\nrequest { daily earliest=\"05:00\" latest=\"23:59\"; }\nstop p0 Base Go cat=transport\n".to_owned();
    for (place, [first, last]) in windows.iter().enumerate().skip(1) {
        writeln!(
            text,
            "stop p{place} P{place} Go min=0.0167 hours=\"{}-{}\"",
            clock(*first),
            clock(last + 1)
        )?;
    }
    for (from, to) in
        (0..=PLACES).flat_map(|from| (0..=PLACES).map(move |to| (from, to))).filter(|(a, b)| a != b)
    {
        writeln!(text, "route r{from}-{to} p{from} p{to} drive min={:.4}", travel[from][to] as f64 / 60.0)?;
    }
    text += "day \"2027-05-11\" {\nstop p0 dep=\"05:00\"\n";
    for (from, to) in (0..=PLACES).map(|from| (from, (from + 1) % (PLACES + 1))) {
        writeln!(text, "route r{from}-{to}\nstop p{to}")?;
    }
    Ok(fs::write("tour.kdl", text + "}\n}\n")?)
}

/// The minutes of travel in oitin's answer.
fn least_travel() -> Result<i64> {
    let trip = oitin::parse(&run(&format!("{OITIN} arrange --shortest - <tour.kdl"))?, &Default::default())?
        .itinerary;
    let timeline = Timeline::new(&trip);
    let routes = timeline.days[0].entries.iter().filter_map(|entry| entry.subject.leg());
    Ok(routes.filter_map(|leg| leg.route.dur.as_ref()?.min).map(|hours| hours.duration().as_mins()).sum())
}

/// Seven timed stops a day, with a lunch and a booking among them. On five days in seven, one sight is shut.
pub fn write_long_trip(days: usize) -> Result<String> {
    let mut numbers = Numbers(days as u64);
    let mut place = || format!("lat=38.7{:03} lng=-9.1{:03}", numbers.below(200), numbers.below(200));
    let (mut stops, mut plan) =
        (format!("stop inn Inn Sleep cat=accommodation {}\n", place()), String::new());
    for day in 0..days {
        writeln!(plan, "day \"{}\" {{\nstop inn", date(2027, 9, 6).checked_add((day as i64).days())?)?;
        let mut here = "inn".to_owned();
        for slot in 0..7 {
            let id = format!("s{day}-{slot}");
            let is_shut = day % 7 < 5 && slot == [0, 1, 3, 5, 6][day % 5];
            let kind = match slot {
                2 => "cat=food hours=\"12:00-15:00\"".to_owned(),
                4 => "status=confirmed".to_owned(),
                _ => format!(
                    "hours=\"09:00-21:00; {} off\"",
                    WEEK[(day + usize::from(!is_shut) * (1 + slot % 6)) % 7]
                ),
            };
            writeln!(
                stops,
                "stop {id} {id} Go min=1 {kind} {}\nroute to-{id} {here} {id} transit min=0.4",
                place()
            )?;
            writeln!(plan, "route to-{id}\nstop {id} arr=\"{}\"", clock(9 * 60 + 30 + 90 * slot))?;
            here = id;
        }
        plan += "stop inn\n}\n";
    }
    let path = format!("days-{days}.kdl");
    fs::write(&path, format!("itinerary Long tz=\"Europe/Lisbon\" {{\n{stops}{plan}}}\n"))?;
    Ok(path)
}

pub fn measure() -> Result<()> {
    run("test -d ortools || { python3 -m venv ortools && ortools/bin/pip install --quiet 'ortools==9.*'; }")?;
    println!(
        "\n| Windows, minutes | `arrange --shortest` | CP-SAT | Its time over oitin's |\n|---|---|---|---|"
    );
    for width in [20, 60, 100, 150, 200] {
        write_tour(width)?;
        let proved: i64 = run(&format!("ortools/bin/python {CP_SAT} tour.json"))?.trim().parse()?;
        ensure!(least_travel()? == proved, "oitin and CP-SAT disagree on windows of {width}");
        let measured = side_by_side(&[
            Call::new(&[OITIN, "arrange", "--shortest", "--diff", "--format", "json", "tour.kdl"], 0),
            Call::new(&["ortools/bin/python", CP_SAT, "tour.json"], 0),
        ])?;
        println!(
            "| {width} | {} | {} | {:.1}× |",
            measured[0],
            measured[1],
            measured[1].seconds / measured[0].seconds
        );
    }
    let call = |days: usize| anyhow::Ok(Call::new(&[OITIN, "arrange", "--diff", &write_long_trip(days)?], 0));
    let measured = side_by_side(&[call(14)?, call(140)?])?;
    println!("\n| 14 days, 98 stops, 10 faults | 140 days, 980 stops, 100 faults | Ratio |\n|---|---|---|");
    println!("| {} | {} | {:.1}× |", measured[0], measured[1], measured[1].seconds / measured[0].seconds);
    Ok(())
}

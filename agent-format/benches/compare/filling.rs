//! `arrange --fill`: wish lists beside PyVRP, and a list of ten times the size. The lists are made here, from fixed seeds.

use std::fmt::Write;
use std::fs;

use anyhow::{Result, ensure};
use oitin::jiff::ToSpan;
use oitin::jiff::civil::date;
use serde_json::{Value, json};

use crate::OITIN;
use crate::arranging::{Numbers, WEEK, clock};
use crate::maps::run;
use crate::measure::{Call, side_by_side};

const PY_VRP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/agent-format/benches/compare/py_vrp.py");
const DAY: [usize; 2] = [9 * 60, 19 * 60];
const LUNCH: usize = 12 * 60 + 30;

/// A hotel, a booked lunch for each day, and more sights than fit. With `routes`, both solvers get the same minutes.
fn write_list(sights: usize, days: usize, seed: u64, has_routes: bool) -> Result<String> {
    let mut numbers = Numbers(seed);
    let points: Vec<[usize; 2]> =
        (0..=days + sights).map(|_| [(); 2].map(|()| numbers.below(25) + numbers.below(25))).collect();
    let place = |first: usize, last: usize, length: usize, days: Vec<usize>, is_booked: bool| json!({"first": first, "last": last, "length": length, "days": days, "is_booked": is_booked});
    let mut places = vec![place(DAY[0], DAY[1], 0, (0..days).collect(), false)];
    let mut stops = vec!["cat=accommodation".to_owned()];
    for day in 0..days {
        places.push(place(LUNCH, LUNCH, 60, vec![day], true));
        stops.push(format!("cat=food min=1 arr=\"{}\" status=confirmed", clock(LUNCH)));
    }
    for _ in 0..sights {
        let (opens, closes) = (60 * (9 + numbers.below(4)), 60 * (16 + numbers.below(4)));
        let (length, shut) = (30 + 15 * numbers.below(7), numbers.below(10));
        places.push(place(
            opens,
            closes - length,
            length,
            (0..days).filter(|it| it % 7 != shut).collect(),
            false,
        ));
        let off = WEEK.get(shut).map(|day| format!("; {day} off")).unwrap_or_default();
        stops.push(format!(
            "cat=attraction min={} hours=\"{}-{}{off}\"",
            length as f64 / 60.0,
            clock(opens),
            clock(closes)
        ));
    }
    let mut text = format!(
        "itinerary List tz=\"Europe/Lisbon\" {{\nrequest {{ daily earliest=\"{}\" latest=\"{}\" stops=20; }}\n",
        clock(DAY[0]),
        clock(DAY[1])
    );
    for (number, (stop, [x, y])) in stops.iter().zip(&points).enumerate() {
        let position = if has_routes { String::new() } else { format!("lat=38.7{x:02} lng=-9.1{y:02}") };
        writeln!(text, "stop p{number} P{number} Go {stop} {position}")?;
    }
    if has_routes {
        let minutes = |a: &[usize; 2], b: &[usize; 2]| 4 + a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]);
        let row = |from: usize| {
            (0..points.len())
                .map(|to| if from == to { 0 } else { minutes(&points[from], &points[to]) })
                .collect()
        };
        let travel: Vec<Vec<usize>> = (0..points.len()).map(row).collect();
        for (from, row) in travel.iter().enumerate() {
            for (to, minutes) in row.iter().enumerate().filter(|(to, _)| *to != from) {
                writeln!(text, "route r{from}-{to} p{from} p{to} transit min={:.4}", *minutes as f64 / 60.0)?;
            }
        }
        fs::write("list.json", json!({"places": places, "travel": travel}).to_string())?;
    }
    for lunch in 1..=days {
        let items = if has_routes {
            format!("route r0-{lunch}; stop p{lunch}; route r{lunch}-0")
        } else {
            format!("stop p{lunch}")
        };
        writeln!(
            text,
            "day \"{}\" {{ stop p0; {items}; stop p0; }}",
            date(2027, 9, 5).checked_add((lunch as i64).days())?
        )?;
    }
    let path = format!("list-{sights}.kdl");
    fs::write(&path, text + "}\n")?;
    Ok(path)
}

/// The ideas that get a place, in a plan that the checker passes.
fn placed(path: &str) -> Result<usize> {
    let answer: Value = serde_json::from_str(&run(&format!(
        "{OITIN} arrange --fill --diff --format json {path} 2>&1 >/dev/null"
    ))?)?;
    let is_a_fault = |it: &Value| it["severity"] == "error" && it["group"] != "quality";
    let holds = !answer["findings"].as_array().into_iter().flatten().any(is_a_fault);
    ensure!(answer["result"] == "arranged" && holds, "{path} was not filled");
    Ok(answer["changes"].as_array().into_iter().flatten().filter(|it| it["kind"] == "placed").count())
}

fn call(path: &str) -> Call {
    Call::new(&[OITIN, "arrange", "--fill", "--diff", path], 0)
}

pub fn measure() -> Result<()> {
    run("test -d pyvrp || { python3 -m venv pyvrp && pyvrp/bin/pip install --quiet 'pyvrp==0.14.*'; }")?;
    println!("\n| Sights, days | `arrange --fill` | Its visits | PyVRP's in 10 s |\n|---|---|---|---|");
    for (sights, days) in [(30, 3), (60, 5), (100, 7)] {
        let (mut ours, mut theirs, mut path) = (0, 0, String::new());
        for seed in 1..=3 {
            path = write_list(sights, days, seed, true)?;
            ours += placed(&path)?;
            theirs += run(&format!("pyvrp/bin/python {PY_VRP} list.json"))?.trim().parse::<usize>()?;
        }
        println!("| {sights}, {days} | {} | {ours} | {theirs} |", side_by_side(&[call(&path)])?[0]);
    }
    let measured =
        side_by_side(&[call(&write_list(100, 7, 1, false)?), call(&write_list(1000, 70, 1, false)?)])?;
    println!("\n| 100 sights, 7 days | 1,000 sights, 70 days | Ratio |\n|---|---|---|");
    println!("| {} | {} | {:.1}× |", measured[0], measured[1], measured[1].seconds / measured[0].seconds);
    Ok(())
}

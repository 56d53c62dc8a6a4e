//! The ways between 30 stops, from the store and from an extract, beside Valhalla. And how well the two agree.

use std::fmt::Write;
use std::fs;

use anyhow::Result;
use serde_json::json;

use crate::OITIN;
use crate::maps::{self, HELSINKI, MAPS, run};
use crate::measure::{Call, side_by_side};

const PROGRAMS: &str = "valhalla/lib/python3.12/site-packages/valhalla/bin";

/// Six days of five stops, on a grid over central Helsinki, and the same points as a question for Valhalla.
fn write_stops() -> Result<()> {
    let point = |stop: u32| (60.167 + 0.0018 * f64::from(stop / 5), 24.938 + 0.003 * f64::from(stop % 5));
    let mut text = "itinerary Thirty tz=\"Europe/Helsinki\" {\n".to_owned();
    for stop in 0..30 {
        writeln!(text, "stop s{stop} S{stop} Go min=1 lat={:.4} lng={:.4}", point(stop).0, point(stop).1)?;
    }
    for day in 0..6 {
        let items: String = (5 * day..5 * day + 5).map(|stop| format!("stop s{stop}; ")).collect();
        writeln!(text, "day \"2027-06-1{day}\" {{ {items}}}")?;
    }
    fs::write("thirty.kdl", text + "}\n")?;
    let points: Vec<_> = (0..30).map(point).map(|(lat, lon)| json!({"lat": lat, "lon": lon})).collect();
    Ok(fs::write(
        "thirty.json",
        json!({"sources": points, "targets": points, "costing": "pedestrian"}).to_string(),
    )?)
}

pub fn measure() -> Result<()> {
    maps::write(&MAPS)?;
    write_stops()?;
    // pyvalhalla needs Python 3.12.
    run(
        "test -d valhalla || { micromamba create -qy -p ./valhalla -c conda-forge python=3.12 pip && valhalla/bin/pip install -q 'pyvalhalla==3.9.*'; }",
    )?;
    run(
        "valhalla/bin/valhalla_build_config --mjolnir-tile-dir tiles --mjolnir-tile-extract '' >valhalla.json",
    )?;
    let arrange = ["arrange", "--diff", "thirty.kdl"];
    println!(
        "\n| Extract | From the store | With `--map` | Valhalla | Its time over the store's |\n|---|---|---|---|---|"
    );
    for map in [HELSINKI, MAPS[0].0, MAPS[1].0] {
        run(&format!("OITIN_MAPS={map}.store {OITIN} maps add {map}"))?;
        let valhalla = format!(
            "rm -rf tiles && {PROGRAMS}/valhalla_build_tiles -c valhalla.json {map} && \
             {PROGRAMS}/valhalla_service valhalla.json sources_to_targets thirty.json | grep -q distance"
        );
        let measured = side_by_side(&[
            maps::stored(map, &arrange, 0),
            Call::new(&[&[OITIN], &arrange[..], &["--map", map]].concat(), 0),
            Call::new(&["sh", "-c", &valhalla], 0),
        ])?;
        let megabytes = fs::metadata(map)?.len() as f64 / 1e6;
        println!(
            "| {megabytes:.1} MB | {} | {} | {} | {:.0}× |",
            measured[0],
            measured[1],
            measured[2],
            measured[2].seconds / measured[0].seconds
        );
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/agent-format/benches/compare/agreement.py");
    println!(
        "\n| Extract | Mode | Pairs | Lengths that agree | oitin's time over Valhalla's |\n|---|---|---|---|---|"
    );
    print!("{}", run(&format!("valhalla/bin/python {script} {OITIN} {HELSINKI} untuned"))?);
    Ok(())
}

//! The files to measure on, all made from the road trip in examples/.

use std::fs;

use anyhow::Result;
use oitin::model::{Id, Item, Itinerary};
use oitin::{ConvertOptions, Target};
use serde_json::Value;

const ROAD_TRIP: &str = include_str!("../../../examples/iceland-south-coast.oitinerary.kdl");

/// Paths in the working folder.
pub struct Inputs {
    pub small: &'static str,
    /// The six texts that `oitin tokens` counts for the small trip.
    pub forms: [&'static str; 6],
    /// 1 MB and 10 MB.
    pub clean: [&'static str; 2],
    /// The same trips, with a slip on every line.
    pub faulty: [&'static str; 2],
    pub folder: &'static str,
}

impl Inputs {
    pub fn write() -> Result<Self> {
        let inputs = Self {
            small: "small.kdl",
            forms: ["small.kdl", "standard.kdl", "dense.kdl", "indented.json", "minified.json", "values.txt"],
            clean: ["clean-1.kdl", "clean-10.kdl"],
            faulty: ["faulty-1.kdl", "faulty-10.kdl"],
            folder: "trips",
        };
        let trip = oitin::parse(ROAD_TRIP)?.itinerary;
        let write = |trip: &Itinerary, target| oitin::convert(trip, target, &ConvertOptions::default()).text;
        let json: Value = serde_json::from_str(&write(&trip, Target::Json))?;
        let forms = [
            ROAD_TRIP.to_owned(),
            write(&trip, Target::Kdl),
            write(&trip, Target::Dense),
            format!("{json:#}"),
            json.to_string(),
            values(&json),
        ];
        inputs.forms.iter().zip(forms).try_for_each(|(path, text)| fs::write(path, text))?;

        for ((clean, faulty), bytes) in inputs.clean.iter().zip(inputs.faulty).zip([1_000_000, 10_000_000]) {
            let bytes_per_lap = write(&repeated(&trip, 10)?, Target::Kdl).len() / 10;
            let text = write(&repeated(&trip, bytes / bytes_per_lap)?, Target::Kdl);
            let slipped = |line: &str| {
                if line.ends_with('{') { line.replace(" {", ": {\n") } else { format!("{line},\n") }
            };
            fs::write(faulty, text.lines().filter(|line| !line.is_empty()).map(slipped).collect::<String>())?;
            fs::write(clean, text)?;
        }
        fs::create_dir_all(inputs.folder)?;
        // The folder is inside target/, which git ignores.
        fs::write(".ignore", "!*\n")?;
        (0..1000).try_for_each(|index| {
            fs::write(format!("{}/{index}.oitinerary.kdl", inputs.folder), ROAD_TRIP)
        })?;
        Ok(inputs)
    }
}

/// The same round again and again, on later dates and under new ids.
fn repeated(trip: &Itinerary, laps: usize) -> Result<Itinerary> {
    let mut trip = trip.clone();
    // No lap but the last may end without a bed.
    let bed = Item::stop("hella".parse()?);
    trip.days.last_mut().into_iter().for_each(|day| day.items.push(bed.clone()));
    let mut long = trip.clone();
    for lap in 1..laps {
        let mut next = trip.clone();
        let stops = next.stops.iter_mut().map(|stop| &mut stop.id);
        let routes = next.routes.iter_mut().flat_map(|route| [&mut route.id, &mut route.from, &mut route.to]);
        let mut ids: Vec<&mut Id> = stops.chain(routes).collect();
        for day in &mut next.days {
            day.date = day.date.checked_add(oitin::jiff::Span::new().days((lap * trip.days.len()) as i64))?;
            day.note = None;
            ids.extend(day.items.iter_mut().filter_map(|item| {
                if let Item::Stop(listing) | Item::Route(listing) = item {
                    Some(&mut listing.id)
                } else {
                    None
                }
            }));
        }
        for id in ids {
            *id = format!("{id}-{lap:04}").parse()?;
        }
        long.stops.append(&mut next.stops);
        long.routes.append(&mut next.routes);
        long.days.append(&mut next.days);
    }
    Ok(long)
}

fn values(json: &Value) -> String {
    match json {
        Value::Object(members) => members
            .iter()
            .filter(|(key, _)| !["$schema", "version", "type", "source"].contains(&key.as_str()))
            .map(|(_, value)| values(value))
            .collect(),
        Value::Array(elements) => elements.iter().map(values).collect(),
        Value::String(text) => format!("{text}\n"),
        other => format!("{other}\n"),
    }
}

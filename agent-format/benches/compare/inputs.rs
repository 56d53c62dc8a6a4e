//! The files to measure on, all made from the road trip in examples/.

use std::fs;

use anyhow::{Context, Result};
use oitin::model::{Category, Id, Item, Itinerary};
use oitin::{ConvertOptions, Target};
use serde_json::Value;

const ROAD_TRIP: &str = include_str!("../../../examples/iceland-south-coast.oitinerary.kdl");

/// As many as fit in Iceland's season of long days.
const LAPS_A_YEAR: usize = 12;

/// Paths in the working folder.
pub struct Inputs {
    pub small: &'static str,
    /// The six texts that `oitin tokens` counts for the small trip.
    pub forms: [&'static str; 6],
    /// 1 MB and 10 MB.
    pub clean: [&'static str; 2],
    /// The same trips, with a slip on every line.
    pub faulty: [&'static str; 2],
    /// The small and the 1 MB trip with `hours` on every stop.
    pub with_hours: [&'static str; 2],
    pub folder: &'static str,
}

impl Inputs {
    pub fn write() -> Result<Self> {
        let inputs = Self {
            small: "small.kdl",
            forms: ["small.kdl", "standard.kdl", "dense.kdl", "indented.json", "minified.json", "values.txt"],
            clean: ["clean-1.kdl", "clean-10.kdl"],
            faulty: ["faulty-1.kdl", "faulty-10.kdl"],
            with_hours: ["hours-small.kdl", "hours-1.kdl"],
            folder: "trips",
        };
        let trip = oitin::parse(ROAD_TRIP, &Default::default())?.itinerary;
        let write = |trip: &Itinerary, target| {
            oitin::convert(trip, target, &ConvertOptions::default()).map(|it| it.text)
        };
        let json: Value = serde_json::from_str(&write(&trip, Target::Json)?)?;
        let forms = [
            ROAD_TRIP.to_owned(),
            write(&trip, Target::Kdl)?,
            write(&trip, Target::Dense)?,
            format!("{json:#}"),
            json.to_string(),
            values(&json),
        ];
        inputs.forms.iter().zip(forms).try_for_each(|(path, text)| fs::write(path, text))?;

        for ((clean, faulty), bytes) in inputs.clean.iter().zip(inputs.faulty).zip([1_000_000, 10_000_000]) {
            let bytes_per_lap = write(&repeated(&trip, 10)?, Target::Kdl)?.len() / 10;
            let text = write(&repeated(&trip, bytes / bytes_per_lap)?, Target::Kdl)?;
            let slipped = |line: &str| {
                if line.ends_with('{') { line.replace(" {", ": {\n") } else { format!("{line},\n") }
            };
            fs::write(faulty, text.lines().filter(|line| !line.is_empty()).map(slipped).collect::<String>())?;
            fs::write(clean, text)?;
        }
        for (index, source) in [inputs.small, inputs.clean[0]].into_iter().enumerate() {
            let mut trip = oitin::parse(&fs::read_to_string(source)?, &Default::default())?.itinerary;
            for (number, stop) in trip.stops.iter_mut().enumerate() {
                // Sixty different values, of which a third depend on holidays.
                let rest = ["", "; Dec 24-26 off", "; PH 06:00-23:00"][number % 3];
                stop.hours = Some(format!("Mo-Su 06:{:02}-23:00{rest}", number % 60).parse()?);
            }
            fs::write(inputs.with_hours[index], write(&trip, Target::Kdl)?)?;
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
    // No lap but the last may end without a bed, so the place where each ends becomes one.
    let end = trip.stops.iter_mut().find(|stop| stop.id.as_str() == "reykjavik").context("no last stop")?;
    end.cat = Some(Category::Accommodation);
    let mut long = trip.clone();
    for lap in 1..laps {
        let mut next = trip.clone();
        let stops = next.stops.iter_mut().map(|stop| &mut stop.id);
        let routes = next.routes.iter_mut().flat_map(|route| [&mut route.id, &mut route.from, &mut route.to]);
        let mut ids: Vec<&mut Id> = stops.chain(routes).collect();
        for day in &mut next.days {
            let later = oitin::jiff::Span::new().years((lap / LAPS_A_YEAR) as i64);
            day.date = day.date.checked_add(later.days((lap % LAPS_A_YEAR * trip.days.len()) as i64))?;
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

//! The laws by which nothing is lost, replaced or shown to the wrong person.

mod chat;
mod own_copies;
mod series;
mod shapes;
mod totals;
mod two_travellers;

use oitin_engine::change::{MergeOptions, Merged, Merger};
use oitin_engine::model::Itinerary;
use oitin_engine::{Audience, ConvertOptions, Target};
use proptest::collection::vec;
use proptest::prelude::*;

/// What may be said of a sight. Each brings out another way in which a format holds less than the trip.
const DETAILS: [&str; 12] = [
    "",
    "cat=attraction min=1.5 max=2 note=\"Use gate 2; it costs €4.\"",
    "cat=food cost=12.5 per=person",
    "cost=3000 cur=JPY addr=\"Rua Nova 8, Lisboa\" venue=Annex",
    "visibility=private private_note=\"Bring the scan.\"",
    "status=cancelled cost=20",
    "status=confirmed cost=40 { booking ref=K7Q2ZX seat=\"4A\"; }",
    "who=Ana url=\"https://sight.example/visit\"",
    "who=Rui hours=\"Tu-Su 10:00-18:00\"",
    "status=tentative note=\"=1+1, said the \\\"guide\\\"\\nSecond line.\"",
    "cat=nature { alt Aquarium \"If it rains\"; }",
    "visibility=admin cost=7",
];

/// The inside of a trip of two travellers, with a hotel, trains, choices, lines of text and an idea on no day.
fn plan() -> impl Strategy<Value = String> {
    let visit = (0..DETAILS.len(), any::<bool>(), 0..5_usize);
    vec(vec(visit, 1..4), 1..4).prop_map(|days| {
        let mut stops = String::from(
            r#"person "Ana Reis" email="ana@corp.example" phone="+351 912 000 111"
            person "Rui Melo" email="rui@corp.example"
            stop inn "Casa Azul" Sleep cat=accommodation cost=90 arr="15:00" dep="11:00" lat=38.7 lng=-9.2 note="Ring twice."
            stop alba "Alba Station" Board cat=transport note="Platform 4." lat=38.5 lng=-9.0
            stop bela "Bela Station" Arrive cat=transport lat=38.6 lng=-9.1
            stop idea "Hidden Garden" Wander lat=38.9 lng=-9.3
            route rail alba bela train dep="07:00" arr="08:00" cost=9
            "#,
        );
        let mut listings = String::new();
        for (day, visits) in days.iter().enumerate() {
            listings += &format!("day \"2027-06-{}\" note=\"Part {day}\" {{\n", 15 + day);
            listings += if day == 0 { "stop alba; route rail; stop bela\n" } else { "stop inn\n" };
            for (index, (detail, is_timed, how)) in visits.iter().enumerate() {
                let id = format!("s{day}{index}");
                let time = if *is_timed { format!("arr=\"{}:00\"", 10 + 3 * index) } else { String::new() };
                let name = ["Tower", "Market", "Cloister"][index].to_owned() + [" Norte", " Sul", " Leste"][day];
                stops += &format!("stop {id} \"{name}\" \"See it\" lat=38.7{day}{index} lng=-9.13 {time} {}\n", DETAILS[*detail]);
                listings += &match how {
                    0 => format!("flex {{ stop {id}; txt \"Rest\"; }}\n"),
                    1 => format!("stop {id}; txt \"Buy water\"\n"),
                    _ => format!("stop {id}\n"),
                };
            }
            listings += "stop inn\n}\n";
        }
        stops + &listings
    })
}

fn whole(inside: &str) -> Itinerary {
    crate::trip(&crate::in_lisbon(inside))
}

fn options(audience: Audience, traveller: Option<&str>) -> ConvertOptions {
    let mut options = ConvertOptions::default();
    (options.audience, options.traveller) = (audience, traveller.map(str::to_owned));
    options
}

fn copy(trip: &Itinerary, target: Target, options: &ConvertOptions) -> String {
    oitin_engine::convert(trip, target, options).unwrap().text
}

fn merged_with(trip: &Itinerary, source: &str, options: &MergeOptions) -> Merged {
    let mut merger = Merger::new(Some(trip.clone()));
    let notices = merger.add(source, options).unwrap();
    let mut merged = merger.finish().unwrap();
    merged.notices.extend(notices);
    // Each merge is a command of its own, so all that it remembers must be in the file.
    merged.trip = crate::trip(&copy(&merged.trip, Target::Kdl, &Default::default()));
    merged
}

fn merged(trip: &Itinerary, source: &str) -> Merged {
    merged_with(trip, source, &MergeOptions::default())
}

/// `|` stands for the end of a line.
fn calendar(head: &str, events: &[&str]) -> String {
    let events: String = events.iter().map(|event| format!("BEGIN:VEVENT|{event}|END:VEVENT|")).collect();
    format!("BEGIN:VCALENDAR|{head}|{events}END:VCALENDAR|").replace('|', "\r\n")
}

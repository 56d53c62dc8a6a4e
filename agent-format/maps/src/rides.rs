//! A journey on the feeds, in the words that a trip keeps.

use jiff::civil::Date;
use jiff::{SignedDuration, ZonedDateTime};
use oitin_core::model::{self, Connection, StatedTime};
use oitin_core::world::timetables::Found;
use oitin_transit::{Feed, Journey, Kind, Ride};

use crate::About;

/// How far out a time may be that the feed left blank.
const APPROXIMATELY: i32 = 5 * 60;
const TYPICAL: &str = "These are typical times, as the timetable does not reach this date.";

pub(crate) fn credit(about: &About, feed: &Feed) -> String {
    let name = if feed.name.is_empty() { &about.label.name } else { &feed.name }.replace("; ", ", ");
    about.label.licence.as_ref().map_or(name.clone(), |licence| format!("{name} ({licence})"))
}

fn ride(ride: &Ride) -> Option<model::Ride> {
    let vehicle = match ride.kind {
        Kind::Bus => "Bus",
        Kind::Tram => "Tram",
        Kind::Metro => "Metro",
        Kind::Train => "Train",
        Kind::Ferry => "Ferry",
        Kind::CableCar => "Cable car",
        Kind::Funicular => "Funicular",
        Kind::Other => "Line",
    };
    let is_named = ride.line.to_lowercase().contains(&vehicle.to_lowercase());
    let said = |is_so: bool, words: &str| is_so.then(|| words.to_owned());
    let notes = [
        said(ride.is_seated, "stay on board"),
        said(!ride.headsign.is_empty(), &format!("towards {}", ride.headsign)),
        ride.headway
            .map(|seconds| format!("every {} min, so these times are the latest", (seconds + 59) / 60)),
        said(ride.is_approximate, "approximate times"),
        said(ride.needs_a_call, "phone ahead for your stop"),
        said(ride.needs_a_word, "ask the driver to stop"),
    ];
    let notes: Vec<String> = notes.into_iter().flatten().collect();
    let time = |time: &ZonedDateTime| StatedTime::dated(time.datetime().with().second(0).build().ok()?, None);
    let name = |name: &str| if name.is_empty() { "the stop" } else { name }.to_owned();
    Some(model::Ride {
        line: if is_named {
            ride.line.clone()
        } else {
            format!("{vehicle} {}", ride.line).trim_end().to_owned()
        },
        from: name(&ride.from),
        to: name(&ride.to),
        dep: time(&ride.leaves)?,
        arr: time(&ride.arrives)?,
        note: (!notes.is_empty()).then(|| notes.join("; ")),
        ..model::Ride::default()
    })
}

pub(crate) fn found(journey: Journey, feeds: &[Feed], credits: &[String], date: Date) -> Option<Found> {
    let (first, mut own) =
        (journey.rides.first()?, journey.rides.iter().map(|it| it.feed).collect::<Vec<_>>());
    own.sort_unstable();
    own.dedup();
    Some(Found {
        leaves: journey.leaves,
        arrives: journey.arrives,
        boards: first.leaves.timestamp(),
        leeway: SignedDuration::from_secs(
            first.headway.or(first.is_approximate.then_some(APPROXIMATELY)).unwrap_or(0).into(),
        ),
        boardings: journey.rides.iter().filter(|it| !it.is_seated).count() as i32,
        connection: Connection {
            provider: Some(own.iter().map(|feed| credits[*feed].as_str()).collect::<Vec<_>>().join("; ")),
            note: own.iter().any(|feed| !feeds[*feed].calendar.knows(date)).then(|| TYPICAL.to_owned()),
            rides: journey.rides.iter().map(ride).collect::<Option<_>>()?,
            ..Connection::default()
        },
    })
}

//! Changes to the fields of a record, from their declarations.

use super::pairs::Pairs;
use oitin_core::diagnostic::wording::shortened;
use oitin_core::model::record::{Record, View, changed_fields, present_fields};
use oitin_core::model::{Duration, Itinerary, Key, StatedTime};
use oitin_core::timeline::Subject;
use oitin_core::timeline::durations::spoken_range;
use oitin_core::words::{plain, spoken_time};

/// The traveller's word for a field whose name is short for one.
fn word(key: Key) -> &'static str {
    match key {
        Key::Addr => "address",
        Key::Amt => "amount",
        Key::Alt => "alternatives",
        Key::Arr => "arrival",
        Key::Cost => "price",
        Key::Dep => "departure",
        Key::Dur => "hours to allow",
        Key::CancelBy => "cancel by",
        Key::Cat => "category",
        Key::Coord => "position",
        Key::Dist => "distance",
        Key::MoreBookings => "further bookings",
        Key::Person => "travellers",
        Key::PrivateNote => "private note",
        Key::Ref => "reference",
        Key::Tz => "zone",
        Key::Url => "link",
        key => key.name(),
    }
}

fn shown(view: &View<'_>) -> String {
    let record = |record: &&dyn Record| {
        let between = if record.shape() == Duration::SHAPE { "–" } else { " " };
        present_fields(*record).map(|(_, view)| shown(&view)).collect::<Vec<_>>().join(between)
    };
    match view {
        View::Absent | View::Items(_) => "none".to_owned(),
        View::Leaf(value) => plain(&value.to_string()),
        View::Texts(texts) => plain(&texts.join(", ")),
        View::Records(records) => records.iter().map(record).collect::<Vec<_>>().join("; "),
    }
}

/// `address: old → new`. Long texts are cut down to where they start to differ.
fn line(what: &str, old: &str, new: &str) -> String {
    let same: usize = old
        .split_inclusive(' ')
        .zip(new.split_inclusive(' '))
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len())
        .sum();
    let [old, new] = [old, new].map(|text| {
        if same > 30 { format!("…{}", shortened(&text[same..])) } else { shortened(text).into_owned() }
    });
    format!("{what} {old} → {new}")
}

pub(crate) fn differences(old: &dyn Record, new: &dyn Record, ignored: &[Key]) -> Vec<String> {
    let mut lines = Vec::new();
    for index in changed_fields(old, new) {
        let key = old.shape().fields[index].key;
        match (old.slot(index).view(), new.slot(index).view()) {
            _ if ignored.contains(&key) => {}
            (View::Records(old), View::Records(new)) if key == Key::Booking => {
                lines.extend(differences(old[0], new[0], &[]))
            }
            (old, new) => lines.push(line(word(key), &shown(&old), &shown(&new))),
        }
    }
    lines
}

/// What differs between two versions of a stop or a route, apart from what its listings and its status tell.
pub(super) fn of_subjects(
    sides: [Subject<'_>; 2],
    trips: [&Itinerary; 2],
    pairs: &Pairs<'_>,
    is_listed: bool,
) -> Vec<String> {
    use Key::{Arr, Cost, Dep, Dur, From, Id, Origin, Status, To, Visibility};
    let Some((old, new)) = sides[0].record().zip(sides[1].record()) else { return Vec::new() };
    let mut lines =
        differences(old, new, &[Id, From, To, Arr, Dep, Dur, Cost, Status, Visibility, Origin, Key::Journey]);
    let mut compare = |what: &str, text: &dyn Fn(usize) -> Option<String>| {
        let [old, new] = [0, 1].map(|side| text(side).unwrap_or("none".to_owned()));
        lines.extend((old != new).then(|| line(what, &old, &new)));
    };
    compare("length", &|side| sides[side].dur().and_then(spoken_range));
    compare("rides", &|side| {
        let rides = sides[side].leg()?.route.journeys.iter().flat_map(|it| &it.rides);
        let rides: Vec<String> =
            rides.map(|it| plain(&format!("{} at {}", it.line, it.dep.time().strftime("%H:%M")))).collect();
        (!rides.is_empty()).then(|| rides.join(", "))
    });
    compare("visibility", &|side| Some(sides[side].visibility().to_string()));
    compare("price", &|side| {
        let cost = sides[side].cost()?;
        Some(format!(
            "{}{}",
            trips[side].money(cost.amt, cost.cur),
            cost.per.map(|per| format!(" per {per}")).unwrap_or_default()
        ))
    });
    let is_bed = sides.iter().any(|subject| subject.stop().is_some_and(|stop| stop.is_accommodation()));
    let clock = |time: &StatedTime| time.time().strftime("%H:%M").to_string();
    if is_bed && is_listed {
        compare("check-in", &|side| sides[side].arr().map(clock));
        compare("check-out", &|side| sides[side].dep().map(clock));
    } else if !is_listed {
        compare("arrival", &|side| sides[side].arr().map(spoken_time));
        compare("departure", &|side| sides[side].dep().map(spoken_time));
    }
    if let [Some(old), Some(new)] = sides.map(Subject::leg) {
        for (end, what) in ["start", "end"].into_iter().enumerate() {
            let identity = |side: usize, leg: oitin_core::timeline::Leg<'_>| {
                [leg.from, leg.to][end].map(|stop| pairs.identity(side, Subject::Stop(stop)))
            };
            let [was, is] = [old, new].map(|leg| plain(leg.end_names()[end]));
            lines.extend((identity(0, old) != identity(1, new) && was != is).then(|| line(what, &was, &is)));
        }
    }
    lines
}

//! The days and their stops, to be moved about, and the one total.

use std::collections::HashSet;

use serde_json::{Value, json};

use oitin_core::diagnostic::wording::counted;
use oitin_core::model::{Category, Itinerary};
use oitin_core::timeline::{Entry, Subject, TimedDay, Timeline};
use oitin_core::words::{name, spoken_date};

pub(super) fn of(trip: &Itinerary) -> Value {
    let timeline = Timeline::new(trip);
    let day = |day: &TimedDay<'_>| {
        let mut seen = HashSet::new();
        let entries = day.happening().filter(|entry| seen.insert(entry.subject.key()));
        let stops: Vec<Value> = entries.filter_map(|entry| visit(entry.subject, Some(entry))).collect();
        json!({"date": day.day.date.to_string(), "label": spoken_date(day.day.date), "stops": stops})
    };
    json!({
        "total": total(&timeline),
        "days": timeline.days.iter().skip(usize::from(trip.has_stand_in_day())).map(day).collect::<Vec<_>>(),
        "on_no_day": timeline.on_no_day().filter_map(|it| visit(it, None)).collect::<Vec<_>>(),
    })
}

/// Beds and stations belong to their days, and are not offered.
fn visit(subject: Subject<'_>, entry: Option<&Entry<'_>>) -> Option<Value> {
    let stop = subject.stop().filter(|_| !subject.is_called_off())?;
    let time =
        entry.and_then(|it| it.start.as_ref()).filter(|it| it.is_stated()).map(|it| it.clock().to_string());
    (!matches!(stop.cat, Some(Category::Accommodation | Category::Transport)))
        .then(|| json!({"id": stop.id.as_str(), "name": name(subject), "time": time}))
}

fn total(timeline: &Timeline<'_>) -> String {
    let mut lines = oitin_export::totals(timeline, false);
    let unpriced = timeline.costs.unpriced;
    if timeline.costs.totals.is_empty() {
        lines.insert(0, "The trip gives no prices".to_owned());
    } else if unpriced > 0 {
        lines.push(format!("{} with no price", counted(unpriced, "item")));
    }
    lines.join(". ") + "."
}

//! What a booking leaves to find out. The `open-question` rule reports it, and the traveller's copies list it.

use super::subject::Subject;
use crate::diagnostic::wording::{listed, quoted};
use crate::model::record::{Record, View, present_fields};
use crate::model::{Category, Key, Status, Stop};

/// How a line of a private note begins that names what a scan left in doubt.
pub const DOUBTFUL_SCAN: &str = "Doubtful in the scan: ";

/// What is open about a stop or a route, as a clause.
pub fn question(subject: Subject<'_>) -> Option<String> {
    if subject.is_called_off() || subject.status() == Some(Status::Done) {
        return None;
    }
    let mut doubts = Vec::new();
    if subject.status() == Some(Status::Unknown) {
        doubts.push("its status is unknown".to_owned());
    }
    if subject.status() == Some(Status::Confirmed) {
        let stop = subject.stop();
        let is_bed = stop.is_some_and(|stop| stop.is_accommodation());
        let reference = subject.bookings().map(|booking| booking.reference.is_some()).max();
        let gaps = [
            ("reference", !reference.unwrap_or(!is_bed)),
            ("time", !is_bed && subject.dep().or(subject.arr()).is_none()),
            (
                "address",
                stop.is_some_and(|stop| {
                    stop.addr.is_none() && stop.coord.is_none() && stop.cat != Some(Category::Transport)
                }),
            ),
        ];
        let missing: Vec<&str> =
            gaps.into_iter().filter(|(_, is_missing)| *is_missing).map(|(name, _)| name).collect();
        if !missing.is_empty() {
            doubts.push(format!("it is confirmed but has no {}", listed(missing, "or")));
        }
    }
    for (field, view) in subject.bookings().flat_map(|booking| present_fields(booking)) {
        if let View::Leaf(literal) = view
            && let Some(text) = literal.as_text().filter(|text| text.contains('?') && field.key != Key::Note)
        {
            doubts.push(format!("its {} {} is doubtful", field.name, quoted(text)));
        }
    }
    if let Some(stop) = subject.stop() {
        if stop.goal.starts_with(Stop::MEETING) && stop.with.is_empty() && !stop.is_unknown(Key::With) {
            doubts.push("it is a meeting with nobody to meet".to_owned());
        }
        // A scan's unsure letters stand between two question marks, as in `?K7Q2?`.
        let texts = [("name", Some(&stop.name)), ("address", stop.addr.as_ref())];
        for (what, text) in texts.into_iter().filter_map(|(what, text)| Some((what, text?))) {
            if text.split(' ').any(|word| word.starts_with('?') && word.len() > 2) {
                doubts.push(format!("its {what} {} is doubtful", quoted(text)));
            }
        }
    }
    let notes = subject.private_note().unwrap_or_default().lines();
    doubts.extend(
        notes
            .filter_map(|line| line.strip_prefix(DOUBTFUL_SCAN))
            .map(|what| format!("its scan leaves doubt about {what}")),
    );
    (!doubts.is_empty()).then(|| doubts.join("; "))
}

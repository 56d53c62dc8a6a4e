//! Short plain lines for a chat message.

use super::agenda::{Agenda, Purpose, Row, Topic};
use oitin_core::words::{plain, spoken_date};

pub(super) fn write(agenda: &Agenda<'_>) -> String {
    let mut lines = vec![agenda.title.clone()];
    for day in &agenda.days {
        let note = day.note.as_ref().map(|note| format!(" — {note}")).unwrap_or_default();
        lines.push(format!("\n{}{note}", spoken_date(day.timed.day.date)));
        let rows = day.rows.iter().enumerate();
        lines.extend(
            rows.filter(|(index, row)| {
                row.purpose != Purpose::FreeTime && !is_passed_through(&day.rows, *index)
            })
            .map(|(_, row)| format!("• {}", line(row))),
        );
        lines.extend(day.to_schedule.iter().map(|row| format!("To schedule: {}", line(row))));
        lines.extend(day.night.as_ref().map(|night| format!("Night: {night}")));
    }
    for section in agenda.sections.iter().filter(|section| section.topic == Topic::Deadlines) {
        lines.push(format!("\n{}", section.title()));
        lines.extend(section.lines.iter().map(|line| format!("• {line}")));
    }
    let has_estimates = lines.iter().any(|line| line.starts_with("• ~"));
    lines.extend(agenda.legend().filter(|_| has_estimates).map(|legend| format!("\n{legend}")));
    lines.extend(agenda.timeline.trip.timetable_credit().map(|credit| format!("\n{}", plain(&credit))));
    lines.join("\n") + "\n"
}

/// A stop that the route beside it names. Other copies keep it for its details.
fn is_passed_through(rows: &[Row<'_>], index: usize) -> bool {
    let row = &rows[index];
    let Some(stop) = row.subject.stop().filter(|_| row.purpose == Purpose::Item) else { return false };
    let leg = |index: Option<usize>| rows.get(index?)?.subject.leg();
    let is_named = leg(index.checked_sub(1)).is_some_and(|leg| leg.route.to == stop.id)
        || leg(Some(index + 1)).is_some_and(|leg| leg.route.from == stop.id);
    let is_waypoint =
        stop.is_accommodation() || (stop.dur.is_none() && stop.arr.is_none() && stop.dep.is_none());
    is_named && is_waypoint && !row.is_called_off()
}

fn line(row: &Row<'_>) -> String {
    let has_stated_end = row.end.as_ref().is_some_and(|end| end.is_stated);
    let times = if has_stated_end { row.times() } else { row.start.as_ref().map(ToString::to_string) };
    let option =
        |option: &Row<'_>| option.title.trim_end_matches('.').to_owned() + &option.marks_in_brackets();
    let options: Vec<String> = row.options.iter().map(option).collect();
    let mut line = times.map(|times| times + " ").unwrap_or_default() + &row.title + &row.marks_in_brackets();
    line.extend((!options.is_empty()).then(|| format!(": {}", options.join(" / "))));
    line.extend(row.rides.iter().map(|ride| format!(". {}", ride.trim_end_matches('.'))));
    line.extend(row.ending.as_ref().map(|ending| format!(". {ending}")));
    line.extend(row.who.as_ref().map(|who| format!(" ({who})")));
    line
}

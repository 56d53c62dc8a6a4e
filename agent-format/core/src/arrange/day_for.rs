//! Choosing the day for a stop that the traveller has put on none in particular.

use super::draft::Draft;
use super::stages::Stages;
use super::{Conflict, Put, Setting, Solution, Wishes, arrange, arrange_dated, wishes};
use crate::diagnostic::Notices;
use crate::model::Itinerary;
use crate::timeline::catalogue::Catalogue;
use crate::timeline::{Subject, Timeline};
use crate::words;

/// A detour that is shorter by less than this is not worth a fuller day.
const SAME_DETOUR_KM: f64 = 2.0;
/// Each is a search of its own.
const MOST_DAYS_TRIED: usize = 60;

/// Each field outweighs those after it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Upset {
    moves: usize,
    detour: i64,
    sights: usize,
}

/// Tries each day that is spent near the stop of the wish at `undated`, and takes the one that it upsets least.
pub(super) fn arrange_on_the_best_day(
    timeline: &Timeline<'_>,
    setting: &Setting<'_>,
    undated: usize,
    notices: &mut Notices,
) -> Result<Solution, String> {
    let put = &setting.wishes.put[undated];
    let on = |day: usize| {
        let mut wishes = setting.wishes.clone();
        let date = timeline.trip.days[day].date;
        wishes.put[undated] = Put { date: Some(date), ..put.clone() };
        wishes.around.iter_mut().for_each(|dates| dates.push(date));
        wishes
    };
    let (mut best, mut first_conflict, mut gave_up) = (None, None, false);
    let days = near_days(timeline, setting, &put.id)?;
    for day in days.iter().copied().take(MOST_DAYS_TRIED) {
        let mut wishes: Wishes = on(day);
        wishes.put.retain(|it| it.date.is_some());
        let trial = Setting { wishes: &wishes, work: setting.work / days.len().min(8) as u64, ..*setting };
        match arrange_dated(timeline, &trial, &mut Notices::default())? {
            Solution::Found { trip, changes, .. } => {
                let detour = (straight_km(&trip) - straight_km(timeline.trip)) / SAME_DETOUR_KM;
                let upset = Upset {
                    moves: changes.iter().filter(|it| it.kind.is_a_move()).count(),
                    detour: detour as i64,
                    sights: timeline.days[day].happening().filter(|it| it.subject.stop().is_some()).count(),
                };
                best = best.into_iter().chain([(upset, day)]).min();
            }
            Solution::Impossible(conflict) => _ = first_conflict.get_or_insert(conflict),
            Solution::GaveUp => gave_up = true,
            needs @ Solution::Needs(_) => return Ok(needs),
        }
    }
    let name = timeline.trip.stop(&put.id).map(|stop| words::name(Subject::Stop(stop))).unwrap_or_default();
    let message = match (best, first_conflict) {
        (Some((_, day)), _) => return arrange(timeline, &Setting { wishes: &on(day), ..*setting }, notices),
        _ if gave_up || days.len() > MOST_DAYS_TRIED => return Ok(Solution::GaveUp),
        (_, Some(conflict)) => format!("{name} fits on no day. For one, {}", conflict.message),
        (_, None) => format!("no day is spent near {name}. To put it on one all the same, name the date"),
    };
    Ok(Solution::Impossible(Conflict { refs: vec![put.id.clone()], message, can_drop: false }))
}

fn near_days(timeline: &Timeline<'_>, setting: &Setting<'_>, id: &str) -> Result<Vec<usize>, String> {
    let stop = wishes::stop_with_id(timeline.trip, id)?;
    let draft = Draft::read(timeline, setting);
    let stages = Stages::new(&draft);
    let days = (0..draft.days.len()).filter(|day| !draft.days[*day].is_left_alone);
    Ok(days.filter(|day| stages.is_near(stop, *day)).collect())
}

/// From stop to stop, on each day.
fn straight_km(trip: &Itinerary) -> f64 {
    let catalogue = Catalogue::new(trip);
    let of_day = |items: &[crate::model::Item]| {
        let positions: Vec<_> =
            items.iter().filter_map(|it| catalogue.position(catalogue.subject(it).stop()?)).collect();
        positions.windows(2).map(|pair| pair[0].km_to(pair[1])).sum::<f64>()
    };
    trip.days.iter().map(|day| of_day(&day.items)).sum()
}

//! Choosing the day for a stop that the traveller has put on none in particular.

use super::draft::Draft;
use super::stages::Stages;
use super::{Conflict, Put, Setting, Solution, Wishes, arrange_any, arrange_dated, wishes};
use crate::diagnostic::Notices;
use crate::timeline::{Subject, Timeline};
use crate::words;

/// A detour that is shorter by fewer minutes than this is not worth a fuller day.
const SAME_DETOUR: i32 = 20;
/// Each is a search of its own.
const MOST_DAYS_TRIED: usize = 60;

/// Each field outweighs those after it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Upset {
    moves: usize,
    detour: i32,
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
            Solution::Found { changes, gauge, .. } => {
                let upset = Upset {
                    moves: changes.iter().filter(|it| it.is_a_move).count(),
                    detour: gauge.travel / SAME_DETOUR,
                    sights: timeline.days[day].happening().filter(|it| it.subject.stop().is_some()).count(),
                };
                best = best.into_iter().chain([(upset, day)]).min();
            }
            Solution::Impossible(conflict) => _ = first_conflict.get_or_insert(conflict),
            Solution::NotFound(_) => gave_up = true,
            needs @ Solution::Needs(_) => return Ok(needs),
        }
    }
    let name = timeline.trip.stop(&put.id).map(|stop| words::name(Subject::Stop(stop))).unwrap_or_default();
    let message = match (best, first_conflict) {
        (Some((_, day)), _) => {
            return arrange_any(timeline, &Setting { wishes: &on(day), ..*setting }, notices);
        }
        _ if gave_up || days.len() > MOST_DAYS_TRIED => {
            let message = format!("no room was found for {name}. To free that, name its date");
            return Ok(Solution::NotFound(Conflict { refs: vec![put.id.clone()], message, can_drop: false }));
        }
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

//! What holds of every arrangement, over drafts made at random. `OITIN_DRAFTS=5000` tries more of them.

use std::fmt::Write;

use oitin_engine::model::{Itinerary, Stop};
use oitin_engine::{Audience, Checked, Ending, Group, Outcome, Severity, Wishes};

use crate::arranging::{may, try_with};
use crate::{in_lisbon, trip};

struct Dice(fastrand::Rng);

impl Dice {
    fn pick<'a>(&mut self, among: &[&'a str]) -> &'a str {
        among[self.0.u32(..among.len() as u32) as usize]
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.0.u32(..count) == 0
    }
}

/// A draft as it is being written: its stops and routes, its days, and where it has got to.
struct Draft {
    dice: Dice,
    head: String,
    days: String,
    here: String,
    /// The middle of the town, in hundredths of a degree.
    middle: (i32, i32),
    /// Out of three, how many stops have a position, and how many a route.
    placed: u32,
    routed: u32,
    has_two_travellers: bool,
    /// Who went to the last stop, if not all.
    who: &'static str,
}

impl Draft {
    fn position(&mut self, away: i32) -> String {
        let [north, east] =
            [self.middle.0 + away, self.middle.1].map(|it| f64::from(it + self.dice.0.i32(-2..2)) / 100.0);
        if self.dice.0.u32(..3) < self.placed { format!("lat={north} lng={east}") } else { String::new() }
    }

    fn route(&mut self, to: &str, how: &str) {
        let id = format!("r{}", self.head.lines().count());
        writeln!(self.head, "route {id} {} {to} {how}", self.here).unwrap();
        writeln!(self.days, "route {id} // to {to}").unwrap();
    }

    fn stop(&mut self, id: &str, hour: u32, away: i32) {
        let dice = &mut self.dice;
        let kind = dice.pick(&[
            "Go",
            "Go cat=attraction",
            "Go cat=attraction",
            "Go cat=nature",
            "Lunch cat=food",
            "Dinner cat=food",
            "\"Watch the sunset\"",
            "Go fixed=#true",
            "Go cat=drink",
            "Go cat=attraction",
        ]);
        let hours = dice.pick(&[
            "",
            "",
            "hours=\"Tu-Su 10:00-18:00\"",
            "hours=\"We-Mo 09:00-13:00,15:00-19:00\"",
            "hours=\"12:00-23:00\"",
        ]);
        let hours = if kind.contains("fixed") || kind.contains("Dinner") || kind.contains("sunset") {
            ""
        } else {
            hours
        };
        let length = dice.pick(&["", "min=0.5", "min=1.2", "min=2 max=3"]);
        let who = if self.has_two_travellers && away == 0 {
            dice.pick(&["", "", "", "who=Ann", "who=Bo"])
        } else {
            ""
        };
        let clock = format!("\"{:02}:{}\"", hour + dice.0.u32(..3), dice.pick(&["00", "20"]));
        let timed = dice.0.u32(..4);
        let at =
            |place: u32, key: &str| if timed == place { format!("{key}={clock}") } else { String::new() };
        let position = self.position(away);
        writeln!(
            self.head,
            "stop {id} \"Place {id}\" {kind} {hours} {length} {} {who} {position}",
            at(0, "arr")
        )
        .unwrap();
        let is_anothers = !who.is_empty() && ![who, ""].contains(&self.who);
        self.who = who;
        if away > 0 && !self.here.starts_with('s') {
            let ride = self.dice.pick(&[
                "train min=0.9",
                "ferry min=0.6 cost=12",
                "drive min=1",
                "bus min=0.7 dep=\"08:40\"",
            ]);
            self.route(id, ride);
        } else if self.dice.0.u32(..3) < self.routed && !is_anothers {
            let how = self.dice.pick(&["transit min=0.4", "drive", "walk min=1.4", "bus min=0.4 cost=3"]);
            self.route(id, &format!("{how} {}", at(2, "dep")));
        }
        let listing = format!("stop {id} {}", at(1, "arr"));
        match self.dice.0.u32(..10) {
            0 => writeln!(self.days, "flex {{ stop {id}; txt \"Or not {id}\"; }} // about {id}"),
            1 => writeln!(self.days, "{listing} // about {id}\ntxt \"Tip {id}\""),
            2 => {
                let position = self.position(away);
                writeln!(self.head, "stop o{id} \"Other {id}\" Go min=1 hours=\"14:00-20:00\" {position}")
                    .unwrap();
                writeln!(self.days, "flex {{ stop {id}; stop o{id}; }}")
            }
            _ => writeln!(self.days, "{listing} // about {id}"),
        }
        .unwrap();
        id.clone_into(&mut self.here);
    }
}

/// Two to five days in one or two towns, with most of what models write.
fn draft(seed: u64) -> String {
    let mut dice = Dice(fastrand::Rng::with_seed(seed));
    let (placed, routed, has_two_travellers) = (dice.0.u32(..4), dice.0.u32(..4), dice.one_in(3));
    let (count, moves_on) = (dice.0.u32(2..6), dice.0.u32(1..8));
    let mut head =
        dice.pick(&["", "", "request { daily earliest=\"08:30\" latest=\"22:00\" stops=4; }\n"]).to_owned();
    head += if has_two_travellers { "person Ann; person Bo\n" } else { "" };
    let mut it = Draft {
        dice,
        head,
        days: String::new(),
        here: String::new(),
        middle: (3872, -914),
        placed,
        routed,
        has_two_travellers,
        who: "",
    };
    let (mut bed, position) = ("inn", it.position(0));
    writeln!(it.head, "stop inn Inn Sleep cat=accommodation tz=\"Europe/Lisbon\" {position}").unwrap();
    for day in 0..count {
        let zone = if day >= moves_on { "tz=\"Europe/Madrid\"" } else { "" };
        let start = it.dice.pick(&["", "dep=\"08:30\""]);
        writeln!(it.days, "day \"2027-05-1{day}\" {zone} {{\nstop {bed} {start}").unwrap();
        bed.clone_into(&mut it.here);
        if day == moves_on {
            it.middle = (4042, -370);
            let position = it.position(0);
            writeln!(it.head, "stop lis LIS Fly cat=transport code=LIS tz=\"Europe/Lisbon\"; stop mad MAD Fly cat=transport code=MAD").unwrap();
            writeln!(it.head, "stop hostal Hostal Sleep cat=accommodation {position}").unwrap();
            it.head += "route out lis mad fly dep=\"11:30\" arr=\"13:50\"\n";
            it.days += "stop lis\nroute out\nstop mad\n";
            (bed, it.here) = ("hostal", "mad".to_owned());
        }
        let away = if day != moves_on && it.dice.one_in(5) { 25 } else { 0 };
        for index in if day == moves_on { 2 } else { 0 }..it.dice.0.u32(2..5) {
            it.stop(&format!("s{day}-{index}"), 9 + 3 * index + u32::from(day == moves_on), away);
        }
        if away > 0 {
            it.route(bed, "train min=0.9");
        }
        writeln!(it.days, "stop {bed}\n}}").unwrap();
    }
    in_lisbon(&(it.head + &it.days))
}

/// The stops without what may change: their times, and the zone that one takes along.
fn facts(trip: &Itinerary) -> Vec<Stop> {
    let mut stops = trip.stops.clone();
    stops
        .iter_mut()
        .filter(|it| it.fixed.is_none())
        .for_each(|stop| (stop.arr, stop.dep, stop.tz) = (None, None, None));
    stops
}

fn warnings(checked: &Checked, rule: &str) -> usize {
    checked.diagnostics().filter(|it| it.rule.name() == rule && it.severity != Severity::Advice).count()
}

/// The first law that an arrangement of `text` breaks.
fn broken_law(text: &str, wishes: &Wishes, result: &Outcome) -> Option<String> {
    let (new, report) = (result.checked.text(), result.to_string());
    let [old_trip, new_trip] = [text, new].map(trip);
    if facts(&new_trip) != facts(&old_trip)
        || ["//", "Tip "].iter().any(|it| new.matches(it).count() != text.matches(it).count())
        || new.matches("Or not ").count() + report.matches("its option \"Or not ").count()
            != text.matches("Or not ").count()
    {
        return Some("a fact, a comment or a note is lost".to_owned());
    }
    if result.changes.is_empty() != (new == text) || (result.result == Ending::Arranged && !result.holds()) {
        return Some("it does not hold, or changes without a word".to_owned());
    }
    if result.result != Ending::Arranged {
        return None;
    }
    let before = oitin_engine::Checker::default().check("", text);
    let about_times =
        result.checked.diagnostics().filter(|it| matches!(it.rule.group(), Group::Schedule | Group::World));
    if let Some(it) = { about_times }
        .find(|it| warnings(&result.checked, it.rule.name()) > warnings(&before, it.rule.name()))
    {
        return Some(format!("new {}: {}", it.rule.name(), it.message));
    }
    let difference = oitin_engine::change::diff(&old_trip, &new_trip, Audience::Internal);
    // Of two stops that change places, either may be said to have moved.
    let is_only_overtaken = |name: &str| {
        difference
            .changes
            .iter()
            .all(|it| it.name != name || (it.kind == "moved" && it.detail.starts_with("now")))
    };
    let mut of_stops =
        difference.changes.iter().filter(|it| old_trip.stops.iter().any(|stop| stop.name == it.name));
    if let Some(untold) = of_stops.find(|it| {
        !(report.contains(&it.name) || is_only_overtaken(&it.name) && report.contains("reordered"))
    }) {
        return Some(format!("untold: {} {}", untold.kind, untold.name));
    }
    if difference.costs[0].totals != difference.costs[1].totals && !report.contains("The trip's cost") {
        return Some("the new total is untold".to_owned());
    }
    let again = try_with(new, |it| *it = Wishes { swap: Vec::new(), ..wishes.clone() }).unwrap();
    (again.result != Ending::Unchanged).then(|| format!("a second run: {again}"))
}

#[test]
fn an_arrangement_is_sound_tells_all_and_is_left_alone_next_time() {
    let count = std::env::var("OITIN_DRAFTS").map_or(150, |it| it.parse().unwrap());
    let (mut broken, mut arranged) = (Vec::new(), 0);
    for seed in 0..count {
        let (text, mut wishes) = (draft(seed), Wishes::default());
        (wishes.drop, wishes.shortest) = (seed % 3 == 1, seed % 4 == 2);
        wishes.swap.extend((seed % 7 == 3 && !text.contains("05-11\" tz")).then_some((may(10), may(11))));
        let fault = match try_with(&text, |it| it.clone_from(&wishes)) {
            Ok(result) => {
                arranged += u64::from(result.result == Ending::Arranged);
                broken_law(&text, &wishes, &result).map(|law| format!("{law}\n{result}"))
            }
            Err(refusal) => Some(refusal.to_string()),
        };
        broken.extend(fault.map(|fault| format!("== draft {seed}: {fault}\n{text}")));
    }
    assert!(broken.is_empty() && arranged > count / 2, "{arranged} arranged\n{}", broken.join("\n"));
}

//! Moving a whole trip to other dates.

use std::collections::HashMap;
use std::fmt;

use jiff::civil::Date;

use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::format_rules::INVALID_VALUE;
use oitin_core::diagnostic::wording::{MONTHS, WEEKDAYS, counted, quoted};
use oitin_core::diagnostic::{Diagnostic, Error, Span};
use oitin_core::model::record::{Leaf, Literal, View, visit_fields};
use oitin_core::model::{Id, Item, Itinerary, Key, StatedTime, Status, Stop, Zone, offset_text, parse_date};
use oitin_core::timeline::{Subject, Timeline};
use oitin_core::words::{name, plain, spoken_date};
use oitin_core::world::areas;

/// A trip on its new dates. As text it is a report for a person.
#[derive(Clone, Debug)]
pub struct Shifted {
    /// The trip, for [`Document::update`](crate::Document::update).
    pub trip: Itinerary,
    /// By how many days it moved.
    pub days: i32,
    /// What was booked for the old dates, each with its references.
    pub to_rebook: Vec<String>,
    /// What could not be moved for certain. Tell the user.
    pub notices: Notices,
}

impl Shifted {
    /// `7 days later`.
    pub(crate) fn summary(&self) -> String {
        let direction = if self.days < 0 { "earlier" } else { "later" };
        format!("{} {direction}", counted(self.days.unsigned_abs() as usize, "day"))
    }
}

/// [`shift`], so that the first day is on `start`.
pub fn shift_to(trip: &Itinerary, start: Date) -> Result<Shifted, Error> {
    shift(trip, trip.days.iter().map(|day| day.date).min().map_or(0, |first| (start - first).get_days()))
}

/// Moves every date but those of expenses and of bookings' deadlines, and keeps each local clock time. What was
/// booked becomes tentative.
pub fn shift(trip: &Itinerary, days: i32) -> Result<Shifted, Error> {
    let timeline = Timeline::new(trip);
    let mut mover = Mover { days, zones: zones(&timeline), without_zone: 0 };
    let mut moved = trip.clone();
    let mut to_rebook = Vec::new();
    if days != 0 {
        mover.move_all(trip, &mut moved).ok_or_else(|| {
            let message =
                format!("moving by {days} days would take a date out of the years that the format has");
            Error::new(vec![Diagnostic::new(&INVALID_VALUE, Span::at(0), message)])
        })?;
        let statuses = moved
            .stops
            .iter_mut()
            .map(|it| &mut it.status)
            .chain(moved.routes.iter_mut().map(|it| &mut it.status));
        for (subject, status) in timeline.catalogue.definitions().zip(statuses) {
            let mut references: Vec<&str> =
                subject.bookings().filter_map(|it| it.reference.as_deref()).collect();
            references.dedup();
            if subject.is_booked() {
                *status = Some(Status::Tentative);
                to_rebook
                    .push(plain(&references.iter().fold(name(subject), |line, it| format!("{line}, {it}"))));
            }
        }
    }
    let notices = (mover.without_zone > 0).then(|| {
        format!(
            "kept the offset of {} whose zone is not known; add a `tz` if its clocks change",
            counted(mover.without_zone, "time")
        )
    });
    let notices = notices.into_iter().map(Notice::from).chain(words_left_behind(trip, days)).collect();
    Ok(Shifted { trip: moved, days, to_rebook, notices })
}

/// A notice for each text that names a date, or a weekday that may now be the wrong one.
fn words_left_behind(trip: &Itinerary, days: i32) -> Notices {
    let mut notices = Notices::default();
    visit_fields(trip, &mut |_, field, view| {
        let View::Leaf(Literal::Text(text)) = view else { return };
        if days == 0
            || !matches!(
                field.key,
                Key::Name | Key::Summary | Key::Goal | Key::Note | Key::PrivateNote | Key::Txt
            )
        {
            return;
        }
        let words: Vec<&str> =
            text.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|it| !it.is_empty()).collect();
        let is_one_of = |word: &str, names: &[&str]| {
            names.iter().any(|name| *name == word || (word.len() == 3 && name.starts_with(word)))
        };
        let is_a_number = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit());
        let has_a_weekday = words.iter().any(|word| is_one_of(word, &WEEKDAYS) && *word != "Sun");
        let has_a_date = words.iter().any(|word| word.get(..10).and_then(parse_date).is_some())
            || words
                .windows(2)
                .any(|pair| pair.iter().any(is_a_number) && pair.iter().any(|word| is_one_of(word, &MONTHS)));
        let what = if has_a_date { "date" } else { "weekday" };
        if has_a_date || (has_a_weekday && days % 7 != 0) {
            notices.push(plain(&format!("check the {what} in {}, which was left as it is", quoted(text))));
        }
    });
    notices
}

/// The zones that a stop's clock may follow, the surest first.
struct Clocks {
    own: Option<Zone>,
    others: Vec<Zone>,
}

fn zones(timeline: &Timeline<'_>) -> HashMap<Id, Clocks> {
    let mut of_days: HashMap<&Id, Vec<Zone>> = HashMap::new();
    for (day, entry) in timeline.entries() {
        for stop in entry.with_options().flat_map(|it| [it.first_place(), it.last_place()]).flatten() {
            of_days.entry(&stop.id).or_default().extend(day.zone.cloned());
        }
    }
    let clocks = |stop: &Stop| {
        let mut others = of_days.remove(&stop.id).unwrap_or_default();
        others.extend(timeline.trip.tz.clone());
        others.extend(timeline.catalogue.airport(stop).and_then(|airport| airport.zone()));
        others.extend(timeline.catalogue.stated_position(stop).into_iter().flat_map(areas::zones_at));
        others.dedup();
        (stop.id.clone(), Clocks { own: stop.tz.clone(), others })
    };
    timeline.trip.stops.iter().map(clocks).collect()
}

struct Mover {
    days: i32,
    zones: HashMap<Id, Clocks>,
    without_zone: usize,
}

impl Mover {
    fn move_all(&mut self, old: &Itinerary, trip: &mut Itinerary) -> Option<()> {
        for stop in &mut trip.stops {
            for time in [&mut stop.arr, &mut stop.dep, &mut stop.due] {
                self.move_time(time, &stop.id)?;
            }
        }
        for route in &mut trip.routes {
            self.move_time(&mut route.dep, &route.from)?;
            self.move_time(&mut route.arr, &route.to)?;
        }
        let catalogue = oitin_core::timeline::catalogue::Catalogue::new(old);
        for (day, old_day) in trip.days.iter_mut().zip(&old.days) {
            day.date = self.moved(day.date)?;
            let items = day.items.iter_mut().flat_map(Item::flattened_mut);
            for (item, old_item) in items.zip(old_day.items.iter().flat_map(Item::flattened)) {
                let (Item::Stop(listing) | Item::Route(listing)) = item else { continue };
                let [from, to] = match catalogue.subject(old_item) {
                    Subject::Route(leg) => [leg.route.from.clone(), leg.route.to.clone()],
                    _ => [listing.id.clone(), listing.id.clone()],
                };
                self.move_time(&mut listing.dep, &from)?;
                self.move_time(&mut listing.arr, &to)?;
            }
        }
        Some(())
    }

    fn moved(&self, date: Date) -> Option<Date> {
        parse_date(&date.checked_add(jiff::Span::new().try_days(self.days).ok()?).ok()?.to_string())
    }

    /// `None` if the date leaves the years that the format has.
    fn move_time(&mut self, slot: &mut Option<StatedTime>, stop: &Id) -> Option<()> {
        let Some((time, date)) = slot.as_ref().and_then(|time| Some((time, time.date()?))) else {
            return Some(());
        };
        let text = time.as_str();
        let mut moved = format!("{}{}", self.moved(date)?, &text[10..]);
        if let Some(offset) = time.offset() {
            let instant = offset.to_timestamp(date.to_datetime(time.time())).ok()?;
            let is_utc = text.ends_with('Z');
            let clocks = self.zones.get(stop)?;
            let fits = |zone: &&Zone| is_utc || zone.rules().to_offset(instant) == offset;
            match clocks.own.as_ref().or(clocks.others.iter().find(fits)).map(Zone::rules) {
                None => self.without_zone += 1,
                Some(zone) => {
                    let local = zone.to_datetime(instant);
                    let instant =
                        zone.to_timestamp(self.moved(local.date())?.to_datetime(local.time())).ok()?;
                    let offset = if is_utc { offset } else { zone.to_offset(instant) };
                    let (clock, written) = text[16..].split_at(text[16..].find(['Z', '+', '-'])?);
                    let suffix =
                        if Some(offset) == time.offset() { written.to_owned() } else { offset_text(offset) };
                    moved =
                        format!("{}{clock}{suffix}", offset.to_datetime(instant).strftime("%Y-%m-%dT%H:%M"));
                }
            }
        }
        *slot = Some(StatedTime::from_literal(&Literal::text(moved))?);
        Some(())
    }
}

impl fmt::Display for Shifted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(first) = self.trip.days.iter().map(|day| day.date).min() {
            writeln!(f, "The trip starts on {} {}.", spoken_date(first), first.year())?;
        }
        if !self.to_rebook.is_empty() {
            writeln!(f, "Now tentative, and to be rebooked:")?;
        }
        self.to_rebook.iter().try_for_each(|line| writeln!(f, "  {line}"))
    }
}

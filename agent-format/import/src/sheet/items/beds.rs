//! The rows of a bed, as one stop for all its nights.

use jiff::civil::Date;

use super::{Reader, Subject};
use crate::builder::dates;
use crate::parts;
use crate::patterns::pattern;
use crate::sheet::columns::Column;

use crate::sheet::table::Row;
use crate::sift::append;
use oitin_core::model::{Amount, Category, Coord, Cost, CostBasis, Item, Listing, Stop};

pattern!(
    NIGHT = r"(?i)^\W*(?:night|stay|overnight|hotel|hostel|accom+odation|lodging|sleep|住宿|숙소|숙박|unterkunft|übernachtung|alojamiento)s?\W*$"
);
pattern!(
    AROUND_A_BED = r"(?i)^\W*(?:check[- ]?(?:in|out)\b(?: (?:at|to|of|from)\b|:| -)?|(?:stay|overnight|night)(?: at| in|:)) *|[ :(–-]+check[- ]?(?:in|out)\)?$"
);
pattern!(CHECK_OUT = r"(?i)^\W*check[- ]?out\b|\bcheck[- ]?out\)?$");

impl Reader<'_> {
    /// Adds the bed of a row that is about nothing else. False if it is no such row.
    pub(super) fn only_a_bed(&mut self, row: &Row, date: Option<Date>) -> bool {
        let is_a_base = row.get(Column::Kind).is_some_and(|kind| kind.eq_ignore_ascii_case("base"));
        let names_a_bed = row.get(Column::Bed).or(row.get(Column::Place)).is_some();
        let says_so = |column: Column| {
            row.get(column).is_some_and(|text| match column {
                Column::What => names_a_bed && NIGHT.is_match(&AROUND_A_BED.replace_all(text, "")),
                // As a time, "Night" is only late.
                Column::Start => NIGHT.is_match(text) && !text.eq_ignore_ascii_case("night"),
                Column::Kind if is_a_base => true,
                _ => NIGHT.is_match(text),
            })
        };
        let marks: Vec<Column> = [Column::Kind, Column::Mode, Column::Start, Column::What]
            .into_iter()
            .filter(|it| says_so(*it))
            .collect();
        let is_named_in = |column: &Column| row.get(*column).is_some() && !marks.contains(column);
        let named_in = [Column::Bed, Column::What, Column::Place, Column::To].into_iter().find(is_named_in);
        let Some(name) = named_in.filter(|_| !marks.is_empty()).and_then(|column| row.take(column)) else {
            return false;
        };
        marks.into_iter().for_each(|column| _ = row.take(column));
        let checks_out = row.get(Column::What).is_some_and(|what| CHECK_OUT.is_match(what));
        self.bed(name, !is_a_base && !checks_out, checks_out, date, row);
        true
    }

    /// A bed is one stop, whose price is the sum of its rows'.
    pub(super) fn bed(
        &mut self,
        name: &str,
        is_for_the_night: bool,
        checks_out: bool,
        date: Option<Date>,
        row: &Row,
    ) {
        let name =
            Some(AROUND_A_BED.replace_all(name, "")).filter(|it| !it.is_empty()).unwrap_or(name.into());
        let mut details = self.details(row, date, &[Column::BedCost, Column::Cost]);
        if checks_out && details.end.is_none() {
            details.end = details.start.take();
        }
        let (arr, dep, until) = (details.start.take(), details.end.take(), details.until);
        let mut stop = parts::stop(name.as_ref(), "Stay", Some(Category::Accommodation), row.span);
        details.into_stop(&mut stop, row);
        stop.cost.iter_mut().for_each(|cost| cost.per = Some(CostBasis::Trip));
        let is_the_same = |known: &&mut Stop| {
            let currencies =
                known.cost.as_ref().zip(stop.cost.as_ref()).map(|(known, own)| (known.cur, own.cur));
            known.is_accommodation()
                && known.visibility == stop.visibility
                && known.who == stop.who
                && (stop.status.is_none() || known.status == stop.status)
                && currencies.is_none_or(|(known, own)| known == own)
        };
        let id = match self.known(&name).filter(is_the_same).map(|known| known.clone()) {
            Some(known) => self.builder.replace_stop(known.id.clone(), joined(known, stop)),
            None => {
                stop.origin = self.origin(date, &name);
                self.add(stop)
            }
        };
        self.reached = None;
        let is_the_night = is_for_the_night && row.get(Column::Choice).is_none();
        // Beside an activity it says where they sleep, and not that they go there next.
        let is_only_the_night = is_the_night && self.subject.is_some() && arr.is_none();
        self.subject.get_or_insert(Subject::Stop(id.clone()));
        let Some(date) = date else { return };
        // The end of a night's row is the next morning's check-out.
        let (dep, check_out) = if is_for_the_night { (None, dep) } else { (dep, None) };
        self.builder
            .stop_mut(&id)
            .into_iter()
            .for_each(|stop| stop.dep = stop.dep.take().or(check_out.clone()));
        if !is_only_the_night {
            self.list(date, Item::Stop(Listing { id: id.clone(), arr, dep, ..Listing::default() }), row);
        }
        if is_the_night {
            let nights =
                until.and_then(|it| it.yesterday().ok()).map(|last| dates(date, last, row.span, self.source));
            for night in nights.unwrap_or(vec![date]) {
                self.days.entry(night).or_default().beds.push((id.clone(), row.span));
            }
        }
    }
}

/// A bed with what a later row says of it.
fn joined(mut known: Stop, new: Stop) -> Stop {
    let total = known
        .cost
        .as_ref()
        .zip(new.cost.as_ref())
        .and_then(|(known, new)| Amount::new(known.amt.value() + new.amt.value()));
    known.cost = known.cost.or(new.cost).map(|cost| Cost { amt: total.unwrap_or(cost.amt), ..cost });
    let other_reference =
        new.booking.as_ref().filter(|_| known.booking.is_some() && known.booking != new.booking).cloned();
    known.more_bookings.extend(other_reference.filter(|it| !known.more_bookings.contains(it)));
    let other_details = [
        other("Address", &known.addr, &new.addr),
        other("Place", &known.venue, &new.venue),
        other("Link", &known.url, &new.url),
        other("Position", &known.coord.as_ref().map(position), &new.coord.as_ref().map(position)),
    ];
    add_once(&mut known.note, new.note);
    for more in other_details.into_iter().chain([new.private_note]) {
        add_once(&mut known.private_note, more);
    }
    Stop {
        addr: known.addr.or(new.addr),
        venue: known.venue.or(new.venue),
        coord: known.coord.or(new.coord),
        url: known.url.or(new.url),
        tz: known.tz.or(new.tz),
        booking: known.booking.or(new.booking),
        ..known
    }
}

fn add_once(note: &mut Option<String>, more: Option<String>) {
    append(note, more.filter(|more| note.as_ref().is_none_or(|own| !own.contains(more))));
}

/// What a later row says in the place of an earlier one's detail.
fn other<T: PartialEq + std::fmt::Display>(
    label: &str,
    known: &Option<T>,
    new: &Option<T>,
) -> Option<String> {
    new.as_ref().filter(|_| known.is_some() && known != new).map(|new| format!("{label}: {new}"))
}

fn position(coord: &Coord) -> String {
    format!("{}, {}", coord.lat, coord.lng)
}

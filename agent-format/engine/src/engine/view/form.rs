//! The fields of a card that a traveller can change, and a filled-in form as changes for `edit`.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use oitin_core::arrange::GUESSED_LENGTH;
use oitin_core::model::{Booking, Hours, Item, Itinerary, OpeningHours, StatedTime, Visibility};
use oitin_core::syntax::Dialect;
use oitin_core::syntax::quote::quote;
use oitin_core::timeline::{Entry, Subject};

/// What can be changed on a card. An empty text is no value, and `None` is a field that this card does not have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Form {
    /// A stop's name.
    pub name: Option<String>,
    /// Its stated start, as `09:30`.
    pub start: Option<String>,
    /// Its stated end, if it has one.
    pub end: Option<String>,
    /// The time to allow.
    pub minutes: Option<String>,
    /// A stop's opening hours.
    pub hours: Option<String>,
    /// Its price.
    pub price: String,
    /// The currency of that.
    pub currency: String,
    /// Its note.
    pub note: String,
    /// The note that no shared copy has.
    pub private_note: String,
    /// Its status, such as `confirmed`.
    pub status: String,
    /// The reference of its one booking.
    pub reference: Option<String>,
    /// Whether it is `fixed`.
    pub is_fixed: bool,
    /// Whether shared copies leave it out.
    pub is_private: bool,
}

fn text(value: Option<impl ToString>) -> String {
    value.map(|it| it.to_string()).unwrap_or_default()
}

fn number(text: &str, what: &str) -> Result<Decimal, String> {
    let number = text.trim().parse::<Decimal>().ok().filter(Decimal::is_sign_positive);
    number.ok_or_else(|| format!("the {what} must be a number, such as 45"))
}

impl Form {
    pub(super) fn of(trip: &Itinerary, subject: Subject<'_>) -> Option<Self> {
        let (stop, cost) = (subject.stop(), subject.cost());
        let visit = stop.filter(|it| !it.is_accommodation());
        let minutes = subject.dur().and_then(|it| it.min.or(it.max)).map(|it| it.duration().as_mins());
        let reference = subject.booking().and_then(|it| it.reference.as_ref());
        let visibility =
            stop.map_or(subject.leg().map(|it| it.route.visibility), |it| Some(it.visibility))?;
        Some(Self {
            name: stop.map(|it| it.name.clone()),
            minutes: (stop.is_none() || visit.is_some()).then(|| text(minutes)),
            hours: visit.map(|it| text(it.hours.as_ref().map(OpeningHours::as_str))),
            price: text(cost.map(|it| it.amt)),
            currency: cost.and_then(|it| it.cur).or(trip.cur).unwrap_or_default().to_string(),
            note: text(subject.note()),
            private_note: text(subject.private_note()),
            status: text(subject.status()),
            reference: (subject.bookings().count() <= 1).then(|| text(reference)),
            is_fixed: subject.fixed() == Some(true),
            is_private: visibility.is_some_and(|it| it != Visibility::Shared),
            ..Self::default()
        })
    }

    /// A time with a date or an offset is left to the text, as a clock alone would lose those.
    pub(super) fn with_times(self, entry: &Entry<'_>) -> Self {
        let (subject, listing) = (entry.subject, entry.item.listing());
        let own = listing.filter(|it| it.arr.is_some() || it.dep.is_some());
        let [arr, dep] = own.map_or([subject.arr(), subject.dep()], |it| [it.arr.as_ref(), it.dep.as_ref()]);
        let [start, end] = if matches!(entry.item, Item::Route(_)) { [dep, arr] } else { [arr, dep] };
        if [start, end].into_iter().flatten().any(|it| it.date().is_some() || it.offset().is_some()) {
            return self;
        }
        let clock = |time: &StatedTime| time.time().strftime("%H:%M").to_string();
        Self { start: Some(text(start.map(clock))), end: end.map(clock), ..self }
    }

    pub(super) fn without_times(self) -> Self {
        Self { start: None, end: None, ..self }
    }

    /// The changes that make a stop or a route say this, where it said `was`.
    pub(crate) fn changes(
        &self,
        was: &Self,
        trip: &Itinerary,
        subject: Subject<'_>,
    ) -> Result<Vec<String>, String> {
        let is_a_route = subject.leg().is_some();
        let (id, kdl) = (text(subject.id()), |text: &str| quote(text.trim(), Dialect::Kdl));
        let mut fields = Fields::default();
        let [start, end] = if is_a_route { ["dep", "arr"] } else { ["arr", "dep"] };
        // A length that the traveller has given is no estimate any more.
        let ours = if is_a_route && was.note.starts_with("Estimated ") { &was.note } else { GUESSED_LENGTH };
        let note = |it: &Self| match it.note.strip_suffix(ours) {
            Some(rest) if it.minutes != was.minutes => rest.to_owned(),
            _ => it.note.clone(),
        };
        let texts = |it: &Self| {
            [
                ("name", it.name.clone()),
                (start, it.start.clone()),
                (end, it.end.clone()),
                ("note", Some(note(it))),
                ("private_note", Some(it.private_note.clone())),
                ("status", Some(it.status.clone())),
                ("visibility", Some(text(it.is_private.then_some(Visibility::Private)))),
            ]
        };
        for ((field, new), (_, old)) in texts(self).into_iter().zip(texts(was)) {
            if let Some(new) = new.filter(|new| Some(new) != old.as_ref()) {
                fields.give(field, (!new.trim().is_empty()).then(|| kdl(&new)));
            }
        }
        if self.is_fixed != was.is_fixed {
            fields.give("fixed", self.is_fixed.then(|| "#true".to_owned()));
        }
        if let Some(hours) = self.hours.as_deref().filter(|_| self.hours != was.hours).map(str::trim) {
            let read = hours.parse().ok().or_else(|| OpeningHours::respelt(hours));
            if read.is_none() && !hours.is_empty() {
                return Err("the opening hours cannot be read; give them as in Tu-Su 10:00-18:00".to_owned());
            }
            fields.give("hours", read.map(|it| kdl(it.as_str())));
        }
        self.length(was, subject, &mut fields)?;
        self.cost(was, trip, subject, &mut fields)?;
        let mut block = String::new();
        match self.reference.as_deref().filter(|_| self.reference != was.reference).map(str::trim) {
            Some("")
                if subject
                    .bookings()
                    .any(|it| Booking { reference: None, ..it.clone() } != Booking::default()) =>
            {
                return Err(
                    "this booking has more than its reference, so mark it as cancelled instead".to_owned()
                );
            }
            Some("") => fields.give("booking", None),
            Some(reference) => block = format!(" {{ booking ref={}; }}", kdl(reference)),
            None => {}
        }
        if is_a_route && trip.stop(&id).is_some() && !fields.unset.is_empty() {
            return Err("a value of this journey can be taken off only in the text".to_owned());
        }
        let noun = if is_a_route { "route" } else { "stop" };
        let unset =
            (!fields.unset.is_empty()).then(|| format!("unset {} {}", kdl(&id), fields.unset.join(" ")));
        Ok(unset
            .into_iter()
            .chain([format!("{noun} {} {}{block}", kdl(&id), fields.set.join(" "))])
            .collect())
    }

    fn length(&self, was: &Self, subject: Subject<'_>, fields: &mut Fields) -> Result<(), String> {
        match self.minutes.as_deref().filter(|_| self.minutes != was.minutes).map(str::trim) {
            None => {}
            Some("") => fields.give("dur", None),
            Some(minutes) => {
                let hours =
                    Hours::from_minutes(number(minutes, "length")?).ok_or("that length is not possible")?;
                let is_over_the_most = subject.dur().and_then(|it| it.max).is_some_and(|max| max < hours);
                fields.give("min", Some(hours.to_string()));
                fields.set.extend(is_over_the_most.then(|| format!("max={hours}")));
            }
        }
        Ok(())
    }

    fn cost(
        &self,
        was: &Self,
        trip: &Itinerary,
        subject: Subject<'_>,
        fields: &mut Fields,
    ) -> Result<(), String> {
        if self.price.trim().is_empty() {
            fields.unset.extend(subject.cost().map(|_| "cost"));
        } else if (&self.price, &self.currency) != (&was.price, &was.currency) {
            fields.give("cost", Some(number(&self.price, "price")?.to_string()));
            let currency = self.currency.trim().to_uppercase();
            if currency != was.currency || trip.cur.is_none() {
                fields.give("cur", Some(quote(&currency, Dialect::Kdl)));
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Fields {
    set: Vec<String>,
    unset: Vec<&'static str>,
}

impl Fields {
    fn give(&mut self, field: &'static str, value: Option<String>) {
        match value {
            Some(value) => self.set.push(format!("{field}={value}")),
            None => self.unset.push(field),
        }
    }
}

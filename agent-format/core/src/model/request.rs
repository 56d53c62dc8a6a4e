//! What the traveller asked for, and the rates at which a trip's currencies add up.

use jiff::civil::Date;
use rust_decimal::{Decimal, RoundingStrategy};

use super::declare::record;
use super::plan::{AMT, CUR};
use super::record::{HasKind, Spans};
use super::shape::{Field, Seen, field};
use super::{
    Amount, Budget, Category, Currency, Hours, Itinerary, Key, Kilometres, Mode, Money, Need, StatedTime,
};
use crate::diagnostic::Span;

pub(super) const RATES: Field = field(Key::Rate, Seen::ByAdmin).json("rates");

/// A request can tell of health and of money, so no shared copy holds any of it.
const fn asked(key: Key) -> Field {
    field(key, Seen::ByNobody)
}

pub(super) const fn needs(key: Key, seen: Seen) -> Field {
    Field { takes_a_tag: true, ..field(key, seen).each_one_of(<Need as HasKind>::KIND) }
}

/// For a tag such as `food:thai` or `accommodation:pets`, the kind of stop that it is about.
pub fn tagged(text: &str) -> Option<Category> {
    let (cat, word) = text.split_once(':')?;
    let is_a_word = !word.is_empty() && word.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    cat.parse().ok().filter(|_| is_a_word)
}

record! {
    /// What the traveller asked for.
    TripRequest, "request", Block {
        /// The first day.
        start: Option<Date> = asked(Key::Start),
        /// The last day.
        end: Option<Date> = asked(Key::End),
        /// How many days it lasts.
        days: Option<u64> = asked(Key::Days),
        /// The place or town where it starts.
        from: Option<String> = asked(Key::From),
        /// The place or town where it ends.
        to: Option<String> = asked(Key::To),
        /// How many people go.
        travellers: Option<u64> = asked(Key::Travellers).also(&["travelers"]),
        /// The places and towns that it must visit.
        must: Vec<String> = asked(Key::Must),
        /// The places and towns that it must not visit.
        avoid: Vec<String> = asked(Key::Avoid),
        /// The modes that it must not use.
        without: Vec<String> = asked(Key::Without).each_one_of(<Mode as HasKind>::KIND),
        /// What no stop may lack.
        needs: Vec<String> = needs(Key::Needs, Seen::ByNobody),
        /// The most that the whole trip may cost.
        budget: Option<Budget> = asked(Key::Budget),
        /// The most that all the beds of one night may cost.
        night: Option<NightLimit> = asked(Key::Night),
        /// The limits for each day.
        daily: Option<Daily> = asked(Key::Daily),
        /// What other currencies are worth.
        rates: Vec<Rate> = RATES.seen(Seen::ByNobody),
    }
}

record! {
    /// The most that all the beds of one night may cost.
    NightLimit, "night", Line {
        /// How much.
        amt: Amount = AMT,
        /// The currency, where that is not the itinerary's.
        cur: Option<Currency> = CUR,
    }
}

record! {
    /// The limits for each day. They bind no timetabled journey, and nothing that is confirmed.
    Daily, "daily", Line {
        /// Nothing starts before this.
        earliest: Option<StatedTime> = asked(Key::Earliest),
        /// Nothing ends after this.
        latest: Option<StatedTime> = asked(Key::Latest),
        /// The most sights.
        stops: Option<u64> = asked(Key::Stops),
        /// The most kilometres of walking.
        walk: Option<Kilometres> = asked(Key::Walk),
        /// The most hours of driving.
        drive: Option<Hours> = asked(Key::Drive),
    }
}

record! {
    /// What another currency is worth.
    Rate, "rate", Line {
        /// The other currency.
        cur: Currency = CUR.required(),
        /// How much of the itinerary's currency one unit of it is.
        value: Amount = field(Key::Value, Seen::ByAdmin).required(),
    }
}

impl TripRequest {
    /// This request, with the fields of `other` where it has none. All of it is placed at `span`.
    #[doc(hidden)]
    pub fn over(&self, other: Option<&Self>, span: Span) -> Self {
        fn either<T>(own: Vec<T>, other: Vec<T>) -> Vec<T> {
            if own.is_empty() { other } else { own }
        }
        let [own, other] = [self.clone(), other.cloned().unwrap_or_default()];
        let spans = || Spans::at(span);
        let daily = (own.daily.is_some() || other.daily.is_some()).then(|| {
            let [own, other] = [own.daily, other.daily].map(Option::unwrap_or_default);
            Daily {
                earliest: own.earliest.or(other.earliest),
                latest: own.latest.or(other.latest),
                stops: own.stops.or(other.stops),
                walk: own.walk.or(other.walk),
                drive: own.drive.or(other.drive),
                spans: spans(),
            }
        });
        Self {
            start: own.start.or(other.start),
            end: own.end.or(other.end),
            days: own.days.or(other.days),
            from: own.from.or(other.from),
            to: own.to.or(other.to),
            travellers: own.travellers.or(other.travellers),
            must: either(own.must, other.must),
            avoid: either(own.avoid, other.avoid),
            without: either(own.without, other.without),
            needs: either(own.needs, other.needs),
            budget: own.budget.or(other.budget).map(|it| Budget { spans: spans(), ..it }),
            night: own.night.or(other.night).map(|it| NightLimit { spans: spans(), ..it }),
            daily,
            // The first rate for a currency is the one that counts.
            rates: own.rates.into_iter().chain(other.rates).map(|it| Rate { spans: spans(), ..it }).collect(),
            spans: spans(),
        }
    }
}

impl Itinerary {
    /// The rates of its request, and then its own.
    #[doc(hidden)]
    pub fn all_rates(&self) -> impl Iterator<Item = &Rate> {
        self.request.iter().flat_map(|request| &request.rates).chain(&self.rates)
    }

    /// How much of the trip's currency one unit of another is.
    pub fn rate(&self, currency: Currency) -> Option<Decimal> {
        if currency == self.cur.unwrap_or_default() {
            return Some(Decimal::ONE);
        }
        let rate = self.all_rates().find(|rate| rate.cur == currency).map(|rate| rate.value.value());
        rate.filter(|rate| !rate.is_zero() && self.cur.is_some())
    }

    /// An amount in the trip's currency and not rounded, or as it is if it has no rate.
    pub(crate) fn converted(&self, money: Money) -> Money {
        let rate = self.rate(money.currency);
        rate.map_or(money, |rate| Money::new(money.amount.saturating_mul(rate), self.cur.unwrap_or_default()))
    }
}

impl Money {
    /// To the currency's own places, with a half going up.
    pub(crate) fn rounded(self) -> Self {
        let amount = self
            .amount
            .round_dp_with_strategy(self.currency.minor_units(), RoundingStrategy::MidpointAwayFromZero);
        Self::new(amount, self.currency)
    }
}

//! Numbers with a unit. All are exact decimals, so that converting a file changes none of them.

use std::fmt;

use jiff::SignedDuration;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::Currency;
use super::declare::leaf_slots;
use super::record::{Leaf, Literal};
use super::shape::Kind;

macro_rules! quantity {
    ($(#[$doc:meta])+ $type:ident) => {
        $(#[$doc])+
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $type(Decimal);

        impl $type {
            /// `None` if the number is out of range.
            pub fn new(value: Decimal) -> Option<Self> {
                within(Kind::$type, value).then(|| Self(value.normalize()))
            }

            /// The exact number.
            pub fn value(self) -> Decimal {
                self.0
            }

            /// The nearest floating-point number.
            pub fn to_f64(self) -> f64 {
                self.0.to_f64().unwrap_or_default()
            }
        }
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
        impl Leaf for $type {
            fn from_literal(literal: &Literal<'_>) -> Option<Self> {
                if let Literal::Number(number) = literal { Self::new(*number) } else { None }
            }
            fn literal(&self) -> Literal<'_> {
                Literal::Number(self.0)
            }
        }
        leaf_slots!($type, Kind::$type);
    };
}

fn within(kind: Kind, value: Decimal) -> bool {
    kind.bounds()
        .is_some_and(|(least, greatest)| (Decimal::from(least)..=Decimal::from(greatest)).contains(&value))
}

quantity! {
    /// Decimal hours, not negative.
    Hours
}
quantity! {
    /// A distance, not negative.
    Kilometres
}
quantity! {
    /// An amount of money, not negative.
    Amount
}
quantity! {
    /// Degrees north, from -90 to 90.
    Latitude
}
quantity! {
    /// Degrees east, from -180 to 180.
    Longitude
}

impl Hours {
    /// The length to the nearest minute, as `0.33` stands for 20 minutes.
    pub fn duration(self) -> SignedDuration {
        SignedDuration::from_mins((self.0 * Decimal::from(60)).round().to_i64().unwrap_or_default())
    }

    /// Two decimals, which [`Self::duration`] turns back into the same whole minutes.
    #[doc(hidden)]
    pub fn from_minutes(minutes: Decimal) -> Option<Self> {
        let hours = minutes / Decimal::from(60);
        Self::new(hours.round_dp(if minutes.is_integer() { 2 } else { 4 }))
    }
}

/// How many options of a flex block to choose: a whole number from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pick(usize);

impl Pick {
    /// `None` if the number is out of range.
    pub fn new(count: usize) -> Option<Self> {
        within(Kind::Pick, count.into()).then_some(Self(count))
    }

    /// The number.
    pub fn get(self) -> usize {
        self.0
    }
}

impl Default for Pick {
    fn default() -> Self {
        Self(1)
    }
}

impl Leaf for Pick {
    fn from_literal(literal: &Literal<'_>) -> Option<Self> {
        match literal {
            Literal::Number(number) if number.is_integer() => Self::new(number.to_usize()?),
            _ => None,
        }
    }

    fn literal(&self) -> Literal<'_> {
        Literal::Number(self.0.into())
    }
}
leaf_slots!(Pick, Kind::Pick);

impl Leaf for u64 {
    fn from_literal(literal: &Literal<'_>) -> Option<Self> {
        match literal {
            Literal::Number(number) if number.is_integer() && within(Kind::Count, *number) => number.to_u64(),
            _ => None,
        }
    }

    fn literal(&self) -> Literal<'_> {
        Literal::Number((*self).into())
    }
}
leaf_slots!(u64, Kind::Count);

/// An exact amount in a currency. It is shown with the currency's own minor units, and never rounded.
///
/// ```
/// use oitin::model::Money;
/// assert_eq!(Money::new(4000.into(), "JPY".parse()?).to_string(), "¥4,000");
/// assert_eq!(Money::new(220.into(), "CHF".parse()?).to_string(), "CHF 220.00");
/// # Ok::<(), oitin::model::InvalidValue>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Money {
    /// How much.
    pub amount: Decimal,
    /// Of what.
    pub currency: Currency,
}

impl Money {
    /// Pairs an amount with its currency.
    pub fn new(amount: Decimal, currency: Currency) -> Self {
        Self { amount, currency }
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Only symbols that travellers take for one currency; `$` stands for too many.
        match self.currency.as_str() {
            "EUR" => f.write_str("€")?,
            "GBP" => f.write_str("£")?,
            "JPY" => f.write_str("¥")?,
            "XXX" => {}
            code => write!(f, "{code} ")?,
        }
        let mut amount = self.amount.normalize().abs();
        // Cents of an unknown currency are written as most currencies write them.
        let places = if self.currency == Currency::default() && amount.scale() > 0 {
            2
        } else {
            self.currency.minor_units()
        };
        amount.rescale(amount.scale().max(places));
        let digits = amount.to_string();
        let (whole, decimals) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
        if self.amount < Decimal::ZERO {
            f.write_str("-")?;
        }
        for (index, digit) in whole.chars().enumerate() {
            let separator = if index > 0 && (whole.len() - index) % 3 == 0 { "," } else { "" };
            write!(f, "{separator}{digit}")?;
        }
        f.write_str(decimals)
    }
}

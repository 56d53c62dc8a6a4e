//! What a value means when it is not the standard spelling of a valid one.

mod calendar;
mod names;
mod numbers;

pub use calendar::{clock_time, stated_time};
pub use numbers::{ambiguity, hours_range, kilometres, position, price};

use crate::diagnostic::wording::{listed, quoted};
use crate::model::record::Literal;
use crate::model::shape::Kind;

pub enum Spelling {
    /// One clear meaning in another spelling.
    Respelt(Literal<'static>),
    /// A wrong value that can only stand for this one, and why it is wrong.
    Synonym(Literal<'static>, String),
    /// `why` continues a sentence that starts with the value. `likely` is a guess at what was meant.
    Invalid { why: String, help: String, likely: Option<String> },
}

impl Spelling {
    fn text(text: impl Into<String>) -> Self {
        Self::Respelt(Literal::text(text.into()))
    }

    fn invalid(why: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Invalid { why: why.into(), help: help.into(), likely: None }
    }

    fn likely(why: &str, meant: &str, otherwise: &str) -> Self {
        let help = format!("did you mean {}?{otherwise}", quoted(meant));
        Self::Invalid { why: why.to_owned(), help, likely: Some(meant.to_owned()) }
    }

    fn not_a(kind: Kind) -> Self {
        Self::invalid(format!("is not {}", noun(kind)), format!("write {}", expectation(kind)))
    }
}

/// `written` is the value's own text in the file.
pub fn judge(kind: Kind, literal: &Literal<'_>, written: &str, may_suggest: bool) -> Spelling {
    let text = match literal {
        Literal::Text(text) => text.trim(),
        _ if matches!(kind, Kind::Text | Kind::Texts | Kind::Id) && !written.starts_with('#') => {
            return Spelling::Synonym(
                Literal::text(written.to_owned()),
                "is not text without quotes".to_owned(),
            );
        }
        Literal::Number(_) if kind.bounds().is_some() => {
            let why =
                if matches!(kind, Kind::Pick) { "is not a whole number from 1" } else { "is out of range" };
            return Spelling::invalid(why, format!("write {}", expectation(kind)));
        }
        _ => return Spelling::not_a(kind),
    };
    let verdict = match kind {
        Kind::Choice(choices) => Some(names::choice(choices, text)),
        Kind::Zone => Some(names::zone(text, may_suggest)),
        Kind::Currency => names::currency(text),
        Kind::Url => names::url(text),
        Kind::OpeningHours => {
            crate::model::OpeningHours::respelt(text).map(|hours| Spelling::text(hours.as_str()))
        }
        Kind::Bool => names::boolean(text),
        Kind::Date => calendar::judge_date(text),
        Kind::Time => calendar::judge_time(text),
        Kind::Timestamp => calendar::judge_timestamp(text),
        kind if kind.bounds().is_some() => numbers::judge(kind, text),
        _ => None,
    };
    verdict.unwrap_or_else(|| Spelling::not_a(kind))
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Text | Kind::Texts => "text",
        Kind::Id => "an id",
        Kind::Url => "an absolute URL",
        Kind::PlaceId => "a place id",
        Kind::OpeningHours => "opening hours in OpenStreetMap's syntax",
        Kind::Date => "a date",
        Kind::Time => "a time",
        Kind::Timestamp => "a timestamp",
        Kind::Zone => "a time zone",
        Kind::Currency => "a currency",
        Kind::Hours => "a number of hours",
        Kind::Kilometres => "a number of kilometres",
        Kind::Amount => "an amount",
        Kind::Latitude => "a latitude",
        Kind::Longitude => "a longitude",
        Kind::Pick | Kind::Count => "a whole number",
        Kind::Bool => "a boolean",
        Kind::Choice(_) => "an allowed value",
        Kind::One(_) | Kind::Many(_) | Kind::Items => "a block",
    }
}

/// What to write, as the object of "write".
pub fn expectation(kind: Kind) -> String {
    let text = match kind {
        Kind::Choice(choices) => return format!("one of {}", listed(choices.names(), "or")),
        Kind::Text | Kind::Id => "a string in quotes",
        Kind::Texts => "one or more strings",
        Kind::Url => "the whole address, such as \"https://example.org/tickets\"",
        Kind::PlaceId => "namespace:id, such as \"osm:node/123\"",
        Kind::OpeningHours => {
            "them like \"Mo-Fr 09:00-17:00; Sa 10:00-14:00; PH off\" or \"24/7\"; the length of a visit is `dur`"
        }
        Kind::Date => "a real date as \"YYYY-MM-DD\"",
        Kind::Time => {
            "a 24-hour time from \"00:00\" to \"23:59\", or a date-time such as \"2027-04-16T09:30\""
        }
        Kind::Timestamp => "an RFC 3339 timestamp, such as \"2027-04-16T09:30:00Z\"",
        Kind::Zone => "an IANA name, such as \"Europe/Lisbon\"",
        Kind::Currency => "an ISO 4217 code, such as \"EUR\" or \"USD\"",
        Kind::Hours => "decimal hours from 0 to a billion, such as 1.5",
        Kind::Kilometres => "kilometres from 0 to a billion, such as 12.5",
        Kind::Amount => "a number from 0 to a quadrillion, such as 25.5, with the currency in `cur`",
        Kind::Latitude => "degrees from -90 to 90; the latitude comes first",
        Kind::Longitude => "degrees from -180 to 180",
        Kind::Pick => "how many options to choose, such as 1",
        Kind::Count => "a whole number from 0, such as 2",
        Kind::Bool => "true or false, in KDL as #true or #false",
        Kind::One(_) | Kind::Many(_) | Kind::Items => "an object",
    };
    text.to_owned()
}

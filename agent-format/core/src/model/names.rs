//! Values that name something: ids, places, links and currencies.

use std::fmt;
use std::str::FromStr;

use heck::ToKebabCase;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::declare::leaf_slots;

/// Text that is not the standard spelling of the value that was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidValue {
    pub(crate) expected: &'static str,
}

impl fmt::Display for InvalidValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected {}", self.expected)
    }
}

impl std::error::Error for InvalidValue {}

#[cfg(feature = "miette")]
impl miette::Diagnostic for InvalidValue {}

/// Makes a type with `FromStr` and `as_str` a field that is written as a string.
macro_rules! text_leaf {
    ($type:ty, $kind:expr) => {
        impl $crate::model::record::Leaf for $type {
            fn from_literal(literal: &$crate::model::record::Literal<'_>) -> Option<Self> {
                literal.as_text()?.parse().ok()
            }
            fn literal(&self) -> $crate::model::record::Literal<'_> {
                $crate::model::record::Literal::text(self.as_str())
            }
        }
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
        leaf_slots!($type, $kind);
    };
}
pub(super) use text_leaf;

/// Declares a string that has passed a check, and is otherwise kept exactly as written.
macro_rules! checked_text {
    ($(#[$doc:meta])+ $type:ident, $expected:literal, $check:expr) => {
        $(#[$doc])+
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $type(pub(crate) String);

        impl $type {
            /// The text, as written.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }
        impl AsRef<str> for $type {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }
        impl FromStr for $type {
            type Err = InvalidValue;

            fn from_str(text: &str) -> Result<Self, InvalidValue> {
                let check: fn(&str) -> bool = $check;
                if check(text) { Ok(Self(text.to_owned())) } else { Err(InvalidValue { expected: $expected }) }
            }
        }
        text_leaf!($type, Kind::$type);
    };
}

checked_text! {
    /// The name by which routes and days refer to a stop or a route.
    Id, "an id that is not blank", |text| !text.trim().is_empty()
}

impl Id {
    pub(crate) fn is_kebab(&self) -> bool {
        self.0.split('-').all(|word| {
            !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        })
    }

    /// `text` in kebab-case and without accents. `None` if it has letters that ASCII has no form of.
    pub(crate) fn kebab(text: &str) -> Option<Self> {
        Some(Self(without_accents(text).to_kebab_case())).filter(Self::is_kebab)
    }

    /// As much of `text` as kebab-case can hold, for making an id out of a name.
    #[doc(hidden)]
    pub fn slug(text: &str) -> String {
        let plain = without_accents(text).to_lowercase();
        let slug = plain
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .take(5)
            .collect::<Vec<_>>()
            .join("-");
        // Every listing repeats an id, and a name may have a word of any length.
        slug[..slug.len().min(60)].trim_end_matches('-').to_owned()
    }
}

fn without_accents(text: &str) -> String {
    // These have no accent to take off, and a usual spelling in ASCII.
    const LETTERS: [(&str, &str); 9] = [
        ("ß", "ss"),
        ("łŁ", "l"),
        ("øØ", "o"),
        ("đĐðÐ", "d"),
        ("þÞ", "th"),
        ("æÆ", "ae"),
        ("œŒ", "oe"),
        ("ı", "i"),
        ("'’", ""),
    ];
    let mut plain = String::with_capacity(text.len());
    for c in text.nfd().filter(|c| !is_combining_mark(*c)) {
        match LETTERS.iter().find(|(letters, _)| letters.contains(c)) {
            Some((_, ascii)) => plain.push_str(ascii),
            None => plain.push(c),
        }
    }
    plain
}

checked_text! {
    /// A place in another database, as `namespace:id`.
    PlaceId, "namespace:id", |text| text.split_once(':').is_some_and(|(namespace, id)| {
        !namespace.is_empty() && !namespace.contains(char::is_whitespace) && !id.trim().is_empty()
    })
}

checked_text! {
    /// An absolute URI, of any scheme.
    Url, "an absolute URI", |text| {
        // The `url` crate would quietly encode spaces and drop line breaks.
        !text.contains(|c: char| c.is_whitespace() || c.is_control()) && url::Url::parse(text).is_ok()
    }
}

impl Url {
    /// The address to link to, if it is of a scheme that is safe to follow from a page or a calendar.
    #[doc(hidden)]
    pub fn link(&self) -> Option<String> {
        let url = url::Url::parse(&self.0).ok()?;
        matches!(url.scheme(), "http" | "https" | "mailto" | "tel").then(|| url.into())
    }
}

/// An ISO 4217 currency. The default is `XXX`, that standard's code for no currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Currency(&'static str);

impl Currency {
    /// The three-letter code.
    pub fn as_str(&self) -> &'static str {
        self.0
    }

    /// Whether its amounts are written with this sign, such as `$`.
    #[doc(hidden)]
    pub fn is_written(self, sign: char) -> bool {
        iso_currency::Currency::from_code(self.0)
            .is_some_and(|currency| currency.symbol().symbol.contains(sign))
    }

    /// How many decimals its amounts have: 2 for EUR, 0 for JPY.
    pub fn minor_units(self) -> u32 {
        iso_currency::Currency::from_code(self.0)
            .and_then(|currency| currency.exponent())
            .map_or(0, u32::from)
    }
}

impl Default for Currency {
    fn default() -> Self {
        Self("XXX")
    }
}

impl FromStr for Currency {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let currency = iso_currency::Currency::from_code(text);
        currency
            .map(|currency| Self(currency.code()))
            .ok_or(InvalidValue { expected: "an ISO 4217 currency code" })
    }
}
text_leaf!(Currency, Kind::Currency);

impl Id {
    /// `stem`, or else the first of `stem-2`, `stem-3` and so on that is not taken.
    #[doc(hidden)]
    pub fn unused(stem: &str, is_taken: impl Fn(&str) -> bool) -> Self {
        let mut ids = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}-{number}")));
        Self(ids.find(|id| !is_taken(id)).unwrap_or_default())
    }

    /// For an id that oitin makes up itself, and that needs no check.
    #[doc(hidden)]
    pub fn generated(id: impl Into<String>) -> Self {
        Self(id.into())
    }
}

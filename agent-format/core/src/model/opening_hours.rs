//! Opening hours, in OpenStreetMap's syntax.

use std::cell::RefCell;
use std::collections::HashMap;
use std::str::FromStr;

use super::InvalidValue;
use super::declare::leaf_slots;
use super::names::text_leaf;

/// OpenStreetMap allows 255 characters.
const MOST_BYTES: usize = 1000;
const MOST_REMEMBERED: usize = 512;

thread_local! {
    /// Parsing hours takes longer than reading all the rest of a stop, and many stops have the same.
    static PARSED: RefCell<HashMap<String, opening_hours::OpeningHours>> = RefCell::default();
}

/// When a place is open, such as `Tu-Su 10:00-18:00; PH off`. Kept as written.
#[derive(Clone, Debug, Default)]
pub struct OpeningHours {
    text: String,
    /// `None` only in the stand-in for a value with an error.
    pub(crate) rules: Option<opening_hours::OpeningHours>,
}

impl OpeningHours {
    /// The text, as written.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl PartialEq for OpeningHours {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl FromStr for OpeningHours {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let rules = parse(text).ok_or(InvalidValue { expected: "OpenStreetMap's opening_hours syntax" })?;
        Ok(Self { text: text.to_owned(), rules: Some(rules) })
    }
}
text_leaf!(OpeningHours, Kind::OpeningHours);

fn parse(text: &str) -> Option<opening_hours::OpeningHours> {
    if text.len() > MOST_BYTES {
        return None;
    }
    PARSED.with_borrow_mut(|parsed| {
        if let Some(rules) = parsed.get(text) {
            return Some(rules.clone());
        }
        let rules: opening_hours::OpeningHours = text.parse().ok()?;
        if parsed.len() == MOST_REMEMBERED {
            parsed.clear();
        }
        parsed.insert(text.to_owned(), rules.clone());
        Some(rules)
    })
}

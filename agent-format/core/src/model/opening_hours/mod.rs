//! Opening hours, in OpenStreetMap's syntax.

pub(crate) mod rule;
mod sentences;
mod tokens;

use std::cell::RefCell;
use std::collections::HashMap;
use std::str::FromStr;
use std::sync::Arc;

use rule::HoursRule;

use super::InvalidValue;
use super::declare::leaf_slots;
use super::names::text_leaf;

/// OpenStreetMap allows 255 characters.
const MOST_BYTES: usize = 1000;
const MOST_REMEMBERED: usize = 512;

thread_local! {
    /// Parsing hours takes longer than reading all the rest of a stop, and many stops have the same.
    static PARSED: RefCell<HashMap<String, OpeningHours>> = RefCell::default();
}

/// When a place is open, such as `Tu-Su 10:00-18:00; PH off`. Kept as written.
#[derive(Clone, Debug, Default)]
pub struct OpeningHours {
    text: String,
    /// `None` if they cannot be worked out, as in the stand-in for a value with an error.
    pub(crate) rules: Option<Arc<[HoursRule]>>,
}

impl OpeningHours {
    /// The text, as written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Reads hours as people write them, such as `Tue–Sun 10am – 6pm`, and spells them the standard way.
    #[doc(hidden)]
    pub fn respelt(text: &str) -> Option<Self> {
        if text.len() > MOST_BYTES {
            return None;
        }
        text.parse().ok().or_else(|| sentences::joined(&sentences::read(text)?.all).parse().ok())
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
        PARSED.with_borrow_mut(|parsed| {
            if let Some(hours) = parsed.get(text) {
                return Ok(hours.clone());
            }
            let hours =
                parse(text).ok_or(InvalidValue { expected: "OpenStreetMap's opening_hours syntax" })?;
            if parsed.len() == MOST_REMEMBERED {
                parsed.clear();
            }
            parsed.insert(text.to_owned(), hours.clone());
            Ok(hours)
        })
    }
}
text_leaf!(OpeningHours, Kind::OpeningHours);

fn parse(text: &str) -> Option<OpeningHours> {
    if text.len() > MOST_BYTES {
        return None;
    }
    let sentences = sentences::read(text);
    let rules: Option<Arc<[HoursRule]>> =
        sentences.as_ref().and_then(|sentences| sentences.all.iter().map(HoursRule::parse).collect());
    let is_standard = rules.is_some() && sentences.is_some_and(|sentences| sentences.is_standard);
    // Saved files hold whatever the crate takes, so that stays valid.
    let is_valid = is_standard || opening_hours_syntax::parse(text).is_ok();
    is_valid.then(|| OpeningHours { text: text.to_owned(), rules })
}

//! Counting what each form of a trip costs a model to write or read.

use std::collections::HashSet;
use std::fmt;

use tiktoken_rs::CoreBPE;

use oitin_core::model::Itinerary;
use oitin_core::write::json::{json, values_only};
use oitin_export::{ConvertOptions, Target, convert};

/// One of OpenAI's tokenizers. Other vendors' differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    /// GPT-4's.
    #[default]
    Cl100kBase,
    /// GPT-4o's and later models'.
    O200kBase,
}

impl Encoding {
    /// Every encoding.
    pub const ALL: &'static [Self] = &[Self::Cl100kBase, Self::O200kBase];

    /// Its usual name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cl100kBase => "cl100k_base",
            Self::O200kBase => "o200k_base",
        }
    }
}

/// Text that the tokenizer gives up on, such as a million spaces in a row.
#[derive(Clone, Debug)]
pub struct TokenizerError(String);

impl fmt::Display for TokenizerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the tokenizer gave up, as it does on a very long run of spaces or of one kind of character ({})",
            self.0
        )
    }
}

impl std::error::Error for TokenizerError {}

/// The tokens that one trip takes in each form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The file as it was written.
    pub file: usize,
    /// Standard KDL.
    pub kdl: usize,
    /// Dense KDL.
    pub dense: usize,
    /// JSON, indented by two spaces.
    pub json: usize,
    /// JSON with no white space.
    pub json_minified: usize,
    /// The values alone, a line each: the floor for any notation.
    pub values: usize,
}

/// A loaded tokenizer. Loading takes far longer than counting a trip, so keep it.
pub struct Tokenizer(CoreBPE);

impl Tokenizer {
    /// Loads an encoding's vocabulary, which is built in.
    pub fn new(encoding: Encoding) -> Result<Self, TokenizerError> {
        let loaded = match encoding {
            Encoding::Cl100kBase => tiktoken_rs::cl100k_base(),
            Encoding::O200kBase => tiktoken_rs::o200k_base(),
        };
        loaded.map(Self).map_err(|error| TokenizerError(error.to_string()))
    }

    /// The tokens in `text`. One that looks like a special token counts as the plain text that it is.
    pub fn count(&self, text: &str) -> Result<usize, TokenizerError> {
        self.0.count(text, &HashSet::new()).map_err(|error| TokenizerError(error.to_string()))
    }

    /// Counts `text`, and each other form of the trip that was read from it.
    pub fn count_forms(&self, text: &str, trip: &Itinerary) -> Result<Counts, TokenizerError> {
        let count_as = |target| {
            self.count(
                &convert(trip, target, &ConvertOptions::default()).map(|it| it.text).unwrap_or_default(),
            )
        };
        Ok(Counts {
            file: self.count(text)?,
            kdl: count_as(Target::Kdl)?,
            dense: count_as(Target::Dense)?,
            json: self.count(&json(trip, true))?,
            json_minified: self.count(&json(trip, false))?,
            values: self.count(&values_only(trip))?,
        })
    }
}

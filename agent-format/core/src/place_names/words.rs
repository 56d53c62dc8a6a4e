//! A name as a list of words that can be compared across spellings and languages.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::kinds::Kind;
use super::vocabulary::{DESCRIPTIONS, FILLERS, KINDS, PAIRS, QUALIFIERS, RIVERS};
use crate::model::digest;
use crate::sensitive::folded::Folded;

/// No real name is longer, and comparing two takes the product of their lengths.
const MOST_CHARACTERS: usize = 200;
/// Shorter words differ by a letter without being the same.
const LEAST_FOR_A_TYPO: usize = 6;
/// Shorter words end too many others by chance.
const LEAST_IN_A_COMPOUND: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Proper,
    Kind(Kind),
    Qualifier,
    Description,
}

#[derive(Clone, Debug)]
pub struct Word {
    /// As it is spelled, in lower case and without accents.
    pub text: String,
    /// The same for all translations of a word in the vocabulary.
    pub meaning: String,
    pub role: Role,
}

static KNOWN: LazyLock<HashMap<String, (&str, Role)>> = LazyLock::new(|| {
    let kinds = KINDS.iter().map(|(kind, row)| (*row, Role::Kind(*kind)));
    let qualifiers = QUALIFIERS.iter().map(|row| (*row, Role::Qualifier));
    let descriptions = DESCRIPTIONS.iter().map(|row| (*row, Role::Description));
    let rivers = RIVERS.iter().map(|row| (*row, Role::Proper));
    let mut known = HashMap::new();
    for (row, role) in kinds.chain(qualifiers).chain(descriptions).chain(rivers) {
        let meaning = row.split(' ').next().unwrap_or(row);
        known.extend(row.split(' ').map(|word| (without_umlauts(word), (meaning, role))));
    }
    known
});

static IS_A_FILLER: LazyLock<HashSet<&str>> = LazyLock::new(|| FILLERS.split(' ').collect());

/// It changes whenever the vocabulary does, and with it the [keys](Word::key) that an index has of names.
pub fn vocabulary_digest() -> u64 {
    digest(format!("{KINDS:?}{QUALIFIERS:?}{DESCRIPTIONS:?}{RIVERS:?}{PAIRS:?}{FILLERS}"))
}

/// "Loewen" is how "Löwen" is typed without an umlaut, so both become "lowen".
pub(crate) fn without_umlauts(word: &str) -> String {
    let mut plain = String::with_capacity(word.len());
    let mut before = ' ';
    for letter in word.chars() {
        match (std::mem::replace(&mut before, letter), letter) {
            ('a' | 'o' | 'u', 'e') => {}
            (_, 'æ') => plain.push('a'),
            (_, 'œ') => plain.push('o'),
            (_, 'ð' | 'đ') => plain.push('d'),
            (_, 'þ') => plain.push_str("th"),
            _ => plain.push(letter),
        }
    }
    plain
}

pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words of a text as they are spelled, in lower case and without accents.
pub fn spellings(text: &str) -> Vec<String> {
    let text: String = text.chars().take(MOST_CHARACTERS).collect();
    let folded = if text.is_ascii() { text.to_ascii_lowercase() } else { Folded::new(&text).text };
    // A possessive belongs to its word, as it is often written without the apostrophe.
    let folded = folded.replace('’', "'").replace("'s", "s");
    folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The words of a name that count, with compounds such as "Kunstmuseum" taken apart.
pub fn words(name: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut spelled = spellings(name).into_iter().peekable();
    while let Some(mut text) = spelled.next() {
        let pair = PAIRS
            .iter()
            .find(|(first, second, _)| text == *first && spelled.peek().is_some_and(|next| next == second));
        if let Some((_, _, joined)) = pair {
            spelled.next();
            text = (*joined).to_owned();
        }
        if !IS_A_FILLER.contains(text.as_str()) {
            push_parts(&without_umlauts(&text), &mut words);
        }
    }
    words
}

fn push_parts(text: &str, words: &mut Vec<Word>) {
    let is_kind =
        |tail: &str| tail.len() >= LEAST_IN_A_COMPOUND && matches!(KNOWN.get(tail), Some((_, Role::Kind(_))));
    let seam = text
        .char_indices()
        .skip(LEAST_IN_A_COMPOUND)
        .map(|(index, _)| index)
        .find(|index| is_kind(&text[*index..]));
    match seam {
        Some(seam) if !KNOWN.contains_key(text) => {
            push_parts(&text[..seam], words);
            words.push(Word::new(&text[seam..]));
        }
        _ => words.push(Word::new(text)),
    }
}

/// The words run together, so that it does not matter where a name has its spaces.
pub fn run_together(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect()
}

impl Word {
    fn new(text: &str) -> Self {
        let (meaning, role) = KNOWN.get(text).copied().unwrap_or((text, Role::Proper));
        Self { text: text.to_owned(), meaning: meaning.to_owned(), role }
    }

    pub fn kind(&self) -> Option<Kind> {
        if let Role::Kind(kind) = self.role { Some(kind) } else { None }
    }

    /// Whether two proper words differ by a slip of the pen or by an ending, as "Kaisaniemi" and "Kaisaniemen" do.
    pub fn is_nearly(&self, other: &Self) -> bool {
        if self.text.as_bytes().first() != other.text.as_bytes().first() {
            return false;
        }
        let mut lengths = [self, other].map(|word| word.text.chars().count());
        lengths.sort_unstable();
        let [shorter, longer] = lengths;
        let common = self.text.chars().zip(other.text.chars()).take_while(|(a, b)| a == b).count();
        let is_spelled =
            |word: &Self| word.role == Role::Proper && word.text.chars().all(char::is_alphabetic);
        if !is_spelled(self) || !is_spelled(other) || shorter < LEAST_FOR_A_TYPO - 1 {
            return false;
        }
        let is_adjective = |long: &Self, short: &Self| {
            long.text.strip_prefix(&short.text).is_some_and(|end| end.starts_with("isch"))
        };
        let has_an_ending = common >= LEAST_FOR_A_TYPO - 1 && longer - common <= 2 && longer > shorter;
        has_an_ending
            || is_adjective(self, other)
            || is_adjective(other, self)
            || (shorter >= LEAST_FOR_A_TYPO
                && longer - shorter <= 1
                && strsim::osa_distance(&self.text, &other.text) == 1)
    }

    /// What it has in common with every word that could match it.
    pub fn key(&self) -> &str {
        self.meaning.char_indices().nth(4).map_or(&self.meaning, |(end, _)| &self.meaning[..end])
    }
}

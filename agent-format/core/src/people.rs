//! Whether two suppliers mean the same traveller.

use crate::sensitive::folded::essence;

const TITLES: [&str; 10] = ["mr", "mrs", "ms", "miss", "mstr", "dr", "prof", "herr", "frau", "mme"];

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || "/,.-".contains(c)).map(essence);
    words.filter(|word| !word.is_empty() && !TITLES.contains(&word.as_str())).collect()
}

/// `Ana Reis`, `REIS/ANA MRS`, `A. Reis` and `Ana` may all be one person.
pub fn may_be_one_person(a: &str, b: &str) -> bool {
    let [a, b] = [words(a), words(b)];
    let is_within = |short: &[String], long: &[String]| {
        let stands_for =
            |word: &str, other: &str| word == other || (word.len() == 1 && other.starts_with(word));
        short.iter().all(|word| long.iter().any(|other| stands_for(word, other)))
    };
    is_within(&a, &b) || is_within(&b, &a)
}

/// [`may_be_one_person`], where a booking that names nobody may be anyone's.
pub fn may_be_for_one_person(a: Option<&str>, b: Option<&str>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b || may_be_one_person(a, b))
}

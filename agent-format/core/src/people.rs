//! Whether two suppliers mean the same traveller.

use heck::ToTitleCase;

use crate::sensitive::folded::essence;

const TITLES: [&str; 11] = ["mr", "mrs", "ms", "miss", "mstr", "mx", "dr", "prof", "herr", "frau", "mme"];

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || "/,.-".contains(c)).map(essence);
    words.filter(|word| !word.is_empty() && !TITLES.contains(&word.as_str())).collect()
}

/// `Ana Reis`, `REIS/ANA MRS`, `REIS/ANAMRS`, `A. Reis` and `Ana` may all be one person.
pub fn may_be_one_person(a: &str, b: &str) -> bool {
    let [a, b] = [words(a), words(b)];
    let is_within = |short: &[String], long: &[String]| {
        // An airline runs given names and the title together.
        let is_run_on =
            |rest: &str| TITLES.contains(&rest) || short.iter().any(|word| rest.starts_with(word));
        let stands_for = |word: &str, other: &str| {
            other.strip_prefix(word).is_some_and(|rest| rest.is_empty() || word.len() == 1 || is_run_on(rest))
        };
        let follows_another = |word: &str, other: &str| {
            short.iter().any(|first| other.strip_prefix(first).is_some_and(|rest| rest.starts_with(word)))
        };
        short
            .iter()
            .all(|word| long.iter().any(|other| stands_for(word, other) || follows_another(word, other)))
    };
    is_within(&a, &b) || is_within(&b, &a)
}

/// [`may_be_one_person`], where a booking that names nobody may be anyone's.
pub fn may_be_for_one_person(a: Option<&str>, b: Option<&str>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b || may_be_one_person(a, b))
}

/// The one of `known` whom a name can stand for. `None` if there are several.
pub fn only_match<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let mut matches: Vec<&str> = known.into_iter().filter(|known| may_be_one_person(known, name)).collect();
    matches.sort_unstable();
    matches.dedup();
    if let [only] = matches[..] { Some(only) } else { matches.into_iter().find(|known| *known == name) }
}

/// `Maren Okafor` for an airline's `OKAFOR/MAREN MS`. Any other name stays as it is.
pub fn spoken_name(name: &str) -> String {
    let Some((family, given)) = name.split_once('/') else { return name.to_owned() };
    let given = given.split_whitespace().filter(|word| !TITLES.contains(&essence(word).as_str()));
    let title_case = |word: &str| word.split('-').map(str::to_title_case).collect::<Vec<_>>().join("-");
    given.chain(family.split_whitespace()).map(title_case).collect::<Vec<_>>().join(" ")
}

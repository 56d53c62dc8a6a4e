//! Cutting an address into the pieces that may each name a town, a region or a country.

use crate::place_names::words::{is_among, spellings};

/// No real address has more, and each is looked up.
const MOST_PARTS: usize = 12;

/// Words that make a street, or a ward of the town that follows, out of whatever name stands with them.
const STREETS: &str = "street st road rd avenue ave av avenida avinguda boulevard blvd bd drive dr lane way walk \
    square sq place pl plaza placa praca largo rua rue quai via viale corso piazza piazzale calle carrer paseo \
    passeig strasse platz ulica ul ku gu ward dori";
const STREET_ENDINGS: [&str; 10] =
    ["strasse", "gasse", "platz", "straat", "gracht", "katu", "gatan", "gade", "vej", "ulica"];
/// Words that stand beside the name of a town or a region, and are no part of it.
const TRAPPINGS: &str = "shi si cedex prefecture province г";

pub(super) struct Part {
    /// Without its numbers.
    pub name: String,
    /// Two or three capitals at its end, such as `NY` or `RM`.
    pub code: Option<String>,
    pub has_a_postcode: bool,
    pub has_a_number: bool,
    pub starts_with_a_number: bool,
    pub has_a_street_word: bool,
}

fn digits(word: &str) -> usize {
    word.chars().filter(|c| c.is_numeric()).count()
}

fn is_a_code(word: &str) -> bool {
    (2..=3).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_uppercase())
}

impl Part {
    fn new(words: &[&str]) -> Self {
        let mut names: Vec<&str> = words.iter().copied().filter(|word| digits(word) == 0).collect();
        let is_in_capitals = names.len() > 1 && names.iter().all(|word| !word.contains(char::is_lowercase));
        let ends_in_a_code = names.len() > 1 && (!is_in_capitals || names[names.len() - 1].len() == 2);
        let code = names.pop_if(|word| ends_in_a_code && is_a_code(word)).map(str::to_owned);
        // A Dutch postcode ends in two letters.
        if names.len() > 1 && digits(words[0]) == 4 && is_a_code(names[0]) && !is_in_capitals {
            names.remove(0);
        }
        let mut spelled = spellings(&names.join(" "));
        spelled.retain(|word| !is_among(word, TRAPPINGS));
        let is_a_street = |word: &String| {
            is_among(word, STREETS) || STREET_ENDINGS.iter().any(|ending| word.ends_with(ending))
        };
        Self {
            code,
            has_a_postcode: words.iter().any(|word| digits(word) >= 3)
                || words.iter().filter(|it| digits(it) > 0).count() > 1,
            has_a_number: words.iter().any(|word| digits(word) > 0),
            starts_with_a_number: digits(words[0]) > 0,
            has_a_street_word: spelled.iter().any(is_a_street),
            name: spelled.join(" "),
        }
    }
}

/// From the smallest place to the largest.
pub(super) fn parts(address: &str) -> Vec<Part> {
    if let Some(parts) = from_the_largest(address) {
        return parts;
    }
    let mut parts = Vec::new();
    let pieces = address.split([',', ';', '\n', '(', ')', '|', '·', '،', '，', '、']);
    for piece in pieces.flat_map(|piece| piece.split(" - ")).take(MOST_PARTS) {
        let words: Vec<&str> = piece.split_whitespace().collect();
        // "Via Roma 10 20121 Milano" has no comma before its postcode.
        let is_a_postcode =
            |index: &usize| digits(words[*index]) >= 4 && words[index + 1].chars().count() > 3;
        let seam = (2..words.len().saturating_sub(1)).rfind(is_a_postcode).unwrap_or(0);
        parts.extend([&words[..seam], &words[seam..]].into_iter().filter(|it| !it.is_empty()).map(Part::new));
    }
    parts
}

/// Chinese, Japanese and Korean begin with the province, and end each place with a sign for its kind.
fn from_the_largest(address: &str) -> Option<Vec<Part>> {
    let is_eastern = |c: char| matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}');
    let rest = address.trim_start_matches(|c: char| !c.is_alphabetic());
    if !rest.starts_with(is_eastern) {
        return None;
    }
    let mut name = String::new();
    let mut largest = None;
    for c in rest.chars().take(64) {
        name = if is_eastern(c) { format!("{name}{c}") } else { String::new() };
        let count = name.chars().count();
        if count > 2 && matches!(c, '市' | '都' | '시') {
            largest = Some(std::mem::take(&mut name));
            break;
        }
        if count > 2 && matches!(c, '府' | '県' | '省' | '道' | '도') {
            name.clear();
        }
    }
    let name = largest.or_else(|| rest.chars().all(is_eastern).then(|| rest.to_owned()))?;
    let name = name.trim_start_matches("日本").trim_start_matches("中国");
    Some(vec![Part { has_a_postcode: name.len() < rest.len(), ..Part::new(&[name.split(' ').next()?]) }])
}

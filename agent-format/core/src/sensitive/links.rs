//! Links that may open a booking, sign someone in or reach a person.

use super::codes::{is_a_year, is_among};
use super::folded::runs;

/// Parts of the name of a link's parameter that holds a secret.
const SECRET_PARAMETERS: [&str; 16] = [
    "token", "auth", "key", "secret", "pwd", "pass", "sig", "session", "jwt", "otp", "login", "pin", "pnr",
    "conf", "phone", "mail",
];
/// Whoever has such a link can join the call, or has the phone number.
const PERSONAL_HOSTS: [&str; 14] = [
    "wa.me",
    "whatsapp.com",
    "t.me",
    "signal.me",
    "line.me",
    "m.me",
    "viber.com",
    "zoom.us",
    "meet.google.com",
    "teams.microsoft.com",
    "teams.live.com",
    "webex.com",
    "meet.jit.si",
    "whereby.com",
];

/// The parameters that only choose a language or a page, or say who sent the reader.
const OPEN_PARAMETERS: &str = "lang language hl locale page p q query search keyword keywords tab view utm_source utm_medium utm_campaign";
/// What follows such a word in a path says whose it is.
const OF_ONE_PERSON: &str = "booking bookings reservation reservations order orders manage confirm confirmation invite share \
    trips receipt invoice voucher account";
/// The longest words, such as `Sehenswuerdigkeiten`, are shorter.
const LONGEST_WORD: usize = 24;

/// A link's user and host, and all that follows them.
fn split(url: &str) -> (&str, &str) {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()))
}

/// Whether a link says that it holds a secret, or leads to a call or a chat.
pub fn is_personal_link(url: &str) -> bool {
    let (host, rest) = split(url);
    let is_at = |known: &&str| {
        host.strip_suffix(known).is_some_and(|before| before.is_empty() || before.ends_with('.'))
    };
    let names =
        rest.split(['?', '&', '#', ';']).skip(1).filter_map(|parameter| Some(parameter.split_once('=')?.0));
    let mut names = names.filter(|name| !name.starts_with("keyword"));
    host.contains('@')
        || (PERSONAL_HOSTS.iter().any(is_at) && rest.len() > 1)
        || names.any(|name| SECRET_PARAMETERS.iter().any(|part| name.contains(part)))
}

/// A link's host.
pub fn host(url: &str) -> &str {
    split(url).0
}

/// Whether a link holds anything but words, and so may stand for one booking or one person. Its case matters.
pub fn has_an_identifier(url: &str) -> bool {
    let rest = split(url).1;
    let parameters = rest.split(['?', '&', '#', ';']).skip(1).filter_map(|it| it.split_once('='));
    let names = parameters.filter(|(_, value)| !is_a_date(value)).map(|(name, _)| name);
    // The hex digits of an encoded letter are no code.
    let pieces = rest
        .split('%')
        .enumerate()
        .map(|(index, it)| if index == 0 { it } else { it.get(2..).unwrap_or("") });
    let words: Vec<&str> =
        pieces.flat_map(|piece| runs(piece, |c| c.is_ascii_alphanumeric()).map(|run| &piece[run])).collect();
    let mut of_a_person = words.iter().skip_while(|word| !is_among(&word.to_lowercase(), OF_ONE_PERSON));
    names.into_iter().any(|name| !is_among(&name.to_lowercase(), OPEN_PARAMETERS))
        || of_a_person.any(|word| word.contains(|c: char| c.is_ascii_digit()))
        || words.iter().any(|word| is_an_identifier(word))
}

fn is_an_identifier(word: &str) -> bool {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &word[letters.len()..];
    let capitals = letters.bytes().skip(1).filter(u8::is_ascii_uppercase).count();
    let is_a_vowel = |c: char| "aeiouyAEIOUY".contains(c);
    let is_no_word = letters.len() > LONGEST_WORD
        || letters.contains(|c: char| c.is_ascii_digit())
        || (capitals > 1 && 4 * capitals >= letters.len())
        || !letters.is_empty() && !letters.contains(is_a_vowel) && !is_among(letters, "shtml xhtml https")
        || letters.split(is_a_vowel).any(|consonants| consonants.len() > 5);
    (word.len() >= 5 && is_no_word) || (number.len() >= 4 && !is_a_year(number) && !is_a_date(number))
}

/// `20270510` or `2027-05-10`.
fn is_a_date(text: &str) -> bool {
    text.starts_with("20") && matches!(text.len(), 8 | 10) && text.parse::<jiff::civil::Date>().is_ok()
}

/// Whether all that follows a link's host is short words.
pub fn is_only_words(url: &str) -> bool {
    let rest = split(url).1;
    let is_a_word = |word: &str| word.len() <= 15 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    runs(rest, |c| c.is_alphanumeric()).all(|run| is_a_word(&rest[run]))
}

//! Hiding references, contact details and withheld names inside free text, however they are typed.

use std::collections::HashSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};

use super::partly::{self, WITHHELD};
use super::secrets::{Phrase, Secrets};
use super::who::{Access, Audience};
use oitin_core::model::shape::Seen;
use oitin_core::sensitive::codes::codes;
use oitin_core::sensitive::contacts::{PHONE_DIGITS, digits, emails, phone_numbers};
use oitin_core::sensitive::credentials::{mentions_a_password, passwords, seats};
use oitin_core::sensitive::folded::{Folded, essence, runs};
use oitin_core::sensitive::links::{has_an_identifier, host, is_only_words, is_personal_link};
use oitin_core::sensitive::prices::sums;
use oitin_core::sensitive::secrets::{numbers_after, secrets};

/// A shorter code also occurs inside other words, so it is masked only where it stands alone.
const DISTINCTIVE_CODE: usize = 5;
/// A name of this many letters is masked even where it is part of a longer word.
const DISTINCTIVE_NAME: usize = 8;
/// Words that a personal number follows.
const CODE_WORDS: &[&str] = &["loyalty", "flyer", "membership", "pin", "passcode"];
const PERSONAL_SCHEMES: [&str; 11] = [
    "tel:",
    "mailto:",
    "sms:",
    "callto:",
    "facetime:",
    "whatsapp:",
    "viber:",
    "tg:",
    "skype:",
    "zoommtg:",
    "msteams:",
];
/// How a link to a map begins, after its scheme and any `www.`.
const MAPS: [&str; 9] = [
    "maps.",
    "map.",
    "goo.gl/maps",
    "bing.com/maps",
    "openstreetmap.",
    "osm.org",
    "geo:",
    "waze.com",
    "mapy.",
];

/// What is looked for in text, besides the trip's own secrets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    /// Nothing, as the copy is for someone who travels.
    OnlyWhatIsKnown,
    /// Whatever has the shape of a secret, but for a booking's reference.
    AllButReferences,
    All,
}

/// What a text is. An address or a name may hold numbers that prose would not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wording {
    Prose,
    Name,
}

pub(super) struct Masks {
    audience: Audience,
    search: Search,
    /// `None` only if there are more phrases than the automaton can hold. Then all text is withheld.
    finder: Option<AhoCorasick>,
    phrases: Vec<Phrase>,
    phones: HashSet<String>,

    open_codes: HashSet<String>,
}

/// Who wrote a text. Nobody chose the words of an import for sharing, so less of it is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    Planner,
    Import,
}

/// A part of a text, and what is shown in its place.
type Mask = (Range<usize>, String);

impl Masks {
    pub(super) fn new(
        Secrets { phrases, phones, open_codes }: Secrets,
        audience: Audience,
        search: Search,
    ) -> Self {
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(phrases.keys()).ok();
        Self { audience, search, finder, phrases: phrases.into_values().collect(), phones, open_codes }
    }

    pub(super) fn apply(&self, text: &str, author: Author, wording: Wording) -> String {
        let mut masks = self.find(text, wording);
        // A link cannot be masked and still work, and its other parts may say as much.
        let links = runs(text, |c| !c.is_whitespace()).filter(|word| is_link(&text[word.clone()]));
        masks.extend(
            links
                .filter(|link| !self.allows_link(&text[link.clone()], author))
                .map(|link| (link, WITHHELD.to_owned())),
        );
        masks.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));

        let mut masked = String::new();
        let mut copied = 0;
        for (range, replacement) in masks {
            if range.start >= copied {
                masked.extend([&text[copied..range.start], &replacement]);
            }
            copied = copied.max(range.end);
        }
        masked + &text[copied..]
    }

    /// Whether an id spells out something that is masked.
    pub(super) fn gives_away(&self, id: &str) -> bool {
        !self.find(id, Wording::Name).is_empty()
    }

    /// A calendar's location may hold anything. Of its parts, only those are kept that can be part of an address.
    pub(super) fn imported_address(&self, text: &str) -> String {
        if self.search == Search::OnlyWhatIsKnown {
            return self.apply(text, Author::Import, Wording::Name);
        }
        let parts = text.split_inclusive([',', ';', '\n', '|', '(']);
        let is_plain =
            |part: &&str| !part.contains([':', '=', '：']) && !mentions_a_password(&Folded::new(part).text);
        // What follows a label may be its value.
        let plain: String = parts.take_while(is_plain).collect();
        // The label may stand in the middle of a remark in brackets.
        let outside = plain
            .rfind('(')
            .filter(|open| !plain[*open..].contains(')'))
            .map_or(&plain[..], |open| &plain[..open]);
        let kept = if plain.len() < text.len() {
            outside.trim_end_matches([',', ';', '\n', '|', ' '])
        } else {
            text
        };
        self.apply(kept, Author::Import, Wording::Name)
    }

    pub(super) fn allows_link(&self, url: &str, author: Author) -> bool {
        let folded = Folded::new(url).text;

        let is_personal =
            PERSONAL_SCHEMES.iter().any(|scheme| folded.starts_with(scheme)) || is_personal_link(&folded);
        let may_sign_in = has_an_identifier(url) || (author == Author::Import && !is_only_words(&folded));
        let has_an_open_shape =
            !is_personal && if is_a_map(&folded) { self.audience.gets_map_links() } else { !may_sign_in };
        (has_an_open_shape || self.search == Search::OnlyWhatIsKnown) && self.allows_whole(url)
    }

    /// For a value that cannot be masked in part.
    pub(super) fn allows_whole(&self, text: &str) -> bool {
        let folded = Folded::new(text);
        // Its numbers are mostly ids, so only a phone number that is known counts.
        let mut numbers = phone_numbers(&folded.text, |_| true).into_iter();
        !numbers.any(|number| self.is_known_phone(&folded.text[number]))
            && self.phrases(&folded).is_empty()
            && (self.search == Search::OnlyWhatIsKnown
                || (emails(&folded.text).next().is_none() && secrets(&folded.text).is_empty()))
    }

    fn find(&self, text: &str, wording: Wording) -> Vec<Mask> {
        let folded = Folded::new(text);
        let withheld = |range: Range<usize>| (range, WITHHELD.to_owned());
        let hides_prices = self.audience.access(Seen::ByAdmin) == Access::Nothing;
        let mut masks = if self.search == Search::OnlyWhatIsKnown {
            let mut phones = phone_numbers(&folded.text, |_| true);
            phones.retain(|number| self.is_known_phone(&folded.text[number.clone()]));
            phones.into_iter().map(withheld).chain(self.phrases(&folded)).collect()
        } else {
            self.by_shape(&folded, text, wording)
        };
        // Folding gives other scripts' digits, and takes the capitals that a currency's code is known by.
        masks.extend(hides_prices.then(|| sums(&folded.text)).into_iter().flatten().map(withheld));
        for (range, _) in &mut masks {
            *range = folded.origin(range.clone());
        }
        masks.extend(hides_prices.then(|| sums(text)).into_iter().flatten().map(withheld));
        masks
    }

    /// The known secrets, and all else that looks like one, as ranges of the folded text.
    fn by_shape(&self, folded: &Folded, original: &str, wording: Wording) -> Vec<Mask> {
        let personal = numbers_after(&folded.text, CODE_WORDS, |word| {
            word.bytes().filter(u8::is_ascii_digit).count() >= 4
        });
        let redacted = secrets(&folded.text)
            .into_iter()
            .map(|(_, range)| range)
            .chain(personal)
            .chain(passwords(&folded.text));
        let mut masks: Vec<Mask> = redacted.map(|range| (range, "[REDACTED]".to_owned())).collect();
        let links: Vec<Range<usize>> =
            runs(&folded.text, |c| c != ' ').filter(|word| is_link(&folded.text[word.clone()])).collect();
        let is_in_a_link = |range: &Range<usize>| {
            links[..links.partition_point(|link| link.start <= range.start)]
                .last()
                .is_some_and(|link| range.end <= link.end)
        };
        let mut phones = phone_numbers(&folded.text, |digits| self.is_known_phone(digits));
        phones.retain(|phone| {
            let number = &folded.text[phone.clone()];
            let is_open_code = self.open_codes.contains(&digits(number))
                && !number.starts_with('+')
                && !self.is_known_phone(number);
            !is_in_a_link(phone) && !is_open_code
        });
        for range in emails(&folded.text).chain(phones) {
            let shown = match self.audience.access(Seen::AsContact) {
                Access::Nothing => WITHHELD.to_owned(),
                _ => partly::contact(&folded.text[range.clone()]),
            };
            masks.push((range, shown));
        }
        masks.extend(self.phrases(folded));
        let withheld = |range: Range<usize>| (range, WITHHELD.to_owned());
        if self.audience.access(Seen::ByStaff) == Access::Nothing {
            masks.extend(seats(&folded.text).into_iter().map(withheld));
        }
        if self.audience.access(Seen::AsAddress) == Access::Nothing {
            masks.extend(positions(&folded.text).into_iter().map(withheld));
        }
        let mut found = codes(folded, original);
        found.retain(|code| {
            let is_meant = (code.is_announced || wording == Wording::Prose)
                && (code.is_of_a_lock || self.search == Search::All);
            is_meant
                && !is_in_a_link(&code.range)
                && !self.open_codes.contains(&essence(&folded.text[code.range.clone()]))
        });
        masks.extend(found.into_iter().map(|code| withheld(code.range)));
        masks
    }

    fn is_known_phone(&self, number: &str) -> bool {
        let digits = digits(number);
        (0..digits.len())
            .filter_map(|start| digits.get(start..start + PHONE_DIGITS))
            .any(|part| self.phones.contains(part))
    }

    /// Where the known phrases stand in the folded text.
    fn phrases(&self, folded: &Folded) -> Vec<Mask> {
        let Some(finder) = &self.finder else {
            return (!folded.text.is_empty())
                .then(|| (0..folded.text.len(), WITHHELD.to_owned()))
                .into_iter()
                .collect();
        };
        let squeezed = folded.squeezed();
        let mut masks = Vec::new();
        let mut start = 0;
        while let Some(found) = finder.find(aho_corasick::Input::new(&squeezed.text).range(start..)) {
            let range = squeezed.origin(found.range());
            // Scripts without capitals have no spaces between words either, or join small words to the next.
            let is_in_word = |c: char| c.is_lowercase() || c.is_ascii_digit();
            let stands_alone = !folded.text[..range.start].ends_with(is_in_word)
                && !folded.text[range.end..].starts_with(is_in_word);
            let phrase = &self.phrases[found.pattern().as_usize()];
            let distinctive = if let Phrase::Name = phrase { DISTINCTIVE_NAME } else { DISTINCTIVE_CODE };
            if stands_alone || found.len() >= distinctive {
                let shown = if let Phrase::Partly(shown) = phrase { shown } else { WITHHELD };
                masks.push((range, shown.to_owned()));
                start = found.end();
            } else {
                start = found.start() + 1;
            }
        }
        masks
    }
}

/// Two numbers in a row, each with three decimals or more: `38.7123, -9.1456`.
fn positions(text: &str) -> Vec<Range<usize>> {
    let numbers = runs(text, |c| c.is_ascii_digit() || c == '.');
    let is_degrees = |number: &str| number.split('.').nth(1).is_some_and(|decimals| decimals.len() >= 3);
    let degrees: Vec<Range<usize>> = numbers.filter(|number| is_degrees(&text[number.clone()])).collect();
    let is_a_gap = |between: &str| between.chars().all(|c| " ,;-°nsew".contains(c));
    let pairs = degrees.windows(2).filter(|pair| is_a_gap(&text[pair[0].end..pair[1].start]));
    pairs.map(|pair| pair[0].start..pair[1].end).collect()
}

fn is_a_map(folded: &str) -> bool {
    let link = folded.trim_start_matches(['(', '<', '"']);
    let link = link.split_once("://").map_or(link, |(_, rest)| rest).trim_start_matches("www.");
    let is_googles = link.starts_with("google.") && link[host(link).len()..].starts_with("/maps");
    is_googles || MAPS.iter().any(|start| link.starts_with(start))
}

fn is_link(word: &str) -> bool {
    let word = word.trim_start_matches(['(', '<', '"']).to_ascii_lowercase();
    let is_a_domain = |host: &str| {
        let ending =
            host.rsplit_once('.').filter(|(name, _)| name.len() > 1).map_or("", |(_, ending)| ending);
        ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    word.contains("://")
        || ["www.", "maps.", "geo:"].iter().any(|start| word.starts_with(start))
        || word.split_once(['/', '?']).is_some_and(|(host, rest)| is_a_domain(host) && !rest.is_empty())
}

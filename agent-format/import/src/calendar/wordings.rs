//! The titles that airlines, railways, hotels, planners and mail programs give a journey or a stay.
//!
//! A title counts only if all of it fits. "Book the flight to Oslo" stays a plain event.

use std::collections::HashSet;

use super::event::{Event, Role};
use crate::parts;
use crate::patterns::pattern;
use crate::sift::append;
use oitin_core::model::{Booking, Mode};
use oitin_core::world::Airport;

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Goes(Mode),
    /// A make of train, which a number follows.
    TrainNumber,
    /// A word in the name of a station.
    Station,
    /// A word that makes the title a reminder about a journey.
    Errand,
    From,
    To,
    CheckIn,
    CheckOut,
    Stay,
    /// A word in the name of a place to sleep.
    Lodging,
    /// A word that makes a title with a hotel in it the name of an event.
    Gathering,
}
use Meaning::*;

/// Each meaning, with its wordings as a regular expression. Case does not matter.
const WORDINGS: &[(Meaning, &str)] = &[
    (Goes(Mode::Fly), r"✈|🛫|\b(?:flight|(?:hin|rück)?flug|vol|vuelo|volo|voo|vlucht)\b"),
    (
        Goes(Mode::Train),
        r"🚆|🚄|🚅|🚂|🚈|\b(?:train|rail|zug|zugfahrt|bahnfahrt|tren|treno|trein|comboio|eurostar|amtrak|nightjet|railjet|shinkansen|frecciarossa)\b",
    ),
    (Goes(Mode::Ferry), r"⛴|\b(?:ferry|fähre|traghetto|veerboot|färja|færge)\b"),
    (Goes(Mode::Bus), r"🚌|\b(?:bus|coach|fernbus|flixbus|autobús|autocar)\b"),
    (TrainNumber, "ICE|IC|EC|ECE|TGV(?: INOUI)?|OUIGO|TER|AVE|RJX?|NJ|EN|RE|RB|IR|FR"),
    (Station, r"\b(?:hbf|hb|hauptbahnhof|bahnhof|gare|station|centraal|centrale|termini|estación)\b"),
    (
        Errand,
        r"\b(?:book|buy|pay|cancel|change|check|checkin|online|reminder|boarding|pick|drop|meet|call|taxi|drive|leave|track|find|search|compare|confirm|buchen|réserver|reservar|for|about)\b",
    ),
    (From, "from|von|ab|de|desde|da|van"),
    (To, "to|nach|à|vers|a|naar|para"),
    (CheckIn, "(?:hotel )?(?:check[- ]?in|einchecken)(?: (?:to|at|im|bei))?"),
    (CheckOut, "(?:hotel )?(?:check[- ]?out|auschecken)(?: (?:from|of|at|aus))?"),
    (
        Stay,
        "(?:your )?stay(?: at|:)|(?:hotel reservation|hotel booking|hotel|accommodation|lodging)(?: at| ?:)|(?:aufenthalt|übernachtung)(?: im|:)|séjour à|estancia en|soggiorno presso|🏨",
    ),
    (
        Lodging,
        r"\b(?:h[oô]tel|hostel|hostal|motel|inn|resort|lodge|guest ?house|apartments?|suites|airbnb|b&b|ryokan|pension|gasthof|riad)\b",
    ),
    (
        Gathering,
        r"\b(?:conference|congress|expo|fair|forum|summit|show|week|days|workshop|offsite|training|audit|renovation|opening|messe|tagung)\b",
    ),
];

fn wordings(meaning: Meaning) -> &'static str {
    WORDINGS.iter().find(|(known, _)| *known == meaning).map_or("", |(_, wordings)| wordings)
}

const MODES: [Mode; 4] = [Mode::Fly, Mode::Train, Mode::Ferry, Mode::Bus];

pattern!(MODE = format!("(?i){}", MODES.map(|mode| format!("({})", wordings(Goes(mode)))).join("|")));
pattern!(TRAIN_NUMBER = format!(r"\b(?:{}) ?[0-9]{{1,5}}\b", wordings(TrainNumber)));
pattern!(FLIGHT_NUMBER = r"\b(?:[A-Z][A-Z0-9]|[0-9][A-Z]) ?[0-9]{1,4}\b");
pattern!(STATION = format!("(?i){}", wordings(Station)));
pattern!(ERRAND = format!("(?i){}", wordings(Errand)));
pattern!(GATHERING = format!("(?i){}", wordings(Gathering)));
pattern!(LODGING = format!("(?i){}", wordings(Lodging)));
pattern!(
    BETWEEN_ENDS = format!(
        r"\s*(?:→|⟶|➔|➞|➡|➜|-+>|=>|>|✈)\s*| (?:{}) | [-–—] |\b[A-Z]{{3}}([-–/])[A-Z]{{3}}\b",
        wordings(To)
    )
);
pattern!(BEFORE_ENDS = format!(r"^[\s\W0-9]*(?:(?:{}) )?", wordings(From)));
pattern!(AFTER_ENDS = r"\s+[•·|]|\s*\(\s*\)|\s*[\[;]|\s+[-–—](?:\s|$)|\s{2}");
pattern! {
    /// The groups are check-in, check-out or stay, then a colon if there is one, then the name.
    AT_A_HOTEL = format!(r"(?i)^(?:🏨 )?(?:({})|({})|({}))(?:\s*(:)\s*|\s+(?:[-–] )?)(\S.*)$", wordings(CheckIn), wordings(CheckOut), wordings(Stay))
}

/// The hotels that some event checks out of, in lower case.
pub(super) fn hotels_left<'e>(events: impl Iterator<Item = &'e Event>) -> HashSet<String> {
    let left =
        events.filter_map(|event| AT_A_HOTEL.captures(&event.details.name).filter(|it| it.get(2).is_some()));
    left.map(|parts| parts[5].trim().to_lowercase()).collect()
}

pub(super) fn recognise(event: &mut Event, hotels_left: &HashSet<String>) {
    if let Some((role, name)) = stay(event, hotels_left) {
        event.role = role;
        event.details.name = name;
    } else if is_named_for_a_hotel(event) {
        event.role = Role::Stay;
    } else if let Some(journey) = journey(event) {
        event.details.booking = parts::booking(Booking { number: journey.number, ..Booking::default() });
        // The title may say more than its ends, and nothing says that this is for sharing.
        append(&mut event.details.private_note, journey.says_more.then(|| event.details.name.clone()));
        event.role = Role::Journey(journey.mode, journey.ends);
    }
}

fn stay(event: &Event, hotels_left: &HashSet<String>) -> Option<(Role, String)> {
    let parts = AT_A_HOTEL.captures(&event.details.name)?;
    let name = parts[5].trim();
    let is_a_journey =
        MODE.is_match(name) || FLIGHT_NUMBER.is_match(name) || name.to_lowercase().contains("airport");
    let is_a_hotel = LODGING.is_match(&event.details.name) || hotels_left.contains(&name.to_lowercase());
    let has_a_night = event.end.as_ref().is_some_and(|end| end.local.date() > event.start.local.date());
    let role = match [1, 2].map(|group| parts.get(group).is_some()) {
        [false, false] if has_a_night => Role::Stay,
        [false, false] => return None,
        _ if !is_a_hotel && (parts.get(4).is_none() || is_a_journey) => return None,
        [true, _] => Role::CheckIn,
        [_, true] => Role::CheckOut,
    };
    Some((role, name.to_owned()))
}

/// An all-day event of several days, whose title is the name of a hotel and nothing else.
fn is_named_for_a_hotel(event: &Event) -> bool {
    let title = &event.details.name;
    let days = event.end.as_ref().map_or(0, |end| (end.local.date() - event.start.local.date()).get_days());
    // A name may have "do" or "am" in it, but no longer word in lower case.
    let is_a_name = title.split(' ').all(|word| !word.starts_with(char::is_lowercase) || word.len() <= 3);
    let is_something_else =
        ERRAND.is_match(title) || GATHERING.is_match(title) || title.contains([':', '?', '@']);
    event.start.is_date
        && days > 1
        && LODGING.is_match(title)
        && is_a_name
        && !is_something_else
        && !title.contains(" at ")
}

/// The number of a train, where a line of the description begins with one.
fn train_in_description(event: &Event) -> Option<&str> {
    let mut lines = event.details.private_note.as_deref()?.lines();
    lines.find_map(|line| TRAIN_NUMBER.find(line.trim()).filter(|it| it.start() == 0)).map(|it| it.as_str())
}

struct Journey {
    mode: Mode,
    ends: [String; 2],
    number: Option<String>,
    says_more: bool,
}

fn airport_code(end: &str) -> Option<&str> {
    let mut words = end.split([' ', '(', ')']).filter(|word| !word.is_empty());
    let candidates = [words.clone().next_back(), words.next()];
    candidates.into_iter().flatten().find(|word| {
        word.len() == 3
            && word.bytes().all(|byte| byte.is_ascii_uppercase())
            && Airport::with_code(word).is_some()
    })
}

/// `Graz (GRZ)`, however the two were put together.
fn with_code_last(end: &str) -> String {
    let Some(code) = airport_code(end) else { return end.to_owned() };
    let name = end.replacen(code, "", 1).replace("()", "");
    let name = name.trim_matches([' ', '(', ')', '-']);
    if name.is_empty() { code.to_owned() } else { format!("{name} ({code})") }
}

fn journey(event: &Event) -> Option<Journey> {
    let title = event.details.name.replace('\u{fe0f}', "");
    if event.start.is_date || title.len() > 300 || ERRAND.is_match(&title) {
        return None;
    }
    let named = MODE.captures(&title).and_then(|it| {
        Some((*MODES.iter().zip(it.iter().skip(1)).find(|(_, it)| it.is_some())?.0, it.get(0)?))
    });
    let number = TRAIN_NUMBER.find(&title).or_else(|| FLIGHT_NUMBER.find(&title));
    let first_arrow = BETWEEN_ENDS
        .find_iter(&title)
        .find(|it| !it.as_str().contains(['-', '–']) || it.as_str().contains('>'));
    // The ends come after the mode and the number, unless those come after the ends.
    let leads = [named.map(|(_, it)| it), number].into_iter().flatten();
    let leads = leads.filter(|it| {
        first_arrow.is_none_or(|arrow| it.start() < arrow.start() || arrow.start() == 0)
            && title[..it.start()].split_whitespace().count() <= 4
    });
    let start =
        leads.map(|it| it.end()).filter(|end| BETWEEN_ENDS.is_match(&title[*end..])).max().unwrap_or(0);
    let mut rest = title[start..].to_owned();
    if let Some(number) = number {
        rest = rest.replacen(number.as_str(), "  ", 1);
    }
    let (from, to) = split(&rest)?;
    let from = BEFORE_ENDS.replace(from, "");
    // Mail programs write "Flight to Oslo", and give the airport that it leaves as the location.
    let from = if from.is_empty() && named.is_some() { event.details.addr.as_deref()? } else { &from };
    let (to, tail) = to.split_at(AFTER_ENDS.find(to).map_or(to.len(), |it| it.start()));
    let ends = [from, to].map(|end| end.trim_end_matches([' ', '(', ',', ':']).trim());
    let is_a_name = |end: &&str| {
        end.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
            && !end.contains(':')
            && end.split(' ').count() <= 8
    };
    if !ends.iter().all(is_a_name) {
        return None;
    }
    let has_codes = ends.iter().all(|end| airport_code(end).is_some());
    let described = train_in_description(event);
    let is_described =
        |end: &&str| event.details.private_note.as_ref().is_some_and(|text| text.contains(end));
    let mode = match named {
        Some((mode, _)) => mode,
        None if has_codes && (number.is_some() || ends.iter().all(|end| end.ends_with(')'))) => Mode::Fly,
        None if TRAIN_NUMBER.is_match(&title) || ends.iter().all(|end| STATION.is_match(end)) => Mode::Train,
        None if described.is_some()
            && (ends.iter().any(|end| STATION.is_match(end)) || ends.iter().all(is_described)) =>
        {
            Mode::Train
        }
        None => return None,
    };
    let lead = MODE.replace_all(&title[..start], "");
    let remainder = format!("{lead}{tail}").replace(number.map_or("", |it| it.as_str()), "");
    Some(Journey {
        mode,
        ends: ends.map(|end| if mode == Mode::Fly { with_code_last(end) } else { end.to_owned() }),
        number: number.map(|it| it.as_str()).or(described.filter(|_| mode == Mode::Train)).map(str::to_owned),
        says_more: remainder.contains(char::is_alphanumeric),
    })
}

/// The text before and after the first word or arrow that stands between two ends. A dash is the last choice.
fn split(text: &str) -> Option<(&str, &str)> {
    let marks = BETWEEN_ENDS.captures_iter(text).filter_map(|it| it.get(1).or(it.get(0)));
    let is_dash = |mark: &regex::Match<'_>| matches!(mark.as_str(), " - " | " – " | " — ");
    let mark = marks
        .filter(|mark| !is_dash(mark) || text[..mark.start()].contains(char::is_alphabetic))
        .min_by_key(is_dash)?;
    Some((&text[..mark.start()], &text[mark.end()..]))
}

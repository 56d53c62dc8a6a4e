use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::model::record::Record;
use crate::rules::Context;

rule! {
    /// A note that is only praise, or only repeats the name or the goal.
    ///
    /// A note is vague when every word of it is filler, praise or part of the name or the goal. One concrete
    /// word is enough to pass. The word lists are English, so other languages are checked only for repeats.
    ///
    /// Bad:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase" note="A very popular attraction!"
    /// ```
    /// Good:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase" note="The ticket counts towards a book."
    /// ```
    RULE = "vague-note", Quality, Warning
}

const PRAISE: &[&str] = &[
    "amazing",
    "awesome",
    "beautiful",
    "best",
    "breathtaking",
    "charming",
    "cool",
    "delicious",
    "enjoy",
    "excellent",
    "famous",
    "fantastic",
    "favorite",
    "favourite",
    "fun",
    "gem",
    "good",
    "gorgeous",
    "great",
    "highlight",
    "iconic",
    "impressive",
    "incredible",
    "interesting",
    "known",
    "lovely",
    "memorable",
    "miss",
    "missed",
    "must",
    "nice",
    "picturesque",
    "pleasant",
    "popular",
    "recommend",
    "recommended",
    "scenic",
    "spectacular",
    "stunning",
    "tasty",
    "top",
    "unforgettable",
    "unmissable",
    "wonderful",
    "worth",
];

const FILLER: &[&str] = &[
    "a",
    "absolute",
    "absolutely",
    "among",
    "an",
    "and",
    "area",
    "atmosphere",
    "attraction",
    "attractions",
    "be",
    "city",
    "definitely",
    "destination",
    "do",
    "don",
    "drive",
    "experience",
    "food",
    "for",
    "have",
    "here",
    "hidden",
    "highly",
    "hotel",
    "in",
    "is",
    "it",
    "its",
    "journey",
    "landmark",
    "local",
    "locals",
    "location",
    "most",
    "museum",
    "not",
    "of",
    "one",
    "place",
    "rated",
    "really",
    "restaurant",
    "ride",
    "route",
    "s",
    "see",
    "seeing",
    "sight",
    "site",
    "so",
    "spot",
    "stay",
    "stop",
    "t",
    "the",
    "this",
    "to",
    "tourist",
    "tourists",
    "town",
    "trip",
    "truly",
    "very",
    "view",
    "views",
    "visit",
    "visiting",
    "walk",
    "well",
    "with",
    "world",
    "your",
];

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let trip = context.timeline.trip;
    for stop in &trip.stops {
        findings.extend(judge(stop, &stop.note, [&stop.name, &stop.goal]));
        findings.extend(stop.alts.iter().filter_map(|alt| judge(alt, &alt.note, [&alt.name, &alt.goal])));
    }
    findings.extend(trip.routes.iter().filter_map(|route| judge(route, &route.note, ["", ""])));
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn judge(record: &dyn Record, note: &Option<String>, [name, goal]: [&str; 2]) -> Option<Diagnostic> {
    let note = note.as_deref()?;
    let lower = |text| words(text).map(str::to_lowercase);
    let is_among = |list: &[&str], word: &str| list.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_empty_word = |word: &str| {
        is_among(PRAISE, word)
            || is_among(FILLER, word)
            || words(name).chain(words(goal)).take(64).any(|said| said == word)
    };
    words(note).next()?;
    let fault = if lower(note).eq(lower(name)) {
        "only repeats the name"
    } else if lower(note).eq(lower(goal)) {
        "only repeats the goal"
    } else if words(note).all(is_empty_word) && words(note).any(|word| is_among(PRAISE, word)) {
        "is only praise"
    } else {
        return None;
    };
    let finding =
        Diagnostic::new(&RULE, record.locate(Key::Note), format!("the note {} {fault}", quoted(note)));
    Some(finding.help("say something that a traveller can act on: when to go, what to book, which entrance"))
}

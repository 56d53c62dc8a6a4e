//! Messages for someone who never sees the text. They name no id, field, option or line.

use std::collections::HashMap;

use oitin_core::diagnostic::wording::capitalised;
use oitin_core::diagnostic::{Diagnostic, Listener, Notices};
use oitin_core::model::{Itinerary, parse_date};
use oitin_core::timeline::catalogue::Catalogue;
use oitin_core::words::{name, spoken_date};

/// The fields and options whose names are no plain words. Any other only loses its marks.
const WORDS: [(&str, &str); 19] = [
    ("addr", "address"),
    ("allow", "exception in the text"),
    ("alt", "alternative"),
    ("arr", "arrival"),
    ("cat", "kind"),
    ("coord", "position"),
    ("cost", "price"),
    ("cur", "currency"),
    ("daily", "daily limits"),
    ("dep", "departure"),
    ("dist", "distance"),
    ("dur", "length"),
    ("hours", "opening hours"),
    ("max", "longest time"),
    ("min", "shortest time"),
    ("place_id", "place on the map"),
    ("private_note", "private note"),
    ("tz", "time zone"),
    ("url", "link"),
];
/// What reads badly word by word.
const PHRASES: [(&str, &str); 10] = [
    (" withheld from the team copy", " left out as private"),
    (", but arr is ", ", but it is planned for "),
    (", but dep is ", ", but it is to leave at "),
    (" arr ", " arrival "),
    (" dep ", " departure "),
    (". To free that, leave out `after`", ""),
    (", which --refresh takes", ""),
    (", and ideas go onto days only with `fill`", ""),
    ("is confirmed, fixed or a meeting", "is booked, locked or a meeting"),
    ("booked or fixed", "booked or locked"),
];
/// A clause with one of these is for someone at a command line.
const COMMANDS: [&str; 6] =
    ["`oitin ", "`locate`", "`arrange`", " --refresh", "// oitin:", "status=cancelled`"];

/// The names of a trip's stops and routes, by whether each is a route and by its id.
#[derive(Default)]
pub(crate) struct Glossary(HashMap<(bool, String), String>);

impl Glossary {
    /// A later trip's names win.
    pub fn of<'t>(trips: impl IntoIterator<Item = &'t Itinerary>) -> Self {
        let mut names = HashMap::new();
        for trip in trips {
            for subject in Catalogue::new(trip).definitions() {
                names.extend(
                    subject.key().map(|(is_a_route, id)| ((is_a_route, id.to_owned()), name(subject))),
                );
            }
        }
        Self(names)
    }

    /// A route that was added and taken away again has no name, so it is known by what it is not.
    pub fn is_only_a_route(&self, id: &str) -> bool {
        self.name(false, id).is_none() && parse_date(id).is_none()
    }

    fn name(&self, is_a_route: bool, id: &str) -> Option<&String> {
        self.0.get(&(is_a_route, id.to_owned()))
    }

    /// A message as a sentence of its own.
    pub fn sentence(&self, message: &str) -> String {
        if let Some((_, fields)) = message.split_once(" has no place for: ") {
            let marked: Vec<String> =
                fields.split(' ').map(|it| format!("`{}`", it.replace(',', "`,`"))).collect();
            return format!(
                "This kind of file leaves out: {}",
                with_words(&marked.join(" ")).replace('_', " ")
            );
        }
        let is_a_line =
            |it: &str| it.strip_prefix("line ").is_some_and(|number| number.parse::<u32>().is_ok());
        let message =
            message.split_once(": ").filter(|(start, _)| is_a_line(start)).map_or(message, |it| it.1);
        let message = PHRASES.iter().fold(message.to_owned(), |text, (old, new)| text.replace(old, new));
        let is_kept = |clause: &&str| !COMMANDS.iter().any(|it| format!(" {clause}").contains(it));
        let clauses: Vec<&str> = message.split("; ").filter(is_kept).collect();
        capitalised(&self.with_names(&with_spoken_dates(&with_words(&clauses.join("; ")))))
    }

    pub fn notices(&self, notices: &Notices) -> Vec<String> {
        notices.words(Listener::Traveller).iter().map(|it| self.sentence(it)).collect()
    }

    /// The part of a help that does not tell how to write the text, if it has one.
    pub fn help(&self, help: &str) -> Option<String> {
        let is_notation = |clause: &str| {
            let clause = clause.replace("model write it down", "");
            clause.contains(['`', '=', '{'])
                || ["--", "//", "write ", "flex", "the id", "add rate"].iter().any(|it| clause.contains(it))
        };
        let clauses: Vec<&str> = help.split("; ").take_while(|it| !is_notation(it)).collect();
        (!clauses.is_empty()).then(|| self.sentence(&clauses.join("; ")))
    }

    /// A finding with its help.
    pub fn finding(&self, finding: &Diagnostic) -> String {
        let help = finding.help.as_deref().and_then(|it| self.help(it));
        self.sentence(&finding.message) + &help.map(|it| format!(". {it}.")).unwrap_or_default()
    }

    /// `stop "lello"` and `"lello"` become `Livraria Lello`.
    fn with_names(&self, text: &str) -> String {
        let (mut done, mut rest) = (String::new(), text);
        while let Some((before, quoted)) = rest.split_once('"') {
            let Some((id, after)) = quoted.split_once('"') else { break };
            let noun =
                |noun: &str, is_a_route: bool| before.strip_suffix(noun).zip(self.name(is_a_route, id));
            let named = noun("route ", true).or(noun("stop ", false)).or(noun("", false)).or(noun("", true));
            done += &named
                .map_or_else(|| format!("{before}\"{id}\""), |(before, name)| format!("{before}{name}"));
            rest = after;
        }
        done + rest
    }
}

fn with_words(text: &str) -> String {
    let word = |(index, piece): (usize, &'_ str)| {
        let known = WORDS.iter().find(|(field, _)| index % 2 == 1 && *field == piece);
        known.map_or(piece.to_owned(), |(_, word)| (*word).to_owned())
    };
    text.split('`').enumerate().map(word).collect()
}

/// A date in quotes, or with a time behind it, is somebody's own text.
fn with_spoken_dates(text: &str) -> String {
    let word = |word: &str| {
        let bare = word.trim_end_matches([',', ';', ':', '.', ')']);
        let date = parse_date(bare).map(|date| format!("{} {}", spoken_date(date), date.year()));
        date.map_or(word.to_owned(), |date| date + &word[bare.len()..])
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

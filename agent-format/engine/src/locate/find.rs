//! Real places by name or by kind, for whoever has yet to choose one.

use std::fmt;

use jiff::civil::DateTime;
use serde::Serialize;

use super::candidates::is_one_place;
use super::index::Lookup;
use super::place::{Place, is_name};
use super::report::Candidate;
use oitin_core::diagnostic::wording::{counted, printable, shortened};
use oitin_core::model::{Category, MAP_CREDIT};
use oitin_core::place_names::kinds::Kind;
use oitin_core::place_names::vocabulary::KINDS;
use oitin_core::place_names::words::{Role, Word, run_together, words};
use oitin_core::world::{Position, is_open_at};
use oitin_core::write::json::to_text;

/// The words in its tags that say what a place is or has, such as "pharmacy", "sushi" or "vegan".
pub(super) fn described_by<'t>(
    tags: impl Iterator<Item = (&'t str, &'t str)>,
) -> impl Iterator<Item = &'t str> {
    tags.filter_map(|(key, value)| match (key, value) {
        ("religion", "christian") => Some("church"),
        ("religion", "muslim") => Some("mosque"),
        ("religion", "jewish") => Some("synagogue"),
        ("religion", "buddhist" | "hindu") => Some("temple"),
        (_, "yes" | "only") => key.strip_prefix("diet:").or((key == "wheelchair").then_some(key)),
        (
            "amenity" | "tourism" | "shop" | "historic" | "leisure" | "natural" | "craft" | "man_made"
            | "cuisine" | "building",
            _,
        ) => Some(value),
        _ => None,
    })
}

/// A date with a time of day, on the clock of wherever it is meant for.
pub fn local_time(text: &str) -> Result<DateTime, &'static str> {
    let time = text
        .trim()
        .parse()
        .ok()
        .filter(|_| text.contains(':') && text.trim().len() <= "2027-05-10T11:00:00".len());
    time.ok_or("write a date and a local time, as in 2027-05-10T11:00")
}

/// One word of a search.
struct Term {
    /// As it is written, and without the ending of a plural.
    forms: Vec<Word>,
    /// The kind that it stands for as a whole, as "hotel" does for hostels too.
    kind: Option<Kind>,
    category: Option<Category>,
}

impl Term {
    fn new(word: Word) -> Self {
        let stems = [("ies", "y"), ("es", ""), ("s", "")].into_iter();
        let stems = stems.filter_map(|(plural, singular)| {
            words(&(word.text.strip_suffix(plural)?.to_owned() + singular)).pop()
        });
        let forms: Vec<Word> = stems.filter(|stem| stem.text.len() > 2).chain([word.clone()]).collect();
        let is_generic = |word: &&Word| {
            let first = KINDS
                .iter()
                .find(|(kind, _)| Some(*kind) == word.kind() && !matches!(kind, Kind::Worship | Kind::Water));
            first.is_some_and(|(_, row)| row.split(' ').next() == Some(&word.meaning))
        };
        let category = |word: &Word| match word.text.as_str() {
            "sight" => Some(Category::Attraction),
            text => text.parse().ok().filter(|it: &Category| it.as_str() == text),
        };
        Self {
            kind: forms.iter().find(is_generic).and_then(Word::kind),
            category: forms.iter().find_map(category),
            forms,
        }
    }

    fn says_only_what(&self) -> bool {
        self.category.is_some() || self.forms.iter().any(|it| it.kind().is_some())
    }

    fn is_among(&self, words: &[Word]) -> bool {
        self.forms
            .iter()
            .any(|form| words.iter().any(|word| word.meaning == form.meaning || word.is_nearly(form)))
    }
}

/// What to look for.
pub struct Query {
    terms: Vec<Term>,
    whole: String,
    /// The point that distances are from.
    pub near: Option<Position>,
    /// The local time at which a place must be open.
    pub open: Option<DateTime>,
    /// The most places to give.
    pub limit: usize,
}

/// A place that was found.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hit {
    /// What and where it is.
    #[serde(flatten)]
    pub place: Candidate,
    /// The `cat` of a stop there.
    pub cat: Option<&'static str>,
    /// Its opening hours.
    pub hours: Option<String>,
    /// The straight line from the point that was given.
    pub km: Option<f64>,
}

/// The answer to a [`Query`]. As text it is a list for a person.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Found {
    /// The nearest first.
    pub places: Vec<Hit>,
    /// How many nearer places were left out because the map does not say whether they are open then.
    pub without_hours: usize,
}

impl Query {
    /// For the first ten places, wherever they are.
    pub fn new(text: &str) -> Self {
        let words = words(text);
        Self {
            whole: run_together(&words),
            terms: words.into_iter().map(Term::new).collect(),
            near: None,
            open: None,
            limit: 10,
        }
    }

    /// Where an index has the places. There is none for a kind, as that is everywhere.
    pub fn lookups(&self) -> Vec<Lookup> {
        let keys =
            |term: &Term| term.forms.iter().map(|form| vec![form.key().to_owned()]).collect::<Vec<_>>();
        let is_proper =
            |term: &&Term| !term.says_only_what() && term.forms.iter().all(|it| it.role == Role::Proper);
        let longest = self.terms.iter().filter(is_proper).max_by_key(|term| term.forms[0].text.len());
        let longest = longest.or_else(|| self.terms.iter().find(|term| !term.says_only_what()));
        longest.map(|term| [keys(term), vec![vec![self.whole.clone()]]].concat()).unwrap_or_default()
    }

    /// Whether an object is worth making a [`Place`] of.
    pub fn may_want(&self, tags: &[(&str, &str)]) -> bool {
        tags.iter().any(|(key, _)| is_name(key))
    }

    /// Whether one of the place's names is all that was typed.
    pub fn names(&self, place: &Place) -> bool {
        place.names().any(|name| run_together(&words(name)) == self.whole)
    }

    /// Whether a place has every word, in its name or as what it is.
    pub fn fits(&self, place: &Place) -> bool {
        let is_a_name = self.terms.iter().any(|term| !term.says_only_what());
        let named: Vec<Word> = place.names().filter(|_| is_a_name).flat_map(words).collect();
        let described: Vec<Word> = described_by(place.tags()).flat_map(words).collect();
        let is_what = |term: &Term| {
            term.is_among(&described)
                || term.kind.is_some_and(|kind| place.is(kind))
                || (term.category.is_some() && term.category == place.category())
        };
        // A stop or a car park is named after what is beside it.
        let is_named_after = place.kinds.iter().all(|kind| matches!(kind, Kind::Halt | Kind::Parking));
        let is_asked_for = self.terms.iter().any(|term| term.kind.is_some_and(|kind| place.is(kind)));
        let has_all = self.terms.iter().all(|term| is_what(term) || term.is_among(&named));
        (has_all || (is_a_name && self.names(place)))
            && !self.terms.is_empty()
            && !place.is_gone
            && (!is_named_after || is_asked_for)
    }

    /// The answer, from places that [fit](Self::fits).
    pub fn choose(&self, places: &[Place]) -> Found {
        let km = |place: &Place| self.near.map(|near| near.km_to(place.position));
        let mut places: Vec<&Place> = places.iter().collect();
        places.sort_by_cached_key(|it| {
            let by_merit =
                self.near.is_none().then(|| (!self.names(it), !it.is_notable(), it.is(Kind::Street)));
            (by_merit, km(it).map(|km| (km * 1000.0) as u32), it.id)
        });
        let (mut found, mut seen) = (Found::default(), Vec::<&Place>::new());
        for place in &places {
            let is_the_same = |other: &Place| is_one_place(other, place) && other.name() == place.name();
            if found.places.len() >= self.limit {
                break;
            } else if seen.iter().any(|other| is_the_same(other)) {
                continue;
            }
            // Of a museum and its building, one has the hours.
            let place = places
                .iter()
                .find(|other| other.tag("opening_hours").is_some() && is_the_same(other))
                .unwrap_or(place);
            seen.push(place);
            let hours = place.hours();
            match self.open.map(|when| is_open_at(hours.as_ref()?, place.position, when)) {
                Some(None) => found.without_hours += 1,
                Some(Some(false)) => {}
                _ => found.places.push(Hit {
                    place: Candidate::of(place),
                    cat: place.category().map(|it| it.as_str()),
                    hours: hours.map(|it| it.as_str().to_owned()),
                    km: km(place).map(|km| (km * 100.0).round() / 100.0),
                }),
            }
        }
        found
    }
}

impl Found {
    /// The versioned report for programs.
    pub fn to_json(&self) -> String {
        let report = serde_json::json!({"version": 1, "places": self.places, "without_hours": self.without_hours, "credit": MAP_CREDIT});
        to_text(&report, true) + "\n"
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for hit in &self.places {
            let km = hit.km.map(|km| format!(", {km} km")).unwrap_or_default();
            let hours = hit.hours.as_ref().map(|hours| format!(" hours={hours:?}")).unwrap_or_default();
            writeln!(f, "{}", printable(&format!("{}{km}", hit.place)))?;
            writeln!(
                f,
                "{}",
                printable(&format!("    place_id=\"{}\"{}", shortened(&hit.place.place_id), hours))
            )?;
        }
        if self.places.is_empty() {
            writeln!(f, "The map has no such place.")?;
        }
        if self.without_hours > 0 {
            writeln!(
                f,
                "Left out: {} whose hours the map does not give.",
                counted(self.without_hours, "place")
            )?;
        }
        writeln!(f, "{MAP_CREDIT}")
    }
}

//! Every quote, filed under the leg or the room that it is for, and the trip that any choice of them makes.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{Import, State, request};
use crate::builder::Builder;
use crate::source::{At, Source};
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::diagnostic::{Diagnostic, Error};
use oitin_core::model::{Currency, Itinerary, Mode, StatedTime, Status};
use oitin_core::rules::Request;
use oitin_core::rules::policy::RequestedStay;
use oitin_core::syntax::{self, Dialect, Node, NodeKind};

/// Each is built into a trip and checked, and no search gives more.
const MOST_QUOTES: usize = 5000;
const MOST_NEEDS: usize = 64;

/// The keys of the ranker's own input.
pub(super) const RANKER_KEYS: [&str; 4] =
    ["flight_options", "flight_options_by_segment", "hotel_options", "hotel_options_by_stay"];

pub(crate) fn is_for_the_ranker(root: &Node<'_>) -> bool {
    RANKER_KEYS.iter().any(|key| root.child(key).is_some())
}

pub struct Quote<'n> {
    pub id: String,
    pub stars: Option<Decimal>,
    /// The stops that its legs make on the way, which are no legs of their own.
    pub stops_within: usize,
    at: At<'n>,
}

/// A leg or a room, for which one quote is to be chosen.
pub struct Need<'n> {
    pub is_flight: bool,
    /// The index of its leg or its stay in the request.
    pub index: usize,
    pub quotes: Vec<Quote<'n>>,
}

pub struct Offers<'n> {
    pub needs: Vec<Need<'n>>,
    pub request: Request,
    pub currency: Option<Currency>,
    /// The file's own weights, each with its name.
    pub weights: Vec<(&'static str, String)>,
    root: At<'n>,
}

/// Reads a trip-intent or the ranker's input, and hands its offers to `then`. Also gives the notices.
pub fn with_offers<T>(text: &str, then: impl FnOnce(Offers<'_>) -> T) -> Result<(T, Notices), Error> {
    syntax::check_size(text.len())?;
    let source = Source::default();
    let root = crate::sound_root(syntax::parse(text, Some(Dialect::Json)), &source);
    let offers = root.as_ref().map(|root| Offers::read(At::root(root, &source)));
    if let Some(offers) = offers.as_ref().filter(|offers| offers.needs.is_empty() && !source.has_errors()) {
        source.missing(
            offers.root.span,
            "this file holds no quote to rank",
            "give a trip-intent that has been quoted, or `flight_options` and `hotel_options`",
        );
    }
    let result = if source.has_errors() { None } else { offers.map(then) };
    let (findings, notices) = source.into_parts();
    result
        .map(|it| (it, notices))
        .ok_or_else(|| Error::new(findings.into_iter().filter(Diagnostic::blocks_reading).collect()))
}

fn first_departure(quote: At<'_>) -> Option<(At<'_>, Date)> {
    let leg = quote.any(&["segments", "flights"]).list().next()?;
    Some((leg, leg.any(&["depart_at", "departure_airport.time"]).value_if_clear::<StatedTime>()?.date()?))
}

impl<'n> Offers<'n> {
    pub(super) fn read(root: At<'n>) -> Self {
        let intent = if root.get("trip_intent").exists() { root.get("trip_intent") } else { root };
        let weights = root.any(&["ranking_policy.weights", "ranking_policy"]);
        let weight = |name: &'static str| Some((name, weights.get(name).text()?));
        let mut offers = Self {
            needs: Vec::new(),
            request: request::read(intent, false),
            currency: intent.any(&["constraints.currency", "currency"]).value(),
            weights: ["price", "duration", "refundable", "convenience"]
                .into_iter()
                .filter_map(weight)
                .collect(),
            root,
        };
        offers.file_flights();
        offers.file_hotels(intent);
        let count: usize = offers.needs.iter().map(|need| need.quotes.len()).sum();
        if count > MOST_QUOTES || offers.needs.len() > MOST_NEEDS {
            root.source.over_limit(root.span, "this is over the limit of 5,000 quotes for 64 legs and rooms");
        }
        offers
    }

    fn add_need(&mut self, is_flight: bool, index: usize, options: impl Iterator<Item = At<'n>>) {
        let number = self.needs.len() + 1;
        let quote = |(position, at): (usize, At<'n>)| Quote {
            id: at
                .any(&["option_id", "id"])
                .peek()
                .unwrap_or_else(|| format!("option-{number}-{}", position + 1)),
            stars: at.get("star_rating").peek().and_then(|stars| stars.parse().ok()),
            stops_within: at
                .get("segments")
                .list()
                .filter_map(|leg| leg.get("stops").peek()?.parse::<u8>().ok())
                .map(usize::from)
                .sum(),
            at,
        };
        let quotes: Vec<Quote<'n>> = options.enumerate().map(quote).collect();
        if !quotes.is_empty() {
            self.needs.push(Need { is_flight, index, quotes });
        }
    }

    fn file_flights(&mut self) {
        let indexed =
            self.root.any(&["flight_options_by_segment", "working_memory.flight_quotes_by_segment"]);
        indexed.elements().enumerate().for_each(|(index, list)| self.add_need(true, index, list.list()));
        if !self.needs.is_empty() {
            return;
        }
        // A flat list may hold the options of several legs. Each is for the leg that leaves nearest to it.
        let leg_of = |quote: At<'_>| {
            let (first, date) = first_departure(quote)?;
            let from = first.any(&["from", "departure_airport.id"]).peek();
            let flown = self.request.legs.iter().enumerate().filter(|(_, leg)| leg.mode == Mode::Fly);
            Some(flown.min_by_key(|(_, leg)| ((leg.date - date).get_days().abs(), leg.from != from))?.0)
        };
        let flat = self.root.any(&["flight_options", "working_memory.flight_quotes"]).list();
        let mut filed: Vec<(usize, At<'n>)> = flat.map(|quote| (leg_of(quote).unwrap_or(0), quote)).collect();
        filed.sort_by_key(|(index, _)| *index);
        for leg in filed.chunk_by(|a, b| a.0 == b.0) {
            self.add_need(true, leg[0].0, leg.iter().map(|(_, quote)| *quote));
        }
    }

    fn file_hotels(&mut self, intent: At<'n>) {
        let flights = self.needs.len();
        let indexed = self.root.any(&["hotel_options_by_stay", "working_memory.hotel_quotes_by_stay"]);
        for (index, stay) in indexed.elements().enumerate() {
            if stay.list().any(|room| room.is(NodeKind::Array)) {
                stay.list().for_each(|room| self.add_need(false, index, room.list()));
            } else {
                self.add_need(false, index, stay.list());
            }
        }
        if self.needs.len() == flights {
            self.add_need(false, 0, self.root.any(&["hotel_options", "working_memory.hotel_quotes"]).list());
        }
        let stays = self.needs[flights..].last().map_or(0, |need| need.index + 1);
        for index in self.request.stays.len()..stays {
            let stay = self.stay_between_flights(intent, index);
            self.request.stays.push(stay);
        }
    }

    /// The ranker's input need not date its stays. Each then lasts from one leg to the next, or one night.
    fn stay_between_flights(&self, intent: At<'n>, index: usize) -> RequestedStay {
        let given = intent.get("stays").elements().nth(index);
        let date = |key: &str| given?.get(key).value_if_clear::<Date>();
        let legs = self
            .needs
            .iter()
            .filter(|need| need.is_flight)
            .flat_map(|need| need.quotes[0].at.get("segments").list());
        let mut dates: Vec<Date> =
            legs.filter_map(|leg| leg.get("depart_at").value_if_clear::<StatedTime>()?.date()).collect();
        dates.dedup();
        let after_the_last = self.request.stays.last().map(|stay| stay.check_out);
        let check_in = date("check_in")
            .or(dates.get(index).copied())
            .or(after_the_last)
            .unwrap_or(Date::constant(2000, 1, 1));
        let check_out = date("check_out").or(dates.get(index + 1).copied()).filter(|date| *date > check_in);
        RequestedStay {
            place: None,
            check_in,
            check_out: check_out.or(check_in.tomorrow().ok()).unwrap_or(check_in),
        }
    }

    /// The choice that a bundle's id stands for: the ids of its options, in order, with `+` between them.
    pub(super) fn choice_named(&self, id: &str) -> Option<Vec<(usize, usize)>> {
        let mut rest = id;
        let mut choice = Vec::new();
        for (index, need) in self.needs.iter().enumerate() {
            let after = |quote: &Quote<'_>| {
                rest.strip_prefix(quote.id.as_str()).filter(|it| it.is_empty() || it.starts_with('+'))
            };
            let (quote, after) =
                need.quotes.iter().enumerate().find_map(|(quote, it)| Some((quote, after(it)?)))?;
            choice.push((index, quote));
            rest = after.strip_prefix('+').unwrap_or(after);
        }
        Some(choice).filter(|choice| rest.is_empty() && !choice.is_empty())
    }

    /// The flights of a choice, and its rooms, each with the index of its stay.
    pub(super) fn chosen(&self, choice: &[(usize, usize)]) -> (Vec<At<'n>>, Vec<(usize, At<'n>)>) {
        let quotes =
            || choice.iter().map(|(need, quote)| (&self.needs[*need], self.needs[*need].quotes[*quote].at));
        (
            quotes().filter(|(need, _)| need.is_flight).map(|(_, at)| at).collect(),
            quotes().filter(|(need, _)| !need.is_flight).map(|(need, at)| (need.index, at)).collect(),
        )
    }

    /// The trip of these quotes, each given by the index of its need and its own. `is_whole` adds the legs and stays
    /// that have no quote. A quote that cannot be read gives the reason.
    pub fn trip(&self, choice: &[(usize, usize)], is_whole: bool) -> Result<Itinerary, String> {
        let source = self.root.source;
        let built = source.aside(|| {
            let state =
                State { status: Status::Tentative, reference: None, remark: None, held_until: [None, None] };
            let mut import = Import { builder: Builder::default(), state, root: self.root };
            import.builder.trip = Itinerary { cur: self.currency, ..Itinerary::new("Bundle") };
            let (flights, hotels) = self.chosen(choice);
            import.add(&self.request, &flights, &hotels, is_whole);
            import.builder.finish(self.root.span, source)
        });
        built.map_err(|errors| errors[0].message.clone())?.ok_or_else(|| "it holds nothing".to_owned())
    }

    /// Drops a quote, and says why.
    pub fn leave_out(&self, quote: &Quote<'_>, why: &str) {
        self.root.source.notice(format!("left out the quote {}: {why}", quoted(&quote.id)));
    }
}

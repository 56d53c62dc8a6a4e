//! TripIntent: a booking assistant's request, quotes, choice and bookings.

pub mod offers;
mod quotes;
mod request;

use std::collections::HashSet;

use jiff::civil::Date;

use super::Format;
use super::builder::{Builder, Order};
use super::parts::{self, note, origin, terminal};
use super::source::At;
use offers::Offers;
use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::wording::{counted, listed, quoted};
use oitin_core::model::{
    Amount, Booking, Budget, Category, Contact, Cost, CostBasis, Itinerary, Mode, Money, Route, StatedTime,
    Status, Stop,
};
use oitin_core::rules::Request;
use oitin_core::rules::policy::RequestedStay;
use quotes::{Choice, Quotes};

const SCHEMA: &str = "renglo.trip_intent.v1";

fn is_known_version(root: At<'_>) -> bool {
    let schema = root.require("schema", "this trip-intent");
    let version = schema.text();
    if let Some(other) = version.as_ref().filter(|version| *version != SCHEMA) {
        root.source.invalid(
            schema.span,
            format!("this document is {}, but only {SCHEMA} can be read", quoted(other)),
            "no other version is known",
        );
    }
    version.as_deref() == Some(SCHEMA)
}

pub(super) fn request(root: At<'_>) -> Option<Request> {
    is_known_version(root).then(|| request::read(root, false))
}

pub(super) fn import(root: At<'_>, bundle: Option<&str>) -> Option<Itinerary> {
    if !root.get("schema").exists() && root.any(&offers::RANKER_KEYS).exists() {
        return of_ranker_input(root, bundle);
    }
    let request = is_known_version(root).then(|| request::read(root, true))?;
    let quotes = Quotes::index(root.get("working_memory"));
    let ranked = root.source.aside(|| {
        let offers = Offers::read(root);
        Some(offers.chosen(&offers.choice_named(bundle?)?))
    });
    let choice = match ranked.ok().flatten() {
        Some((flights, hotels)) => quotes.take(flights, hotels),
        None => quotes.choose(bundle)?,
    };
    let mut import = Import {
        builder: Builder::default(),
        state: booking_state(root.get("working_memory"), choice.is_selected),
        root,
    };
    import.builder.trip = header(root, &request, &choice);
    import.add(&request, &choice.flights, &choice.hotels, true);
    if request.stays.is_empty() && !choice.hotels.is_empty() && !root.source.has_errors() {
        root.source.missing(
            root.get("itinerary").span,
            "the chosen hotel has no dates: the intent lacks itinerary.lodging.check_in and check_out",
            "add them",
        );
    }
    import.builder.finish(root.span, root.source)
}

/// The ranker's own input says nothing of a choice, so it needs a bundle's id.
fn of_ranker_input(root: At<'_>, bundle: Option<&str>) -> Option<Itinerary> {
    let offers = Offers::read(root);
    root.skip();
    let trip = bundle.and_then(|id| offers.choice_named(id)).ok_or("this file holds only options".to_owned());
    match trip.and_then(|choice| offers.trip(&choice, true)) {
        Ok(trip) => {
            root.source.notice(
                "took the chosen options alone; a stay with no dates lasts from one flight to the next",
            );
            Some(trip)
        }
        Err(why) => {
            root.source.missing(root.span, why, Notice::with("choose a bundle", Remedy::Rank));
            None
        }
    }
}

/// How firm the chosen options are.
struct State {
    status: Status,
    reference: Option<String>,
    remark: Option<String>,
    /// When the first hold on a flight lapses, and the first on a hotel.
    held_until: [Option<StatedTime>; 2],
}

/// Only a confirmed booking proves a purchase. Selected or held is not booked.
fn booking_state(memory: At<'_>, is_selected: bool) -> State {
    let with_status = |key: &str, status: &str| {
        memory
            .get(key)
            .list()
            .filter(|entry| is_selected && entry.get("status").peek().as_deref() == Some(status))
            .collect::<Vec<_>>()
    };
    let confirmed = with_status("bookings", "confirmed");
    let held = with_status("holds", "held");
    confirmed.iter().for_each(|booking| booking.get("status").skip());
    let mut locators: Vec<String> =
        confirmed.iter().filter_map(|booking| booking.get("record_locator").text()).collect();
    locators.dedup();
    // A booking does not say which option it is for, so with several, or a failed one, none can be assigned.
    let is_partial = !with_status("bookings", "failed").is_empty();
    match (confirmed.is_empty(), &locators[..]) {
        (true, _) => {
            memory.source.notice(if held.is_empty() {
                "nothing here is booked, so every item is tentative"
            } else {
                "the options are held and not booked, so every item is tentative"
            });
            State {
                status: Status::Tentative,
                reference: None,
                remark: (!held.is_empty()).then(|| "Held, not booked".to_owned()),
                held_until: ["flight", "hotel"].map(|kind| first_expiry(&held, kind)),
            }
        }
        (false, [] | [_]) if !is_partial => State {
            status: Status::Confirmed,
            reference: locators.pop(),
            remark: None,
            held_until: [None, None],
        },
        _ => State {
            status: if is_partial { Status::Unknown } else { Status::Confirmed },
            reference: None,
            remark: Some(format!("The trip's record locators: {}", locators.join(", "))),
            held_until: [None, None],
        },
    }
}

fn first_expiry(holds: &[At<'_>], kind: &str) -> Option<StatedTime> {
    let expiry = |hold: &At<'_>| {
        if hold.get("item_type").text().is_some_and(|held| held != kind) {
            return None;
        }
        hold.get("status").skip();
        hold.get("expires_at").value_if_clear::<StatedTime>()
    };
    holds.iter().filter_map(expiry).min_by_key(|time| (time.date(), time.time()))
}

fn header(root: At<'_>, request: &Request, choice: &Choice<'_>) -> Itinerary {
    let mut places: Vec<&str> =
        request.legs.iter().flat_map(|leg| [&leg.from, &leg.to]).flatten().map(String::as_str).collect();
    places.dedup();
    let party = root.get("party");
    let count = |(key, one, many): (&str, &str, &str)| {
        let count = party.get("travelers").get(key).text().filter(|count| count != "0")?;
        Some(format!("{count} {}", if count == "1" { one } else { many }))
    };
    let travellers: Vec<String> =
        [("adults", "adult", "adults"), ("children", "child", "children"), ("infants", "infant", "infants")]
            .into_iter()
            .filter_map(count)
            .collect();
    let email = party.get("contact.email").text();
    let phone = party.get("contact.phone").text();
    let created = root.get("created_at");
    let risks = if choice.is_selected {
        root.get("working_memory.risk_report").facts(&[
            "risks",
            "blocking_issues",
            "required_user_confirmations",
        ])
    } else {
        Vec::new()
    };
    let reasons = choice.bundle.iter().flat_map(|bundle| bundle.facts(&["why_this_bundle", "tradeoffs"]));
    Itinerary {
        name: root
            .get("title")
            .text()
            .unwrap_or_else(|| if places.is_empty() { "Trip".to_owned() } else { places.join(" → ") }),
        summary: (!travellers.is_empty()).then(|| format!("For {}.", listed(travellers, "and"))),
        cur: root.get("constraints.currency").value(),
        created_at: created
            .peek()
            .and_then(|seconds| {
                jiff::Timestamp::from_second(seconds.parse().ok()?).ok()?.to_string().parse().ok()
            })
            .inspect(|_| created.skip()),
        budget: request.policy.max_budget.and_then(|money| {
            Some(Budget {
                amt: Amount::new(money.amount)?,
                cur: Some(money.currency),
                spans: root.get("constraints.budget_total").spans(),
            })
        }),
        contacts: (email.is_some() || phone.is_some())
            .then(|| Contact { name: "Booking contact".to_owned(), email, phone, spans: party.spans() })
            .into_iter()
            .collect(),
        private_note: note(
            root.facts(&["request.user_message", "status.assumptions"])
                .into_iter()
                .chain(reasons)
                .chain(risks),
        ),
        ..Itinerary::default()
    }
}

struct Import<'n> {
    builder: Builder,
    state: State,
    root: At<'n>,
}

impl Import<'_> {
    /// Adds the quotes. With `is_whole`, it also adds each requested leg and stay that has none.
    fn add(&mut self, request: &Request, flights: &[At<'_>], hotels: &[(usize, At<'_>)], is_whole: bool) {
        let root = self.root;
        let flown: HashSet<Date> = flights.iter().flat_map(|flight| self.flight(*flight)).collect();
        for leg in request
            .legs
            .iter()
            .filter(|leg| is_whole && (leg.mode != Mode::Fly || !flown.contains(&leg.date)))
        {
            let [from, to] = [&leg.from, &leg.to].map(|code| {
                self.builder.place(terminal(code.as_deref().unwrap_or("Unknown"), leg.mode, root.span))
            });
            let route = Route {
                from,
                to,
                mode: leg.mode,
                status: Some(Status::Tentative),
                note: Some("Requested, with no quote".to_owned()),
                spans: root.get("itinerary.segments").spans(),
                ..Route::default()
            };
            self.builder.travel(leg.date, Order::Next, route);
        }
        for (index, stay) in request.stays.iter().enumerate() {
            let rooms = hotels.iter().filter(|(of_stay, _)| (*of_stay).min(request.stays.len() - 1) == index);
            let rooms: Vec<At<'_>> = rooms.map(|(_, room)| *room).collect();
            if is_whole || !rooms.is_empty() {
                self.stay(stay, &rooms);
            }
        }
    }

    fn booking(&self, quote: At<'_>, refundable: Option<bool>) -> Booking {
        let terms = quote.get("fare_rules_summary").text();
        let note = note(self.state.remark.clone().into_iter().chain(terms));
        Booking {
            reference: self.state.reference.clone(),
            refundable,
            note,
            spans: quote.spans(),
            ..Booking::default()
        }
    }

    /// Adds the legs of one option, and returns the dates on which they leave.
    fn flight(&mut self, quote: At<'_>) -> Vec<Date> {
        // One price covers all the legs, so only the first carries it.
        let mut cost = price(quote.any(&["total_price", "price"]), CostBasis::Trip);
        let uid = quote.any(&["option_id", "id"]).text();
        let cabin = quote.facts(&["cabin"]);
        let legs = if quote.get("flights").exists() {
            quote.get("flights")
        } else {
            quote.require("segments", "this flight quote")
        };
        let mut dates = Vec::new();
        for leg in legs.list() {
            if self.builder.is_full() {
                break;
            }
            let end =
                |keys: [&str; 2]| leg.any(&keys).text().or_else(|| leg.require(keys[0], "this leg").text());
            let dep = leg.any(&["depart_at", "departure_airport.time"]).value();
            let arr = leg.any(&["arrive_at", "arrival_airport.time"]).value();
            let date = dep.as_ref().and_then(StatedTime::date);
            let (Some(from), Some(to)) =
                (end(["from", "departure_airport.id"]), end(["to", "arrival_airport.id"]))
            else {
                continue;
            };
            let Some(date) = date else {
                self.root.source.missing(
                    leg.span,
                    "this leg has no date in `depart_at`",
                    "add it; an import guesses nothing",
                );
                continue;
            };
            let [from, to] =
                [(from, "departure_airport.name"), (to, "arrival_airport.name")].map(|(code, name)| {
                    let airport = terminal(&code, Mode::Fly, leg.span);
                    self.builder.place(Stop { name: leg.get(name).text().unwrap_or(code), ..airport })
                });
            let booking = Booking {
                provider: leg.get("airline").text(),
                number: leg.get("flight_number").text(),
                held_until: self.state.held_until[0].clone(),
                ..self.booking(quote, quote.get("refundable").value())
            };
            let stops = leg
                .get("stops")
                .text()
                .filter(|stops| stops != "0")
                .map(|stops| format!("Stops on the way: {stops}"));
            let note = note(cabin.iter().cloned().chain(stops));
            let origin = origin(Format::TripIntent, uid.clone());
            let route = Route {
                from,
                to,
                mode: Mode::Fly,
                dep,
                arr,
                cost: cost.take(),
                note,
                status: Some(self.state.status),
                booking: Some(booking),
                origin,
                spans: leg.spans(),
                ..Route::default()
            };
            self.builder.travel(date, route.dep.clone().into(), route);
            dates.push(date);
        }
        dates
    }

    /// One stop for a stay, with the prices of its rooms added up.
    fn stay(&mut self, stay: &RequestedStay, rooms: &[At<'_>]) {
        let span = rooms.first().map_or(self.root.get("itinerary.lodging").span, |room| room.span);
        let mut stop = parts::stop(
            format!("Lodging in {}", stay.place.as_deref().unwrap_or("the destination")),
            "Stay",
            Some(Category::Accommodation),
            span,
        );
        stop.status = Some(Status::Tentative);
        stop.note = Some("Requested, with no quote".to_owned());
        if let Some(first) = rooms.first() {
            let distinct = |keys: &[&str]| {
                let mut seen = HashSet::new();
                Some(
                    rooms
                        .iter()
                        .filter_map(|room| room.any(keys).text())
                        .filter(|text| seen.insert(text.clone()))
                        .collect::<Vec<_>>()
                        .join(" and "),
                )
                .filter(|text| !text.is_empty())
            };
            stop.name = distinct(&["hotel_name", "name"]).unwrap_or(stop.name);
            stop.addr = distinct(&["address"]);
            stop.origin = origin(Format::TripIntent, distinct(&["option_id", "id"]));
            let terms: Vec<Option<bool>> = rooms.iter().map(|room| room.get("refundable").value()).collect();
            let refundable = if terms.contains(&Some(false)) {
                Some(false)
            } else {
                terms.iter().all(Option::is_some).then_some(true)
            };
            stop.status = Some(self.state.status);
            let held_until = self.state.held_until[1].clone();
            stop.booking = parts::booking(Booking { held_until, ..self.booking(*first, refundable) });
            let descriptions = rooms
                .iter()
                .filter_map(|room| room.get("room_description").text())
                .map(|text| format!("Room: {text}"));
            stop.note = note(
                distinct(&["star_rating"])
                    .map(|stars| format!("Stars: {stars}"))
                    .into_iter()
                    .chain(descriptions),
            );
            stop.cost = total(rooms, "total_price", CostBasis::Trip)
                .or_else(|| total(rooms, "nightly_price", CostBasis::Night));
            if stop.cost.is_none() && rooms.len() > 1 {
                self.root.source.notice(format!(
                    "the prices of {} at {} cannot be added up",
                    counted(rooms.len(), "room"),
                    quoted(&stop.name)
                ));
            }
        }
        let id = self.builder.add_stop(stop);
        self.builder.lodge(&id, stay.check_in, stay.check_out, span, self.root.source);
        self.builder.day(stay.check_out, span);
    }
}

/// `{amount, currency}`, or a provider's bare number.
fn price(at: At<'_>, per: CostBasis) -> Option<Cost> {
    let is_money = at.is(oitin_core::syntax::NodeKind::Object);
    let (amt, cur) = if is_money {
        (at.get("amount").value(), at.get("currency").value())
    } else {
        (at.value_if_clear(), None)
    };
    Some(Cost { amt: amt?, cur, per: Some(per), spans: at.spans() })
}

fn money(at: At<'_>, default: At<'_>) -> Option<Money> {
    let cost = price(at, CostBasis::Trip)?;
    Some(Money::new(cost.amt.value(), cost.cur.or_else(|| default.value()).unwrap_or_default()))
}

/// `None` unless every room has this price, all in one currency.
fn total(rooms: &[At<'_>], key: &str, per: CostBasis) -> Option<Cost> {
    let prices = rooms.iter().map(|room| price(room.get(key), per)).collect::<Option<Vec<Cost>>>()?;
    let first = prices.first().filter(|first| prices.iter().all(|price| price.cur == first.cur))?;
    Some(Cost { amt: Amount::new(prices.iter().map(|price| price.amt.value()).sum())?, ..first.clone() })
}

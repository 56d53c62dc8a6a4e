//! The trip as one reader gets it. Every writer takes its trip from here, so none can show what that reader may not see.

use std::borrow::Cow;

use rust_decimal::Decimal;

use crate::audience::{self, Access, portable, traveller};
use crate::{Audience, ConvertOptions};
use oitin_core::diagnostic::Error;
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::wording::counted;
use oitin_core::model::shape::Seen;
use oitin_core::model::{Amount, CostBasis, Itinerary};
use oitin_core::timeline::catalogue::Catalogue;
use oitin_core::timeline::{CostRange, Timeline};

pub(crate) struct Copy<'t> {
    pub(crate) trip: Cow<'t, Itinerary>,
    pub(crate) audience: Audience,
    /// Whether the whole trip pays for something that this copy lacks.
    pub(crate) lacks_a_price: bool,
}

impl<'t> Copy<'t> {
    /// A trip in its own notation keeps its own request and its stand-in day. Any other copy is a view.
    pub(crate) fn new(
        whole: &'t Itinerary,
        options: &ConvertOptions,
        is_a_view: bool,
        notices: &mut Notices,
    ) -> Result<Self, Error> {
        let audience = options.audience;
        let mut trip = Cow::Borrowed(whole);
        if let Some(asked) = options.request.as_ref().and_then(|it| it.asked.as_ref()).filter(|_| is_a_view) {
            trip.to_mut().request = Some(asked.over(whole.request.as_ref(), whole.span()));
        }
        if is_a_view && whole.has_stand_in_day() {
            trip.to_mut().days.remove(0);
        }
        if audience == Audience::Internal && options.traveller.is_none() && !options.portable {
            return Ok(Self { trip, audience, lacks_a_price: false });
        }
        let mut trip = trip.into_owned();
        if audience != Audience::Internal || options.traveller.is_some() {
            keep_totals_without_request(&mut trip);
        }
        let paid = Timeline::new(&trip).costs;
        if let Some(name) = &options.traveller {
            trip = traveller::only(&trip, name, notices)?;
        }
        if audience != Audience::Internal {
            let withheld = audience::filter_beside(&mut trip, &[whole], audience);
            notices.push(format!("{} withheld from the {} copy", counted(withheld, "item"), audience.name()));
        }
        if options.portable {
            portable::make_portable(&mut trip, notices);
        }
        let shown = Timeline::new(&trip).costs;
        let is_short = |all: &CostRange| {
            let own = shown.totals.iter().find(|it| it.currency == all.currency);
            own.map_or(Decimal::ZERO, |it| it.max).round() < all.max.round()
        };
        let lacks_a_price = audience.access(Seen::ByAdmin) == Access::All && paid.totals.iter().any(is_short);
        notices.extend(lacks_a_price.then(|| {
            "this copy lacks something that has a price, so its sum is not the trip's total".to_owned()
        }));
        Ok(Self { trip: Cow::Owned(trip), audience, lacks_a_price })
    }
}

/// A copy has no request. So its rates become the trip's, and its number of travellers goes into each price for a person.
fn keep_totals_without_request(trip: &mut Itinerary) {
    let Some(request) = trip.request.clone() else { return };
    let heads = |trip: &Itinerary| {
        let catalogue = Catalogue::new(trip);
        catalogue.definitions().map(|subject| catalogue.heads(subject)).collect::<Vec<_>>()
    };
    let asked = heads(trip);
    trip.request = None;
    trip.rates.splice(..0, request.rates);
    let named = heads(trip);
    let costs =
        trip.stops.iter_mut().map(|it| &mut it.cost).chain(trip.routes.iter_mut().map(|it| &mut it.cost));
    for ((cost, asked), named) in costs.zip(asked).zip(named) {
        let Some(cost) = cost.as_mut().filter(|cost| cost.per == Some(CostBasis::Person) && asked != named)
        else {
            continue;
        };
        if let Some(amt) = Amount::new(cost.amt.value().saturating_mul(asked.into())) {
            (cost.amt, cost.per) = (amt, None);
        }
    }
}

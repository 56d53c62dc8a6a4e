//! The reference, the seat and the price in an event's description, where a label says what they are.

use super::event::{Event, Role};
use crate::parts;
use crate::patterns::pattern;
use crate::sift::append;
use oitin_core::model::record::Spans;
use oitin_core::model::{Amount, Cost, CostBasis};
use oitin_core::read::spelling;

pattern! {
    REFERENCE = concat!(
        r"(?i:\b(?:conf(?:irmation)?|booking|reservation|réservation|reserva|pnr|record locator|localizador|dossier|",
        r"buchungs(?:code|nummer)|auftragsnummer|bestätigungsnummer|reservierungsnummer)\b\.?",
        r"(?: (?:code|number|no|reference|ref|id)\b\.?)*)[ \t]*[:#]?[ \t]*#?[ \t]*([A-Z0-9][A-Z0-9-]{3,})\b"
    )
}
pattern!(
    SEAT = r"(?i:\b(?:seats?|seat\(s\)|sitzplatz|sitz|asiento|siège|posto)):?[ \t]+([0-9]{1,3}(?:-?[A-L])?\b(?:, ?[0-9]{1,3}-?[A-L]\b)*)"
);
pattern!(
    PRICE = r"(?i)\b(?:total(?: cost| price| paid)?|price|cost|fare|(?:gesamt)?preis|prix|precio)[ \t]*:[ \t]*([^;\n]*[0-9][^;\n]*)"
);
pattern!(TICKET = r"(?i)\b(?:e-?)?ticket(?: number| no\.?)?[ \t]*[:#][ \t#]*[0-9][0-9-]{5,}");

/// The description stays in the private note, except for the lines that say nothing else.
pub(super) fn read(event: &mut Event) {
    let details = &mut event.details;
    let Some(text) = details.private_note.take() else { return };
    let mut booking = details.booking.take().unwrap_or_default();
    booking.spans = Spans::at(details.span());
    // A word in capitals after "Booking" is a code only if something marks it as one.
    let reference = REFERENCE.captures_iter(&text).find(|it| {
        (it[0].contains([':', '#']) || it[1].contains(|c: char| c.is_ascii_digit()) && it[1].len() > 4)
            && !["CONFIRMED", "CANCELLED", "PENDING", "REQUIRED", "NONE"].contains(&&it[1])
    });
    let seat = SEAT.captures(&text);
    let price = PRICE.captures_iter(&text).min_by_key(|it| !it[0].to_lowercase().starts_with("total"));
    let ticket = TICKET.captures(&text);
    booking.reference = reference.as_ref().map(|it| it[1].to_owned());
    booking.seat = seat.as_ref().map(|it| it[1].to_owned());
    append(&mut booking.note, ticket.as_ref().map(|it| it[0].to_owned()));
    if let Some(price) = &price {
        // `$412` could be any of several currencies, so it stays text.
        let exact =
            spelling::price(&price[1]).and_then(|(amount, currency)| Some((Amount::new(amount)?, currency?)));
        let is_for_all = booking.reference.is_some() || event.role != Role::Visit;
        let per = is_for_all.then_some(CostBasis::Trip);
        details.cost =
            exact.map(|(amt, cur)| Cost { amt, cur: Some(cur), per, spans: booking.spans.clone() });
        append(&mut booking.note, exact.is_none().then(|| price[0].trim().to_owned()));
    }
    let taken: Vec<&str> =
        [&reference, &seat, &price, &ticket].into_iter().flatten().map(|it| it[0].trim()).collect();
    let rest = text.lines().filter(|line| !taken.contains(&line.trim()));
    details.private_note = parts::note(rest.map(str::to_owned)).filter(|note| !note.trim().is_empty());
    details.booking = parts::booking(booking);
}

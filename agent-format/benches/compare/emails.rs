//! Confirmation emails to merge: a flight, a hotel or a table, on one date after another.

use std::fs;

use anyhow::Result;
use oitin::jiff::{ToSpan, civil::date};
use serde_json::json;

pub const TRIP: &str = "booked.oitinerary.kdl";

/// Writes the trip and the emails, and gives the paths of those.
pub fn write(count: i32) -> Result<Vec<String>> {
    fs::write(
        TRIP,
        "// oitin: allow quality\nitinerary T cur=EUR { stop a Home Pack; day \"2027-01-01\" { stop a; }; }\n",
    )?;
    fs::create_dir_all("emails")?;
    let email = |number: i32| {
        let [day, next] = [1, 2].map(|later| date(2027, 1, 1) + (number + later).days());
        let [from, to] = if number % 2 == 0 { ["LIS", "FNC"] } else { ["FNC", "LIS"] };
        let mut reservation = match number % 3 {
            0 => {
                json!({"@type": "FlightReservation", "reservationFor": {"flightNumber": format!("ZZ{number}"),
                "departureAirport": {"iataCode": from}, "arrivalAirport": {"iataCode": to}, "departureTime": format!("{day}T09:00")}})
            }
            1 => json!({"@type": "LodgingReservation", "reservationFor": format!("Hotel {number}"),
                "checkinDate": day.to_string(), "checkoutDate": next.to_string()}),
            _ => json!({"@type": "FoodEstablishmentReservation", "reservationFor": format!("Tasca {number}"),
                "startTime": format!("{day}T20:00")}),
        };
        reservation["reservationId"] = json!(format!("R-{number}"));
        reservation["totalPrice"] = json!(format!("{} EUR", 50 + number));
        let path = format!("emails/{number}.eml");
        let head = "From: desk@example.org\nContent-Type: text/html\n\n<script type=\"application/ld+json\">";
        fs::write(&path, format!("{head}{reservation}</script>\n"))?;
        Ok(path)
    };
    (0..count).map(email).collect()
}

//! What must not reach a shared copy through free text, links and positions.

use oitin_engine::{Audience, ConvertOptions, Target};

use crate::{in_lisbon, trip};

/// The copy of a trip with one stop, which has these properties and children.
fn copy(audience: Audience, stop: &str) -> String {
    let options = ConvertOptions { audience, ..Default::default() };
    let trip = trip(&in_lisbon(&format!("stop a Place Go {stop}\nday \"2027-05-10\" {{ stop a; }}")));
    oitin_engine::convert(&trip, Target::Dense, &options).unwrap().text
}

const IMPORTED: &str = "{ origin ics u1; }";

#[test]
fn a_price_is_withheld_however_a_country_writes_it() {
    let written = [
        "1.460,00 €",
        "€ 1 460",
        "1\u{202f}460,- Kč",
        "CHF 1'460.00",
        "kr. 1.460",
        "1460:-",
        "￥１，４６０",
        "1,460円",
        "Rs. 1,460",
        "1460 Ft",
    ];
    for price in written {
        let text = copy(Audience::Team, &format!("cost=1460 note=\"Paid {price} ahead.\""));
        assert!(text.contains("Paid [withheld] ahead"), "{price}: {text}");
    }
    let text = copy(Audience::Team, "cost=1460 note=\"Room 1460, 1460 ft up. Coffee is €2.\"");
    assert!(text.contains("Room 1460, 1460 ft up. Coffee is [withheld]."), "{text}");
}

#[test]
fn a_link_that_may_sign_someone_in_is_left_out() {
    let has_link = |url: &str, children: &str| {
        let copies = [format!("url=\"{url}\" {children}"), format!("note=\"See {url} first.\" {children}")];
        copies.map(|stop| copy(Audience::Team, &stop).contains(url))
    };
    for url in [
        "https://inn.example/b?authToken=abc",
        "https://inn.example/b/x9Kq2m7Lp0Zr",
        "https://jo:pw@inn.example/",
        "https://us02web.zoom.us/j/123",
        "https://t.me/+15550100",
    ] {
        assert_eq!(has_link(url, ""), [false; 2], "{url}");
    }
    assert_eq!(has_link("https://inn.example/rooms/2041?lang=en", ""), [true; 2]);
    assert_eq!(has_link("https://inn.example/rooms/2041?lang=en", IMPORTED), [false; 2]);
    assert_eq!(has_link("https://inn.example/rooms?lang=en", IMPORTED), [true; 2]);
}

#[test]
fn passwords_and_seats_are_withheld_after_their_labels() {
    let text = copy(
        Audience::Exec,
        r#"note="Wifi password is heron-blue. Meeting ID: 881 2345 6789, seats 12A and 12B. Take a seat.""#,
    );
    assert!(["heron", "881", "6789", "12A", "12B"].iter().all(|secret| !text.contains(secret)), "{text}");
    assert!(text.contains("Take a seat."), "{text}");
    let text = copy(Audience::Exec, r#"note="Wagen 7, Platz 45 to Pariser Platz 4""#);
    assert!(text.contains("Wagen 7, Platz [withheld] to Pariser Platz 4"), "{text}");
    assert!(copy(Audience::Team, r#"note="Seat 12A.""#).contains("12A"));
    assert!(
        copy(Audience::Team, &format!("addr=\"Room 4, Cais 1; gate word: heron\" {IMPORTED}"))
            .contains("addr=\"Room 4, Cais 1\"")
    );
}

#[test]
fn a_position_goes_where_its_address_does() {
    let place = "lat=38.7071 lng=-9.1355 place_id=\"osm:node/4242\"";
    assert!(["38.7", "4242"].iter().all(|secret| !copy(Audience::Exec, place).contains(secret)));
    assert!(copy(Audience::Exec, &format!("cat=accommodation {place}")).contains("38.7071"));
    assert!(copy(Audience::Team, place).contains("4242"));
    assert!(
        copy(Audience::Exec, r#"note="Enter at 38.707, -9.135 by 09.15""#)
            .contains("Enter at [withheld] by 09.15")
    );
}

#[test]
fn a_diff_keeps_the_secrets_of_both_versions() {
    let version = |stops: &str| trip(&in_lisbon(&format!("{stops}\nday \"2027-05-10\" {{ stop a; }}")));
    let plain = version(r#"stop a Inn Go note="Quote K4MZ8P, then see Doctor Pereira.""#);
    let marked = version(
        r#"stop a Inn Go note=Ask { booking ref=K4MZ8P; }; stop b "Doctor Pereira" Go visibility=private"#,
    );
    for [old, new] in [[&plain, &marked], [&marked, &plain]] {
        let said = oitin_engine::change::diff(old, new, Audience::Exec).to_string();
        assert!(said.contains("Quote") && !said.contains("K4MZ") && !said.contains("Pereira"), "{said}");
    }
}

#[test]
fn an_event_with_no_uid_keeps_its_link_private() {
    let event = "BEGIN:VEVENT\nSUMMARY:Opera\nDTSTART:20270510T190000\nURL:https://tickets.example/t?id=8822\nEND:VEVENT";
    let stop = &trip(&format!("BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n")).stops[0];
    assert_eq!((&stop.url, stop.private_note.as_deref()), (&None, Some("https://tickets.example/t?id=8822")));
}

//! No target shows an audience what it may not see.

use oitin_engine::{Audience, ConvertOptions, Target};
use proptest::prelude::*;

use crate::invariants::convert;
use crate::{read, rules, seeded, trip};

/// Every sensitive field holds a marker. Those in capitals are replaced.
const MARKED: &str = r#"// oitin: allow quality
itinerary Marked tz="Europe/Oslo" cur=NOK private_note=NEVER0 summary="Call PHONE or write to MAIL about ADMIN0." {
  budget 7000001
  person Traveller email="MAIL" phone="PHONE" note=NEVER1
  contact Sister phone="+47 555 01 NUMBER"
  expense ADMIN1 7000002
  stop hotel Hotel Sleep cat=accommodation lat=59.9 lng=10.7 cost=7000003 private_note=NEVER2 note="Quote ADMIN0, or ring 555-NUMBER-11." url="https://example.org/?ref=ADMIN0" arr="15:00" {
    booking ref=ADMIN0 cancel_by="2031-02-03T18:00" note="Ticket ADMIN2"
    origin ics NEVER3
  }
  stop NEVER4 "NEVER5 clinic" NEVER6 addr="NEVER7 street" lat=59.8 lng=10.6 visibility=private arr="10:00" note=NEVER8 { booking ref=NEVER9; }
  stop ADMIN3 ADMIN4 Paperwork visibility=admin
  stop ADMIN5 ADMIN6 Tour status=cancelled arr="12:00"
  stop NEVERA NEVERB Detour lat=59.7 lng=10.5
  stop seen-ADMIN0 Office Work note="After NEVER5 clinic; ticket ADMIN2, code NEVER9, card 4111 1111 1111 1111, loyalty no. LH99887766." lat=59.95 lng=10.75
  route NEVERC hotel NEVER4 walk note=NEVERD
  route NEVERE hotel NEVERA drive visibility=private
  day "2027-09-07" { stop hotel; route NEVERC; stop NEVER4; stop ADMIN3; stop ADMIN5; stop seen-ADMIN0; route NEVERE; flex pick=2 { stop NEVER4; txt Rest; }; flex { stop NEVER4; }; stop hotel; }
}"#;

fn every_copy(trip: &oitin_engine::model::Itinerary, audience: Audience) -> Vec<String> {
    let options = ConvertOptions { audience, ..Default::default() };
    let targets = Target::ALL.iter().map(|target| oitin_engine::convert(trip, *target, &options).unwrap());
    let copies = targets.chain([
        oitin_engine::show(trip, &crate::invariants::audience(audience)).unwrap(),
        oitin_engine::show_json(trip, &crate::invariants::audience(audience)).unwrap(),
    ]);
    copies
        .map(|copy| (copy.text + &copy.notices.words(Default::default()).concat()).replace("\r\n ", ""))
        .collect()
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn no_marker_reaches_any_target(never in "[a-z]{6,9}", admin in "[a-z]{6,9}", number in "[1-9]{4}", user in "[a-z]{7}") {
        let mail = format!("{user}@mail.example");
        let phone = format!("+47 555 {number} 11");
        let text = MARKED.replace("NEVER", &never).replace("ADMIN", &admin).replace("MAIL", &mail).replace("PHONE", &phone).replace("NUMBER", &number);
        let trip = trip(&text);
        let personal = [never.as_str(), &user, &format!("555 {number}"), &format!("555-{number}"), &format!("01 {number}"), "4111 1111", "99887766"];
        let for_admin = [admin.as_str(), "7000001", "7000002", "7000003", "7,000,00", "2031"];
        let internal = &every_copy(&trip, Audience::Internal)[0];
        prop_assert!(personal.iter().chain(&for_admin[..4]).all(|marker| internal.contains(marker)));
        for audience in [Audience::Team, Audience::Exec, Audience::Admin] {
            let copies = every_copy(&trip, audience);
            let hidden = personal.iter().chain(if audience == Audience::Admin { &[][..] } else { &for_admin });
            for (marker, copy) in hidden.flat_map(|marker| copies.iter().map(move |copy| (marker, copy))) {
                prop_assert!(!copy.contains(marker), "{:?} sees {} in {}", audience, marker, copy);
            }
            let kdl = &copies[0][..=copies[0].rfind('}').unwrap()];
            prop_assert!(oitin_engine::parse(kdl, &Default::default()).is_ok());
            prop_assert_eq!(for_admin[..4].iter().all(|marker| copies[0].contains(marker)), audience == Audience::Admin);
        }
    }
}

#[test]
fn each_audience_gets_its_own_column() {
    let trip = trip(&read("examples/copenhagen-booked.oitinerary.kdl"));
    let copy = |audience, target| {
        let options = ConvertOptions { audience, ..Default::default() };
        oitin_engine::convert(&trip, target, &options).unwrap()
    };
    let [team, exec, admin] =
        [Audience::Team, Audience::Exec, Audience::Admin].map(|audience| copy(audience, Target::Markdown));
    assert_eq!(&*team.notices[0], "3 items withheld from the team copy");
    assert_eq!(&*admin.notices[0], "1 item withheld from the admin copy");
    for (copy, has, lacks) in [
        (team, &[r"Q7TM\*\*", "google.com/maps"][..], &["DKK"][..]),
        (exec, &["Sankt Annæ Plads"], &["Q7TM", "google.com/maps", "Refshalevej"]),
        (admin, &["Q7TM4X", "999-2201884410", "~~**Harbour", r"r\*\*\*\*\@studio.example"], &["rival"]),
    ] {
        has.iter().for_each(|text| assert!(copy.text.contains(text), "no {text}"));
        lacks.iter().for_each(|text| assert!(!copy.text.contains(text), "{text}"));
    }
    assert_eq!(rules(&copy(Audience::Team, Target::Kdl).text), [""; 0]);
}

fn copy_for(audience: Audience, trip: &oitin_engine::model::Itinerary) -> oitin_engine::model::Itinerary {
    let options = ConvertOptions { audience, ..Default::default() };
    crate::trip(&oitin_engine::convert(trip, Target::Json, &options).unwrap().text)
}

#[test]
fn masking_does_not_depend_on_how_a_secret_is_typed() {
    let mut trip = trip(
        r#"itinerary T {
          person Ana phone="020 7946 0321"
          stop hotel Hotel Sleep cost=480 { booking ref="RH-204518"; }
          stop office Office Work addr="Rua Dois 2, Lisboa"
          stop school "École Médicale" Go visibility=private with="Dr Işık"
          stop ward Онкология Go visibility=private
          stop clinic "診療所" Go visibility=private
          stop far "Rival Works" Go
          route secret hotel far drive visibility=private
          day "2027-05-10" { stop hotel; stop office; route secret; }
        }"#,
    );
    for (written, shown) in [
        ("Then ECOLE\nMÉDICALE.", "Then [withheld]."),
        ("At e\u{301}cole–me\u{301}dicale's", "At [withheld]'s"),
        ("See DR IŞIK and ОНКОЛОГИЯ", "See [withheld] and [withheld]"),
        ("次は診療所へ", "次は[withheld]へ"),
        ("Past Rival  Works", "Past [withheld]"),
        ("Quote rh 204518 or ＲＨ－２０４５１８", "Quote [withheld] or [withheld]"),
        ("At https://example.org/?q=%C3%89cole+M%C3%A9dicale now", "At [withheld] now"),
        ("At https://example.org/?q=Rival%2520Works", "At [withheld]"),
        ("Ring at Rua Dois 2: https://MAPS.example/x", "Ring at [withheld]: [withheld]"),
        ("Room 12 +351 912 345 679.", "Room 12 [withheld]."),
        ("+1 415–555–0132, ٠٢٠ ٧٩٤٦ ٠٣٢١, 7946\n0321", "[withheld], [withheld], [withheld]"),
        ("Mail josé.núñez@exämple.com or jo%40example.com", "Mail [withheld] or [withheld]"),
        ("Meet at 38.7139 -9.1394", "Meet at [withheld]"),
        ("It was €480, and the tram is €3", "It was [withheld], and the tram is [withheld]"),
    ] {
        trip.summary = Some(written.to_owned());
        assert_eq!(copy_for(Audience::Exec, &trip).summary.unwrap(), shown);
    }
    let harmless =
        "Open 9.00-12.30 14.00-18.00 from 2027-05-10 09:00; see https://example.org/plan-your-visit";
    trip.summary = Some(harmless.to_owned());
    assert_eq!(copy_for(Audience::Exec, &trip).summary.unwrap(), harmless);
}

#[test]
fn a_route_to_a_private_stop_is_marked_private() {
    let trip = trip(
        r#"itinerary T { stop a A Go; stop b Clinic Go visibility=private
        route r a b walk dep="09:00" min=1; day "2027-05-10" { route r; }; }"#,
    );
    assert!(convert(&trip, Target::Text).contains("Walk to Clinic [private]"));
    assert_eq!(convert(&trip, Target::Ics).matches("CLASS:PRIVATE").count(), 2);
}

#[test]
fn an_import_keeps_references_prices_and_unknown_keys_out_of_shared_text() {
    let log = "trip: {name: Lyon (booking ZX81KQ)}
itinerary:
  - date: 2027-05-06
    mood: uneasy
    entries:
      - {activity: 'Opera, ticket 5512, 90 EUR', time: evening, notes: 'Dress warmly. Paid $95; conf. no. ABCDEF.', seats: stalls}
bookings:
  hotels: [{name: Inn, checkin: 2027-05-06, checkout: 2027-05-07, notes: Company card, rate: corporate}]";
    let calendar = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Doctor\nCLASS:PRIVATE\nDTSTART:20270506T090000\nEND:VEVENT\n\
        BEGIN:VEVENT\nSUMMARY:Talk\nDESCRIPTION:uneasy\nDTSTART:20270506T120000\nEND:VEVENT\nEND:VCALENDAR\n";
    for (source, name, secrets) in [
        (
            log,
            "Lyon",
            &["ZX81KQ", "uneasy", "5512", "90 EUR", "$95", "ABCDEF", "stalls", "Company", "corporate"][..],
        ),
        (calendar, "Talk", &["Doctor", "uneasy"]),
    ] {
        let whole = trip(source);
        let shared = copy_for(Audience::Team, &whole);
        assert_eq!(shared.name, name);
        for secret in secrets {
            assert!(convert(&whole, Target::Kdl).contains(secret), "{secret} is lost");
            assert!(!convert(&shared, Target::Kdl).contains(secret), "{secret} is shared");
        }
    }
    let opera = trip(log).stop("opera").cloned().unwrap();
    assert_eq!(opera.note.unwrap(), "Dress warmly.\nTime: evening");
}

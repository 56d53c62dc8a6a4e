//! No target shows an audience what it may not see.

use oitin::{Audience, ConvertOptions, Target};
use proptest::prelude::*;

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

fn every_copy(trip: &oitin::model::Itinerary, audience: Audience) -> Vec<String> {
    let mut options = ConvertOptions::default();
    options.audience = audience;
    let targets = Target::ALL.iter().map(|target| oitin::convert(trip, *target, &options));
    let copies = targets.chain([oitin::show(trip, audience), oitin::show_json(trip, audience)]);
    copies.map(|copy| (copy.text + &copy.notices.concat()).replace("\r\n ", "")).collect()
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn no_marker_reaches_any_target(never in "[a-z]{6,9}", admin in "[a-z]{6,9}", number in "[1-9]{4}", user in "[a-z]{7}") {
        let (mail, phone) = (format!("{user}@mail.example"), format!("+47 555 {number} 11"));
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
            prop_assert!(oitin::parse(kdl).is_ok());
            prop_assert_eq!(for_admin[..4].iter().all(|marker| copies[0].contains(marker)), audience == Audience::Admin);
        }
    }
}

#[test]
fn each_audience_gets_its_own_column() {
    let trip = trip(&read("examples/copenhagen-booked.oitinerary.kdl"));
    let copy = |audience, target| {
        let mut options = ConvertOptions::default();
        options.audience = audience;
        oitin::convert(&trip, target, &options)
    };
    let [team, exec, admin] =
        [Audience::Team, Audience::Exec, Audience::Admin].map(|audience| copy(audience, Target::Markdown));
    assert_eq!(
        (team.notices, admin.notices),
        (
            vec!["3 items withheld from the team copy".to_owned()],
            vec!["1 item withheld from the admin copy".to_owned()]
        )
    );
    assert!(
        team.text.contains(r"Q7TM\*\*")
            && team.text.contains("google.com/maps")
            && !team.text.contains("DKK")
    );
    assert!(
        !exec.text.contains("Q7TM")
            && !exec.text.contains("google.com/maps")
            && !exec.text.contains("Refshalevej")
            && exec.text.contains("Sankt Annæ Plads")
    );
    assert!(
        admin.text.contains("Q7TM4X")
            && admin.text.contains("~~**Harbour")
            && admin.text.contains(r"r\*\*\*\*\@studio.example")
    );
    assert_eq!(rules(&copy(Audience::Team, Target::Kdl).text), [""; 0]);
}

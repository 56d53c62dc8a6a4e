//! Files that earlier releases wrote still open, whole. A folder in fixtures/released is named after its commit.

use oitin_engine::{Audience, ConvertOptions, Target};

use crate::invariants::convert;
use crate::{read, trip};

const RELEASES: [&str; 3] = ["8629d36", "1e5ae1d", "f2bebb1"];

fn saved(release: &str, name: &str) -> String {
    read(&format!("fixtures/released/{release}/{name}"))
}

#[test]
fn the_format_itself_is_read_and_written_as_it_was() {
    for release in RELEASES {
        let booked = trip(&saved(release, "standard.kdl"));
        for (name, target) in
            [("standard.kdl", Target::Kdl), ("dense.kdl", Target::Dense), ("bookings.json", Target::Json)]
        {
            assert_eq!(trip(&saved(release, name)), booked);
            assert_eq!(convert(&booked, target), saved(release, name));
        }
        assert_eq!(convert(&trip(&saved(release, "plain.json")), Target::Json), saved(release, "plain.json"));
    }
}

#[test]
fn an_old_calendar_and_trip_log_keep_their_facts() {
    for release in RELEASES {
        for name in ["calendar.ics", "log.yaml"] {
            let text = convert(&trip(&saved(release, name)), Target::Kdl);
            for fact in [
                "Q7TM4X",
                "SA-88214",
                "Bring the oak samples.",
                "Swim at the harbour bath.",
                "Refshalevej 400",
            ] {
                assert!(text.contains(fact), "{name} lost {fact}");
            }
        }
    }
}

#[test]
fn what_an_old_calendar_does_not_mark_as_shared_is_private() {
    for release in RELEASES {
        let options = ConvertOptions { audience: Audience::Team, ..Default::default() };
        let copy = oitin_engine::convert(&trip(&saved(release, "calendar.ics")), Target::Kdl, &options)
            .unwrap()
            .text;
        assert!(copy.contains("Showrooms on Bredgade"));
        for secret in ["Q7TM4X", "SA-88214", "rival", "old friend", "VAT form", "2,900"] {
            assert!(!copy.contains(secret), "{secret} in {copy}");
        }
    }
}

#[test]
fn an_unchanged_trip_keeps_its_uids() {
    for release in RELEASES {
        let uids = |calendar: String| -> Vec<String> {
            calendar
                .replace("\r\n ", "")
                .lines()
                .filter(|line| line.starts_with("UID:"))
                .map(str::to_owned)
                .collect()
        };
        let now = uids(convert(&trip(&saved(release, "standard.kdl")), Target::Ics));
        for uid in uids(saved(release, "calendar.ics")) {
            assert!(now.contains(&uid), "{uid}");
        }
    }
}

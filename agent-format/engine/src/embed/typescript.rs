//! The TypeScript types of what the calls give. `UPDATE_SPEC=1 cargo test` writes them anew.

use ts_rs::{Config, TS};

use super::planner::{Inspected, Pasted, Question, Replied, Report, Review, Tone, TripChoice};
use super::{Edited, Verdict, Written};
use crate::check::{Edits, Finding, Place, PlacedText};
use crate::engine::{Choice, DayView, Ending, LegView, Step, StopView, View};
use crate::locate::find::{Found, Hit};

macro_rules! declarations {
    ($($type:ty),+) => {
        [$(format!("{}export {}\n", <$type>::docs().unwrap_or_default(), <$type>::decl(&Config::new()))),+].join("\n")
    };
}

#[test]
fn the_types_of_the_package_and_the_page_are_those_of_the_engine() {
    let of_the_package = declarations!(
        Place, PlacedText, Edits, Finding, Verdict, Ending, Step, Choice, Edited, Written, Hit, Found
    );
    let of_the_page = declarations!(
        StopView, LegView, DayView, View, Question, Tone, Review, TripChoice, Inspected, Report, Replied,
        Pasted
    );
    for (path, imports, types) in [
        ("js/src/generated.ts", "", of_the_package),
        ("web/src/generated.ts", "import type { Finding } from \"oitin\";\n", of_the_page),
    ] {
        let path = format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"));
        let text =
            format!("// Generated from the Rust types, by `UPDATE_SPEC=1 cargo test`.\n{imports}\n{types}");
        let text: String = text.lines().map(|line| format!("{}\n", line.trim_end())).collect();
        if std::env::var_os("UPDATE_SPEC").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text, "{path} is out of date");
    }
}

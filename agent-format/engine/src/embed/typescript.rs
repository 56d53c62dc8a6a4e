//! The TypeScript types of what the calls give. `UPDATE_SPEC=1 cargo test` writes them anew.

use ts_rs::{Config, TS};

use super::planner::Question;
use super::planner::action::{Action, Offer};
use super::planner::intake::{Inspected, Replied, Sort};
use super::planner::mapping::{Area, Areas, Spot};
use super::planner::report::{Doubt, Report};
use super::planner::review::{Problem, Review, Screen, Tone};
use super::{Edited, Verdict, Written};
use crate::check::{Edits, Finding, Place, PlacedText};
use crate::engine::{Card, CardKind, Choice, DayView, Ending, Form, Step, View};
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
        CardKind, Form, Card, DayView, View, Tone, Screen, Problem, Review, Doubt, Report, Sort, Inspected,
        Replied, Area, Areas, Spot, Action, Offer, Question
    );
    for (path, imports, types) in [
        ("js/src/generated.ts", "", of_the_package),
        ("web/src/generated.ts", "import type { Choice, Finding } from \"oitin\";\n", of_the_page),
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

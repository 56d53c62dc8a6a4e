//! Check, change and convert [Open Itinerary](https://github.com/ThatXliner/open-itin) travel plans.
//!
//! Text goes in and values come out: the library touches no file, terminal, clock or network.
#![doc = include_str!("../../docs/library.md")]

#[cfg(feature = "docx")]
pub use oitin_engine::to_docx;
#[cfg(feature = "sheets")]
pub use oitin_engine::to_xlsx;
#[cfg(feature = "tokens")]
pub use oitin_engine::tokens;
pub use oitin_engine::{
    Answer, Audience, Change, Checked, Checker, Choice, ConvertOptions, Converted, Diagnostic, Document,
    Edit, Ending, Engine, Error, Layout, Listener, Need, Notices, Outcome, Parsed, Put, ReadOptions, Refusal,
    Settings, Severity, Source, Sources, Target, View, Wishes, convert, decode, feedback, format, jiff,
    model, parse, parse_request, rust_decimal, timeline,
};

/// Two versions of a trip side by side, and a trip from a list of places. To change one, see [`Change`].
pub mod change {
    pub use oitin_engine::change::{Difference, Outline, diff, outline};
}

/// The calls of the Python and JavaScript packages. Names and plain data go in and come out.
pub mod embed {
    pub use oitin_engine::embed::{
        Edited, Options, Verdict, Written, arrange, check, convert, decode, diff, edit, merge, plan, prompt,
        schema, shift, show, to_bytes,
    };
}

/// What a [`Need`] asks of a map, and what an [`Answer`] brings back.
pub mod locate {
    pub use oitin_engine::locate::{Journey, ObjectId, Options, Place, Request, StreetWay};
}

//! The `format` rules. They are declared here because scanning and reading report them as they go.

use super::rule;

rule! {
    /// Text that is not valid KDL or JSON, or is plainly a slip.
    ///
    /// Colons, commas, curly quotes, `#` comments, KDL 1 forms, a missing brace, and dates, times, zones or
    /// URLs without quotes all have one reading, and `--fix` writes it. A file that ends in the middle is
    /// reported as truncated and is never completed.
    ///
    /// Bad:
    /// ```kdl
    /// stop "castle" {
    ///   name: "Castelo de São Jorge"
    ///   goal “Walk the ramparts”
    /// }
    /// ```
    /// Good:
    /// ```kdl
    /// stop "castle" {
    ///   name "Castelo de São Jorge"
    ///   goal "Walk the ramparts"
    /// }
    /// ```
    SYNTAX = "syntax", Format, Error
}

rule! {
    /// A Markdown fence or chat text around the itinerary.
    ///
    /// A file holds the itinerary alone. `--fix` removes what surrounds it, unless that holds another one.
    ///
    /// Bad:
    /// ```kdl
    /// Here is your trip!
    /// itinerary "Porto" { stop lello "Lello" "See the stairs"; day "2027-04-16" { stop lello; }; }
    /// ```
    /// Good:
    /// ```kdl
    /// itinerary "Porto" { stop lello "Lello" "See the stairs"; day "2027-04-16" { stop lello; }; }
    /// ```
    WRAPPED_DOCUMENT = "wrapped-document", Format, Error
}

rule! {
    /// A node, property, key or argument that has no place in the format.
    ///
    /// Ignoring it would lose what it says. `--fix` shortens a long name (`address`) and corrects case
    /// (`Name`); a likely typo is only suggested. The `coords` that the reference geocoder writes on an `alt`
    /// in JSON are reported as advice and left out.
    ///
    /// Bad:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase" { adrr "Rua das Carmelitas 144"; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase" { addr "Rua das Carmelitas 144"; }
    /// ```
    UNKNOWN_FIELD = "unknown-field", Format, Error
}

rule! {
    /// A single field given twice, or a second itinerary.
    ///
    /// Keeping either value would drop the other. A property and a child node of one name count as twice.
    ///
    /// Bad:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase" note="Book online." { note "Go at 09:00."; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase" note="Book online and go at 09:00."
    /// ```
    DUPLICATE_FIELD = "duplicate-field", Format, Error
}

rule! {
    /// A required field that is absent or blank.
    ///
    /// Nothing is assumed in its place: a route with no `mode` is not a drive. An itinerary needs at least
    /// one stop and one day.
    ///
    /// Bad:
    /// ```kdl
    /// stop "lello" { name "Livraria Lello"; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop "lello" { name "Livraria Lello"; goal "See the staircase"; }
    /// ```
    MISSING_FIELD = "missing-field", Format, Error
}

rule! {
    /// A value of the wrong type, out of range, or not a real date, time, zone, currency or URL.
    ///
    /// `--fix` replaces a plain synonym (`taxi`, `restaurant`). It leaves `PST`, `04/05/2027` and `$25`
    /// alone, as each has several readings.
    ///
    /// Bad:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase" cat=bookshelf tz="Europe/Lisbn"
    /// ```
    /// Good:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase" cat=shopping tz="Europe/Lisbon"
    /// ```
    INVALID_VALUE = "invalid-value", Format, Error
}

rule! {
    /// A value with one clear meaning, spelt another way.
    ///
    /// `Food`, `usd`, `9:30`, `1:00 PM`, `16 April 2027`, `"1.5"`, `"PT1H30M"`, `"12 km"` and `dur 2` are
    /// read as meant here, but other tools may not read them. `--fix` respells them.
    ///
    /// Bad:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase" { arr "1:00 PM"; dur "90m"; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase" { arr "13:00"; dur min=1.5 max=1.5; }
    /// ```
    NONSTANDARD_SPELLING = "nonstandard-spelling", Format, Warning
}

rule! {
    /// Two stops, or two routes, with one id.
    ///
    /// A day that lists the id could mean either. A stop and a route may share an id.
    ///
    /// Bad:
    /// ```kdl
    /// stop cafe "Café Majestic" "Have breakfast"
    /// stop cafe "Café Guarany" "Hear the piano"
    /// ```
    /// Good:
    /// ```kdl
    /// stop majestic "Café Majestic" "Have breakfast"
    /// stop guarany "Café Guarany" "Hear the piano"
    /// ```
    DUPLICATE_ID = "duplicate-id", Format, Error
}

rule! {
    /// A `from`, `to` or `ref` that names nothing, or the wrong kind of thing.
    ///
    /// The nearest id is suggested, and never applied.
    ///
    /// Bad:
    /// ```kdl
    /// stop castle "Castelo de São Jorge" "Walk the ramparts"
    /// day date="2027-04-16" { item type="stop" ref="castel"; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop castle "Castelo de São Jorge" "Walk the ramparts"
    /// day date="2027-04-16" { item type="stop" ref="castle"; }
    /// ```
    UNKNOWN_REF = "unknown-ref", Format, Error
}

rule! {
    /// A flex block with fewer options than `pick`.
    ///
    /// Bad:
    /// ```kdl
    /// day "2027-04-16" { flex pick=3 { txt "Hear fado"; txt "Ride tram 28"; }; }
    /// ```
    /// Good:
    /// ```kdl
    /// day "2027-04-16" { flex pick=1 { txt "Hear fado"; txt "Ride tram 28"; }; }
    /// ```
    IMPOSSIBLE_PICK = "impossible-pick", Format, Error
}

rule! {
    /// Input over 16 MiB, or nested more than 32 levels deep.
    ///
    /// No real trip comes near these limits, and they keep a runaway generation from stalling the check.
    /// YAML is measured with its aliases expanded. An import that covers over 100,000 dates and a conversion that would
    /// write over 64 MiB are refused in the same way.
    ///
    /// Bad:
    /// ```kdl
    /// a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{a{
    /// ```
    /// Good:
    /// ```kdl
    /// day "2027-04-16" { flex { txt "No trip nests deeper than this"; }; }
    /// ```
    INPUT_LIMIT = "input-limit", Format, Error
}

rule! {
    /// With `--portable` only: the dense style or the bookings extension.
    ///
    /// Other tools read only standard KDL and plain 0.2 JSON. `oitin convert FILE --to kdl --portable`
    /// writes that.
    ///
    /// Bad:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase"
    /// ```
    /// Good:
    /// ```kdl
    /// stop "lello" { name "Livraria Lello"; goal "See the staircase"; }
    /// ```
    NOT_PORTABLE = "not-portable", Format, Error
}

//! Regular expressions that are compiled when they are first used.

/// Declares a `LazyLock<Regex>`.
macro_rules! pattern {
    ($(#[$doc:meta])* $name:ident = $source:expr) => {
        $(#[$doc])*
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(&$source).expect("a valid pattern"));
    };
}
pub(super) use pattern;

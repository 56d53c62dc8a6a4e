//! What a rule is. The rules themselves are listed in `rules`.

use std::fmt;
use std::hash::{Hash, Hasher};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The itinerary cannot be relied on.
    Error,
    /// Probably a mistake.
    Warning,
    /// Worth a look. Never fails a check.
    Advice,
}

impl Severity {
    /// `error`, `warning` or `advice`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Advice => "advice",
        }
    }
}

/// The question that a rule asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// Can the file be read as it was meant?
    Format,
    /// Is it a good itinerary, by the format's own rules?
    Quality,
    /// Can the trip be travelled?
    Schedule,
    /// Is it what was asked for and allowed?
    Policy,
    /// Does it agree with opening hours, the map, the sun and the calendar?
    World,
}

impl Group {
    /// Every group, in the order of the manual.
    pub const ALL: &'static [Self] =
        &[Self::Format, Self::Quality, Self::Schedule, Self::World, Self::Policy];

    /// The name that settings and reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Format => "format",
            Self::Quality => "quality",
            Self::World => "world",
            Self::Schedule => "schedule",
            Self::Policy => "policy",
        }
    }
}

/// A named check, with its page of the manual.
pub struct Rule {
    name: &'static str,
    group: Group,
    severity: Severity,
    doc_comment: &'static str,
}

impl Rule {
    pub(crate) const fn new(
        name: &'static str,
        group: Group,
        severity: Severity,
        doc_comment: &'static str,
    ) -> Self {
        Self { name, group, severity, doc_comment }
    }

    /// The kebab-case name, such as `missing-note`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The group that it belongs to.
    pub fn group(&self) -> Group {
        self.group
    }

    /// Its severity where no setting changes it.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What it finds, in one line.
    pub fn summary(&self) -> &'static str {
        self.doc_comment.lines().next().unwrap_or_default().trim()
    }

    /// Its page in Markdown, with a bad and a good example.
    pub fn page(&self) -> String {
        self.doc_comment.lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// Whether `name` is this rule's or its group's.
    #[doc(hidden)]
    pub fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.group.name() == name
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Declares a rule. Its doc comment is its page of the manual, and the tests run the two examples there.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $item:ident = $name:literal, $group:ident, $severity:ident) => {
        $(#[doc = $doc])+
        pub static $item: $crate::diagnostic::Rule = $crate::diagnostic::Rule::new(
            $name,
            $crate::diagnostic::Group::$group,
            $crate::diagnostic::Severity::$severity,
            concat!($($doc, "\n"),+),
        );
    };
}
pub(crate) use rule;

//! The rules that look at the whole trip, and the registry of all rules.

mod levels;
pub mod policy;
mod quality;
pub(crate) mod schedule;
pub(crate) mod world;

use std::collections::HashSet;

pub use levels::{Level, Levels, SettingError};
pub use policy::{Policy, Request};
pub use quality::unused_allow;
pub use schedule::no_lodging::nights_without_a_bed;
pub use world::closed::hours_on;

use crate::diagnostic::{Diagnostic, Findings, Group, Rule, Severity, format_rules as format};
use crate::syntax::Dialect;
use crate::timeline::Timeline;
use crate::timeline::coverage::Coverage;

/// What a rule may look at.
pub struct Context<'a> {
    /// The text and its notation, where fixes can be made to it.
    pub source: Option<(&'a str, Dialect)>,
    pub timeline: &'a Timeline<'a>,
    /// Ids that a mistaken reference may have meant.
    pub maybe_used: &'a HashSet<String>,
    pub policy: &'a Policy,
    pub request: Option<&'a Request>,
    /// Whether all of the text was read, so that what the trip lacks is really missing.
    pub is_whole: bool,
    pub today: Option<jiff::civil::Date>,
}

impl Context<'_> {
    /// The one of two wordings that fits the text.
    fn in_its_notation<T>(&self, kdl: T, json: T) -> T {
        if matches!(self.source, Some((_, Dialect::Json))) { json } else { kdl }
    }
}

type Check = fn(&Context<'_>, &mut Findings);

/// The check of a rule that is reported elsewhere: while reading, or once the other findings are in.
fn reported_elsewhere(_: &Context<'_>, _: &mut Findings) {}

macro_rules! entry {
    ($group:ident::$file:ident) => {
        (&$group::$file::RULE, $group::$file::check)
    };
}

static REGISTRY: &[(&Rule, Check)] = &[
    (&format::SYNTAX, reported_elsewhere),
    (&format::WRAPPED_DOCUMENT, reported_elsewhere),
    (&format::UNKNOWN_FIELD, reported_elsewhere),
    (&format::DUPLICATE_FIELD, reported_elsewhere),
    (&format::MISSING_FIELD, reported_elsewhere),
    (&format::INVALID_VALUE, reported_elsewhere),
    (&format::NONSTANDARD_SPELLING, reported_elsewhere),
    (&format::DUPLICATE_ID, reported_elsewhere),
    (&format::UNKNOWN_REF, reported_elsewhere),
    (&format::IMPOSSIBLE_PICK, reported_elsewhere),
    (&format::INPUT_LIMIT, reported_elsewhere),
    (&format::NOT_PORTABLE, reported_elsewhere),
    entry!(quality::missing_days),
    entry!(quality::missing_note),
    entry!(quality::id_not_kebab),
    entry!(quality::duration_in_minutes),
    entry!(quality::vague_note),
    entry!(quality::placeholder_text),
    entry!(quality::missing_flex),
    entry!(quality::missing_alts),
    entry!(quality::too_many_alts),
    entry!(quality::unused_definition),
    entry!(quality::missing_route),
    entry!(quality::unknown_person),
    entry!(quality::meal_cost),
    entry!(quality::crowded_day),
    (&quality::unused_allow::RULE, reported_elsewhere),
    entry!(schedule::day_order),
    entry!(schedule::wrong_date),
    entry!(schedule::time_runs_backwards),
    entry!(schedule::not_enough_time),
    entry!(schedule::duration_mismatch),
    entry!(schedule::implausible_speed),
    entry!(schedule::distance_too_short),
    entry!(schedule::suspect_overnight),
    entry!(schedule::tight_connection),
    entry!(schedule::flight_after_dive),
    entry!(schedule::double_booked),
    entry!(schedule::clock_change),
    entry!(schedule::route_disconnected),
    entry!(schedule::overfull_day),
    entry!(schedule::wrong_weekday),
    entry!(schedule::past_trip),
    entry!(schedule::stale_status),
    entry!(schedule::two_trips_under_way),
    entry!(schedule::day_gap),
    entry!(schedule::stale_journey),
    entry!(schedule::no_lodging),
    entry!(schedule::repeated_visit),
    entry!(schedule::no_meal),
    entry!(schedule::odd_hours),
    entry!(schedule::odd_meal),
    entry!(world::closed),
    entry!(world::wrong_town),
    entry!(world::wrong_zone),
    entry!(world::misplaced_stop),
    entry!(world::unknown_airport),
    entry!(world::no_land_route),
    entry!(world::misses_sunset),
    entry!(world::after_dark),
    entry!(world::no_darkness),
    entry!(world::public_holiday),
    entry!(policy::over_budget),
    entry!(policy::missing_rate),
    entry!(policy::non_refundable),
    entry!(policy::too_many_connections),
    entry!(policy::request_mismatch),
    (&policy::weakened::RULE, reported_elsewhere),
    entry!(policy::open_question),
    entry!(policy::secret_in_text),
];

/// Every rule, in the order of the manual.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    REGISTRY.iter().map(|(rule, _)| *rule)
}

/// The rule of this name.
///
/// ```
/// assert_eq!(oitin_core::rules::rule("missing-note")?.group(), oitin_core::diagnostic::Group::Quality);
/// assert!(oitin_core::rules::rule("missing-nose").unwrap_err().to_string().contains("missing-note"));
/// # Ok::<(), oitin_core::rules::SettingError>(())
/// ```
pub fn rule(name: &str) -> Result<&'static Rule, SettingError> {
    rules().find(|rule| rule.name() == name).ok_or_else(|| SettingError::unknown(name))
}

/// Takes out the finding that holds only if another trip is checked too.
pub fn take_two_trips_under_way(findings: &mut Findings) -> Option<Diagnostic> {
    let is_held =
        |finding: &crate::diagnostic::Stored| *finding.shared.rule == schedule::two_trips_under_way::RULE;
    let held = findings.iter().find(|finding| is_held(finding))?.get();
    findings.retain(|finding| !is_held(finding));
    Some(held)
}

/// What the rules had too little to go on for.
pub fn coverage(context: &Context<'_>) -> Coverage {
    let gaps = policy::missing_rate::gaps(context).into_iter().chain(policy::request_mismatch::gaps(context));
    Coverage::of(context.timeline, gaps)
}

/// [`coverage`], for a trip with no policy or request but its own.
pub fn own_coverage(timeline: &Timeline<'_>) -> Coverage {
    with_own_context(timeline, coverage)
}

fn with_own_context<T>(timeline: &Timeline<'_>, run: impl FnOnce(&Context<'_>) -> T) -> T {
    let (maybe_used, policy) = (&HashSet::new(), &Policy::default());
    run(&Context { source: None, timeline, maybe_used, policy, request: None, is_whole: true, today: None })
}

pub fn check(context: &Context<'_>, findings: &mut Findings) {
    REGISTRY.iter().for_each(|(_, check)| check(context, findings));
}

/// Whether the rules find an error in a trip's times. `allowed` names the rules and groups that are turned off.
pub fn has_impossible_times(timeline: &Timeline<'_>, allowed: &[String]) -> bool {
    let is_allowed =
        |rule: &Rule| allowed.iter().any(|name| name == rule.name() || name == rule.group().name());
    let mut findings = Findings::default();
    for (rule, check) in REGISTRY {
        let is_about_times = matches!(rule.group(), Group::Schedule | Group::World);
        if is_about_times && rule.severity() == Severity::Error && !is_allowed(rule) {
            with_own_context(timeline, |context| check(context, &mut findings));
        }
    }
    findings.iter().any(|finding| finding.severity == Severity::Error)
}

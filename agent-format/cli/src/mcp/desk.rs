//! One call on one trip: finding its version, and keeping the next.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::{Result, anyhow, bail};
use oitin_engine::embed::{Edited, Options, Verdict};
use oitin_engine::{Change, Checked, Document, Finding, Listener, Outcome, locate};
use oitin_maps::MapSet;
use serde::Serialize;
use serde_json::{Value, json};

use super::arguments::OfATrip;
use super::shelf::{Kept, Shelf, Version};
use crate::args::Sources;
use crate::sources;

/// More would cost what the handle saves. The rest come once these are mended.
const MOST_FINDINGS: usize = 30;
const WEAKENED: &str = "weakened";

#[derive(Default)]
pub struct Desk {
    pub sources: Sources,
    pub shelf: Mutex<Shelf>,
    /// The maps of the extracts that were named, once they have been read.
    pub extracts: OnceLock<MapSet>,
}

/// The trip of a call, and the call's options.
pub struct Call {
    pub version: Version,
    pub options: Options,
    pub is_by_handle: bool,
}

pub fn options(arguments: &impl Serialize) -> Result<Options> {
    let now = jiff::Timestamp::try_from(std::time::SystemTime::now())?.as_second();
    Ok(Options { now: Some(now), ..Options::from_json(&json!(arguments).to_string())? })
}

fn title(text: &str) -> Option<String> {
    Document::read(text, &Default::default()).trip().map(|trip| trip.name.clone())
}

impl Desk {
    pub fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The store is opened for each call, as the user may add to it meanwhile.
    pub fn maps(&self) -> Result<MapSet> {
        if let Some(maps) = self.extracts.get() {
            return Ok(maps.clone());
        }
        let maps = sources::maps(&self.sources)?;
        Ok(if self.sources.has_any() { self.extracts.get_or_init(|| maps).clone() } else { maps })
    }

    pub fn open(&self, arguments: &impl OfATrip) -> Result<Call> {
        let mut options = options(arguments)?;
        let (trip, text) = arguments.trip_and_text();
        let mut version = match (trip, text) {
            (None, None) => {
                bail!("give `trip`, the handle from the last result, or else the whole trip as `text`")
            }
            (Some(handle), None) => self.shelf().trip(handle).map_err(|why| anyhow!(why))?,
            (_, Some(text)) => {
                // Beside a text, `trip` is its last version, or else which of a calendar's trips to take.
                let named = trip.and_then(|handle| self.shelf().trip(handle).ok());
                options.trip = options.trip.or(trip.filter(|_| named.is_none()).map(str::to_owned));
                let title = title(text);
                let request = named.as_ref().and_then(|it| it.request.clone());
                let before = named.or_else(|| self.shelf().newest_with_title(title.as_ref()?));
                let earlier = before.map(|it| [it.text].into_iter().chain(it.earlier).collect());
                Version { text: text.into(), title, request, earlier: earlier.unwrap_or_default() }
            }
        };
        version.request = options.request.take().or(version.request);
        options.request.clone_from(&version.request);
        Ok(Call { version, options, is_by_handle: text.is_none() })
    }

    pub fn check(&self, call: Call) -> Result<Value> {
        let (handle, checked) = self.keep(&call, call.version.text.clone())?;
        let verdict = Verdict::of(&checked, checked.notices(), Listener::Program);
        let mut result = json!(verdict);
        if call.is_by_handle {
            result = json!({"ok": verdict.ok, "not_checked": verdict.not_checked});
            add_findings(&mut result, &verdict.findings, |_| true);
        }
        result["trip"] = json!(handle);
        Ok(result)
    }

    pub fn apply(&self, call: Call, change: &Change) -> Result<Value> {
        let mut engine = Options { since: None, ..call.options.clone() }.engine(&call.version.text)?;
        let maps = if change.may_need_a_map() { self.maps()? } else { MapSet::default() };
        let mut outcome: Outcome = sources::apply(&mut engine, change, &self.sources, &maps)??;
        let news: Vec<String> = outcome.news().diagnostics().map(|it| it.message).collect();
        let handle;
        (handle, outcome.checked) = self.keep(&call, engine.text().into())?;
        let edited = Edited::of(&outcome, Listener::Program);
        let mut result = json!(edited);
        if call.is_by_handle {
            let changes: Vec<String> =
                edited.changes.iter().map(|it| format!("{} {}", it.kind, it.message)).collect();
            result = json!({"result": edited.result, "ok": edited.verdict.ok, "changes": changes});
            result["notices"] = json!(edited.verdict.notices);
            if !edited.choices.is_empty() {
                result["choices"] = json!(Vec::from_iter(edited.choices.iter().map(ToString::to_string)));
            }
            edited.can_drop.then(|| result["can_drop"] = json!(true));
            add_findings(&mut result, &edited.verdict.findings, |it| {
                it.rule == WEAKENED || news.contains(&it.message)
            });
        }
        if let Some(located) = outcome.located {
            (result["stops"], result["routes"]) = (json!(located.stops), json!(located.routes));
            result["credit"] = json!(locate::CREDIT);
            // They would only say the same again.
            result["changes"] = json!([]);
        }
        result["trip"] = json!(handle);
        Ok(result)
    }

    /// Checks the text that follows the call's version, and keeps it. It is held to the version before it, to the first,
    /// and to one whose fact is still bent.
    fn keep(&self, call: &Call, text: Arc<str>) -> Result<(String, Checked)> {
        let Version { text: old, earlier, request, .. } = &call.version;
        let given = call.options.since.as_deref().map(Arc::from);
        let mut earlier: Vec<Arc<str>> =
            given.into_iter().chain([old.clone()]).chain(earlier.clone()).collect();
        earlier.retain(|it| *it != text);
        let check = |since: Option<&Arc<str>>| {
            let engine =
                Options { since: since.map(ToString::to_string), ..call.options.clone() }.engine("")?;
            anyhow::Ok(engine.checker.check("trip", &text))
        };
        let (mut checked, mut bent) = (check(None)?, None);
        for since in &earlier {
            let compared = check(Some(since))?;
            if compared.diagnostics().any(|finding| finding.rule.name() == WEAKENED) {
                (checked, bent) = (compared, Some(since.clone()));
                break;
            }
        }
        let mut earlier: Vec<Arc<str>> = bent.into_iter().chain(earlier.pop()).collect();
        earlier.dedup();
        let version = Version {
            text: checked.text().into(),
            title: title(checked.text()),
            request: request.clone(),
            earlier,
        };
        Ok((self.shelf().keep(Kept::Trip(version)), checked))
    }
}

/// A model that does not hold the text has no use for a line or a column.
fn add_findings(result: &mut Value, findings: &[Finding], is_told: impl Fn(&Finding) -> bool) {
    let line = |it: &Finding| {
        let help = it.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{}[{}]: {}{help}", it.severity, it.rule, it.message)
    };
    let mut told: Vec<&Finding> = findings.iter().filter(|it| is_told(it)).collect();
    told.sort_by_key(|it| (it.rule != WEAKENED, it.severity != "error"));
    told.truncate(MOST_FINDINGS);
    result["findings"] = json!(told.iter().copied().map(line).collect::<Vec<_>>());
    if findings.len() > told.len() {
        result["other_findings"] = json!(findings.len() - told.len());
    }
}

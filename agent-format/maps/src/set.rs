//! Several maps as one, and the engine's needs answered from them.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use oitin_core::world::{Disc, Position};
use oitin_engine::embed::planner::Maps;
use oitin_engine::embed::{Edited, Options};
use oitin_engine::locate::destinations::{Destination, Destinations};
use oitin_engine::locate::find::{Found, Query, local_time};
use oitin_engine::{Answer, Change, Engine, Need, Outcome, Refusal};

use crate::Index;
use crate::format::{Bounds, Layer, position};

/// A town's middle is known to a kilometre, and a hut may be some way from a path.
const FROM_A_STREET_KM: f64 = 2.0;

/// Where two maps disagree, the earlier counts.
#[derive(Clone, Debug, Default)]
pub struct MapSet {
    indices: Vec<Arc<Index>>,
    /// Whether they are all that the user keeps, and were not chosen for this trip.
    is_the_store: bool,
}

impl Index {
    fn has_streets_within(&self, disc: Disc, is_exact: bool) -> Result<bool> {
        let around = Bounds::around(disc);
        if !self.about.bounds.touch(around) {
            return Ok(false);
        }
        let blocks = self.blocks_where(|it| {
            it.layer != Layer::Scenery && it.layer != Layer::Cities && it.bounds.touch(around)
        })?;
        for block in blocks {
            if !is_exact
                || !self
                    .features(&[block], |it| {
                        it.lines.iter().flatten().any(|it| around.hold(*it)).then_some(())
                    })?
                    .is_empty()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl MapSet {
    /// Maps that were given for a trip.
    pub fn given(indices: Vec<Index>) -> Self {
        Self { indices: indices.into_iter().map(Arc::new).collect(), is_the_store: false }
    }

    /// The maps of a store. A trip gets only those that it may be on, as another town has namesakes of its stops.
    pub fn stored(mut indices: Vec<Index>) -> Self {
        indices.sort_by(|a, b| {
            b.about.label.date.cmp(&a.about.label.date).then(a.about.label.name.cmp(&b.about.label.name))
        });
        Self { is_the_store: true, ..Self::given(indices) }
    }

    pub fn indices(&self) -> impl Iterator<Item = &Index> {
        self.indices.iter().map(AsRef::as_ref).filter(|it: &&Index| it.about.timetable.is_none())
    }

    pub fn feeds(&self) -> impl Iterator<Item = &Index> {
        self.indices.iter().map(AsRef::as_ref).filter(|it: &&Index| it.about.timetable.is_some())
    }

    /// With these timetables in place of its own.
    pub fn with_feeds(mut self, feeds: Vec<Index>) -> Self {
        self.indices.retain(|it| it.about.timetable.is_none());
        self.indices.extend(feeds.into_iter().map(Arc::new));
        self
    }

    /// Whether it has no map of streets.
    pub fn is_empty(&self) -> bool {
        self.indices().next().is_none()
    }

    pub fn covers(&self, middle: Position) -> Result<bool> {
        for index in self.indices() {
            if index.has_streets_within(Disc { middle, km: FROM_A_STREET_KM }, true)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Those that no map covers.
    pub fn lacking(&self, destinations: Vec<Destination>) -> Result<Vec<Destination>> {
        let lacking = |it: Destination| {
            self.covers(it.disc.middle).map(|is_covered| (!is_covered).then_some(it)).transpose()
        };
        destinations.into_iter().filter_map(lacking).collect()
    }

    /// The maps that a change to this engine's trip will use.
    pub fn for_the_trip(&self, engine: &Engine) -> Result<Self> {
        let mut chosen = Self { is_the_store: false, ..self.clone() };
        if self.is_the_store && !self.is_empty() {
            let destinations = engine.trip().as_ref().map(Destinations::of).unwrap_or_default();
            chosen.indices.retain(|index| {
                let reaches = |disc: Disc| {
                    index
                        .has_streets_within(Disc { km: disc.km.max(FROM_A_STREET_KM), ..disc }, false)
                        .unwrap_or(true)
                };
                index.about.timetable.is_some()
                    || destinations.may_be_on(position(index.about.bounds.middle()), reaches)
            });
        }
        chosen.indices().try_for_each(Index::check)?;
        Ok(chosen)
    }

    /// Applies a change, and finds out whatever it needs. `ask` answers for servers. The outer error is that of a source.
    pub fn apply(
        &self,
        engine: &mut Engine,
        change: &Change,
        mut ask: impl FnMut(&Need) -> Result<Answer>,
    ) -> Result<Result<Outcome, Refusal>> {
        let maps = if change.may_need_a_map() { self.for_the_trip(engine)? } else { Self::default() };
        (engine.sources.map, engine.sources.timetables) = (!maps.is_empty(), maps.feeds().next().is_some());
        loop {
            let result = engine.apply(change);
            if !matches!(result, Err(Refusal::Waiting)) {
                return Ok(result);
            }
            let answer = match engine.needs().first().context("the change waits for nothing")? {
                Need::Places(search) => Answer::Places(maps.places(search)?),
                Need::Ways(journeys) => Answer::Ways(maps.ways(journeys)?),
                Need::Timetables(travel) => Answer::Timetables(maps.timetables(travel)?),
                other => ask(other)?,
            };
            engine.supply(answer);
        }
    }

    /// [`apply`](Self::apply), with no servers.
    pub fn apply_alone(&self, engine: &mut Engine, change: &Change) -> Result<Result<Outcome, Refusal>> {
        self.apply(engine, change, |_| bail!("there is no server to ask"))
    }

    /// The options for writing a trip as `to`. Only a page needs the maps, so no other format opens them.
    pub fn behind_a_page(
        to: &str,
        options: &Options,
        maps: impl FnOnce() -> Result<Self, Refusal>,
    ) -> Result<Options, Refusal> {
        let mut options = options.clone();
        if to == "html" {
            options.scenery = Some(Arc::new(maps()?));
        }
        Ok(options)
    }

    /// [`find`](Self::find), as a call of the packages.
    pub fn search(&self, words: &str, options: &Options) -> Result<Found, Refusal> {
        let mut query = Query::new(words);
        query.open = options
            .open
            .as_deref()
            .map(local_time)
            .transpose()
            .map_err(|how| Refusal::Wrong(format!("for `open`, {how}")))?;
        query.limit = options.limit.unwrap_or(query.limit);
        self.find(query, options.near.as_deref()).map_err(|error| Refusal::Wrong(format!("{error:#}")))
    }

    /// [`apply_alone`](Self::apply_alone), as a call of the packages.
    pub fn change(&self, text: &str, change: &Change, options: &Options) -> Result<Edited, Refusal> {
        Ok(Edited::of(&self.carry_out(&mut options.engine(text)?, change)?, options.listener()))
    }
}

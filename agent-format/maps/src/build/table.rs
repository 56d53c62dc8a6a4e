//! Eight bytes for each id, at four more for the id itself. A country has tens of millions.

/// Ids that rise, as their distances from the first.
pub(super) struct Run {
    first: i64,
    offsets: Vec<u32>,
    values: Vec<[i32; 2]>,
}

impl Run {
    pub fn all_of(mut entries: Vec<(i64, [i32; 2])>) -> Vec<Self> {
        entries.sort_by_key(|(id, _)| *id);
        let run = |entries: &[(i64, [i32; 2])]| {
            let (offsets, values) =
                entries.iter().map(|(id, value)| ((id - entries[0].0) as u32, *value)).unzip();
            Self { first: entries[0].0, offsets, values }
        };
        entries.chunk_by(|a, b| a.0 >> 32 == b.0 >> 32).map(run).collect()
    }

    fn entries(self) -> impl Iterator<Item = (i64, [i32; 2])> {
        self.offsets.into_iter().map(move |offset| self.first + i64::from(offset)).zip(self.values)
    }

    fn last(&self) -> i64 {
        self.first + self.offsets.last().map_or(0, |offset| i64::from(*offset))
    }
}

pub(super) struct Table(Vec<Run>);

impl Table {
    pub fn new(mut runs: Vec<Run>) -> Self {
        runs.sort_by_key(|run| run.first);
        let is_sorted = runs.windows(2).all(|pair| pair[0].last() < pair[1].first);
        Self(if is_sorted { runs } else { Run::all_of(runs.into_iter().flat_map(Run::entries).collect()) })
    }

    pub fn get(&self, id: i64) -> Option<[i32; 2]> {
        let run = &self.0[self.0.partition_point(|run| run.first <= id).checked_sub(1)?];
        let offset = u32::try_from(id.checked_sub(run.first)?).ok()?;
        run.offsets.binary_search(&offset).ok().map(|at| run.values[at])
    }
}

//! Working on many files at once.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget};
use rayon::prelude::*;

const QUIET_FOR: Duration = Duration::from_secs(1);

/// Does `work` on every core, and returns the results in order. On a terminal, long work shows its progress.
pub fn map<T: Sync, R: Send>(files: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    // Starting the threads would take longer than checking one trip.
    if let [only] = files {
        return vec![work(only)];
    }
    let started = Instant::now();
    let reveal = std::sync::Once::new();
    let bar = ProgressBar::with_draw_target(Some(files.len() as u64), ProgressDrawTarget::hidden());
    let tracked = |file: &T| {
        let result = work(file);
        if started.elapsed() > QUIET_FOR {
            reveal.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        bar.inc(1);
        result
    };
    let results = files.par_iter().map(tracked).collect();
    bar.finish_and_clear();
    results
}

//! Working on many things at once, and showing how far that has got.

use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;

const QUIET_FOR: Duration = Duration::from_secs(1);

/// A bar that appears on a terminal once the work has proved long, and goes when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    reveal: Once,
}

impl Progress {
    pub fn new(length: u64) -> Self {
        let bar = ProgressBar::with_draw_target(Some(length), ProgressDrawTarget::hidden());
        Self { bar, started: Instant::now(), reveal: Once::new() }
    }

    pub fn of_bytes(length: u64) -> Self {
        let progress = Self::new(length);
        let style =
            ProgressStyle::with_template("{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left");
        style.into_iter().for_each(|style| progress.bar.set_style(style));
        progress
    }

    pub fn advance(&self) {
        self.reveal_if_slow();
        self.bar.inc(1);
    }

    pub fn reach(&self, position: u64) {
        self.reveal_if_slow();
        self.bar.set_position(position);
    }

    fn reveal_if_slow(&self) {
        if self.started.elapsed() > QUIET_FOR {
            self.reveal.call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Does `work` on every core, and returns the results in order.
pub fn map<T: Sync, R: Send>(files: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    // Starting the threads would take longer than checking one trip.
    if let [only] = files {
        return vec![work(only)];
    }
    let progress = Progress::new(files.len() as u64);
    let tracked = |file: &T| {
        let result = work(file);
        progress.advance();
        result
    };
    files.par_iter().map(tracked).collect()
}

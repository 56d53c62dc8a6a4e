//! The median time and the peak memory of a process.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

const LEAST_ROUNDS: usize = 9;
/// Calls that take long are not repeated beyond this.
const TOO_LONG: Duration = Duration::from_secs(20);
const MOST_ROUNDS: usize = 101;
const ENOUGH_TIME: Duration = Duration::from_secs(3);

/// A command line, and the exit status that shows it did its work.
#[derive(Clone)]
pub struct Call {
    words: Vec<String>,
    status: i32,
}

pub struct Measured {
    pub seconds: f64,
    megabytes: f64,
}

impl fmt::Display for Measured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:.*} ms, {:.0} MB",
            usize::from(self.seconds < 0.02),
            self.seconds * 1000.0,
            self.megabytes
        )
    }
}

impl Call {
    pub fn new(words: &[&str], status: i32) -> Self {
        Self { words: words.iter().map(ToString::to_string).collect(), status }
    }

    fn run(&self, wrapper: &[&str]) -> Result<f64> {
        let words: Vec<&str> = wrapper.iter().copied().chain(self.words.iter().map(String::as_str)).collect();
        let started = Instant::now();
        let status =
            Command::new(words[0]).args(&words[1..]).stdout(Stdio::null()).stderr(Stdio::null()).status();
        let status = status.with_context(|| format!("cannot run {}", words[0]))?;
        ensure!(status.code() == Some(self.status), "{words:?} ended with {status}");
        Ok(started.elapsed().as_secs_f64())
    }

    /// This run also warms the caches.
    fn peak_megabytes(&self) -> Result<f64> {
        self.run(&["time", "--quiet", "--format=%M", "--output=memory.txt"])?;
        Ok(std::fs::read_to_string("memory.txt")?.trim().parse::<f64>()? * 1024.0 / 1e6)
    }
}

/// The calls take turns, so that whatever else the machine is doing falls on all alike.
pub fn side_by_side(calls: &[Call]) -> Result<Vec<Measured>> {
    let memory: Vec<f64> = calls.iter().map(Call::peak_megabytes).collect::<Result<_>>()?;
    let started = Instant::now();
    let mut times = vec![Vec::new(); calls.len()];
    for _ in (0..MOST_ROUNDS)
        .take_while(|round| started.elapsed() < if *round < LEAST_ROUNDS { TOO_LONG } else { ENOUGH_TIME })
    {
        for (call, times) in calls.iter().zip(&mut times) {
            times.push(call.run(&[])?);
        }
    }
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    Ok(times
        .into_iter()
        .zip(memory)
        .map(|(times, megabytes)| Measured { seconds: median(times), megabytes })
        .collect())
}

//! Asking a server as its operator would wish: by name, slowly, once, and not again after a refusal.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail};
use oitin_engine::locate::{Reply, Request};
use ureq::Agent;
use ureq::http::Response;
use url::Url;

use super::http::{self, is_on_this_machine};

use crate::args::Sources;
use crate::batch::Progress;
use crate::cache;
use crate::console::notice;

/// Forty places with their names in every language take a tenth of this.
const MOST_BYTES: u64 = 4 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const MOST_TRIES: usize = 3;

/// When each server last answered. The MCP server locates many trips, and the rate limit holds across them.
static LAST_REQUESTS: Mutex<BTreeMap<String, Instant>> = Mutex::new(BTreeMap::new());

pub struct Server {
    url: Url,
    agent: Agent,
    interval: Duration,
    reads_cache: bool,
    writes_cache: bool,
}

fn interval(url: &Url, rate: Option<f64>) -> Duration {
    match rate {
        Some(rate) => Duration::from_secs_f64(1.0 / rate),
        None if is_on_this_machine(url) => Duration::ZERO,
        None => Duration::from_secs(1),
    }
}

impl Server {
    pub fn new(url: &Url, sources: &Sources, refresh: bool) -> Self {
        let config = http::settings_for(url)
            .timeout_global(Some(Duration::from_secs(sources.timeout)))
            .http_status_as_error(false)
            // A redirect would send the trip's places to a server that the user did not choose.
            .max_redirects(0);
        Self {
            url: url.clone(),
            agent: config.build().into(),
            interval: interval(url, sources.rate),
            reads_cache: !refresh,
            writes_cache: true,
        }
    }

    /// Its name in messages, without the password or key that its address may hold.
    fn name(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// The reply to each request. It stops at the first that fails.
    pub fn ask(&mut self, requests: &[Request]) -> Result<Vec<Reply>> {
        let progress = Progress::new(requests.len() as u64);
        let reply = |request| {
            progress.advance();
            self.reply_to(request)
                .with_context(|| format!("cannot use {}, so nothing was changed", self.name()))
        };
        requests.iter().map(reply).collect()
    }

    fn reply_to(&mut self, request: &Request) -> Result<Reply> {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{}", self.url.path().trim_end_matches('/'), request.endpoint()));
        url.query_pairs_mut().extend_pairs(request.parameters());
        if self.reads_cache
            && let Some(reply) = cache::get(url.as_str()).and_then(|body| request.read(&body).ok())
        {
            return Ok(reply);
        }
        let body = self.get(&url, request)?;
        let reply = request.read(&body)?;
        if self.writes_cache
            && let Err(error) = cache::put(url.as_str(), &body)
        {
            notice(&self.name(), format!("{error:#}"));
            self.writes_cache = false;
        }
        Ok(reply)
    }

    /// Makes a request once the interval since the last has passed. Other threads wait for the lock meanwhile.
    fn in_turn<T>(&self, request: impl FnOnce() -> T) -> T {
        let mut last_requests = LAST_REQUESTS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(last) = last_requests.get(&self.name()) {
            std::thread::sleep(self.interval.saturating_sub(last.elapsed()));
        }
        let response = request();
        last_requests.insert(self.name(), Instant::now());
        response
    }

    fn get(&self, url: &Url, request: &Request) -> Result<Vec<u8>> {
        let mut tries = 0;
        loop {
            let mut response = self.in_turn(|| self.agent.get(url.as_str()).call())?;
            tries += 1;
            let status = response.status();
            if request.is_answered_by(status.as_u16()) {
                return Ok(response.body_mut().with_config().limit(MOST_BYTES).read_to_vec()?);
            }
            match retry_after(&response) {
                Some(wait) if wait <= LONGEST_WAIT && tries < MOST_TRIES => {
                    notice(&self.name(), format!("it is busy, and asks for a wait of {} s", wait.as_secs()));
                    std::thread::sleep(wait);
                }
                Some(wait) => bail!("it answered {status}, and asks for a wait of {} s", wait.as_secs()),
                None if status.is_redirection() => {
                    bail!("it answered {status}; give the address that it has moved to")
                }
                None => bail!("it answered {status}"),
            }
        }
    }
}

/// How long a busy server asks to be left alone.
fn retry_after<T>(response: &Response<T>) -> Option<Duration> {
    if !matches!(response.status().as_u16(), 429 | 503) {
        return None;
    }
    let value = response.headers().get("retry-after")?.to_str().ok()?.trim();
    match value.parse() {
        Ok(seconds) => Some(Duration::from_secs(seconds)),
        Err(_) => {
            Some(httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).unwrap_or_default())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_or_the_user_lifts_the_limit_of_a_request_a_second() {
        let milliseconds = |url: &str, rate| interval(&url.parse().unwrap(), rate).as_millis();
        assert_eq!(milliseconds("https://maps.example", None), 1000);
        assert_eq!(milliseconds("http://localhost.example", None), 1000);
        assert_eq!(milliseconds("https://maps.example", Some(4.0)), 250);
        assert_eq!(milliseconds("http://[::1]:8080", None), 0);
        assert_eq!(milliseconds("http://127.0.0.1", Some(0.5)), 2000);
    }
}

//! A question for a server, and a reply that is no answer to it.

use std::fmt;

use super::nominatim::{self, Query};
use super::routes::Way;
use super::{Place, valhalla};
use oitin_core::diagnostic::wording::{printable, shortened};

/// A GET request for a server.
#[derive(Clone, Debug)]
pub struct Request {
    pub(super) about: About,
    pub(super) query: Query,
}

/// A server's reply to a request.
#[derive(Debug)]
pub struct Reply(pub(super) Told);

#[derive(Debug)]
pub(super) enum Told {
    Places(usize, Query, Vec<Place>),
    Way(usize, Way),
}

/// The index of a stop or of a route.
#[derive(Clone, Copy, Debug)]
pub(super) enum About {
    Stop(usize),
    Route(usize),
}

impl Request {
    pub(super) fn for_stop(index: usize, query: Query) -> Self {
        Self { about: About::Stop(index), query }
    }

    pub(super) fn for_route(index: usize, query: Query) -> Self {
        Self { about: About::Route(index), query }
    }

    /// Reads the body of the server's reply.
    pub fn read(&self, body: &[u8]) -> Result<Reply, BadReply> {
        Ok(Reply(match self.about {
            About::Stop(index) => {
                let places = nominatim::places(body).map_err(|error| BadReply::new("Nominatim", error))?;
                Told::Places(index, self.query.clone(), places)
            }
            About::Route(index) => {
                Told::Way(index, valhalla::way(body).map_err(|error| BadReply::new("Valhalla", error))?)
            }
        }))
    }

    /// The last part of the address's path, such as `search`.
    pub fn endpoint(&self) -> &str {
        self.query.0
    }

    /// The names and values of the query, not yet encoded.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        self.query.1.iter().map(|(name, value)| (*name, value.as_str()))
    }

    /// Whether a reply with this HTTP status holds an answer. A router says "no road" with 400.
    pub fn is_answered_by(&self, status: u16) -> bool {
        status == 200 || (status == 400 && matches!(self.about, About::Route(_)))
    }
}

/// A reply that is not what the server should give. It says nothing about whether a place exists.
#[derive(Clone, Debug)]
pub struct BadReply(String);

impl BadReply {
    pub(super) fn new(server: &str, cause: impl fmt::Display) -> Self {
        Self(format!(
            "the reply is no answer of a {server} server: {}",
            printable(&shortened(&cause.to_string()))
        ))
    }
}

impl fmt::Display for BadReply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadReply {}

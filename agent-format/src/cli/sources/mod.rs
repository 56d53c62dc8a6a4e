//! Where `locate` gets its facts: an extract on disk, or a server.

pub mod extract;
mod pbf;
pub mod server;
pub mod streets;

//! Where `locate` gets its facts: an extract on disk, or a server.

mod cache;
pub mod extract;
pub mod server;

//! Where `locate` gets its facts: an extract on disk, or a server.

pub mod extract;
pub mod server;

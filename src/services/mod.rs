//! Everything that crosses the network.

pub mod chat;
pub mod http;

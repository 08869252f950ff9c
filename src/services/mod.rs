//! Everything that crosses the network.

pub mod chat;
pub mod download;
pub mod http;

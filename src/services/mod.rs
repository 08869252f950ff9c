//! Everything that crosses the network.

pub mod http;

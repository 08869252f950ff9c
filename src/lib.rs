//! zhike turns a topic, a document or a teacher's deck into a narrated, subtitled course video.
//!
//! The modules stand in dependency order: none imports one that is declared after it.

pub mod units;

pub mod error;

pub mod label;

pub mod progress;

mod ahead;

pub mod store;

pub mod config;

pub mod services;

pub mod media;

pub mod canvas;

pub mod documents;

pub mod outline;

pub mod deck;

pub mod script;

pub mod voice;

pub mod presenter;

pub mod video;

pub mod pipeline;

pub mod skill;

pub mod review;

pub mod cli;

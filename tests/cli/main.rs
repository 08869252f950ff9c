//! The real binary, run as teachers and agents run it. A double stands in for the voice, except
//! where a test says otherwise.
#![cfg(unix)]

#[path = "../doubles/chat.rs"]
mod chat;
#[path = "../doubles/speech.rs"]
mod speech;

mod agents;
mod batch;
mod browser;
mod crashes;
mod decks;
mod desk;
mod edits;
mod files;
mod lessons;
mod manual;
mod review;
mod scale;
mod settings;

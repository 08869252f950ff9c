//! Reading and drawing decks. The decks are made here, so each shows one thing.

mod decks;
mod forms;
mod looks;
mod motion;
mod reading;
mod real;
mod refusals;

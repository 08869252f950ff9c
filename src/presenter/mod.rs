//! Speech becomes pictures of a presenter.

mod performance;

pub use performance::{Performance, Performer, Shape};

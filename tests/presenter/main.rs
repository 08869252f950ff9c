//! The presenter as the pipeline meets it: drawn, stored, moved by engines, and in a finished MP4.

mod drawn;
#[path = "../doubles/duix.rs"]
mod duix;
mod engines;
mod finished;
mod likeness;
mod programs;
mod support;

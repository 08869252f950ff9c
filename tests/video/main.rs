//! Finished videos, as FFmpeg, OpenH264 and Chromium see them.

mod clips;
mod delivery;
mod media;
mod openh264;
mod picture;
mod players;
mod sound;
mod support;

//! Settings: flags, a lesson's saved options, the environment and the config file meet here.

mod folders;
mod services;

pub use folders::{config_folder, data_folder};
pub use services::{AvatarEngine, AvatarSettings, ChatSettings, Secret, Tts, VoiceSettings};

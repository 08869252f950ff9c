//! Settings: flags, a lesson's saved options, the environment and the config file meet here.

pub mod file;
mod folders;
mod layer;
mod options;
mod services;
mod settings;

pub use folders::{config_folder, data_folder, lexicon_file, user_path};
pub use layer::Layer;
pub use options::Options;
pub use services::{
    AvatarEngine, AvatarSettings, ChatSettings, Secret, Tts, VoiceSettings, is_loopback,
};
pub use settings::Settings;

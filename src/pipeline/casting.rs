//! Keeps the built-in voice and the built-in character in step where only one of them was chosen,
//! so that a man is not seen speaking with a woman's voice, or the other way round.

use super::Mode;
use crate::config::{AvatarEngine, AvatarSettings, Settings, Tts, VoiceSettings};
use crate::error::Result;
use crate::script::Language;
use crate::{presenter, voice};

/// A lesson's voice and, in `pro`, its presenter.
pub fn performers(
    settings: &Settings,
    mode: Mode,
    language: Language,
) -> Result<(VoiceSettings, Option<AvatarSettings>)> {
    let mut speech = settings.voice()?;
    let mut avatar = (mode == Mode::Pro).then(|| settings.presenter()).transpose()?;
    if let Some(avatar) = &mut avatar {
        cast(&mut speech, avatar, language);
    }
    Ok((speech, avatar))
}

fn cast(speech: &mut VoiceSettings, avatar: &mut AvatarSettings, language: Language) {
    if speech.engine != Tts::Local || avatar.engine != AvatarEngine::Builtin {
        return;
    }
    let mut characters = presenter::built_in().iter();
    match (&speech.voice, &avatar.avatar) {
        (None, Some(name)) => {
            let character = characters.find(|character| character.name.eq_ignore_ascii_case(name));
            let mut suited = character.into_iter().flat_map(|character| &character.voices);
            let speaks = |name: &&String| {
                voice::built_in(name).is_some_and(|voice| voice.language == language)
            };
            speech.voice = suited.find(speaks).cloned();
        }
        (Some(name), None) if avatar.style.is_none() => {
            let suited = |voice: &voice::Voice| {
                characters.find(|character| character.voices.contains(&voice.name))
            };
            avatar.avatar =
                voice::built_in(name).and_then(suited).map(|character| character.name.clone());
        }
        _ => {}
    }
}

#[test]
fn the_one_that_was_left_open_follows_the_one_that_was_chosen() {
    let cast = |voice: Option<&str>, avatar: Option<&str>, language| {
        let mut speech = VoiceSettings { voice: voice.map(Into::into), ..VoiceSettings::default() };
        let mut avatar =
            AvatarSettings { avatar: avatar.map(Into::into), ..AvatarSettings::default() };
        cast(&mut speech, &mut avatar, language);
        format!("{}/{}", speech.voice.unwrap_or_default(), avatar.avatar.unwrap_or_default())
    };
    assert_eq!(cast(None, None, Language::Chinese), "/");
    assert_eq!(cast(None, Some("mei"), Language::Chinese), "/mei");
    assert_eq!(cast(None, Some("song"), Language::Chinese), "zm_yunyang/song");
    assert_eq!(cast(None, Some("song"), Language::English), "am_michael/song");
    assert_eq!(cast(Some("yunjian"), None, Language::Chinese), "yunjian/zhu");
    assert_eq!(cast(Some("xiaoyi"), Some("bai"), Language::Chinese), "xiaoyi/bai");
}

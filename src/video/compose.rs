//! A shot, frame by frame. Each layer says what it changed, and only that is composed again.

use image::RgbaImage;

use super::clips::{Player, Playing, When};
use super::lettering::{self, Lettering};
use super::paint;
use super::scenery::Scenery;
use crate::canvas::Stage;
use crate::error::Result;
use crate::media::Yuv;
use crate::presenter::Performance;
use crate::script::Cue;
use crate::units::{FRAME_RATE, Frames, Rect, Samples};

/// GB 45438 asks for at least two seconds.
const LABEL_LENGTH: Frames = Frames(5 * FRAME_RATE as u64);

/// Everything that is seen during one slide. Moments count from the slide's start.
pub struct Shot<'a> {
    /// That of the slide's [`super::Sound`].
    pub length: Frames,
    /// In order. They are shown if the stage has a band for them.
    pub cues: &'a [Cue],
    /// When each step is taken, in order.
    pub steps: &'a [Samples],
    /// The slide after so many steps, opaque, at the size of its place on the stage.
    pub pictures: &'a dyn Fn(usize) -> Result<RgbaImage>,
    /// The last picture of the slide before, and its stage.
    pub fade_from: Option<(&'a RgbaImage, &'a Stage)>,
    pub clips: &'a [Playing],
    /// Shown if the stage has a place for it, whose size its pictures have.
    pub presenter: Option<&'a mut Performance>,
    /// Whether it opens with the "AI生成" label.
    pub label: bool,
}

impl<'a> Shot<'a> {
    /// A slide with nothing on it that moves.
    pub fn still(length: Frames, pictures: &'a dyn Fn(usize) -> Result<RgbaImage>) -> Self {
        Self {
            length,
            cues: &[],
            steps: &[],
            pictures,
            fade_from: None,
            clips: &[],
            presenter: None,
            label: false,
        }
    }
}

pub struct Composer<'a> {
    /// The frame that comes next.
    frame: Frames,
    scenery: Scenery<'a>,
    players: Vec<Player<'a>>,
    presenter: Option<(&'a mut Performance, Rect)>,
    /// The cues that have not ended.
    cues: &'a [Cue],
    band: Option<Rect>,
    subtitle: Option<(&'a str, Lettering)>,
    label: Option<Lettering>,
    picture: RgbaImage,
    pub(super) yuv: Yuv,
}

impl<'a> Composer<'a> {
    pub fn new(shot: Shot<'a>, stage: &Stage) -> Result<Self> {
        let scenery = Scenery::new(&shot, stage)?;
        Ok(Self {
            frame: Frames(0),
            players: shot.clips.iter().filter_map(|clip| Player::new(clip, stage)).collect(),
            presenter: shot.presenter.zip(stage.presenter),
            cues: shot.cues,
            band: stage.subtitles,
            subtitle: None,
            label: shot.label.then(|| lettering::label(&scenery.picture, stage.presenter)),
            scenery,
            picture: RgbaImage::new(stage.frame.width, stage.frame.height),
            yuv: Yuv::new(stage.frame),
        })
    }

    /// Composes the next frame, and says whether it differs from the last.
    pub fn advance(&mut self) -> Result<bool> {
        let frame = self.frame;
        self.frame += Frames(1);
        let mut changes = Vec::from_iter(self.scenery.advance(frame)?);
        for player in &mut self.players {
            changes.extend(player.advance(match &player.clip.when {
                When::FromStep(step) => self.scenery.has_reached(*step),
                When::Once(span) => span.contains(&frame),
            })?);
        }
        if let Some((presenter, place)) = &mut self.presenter {
            presenter.next_frame()?;
            changes.extend(presenter.changed().map(|part| paint::within(*place, part)));
        }
        self.advance_subtitle(frame, &mut changes);
        changes.extend(self.label.take_if(|_| frame >= LABEL_LENGTH).map(|label| label.place));

        let all = paint::placed(&self.picture, 0, 0);
        if frame == Frames(0) {
            changes = vec![all];
        }
        for area in changes.iter().filter_map(|&area| paint::intersection(area, all)) {
            self.repaint(area);
        }
        Ok(!changes.is_empty())
    }

    /// Takes on the cues and steps of `shot`, unless they would have shown in the frames so far.
    pub(super) fn retime(&mut self, shot: &Shot<'a>) -> bool {
        self.cues = shot.cues;
        let missed = |cue: &Cue| self.band.is_some() && cue.span.start.nearest_frame() < self.frame;
        self.scenery.schedule(shot) == 0 && !self.cues.first().is_some_and(missed)
    }

    /// The latest frame.
    pub fn picture(&self) -> &RgbaImage {
        &self.picture
    }

    /// The first frame that shows nothing of the slide before.
    pub(super) fn settled(&self) -> Frames {
        self.scenery.settled
    }

    /// Whether a video, as opposed to a GIF, is playing in the latest frame.
    pub(super) fn shows_footage(&self) -> bool {
        let filmed = |player: &Player| matches!(player.clip.when, When::Once(_));
        self.players.iter().any(|player| player.picture.is_some() && filmed(player))
    }

    fn advance_subtitle(&mut self, frame: Frames, changes: &mut Vec<Rect>) {
        let Some(band) = self.band else { return };
        let over = self.cues.iter().take_while(|cue| cue.span.end.nearest_frame() <= frame).count();
        self.cues = &self.cues[over..];
        let cue = self.cues.first().filter(|cue| cue.span.start.nearest_frame() <= frame);
        let text = cue.map(|cue| cue.text.trim()).filter(|text| !text.is_empty());
        if text != self.subtitle.as_ref().map(|(shown, _)| *shown) {
            let new = text.map(|text| (text, lettering::subtitle(text, band)));
            let both = [&self.subtitle, &new].into_iter().flatten();
            changes.extend(both.map(|(_, lettering)| lettering.place));
            self.subtitle = new;
        }
    }

    fn repaint(&mut self, area: Rect) {
        paint::copy(&self.scenery.picture, area, &mut self.picture, area);
        let clips = self.players.iter().filter_map(|p| Some((p.picture.as_ref()?, p.place)));
        let presenter =
            self.presenter.iter().map(|(presenter, place)| (presenter.picture(), *place));
        let words = self.subtitle.iter().map(|(_, lettering)| lettering).chain(&self.label);
        let words = words.map(|lettering| (&lettering.picture, lettering.place));
        for (layer, place) in clips.chain(presenter).chain(words) {
            paint::over(&mut self.picture, area, layer, place);
        }
        self.yuv.update(&self.picture, area);
    }
}

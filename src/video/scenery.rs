//! The bottom layer of a shot: the slide on its backdrop, fading in and gaining its points.

use anyhow::ensure;
use image::RgbaImage;

use super::sound::BLOCK;
use super::{Shot, paint, poster};
use crate::canvas::Stage;
use crate::error::Result;
use crate::units::{Frames, Rect};

/// Frames from one slide to the next, and for a point to appear.
const SLIDE_FADE: u32 = 7;
const STEP_FADE: u32 = 4;

pub struct Scenery<'a> {
    pub picture: RgbaImage,
    /// The steps that have been taken.
    pub step: usize,
    pictures: &'a dyn Fn(usize) -> Result<RgbaImage>,
    moments: Vec<Frames>,
    place: Rect,
    fade: Option<Fade>,
    /// The first frame that shows nothing of the slide before.
    pub settled: Frames,
}

struct Fade {
    area: Rect,
    from: RgbaImage,
    to: RgbaImage,
    shown: u32,
    length: u32,
}

impl<'a> Scenery<'a> {
    pub fn new(shot: &Shot<'a>, stage: &Stage) -> Result<Self> {
        let mut scenery = Self {
            picture: RgbaImage::default(),
            step: 0,
            pictures: shot.pictures,
            moments: Vec::new(),
            place: stage.slide,
            fade: None,
            settled: Frames(0),
        };
        scenery.step = scenery.schedule(shot);
        scenery.picture = poster(&scenery.draw()?, stage);
        if let Some((slide, earlier)) = shot.fade_from.filter(|(_, old)| old.frame == stage.frame) {
            let first = std::mem::replace(&mut scenery.picture, poster(slide, earlier));
            scenery.fade_to(first, paint::whole(stage.frame), SLIDE_FADE);
            scenery.settled =
                Frames(scenery.fade.as_ref().map_or(0, |fade| fade.length - 1).into());
        }
        Ok(scenery)
    }

    /// Takes on the shot's steps, and says how many of them its first frame shows.
    pub fn schedule(&mut self, shot: &Shot) -> usize {
        // However late a step is placed, the shot ends on the finished slide.
        let latest = shot.length - BLOCK;
        self.moments = shot.steps.iter().map(|step| step.nearest_frame().min(latest)).collect();
        self.due(Frames(0))
    }

    /// Moves on to `frame`, and gives the part that changed. A step waits for a running fade.
    pub fn advance(&mut self, frame: Frames) -> Result<Option<Rect>> {
        if self.fade.is_none() && self.due(frame) > self.step {
            self.step = self.due(frame);
            self.fade_to(self.draw()?, self.place, STEP_FADE);
        }
        let Some(fade) = &mut self.fade else { return Ok(None) };
        fade.shown += 1;
        let (area, share) = (fade.area, 256 * fade.shown / fade.length);
        paint::mix(&mut self.picture, area, &fade.from, &fade.to, share);
        self.fade.take_if(|fade| fade.shown == fade.length);
        Ok(Some(area))
    }

    /// Whether the slide has taken `step` steps, or all that it has.
    pub fn has_reached(&self, step: usize) -> bool {
        self.step >= step.min(self.moments.len())
    }

    fn due(&self, frame: Frames) -> usize {
        self.step + self.moments[self.step..].iter().take_while(|&&moment| moment <= frame).count()
    }

    fn draw(&self) -> Result<RgbaImage> {
        let slide = (self.pictures)(self.step)?;
        let wanted = (self.place.width, self.place.height);
        ensure!(slide.dimensions() == wanted, "页面图的尺寸不是 {}×{}", wanted.0, wanted.1);
        Ok(slide)
    }

    fn fade_to(&mut self, new: RgbaImage, place: Rect, length: u32) {
        self.fade = paint::difference(&self.picture, place, &new).map(|part| {
            let area = paint::within(place, part);
            let (from, to) = (paint::crop(&self.picture, area), paint::crop(&new, part));
            Fade { area, from, to, shown: 0, length }
        });
    }
}

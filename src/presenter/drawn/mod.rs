//! The illustrated presenter, which needs no service and no graphics card.

mod character;
mod lips;
mod motion;
mod puppet;
mod sprite;

use std::sync::{Arc, Mutex, PoisonError};
use std::vec;

pub use character::{Character, built_in};
use image::RgbaImage;
use lips::Mouth;
use motion::{Eyes, Pose};
use puppet::Puppet;

use super::style::Colour;
use super::{Performance, Performer};
use crate::canvas::Shape;
use crate::error::Result;
use crate::units::{Rect, Size};
use crate::voice::Narration;

pub struct Drawn {
    pub character: Character,
    backdrop: Colour,
    /// The latest one: slide after slide asks for the same size.
    puppet: Mutex<Option<(Size, Shape, Arc<Puppet>)>>,
}

impl Drawn {
    pub fn new(character: Character, backdrop: Colour) -> Self {
        Self { character, backdrop, puppet: Mutex::default() }
    }

    pub fn perform(&self, narration: &Narration, size: Size, shape: Shape) -> Result<Performance> {
        self.play(motion::plan(narration), size, shape)
    }

    /// One frame for each shape of the mouth, the first of them at rest; one has the eyes shut.
    pub fn expressions(&self, size: Size, shape: Shape) -> Result<Performance> {
        use Mouth::*;
        let poses = [Rest, A, O, E, I, U, F, S, M].map(|mouth| {
            let eyes = if mouth == M { Eyes::Closed } else { Eyes::Open };
            Pose { mouth, eyes, ..Pose::default() }
        });
        self.play(poses.into(), size, shape)
    }

    fn play(&self, poses: Vec<Pose>, size: Size, shape: Shape) -> Result<Performance> {
        let mut latest = self.puppet.lock().unwrap_or_else(PoisonError::into_inner);
        let puppet = match latest.take().filter(|kept| (kept.0, kept.1) == (size, shape)) {
            Some((.., puppet)) => puppet,
            None => Arc::new(Puppet::new(&self.character, size, shape, self.backdrop)?),
        };
        *latest = Some((size, shape, puppet.clone()));
        let picture = RgbaImage::new(size.width, size.height);
        Ok(Performance::new(Animation { puppet, poses: poses.into_iter(), shown: None, picture }))
    }
}

struct Animation {
    puppet: Arc<Puppet>,
    poses: vec::IntoIter<Pose>,
    shown: Option<Pose>,
    picture: RgbaImage,
}

impl Performer for Animation {
    fn advance(&mut self) -> Result<Option<Rect>> {
        let Some(pose) = self.poses.next() else { return Ok(None) };
        Ok(self.puppet.draw(&mut self.picture, self.shown.replace(pose), pose))
    }

    fn picture(&self) -> &RgbaImage {
        &self.picture
    }
}

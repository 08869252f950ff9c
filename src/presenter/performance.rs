//! What a presenter hands to the video: one slide's pictures, made one at a time so that memory
//! does not grow with length.

use image::RgbaImage;

use crate::error::Result;
use crate::units::Rect;

/// Something that moves: a drawn character or a film.
pub trait Performer: Send {
    /// Moves on by one frame, and gives the part of the picture that changed, if any did.
    fn advance(&mut self) -> Result<Option<Rect>>;

    /// Premultiplied RGBA.
    fn picture(&self) -> &RgbaImage;
}

/// One slide's presenter, frame by frame. Past its end it holds its last picture.
pub struct Performance {
    performer: Box<dyn Performer>,
    changed: Option<Rect>,
}

impl Performance {
    pub fn new(performer: impl Performer + 'static) -> Self {
        Self { performer: Box::new(performer), changed: None }
    }

    /// Call once for each frame. The picture is premultiplied RGBA of the size that was asked
    /// for; `None` means that it is the same as the last one, and never comes first.
    pub fn next_frame(&mut self) -> Result<Option<&RgbaImage>> {
        self.changed = self.performer.advance()?;
        Ok(self.changed.map(|_| self.performer.picture()))
    }

    /// The current frame, whether or not it has just changed.
    pub fn picture(&self) -> &RgbaImage {
        self.performer.picture()
    }

    /// The part of the current frame that differs from the one before; often just the mouth.
    pub fn changed(&self) -> Option<Rect> {
        self.changed
    }
}

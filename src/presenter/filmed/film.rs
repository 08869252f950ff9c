//! Clips of a real person, played one after another and fitted into the presenter's rectangle.

use std::path::PathBuf;
use std::vec;

use image::RgbaImage;

use super::screen::Keyer;
use crate::canvas::Shape;
use crate::error::Result;
use crate::media::VideoReader;
use crate::presenter::Performer;
use crate::presenter::card::{Card, share, whole};
use crate::presenter::style::Style;
use crate::units::{Frames, Rect, Size};

/// However narrow a clip and however strong the zoom, no larger picture is made of it.
const LONGEST_SIDE: f32 = 8192.0;

pub struct Clip {
    pub path: PathBuf,
    /// How long it is shown: a longer clip is cut, and a shorter one holds its last picture.
    pub length: Frames,
}

pub struct Film {
    clips: vec::IntoIter<Clip>,
    playing: Option<Playing>,
    size: Size,
    shape: Shape,
    style: Style,
    /// Settled by the first picture.
    finish: Option<(Option<Keyer>, Option<Card>)>,
    picture: RgbaImage,
}

struct Playing {
    reader: VideoReader,
    left: Frames,
    /// Where the rectangle lies in the reader's pictures.
    corner: [usize; 2],
}

impl Film {
    pub fn new(clips: Vec<Clip>, size: Size, shape: Shape, style: Style) -> Result<Self> {
        let picture = RgbaImage::new(size.width, size.height);
        let clips = clips.into_iter();
        let mut film = Self { clips, playing: None, size, shape, style, finish: None, picture };
        film.open_next()?;
        Ok(film)
    }

    fn open_next(&mut self) -> Result<()> {
        self.playing = None;
        let Some(clip) = self.clips.next() else { return Ok(()) };
        let mut reader = VideoReader::open(&clip.path)?;
        let [source, room] = [reader.size(), self.size].map(|size| [size.width, size.height]);
        let filling = |axis: usize| room[axis] as f32 / source[axis] as f32;
        let scale = filling(0).max(filling(1)) * self.style.zoom;
        let scaled = [0, 1].map(|axis| {
            let side = (source[axis] as f32 * scale).min(LONGEST_SIDE);
            ((side / 2.0).round() as u32 * 2).max(room[axis])
        });
        reader.scale_to(Size { width: scaled[0], height: scaled[1] });
        let corner = [0, 1].map(|axis| {
            let start = scaled[axis] as f32 * self.style.focus[axis] - room[axis] as f32 / 2.0;
            (start as usize).min((scaled[axis] - room[axis]) as usize)
        });
        self.playing = Some(Playing { reader, left: clip.length, corner });
        Ok(())
    }

    /// Copies the next frame's part into the picture, if there is a new one.
    fn read(&mut self) -> Result<bool> {
        if self.playing.as_ref().is_some_and(|playing| playing.left == Frames(0)) {
            self.open_next()?;
        }
        let Some(Playing { reader, left, corner: [x, y] }) = &mut self.playing else {
            return Ok(false);
        };
        *left = *left - Frames(1);
        if reader.next_frame()?.is_none() || reader.is_repeat() {
            return Ok(false);
        }
        let source = reader.picture();
        let rows = source.chunks(source.width() as usize * 4).skip(*y);
        for (to, from) in self.picture.chunks_mut(self.size.width as usize * 4).zip(rows) {
            to.copy_from_slice(&from[*x * 4..][..to.len()]);
        }
        Ok(true)
    }
}

impl Performer for Film {
    fn advance(&mut self) -> Result<Option<Rect>> {
        if !self.read()? {
            return Ok(None);
        }
        let (keyer, card) = self.finish.get_or_insert_with(|| {
            let keyer = Keyer::find(&self.picture, self.style.screen);
            let cut_out = keyer.is_some() && self.shape == Shape::Corner;
            (keyer, (!cut_out).then(|| Card::new(self.size, self.shape, self.style.backdrop)))
        });
        if let Some(keyer) = keyer {
            keyer.key(&mut self.picture);
        }
        for pixel in self.picture.as_chunks_mut::<4>().0 {
            match *pixel {
                [.., 255] => {}
                [.., 0] => *pixel = [0; 4],
                [r, g, b, a] => *pixel = [share(r, a), share(g, a), share(b, a), a],
            }
        }
        if let Some(card) = card {
            card.mount(&mut self.picture, whole(self.size));
        }
        Ok(Some(whole(self.size)))
    }

    fn picture(&self) -> &RgbaImage {
        &self.picture
    }
}

//! A character at one size, ready to take any pose.
//!
//! The face moves further than the head's outline, and the hair behind it less, which reads as a
//! head turning in depth. All distances are shares of the head's height, so that a school's own
//! character needs no settings.

use image::RgbaImage;
use resvg::tiny_skia::{self, IntRect, Transform};
use resvg::usvg::Tree;

use super::character::Character;
use super::motion::{Pose, Posture};
use super::sprite::{Sprite, union};
use crate::canvas::Shape;
use crate::error::{Fault, Result};
use crate::presenter::card::Card;
use crate::presenter::style::Colour;
use crate::units::{Rect, Size};

const NOD: f32 = 0.018;
const TURN: f32 = 0.009;
const BROWS: f32 = 0.011;
const BREATH: f32 = 0.007;
const TILT_DEGREES: f32 = 1.7;
/// The width of the circle, in heads.
const PORTRAIT: f32 = 1.8;

pub struct Puppet {
    /// From the back to the front; a layer that shows nothing has no sprite.
    layers: Vec<(&'static str, Option<Sprite>)>,
    head: tiny_skia::Rect,
    /// The bottom of the drawing, which breathing leaves in its place.
    waist: f32,
    frame: IntRect,
    card: Option<Card>,
}

impl Puppet {
    pub fn new(character: &Character, size: Size, shape: Shape, backdrop: Colour) -> Result<Self> {
        let trees = character.layers()?;
        let blank =
            || Fault::input("bad_character", "角色的 head 图层是空白的").hint("请重新导出它");
        let (_, tree) = trees.iter().find(|(name, _)| *name == "head").ok_or_else(blank)?;
        let head = measure(tree).ok_or_else(blank)?;
        let view = framing(tree.size(), head, size, shape);
        let head = head.transform(view).ok_or_else(blank)?;
        let frame = IntRect::from_xywh(0, 0, size.width, size.height).ok_or_else(blank)?;
        let margin = (size.height / 16) as i32;
        let room = frame.make_outset(margin, margin).unwrap_or(frame);
        Ok(Self {
            layers: trees
                .iter()
                .map(|(name, tree)| (*name, Sprite::new(tree, view, room)))
                .collect(),
            head,
            waist: view.ty + view.sy * tree.size().height(),
            frame,
            card: (shape != Shape::Corner).then(|| Card::new(size, shape, backdrop)),
        })
    }

    /// Turns a picture of the pose `before` into one of `pose`, and gives the part that it redrew.
    pub fn draw(&self, picture: &mut RgbaImage, before: Option<Pose>, pose: Pose) -> Option<Rect> {
        let stack = self.stack(pose);
        let clip = match before {
            None => self.frame,
            Some(before) => {
                let old = self.stack(before);
                let gone = old.iter().filter(|layer| !stack.contains(layer));
                let come = stack.iter().filter(|layer| !old.contains(layer));
                gone.chain(come)
                    .filter_map(|&(index, movement)| self.layers[index].1.as_ref()?.reach(movement))
                    .reduce(union)?
                    .intersect(&self.frame)?
            }
        };
        let (x, y) = (clip.x() as u32, clip.y() as u32);
        let area = Rect { x, y, width: clip.width(), height: clip.height() };
        let stride = picture.width() as usize * 4;
        for row in picture.chunks_mut(stride).skip(y as usize).take(area.height as usize) {
            row[x as usize * 4..][..area.width as usize * 4].fill(0);
        }
        for (index, movement) in stack {
            if let Some(sprite) = &self.layers[index].1 {
                sprite.draw(picture, movement, clip);
            }
        }
        if let Some(card) = &self.card {
            card.mount(picture, area);
        }
        Some(area)
    }

    /// The layers that show in a pose, each with its movement.
    fn stack(&self, pose: Pose) -> Vec<(usize, Transform)> {
        let has = |name: &&str| self.layers.iter().any(|(layer, _)| layer == name);
        let [mouth, eyes] =
            [pose.mouth.layers(), pose.eyes.layers()].map(|names| names.iter().copied().find(has));
        let shows = |name: &str| match name.split_once('-') {
            Some(("mouth", _)) => Some(name) == mouth,
            Some(("eyes", _)) => Some(name) == eyes,
            _ => true,
        };
        let names = self.layers.iter().map(|(name, _)| *name).enumerate();
        let shown = names.filter(|(_, name)| shows(name));
        shown.map(|(index, name)| (index, self.movement(name, pose.posture))).collect()
    }

    fn movement(&self, layer: &str, posture: Posture) -> Transform {
        let unit = self.head.height();
        let (neck_x, neck_y) = (self.head.x() + self.head.width() / 2.0, self.head.bottom());
        let lift = posture.breath * BREATH * unit;
        let depth = match layer {
            "body" => {
                let stretch = lift / (self.waist - neck_y).max(unit);
                return Transform::from_row(
                    1.0,
                    0.0,
                    0.0,
                    1.0 + stretch,
                    0.0,
                    -stretch * self.waist,
                );
            }
            "back" => 0.6,
            "head" => 1.0,
            "front" => 1.15,
            _ => 1.35,
        };
        let raised = if layer == "brows" { posture.brows * BROWS } else { 0.0 };
        let (across, down) = (posture.turn * TURN * depth, posture.nod * NOD * depth - raised);
        Transform::from_rotate_at(posture.tilt * TILT_DEGREES, neck_x, neck_y)
            .post_translate(across * unit, down * unit - lift)
    }
}

/// Where a layer's ink is on its canvas.
fn measure(tree: &Tree) -> Option<tiny_skia::Rect> {
    const SIDE: u32 = 200;
    let scale = SIDE as f32 / tree.size().width().max(tree.size().height());
    let view = Transform::from_scale(scale, scale);
    Sprite::new(tree, view, IntRect::from_xywh(0, 0, SIDE, SIDE)?)?.place.transform(view.invert()?)
}

/// From the canvas to the frame. The drawing is cut off at its bottom, which therefore never shows.
fn framing(canvas: tiny_skia::Size, head: tiny_skia::Rect, size: Size, shape: Shape) -> Transform {
    let (width, height) = (size.width as f32, size.height as f32);
    let (across, down) = (width / canvas.width(), height / canvas.height());
    let scale = match shape {
        Shape::Corner => across.min(down),
        Shape::Panel => (across * 1.15).min(down * 0.92),
        Shape::Circle => width.min(height) / (head.height() * PORTRAIT),
    };
    let standing = height - canvas.height() * scale;
    let (middle, y) = match shape {
        Shape::Corner | Shape::Panel => (canvas.width() / 2.0, standing),
        Shape::Circle => {
            let nose = head.y() + head.height() * 0.62;
            (head.x() + head.width() / 2.0, (height / 2.0 - nose * scale).max(standing))
        }
    };
    Transform::from_row(scale, 0.0, 0.0, scale, width / 2.0 - middle * scale, y)
}

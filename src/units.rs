//! Units as types. Time is counted in whole samples or frames, so that nothing drifts.

use std::fmt;
use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Serialize};

/// Samples a second of all sound that passes between modules.
pub const SAMPLE_RATE: u32 = 48_000;
/// Frames a second of every video.
pub const FRAME_RATE: u32 = 25;
const SAMPLES_PER_FRAME: u64 = (SAMPLE_RATE / FRAME_RATE) as u64;

macro_rules! count {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        pub struct $name(pub u64);

        impl Add for $name {
            type Output = Self;
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl AddAssign for $name {
            fn add_assign(&mut self, other: Self) {
                self.0 += other.0;
            }
        }

        /// Stops at zero.
        impl Sub for $name {
            type Output = Self;
            fn sub(self, other: Self) -> Self {
                Self(self.0.saturating_sub(other.0))
            }
        }
    };
}

count!(
    /// A moment or a length, at [`SAMPLE_RATE`].
    Samples
);
count!(
    /// A moment or a length, at [`FRAME_RATE`].
    Frames
);

impl Samples {
    pub const fn from_millis(millis: u64) -> Self {
        Self(millis * SAMPLE_RATE as u64 / 1000)
    }

    pub const fn millis(self) -> u64 {
        self.0 * 1000 / SAMPLE_RATE as u64
    }

    /// For showing to people, never for counting.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / f64::from(SAMPLE_RATE)
    }

    pub const fn nearest_frame(self) -> Frames {
        Frames((self.0 + SAMPLES_PER_FRAME / 2) / SAMPLES_PER_FRAME)
    }
}

impl Frames {
    pub const fn samples(self) -> Samples {
        Samples(self.0 * SAMPLES_PER_FRAME)
    }
}

/// A slide's number as WPS shows it: from 1, with hidden slides counted.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
)]
pub struct SlideNumber(pub u32);

impl SlideNumber {
    pub fn from_index(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    /// The name of this slide's frame, recording and checkpoint entry.
    pub fn stem(self) -> String {
        format!("slide_{:02}", self.0)
    }
}

impl fmt::Display for SlideNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A size in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

/// A rectangle in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    pub fn size(self) -> Size {
        Size { width: self.width, height: self.height }
    }
}

/// A rectangle in fractions of a slide's width and height.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Area {
    pub const WHOLE: Self = Self { left: 0.0, top: 0.0, right: 1.0, bottom: 1.0 };

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }
}

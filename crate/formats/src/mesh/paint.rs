//! What colour and kind a mesh has at each point.

use std::collections::BTreeMap;
use std::rc::Rc;

use cairn_world::Kind;
use glam::{Affine2, Vec2, Vec3, Vec4};

use crate::Error;
use crate::colour::{to_linear, to_srgb};
use crate::error::Limit;
use crate::picture::Picture;

/// About sixteen of 4,096 × 4,096. It bounds the time that decoding takes.
const PIXELS: Limit =
    Limit { what: "pixels in its textures", most: 1 << 28, advice: ", so make them smaller" };
/// Textures are shrunk until they would all fit in a square of this side, which takes 64 MiB.
const SHEET_SIDE: usize = 4096;
/// Textures that cannot be read are named up to this many, and then the file is refused.
const FAILURES: Limit =
    Limit { what: "textures that are missing or cannot be read", most: 64, advice: "" };

/// What is less opaque than the first is left out, and than the second is glass.
const GLASS: [f32; 2] = [0.05, 0.9];
/// A surface that gives off this much light glows.
const GLOW_MIN: f32 = 0.25;

/// What a texture does past its edges.
#[derive(Clone, Copy, Default)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone)]
pub struct Texture {
    pub picture: Rc<Picture>,
    pub wrap: [Wrap; 2],
    pub transform: Affine2,
}

impl Texture {
    fn sample(&self, uv: Vec2) -> Vec4 {
        let (uv, size) = (self.transform.transform_point2(uv), self.picture.size());
        let [x, y] = [0, 1].map(|axis| {
            let part = match self.wrap[axis] {
                Wrap::Repeat => uv[axis].rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => uv[axis],
            };
            ((part * size[axis] as f32) as u32).min(size[axis] - 1)
        });
        let pixel = Vec4::from(self.picture.get(x, y).map(f32::from)) / 255.0;
        pixel.truncate().map(to_linear).extend(pixel.w)
    }
}

/// What opacity means for a material.
#[derive(Clone, Copy)]
pub enum Alpha {
    Ignored,
    /// What is less opaque is not there.
    Cutoff(f32),
    Blended,
}

/// A material. Its colours are linear.
#[derive(Clone)]
pub struct Paint {
    pub colour: Vec4,
    pub texture: Option<Texture>,
    pub glow: Vec3,
    pub glow_texture: Option<Texture>,
    pub alpha: Alpha,
    pub is_glass: bool,
}

impl Default for Paint {
    fn default() -> Self {
        Self {
            colour: Vec4::ONE,
            texture: None,
            glow: Vec3::ZERO,
            glow_texture: None,
            alpha: Alpha::Ignored,
            is_glass: false,
        }
    }
}

impl Paint {
    /// The kind and the sRGB colour at a point, unless nothing shows there.
    pub fn at(&self, uv: Vec2, tint: Vec4) -> Option<(Kind, [u8; 3])> {
        let sample = |it: &Option<Texture>| it.as_ref().map_or(Vec4::ONE, |it| it.sample(uv));
        let colour = self.colour * tint * sample(&self.texture);
        let glow = self.glow * sample(&self.glow_texture).truncate();
        let (kind, colour) = match self.alpha {
            Alpha::Cutoff(least) if colour.w < least => return None,
            Alpha::Blended if colour.w < GLASS[0] && !self.is_glass => return None,
            _ if glow.max_element() >= GLOW_MIN => (Kind::Glowing, glow),
            Alpha::Blended if colour.w < GLASS[1] => (Kind::Glass, colour.truncate()),
            _ => (if self.is_glass { Kind::Glass } else { Kind::Matte }, colour.truncate()),
        };
        Some((kind, colour.to_array().map(|it| (to_srgb(it) * 255.0).round() as u8)))
    }
}

/// The pictures of one file. Each is decoded once.
pub struct Pictures {
    side_max: u32,
    known: BTreeMap<String, Option<Rc<Picture>>>,
    pixels: u64,
    notes: Vec<String>,
}

impl Pictures {
    /// For at most `count` of them.
    pub fn new(count: usize) -> Self {
        let side_max = (SHEET_SIDE * SHEET_SIDE / count.max(1)).isqrt().max(1) as u32;
        Self { side_max, known: BTreeMap::new(), pixels: 0, notes: Vec::new() }
    }

    /// A mesh keeps its shape without a texture, so one that is missing or bad is only noted.
    pub fn get(
        &mut self,
        name: &str,
        read: impl FnOnce() -> Result<Vec<u8>, Error>,
    ) -> Result<Option<Rc<Picture>>, Error> {
        if let Some(known) = self.known.get(name) {
            return Ok(known.clone());
        }
        let decoded = read().and_then(|bytes| {
            // Images may share their data, and that may be mostly padding.
            self.pixels += bytes.len() as u64 / 4;
            Picture::decode(&bytes, &mut self.pixels)
        });
        PIXELS.check(self.pixels)?;
        let picture = match decoded {
            Ok(picture) => {
                let is_large = picture.size().iter().any(|&side| side > self.side_max);
                Some(Rc::new(if is_large { picture.resized(self.side_max) } else { picture }))
            }
            Err(error @ Error::TooMany { .. }) => return Err(error),
            Err(error) => {
                self.notes.push(match error {
                    Error::Missing { name, cause } => {
                        format!("The texture {name:?} {cause}, so its colours are missing.")
                    }
                    _ => format!("The colours of the texture {name:?} are missing: {error}."),
                });
                FAILURES.check(self.notes.len() as u64)?;
                None
            }
        };
        self.known.insert(name.into(), picture.clone());
        Ok(picture)
    }

    pub fn into_notes(self) -> Vec<String> {
        self.notes
    }
}

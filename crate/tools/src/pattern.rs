//! What a tool builds with: one voxel, or several that are mixed.

use cairn_world::{Block, Bounds, Face, Shape, Voxel, WorldPos};
use serde::{Deserialize, Serialize};

use crate::dice;
use crate::words::{self, slip};

const PARTS_MAX: usize = 64;
const PATCH_SIZE: u8 = 6;

/// A voxel for each place. It depends on the place alone, so the same tool twice changes nothing.
///
/// | Spelling | Gives |
/// | --- | --- |
/// | `stone` | That |
/// | `70%stone,30%cobblestone` | A mix. The shares need not add up to 100, and one that is left out is 1. |
/// | `#gradient:stone,snow`, `#gradient[east]:…` | Each in turn, upward unless told |
/// | `#noise:stone,gravel`, `#noise[12]:…` | Patches of about so many voxels |
/// | `^bricks` | Any of those, in the shapes that are there |
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pattern {
    /// Each with the sum of its share and those before. There is at least one.
    parts: Vec<(u32, Voxel)>,
    blend: Blend,
    keeps_shapes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Blend {
    Mix,
    Gradient(Face),
    Noise(u8),
}

impl From<Voxel> for Pattern {
    fn from(voxel: Voxel) -> Self {
        Self { parts: vec![(1, voxel)], blend: Blend::Mix, keeps_shapes: false }
    }
}

impl Pattern {
    /// Reads one, in any case and spacing. An error begins with the word at fault, in quotes.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}').trim().to_ascii_lowercase();
        let rest = text.trim_start_matches('^').trim_start();
        let (blend, list) = match rest.split_once(':') {
            Some((head, list)) if head.starts_with("#gradient") || head.starts_with("#noise") => {
                (Blend::parse(head.trim())?, list)
            }
            _ if rest.starts_with("#gradient") || rest.starts_with("#noise") => {
                return Err(slip(
                    rest,
                    "needs its blocks after a colon, as in #noise:stone,gravel",
                ));
            }
            _ => (Blend::Mix, rest),
        };
        let (mut parts, mut sum) = (Vec::new(), 0);
        for part in words::split(list, |it| it == ',') {
            let (share, name) = match part.split_once('%') {
                Some((share, name)) => {
                    let advice = "needs a share above 0 before its %, as in 70%stone";
                    (
                        words::share(share)
                            .filter(|&it| it > 0)
                            .ok_or_else(|| slip(part, advice))?,
                        name,
                    )
                }
                None => (1000, part),
            };
            if parts.len() == PARTS_MAX {
                return Err(slip(part, "is one too many: a pattern can have 64 blocks"));
            }
            sum += share;
            parts.push((sum, cairn_names::parse(name).map_err(|cause| cause.to_string())?));
        }
        match parts.is_empty() {
            true => Err(slip(&text, "names no block")),
            false => Ok(Self { parts, blend, keeps_shapes: text.starts_with('^') }),
        }
    }

    /// The voxel, if it is the same one everywhere.
    pub fn plain(&self) -> Option<Voxel> {
        (self.parts.len() == 1 && !self.keeps_shapes).then(|| self.parts[0].1)
    }

    pub(crate) fn keeps_shapes(&self) -> bool {
        self.keeps_shapes
    }

    /// Its voxel at a place. A gradient runs across `bounds`.
    pub fn at(&self, at: WorldPos, bounds: Bounds) -> Voxel {
        let (last, luck) = (self.parts[self.parts.len() - 1], || dice::roll(at, 0));
        let along = match self.blend {
            _ if self.parts.len() == 1 => return last.1,
            Blend::Mix => luck(),
            Blend::Noise(size) => dice::patches(at, size.into(), 0),
            Blend::Gradient(face) => {
                let axis = face.axis();
                let layer = f64::from(at.vector()[axis] - bounds.min().vector()[axis]) + 0.5;
                let rise = layer / f64::from(bounds.size()[axis]);
                let blur = (luck() - 0.5) / self.parts.len() as f64;
                blur + if face.is_positive() { rise } else { 1.0 - rise }
            }
        };
        let is_reached = |part: &&(u32, Voxel)| along * f64::from(last.0) < f64::from(part.0);
        self.parts.iter().find(is_reached).unwrap_or(&last).1
    }
}

impl Blend {
    fn parse(head: &str) -> Result<Self, String> {
        let (name, given) = head.split_once('[').unwrap_or((head, ""));
        match (name.trim(), given.trim_end_matches(']').trim()) {
            ("#gradient", "") => Ok(Self::Gradient(Face::Up)),
            ("#gradient", way) => Face::named(way)
                .map(Self::Gradient)
                .ok_or_else(|| slip(way, "is not up, down, north, east, south or west")),
            ("#noise", "") => Ok(Self::Noise(PATCH_SIZE)),
            ("#noise", size) => (size.parse().ok().filter(|&it| it > 0))
                .map(Self::Noise)
                .ok_or_else(|| slip(size, "is not a size from 1 to 255")),
            _ => Err(slip(name, "is neither #gradient nor #noise")),
        }
    }
}

/// What was `found`, in the material and the colour of `paint`. So no doorway is walled up. Air and
/// liquids stay as they are, unless the paint is air.
pub(crate) fn reshaped(found: Voxel, paint: Voxel) -> Voxel {
    match (found.block(), paint.block()) {
        _ if !paint.is_solid() => paint,
        _ if !found.is_solid() => found,
        (Some(block), _) if block.material.is_liquid() => found,
        (Some(block), _) if !block.shape.is_whole() => {
            let material = paint.material().unwrap_or(block.material);
            Block { material, rgb: paint.rgb(), ..block }.voxel()
        }
        (found, Some(paint)) if paint.shape == Shape::Cube || !paint.shape.is_whole() => {
            let pose = found.filter(|it| it.shape == Shape::Cube).map(|it| it.pose);
            Block { shape: Shape::Cube, pose: pose.unwrap_or_default(), ..paint }.voxel()
        }
        _ => paint,
    }
}

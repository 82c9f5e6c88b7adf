//! A view over a ground, from above where players start, and the way that they first look.
//!
//! Each column of pixels walks away from the eye, and paints upward whatever rises over what it
//! has passed. So it costs a few hundred columns of ground, and needs no mesh.

use cairn_world::{Ground, GroundKind, Survey};
use glam::{Vec2, Vec3};

use crate::colour::{self, Pixel, channels, pixel};

const ZENITH: u32 = 0x4c_94e8;
const HAZE: u32 = 0xcc_e2f6;
/// How far down the picture the horizon is.
const HORIZON: f32 = 0.46;
/// The picture's width, at a distance of 1.
const SPREAD: f32 = 1.25;

/// A picture of a ground, drawn a column of pixels at a time.
pub struct Vista {
    survey: Survey,
    eye: Vec3,
    /// How far it sees.
    range: f32,
    size: [usize; 2],
    pixels: Vec<Pixel>,
    drawn: usize,
}

impl Vista {
    /// An empty one, of a width and a height.
    pub fn new(ground: Ground, size: [usize; 2]) -> Self {
        let (eye, range) = match ground.kind {
            GroundKind::Highlands => (Vec3::new(0.0, 52.0, 70.0), 2400.0),
            _ => (Vec3::new(4.0, 26.0, 26.0), 600.0),
        };
        let pixels = vec![[0; 4]; size[0] * size[1]];
        Self { survey: ground.survey(), eye, range, size, pixels, drawn: 0 }
    }

    /// Draws the next column. The last call gives all the pixels, row by row.
    pub fn work(&mut self) -> Option<&[Pixel]> {
        if self.drawn < self.size[0] {
            self.draw(self.drawn);
            self.drawn += 1;
        }
        (self.drawn == self.size[0]).then_some(&self.pixels)
    }

    fn draw(&mut self, column: usize) {
        let [width, height] = self.size;
        let (focus, horizon) = (width as f32 / SPREAD, height as f32 * HORIZON);
        let heading = Vec2::new((column as f32 + 0.5 - width as f32 / 2.0) / focus, -1.0);
        // Rows from `open` down are painted.
        let (mut open, mut distance) = (height, 16.0);
        while distance < self.range && open > 0 {
            let at = (Vec2::new(self.eye.x, self.eye.z) + heading * distance).floor().as_ivec2();
            let Some(top) = self.survey.top_with_trees(at.x, at.y) else { break };
            let row = (horizon + (self.eye.y - top.y as f32 - 1.0) * focus / distance) as usize;
            if row < open {
                // The sun is to the left, and behind.
                let sunward = self.survey.top(at.x - 3, at.y + 2).map_or(top.y, |it| it.y);
                let rise = self.survey.top(at.x, at.y).map_or(0, |it| it.y - sunward);
                let light = (1.0 + 0.07 * rise as f32).clamp(0.66, 1.1);
                let haze = distance / self.range;
                for (down, row) in (row..open).enumerate() {
                    let side =
                        if top.y > top.land_y + 1 { 1.0 - 0.06 * down.min(6) as f32 } else { 1.0 };
                    let colour = colour::of_ground(top) * light * side;
                    self.pixels[row * width + column] = pixel(colour.lerp(channels(HAZE), haze));
                }
                open = row;
            }
            distance += (distance * 1.6 / focus).max(0.4);
        }
        for row in 0..open {
            let from_horizon = ((horizon - row as f32).abs() / horizon).min(1.0);
            self.pixels[row * width + column] =
                pixel(channels(HAZE).lerp(channels(ZENITH), from_horizon));
        }
    }
}

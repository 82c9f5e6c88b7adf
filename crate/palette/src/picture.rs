//! Draws a voxel from above its south-east corner, on the CPU, of the facets that the world has.

use std::sync::OnceLock;

use cairn_mesher::Facet;
use cairn_mesher::pattern::{self, Finish, SIDE, Texel, Tile};
use cairn_world::{Kind, Voxel};
use glam::{IVec3, Vec2, Vec3, Vec4};

use crate::staging::staged;

/// In pixels: twice what the page shows, for smooth edges or for a dense screen.
pub const PICTURE_SIDE: usize = 96;

/// How many sixteenths of a voxel a picture spans at least, so that a torch is smaller than a cube.
const SPAN_MIN: f32 = 21.0;
/// How much of a picture its subject may take.
const FILL: f32 = 0.96;
/// How much one surface of glass hides.
const GLASS_COVER: f32 = 0.42;

/// To the right and downward.
pub(crate) fn project(point: Vec3) -> Vec2 {
    Vec2::new((point.x - point.z) * 0.866, (point.x + point.z) * 0.5 - point.y)
}

/// Rows from the top, of red, green, blue and alpha. The colours are not premultiplied.
pub fn picture(voxel: Voxel) -> Vec<[u8; 4]> {
    let facets = if voxel.is_solid() { staged(voxel) } else { Vec::new() };
    let points = || facets.iter().flat_map(|it| it.0).map(project);
    let (min, max) = (points().fold(Vec2::MAX, Vec2::min), points().fold(Vec2::MIN, Vec2::max));
    let mut canvas = Canvas {
        centre: (min + max) / 2.0,
        scale: FILL * PICTURE_SIDE as f32 / (max - min).max_element().max(SPAN_MIN),
        pixels: vec![(f32::MIN, Vec4::ZERO); PICTURE_SIDE * PICTURE_SIDE],
    };
    // What is opaque, then the far sides of glass, and then its near sides.
    for pass in [(false, true), (true, false), (true, true)] {
        for (corners, facet) in &facets {
            let outward = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
            if pass == (facet.finish.kind == Kind::Glass, outward.element_sum() > 0.0) {
                canvas.draw(*corners, facet, pass.1);
            }
        }
    }
    let bytes = |(_, colour): (f32, Vec4)| {
        let straight = (colour.truncate() / colour.w.max(1e-6)).extend(colour.w * 255.0);
        straight.to_array().map(|it| it as u8)
    };
    canvas.pixels.into_iter().map(bytes).collect()
}

struct Canvas {
    centre: Vec2,
    /// Pixels to a sixteenth of a voxel.
    scale: f32,
    /// How near each is, and its premultiplied colour.
    pixels: Vec<(f32, Vec4)>,
}

impl Canvas {
    fn draw(&mut self, corners: [Vec3; 4], facet: &Facet, is_near: bool) {
        let side = PICTURE_SIDE as f32;
        let flat = corners.map(|it| (project(it) - self.centre) * self.scale + side / 2.0);
        // The diagonals span a triangle too, whichever two of its corners are alike.
        let (one, other) = (flat[2] - flat[0], flat[3] - flat[1]);
        let area = one.perp_dot(other);
        if area.abs() < 0.01 {
            return;
        }
        let min = flat.into_iter().fold(Vec2::MAX, Vec2::min).max(Vec2::ZERO);
        let max = flat.into_iter().fold(Vec2::MIN, Vec2::max).min(Vec2::splat(side - 1.0));
        for y in min.y as usize..=max.y as usize {
            for x in min.x as usize..=max.x as usize {
                let spot = Vec2::new(x as f32, y as f32) + 0.5;
                let is_within =
                    |n: usize| (flat[(n + 1) % 4] - flat[n]).perp_dot(spot - flat[n]) * area >= 0.0;
                if !(0..4).all(is_within) {
                    continue;
                }
                let from = spot - flat[0];
                let point = corners[0]
                    + (corners[2] - corners[0]) * (from.perp_dot(other) / area)
                    + (corners[3] - corners[1]) * (one.perp_dot(from) / area);
                let (nearness, colour) = &mut self.pixels[y * PICTURE_SIDE + x];
                if point.element_sum() > *nearness {
                    let own = shade(facet, point, is_near);
                    *colour = own + *colour * (1.0 - own.w);
                    *nearness = if own.w < 1.0 { *nearness } else { point.element_sum() };
                }
            }
        }
    }
}

/// Premultiplied, with colours up to 255 and alpha up to 1.
fn shade(facet: &Facet, point: Vec3, is_near: bool) -> Vec4 {
    let Finish { tile, is_turned, rgb, kind } = facet.finish;
    let [across, up] = facet.face.plane().map(|axis| point[axis]);
    let (x, y) = if is_turned { (up, across) } else { (across, up) };
    let texel =
        tile.map_or([0, 0, 0, 128], |it| texels(it)[y as usize % SIDE * SIDE + x as usize % SIDE]);
    let colour = Vec3::from(pattern::tint(texel, rgb).map(f32::from));

    let normal = IVec3::from(facet.normal.map(i32::from)).as_vec3().normalize_or_zero();
    let light = (normal * normal).dot(Vec3::new(0.68, 1.04, 0.86));
    let off_centre = ((Vec2::new(x, y) / 16.0).fract() - 0.5).abs().max_element();
    let whitened = |share: f32| colour.lerp(Vec3::splat(255.0), share);
    let (lit, cover) = match kind {
        Kind::Glowing => (whitened(0.45 * (0.5 - off_centre)) * (0.68 + 0.36 * light), 1.0),
        Kind::Glass if is_near && off_centre > 0.46 => (whitened(0.35) * light, 2.0 * GLASS_COVER),
        Kind::Glass => (colour * light, GLASS_COVER),
        _ => (colour * light, 1.0),
    };
    lit.min(Vec3::splat(255.0)).extend(1.0) * cover
}

/// Each tile is worked out when it is first needed.
fn texels(tile: Tile) -> &'static [Texel] {
    static TILES: OnceLock<Vec<OnceLock<Vec<Texel>>>> = OnceLock::new();
    let tiles = TILES.get_or_init(|| Tile::all().map(|_| OnceLock::new()).collect());
    tiles[usize::from(tile.number())]
        .get_or_init(|| (0..SIDE * SIDE).map(|at| tile.texel(at % SIDE, at / SIDE)).collect())
}

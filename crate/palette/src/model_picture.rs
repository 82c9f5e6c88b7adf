//! Draws a model from above its south-east corner, with every voxel as a cube of its colour.

use cairn_world::Model;
use glam::{Vec2, Vec3};

use crate::picture::{PICTURE_SIDE, project};

/// How light the top is, the south side and the east side.
const SHADES: [f32; 3] = [1.0, 0.8, 0.62];

/// Like a [`picture`](crate::picture).
pub fn model_picture(model: &Model) -> Vec<[u8; 4]> {
    let (size, side) = (model.size().as_vec3(), PICTURE_SIDE as f32);
    let span = Vec2::new((size.x + size.z) * 0.866, (size.x + size.z) * 0.5 + size.y);
    let scale = 0.96 * side / span.max_element().max(1.0);
    let mut pixels = vec![(i32::MIN, [0; 4]); PICTURE_SIDE * PICTURE_SIDE];
    for (at, voxel) in model.voxels().filter(|it| it.1.is_solid()) {
        let middle = project(at.as_vec3() + Vec3::splat(0.5) - size / 2.0) * scale + side / 2.0;
        let [from, to] = [-scale, scale]
            .map(|reach| (middle + reach).clamp(Vec2::ZERO, Vec2::splat(side - 1.0)).as_ivec2());
        for (x, y) in (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| (x, y))) {
            // A cube is a hexagon here. One that is smaller than a pixel still gets one.
            let off = (Vec2::new(x as f32, y as f32) + 0.5 - middle) / scale.max(0.75);
            let (slope, pixel) =
                (off.x.abs() / 0.866 / 2.0, &mut pixels[y as usize * PICTURE_SIDE + x as usize]);
            if slope <= 0.5 && off.y.abs() + slope <= 1.0 && at.element_sum() >= pixel.0 {
                let shade =
                    SHADES[if off.y + slope < 0.0 { 0 } else { 1 + usize::from(off.x > 0.0) }];
                let [_, red, green, blue] =
                    voxel.rgb().to_be_bytes().map(|it| (f32::from(it) * shade) as u8);
                *pixel = (at.element_sum(), [red, green, blue, 255]);
            }
        }
    }
    pixels.into_iter().map(|it| it.1).collect()
}

#[cfg(test)]
mod tests {
    use cairn_world::{Kind, Voxel, WorldPos};

    use super::*;

    #[test]
    fn a_pillar_is_tall_and_has_its_top_at_the_top() {
        let colour = |y| Voxel::new(Kind::Matte, if y == 7 { 0xff_0000 } else { 0xff });
        let picture = model_picture(
            &Model::from_voxels((0..8).map(|y| (WorldPos::new(0, y, 0), colour(y)))).unwrap(),
        );
        let at = |x: usize, y: usize| picture[y * PICTURE_SIDE + x];
        assert_eq!(
            [at(48, 6), at(44, 60), at(52, 60), at(20, 48)],
            [[255, 0, 0, 255], [0, 0, 204, 255], [0, 0, 158, 255], [0; 4]]
        );
    }
}

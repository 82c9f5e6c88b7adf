//! What tools are about to do, drawn over the world: ours, and each friend's.

use cairn_mesher::Surface;
use cairn_world::RegionPos;
use glam::{IVec3, Vec4};
use litemap::LiteMap;

use super::camera::Camera;
use super::gl::{Gl, Layer, Program, QuadIndices};
use super::regions::{Part, Regions};

/// Each with its opacity. A ghost shows faintly through what hides it. Then it leaves its depths, so
/// that only its nearest faces are laid over the view.
const PASSES: [(Layer, f32); 3] =
    [(Layer::Overlay, 0.14), (Layer::Veil, 0.0), (Layer::Translucent, 0.72)];

/// By friend. Ours has no key.
#[derive(Default)]
pub struct Ghosts(LiteMap<Option<u64>, Regions>);

impl Ghosts {
    pub fn set(
        &mut self,
        indices: &QuadIndices,
        friend: Option<u64>,
        surfaces: Vec<(RegionPos, Surface)>,
    ) -> Result<(), String> {
        let mut regions = Regions::default();
        self.0.remove(&friend);
        surfaces.into_iter().try_for_each(|(at, it)| regions.set(indices, at, it).map(drop))?;
        (regions.len() > 0).then(|| self.0.insert(friend, regions));
        Ok(())
    }

    /// Ours is slid by `shift`.
    pub fn draw(&self, gl: &Gl, program: &Program, camera: &Camera, shift: IVec3) {
        for (layer, opacity) in PASSES.into_iter().filter(|_| !self.0.is_empty()) {
            gl.set_layer(layer);
            program.set("u_ghost", Vec4::splat(opacity));
            for (friend, regions) in self.0.iter() {
                // Moving the camera the other way moves the ghost.
                let origin = camera.origin - shift.as_dvec3() * f64::from(friend.is_none());
                let moved = Camera { origin, ..*camera };
                for region in regions.seen_by(&moved) {
                    for part in [Part::Opaque, Part::Glass] {
                        region.draw(part, program, &moved, origin);
                    }
                }
            }
        }
    }
}

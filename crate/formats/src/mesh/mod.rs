//! Meshes of triangles on their way in: each format gives a [`Scene`], and that is voxelised.

mod cut;
pub mod gltf;
pub mod obj;
mod paint;
mod voxelise;

use glam::{DMat4, DVec3, Vec2, Vec3, Vec4};

use self::paint::Paint;
pub use self::voxelise::{grid, voxelise};
use crate::Error;
use crate::error::Limit;

const SIMPLIFY: &str = ", so simplify the mesh";
/// Both count each copy of a part.
const TRIANGLES: Limit = Limit { what: "triangles", most: 2_000_000, advice: SIMPLIFY };
const VERTICES: Limit = Limit { what: "vertices", most: 6_000_000, advice: SIMPLIFY };

/// Triangles of one material.
#[derive(Default)]
struct Part {
    positions: Vec<Vec3>,
    /// For each position, or else empty. The top left of a texture is zero.
    uvs: Vec<Vec2>,
    /// The same. They are linear, with opacity.
    colours: Vec<Vec4>,
    /// Anticlockwise as seen from outside.
    triangles: Vec<[u32; 3]>,
    paint: Paint,
}

/// Parts, and the places at which they stand. It is y-up.
pub struct Scene {
    parts: Vec<Part>,
    copies: Vec<(usize, DMat4)>,
    min: DVec3,
    size: DVec3,
}

impl Scene {
    /// Checks that every corner is somewhere, and that there is something to see.
    fn new(parts: Vec<Part>, copies: Vec<(usize, DMat4)>) -> Result<Self, Error> {
        let (mut min, mut max) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for (part, transform) in &copies {
            let Part { positions, triangles, .. } = &parts[*part];
            for &index in triangles.as_flattened() {
                let missing = || Error::damaged("a triangle names a vertex that is not there");
                let at = positions.get(index as usize).ok_or_else(missing)?;
                let at = transform.transform_point3(at.as_dvec3());
                if !at.as_vec3().is_finite() {
                    return Err(Error::damaged("a vertex is at no finite place"));
                }
                (min, max) = (min.min(at), max.max(at));
            }
        }
        if (max - min).max_element() < f32::MIN_POSITIVE.into() {
            return Err(Error::Unsupported("the file has no surfaces to make voxels of".into()));
        }
        Ok(Self { parts, copies, min, size: max - min })
    }

    /// Its sides, as parts of the longest.
    pub fn proportions(&self) -> [f32; 3] {
        (self.size / self.size.max_element()).as_vec3().into()
    }
}

fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

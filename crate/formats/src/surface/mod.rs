//! Models on their way out as meshes.

pub mod glb;
pub mod obj;
mod skin;
pub mod stl;

use cairn_world::{Ground, Model, RegionPos, Stamp, World, WorldPos, WriterId};
use glam::IVec3;

use crate::Error;
use crate::error::Limit;

const IN_PARTS: &str = ", so select a part in the app and export that";
/// So many make a file of 200 to 300 MB.
const TRIANGLES: Limit =
    Limit { what: "triangles for one file", most: 4_000_000, advice: IN_PARTS };
/// The formats have 32-bit floats, which further out would lose the finest parts.
const SIDE: Limit =
    Limit { what: "voxels from end to end for a mesh", most: 8192, advice: IN_PARTS };

/// A model alone in a void, with its lowest corner at the origin, so that its blocks have neighbours.
struct Stage {
    world: World,
    regions: Vec<RegionPos>,
    size: IVec3,
}

impl Stage {
    fn new(model: &Model) -> Result<Self, Error> {
        if model.is_empty() {
            return Err(Error::Unsupported("there are no voxels to make a mesh of".into()));
        }
        SIDE.check(model.size().max_element() as u64)?;
        let mut world = World::new(Ground::VOID);
        for edit in cairn_tools::place(model, WorldPos::default())? {
            world.apply(Stamp::new(1, WriterId(1)), &edit);
        }
        let mut regions: Vec<_> = world.regions().collect();
        regions.sort_unstable();
        Ok(Self { world, regions, size: model.size() })
    }
}

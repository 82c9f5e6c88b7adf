//! The clipboard as glass, to show where a paste would go.

use cairn_mesher::{Mesh, Mesher};
use cairn_world::{Ground, Kind, Model, RegionPos, Stamp, Voxel, World, WorldPos, WriterId};

/// Meshing more in one piece would stall the player, so a larger model shows only as its outline.
const GHOST_VOXELS_MAX: u64 = 200_000;
const GHOST_REGIONS_MAX: usize = 64;

/// With the model's lowest corner at the origin.
pub(super) fn meshes(model: &Model) -> Vec<(RegionPos, Mesh)> {
    if model.len() > GHOST_VOXELS_MAX {
        return Vec::new();
    }
    let as_glass =
        |(at, voxel): (_, Voxel)| (WorldPos::from(at), Voxel::new(Kind::Glass, voxel.rgb()));
    let solid = model.voxels().filter(|(_, voxel)| voxel.is_solid());
    let mut world = World::new(Ground::VOID);
    for edit in cairn_world::Edit::writes(solid.map(as_glass).collect()).unwrap_or_default() {
        world.apply(Stamp::new(1, WriterId(0)), &edit);
    }
    let mut mesher = Mesher::default();
    let mesh = |region| (region, mesher.mesh(&world, region));
    let is_small = world.regions().len() <= GHOST_REGIONS_MAX;
    world.regions().filter(|_| is_small).map(mesh).collect()
}

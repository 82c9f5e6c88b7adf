//! The clipboard as glass, to show where a paste would go.

use cairn_mesher::{Mesher, Surface};
use cairn_world::{
    Block, Ground, Kind, Material, Model, RegionPos, Stamp, Voxel, World, WorldPos, WriterId,
};

/// Meshing more in one piece would stall the player, so a larger model shows only as its outline.
const GHOST_VOXELS_MAX: u64 = 200_000;
const GHOST_REGIONS_MAX: usize = 64;

fn as_glass(voxel: Voxel) -> Voxel {
    let block = voxel.block().map(|it| Block { material: Material::Glass, ..it }.voxel());
    block.unwrap_or(Voxel::new(Kind::Glass, voxel.rgb()))
}

/// With the model's lowest corner at the origin.
pub(super) fn meshes(model: &Model) -> Vec<(RegionPos, Surface)> {
    if model.len() > GHOST_VOXELS_MAX {
        return Vec::new();
    }
    let writes = model.voxels().map(|(at, voxel)| (WorldPos::from(at), as_glass(voxel)));
    let mut world = World::new(Ground::VOID);
    for edit in cairn_world::Edit::writes(writes.collect()).unwrap_or_default() {
        world.apply(Stamp::new(1, WriterId(0)), &edit);
    }
    let mut mesher = Mesher::default();
    let mesh = |region| (region, Surface::new(&mesher.mesh(&world, region), None));
    let is_small = world.regions().len() <= GHOST_REGIONS_MAX;
    world.regions().filter(|_| is_small).map(mesh).collect()
}

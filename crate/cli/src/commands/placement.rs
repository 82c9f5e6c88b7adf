//! Where an import goes when the user does not say.

use cairn_room::Participant;
use cairn_world::{Bounds, Ground, Model, WorldPos};

/// Voxels left free around the model.
const GAP: u16 = 4;
/// Along each side of the model's footprint.
const SAMPLES: i32 = 16;

/// On the land ahead of where players start, or as far to the right as it takes to be clear of
/// what is built or claimed.
pub fn choose(me: &Participant, model: &Model) -> WorldPos {
    let (world, claims, size) = (me.world(), me.claims(), model.size());
    let (mut x, z) = (-size.x / 2, -size.z - 2 * i32::from(GAP));
    loop {
        let mut levels: Vec<i32> = (0..SAMPLES * SAMPLES)
            .map(|n| (x + n % SAMPLES * size.x / SAMPLES, z + n / SAMPLES * size.z / SAMPLES))
            .map(|(x, z)| level(world.ground(), x, z))
            .collect();
        levels.sort_unstable();
        // The very highest are tree trunks.
        let corner = WorldPos::new(x, levels[levels.len() * 9 / 10], z);
        let needed = Bounds::new(corner, corner.offset(size - 1)).grow(GAP);

        let built = Model::built(world, Some(needed)).source();
        let claimed = claims.iter().map(|claim| claim.bounds);
        let in_the_way = claimed.filter(|claim| claim.intersect(needed).is_some()).chain(built);
        match in_the_way.map(|taken| taken.max().x).max() {
            Some(edge) => x = edge + 1 + i32::from(GAP),
            None => return corner,
        }
    }
}

/// The first air above the land. In a void, that is a little below where players float.
fn level(ground: Ground, x: i32, z: i32) -> i32 {
    let is_land = |&y: &i32| ground.get(WorldPos::new(x, y, z)).is_solid();
    let top = (Ground::FLOOR..Ground::CEILING).take_while(is_land).last();
    top.map_or(Ground::CEILING - 2, |top| top + 1)
}

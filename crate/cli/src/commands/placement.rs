//! Where an import goes when the user does not say.

use cairn_room::Participant;
use cairn_world::{Bounds, Ground, Model, World, WorldPos};

/// Voxels left free around the model.
const GAP: u16 = 4;
/// Along each side of the model's footprint.
const SAMPLES: i32 = 16;
/// The sites that are compared, in steps to the right and ahead. The nearest come first.
const SITES: [[i32; 5]; 2] = [[0, 1, -1, 2, -2], [0, 1, 2, 3, 4]];
const STEP: i32 = 10;
/// Water is level, but counts as land that is this far off.
const POND: i32 = 12;

/// On the most level and open land ahead of where players start, and then as far to the right as it
/// takes to be clear of what is built or claimed.
pub fn choose(me: &Participant, model: &Model) -> WorldPos {
    let (world, claims, size) = (me.world(), me.claims(), model.size());
    let land = World::new(world.ground());
    let clear_site = |mut x, z| loop {
        let (corner, roughness) = survey(&land, model, x, z);
        let needed = Bounds::new(corner, corner.offset(size - 1)).grow(GAP);
        let built = Model::built(world, Some(needed)).source();
        let claimed = claims.iter().map(|claim| claim.bounds);
        let in_the_way = claimed.filter(|claim| claim.intersect(needed).is_some()).chain(built);
        match in_the_way.map(|taken| taken.max().x).max() {
            Some(edge) => x = edge + 1 + i32::from(GAP),
            None => return (corner, roughness),
        }
    };
    let steps = SITES[1].into_iter().flat_map(|ahead| SITES[0].map(|right| (right, ahead)));
    let sites = steps.map(|(right, ahead)| {
        clear_site(right * STEP - size.x / 2, -ahead * STEP - size.z - 2 * i32::from(GAP))
    });
    sites.min_by_key(|&(_, roughness)| roughness).expect("there are sites").0
}

/// The model's lowest corner at a site, and how far land and trees lie above or below its base.
fn survey(land: &World, model: &Model, x: i32, z: i32) -> (WorldPos, i32) {
    let size = model.size();
    let samples = (0..SAMPLES * SAMPLES)
        .map(|n| (x + n % SAMPLES * size.x / SAMPLES, z + n / SAMPLES * size.z / SAMPLES));
    let mut levels: Vec<i32> = samples.clone().map(|(x, z)| level(land.ground(), x, z)).collect();
    levels.sort_unstable();
    // On the land's middle level, unless that would bury more than a floor. The very highest are
    // tree trunks.
    let y = levels[levels.len() / 2].max(levels[levels.len() * 9 / 10] - 1);
    let tops = samples.filter_map(|(x, z)| Some(WorldPos::new(x, land.height_at(x, z)?, z)));
    let roughness =
        |top: WorldPos| if land.get(top).is_opaque() { (top.y + 1 - y).abs() } else { POND };
    (WorldPos::new(x, y, z), tops.map(roughness).sum())
}

/// The first air above the land. In a void, that is a little below where players float.
fn level(ground: Ground, x: i32, z: i32) -> i32 {
    let is_land = |&y: &i32| ground.get(WorldPos::new(x, y, z)).is_solid();
    let top = ground.top(x, z).and_then(|top| (top.y..).take_while(is_land).last());
    top.map_or(Ground::LOW_CEILING - 2, |top| top + 1)
}

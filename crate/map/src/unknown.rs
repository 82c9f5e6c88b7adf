//! The parts of a map whose world has not arrived, and which must not pass for bare ground.

use cairn_world::{Bounds, COORDINATE_MAX, RegionPos, WorldPos};
use glam::IVec3;

/// Along the longer side of what is asked about.
const CELLS_MAX: i32 = 48;

/// Boxes that cover what is lacked of `all`, to within a cell. Each is a run of cells along x.
pub fn unknown(all: Bounds, lacks: impl Fn(Bounds) -> bool) -> Vec<Bounds> {
    let corner = IVec3::splat(COORDINATE_MAX);
    let Some(all) = all.intersect(Bounds::new((-corner).into(), corner.into())) else {
        return Vec::new();
    };
    let longer = all.size().x.max(all.size().z) / CELLS_MAX;
    let side = (longer.max(RegionPos::SIDE) as u32).next_power_of_two() as i32;
    let starts = |min: i32, max: i32| (min & -side..=max).step_by(side as usize);
    let mut runs = Vec::<Bounds>::new();
    for z in starts(all.min().z, all.max().z) {
        for x in starts(all.min().x, all.max().x) {
            let min = WorldPos::new(x, 0, z);
            let cell = Bounds::new(min, min.offset(IVec3::new(side - 1, 0, side - 1)));
            match runs.last_mut().filter(|run| run.max().x == x - 1 && run.min().z == z) {
                _ if !lacks(cell) => {}
                Some(run) => *run = run.union(cell),
                None => runs.push(cell),
            }
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_covers_all_that_is_lacked_and_little_else() {
        let square = |radius| Bounds::point(WorldPos::default()).grow(radius);
        let runs = unknown(square(1000), |cell| square(300).union(cell) != square(300));
        let is_veiled = |x, z| runs.iter().any(|run| run.contains(WorldPos::new(x, 0, z)));
        assert!(is_veiled(301, 0) && is_veiled(-1000, 1000) && is_veiled(0, -301));
        assert!(!is_veiled(0, 0) && !is_veiled(230, -230));
        assert!(runs.len() < 100);
        assert_eq!(unknown(square(1000), |_| false), []);
    }
}

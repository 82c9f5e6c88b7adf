//! Questions about a world: how much of what is in a box, and how far a build reaches.

use std::collections::BTreeMap;

use cairn_world::packed::LEN;
use cairn_world::{Bounds, Model, QuadrantPos, Voxel, World, WorldPos, check_action_size};

use crate::error::at_most;
use crate::places::Places;
use crate::site::Site;
use crate::{Error, Mask};

const CONNECTED_MAX: u64 = 500_000;

/// How many there are of each voxel in a box, of those that a mask lets. The commonest come first.
pub fn count(world: &World, bounds: Bounds, mask: &Mask) -> Result<Vec<(Voxel, u64)>, Error> {
    check_action_size(bounds.validate()?.volume())?;
    let mut counts = BTreeMap::new();
    for part in bounds.by_region() {
        let view = mask.view(Site::new(world, None), part);
        let found: Vec<_> =
            part.voxels().filter(|&at| view.lets(at)).map(|at| view.get(at)).collect();
        for run in found.chunk_by(PartialEq::eq) {
            *counts.entry(run[0]).or_default() += run.len() as u64;
        }
    }
    let mut counts: Vec<(Voxel, u64)> = counts.into_iter().collect();
    tiny_sort::stable::sort_by_key(&mut counts, |it| std::cmp::Reverse(it.1));
    Ok(counts)
}

/// The smallest box around what players have built in a box.
pub fn fit(world: &World, bounds: Bounds) -> Result<Option<Bounds>, Error> {
    check_action_size(bounds.validate()?.volume())?;
    Ok(Model::built(world, Some(bounds)).source())
}

/// The smallest box around a build: all that players have placed that touches `start`, if only by
/// a corner, and so on from there. `None` if they have placed nothing there.
pub fn connected(world: &World, start: WorldPos) -> Result<Option<Bounds>, Error> {
    let mut unvisited = BTreeMap::<QuadrantPos, Places>::new();
    let (mut front, mut found, mut count) = (Vec::new(), None::<Bounds>, 0);
    let mut around = Bounds::point(start.validate()?);
    loop {
        for quadrant in around.quadrants() {
            let left = unvisited.entry(quadrant).or_insert_with(|| built_in(world, quadrant));
            let met = left.without(left.without(Places::within(quadrant, around)));
            *left = left.without(met);
            front.extend(met.indices().map(|index| quadrant.voxel(index)));
        }
        let Some(at) = front.pop() else { return Ok(found) };
        count += 1;
        at_most(count, CONNECTED_MAX, "voxels that hang together")?;
        found = Some(found.map_or(Bounds::point(at), |it| it.union(Bounds::point(at))));
        around = Bounds::point(at).grow(1);
    }
}

fn built_in(world: &World, at: QuadrantPos) -> Places {
    let mut places = Places::default();
    if let Some(quadrant) = world.quadrant(at) {
        (0..LEN).filter(|&it| quadrant.voxels.get(it).is_solid()).for_each(|it| places.insert(it));
    }
    places
}

/// Whether any of the land in a box has been dug out.
pub fn has_cellar(world: &World, bounds: Bounds) -> bool {
    let site = Site::new(world, None);
    let mut parts = world.regions_within(bounds).filter_map(|it| it.bounds().intersect(bounds));
    parts.any(|part| {
        let (written, bare) = (site.written(part), site.bare_ground(part));
        part.voxels().any(|at| written.get(at) == Voxel::AIR && bare.get(at).is_solid())
    })
}

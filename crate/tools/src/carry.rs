//! Takes what is in a box away, and perhaps puts it down elsewhere.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use cairn_world::{Bounds, Error, Voxel, WorldPos, check_action_size};
use glam::IVec3;

use crate::site::Site;
use crate::{Job, Pattern};

/// What is taken out of a box, and what is left there.
#[derive(Clone, Debug, Default)]
pub struct Carry {
    /// Whether the ground goes too. Otherwise what players built goes, and the land is as it was
    /// before they did.
    pub takes_ground: bool,
    /// Whether the air that goes with the ground clears nothing where it lands.
    pub skips_air: bool,
    /// What to fill the box with instead.
    pub leaves: Option<Pattern>,
}

impl Carry {
    /// Empties a box.
    pub fn away(self, from: Bounds) -> Result<Job, Error> {
        check_action_size(from.validate()?.volume())?;
        Ok(self.job(from, None))
    }

    /// Empties a box, and builds what was in it `step` away. A cellar is dug there too.
    pub fn by(self, from: Bounds, step: IVec3) -> Result<Job, Error> {
        let to = |corner: WorldPos| {
            let [x, y, z] =
                [0, 1, 2].map(|it| i64::from(corner.vector()[it]) + i64::from(step[it]));
            WorldPos::checked(x, y, z)
        };
        let to = Bounds::new(to(from.validate()?.min())?, to(from.max())?);
        check_action_size(2 * from.volume() - from.intersect(to).map_or(0, Bounds::volume))?;
        Ok(self.job(from, Some(to)).looking_around())
    }

    fn job(self, from: Bounds, to: Option<Bounds>) -> Job {
        let all = to.map_or(from, |to| to.union(from));
        let regions: BTreeSet<_> =
            from.regions().chain(to.into_iter().flat_map(Bounds::regions)).collect();
        let parts = regions.into_iter().filter_map(|it| it.bounds().intersect(all)).collect();
        let dug_layers = OnceLock::new();
        let job = Job::new(parts, move |site, part, writes| {
            let (shown, written, bare) =
                (site.read(part), site.written(part), site.bare_ground(part));
            let back = to.map_or(IVec3::ZERO, |to| from.min().vector() - to.min().vector());
            let landing = to.and_then(|to| to.intersect(part));
            let source =
                landing.map(|it| Bounds::new(it.min().offset(back), it.max().offset(back)));
            let carried = source.map(|it| match self.takes_ground {
                true => (site.read_to_copy(it), None),
                false => (site.written(it), Some(site.bare_ground(it))),
            });
            let arriving = |at: WorldPos| {
                let ((voxels, land), old) = (
                    carried.as_ref().filter(|_| landing.is_some_and(|it| it.contains(at)))?,
                    at.offset(back),
                );
                let is_cleared = match land {
                    Some(land) => {
                        land.get(old).is_solid()
                            && (!written.get(at).is_solid() || from.contains(at))
                    }
                    None => !self.skips_air,
                };
                Some(voxels.get(old)).filter(|&it| it.is_solid() || it == Voxel::AIR && is_cleared)
            };
            let left = |at: WorldPos| match &self.leaves {
                Some(pattern) => Some(pattern.at(at, from)),
                None if self.takes_ground => Some(Voxel::AIR),
                None if written.get(at) == Voxel::GROUND => None,
                None if !bare.get(at).is_solid() => Some(Voxel::AIR),
                None => {
                    let is_dug =
                        dug_layers.get_or_init(|| layers_in_a_cave(site, from)).contains(&at.y);
                    Some(if is_dug { Voxel::AIR } else { Voxel::GROUND })
                }
            };
            for at in part.voxels() {
                let voxel = arriving(at).or_else(|| from.contains(at).then(|| left(at)).flatten());
                writes.extend(
                    voxel.filter(|&it| it != shown.get(at) || it.is_sign()).map(|it| (at, it)),
                );
            }
            4 * part.volume() as usize
        });
        job.reading(from.grow(1))
    }
}

/// The heights at which the land beside a box has been dug out. There it must not come back, or a
/// statue that is taken out of a hall under the ground would leave a block of rock.
fn layers_in_a_cave(site: Site, bounds: Bounds) -> BTreeSet<i32> {
    let (min, max) = (bounds.min(), bounds.max());
    let sides = [
        Bounds::new(WorldPos { x: min.x - 1, ..min }, WorldPos { x: min.x - 1, ..max }),
        Bounds::new(WorldPos { x: max.x + 1, ..min }, WorldPos { x: max.x + 1, ..max }),
        Bounds::new(WorldPos { z: min.z - 1, ..min }, WorldPos { z: min.z - 1, ..max }),
        Bounds::new(WorldPos { z: max.z + 1, ..min }, WorldPos { z: max.z + 1, ..max }),
    ];
    let mut layers = BTreeSet::new();
    for side in sides {
        let (written, bare) = (site.written(side), site.bare_ground(side));
        layers.extend(
            side.voxels()
                .filter(|&at| written.get(at) == Voxel::AIR && bare.get(at).is_solid())
                .map(|at| at.y),
        );
    }
    layers
}

//! Strews things over the land.

use cairn_world::{Bounds, Model, Voxel, WorldPos};
use glam::{IVec3, Vec3Swizzles};

use super::{Relief, trees, weight, window};
use crate::batch::Write;
use crate::error::at_most;
use crate::turner::Turner;
use crate::{Error, Job, dice};

const MODEL_SIDE_MAX: u64 = 64;
/// Each as often as it is listed.
const PLANTS: [&str; 10] = [
    "short_grass",
    "short_grass",
    "short_grass",
    "short_grass",
    "fern",
    "fern",
    "poppy",
    "dandelion",
    "cornflower",
    "oxeye_daisy",
];

/// What [`scatter`] strews.
#[derive(Clone, Debug)]
pub enum Seeds {
    /// Oaks, birches and spruces.
    Trees,
    /// Grass, ferns and flowers.
    Plants,
    /// Copies of a model.
    Copies(Model),
}

impl Seeds {
    /// Of a box around any one.
    fn size(&self) -> IVec3 {
        match self {
            Self::Trees => trees::SIZE,
            Self::Plants => IVec3::ONE,
            Self::Copies(model) => model.size(),
        }
    }
}

/// Strews things within `radius`, in so many of a hundred plots. They are built only where there is air.
///
/// The plots and their luck go by the world's grid, so going over the same land again adds nothing.
pub fn scatter(seeds: Seeds, centre: WorldPos, radius: u16, percent: u8) -> Result<Job, Error> {
    let (window, size) = (window(centre, radius)?, seeds.size());
    at_most(size.max_element() as u64, MODEL_SIDE_MAX, "voxels along a side of what it strews")?;
    let bounds =
        Bounds::new(window.min().offset(-size.with_y(0)), window.max().offset(size)).validate()?;
    let plot = if size == IVec3::ONE { 1 } else { size.xz().max_element() + 2 };
    let plants = PLANTS.map(|name| cairn_names::parse(name).expect("these are blocks"));
    Ok(Job::whole(bounds, move |site| {
        let (relief, mut writes) = (Relief::read(site, window), Vec::<Write>::new());
        for top in relief.tops().filter(|&top| weight(top, centre, radius) > 0.0) {
            let cell = top.vector().with_y(0).div_euclid(IVec3::splat(plot));
            let luck = |salt| dice::roll(cell.into(), salt);
            let spot = cell * plot
                + (glam::DVec3::new(luck(3), 0.0, luck(4)) * f64::from(plot.min(4))).as_ivec3();
            let root = top.offset(IVec3::Y);
            let is_free =
                !relief.get(root).is_solid() || plot > 1 && relief.plants_on(top).count() > 0;
            if top.vector().xz() != spot.xz() || luck(5) * 100.0 >= f64::from(percent) || !is_free {
                continue;
            }
            match &seeds {
                Seeds::Trees => trees::grow(root, luck(6), &mut writes),
                Seeds::Plants => {
                    writes.push((root, plants[(luck(6) * plants.len() as f64) as usize]))
                }
                // Else a second dab would build on the roofs of the first.
                Seeds::Copies(model) if !stands_at(model, top, &relief) => {
                    let (corner, mut turner) =
                        (root.offset(-size.with_y(0) / 2), Turner::new(model.transform()));
                    writes.extend(
                        model.voxels().map(|(at, voxel)| (corner.offset(at), turner.finish(voxel))),
                    );
                }
                Seeds::Copies(_) => {}
            }
        }
        let around = writes.iter().map(|it| Bounds::point(it.0)).reduce(Bounds::union);
        if let Some(shown) = around.map(|it| site.read(it)) {
            writes.retain(|&(at, _)| yields(shown.get(at)));
        }
        writes
    }))
}

fn yields(voxel: Voxel) -> bool {
    !voxel.is_solid() || super::relief::is_plant(voxel)
}

/// Whether what passes for the land at a spot is the model itself.
fn stands_at(model: &Model, top: WorldPos, relief: &Relief) -> bool {
    let middle = model.size().with_y(0) / 2;
    let highest = (0..model.size().y).rev().find(|&y| model.get(middle.with_y(y)).is_opaque());
    highest.is_some_and(|high| {
        let own = |y| model.get(middle.with_y(y));
        (0..=high)
            .all(|y| !own(y).is_solid() || relief.get(top.offset(IVec3::Y * (y - high))) == own(y))
    })
}

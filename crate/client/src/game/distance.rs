//! Far terrain for the renderer. Its code comes [`later`](super::later).

use cairn_mesher::far::Horizon;
use cairn_world::{Bounds, World, WorldPos};

use crate::scene::{Scene, View};

/// The fog draws back in steps of this many voxels, since each costs a frame.
pub(super) const REACH_STEP: u16 = 128;

/// Starts far terrain for a world.
pub(super) type DistanceCode = fn(&World) -> Box<dyn Distance>;

/// A [`Horizon`], behind pointers that keep it out of the first download.
pub(super) trait Distance {
    fn invalidate(&mut self, changed: Bounds);
    fn look_from(&mut self, view: &View);
    /// Does a little. Returns whether there was anything to do.
    fn work(&mut self, world: &World, now_ms: u64, untold: &mut Vec<Scene>) -> bool;
    /// How far the renderer has far terrain without a gap.
    fn reach(&self) -> u16;
    fn pending(&self) -> usize;
}

pub(super) fn start(world: &World) -> Box<dyn Distance> {
    Box::new(Horizon::new(world))
}

impl Distance for Horizon {
    fn invalidate(&mut self, changed: Bounds) {
        Horizon::invalidate(self, changed);
    }

    fn look_from(&mut self, view: &View) {
        Horizon::look_from(self, WorldPos::containing(view.centre()), view.lens.horizon);
    }

    fn work(&mut self, world: &World, now_ms: u64, untold: &mut Vec<Scene>) -> bool {
        Horizon::work(self, world, now_ms, &mut |at, it| untold.push(Scene::Tile(at, it)))
    }

    fn reach(&self) -> u16 {
        Horizon::reach(self) / REACH_STEP * REACH_STEP
    }

    fn pending(&self) -> usize {
        Horizon::pending(self)
    }
}

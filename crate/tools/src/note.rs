//! One quadrant before and after a step.

use cairn_world::packed::{LEN, Part, Plane, Quadrant};
use cairn_world::{Bounds, Cell, Original, QuadrantPos, Stamp, Voxel, World};

use crate::Reversal;
use crate::batch::Write;

/// The step wrote wherever the two layers name different origins.
#[derive(Clone, Debug)]
pub(crate) struct Note {
    before: Layer,
    after: Layer,
}

#[derive(Clone, Debug)]
struct Layer {
    voxels: Plane<Voxel>,
    origins: Plane<Stamp>,
}

impl Layer {
    fn uniform(Original { origin, voxel }: Original) -> Self {
        Self { voxels: Plane::uniform(voxel), origins: Plane::uniform(origin) }
    }

    fn of(quadrant: &Quadrant) -> Self {
        Self { voxels: quadrant.voxels.clone(), origins: quadrant.marks.map(|mark| mark.origin) }
    }

    fn get(&self, index: usize) -> Original {
        Original { origin: self.origins.get(index), voxel: self.voxels.get(index) }
    }

    fn set(&mut self, index: usize, Original { origin, voxel }: Original) {
        self.voxels.set(index, voxel);
        self.origins.set(index, origin);
    }
}

impl Default for Note {
    fn default() -> Self {
        let unwritten = Layer::uniform(Cell::UNWRITTEN.original());
        Self { before: unwritten.clone(), after: unwritten }
    }
}

impl Note {
    /// A step that ends in this quadrant, and so far changes nothing.
    pub fn ending_in(quadrant: &Quadrant) -> Self {
        Self { before: Layer::of(quadrant), after: Layer::of(quadrant) }
    }

    pub fn set(&mut self, index: usize, before: Original, after: Original) {
        self.before.set(index, before);
        self.after.set(index, after);
    }

    pub fn set_before(&mut self, index: usize, before: Original) {
        self.before.set(index, before);
    }

    pub fn set_all_before(&mut self, before: Original) {
        self.before = Layer::uniform(before);
    }

    pub fn take_in(&mut self, now: &Quadrant, part: Part) {
        let is_fresh =
            [&self.before, &self.after].iter().all(|it| it.origins.palette() == [Stamp::NEVER]);
        if let Some(new) = part.throughout().filter(|new| is_fresh && now.is_older_than(new.stamp))
        {
            *self = Self { before: Layer::of(now), after: Layer::uniform(new.original()) };
            return;
        }
        for (index, new) in part.cells() {
            let old = now.cell(index);
            // An equal stamp is an earlier edit of this action, and a greater one will not yield.
            if old.stamp < new.stamp {
                // A stroke goes over its own work again, and is undone to what was there at first.
                let is_own = self.is_written(index) && self.after.origins.get(index) == old.origin;
                let before = if is_own { self.before.get(index) } else { old.original() };
                self.set(index, before, new.original());
            }
        }
    }

    pub fn is_written(&self, index: usize) -> bool {
        self.before.origins.get(index) != self.after.origins.get(index)
    }

    pub fn turn_round(&mut self) {
        std::mem::swap(&mut self.before, &mut self.after);
    }

    /// Adds the writes that take the step back, and counts them in `counts`.
    pub fn restore(
        &self,
        world: &World,
        at: QuadrantPos,
        writes: &mut Vec<Write<Original>>,
        counts: &mut Reversal,
    ) {
        let Some(now) = world.quadrant(at) else { return };
        let mut ground = [Voxel::AIR; LEN];
        world.ground().read(at.bounds(), &mut ground);
        let is_first = counts.near.is_none();
        for (index, &ground) in ground.iter().enumerate() {
            let (before, after) = (self.before.get(index), self.after.get(index));
            if before.origin == after.origin {
                continue;
            } else if now.marks.get(index).origin != after.origin {
                counts.spared += 1;
                continue;
            }
            writes.push((at.voxel(index), before));
            let shown = |voxel| if voxel == Voxel::GROUND { ground } else { voxel };
            if shown(before.voxel) != shown(after.voxel) || before.voxel.is_sign() {
                counts.changed += 1;
                if is_first {
                    let place = Bounds::point(at.voxel(index));
                    counts.near = Some(counts.near.map_or(place, |near| near.union(place)));
                }
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let heap = |layer: &Layer| layer.voxels.heap_bytes() + layer.origins.heap_bytes();
        size_of::<Self>() + heap(&self.before) + heap(&self.after)
    }
}

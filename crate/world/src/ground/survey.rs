//! Works out the ground at many places, and shares the work between those that are close.

use super::highlands::{Cover, Highlands};
use super::land::{Column, WATER_Y};
use super::prop::{self, Prop};
use super::{Ground, GroundKind, Top};
use crate::{Bounds, Voxel, WorldPos};

/// A ground that remembers what it last worked out. Ask it for places that are near each other.
pub struct Survey {
    ground: Ground,
    highlands: Option<Highlands>,
}

/// The land at one x and z.
enum Stack {
    Low(Column),
    High(Cover),
}

impl Stack {
    fn surface_y(&self) -> i32 {
        match self {
            Self::Low(column) => column.surface_y,
            Self::High(cover) => cover.surface_y,
        }
    }

    /// The height above which there is only air.
    fn top(&self) -> i32 {
        self.surface_y().max(WATER_Y)
    }

    #[inline]
    fn get(&self, y: i32) -> Voxel {
        match self {
            Self::Low(column) => column.get(y),
            Self::High(cover) => cover.get(y),
        }
    }
}

impl Survey {
    #[inline]
    pub(super) fn new(ground: Ground) -> Self {
        let is_high = ground.kind == GroundKind::Highlands;
        Self { ground, highlands: is_high.then(|| Highlands::new(ground.seed)) }
    }

    /// See [`Ground::top`].
    pub fn top(&self, x: i32, z: i32) -> Option<Top> {
        (self.ground.kind != GroundKind::Void).then(|| {
            let stack = self.stack(x, z);
            Top { y: stack.top(), voxel: stack.get(stack.top()), land_y: stack.surface_y() }
        })
    }

    /// See [`Ground::top_with_trees`].
    pub fn top_with_trees(&self, x: i32, z: i32) -> Option<Top> {
        let mut top = self.top(x, z)?;
        self.visit_props(Bounds::column(x, z), &mut |prop, part| {
            let heights = (part.min().y.max(top.y + 1)..=part.max().y).rev();
            let mut tops =
                heights.map(|y| Top { y, voxel: prop.get(WorldPos::new(x, y, z)), ..top });
            top = tops.find(|it| it.voxel.is_solid()).unwrap_or(top);
        });
        Some(top)
    }

    pub(super) fn get(&self, at: WorldPos) -> Voxel {
        let mut voxel = self.stack(at.x, at.z).get(at.y);
        if !voxel.is_solid() {
            self.visit_props(Bounds::point(at), &mut |prop, _| {
                voxel = if voxel.is_solid() { voxel } else { prop.get(at) };
            });
        }
        voxel
    }

    pub(super) fn read(&self, bounds: Bounds, voxels: &mut [Voxel]) {
        let (min, max) = (bounds.min(), bounds.max());
        let layer_len = (bounds.size().x * bounds.size().z) as usize;
        let places = (min.z..=max.z).flat_map(|z| (min.x..=max.x).map(move |x| (x, z)));
        for (index, (x, z)) in places.enumerate() {
            let stack = self.stack(x, z);
            let slots = (min.y..stack.top() + 1).zip(voxels[index..].iter_mut().step_by(layer_len));
            match stack {
                Stack::Low(column) => slots.for_each(|(y, voxel)| *voxel = column.get(y)),
                Stack::High(cover) => slots.for_each(|(y, voxel)| *voxel = cover.get(y)),
            }
        }
        self.visit_props(bounds, &mut |prop, part| {
            part.voxels().for_each(|at| {
                let voxel = &mut voxels[bounds.index_of(at)];
                if !voxel.is_solid() {
                    *voxel = prop.get(at);
                }
            });
        });
    }

    #[inline]
    fn stack(&self, x: i32, z: i32) -> Stack {
        match (&self.highlands, self.ground.kind) {
            (Some(highlands), _) => Stack::High(highlands.cover(x, z)),
            (_, GroundKind::Meadow) => Stack::Low(Column::of_meadow(self.ground.seed, x, z)),
            _ => Stack::Low(Column::PLAIN),
        }
    }

    /// Gives what stands on the land in a box, with its part of the box. Where two overlap, the
    /// earlier shows.
    fn visit_props(&self, bounds: Bounds, visit: &mut dyn FnMut(Prop, Bounds)) {
        let Ground { kind, seed } = self.ground;
        if matches!(kind, GroundKind::Flat | GroundKind::Void) || bounds.max().y <= Ground::FLOOR {
            return;
        }
        let mut offer = |prop: Prop| prop.bounds().intersect(bounds).map(|part| visit(prop, part));
        prop::visit_plots(seed, bounds, |x, z, luck, pick| {
            let prop = match &self.highlands {
                Some(highlands) => highlands.prop(x, z, luck, pick).map(Prop::in_blocks),
                None => Prop::of_meadow(seed, x, z, luck, pick),
            };
            prop.and_then(&mut offer);
        });
        offer(prop::CAIRN);
    }
}

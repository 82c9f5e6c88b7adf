//! The part of a world that goes into another program's file.

use cairn_sync::Document;
use cairn_world::{Bounds, Census, Copying, GroundKind, Model, World, WorldPos, counted};

use crate::limits::MODEL_BYTES_MAX;
use crate::signs::lettered;

/// The land that is taken on each side of what is built.
const MARGIN: i32 = 4;

/// Takes a model out of a world, a slice at a time.
pub struct Excerpt {
    selection: Option<Bounds>,
    /// `None` without the ground.
    copying: Option<Copying>,
}

impl Excerpt {
    /// For what is in the selection, or else for all that is built.
    pub fn new(world: &World, selection: Option<Bounds>, has_ground: bool) -> Result<Self, String> {
        let bytes = selection.or(world.extent()).map_or(0, |it| world.unpacked_bytes(it));
        if bytes > MODEL_BYTES_MAX {
            let (takes, limit) = (bytes >> 20, MODEL_BYTES_MAX >> 20);
            return Err(format!(
                "as a model that would take {takes} MiB of memory, and the limit is {limit}: export a selection, or a .cairn file"
            ));
        }
        let mut copying = None;
        if has_ground && world.ground().kind != GroundKind::Void {
            let bounds = selection.or_else(|| surroundings(world));
            let bounds = bounds
                .ok_or("nothing has been built in this world: select the ground that you want")?;
            copying =
                Some(Copying::new(bounds).map_err(|error| format!("with the ground, {error}"))?);
        }
        Ok(Self { selection, copying })
    }

    /// How much has been taken, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.copying.as_ref().map_or(0.0, Copying::progress)
    }

    /// Does a little of it. The last call gives the model, and a sentence on what it holds.
    pub fn work(
        &mut self,
        world: &World,
        document: &Document,
    ) -> Result<Option<(Model, String)>, String> {
        let model = match &mut self.copying {
            Some(copying) => copying.work(world),
            None => Some(Model::built(world, self.selection)),
        };
        let Some(model) = model else { return Ok(None) };
        let (nothing, what) = match (self.selection.is_some(), self.copying.is_some()) {
            (true, true) => {
                ("the selection is empty", "only what is in the selection, with the ground")
            }
            (true, false) => (
                "nothing has been built in the selection, and the ground is not exported",
                "only what is built in the selection, without the ground",
            ),
            (false, true) => ("there is only air", "all that is built, with the ground around it"),
            (false, false) => (
                "nothing has been built in this world, and the ground is not exported",
                "all that is built, without the ground",
            ),
        };
        let [x, y, z] = model.size().to_array();
        let advice = self.selection.map_or("", |_| " Deselect to export all.");
        let holds =
            format!("It holds {what}: {}, {x} × {y} × {z}.{advice}", counted(model.len(), "voxel"));
        if model.is_empty() {
            Err(nothing.into())
        } else {
            Ok(Some((lettered(model, document, world), holds)))
        }
    }
}

/// What is built, or else dug, with the land under and around it and the trees on that.
fn surroundings(world: &World) -> Option<Bounds> {
    let built = Census::of_world(world).bounds.or(world.extent())?;
    let (min, max) = (built.min(), built.max());
    let span = |low: i32, high: i32| {
        Bounds::new(
            WorldPos::new(min.x - MARGIN, low.min(min.y - 1), min.z - MARGIN),
            WorldPos::new(max.x + MARGIN, high.max(max.y), max.z + MARGIN),
        )
    };
    let heights = world.ground().heights(span(min.y, max.y))?;
    Some(span(*heights.start(), heights.end() + 1))
}

//! Adds its mirror image to an action.

use std::collections::BTreeMap;

use cairn_world::packed::LEN;
use cairn_world::{
    Axis, Bounds, Edit, Error, QuadrantPos, Transform, Voxel, WorldPos, check_action_size,
};

use crate::batch::Batch;
use crate::places::Places;
use crate::turner::Turner;

/// Works out an action with its mirror image, an edit at a time. Where the two meet, the action
/// counts and the image does not.
pub struct Mirroring {
    edits: Vec<Edit>,
    /// What is to be reflected, unless that is the action itself.
    sources: Option<Vec<Edit>>,
    reflection: Transform,
    /// It notes the places of the edits, checks the images of the sources, which may be large, and
    /// then makes those.
    steps_done: usize,
    taken: Taken,
    size: u64,
    images: Vec<Edit>,
    batch: Batch,
}

impl Mirroring {
    /// The mirror is that of [`Transform::reflection`]. For a tool that reads the world, `sources`
    /// are its edits [in that mirror](crate::Job::in_mirror).
    pub fn new(
        edits: Vec<Edit>,
        sources: Option<Vec<Edit>>,
        axis: Axis,
        plane_halves: i32,
    ) -> Result<Self, Error> {
        crate::moved(WorldPos::default(), axis, i64::from(plane_halves / 2))?;
        Ok(Self {
            edits,
            sources,
            reflection: Transform::reflection(axis, plane_halves),
            steps_done: 0,
            taken: Taken::default(),
            size: 0,
            images: Vec::new(),
            batch: Batch::default(),
        })
    }

    /// Does a little of it. The last call gives the action with its image.
    pub fn work(&mut self) -> Result<Option<Vec<Edit>>, Error> {
        let count = self.sources.as_ref().unwrap_or(&self.edits).len();
        let (step, later) = (self.steps_done, self.steps_done.checked_sub(self.edits.len()));
        self.steps_done += 1;
        match later.map(|step| (step.checked_div(count), step % count.max(1))) {
            None => self.note(step)?,
            Some((Some(0), index)) => self.check(index)?,
            Some((Some(1), index)) => self.reflect(index)?,
            _ => {
                self.images.extend(std::mem::take(&mut self.batch).finish());
                self.edits.append(&mut self.images);
                return Ok(Some(std::mem::take(&mut self.edits)));
            }
        }
        Ok(None)
    }

    fn note(&mut self, index: usize) -> Result<(), Error> {
        self.edits[index].validate()?;
        Places::of(&self.edits[index], |at, places| self.size += self.taken.insert(at, places));
        Ok(())
    }

    fn check(&mut self, index: usize) -> Result<(), Error> {
        let Self { taken, reflection, size, .. } = self;
        match self.sources.as_ref().unwrap_or(&self.edits)[index] {
            Edit::Fill(bounds, _) => {
                let image = reflection.bounds(bounds).validate()?;
                *size += taken.free_within(image).map(|(_, free)| free.len()).sum::<u64>();
            }
            Edit::Writes(ref writes) => {
                for &(at, _) in writes.as_slice() {
                    *size += u64::from(!taken.contains(reflection.place(at).validate()?));
                }
            }
            Edit::RestoreFill(..) | Edit::RestoreWrites(_) => {}
        }
        Ok(())
    }

    fn reflect(&mut self, index: usize) -> Result<(), Error> {
        check_action_size(self.size)?;
        let Self { taken, reflection, images, batch, .. } = self;
        let mut turner = Turner::new(*reflection);
        match self.sources.as_ref().unwrap_or(&self.edits)[index] {
            Edit::Fill(bounds, voxel) => {
                taken.fill_around(reflection.bounds(bounds), turner.turn(voxel), batch, images)?;
            }
            Edit::Writes(ref writes) => batch.add(|free| {
                let image = writes
                    .as_slice()
                    .iter()
                    .map(|&(at, voxel)| (reflection.place(at), turner.turn(voxel)));
                free.extend(image.filter(|&(at, _)| !taken.contains(at)));
                writes.as_slice().len()
            }),
            // An earlier write belongs where it was.
            Edit::RestoreFill(..) | Edit::RestoreWrites(_) => {}
        }
        batch.drain_if_full(images);
        Ok(())
    }
}

/// The places that the action itself writes.
#[derive(Default)]
struct Taken(BTreeMap<QuadrantPos, Places>);

impl Taken {
    /// Returns how many of them are new.
    fn insert(&mut self, at: QuadrantPos, places: Places) -> u64 {
        let taken = self.0.entry(at).or_default();
        places.without(std::mem::replace(taken, taken.with(places))).len()
    }

    fn contains(&self, at: WorldPos) -> bool {
        self.0.get(&at.quadrant()).is_some_and(|taken| taken.contains(at.index()))
    }

    fn free_within(&self, bounds: Bounds) -> impl Iterator<Item = (QuadrantPos, Places)> {
        bounds.quadrants().map(move |at| {
            (at, Places::within(at, bounds).without(self.0.get(&at).copied().unwrap_or_default()))
        })
    }

    /// Fills what is free of a box.
    fn fill_around(
        &self,
        bounds: Bounds,
        voxel: Voxel,
        batch: &mut Batch,
        edits: &mut Vec<Edit>,
    ) -> Result<(), Error> {
        if self.free_within(bounds).map(|(_, free)| free.len()).sum::<u64>() == bounds.volume() {
            // The image may lie across more quadrants than one edit can.
            edits.extend(Edit::fill(bounds, voxel)?);
            return Ok(());
        }
        for part in bounds.by_region() {
            batch.add(|writes| {
                for (at, free) in self.free_within(part).filter(|(_, free)| free.len() > 0) {
                    writes.extend(free.indices().map(|index| (at.voxel(index), voxel)));
                }
                LEN
            });
            batch.drain_if_full(edits);
        }
        Ok(())
    }
}

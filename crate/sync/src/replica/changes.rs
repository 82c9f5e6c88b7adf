//! Tells apart whose edits have changed which voxels, for those who listen.

use cairn_world::{Bounds, World, WriterId};

use crate::PlayerId;

/// Runs of one writer's edits that wait to be taken. Later changes go together, with no author.
const RUNS_MAX: usize = 1024;

/// Voxels that have changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changed {
    /// Whose edits did it. A page of a snapshot has many players' work, and so no author.
    pub author: Option<PlayerId>,
    /// Every such voxel is in one of these, and unchanged ones may be too.
    pub boxes: Vec<Bounds>,
}

#[derive(Default)]
pub(super) struct Changes {
    runs: Vec<(Option<WriterId>, Vec<Bounds>)>,
    /// Of the changes that the world has noted since the last run ended.
    writer: Option<WriterId>,
}

impl Changes {
    /// Call this before each write to the world.
    pub fn begin(&mut self, writer: Option<WriterId>, world: &mut World) {
        if self.runs.len() >= RUNS_MAX {
            self.writer = None;
        } else if writer != self.writer {
            self.end_run(world);
            self.writer = writer;
        }
    }

    pub fn take(&mut self, world: &mut World) -> Vec<(Option<WriterId>, Vec<Bounds>)> {
        self.end_run(world);
        std::mem::take(&mut self.runs)
    }

    fn end_run(&mut self, world: &mut World) {
        let boxes = world.take_changes();
        self.runs.extend((!boxes.is_empty()).then_some((self.writer, boxes)));
    }
}

#[cfg(test)]
mod tests {
    use cairn_world::{Edit, Ground, Stamp, Voxel, WorldPos};

    use super::*;

    #[test]
    fn each_run_has_its_writer_until_there_are_too_many_and_then_none_has_a_wrong_one() {
        let (mut changes, mut world) = (Changes::default(), World::new(Ground::VOID));
        let writer_of = |number: usize| WriterId(number as u64 / 2 % 2);
        for number in 0..3 * RUNS_MAX {
            changes.begin(Some(writer_of(number)), &mut world);
            let edit = Edit::set(WorldPos::new(32 * number as i32, 0, 0), Voxel::AIR);
            world.apply(Stamp::new(1, writer_of(number)), &edit);
        }
        let runs = changes.take(&mut world);
        let (last, named) = runs.split_last().unwrap();
        for (run, (writer, boxes)) in named.iter().enumerate() {
            assert_eq!((*writer, boxes.len()), (Some(writer_of(2 * run)), 2));
        }
        assert_eq!((named.len(), last.0, last.1.len()), (RUNS_MAX, None, RUNS_MAX));
    }
}

//! Points along the log from which a replay can start.
//!
//! A mark holds only the regions that changed since the mark before, coded. So going to one costs
//! a pointer for each region that changed on the way, and nothing is decoded until it is read.

use std::collections::{BTreeMap, BTreeSet};

use cairn_world::{CodedRegion, RegionPos, Stamp};

/// Beyond this, every other mark is given up.
const BYTES_MAX: usize = 32 << 20;
/// What a region of a mark takes, besides its page.
const ENTRY_BYTES: usize = 200;

/// The end of an action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Point {
    pub stamp: Stamp,
    /// How many operations on voxels lead to it. One that arrives late makes this wrong.
    pub operations: u32,
}

#[derive(Debug)]
struct Mark {
    point: Point,
    regions: Vec<RegionPos>,
}

#[derive(Debug, Default)]
pub(super) struct Marks {
    /// Oldest first.
    marks: Vec<Mark>,
    regions: BTreeMap<(RegionPos, Stamp), CodedRegion>,
    bytes: usize,
    thinnings: u32,
    /// What thinning could not free. A region's last version stays, however few the marks are.
    bytes_when_thinned: usize,
}

fn bytes_of(region: &CodedRegion) -> usize {
    region.page().len() + ENTRY_BYTES
}

impl Marks {
    /// The last mark up to an action, or else the start.
    pub fn before(&self, stamp: Stamp) -> Point {
        self.marks[..self.count_to(stamp)].last().map(|mark| mark.point).unwrap_or_default()
    }

    /// The last mark for which `is_right` holds, which it does for all before that too.
    pub fn last_right(&self, is_right: impl Fn(Point) -> bool) -> Point {
        let count = self.marks.partition_point(|mark| is_right(mark.point));
        self.marks[..count].last().map(|mark| mark.point).unwrap_or_default()
    }

    /// How many times as far apart they should now be as at first.
    pub fn sparseness(&self) -> u64 {
        1 << self.thinnings.min(20)
    }

    /// The regions that differ between two marks, each once or more.
    pub fn between(&self, a: Stamp, b: Stamp) -> impl Iterator<Item = RegionPos> {
        let marks = &self.marks[self.count_to(a.min(b))..self.count_to(a.max(b))];
        marks.iter().flat_map(|mark| &mark.regions).copied()
    }

    /// A region as it was at a mark, unless it was still as at the start.
    pub fn region(&self, at: RegionPos, stamp: Stamp) -> Option<&CodedRegion> {
        self.regions.range((at, Stamp::NEVER)..=(at, stamp)).next_back().map(|(_, region)| region)
    }

    /// Adds the latest. Others may go, to make room.
    pub fn add(&mut self, point: Point, regions: Vec<CodedRegion>) {
        self.marks.push(Mark { point, regions: regions.iter().map(CodedRegion::at).collect() });
        for region in regions {
            self.bytes += bytes_of(&region);
            self.regions.insert((region.at(), point.stamp), region);
        }
        if self.bytes > BYTES_MAX + self.bytes_when_thinned {
            self.thin();
        }
    }

    /// Gives up the latest.
    pub fn pop(&mut self) {
        let Some(Mark { point, regions }) = self.marks.pop() else { return };
        for at in regions {
            self.bytes -= self.regions.remove(&(at, point.stamp)).as_ref().map_or(0, bytes_of);
        }
    }

    /// Merges every other mark into the next. The latest stays.
    fn thin(&mut self) {
        self.thinnings += 1;
        let (mut old, mut carried) = (std::mem::take(&mut self.marks).into_iter(), None::<Mark>);
        while let Some(mut mark) = old.next() {
            if old.len() % 2 == 1 {
                carried = Some(mark);
                continue;
            }
            if let Some(Mark { point, regions }) = carried.take() {
                let newer: BTreeSet<_> = mark.regions.iter().copied().collect();
                for at in regions {
                    let Some(region) = self.regions.remove(&(at, point.stamp)) else { continue };
                    if newer.contains(&at) {
                        self.bytes -= bytes_of(&region);
                    } else {
                        self.regions.insert((at, mark.point.stamp), region);
                        mark.regions.push(at);
                    }
                }
            }
            self.marks.push(mark);
        }
        self.bytes_when_thinned = self.bytes.saturating_sub(BYTES_MAX / 2);
    }

    fn count_to(&self, stamp: Stamp) -> usize {
        self.marks.partition_point(|mark| mark.point.stamp <= stamp)
    }
}

#[cfg(test)]
mod tests {
    use cairn_world::{Edit, Ground, Kind, Voxel, World, WorldPos, WriterId};

    use super::*;

    #[test]
    fn thinning_keeps_every_region_of_the_marks_that_stay() {
        let (mut world, mut marks, mut hashes) =
            (World::new(Ground::VOID), Marks::default(), vec![]);
        let stamp = |time: u32| Stamp::new(time.into(), WriterId(1));
        for time in 1..=21 {
            let at = WorldPos::new(32 * (time * time % 11) as i32, 0, 0);
            world.apply(stamp(time), &Edit::set(at, Voxel::new(Kind::Matte, time)));
            let point = Point { stamp: stamp(time), operations: time };
            marks.add(point, vec![world.coded(at.region()).unwrap()]);
            hashes.push(world.region_hashes().collect::<Vec<_>>());
        }
        for count in [11, 6, 3, 2, 1] {
            marks.thin();
            assert_eq!((marks.marks.len(), marks.before(Stamp::LAST).operations), (count, 21));
            assert_eq!(marks.bytes, marks.regions.values().map(bytes_of).sum::<usize>());
            for Mark { point, .. } in &marks.marks {
                let all: BTreeSet<_> = marks.between(Stamp::NEVER, point.stamp).collect();
                let hash = |at| (at, marks.region(at, point.stamp).unwrap().hash());
                let found: Vec<_> = all.into_iter().map(hash).collect();
                assert_eq!(found, hashes[point.operations as usize - 1]);
            }
        }
    }
}

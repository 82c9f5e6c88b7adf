//! Where a reader puts what it finds. It holds every format to the same limits, and keeps count
//! of what the user must be told.

use std::collections::HashMap;

use cairn_world::{ModelBuilder, Voxel, WorldPos, counted};
use glam::IVec3;

use super::signs;
use crate::minecraft::blocks::Named;
use crate::minecraft::grid::Grid;
use crate::minecraft::nbt::Tag;
use crate::minecraft::{BLOCKS_MAX, Error, Schematic, VOLUME_MAX};

/// Entries of all palettes together. Minecraft has about 30,000 states in all.
pub const STATES_MAX: u64 = 1 << 16;
/// Memory follows the cubes of 8³ that blocks touch, however few are in each.
const QUADRANTS_MAX: u64 = 1 << 18;
const SIGNS_MAX: u64 = 1 << 16;
/// How many kinds of stand-in a note lists.
const LISTED_MAX: usize = 20;
/// How many places go by between reports of progress.
const PLACES_PER_REPORT: u64 = 1 << 16;

/// A block that has been looked up.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    voxel: Voxel,
    /// Its place among [`Site::stand_ins`].
    stand_in: Option<usize>,
}

impl Known {
    pub const AIR: Self = Self { voxel: Voxel::AIR, stand_in: None };
}

struct StandIn {
    name: String,
    voxel: Voxel,
    count: u64,
}

pub struct Site<'a> {
    /// The `DataVersion` of Java Edition that saved the file, where it says.
    pub version: Option<i32>,
    model: ModelBuilder,
    progress: &'a mut dyn FnMut(f32),
    volume: u64,
    visited: u64,
    blocks: u64,
    states: u64,
    stand_ins: Vec<StandIn>,
    stand_ins_by_name: HashMap<String, usize>,
    /// Texts whose signs have not come yet.
    waiting: HashMap<IVec3, String>,
    texts: Vec<(WorldPos, String)>,
    entities: u64,
    inventories: u64,
}

impl<'a> Site<'a> {
    pub fn new(progress: &'a mut dyn FnMut(f32)) -> Self {
        Self {
            version: None,
            model: ModelBuilder::default(),
            progress,
            volume: 0,
            visited: 0,
            blocks: 0,
            states: 0,
            stand_ins: Vec::new(),
            stand_ins_by_name: HashMap::new(),
            waiting: HashMap::new(),
            texts: Vec::new(),
            entities: 0,
            inventories: 0,
        }
    }

    /// Announces places that will be [filled](Self::place), air included.
    pub fn expect(&mut self, places: u64) -> Result<(), Error> {
        self.volume = self.volume.saturating_add(places);
        Error::check(self.volume, VOLUME_MAX, "places in its box")
    }

    /// Looks up a block by today's name.
    pub fn know(&mut self, named: &Named) -> Result<Known, Error> {
        self.states += 1;
        Error::check(self.states, STATES_MAX, "states of blocks")?;
        let (voxel, is_stand_in) = named.voxel();
        let stand_in = is_stand_in.then(|| {
            *self.stand_ins_by_name.entry(named.name.clone()).or_insert_with(|| {
                self.stand_ins.push(StandIn { name: named.name.clone(), voxel, count: 0 });
                self.stand_ins.len() - 1
            })
        });
        Ok(Known { voxel, stand_in })
    }

    /// Looks up a list of `Name` and `Properties`.
    pub fn know_all(&mut self, palette: Tag) -> Result<Vec<Known>, Error> {
        /// The `DataVersion` that gave each block a name of its own.
        const FLATTENING: i32 = 1451;
        Error::check(palette.items().len() as u64, STATES_MAX, "states of blocks")?;
        let is_old = self.version.is_some_and(|it| it < FLATTENING);
        let know = |entry: Tag| {
            let [name, states] = entry.pick(["Name", "Properties"]);
            let mut named = Named::from_tags(name, states);
            if is_old {
                crate::minecraft::blocks::old_names::modernise(&mut named);
            }
            self.know(&named)
        };
        palette.items().map(know).collect()
    }

    /// Fills a box from its lowest corner. `next` is given each place in turn, and its number.
    pub fn fill(
        &mut self,
        corner: IVec3,
        grid: Grid,
        mut next: impl FnMut(&mut Self, usize, IVec3) -> Result<Known, Error>,
    ) -> Result<(), Error> {
        for (index, at) in grid.places().enumerate() {
            let known = next(self, index, at)?;
            self.place(corner + at, known)?;
        }
        Ok(())
    }

    /// Air writes nothing, so where regions overlap it takes nothing away.
    #[inline]
    pub fn place(&mut self, at: IVec3, known: Known) -> Result<(), Error> {
        self.visited += 1;
        if self.visited.is_multiple_of(PLACES_PER_REPORT) {
            (self.progress)(self.visited as f32 / self.volume as f32);
        }
        if known.voxel == Voxel::AIR { Ok(()) } else { self.place_block(at, known) }
    }

    fn place_block(&mut self, at: IVec3, known: Known) -> Result<(), Error> {
        let place = WorldPos::new(at.x, at.y, at.z).validate();
        let place = place.map_err(|_| Error::Damaged("it has a block far outside its box"))?;
        self.model.set(place, known.voxel);
        self.blocks += 1;
        if let Some(index) = known.stand_in {
            self.stand_ins[index].count += 1;
        }
        if !known.voxel.is_whole() && known.voxel.shape().is_some_and(|it| it.is_sign()) {
            self.texts.extend(self.waiting.remove(&at).map(|text| (place, text)));
        }
        Error::check(self.blocks, BLOCKS_MAX, "blocks")?;
        Error::check(
            self.model.quadrant_count() as u64,
            QUADRANTS_MAX,
            "cubes of 8³ with blocks in them",
        )
    }

    /// Takes a block's further data, which must come before the block itself.
    pub fn furnish(&mut self, at: IVec3, data: Tag) -> Result<(), Error> {
        self.inventories += u64::from(data.get("Items").items().len() > 0);
        if let Some(text) = signs::text(data, self.version) {
            self.waiting.insert(at, text);
        }
        Error::check((self.waiting.len() + self.texts.len()) as u64, SIGNS_MAX, "signs with text")
    }

    /// Counts a list of entities.
    pub fn leave_out(&mut self, entities: Tag) {
        self.entities += entities.items().len() as u64;
    }

    pub fn finish(mut self, format: &'static str) -> Schematic {
        let mut notes = Vec::new();
        self.stand_ins.retain(|it| it.count > 0);
        self.stand_ins.sort_by_key(|it| std::cmp::Reverse(it.count));
        if !self.stand_ins.is_empty() {
            notes.push(stand_in_note(&self.stand_ins));
        }
        if self.entities > 0 {
            let count = cairn_world::Grouped(self.entities);
            notes.push(format!(
                "Entities, such as animals, paintings and item frames, are left out: {count}."
            ));
        }
        if self.inventories > 0 {
            notes.push(format!(
                "The items in {} are left out.",
                counted(self.inventories, "container")
            ));
        }
        let model = self.model.finish().with_texts(self.texts).clearing_ground();
        (self.progress)(1.0);
        Schematic { model, format, notes }
    }
}

fn stand_in_note(all: &[StandIn]) -> String {
    let told = |it: &StandIn| {
        let ours = cairn_names::describe(it.voxel);
        let ours = ours.split('[').next().unwrap_or_default();
        format!("{} × {} as {ours}", cairn_world::Grouped(it.count), it.name)
    };
    let mut listed: Vec<_> = all.iter().take(LISTED_MAX).map(told).collect();
    if all.len() > LISTED_MAX {
        listed.push(format!("and {}", counted((all.len() - LISTED_MAX) as u64, "more kind")));
    }
    let total = counted(all.iter().map(|it| it.count).sum::<u64>(), "unknown block");
    format!("Stand-ins take the place of {total}: {}.", listed.join(", "))
}

/// The palette's entry of a number.
pub fn entry<T: Copy>(palette: &[T], index: impl TryInto<usize>) -> Result<T, Error> {
    let found = index.try_into().ok().and_then(|index| palette.get(index));
    found.copied().ok_or(NOT_IN_PALETTE)
}

pub const NOT_IN_PALETTE: Error = Error::Damaged("it has a block that is not in its palette");

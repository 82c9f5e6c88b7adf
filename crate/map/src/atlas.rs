//! The tiles of the map that have been drawn, and which to draw next.

use cairn_world::{Bounds, COORDINATE_MAX, Ground};
use glam::IVec2;

use crate::colour::{self, Pixel, Spot};
use crate::{Findings, Query, Sheet};

/// A tile is `1 << TILE_LEVEL` pixels wide.
const TILE_LEVEL: u8 = 6;
/// A tile takes 32 KiB, and twice that with something built.
const TILES_MAX: usize = 256;

struct Tile {
    sheet: Sheet,
    ground: Vec<Spot>,
    /// Covers the ground. Empty while there is nothing.
    built: Vec<Spot>,
    /// Where `built` may be wrong.
    stale: Option<Sheet>,
}

impl Tile {
    fn new(sheet: Sheet, ground: Ground) -> Self {
        let survey = ground.survey();
        let spot = |pixel: IVec2| {
            let at = (pixel << sheet.level) + (1 << sheet.level) / 2;
            let is_inside = at.abs().max_element() <= COORDINATE_MAX;
            let top = is_inside.then(|| survey.top_with_trees(at.x, at.y)).flatten();
            top.map_or(Spot::NOTHING, |top| Spot::new(top.y, colour::of_ground(top)))
        };
        Self {
            sheet,
            ground: sheet.pixels().map(spot).collect(),
            built: Vec::new(),
            stale: Some(sheet),
        }
    }

    fn get(&self, pixel: IVec2) -> Spot {
        let index = self.sheet.index_of(pixel);
        *self.built.get(index).filter(|&&spot| spot != Spot::NOTHING).unwrap_or(&self.ground[index])
    }

    fn set_built(&mut self, pixel: IVec2, spot: Spot) {
        if spot != Spot::NOTHING || !self.built.is_empty() {
            self.built.resize(self.ground.len(), Spot::NOTHING);
            self.built[self.sheet.index_of(pixel)] = spot;
        }
    }
}

/// A stale part of a tile that is being read again.
struct Revision {
    tile: Sheet,
    next: Query,
    found: Vec<Spot>,
}

/// What a call of [`Atlas::work`] came to.
pub enum Step {
    /// There is more to see.
    Drawn,
    /// The answer goes to [`Atlas::handle_findings`]. Until then, it is asked again.
    Ask(Query),
}

/// A bounded cache of the map's tiles, of any scales.
pub struct Atlas {
    ground: Ground,
    /// The one that was last in view is last.
    tiles: Vec<Tile>,
    revision: Option<Revision>,
    extent: Option<Bounds>,
}

impl Atlas {
    /// With no tiles.
    pub fn new(ground: Ground) -> Self {
        Self { ground, tiles: Vec::new(), revision: None, extent: None }
    }

    /// How many tiles it holds.
    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// A box around all that is written, as far as it has heard.
    pub fn extent(&self) -> Option<Bounds> {
        self.extent
    }

    /// Notes that the voxels in a box have changed.
    pub fn invalidate(&mut self, changed: Bounds) {
        self.extent = Some(self.extent.map_or(changed, |it| it.union(changed)));
        for tile in &mut self.tiles {
            if let Some(part) = tile.sheet.part(changed) {
                tile.stale = Some(tile.stale.map_or(part, |it| it.union(part)));
            }
        }
    }

    /// Does a little toward showing a sheet, unless all is done: first its ground, from the middle
    /// outward, and then what is built.
    pub fn work(&mut self, shown: Sheet) -> Option<Step> {
        let wanted = tiles_of(shown);
        let is_wanted = |tile: &Tile| wanted.contains(&tile.sheet);
        if let Some(&sheet) =
            wanted.iter().find(|&&it| self.tiles.iter().all(|tile| tile.sheet != it))
        {
            let (kept, others): (Vec<_>, _) = self.tiles.drain(..).partition(is_wanted);
            self.tiles = others;
            self.tiles.extend(kept);
            self.tiles.push(Tile::new(sheet, self.ground));
            self.tiles.drain(..self.tiles.len().saturating_sub(TILES_MAX));
            return Some(Step::Drawn);
        }
        if let Some(Revision { tile, next, .. }) =
            self.revision.take_if(|it| !wanted.contains(&it.tile))
            && let Some(tile) = self.tiles.iter_mut().find(|it| it.sheet == tile)
        {
            tile.stale = Some(tile.stale.map_or(next.sheet, |it| it.union(next.sheet)));
        }
        if self.revision.is_none() {
            // It goes to the back, so that one which keeps changing holds up no other.
            let index = self.tiles.iter().position(|it| it.stale.is_some() && is_wanted(it))?;
            self.tiles[index..].rotate_left(1);
            let tile = self.tiles.last_mut()?;
            let sheet = tile.stale.take()?;
            let (next, found) = (Query { sheet, after: None }, vec![Spot::NOTHING; sheet.area()]);
            self.revision = Some(Revision { tile: tile.sheet, next, found });
        }
        self.revision.as_ref().map(|it| Step::Ask(it.next))
    }

    /// Takes the answer to the last [`Step::Ask`].
    pub fn handle_findings(&mut self, Findings { spots, rest, extent }: Findings) {
        self.extent = extent;
        let Some(mut revision) = self.revision.take() else { return };
        let Some(tile) = self.tiles.iter_mut().find(|it| it.sheet == revision.tile) else { return };
        let part = revision.next.sheet;
        for (pixel, spot) in spots {
            let found = &mut revision.found[part.index_of(pixel)];
            *found = spot.max(*found);
            tile.set_built(pixel, *found);
        }
        match rest {
            Some(next) => self.revision = Some(Revision { next, ..revision }),
            None => part.pixels().zip(revision.found).for_each(|(at, it)| tile.set_built(at, it)),
        }
    }

    /// A sheet's pixels, row by row. Tiles of other scales stand in for those not yet drawn.
    pub fn picture(&self, shown: Sheet) -> Vec<Pixel> {
        // With a border to shade by.
        let sheet = Sheet { min: shown.min - 1, ..shown };
        let is_whole =
            tiles_of(shown).iter().all(|&it| self.tiles.iter().any(|tile| tile.sheet == it));
        let gap = |tile: &&Tile| tile.sheet.level.abs_diff(sheet.level);
        let mut spots = vec![Spot::NOTHING; sheet.area()];
        for wanted_gap in (0..=if is_whole { 0 } else { 3 }).rev() {
            for tile in self.tiles.iter().filter(|tile| gap(tile) == wanted_gap) {
                for pixel in sheet.part(tile.sheet.bounds()).into_iter().flat_map(Sheet::pixels) {
                    spots[sheet.index_of(pixel)] =
                        tile.get(pixel << sheet.level >> tile.sheet.level);
                }
            }
        }
        let (width, step) = (sheet.size().x as usize, 1 << sheet.level);
        let indices = shown.pixels().map(|pixel| sheet.index_of(pixel));
        indices.map(|at| spots[at].shaded(spots[at - 1], spots[at - width], step)).collect()
    }
}

/// Those nearest to the middle are first.
fn tiles_of(shown: Sheet) -> Vec<Sheet> {
    let grid = Sheet { min: shown.min >> TILE_LEVEL, max: shown.max >> TILE_LEVEL, ..shown };
    let mut places: Vec<IVec2> = grid.pixels().collect();
    tiny_sort::stable::sort_by_key(&mut places, |&at| {
        (2 * at - grid.min - grid.max).length_squared()
    });
    let tile =
        |at: IVec2| Sheet { min: at << TILE_LEVEL, max: ((at + 1) << TILE_LEVEL) - 1, ..shown };
    places.into_iter().take(TILES_MAX).map(tile).collect()
}

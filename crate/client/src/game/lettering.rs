//! Picks the signs that are near enough to be read.

use cairn_room::signs::Sign;
use cairn_sync::{Document, Map};
use cairn_world::{QuadrantPos, World, WorldPos};
use glam::DVec3;

use crate::scene::Inscription;

/// Further off, a letter is about a pixel.
const READING_DISTANCE: f64 = 32.0;
/// Each takes a texture.
const SHOWN_MAX: usize = 64;

#[derive(Default)]
pub(super) struct Lettering {
    written: Vec<Sign>,
    /// Of the map that those are from.
    digest: u128,
    /// Where the last were picked for, unless the world has changed since.
    centre: Option<QuadrantPos>,
}

impl Lettering {
    pub fn invalidate(&mut self) {
        self.centre = None;
    }

    /// The nearest, if they may differ from the last that were given.
    pub fn poll(
        &mut self,
        document: &Document,
        world: &World,
        eye: DVec3,
    ) -> Option<Vec<Inscription>> {
        let (digest, centre) =
            (document.digest_of(Map::Signs), WorldPos::containing(eye).quadrant());
        if std::mem::replace(&mut self.digest, digest) != digest {
            (self.written, self.centre) = (Sign::written(document).collect(), None);
        }
        (self.centre.replace(centre) != Some(centre)).then_some(())?;
        let away = |sign: &Sign| sign.at.vector().as_dvec3().distance(eye);
        let is_read = |it: &&Sign| away(it) < READING_DISTANCE && it.stands_in(world);
        let mut near: Vec<&Sign> = self.written.iter().filter(is_read).collect();
        if near.len() > SHOWN_MAX {
            tiny_sort::stable::sort_by_key(&mut near, |it| away(it) as u32);
        }
        let inscribe =
            |it: &Sign| Inscription { at: it.at, voxel: world.get(it.at), text: it.text.clone() };
        Some(near.into_iter().take(SHOWN_MAX).map(inscribe).collect())
    }
}

//! Picks the signs that are near enough to be read.

use cairn_room::signs;
use cairn_sync::{Document, Map};
use cairn_world::{Bounds, QuadrantPos, World, WorldPos};
use glam::DVec3;

use crate::scene::Inscription;

/// Further off, a letter is about a pixel.
const READING_DISTANCE: u16 = 32;
/// Each takes a texture.
const SHOWN_MAX: usize = 64;

#[derive(Default)]
pub(super) struct Lettering {
    /// Of the map that the last were picked from.
    digest: u128,
    /// Where they were picked for, unless the world has changed since.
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
            self.invalidate();
        }
        (self.centre.replace(centre) != Some(centre)).then_some(())?;
        let around = Bounds::point(WorldPos::containing(eye)).grow(READING_DISTANCE);
        let mut near = signs::within(document, world, around);
        if near.len() > SHOWN_MAX {
            tiny_sort::stable::sort_by_key(&mut near, |it| {
                it.0.vector().as_dvec3().distance(eye) as u32
            });
        }
        let inscribe = |(at, text)| Inscription { at, voxel: world.get(at), text };
        Some(near.into_iter().take(SHOWN_MAX).map(inscribe).collect())
    }
}

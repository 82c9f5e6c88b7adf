//! What the player points at, and where that puts a selection's corner or a paste.

use cairn_sync::Pointing;
use cairn_world::physics::Look;
use cairn_world::ray::{self, Hit};
use cairn_world::{Bounds, WorldPos};
use glam::IVec3;

use super::Game;

/// How far a player can reach, in voxels.
const REACH: f64 = 12.0;
/// Corners and pastes go further, so that a large one can be seen whole.
pub(super) const FAR_REACH: f64 = 96.0;
/// Where there is nothing to point at, things go this far ahead.
pub(super) const OPEN_REACH: f64 = 4.0;

impl Game {
    /// What a click in this direction would act on.
    pub(super) fn aim(&self, look: Look) -> Option<Hit> {
        self.cast(look, REACH)
    }

    /// The voxel that is pointed at, as far off as a corner can be.
    pub(super) fn far_target(&self) -> Option<WorldPos> {
        self.cast(self.sight(), FAR_REACH).map(|hit| hit.at)
    }

    /// The orbit camera reaches whatever it shows, and an arm only so far.
    fn cast(&self, look: Look, reach: f64) -> Option<Hit> {
        match self.orbiter {
            Some(orbiter) => self.cast_from_orbit(orbiter.rig, look),
            None => ray::cast(self.shown_world(), self.body.eye(), look.direction(), reach),
        }
    }

    /// What friends are shown of our work.
    pub(super) fn pointing(&self) -> Pointing {
        let look = self.sight();
        Pointing {
            target: self.aim(look).map(|hit| hit.at),
            selection: self.paste_bounds(look).or_else(|| self.shown_selection()),
        }
    }

    pub(super) fn in_the_open(&self, look: Look, reach: f64) -> Hit {
        let reach = self.orbiter.map_or(reach, |orbiter| orbiter.rig.distance);
        Hit {
            at: WorldPos::containing(self.body.eye() + look.direction() * reach),
            normal: IVec3::ZERO,
        }
    }

    pub(super) fn aim_far(&self, look: Look, open_reach: f64) -> Hit {
        self.cast(look, FAR_REACH).unwrap_or_else(|| self.in_the_open(look, open_reach))
    }

    /// The selection as shown: until its second corner is marked, that follows the aim.
    pub(super) fn shown_selection(&self) -> Option<Bounds> {
        let (first, second) = self.hand.corners?;
        Some(Bounds::new(
            first,
            second.unwrap_or_else(|| self.aim_far(self.sight(), OPEN_REACH).at),
        ))
    }

    /// Where the clipboard would go: against the face that is pointed at, standing on its level.
    pub(super) fn paste_bounds(&self, look: Look) -> Option<Bounds> {
        let size = self
            .workshop
            .clipboard
            .as_ref()
            .filter(|_| self.hand.is_pasting)?
            .size()
            .max(IVec3::ONE);
        let hit = self.aim_far(look, OPEN_REACH + f64::from(size.max_element()));
        let centred = (size / 2).with_y(0);
        let back = IVec3::select(
            hit.normal.cmpeq(IVec3::ZERO),
            centred,
            (size - 1) * (-hit.normal).max(IVec3::ZERO),
        );
        let min = hit.at.offset(hit.normal - back);
        Some(Bounds::new(min, min.offset(size - 1)))
    }
}

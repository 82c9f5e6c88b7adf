//! Who is here and where they stand. It is never logged or stored.

pub(crate) mod badge;
pub(crate) mod feed;
mod others;
pub(crate) mod sightings;
pub(crate) mod sketches;

use cairn_world::physics::Look;
use cairn_world::{Bounds, COORDINATE_MAX, WorldPos};
use serde::{Deserialize, Serialize};

use crate::{PlayerId, clean_name};

/// What a peer says of its own player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    /// Tabs of one browser share this. A receiver puts in whom the peer has proven to be.
    pub player: PlayerId,
    /// When the peer came, by its wall clock. It numbers the tabs of one player.
    pub since_unix_ms: u64,
    /// What the player is called.
    pub name: String,
    /// `0xRRGGBB`.
    pub colour: u32,
    /// The middle of their soles.
    pub feet: [f64; 3],
    /// Where they look.
    pub look: Look,
    /// Whether they have yet to pick their place. Newcomers go beside those who have.
    pub is_arriving: bool,
    /// Whether their view goes wherever another player's does.
    pub is_following: bool,
    /// What they are working on.
    pub pointing: Pointing,
}

/// What a player points at, for friends to see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pointing {
    /// The voxel that a click would act on.
    pub target: Option<WorldPos>,
    /// The box that they have selected, or are about to paste into.
    pub selection: Option<Bounds>,
}

impl Pointing {
    /// An honest player at the world's edge can point past it, so that does not hide the player.
    fn cleaned(self) -> Self {
        Self {
            target: self.target.and_then(|target| target.validate().ok()),
            selection: self.selection.and_then(|selection| selection.validate().ok()),
        }
    }
}

fn is_sane(feet: [f64; 3], look: Look) -> bool {
    let is_near = |coordinate: &f64| coordinate.abs() <= 2.0 * f64::from(COORDINATE_MAX);
    feet.iter().all(is_near) && look.yaw.is_finite() && look.pitch.is_finite()
}

impl Presence {
    /// Fit to be shown, or `None` if its numbers make no sense.
    pub(crate) fn cleaned(self) -> Option<Self> {
        is_sane(self.feet, self.look).then(|| Self {
            name: clean_name(&self.name),
            colour: self.colour & 0xff_ffff,
            pointing: self.pointing.cleaned(),
            ..self
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_pointed_at_beyond_the_world_is_dropped() {
        let pointing = |x| {
            let at = WorldPos::new(x, 0, 0);
            Pointing { target: Some(at), selection: Some(Bounds::new(WorldPos::new(0, 0, 0), at)) }
        };
        assert_eq!(pointing(-COORDINATE_MAX).cleaned(), pointing(-COORDINATE_MAX));
        for x in [COORDINATE_MAX + 1, i32::MAX, i32::MIN] {
            assert_eq!(pointing(x).cleaned(), Pointing::default());
        }
    }
}

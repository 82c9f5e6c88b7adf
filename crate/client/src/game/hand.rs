//! Breaking, placing and picking.

use cairn_sync::{EditError, Now};
use cairn_world::physics::Look;
use cairn_world::ray::{self, Hit};
use cairn_world::{Edit, GroundKind, Voxel, WorldPos};
use glam::IVec3;

use super::Game;
use super::arrival::Arrival;
use crate::messages::{Answer, Tool};

/// How far a player can reach, in voxels.
const REACH: f64 = 12.0;
const OPEN_REACH: f64 = 4.0;

impl Game {
    pub(super) fn aim(&self, look: Look) -> Option<Hit> {
        ray::cast(self.peer.world(), self.body.eye(), look.direction(), REACH)
    }

    pub(super) fn use_tool(
        &mut self,
        tool: Tool,
        look: Look,
        now: Now,
    ) -> Result<Answer, EditError> {
        self.arrival = Arrival::Settled;
        // A void has nothing to build against, so there a voxel may be placed in the open.
        let is_void = self.peer.world().ground().kind == GroundKind::Void;
        let ahead = WorldPos::containing(self.body.eye() + look.direction() * OPEN_REACH);
        let open = (is_void && matches!(tool, Tool::Place(_)))
            .then_some(Hit { at: ahead, normal: IVec3::ZERO });
        let Some(hit) = self.aim(look).or(open) else { return Ok(Answer::Done) };
        let beside = hit.at.offset(hit.normal);
        match tool {
            Tool::Break => self.peer.edit(vec![Edit::set(hit.at, Voxel::AIR)], now)?,
            Tool::Place(_) if self.body.bounds().contains(beside) => {}
            Tool::Place(voxel) => self.peer.edit(vec![Edit::set(beside, voxel)], now)?,
            Tool::Pick => return Ok(Answer::Voxel(self.peer.world().get(hit.at))),
        }
        Ok(Answer::Done)
    }
}

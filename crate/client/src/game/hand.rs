//! Breaking, placing and picking.

use cairn_sync::{EditError, Now};
use cairn_world::ray::{self, Hit};
use cairn_world::{Edit, Voxel};

use super::Game;
use super::arrival::Arrival;
use crate::messages::{Output, Tool};

/// How far a player can reach, in voxels.
const REACH: f64 = 12.0;

impl Game {
    pub(super) fn aim(&self) -> Option<Hit> {
        ray::cast(self.peer.world(), self.body.eye(), self.controls.look.direction(), REACH)
    }

    pub(super) fn use_tool(&mut self, tool: Tool, now: Now) {
        self.arrival = Arrival::Settled;
        if let Err(error) = self.try_tool(tool, now) {
            self.outputs.push(Output::Refused(error.to_string()));
        }
    }

    fn try_tool(&mut self, tool: Tool, now: Now) -> Result<(), EditError> {
        let Some(hit) = self.aim() else { return Ok(()) };
        let beside = hit.at.offset(hit.normal);
        match tool {
            Tool::Break => self.peer.edit(vec![Edit::set(hit.at, Voxel::AIR)], now)?,
            Tool::Place(_) if self.body.bounds().contains(beside) => {}
            Tool::Place(voxel) => self.peer.edit(vec![Edit::set(beside, voxel)], now)?,
            Tool::Pick => self.outputs.push(Output::Picked(self.peer.world().get(hit.at))),
        }
        Ok(())
    }
}

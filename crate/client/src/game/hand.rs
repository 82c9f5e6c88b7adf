//! Turns clicks and commands into actions, given the target, the selection and the held voxel.

use cairn_world::physics::Look;
use cairn_world::{Axis, Bounds, GroundKind, Voxel, WorldPos};
use glam::{DVec3, IVec3};

use super::aim::OPEN_REACH;
use super::arrival::Arrival;
use super::{Failure, Game};
use crate::commands::{Action, Command};
use crate::messages::{Answer, Tool};

const BRUSH_RADIUS: u16 = 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Hand {
    /// The first corner, and the second once it is marked.
    pub corners: Option<(WorldPos, Option<WorldPos>)>,
    /// Whether the clipboard is held up as a ghost.
    pub is_pasting: bool,
}

impl Hand {
    pub fn selection(&self) -> Option<Bounds> {
        self.corners.and_then(|(first, second)| Some(Bounds::new(first, second?)))
    }
}

/// The axis that a direction is nearest to, and whether it runs with it or against it.
fn nearest_axis(direction: DVec3) -> (Axis, i32) {
    let index = direction.abs().max_position();
    ([Axis::X, Axis::Y, Axis::Z][index], direction[index].signum() as i32)
}

fn radius_of(reach: IVec3) -> u16 {
    reach.as_dvec3().length().round() as u16
}

impl Game {
    pub(super) fn use_tool(&mut self, tool: Tool, look: Look) -> Result<Answer, Failure> {
        self.arrival = Arrival::Settled;
        match tool {
            Tool::Place(held) if self.hand.is_pasting => {
                return self.command(Command::Paste, held, look);
            }
            Tool::Break if self.hand.is_pasting => {
                return self.command(Command::Deselect, Voxel::AIR, look);
            }
            _ => {}
        }
        // A void has nothing to build against, so there a voxel may be placed in the open.
        let is_open =
            self.me.world().ground().kind == GroundKind::Void && matches!(tool, Tool::Place(_));
        let Some(hit) = self.aim(look).or(is_open.then(|| self.in_the_open(look, OPEN_REACH)))
        else {
            return Ok(Answer::Done);
        };
        let beside = hit.at.offset(hit.normal);
        let ourselves = match self.orbiter {
            Some(_) => Bounds::point(WorldPos::containing(self.body.eye())),
            None => self.body.bounds(),
        };
        match tool {
            Tool::Break => self.begin(Action::Fill(Bounds::point(hit.at), Voxel::AIR)),
            Tool::Place(_) if ourselves.contains(beside) => Ok(Answer::Done),
            Tool::Place(voxel) => self.begin(Action::Fill(Bounds::point(beside), voxel)),
            Tool::Pick => Ok(Answer::Voxel(self.shown_world().get(hit.at))),
        }
    }

    pub(super) fn command(
        &mut self,
        command: Command,
        held: Voxel,
        look: Look,
    ) -> Result<Answer, Failure> {
        self.arrival = Arrival::Settled;
        let target = self.aim_far(look, OPEN_REACH).at;
        let corners = self.hand.corners.and_then(|(first, second)| Some((first, second?)));
        let corners = corners.ok_or("mark two corners first");
        let selection = corners.map(|(first, second)| Bounds::new(first, second));
        // Left and right are the view's, wherever in it the cursor is.
        let facing = if self.orbiter.is_some() { self.controls.look } else { look };
        let (sideways, _) = nearest_axis(facing.right());
        let action = match command {
            Command::Corner => {
                self.hand.corners = Some(match self.hand.corners {
                    Some((first, None)) => (first, Some(target.validate()?)),
                    _ => (target.validate()?, None),
                });
                return Ok(Answer::Done);
            }
            Command::Deselect => {
                if !std::mem::take(&mut self.hand.is_pasting) {
                    self.hand.corners = None;
                }
                return Ok(Answer::Done);
            }
            Command::Raise | Command::Lower => {
                let (first, second) = corners?;
                let step = if command == Command::Raise { IVec3::Y } else { IVec3::NEG_Y };
                self.hand.corners = Some((first, Some(second.offset(step).validate()?)));
                return Ok(Answer::Done);
            }
            Command::Paste => match self.paste_bounds(look) {
                Some(bounds) => {
                    self.hand.is_pasting = false;
                    Action::Paste(bounds.min())
                }
                None => {
                    self.workshop.copied()?;
                    self.hand.is_pasting = true;
                    return Ok(Answer::Done);
                }
            },
            Command::Fill => Action::Fill(selection?, held),
            Command::Clear => Action::Fill(selection?, Voxel::AIR),
            Command::Replace => Action::Replace(selection?, self.me.world().get(target), held),
            Command::Walls => Action::Walls(selection?, held),
            Command::Line => corners.map(|(first, second)| Action::Line(first, second, held))?,
            Command::Sphere => corners.map(|(centre, edge)| {
                Action::Sphere(centre, radius_of(edge.vector() - centre.vector()), held)
            })?,
            Command::Cylinder => corners.map(|(base, edge)| {
                let reach = edge.vector() - base.vector();
                let height = if reach.y < 0 { reach.y - 1 } else { reach.y + 1 };
                Action::Cylinder(base, radius_of(reach.with_y(0)), height, held)
            })?,
            Command::Stack => {
                let ((axis, sign), bounds) = (nearest_axis(facing.direction()), selection?);
                // The selection moves onto the copy, so that the next press goes on from there.
                let step = IVec3::AXES[axis as usize] * bounds.size() * sign;
                self.hand.corners =
                    Some((bounds.min().offset(step), Some(bounds.max().offset(step))));
                Action::Stack(bounds, axis, sign)
            }
            Command::Copy => Action::Copy(selection?),
            Command::Cut => Action::Cut(selection?),
            Command::Rotate => Action::Rotate,
            Command::Flip => Action::Flip(sideways),
            Command::Paint => Action::Paint(target, BRUSH_RADIUS, held),
            Command::Mirror if self.workshop.mirror.is_some() => Action::Mirror(None),
            Command::Mirror => Action::Mirror(Some((sideways, target.vector()[sideways as usize]))),
            Command::Undo => Action::Undo,
            Command::Redo => Action::Redo,
        };
        self.begin(action)
    }
}

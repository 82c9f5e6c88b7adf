//! Turns clicks and tools into commands, given the target, the selection and the held voxel.

use cairn_room::Workshop;
use cairn_room::commands::Command;
use cairn_tools::by_hand;
use cairn_world::{Axis, Bounds, GroundKind, Shape, Voxel, WorldPos};
use glam::{DVec3, IVec3};

use super::Failure;
use super::sight::Sight;
use crate::actions::Tool;
use crate::messages::Click;

pub(super) const NO_SELECTION: &str = "mark two corners first, with Corner in the tools";

const BRUSH_RADIUS: u16 = 2;

/// What a click or a tool comes to.
pub(super) enum Wish {
    Run(Command),
    Pick(Voxel),
    /// To write on the sign there.
    Inscribe(WorldPos),
    /// With the reason.
    Missed(String),
    Nothing,
}

#[derive(Clone, Copy, Default)]
struct Grip {
    /// The first corner, and the second once it is marked.
    corners: Option<(WorldPos, Option<WorldPos>)>,
    /// Whether the clipboard is held up as a ghost.
    is_pasting: bool,
    /// How far the ghost is raised from where it would stand.
    lift: i32,
}

#[derive(Default)]
pub(super) struct Hand {
    grip: Grip,
    /// As it was before the call under way.
    kept: Grip,
}

/// The axis that a direction is nearest to, and whether it runs with it or against it.
fn nearest_axis(direction: DVec3) -> (Axis, i32) {
    let index = direction.abs().max_position();
    ([Axis::X, Axis::Y, Axis::Z][index], direction[index].signum() as i32)
}

fn radius_of(reach: IVec3) -> u16 {
    reach.as_dvec3().length().round() as u16
}

impl Hand {
    /// The call has been done.
    pub fn keep(&mut self) {
        self.kept = self.grip;
    }

    /// After a refusal, the selection and the ghost are there to try again with.
    pub fn take_back(&mut self) {
        self.grip = self.kept;
    }

    pub fn hold_up(&mut self) {
        (self.grip.is_pasting, self.grip.lift) = (true, 0);
    }

    pub fn selection(&self) -> Option<Bounds> {
        self.corners().ok().map(|(first, second)| Bounds::new(first, second))
    }

    /// Until its second corner is marked, that follows the aim.
    pub fn shown_selection(&self, sight: &Sight) -> Option<Bounds> {
        let (first, second) = self.grip.corners?;
        Some(Bounds::new(first, second.unwrap_or_else(|| sight.far_or_open(0.0).at)))
    }

    /// Where the clipboard would go: against the face that is pointed at, standing on its level.
    pub fn paste_bounds(&self, sight: &Sight, workshop: &Workshop) -> Option<Bounds> {
        let clipboard = workshop.clipboard().ok().filter(|_| self.grip.is_pasting)?;
        let size = clipboard.size().max(IVec3::ONE);
        let hit = sight.far_or_open(size.max_element().into());
        let (centred, behind) = ((size / 2).with_y(0), (size - 1) * (-hit.normal).max(IVec3::ZERO));
        let back = IVec3::select(hit.normal.cmpeq(IVec3::ZERO), centred, behind);
        let min = hit.at.offset(hit.normal - back + IVec3::Y * self.grip.lift);
        Some(Bounds::new(min, min.offset(size - 1)))
    }

    /// Whether a click would end a paste or a selection, and not do what it usually does.
    pub fn is_ended_by(&self, click: Click, sight: &Sight) -> bool {
        let is_open = matches!(self.grip.corners, Some((_, None)));
        match click {
            Click::Pick => false,
            Click::Place(_) => self.grip.is_pasting,
            Click::Break => self.grip.is_pasting || is_open && sight.is_orbiting(),
        }
    }

    pub fn click(
        &mut self,
        click: Click,
        sight: &Sight,
        workshop: &Workshop,
    ) -> Result<Wish, Failure> {
        // A void has nothing to build against, so there a voxel may be placed in the open.
        let (world, is_void) = (sight.world(), sight.world().ground().kind == GroundKind::Void);
        let write = |writes: Vec<_>| match writes[..] {
            [(at, voxel)] => Wish::Run(Command::Set { at, voxel }),
            _ => Wish::Run(Command::SetMany { writes }),
        };
        let missed = || Wish::Missed(sight.why_nothing());
        Ok(match click {
            Click::Place(held) if self.grip.is_pasting => {
                self.use_tool(Tool::Paste, held, sight, workshop)?
            }
            Click::Break if self.grip.is_pasting => {
                self.use_tool(Tool::Deselect, Voxel::AIR, sight, workshop)?
            }
            Click::Break if self.is_ended_by(click, sight) => {
                self.use_tool(Tool::Corner, Voxel::AIR, sight, workshop)?
            }
            Click::Break => {
                sight.target().map_or_else(missed, |at| write(by_hand::broken(world, at)))
            }
            Click::Pick => {
                sight.target().map_or_else(missed, |at| Wish::Pick(by_hand::picked(world.get(at))))
            }
            Click::Place(_) if let Some(at) = sight.handled(|it| it.freedom().opens) => {
                Wish::Run(Command::Toggle { at })
            }
            Click::Place(_) if let Some(at) = sight.handled(Shape::is_sign) => Wish::Inscribe(at),
            Click::Place(held) => {
                let hit = sight.near().or(is_void.then(|| sight.in_the_open(0.0)));
                match hit.map(|hit| by_hand::placed(world, held, hit, sight.facing())) {
                    None => missed(),
                    Some(None) => Wish::Missed("there is no room for that there".into()),
                    Some(Some(writes))
                        if writes.iter().any(|it| sight.is_inside_us(it.0, it.1)) =>
                    {
                        Wish::Missed("you are in the way: step back".into())
                    }
                    Some(Some(writes)) => write(writes),
                }
            }
        })
    }

    pub fn use_tool(
        &mut self,
        tool: Tool,
        voxel: Voxel,
        sight: &Sight,
        workshop: &Workshop,
    ) -> Result<Wish, Failure> {
        let (target, corners) = (sight.far_or_open(0.0).at, self.corners());
        let (sideways, _) = nearest_axis(sight.facing().right());
        let command = match tool {
            Tool::Corner => return self.mark(target.validate()?),
            Tool::Raise | Tool::Lower if self.grip.is_pasting => {
                self.grip.lift += if tool == Tool::Raise { 1 } else { -1 };
                return Ok(Wish::Nothing);
            }
            Tool::Raise => return self.move_second_corner(IVec3::Y),
            Tool::Lower => return self.move_second_corner(IVec3::NEG_Y),
            Tool::Deselect => {
                if !std::mem::take(&mut self.grip.is_pasting) {
                    self.grip.corners = None;
                }
                return Ok(Wish::Nothing);
            }
            Tool::Paste => {
                workshop.clipboard()?;
                let place = self.paste_bounds(sight, workshop);
                (self.grip.is_pasting, self.grip.lift) = (place.is_none(), 0);
                let Some(bounds) = place else { return Ok(Wish::Nothing) };
                Command::Paste { at: bounds.min() }
            }
            Tool::Fill => corners.map(|(from, to)| Command::Fill { from, to, voxel })?,
            Tool::Clear => {
                corners.map(|(from, to)| Command::Fill { from, to, voxel: Voxel::AIR })?
            }
            Tool::Replace => {
                let was = sight.world().get(target);
                corners.map(|(from, to)| Command::Replace { from, to, was, voxel })?
            }
            Tool::Walls => corners.map(|(from, to)| Command::Walls { from, to, voxel })?,
            Tool::Line => corners.map(|(from, to)| Command::Line { from, to, voxel })?,
            Tool::Sphere => {
                let (centre, edge) = corners?;
                Command::Sphere {
                    centre,
                    radius: radius_of(edge.vector() - centre.vector()),
                    voxel,
                }
            }
            Tool::Cylinder => {
                let (base, edge) = corners?;
                let reach = edge.vector() - base.vector();
                let height = if reach.y < 0 { reach.y - 1 } else { reach.y + 1 };
                Command::Cylinder { base, radius: radius_of(reach.with_y(0)), height, voxel }
            }
            Tool::Stack => {
                let ((from, to), (axis, count)) =
                    (corners?, nearest_axis(sight.facing().direction()));
                // The selection moves onto the copy, so that the next press goes on from there.
                let bounds = Bounds::new(from, to);
                let step = axis.unit() * bounds.size() * count;
                self.grip.corners =
                    Some((bounds.min().offset(step), Some(bounds.max().offset(step))));
                Command::Stack { from, to, axis, count }
            }
            Tool::Copy => corners.map(|(from, to)| Command::Copy { from, to })?,
            Tool::Cut => corners.map(|(from, to)| Command::Cut { from, to })?,
            Tool::Rotate => Command::Rotate {},
            Tool::Flip => Command::Flip { axis: sideways },
            Tool::Paint => Command::Paint { centre: target, radius: BRUSH_RADIUS, voxel },
            Tool::Mirror => {
                let axis = workshop.mirror().is_none().then_some(sideways);
                Command::Mirror { axis, coordinate: axis.map(|it| target.vector()[it as usize]) }
            }
            Tool::Undo => Command::Undo {},
            Tool::Redo => Command::Redo {},
        };
        Ok(Wish::Run(command))
    }

    fn corners(&self) -> Result<(WorldPos, WorldPos), &'static str> {
        let corners = self.grip.corners.and_then(|(first, second)| Some((first, second?)));
        corners.ok_or(NO_SELECTION)
    }

    fn mark(&mut self, corner: WorldPos) -> Result<Wish, Failure> {
        self.grip.corners = Some(match self.grip.corners {
            Some((first, None)) => (first, Some(corner)),
            _ => (corner, None),
        });
        Ok(Wish::Nothing)
    }

    fn move_second_corner(&mut self, step: IVec3) -> Result<Wish, Failure> {
        let (first, second) = self.corners()?;
        self.grip.corners = Some((first, Some(second.offset(step).validate()?)));
        Ok(Wish::Nothing)
    }
}

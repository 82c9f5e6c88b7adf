//! Turns clicks, and the tools that need no preview, into commands.

use cairn_room::Kit;
use cairn_room::commands::{Command, Stance};
use cairn_tools::by_hand;
use cairn_world::{Axis, Bounds, GroundKind, Shape, Voxel, WorldPos};
use glam::IVec3;

use super::Failure;
use super::sight::Sight;
use crate::actions::Tool;
use crate::messages::{Click, Reply};

/// What a click or a tool comes to.
pub(super) enum Wish {
    Run(Command),
    /// A typed line, for a player who stands so.
    Type {
        line: String,
        stance: Stance,
        /// Whether it can change the world.
        builds: bool,
    },
    /// To have these as the corners of the selection.
    Mark([Option<WorldPos>; 2]),
    /// To write on the sign there.
    Inscribe(WorldPos),
    Reply(Reply),
    /// With the reply to give once it is done.
    Then(Box<Wish>, Reply),
    Nothing,
}

impl Wish {
    pub fn command(&self) -> Option<&Command> {
        match self {
            Self::Run(command) => Some(command),
            Self::Then(wish, _) => wish.command(),
            _ => None,
        }
    }
}

/// Until its second corner is marked, that follows the aim.
pub(super) fn shown_selection(sight: &Sight, kit: &Kit) -> Option<Bounds> {
    let [first, second] = kit.corners();
    Some(Bounds::new(first.or(second)?, second.unwrap_or_else(|| sight.far_or_open(0.0).at)))
}

pub(super) fn click(click: Click, sight: &Sight, kit: &Kit) -> Result<Wish, Failure> {
    // A void has nothing to build against, so there a voxel may be placed in the open.
    let (world, is_void) = (sight.world(), sight.world().ground().kind == GroundKind::Void);
    let write = |writes: Vec<_>| match writes[..] {
        [(at, voxel)] => Wish::Run(Command::Set { at, voxel }),
        _ => Wish::Run(Command::SetMany { writes }),
    };
    let miss = |reason: &str| Wish::Reply(Reply::Missed(reason.into()));
    let missed = || miss(&sight.why_nothing());
    Ok(match click {
        Click::Break if matches!(kit.corners(), [Some(_), None]) && sight.is_orbiting() => {
            Wish::Then(Box::new(use_tool(Tool::Corner, sight, kit)?), Reply::Ended)
        }
        Click::Pick => sight.target().map_or_else(missed, |at| {
            Wish::Reply(Reply::Answer(by_hand::picked(world.get(at)).into()))
        }),
        Click::Place(_) if let Some(at) = sight.handled(|it| it.freedom().opens) => {
            Wish::Then(Box::new(Wish::Run(Command::Toggle { at })), Reply::Ended)
        }
        Click::Place(_) if let Some(at) = sight.handled(Shape::is_sign) => Wish::Inscribe(at),
        Click::Break | Click::Place(Voxel::AIR) => {
            sight.target().map_or_else(missed, |at| write(by_hand::broken(world, at)))
        }
        Click::Place(held) => {
            let hit = sight.near().or(is_void.then(|| sight.in_the_open(0.0)));
            match hit.map(|hit| by_hand::placed(world, held, hit, sight.facing())) {
                None => missed(),
                Some(None) => miss("there is no room for that there"),
                Some(Some(writes)) if writes.iter().any(|it| sight.is_inside_us(it.0, it.1)) => {
                    miss("you are in the way: step back")
                }
                Some(Some(writes))
                    if let [(at, voxel)] = writes[..]
                        && voxel.is_sign() =>
                {
                    Wish::Then(Box::new(write(writes)), Reply::Sign(at, String::new()))
                }
                Some(Some(writes)) => write(writes),
            }
        }
    })
}

/// For one that is not [taken in hand](Tool::is_taken).
pub(super) fn use_tool(tool: Tool, sight: &Sight, kit: &Kit) -> Result<Wish, Failure> {
    let (target, corners) = (sight.far_or_open(0.0).at, kit.both_corners());
    let sideways = Axis::ALL[sight.facing().right().abs().max_position()];
    let command = match tool {
        Tool::Corner => {
            return Ok(Wish::Mark(match kit.corners() {
                [Some(first), None] => [Some(first), Some(target)],
                _ => [Some(target), None],
            }));
        }
        Tool::Raise | Tool::Lower => {
            let ((first, second), step) =
                (corners?, if tool == Tool::Raise { IVec3::Y } else { IVec3::NEG_Y });
            return Ok(Wish::Mark([Some(first), Some(second.offset(step))]));
        }
        Tool::Deselect => return Ok(Wish::Mark([None; 2])),
        Tool::Clear => {
            corners.map(|(from, to)| Command::Fill { from, to, voxel: Voxel::AIR.into() })?
        }
        Tool::Copy => corners.map(|(from, to)| Command::Copy { from, to, ground: None })?,
        Tool::Cut => corners.map(|(from, to)| Command::Cut { from, to, ground: None })?,
        Tool::Rotate => Command::Rotate { axis: None, quarters: None },
        Tool::Flip => Command::Flip { axis: sideways },
        Tool::Mirror => {
            let axis = kit.mirror().is_none().then_some(sideways);
            Command::Mirror { axis, coordinate: axis.map(|it| target.vector()[it as usize]) }
        }
        Tool::Undo => Command::Undo {},
        Tool::Redo => Command::Redo {},
        _ => unreachable!("the page takes the others in hand"),
    };
    Ok(Wish::Run(command))
}

//! Who is behind a voxel, or behind its absence.

use cairn_sync::Peer;
use cairn_world::{Bounds, Cell, Stamp, Voxel, World, WorldPos};
use serde::{Deserialize, Serialize};

use super::Deed;
use super::index::Index;

/// Who is behind a voxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blame {
    /// The action that first wrote it, or `None` for the ground.
    pub built: Option<Deed>,
    /// The undo or revert that brought it back, if one did.
    pub restored: Option<Deed>,
}

/// What last stood in a place that is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removal {
    /// The place.
    pub at: WorldPos,
    /// What stood there.
    pub voxel: Voxel,
    /// The action that had built it, or `None` for the ground.
    pub built: Option<Deed>,
    /// The action that took it away. Later ones that wrote air over air do not count.
    pub removed: Deed,
}

/// Who is behind a place of the present world, or of a [`Replay`](super::Replay)'s. Both parts are
/// `None` if nobody has written there.
pub fn blame(peer: &Peer, world: &World, at: WorldPos) -> Blame {
    let (cell, deed) = (world.cell(at), |stamp| Deed::of(stamp, peer));
    Blame {
        built: cell.map(|cell| cell.origin).filter(|&origin| origin != Stamp::NEVER).map(deed),
        restored: cell.filter(|cell| cell.origin != cell.stamp).map(|cell| deed(cell.stamp)),
    }
}

pub(crate) fn removal_at(
    peer: &Peer,
    index: &Index,
    world: &World,
    at: WorldPos,
) -> Option<Removal> {
    let is_solid = |cell: &Cell| world.shown_as(at, cell.voxel).is_solid();
    let mut remover = world.cell(at).filter(|cell| !is_solid(cell))?.stamp;
    let folded = peer.history_checkpoint().cell(at).unwrap_or(Cell::UNWRITTEN);
    let logged = index.touching(Bounds::point(at)).into_iter().filter_map(|age| {
        let mut written = None;
        let edit = peer.log().at(age)?.edit()?;
        edit.visit_within(age.0, Bounds::point(at), |_, cell| written = Some(cell));
        written
    });
    for cell in logged.take_while(|cell| cell.stamp > folded.stamp).chain([folded]) {
        if cell.stamp < remover && is_solid(&cell) {
            let built = (cell.origin != Stamp::NEVER).then(|| Deed::of(cell.origin, peer));
            let (voxel, removed) = (world.shown_as(at, cell.voxel), Deed::of(remover, peer));
            return Some(Removal { at, voxel, built, removed });
        }
        remover = remover.min(cell.stamp);
    }
    None
}

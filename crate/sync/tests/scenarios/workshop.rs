//! An action that is refused leaves the workshop as it was.

use cairn_sync::{Action, EditError, Workshop};
use cairn_world::{Axis, COORDINATE_MAX, Edit, Error, WorldPos};

use crate::support::{RED, Room};

#[test]
fn a_mirror_outside_the_world_is_refused_at_once() {
    let (mut room, mut workshop) = (Room::of_editors(1), Workshop::default());
    let edge = Some((Axis::Z, -COORDINATE_MAX));
    assert_eq!(workshop.begin(Action::Mirror(edge), room.peer(0)), Ok(true));
    for at in [COORDINATE_MAX + 1, i32::MAX, i32::MIN] {
        let refusal = Error::OutOfRange { axis: 'x', value: at.into() };
        let outcome = workshop.begin(Action::Mirror(Some((Axis::X, at))), room.peer(0));
        assert_eq!((outcome, workshop.mirror), (Err(refusal.into()), edge));
    }
}

#[test]
fn a_refused_slice_leaves_no_step_to_undo() {
    let (mut room, mut workshop) = (Room::of_editors(1), Workshop::default());
    let outside = vec![Edit::set(WorldPos::new(COORDINATE_MAX + 1, 0, 0), RED)];
    let outcome = room.write(0, |peer, now| workshop.write(peer, peer.next_stamp()?, outside, now));
    assert!(matches!(outcome, Err(EditError::Invalid(_))));
    assert_eq!(workshop.begin(Action::Undo, room.peer(0)), Ok(false));
}

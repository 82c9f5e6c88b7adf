//! Actions are refused whole, and undo takes back no more and no less than our own.

use cairn_room::commands::{Answer, Command};
use cairn_room::{EditError, Kit, Workshop};
use cairn_sync::WriteError;
use cairn_world::{Axis, Bounds, COORDINATE_MAX, Edit, Error, Voxel, WorldPos};

use crate::support::{self, BLUE, RED, Room};

#[test]
fn a_mirror_outside_the_world_is_refused_at_once() {
    let mut kit = Kit::default();
    let edge = Some((Axis::Z, -COORDINATE_MAX));
    assert_eq!(kit.set_mirror(edge), Ok(()));
    for at in [COORDINATE_MAX + 1, i32::MAX, i32::MIN] {
        let refusal = Error::OutOfRange { axis: 'x', value: at.into() };
        let outcome = kit.set_mirror(Some((Axis::X, at)));
        assert_eq!((outcome, kit.mirror()), (Err(refusal.into()), edge));
    }
}

#[test]
fn a_refused_slice_leaves_no_step_to_undo() {
    let (mut room, mut workshop) = (Room::of_editors(1), Workshop::default());
    let outside = vec![Edit::set(WorldPos::new(COORDINATE_MAX + 1, 0, 0), RED)];
    let outcome = room.write(0, |me, now| {
        let stamp = me.peer.begin_action(now)?;
        workshop.write(me, stamp, outside, now)
    });
    assert!(matches!(outcome, Err(EditError::Write(WriteError::Invalid(_)))));
    assert_eq!(workshop.begin_undo(room.me(0)), Ok(false));
}

#[test]
fn in_a_full_world_a_large_action_is_refused_whole_and_undo_and_chat_go_on() {
    let mut room = Room::of_editors(2);
    room.budgets.world_bytes = 1 << 20;
    room.settle(&[0]);
    (0..2).for_each(|tab| room.open(tab));
    room.connect(0, 1);
    let ball = |number| Command::Sphere {
        centre: WorldPos::new(number * 100, 100, 0),
        radius: 30,
        voxel: RED.into(),
        hollow: None,
    };
    let mut outcomes = (0..100).map(|number| (room.status(0).voxels, room.act(0, ball(number))));
    let (built, refusal) = outcomes.find(|(_, outcome)| outcome.is_err()).unwrap();
    assert!(matches!(refusal, Err(EditError::Write(WriteError::Full(_)))), "{refusal:?}");
    assert!(built > 0 && room.status(0).voxels == built);

    room.write(0, |me, now| me.say("It is full", now)).unwrap();
    room.act(0, support::UNDO).unwrap();
    room.settle(&[0, 1]);
    assert!(room.status(1).voxels < built && room.me(1).chat_len() == 1);
    assert_eq!(room.act(0, ball(-1)), Ok(Answer::Done));
}

#[test]
fn a_step_that_was_hidden_while_it_was_undone_and_redone_can_still_be_undone() {
    let (mut room, at) = (Room::of_editors(2), WorldPos::new(0, 50, 0));
    room.connect(0, 1);
    for (tab, action, shown) in [
        (0, support::fill(Bounds::point(at), RED), RED),
        (1, support::fill(Bounds::point(at), BLUE), BLUE),
        (0, support::UNDO, BLUE),
        (0, support::REDO, BLUE),
        (1, support::UNDO, RED),
        (0, support::UNDO, Voxel::AIR),
    ] {
        room.act(tab, action).unwrap();
        room.settle(&[0, 1]);
        assert_eq!(room.get(0, at), shown);
    }
}

#[test]
fn a_cancelled_action_is_taken_back_and_leaves_the_earlier_steps() {
    let mut room = Room::of_editors(1);
    let slab = Bounds::new(WorldPos::new(0, 100, 0), WorldPos::new(199, 103, 199));
    room.act(0, support::fill(slab, RED)).unwrap();
    let replace =
        Command::Replace { from: slab.min(), to: slab.max(), was: RED.into(), voxel: BLUE.into() };
    for slices in [0, 3] {
        let outcome = room.write(0, |me, now| me.cancel_after(slices, replace.clone(), now));
        assert_eq!(outcome, Err(EditError::Cancelled));
        assert!(slab.voxels().all(|at| room.me(0).world().get(at) == RED));
        assert_eq!(room.act(0, support::REDO), Ok(Answer::Flag(false)));
    }
    assert!(room.me(0).world().cell(slab.min()).is_some_and(|it| it.origin != it.stamp));
    assert_eq!(room.write(0, |me, now| me.cancel_after(0, support::UNDO, now)), Ok(true.into()));
    assert_eq!(room.status(0).voxels, 0);
}

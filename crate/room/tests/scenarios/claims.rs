//! Claims bind the author, and their owner learns of what got in anyway.

use cairn_room::limits::{CLAIM_ABANDONED_MS, CLAIMS_OF_PLAYER_MAX};
use cairn_room::{ClaimId, EditError};
use cairn_sync::{Key, PlayerId, Section};
use cairn_world::{Bounds, Edit, Voxel, WorldPos};

use crate::support::{self, BLUE, DAY_MS, RED, Room};

const OWNER: usize = 0;
const FRIEND: usize = 1;

fn at(x: i32) -> WorldPos {
    WorldPos::new(x, 50, 0)
}

fn span(from: i32, to: i32) -> Bounds {
    Bounds::new(at(from), at(to))
}

fn claim(room: &mut Room, tab: usize, bounds: Bounds) -> Result<ClaimId, EditError> {
    room.write(tab, |me, now| me.claim(bounds, now))
}

fn build(room: &mut Room, tab: usize, places: &[i32]) -> Result<(), EditError> {
    let edits = Edit::writes(places.iter().map(|&x| (at(x), RED)).collect()).unwrap();
    room.write(tab, |me, now| me.edit(edits, now))
}

/// Those who knew of the claim, and those who did not.
fn intruders(room: &mut Room) -> [Vec<PlayerId>; 2] {
    room.run(500);
    let all = || room.tabs[OWNER].running.iter().flat_map(|me| me.watch().trespasses());
    let trespassers = all().flat_map(|it| it.trespassers.clone()).collect();
    [trespassers, all().flat_map(|it| it.unaware.clone()).collect()]
}

/// Both have the world, and the owner's claim on 0..=9.
fn claimed() -> (Room, ClaimId) {
    let mut room = Room::of_editors(2);
    room.write(OWNER, |me, now| me.set_player_name("Åsa", 0, now));
    room.connect(OWNER, FRIEND);
    // Built before the claim, by a clock that is an hour ahead.
    room.tabs[FRIEND].unix_ms_at_start += 3_600_000;
    room.set(FRIEND, at(1), BLUE);
    room.settle(&[OWNER, FRIEND]);
    let id = claim(&mut room, OWNER, span(0, 9)).unwrap();
    room.settle(&[OWNER, FRIEND]);
    (room, id)
}

#[test]
fn only_the_owner_and_guests_build_in_a_claim() {
    let (mut room, id) = claimed();
    let (friend, refused) = (room.me(FRIEND).peer.player(), Err(EditError::Claimed("Åsa".into())));
    assert_eq!(build(&mut room, FRIEND, &[-1, 9]), refused);
    let action = vec![Edit::set(at(-1), RED), Edit::Fill(span(9, 20), RED)];
    assert_eq!(room.write(FRIEND, |me, now| me.edit(action, now)), refused);
    assert_eq!(room.get(FRIEND, at(-1)), Voxel::AIR);
    assert_eq!(
        [build(&mut room, FRIEND, &[-1, 10]), build(&mut room, OWNER, &[0])],
        [Ok(()), Ok(())]
    );

    let not_ours = Err(EditError::NotOurs("Åsa".into()));
    assert_eq!(room.write(FRIEND, |me, now| me.set_guest(id, friend, true, now)), not_ours);
    assert_eq!(room.write(FRIEND, |me, now| me.release(id, now)), not_ours);
    for (is_welcome, outcome) in [(true, Ok(())), (false, refused)] {
        room.write(OWNER, |me, now| me.set_guest(id, friend, is_welcome, now)).unwrap();
        room.settle(&[OWNER, FRIEND]);
        assert_eq!(build(&mut room, FRIEND, &[5]), outcome);
        assert_eq!(intruders(&mut room), [[], []]);
    }
    room.write(OWNER, |me, now| me.release(id, now)).unwrap();
    room.settle(&[OWNER, FRIEND]);
    assert_eq!(build(&mut room, FRIEND, &[5]), Ok(()));
}

#[test]
fn a_claim_is_refused_for_overlap_size_and_count() {
    let (mut room, _) = claimed();
    assert_eq!(claim(&mut room, FRIEND, span(9, 12)), Err(EditError::Overlaps("Åsa".into())));
    assert_eq!(claim(&mut room, OWNER, span(9, 12)), Err(EditError::OverlapsOurs));
    let large = Bounds::new(WorldPos::new(100, 0, 0), WorldPos::new(356, 255, 255));
    assert_eq!(claim(&mut room, OWNER, large), Err(EditError::ClaimTooLarge(257 * 256 * 256)));
    let granted = (20..60).filter(|&x| claim(&mut room, FRIEND, span(x, x)).is_ok()).count();
    assert_eq!(granted, CLAIMS_OF_PLAYER_MAX);
}

#[test]
fn claims_made_apart_may_overlap_and_both_owners_build_in_what_they_share() {
    let (mut room, _) = claimed();
    room.disconnect(OWNER, FRIEND);
    claim(&mut room, OWNER, span(20, 25)).and(claim(&mut room, FRIEND, span(25, 30))).unwrap();
    room.connect(OWNER, FRIEND);
    room.settle(&[OWNER, FRIEND]);
    assert!(build(&mut room, OWNER, &[25]).and(build(&mut room, FRIEND, &[25])).is_ok());
    assert!(build(&mut room, OWNER, &[26]).or(build(&mut room, FRIEND, &[24])).is_err());
}

#[test]
fn an_edit_made_offline_merges_and_is_reported_as_unaware_until_the_owner_accepts_it() {
    let (mut room, _) = claimed();
    room.disconnect(OWNER, FRIEND);
    (0..5).for_each(|_| room.set(OWNER, at(40), BLUE));
    let id = claim(&mut room, OWNER, span(20, 25)).unwrap();
    room.run(100);
    build(&mut room, FRIEND, &[19, 20]).unwrap();
    room.connect(OWNER, FRIEND);
    room.settle(&[OWNER, FRIEND]);
    let friend = room.me(FRIEND).peer.player();
    assert_eq!((room.get(OWNER, at(20)), intruders(&mut room)), (RED, [vec![], vec![friend]]));

    room.open(OWNER);
    assert_eq!(intruders(&mut room), [vec![], vec![friend]]);
    room.write(OWNER, |me, now| me.accept_trespass(id, now)).unwrap();
    assert_eq!(room.me(OWNER).watch().trespasses(), []);
    room.settle(&[OWNER, FRIEND]);
    room.open(OWNER);
    assert_eq!(intruders(&mut room), [[], []]);
}

#[test]
fn what_got_in_is_reported_once_a_lost_certificate_has_come_again() {
    let (mut room, _) = claimed();
    room.disconnect(OWNER, FRIEND);
    claim(&mut room, OWNER, span(20, 25)).unwrap();
    room.run(100);
    build(&mut room, FRIEND, &[20]).unwrap();
    room.connect(OWNER, FRIEND);
    room.settle(&[OWNER, FRIEND]);
    room.disconnect(OWNER, FRIEND);
    room.run(2000);

    let is_certificate = |key: &Key| key.section == Section::History && key.hash[0] == 0;
    room.stores[OWNER].records.retain(|key, _| !is_certificate(key));
    room.open(OWNER);
    assert_eq!(intruders(&mut room), [[], []]);
    room.connect(OWNER, FRIEND);
    room.settle(&[OWNER, FRIEND]);
    let friend = room.me(FRIEND).peer.player();
    assert_eq!(intruders(&mut room), [vec![], vec![friend]]);
}

#[test]
fn anyone_may_release_the_claim_of_a_player_who_is_long_gone() {
    let (mut room, id) = claimed();
    room.age(CLAIM_ABANDONED_MS);
    room.set(OWNER, at(40), BLUE);
    room.settle(&[OWNER, FRIEND]);
    room.age(CLAIM_ABANDONED_MS / 2);
    assert!(room.write(FRIEND, |me, now| me.release(id, now)).is_err());
    room.age(CLAIM_ABANDONED_MS / 2);
    assert_eq!(room.write(FRIEND, |me, now| me.release(id, now)), Ok(()));
}

#[test]
fn an_owner_who_only_comes_to_look_keeps_their_claim() {
    let (mut room, id) = claimed();
    room.close(OWNER);
    room.age(CLAIM_ABANDONED_MS);
    room.open(OWNER);
    room.write(OWNER, |me, now| me.set_player_name("Åsa", 0, now));
    room.settle(&[OWNER, FRIEND]);
    assert!(room.write(FRIEND, |me, now| me.release(id, now)).is_err());
}

#[test]
fn an_undo_spares_what_was_claimed_since_and_goes_on_to_earlier_steps() {
    let mut room = Room::of_editors(2);
    let act = |room: &mut Room, action| room.act(FRIEND, action).map(drop);
    let row = |room: &mut Room| {
        room.settle(&[OWNER, FRIEND]);
        [-50, -1, 0, 9, 10].map(|x| room.get(OWNER, at(x)))
    };
    const AIR: Voxel = Voxel::AIR;
    room.connect(OWNER, FRIEND);
    act(&mut room, support::fill(span(-50, -50), BLUE)).unwrap();
    // Large enough to go back as fills.
    let slab = Bounds::new(WorldPos::new(-32, 32, 0), WorldPos::new(31, 63, 31));
    act(&mut room, support::fill(slab, RED)).unwrap();
    room.settle(&[OWNER, FRIEND]);
    claim(&mut room, OWNER, span(0, 9)).unwrap();
    assert_eq!(row(&mut room), [BLUE, RED, RED, RED, RED]);

    assert!(act(&mut room, support::fill(span(-1, 0), BLUE)).is_err());
    act(&mut room, support::UNDO).unwrap();
    assert_eq!(row(&mut room), [BLUE, AIR, RED, RED, AIR]);
    act(&mut room, support::UNDO).unwrap();
    assert_eq!((row(&mut room)[0], room.status(OWNER).voxels), (AIR, 10));

    claim(&mut room, OWNER, span(10, 10)).unwrap();
    room.settle(&[OWNER, FRIEND]);
    (0..2).for_each(|_| act(&mut room, support::REDO).unwrap());
    assert_eq!(row(&mut room), [BLUE, RED, RED, RED, AIR]);
}

#[test]
fn accepting_and_changing_guests_do_not_hide_other_trespasses() {
    let (mut room, _) = claimed();
    room.disconnect(OWNER, FRIEND);
    let id = claim(&mut room, OWNER, span(20, 25)).unwrap();
    room.run(100);
    build(&mut room, FRIEND, &[20]).unwrap();
    room.run(100);
    (0..5).for_each(|_| room.set(OWNER, at(40), BLUE));
    room.write(OWNER, |me, now| me.accept_trespass(id, now)).unwrap();
    room.connect(OWNER, FRIEND);
    room.settle(&[OWNER, FRIEND]);
    for is_welcome in [true, false] {
        room.write(OWNER, |me, now| me.set_guest(id, PlayerId(9), is_welcome, now)).unwrap();
    }
    assert_eq!(intruders(&mut room), [vec![], vec![room.peer(FRIEND).player()]]);
}

#[test]
fn building_where_two_claims_overlap_is_no_trespass() {
    let (mut room, _) = claimed();
    room.disconnect(OWNER, FRIEND);
    claim(&mut room, OWNER, span(20, 25)).unwrap();
    claim(&mut room, FRIEND, span(25, 30)).unwrap();
    room.connect(OWNER, FRIEND);
    room.settle(&[OWNER, FRIEND]);
    build(&mut room, FRIEND, &[25]).unwrap();
    assert_eq!(intruders(&mut room), [[], []]);
}

#[test]
fn what_was_built_apart_before_a_claim_existed_is_not_reported_however_busy_its_builder_was() {
    let (mut room, _) = claimed();
    room.correct_clock(FRIEND);
    room.disconnect(OWNER, FRIEND);
    (0..50).for_each(|_| build(&mut room, FRIEND, &[20]).unwrap());
    room.age(2 * 3_600_000);
    claim(&mut room, OWNER, span(20, 25)).unwrap();
    room.connect(OWNER, FRIEND);
    room.settle(&[OWNER, FRIEND]);
    assert_eq!(intruders(&mut room), [[], []]);
}

#[test]
fn a_client_that_knew_of_the_claim_trespasses_whatever_its_clock_says() {
    for clock in [0, DAY_MS] {
        let (mut room, id) = claimed();
        room.tabs[FRIEND].unix_ms_at_start -= clock;
        room.write(FRIEND, |me, now| {
            let version = me.peer.document().get(cairn_sync::Map::Claims, id.0).unwrap().time;
            let (stamp, edit) = (me.peer.begin_action(now).unwrap(), Edit::set(at(5), RED));
            me.peer.write(stamp, edit, vec![(id.0, version)], |_, _, _| {}, now).unwrap();
        });
        assert_eq!(intruders(&mut room), [vec![room.peer(FRIEND).player()], vec![]]);
    }
}

#[test]
fn no_merge_drops_a_claim_and_releasing_makes_room_again() {
    let mut room = Room::of_editors(2);
    for x in 0..600 {
        room.write_as_stranger(OWNER, |me, now| _ = me.claim(span(x, x), now).unwrap());
    }
    room.connect(OWNER, FRIEND);
    room.settle(&[OWNER, FRIEND]);
    room.open(FRIEND);
    let claims = room.me(FRIEND).claims();
    assert_eq!(claims.len(), 600);
    assert!(matches!(claim(&mut room, FRIEND, span(-1, -1)), Err(EditError::TooManyClaims(..))));

    room.age(CLAIM_ABANDONED_MS);
    for gone in &claims[100..] {
        room.write(FRIEND, |me, now| me.release(gone.id, now)).unwrap();
    }
    assert!(claim(&mut room, FRIEND, span(-1, -1)).is_ok());
}

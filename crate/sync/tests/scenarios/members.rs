//! Owned rooms: joining, roles, removal and devices.

use cairn_sync::{
    Admission, Change, Exclusion, Keeping, Link, Map, MemberError, Order, Role, Rules, Via, Wanted,
    WriteError,
};
use cairn_world::{Edit, Voxel};

use crate::support::{Access, BLUE, DAY_MS, RED, Room, in_region};

const OWNER: usize = 0;
const SHARE: Wanted = Wanted::Shared { is_view: false };
const VIEW: Wanted = Wanted::Shared { is_view: true };

fn invitation(role: Role, is_once: bool) -> Wanted {
    Wanted::Invitation { role, name: "For Ada".into(), is_once }
}

/// Opens a link in a new browser, beside a tab, and waits for the world.
fn join(room: &mut Room, link: &Link, beside: usize) -> usize {
    let tab = room.add_by(link);
    room.connect(beside, tab);
    room.run_until(|room| room.status(tab).is_synced && room.status(beside).is_synced);
    room.run(1000);
    tab
}

/// The same, and gives why it is not let in.
fn fail_to_join(room: &mut Room, link: &Link, beside: usize) -> Exclusion {
    let tab = room.add_by(link);
    room.connect(beside, tab);
    room.run(5000);
    assert_eq!((room.status(tab).voxels, room.status(tab).connections), (0, 0));
    room.peer(tab).role().unwrap_err()
}

/// The owner has built, and this many have come by the first link.
fn room_of(builders: usize) -> Room {
    let mut room = Room::owned(0);
    room.set(OWNER, in_region(0), RED);
    let link = room.link_from(OWNER, SHARE).unwrap();
    assert_eq!(link, room.link);
    (0..builders).for_each(|_| _ = join(&mut room, &link, OWNER));
    room
}

fn assign(room: &mut Room, by: usize, tab: usize, role: Option<Role>) -> Result<(), MemberError> {
    let player = room.peer(tab).player();
    room.govern(by, Order::Assign(player, role))
}

/// Waits until everyone has heard of it.
fn make_admins(room: &mut Room, tabs: [usize; 2]) {
    for tab in tabs {
        assign(room, OWNER, tab, Some(Role::Admin)).unwrap();
    }
    room.run(1000);
}

fn roles(room: &mut Room, seen_by: usize, tabs: &[usize]) -> Vec<Option<Role>> {
    let players: Vec<_> = tabs.iter().map(|&tab| room.peer(tab).player()).collect();
    players.into_iter().map(|player| room.peer(seen_by).roll().role_of(player)).collect()
}

fn try_to_build(room: &mut Room, tab: usize) -> Result<(), WriteError> {
    room.write(tab, |peer, now| peer.edit(vec![Edit::set(in_region(7), BLUE)], now))
}

fn say(room: &mut Room, tab: usize, key: u64) -> Result<(), WriteError> {
    let line = Change { map: Map::Chat, key, value: b"secret".to_vec(), after: None };
    room.write(tab, |peer, now| peer.set(line, now))
}

#[test]
fn anyone_joins_by_the_link_while_the_owner_is_away() {
    let mut room = room_of(1);
    room.close(OWNER);
    let link = room.link_from(1, SHARE).unwrap();
    let friend = join(&mut room, &link, 1);
    room.set(friend, in_region(1), BLUE);
    room.open(OWNER);
    room.settle(&[OWNER, 1, friend]);
    assert_eq!(
        roles(&mut room, OWNER, &[0, 1, 2]),
        [Role::Owner, Role::Builder, Role::Builder].map(Some)
    );
    assert_eq!(room.load(friend).role(), Ok(Role::Builder));
}

#[test]
fn a_removal_puts_out_one_and_all_others_carry_on() {
    let mut room = room_of(3);
    let (griefer, online, away, first_link) = (1, 2, 3, room.link.clone());
    let (keeper, bot) = (room.add_keeper(Access::Edit), room.add_bot());
    [keeper, bot].into_iter().for_each(|tab| room.connect(OWNER, tab));
    room.settle(&[OWNER, keeper, bot]);
    room.run(1000);
    [away, keeper].into_iter().for_each(|tab| room.close(tab));

    assign(&mut room, OWNER, griefer, None).unwrap();
    room.run_until(|room| room.peer(griefer).role() == Err(Exclusion::Removed));
    assert_eq!(try_to_build(&mut room, griefer), Err(Exclusion::Removed.into()));
    room.set(online, in_region(1), BLUE);
    room.set(bot, in_region(2), BLUE);
    room.age(30 * DAY_MS);
    [away, keeper].into_iter().for_each(|tab| room.open(tab));
    room.settle(&[OWNER, online, away, keeper, bot]);
    assert_eq!([griefer, away].map(|tab| room.status(tab).voxels), [1, 3]);
    assert_eq!(room.peer(keeper).role(), Ok(Role::Keeper));
    assert_eq!(room.load(griefer).role(), Err(Exclusion::Removed));

    assert_eq!(fail_to_join(&mut room, &first_link, keeper), Exclusion::Closed);
    let new_link = room.link_from(away, SHARE).unwrap();
    assert_eq!(room.link_from(away, SHARE).as_ref(), Ok(&new_link));
    room.run(1000);
    join(&mut room, &new_link, keeper);
    room.open_by(griefer, &new_link);
    room.run(5000);
    assert_eq!(room.status(griefer).voxels, 1);

    assign(&mut room, OWNER, griefer, Some(Role::Builder)).unwrap();
    room.settle(&[OWNER, griefer]);
}

#[test]
fn what_a_sleeper_took_before_hearing_of_a_removal_reaches_all() {
    let mut room = room_of(2);
    let (griefer, sleeper) = (1, 2);
    [griefer, sleeper].into_iter().for_each(|tab| room.disconnect(OWNER, tab));
    assign(&mut room, OWNER, griefer, None).unwrap();
    room.connect(griefer, sleeper);
    room.set(griefer, in_region(1), BLUE);
    room.settle(&[griefer, sleeper]);

    room.connect(OWNER, sleeper);
    room.run_until(|room| room.peer(griefer).role().is_err());
    room.settle(&[OWNER, sleeper]);
    let player = room.peer(griefer).player();
    let listed = room.peer(OWNER).roll().members().find(|it| it.player == player).unwrap();
    assert_eq!((listed.operations_then, room.peer(OWNER).operations_of(player)), (0, 1));
}

#[test]
fn two_admins_who_remove_each_other_are_both_out() {
    let mut room = room_of(3);
    make_admins(&mut room, [1, 2]);
    [1, 2].into_iter().for_each(|tab| room.disconnect(OWNER, tab));
    assign(&mut room, 1, 2, None).unwrap();
    assign(&mut room, 2, 1, None).unwrap();
    assign(&mut room, 2, 3, None).unwrap();
    assert_eq!(assign(&mut room, 1, OWNER, None), Err(MemberError::TheOwner));
    room.connect(1, 2);
    room.run_until(|room| room.peer(1).role().is_err() && room.peer(2).role().is_err());
    [1, 2].into_iter().for_each(|tab| room.connect(OWNER, tab));
    room.run(5000);
    for tab in [OWNER, 3] {
        assert_eq!(roles(&mut room, tab, &[1, 2, 3]), [None, None, Some(Role::Builder)]);
    }
}

#[test]
fn an_invitation_gives_its_role_once_or_until_it_is_closed() {
    let mut room = room_of(1);
    assert_eq!(
        room.link_from(1, invitation(Role::Viewer, false)),
        Err(MemberError::Needs(Role::Admin))
    );
    let once = room.link_from(OWNER, invitation(Role::Admin, true)).unwrap();
    let admin = join(&mut room, &once, OWNER);
    assert_eq!(room.peer(admin).role(), Ok(Role::Admin));
    assert_eq!(fail_to_join(&mut room, &once, 1), Exclusion::Used);
    assert_ne!(room.link_from(admin, SHARE).unwrap(), once);

    let many = room.link_from(admin, invitation(Role::Builder, false)).unwrap();
    let friend = join(&mut room, &many, admin);
    let listed = room.peer(OWNER).roll().invitations().pop().unwrap();
    assert_eq!((&*listed.name, listed.used_by.len()), ("For Ada", 1));
    assert_eq!(room.peer(admin).link_of(listed.id).as_ref(), Some(&many));
    room.govern(OWNER, Order::Close(listed.id)).unwrap();
    assert_eq!(fail_to_join(&mut room, &many, OWNER), Exclusion::Closed);
    room.open(friend);
    room.set(friend, in_region(1), BLUE);
    room.settle(&[OWNER, admin, friend]);
}

#[test]
fn a_single_use_that_is_used_twice_apart_shows() {
    let mut room = room_of(1);
    let once = room.link_from(OWNER, invitation(Role::Builder, true)).unwrap();
    room.run(1000);
    room.disconnect(OWNER, 1);
    let friends = [OWNER, 1].map(|beside| join(&mut room, &once, beside));
    room.connect(OWNER, 1);
    room.run(3000);
    assert_eq!(room.peer(OWNER).roll().invitations()[1].used_by.len(), 2);
    assert_eq!(roles(&mut room, OWNER, &friends), [Some(Role::Builder); 2]);
}

#[test]
fn a_link_that_nobody_here_knows_says_so_and_works_later() {
    let mut room = room_of(1);
    room.disconnect(OWNER, 1);
    let link = room.link_from(OWNER, invitation(Role::Builder, false)).unwrap();
    assert_eq!(fail_to_join(&mut room, &link, 1), Exclusion::Unknown);
    room.connect(OWNER, 1);
    room.settle(&[OWNER, 1, 2]);
}

#[test]
fn a_member_who_was_away_and_one_who_has_joined_since_let_each_other_in() {
    let mut room = room_of(1);
    room.close(1);
    let link = room.link_from(OWNER, invitation(Role::Builder, false)).unwrap();
    let newcomer = join(&mut room, &link, OWNER);
    room.set(newcomer, in_region(1), BLUE);
    room.close(OWNER);
    room.open(1);
    room.connect(1, newcomer);
    room.settle(&[1, newcomer]);
}

#[test]
fn viewers_get_no_chat_and_no_address_unless_the_owner_allows_it() {
    let mut room = room_of(1);
    say(&mut room, OWNER, 1).unwrap();
    let link = room.link_from(1, VIEW).unwrap();
    room.run(1000);
    let (viewer, keeper) = (join(&mut room, &link, OWNER), room.add_keeper(Access::Edit));
    [OWNER, viewer].into_iter().for_each(|tab| room.connect(keeper, tab));
    say(&mut room, OWNER, 2).unwrap();
    room.run(5000);
    let admission = |room: &Room, of: usize| room.tabs[of].admissions[&room.tabs[viewer].id];
    let lines = |room: &mut Room, tab| room.peer(tab).document().entries(Map::Chat).count();
    assert!(room.status(viewer).is_synced && room.get(viewer, in_region(0)) == RED);
    let has_secret = |bytes: &Vec<u8>| bytes.windows(6).any(|it| it == b"secret");
    assert!(!room.stores[room.tabs[viewer].store].records.values().any(has_secret));
    assert_eq!(admission(&room, OWNER), Admission::Relayed);
    assert!(matches!(admission(&room, keeper), Admission::Direct(_)));
    assert_eq!(
        [say(&mut room, viewer, 3), try_to_build(&mut room, viewer)],
        [const { Err(WriteError::ViewOnly) }; 2]
    );
    assert_eq!(room.link_from(viewer, SHARE), Ok(link));
    assert_eq!(room.peer(OWNER).roll().members().count(), 3, "a viewer leaves no trace");
    room.assert_is_quiet();

    let all = Rules { read: true, chat: true, direct: true };
    assert_eq!(room.govern(1, Order::Rules(all)), Err(MemberError::Needs(Role::Owner)));
    room.govern(OWNER, Order::Rules(all)).unwrap();
    room.run_until(|room| lines(room, viewer) == 2);
    say(&mut room, viewer, 3).unwrap();
    room.run_until(|room| lines(room, 1) == 3);
    assert!(matches!(admission(&room, OWNER), Admission::Direct(_)));
    assert_eq!(try_to_build(&mut room, viewer), Err(WriteError::ViewOnly));
}

#[test]
fn a_viewer_can_be_made_a_builder_and_a_builder_a_viewer() {
    let mut room = room_of(1);
    let link = room.link_from(OWNER, VIEW).unwrap();
    let (viewer, first_link) = (join(&mut room, &link, OWNER), room.link.clone());
    assign(&mut room, OWNER, viewer, Some(Role::Builder)).unwrap();
    assign(&mut room, OWNER, 1, Some(Role::Viewer)).unwrap();
    room.run(1000);
    assert_eq!(try_to_build(&mut room, 1), Err(WriteError::Role(Role::Viewer)));
    room.open(viewer);
    try_to_build(&mut room, viewer).unwrap();
    room.settle(&[OWNER, 1, viewer]);
    assert_eq!(fail_to_join(&mut room, &first_link, OWNER), Exclusion::Closed);

    room.open_by(OWNER, &link);
    assert_eq!(room.peer(OWNER).role(), Ok(Role::Viewer), "a view link shows what viewers get");
}

#[test]
fn a_second_device_is_the_same_player_until_it_is_signed_out() {
    let mut room = room_of(1);
    let (link, owner) = (room.link_from(OWNER, Wanted::Device).unwrap(), room.peer(OWNER).player());
    let phone = join(&mut room, &link, OWNER);
    room.set(phone, in_region(1), BLUE);
    room.settle(&[OWNER, 1, phone]);
    let writer = room.peer(phone).writer().unwrap();
    assert_eq!((room.peer(phone).player(), room.peer(phone).role()), (owner, Ok(Role::Owner)));
    assert_eq!(room.peer(1).log().player_of(writer), Some(owner));
    assert_eq!(fail_to_join(&mut room, &link, 1), Exclusion::Used);

    room.govern(OWNER, Order::SignOutOthers).unwrap();
    room.run_until(|room| room.peer(phone).role() == Err(Exclusion::SignedOut));
    assert_eq!(room.load(1).log().player_of(writer), Some(owner));
}

#[test]
fn of_two_devices_that_sign_each_other_out_the_older_stays_and_can_bring_the_other_back() {
    let mut room = room_of(1);
    let link = room.link_from(OWNER, Wanted::Device).unwrap();
    let phone = join(&mut room, &link, 1);
    room.disconnect(1, phone);
    for tab in [OWNER, phone] {
        room.govern(tab, Order::SignOutOthers).unwrap();
    }
    room.connect(1, phone);
    room.run(5000);
    assert_eq!(
        [OWNER, phone].map(|tab| room.peer(tab).role()),
        [Ok(Role::Owner), Err(Exclusion::SignedOut)]
    );

    // Each brings the other back, the first device too.
    for (by, back) in [(OWNER, phone), (phone, OWNER)] {
        room.govern(by, Order::SignOutOthers).unwrap();
        room.run_until(|room| room.peer(back).role() == Err(Exclusion::SignedOut));
        let link = room.link_from(by, Wanted::Device).unwrap();
        room.open_by(back, &link);
        room.run(5000);
        room.set(back, in_region(back as i32 + 1), BLUE);
        room.settle(&[OWNER, 1, phone]);
        let owner = room.peer(1).roll().members().find(|it| it.role == Some(Role::Owner)).unwrap();
        assert_eq!((owner.devices, room.peer(back).role()), (2, Ok(Role::Owner)));
    }
}

#[test]
fn a_device_link_does_not_cost_an_owner_the_room() {
    let mut room = room_of(1);
    let link = room.link_from(1, Wanted::Device).unwrap();
    room.run(1000);
    room.open_by(OWNER, &link);
    room.run(3000);
    assert_eq!(room.peer(OWNER).role(), Ok(Role::Owner));
    assert_eq!(roles(&mut room, 1, &[OWNER, 1]), [Role::Owner, Role::Builder].map(Some));
}

#[test]
fn an_owner_who_has_lost_their_browser_recovers_and_hands_over() {
    let mut room = room_of(1);
    let recovery = room.link_from(OWNER, Wanted::Recovery).unwrap();
    room.run(1000);
    room.close(OWNER);
    let again = join(&mut room, &recovery, 1);
    assign(&mut room, again, 1, Some(Role::Owner)).unwrap();
    room.run(1000);
    assert_eq!([again, 1].map(|tab| room.peer(tab).role()), [Ok(Role::Admin), Ok(Role::Owner)]);
    assign(&mut room, 1, again, None).unwrap();
    assert_eq!(fail_to_join(&mut room, &recovery, 1), Exclusion::Closed);
}

#[test]
fn a_wiped_store_gets_the_roll_back_and_a_checkpoint_leaves_it() {
    let mut room = room_of(2);
    assign(&mut room, OWNER, 1, None).unwrap();
    room.stores[OWNER].wipe();
    (0..600).for_each(|x| room.set(OWNER, in_region(x % 3), Voxel::AIR));
    room.fold_to(OWNER, Keeping::Latest(0));
    let members: Vec<_> = room.peer(OWNER).roll().members().collect();
    assert_eq!(room.load(OWNER).roll().members().collect::<Vec<_>>(), members);
}

#[test]
fn a_bots_removal_counts_as_delivered_once_a_store_has_it() {
    let mut room = room_of(1);
    let link = room.link_from(OWNER, invitation(Role::Admin, false)).unwrap();
    let bot = room.add_bot();
    room.open_by(bot, &link);
    room.connect(OWNER, bot);
    room.settle(&[OWNER, bot]);
    assert_eq!(room.peer(OWNER).roll().members().count(), 2, "a passing bot leaves no trace");
    assign(&mut room, bot, 1, None).unwrap();
    assert_eq!(room.peer(bot).undelivered(), 1);
    room.run_until(|room| room.peer(bot).undelivered() == 0);
    let removed = room.peer(1).player();
    assert!(room.load(OWNER).roll().has_removed(removed));
}

#[test]
fn a_meeting_place_carries_the_handshake_and_no_world_and_then_nothing() {
    let mut room = room_of(0);
    room.build(OWNER, 1..9);
    let friend = room.add(Access::Edit);
    for (tab, other) in [(OWNER, friend), (friend, OWNER)] {
        let (id, now) = (room.tabs[other].id, room.now(tab));
        room.peer(tab).handle_connected(id, Via::Meeting, now);
    }
    room.run(2000);
    let keys =
        [(OWNER, friend), (friend, OWNER)].map(|(a, b)| room.tabs[a].admissions[&room.tabs[b].id]);
    assert!(matches!(keys, [Admission::Direct(ours), Admission::Direct(theirs)] if ours == theirs));
    assert!(room.network.bytes_to(friend) < 2000, "{:?}", room.network.traffic);
    room.network.traffic.clear();
    room.run(60_000);
    assert!(room.network.traffic.is_empty());
    room.connect(OWNER, friend);
    room.settle(&[OWNER, friend]);
}

#[test]
fn an_open_room_has_no_members() {
    let mut room = Room::of_editors(2);
    assert_eq!(assign(&mut room, 0, 1, None), Err(MemberError::OpenRoom));
    assert_eq!(room.link_from(0, VIEW).ok(), room.link.to_view());
}

#[test]
fn a_newcomer_sees_who_is_here_as_soon_as_it_has_the_world() {
    for seed in 0..20 {
        let mut room = Room::owned(seed);
        room.network.conditions.jitter_ms = 5;
        room.stand(OWNER, in_region(0));
        room.set(OWNER, in_region(0), RED);
        room.run(100);
        let newcomer = room.add(Access::Edit);
        room.connect(OWNER, newcomer);
        room.run_until(|room| room.peer(newcomer).is_complete());
        assert_eq!(room.status(newcomer).peers.len(), 1, "seed {seed}");
    }
}

#[test]
fn a_removed_player_who_hears_of_a_void_act_from_a_third_is_shown_what_voids_it() {
    let mut room = room_of(4);
    let [ada, bo, removed, third] = [1, 2, 3, 4];
    make_admins(&mut room, [ada, bo]);
    [bo, third].into_iter().for_each(|tab| room.disconnect(OWNER, tab));
    assign(&mut room, ada, removed, None).unwrap();
    room.run(1000);
    assert_eq!(room.peer(removed).role(), Err(Exclusion::Removed));

    // Bo's act would void Ada's, but the owner's voids Bo's. The third hears of Bo's alone.
    assign(&mut room, OWNER, bo, Some(Role::Builder)).unwrap();
    assign(&mut room, bo, ada, None).unwrap();
    room.connect(bo, third);
    room.run(1000);
    room.disconnect(bo, third);
    room.connect(OWNER, bo);
    room.run(1000);
    room.open(removed);
    room.run(1000);

    room.connect(removed, third);
    room.run(3000);
    assert_eq!(room.peer(removed).role(), Err(Exclusion::Removed));
}

#[test]
fn a_removed_player_who_holds_a_void_act_that_no_member_has_is_shown_what_voids_it() {
    let mut room = room_of(3);
    let [ada, bo, removed] = [1, 2, 3];
    make_admins(&mut room, [ada, bo]);
    [bo, removed].into_iter().for_each(|tab| room.disconnect(OWNER, tab));
    assign(&mut room, ada, removed, None).unwrap();
    room.run(1000);
    assign(&mut room, OWNER, bo, Some(Role::Builder)).unwrap();
    assign(&mut room, bo, ada, None).unwrap();
    room.connect(bo, removed);
    room.run(1000);
    room.close(bo);

    let acts = room.peer(OWNER).roll().version();
    room.govern(OWNER, Order::Rules(Rules { read: true, chat: true, direct: true })).unwrap();
    room.connect(OWNER, removed);
    room.run(3000);
    assert_eq!(room.peer(removed).role(), Err(Exclusion::Removed));
    assert_eq!(room.peer(OWNER).roll().version(), acts + 1, "Bo's act is not kept");
    assert_ne!(room.peer(removed).roll().rules(), room.peer(OWNER).roll().rules());
}

#[test]
fn a_device_link_that_is_open_and_leads_nowhere_says_so() {
    let mut room = room_of(2);
    let [ada, bo] = [1, 2];
    let [adas, bos] = [ada, bo].map(|tab| room.link_from(tab, Wanted::Device).unwrap());
    room.run(1000);
    // Ada's browser becomes a device of Bo's, so there is no Ada to be a device of.
    room.open_by(ada, &bos);
    room.run(3000);
    assert_eq!(room.peer(ada).player(), room.peer(bo).player());
    assert_eq!(fail_to_join(&mut room, &adas, OWNER), Exclusion::Closed);
}

#[test]
fn a_device_link_that_only_a_void_removal_closed_does_not_outlive_its_player() {
    let mut room = room_of(3);
    let [ada, bo, removed] = [1, 2, 3];
    let link = room.link_from(removed, Wanted::Device).unwrap();
    make_admins(&mut room, [ada, bo]);
    room.disconnect(OWNER, bo);
    assign(&mut room, ada, removed, None).unwrap();
    room.run(1000);
    assign(&mut room, OWNER, removed, None).unwrap();
    assign(&mut room, bo, ada, None).unwrap();
    room.connect(OWNER, bo);
    room.run(3000);
    assert_eq!(fail_to_join(&mut room, &link, OWNER), Exclusion::Closed);
}

//! The timeline, previews and restores, against a replay of the whole log.

use std::collections::BTreeSet;

use cairn_room::commands::{Answer, Command};
use cairn_room::{Attention, history};
use cairn_sync::{Keeping, Peer};
use cairn_tools::{Revert, Unwanted};
use cairn_world::{Bounds, Edit, Kind, RegionPos, Stamp, Voxel, World, WorldPos};

use crate::support::{self, BLUE, RED, Random, Room, in_region};

fn replayed(peer: &Peer, step: usize) -> World {
    let goal = step.checked_sub(1).map(|index| history::deeds(peer).nth(index).unwrap().stamp);
    let mut world = peer.history_checkpoint().clone();
    for past in history::edits(peer).filter(|past| Some(past.stamp) <= goal) {
        world.apply(past.stamp, &past.edit);
    }
    world
}

/// Costly enough that every few actions get a mark. Some have several operations.
fn build(room: &mut Room, tab: usize, actions: usize, random: &mut Random) {
    for _ in 0..actions {
        let mut place = |side| [(); 3].map(|()| random.below(side) as i32);
        let ([x, y, z], size) = (place(150), place(60));
        let corner = WorldPos::new(x, 40 + y / 4, z);
        let bounds = Bounds::new(corner, corner.offset(size.into()));
        let voxel = Voxel::new(Kind::Matte, random.below(5) as u32);
        match random.below(8) {
            0 => room.rename(tab, &format!("{x}")),
            1 => room.set(tab, corner, voxel),
            2 | 3 => room
                .edit(tab, Edit::writes(bounds.voxels().map(|at| (at, voxel)).collect()).unwrap()),
            4 => _ = room.act(tab, support::UNDO),
            _ => _ = room.act(tab, support::fill(bounds, voxel)).unwrap(),
        }
        room.step();
    }
}

fn hashes(world: &World) -> BTreeSet<(RegionPos, u64)> {
    world.clone().region_hashes().collect()
}

/// Checks what is shown, and that whoever draws it is told of each region that differs.
fn check_step(room: &mut Room, step: Option<usize>) {
    room.write(0, |me, now| {
        let before = hashes(me.shown());
        let told: BTreeSet<_> = me.show(step.map(|it| it as u32), now).into_iter().collect();
        let after = hashes(me.shown());
        let expected =
            step.map_or_else(|| hashes(me.world()), |it| hashes(&replayed(&me.peer, it)));
        assert!(after == expected, "step {step:?}");
        assert!(before.symmetric_difference(&after).all(|(at, _)| told.contains(at)), "{step:?}");
    });
}

fn drag_about(room: &mut Room, random: &mut Random) {
    let steps = history::deeds(room.peer(0)).count();
    let Ok(Answer::History(survey)) = room.act(0, Command::History {}) else { panic!("no survey") };
    assert_eq!(survey.steps as usize, steps);
    for builder in &survey.builders {
        let is_theirs =
            |it: &history::Deed| cairn_sync::id_text(it.player.unwrap().0) == builder.player;
        let theirs: Vec<_> = history::deeds(room.peer(0)).filter(is_theirs).collect();
        assert_eq!(
            (builder.actions as usize, Some(builder.time)),
            (theirs.len(), theirs.last().unwrap().unix_ms)
        );
    }
    if random.below(2) == 0 {
        room.write(0, |me, now| me.rest(now));
    }
    for _ in 0..6 {
        check_step(room, (random.below(6) > 0).then(|| random.below(steps + 1)));
    }
}

#[test]
fn any_drag_shows_what_a_replay_of_the_whole_log_does() {
    for seed in 0..3 {
        let (mut room, mut random) = (Room::of_editors(2), Random(seed));
        room.connect(0, 1);
        room.settle(&[0, 1]);
        for round in 0..3 {
            // What tab 1 builds apart arrives behind marks that are there already.
            room.disconnect(0, 1);
            for tab in [0, 1, 0] {
                build(&mut room, tab, 14, &mut random);
            }
            drag_about(&mut room, &mut random);
            room.connect(0, 1);
            room.settle(&[0, 1]);
            drag_about(&mut room, &mut random);
            if round == 1 {
                let kept = room.peer(0).log().between(..).map(|it| it.size()).sum::<usize>() / 2;
                room.fold_to(0, Keeping::Latest(kept));
                assert!(room.peer(0).folded() > 0);
            }
        }
    }
}

#[test]
fn a_drag_starts_from_a_mark() {
    let (mut room, mut random) = (Room::of_editors(1), Random(1));
    build(&mut room, 0, 200, &mut random);
    let steps = history::deeds(room.peer(0)).count() as u32;
    let mut slices_to =
        |step| room.write(0, |me, now| me.slices(Command::ShowPast { step: Some(step) }, now));
    let first = slices_to(steps);
    let back = [steps - 1, 1, steps / 2, steps].map(slices_to);
    assert!(first > 24 && back.iter().all(|&slices| slices <= 4), "{first}, then {back:?}");
}

#[test]
fn a_preview_and_a_restore_agree_with_a_search_of_the_whole_log() {
    for seed in 0..4 {
        let (mut room, mut random) = (Room::of_editors(2), Random(seed));
        room.connect(0, 1);
        for tab in [0, 1, 0, 1, 0] {
            room.settle(&[0, 1]);
            build(&mut room, tab, 2 + 4 * (1 - tab), &mut random);
        }
        room.settle(&[0, 1]);
        let (player, peer) = (room.peer(1).player(), room.peer(0));
        let theirs = history::deeds(peer).filter(|it| it.player == Some(player));
        let actions = theirs.map(|it| it.stamp).collect();
        let mut search = Revert::new(peer.world(), Unwanted { actions, ..Unwanted::default() });
        let all: Vec<_> = history::edits(peer).map(|it| (it.stamp, it.edit)).collect();
        let (mut older, mut expected) = (all.into_iter().rev(), peer.world().clone());
        let work = || Some(search.work(peer.world(), peer.history_checkpoint(), &mut older));
        let mut found = std::iter::from_fn(work).flatten().next().unwrap();
        while let edits = found.take_slice(&expected).edits
            && !edits.is_empty()
        {
            edits.iter().for_each(|edit| _ = expected.apply(Stamp::LAST, edit));
        }
        let (step, box_) =
            (random.below(8), Bounds::new(WorldPos::new(20, 40, 20), WorldPos::new(140, 90, 110)));
        let then = replayed(peer, step);

        let read = |world: &World, bounds| {
            let mut voxels = Vec::new();
            world.read(bounds, &mut voxels);
            voxels
        };
        let everywhere = expected.extent().unwrap();
        let preview = Command::PreviewRevert { player, since: None, after: None, restores: None };
        let mut without_index = room.load(0).attending(Attention::Nothing);
        without_index.act(preview.clone(), room.now(0)).unwrap();
        assert!(read(&expected, everywhere) == read(without_index.shown(), everywhere));
        room.act(0, preview).unwrap();
        assert!(read(&expected, everywhere) != read(room.me(0).world(), everywhere));
        assert!(read(&expected, everywhere) == read(room.me(0).shown(), everywhere));
        room.write(0, |me, now| me.restore(box_, step as u32, now)).unwrap();
        assert!(read(&then, box_) == read(room.me(0).world(), box_));
    }
}

#[test]
fn a_preview_costs_what_it_touches() {
    let [small, large] = [2, 300].map(|regions| {
        let mut room = Room::of_editors(2);
        room.connect(0, 1);
        room.settle(&[0, 1]);
        room.set(1, in_region(0), BLUE);
        (1..regions).for_each(|region| room.set(0, in_region(region), RED));
        room.settle(&[0, 1]);
        let player = room.peer(1).player();
        room.write(0, |me, now| {
            let preview =
                Command::PreviewRevert { player, since: None, after: None, restores: None };
            while me.work(now) {}
            let slices = me.slices(preview, now);
            (slices, me.changed_regions(), me.show(None, now))
        })
    });
    assert_eq!(small, large);
    assert_eq!(BTreeSet::from_iter([large.1, large.2].concat()), [in_region(0).region()].into());
}

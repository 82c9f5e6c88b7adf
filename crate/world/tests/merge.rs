//! Any order, duplication and grouping of edits and pages gives the world of a naive model.

use std::collections::HashMap;

use cairn_world::{
    Bounds, Edit, Ground, GroundKind, Kind, Page, Stamp, Voxel, World, WorldPos, WriterId,
    decode_exactly,
};
use proptest::prelude::*;
use proptest::sample::Index;

/// Reaches over zero, so it spans quadrants and regions, and both ground and sky.
const REACH: i32 = 11;
const GROUND: Ground = Ground { kind: GroundKind::Flat, seed: 0 };

#[derive(Clone, Debug)]
enum Action {
    Fill(WorldPos, WorldPos, Voxel),
    Writes(Vec<(WorldPos, Voxel)>),
}

/// Shares no code with the world: a map of plain numbers, and a maximum.
#[derive(Default)]
struct Model(HashMap<[i32; 3], (u64, u64, u32)>);

impl Model {
    fn apply(&mut self, stamp: Stamp, action: &Action) {
        let mut writes = HashMap::new();
        match action {
            Action::Fill(a, b, voxel) => {
                for x in a.x.min(b.x)..=a.x.max(b.x) {
                    for y in a.y.min(b.y)..=a.y.max(b.y) {
                        writes.extend((a.z.min(b.z)..=a.z.max(b.z)).map(|z| ([x, y, z], *voxel)));
                    }
                }
            }
            Action::Writes(all) => {
                writes.extend(all.iter().map(|&(at, voxel)| ([at.x, at.y, at.z], voxel)))
            }
        }
        for (at, voxel) in writes {
            let kept = self.0.entry(at).or_default();
            *kept = (stamp.time, stamp.writer.0, voxel.bits()).max(*kept);
        }
    }

    fn assert_is(&self, world: &mut World) {
        let all = Bounds::point(WorldPos::default()).grow(REACH as u16 + 1);
        let mut read = Vec::new();
        world.read(all, &mut read);
        for (at, read) in all.voxels().zip(read) {
            let expected = self.0.get(&[at.x, at.y, at.z]).copied();
            let cell = world
                .cell(at)
                .map(|cell| (cell.stamp.time, cell.stamp.writer.0, cell.voxel.bits()));
            assert_eq!(cell, expected, "at {at:?}");
            let written = expected.map(|(.., bits)| bits).filter(|&bits| bits != 0xff00_0000);
            let visible = written.unwrap_or(GROUND.get(at).bits());
            assert_eq!((world.get(at).bits(), read.bits()), (visible, visible), "at {at:?}");
        }
        let built = self.0.values().filter(|(.., bits)| (1..=3).contains(&(bits >> 24))).count();
        assert_eq!(world.built(), built as u64);
    }
}

fn position() -> impl Strategy<Value = WorldPos> {
    [-REACH..=REACH, -REACH..=REACH, -REACH..=REACH].prop_map(|[x, y, z]| WorldPos::new(x, y, z))
}

fn voxel() -> impl Strategy<Value = Voxel> {
    prop_oneof![
        Just(Voxel::AIR),
        Just(Voxel::GROUND),
        Just(Voxel::new(Kind::Glass, 1)),
        Just(Voxel::new(Kind::Glowing, 2)),
        any::<u32>().prop_map(|rgb| Voxel::new(Kind::Matte, rgb)),
    ]
}

/// Few times and writers, so that ties are common.
fn history() -> impl Strategy<Value = Vec<(Stamp, Action)>> {
    let stamp = (1..6_u64, 0..3_u64).prop_map(|(time, writer)| Stamp::new(time, WriterId(writer)));
    let action = prop_oneof![
        (position(), position(), voxel()).prop_map(|(a, b, voxel)| Action::Fill(a, b, voxel)),
        prop::collection::vec((position(), voxel()), 1..400).prop_map(Action::Writes),
    ];
    prop::collection::vec((stamp, action), 1..20)
}

/// Applies an action as a peer would: from its bytes.
fn apply(world: &mut World, (stamp, action): &(Stamp, Action)) {
    let edits = match action.clone() {
        Action::Fill(a, b, voxel) => Edit::fill(Bounds::new(a, b), voxel),
        Action::Writes(writes) => Edit::writes(writes),
    };
    for edit in edits.unwrap() {
        world.apply(*stamp, &decode_exactly(&postcard::to_stdvec(&edit).unwrap()).unwrap());
    }
}

/// A world's pages by way of their bytes, at most `regions_each` regions to a page.
fn pages(world: &World, regions_each: usize) -> Vec<Page> {
    let mut pages = Vec::new();
    for group in world.regions().collect::<Vec<_>>().chunks(regions_each) {
        let mut group = group.to_vec();
        let encoded = std::iter::from_fn(|| world.next_page(&mut group)).map(Page::encode);
        pages.extend(encoded.map(|bytes| Page::decode(&bytes).unwrap()));
    }
    pages
}

fn in_order(history: &[(Stamp, Action)]) -> (World, Model) {
    let (mut world, mut model) = (World::new(GROUND), Model::default());
    for entry in history {
        apply(&mut world, entry);
        model.apply(entry.0, &entry.1);
    }
    (world, model)
}

enum Delivery<'a> {
    Action(&'a (Stamp, Action)),
    Page(Page),
}

proptest! {
    /// Each action goes straight to the world, or into one of three others whose pages do.
    #[test]
    fn any_order_duplication_and_grouping_gives_the_model(
        history in history(),
        groups in prop::collection::vec(0..4_usize, 20),
        repeats in prop::collection::vec((any::<Index>(), 0..4_usize), 0..20),
        regions_each in 1..9_usize,
        order in prop::collection::vec(any::<Index>(), 64),
    ) {
        let mut others = vec![World::new(GROUND); 3];
        let mut deliveries = Vec::new();
        let repeats = repeats.iter().map(|(which, group)| (which.get(&history), group));
        for (entry, &group) in history.iter().zip(&groups).chain(repeats) {
            match others.get_mut(group) {
                Some(other) => apply(other, entry),
                None => deliveries.push(Delivery::Action(entry)),
            }
        }
        deliveries.extend(others.iter().flat_map(|other| pages(other, regions_each)).map(Delivery::Page));

        let mut world = World::new(GROUND);
        for (turn, pick) in order.iter().take(deliveries.len()).enumerate() {
            match deliveries.swap_remove(pick.index(deliveries.len())) {
                Delivery::Action(entry) => apply(&mut world, entry),
                Delivery::Page(page) => drop(world.merge(&page)),
            }
            // The digest is kept up as it goes, and must not depend on when it was asked for.
            if turn % 3 == 0 {
                world.digest();
            }
        }
        prop_assert!(deliveries.is_empty());

        let (mut expected, model) = in_order(&history);
        model.assert_is(&mut world);
        prop_assert_eq!(world.digest(), expected.digest());
        prop_assert!(world.region_hashes().eq(expected.region_hashes()));
    }

    #[test]
    fn merging_what_is_held_changes_nothing(history in history()) {
        let (mut world, _) = in_order(&history);
        world.take_changes();
        history.iter().for_each(|entry| apply(&mut world, entry));
        for page in pages(&world, 8) {
            prop_assert!(!world.merge(&page));
        }
        prop_assert_eq!(world.take_changes(), []);
    }

    #[test]
    fn one_new_stamp_changes_the_digest_and_is_reported(history in history(), at in position()) {
        let (mut world, _) = in_order(&history);
        let before = world.digest();
        world.take_changes();
        let same_voxel = world.cell(at).map_or(Voxel::GROUND, |cell| cell.voxel);
        world.apply(Stamp::new(9, WriterId(0)), &Edit::set(at, same_voxel));
        prop_assert_ne!(world.digest(), before);
        prop_assert_eq!(world.take_changes(), [Bounds::point(at)]);
    }
}

#[test]
fn the_most_varied_page_survives_its_coding() {
    let mut world = World::new(Ground::VOID);
    let region = WorldPos::default().region().bounds();
    for (at, number) in region.voxels().zip(1_u64..) {
        let noise = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let voxel = Voxel::new(Kind::Matte, (noise >> 40) as u32);
        world.apply(Stamp::new(noise >> 12, WriterId(noise)), &Edit::set(at, voxel));
    }
    let mut copy = World::new(Ground::VOID);
    let [page] = &pages(&world, 1)[..] else { panic!("one region is one page") };
    copy.merge(page);
    assert!(region.voxels().all(|at| copy.cell(at) == world.cell(at)));
    assert_eq!(copy.digest(), world.digest());
}

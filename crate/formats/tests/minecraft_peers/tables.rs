//! Our tables of names, numbers and Bedrock's states agree with minecraft-data's.

use std::collections::{BTreeMap, BTreeSet};

use cairn_names::{Table, describe, parse};
use cairn_world::{Block, Voxel};
use fastnbt::nbt;

use crate::files::{java, mcedit, mcstructure, read};
use crate::peers::{current, data, legal, state};

#[test]
#[ignore = "needs the packages in tests/minecraft"]
fn the_table_has_every_block_with_every_state() {
    let mut theirs = legal("26.1");
    theirs.retain(|name, _| parse(name) != Ok(Voxel::AIR));
    theirs.values_mut().flat_map(BTreeMap::values_mut).for_each(|values| values.sort());
    for entry in Table::get().entries() {
        let sorted = |values: &[&str]| {
            Vec::from_iter(BTreeSet::from_iter(values.iter().map(|&it| it.to_owned())))
        };
        let ours = entry.states.iter().map(|it| (it.name.to_owned(), sorted(&it.values))).collect();
        assert_eq!(theirs.remove(&entry.name), Some(ours), "{}", entry.name);
    }
    assert_eq!(theirs, BTreeMap::new());
}

/// Whether a voxel has the name, shape and pose of a block of Java Edition, in the states of it that
/// we know.
fn agrees(ours: Voxel, theirs: &str) -> bool {
    let (name, states) = state(theirs);
    let Some(entry) = Table::get().named(current(&name)) else { return ours == Voxel::AIR };
    let choice = |it: &cairn_names::State| {
        it.values.iter().position(|value| states.get(it.name).is_some_and(|it| it == value))
    };
    let theirs =
        entry.block(&entry.states.iter().map(|it| choice(it).unwrap_or(0)).collect::<Vec<_>>());
    let look = |voxel: Voxel| {
        let Block { material, shape, pose, .. } = voxel.block()?;
        let (name, mut states) = state(&describe(voxel));
        Some((name, material, shape, pose, states.remove("facing")))
    };
    look(ours) == look(theirs.voxel())
}

fn only(file: &[u8]) -> Voxel {
    read(file).unwrap().model.voxels().next().map_or(Voxel::AIR, |it| it.1)
}

/// Which way these lie is not stored, or is given as the opposite way.
fn lies_flat(theirs: &str) -> bool {
    theirs.contains("face=floor") || theirs.contains("face=ceiling")
}

#[test]
#[ignore = "needs the packages in tests/minecraft"]
fn numbered_blocks_are_the_same() {
    for (code, theirs) in data("pc", "", "legacy")["blocks"].as_object().unwrap() {
        let (id, data) = code.split_once(':').unwrap();
        let block = (id.parse().unwrap(), data.parse().unwrap());
        let ours = only(&java(&mcedit([1; 3], &[block], vec![])));
        // Its names are of 1.13, and it guesses what only a door's other half has.
        let mut theirs = theirs.as_str().unwrap().replace(":stone_slab", ":smooth_stone_slab");
        if theirs.contains("_door") {
            theirs = theirs.replace(if block.1 < 8 { "hinge=right" } else { "facing=east" }, "");
        }
        let is_excused = lies_flat(&theirs) || matches!(block, (118, 1..) | (140, 14..));
        assert!(is_excused || agrees(ours, &theirs), "{code}: {} for {theirs}", describe(ours));
    }
}

#[test]
#[ignore = "needs the packages in tests/minecraft"]
fn bedrocks_blocks_are_the_same() {
    // Their states do not tell all, so the table names one of several blocks.
    let vague = "bed chest banner skull shulker_box flower_pot moving_block unknown kelp _vines \
        melon_stem pumpkin_stem muddy_mangrove_roots red_mushroom_block";
    for release in ["1.19.1", "1.20.71", "1.21.111"] {
        for (bedrock, theirs) in data("bedrock", release, "blocksB2J").as_object().unwrap() {
            let ours = only(&mcstructure([1; 3], &[bedrock], [vec![0], vec![-1]], nbt!({})));
            let (name, theirs) = (state(bedrock).0, theirs.as_str().unwrap());
            let is_excused = lies_flat(theirs) || vague.split(' ').any(|it| name.ends_with(it));
            assert!(
                is_excused || agrees(ours, theirs),
                "{bedrock}: {} for {theirs}",
                describe(ours)
            );
        }
    }
}

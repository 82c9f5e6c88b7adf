//! Another reader finds in our files what we meant, and only states that Minecraft has.

use std::collections::BTreeMap;

use cairn_formats::minecraft;
use cairn_names::{Keeping, Table, parse};
use cairn_world::{Model, Voxel, WorldPos};

use crate::peers::{Seen, current, seen, state};

fn exported(name: &str, model: &Model) -> Seen {
    let seen = seen(name, &minecraft::write(model).unwrap().bytes);
    seen.assert_legal();
    assert_eq!(seen.blocks.len() as u64, model.len());
    seen
}

fn row(voxels: impl IntoIterator<Item = Voxel>) -> Model {
    Model::from_voxels((0..).map(|x| WorldPos::new(x, 0, 0)).zip(voxels)).unwrap()
}

#[test]
#[ignore = "needs the packages in tests/minecraft"]
fn each_value_of_each_kept_state_comes_back_in_a_release_that_has_it() {
    let mut by_release = BTreeMap::<_, Vec<_>>::new();
    for entry in Table::get().entries() {
        let release = minecraft::write(&row([entry.usual().voxel()])).unwrap().notes.remove(0);
        let texts = by_release.entry(release).or_default();
        texts.push(entry.name.clone());
        for state in entry.states.iter().filter(|it| it.keeping != Keeping::Dropped) {
            texts.extend(
                state.values[1..].iter().map(|it| format!("{}[{}={it}]", entry.name, state.name)),
            );
        }
    }
    for texts in by_release.values() {
        let seen = exported("states.schem", &row(texts.iter().map(|it| parse(it).unwrap())));
        for ((name, states), text) in seen.blocks.values().zip(texts) {
            let meant = state(text);
            assert_eq!(current(name), meant.0);
            assert!(meant.1.iter().all(|(key, value)| states[key] == *value), "{text}: {states:?}");
        }
    }
}

#[test]
#[ignore = "needs the packages in tests/minecraft"]
fn stand_ins_are_legal_in_the_oldest_release() {
    let bits = (1..255 << 6).map(|it: u32| it << 18 | it.wrapping_mul(0x9e37_79b9) >> 14);
    let is_ours =
        |it: &Voxel| it.is_solid() && it.block().is_none_or(|it| Table::get().owner(it).is_none());
    let seen = exported("ours.schem", &row(bits.flat_map(Voxel::try_from).filter(is_ours)));
    assert_eq!(seen.release, "1.21.1");
}

#[test]
#[ignore = "needs the packages in tests/minecraft"]
fn states_that_follow_from_neighbours_are_written() {
    let scene = [
        ([0, 0, 0], "oak_stairs[facing=east]", "shape=straight"),
        ([0, 0, 1], "oak_stairs[facing=north]", "shape=outer_right"),
        ([3, 0, 0], "oak_fence", "east=true,west=false,north=false,south=false"),
        ([4, 0, 0], "stone", ""),
        ([5, 0, 0], "glass_pane", "west=true,east=true,south=false"),
        ([6, 0, 0], "brick_wall", "west=low,east=low,north=none,up=false"),
        ([7, 0, 0], "brick_wall", "west=tall,east=none,up=true"),
        ([7, 1, 0], "stone", ""),
        ([9, 0, 0], "birch_leaves", "persistent=true"),
        ([9, 0, 1], "oak_sign[rotation=5]", "rotation=5"),
    ];
    let place = |[x, y, z]: [i64; 3]| WorldPos::new(x as i32, y as i32, z as i32);
    let model = Model::from_voxels(scene.map(|(at, name, _)| (place(at), parse(name).unwrap())));
    let seen = exported(
        "joins.schem",
        &model.unwrap().with_texts(vec![(place([9, 0, 1]), "To the\n\"inn\"".into())]),
    );
    for (at, name, expected) in scene {
        for (key, value) in state(&format!("[{expected}]")).1 {
            assert_eq!(seen.blocks[&at].1[&key], value, "{key} of {name} at {at:?}");
        }
    }
    assert_eq!(seen.signs[0]["Pos"], serde_json::json!([9, 0, 1]));
    let lines = [r#""To the""#, r#""\"inn\"""#, r#""""#, r#""""#];
    assert_eq!(seen.signs[0]["front_text"]["messages"], serde_json::json!(lines));
}

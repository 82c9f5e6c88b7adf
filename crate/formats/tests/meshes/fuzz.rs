//! No damage to a file makes a reader panic. `PROPTEST_CASES` makes these run for longer.

use cairn_formats::{Format, write};
use cairn_world::{Block, Material, Model, Shape, WorldPos};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::pictures::grey_jpeg;
use crate::support::*;

fn damaged(file: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let words =
        ["-", "/", " ", "\n", "\\\n", "0", "9999999999", "1e38", "nan", "-s ", "f ", "\u{a0}"];
    let insertion = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..3),
        select(words.to_vec()).prop_map(Vec::from),
    ];
    prop::collection::vec((any::<Index>(), 0..3_usize, insertion), 0..4).prop_map(move |changes| {
        let mut file = file.clone();
        for (at, removed, inserted) in changes {
            let at = at.index(file.len());
            file.splice(at..(at + removed).min(file.len()), inserted);
        }
        file
    })
}

fn glb() -> Vec<u8> {
    let stairs = Block::new(Material::Brick, Shape::Stairs).voxel();
    let model = Model::from_voxels([(WorldPos::default(), stairs)]).unwrap();
    write(&model, Format::Glb, None, &mut drop).unwrap().bytes.into_vec()
}

fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(all) => all.iter_mut().flat_map(numbers).collect(),
        Value::Object(all) => all.values_mut().flat_map(numbers).collect(),
        _ => value.is_number().then_some(value).into_iter().collect(),
    }
}

proptest! {
    #[test]
    fn gltf_with_any_numbers(
        changes in prop::collection::vec(
            (any::<Index>(), prop_oneof![0..120_u64, 5120..5127_u64, Just(u32::MAX.into()), Just(u64::MAX)]),
            0..4,
        ),
        bin in damaged(square_bin()),
    ) {
        let mut document = square();
        let indices = json!({ "bufferView": 0, "byteOffset": 80, "componentType": 5123 });
        document["accessors"][1]["sparse"] = json!({ "count": 2, "indices": indices, "values": { "bufferView": 1, "byteOffset": 0 } });
        document["bufferViews"] = json!([document["bufferViews"][0], { "buffer": 0, "byteOffset": 4, "byteLength": 60, "byteStride": 12 }]);
        document["nodes"] = json!([{ "children": [1], "scale": [1, 2, 3] }, { "mesh": 0, "rotation": [1, 2, 3, 4] }]);
        document["meshes"][0]["primitives"][0]["mode"] = json!(4);
        document["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = json!(3);
        let mut all = numbers(&mut document);
        for (at, number) in changes {
            **at.get_mut(&mut all) = number.into();
        }
        let beside = [("square.bin", &bin[..]), ("maps/the flag.png", &flag())];
        read(document.to_string().as_bytes(), 9, &beside).ok();
    }

    #[test]
    fn obj_with_any_damage(obj in damaged(SQUARE_OBJ.into()), mtl in damaged(SQUARE_MTL.into())) {
        read_obj(&obj, &mtl, 9).ok();
    }

    #[test]
    fn binary_files_with_any_damage(file in prop_oneof![damaged(glb()), damaged(flag()), damaged(grey_jpeg())]) {
        read(&file, 9, &[]).ok();
    }
}

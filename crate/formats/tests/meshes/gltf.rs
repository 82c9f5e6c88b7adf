//! Reading glTF.

use base64::prelude::{BASE64_STANDARD, Engine};
use cairn_world::{Kind, Voxel};
use serde_json::{Value, json};

use crate::support::*;

fn changed(changes: &[(&str, Value)]) -> Value {
    let mut document = square();
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match document.pointer_mut(parent).unwrap() {
            Value::Array(list) => list[key.parse::<usize>().unwrap()] = value.clone(),
            object => object[key] = value.clone(),
        }
    }
    document
}

fn colours(changes: &[(&str, Value)]) -> Vec<Option<u32>> {
    front(&read_gltf(&changed(changes), 2).unwrap().model)
}

#[test]
fn a_texture_lies_as_its_coordinates_say() {
    assert_eq!(colours(&[]), [RED, GREEN, BLUE, WHITE].map(Some));
    let masked = colours(&[("/materials/0/alphaMode", json!("MASK"))]);
    assert_eq!(masked, [Some(RED), Some(GREEN), Some(BLUE), None]);
    let moved = json!({ "KHR_texture_transform": { "offset": [0.5, 0] } });
    let moved = ("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions", moved);
    assert_eq!(colours(std::slice::from_ref(&moved)), [GREEN, RED, WHITE, BLUE].map(Some));
    let clamp =
        [moved, ("/samplers", json!([{ "wrapS": 33071 }])), ("/textures/0/sampler", json!(0))];
    assert_eq!(colours(&clamp), [GREEN, GREEN, WHITE, WHITE].map(Some));
}

#[test]
fn data_may_be_in_the_file() {
    let uri = |bytes| {
        json!(format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes)))
    };
    let document =
        changed(&[("/buffers/0/uri", uri(square_bin())), ("/images/0/uri", uri(flag()))]);
    let text = format!("\u{feff}\r\n{document:#}");
    let imported = read(text.as_bytes(), 2, &[]).unwrap();
    assert_eq!(front(&imported.model), [RED, GREEN, BLUE, WHITE].map(Some));
    assert_eq!((imported.kind, imported.notes.len()), ("gltf", 0));
}

#[test]
fn colours_of_materials_and_vertices_are_linear_and_multiply() {
    let plain = (
        "/materials/0",
        json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 0.216, 1] } }),
    );
    assert_eq!(colours(std::slice::from_ref(&plain)), [Some(0xffff80); 4]);
    let tinted = colours(&[plain, ("/meshes/0/primitives/0/attributes/COLOR_0", json!(3))]);
    assert_eq!(tinted, [Some(0x008080); 4]);
}

#[test]
fn what_is_seen_through_is_glass_and_what_shines_glows() {
    let faint = json!({ "baseColorFactor": [1, 1, 1, 0.4] });
    for (material, kind, rgb) in [
        (json!({ "pbrMetallicRoughness": faint }), Kind::Matte, WHITE),
        (json!({ "pbrMetallicRoughness": faint, "alphaMode": "BLEND" }), Kind::Glass, WHITE),
        (
            json!({ "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } } }),
            Kind::Glass,
            WHITE,
        ),
        (json!({ "emissiveFactor": [1, 0, 0] }), Kind::Glowing, RED),
    ] {
        let model = read_gltf(&changed(&[("/materials/0", material)]), 1).unwrap().model;
        assert_eq!(voxels(&model)[&[0; 3]], Voxel::new(kind, rgb));
    }
}

#[test]
fn nodes_move_their_children() {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    // A quarter turn anticlockwise, of two copies side by side, of which the second is mirrored.
    let nodes = json!([
        { "rotation": [0, 0, half, half], "children": [1, 2] },
        { "mesh": 0 },
        { "mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1] },
        { "mesh": 0, "translation": [9, 9, 9] },
    ]);
    let model = read_gltf(&changed(&[("/nodes", nodes)]), 4).unwrap().model;
    assert_eq!(front(&model), [RED, BLUE, GREEN, WHITE, GREEN, WHITE, RED, BLUE].map(Some));
}

#[test]
fn fans_and_sparse_accessors_are_read() {
    let fan = json!({ "attributes": { "POSITION": 0 }, "mode": 6 });
    assert_eq!(colours(&[("/meshes/0/primitives/0", fan)]), [Some(WHITE); 4]);
    // It takes its first three corners from the usual ones, and leaves the last at zero.
    let indices = json!({ "bufferView": 0, "byteOffset": 80, "componentType": 5123 });
    let sparse = json!({ "count": 3, "indices": indices, "values": { "bufferView": 0 } });
    let accessor = json!({ "count": 4, "type": "VEC3", "componentType": 5126, "sparse": sparse });
    assert_eq!(
        colours(&[("/accessors/0", accessor)]),
        [None, Some(GREEN), Some(BLUE), Some(WHITE)]
    );
}

#[test]
fn a_missing_buffer_is_refused_and_a_missing_texture_noted() {
    let text = square().to_string();
    assert_refused(
        read(text.as_bytes(), 2, &[]),
        "needs the file \"square.bin\", which is not here",
    );
    let imported = read(text.as_bytes(), 2, &[("square.bin", &square_bin())]).unwrap();
    assert_eq!(front(&imported.model), [Some(WHITE); 4]);
    assert!(
        imported.notes[0].contains("\"maps/the flag.png\" is not here"),
        "{:?}",
        imported.notes
    );
}

#[test]
fn a_bad_document_is_refused_with_its_cause() {
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "not glTF 2.0"),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "without compression"),
        ("/nodes/0/children", json!([0]), "node 0 is in its scene twice"),
        ("/nodes/0/mesh", json!(7), "mesh 7, which is not there"),
        ("/nodes/0", json!({}), "no surfaces"),
        ("/nodes/0/scale", json!([1e39, 1, 1]), "damaged"),
        ("/accessors/0/count", json!(3), "a vertex that is not there"),
        ("/accessors/0/count", json!(10), "past the end"),
    ] {
        assert_refused(read_gltf(&changed(&[(pointer, value)]), 2), cause);
    }
    assert_refused(read(&square().to_string().as_bytes()[..200], 2, &[]), "cut off");
    assert_refused(read_gltf(&square(), 513), "size must be from 1 to 512");
}

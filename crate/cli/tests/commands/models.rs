//! Schematics, meshes and pictures on the command line.

use std::fs;
use std::path::Path;

use cairn_formats::minecraft;
use cairn_world::{Model, WorldPos};
use futures::executor::block_on;
use serde_json::{Value, json};

use crate::support::{Place, beam, join};

const WALL: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nusemtl two\nf 1 2 3 4\n";

fn notes(answer: &Value) -> String {
    answer["notes"].to_string()
}

#[test]
fn each_format_is_written_and_read_back() {
    let place = Place::new();
    fs::write(place.path("beam.vox"), beam()).unwrap();
    place.ok(&["export", "beam.vox", "--out", "beam.cairn"]);
    for kind in ["schem", "glb", "obj"] {
        let name = format!("a beam.{}", kind.to_uppercase());
        let written = place.json(&["export", "beam.cairn", "--out", &name]);
        assert!(written["holds"].as_str().unwrap().contains("without the ground: 300 voxels"));
        fs::rename(place.path(&name), place.path("nameless")).unwrap();
        let info = place.json(&["info", "nameless", "--size", "300"]);
        assert_eq!(
            [&info["kind"], &info["voxels"], &info["size"]],
            [&json!(kind), &json!(300), &json!([300, 2, 1])]
        );
        assert!(!notes(&info).contains("missing"), "{info}");
    }
    assert!(place.path("a_beam.mtl").exists());
    assert!(
        place
            .ok(&["export", "beam.cairn", "--out", "beam.stl"])
            .contains("It holds all that is built")
    );
    place.ok(&["export", "beam.vox", "--out", "beam.glb"]);
    place.fails(&["export", "beam.glb", "--out", "./beam.glb"], 2, "would replace the file");
    place.fails(&["info", "beam.glb", "--size", "0"], 2, "--size");
}

#[test]
fn a_sign_keeps_its_text_from_a_schematic_through_a_world_and_back() {
    let (place, at) = (Place::new(), WorldPos::default());
    let sign = Model::from_voxels([(at, cairn::block("oak_sign").unwrap())]).unwrap();
    let file = minecraft::write(&sign.with_texts(vec![(at, "Inn".into())])).unwrap();
    fs::write(place.path("in.schem"), file.bytes).unwrap();
    place.ok(&["export", "in.schem", "--out", "sign.cairn"]);
    place.ok(&["export", "sign.cairn", "--out", "out.schem"]);
    let again = minecraft::read(&fs::read(place.path("out.schem")).unwrap(), &mut drop).unwrap();
    assert_eq!(again.model.texts().map(|it| it.1).collect::<Vec<_>>(), ["Inn"]);
    assert!(notes(&place.json(&["export", "sign.cairn", "--out", "sign.glb"])).contains("signs"));
}

#[test]
#[cfg(unix)]
fn a_mesh_gets_the_files_in_its_folder_and_no_others() {
    let place = Place::new();
    fs::create_dir_all(place.path("model/Maps")).unwrap();
    let outside = place.path("outside.mtl");
    for file in [&outside, &place.path("model/Maps/Wall.mtl"), &place.path("model/flat.mtl")] {
        fs::write(file, "newmtl two\nKd 1 0 0").unwrap();
    }
    std::os::unix::fs::symlink(&outside, place.path("model/link.mtl")).unwrap();
    for (name, note) in [
        ("maps\\WALL.mtl", "null"),
        ("gone/flat.mtl", "null"),
        ("../outside.mtl", "is not beside it"),
        (outside.to_str().unwrap(), "is not beside it"),
        ("link.mtl", "leads out of its folder"),
        ("Maps", "is not a plain file"),
    ] {
        fs::write(place.path("model/wall.obj"), format!("mtllib {name}\n{WALL}")).unwrap();
        let info = place.json(&["info", "model/wall.obj"]);
        assert!(info["voxels"] == 64 * 32 && notes(&info).contains(note), "{name}: {info}");
    }
    assert!(place.ok(&["info", "model/wall.obj"]).contains("Note     The file \"Maps\""));
}

#[test]
fn a_model_is_set_on_the_land_which_an_export_can_hold() {
    let place = Place::new();
    let (_server, url) = place.serve("127.0.0.1:0");
    let link = place.ok(&["new", "--server", &url, "--data", "data", "--ground", "meadow"]);
    let _keeper = place.keep(&["--data", "data"]);
    fs::write(place.path("wall.obj"), WALL).unwrap();
    let built = place.json(&["import", "wall.obj", "--size", "8", "--into", link.trim()]);
    let [x, y, z]: [i32; 3] = serde_json::from_value(built["at"].clone()).unwrap();
    let player = join(link.trim());
    let ground = player.with(|me, _| me.world().ground());
    block_on(player.close());
    let land_at =
        |y| (x..x + 8).filter(|&x| ground.get(WorldPos::new(x, y, z)).is_opaque()).count();
    assert!(land_at(y - 1) >= 4 && land_at(y + 1) <= 1 && z < 0, "{ground:?}: {built}");

    assert_eq!(place.json(&["export", "data", "--out", "bare.schem"])["voxels"], 32);
    let written = place.json(&["export", "data", "--ground", "--out", "land.schem"]);
    let info = place.json(&["info", "land.schem"]);
    assert!(written["holds"].as_str().unwrap().contains("with the ground"));
    assert!(info["voxels"] == written["voxels"] && info["voxels"].as_u64() > Some(32 + 16 * 9));
    assert_eq!([&info["size"][0], &info["size"][2]], [16, 9]);
}

#[test]
fn real_schematics_give_their_counts_where_they_are_at_hand() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/builds");
    let Ok(expected) = fs::read(samples.join("expected.json")) else { return };
    let (place, expected): (_, Value) = (Place::new(), serde_json::from_slice(&expected).unwrap());
    for (name, expected) in expected.as_object().unwrap() {
        let info = place.json(&["info", samples.join(name).to_str().unwrap()]);
        assert_eq!(info["voxels"], expected["blocks"], "{name}");
        assert_eq!(info["kind"], name.rsplit('.').next().unwrap());
    }
}

//! Real MagicaVoxel files give their known figures, where a checkout has them beside it.

use std::path::Path;

use cairn_formats::vox;
use cairn_world::{Ground, GroundKind, Model, Stamp, World, WorldPos, WriterId};
use serde_json::{Map, Value, json};

fn figures(model: &Model) -> Value {
    json!({ "voxels": model.len(), "size": model.size().to_array(), "colours": model.colours() })
}

fn sorted(model: &Model) -> Vec<([i32; 3], u32)> {
    let mut all: Vec<_> = model.voxels().map(|(at, voxel)| (at.to_array(), voxel.bits())).collect();
    all.sort_unstable();
    all
}

#[test]
#[ignore = "needs real files in ../shared/vox; ./dev test runs it if they are there"]
fn every_sample_gives_its_figures_and_survives_a_file_and_a_world() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vox");
    let listing = std::fs::read(folder.join("expected.json")).unwrap();
    let expected: Map<String, Value> = serde_json::from_slice(&listing).unwrap();
    assert!(!expected.is_empty());
    for (name, expected) in expected {
        let model = vox::read(&std::fs::read(folder.join(&name)).unwrap()).unwrap();
        assert_eq!(figures(&model), expected, "{name}");

        let export = vox::write(&model).unwrap();
        assert_eq!(export.colours_reduced_from, None, "{name}");

        let mut world = World::new(Ground { kind: GroundKind::Meadow, seed: 1 });
        for edit in cairn_tools::place(&model, WorldPos::new(-37, 3, -90)).unwrap() {
            world.apply(Stamp::new(1, WriterId(1)), &edit);
        }
        let voxels = sorted(&model);
        for again in [vox::read(&export.bytes).unwrap(), Model::built(&world, None)] {
            assert_eq!(figures(&again), expected, "{name}");
            assert!(sorted(&again) == voxels, "{name}");
        }
    }
}

//! Real files, where a checkout has them beside it.

use std::fs;
use std::path::Path;

use cairn_formats::{Imported, Options};

use crate::support::voxels;

fn open(name: &str) -> Imported {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/builds").join(name);
    let find = &mut |name: &str| fs::read(path.with_file_name(name)).map_err(|it| it.to_string());
    cairn_formats::read(&fs::read(&path).unwrap(), Options::default(), find, &mut drop).unwrap()
}

#[test]
#[ignore = "needs real files in ../shared/builds; ./dev test runs it if they are there"]
fn real_meshes_agree_across_formats_and_can_be_printed() {
    let castles =
        ["gltf", "obj"].map(|it| format!("KayKit-Medieval-Hexagon-Pack/building_castle_blue.{it}"));
    let houses =
        ["a", "c"].map(|it| format!("KenneyNL-Starter-Kit-City-Builder/building-small-{it}.glb"));
    for name in castles.iter().chain(&houses) {
        let Imported { model, notes, .. } = open(name);
        assert!(
            notes.is_empty() && model.size().max_element() == 64 && model.colours() > 8,
            "{name}"
        );
        let (volume, _) = crate::stl::measure_closed(&model);
        assert!((volume / model.len() as f64 - 1.0).abs() < 0.01, "{name}");
    }
    let [gltf, obj] = castles.map(|name| voxels(&open(&name).model));
    let is_alike = |(at, voxel): &(&[i32; 3], &cairn_world::Voxel)| {
        let [ours, theirs] =
            [Some(*voxel), obj.get(*at)].map(|it| it.map_or(0, |it| it.rgb()).to_be_bytes());
        ours.iter().zip(theirs).all(|(ours, theirs)| ours.abs_diff(theirs) < 24)
    };
    assert!(gltf.iter().filter(is_alike).count() * 100 > gltf.len().max(obj.len()) * 95);
}

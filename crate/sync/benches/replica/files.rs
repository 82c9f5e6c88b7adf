//! The workloads as files, so that every contender gets the very same ones.

use std::fs;
use std::path::Path;

use cairn_formats::vox;
use cairn_sync::Section;
use cairn_world::{Voxel, WorldPos};

use crate::measure::report;
use crate::support::Room;
use crate::support::workloads::{SCENE_CORNER, Scene, churn};

/// Four little-endian 32-bit numbers a write: x, y, z and the voxel.
fn write_list(path: &Path, writes: impl Iterator<Item = (WorldPos, Voxel)>) {
    let numbers = writes.flat_map(|(at, voxel)| [at.x, at.y, at.z, voxel.bits() as i32]);
    fs::write(path, numbers.flat_map(i32::to_le_bytes).collect::<Vec<_>>()).unwrap();
}

pub fn write(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    report("realScenes", Scene::ALL.iter().all(|scene| scene.real().is_some()));
    write_list(&folder.join("churn.writes"), churn(1000).flatten());
    for scene in Scene::ALL {
        let (model, path) = (scene.model(), folder.join(scene.name()));
        let file = scene.real().unwrap_or_else(|| vox::write(&model).unwrap().bytes);
        fs::write(path.with_extension("vox"), file).unwrap();
        let writes = model.voxels().map(|(at, voxel)| (SCENE_CORNER.offset(at), voxel));
        write_list(&path.with_extension("writes"), writes);
    }

    // What a joiner has stored of the world: each record as its key, its length and its bytes.
    let mut room = Room::of_editors(2);
    room.place_scene(0, &Scene::Study.model(), 0);
    room.join();
    room.settle(&[0, 1]);
    let record = |(key, bytes): (cairn_sync::Key, &Vec<u8>)| {
        [&key.hash[..], &(bytes.len() as u32).to_le_bytes(), bytes].concat()
    };
    let records: Vec<u8> = room.stores[1].section(Section::State).flat_map(record).collect();
    fs::write(folder.join("study.records"), records).unwrap();
}

//! Builds `continent` at each size, writes it as a file, and measures what must not grow with it.

use std::fs;
use std::path::Path;

use cairn_sync::Keeping;
use cairn_world::{Bounds, Edit, WorldPos};
use cpu_time::ThreadTime;

use crate::land;
use crate::measure::{median, report};
use crate::support::{Access, RED, Random, Room};

const NAMES: [&str; 3] = ["whole", "tenth", "hundredth"];

/// A keeper's way with its history, so that the log is not in memory beside its store.
fn built(actions: impl Iterator<Item = Vec<Edit>>) -> Room {
    let mut room = Room::owned(0);
    room.fold_to(0, Keeping::Stored);
    for action in actions {
        room.edit(0, action);
        room.step();
    }
    rest(&mut room);
    room
}

/// Until any checkpoint has been written.
fn rest(room: &mut Room) {
    room.run(30_000);
    room.run_until(|room| room.status(0).is_saved);
}

fn scatter(room: &mut Room, side: i32, count: usize, random: &mut Random) {
    for _ in 0..count {
        let [x, z] = [(); 2].map(|()| random.below(32 * side as usize) as i32);
        room.set(0, land::surface(x, z), RED);
        room.run(100);
    }
}

fn measure(name: &str, side: i32, folder: &Path) {
    let figure = |figure: &str, value: f64| report(&format!("continent.{name}.{figure}"), value);
    let (mut room, mut random) = (built(land::actions(side)), Random(3));
    figure("voxels", room.status(0).voxels as f64);
    figure("regions", room.peer(0).world().regions().len() as f64);
    let file = room.export(0).0;
    figure("fileBytes", file.len() as f64);
    fs::write(folder.join(format!("continent-{name}.cairn")), file).unwrap();

    let before = room.stores[0].written_bytes;
    scatter(&mut room, side, 1000, &mut random);
    rest(&mut room);
    figure("writtenBytes", (room.stores[0].written_bytes - before) as f64);

    // A friend who has all of it, and leaves for ten edits.
    let friend = room.add(Access::Edit);
    room.stores[friend].records = room.stores[0].records.clone();
    room.tabs[friend].keeping = Some(Keeping::Stored);
    room.open(friend);
    room.join();
    room.settle(&[0, friend]);
    room.close(friend);
    scatter(&mut room, side, 10, &mut random);
    room.edges.clear();
    room.open(friend);
    room.join();
    room.settle(&[0, friend]);
    figure("rejoinBytes", room.network.bytes_to(friend) as f64);

    rest(&mut room);
    room.network.traffic.clear();
    let mut minute_ms = || {
        let start = ThreadTime::now();
        room.run(60_000);
        start.elapsed().as_secs_f64() * 1000.0
    };
    figure("idleMsAMinute", median((0..9).map(|_| minute_ms()).collect()));
    figure(
        "idleBytesASecond",
        (room.network.bytes_to(0) + room.network.bytes_to(1)) as f64 / 540.0,
    );
}

pub fn all(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    for (name, side) in NAMES.into_iter().zip(land::SIDES).rev() {
        measure(name, side, folder);
    }
    let floor = |y| Bounds::new(WorldPos::new(0, y, 0), WorldPos::new(4095, y, 4095));
    let mut room = built([256, 320, 384].into_iter().map(|y| Edit::fill(floor(y), RED).unwrap()));
    fs::write(folder.join("floors.cairn"), room.export(0).0).unwrap();
}

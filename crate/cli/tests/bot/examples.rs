//! The examples, run as they are.

#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/genie.rs"]
mod genie;
#[expect(dead_code, reason = "its `main`")]
#[path = "../../examples/maze.rs"]
mod maze;

use std::collections::BTreeSet;
use std::path::Path;

use cairn::{Kind, Voxel};
use tokio::process::Command;

use crate::support::*;

/// They try WebRTC, which tests keep inside the private network.
async fn private_room() -> Room {
    assert!(is_in_private_network(), "run it under `./dev isolated`");
    Room::start().await
}

#[tokio::test]
#[ignore = "needs the private network of ./dev test"]
async fn the_maze_leads_to_every_cell_by_one_way() {
    let room = private_room().await;
    soon(maze::run(&room.link, 3)).await.unwrap();

    let extent = room.host.with(|me, _| cairn_world::Model::built(me.world(), None).source());
    let (floor, extent) = (extent.unwrap().min().y, extent.unwrap());
    let is_open = |&[x, z]: &[i32; 2]| {
        room.get([x, floor, z]).is_solid() && room.get([x, floor + 1, z]) == Voxel::AIR
    };
    let mut reached = BTreeSet::new();
    let mut next = vec![[extent.min().x + 1, extent.max().z]];
    while let Some([x, z]) = next.pop() {
        if is_open(&[x, z]) && reached.insert([x, z]) {
            next.extend([[x + 1, z], [x - 1, z], [x, z + 1], [x, z - 1]]);
        }
    }
    // Nine cells of four voxels, and the gate and eight doors of two.
    assert_eq!(reached.len(), 9 * 4 + 9 * 2);
    let is_prize = |&&[x, z]: &&[i32; 2]| room.get([x, floor, z]).kind() == Some(Kind::Glowing);
    assert_eq!(reached.iter().filter(is_prize).count(), 4);
}

#[tokio::test]
#[ignore = "needs the private network of ./dev test"]
async fn the_genie_grants_and_takes_back_wishes() {
    let room = private_room().await;
    let asker = room.join("Aladdin").await;
    asker.go_to([0.0, 0.0, 0.0]).unwrap();
    asker.look_at([0.0, 0.0, 9.0]).unwrap();
    let mut chat = asker.chat();
    let wishes = async {
        let mut answer = async || while chat.next().await.unwrap().mine {};
        answer().await;
        asker.say("A small RED pyramid, please!").unwrap();
        answer().await;
        until(|| room.voxels() == 81 + 49 + 25 + 9 + 1).await;
        assert_eq!(room.get([0, 2, 14]), Voxel::new(Kind::Matte, 0xe5484d));
        for wish in ["tower", "tree", "dome", "rainbow"] {
            let before = asker.status().voxels;
            asker.say(&format!("small {wish}")).unwrap();
            answer().await;
            until(|| asker.status().voxels > before).await;
        }
        (0..5).for_each(|_| asker.say("undo").unwrap());
        asker.say("goodbye").unwrap();
    };
    soon(async { tokio::join!(genie::run(&room.link), wishes) }).await.0.unwrap();
    assert_eq!(room.voxels(), 0);
}

#[tokio::test]
async fn python_builds_a_staircase() {
    let room = Room::start().await;
    let folder = Path::new(env!("CARGO_BIN_EXE_cairn")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let run = async |link: &str| {
        let python = Command::new("python3")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/spiral.py"))
            .envs([("PATH", &*path), ("CAIRN_RELAY_ONLY", "1"), ("CAIRN_LINK", link)])
            .kill_on_drop(true)
            .output();
        let output = soon(python).await.expect("python3 is installed");
        (output.status.code(), String::from_utf8(output.stderr).unwrap().lines().count())
    };
    assert_eq!(run("nonsense").await, (Some(2), 1));
    assert_eq!(
        run(&room.address.link.to_view().unwrap().to_url(&room.address.page)).await,
        (Some(5), 1)
    );
    assert_eq!(run(&room.link).await, (Some(0), 0));
    let built = room.host.with(|peer, _| cairn_world::Model::built(peer.world(), None));
    assert_eq!((built.size().y, built.colours()), (24, 48));
    assert_eq!(room.host.with(|me, now| me.chat(1, now))[0].text, "Mind the steps.");
}

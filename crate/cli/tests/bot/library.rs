//! What a bot can do once it is in.

use cairn::{Bot, Error, Look, Refusal, RevertOptions, Voxel};
use cairn_world::{Bounds, WorldPos};

use crate::support::*;

#[tokio::test]
async fn bots_see_each_other_talk_move_and_build() {
    let room = Room::start().await;
    let (ada, bob) = tokio::join!(room.join("Ada"), room.join("Bob"));
    // Spawning shows that a bot and its futures can change threads.
    let walk = async move {
        ada.rotate().await.ok();
        ada.walk_to(ada.position()).await.map(|()| ada)
    };
    let ada = tokio::spawn(walk).await.unwrap().unwrap();
    let (mut chat, mut changes) = (bob.chat(), bob.changes());

    ada.go_to([1.5, 2.0, 3.5]).unwrap();
    ada.walk_to([2.5, 2.0, 3.5]).await.unwrap();
    let seen = || bob.status().peers.into_iter().find(|peer| peer.name == "Ada (bot)");
    until(|| seen().is_some_and(|ada| ada.position == [2.5, 2.0, 3.5])).await;
    assert!(seen().is_some_and(|ada| ada.bot && ada.look.direction().x > 0.99));
    assert!(ada.go_to([f64::NAN, 0.0, 0.0]).is_err() && ada.go_to([0.0, 1e9, 0.0]).is_err());

    ada.say("héllo").unwrap();
    let line = soon(chat.next()).await.unwrap();
    assert_eq!((&*line.author.name, &*line.text, line.mine), ("Ada (bot)", "héllo", false));
    assert_eq!(line.author.id, seen().unwrap().player);

    ada.set([5, 6, 7], RED).await.unwrap();
    let change = soon(changes.next()).await.unwrap();
    assert!((0..3).all(|axis| (change.from[axis]..=change.to[axis]).contains(&[5, 6, 7][axis])));
    assert_eq!(bob.get([5, 6, 7]).unwrap(), RED);

    // A reader that falls behind still hears of the last change.
    for x in 0..5000 {
        bob.set([x, 90, 0], BLUE).await.unwrap();
    }
    while soon(changes.next()).await.unwrap().to[0] < 4999 {}

    bob.leave().await.unwrap();
    assert_eq!((soon(chat.next()).await, room.voxels()), (None, 5001));
}

#[tokio::test]
async fn what_is_refused_changes_nothing() {
    let room = Room::start().await;
    let plot = Bounds::new(WorldPos::new(200, 0, 0), WorldPos::new(200, 9, 9));
    room.host.with(|peer, now| peer.claim(plot, now)).unwrap();
    let view_link = room.address.link.to_view().unwrap().to_url(&room.address.page);
    let (bot, viewer) = tokio::join!(room.join("Mason"), Bot::join_with(&view_link, relayed("")));
    let viewer = viewer.unwrap();

    use Refusal::*;
    let refusals = [
        (
            bot.replace([0, 0, 0], [200, 99, 99], Voxel::AIR, RED).await,
            Claim,
            "a claim of Host (bot)",
        ),
        (bot.set([0, i32::MAX, 0], RED).await, Limit, "out of range"),
        (bot.fill([i32::MIN; 3], [i32::MAX; 3], RED).await, Limit, "out of range"),
        (bot.fill([0, 0, 0], [999, 999, -999], RED).await, Limit, "too many"),
        (bot.sphere([0, 0, 0], u16::MAX, RED).await, Limit, "too many"),
        (bot.cylinder([0, 0, 0], 1, i32::MIN, RED).await, Limit, "out of range"),
        (bot.stack([0, 0, 0], [1, 1, 1], cairn::Axis::X, i32::MAX).await, Limit, ""),
        (bot.mirror(Some((cairn::Axis::X, i32::MAX))).await, Limit, "out of range"),
        (bot.paste([0, 0, 0]).await, Invalid, "clipboard is empty"),
        (bot.import(b"hello", [0, 0, 0]).await, BadFile, ".vox"),
        (bot.get([i32::MIN, 0, i32::MAX]).map(drop), Limit, "out of range"),
        (bot.claim([0; 3], [0, 0, i32::MAX]).map(drop), Limit, "out of range"),
        (bot.claim([0; 3], [200, 0, 0]).map(drop), Claim, "Host (bot)"),
        (bot.release_claim(&bot.claims()[0].id), Claim, "Host (bot)"),
        (bot.release_claim(&bot.claims()[0].id[1..]), Invalid, "16 hexadecimal digits"),
        (bot.go_to_place("Atlantis"), Invalid, "Atlantis"),
        (bot.turn_to(Look { yaw: f32::INFINITY, pitch: 0.0 }), Invalid, "angle"),
        (bot.say(" "), Invalid, "empty"),
        (viewer.set([0, 0, 0], RED).await, ViewLink, "view link"),
    ];
    for (outcome, expected, cause) in refusals {
        let Err(Error::Refused { kind, message, .. }) = outcome else { panic!("{outcome:?}") };
        assert!(kind == expected && message.contains(cause), "{kind:?}: {message}");
    }
    bot.set([0; 3], RED).await.unwrap();
    bot.copy([0, 0, 0], [1, 1, 1]).await.unwrap();
    bot.undo().await.unwrap();
    let model = cairn_world::Model::from_voxels([(WorldPos::new(0, 0, 0), RED)]).unwrap();
    let file = cairn_formats::vox::write(&model).unwrap().bytes;
    for far in [[i32::MIN; 3], [i32::MAX; 3], [0, 1 << 21, 0]] {
        let outcomes = [
            bot.set_many([(far, RED)]).await,
            bot.replace(far, [0; 3], Voxel::AIR, RED).await,
            bot.walls(far, [0; 3], RED).await,
            bot.line([0; 3], far, RED).await,
            bot.sphere(far, 1, RED).await,
            bot.cylinder(far, 1, 2, RED).await,
            bot.paint(far, 1, RED).await,
            bot.stack(far, far, cairn::Axis::Y, 1).await,
            bot.copy(far, far).await,
            bot.paste(far).await,
            bot.import(&file, far).await,
        ];
        let is_limit = |outcome: &_| matches!(outcome, &Err(Error::Refused { kind: Limit, .. }));
        assert!(outcomes.iter().all(is_limit), "{outcomes:?}");
    }
    assert_eq!((bot.undo().await.unwrap(), bot.status().voxels), (false, 0));
    viewer.leave().await.unwrap();
}

#[tokio::test]
async fn a_bot_that_has_just_joined_can_blame_revert_and_restore() {
    let room = Room::start().await;
    let (ada, bob) = tokio::join!(room.join("Ada"), room.join("Bob"));
    ada.fill([0, 0, 0], [1, 4, 0], RED).await.unwrap();
    until(|| bob.status().voxels == 10).await;
    bob.cut([0, 3, 0], [1, 4, 0]).await.unwrap();
    bob.delivered().await.unwrap();

    let (mender, vandal) = (room.join("Mender").await, bob.player().id);
    let removed = mender.blame([0, 4, 0]).await.unwrap().removed.unwrap();
    assert_eq!(removed.name.unwrap(), "Bob (bot)");
    assert_eq!(removed.built.unwrap().player, Some(ada.player().id));
    assert_eq!((mender.history().steps, mender.height_at(0, 0).unwrap()), (2, Some(2)));
    assert!(mender.recent_changes(Some(&vandal)).await.unwrap()[0].clears);

    let options = RevertOptions::default();
    assert_eq!(mender.preview_revert(&vandal, options.after(2)).await.unwrap(), 0);
    assert_eq!(mender.revert(&vandal, options).await.unwrap(), 4);
    assert_eq!(mender.get_box([1, 5, 0], [0, 4, 0]).unwrap(), [RED, RED, Voxel::AIR, Voxel::AIR]);
    mender.restore([1, 0, 0], [1, 9, 0], 0).await.unwrap();
    assert_eq!([0, 1].map(|x| mender.height_at(x, 0).unwrap()), [Some(4), None]);

    let Err(Error::Refused { kind, message, .. }) = mender.show_past(Some(9)).await else {
        panic!()
    };
    assert_eq!((kind, &*message), (Refusal::Invalid, "there is no step 9: the history has 4"));
    assert!(mender.get_box([0; 3], [256; 3]).is_err() && mender.height_at(i32::MAX, 0).is_err());
}

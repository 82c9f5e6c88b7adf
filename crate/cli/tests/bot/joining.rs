//! Getting in, staying in and leaving, by each transport.

use std::net::{TcpListener, UdpSocket};

use cairn::{Bot, Error, Kind, Options, Via, Voxel};
use cairn_net::ServerState;
use cairn_signaling::Config;

use crate::support::*;

/// Noise does not deflate, so it takes many windows of frames.
async fn cross_in_bulk(room: &Room, options: Options, via: Via) {
    let bot = Bot::join_with(&room.link, options.clone()).await.unwrap();
    until(|| bot.status().peers.iter().any(|peer| peer.via == via)).await;
    let noise = |n: i32| Voxel::new(Kind::Matte, (n as u32).wrapping_mul(0x9e37_79b1) >> 8);
    bot.set_many((0..100_000).map(|n| ([n % 50, n / 50 % 50, n / 2500], noise(n)))).await.unwrap();
    bot.synced().await.unwrap();
    let digest = bot.status().digest;
    bot.leave().await.unwrap();
    assert_eq!(room.voxels(), 100_000);
    until(|| room.host.status().sync.peers.is_empty()).await;

    let newcomer = Bot::join_with(&room.link, options).await.unwrap();
    assert_eq!((newcomer.status().digest, newcomer.get([7, 0, 0]).unwrap()), (digest, noise(7)));
}

#[tokio::test]
async fn a_large_build_crosses_the_relay() {
    cross_in_bulk(&Room::start().await, relayed("Mason"), Via::Relay).await;
}

#[tokio::test]
async fn a_large_build_crosses_webrtc_though_stun_is_silent() {
    if !is_in_private_network() {
        return eprintln!("skipped: run it under `./dev isolated`");
    }
    let silent = UdpSocket::bind("10.77.0.1:0").unwrap();
    let mut config = without_relay();
    config.stun.push(format!("stun:{}", silent.local_addr().unwrap()).parse().unwrap());
    let room = Room::on(config).await;
    cross_in_bulk(&room, Options::new("Mason").patience(PATIENCE), Via::WebRtc).await;
}

#[tokio::test]
async fn each_obstacle_has_its_own_error() {
    let failure = async |link: String| {
        Bot::join_with(&link, relayed("Mason").patience(2 * IMPATIENCE)).await.unwrap_err()
    };
    let (room, no_relay) = (Room::start().await, Room::on(without_relay()).await);
    let mut config = loopback();
    config.limits.room_size_max = 1;
    let full = Room::on(config).await;
    let mute = TcpListener::bind("127.0.0.1:0").unwrap();
    let at = |page: String| room.address.link.to_url(&page);

    let errors = tokio::join!(
        failure(room.address.page.clone()),
        failure(room.server.new_room().to_url()),
        failure(at(format!("{}elsewhere/", room.address.page))),
        failure(at(format!("http://{}/", mute.local_addr().unwrap()))),
        failure(full.link.clone()),
        failure(no_relay.link.clone()),
    );
    assert!(errors.2.to_string().contains("404"), "{}", errors.2);
    let is_right = matches!(
        errors,
        (
            Error::Link(_),
            Error::EmptyRoom,
            Error::Unreachable { .. },
            Error::Unreachable { .. },
            Error::RoomFull,
            Error::NoRoute,
        )
    );
    assert!(is_right, "{errors:?}");
}

#[tokio::test]
async fn what_is_built_while_the_server_is_down_is_owed_and_then_delivered() {
    let room = Room::start().await;
    let bot = room.join("Patient").await;
    let hasty =
        Bot::join_with(&room.link, relayed("Hasty").patience(3 * IMPATIENCE)).await.unwrap();
    let Room { server, host, .. } = room;
    let address = server.stop().await;
    until(|| host.status().mesh.server != ServerState::Online).await;

    bot.set([0, 0, 0], RED).await.unwrap();
    hasty.set([1, 0, 0], BLUE).await.unwrap();
    // The other is the bot's name, which goes with its first edit.
    assert!(matches!(hasty.leave().await, Err(Error::Undelivered { operations: 2, .. })));

    let _server = Signaling::start(Config::new(address)).await;
    bot.leave().await.unwrap();
    assert_eq!(host.status().sync.voxels, 1);
}

#[tokio::test]
async fn bots_alone_cannot_deliver_to_each_other() {
    let room = Room::start().await;
    let options = relayed("Hasty").patience(2 * IMPATIENCE);
    let (hasty, other) = tokio::join!(Bot::join_with(&room.link, options), room.join("Other"));
    let hasty = hasty.unwrap();
    room.host.close().await;

    hasty.set([0, 0, 0], RED).await.unwrap();
    until(|| other.get([0, 0, 0]).unwrap() == RED).await;
    assert!(matches!(hasty.delivered().await, Err(Error::Undelivered { operations: 2, .. })));

    let browser = host(&room.address);
    until(|| hasty.status().undelivered == 0).await;
    assert_eq!(browser.status().sync.voxels, 1);
}

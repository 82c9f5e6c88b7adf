//! A room that `cairn new` has made has an owner, and its keeper is a member.

use std::fs;

use cairn::{Bot, Error, InviteOptions, Options, Refusal, Role};

use crate::support::{PATIENCE, Place, beam, until};

async fn join(link: &str, name: &str, key: u8) -> Result<Bot, Error> {
    let options = Options::new(name).key([key; 32]).relay_only(true).patience(PATIENCE);
    Bot::join_with(link, options).await
}

fn kind<T>(outcome: Result<T, Error>) -> Option<Refusal> {
    if let Err(Error::Refused { kind, .. }) = outcome { Some(kind) } else { None }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_keeper_outlasts_a_removal_and_a_restart_and_keeps_the_removed_out() {
    let place = Place::new();
    fs::write(place.path("beam.vox"), beam()).unwrap();
    let (_server, link, view) = place.room();
    let keeper = place.keep(&["--data", "data"]);
    let owner =
        join(&fs::read_to_string(place.path("data/owner")).unwrap(), "Ann", 1).await.unwrap();
    let (friend, griefer) =
        (join(&link, "Ben", 2).await.unwrap(), join(&link, "Gus", 3).await.unwrap());
    griefer.fill([0, 20, 0], [2, 22, 2], cairn::Voxel::new(cairn::Kind::Matte, 0)).await.unwrap();
    griefer.claim([0, 20, 0], [9, 29, 9]).unwrap();
    until(|| owner.claims().len() == 1 && owner.members().len() == 4);
    let roles: Vec<_> = owner.members().iter().map(|it| it.role).collect();
    assert_eq!(roles, [Role::Owner, Role::Builder, Role::Builder, Role::Keeper]);

    let id = griefer.player().id;
    assert_eq!(kind(friend.admin().remove(&id).await), Some(Refusal::Role));
    owner.admin().remove(&id).await.unwrap();
    assert_eq!(owner.admin().clean_up(&id).await.unwrap(), 27);
    assert!(keeper.next("notice")["text"].as_str().unwrap().contains("has been closed"));
    until(|| griefer.status().role.is_none());
    assert_eq!(kind(griefer.say("Let me in")), Some(Refusal::Excluded));
    let fresh = owner.link().await.unwrap();
    let once = owner.admin().invite(InviteOptions::new(Role::Admin).once(true)).await.unwrap();
    owner.set_board("No lava.").await.unwrap();
    for bot in [owner, friend] {
        bot.leave().await.unwrap();
    }
    keeper.end(Some("TERM"));

    let _keeper = place.keep(&["--data", "data"]);
    place.fails(&["import", "beam.vox", "--into", &link], 5, "this link has been closed");
    assert_eq!(kind(join(&fresh, "Gus", 3).await), Some(Refusal::Excluded));
    let friend = join(&link, "Ben", 2).await.unwrap();
    assert_eq!((friend.status().voxels, friend.claims().len()), (0, 0));
    assert_eq!(friend.board().await.unwrap(), "No lava.");
    assert_eq!(join(&view, "Vi", 4).await.unwrap().board().await.unwrap(), "");
    let admin = join(&once, "Di", 5).await.unwrap();
    until(|| friend.members().iter().any(|it| it.id == admin.player().id));
    assert_eq!(kind(join(&once, "Ed", 6).await), Some(Refusal::Excluded));
    place.ok(&["import", "beam.vox", "--into", &fresh]);
}

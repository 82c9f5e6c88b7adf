//! Chat, and the names of those who have left.

use cairn_sync::limits::{CHAT_CHARS_MAX, CHAT_LINES_MAX};
use cairn_sync::{EditError, PlayerName};

use crate::support::{Access, RED, Room, in_region};

fn say(room: &mut Room, tab: usize, text: &str) {
    room.write(tab, |peer, now| peer.say(text, now)).unwrap();
}

fn news(room: &mut Room, tab: usize) -> Vec<String> {
    std::iter::from_fn(|| room.peer(tab).poll_chat()).map(|line| line.text).collect()
}

#[test]
fn each_line_is_news_once_and_not_on_a_first_visit_or_a_reload() {
    let mut room = Room::of_editors(1);
    let viewer = room.add(Access::View);
    say(&mut room, 0, "before");
    room.connect(0, viewer);
    room.settle(&[0, viewer]);
    say(&mut room, 0, " مرحبا\n👩‍👩‍👧 ");
    room.settle(&[0, viewer]);
    assert_eq!(news(&mut room, 0), ["before", "مرحبا 👩‍👩‍👧"]);
    assert_eq!(news(&mut room, viewer), ["مرحبا 👩‍👩‍👧"]);

    room.close(viewer);
    say(&mut room, 0, "meanwhile");
    room.open(viewer);
    room.settle(&[0, viewer]);
    assert_eq!(news(&mut room, viewer), ["meanwhile"]);
    assert_eq!(room.peer(viewer).chat().len(), 3);

    let mut refusal = |tab, text: &str| room.write(tab, |peer, now| peer.say(text, now));
    assert_eq!(refusal(viewer, "hello"), Err(EditError::ViewOnly));
    assert_eq!(refusal(0, " \n"), Err(EditError::Empty("a message")));
    let long = "🌲".repeat(CHAT_CHARS_MAX + 1);
    assert_eq!(refusal(0, &long), Err(EditError::MessageTooLong(CHAT_CHARS_MAX + 1)));
}

#[test]
fn a_room_that_has_chatted_for_long_costs_no_more_to_join() {
    let mut room = Room::of_editors(2);
    room.rename(0, "Old");
    (0..3000).for_each(|number| say(&mut room, 0, &format!("line {number}")));
    assert_eq!(news(&mut room, 0).len(), CHAT_LINES_MAX);
    room.fold_to(0, 0);
    room.connect(0, 1);
    room.settle(&[0, 1]);
    let bytes = room.network.bytes_to(1);
    println!("after 3,000 lines of chat: {bytes} bytes");
    assert!(bytes < 40_000, "{bytes} bytes");

    say(&mut room, 1, "the latest");
    room.settle(&[0, 1]);
    let chat = room.peer(0).chat();
    assert_eq!(chat.len(), CHAT_LINES_MAX);
    assert_eq!([&chat[0].text, &chat[CHAT_LINES_MAX - 1].text], ["line 2801", "the latest"]);
    assert_eq!(room.status(1).name.as_deref(), Some("Old"));
}

#[test]
fn a_name_is_kept_once_its_player_has_written_and_follows_their_changes() {
    let mut room = Room::of_editors(2);
    let player = room.peer(1).player();
    room.connect(0, 1);
    room.write(1, |peer, now| peer.set_player_name("Åsa", 1, now));
    room.settle(&[0, 1]);
    assert_eq!(room.peer(0).player_name(player), None);

    room.set(1, in_region(0), RED);
    room.settle(&[0, 1]);
    assert_eq!(
        room.peer(0).player_name(player),
        Some(PlayerName { name: "Åsa".into(), colour: 1 })
    );

    room.write(1, |peer, now| peer.set_player_name("小林", 2, now));
    room.settle(&[0, 1]);
    room.close(1);
    assert_eq!(
        room.load(0).player_name(player),
        Some(PlayerName { name: "小林".into(), colour: 2 })
    );
}

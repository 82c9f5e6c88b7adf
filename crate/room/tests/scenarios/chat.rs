//! Chat is in the order in which it was said, and none of it is dropped.

use cairn_room::EditError;
use cairn_sync::WriteError;
use cairn_sync::limits::{CHAT_CHARS_MAX, CHAT_LINES_KEPT};

use crate::support::{Access, DAY_MS, Room};

fn say(room: &mut Room, tab: usize, text: &str) {
    room.write(tab, |me, now| me.say(text, now)).unwrap();
}

fn news(room: &mut Room, tab: usize) -> Vec<String> {
    std::iter::from_fn(|| room.me(tab).poll_chat()).map(|line| line.text).collect()
}

fn all(room: &mut Room, tab: usize) -> Vec<String> {
    let now = room.now(tab);
    room.me(tab).chat(usize::MAX, now).into_iter().map(|line| line.text).collect()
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
    assert_eq!(all(&mut room, viewer).len(), 3);

    let mut refusal = |tab, text: &str| room.write(tab, |me, now| me.say(text, now));
    assert_eq!(refusal(viewer, "hello"), Err(WriteError::ViewOnly.into()));
    assert_eq!(refusal(0, " \n"), Err(EditError::Empty("a message")));
    let long = "🌲".repeat(CHAT_CHARS_MAX + 1);
    assert_eq!(refusal(0, &long), Err(EditError::MessageTooLong(CHAT_CHARS_MAX + 1)));
}

#[test]
fn a_long_chat_costs_no_more_to_join_and_all_of_it_follows() {
    let mut room = Room::of_editors(2);
    room.rename(0, "Old");
    let mut lines: Vec<_> = (0..3000).map(|number| format!("line {number}")).collect();
    lines.iter().for_each(|line| say(&mut room, 0, line));
    room.fold_to(0, cairn_sync::Keeping::Latest(0));
    room.connect(0, 1);
    room.run_until(|room| room.status(1).is_complete);
    let bytes = room.network.bytes_to(1);
    assert!(bytes < 40_000, "{bytes} bytes");
    assert_eq!(all(&mut room, 1), lines[3000 - CHAT_LINES_KEPT..]);

    say(&mut room, 1, "the latest");
    lines.push("the latest".into());
    room.settle(&[0, 1]);
    assert_eq!(news(&mut room, 1), ["the latest"]);
    room.close(0);
    room.open(1);
    assert_eq!(all(&mut room, 1), lines);
    assert_eq!(room.status(1).name.as_deref(), Some("Old"));
}

#[test]
fn what_a_newcomer_says_before_the_world_has_come_is_the_latest() {
    let mut room = Room::of_editors(2);
    (0..2 * CHAT_LINES_KEPT).for_each(|number| say(&mut room, 0, &number.to_string()));
    room.age(3_600_000);
    say(&mut room, 1, "Anyone here?");
    room.connect(0, 1);
    room.settle(&[0, 1]);
    assert_eq!(all(&mut room, 0).last().unwrap(), "Anyone here?");
    assert_eq!(news(&mut room, 0).last().unwrap(), "Anyone here?");
}

#[test]
fn a_conversation_with_a_wrong_clock_stays_in_order_even_in_a_full_chat() {
    for days in [-3652, -1, 1, 3652] {
        let mut room = Room::of_editors(2);
        let clock = &mut room.tabs[1].unix_ms_at_start;
        *clock = clock.strict_add_signed(days * DAY_MS as i64);
        (0..CHAT_LINES_KEPT).for_each(|number| say(&mut room, 0, &number.to_string()));
        room.connect(0, 1);
        let talk = ["Hello", "Hi", "Tower?", "Yes", "Good"];
        for (turn, text) in talk.into_iter().enumerate() {
            room.settle(&[0, 1]);
            say(&mut room, turn % 2, text);
        }
        room.settle(&[0, 1]);
        assert_eq!(news(&mut room, 0)[CHAT_LINES_KEPT..], talk, "{days} days");
        room.open(0);
        for tab in [0, 1] {
            assert_eq!(all(&mut room, tab)[CHAT_LINES_KEPT..], talk, "{days} days, tab {tab}");
        }
    }
}

//! A link opens its own room, or says why it cannot.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use cairn_sync::{Link, LinkError, Player, WriteError};
use cairn_world::{Edit, Ground, GroundKind};

use crate::support::{Access, RED, Room, in_region};

const PAGE: &str = "https://example.org/cairn/";

fn links() -> [Link; 5] {
    let edit = Link::new([7; 16], Ground { kind: GroundKind::Meadow, seed: 12345 });
    let elsewhere = edit.clone().with_signal(Some("wss://example.net/signal/".into()));
    let owned = Link::found(&Player::new([1; 32]), [7; 16], edit.ground());
    [edit.to_view().unwrap(), edit, elsewhere.to_view().unwrap(), elsewhere, owned]
}

#[test]
fn every_kind_survives_its_url_and_the_punctuation_after_it() {
    for link in links() {
        for after in ["", ".", ").\n"] {
            assert_eq!(Link::from_url(&(link.to_url(PAGE) + after)), Ok(Some(link.clone())));
        }
    }
    for end in ["", "?", "#", "?#"] {
        assert_eq!(Link::from_url(&format!("{PAGE}{end}")), Ok(None));
    }
}

#[test]
fn every_cut_is_called_a_cut() {
    for url in links().map(|link| link.to_url(PAGE)) {
        for end in PAGE.len() + 2..url.len() {
            assert_eq!(Link::from_url(&url[..end]), Err(LinkError::CutOff), "{}", &url[..end]);
        }
    }
}

#[test]
fn every_changed_character_is_an_error() {
    for url in links().map(|link| link.to_url(PAGE)) {
        for at in url.find('#').unwrap()..url.len() {
            for other in (' '..='~').chain(['é']).filter(|&other| !url[at..].starts_with(other)) {
                let changed = format!("{}{other}{}", &url[..at], &url[at + 1..]);
                assert!(Link::from_url(&changed).is_err(), "{changed}");
            }
        }
    }
}

#[test]
fn a_later_format_is_told_from_damage() {
    for length in [20, 2000] {
        let mut bytes = vec![3; length];
        bytes.extend(&blake3::derive_key("cairn link checksum", &bytes)[..6]);
        let url = format!("{PAGE}?room#{}", URL_SAFE_NO_PAD.encode(bytes));
        assert_eq!(Link::from_url(&url), Err(LinkError::Newer(3)));
    }
}

#[test]
fn a_view_link_has_the_room_and_not_its_secret() {
    let [view, edit, ..] = links();
    assert_eq!((view.room(), view.ground()), (edit.room(), edit.ground()));
    assert!(edit.can_edit() && !view.can_edit());
    let bytes = URL_SAFE_NO_PAD.decode(view.to_url("").split_once('#').unwrap().1).unwrap();
    assert!(!bytes.windows(4).any(|window| window == [7; 4]));
}

#[test]
fn a_bookmark_names_the_room_and_is_no_link() {
    for link in links() {
        let url = link.to_bookmark(PAGE);
        assert_eq!(url, format!("{PAGE}?world={}", link.room()));
        assert_eq!(Link::from_url(&url), Err(LinkError::Bookmark));
        assert_eq!(Link::bookmarked(&format!("{url}&utm=x#")), Some(link.room()));
        assert_eq!(Link::bookmarked(&link.to_url(PAGE)), None);
    }
}

#[test]
fn a_viewer_sees_and_cannot_edit() {
    let mut room = Room::of_editors(1);
    let viewer = room.add(Access::View);
    room.set(0, in_region(0), RED);
    room.connect(0, viewer);
    room.settle(&[0, viewer]);
    assert_eq!(room.get(viewer, in_region(0)), RED);

    let now = room.now(viewer);
    let action = vec![Edit::set(in_region(1), RED)];
    assert_eq!(room.peer(viewer).edit(action, now), Err(WriteError::ViewOnly));
    assert_eq!(room.peer(viewer).rename("Mine", now), Err(WriteError::ViewOnly));
}

//! What a later version sent or stored is named as such, and left alone.

use cairn_sync::{
    FORMAT_DRAFT, FORMAT_VERSION, Key, Notice, Section, UnknownFormat, is_unknown_receipt,
};

use crate::support::{RED, Room, in_region};

#[test]
fn a_peer_on_another_protocol_gets_a_notice_and_disturbs_nobody() {
    let mut room = Room::of_editors(3);
    room.connect(0, 1);
    room.connect(0, 2);
    room.tabs[2].frozen_until_ms = u64::MAX;
    let newer = room.tabs[2].id;
    room.peer(0).handle_frame(newer, vec![FORMAT_VERSION + 1, 1, 2, 3]);
    room.set(0, in_region(0), RED);
    room.settle(&[0, 1]);

    let notices = room.status(0).notices;
    assert_eq!(notices, [Notice::OtherVersion(FORMAT_VERSION + 1)]);
    assert!(notices[0].to_string().contains("newer Cairn"));
    room.run(11_000);
    assert_eq!(room.status(0).notices, []);
}

#[test]
fn a_newer_peer_that_falls_back_to_our_protocol_syncs_and_its_notice_ends() {
    let mut room = Room::of_editors(2);
    room.connect(0, 1);
    let newer = room.tabs[1].id;
    room.peer(0).handle_frame(newer, vec![FORMAT_VERSION + 1]);
    room.run_until(|room| !room.status(0).notices.is_empty());
    room.set(1, in_region(0), RED);
    room.settle(&[0, 1]);
    assert_eq!((room.get(0, in_region(0)), room.status(0).notices), (RED, vec![]));
}

#[test]
fn a_peer_of_another_draft_gets_a_notice() {
    let mut room = Room::of_editors(2);
    room.connect(0, 1);
    room.tabs[1].frozen_until_ms = u64::MAX;
    let other = room.tabs[1].id;
    room.peer(0).handle_frame(other, vec![FORMAT_VERSION, FORMAT_DRAFT + 1, 2, 3]);
    room.run_until(|room| room.status(0).notices == [Notice::OtherVersion(FORMAT_VERSION)]);
}

#[test]
fn a_receipt_of_a_later_version_or_draft_is_told_from_ours_and_from_damage() {
    let mut room = Room::of_editors(2);
    room.set(0, in_region(0), RED);
    let ours = room.tabs[0].receipts[0].clone();
    assert!(![&ours[..], &ours[..9], &[]].into_iter().any(is_unknown_receipt));
    for byte in [0, 1] {
        let mut receipt = ours.clone();
        receipt[byte] += 1;
        assert!(is_unknown_receipt(&receipt));
        room.write(1, |peer, now| peer.recover(&receipt, now));
        assert_eq!(room.status(1).voxels, 0);
    }
}

#[test]
fn a_store_of_a_later_version_or_draft_is_refused_untouched() {
    for (bytes, refusal) in [
        ([FORMAT_VERSION + 1, 9, 0, 0], UnknownFormat::Newer(FORMAT_VERSION + 1)),
        ([FORMAT_VERSION, 9, FORMAT_DRAFT + 1, 0], UnknownFormat::Draft(FORMAT_DRAFT + 1)),
    ] {
        let mut hash = [9; 16];
        hash[1..].copy_from_slice(&blake3::derive_key("cairn record", &bytes)[1..16]);

        let mut room = Room::of_editors(2);
        // The history is read while the player builds, so there may be something to save.
        room.set(1, in_region(0), RED);
        let now = room.now(1);
        let peer = room.peer(1);
        assert_eq!(peer.load(Key { section: Section::State, hash }, &bytes), Err(refusal));
        while peer.work(now) {}
        assert!(peer.poll_batch(now).is_none());
        assert_eq!(peer.status(now).damaged_records, 0);
    }
}

//! `--signal`, `--nostr` and `--stun`.

use cairn::node::Address;

use crate::support::Place;

#[test]
fn a_new_link_names_each_place_once() {
    let words = "new --offline --server https://a.test/ --data data --stun stun:d.test \
        --nostr wss://b.test/ --nostr wss://c.test/path/ --nostr wss://b.test";
    let link = Place::new().ok(&words.split(' ').collect::<Vec<_>>());
    let places = Address::parse(&link).unwrap().places();
    assert_eq!(places.to_string(), "nostr:wss://b.test nostr:wss://c.test/path/ stun:d.test");
}

#[test]
fn a_site_refuses_places_that_are_malformed_or_would_not_fit_in_a_link() {
    let relays = |count, name: &str| -> String {
        (0..count).map(|number| format!(" --nostr wss://{name}{number}.test")).collect()
    };
    let place = Place::new();
    for (flags, cause) in [
        ("--nostr https://a.test".into(), "like wss://relay.example.org"),
        ("--nostr wss://a.test/\"><script>".into(), "like wss://relay.example.org"),
        ("--stun a.test".into(), "like stun:example.org:3478"),
        (relays(9, "a"), "names 9 relays: give at most 8"),
        (relays(8, &"a".repeat(60)), "a link has room for 600"),
    ] {
        let words = ["site", "--out", "site"].into_iter().chain(flags.split_whitespace());
        place.fails(&words.collect::<Vec<_>>(), 2, cause);
    }
    assert!(!place.path("site").exists());
}

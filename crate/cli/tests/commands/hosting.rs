//! `cairn serve --keep`.

use std::fs;

use crate::pebble::Pebble;
use crate::support::{Place, Running, assert_fails, beam};

/// Waits until the keeper can be found. Gives the address for this machine, and the room's link.
fn host(place: &Place, flags: &[&str]) -> (Running, String, String) {
    let host = Running::start(place.cairn(&[&["serve", "--keep", "data"], flags].concat()));
    let url = host.line().strip_prefix("Open ").unwrap().to_owned();
    while host.line() != "The room's link:" {}
    let link = host.secret_line();
    while host.line() != "online" {}
    (host, url, link)
}

const FREE_PORT: [&str; 2] = ["--listen", "127.0.0.1:0"];

#[test]
fn the_first_run_makes_a_room_and_the_next_has_its_link_and_its_world() {
    let place = Place::new();
    fs::write(place.path("beam.vox"), beam()).unwrap();
    let (first, url, link) = host(&place, &FREE_PORT);
    assert!(link.starts_with(&format!("{url}?room#")), "{link}");
    place.ok(&["import", "beam.vox", "--into", &link]);
    place.fails(&[&["serve", "--keep", "data"][..], &FREE_PORT].concat(), 7, "\"data\"");
    let output = first.end(Some("TERM"));
    assert!(output.status.success() && output.stdout.ends_with(b"stopped\n"), "{output:?}");

    let (_second, _, again) = host(&place, &["--listen", url.split('/').nth(2).unwrap()]);
    assert_eq!(again, link);
    assert_eq!(place.json(&["export", &link, "--out", "a.cairn"])["voxels"], 300);
}

#[test]
fn over_tls_and_under_a_name_that_leads_nowhere_the_keeper_is_in_the_room() {
    let place = Place::new();
    let old = place.ok(&["new", "--server", "http://127.0.0.1:1/", "--data", "data", "--offline"]);
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    fs::write(place.path("cert"), made.cert.pem()).unwrap();
    fs::write(place.path("key"), made.signing_key.serialize_pem()).unwrap();
    fs::write(place.path("beam.vox"), beam()).unwrap();
    let public = "https://127.0.0.1:1/play/";
    let flags = ["--tls-cert", "cert", "--tls-key", "key", "--public-url", public];
    let (host, url, link) = host(&place, &[&flags[..], &FREE_PORT].concat());
    assert_eq!(link, old.trim().replace("http://127.0.0.1:1/", public));
    assert_eq!(fs::read_to_string(place.path("data/link")).unwrap().trim(), link);

    let mut import = place.cairn(&["import", "beam.vox", "--into", &link.replace(public, &url)]);
    let output = import.env("SSL_CERT_FILE", "cert").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_fails(&host.end(Some("INT")), 0, "began with http://127.0.0.1:1/");
    assert_eq!(place.figures("data")["voxels"], 300);
}

#[test]
fn a_keeper_that_fails_ends_the_server_too() {
    let place = Place::new();
    let (host, ..) = host(&place, &FREE_PORT);
    fs::rename(place.path("data/world.redb"), place.path("moved")).unwrap();
    assert_fails(&host.end(None), 1, "world.redb was moved");
    place.fails(&[&["serve", "--keep", "."][..], &FREE_PORT].concat(), 1, "holds other files");
}

#[test]
#[ignore = "needs pebble, and the private network of ./dev test"]
fn with_acme_the_link_is_at_the_domain() {
    let place = Place::new();
    let pebble = Pebble::start(&place.path("."), 14_100, 86_400);
    let flags = pebble.flags();
    let (_host, url, link) = host(&place, &flags.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(url, "https://cairn.test/");
    assert!(link.starts_with("https://cairn.test/?room#"), "{link}");
}

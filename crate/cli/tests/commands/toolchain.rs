//! What an install says to a Rust that cannot build for browsers.

#[path = "../../build/toolchain.rs"]
mod under_test;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::Place;

#[test]
fn without_the_wasm_target_one_command_is_named_unless_dev_setup_has_run() {
    let place = Place::new();
    let variable = |name: &str| match name {
        "RUSTC" => Some("true".into()),
        "CARGO" => Some("cargo".into()),
        "XDG_CACHE_HOME" => Some(place.path("cache").into()),
        _ => None,
    };
    let message = under_test::cargo(variable).unwrap_err().to_string();
    assert!(message.contains("Run `rustup target add wasm32-unknown-unknown`"), "{message}");

    // Another process writes it, since a file that a fork still has open cannot be run.
    let make =
        "mkdir -p cache/cairn/rust/bin; printf '#!/bin/sh\\necho /' >cache/cairn/rust/bin/rustc";
    assert!(place.shell(make).status().unwrap().success());
    let bin = place.path("cache/cairn/rust/bin");
    fs::set_permissions(bin.join("rustc"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(under_test::cargo(variable).unwrap().get_program(), bin.join("cargo"));
}

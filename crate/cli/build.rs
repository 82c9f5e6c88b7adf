//! Puts the web app inside a release binary. Other builds, and those without the feature `app`,
//! get none, and so need no WASM target.

#[path = "build/client.rs"]
mod client;
#[path = "build/embed.rs"]
mod embed;
#[path = "build/guide.rs"]
mod guide;
#[path = "build/likeness.rs"]
mod likeness;
#[path = "build/regroup.rs"]
mod regroup;
#[path = "build/split.rs"]
mod split;
#[path = "build/toolchain.rs"]
mod toolchain;
#[path = "build/trim.rs"]
mod trim;
#[path = "build/web.rs"]
mod web;

use std::env;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() {
    if let Err(error) = build() {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}

fn build() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?);
    let mut files = Vec::new();
    if cfg!(feature = "app") && env::var("PROFILE")? == "release" {
        // Relative, so that two checkouts that share a target folder each watch their own files.
        let workspace = Path::new("../..");
        if !workspace.join("web/index.html").exists() {
            return Err("The app is built from Cairn's whole repository.\n\
                        Use `cargo install --locked --git URL cairn`."
                .into());
        }
        files.extend(client::build(workspace, &out)?);
        files.push(guide::build(workspace, &out)?);
        files.extend(web::gather(&workspace.join("web"), &out)?);
    }
    embed::write_table(&files, &out)
}

//! Compiles `cairn-client` to WASM, and writes the JavaScript that loads it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use wasm_bindgen_cli_support::Bindgen;
use xxhash_rust::xxh3::xxh3_64;

use crate::Result;
use crate::regroup::regroup;
use crate::toolchain::{self, TARGET};

/// Settings that `CARGO_PROFILE_WASM_*` may override, for a quicker build or a profile with names.
const PROFILE_SETTINGS: [&str; 7] =
    ["CODEGEN_UNITS", "DEBUG", "DEBUG_ASSERTIONS", "INCREMENTAL", "LTO", "OPT_LEVEL", "STRIP"];
/// These are meant for the native build.
const NATIVE_VARIABLES: [&str; 4] =
    ["CARGO_BUILD_TARGET", "CARGO_ENCODED_RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "RUSTFLAGS"];

/// Gives the paths of `client.js` and `client_bg.wasm`.
pub fn build(workspace: &Path, out: &Path) -> Result<[PathBuf; 2]> {
    watch(workspace)?;
    let module = compile(workspace, out)?;
    let bound = out.join("client");
    bind(&module, &bound)?;
    Ok([bound.join("client.js"), bound.join("client_bg.wasm")])
}

fn watch(workspace: &Path) -> Result<()> {
    let mut paths = vec![workspace.join("Cargo.toml"), workspace.join("Cargo.lock")];
    for entry in fs::read_dir(workspace.join("crate"))? {
        let package = entry?.path();
        if package.is_dir() && !package.ends_with("cli") {
            paths.extend([package.join("Cargo.toml"), package.join("src")]);
        }
    }
    for path in paths {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    for setting in PROFILE_SETTINGS {
        println!("cargo::rerun-if-env-changed=CARGO_PROFILE_WASM_{setting}");
    }
    Ok(())
}

fn compile(workspace: &Path, out: &Path) -> Result<PathBuf> {
    // The outer cargo has locked TARGET/release, and `out` moves when a dependency changes, so the
    // app gets a lasting folder beside them.
    let release = out.ancestors().find(|folder| folder.ends_with("release"));
    let target_dir = release.and_then(Path::parent).unwrap_or(out).join("app");
    let mut cargo = toolchain::cargo(|name| env::var_os(name))?;
    cargo
        .current_dir(workspace)
        .args(["build", "--package", "cairn-client", "--target", TARGET, "--profile", "wasm"])
        .env("CARGO_TARGET_DIR", &target_dir)
        .env("CARGO_BUILD_BUILD_DIR", &target_dir)
        .stdout(io::stderr());
    for variable in NATIVE_VARIABLES {
        cargo.env_remove(variable);
    }
    if !cargo.status()?.success() {
        // Cargo shows a build script's standard error only when the script itself fails.
        eprintln!("error: the web app did not compile; the compiler's messages are above");
        std::process::exit(1);
    }
    Ok(target_dir.join(TARGET).join("wasm/cairn_client.wasm"))
}

/// Takes seconds, so it is skipped when only `web/` has changed.
fn bind(module: &Path, bound: &Path) -> Result<()> {
    let script_time = env::current_exe()?.metadata()?.modified()?;
    let inputs = format!("{:x} {script_time:?}", xxh3_64(&fs::read(module)?));
    let inputs_file = bound.join("inputs");
    if fs::read_to_string(&inputs_file).is_ok_and(|known| known == inputs) {
        return Ok(());
    }
    if bound.exists() {
        fs::remove_dir_all(bound)?;
    }
    Bindgen::new()
        .input_path(module)
        .out_name("client")
        .web(true)?
        .omit_default_module_path(false)
        .remove_producers_section(true)
        .generate(bound)
        .map_err(|error| format!("wasm-bindgen failed: {error:#}"))?;
    // A profiler needs the names, which regrouping drops.
    if !env::var("CARGO_PROFILE_WASM_STRIP").is_ok_and(|strip| strip == "none") {
        let wasm = bound.join("client_bg.wasm");
        fs::write(&wasm, regroup(&fs::read(&wasm)?)?)?;
    }
    Ok(fs::write(inputs_file, inputs)?)
}

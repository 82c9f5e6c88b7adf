//! Compiles the app's modules to WASM, and writes the JavaScript that loads each.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use wasm_bindgen_cli_support::Bindgen;
use xxhash_rust::xxh3::xxh3_64;

use crate::regroup::regroup;
use crate::toolchain::{self, TARGET};
use crate::{Result, split, trim};

/// Settings that `CARGO_PROFILE_WASM_*` may override, for a quicker build or a profile with names.
const PROFILE_SETTINGS: [&str; 7] =
    ["CODEGEN_UNITS", "DEBUG", "DEBUG_ASSERTIONS", "INCREMENTAL", "LTO", "OPT_LEVEL", "STRIP"];
/// These are meant for the native build.
const NATIVE_VARIABLES: [&str; 4] =
    ["CARGO_BUILD_TARGET", "CARGO_ENCODED_RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "RUSTFLAGS"];

/// Of each pair, the package `cairn-FIRST` becomes `SECOND.js` and `SECOND_bg.wasm`.
const MODULES: [(&str, &str); 2] = [("app", "client"), ("converter", "converter")];

/// Gives the paths of the files.
pub fn build(workspace: &Path, out: &Path) -> Result<Vec<PathBuf>> {
    watch(workspace)?;
    let (compiled, mut files) = (compile(workspace, out)?, Vec::new());
    for (package, name) in MODULES {
        let bound = out.join(name);
        bind(name, &compiled.join(format!("cairn_{package}.wasm")), &bound)?;
        files.extend([format!("{name}.js"), format!("{name}_bg.wasm")].map(|it| bound.join(it)));
    }
    let client = out.join("client");
    files.extend(split::parts(&client).chain([client.join(split::LOADER)]));
    Ok(files)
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
        .args(["build", "--target", TARGET, "--profile", "wasm"])
        .args(MODULES.map(|(package, _)| format!("--package=cairn-{package}")))
        .env("CARGO_TARGET_DIR", &target_dir)
        .env("CARGO_BUILD_BUILD_DIR", &target_dir)
        .stdout(io::stderr());
    for variable in NATIVE_VARIABLES {
        cargo.env_remove(variable);
    }
    // The places of panics are served to every visitor, and would name the builder's account.
    if let Some(home) = env::home_dir() {
        cargo.env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={}=~", home.display()));
    }
    if !cargo.status()?.success() {
        // Cargo shows a build script's standard error only when the script itself fails.
        eprintln!("error: the web app did not compile; the compiler's messages are above");
        std::process::exit(1);
    }
    Ok(target_dir.join(TARGET).join("wasm"))
}

/// Takes seconds, so it is skipped when only `web/` has changed.
fn bind(name: &str, module: &Path, bound: &Path) -> Result<()> {
    let script_time = env::current_exe()?.metadata()?.modified()?;
    let inputs = format!("{:x} {script_time:?}", xxh3_64(&fs::read(module)?));
    let inputs_file = bound.join("inputs");
    if fs::read_to_string(&inputs_file).is_ok_and(|known| known == inputs) {
        return Ok(());
    }
    if bound.exists() {
        fs::remove_dir_all(bound)?;
    }
    let is_split = name == "client";
    Bindgen::new()
        .input_path(if is_split { split::split(module, bound)? } else { module.into() })
        .keep_lld_exports(is_split)
        .out_name(name)
        .web(true)?
        .omit_default_module_path(false)
        .remove_producers_section(true)
        .generate(bound)
        .map_err(|error| format!("wasm-bindgen failed: {error:#}"))?;
    // A profiler needs the names, which regrouping drops.
    if !env::var("CARGO_PROFILE_WASM_STRIP").is_ok_and(|strip| strip == "none") {
        for wasm in split::parts(bound).chain([bound.join(format!("{name}_bg.wasm"))]) {
            fs::write(&wasm, regroup(&fs::read(&wasm)?)?)?;
        }
    }
    let (script, wasm) = (bound.join(format!("{name}.js")), bound.join(format!("{name}_bg.wasm")));
    let numbered = trim::number_imports(&fs::read_to_string(&script)?, &fs::read(&wasm)?)?;
    fs::write(script, numbered.0)?;
    fs::write(wasm, numbered.1)?;
    Ok(fs::write(inputs_file, inputs)?)
}

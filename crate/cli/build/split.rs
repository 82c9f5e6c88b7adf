//! Takes what is rarely used out of the app's module, so that the first frame need not wait for it.
//!
//! That is all the code which only functions marked `#[wasm_split(later)]` lead to, and likewise
//! for `nostr` and `script`. It shares the module's memory, so it is called like any other, but for an `await`.

use std::fs;
use std::path::{Path, PathBuf};

use wasm_split_cli_support::{Options, transform};

use crate::Result;

/// The script that loads what is split off.
pub const LOADER: &str = "later.js";
/// What the code is marked with. Each becomes a file of that name.
const SPLITS: [&str; 3] = ["later", "nostr", "script"];

/// Streaming needs the right type, which not every static host sends.
const STREAMING: &str = "WebAssembly.instantiateStreaming(src, imports)";
const BUFFERING: &str = "WebAssembly.instantiate(await (await src).arrayBuffer(), imports)";

/// Writes the parts and their [`LOADER`] into `out`, and gives the path of what is left of the module.
pub fn split(module: &Path, out: &Path) -> Result<PathBuf> {
    let (wasm, rest) = (fs::read(module)?, out.join("rest.wasm"));
    let mut options = Options::new(&wasm);
    (options.output_dir, options.main_out_path) = (out, &rest);
    (options.link_name, options.main_module) = ("./later.js", "./client.js");
    let parts = transform(options).map_err(|error| format!("splitting failed: {error:#}"))?;

    let mut script = fs::read_to_string(out.join(LOADER))?;
    let mut shared = shared_names();
    for part in &parts.split_modules {
        let theirs =
            part.file_name().and_then(|name| name.to_str()).ok_or("a name is not UTF-8")?;
        let ours = match SPLITS.into_iter().find(|split| theirs.contains(split)) {
            Some(split) => format!("{split}.wasm"),
            None if theirs.contains("chunk") => shared.next().ok_or("too many chunks")?,
            None => return Err(format!("the split {theirs} has no name here").into()),
        };
        fs::rename(part, out.join(&ours))?;
        script = script.replace(theirs, &ours);
    }
    fs::write(out.join(LOADER), script.replace(STREAMING, BUFFERING))?;
    Ok(rest)
}

/// The parts that [`split`] has written into `out`.
pub fn parts(out: &Path) -> impl Iterator<Item = PathBuf> {
    let names = SPLITS.into_iter().map(|split| format!("{split}.wasm")).chain(shared_names());
    names.map(|name| out.join(name)).filter(|part| part.exists())
}

/// The splitter makes a chunk for each set of splits that have code in common.
fn shared_names() -> impl Iterator<Item = String> {
    (1..1 << SPLITS.len()).map(|number| format!("shared-{number}.wasm"))
}

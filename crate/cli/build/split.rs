//! Takes what is rarely used out of the app's module, so that the first frame need not wait for it.
//!
//! That is all the code which only functions marked `#[wasm_split(later)]` lead to. It shares the
//! module's memory, so it is called like any other, but for an `await`.

use std::fs;
use std::path::{Path, PathBuf};

use wasm_split_cli_support::{Options, transform};

use crate::Result;

/// What is split off, and the script that loads it.
pub const FILES: [&str; 2] = ["later.wasm", "later.js"];

/// Streaming needs the right type, which not every static host sends.
const STREAMING: &str = "WebAssembly.instantiateStreaming(src, imports)";
const BUFFERING: &str = "WebAssembly.instantiate(await (await src).arrayBuffer(), imports)";

/// Writes [`FILES`] into `out`, and gives the path of what is left of the module.
pub fn split(module: &Path, out: &Path) -> Result<PathBuf> {
    let (wasm, rest) = (fs::read(module)?, out.join("rest.wasm"));
    let mut options = Options::new(&wasm);
    (options.output_dir, options.main_out_path) = (out, &rest);
    (options.link_name, options.main_module) = ("./later.js", "./client.js");
    let parts = transform(options).map_err(|error| format!("splitting failed: {error:#}"))?;
    let [part] = &parts.split_modules[..] else { return Err("there must be one split".into()) };

    let [later, loader] = FILES.map(|name| out.join(name));
    fs::rename(part, later)?;
    let script = fs::read_to_string(&loader)?;
    let name = part.file_name().and_then(|name| name.to_str()).ok_or("a name is not UTF-8")?;
    fs::write(loader, script.replace(name, FILES[0]).replace(STREAMING, BUFFERING))?;
    Ok(rest)
}

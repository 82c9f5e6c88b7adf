//! Compresses the app's files, and lists them in the table that `src/app.rs` includes.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use xxhash_rust::xxh3::xxh3_128;

use crate::Result;

/// `None` for a file that is not served.
pub fn media_type(file: &Path) -> Option<&'static str> {
    Some(match file.extension()?.to_str()? {
        "css" => "text/css; charset=utf-8",
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        "wasm" => "application/wasm",
        "webmanifest" => "application/manifest+json",
        _ => return None,
    })
}

pub fn write_table(files: &[PathBuf], out: &Path) -> Result<()> {
    let folder = out.join("files");
    fs::create_dir_all(&folder)?;
    let mut table = String::from("&[\n");
    for file in files {
        let name = file.file_name().and_then(|name| name.to_str()).ok_or("a name is not UTF-8")?;
        let media_type = media_type(file).ok_or("a file has no media type")?;
        let body = fs::read(file)?;
        let (plain, gzip) = (folder.join(name), folder.join(format!("{name}.gz")));
        // The plain copy is written last, so a match proves that the compressed one is current.
        if !fs::read(&plain).is_ok_and(|known| known == body) {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&body)?;
            fs::write(&gzip, encoder.finish()?)?;
            fs::write(&plain, &body)?;
        }
        table += &format!(
            "File {{ name: {name:?}, media_type: {media_type:?}, hash: \"{:032x}\", \
             plain: include_bytes!({plain:?}), gzip: include_bytes!({gzip:?}) }},\n",
            xxh3_128(&body),
        );
    }
    Ok(fs::write(out.join("files.rs"), table + "]\n")?)
}

//! Compresses the app's files, and lists them in the table that `src/app.rs` includes.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{fs, io, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::{Result, trim};

/// The ways in which a page or a script names another file.
const BEFORE_A_NAME: [&str; 7] =
    ["from \"./", "from './", "import \"./", "import(\"./", "URL(\"./", "src=\"", "href=\""];

/// `None` for a file that is not served.
pub fn media_type(file: &Path) -> Option<&'static str> {
    Some(match file.extension()?.to_str()? {
        "css" => "text/css; charset=utf-8",
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "wasm" => "application/wasm",
        "webmanifest" => "application/manifest+json",
        _ => return None,
    })
}

pub fn write_table(files: &[PathBuf], out: &Path) -> Result<()> {
    // Compressed files are kept between builds, but not once the way of compressing has changed.
    let folder = out.join(format!("files-{:x}", xxh3_64(include_bytes!("embed.rs"))));
    fs::create_dir_all(&folder)?;
    let (mut bodies, mut hash) = (Vec::new(), Xxh3::new());
    for file in files {
        let name = file.file_name().and_then(|name| name.to_str()).ok_or("a name is not UTF-8")?;
        let body = match name.rsplit('.').next() {
            Some("js" | "css") => trim::without_comments(name, &fs::read_to_string(file)?)?.into(),
            _ if name == "index.html" => trim::without_indents(&fs::read_to_string(file)?).into(),
            _ => fs::read(file)?,
        };
        hash.update(&body);
        bodies.push((name, media_type(file).ok_or("a file has no media type")?, body));
    }
    let version = format!("{:016x}", hash.digest());
    let names: Vec<&str> = bodies.iter().map(|&(name, ..)| name).collect();

    for (_, media_type, body) in &mut bodies {
        if media_type.starts_with("text/") {
            *body = pin_references(String::from_utf8(body.clone())?, &names, &version).into();
        }
    }
    if !bodies.is_empty() {
        let list = file_list(bodies.iter().map(|(name, _, body)| (*name, &body[..])), &version);
        bodies.push(("files.json", "application/json", list.into()));
    }

    let mut table = String::from("&[\n");
    for (name, media_type, body) in bodies {
        let [plain, gzip, brotli] =
            ["", ".gz", ".br"].map(|end| folder.join(format!("{name}{end}")));
        // The plain copy goes first and comes last, so a match proves that the others are current.
        if !fs::read(&plain).is_ok_and(|known| known == body) {
            fs::remove_file(&plain).ok();
            thread::scope(|scope| {
                let other = scope.spawn(|| fs::write(&gzip, with_gzip(&body)?));
                fs::write(&brotli, with_brotli(&body)?)?;
                other.join().expect("compressing does not panic")
            })?;
            fs::write(&plain, &body)?;
        }
        table += &format!(
            "File {{ name: {name:?}, media_type: {media_type:?}, version: {version:?}, \
             plain: include_bytes!({plain:?}), gzip: include_bytes!({gzip:?}), \
             brotli: include_bytes!({brotli:?}) }},\n",
        );
    }
    Ok(fs::write(out.join("files.rs"), table + "]\n")?)
}

/// Zopfli's gzip is about 4% smaller than `gzip -9`'s. Each round lengthens the build. Regrouped
/// code changes its kind often, so it gains from many more blocks than the usual 15.
fn with_gzip(body: &[u8]) -> io::Result<Vec<u8>> {
    let iteration_count = NonZero::new(10).expect("it is not zero");
    let options =
        zopfli::Options { iteration_count, maximum_block_splits: 200, ..Default::default() };
    let mut packed = Vec::new();
    zopfli::compress(options, zopfli::Format::Gzip, body, &mut packed)?;
    Ok(packed)
}

fn with_brotli(mut body: &[u8]) -> io::Result<Vec<u8>> {
    let mut packed = Vec::new();
    brotli::BrotliCompress(&mut body, &mut packed, &Default::default())?;
    Ok(packed)
}

/// What the service worker stores for offline use, with a checksum for each file. The page has
/// none, because a static host's owner edits it.
fn file_list<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>, version: &str) -> String {
    let entry = |(name, body)| {
        format!("    {name:?}: \"sha256-{}\"", BASE64_STANDARD.encode(Sha256::digest(body)))
    };
    let entries: Vec<_> = files.filter(|&(name, _)| name != "index.html").map(entry).collect();
    let entries = entries.join(",\n");
    format!(
        "{{\n  \"format\": 1,\n  \"version\": {version:?},\n  \"files\": {{\n{entries}\n  }}\n}}\n"
    )
}

/// Adds `?v=VERSION` wherever a page or a script names another file. Then a browser never mixes two
/// releases, and can keep the files, which restarting a worker without the server needs.
fn pin_references(mut text: String, names: &[&str], version: &str) -> String {
    for name in names.iter().filter(|name| !name.ends_with(".html")) {
        for before in BEFORE_A_NAME {
            text = text.replace(&format!("{before}{name}"), &format!("{before}{name}?v={version}"));
        }
    }
    text
}

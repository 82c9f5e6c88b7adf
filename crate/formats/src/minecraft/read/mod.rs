//! Unpacks a file, tells its format by its tags, and hands it to that format's reader.

mod litematic;
mod mcedit;
mod mcstructure;
mod numbered;
mod signs;
mod site;
mod sponge;
mod structure;

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::GzDecoder;

use self::site::Site;
use super::nbt::{Order, Tag};
use super::{Error, FILE_BYTES_MAX, GZIP_MAGIC, Schematic, UNPACKED_BYTES_MAX};

/// Reads a schematic of any format. `progress` is told how much is done, from 0 to 1.
pub fn read(bytes: &[u8], progress: &mut dyn FnMut(f32)) -> Result<Schematic, Error> {
    Error::check(bytes.len() as u64, FILE_BYTES_MAX as u64, "bytes")?;
    let bytes = unpacked(bytes)?;
    let mut site = Site::new(progress);
    // The root's first field has a short name, so its length starts with 0 unless it is Bedrock's.
    let is_bedrock = matches!(*bytes, [_, 0, 0, 1..=255, 1..=255, ..]);
    let format = if is_bedrock {
        mcstructure::read(Tag::root(&bytes, Order::Bedrock)?, &mut site)?
    } else {
        read_java(Tag::root(&bytes, Order::Java)?, &mut site)?
    };
    Ok(site.finish(format))
}

fn read_java(root: Tag, site: &mut Site) -> Result<&'static str, Error> {
    let [inner, regions, blocks, width, data] =
        root.pick(["Schematic", "Regions", "blocks", "Width", "Data"]);
    if inner.exists() {
        sponge::read(inner, site)
    } else if regions.exists() {
        litematic::read(root, site)
    } else if blocks.exists() {
        structure::read(root, site)
    } else if width.exists() && data.exists() {
        mcedit::read(root, site)
    } else if width.exists() {
        sponge::read(root, site)
    } else {
        Err(Error::NotSchematic)
    }
}

/// It is unpacked twice, the first time into nothing, so that a bomb takes no memory.
fn unpacked(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    if !bytes.starts_with(&GZIP_MAGIC) {
        return Ok(bytes.into());
    }
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::CutOff,
        _ => Error::Damaged("it cannot be unpacked"),
    };
    let limit = UNPACKED_BYTES_MAX as u64;
    let size =
        io::copy(&mut GzDecoder::new(bytes).take(limit + 1), &mut io::sink()).map_err(failed)?;
    Error::check(size, limit, "bytes once unpacked")?;
    let mut all = vec![0; size as usize];
    GzDecoder::new(bytes).read_exact(&mut all).map_err(failed)?;
    Ok(all.into())
}

//! The files that a mesh names: buffers, materials and textures.

use crate::error::Limit;
use crate::{Error, FILE_BYTES_MAX};

const BYTES: Limit =
    Limit { what: "bytes in the files that it names", most: 160 << 20, advice: "" };
const FILES: Limit = Limit { what: "files that it names", most: 4096, advice: "" };

/// Finds a file by its path from the folder of the file that names it. The path has `/` between
/// its parts, and none of them leads out of that folder. A failure ends the sentence "it needs the
/// file, which…".
pub type Finder<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// A [`Finder`] for a file that comes alone.
pub fn alone(_: &str) -> Result<Vec<u8>, String> {
    Err("did not come with it".into())
}

/// Lets a [`Finder`] refuse a file of this size without reading it.
pub fn check_companion(bytes: u64) -> Result<(), String> {
    if bytes > FILE_BYTES_MAX as u64 { Err("is over the limit of 80 MiB".into()) } else { Ok(()) }
}

pub(crate) struct Companions<'a> {
    find: Finder<'a>,
    files: u64,
    bytes: u64,
}

impl<'a> Companions<'a> {
    pub fn new(find: Finder<'a>) -> Self {
        Self { find, files: 0, bytes: 0 }
    }

    pub fn read(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        self.files += 1;
        FILES.check(self.files)?;
        let missing = |cause| Error::Missing { name: name.chars().take(200).collect(), cause };
        let bytes = (self.find)(&within_folder(name)).map_err(missing)?;
        self.bytes += bytes.len() as u64;
        BYTES.check(self.bytes).map(|()| bytes)
    }
}

/// Files often name a place on their author's disk. Of any path or URL that leads elsewhere, only
/// the last part is looked for.
fn within_folder(name: &str) -> String {
    let parts: Vec<_> = name.split(['/', '\\']).filter(|it| !matches!(*it, "" | ".")).collect();
    let leads_out = |part: &&str| *part == ".." || part.contains(':');
    match name.starts_with(['/', '\\']) || parts.iter().any(leads_out) {
        true => parts.last().filter(|it| !leads_out(it)).copied().unwrap_or_default().into(),
        false => parts.join("/"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_the_folder() {
        for (name, path) in [
            (r".\Textures\\wall.png", "Textures/wall.png"),
            (r"C:\Users\me\wall.png", "wall.png"),
            ("/home/me/wall.png", "wall.png"),
            ("a/../../wall.png", "wall.png"),
            ("https://example.org/wall.png", "wall.png"),
            ("C:wall.png", ""),
            ("a/..", ""),
        ] {
            assert_eq!(within_folder(name), path);
        }
    }
}

//! The file that makes a bot or a keeper the same player on every run: a version, and then the secret.

use std::path::Path;

use cairn::node;

use crate::commands::failure::{Code, Result};
use crate::files;

const VERSION: u8 = 1;

/// Of two that race to make the file, both use the first.
pub fn read_or_make(path: &Path) -> Result<[u8; 32]> {
    if !path.exists() {
        files::write_secret_once(path, &[&[VERSION], &node::random::<32>()[..]].concat())?;
    }
    files::about(path, || {
        let bytes = files::read_up_to(path, 64)?;
        let secret = bytes.strip_prefix(&[VERSION]).and_then(|secret| secret.try_into().ok());
        secret.ok_or_else(|| {
            Code::Other.because("it is not the key of a bot or a keeper, or is from a newer Cairn")
        })
    })
}

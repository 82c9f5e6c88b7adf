//! Finding a room's link.

use std::env;
use std::path::{Path, PathBuf};

use cairn::node::Address;

use super::failure::{Code, Result};
use crate::files;

/// Several times the longest link.
const LINK_FILE_BYTES_MAX: u64 = 8192;

#[derive(clap::Args)]
pub struct LinkSource {
    /// Read the link from a file, which keeps it out of the shell's history. So does CAIRN_LINK
    #[arg(long, value_name = "FILE")]
    link_file: Option<PathBuf>,
}

impl LinkSource {
    /// The link that was given as an argument or in a file.
    pub fn given(&self, argument: Option<String>) -> Result<Option<Address>> {
        match (argument, &self.link_file) {
            (Some(_), Some(_)) => Err(Code::Usage.because("give a link or --link-file, not both")),
            (Some(url), None) => Ok(Some(Address::parse(&url)?)),
            (None, path) => path.as_deref().map(read).transpose(),
        }
    }

    /// The link that was given, or else the one in the environment.
    pub fn require(&self, argument: Option<String>) -> Result<Address> {
        let missing = "no link was given: pass one, use --link-file, or set CAIRN_LINK";
        match self.given(argument)? {
            Some(address) => Ok(address),
            None => of_environment()?.ok_or_else(|| Code::Usage.because(missing)),
        }
    }

    pub fn is_file(&self) -> bool {
        self.link_file.is_some()
    }
}

pub fn of_environment() -> Result<Option<Address>> {
    let url = env::var_os("CAIRN_LINK").filter(|url| !url.is_empty());
    let found = url.map(|url| Address::parse(&url.to_string_lossy()));
    found.transpose().map_err(|error| Code::Usage.because(format!("CAIRN_LINK: {error}")))
}

pub fn read(path: &Path) -> Result<Address> {
    files::about(path, || {
        let bytes = files::read_up_to(path, LINK_FILE_BYTES_MAX)?;
        Ok(Address::parse(&String::from_utf8_lossy(&bytes))?)
    })
}

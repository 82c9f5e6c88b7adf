//! What outlasts a restart, since authorities ration both accounts and certificates.
//!
//! Each directory has a folder of its own, so a certificate from a test authority is never served
//! in place of a real one. It holds `account.json`, and `DOMAIN.pem` with the key and the chain.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Acme;
use crate::Error;

const ACCOUNT: &str = "account.json";

pub(super) struct Folder {
    path: PathBuf,
    certificate_name: String,
}

impl Folder {
    /// Fails now if nothing could be stored, and not once a certificate has been issued.
    pub fn open(settings: &Acme) -> Result<Self, Error> {
        let directory = settings.directory.as_str().trim_start_matches("https://");
        let name = directory.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
        let path = settings.folder.join(name);
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let made = builder.recursive(true).create(&path);
        made.and_then(|()| NamedTempFile::new_in(&path)).map_err(about(&path))?;
        Ok(Self { path, certificate_name: format!("{}.pem", settings.domain.as_str()) })
    }

    pub fn account(&self) -> Result<Option<String>, Error> {
        self.read(ACCOUNT)
    }

    pub fn set_account(&self, json: &str) -> Result<(), Error> {
        self.write(ACCOUNT, json)
    }

    pub fn certificate(&self) -> Result<Option<String>, Error> {
        self.read(&self.certificate_name)
    }

    pub fn set_certificate(&self, pem: &str) -> Result<(), Error> {
        self.write(&self.certificate_name, pem)
    }

    fn read(&self, name: &str) -> Result<Option<String>, Error> {
        let path = self.path.join(name);
        match fs::read(&path) {
            Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(about(&path)(error)),
        }
    }

    /// Whole or not at all, and for the owner alone, as a temporary file is.
    fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        let path = self.path.join(name);
        let write = || {
            let mut file = NamedTempFile::new_in(&self.path)?;
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all()?;
            Ok(file.persist(&path).map(drop)?)
        };
        write().map_err(about(&path))
    }
}

fn about(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::AcmeFolder { path: path.into(), source }
}

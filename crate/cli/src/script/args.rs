//! The flags of `cairn bot`.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cairn::Options;
use cairn::node::{self, Address};

use crate::commands::failure;
use crate::commands::link::LinkSource;
use crate::commands::room::Patience;
use crate::files;

/// What `--help` shows after the flags.
pub const HELP: &str = r#"Each line of input is one JSON object, and gets one reply: {"ok":…} or {"error":"…","code":…}.
It goes on after an error, and in the end exits with the code of the first.
  {"op":"set","at":[1,40,3],"voxel":33488896}
  {"op":"fill","from":[0,40,0],"to":[9,40,9],"voxel":33488896}
  {"op":"get","at":[1,40,3]}
  {"op":"say","text":"Hello"}
  {"op":"on","event":"chat"}        events then come as {"event":"chat",…}
  {"op":"help"}                     lists every op with its fields

Examples:
  echo '{"op":"status"}' | cairn bot "$LINK"
  cairn bot "$LINK" --name Mason < castle.jsonl"#;

#[derive(clap::Args)]
pub struct Args {
    /// The room's link
    link: Option<String>,
    #[command(flatten)]
    source: LinkSource,
    /// What others see, followed by "(bot)". Without it, one is made up
    #[arg(long)]
    name: Option<String>,
    /// The avatar's colour
    #[arg(long, alias = "color", value_name = "RRGGBB", value_parser = colour)]
    colour: Option<u32>,
    /// Be the same player on every run, as claims need. The file is made if it is missing
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    #[command(flatten)]
    patience: Patience,
    /// Send everything through the server's relay, and never try WebRTC
    #[arg(long)]
    relay_only: bool,
}

impl Args {
    pub(super) fn address(&self) -> failure::Result<Address> {
        self.source.require(self.link.clone())
    }

    pub(super) fn options(&self) -> io::Result<Options> {
        let mut options = Options::new(self.name.as_deref().unwrap_or_default())
            .patience(self.patience.duration())
            .relay_only(self.relay_only);
        if let Some(rgb) = self.colour {
            options = options.colour(rgb);
        }
        if let Some(path) = &self.key_file {
            let name = |error: io::Error| {
                io::Error::new(error.kind(), format!("the key file {}: {error}", path.display()))
            };
            options = options.key(key(path).map_err(name)?);
        }
        Ok(options)
    }
}

fn colour(text: &str) -> Result<u32, &'static str> {
    let digits = text.trim_start_matches('#');
    let is_hex = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let rgb = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex);
    rgb.ok_or("give six hexadecimal digits, such as e07b39")
}

/// The file is a version, 1, and the secret.
fn key(path: &Path) -> io::Result<[u8; 32]> {
    if !path.exists() {
        // Made aside and readable by its owner alone. Of two bots that race, both use the first.
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
        file.write_all(&[&[1], &node::random::<32>()[..]].concat())?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(path) {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
                return Err(failure.error);
            }
            _ => {}
        }
    }
    let bytes = files::read_up_to(path, 64)?;
    let secret = bytes.strip_prefix(&[1]).and_then(|secret| secret.try_into().ok());
    secret.ok_or_else(|| io::Error::other("it is not a key, or is from a newer Cairn"))
}

//! The flags of `cairn bot`.

use std::path::PathBuf;

use cairn::Options;
use cairn::node::Address;

use crate::commands::failure;
use crate::commands::link::LinkSource;
use crate::commands::room::Patience;

/// What `--help` shows after the flags.
pub const HELP: &str = r##"Each line of input is one JSON object, and gets one reply: {"ok":…} or {"error":"…","code":…}.
It goes on after an error, and in the end exits with the code of the first.
  {"op":"set","at":[1,40,3],"voxel":33488896}
  {"op":"fill","from":[0,40,0],"to":[9,40,9],"voxel":"#ff8800"}
  {"op":"get","at":[1,40,3]}
  {"op":"say","text":"Hello"}
  {"op":"on","event":"chat"}        events then come as {"event":"chat",…}
  {"op":"help"}                     lists every op with its fields
  {"op":"help","name":"revert"}     says what one does

Examples:
  echo '{"op":"status"}' | cairn bot "$LINK"
  cairn bot "$LINK" --name Mason < castle.jsonl"##;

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

    pub(super) fn options(&self) -> failure::Result<Options> {
        let mut options = Options::new(self.name.as_deref().unwrap_or_default())
            .patience(self.patience.duration())
            .relay_only(self.relay_only);
        if let Some(rgb) = self.colour {
            options = options.colour(rgb);
        }
        if let Some(path) = &self.key_file {
            options = options.key(crate::key::read_or_make(path)?);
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

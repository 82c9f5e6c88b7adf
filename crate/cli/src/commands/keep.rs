//! `cairn keep`.

use std::path::PathBuf;

use super::failure::Result;
use super::room::LinkSource;
use crate::keeper::{self, Folder};

const HELP: &str = "\
It reconnects for ever, and logs `saved` once what it holds is safe on disk.

Examples:
  cairn keep --data island                      after `cairn new`, or a first run
  cairn keep 'LINK' --data island               a room that was made in a browser
  cairn keep --link-file view.txt --data copy   a backup, from a view link";

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// The room's link. The folder remembers it
    link: Option<String>,
    #[command(flatten)]
    source: LinkSource,
    /// The folder that holds the world and its link
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Log one JSON object a line
    #[arg(long)]
    pub json: bool,
}

pub async fn run(args: Args) -> Result<()> {
    let folder = Folder::open(&args.data, args.source.find(args.link)?)?;
    keeper::run(folder, args.json).await
}

//! `cairn keep`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::failure::Result;
use super::link::{self, LinkSource};
use super::{process, terminal};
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
    json: bool,
}

pub fn run(args: Args) -> ExitCode {
    let is_json = args.json;
    let Err(failure) = process::run(keep(args)) else { return ExitCode::SUCCESS };
    let code = ExitCode::from(failure.code as u8);
    // A keeper that has failed must end, so that it can be restarted, even if nobody reads why.
    terminal::unless_stuck(move || _ = failure.report(is_json));
    code
}

async fn keep(args: Args) -> Result<()> {
    let address = match args.source.given(args.link)? {
        // CAIRN_LINK may well be set for the sake of another room.
        None if !Folder::has_link(&args.data) => link::of_environment()?,
        given => given,
    };
    keeper::run(Folder::open(&args.data, address)?, args.json).await
}

//! `cairn keep`.

use std::path::PathBuf;
use std::process::ExitCode;

use cairn_sync::Keeping;

use super::failure::{Code, Failure, Result};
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
    /// Let the oldest history go once it is over this many MiB, and a week old [default: keep all]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u16).range(1..=1024))]
    history_budget: Option<u16>,
    /// Log one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> ExitCode {
    let is_json = args.json;
    process::run(keep(args)).map_or_else(|it| report(it, is_json), |()| ExitCode::SUCCESS)
}

/// A keeper that has failed must end, so that it can be restarted, even if nobody reads why.
pub fn report(failure: Failure, is_json: bool) -> ExitCode {
    let code = ExitCode::from(failure.code as u8);
    terminal::unless_stuck(move || _ = failure.report(is_json));
    code
}

async fn keep(args: Args) -> Result<()> {
    let address = match args.source.given(args.link)? {
        // CAIRN_LINK may well be set for the sake of another room.
        None if !Folder::has_link(&args.data) => link::of_environment()?,
        given => given,
    };
    let folder = Folder::open(&args.data, address)?;
    let history = match args.history_budget {
        None => Keeping::Stored,
        Some(mib) if !folder.address.link.is_view() => Keeping::Latest(usize::from(mib) << 20),
        Some(_) => {
            let cause = "with a view link, a keeper passes the world on only as its history, so it \
                         must keep all of that: leave out --history-budget, or give the edit link";
            return Err(Code::Usage.because(cause));
        }
    };
    keeper::run(folder, history, args.json, None, drop, cairn_signaling::stop_signal()?).await
}

//! `cairn site`.

use std::fs;
use std::path::PathBuf;

use cairn::app;

use super::failure::{Code, Result};
use super::{terminal, urls};
use crate::files::{self, Readers};

const HELP: &str = "\
Examples:
  cairn site --out public/cairn --signal wss://example.org/signal/";

const PAGE: &str = "index.html";
const SIGNAL_TAG: &str = "<meta name=\"cairn-signal\" content=\"";

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// The folder to write, which may be served under any path
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The signaling server that the page uses
    #[arg(long, value_name = "URL", value_parser = urls::signal_url)]
    signal: Option<String>,
}

pub fn run(Args { out, signal }: &Args) -> Result<()> {
    let no_app = "this build holds no app: run `./dev dist`, or install with neither --debug nor --no-default-features";
    let (pages, others): (Vec<_>, Vec<_>) = app::FILES.iter().partition(|file| file.name == PAGE);
    let page: &app::File = pages.first().ok_or_else(|| Code::Other.because(no_app))?;
    if fs::read_to_string(out.join(PAGE)).is_ok_and(|old| !old.contains(SIGNAL_TAG)) {
        return Err(Code::Other.because("it holds another site's index.html").about(out));
    }
    files::about(out, || Ok(fs::create_dir_all(out)?))?;
    for file in others {
        files::write_atomically(&out.join(file.name), file.plain, Readers::Usual)?;
    }
    // The page comes last, since it is what switches visitors to this version.
    let tag = format!("{SIGNAL_TAG}{}", signal.as_deref().unwrap_or_default());
    let page = String::from_utf8_lossy(page.plain).replace(SIGNAL_TAG, &tag);
    files::write_atomically(&out.join(PAGE), page.as_bytes(), Readers::Usual)?;
    if signal.is_none() {
        terminal::note("note: name a signaling server in index.html, or give --signal");
    }
    terminal::print(format!("Wrote {} files to {out:?}", app::FILES.len()))
}

//! `cairn site`.

use std::fs;
use std::path::PathBuf;

use cairn::app;
use cairn_net::Places;

use super::failure::{Code, Result};
use super::{terminal, urls};
use crate::files::{self, Readers};

const HELP: &str = "\
Examples:
  cairn site --out public --nostr wss://a.example --nostr wss://b.example --stun stun:c.example
  cairn site --out public/cairn --signal wss://example.org/signal/";

const PAGE: &str = "index.html";
const SIGNAL_TAG: &str = "<meta name=\"cairn-signal\" content=\"";

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// The folder to write, which may be served under any path
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    places: urls::PlaceArgs,
}

pub fn run(Args { out, places }: &Args) -> Result<()> {
    let places = places.to_places()?;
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
    let tag = format!("{SIGNAL_TAG}{places}");
    let page = String::from_utf8_lossy(page.plain).replace(SIGNAL_TAG, &tag);
    files::write_atomically(&out.join(PAGE), page.as_bytes(), Readers::Usual)?;
    notes(&places).for_each(terminal::note);
    terminal::print(format!("Wrote {} files to {out:?}", app::FILES.len()))
}

/// What may keep players apart.
fn notes(Places { server, relays, stun }: &Places) -> impl Iterator<Item = &'static str> {
    let is_unencrypted = relays.iter().any(|url| url.starts_with("ws://"));
    let notes = [
        (
            server.is_none() && relays.is_empty(),
            "note: name a signaling server in index.html, or give --signal or --nostr",
        ),
        (
            server.is_none() && !relays.is_empty() && stun.is_empty(),
            "note: without --stun, players connect only within one network",
        ),
        (is_unencrypted, "note: a page on https:// cannot use a ws:// relay, only wss://"),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note))
}

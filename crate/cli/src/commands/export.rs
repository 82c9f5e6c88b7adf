//! `cairn export`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use cairn::node::{self, Address, Node, Settings};
use cairn_sync::{File, Link, Peer};
use cairn_world::{Ground, Model, WorldPos, vox};
use serde_json::json;

use super::failure::{Code, Result};
use super::link::LinkSource;
use super::progress::Bar;
use super::room::{self, Patience};
use super::terminal;
use crate::files::{self, Readers};
use crate::keeper::Folder;

const HELP: &str = "\
A .cairn file has the whole world with its history, and nothing of the link.
A .vox file has the voxels that players built.

Examples:
  cairn export 'LINK' --out island.cairn     from whoever is in the room
  cairn export island --out island.cairn     from a keeper's folder, running or not
  cairn export island.cairn --out island.vox";

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// A room's link, a .cairn or .vox file, or a keeper's folder
    #[arg(value_name = "LINK|FILE|DIR")]
    from: Option<PathBuf>,
    #[command(flatten)]
    source: LinkSource,
    /// The file to write: its name ends in .cairn or .vox
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write a .cairn file even if a part of the history is not to be had
    #[arg(long)]
    partial_history: bool,
    #[command(flatten)]
    patience: Patience,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Cairn,
    Vox,
}

struct Export {
    bytes: Vec<u8>,
    voxels: u64,
    colours_reduced_from: Option<usize>,
}

pub async fn run(args: Args) -> Result<()> {
    let out = &args.out;
    let format = match out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("cairn") => Format::Cairn,
        Some("vox") => Format::Vox,
        _ => return Err(Code::Usage.because("the name must end in .cairn or .vox").about(out)),
    };
    files::check_writable(out)?;
    let text = args.from.as_ref().map(|from| from.to_string_lossy().into_owned());
    let is_link = |text: &String| text.contains("://") || text.contains("?room");
    let Export { bytes, voxels, colours_reduced_from } = match &args.from {
        Some(path) if !text.as_ref().is_some_and(is_link) && !args.source.is_file() => {
            match path.is_dir() {
                true => of_folder(path, format, &args)?,
                false => of_file(path, format)?,
            }
        }
        _ => of_room(&args.source.require(text)?, format, &args).await?,
    };
    files::write_atomically(out, &bytes, Readers::Usual)?;

    if let Some(colours) = colours_reduced_from {
        terminal::note(format!("note: {colours} colours were reduced to the 255 of a .vox file"));
    }
    let figures = json!({
        "voxels": voxels, "bytes": bytes.len(), "coloursReducedFrom": colours_reduced_from,
    });
    let voxels = terminal::counted(voxels, "voxel");
    terminal::print(match args.json {
        true => figures.to_string(),
        false => terminal::without_secrets(&format!("Wrote {voxels} to {out:?}")),
    })
}

fn of_file(path: &Path, format: Format) -> Result<Export> {
    let (file, bytes) = files::read(path)?;
    let is_world = matches!(file, File::World(_));
    let model = file.into_model();
    let bytes = match format {
        Format::Vox => return of_model(&model),
        Format::Cairn if is_world => bytes,
        Format::Cairn => {
            // The file keeps nothing of the link, so any will do.
            let mut peer = node::passing_peer(&Link::new([0; 16], Ground::VOID));
            peer.edit(model.place(WorldPos::default())?, node::now())?;
            peer.export()
        }
    };
    Ok(Export { bytes, voxels: model.len(), colours_reduced_from: None })
}

fn of_folder(path: &Path, format: Format, args: &Args) -> Result<Export> {
    let (mut peer, may_lack) = Folder::read(path)?;
    if may_lack && args.out.exists() {
        let cause = "it may hold more than is left of the world, so it stays: choose a new name";
        return Err(Code::Other.because(cause).about(&args.out));
    }
    of_peer(&mut peer, format, args.partial_history || may_lack)
}

fn of_model(model: &Model) -> Result<Export> {
    let vox::Export { bytes, colours_reduced_from } = vox::write(model)?;
    Ok(Export { bytes, voxels: model.len(), colours_reduced_from })
}

fn of_peer(peer: &mut Peer, format: Format, partial_history: bool) -> Result<Export> {
    let status = peer.status(node::now());
    let (voxels, missing) = (status.voxels, status.history_missing);
    let lack = match format {
        _ if voxels == 0 && (format == Format::Vox || peer.world().extent().is_none()) => {
            "nothing is built in this world".into()
        }
        Format::Vox => return of_model(&Model::built(peer.world(), None)),
        Format::Cairn if missing > 0 && !partial_history => format!(
            "{missing} operations of the history are not to be had (--partial-history does without)"
        ),
        Format::Cairn => {
            return Ok(Export { bytes: peer.export(), voxels, colours_reduced_from: None });
        }
    };
    Err(Code::NoWorld.because(format!("{lack}, so no file was written")))
}

async fn of_room(address: &Address, format: Format, args: &Args) -> Result<Export> {
    let node = room::join(address, Settings::default(), args.patience).await?;
    if format == Format::Cairn {
        wait_for_history(&node, args.patience).await;
    }
    node.close().await;
    node.with(|peer, _| of_peer(peer, format, args.partial_history))
}

/// The history follows the world. This ends when it is all here, or has stopped coming.
async fn wait_for_history(node: &Node, patience: Patience) {
    let missing = || node.status().sync.history_missing;
    let (bar, total) = (Bar::new("History"), missing());
    let (mut least, mut since) = (total, Instant::now());
    while !node.with(|peer, _| peer.check_history().is_ok())
        && since.elapsed() < patience.duration()
    {
        node.turn().await;
        let left = missing();
        if left < least {
            (least, since) = (left, Instant::now());
        }
        bar.show(1.0 - least as f32 / total.max(1) as f32);
    }
}

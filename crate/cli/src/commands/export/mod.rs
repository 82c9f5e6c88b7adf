//! `cairn export`.

mod download;

use std::path::{Path, PathBuf};

use cairn::node;
use cairn_formats::vox;
use cairn_room::File;
use cairn_sync::{Export, Key, Link, Map, Peer, Read, SharedCopy};
use cairn_world::{Ground, Model, World, WorldPos};
use serde_json::json;

use self::download::Download;
use super::failure::{Code, Result};
use super::link::LinkSource;
use super::room::Patience;
use super::terminal;
use crate::files::{Partial, Readers};
use crate::keeper::Folder;
use crate::reading::{self, Reading};

const HELP: &str = "\
A .cairn file is a backup: the world with its chat, names and all that was ever deleted.
With --share it is a copy to hand on, which has the build alone. Neither has the link.
A .vox file has the voxels that players built.

A backup that lacks something never replaces a file: it is written beside it, as NAME.partial.cairn.

Examples:
  cairn export 'LINK' --out island.cairn     from whoever is in the room
  cairn export island --out island.cairn     from a keeper's folder, running or not
  cairn export island --share --out for-friends.cairn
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
    /// Write a copy to share: the present voxels, with no chat, names, places, claims or history
    #[arg(long)]
    share: bool,
    /// Replace FILE even if a part of the history is not to be had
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
    Share,
    Vox,
}

/// What a file holds.
#[derive(Default)]
struct Figures {
    voxels: u64,
    colours_reduced_from: Option<usize>,
    history_missing: u64,
    may_lack_voxels: bool,
}

pub async fn run(args: Args) -> Result<()> {
    let out = &args.out;
    let format = match out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("cairn") if args.share => Format::Share,
        Some("cairn") => Format::Cairn,
        Some("vox") => Format::Vox,
        _ => return Err(Code::Usage.because("the name must end in .cairn or .vox").about(out)),
    };
    if format == Format::Share && args.from.as_ref().is_some_and(|from| is_same_file(from, out)) {
        let advice = "the copy would replace the file that it is made from: give another name";
        return Err(Code::Usage.because(advice).about(out));
    }
    // Before anything is downloaded, in case this is no place for a file.
    let mut file = Partial::beside(out, Readers::Usual)?;
    let text = args.from.as_ref().map(|from| from.to_string_lossy().into_owned());
    let is_link = |text: &String| text.contains("://") || text.contains("?room");
    let figures = match &args.from {
        Some(path) if !text.as_ref().is_some_and(is_link) && !args.source.is_file() => {
            match path.is_dir() {
                true => of_folder(path, format, &mut file)?,
                false => of_file(path, format, &mut file)?,
            }
        }
        _ => {
            let download =
                Download::world(&args.source.require(text)?, out, format, args.patience).await?;
            if format == Format::Cairn {
                download.history(args.patience).await?;
            }
            download.finish(|peer, read| of_peer(peer, read, format, &mut file)).await?
        }
    };

    let Figures { voxels, colours_reduced_from, history_missing, may_lack_voxels } = figures;
    let bytes = file.len();
    let written = match may_lack_voxels || (history_missing > 0 && !args.partial_history) {
        true => file.keep_unless_taken()?,
        false => file.replace().map(|()| out.clone())?,
    };
    if written != *out {
        terminal::note(format!(
            "note: {out:?} may hold more than this backup, so it stays as it is"
        ));
    }
    if let Some(colours) = colours_reduced_from {
        terminal::note(format!("note: {colours} colours were reduced to the 255 of a .vox file"));
    }
    let figures = json!({
        "file": written.to_string_lossy(), "voxels": voxels, "bytes": bytes,
        "historyMissing": history_missing, "coloursReducedFrom": colours_reduced_from,
    });
    let voxels = terminal::counted(voxels, "voxel");
    terminal::print(terminal::without_secrets(&match args.json {
        true => figures.to_string(),
        false => format!("Wrote {voxels} to {written:?}"),
    }))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}

fn of_file(path: &Path, format: Format, out: &mut Partial) -> Result<Figures> {
    if format == Format::Vox {
        return of_model(&reading::read(path)?.into_model(), out);
    }
    let pass_on = |part: &[u8], _| if format == Format::Cairn { out.write(part) } else { Ok(()) };
    match Reading::open(path, None)?.finish(pass_on)? {
        File::World(archive) if format == Format::Share => {
            let voxels = Model::built(archive.world(), None).len();
            of_build(voxels, archive.world(), archive.document(), out)
        }
        File::World(archive) => {
            Ok(Figures { voxels: archive.into_world().built(), ..Figures::default() })
        }
        File::Model(model) => {
            out.start_over()?;
            // The file keeps nothing of the link, so any will do.
            let mut peer = node::passing_peer(&Link::new([0; 16], Ground::VOID));
            peer.declare_complete();
            peer.edit(cairn_tools::place(&model, WorldPos::default())?, node::now())?;
            if format == Format::Share {
                return of_build(model.len(), peer.world(), peer.document(), out);
            }
            Export::write_all(&mut peer, |_| Ok(Vec::new()), |block| out.write(&block))?;
            Ok(Figures { voxels: model.len(), ..Figures::default() })
        }
    }
}

fn of_folder(path: &Path, format: Format, out: &mut Partial) -> Result<Figures> {
    let mut saved = Folder::read(path)?;
    let is_empty = saved.peer.world().extent().is_none();
    if !saved.peer.is_complete() && (format != Format::Cairn || is_empty) {
        return Err(Folder::incomplete(path));
    }
    let doubt = Folder::doubt(path).inspect(|doubt| terminal::note(format!("note: {doubt}")));
    let (is_doubtful, (peer, read)) = (saved.is_doubtful || doubt.is_some(), saved.parts());
    let figures = of_peer(peer, read, format, out)?;
    Ok(Figures { may_lack_voxels: figures.may_lack_voxels || is_doubtful, ..figures })
}

fn of_model(model: &Model, out: &mut Partial) -> Result<Figures> {
    let vox::Export { bytes, colours_reduced_from } = vox::write(model)?;
    out.write(&bytes)?;
    Ok(Figures { voxels: model.len(), colours_reduced_from, ..Figures::default() })
}

fn of_build(
    voxels: u64,
    world: &World,
    document: &cairn_sync::Document,
    out: &mut Partial,
) -> Result<Figures> {
    let entries = cairn_room::signs::of_the_build(document, world);
    SharedCopy::write_all(world, entries, |block| out.write(&block))?;
    Ok(Figures { voxels, ..Figures::default() })
}

fn of_peer(
    peer: &mut Peer,
    read: impl FnMut(Read) -> Result<Vec<(Key, Vec<u8>)>>,
    format: Format,
    out: &mut Partial,
) -> Result<Figures> {
    let voxels = peer.status(node::now()).voxels;
    let is_used = |map| peer.document().entries(map).next().is_some();
    let has_anything = peer.world().extent().is_some()
        || (format == Format::Cairn
            && [Map::Chat, Map::Places, Map::Claims].into_iter().any(is_used));
    if voxels == 0 && (format == Format::Vox || !has_anything) {
        return Err(Code::NoWorld.because("nothing is built in this world, so no file was written"));
    } else if format == Format::Vox {
        return of_model(&Model::built(peer.world(), None), out);
    } else if format == Format::Share {
        return of_build(voxels, peer.world(), peer.document(), out);
    }
    let shortfall = Export::write_all(peer, read, |block| out.write(&block))?;
    shortfall.inspect(|shortfall| terminal::note(format!("note: {shortfall}")));
    let shortfall = shortfall.unwrap_or_default();
    let (history_missing, may_lack_voxels) = (shortfall.operations, shortfall.is_world_partial);
    Ok(Figures { voxels, history_missing, may_lack_voxels, colours_reduced_from: None })
}

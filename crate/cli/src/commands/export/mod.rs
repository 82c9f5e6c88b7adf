//! `cairn export`.

mod download;
mod model;

use std::path::{Path, PathBuf};

use cairn::node;
use cairn_formats::{Imported, Options};
use cairn_room::File;
use cairn_sync::{Document, Export, Key, Map, Peer, Read, SharedCopy};
use cairn_world::{Census, World};
use serde_json::json;

use self::download::Download;
use self::model::{in_a_void, of_model, of_world};
use super::failure::{Code, Result};
use super::link::LinkSource;
use super::progress::Bar;
use super::room::Patience;
use super::terminal;
use super::voxelising::Voxelising;
use crate::files::{Partial, Readers};
use crate::keeper::Folder;
use crate::reading::{self, Reading};

const HELP: &str = "\
A .cairn file is a backup: the world with its chat, names and all that was ever deleted.
With --share it is a copy to hand on, which has the build alone. Neither has the link.
The other formats have the voxels that players built, and with --ground the land around them:

  .vox    MagicaVoxel
  .schem  Minecraft, through WorldEdit
  .glb    a mesh with materials
  .obj    a mesh with colours, and a .mtl file beside it
  .stl    a watertight mesh, for printing

A backup that lacks something never replaces a file: it is written beside it, as NAME.partial.cairn.

Examples:
  cairn export 'LINK' --out island.cairn     from whoever is in the room
  cairn export island --out island.cairn     from a keeper's folder, running or not
  cairn export island --share --out for-friends.cairn
  cairn export island.cairn --out island.vox
  cairn export island.cairn --ground --out island.glb";

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// A room's link, a file that `cairn import` reads, or a keeper's folder
    #[arg(value_name = "LINK|FILE|DIR")]
    from: Option<PathBuf>,
    #[command(flatten)]
    source: LinkSource,
    /// The file to write: its name ends in .cairn, .vox, .schem, .glb, .obj or .stl
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write a copy to share: the present voxels, with no chat, names, places, claims or history
    #[arg(long)]
    share: bool,
    /// Include the land under and around what is built. A .cairn file always has it
    #[arg(long)]
    ground: bool,
    /// Replace FILE even if a part of the history is not to be had
    #[arg(long)]
    partial_history: bool,
    #[command(flatten)]
    patience: Patience,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    voxelising: Voxelising,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Cairn,
    Share,
    Model { format: cairn_formats::Format, has_ground: bool },
}

/// What a file holds.
#[derive(Default)]
struct Figures {
    voxels: u64,
    /// In words, if its format does not say it all.
    holds: Option<String>,
    notes: Vec<String>,
    companion: Option<Partial>,
    colours_reduced_from: Option<usize>,
    history_missing: u64,
    may_lack_voxels: bool,
}

pub async fn run(args: Args) -> Result<()> {
    let out = &args.out;
    let format = match out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("cairn") if args.share => Format::Share,
        Some("cairn") => Format::Cairn,
        other => {
            let advice = "the name must end in .cairn, .vox, .schem, .glb, .obj or .stl";
            let format = other.and_then(cairn_formats::Format::named);
            let format = format.ok_or_else(|| Code::Usage.because(advice).about(out))?;
            Format::Model { format, has_ground: args.ground }
        }
    };
    let is_lossless =
        matches!(format, Format::Cairn | Format::Model { format: cairn_formats::Format::Vox, .. });
    if !is_lossless && args.from.as_ref().is_some_and(|from| is_same_file(from, out)) {
        let advice = "the copy would replace the file that it is made from: give another name";
        return Err(Code::Usage.because(advice).about(out));
    }
    crate::litter::sweep_on_interrupt()?;
    // Before anything is downloaded, in case this is no place for a file.
    let mut file = Partial::beside(out, Readers::Usual)?;
    let text = args.from.as_ref().map(|from| from.to_string_lossy().into_owned());
    let is_link = |text: &String| text.contains("://") || text.contains("?room");
    let figures = match &args.from {
        Some(path) if !text.as_ref().is_some_and(is_link) && !args.source.is_file() => {
            match path.is_dir() {
                true => of_folder(path, format, &mut file)?,
                false => of_file(path, args.voxelising.options(), format, &mut file)?,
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

    let Figures { voxels, holds, notes, colours_reduced_from, history_missing, .. } = figures;
    let bytes = file.len();
    figures.companion.map(Partial::replace).transpose()?;
    let written = match figures.may_lack_voxels || (history_missing > 0 && !args.partial_history) {
        true => file.keep_unless_taken()?,
        false => file.replace().map(|()| out.clone())?,
    };
    if written != *out {
        terminal::note(format!(
            "note: {out:?} may hold more than this backup, so it stays as it is"
        ));
    }
    terminal::notes(&notes);
    let figures = json!({
        "file": written.to_string_lossy(), "voxels": voxels, "bytes": bytes,
        "historyMissing": history_missing, "coloursReducedFrom": colours_reduced_from,
        "holds": holds,
    });
    let voxels = terminal::counted(voxels, "voxel");
    terminal::print(terminal::without_secrets(&match args.json {
        true => terminal::with_notes(figures, &notes),
        false => {
            format!("Wrote {voxels} to {written:?}")
                + &holds.map_or(String::new(), |it| format!("\n{it}"))
        }
    }))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}

fn with_bar(out: &mut Partial) -> impl FnMut(Vec<u8>, f32) -> Result<()> {
    let bar = Bar::new("Writing");
    move |block, part| out.write(&block).inspect(|()| bar.show(part))
}

fn of_file(path: &Path, options: Options, format: Format, out: &mut Partial) -> Result<Figures> {
    if let Format::Model { format, has_ground } = format {
        return match reading::read(path, options)? {
            // An empty file is converted, where its new format can be empty.
            File::World(archive) if archive.world().extent().is_some() => {
                of_world(archive.world(), archive.document(), format, has_ground, out)
            }
            file => {
                let (model, notes) = file.into_model();
                of_model(&model, notes, format, out)
            }
        };
    }
    let pass_on = |part: &[u8], _| if format == Format::Cairn { out.write(part) } else { Ok(()) };
    match Reading::open(path, None, options)?.finish(pass_on)? {
        File::World(archive) if format == Format::Share => {
            let voxels = Census::of_world(archive.world()).voxels;
            of_build(voxels, archive.world(), archive.document(), out)
        }
        File::World(archive) => {
            Ok(Figures { voxels: archive.into_world().built(), ..Figures::default() })
        }
        File::Model(Imported { model, notes, .. }) => {
            out.start_over()?;
            let mut peer = in_a_void(&model)?;
            if format == Format::Share {
                let figures = of_build(model.len(), peer.world(), peer.document(), out)?;
                return Ok(Figures { notes, ..figures });
            }
            Export::write_all(&mut peer, |_| Ok(Vec::new()), with_bar(out))?;
            Ok(Figures { voxels: model.len(), notes, ..Figures::default() })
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

fn of_build(voxels: u64, world: &World, document: &Document, out: &mut Partial) -> Result<Figures> {
    let entries = cairn_room::signs::of_the_build(document, world);
    SharedCopy::write_all(world, entries, with_bar(out))?;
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
    if voxels == 0 && (matches!(format, Format::Model { has_ground: false, .. }) || !has_anything) {
        return Err(Code::NoWorld.because("nothing is built in this world, so no file was written"));
    } else if let Format::Model { format, has_ground } = format {
        return of_world(peer.world(), peer.document(), format, has_ground, out);
    } else if format == Format::Share {
        return of_build(voxels, peer.world(), peer.document(), out);
    }
    let shortfall = Export::write_all(peer, read, with_bar(out))?;
    shortfall.inspect(|shortfall| terminal::note(format!("note: {shortfall}")));
    let shortfall = shortfall.unwrap_or_default();
    let (history_missing, may_lack_voxels) = (shortfall.operations, shortfall.is_world_partial);
    Ok(Figures { voxels, history_missing, may_lack_voxels, ..Figures::default() })
}

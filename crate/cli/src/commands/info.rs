//! `cairn info`.

use std::path::PathBuf;

use cairn_room::File;
use cairn_world::{Bounds, Census};
use serde_json::json;

use super::failure::Result;
use super::terminal;
use super::voxelising::Voxelising;
use crate::keeper::Folder;
use crate::reading;

const HELP: &str = "\
Examples:
  cairn info house.vox
  cairn info castle.glb --size 96    what an import of that size would give
  cairn info island.cairn --json
  cairn info island              a keeper's folder, running or not";

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// A file, whose kind is told by its content, or a keeper's folder
    #[arg(value_name = "FILE|DIR")]
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    voxelising: Voxelising,
}

pub fn run(args: &Args) -> Result<()> {
    let mut notes = Vec::new();
    let (kind, name, operations, census) = if args.file.is_dir() {
        let peer = &Folder::read(&args.file)?.peer;
        if !peer.is_complete() {
            return Err(Folder::incomplete(&args.file));
        }
        ("cairn", peer.document().name(), Some(peer.log().count()), Census::of_world(peer.world()))
    } else {
        match reading::read(&args.file, args.voxelising.options())? {
            File::World(it) => {
                ("cairn", it.name(), Some(it.operations()), Census::of_world(it.world()))
            }
            File::Model(imported) => {
                notes = imported.notes;
                (imported.kind, None, None, Census::of_model(&imported.model))
            }
        }
    };
    let size = census.bounds.map(Bounds::size).unwrap_or_default();
    let (voxels, size, colours) = (census.voxels, size.to_array(), census.colours.len());
    if args.json {
        let figures = json!({
            "kind": kind, "name": name, "voxels": voxels, "size": size, "colours": colours,
            "operations": operations,
        });
        return terminal::print(terminal::with_notes(figures, &notes));
    }
    let [x, y, z] = size;
    let lines = [
        Some(match args.file.is_dir() {
            true => "Kind     a keeper's folder".into(),
            false => format!("Kind     .{kind}"),
        }),
        name.map(|name| format!("Name     {}", terminal::plain(&name))),
        Some(format!("Voxels   {voxels}")),
        Some(format!("Size     {x} × {y} × {z}, y up")),
        Some(format!("Colours  {colours}")),
        operations.map(|count| format!("History  {}", terminal::counted(count, "operation"))),
    ];
    let notes = notes.iter().map(|note| format!("Note     {}", terminal::plain(note)));
    lines.into_iter().flatten().chain(notes).try_for_each(terminal::print)
}

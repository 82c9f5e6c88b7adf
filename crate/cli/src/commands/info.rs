//! `cairn info`.

use std::path::PathBuf;

use cairn::node;
use cairn_sync::File;
use serde_json::json;

use super::failure::Result;
use super::terminal;
use crate::files;
use crate::keeper::Folder;

const HELP: &str = "\
Examples:
  cairn info house.vox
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
}

pub fn run(args: &Args) -> Result<()> {
    let file = match args.file.is_dir() {
        true => File::open(&Folder::read(&args.file)?.0.export(), node::now())?,
        false => files::read(&args.file)?.0,
    };
    let (kind, name, operations) = match &file {
        File::World(archive) => ("cairn", archive.name(), Some(archive.operations())),
        File::Model(_) => ("vox", None, None),
    };
    let model = file.into_model();
    let (voxels, size, colours) = (model.len(), model.size().to_array(), model.colours());
    if args.json {
        return terminal::print(json!({
            "kind": kind, "name": name, "voxels": voxels, "size": size, "colours": colours,
            "operations": operations,
        }));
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
        operations
            .map(|count| format!("History  {}", terminal::counted(count as u64, "operation"))),
    ];
    lines.into_iter().flatten().try_for_each(terminal::print)
}

//! `cairn import`.

use std::path::PathBuf;

use cairn::node::{Node, Settings};
use cairn_sync::WriteError;
use cairn_world::{Model, WorldPos};
use serde_json::json;

use super::failure::{Code, Result};
use super::link::LinkSource;
use super::progress::{Bar, with_bar};
use super::room::{self, Patience};
use super::terminal;
use super::voxelising::Voxelising;
use crate::reading;

const HELP: &str = "\
It reads .cairn, .vox, Minecraft's .schem, .schematic, .litematic, .nbt and .mcstructure,
the meshes .gltf, .glb and .obj, and the pictures .png and .jpg.
It ends once a browser or a keeper has saved every voxel.

Examples:
  cairn import house.vox --into 'LINK'
  cairn import house.vox --link-file island/link --at -20,8,40
  cairn import castle.glb --size 96 --into 'LINK'
  cairn import hills.png --picture height-map --height 24 --into 'LINK'";

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// The file, whose kind is told by its content
    file: PathBuf,
    /// The room's edit link
    #[arg(long, value_name = "LINK")]
    into: Option<String>,
    #[command(flatten)]
    source: LinkSource,
    /// Where its lowest corner goes; y is up [default: on free, level ground ahead of where players start]
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    at: Option<WorldPos>,
    /// Whose work the history says it is
    #[arg(long, default_value = "Import")]
    name: String,
    #[command(flatten)]
    patience: Patience,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    voxelising: Voxelising,
}

fn position(text: &str) -> std::result::Result<WorldPos, String> {
    match text.split(',').map(|number| number.trim().parse()).collect::<Vec<_>>()[..] {
        [Ok(x), Ok(y), Ok(z)] => WorldPos::checked(x, y, z).map_err(|error| error.to_string()),
        _ => Err("give three whole numbers, like 10,8,-20".into()),
    }
}

pub async fn run(args: Args) -> Result<()> {
    let address = args.source.require(args.into)?;
    if address.link.is_view() {
        return Err(WriteError::ViewOnly.into());
    }
    let (model, notes) = reading::read(&args.file, args.voxelising.options())?.into_model();
    terminal::notes(&notes);
    if model.is_empty() {
        return Err(Code::Other.because("it holds no voxels").about(&args.file));
    }
    // What cannot fit is refused before anyone is called.
    cairn_tools::placing(&model, args.at.unwrap_or_default(), cairn_world::Ground::VOID)?;

    let settings = Settings { name: Some(args.name), colour: 0x9a_a5b1, ..Settings::default() };
    let node = room::join(&address, settings, args.patience).await?;
    let free_place = || node.with(|me, _| super::placement::choose(me, &model));
    let at = args.at.unwrap_or_else(free_place);
    let outcome = tokio::select! {
        outcome = build(&node, &model, at, args.patience) => outcome,
        () = cairn_signaling::stop_signal()? => {
            Err(Code::Interrupted.because("interrupted: a part of the model may be in the room"))
        }
    };
    node.close().await;
    outcome?;

    let (voxels, size) = (model.len(), model.size().to_array());
    let (from, to) = (at.vector().to_array(), (at.vector() + model.size() - 1).to_array());
    let commas = |[x, y, z]: [i32; 3]| format!("{x},{y},{z}");
    terminal::print(match args.json {
        true => terminal::with_notes(json!({ "voxels": voxels, "at": from, "size": size }), &notes),
        false => format!(
            "Built {}, from {} to {}",
            terminal::counted(voxels, "voxel"),
            commas(from),
            commas(to)
        ),
    })
}

async fn build(node: &Node, model: &Model, at: WorldPos, patience: Patience) -> Result<()> {
    let bar = Bar::new("Building");
    node.place(model, at, |part| bar.show(part)).await?;
    drop(bar);
    let total = node.undelivered().max(1) as f32;
    let progress = || 1.0 - node.undelivered() as f32 / total;
    Ok(with_bar(node, "Sending", progress, node.within(patience.duration()).delivered()).await?)
}

//! The flags that say how a mesh or a picture becomes voxels.

use cairn_formats::{Meaning, Options};
use clap::value_parser;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Meshes and pictures")]
pub struct Voxelising {
    /// Voxels along the longest side [default: 64 for a mesh; a picture's pixels, up to 256]
    #[arg(long, value_name = "VOXELS", value_parser = value_parser!(u32).range(1..=i64::from(Options::SIZE_MAX)))]
    size: Option<u32>,
    /// Pixel art that stands or lies, or land that is high where it is light [default: upright]
    #[arg(long, value_name = "MEANING", ignore_case = true)]
    picture: Option<Picture>,
    /// How high a height map's white is. It implies --picture height-map [default: 32]
    #[arg(long, value_name = "VOXELS", value_parser = value_parser!(u32).range(1..=i64::from(Options::HEIGHT_MAX)))]
    height: Option<u32>,
}

/// In the order of [`Meaning::ALL`].
#[derive(Clone, Copy, clap::ValueEnum)]
enum Picture {
    Upright,
    Flat,
    #[value(alias = "heightmap")]
    HeightMap,
}

impl Voxelising {
    pub fn options(self) -> Options {
        let usual = Meaning::unless_given(self.height);
        let picture = self.picture.map_or(usual, |it| Meaning::ALL[it as usize]);
        Options { size: self.size, picture, height: self.height }
    }
}

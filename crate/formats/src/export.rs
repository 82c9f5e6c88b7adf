//! From a model to a file of any format that is written.

use cairn_world::Model;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::surface::{glb, obj, stl};
use crate::{Error, minecraft, vox};

/// The formats that are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    /// MagicaVoxel's.
    Vox,
    /// Sponge's, for WorldEdit.
    Schem,
    /// Binary glTF, with materials.
    Glb,
    /// Wavefront's, with colours.
    Obj,
    /// Binary STL, watertight.
    Stl,
}

impl Format {
    /// All of them.
    pub const ALL: [Self; 5] = [Self::Vox, Self::Schem, Self::Glb, Self::Obj, Self::Stl];

    /// In lower case, without its dot.
    pub const fn extension(self) -> &'static str {
        ["vox", "schem", "glb", "obj", "stl"][self as usize]
    }

    /// The one with this [extension](Self::extension).
    pub fn named(extension: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.extension() == extension)
    }
}

/// What has been made of a model.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Exported {
    /// The file.
    pub bytes: ByteBuf,
    /// A file that belongs beside it, with its name.
    pub companion: Option<(String, ByteBuf)>,
    /// Sentences for the user, on what the format could not keep.
    pub notes: Vec<String>,
    /// As [`vox::Export::colours_reduced_from`].
    pub colours_reduced_from: Option<usize>,
}

/// Makes a file. Only with a `stem`, which is its name less the extension, can it have a companion.
/// `progress` hears how far that has come, from 0 to 1.
pub fn write(
    model: &Model,
    format: Format,
    stem: Option<&str>,
    progress: &mut dyn FnMut(f32),
) -> Result<Exported, Error> {
    let mut file = Exported::default();
    let notes = &mut file.notes;
    let has_blocks = || model.voxels().any(|(_, voxel)| voxel.material().is_some());
    file.bytes = ByteBuf::from(match format {
        Format::Vox => {
            let vox::Export { bytes, colours_reduced_from } = vox::write(model)?;
            notes.extend(has_blocks().then(|| "Blocks became cubes of their colours.".into()));
            notes.extend(colours_reduced_from.map(|count| {
                format!("{count} colours were reduced to the 255 that a .vox file holds.")
            }));
            file.colours_reduced_from = colours_reduced_from;
            bytes
        }
        Format::Schem => {
            let written = minecraft::write(model)?;
            notes.extend(written.notes);
            written.bytes
        }
        Format::Glb => glb::write(model, notes, progress)?,
        Format::Obj => {
            // Other programs take a space for the end of the name.
            let name = stem.map(|it| {
                it.replace(|c: char| c.is_whitespace() || "#\\:".contains(c), "_") + ".mtl"
            });
            let [bytes, library] = obj::write(model, name.as_deref(), notes, progress)?;
            notes.extend(
                name.iter()
                    .map(|name| format!("Its materials are in {name:?}: keep the two together.")),
            );
            notes.extend(
                has_blocks()
                    .then(|| "Patterns became plain colours. A .glb file keeps them.".into()),
            );
            file.companion = name.map(|name| (name, library.into()));
            bytes
        }
        Format::Stl => {
            notes.push("It has the shape alone, at one millimetre to a voxel.".into());
            stl::write(model, progress)?
        }
    });
    if format != Format::Schem && model.texts().next().is_some() {
        notes.push("The text of signs was left out.".into());
    }
    Ok(file)
}

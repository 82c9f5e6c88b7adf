//! A file that has been told by its content and parsed, and may yet have to become voxels.

use cairn_world::Model;

use crate::companions::{Companions, Finder};
use crate::mesh::{self, Scene};
use crate::picture::{self, Picture};
use crate::{Error, FILE_BYTES_MAX, Options, Question, minecraft, vox};

/// The families of files that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// MagicaVoxel's.
    Vox,
    /// Any of Minecraft's.
    Schematic,
    /// glTF as JSON.
    Gltf,
    /// glTF in its binary container.
    Glb,
    /// Wavefront's.
    Obj,
    /// PNG.
    Png,
    /// JPEG.
    Jpeg,
}

impl Family {
    /// As much of a file's start as [`Self::of`] looks at.
    pub const START_BYTES: usize = 1 << 20;

    /// Tells a file by its start, and refuses it at once if its whole `size` is too large.
    pub fn of(start: &[u8], size: u64) -> Result<Self, Error> {
        let start = &start[..start.len().min(Self::START_BYTES)];
        let family = match start {
            [] => return Err(Error::Empty),
            _ if vox::is_vox(start) => Self::Vox,
            _ if minecraft::is_schematic(start) => Self::Schematic,
            _ if start.starts_with(mesh::gltf::MAGIC) => Self::Glb,
            _ if start.starts_with(picture::PNG_MAGIC) => Self::Png,
            _ if start.starts_with(picture::JPEG_MAGIC) => Self::Jpeg,
            _ if mesh::gltf::is_json(start) => Self::Gltf,
            _ if mesh::obj::is_obj(start) => Self::Obj,
            _ => return Err(Error::Unknown),
        };
        if size > FILE_BYTES_MAX as u64 { Err(Error::FileTooLarge(size)) } else { Ok(family) }
    }
}

/// What a file has given.
#[derive(Debug)]
pub struct Imported {
    /// Its voxels.
    pub model: Model,
    /// The usual extension of its format.
    pub kind: &'static str,
    /// Sentences for the user, on what was left out or stood in for.
    pub notes: Vec<String>,
}

enum Content {
    Voxels(Model),
    Mesh(Scene),
    Picture(Picture),
}

/// A parsed file.
pub struct Source {
    content: Content,
    kind: &'static str,
    notes: Vec<String>,
}

impl Source {
    /// `progress` hears how far the whole of the reading has come, from 0 to 1.
    pub fn parse(bytes: &[u8], find: Finder, progress: &mut dyn FnMut(f32)) -> Result<Self, Error> {
        let (companions, mut notes) = (&mut Companions::new(find), Vec::new());
        let family = Family::of(bytes, bytes.len() as u64)?;
        let share = if family == Family::Schematic { 1.0 } else { Self::PARSING };
        let parsing = &mut |part| progress(part * share);
        let (kind, content) = match family {
            Family::Vox => ("vox", Content::Voxels(vox::read(bytes)?)),
            Family::Schematic => {
                let schematic = minecraft::read(bytes, parsing)?;
                notes = schematic.notes;
                (extension_of(schematic.format), Content::Voxels(schematic.model))
            }
            Family::Gltf | Family::Glb => (
                if family == Family::Glb { "glb" } else { "gltf" },
                Content::Mesh(mesh::gltf::read(bytes, companions, &mut notes, parsing)?),
            ),
            Family::Obj => {
                ("obj", Content::Mesh(mesh::obj::read(bytes, companions, &mut notes, parsing)?))
            }
            Family::Png => ("png", Content::Picture(Picture::decode(bytes, &mut 0)?)),
            Family::Jpeg => ("jpg", Content::Picture(Picture::decode(bytes, &mut 0)?)),
        };
        Ok(Self { content, kind, notes })
    }

    /// The share of the progress that parsing a mesh stands for.
    const PARSING: f32 = 0.3;

    /// `None` for a file of voxels.
    pub fn question(&self) -> Option<Question> {
        match &self.content {
            Content::Voxels(_) => None,
            Content::Mesh(scene) => Some(Question::Mesh(scene.proportions())),
            Content::Picture(picture) => Some(Question::Picture(picture.size())),
        }
    }

    /// Those of [`Imported::notes`] that are known so far.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Makes the voxels.
    pub fn finish(
        self,
        options: Options,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Imported, Error> {
        options.check()?;
        let Self { content, kind, mut notes } = self;
        let progress = &mut |part| progress(Self::PARSING + part * (1.0 - Self::PARSING));
        let model = match content {
            Content::Voxels(model) => model,
            Content::Mesh(scene) => {
                mesh::voxelise(&scene, options.size.unwrap_or(Options::MESH_SIZE), progress)?
            }
            Content::Picture(picture) => picture::build(&picture, options, &mut notes, progress)?,
        };
        Ok(Imported { model, kind, notes })
    }
}

/// For a [`minecraft::Schematic::format`].
fn extension_of(format: &str) -> &'static str {
    let known = [
        ("Sponge", "schem"),
        ("MCEdit", "schematic"),
        ("Litematica", "litematic"),
        ("Bedrock", "mcstructure"),
    ];
    known.into_iter().find(|(maker, _)| format.starts_with(maker)).map_or("nbt", |it| it.1)
}

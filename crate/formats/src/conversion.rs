//! Work for the parsers, in a form that can go to another thread.

use cairn_world::Model;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{Error, Exported, Family, Format, Options, Question, Source, alone, read, write};

/// One request.
#[derive(Debug, Serialize, Deserialize)]
pub enum Conversion {
    /// Reads a file that comes alone.
    Read(ByteBuf, Options),
    /// Reads the model among the [`Chosen`] files. Without options, it asks if it needs some.
    Open(Option<Options>),
    /// See [`write()`].
    Write(Model, Format, Option<String>),
}

/// What a [`Conversion`] made.
#[derive(Debug, Serialize, Deserialize)]
pub enum Converted {
    /// From one of the files, whose number this is, with notes.
    Model(usize, Packed, Vec<String>),
    /// In the same way, for a mesh or a picture.
    Question(usize, Question, Vec<String>),
    /// From a model.
    File(Exported),
}

/// A [`Model`] as postcard, so that a thread can pass it on without unpacking it.
pub type Packed = ByteBuf;

/// Files that a user has chosen together.
pub trait Chosen {
    /// The name and the size of each.
    fn list(&self) -> Vec<(String, u64)>;
    /// The start of one, or `None` if it cannot be read.
    fn read(&self, number: usize, bytes_max: usize) -> Option<Vec<u8>>;
}

/// Why a [`Conversion`] failed, with the number of the file that is at fault.
pub type Refusal = (usize, String);

const UNREADABLE: &str = "could not be read";

impl Conversion {
    /// Does it, or says why not.
    pub fn run(
        self,
        chosen: &dyn Chosen,
        progress: &mut dyn FnMut(f32),
    ) -> Result<Converted, Refusal> {
        let converted = match self {
            Self::Read(bytes, options) => read(&bytes, options, &mut alone, progress)
                .map(|it| Converted::Model(0, packed(&it.model), it.notes)),
            Self::Open(options) => return open(chosen, options, progress),
            Self::Write(model, format, stem) => {
                write(&model, format, stem.as_deref(), progress).map(Converted::File)
            }
        };
        converted.map_err(|error| (0, error.to_string()))
    }
}

fn packed(model: &Model) -> Packed {
    postcard::to_stdvec(model).expect("plain data serializes").into()
}

fn open(
    chosen: &dyn Chosen,
    options: Option<Options>,
    progress: &mut dyn FnMut(f32),
) -> Result<Converted, Refusal> {
    let files = chosen.list();
    let load = |number, bytes_max| {
        chosen.read(number, bytes_max).ok_or(Error::Unsupported(format!("it {UNREADABLE}")))
    };
    // Beside a mesh, a picture is a texture, and a buffer may start as any other file does.
    let rank = |number: usize| match load(number, Family::START_BYTES)
        .and_then(|start| Family::of(&start, files[number].1))
    {
        Ok(Family::Gltf | Family::Glb | Family::Obj) => (0, None),
        Ok(Family::Vox | Family::Schematic) => (1, None),
        Err(error @ Error::FileTooLarge(_)) => (2, Some(error)),
        Ok(Family::Png | Family::Jpeg) => (3, None),
        Err(error) => (4, Some(error)),
    };
    let mut ranks: Vec<_> = (0..files.len()).map(rank).collect();
    let main =
        (0..files.len()).min_by_key(|&it| ranks[it].0).ok_or((0, Error::Empty.to_string()))?;
    let others = ranks.iter().filter(|it| it.0 == ranks[main].0).count() - 1;

    // A browser gives no folders, so a file is known by its name alone.
    let find = &mut |path: &str| {
        let wanted = path.rsplit('/').next().unwrap_or_default().to_lowercase();
        let number = files.iter().position(|(name, _)| name.to_lowercase() == wanted);
        let number = number.ok_or("was not chosen or dropped together with it")?;
        crate::check_companion(files[number].1)?;
        Ok(chosen.read(number, usize::MAX).ok_or(UNREADABLE)?)
    };
    let mut convert = || {
        ranks[main].1.take().map_or(Ok(()), Err)?;
        let source = Source::parse(&load(main, usize::MAX)?, find, progress)?;
        if let (None, Some(question)) = (options, source.question()) {
            return Ok(Converted::Question(main, question, source.notes().to_vec()));
        }
        let mut imported = source.finish(options.unwrap_or_default(), progress)?;
        imported.notes.extend((others > 0).then(|| {
            format!("Models open one at a time, so {others} more that came with it did not.")
        }));
        Ok(Converted::Model(main, packed(&imported.model), imported.notes))
    };
    convert().map_err(|error: Error| (main, error.to_string()))
}

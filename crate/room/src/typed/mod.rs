//! Commands as a player types them.
//!
//! `//set stone` has WorldEdit's spelling and meaning. `/cone stone hollow` is any tool of the
//! vocabulary, with its box taken from the selection and its place from the aim. The buttons of
//! the page make lines of either kind, so a preview and a button need nothing of their own.

mod completion;
mod reader;
mod tools;
mod words;
mod worldedit;

use std::ops::Range;

use cairn_world::counted;
use serde::{Deserialize, Serialize};

pub use self::completion::{Completion, complete};
use self::reader::Reader;
pub use self::tools::is_implied;
pub use self::worldedit::Shelving;
use crate::EditError;
use crate::commands::desk::Desk;
use crate::commands::{Answer, Command};

/// In bytes. The longest that makes sense has 64 points, or as many blocks.
pub const LINE_BYTES_MAX: usize = 4000;

/// What is wrong with a line, and where.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Slip {
    /// The bytes of the word at fault. It is empty at the end of the line if one is missing.
    pub at: Range<usize>,
    /// It repeats that word.
    pub message: String,
}

/// What a line comes to, once all of it has been read.
type Order = Box<dyn FnOnce(&mut Desk) -> Result<Answer, EditError>>;

fn order_of(command: Command) -> Order {
    Box::new(|desk| desk.carry_out(command))
}

/// The name of a line's command, without its slashes, if that is one.
pub fn name_of(line: &str) -> Option<&'static str> {
    let first = words::split(line).into_iter().next()?;
    find(&first.text).map(|it| it.name())
}

#[derive(Clone, Copy)]
enum Known {
    Tool(&'static crate::commands::Signature<Command>),
    WorldEdit(&'static worldedit::Entry),
}

impl Known {
    fn name(self) -> &'static str {
        match self {
            Self::Tool(tool) => tool.name,
            Self::WorldEdit(entry) => entry.name(),
        }
    }
}

/// A name that only one kind has is known with either number of slashes.
fn find(word: &str) -> Option<Known> {
    let name = word.trim_start_matches('/');
    let (tool, entry) =
        (tools::named(name).map(Known::Tool), worldedit::named(name).map(Known::WorldEdit));
    if word.starts_with("//") { entry.or(tool) } else { tool.or(entry) }
}

/// Reads a line, and begins what it says.
pub(crate) fn run(line: &str, desk: &mut Desk) -> Result<Answer, EditError> {
    let mut reader = Reader::new(line, desk)?;
    let first = reader.word("a command, such as //set stone")?;
    let Some(known) = find(&first.text) else {
        let hint = completion::nearest(&first.text).map(|it| format!("did you mean {it}?"));
        return Err(first.slip(&format!(
            "is not a command: {}",
            hint.as_deref().unwrap_or("//help lists them")
        )));
    };
    let order = match known {
        Known::Tool(tool) => tools::read(tool, &mut reader).map_err(|error| {
            match (error, worldedit::named(tool.name)) {
                (EditError::Slip(slip), Some(entry)) => Slip {
                    message: format!(
                        "{}. WorldEdit's order takes two slashes: {}",
                        slip.message.trim_end_matches('?'),
                        entry.usage()
                    ),
                    ..slip
                }
                .into(),
                (error, _) => error,
            }
        })?,
        Known::WorldEdit(entry) => entry.read(&mut reader)?,
    };
    reader.end()?;
    desk.sequel.typed = Some(known.name());
    order(desk)
}

/// What to tell of a line's command, which has answered so and written at so many places.
pub(crate) fn in_words(name: &str, answer: Answer, places: Option<u64>) -> Answer {
    Answer::Text(match (answer, name, places) {
        (answer @ (Answer::Move(..) | Answer::Text(_)), ..) => return answer,
        (Answer::Count(count), ..) => counted(count, "voxel"),
        (Answer::Flag(false), "undo" | "redo", _) => format!("Nothing to {name}"),
        (Answer::Flag(false), "copy", _) => {
            "There is only air in the selection, so the clipboard is kept".into()
        }
        (Answer::Flag(false), "cut" | "move", _) => {
            format!("Nothing is built in the selection. //{name} -g takes the ground")
        }
        (Answer::Flag(false), ..) => "Nothing is built there".into(),
        (_, "copy", _) => "Copied".into(),
        (.., Some(0)) => "Nothing changed".into(),
        (.., Some(places)) => format!("Set {}", counted(places, "voxel")),
        _ => "Done".into(),
    })
}

//! A value as a program gave it, whether in JavaScript or in JSON.

use std::fmt::{self, Display, Write};

/// How much of a wrong value an error repeats.
const SHOWN_CHARS_MAX: usize = 40;

/// An argument that has not been checked yet.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Given {
    /// It was left out.
    #[default]
    Nothing,
    /// An explicit null.
    Null,
    /// True or false.
    Flag(bool),
    /// Any number, or a date as Unix milliseconds.
    Number(f64),
    /// A string.
    Text(String),
    /// A list.
    List(Vec<Given>),
    /// A list of nothing but numbers. Those can be millions long, and this takes a quarter as much.
    Numbers(Vec<f64>),
    /// A list of this length, which no command takes, and so was not read.
    TooLong(u64),
    /// An object.
    Fields(Vec<(String, Given)>),
    /// Something else, by the name of its type.
    Other(String),
}

impl Given {
    /// The longest list that a command takes: the most writes, at four numbers each.
    pub const ITEMS_MAX: u64 = 4 * cairn_world::ACTION_VOXELS_MAX;

    /// Whether it stands for no value.
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Nothing | Self::Null)
    }

    /// As its author would have typed it, cut short.
    pub fn shown(&self) -> String {
        let mut start = Start(String::new());
        // It fails once it is full.
        write!(start, "{self}").ok();
        start.0
    }

    /// The error for a value that is not what `name` must be.
    pub fn is_not(&self, name: &str, expected: &str) -> String {
        format!("{name} must be {expected}, not {}", self.shown())
    }
}

struct Start(String);

impl Write for Start {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = SHOWN_CHARS_MAX - self.0.chars().count();
        self.0.extend(text.chars().take(room));
        if room == 0 { Err(fmt::Error) } else { Ok(()) }
    }
}

impl Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index > 0 { "," } else { "" };
        match self {
            Self::Nothing => f.write_str("undefined"),
            Self::Null => f.write_str("null"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Other(kind) => write!(f, "a {kind}"),
            Self::TooLong(length) => write!(f, "a list of {length}"),
            Self::Numbers(numbers) => {
                let start = numbers.iter().take(SHOWN_CHARS_MAX);
                Self::List(start.copied().map(Self::Number).collect()).fmt(f)
            }
            Self::List(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_char(']')
            }
            Self::Fields(fields) => {
                f.write_char('{')?;
                for (index, (name, value)) in fields.iter().enumerate() {
                    write!(f, "{}{name:?}:{value}", comma(index))?;
                }
                f.write_char('}')
            }
        }
    }
}

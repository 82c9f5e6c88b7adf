//! Why a text names no voxel.

use std::fmt;

/// How much of a wrong word an error repeats.
const SHOWN_CHARS_MAX: usize = 40;

/// Says which word is wrong, and what would be right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    /// The word in quotes, and then the rest.
    pub(crate) fn about(word: &str, rest: &[&str]) -> Self {
        let mut text = String::from('"');
        let shown = word.chars().take(SHOWN_CHARS_MAX);
        text.extend(shown.map(|it| if it.is_control() { ' ' } else { it }));
        text += "\" ";
        text += &rest.concat();
        Self(text)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// "a, b or c".
pub(crate) fn listed(words: &[&str]) -> String {
    let mut text = String::new();
    for (index, word) in words.iter().enumerate() {
        if index > 0 {
            text += if index + 1 == words.len() { " or " } else { ", " };
        }
        text += word;
    }
    text
}

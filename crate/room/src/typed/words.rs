//! Cuts a line into words.

use std::ops::Range;

use super::Slip;
use crate::EditError;

/// A phone's keyboard curls them.
const QUOTES: [char; 4] = ['"', '“', '”', '„'];

#[derive(Clone, Debug)]
pub(super) struct Word {
    /// Without its quotes.
    pub text: String,
    pub at: Range<usize>,
    pub is_quoted: bool,
    /// Whether it began with a quote, and so names no option.
    pub is_literal: bool,
}

impl Word {
    /// An error that repeats it.
    pub fn slip(&self, cause: &str) -> EditError {
        let shown: String = self.text.chars().take(40).filter(|it| !it.is_control()).collect();
        self.blamed(format!("\"{shown}\" {cause}"))
    }

    /// If the message quotes a part of it, that part is pointed at.
    pub fn blamed(&self, message: String) -> EditError {
        let quoted = message.split('"').nth(1).filter(|it| !it.is_empty() && !self.is_quoted);
        let part = quoted.and_then(|it| {
            let start =
                self.at.start + self.text.to_ascii_lowercase().find(&it.to_ascii_lowercase())?;
            Some(start..start + it.len())
        });
        Slip { at: part.unwrap_or(self.at.clone()), message }.into()
    }

    /// `-h`, and not `-3`.
    pub fn flags(&self) -> Option<&str> {
        let letters = self.text.strip_prefix('-').filter(|_| !self.is_quoted)?;
        (!letters.is_empty() && letters.bytes().all(|it| it.is_ascii_alphabetic()))
            .then_some(letters)
    }
}

/// Spaces part words, except within quotes or brackets, and beside a comma.
pub(super) fn split(line: &str) -> Vec<Word> {
    let (mut words, mut is_open) = (Vec::<Word>::new(), false);
    let (mut in_quotes, mut in_brackets) = (false, false);
    for (start, letter) in line.char_indices() {
        let end = start + letter.len_utf8();
        if (letter.is_whitespace() || letter == '\u{feff}') && !in_quotes && !in_brackets {
            let goes_on = line[end..].trim_start().starts_with(',')
                || words.last().is_some_and(|it| it.text.trim_end().ends_with(','))
                    && !line[end..].trim().is_empty();
            is_open &= goes_on;
            if !is_open {
                continue;
            }
        }
        if !std::mem::replace(&mut is_open, true) {
            words.push(Word {
                text: String::new(),
                at: start..end,
                is_quoted: false,
                is_literal: QUOTES.contains(&letter),
            });
        }
        let word = words.last_mut().expect("one is open");
        word.at.end = end;
        match letter {
            _ if QUOTES.contains(&letter) => (in_quotes, word.is_quoted) = (!in_quotes, true),
            _ => word.text.push(letter),
        }
        in_brackets = !in_quotes && (letter == '[' || in_brackets && letter != ']');
    }
    words
}

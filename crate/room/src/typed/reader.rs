//! Reads the words of a line as values. Many depend on where the player is, and what they hold.

use std::collections::VecDeque;

use cairn_tools::{Mask, Pattern};
use cairn_world::physics::EYE_HEIGHT;
use cairn_world::ray::{self, Hit};
use cairn_world::{Bounds, COORDINATE_MAX, Face, WorldPos};
use glam::DVec3;

use super::words::{self, Word};
use super::{LINE_BYTES_MAX, Slip};
use crate::commands::Stance;
use crate::commands::desk::Desk;
use crate::{EditError, Kit, Participant};

type Read<T> = Result<T, EditError>;

/// How far a bot's aim reaches.
const AIM_REACH: f64 = 256.0;

pub(super) const DIRECTIONS: [&str; 11] =
    ["me", "up", "down", "north", "east", "south", "west", "forward", "back", "left", "right"];

pub(super) struct Reader<'a> {
    words: VecDeque<Word>,
    line_end: usize,
    /// For an error about a word that is missing or left over.
    usage: String,
    flags: String,
    pub kit: &'a Kit,
    pub me: &'a Participant,
    pub stance: Stance,
}

impl<'a> Reader<'a> {
    pub fn new(line: &str, desk: &'a Desk) -> Read<Self> {
        if line.len() > LINE_BYTES_MAX {
            let message =
                format!("a line can have {LINE_BYTES_MAX} bytes, and that has {}", line.len());
            return Err(Slip { at: 0..line.len(), message }.into());
        }
        let (words, line_end, (usage, flags)) =
            (words::split(line).into(), line.len(), Default::default());
        Ok(Self {
            words,
            line_end,
            usage,
            flags,
            kit: desk.workshop.kit(),
            me: desk.me,
            stance: desk.stance,
        })
    }

    pub fn set_usage(&mut self, usage: String) {
        self.usage = usage;
    }

    /// Takes the flags out from among the words, wherever they stand.
    pub fn take_flags(&mut self, known: &str) -> Read<()> {
        while let Some(word) = self.take_where(|it| it.flags().is_some()) {
            let letters = word.text[1..].to_ascii_lowercase();
            match letters.chars().find(|&it| !known.contains(it)) {
                Some('m') => return Err(word.slip("is not taken here: set a mask with //gmask")),
                Some(_) => return Err(word.slip(&format!("is not a flag of {}", self.usage))),
                None => self.flags += &letters,
            }
        }
        Ok(())
    }

    pub fn has_flag(&self, letter: char) -> bool {
        self.flags.contains(letter)
    }

    pub fn take_where(&mut self, is_it: impl Fn(&Word) -> bool) -> Option<Word> {
        self.words.remove(self.words.iter().position(is_it)?)
    }

    pub fn words_left(&self) -> usize {
        self.words.len()
    }

    pub fn peek(&self) -> Option<&str> {
        self.words.front().map(|it| &*it.text)
    }

    pub fn next(&mut self) -> Option<Word> {
        self.words.pop_front()
    }

    pub fn word(&mut self, wanted: &str) -> Read<Word> {
        self.next().ok_or_else(|| self.missing(wanted))
    }

    pub fn missing(&self, wanted: &str) -> EditError {
        let usage = if self.usage.is_empty() { String::new() } else { format!(": {}", self.usage) };
        Slip { at: self.line_end..self.line_end, message: format!("that needs {wanted}{usage}") }
            .into()
    }

    /// All that is left, as one word.
    pub fn rest(&mut self) -> Option<Word> {
        self.words.drain(..).reduce(|all, word| Word {
            text: [all.text, word.text].join(" "),
            at: all.at.start..word.at.end,
            is_quoted: true,
            is_literal: false,
        })
    }

    pub fn end(mut self) -> Read<()> {
        self.next()
            .map_or(Ok(()), |word| Err(word.slip(&format!("is one word too many: {}", self.usage))))
    }

    pub fn selection(&self) -> Read<Bounds> {
        self.kit.selection()
    }

    /// What the player points at.
    pub fn aim(&self) -> Read<Hit> {
        let (eye, way) =
            (DVec3::from(self.stance.feet) + DVec3::Y * EYE_HEIGHT, self.stance.look.direction());
        let hit = self.stance.aim.or_else(|| ray::cast(self.me.world(), eye, way, AIM_REACH));
        hit.ok_or_else(|| EditError::Unfit("there is nothing in sight: point at a voxel".into()))
    }

    /// A whole number, which may be left out if there is a `usual` one.
    pub fn count(&mut self, name: &str, usual: Option<i32>, least: i32, most: i32) -> Read<i32> {
        let word = match usual {
            Some(usual) if self.peek().is_none_or(|it| number(it).is_none()) => return Ok(usual),
            _ => self.word(name)?,
        };
        let count = number(&word.text).filter(|it| it.fract() == 0.0).map(|it| it as i32);
        let cause = || format!("is not {name}, which is a whole number from {least} to {most}");
        count.filter(|it| (least..=most).contains(it)).ok_or_else(|| word.slip(&cause()))
    }

    /// The same, of either sign.
    pub fn amount(&mut self, name: &str, usual: Option<i32>) -> Read<i32> {
        self.count(name, usual, -COORDINATE_MAX, COORDINATE_MAX)
    }

    /// One radius, or one for each of `axes`.
    pub fn radii(&mut self, axes: &[usize]) -> Read<DVec3> {
        let word = self.word("a radius")?;
        let each =
            word.text.split(',').map(|it| number(it).filter(|it| (0.0..=2047.0).contains(it)));
        match each.collect::<Option<Vec<_>>>().as_deref() {
            Some(&[radius]) => Ok(DVec3::splat(radius)),
            Some(radii) if radii.len() == axes.len() => {
                Ok(axes.iter().zip(radii).map(|(&axis, radius)| DVec3::AXES[axis] * radius).sum())
            }
            _ => Err(word.slip(&format!(
                "is not a radius from 0 to 2047, or {} with commas between",
                axes.len()
            ))),
        }
    }

    pub fn pattern(&mut self) -> Read<Pattern> {
        let word = self.word("a block or a pattern")?;
        Pattern::parse(&self.spelled_out(&word, false)?).map_err(|cause| word.blamed(cause))
    }

    /// The same, if a word is left.
    pub fn any_pattern(&mut self) -> Read<Option<Pattern>> {
        (self.words_left() > 0).then(|| self.pattern()).transpose()
    }

    pub fn mask_of(&self, word: &Word) -> Read<(Mask, String)> {
        let text = self.spelled_out(word, true)?;
        Ok((Mask::parse(&text).map_err(|cause| word.blamed(cause))?, text))
    }

    /// With the names of the voxels that `hand` and `aim` stand for. In a mask, grass means all grass.
    pub fn spelled_out(&self, word: &Word, is_mask: bool) -> Read<String> {
        let (mut text, is_in_name) = (String::new(), |it: char| it.is_alphanumeric() || it == '_');
        for piece in word.text.split_inclusive(|it| !is_in_name(it)) {
            let name = piece.trim_end_matches(|it| !is_in_name(it));
            let voxel = match &*name.to_ascii_lowercase() {
                "hand" => Some(
                    self.stance
                        .held
                        .ok_or_else(|| word.slip("needs something held: name a block"))?,
                ),
                "aim" => Some(self.me.world().get(self.aim()?.at)),
                _ => None,
            };
            let land = voxel.and_then(cairn_world::landscape_name).filter(|_| is_mask);
            text += &land
                .map_or_else(|| voxel.map_or(name.into(), cairn_names::describe), String::from);
            text += &piece[name.len()..];
        }
        Ok(text)
    }

    /// With `is_level`, looking up or down is not taken for a way.
    pub fn direction_of(&self, text: &str, is_level: bool) -> Option<Face> {
        let (text, look) = (text.trim().to_ascii_lowercase(), self.stance.look);
        let ahead = Face::toward(look.ahead());
        // As in WorldEdit, it takes a steep look to mean up or down.
        let me = if is_level || look.pitch.abs() < 67.5_f32.to_radians() {
            ahead
        } else {
            Face::toward(look.direction())
        };
        match DIRECTIONS.into_iter().find(|it| it.starts_with(&text) && !text.is_empty())? {
            "me" | "forward" => Some(me),
            "back" => Some(me.opposite()),
            "left" => Some(ahead.left()),
            "right" => Some(ahead.right()),
            name => Face::named(name),
        }
    }

    /// One or more with commas between, or else the way that the player looks.
    pub fn directions(&mut self) -> Read<Vec<Face>> {
        let Some(word) = self.next() else {
            return Ok(self.direction_of("me", false).into_iter().collect());
        };
        let faces =
            word.text.split(',').map(|it| self.direction_of(it, false)).collect::<Option<Vec<_>>>();
        faces
            .filter(|it| it.len() <= 6)
            .ok_or_else(|| word.slip("is not a direction, such as up, north, left or me"))
    }

    pub fn direction(&mut self) -> Read<Face> {
        let word = self.words.front().cloned();
        match (&self.directions()?[..], word) {
            ([_, _, ..], Some(word)) => Err(word.slip("is more than one direction")),
            (faces, _) => Ok(faces[0]),
        }
    }

    /// `x,y,z` or `x y z`. Each may be `~`, with or without a number, for the player's own.
    pub fn position(&mut self) -> Read<DVec3> {
        let mut word = self.word("a place, as x,y,z")?;
        while word.text.matches(',').count() < 2
            && let Some(more) = self.next()
        {
            word = Word {
                text: [word.text, more.text].join(","),
                at: word.at.start..more.at.end,
                is_quoted: true,
                is_literal: false,
            };
        }
        self.position_of(&word.text)
            .ok_or_else(|| word.slip("is not a place, such as 10,64,-3 or ~,~5,~"))
    }

    pub fn position_of(&self, text: &str) -> Option<DVec3> {
        let coordinate = |(text, own): (&str, f64)| match text.trim().strip_prefix('~') {
            Some("") => Some(own),
            Some(step) => Some(own + number(step)?),
            None => number(text),
        };
        let parts: [&str; 3] = text.split(',').collect::<Vec<_>>().try_into().ok()?;
        let parts =
            parts.into_iter().zip(self.stance.feet).map(coordinate).collect::<Option<Vec<_>>>()?;
        Some(DVec3::from_slice(&parts))
    }

    /// The voxel that a [`Self::position`] is in, or else the one that the player's feet are.
    pub fn place(&mut self) -> Read<WorldPos> {
        if self.words_left() == 0 {
            Ok(self.stance.place())
        } else {
            self.position().map(WorldPos::containing)
        }
    }
}

/// Only plain decimals: no `inf` or `1e9`. A typeset minus counts.
pub(super) fn number(text: &str) -> Option<f64> {
    let text = text.trim().replace('−', "-");
    let (digits, sign) =
        text.strip_prefix('-').map_or((text.trim_start_matches('+'), 1.0), |it| (it, -1.0));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let value = [whole, fraction]
        .concat()
        .chars()
        .try_fold(0.0, |sum, it| Some(sum * 10.0 + f64::from(it.to_digit(10)?)))?;
    (1..=15)
        .contains(&(whole.len() + fraction.len()))
        .then(|| sign * value / 10_f64.powi(fraction.len() as i32))
}
